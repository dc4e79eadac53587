#include "report/sections/learning_section.h"

#include "analysis/curves/practice.h"
#include "report/sections/sections.h"

#include <string.h>

enum { PANELS_PER_FIGURE = 9, MOST_MODELS_DRAWN = 3, MOST_NARRATED = 8, MANY_POINTS = 20 };

typedef struct {
    Document *document;
    Arena *arena;
    const Learning *learning;
    const Fits *fits;
    const char *suffix;
    ARRAY(const LearningCurve *) curves;
} Section;

static bool share_panel(const LearningCurve *first, const LearningCurve *second) {
    return strcmp(first->key.measure, second->key.measure) == 0 &&
           strcmp(first->key.group, second->key.group) == 0;
}

/* The index after the last curve that shares a panel with curves.items[first]. */
static size_t panel_end(const Section *section, size_t first) {
    size_t end = first + 1;
    while (end < section->curves.count &&
           share_panel(section->curves.items[first], section->curves.items[end])) {
        end++;
    }
    return end;
}

static const char *source_of(const LearningCurve *curve) {
    return *curve->key.model          ? curve->key.model
           : !*curve->key.task        ? "Data"
           : curve->subject_count > 1 ? "Subjects"
                                      : "Subject";
}

static const char *name_in(const Section *section, const char *name) {
    return arena_format(section->arena, "%s%s", name, section->suffix);
}

static const char *refer(const Section *section, const char *name) {
    return arena_format(section->arena, SEE("%s"), name_in(section, name));
}

static void plot_fit(Panel *panel, const CurveFit *fit, int look, const char *label) {
    double x[CURVE_GRID_POINTS], y[CURVE_GRID_POINTS], low[CURVE_GRID_POINTS],
        high[CURVE_GRID_POINTS];
    for (size_t i = 0; i < CURVE_GRID_POINTS; i++) {
        const CurvePoint *point = &fit->points[i];
        x[i] = point->x;
        y[i] = point->y;
        low[i] = point->band.defined ? point->band.low : NAN;
        high[i] = point->band.defined ? point->band.high : NAN;
    }
    panel_add(panel, (Series){SERIES_LINE, label, look, .count = CURVE_GRID_POINTS, .x = x, .y = y,
                              .low = low, .high = high});
}

static void plot_curve(const Section *section, Panel *panel, const LearningCurve *curve,
                       size_t place) {
    int look = !*curve->key.model ? 0
               : section->fits    ? model_look(section->fits, curve->key.model)
                                  : 1 + (int)place;
    bool has_line = curve->group.best >= 0 && curve->group.verdict != VERDICT_NO_CHANGE;
    bool has_whiskers = !has_line && (!*curve->key.model || curve->mean_count <= MANY_POINTS);
    double *x = ARENA_ARRAY(section->arena, double, curve->mean_count);
    double *y = ARENA_ARRAY(section->arena, double, curve->mean_count);
    double *low = ARENA_ARRAY(section->arena, double, curve->mean_count);
    double *high = ARENA_ARRAY(section->arena, double, curve->mean_count);
    for (size_t i = 0; i < curve->mean_count; i++) {
        low[i] = has_whiskers ? low_of(curve->means[i].mean) : NAN;
        high[i] = has_whiskers ? high_of(curve->means[i].mean) : NAN;
        x[i] = curve->means[i].x;
        y[i] = value_of(curve->means[i].mean);
    }
    if (has_line) {
        plot_fit(panel, &curve->group.fits[curve->group.best], look, NULL);
    }
    panel_add(panel,
              (Series){curve->mean_count > 200 ? SERIES_CLOUD : SERIES_POINTS, source_of(curve),
                       look, .count = curve->mean_count, .x = x, .y = y, .low = low, .high = high});
}

