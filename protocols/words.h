/* Text as people type it: stray spaces, any letter case, marks for "missing" and "yes". */
#ifndef SUBTOWER_PROTOCOLS_WORDS_H
#define SUBTOWER_PROTOCOLS_WORDS_H

#include "base/text.h"

#include <stdbool.h>

/* Cuts spaces of every kind, no-break ones and byte-order marks too, from both ends, in place. */
char *words_trim(char *text);

/* Turns no-break and other typographic spaces into plain ones, in place. */
char *words_plain_spaces(char *text);

/* What is left of a name without its case, spaces and punctuation: "Time (ms)" gives "timems".
 * Full-width letters become plain ones. A long name is cut short. */
typedef struct {
    char text[2 * 256];
} Key;

Key words_key(const char *name);

/* Whether `word` is, but for letter case, one of the words in a list such as "yes y true". */
bool words_include(const char *list, const char *word);

/* Whether the text is empty or a usual mark for a missing value, or is in `further`, a list with
 * commas that may be null. */
bool words_mean_missing(const char *text, const char *further);

/* Reads yes or no in any usual spelling. A missing value is no. */
bool words_to_boolean(const char *text, bool *value);

/* Adds the text with control characters spelt out, so that it is safe on a terminal. */
void words_add_printable(Text *out, const char *text);

/* Adds lines of text, each after so many spaces. */
void words_add_indented(Text *out, const char *lines, int spaces);

/* The start of a value, short enough to quote in a message, and safe on a terminal. */
typedef struct {
    char text[96];
} Excerpt;

Excerpt words_excerpt(const char *text);

/* How many columns of a terminal the text takes. */
size_t words_width(const char *text);

#endif
