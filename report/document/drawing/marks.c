#include "report/document/drawing/plot.h"

#include <math.h>

static const double LINE_WIDTH = 1.0;
static const double MARKER_RADIUS = 2.0;
static const double ARROWHEAD_SIZE = 2.2, ARROWHEAD_SPACING = 14;

typedef struct {
    Colour colour;
    double dash[5];
    int corners;    /* of the marker; 0 for a circle */
    double degrees; /* of its first corner, clockwise from the top */
} Look;

/* Okabe & Ito's colours, in an order that sets light beside dark. */
static const Look looks[LOOK_COUNT] = {
    {0x000000, {0}, 0, 0},          {0xD55E00, {4, 1.5}, 4, 45},
    {0x0072B2, {1.2, 1.2}, 3, 0},   {0xE69F00, {5, 1.2, 1.2, 1.2}, 4, 0},
    {0x009E73, {2.5, 2.5}, 3, 180}, {0x56B4E9, {8, 2}, 5, 0},
    {0xCC79A7, {1.2, 3}, 3, 90},    {0x777777, {8, 1.5, 2.5, 1.5}, 3, 270},
};
static const Look grey = {0x808080, {0}, 0, 0};
static const Look faint = {0xC4C4C4, {0}, 0, 0};

static const Look *look_of(const Series *series) {
    return series->look == LOOK_GREY ? &grey
           : series->look < 0        ? &faint
                                     : &looks[series->look % LOOK_COUNT];
}

static Ink line_ink(const Series *series) {
    const Look *look = look_of(series);
    return (Ink){look->colour, series->look == LOOK_FAINT ? 0.5 : LINE_WIDTH, 0, look->dash};
}

static Ink band_ink(const Series *series) {
    return (Ink){.colour = look_of(series)->colour, .transparency = 0.84};
}

static Ink bar_ink(const Series *series) {
    return (Ink){.colour = look_of(series)->colour, .transparency = series->look < 0 ? 0 : 0.35};
}

static Ink reference_ink(const Series *series) {
    static const double dash[] = {2, 1.5, 0};
    const Look *look = look_of(series);
    return (Ink){look->colour, 0.6, 0, series->look > 0 ? look->dash : dash};
}

static bool is_shown(Point point) {
    return !isnan(point.x) && !isnan(point.y);
}

static Point locate(const Frame *frame, double x, double y) {
    return (Point){scale_place(&frame->x, x), scale_place(&frame->y, y)};
}

static Point point_at(const Series *series, const Frame *frame, size_t i) {
    return locate(frame, series->x[i], series->y[i]);
}

/* Point i with its value, the coordinate that whiskers and bars run along, replaced. */
static Point point_with_value(const Series *series, const Frame *frame, size_t i, double value) {
    return frame->y.axis->category_count ? locate(frame, value, series->y[i])
                                         : locate(frame, series->x[i], value);
}

static void trace_marker(Drawing *drawing, const Look *look, Point centre, double radius) {
    if (look->corners == 0) {
        drawing_circle(drawing, centre, radius);
        return;
    }
    /* The polygon gets the circle's area. */
    double reach = radius * sqrt(2 * M_PI / (look->corners * sin(2 * M_PI / look->corners)));
    for (int i = 0; i < look->corners; i++) {
        double angle = (look->degrees / 360 + (double)i / look->corners) * 2 * M_PI;
        drawing_pen(drawing, i ? PEN_LINE : PEN_MOVE,
                    (Point){centre.x + reach * sin(angle), centre.y - reach * cos(angle)});
    }
    drawing_pen(drawing, PEN_CLOSE, centre);
}

static void draw_markers(const Series *series, const Frame *frame, Drawing *drawing) {
    const Look *look = look_of(series);
    double radius = series->kind == SERIES_POINTS ? MARKER_RADIUS : 0.8 * MARKER_RADIUS;
    /* Markers shrink as they crowd. */
    radius =
        fmax(1.35, fmin(radius, series->count > 1 ? 0.4 * frame->box.width / (double)series->count
                                                  : radius));
    for (int hollow = 0; hollow <= series->open; hollow++) {
        drawing_begin(drawing, (Ink){.colour = hollow ? COLOUR_WHITE : look->colour});
        for (size_t i = 0; i < series->count; i++) {
            Point point = point_at(series, frame, i);
            if (is_shown(point)) {
                trace_marker(drawing, look, point,
                             hollow ? radius - 0.45 : radius + 0.2 * series->open);
            }
        }
    }
}

