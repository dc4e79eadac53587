/* Move time against cycles, with first moves set apart: they alone can make a correlation. */
#include "analysis/stats/summary.h"
#include "report/sections/sections.h"

enum { LINE_POINTS = 48, MOST_MARKERS = 500, LEAST_CYCLES_SHOWN = 4 };

/* Values that span more than this factor above their median get a logarithmic axis. */
static const double LOG_AXIS_RATIO = 12;

typedef enum { DOT_LATER, DOT_FIRST, DOT_EXCLUDED, DOT_ANY, DOT_KIND_COUNT } DotKind;

typedef struct {
    ARRAY(double) cycles, seconds;
} Dots;

static void add_dot(Dots *dots, const ReplayMove *move) {
    ARRAY_PUSH(dots->cycles, move->cycles);
    ARRAY_PUSH(dots->seconds, move->time_ms / 1000);
}

static void gather(const ModelMeasures *model, Dots *dots) {
    for (const SubjectMeasures *subject = model->subjects;
         subject < model->subjects + model->subject_count; subject++) {
        for (const TrialMeasures *trial = subject->trials;
             trial < subject->trials + subject->trial_count; trial++) {
            for (size_t i = 0; i < trial->trial->move_count; i++) {
                const ReplayMove *move = &trial->trial->moves[i];
                if (move->matched && !isnan(move->time_ms)) {
                    add_dot(&dots[trial->excluded && trial->excluded[i] ? DOT_EXCLUDED
                                  : i == 0                              ? DOT_FIRST
                                                                        : DOT_LATER],
                            move);
                    add_dot(&dots[DOT_ANY], move);
                }
            }
        }
    }
}

static Axis axis_for(const char *label, const double *values, size_t count) {
    Axis axis = {.label = label, .from = INFINITY, .to = -INFINITY};
    for (size_t i = 0; i < count; i++) {
        axis.from = fmin(axis.from, values[i]);
        axis.to = fmax(axis.to, values[i]);
    }
    double median = value_of(summary_median(values, count));
    axis.log = median > 0 && axis.to > LOG_AXIS_RATIO * median;
    axis.from_zero = !axis.log;
    return axis;
}

/* The line is cut off where it leaves the range of the times. */
static void add_line(Panel *panel, const Regression *line, Axis x_axis, Axis y_axis, Series style) {
    double x[LINE_POINTS], y[LINE_POINTS];
    double from = x_axis.log ? fmax(x_axis.from, 1) : x_axis.from;
    for (int i = 0; i < LINE_POINTS; i++) {
        double share = (double)i / (LINE_POINTS - 1);
        x[i] = x_axis.log ? from * pow(x_axis.to / from, share) : from + (x_axis.to - from) * share;
        y[i] = (value_of(line->intercept) + value_of(line->slope) * x[i]) / 1000;
        y[i] = y[i] < (y_axis.log ? y_axis.from : 0) ? NAN : y[i];
    }
    if (line->slope.defined) {
        panel_add(panel, (Series){SERIES_LINE, style.label, style.look, .count = LINE_POINTS,
                                  .x = x, .y = y});
    }
}

static void add_panel(const Chapter *chapter, Figure *figure, size_t index, Dots *dots, Axis y_axis,
                      bool jittered) {
    static const Series styles[DOT_ANY] = {
        [DOT_LATER] = {SERIES_CLOUD, "Later move", .look = 5},
        [DOT_FIRST] = {SERIES_CLOUD, "First move", .look = 0},
        [DOT_EXCLUDED] = {SERIES_POINTS, "Excluded", 3, .open = true},
    };
    Axis x_axis =
        axis_for("Decision cycles", dots[DOT_ANY].cycles.items, dots[DOT_ANY].cycles.count);
    x_axis.log = x_axis.log && y_axis.log;
    Axis shown = {x_axis.label, .log = x_axis.log,       .whole = true, .from_zero = !x_axis.log,
                  .from = 1,    .to = LEAST_CYCLES_SHOWN};
    Panel *panel =
        figure_add_panel(figure, chapter->all->models[index].fit->display_name, shown, y_axis);
    panel_set_aspect(panel, 0.85);
    panel_share_y(panel);
    for (DotKind kind = 0; kind < DOT_ANY; kind++) {
        Series series = styles[kind];
        series.count = dots[kind].cycles.count;
        series.x = dots[kind].cycles.items;
        series.y = dots[kind].seconds.items;
        for (size_t i = 0; jittered && i < series.count; i++) {
            dots[kind].cycles.items[i] += spread(i);
        }
        series.kind = series.count > MOST_MARKERS ? SERIES_CLOUD : series.kind;
        panel_add(panel, series);
    }
    add_line(panel, &chapter->all->models[index].study.times->together.regression, x_axis, y_axis,
             (Series){.label = "Regression", .look = 1});
    if (CHAPTER_HAS_EXCLUSIONS(chapter)) {
        add_line(panel, &chapter->after->models[index].study.times->together.regression, x_axis,
                 y_axis, (Series){.label = "Regression after exclusion", .look = 2});
    }
}

static void free_dots(Dots *dots) {
    for (DotKind kind = 0; kind < DOT_KIND_COUNT; kind++) {
        ARRAY_FREE(dots[kind].cycles);
        ARRAY_FREE(dots[kind].seconds);
    }
}

void draw_scatter(const Chapter *chapter) {
    size_t models = chapter->rule_models;
    Dots(*dots)[DOT_KIND_COUNT] = alloc_zeroed(models, sizeof *dots);
    for (size_t i = 0; i < models; i++) {
        gather(&chapter->after->models[i], dots[i]);
        arena_rest(&chapter->all->models[i].fit->arena);
    }
    Axis y_axis =
        axis_for("Move time (s)", dots[0][DOT_ANY].seconds.items, dots[0][DOT_ANY].seconds.count);
    bool jittered = dots[0][DOT_ANY].seconds.count > MOST_MARKERS;
    Caption caption = {named(chapter, "time-against-cycles"), "Move time against decision cycles",
                       SAY(chapter,
                           "Each dot is a matched, timed move%s; dots are darker where moves "
                           "coincide. The line is that of %s.%s",
                           jittered ? ", shifted sideways by up to a quarter of a cycle" : "",
                           see(chapter, "regression"),
                           y_axis.log ? " It is straight in raw units, and so curves on a "
                                        "logarithmic axis, where zero cannot be shown."
                                      : "")};
    Figure *figure = document_figure(chapter->document, caption,
                                     models == 1 ? FIGURE_ONE_COLUMN_MM : FIGURE_TWO_COLUMNS_MM,
                                     models == 1                  ? 1
                                     : models == 2 || models == 4 ? 2
                                                                  : 3);
    for (size_t i = 0; i < models; i++) {
        add_panel(chapter, figure, i, dots[i], y_axis, jittered);
        free_dots(dots[i]);
    }
    free(dots);
}
