#include "protocols/formats/transcript_lines.h"

#include "base/suggest.h"
#include "protocols/reading/pegs.h"
#include "protocols/words.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char *const SETTING_NAMES[SET_COUNT] = {
    "subject participant", "trial problem", "disks discs", "start",    "goal", "task",
    "condition",           "timeunit unit", "times",       "simulated"};

static const char *skip_blanks(const char *text) {
    return text + strspn(text, " \t");
}

bool line_starts_quotation(const char *text) {
    return *text == '"' || strncmp(text, "\u201C", 3) == 0;
}

const char *line_take_stamp(const char *text, char *stamp, size_t size) {
    const char *start = text + (*text == '[' || *text == '(');
    size_t length = strspn(start, "0123456789:.,");
    const char *colon = memchr(start, ':', length);
    *stamp = '\0';
    if (!colon || colon == start || strspn(colon + 1, "0123456789") != 2 || length >= size) {
        return text;
    }
    memcpy(stamp, start, length);
    stamp[length] = '\0';
    return skip_blanks(start + length +
                       (start > text && start[length] && strchr("])", start[length])));
}

/* Steps over the "12.", "12)" or "Move 12:" of a numbered list. */
static const char *skip_ordinal(const char *text) {
    bool is_named = strncasecmp(text, "move", 4) == 0 || strncasecmp(text, "step", 4) == 0;
    const char *number = is_named ? text + 4 + strspn(text + 4, " #") : text;
    size_t digits = strspn(number, "0123456789");
    bool is_ordinal = digits && number[digits] && strchr(is_named ? ".):" : ".)", number[digits]) &&
                      isblank((unsigned char)number[digits + 1]);
    return is_ordinal ? skip_blanks(number + digits + 1) : text;
}

bool line_parse_move(const char *line, MoveLine *parsed) {
    line = skip_ordinal(line_take_stamp(skip_ordinal(line), parsed->time, sizeof parsed->time));
    if (!written_move_parse(line, &parsed->move)) {
        return false;
    }
    const char *rest = parsed->move.rest + strspn(parsed->move.rest, ".,; \t");
    size_t length = 0;
    while (rest[length] && rest[length] != '#' && !line_starts_quotation(rest + length)) {
        length++;
    }
    size_t opening = strspn(rest, "([@ ");
    if (!*parsed->time && length < sizeof parsed->time && opening < length &&
        isdigit((unsigned char)rest[opening])) {
        while (strchr(")] \t", rest[length - 1])) {
            length--;
        }
        snprintf(parsed->time, sizeof parsed->time, "%.*s", (int)(length - opening),
                 rest + opening);
        rest += length + strspn(rest + length, ")] \t");
    }
    parsed->move.rest = *rest == '#' ? "" : rest;
    return true;
}

/* A number and a few short tokens, as in "1 A" and "1 A CC"; or three single ones, as in "l A C".
 */
static bool is_mistyped_move(const char *line) {
    size_t tokens = 0;
    size_t letters = 0;
    for (const char *at = line; *at && !line_starts_quotation(at); at += strspn(at, " \t,->")) {
        size_t length = strcspn(at, " \t,->");
        bool is_number = isdigit((unsigned char)*at);
        if (!is_number &&
            (length > 2 || (length == 2 && islower((unsigned char)at[1]) && at[0] != at[1]))) {
            return false;
        }
        letters += !is_number || isupper((unsigned char)at[length - 1]);
        tokens++;
        at += length;
    }
    bool is_three_singles = tokens == 3 && strlen(line) == 5;
    return (isdigit((unsigned char)*line) || is_three_singles) && tokens <= 5 && letters > 0;
}

typedef struct {
    char text[24];
} Word;

enum { MOST_WORDS = 40 };

/* The runs of letters and digits before any quotation, with an apostrophe counted as a letter. */
static size_t split_words(const char *line, Word *words) {
    size_t count = 0;
    for (const char *at = line; *at && count < MOST_WORDS && !line_starts_quotation(at);) {
        size_t length = 0;
        while (isalnum((unsigned char)at[length]) || at[length] == '\'' ||
               ((unsigned char)at[length] >= 0xC3 && (unsigned char)at[length] < 0xE2) ||
               (length > 0 && ((unsigned char)at[length] & 0xC0) == 0x80)) {
            length++;
        }
        if (length > 0) {
            snprintf(words[count++].text, sizeof words->text, "%.*s", (int)length, at);
        }
        at += length ? length : 1;
    }
    return count;
}

static bool is_peg_letter(const Word *word) {
    return *word->text >= 'A' && *word->text <= 'E' && !word->text[1];
}

static bool is_small_number(const Word *word) {
    size_t digits = strspn(word->text, "0123456789");
    return digits > 0 && digits <= 2 && !word->text[digits];
}