static void draw_whiskers(const Series *series, const Frame *frame, Colour colour,
                          Drawing *drawing) {
    drawing_begin(drawing, (Ink){.colour = colour, .line_width = 0.8});
    for (size_t i = 0; series->low && series->high && i < series->count; i++) {
        Point low = point_with_value(series, frame, i, series->low[i]);
        Point high = point_with_value(series, frame, i, series->high[i]);
        if (is_shown(low) && is_shown(high)) {
            drawing_segment(drawing, low, high);
        }
    }
}

static void draw_points(const Series *series, const Frame *frame, Drawing *drawing) {
    draw_whiskers(series, frame, look_of(series)->colour, drawing);
    draw_markers(series, frame, drawing);
}

static bool has_band_at(const Series *series, const Frame *frame, size_t i) {
    return i < series->count && is_shown(point_with_value(series, frame, i, series->low[i])) &&
           is_shown(point_with_value(series, frame, i, series->high[i]));
}

static void draw_band(const Series *series, const Frame *frame, Drawing *drawing) {
    drawing_begin(drawing, band_ink(series));
    for (size_t first = 0, end = 0; first < series->count; first = ++end) {
        for (; has_band_at(series, frame, end); end++) {
            drawing_pen(drawing, end == first ? PEN_MOVE : PEN_LINE,
                        point_with_value(series, frame, end, series->high[end]));
        }
        for (size_t i = end; i > first; i--) {
            drawing_pen(drawing, PEN_LINE,
                        point_with_value(series, frame, i - 1, series->low[i - 1]));
        }
    }
}

static void draw_line(const Series *series, const Frame *frame, Drawing *drawing) {
    drawing_begin(drawing, line_ink(series));
    bool joined = false;
    for (size_t i = 0; i < series->count; i++) {
        Point point = point_at(series, frame, i);
        if (is_shown(point)) {
            drawing_pen(drawing, joined ? PEN_LINE : PEN_MOVE, point);
        }
        joined = is_shown(point);
    }
}

static void draw_marked_line(const Series *series, const Frame *frame, Drawing *drawing) {
    draw_line(series, frame, drawing);
    draw_markers(series, frame, drawing);
}

/* The distance between neighbouring positions, in points. */
static double spacing(const Series *series, const Frame *frame) {
    bool sideways = frame->y.axis->category_count > 0;
    const Scale *scale = sideways ? &frame->y : &frame->x;
    const double *positions = sideways ? series->y : series->x;
    double least = fabs(scale_place(scale, 2) - scale_place(scale, 1));
    for (size_t i = 1; i < series->count && !scale->axis->category_count; i++) {
        double gap = fabs(scale_place(scale, positions[i]) - scale_place(scale, positions[i - 1]));
        least = i == 1 ? gap : fmin(least, gap);
    }
    return least;
}

static void draw_steps(const Series *series, const Frame *frame, Drawing *drawing) {
    double half = spacing(series, frame) / 2;
    Ink ink = line_ink(series);
    ink.dash = NULL;
    drawing_begin(drawing, ink);
    bool joined = false;
    for (size_t i = 0; i < series->count; i++) {
        Point point = point_at(series, frame, i);
        if (is_shown(point)) {
            double left = fmax(point.x - half, frame->box.left);
            double right = fmin(point.x + half, frame->box.left + frame->box.width);
            drawing_pen(drawing, joined ? PEN_LINE : PEN_MOVE, (Point){left, point.y});
            drawing_pen(drawing, PEN_LINE, (Point){right, point.y});
        }
        joined = is_shown(point);
    }
}

