#include "protocols/formats/written_move.h"

#include "protocols/reading/pegs.h"
#include "protocols/words.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct {
    char text[TASK_NAME_BYTES];
} Word;

static const char *skip_joiners(const char *text) {
    static const char *const JOINERS[] = {" ", "\t", ",", ":", "-", ">", "\u2192", "\u2013", "to "};
    for (size_t i = 0; i < COUNT_OF(JOINERS);) {
        size_t length = strlen(JOINERS[i]);
        bool found = strncasecmp(text, JOINERS[i], length) == 0;
        text += found ? length : 0;
        i = found ? 0 : i + 1;
    }
    return text;
}

/* Takes a run of letters and digits, which is empty if it is too long for a name. */
static Word take_word(const char **text) {
    Word word = {0};
    size_t length = 0;
    while (length < sizeof word.text && isalnum((unsigned char)(*text)[length])) {
        length++;
    }
    if (length < sizeof word.text) {
        memcpy(word.text, *text, length);
        *text += length;
    }
    return word;
}

/* A letter, or a cell such as b2. */
static bool is_lettered_place(const Word *word) {
    const char *text = word->text;
    return isalpha((unsigned char)*text) && strlen(text) <= 3 &&
           !text[1 + strspn(text + 1, "0123456789")];
}

static bool is_any_place(const Word *word) {
    return is_lettered_place(word) || (isdigit((unsigned char)*word->text) && !word->text[1]) ||
           (*word->text && pegs_is_word(word->text));
}

/* "1AC" and "2rAB" end in their pegs. Without a disk only capitals count, since "ah" is a word. */
static bool split_compact(const Word *word, Word parts[3]) {
    const char *text = word->text;
    size_t digits = strspn(text, "0123456789");
    size_t letters = strlen(text) - digits;
    bool has_pegs = digits ? (letters == 2 || letters == 3) && digits <= 2 &&
                                 !words_include("st nd rd th", text + digits)
                           : letters == 2 && strspn(text, "ABCDE") == 2;
    for (size_t i = digits; has_pegs && text[i]; i++) {
        has_pegs = isalpha((unsigned char)text[i]);
    }
    if (has_pegs) {
        size_t length = digits + letters;
        parts[0] = *word;
        parts[0].text[length - 2] = '\0';
        parts[1] = (Word){{text[length - 2]}};
        parts[2] = (Word){{text[length - 1]}};
    }
    return has_pegs;
}

static bool parse_part(const char **text, Word parts[3]) {
    Word first = take_word(text);
    if (split_compact(&first, parts)) {
        return true;
    }
    *text = skip_joiners(*text);
    Word second = take_word(text);
    if (!isdigit((unsigned char)*first.text)) {
        parts[0] = (Word){0};
        parts[1] = first;
        parts[2] = second;
        return is_lettered_place(&first) && is_lettered_place(&second) && **text != '\'' &&
               !words_include("i", first.text) && !words_include("i", second.text);
    }
    if (!isdigit((unsigned char)*second.text) && split_compact(&second, parts)) {
        parts[0] = first;
        return true;
    }
    *text = skip_joiners(*text);
    parts[0] = first;
    parts[1] = second;
    parts[2] = take_word(text);
    return is_any_place(&parts[1]) && is_any_place(&parts[2]);
}

bool written_move_parse(const char *text, WrittenMove *move) {
    *move = (WrittenMove){0};
    char *columns[] = {move->parts.disk, move->parts.from, move->parts.to};
    for (int count = 0; count < MOVE_MAX_PARTS; count++) {
        Word parts[3];
        if (!parse_part(&text, parts)) {
            return false;
        }
        for (size_t i = 0; i < 3; i++) {
            size_t used = strlen(columns[i]);
            snprintf(columns[i] + used, sizeof move->parts.disk - used, "%s%s", used ? "+" : "",
                     parts[i].text);
        }
        text += strspn(text, " \t");
        if (*text != '+') {
            break;
        }
        text += 1 + strspn(text + 1, " \t");
    }
    move->rest = text;
    return true;
}

void written_move_fill(const WrittenMove *move, Record *record, Arena *arena) {
    record->disk = *move->parts.disk ? arena_string(arena, move->parts.disk) : record->disk;
    record->from = arena_string(arena, move->parts.from);
    record->to = arena_string(arena, move->parts.to);
}
