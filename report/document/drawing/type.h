/* Measures and paints prose with Pango, which shapes any script and finds a font for it.
 * Text is laid out at one size without hinting and then scaled, so a line is as wide in every
 * format and at every resolution. */
#ifndef SUBTOWER_DOCUMENT_TYPE_H
#define SUBTOWER_DOCUMENT_TYPE_H

#include "base/arena.h"
#include "base/error.h"

#include <cairo.h>
#include <stdbool.h>

/* A line's height, and its baseline's distance from its top, in units of the type size. */
#define LINE_HEIGHT 1.2
#define BASELINE 0.95

#define SANS_FAMILIES "Liberation Sans, Arial, Helvetica, sans-serif"
#define SERIF_FAMILIES "Liberation Serif, Times New Roman, serif"

typedef struct Typesetter Typesetter;

/* Loads cairo and Pango, so it comes before any drawing. */
Typesetter *typesetter_new(const char *families, Error *error);
void typesetter_free(Typesetter *type);

double type_width(Typesetter *type, const char *prose, double size);

typedef struct {
    const char **items;
    size_t count;
    double width, height;
} Lines;

/* Breaks prose into at most `most` lines no wider than `width`; what is left over is replaced by
 * an ellipsis. Null prose gives no lines. */
Lines type_wrap(Typesetter *type, Arena *arena, const char *prose, double size, double width,
                size_t most);

/* Paints a line from the origin of `cairo`. With `embed`, letters in the upright main font are
 * kept as text. The rest always become outlines, because cairo writes several fonts in the order
 * of their addresses, which changes from run to run. */
void type_paint(Typesetter *type, cairo_t *cairo, const char *prose, double size, bool embed);

#endif
