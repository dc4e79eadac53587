/* The inside of a Figure, shared by the files that lay it out and draw it. */
#ifndef SUBTOWER_DOCUMENT_PLOT_H
#define SUBTOWER_DOCUMENT_PLOT_H

#include "report/document/drawing/drawing.h"

/* Type sizes, in points at the printed size. */
enum { TICK_SIZE = 7, LABEL_SIZE = 8 };

struct Panel {
    Figure *figure;
    const char *title;
    Axis x, y;
    bool is_diagram, shares_y;
    double aspect;
    HeatMap heat_map;   /* without values if there is none */
    const Scene *scene; /* if it shows one, and nothing else */
    ARRAY(Series) series;
};

struct Figure {
    Arena arena;
    FigureWidth width;
    size_t columns;
    const char *stamp;
    ARRAY(Panel *) panels;
};

/* Lays the figure out into a drawing that has a typesetter and nothing else yet. */
void figure_draw(const Figure *figure, Drawing *drawing);

/* ---- scale.c: from values to places */

typedef struct {
    double low, high; /* empty while low > high */
} Extent;

typedef struct {
    double value;
    Lines label;
} Tick;

typedef struct {
    const Axis *axis;
    Extent extent;
    double start, end; /* where the extent's low and high ends are drawn */
    Tick *ticks;
    size_t tick_count;
    bool labels_upwards;
    double label_depth; /* the room that the tick labels take, away from the axis */
} Scale;

Extent extent_empty(void);
void extent_include(Extent *extent, const Axis *axis, double value);

/* Widens the data's extent to what the axis asks for, with a margin. */
Scale scale_new(const Axis *axis, Extent data);

/* Chooses as many round ticks as `length` has room for. The labels of categories take at most
 * `deepest` away from the axis. */
void scale_choose_ticks(Scale *scale, Drawing *drawing, double length, bool vertical,
                        double deepest);

/* Returns NAN for a value that the axis cannot show. */
double scale_place(const Scale *scale, double value);

/* ---- marks.c: the data's ink */

typedef struct {
    Box box;
    Scale x, y;
} Frame;

/* Draws the bands of all series first, so that none hides a line. */
void marks_draw(const Panel *panel, const Frame *frame, Drawing *drawing);

/* Draws a sample of the series, for the legend. */
void marks_draw_key(const Series *series, Box box, Drawing *drawing);

/* ---- scene.c */

double scene_drawn_height(const Scene *scene, double width);
void scene_draw(const Scene *scene, Box box, Drawing *drawing);

/* ---- heat_map.c */

/* The room that the colour scale needs to the right of a plotting area of this height. */
double heat_map_margin(const Panel *panel, double height, Drawing *drawing);
void heat_map_draw(const Panel *panel, const Frame *frame, Drawing *drawing);

#endif
