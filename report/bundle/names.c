#include "report/bundle/names.h"

#include "protocols/words.h"

#include <ctype.h>
#include <string.h>

#define NEW_PREFIX "subject-"

enum { SHORTEST_SOUGHT = 3 };

bool looks_like_identifier(const char *text) {
    const char *at = strchr(text, '@');
    for (const char *word = text; *word; word += *word != '\0') {
        size_t hexadecimal = strspn(word, "0123456789abcdef"),
               capitals = strspn(word, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ");
        if (hexadecimal == 24 || (*word == 'A' && capitals >= 12 && capitals <= 21 &&
                                  strcspn(word, "0123456789") < capitals)) {
            return true;
        }
        while (isalnum((unsigned char)*word)) {
            word++;
        }
    }
    return at && at > text && strchr(at, '.');
}

static bool is_sought(const char *name) {
    return strlen(name) >= SHORTEST_SOUGHT && name[strspn(name, "0123456789.-")] &&
           strncmp(name, NEW_PREFIX, strlen(NEW_PREFIX)) != 0;
}

bool name_is_distinctive(const char *name) {
    return looks_like_identifier(name) || (is_sought(name) && strpbrk(name, "0123456789"));
}

void renaming_add(Renaming *renaming, const char *name) {
    string_map_put(&renaming->numbers, name, renaming->numbers.count + 1);
    renaming->longest = strlen(name) > renaming->longest ? strlen(name) : renaming->longest;
}

const char *renaming_apply(const Renaming *renaming, const char *name, Arena *arena) {
    size_t number = 0;
    return string_map_get(&renaming->numbers, name, &number)
               ? arena_format(arena, NEW_PREFIX "%04zu", number)
               : name;
}

/* Leaves in `name` the longest old name that is the first whole word or words of the text. */
static bool starts_with_name(const Renaming *renaming, const char *text, Text *name) {
    for (size_t length = strnlen(text, renaming->longest); length > 0; length--) {
        if (!isalnum((unsigned char)text[length])) {
            text_truncate(name, 0);
            text_add_bytes(name, text, length);
            if (string_map_get(&renaming->numbers, text_string(name), NULL)) {
                return true;
            }
        }
    }
    return false;
}

const char *renaming_apply_to_option(const Renaming *renaming, const char *previous,
                                     const char *word, Arena *arena) {
    static const char *const OPENINGS[] = {
        "--example=",         "subject=",         "trial=",         "move=",
        "--exclude=subject=", "--exclude=trial=", "--exclude=move="};
    const char *start = NULL;
    for (size_t i = 0; !start && i < COUNT_OF(OPENINGS); i++) {
        size_t length = strlen(OPENINGS[i]);
        start = strncmp(word, OPENINGS[i], length) == 0 ? word + length : NULL;
    }
    start = strcmp(previous, "--example") == 0 ? word : start;
    Text name = {0};
    if (start && starts_with_name(renaming, start, &name)) {
        word =
            arena_format(arena, "%.*s%s%s", (int)(start - word), word,
                         renaming_apply(renaming, text_string(&name), arena), start + name.length);
    }
    text_free(&name);
    return word;
}

static bool check_file(const Renaming *renaming, const FolderFile *file, Text *notices,
                       Error *error) {
    const char *text = text_string(&file->contents);
    bool clean = true, may_warn = strcmp(file->path, BUNDLE_PROTOCOLS) == 0;
    Text name = {0};
    for (size_t i = 0; clean && i < file->contents.length; i++) {
        if ((i > 0 && isalnum((unsigned char)text[i - 1])) ||
            !starts_with_name(renaming, text + i, &name)) {
            continue;
        }
        const char *found = text_string(&name);
        if (name_is_distinctive(found)) {
            clean = error_set(error, ERROR_INPUT,
                              "%s would still hold the name '%s'; --drop the column that has it, "
                              "or take it out of the citation, design, model or option",
                              file->path, words_excerpt(found).text);
        } else if (may_warn && is_sought(found)) {
            may_warn = false;
            text_addf(notices,
                      "warning: %s still holds the word '%s', which was a subject's name\n",
                      file->path, words_excerpt(found).text);
        }
    }
    text_free(&name);
    return clean;
}

bool renaming_check(const Renaming *renaming, const Folder *folder, Text *notices, Error *error) {
    for (size_t f = 0; renaming->numbers.count > 0 && f < folder->files.count; f++) {
        if (!check_file(renaming, &folder->files.items[f], notices, error)) {
            return false;
        }
    }
    return true;
}
