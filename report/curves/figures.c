#include "report/curves/figures.h"

#include <string.h>

enum {
    PANELS_PER_FIGURE = 9,
    ROWS_PER_FIGURE = 4,
    SUBJECT_COLUMNS = 4,
    SUBJECTS_PER_FIGURE = 20,
    MANY_POINTS = 20,
    CLOUD_POINTS = 100
};

const char *curve_section_name(const CurveSection *section, const char *name) {
    return arena_format(section->arena, "%s%s", name, section->suffix);
}

/* ---- Marks ---- */

static Axis x_axis(const CurveSection *section, const LearningCurve *curve) {
    Axis x = {.label = section->learning->x_label, .log = section->log.x, .whole = !section->log.x};
    for (size_t i = 0; i < curve->mean_count; i++) {
        x.whole = x.whole && curve->means[i].x == floor(curve->means[i].x);
    }
    return x;
}

static Axis y_axis(const CurveSection *section, const CurveKey *key) {
    bool bounded = key->noise == NOISE_BINOMIAL && !section->log.y;
    return (Axis){.label = curve_label(key),
                  .log = section->log.y,
                  .from_zero = *key->task && !section->log.y,
                  .to = bounded};
}

/* Whiskers reach as far from the marker as the plain mean's interval does from that mean. */
static void plot_means(const CurveSection *section, Panel *panel, const LearningCurve *curve,
                       Series style, bool whiskers) {
    size_t n = curve->mean_count;
    double *x = ARENA_ARRAY(section->arena, double, 4 * n), *y = x + n, *low = y + n,
           *high = low + n;
    for (size_t i = 0; i < n; i++) {
        Quantity mean = curve->means[i].mean;
        bool drawn =
            whiskers && n <= MANY_POINTS && mean.ci95.defined && curve->key.noise == NOISE_NORMAL;
        x[i] = curve->means[i].x;
        y[i] = curve->means[i].centre;
        low[i] = drawn ? y[i] + mean.ci95.low - mean.value : NAN;
        high[i] = drawn ? y[i] + mean.ci95.high - mean.value : NAN;
    }
    panel_add(panel, (Series){n > CLOUD_POINTS ? SERIES_CLOUD : SERIES_POINTS, style.label,
                              style.look, .count = n, .x = x, .y = y, .low = low, .high = high});
}

static void plot_with_band(Panel *panel, const CurveFit *fit, int look) {
    double x[CURVE_GRID_POINTS], y[CURVE_GRID_POINTS], low[CURVE_GRID_POINTS],
        high[CURVE_GRID_POINTS];
    for (size_t i = 0; i < CURVE_GRID_POINTS; i++) {
        const CurvePoint *point = &fit->points[i];
        x[i] = point->x;
        y[i] = point->y;
        low[i] = point->band.defined ? point->band.low : NAN;
        high[i] = point->band.defined ? point->band.high : NAN;
    }
    panel_add(panel, (Series){SERIES_LINE, NULL, look, .count = CURVE_GRID_POINTS, .x = x, .y = y,
                              .low = low, .high = high});
}

/* A form keeps its look in every figure. The points crowd towards the start, where it bends most.
 */
static void plot_form(Panel *panel, const CurveFit *fit, double first, double last) {
    enum { COUNT = 150 };
    double x[COUNT], y[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        x[i] = first + (last - first) * pow((double)i / (COUNT - 1), 2);
        y[i] = curve_value(&fit->curve, x[i]);
    }
    panel_add(panel, (Series){SERIES_LINE, FORM_WORDS[fit->form].label,
                              (int)(1 + fit->form) % LOOK_COUNT, .count = COUNT, .x = x, .y = y});
}

static const char *say_markers(const CurveSection *section) {
    bool groups = false, geometric = false;
    for (size_t i = 0; i < section->curves.count; i++) {
        const LearningCurve *curve = section->curves.items[i].curve;
        groups |= curve->subject_count > 1;
        geometric |= curve->key.noise == NOISE_LOGNORMAL;
    }
    return !groups     ? "Markers are the values, or their means at each x."
           : geometric ? "Markers are means over subjects, adjusted for any who are missing; under "
                         "log-normal noise they are geometric."
                       : "Markers are means over subjects, adjusted for any who are missing.";
}

/* ---- The overview ---- */

/* Unless a form is decided on and fits the means, the closer of the simple ones. */
static const CurveFit *fit_to_draw(const CurveSet *set) {
    const CurveFit *best = set->contest.verdict == VERDICT_DECIDED
                               ? curve_fit_of(set, set->contest.best)
                               : NULL,
                   *closest = NULL;
    for (const CurveFit *fit = set->fits; fit < set->fits + SIMPLE_FORM_COUNT; fit++) {
        closest = fit->converged && (!closest || fit->rss < closest->rss) ? fit : closest;
    }
    return !curve_changes(set) ? NULL : best && best->converged ? best : closest;
}

