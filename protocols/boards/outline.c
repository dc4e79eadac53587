#include "protocols/boards/outline.h"

#include "protocols/words.h"

#include <ctype.h>
#include <string.h>

static const char OPENERS[] = "[({";
static const char CLOSERS[] = "])}";
static const char BARS[] = "|/;";

bool board_word_is_blank(const char *word) {
    return !isdigit((unsigned char)*word) &&
           words_include("- _ . -1 null none nan na nil empty false hand held lifted", word);
}

/* Pairs of brackets with no others inside. */
static int count_lists(const char *text) {
    int lists = 0;
    bool is_open = false;
    for (; (text = strpbrk(text, "[({])}")); text++) {
        lists += is_open && strchr(CLOSERS, *text);
        is_open = strchr(OPENERS, *text);
    }
    return lists;
}

/* Dashes stand between the words of "3-2-1||" and "1-1-3", but "C-A" has a disk in the hand. */
static bool dashes_join(const char *text) {
    size_t length = strlen(text);
    bool alternates = length >= 5 && length % 2 == 1;
    for (size_t i = 0; alternates && i < length; i++) {
        alternates = (text[i] == '-') == (i % 2 == 1);
    }
    return alternates || strpbrk(text, BARS);
}

static size_t word_length(const char *text, const char *at, bool dash_joins) {
    bool is_joint =
        dash_joins && at > text && isalnum((unsigned char)at[-1]) && isalnum((unsigned char)at[1]);
    size_t length = *at == '-' && !is_joint;
    while (isalnum((unsigned char)at[length]) || (unsigned char)at[length] >= 0x80 ||
           (at[length] && strchr(dash_joins ? "_#." : "_#.-", at[length]))) {
        length++;
    }
    return length;
}

/* A key, as in "A": or A=, or a function such as R's c(). */
static bool is_label(const char *end) {
    return *end == '(' || (end += strspn(end, "\"' "), *end == ':' || *end == '=');
}

static bool add_word(Outline *outline, const char *start, size_t length, int pile) {
    if (outline->count == MOST_BOARD_WORDS || length >= BOARD_WORD_BYTES) {
        return false;
    }
    BoardWord *word = &outline->words[outline->count++];
    memcpy(word->text, start, length);
    word->text[length] = '\0';
    word->pile = pile;
    return true;
}

static bool add_words(Outline *outline, const char *start, size_t length, int pile, bool compact) {
    outline->is_spaced |= outline->count > 0 && outline->words[outline->count - 1].pile == pile;
    length -= length > 2 && strncmp(start + length - 2, ".0", 2) == 0 ? 2 : 0;
    bool added = true;
    for (size_t i = 0; added && i < length; i += compact ? 1 : length) {
        added = add_word(outline, start + i, compact ? 1 : length, pile);
    }
    return added;
}

bool outline_read(const char *text, bool compact, Outline *outline) {
    int lists = count_lists(text);
    outline->count = 0;
    outline->is_nested = lists > 1;
    outline->is_spaced = false;
    bool dash_joins = dashes_join(text);
    int pile = 0;
    bool is_open = false;
    for (const char *at = text; *at;) {
        size_t length = word_length(text, at, dash_joins);
        if (length > 0 && !is_label(at + length) &&
            !add_words(outline, at, length, pile, compact)) {
            return false;
        }
        if (length == 0 && outline->is_nested && strchr("[({])}", *at)) {
            pile += is_open && strchr(CLOSERS, *at);
            is_open = strchr(OPENERS, *at);
        }
        pile += length == 0 && !outline->is_nested && strchr(BARS, *at);
        at += length ? length : 1;
    }
    outline->piles = outline->is_nested ? lists : pile ? pile + 1 : 0;
    return outline->count > 0 || outline->piles > 0;
}
