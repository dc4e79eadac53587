/* Prose as LaTeX that pdflatex compiles with the standard fonts, whatever its script.
 *
 * Words that those fonts lack become \lettering{page}{code points}{words}. Under pdflatex this
 * shows that page of lettering.pdf, where Pango has set the words, or else their code points;
 * under XeLaTeX and LuaLaTeX a user may redefine it to set the words themselves. */
#ifndef SUBTOWER_DOCUMENT_TEXT_LATEX_TEXT_H
#define SUBTOWER_DOCUMENT_TEXT_LATEX_TEXT_H

#include "base/array.h"
#include "base/string_map.h"
#include "base/text.h"

/* The pages that lettering.pdf needs so far. A zeroed one is ready for use. */
typedef struct {
    Arena arena;
    StringMap page_of;
    ARRAY(const char *) pages;
} Lettering;

void lettering_free(Lettering *lettering);

/* Adds valid UTF-8 so that it prints as it stands. Long words get places to break. */
void latex_add_text(Text *out, Lettering *lettering, const char *text);

#endif
