/* Shows source text to the user, without letting its bytes drive the terminal. */
#ifndef SUBTOWER_SYNTAX_EXCERPT_H
#define SUBTOWER_SYNTAX_EXCERPT_H

#include "base/text.h"

/* Adds two lines: line `line` of the source, shortened if it is long, and a caret under `column`.
 * Adds nothing if there is no such line. */
void excerpt_add(Text *out, const char *source, size_t length, int line, int column);

/* Adds the bytes with ? for each control character other than a tab or a line break. */
void excerpt_add_printable(Text *out, const char *bytes, size_t length);

#endif