static void add_panel(const Section *section, Figure *figure, size_t columns, size_t first) {
    const LearningCurve *lead = section->curves.items[first];
    Axis x = {.label = section->learning->x_label, .whole = true};
    for (size_t i = 0; i < lead->mean_count; i++) {
        x.whole = x.whole && lead->means[i].x == floor(lead->means[i].x);
    }
    Panel *panel = figure_add_panel(
        figure, lead->key.group, x,
        (Axis){.label = curve_label(&lead->key), .from_zero = *lead->key.task != '\0'});
    panel_set_aspect(panel, columns == 2 ? 0.6 : 0.85);
    size_t models = 0;
    for (size_t i = first; i < panel_end(section, first) && models < MOST_MODELS_DRAWN; i++) {
        plot_curve(section, panel, section->curves.items[i], models);
        models += *section->curves.items[i]->key.model != '\0';
    }
}

static void draw_curves(const Section *section) {
    size_t panels = 0, groups = 0, most_models = 0;
    bool predicts_time = false;
    for (size_t i = 0; i < section->curves.count; i = panel_end(section, i)) {
        const CurveKey *key = &section->curves.items[i]->key;
        size_t models = panel_end(section, i) - i - !*key->model;
        panels++;
        predicts_time =
            predicts_time ||
            (models > 0 && strcmp(key->measure, PRACTICE_MEASURES[PRACTICE_TIME_PER_MOVE]) == 0);
        groups += strcmp(key->measure, section->curves.items[0]->key.measure) == 0;
        most_models = models > most_models ? models : most_models;
    }
    size_t columns = groups > 1 ? groups : panels;
    size_t most_columns = section->curves.items[0]->mean_count > MANY_POINTS ? 2 : 3;
    columns = columns > most_columns ? most_columns : columns;
    Caption caption = {
        name_in(section, "learning-curves"), "Learning curves",
        arena_format(
            section->arena,
            "Markers are means. Each line is the form with the lowest AICc or, if there are too "
            "few points for that, the least error; its band is a pointwise 95%% bootstrap "
            "interval. Where no form could be fitted, or none beats a flat line, there is no line, "
            "and any whiskers are the means’ 95%% intervals.%s%s",
            predicts_time
                ? " A model’s times are predicted from its parameters, not fitted to these means."
                : "",
            most_models > MOST_MODELS_DRAWN ? " Only the first three models are drawn." : "")};
    Figure *figure = NULL;
    for (size_t i = 0, drawn = 0; i < section->curves.count; i = panel_end(section, i), drawn++) {
        if (drawn % PANELS_PER_FIGURE == 0) {
            figure = document_figure(section->document, caption,
                                     columns > 1 ? FIGURE_TWO_COLUMNS_MM : FIGURE_ONE_COLUMN_MM,
                                     (int)columns);
            caption.title = "Learning curves, continued";
        }
        add_panel(section, figure, columns, i);
    }
}

static Table *start_table(const Section *section, Table *table) {
    const char *by = section->learning->by;
    table_add_column(table, (Column){"measure", "Measure", .runs = true});
    table_add_column(table, (Column){"group",
                                     !*by                      ? NULL
                                     : strcmp(by, "size") == 0 ? "Size"
                                                               : by,
                                     .runs = true});
    return table;
}

static void start_row(Table *table, const LearningCurve *curve) {
    table_text(table, PRI_NAME, curve_label(&curve->key));
    table_text(table, PRI_NAME, curve->key.group);
    table_text(table, PRI_NAME, source_of(curve));
}

static const char *verdict_of(const CurveSet *set) {
    static const char *const verdicts[] = {[VERDICT_NONE] = "Not comparable",
                                           [VERDICT_NO_CHANGE] = "No change",
                                           [VERDICT_UNDECIDED] = "Undecided"};
    return set->verdict == VERDICT_DECIDED ? FORM_WORDS[set->best].label : verdicts[set->verdict];
}

/* Adds a column for each form; a null group keeps them out of print. */
static void add_form_columns(const Section *section, Table *table, const char *key, Column column) {
    for (CurveForm form = 0; form < FORM_COUNT; form++) {
        column.key = arena_format(section->arena, "%s_%s", CURVE_FORMS[form].name, key);
        column.heading = !column.group              ? NULL
                         : form == FORM_EXPONENTIAL ? "Exp."
                                                    : FORM_WORDS[form].label;
        table_add_column(table, column);
    }
}

