/* A finished picture: shapes, and lines of text whose boxes are known. Lengths are in points,
 * with y growing downwards. Text is always painted over the shapes. */
#ifndef SUBTOWER_DOCUMENT_DRAWING_H
#define SUBTOWER_DOCUMENT_DRAWING_H

#include "base/array.h"
#include "report/document/drawing/figure.h"
#include "report/document/drawing/type.h"

#include <stdint.h>

typedef uint32_t Colour; /* 0xRRGGBB */

enum { COLOUR_BLACK = 0x000000, COLOUR_WHITE = 0xFFFFFF };

typedef struct {
    double x, y;
} Point;

typedef struct {
    double left, top, width, height;
} Box;

typedef struct {
    Colour colour;
    double line_width;   /* 0 fills the shape instead */
    double transparency; /* 0 is opaque */
    const double *dash;  /* static lengths on and off, ending with 0; null is solid */
} Ink;

typedef enum { PEN_MOVE, PEN_LINE, PEN_CLOSE, PEN_CIRCLE } PenAction;

typedef struct {
    PenAction action;
    Point point;
    double radius;
} Pen;

typedef struct {
    Ink ink;
    size_t first_pen, pen_count;
} Shape;

typedef struct {
    const char *prose;
    Box box;
    double size;
    bool upwards; /* turned to read from bottom to top */
    Colour colour;
} Label;

typedef struct {
    Typesetter *type;
    Arena arena;
    double width, height;
    ARRAY(Pen) pens;
    ARRAY(Shape) shapes;
    ARRAY(Label) labels;
} Drawing;

/* Frees what the drawing holds, except the typesetter. */
void drawing_free(Drawing *drawing);

/* Starts a shape, which the calls below extend. */
void drawing_begin(Drawing *drawing, Ink ink);
void drawing_pen(Drawing *drawing, PenAction action, Point point);
void drawing_segment(Drawing *drawing, Point from, Point to);
void drawing_box(Drawing *drawing, Box box);
void drawing_circle(Drawing *drawing, Point centre, double radius);

/* How to place a label. `across` and `down` say which point of its box, from 0 to 1, is `at`. */
typedef struct {
    Point at;
    double across, down;
    double size;
    bool upwards;
    Colour colour;
} Placement;

void drawing_label(Drawing *drawing, const char *prose, Placement placement);

/* Places lines as one block, each aligned as the block is. */
void drawing_lines(Drawing *drawing, Lines lines, Placement placement);

bool drawing_render(const Drawing *drawing, FigureFormat format, Text *out, Error *error);

/* A PDF with one line of prose on each page, in a serif face of LETTERING_SIZE points, with its
 * baseline LETTERING_DEPTH above the bottom edge. */
enum { LETTERING_SIZE = 10, LETTERING_DEPTH = 3 };
bool lettering_render(const char *const *lines, size_t count, Text *out, Error *error);

#endif
