/* A figure is described, not drawn: a grid of panels, each with two axes and some series.
 * Rendering measures every label and chooses ticks, margins and the legend so that no text
 * overlaps. Labels are prose. Everything passed in is copied. */
#ifndef SUBTOWER_DOCUMENT_DRAWING_FIGURE_H
#define SUBTOWER_DOCUMENT_DRAWING_FIGURE_H

#include "base/error.h"
#include "report/document/text/apa.h"
#include "tasks/scene.h"

typedef struct Figure Figure;
typedef struct Panel Panel;

/* The column widths that most journals print. */
typedef enum { FIGURE_ONE_COLUMN_MM = 85, FIGURE_TWO_COLUMNS_MM = 170 } FigureWidth;

/* An axis always spans all the data. */
typedef struct {
    const char *label; /* with its unit; may be null */
    NumberStyle style; /* of the tick labels */
    bool log;          /* values that are not positive are left out */
    bool whole;        /* ticks at whole numbers only */
    bool from_zero;
    double from, to; /* if they differ, the axis spans at least these */
    /* Names for the values 0, 1, ...; on a y axis they run from the top down. */
    const char *const *categories;
    size_t category_count;
} Axis;

typedef enum {
    SERIES_POINTS,      /* markers, with whiskers from `low` to `high` if those are given */
    SERIES_LINE,        /* a line, over a band from `low` to `high` if those are given */
    SERIES_MARKED_LINE, /* the same with markers */
    SERIES_STEPS,       /* a level line at each x */
    SERIES_BARS,        /* from zero, with whiskers as for points */
    SERIES_CLOUD,       /* any number of small dots, darker where they pile up */
    SERIES_REFERENCE,   /* a thin line across the panel at x[0], or at y[0] if x is null */
    SERIES_ROUTE,       /* a line with arrowheads */
    SERIES_LABELS,      /* `texts`, above the points in the upper half and below the others */
} SeriesKind;

/* Looks 0, 1, ... each have their own colour (after Okabe & Ito), dash and marker, so they
 * survive colour blindness and greyscale. Look 0 is black. */
enum { LOOK_COUNT = 8, LOOK_GREY = -1, LOOK_FAINT = -2 };

/* NAN leaves a gap. Whiskers and bars run along y, or along x if y has categories. */
typedef struct {
    SeriesKind kind;
    const char *label; /* in the legend, once however many series share it; may be null */
    int look;
    bool open; /* hollow markers */
    size_t count;
    const double *x, *y, *low, *high;
    const char *const *texts;
} Series;

/* A value for each pair of categories of the panel's axes, row by row from the top. */
typedef struct {
    const char *label; /* of the colour scale */
    NumberStyle style;
    int digits;           /* of the values, which are printed where they fit */
    const double *values; /* NAN leaves a cell blank */
} HeatMap;

/* Panels fill the grid row by row, `columns` to a row. */
Figure *figure_new(FigureWidth width, int columns);
void figure_free(Figure *figure);
FigureWidth figure_width(const Figure *figure);

/* `title` may be null. The figure owns the panel. */
Panel *figure_add_panel(Figure *figure, const char *title, Axis x, Axis y);

/* A panel without axes, on which x and y have the same scale. Left empty, it is a gap. */
Panel *figure_add_diagram(Figure *figure, const char *title);

/* A panel that shows a board. */
void figure_add_scene(Figure *figure, const char *title, const Scene *scene);

/* Prints a warning such as "Simulated data" inside the picture. */
void figure_set_stamp(Figure *figure, const char *stamp);

void panel_add(Panel *panel, Series series);
void panel_set_heat_map(Panel *panel, HeatMap map);

/* The height of the plotting area over its width; 0.7 unless set. */
void panel_set_aspect(Panel *panel, double aspect);

/* Gives this and all other panels so marked the same range of y. */
void panel_share_y(Panel *panel);

typedef enum { FIGURE_PDF, FIGURE_SVG, FIGURE_PNG, FIGURE_FORMAT_COUNT } FigureFormat;

/* "pdf", "svg" or "png". */
const char *figure_extension(FigureFormat format);

/* Appends a file's bytes, which depend only on the figure and the installed fonts and libraries.
 * A PNG has 300 dots per inch. */
bool figure_render(const Figure *figure, FigureFormat format, Text *out, Error *error);

#endif