static void add_overview_panel(const CurveSection *section, Figure *figure, size_t first,
                               size_t most_models, double aspect) {
    const LearningCurve *lead = section->curves.items[first].curve;
    Panel *panel = figure_add_panel(figure, lead->key.group, x_axis(section, lead),
                                    y_axis(section, &lead->key));
    panel_set_aspect(panel, aspect);
    for (size_t i = first, models = 0;
         i < section->curves.count && (i == first || !section->curves.items[i].leads); i++) {
        const ShownCurve *shown = &section->curves.items[i];
        const CurveFit *fit = fit_to_draw(&shown->curve->group);
        models += *shown->curve->key.model != '\0';
        if (models <= most_models && fit) {
            plot_with_band(panel, fit, shown->look);
        }
        if (models <= most_models) {
            plot_means(section, panel, shown->curve,
                       (Series){.label = shown->source, .look = shown->look},
                       !fit && shown->curve->mean_count > 1 && i == first);
        }
    }
}

void draw_learning_overview(const CurveSection *section, const char *name, size_t most_panels,
                            size_t most_models) {
    const ShownCurve *curves = section->curves.items;
    size_t panels = 0, groups = 0, models = 0;
    bool predicts_time = false, solves = false, leaves_models = false;
    for (size_t i = 0; i < section->curves.count; i++) {
        const CurveKey *key = &curves[i].curve->key;
        panels += curves[i].leads && panels < most_panels;
        groups += curves[i].leads && strcmp(key->measure, curves[0].curve->key.measure) == 0;
        models = (curves[i].leads ? 0 : models) + (*key->model != '\0');
        predicts_time |= !curves[i].leads && strstr(key->measure, "time") == key->measure;
        solves |= !curves[i].leads &&
                  (strcmp(key->measure, "excess") == 0 || strcmp(key->measure, "moves") == 0);
        leaves_models |= models > most_models && most_models > 1;
    }
    bool is_long = curves[0].curve->mean_count > MANY_POINTS;
    size_t columns = groups > 1 && (is_long || panels > 4) ? groups : panels,
           most_columns = is_long       ? 2
                          : panels == 4 ? 4
                                        : 3;
    columns = columns > most_columns ? most_columns : columns;
    Caption caption = {
        curve_section_name(section, name), "Learning curves",
        arena_format(
            section->arena,
            "%s Where there is a reliable change, the line is the form decided on, or else the "
            "closer of power and exponential%s; elsewhere any whiskers are 95%% intervals.%s%s%s",
            say_markers(section),
            section->learning->options.bootstrap.resamples ? ", with a pointwise 95% band" : "",
            solves ? " A model’s moves are only those of the problems that it solved, which "
                     "flatters it."
                   : "",
            predicts_time
                ? " A model’s times are predicted from its parameters, not fitted to these means."
                : "",
            leaves_models
                ? arena_format(section->arena, " Only the first %zu models are drawn.", most_models)
                : "")};
    Figure *figure = NULL;
    for (size_t i = 0, drawn = 0; i < section->curves.count && drawn < panels;
         drawn += curves[i++].leads) {
        if (curves[i].leads && drawn % PANELS_PER_FIGURE == 0) {
            figure = document_figure(section->document, caption,
                                     columns > 1 ? FIGURE_TWO_COLUMNS_MM : FIGURE_ONE_COLUMN_MM,
                                     (int)columns);
            caption.title = "Learning curves, continued";
        }
        if (curves[i].leads) {
            add_overview_panel(section, figure, i, most_models,
                               columns == 2   ? 0.6
                               : columns == 4 ? 1.1
                                              : 0.85);
        }
    }
}

/* ---- Forms and residuals ---- */

static const char *title_of(const CurveSection *section, const ShownCurve *shown) {
    const CurveKey *key = &shown->curve->key;
    return *key->task ? arena_format(section->arena, PRI_NAME "%s" PRI_NAME, shown->source,
                                     *key->group ? ", " : "", key->group)
                      : key->group;
}

static void plot_residuals(const CurveSection *section, Panel *panel, const LearningCurve *curve,
                           const CurveFit *fit) {
    CurveNoise noise = curve->key.noise;
    double *x = ARENA_ARRAY(section->arena, double, 2 * curve->mean_count),
           *y = x + curve->mean_count;
    for (size_t i = 0; i < curve->mean_count; i++) {
        x[i] = curve->means[i].x;
        y[i] = noise_scale(noise, curve->means[i].centre) -
               noise_scale(noise, curve_value(&fit->curve, x[i]));
    }
    panel_add(panel, (Series){curve->mean_count > CLOUD_POINTS ? SERIES_CLOUD : SERIES_LINE, NULL,
                              (int)(1 + fit->form) % LOOK_COUNT, .count = curve->mean_count, .x = x,
                              .y = y});
}

