/* Prose is a C string with emphasis, so it is composed with printf:
 *
 *     document_paragraph(document, ITALIC("r") " for " NAME("%s") " is in " SEE("times"), subject);
 *
 * Emphasis is marked by bytes that UTF-8 never uses. Every other character stands for itself in
 * every format, so users' text needs no escaping. Styles do not nest. */
#ifndef SUBTOWER_DOCUMENT_TEXT_PROSE_H
#define SUBTOWER_DOCUMENT_TEXT_PROSE_H

#include "base/text.h"

#include <stdbool.h>
#include <stdint.h>

#define ITALIC(text) "\xF6" text "\xF5"
#define BOLD(text) "\xF7" text "\xF5"
#define CODE(text) "\xF8" text "\xF5"
#define SUPERSCRIPT(text) "\xF9" text "\xF5"
#define NAME(text) "\xFA" text "\xF5" /* a user's words, which may run from right to left */
#define SEE(name) "\xFB" name "\xF5"  /* becomes "Table 2" or "Figure 1" */

/* The commonest uses, for long format strings, in the manner of PRIu64. */
#define PRI_NAME NAME("%s")
#define PRI_CODE CODE("%s")
#define ITALIC_N ITALIC("n")
#define ITALIC_P ITALIC("p")
#define ITALIC_R ITALIC("r")
#define ITALIC_T ITALIC("t")
#define ITALIC_Z ITALIC("z")
#define R_SQUARED ITALIC("R") "²"

/* In the order of their marks. */
typedef enum {
    STYLE_PLAIN,
    STYLE_ITALIC,
    STYLE_BOLD,
    STYLE_CODE,
    STYLE_SUPERSCRIPT,
    STYLE_NAME,
    STYLE_REFERENCE,
} Style;

/* Reads prose a span of one style at a time. Start with {.rest = prose}; read to the end. */
typedef struct {
    const char *rest;
    Style style;
    Text text; /* valid UTF-8 on one line, free of control characters */
} Span;

bool span_next(Span *span);

/* Adds the mark that starts a style; STYLE_PLAIN ends one. */
void prose_add_mark(Text *prose, Style style);

/* Adds the words without their emphasis, and with ^ before a superscript. */
void prose_add_plain(Text *out, const char *prose);

/* The width of those in letters: East Asian characters count twice. */
size_t prose_width(const char *prose);

/* Adds what precedes item `index` of `count` in "a, b, and c". */
void prose_add_separator(Text *out, size_t index, size_t count);

/* The character that starts here, or -1 if the bytes are not UTF-8; and, in valid text that has
 * not ended, the start of the next. */
int32_t utf8_decode(const char *at);
const char *utf8_next(const char *at);

/* Adds text that is safe in the content and attributes of HTML and SVG. */
void xml_add_escaped(Text *out, const char *text);

#endif