static void tabulate_subjects(const Section *section) {
    Caption caption = {
        name_in(section, "learning-subjects"), "Forms of the subjects’ own learning curves",
        "Lowest: the subjects for whom each form has the lowest AICc, however narrowly. Clear: "
        "those for whom one form fits clearly best. Medians are over the fits that converged. "
        "Averaging over subjects favours the power form (Heathcote et al., 2000), so these counts "
        "matter more than the group’s curve."};
    Table *table = start_table(section, document_table(section->document, caption, NULL));
    table_add_column(table, (Column){.key = "curve_of", .heading = "Curve of"});
    table_add_column(table, (Column){.key = "subjects", .heading = ITALIC_N});
    add_form_columns(section, table, "lowest_aicc", (Column){.group = "Lowest"});
    table_add_column(table, (Column){.key = "clear", .heading = "Clear"});
    add_form_columns(section, table, "clear", (Column){0});
    add_form_columns(
        section, table, "median_c",
        (Column){.style = NUMBER_SIGNIFICANT, .digits = 2, .group = "Median " ITALIC("c")});
    for (size_t i = 0; i < section->curves.count; i++) {
        const LearningCurve *curve = section->curves.items[i];
        start_row(table, curve);
        table_number(table, curve->subject_count);
        for (CurveForm form = 0; form < FORM_COUNT; form++) {
            table_number(table, curve->forms[form].best);
        }
        table_number(table, curve->verdicts[VERDICT_DECIDED]);
        for (CurveForm form = 0; form < FORM_COUNT; form++) {
            table_number(table, curve->forms[form].decided);
        }
        for (CurveForm form = 0; form < FORM_COUNT; form++) {
            table_number(table, value_of(curve->forms[form].medians[CURVE_C]));
        }
    }
}

static void tabulate_forms(const Section *section) {
    Caption caption = {name_in(section, "learning-forms"),
                       "Comparison of the forms of learning curve",
                       "No change: a flat line does as well as any curve. Undecided: the data "
                       "cannot tell the forms apart. Not comparable: fewer than two forms have an "
                       "AICc, for want of points, of variation or of convergence."};
    Table *table = start_table(section, document_table(section->document, caption, NULL));
    table_add_column(table, (Column){.key = "curve_of", .heading = "Curve of"});
    table_add_column(table, (Column){.key = "points"});
    add_form_columns(section, table, "aicc_weight",
                     (Column){.style = NUMBER_BOUNDED, .digits = 2, .group = "AICc weight"});
    add_form_columns(section, table, "bic_weight",
                     (Column){.style = NUMBER_BOUNDED, .digits = 2, .group = "BIC weight"});
    table_add_column(table, (Column){.key = "verdict", .heading = "Verdict"});
    for (size_t i = 0; i < section->curves.count; i++) {
        const LearningCurve *curve = section->curves.items[i];
        start_row(table, curve);
        table_number(table, curve->group.n);
        for (CurveForm form = 0; form < FORM_COUNT; form++) {
            table_number(table, value_of(curve->group.fits[form].aicc_weight));
        }
        for (CurveForm form = 0; form < FORM_COUNT; form++) {
            table_number(table, value_of(curve->group.fits[form].bic_weight));
        }
        table_text(table, "%s", verdict_of(&curve->group));
    }
}

static void add_fit_row(Arena *arena, Table *table, const LearningCurve *curve,
                        const CurveFit *fit) {
    start_row(table, curve);
    table_text(table, "%s", FORM_WORDS[fit->form].label);
    for (size_t i = 0; i < CURVE_MOST_PARAMETERS; i++) {
        table_quantity(table, fit->parameters[i].estimate);
        table_number(table, value_of(fit->parameters[i].standard_error));
    }
    table_number(table, value_of(fit->r_squared));
    table_number(table, fit->fitted ? fit->rss : NAN);
    table_number(table, value_of(fit->aicc));
    table_number(table, value_of(fit->bic));
    const char *note = curve_note(arena, fit);
    table_text(table, "%s", fit->why ? fit->why : note ? note : "");
}