/* "1AC" or "1 A C", anywhere. */
static bool holds_move(const Word *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *pegs = words[i].text + strspn(words[i].text, "0123456789");
        if ((pegs > words[i].text && strlen(pegs) == 2 && strspn(pegs, "ABCDE") == 2) ||
            (i + 2 < count && is_small_number(&words[i]) && is_peg_letter(&words[i + 1]) &&
             is_peg_letter(&words[i + 2]))) {
            return true;
        }
    }
    return false;
}

/* "Move disk 1 from A to C" has nothing in it but a move. */
static bool spells_out_move(const Word *words, size_t count) {
    size_t parts = 0;
    size_t pegs = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_peg = (words_include("a b c d e", words[i].text)) || pegs_is_word(words[i].text);
        bool is_number = isdigit((unsigned char)*words[i].text);
        if (!is_peg && !is_number &&
            !words_include(
                "move moves moved step disk disc ring ball from to on onto peg rod tower s ms sec",
                words[i].text)) {
            return false;
        }
        pegs += is_peg ||
                (i > 0 && is_number && words_include("from to peg rod tower", words[i - 1].text));
        parts += is_peg || is_number;
    }
    return parts >= 2 && pegs >= 1;
}

bool line_is_nearly_a_move(const char *line) {
    char stamp[64];
    line = line_take_stamp(line, stamp, sizeof stamp);
    Word words[MOST_WORDS];
    size_t count = split_words(line, words);
    bool opens_with_pegs = count >= 2 && is_peg_letter(&words[0]) && is_peg_letter(&words[1]);
    return is_mistyped_move(line) || opens_with_pegs || holds_move(words, count) ||
           spells_out_move(words, count);
}

char *line_undecorated(const char *line, Arena *arena) {
    static const char MARKS[] = "#*=-_~[]()<>. \t";
    char *text = arena_string(arena, line + strspn(line, MARKS));
    for (size_t length = strlen(text); length > 0 && strchr(MARKS, text[length - 1]);) {
        text[--length] = '\0';
    }
    return text;
}

/* Also "Trail" and "Participnt". Letters only: "Trial2" ends at its number. */
static bool is_heading_word(const Word *word) {
    static const char *const LONG_WORDS[] = {"problem", "subject", "participant"};
    Word stem = *word;
    stem.text[strcspn(stem.text, "0123456789")] = '\0';
    Suggestion suggestion = {.typed = stem.text};
    for (size_t i = 0; i < COUNT_OF(LONG_WORDS); i++) {
        suggestion_offer(&suggestion, LONG_WORDS[i]);
    }
    return words_include(
               "trial trail trila tiral tral triall puzzle round game session block attempt subj",
               stem.text) ||
           (suggestion.best && suggestion.distance <= 1 && !strchr(stem.text, '\''));
}

static bool is_count(const Word *word) {
    return strpbrk(word->text, "0123456789") ||
           words_include("ii iii iv one two three four five six seven eight nine ten", word->text);
}

bool line_is_nearly_a_heading(const char *line) {
    char stamp[64];
    Word words[MOST_WORDS];
    size_t count = split_words(line_take_stamp(line, stamp, sizeof stamp), words);
    size_t next = count > 2 && words_include("no nr number id", words[1].text) ? 2 : 1;
    if (count > 0 && is_heading_word(&words[0])) {
        return count == 1 || is_count(&words[0]) || is_count(&words[next]);
    }
    bool is_short_form =
        count == 1 && *words[0].text == 'T' && isdigit((unsigned char)words[0].text[1]);
    bool is_size =
        count == 2 && is_small_number(&words[0]) && words_include("disks discs", words[1].text);
    bool is_ordinal = count >= 2 && count <= 4 && is_heading_word(&words[1]) &&
                      (isdigit((unsigned char)*words[0].text) ||
                       words_include("next new first second third fourth fifth last test practice",
                                     words[0].text));
    return is_short_form || is_size || is_ordinal ||
           (count == 1 && words_include("practice", words[0].text));
}

bool line_parse_setting(const char *line, Setting *setting, const char **value) {
    size_t length = strspn(line, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ _-");
    char name[32];
    snprintf(name, sizeof name, "%.*s", (int)length, line);
    bool has_colon = line[length] == ':' || line[length] == '=';
    *value = skip_blanks(line + length + has_colon);
    for (*setting = 0; *setting < SET_COUNT; (*setting)++) {
        if (words_include(SETTING_NAMES[*setting], words_key(name).text)) {
            bool is_number = **value && !(*value)[strspn(*value, "0123456789:")];
            bool is_phrase = *setting == SET_SUBJECT || *setting == SET_CONDITION ||
                             **value == '{' || strchr(*value, '|') ||
                             isdigit((unsigned char)**value);
            return has_colon ? **value && (is_phrase || !strchr(*value, ' '))
                             : is_number && *setting <= SET_DISKS;
        }
    }
    return false;
}