static void draw_bars(const Series *series, const Frame *frame, Drawing *drawing) {
    bool sideways = frame->y.axis->category_count > 0;
    double half = fmin(0.35 * spacing(series, frame), 12);
    drawing_begin(drawing, bar_ink(series));
    for (size_t i = 0; i < series->count; i++) {
        Point tip = point_at(series, frame, i);
        Point foot = point_with_value(series, frame, i, 0);
        if (is_shown(tip) && is_shown(foot)) {
            drawing_box(drawing, sideways ? (Box){foot.x, tip.y - half, tip.x - foot.x, 2 * half}
                                          : (Box){tip.x - half, tip.y, 2 * half, foot.y - tip.y});
        }
    }
    draw_whiskers(series, frame, COLOUR_BLACK, drawing);
}

/* Points are counted in cells finer than a dot, so a million take no more room than the cells. */
static void draw_cloud(const Series *series, const Frame *frame, Drawing *drawing) {
    static const double opacities[] = {0.4, 0.55, 0.75, 0.92};
    bool sparse = series->count < 150;
    double cell = series->count < 2000 ? 0.25 : 1.2;
    size_t across = (size_t)(frame->box.width / cell) + 1;
    size_t cells = across * ((size_t)(frame->box.height / cell) + 1);
    unsigned *counts = NEW_ARRAY(unsigned, cells);
    for (size_t i = 0; i < series->count; i++) {
        Point point = point_at(series, frame, i);
        if (is_shown(point)) {
            size_t row = (size_t)fmax(0, (point.y - frame->box.top) / cell);
            size_t index = row * across + (size_t)fmax(0, (point.x - frame->box.left) / cell);
            counts[index < cells ? index : cells - 1]++;
        }
    }
    for (size_t shade = 0; shade < COUNT_OF(opacities); shade++) {
        double opacity = fmin(1, opacities[shade] + (sparse ? 0.3 : 0));
        drawing_begin(drawing,
                      (Ink){.colour = look_of(series)->colour, .transparency = 1 - opacity});
        for (size_t i = 0; i < cells; i++) {
            unsigned count = counts[i];
            if (count && (size_t)(count > 1) + (count > 4) + (count > 15) == shade) {
                size_t row = i / across;
                Point centre = {frame->box.left + ((double)(i % across) + 0.5) * cell,
                                frame->box.top + ((double)row + 0.5) * cell};
                drawing_circle(drawing, centre, sparse ? 1.4 : 0.9);
            }
        }
    }
    free(counts);
}

static void draw_reference(const Series *series, const Frame *frame, Drawing *drawing) {
    Box box = frame->box;
    double at =
        series->x ? scale_place(&frame->x, series->x[0]) : scale_place(&frame->y, series->y[0]);
    if (!isnan(at)) {
        drawing_begin(drawing, reference_ink(series));
        drawing_segment(drawing, series->x ? (Point){at, box.top} : (Point){box.left, at},
                        series->x ? (Point){at, box.top + box.height}
                                  : (Point){box.left + box.width, at});
    }
}

static void trace_arrowhead(Drawing *drawing, Point from, Point to) {
    double scale = ARROWHEAD_SIZE / hypot(to.x - from.x, to.y - from.y);
    Point along = {(to.x - from.x) * scale, (to.y - from.y) * scale};
    /* Past the middle, so that the heads of a step and of its reversal stay apart. */
    Point centre = {0.36 * from.x + 0.64 * to.x, 0.36 * from.y + 0.64 * to.y};
    Point back = {centre.x - 0.8 * along.x, centre.y - 0.8 * along.y};
    drawing_segment(drawing, (Point){centre.x + along.x, centre.y + along.y},
                    (Point){back.x - 0.85 * along.y, back.y + 0.85 * along.x});
    drawing_pen(drawing, PEN_LINE, (Point){back.x + 0.85 * along.y, back.y - 0.85 * along.x});
    drawing_pen(drawing, PEN_CLOSE, centre);
}

static void draw_route(const Series *series, const Frame *frame, Drawing *drawing) {
    draw_line(series, frame, drawing);
    ARRAY_LAST(drawing->shapes).ink.dash = NULL;
    drawing_begin(drawing, (Ink){.colour = look_of(series)->colour});
    double since_arrowhead = 0;
    for (size_t i = 1; i < series->count; i++) {
        Point from = point_at(series, frame, i - 1), to = point_at(series, frame, i);
        double length = hypot(to.x - from.x, to.y - from.y);
        since_arrowhead += length > 0 ? length : 0;
        if (length > 0 && since_arrowhead >= ARROWHEAD_SPACING) {
            trace_arrowhead(drawing, from, to);
            since_arrowhead = 0;
        }
    }
}