/* In print, the first curve of each panel, in the forms that the data determine. */
static bool is_printed(const Section *section, size_t index, CurveForm form) {
    const LearningCurve *const *curves = section->curves.items;
    const CurveSet *set = &curves[index]->group;
    const CurveFit *fit = &set->fits[form];
    bool starts_early = curves[index]->means[0].x < 2; /* or b is a wild extrapolation */
    return (index == 0 || !share_panel(curves[index - 1], curves[index])) && fit->converged &&
           set->verdict != VERDICT_NO_CHANGE &&
           (fit->aicc.defined || (form != FORM_APEX && starts_early)) &&
           fit->parameters[CURVE_B].estimate.ci95.defined &&
           fit->parameters[CURVE_C].estimate.ci95.defined;
}

static void tabulate_parameters(const Section *section, bool printed) {
    static const char *const letters[CURVE_MOST_PARAMETERS] = {"a", "b", "c", "d"};
    Caption caption = {
        name_in(section, printed ? "learning-parameters" : "all-learning-parameters"),
        "Parameters of the learning curves",
        arena_format(section->arena,
                     "Least-squares estimates with 95%% bootstrap intervals. Curves that are flat, "
                     "or that the data do not determine, are not printed. Every fit, with standard "
                     "errors and remarks, is in " SEE("%s") ".",
                     name_in(section, "all-learning-parameters"))};
    Table *table = start_table(section, (printed ? document_table : document_data_table)(
                                            section->document, caption, NULL));
    table_add_column(table, (Column){"curve_of", printed ? NULL : "Curve of", .runs = true});
    table_add_column(table, (Column){.key = "form", .heading = "Form"});
    for (size_t i = 0; i < CURVE_MOST_PARAMETERS; i++) {
        table_add_column(table, (Column){letters[i],
                                         arena_format(section->arena, ITALIC("%s"), letters[i]),
                                         NUMBER_SIGNIFICANT, .digits = 3});
        table_add_column(table, (Column){.key = arena_format(section->arena, "%s_se", letters[i])});
    }
    table_add_column(table, (Column){"r_squared", R_SQUARED, NUMBER_BOUNDED, .digits = 3});
    static const char *const unprinted[] = {"rss", "aicc", "bic", "remark"};
    for (size_t i = 0; i < COUNT_OF(unprinted); i++) {
        table_add_column(table, (Column){.key = unprinted[i]});
    }
    for (size_t i = 0; i < section->curves.count; i++) {
        for (CurveForm form = 0; form < FORM_COUNT; form++) {
            if (!printed || is_printed(section, i, form)) {
                add_fit_row(section->arena, table, section->curves.items[i],
                            &section->curves.items[i]->group.fits[form]);
            }
        }
    }
}

static void narrate_curve(const Section *section, const LearningCurve *curve) {
    Arena *arena = section->arena;
    const MeanPoint *first = &curve->means[0], *last = &curve->means[curve->mean_count - 1];
    const char *subject =
        arena_format(arena, PRI_NAME "%s" PRI_NAME "%s" PRI_NAME, curve_label(&curve->key),
                     *curve->key.group ? ", " : "", curve->key.group, *curve->key.model ? ", " : "",
                     curve->key.model);
    const char *at_first = apa_number(arena, value_of(first->mean), NUMBER_SIGNIFICANT, 3);
    const char *x = *curve->key.task && strcmp(section->learning->x_label, "Trial") == 0
                        ? "in trial"
                        : arena_format(arena, "at %s =", section->learning->x_label);
    document_bullet(
        section->document, "%s: %s%s %s %g%s. %s", subject,
        curve->subject_count > 1 ? "a mean of " : "", at_first, x, first->x,
        first == last ? ""
                      : arena_format(arena, " and %s %s %g",
                                     apa_number(arena, value_of(last->mean), NUMBER_SIGNIFICANT, 3),
                                     x, last->x),
        curve_conclusion(arena, &curve->group));
}