static void add_forms_row(const CurveSection *section, Figure *figure, const ShownCurve *shown) {
    const LearningCurve *curve = shown->curve;
    Axis x = x_axis(section, curve);
    Panel *fits =
        figure_add_panel(figure, title_of(section, shown), x, y_axis(section, &curve->key));
    Panel *residuals = figure_add_panel(figure, title_of(section, shown), x,
                                        (Axis){.label = curve->key.noise == NOISE_LOGNORMAL
                                                            ? "Residual of the logarithm"
                                                            : "Residual"});
    panel_set_aspect(fits, 0.55);
    panel_set_aspect(residuals, 0.55);
    plot_means(section, fits, curve, (Series){.look = LOOK_GREY}, false);
    panel_add(residuals,
              (Series){SERIES_REFERENCE, .look = LOOK_GREY, .count = 1, .y = (double[]){0}});
    for (const CurveFit *fit = curve->group.fits; fit < curve->group.fits + curve->group.fit_count;
         fit++) {
        if (fit->fitted) {
            plot_form(fits, fit, curve->means[0].x, curve->means[curve->mean_count - 1].x);
            plot_residuals(section, residuals, curve, fit);
        }
    }
}

void draw_learning_forms(const CurveSection *section, size_t most_rows) {
    Caption caption = {
        curve_section_name(section, "learning-fits"),
        "Every form of learning curve, and its residuals",
        arena_format(section->arena,
                     "%s Residuals that keep to one side for long show a form that misses.",
                     say_markers(section))};
    Figure *figure = NULL;
    for (size_t i = 0, rows = 0; i < section->curves.count && rows < most_rows; i++) {
        if (!section->curves.items[i].leads) {
            continue;
        }
        if (rows++ % ROWS_PER_FIGURE == 0) {
            figure = document_figure(section->document, caption, FIGURE_TWO_COLUMNS_MM, 2);
            caption.title = "Every form of learning curve, continued";
        }
        add_forms_row(section, figure, &section->curves.items[i]);
    }
}

/* ---- Each subject ---- */

static void add_subject_panel(const CurveSection *section, Figure *figure,
                              const LearningCurve *curve, const SubjectCurve *own) {
    const CurveSet *set = &own->curves;
    Axis x = x_axis(section, curve), y = y_axis(section, &curve->key);
    x.from = curve->means[0].x;
    x.to = curve->means[curve->mean_count - 1].x;
    Panel *panel =
        figure_add_panel(figure,
                         arena_format(section->arena, PRI_NAME "%s" PRI_NAME, own->subject,
                                      *curve->key.group ? ", " : "", curve->key.group),
                         x, y);
    panel_set_aspect(panel, 0.8);
    double *xs = ARENA_ARRAY(section->arena, double, 2 * set->n), *ys = xs + set->n;
    for (size_t i = 0; i < set->n; i++) {
        xs[i] = own->points[i].x;
        ys[i] = own->points[i].y;
    }
    panel_add(panel, (Series){set->n > MANY_POINTS ? SERIES_CLOUD : SERIES_POINTS,
                              .look = set->n > MANY_POINTS ? 0 : LOOK_GREY, .count = set->n,
                              .x = xs, .y = ys});
    for (const CurveFit *fit = set->fits; fit < set->fits + set->fit_count; fit++) {
        if (fit->fitted && (fit->form < FORM_APEX || (int)fit->form == set->contest.best)) {
            plot_form(panel, fit, xs[0], xs[set->n - 1]);
        }
    }
}

void draw_learning_subjects(const CurveSection *section, size_t most) {
    const char *measure = section->curves.items[0].curve->key.measure;
    ARRAY(const LearningCurve *) curves = {0};
    size_t total = 0, drawn = 0;
    for (const ShownCurve *shown = section->curves.items;
         shown < section->curves.items + section->curves.count; shown++) {
        if (shown->leads && strcmp(shown->curve->key.measure, measure) == 0) {
            ARRAY_PUSH(curves, shown->curve);
            total += shown->curve->subject_count;
        }
    }
    Caption caption = {
        curve_section_name(section, "learning-each"), "Each subject’s own learning curve",
        arena_format(section->arena,
                     "Lines are the power and exponential forms, and any other that leads, whether "
                     "or not the subject changes reliably. Each panel has its own scale.%s",
                     total > most
                         ? arena_format(section->arena,
                                        " Only the first %zu of %zu series are drawn.", most, total)
                         : "")};
    Figure *figure = NULL;
    for (size_t c = 0; c < curves.count; c++) {
        for (size_t s = 0; s < curves.items[c]->subject_count && drawn < most; s++) {
            if (drawn++ % SUBJECTS_PER_FIGURE == 0) {
                figure = document_figure(section->document, caption, FIGURE_TWO_COLUMNS_MM,
                                         SUBJECT_COLUMNS);
                caption.title = "Each subject’s own learning curve, continued";
            }
            add_subject_panel(section, figure, curves.items[c], &curves.items[c]->subjects[s]);
        }
    }
    ARRAY_FREE(curves);
}