static bool boxes_overlap(Box a, Box b) {
    return a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height &&
           b.top < a.top + a.height;
}

/* A label is kept inside the frame's width, and left out if it would cover another. */
static void draw_labels(const Series *series, const Frame *frame, Drawing *drawing) {
    Box box = frame->box;
    for (size_t i = 0; i < series->count; i++) {
        Point at = point_at(series, frame, i);
        if (!is_shown(at)) {
            continue;
        }
        Lines text = type_wrap(drawing->type, &drawing->arena, series->texts[i], TICK_SIZE,
                               box.width / 2, 1);
        bool above = at.y < box.top + box.height / 2;
        at.x = fmin(fmax(at.x, box.left + text.width / 2), box.left + box.width - text.width / 2);
        at.y += above ? -3.5 : 3.5;
        size_t earlier = drawing->labels.count;
        drawing_lines(drawing, text, (Placement){at, 0.5, above, .size = TICK_SIZE});
        for (size_t j = 0; j < earlier && drawing->labels.count > earlier; j++) {
            if (boxes_overlap(drawing->labels.items[j].box, ARRAY_LAST(drawing->labels).box)) {
                drawing->labels.count = earlier;
            }
        }
    }
}

static void (*const painters[])(const Series *, const Frame *, Drawing *) = {
    [SERIES_POINTS] = draw_points,
    [SERIES_LINE] = draw_line,
    [SERIES_MARKED_LINE] = draw_marked_line,
    [SERIES_STEPS] = draw_steps,
    [SERIES_BARS] = draw_bars,
    [SERIES_CLOUD] = draw_cloud,
    [SERIES_REFERENCE] = draw_reference,
    [SERIES_ROUTE] = draw_route,
    [SERIES_LABELS] = draw_labels,
};

static bool has_band(const Series *series) {
    return (series->kind == SERIES_LINE || series->kind == SERIES_MARKED_LINE) && series->low &&
           series->high;
}

void marks_draw(const Panel *panel, const Frame *frame, Drawing *drawing) {
    for (size_t i = 0; i < panel->series.count; i++) {
        if (has_band(&panel->series.items[i])) {
            draw_band(&panel->series.items[i], frame, drawing);
        }
    }
    for (size_t i = 0; i < panel->series.count; i++) {
        painters[panel->series.items[i].kind](&panel->series.items[i], frame, drawing);
    }
}

void marks_draw_key(const Series *series, Box box, Drawing *drawing) {
    static const Axis axis = {0};
    static const double ends[] = {0, 1}, middle[] = {0.5, 0.5};
    Frame frame = {box,
                   {&axis, {0, 1}, .start = box.left, .end = box.left + box.width},
                   {&axis, {0, 1}, .start = box.top, .end = box.top + box.height}};
    Series line = {series->kind, .look = series->look, .count = 2, .x = ends, .y = middle};
    Series dot = {series->kind, .look = series->look, .open = series->open,
                  .count = 1,   .x = middle,          .y = middle};
    if (has_band(series) || series->kind == SERIES_BARS) {
        drawing_begin(drawing, has_band(series) ? band_ink(series) : bar_ink(series));
        drawing_box(drawing, box);
    }
    switch (series->kind) {
    case SERIES_POINTS:
    case SERIES_CLOUD:
        painters[series->kind](&dot, &frame, drawing);
        break;
    case SERIES_MARKED_LINE:
        draw_line(&line, &frame, drawing);
        draw_markers(&dot, &frame, drawing);
        break;
    case SERIES_REFERENCE:
        line.x = NULL;
        draw_reference(&line, &frame, drawing);
        break;
    case SERIES_LINE:
    case SERIES_STEPS:
    case SERIES_ROUTE:
        painters[series->kind](&line, &frame, drawing);
        break;
    case SERIES_BARS:
    case SERIES_LABELS:
        break;
    }
}