void report_add_curves(Document *document, const Learning *learning, const char *task,
                       bool simulated, const char *suffix, const Fits *fits) {
    Section section = {document, document_arena(document), learning, fits, .suffix = suffix};
    bool has_subjects = false, has_parameters = false;
    for (const LearningCurve *curve = learning->curves;
         curve < learning->curves + learning->curve_count; curve++) {
        if (strcmp(curve->key.task, task) == 0 && curve->key.simulated == simulated &&
            curve->mean_count > 0) {
            ARRAY_PUSH(section.curves, curve);
            has_subjects = has_subjects || curve->subject_count > 1;
            for (CurveForm form = 0; form < FORM_COUNT; form++) {
                has_parameters =
                    has_parameters || is_printed(&section, section.curves.count - 1, form);
            }
        }
    }
    if (section.curves.count == 0) {
        document_paragraph(document, "There is nothing to fit a learning curve to.");
        return;
    }
    document_paragraph(
        document, "%s shows the curves.%s %s compares the forms%s, and their parameters are in %s.",
        refer(&section, "learning-curves"),
        has_subjects ? arena_format(section.arena, " %s sums up the subjects’ own fits.",
                                    refer(&section, "learning-subjects"))
                     : "",
        refer(&section, "learning-forms"), has_subjects ? " on the group’s means" : "",
        refer(&section, has_parameters ? "learning-parameters" : "all-learning-parameters"));
    for (size_t i = 0, said = 0; i < section.curves.count && said < MOST_NARRATED;
         i = panel_end(&section, i), said++) {
        narrate_curve(&section, section.curves.items[i]);
    }
    draw_curves(&section);
    if (has_subjects) {
        tabulate_subjects(&section);
    }
    tabulate_forms(&section);
    if (has_parameters) {
        tabulate_parameters(&section, true);
    }
    tabulate_parameters(&section, false);
    ARRAY_FREE(section.curves);
}

const char *describe_curve_method(Arena *arena, const Learning *learning) {
    const char *a = ITALIC("a"), *b = ITALIC("b"), *x = ITALIC("x");
    const char *power = arena_format(arena, "%s + %s·%s" SUPERSCRIPT("−c"), a, b, x);
    const char *exponential = arena_format(arena, "%s + %s·e" SUPERSCRIPT("−cx"), a, b);
    const char *apex = arena_format(arena, "%s·%s" SUPERSCRIPT("−d"), exponential, x);
    return arena_format(
        arena,
        "Power (%s), exponential (%s) and APEX (%s) learning curves (Heathcote et al., 2000) were "
        "fitted by nonlinear least squares from several starts, with %s %s 0, first to each "
        "subject and then to the group’s means, and were compared by AICc and BIC weights. An APEX "
        "curve that turned round within the data was never preferred, and change was tested "
        "against a flat line by an %s test at the .05 level. The curves’ "
        "intervals come from %s.",
        power, exponential, apex, a, learning->options.zero_asymptote ? "=" : "≥", ITALIC("F"),
        apa_count(arena, (size_t)learning->options.bootstrap.resamples, "bootstrap resample"));
}

void write_curve_cautions(Document *document, const Learning *learning) {
    write_cautions(document, curve_cautions(document_arena(document), learning),
                   learning->caution_count);
}

static bool is_first_of_its_task(const Learning *learning, size_t index) {
    const CurveKey *key = &learning->curves[index].key;
    for (size_t i = 0; i < index; i++) {
        if (strcmp(learning->curves[i].key.task, key->task) == 0 &&
            learning->curves[i].key.simulated == key->simulated) {
            return false;
        }
    }
    return true;
}

void report_add_learning(Document *document, const Learning *learning) {
    Arena *arena = document_arena(document);
    document_paragraph(document, "%s", describe_curve_method(arena, learning));
    write_curve_cautions(document, learning);
    size_t parts = 0;
    for (size_t i = 0; i < learning->curve_count; i++) {
        parts += is_first_of_its_task(learning, i);
    }
    for (size_t i = 0, part = 0; i < learning->curve_count; i++) {
        const CurveKey *key = &learning->curves[i].key;
        if (is_first_of_its_task(learning, i)) {
            document_heading(document, 1, "%s%s", parts > 1 ? key->task : "Results",
                             key->simulated ? " (simulated)" : "");
            document_set_stamp(document, key->simulated ? SIMULATED_STAMP : NULL);
            report_add_curves(document, learning, key->task, key->simulated,
                              parts > 1 ? arena_format(arena, "-%zu", ++part) : "", NULL);
        }
    }
    document_heading(document, 1, "References");
    document_citation(document, CURVES_CITATION);
}
