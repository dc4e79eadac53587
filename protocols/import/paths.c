#include "protocols/import/paths.h"

#include "protocols/table/decode.h"
#include "protocols/words.h"

#include <ctype.h>
#include <string.h>

static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
static const char DIGITS[] = "0123456789";
static const char SESSIONS[] = "session sess ses day visit wave";
static const char RUNS[] = "run block part";

/* A run of letters or of digits. */
typedef struct {
    char text[32];
} Word;

/* The word is empty at the end of the text. Letters outside ASCII give "?". */
static Word next_word(const char **text) {
    while (**text && !isalnum((unsigned char)**text) && (unsigned char)**text < 0x80) {
        ++*text;
    }
    size_t length = strspn(*text, isdigit((unsigned char)**text) ? DIGITS : LETTERS);
    Word word = {{**text ? '?' : '\0'}};
    memcpy(word.text, *text, length < sizeof word.text ? length : sizeof word.text - 1);
    *text += length ? length : **text != '\0';
    return word;
}

/* Whether a name says only what the data is, as "moves", "raw_data" and "session2" do. */
static bool is_generic(const char *name) {
    static const char WORDS[] =
        "log logs data raw moves events results result output out trials clicks responses "
        "hanoi london toh tol tower towers of task beh func behaviour behavior protocol transcript "
        "speech aloud "
        "recording audio main test";
    bool may_count = false;
    bool has_word = false;
    for (Word word; *(word = next_word(&name)).text;) {
        bool is_counted = words_include(SESSIONS, word.text) || words_include(RUNS, word.text) ||
                          words_include("trial", word.text);
        if (!(isdigit((unsigned char)*word.text) ? may_count
                                                 : is_counted || words_include(WORDS, word.text))) {
            return false;
        }
        may_count = is_counted;
        has_word = true;
    }
    return has_word;
}

/* As in "p01", "sub-07" and "012". */
static bool is_code_of_person(const char *name) {
    Word word = next_word(&name);
    if (words_include("p s pp vp id sub subj subject participant", word.text)) {
        word = next_word(&name);
    }
    return isdigit((unsigned char)*word.text) && !*name;
}

/* Steps back from `*end`, which is at a slash or the start, to the name before it. */
static const char *previous_folder(const char *path, const char **end, Arena *arena) {
    while (*end > path && (*end)[-1] == '/') {
        --*end;
    }
    const char *last = *end;
    while (*end > path && (*end)[-1] != '/') {
        --*end;
    }
    return arena_substring(arena, *end, (size_t)(last - *end));
}

static const char *start_of_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

PathSubject path_subject(const char *path, size_t root_length, const char *choice, Arena *arena) {
    const char *name = start_of_name(path);
    const char *dot = strrchr(name, '.');
    const char *stem =
        strcmp(name, "-") == 0
            ? "stdin"
            : arena_substring(arena, name, dot && dot > name ? (size_t)(dot - name) : strlen(name));
    bool wants_folder = choice && words_include("folder", choice);
    if (!choice && strncmp(stem, "sub-", 4) == 0 && isalnum((unsigned char)stem[4]) &&
        strchr(stem, '_')) {
        return (PathSubject){
            decode_name(arena, arena_substring(arena, stem + 4, strcspn(stem + 4, "_"))), false};
    }
    for (const char *end = name; (wants_folder || (!choice && is_generic(stem))) && end > path;) {
        const char *folder = previous_folder(path, &end, arena);
        if (!is_generic(folder)) {
            bool is_inside = root_length > 0 && (size_t)(end - path) >= root_length;
            if ((wants_folder && *folder && *folder != '.') || is_inside ||
                is_code_of_person(folder)) {
                return (PathSubject){decode_name(arena, folder), true};
            }
            break;
        }
    }
    return (PathSubject){decode_name(arena, stem), false};
}

static const char *own_folder(const char *path, Arena *arena) {
    const char *end = start_of_name(path);
    const char *folder = "";
    while (end > path && is_generic(folder = previous_folder(path, &end, arena))) {
        folder = "";
    }
    return folder;
}

bool path_folders_differ(const char *first, const char *second, Arena *arena) {
    return strcmp(own_folder(first, arena), own_folder(second, arena)) != 0;
}

double path_session_rank(const char *path) {
    double session = 0;
    double run = 0;
    Word previous = {0};
    for (Word word; *(word = next_word(&path)).text; previous = word) {
        double number = isdigit((unsigned char)*word.text) ? 1 + strtod(word.text, NULL) : 0;
        session =
            number && *previous.text && words_include(SESSIONS, previous.text) ? number : session;
        run = number && *previous.text && words_include(RUNS, previous.text) ? number : run;
    }
    return session * 1e4 + run;
}
