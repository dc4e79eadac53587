#include "report/sections/learning_section.h"

#include "report/sections/sections.h"

#include <string.h>

/* What a report draws and says, and what a document of curves alone does. */
enum {
    MAIN_PANELS = 4,
    MOST_MODELS_DRAWN = 3,
    REPORT_SUBJECTS = 20,
    MOST_SUBJECTS = 200,
    MOST_NARRATED = 8,
    MOST_PANELS = 36
};

/* ---- The section ---- */

static ShownCurve show(const CurveSection *section, const LearningCurve *curve, const Fits *fits) {
    const ShownCurve *before = section->curves.count ? &ARRAY_LAST(section->curves) : NULL;
    const CurveKey *key = &curve->key;
    ShownCurve shown = {curve,
                        !*key->task                ? "Data"
                        : curve->subject_count > 1 ? "Subjects"
                                                   : "Subject",
                        .leads = !before || strcmp(before->curve->key.measure, key->measure) != 0 ||
                                 strcmp(before->curve->key.group, key->group) != 0};
    if (*key->model) {
        shown.source = key->model;
        shown.look = fits          ? model_look(fits, key->model)
                     : shown.leads ? 1
                                   : before->look % (LOOK_COUNT - 1) + 1;
    }
    for (size_t f = 0; fits && f < fits->count; f++) {
        shown.source = strcmp(fits->items[f].label, key->model) == 0 ? fits->items[f].display_name
                                                                     : shown.source;
    }
    return shown;
}

static void gather_curves(CurveSection *section, const char *task, bool simulated,
                          const Fits *fits) {
    const Learning *learning = section->learning;
    for (const LearningCurve *curve = learning->curves;
         curve < learning->curves + learning->curve_count; curve++) {
        if (strcmp(curve->key.task, task) == 0 && curve->key.simulated == simulated) {
            ShownCurve shown = show(section, curve, fits);
            ARRAY_PUSH(section->curves, shown);
        }
    }
}

static const char *refer(const CurveSection *section, const char *name) {
    return arena_format(section->arena, SEE("%s"), curve_section_name(section, name));
}

static bool has_subjects(const CurveSection *section) {
    bool any = false;
    for (size_t i = 0; i < section->curves.count; i++) {
        any |= section->curves.items[i].curve->subject_count > 1;
    }
    return any;
}

/* ---- Tables ---- */

static Table *start_table(const CurveSection *section, Table *table) {
    const char *by = section->learning->by;
    table_add_column(table, (Column){"measure", "Measure", .runs = true});
    table_add_column(table, (Column){"group",
                                     !*by                      ? NULL
                                     : strcmp(by, "size") == 0 ? "Size"
                                                               : by,
                                     .runs = true});
    table_add_column(table, (Column){"curve_of", "Curve of", .runs = true});
    return table;
}

static void start_row(Table *table, const ShownCurve *shown) {
    const CurveKey *key = &shown->curve->key;
    table_text(table, PRI_NAME, curve_label(key));
    table_text(table, PRI_NAME, key->group);
    table_text(table, PRI_NAME, *key->model ? key->model : shown->source);
    table_show_as(table, arena_format(&table->arena, PRI_NAME, shown->source));
}

static const char *verdict_of(const CurveSet *set) {
    static const char *const VERDICTS[] = {[VERDICT_NONE] = "Not comparable",
                                           [VERDICT_NO_CHANGE] = "No change",
                                           [VERDICT_UNDECIDED] = "Undecided"};
    return set->contest.verdict == VERDICT_DECIDED ? FORM_WORDS[set->contest.best].label
                                                   : VERDICTS[set->contest.verdict];
}

/* Adds a column for each form. A null group keeps them out of print, and so do too many forms,
 * unless the column is `vital`. */
static void add_form_columns(const CurveSection *section, Table *table, const char *key,
                             Column column, bool vital) {
    const CurveSet *set = &section->curves.items[0].curve->group;
    column.group = vital || set->fit_count == USUAL_FORM_COUNT ? column.group : NULL;
    for (const CurveFit *fit = set->fits; fit < set->fits + set->fit_count; fit++) {
        column.key = arena_format(section->arena, "%s_%s", CURVE_FORMS[fit->form].name, key);
        column.heading = column.group ? FORM_WORDS[fit->form].brief : NULL;
        table_add_column(table, column);
    }
}

static void tabulate_subjects(const CurveSection *section) {
    Caption caption = {
        curve_section_name(section, "learning-subjects"),
        "Forms of the subjects’ own learning curves",
        "Lowest: the subjects who change and for whom each form has the lowest AICc, however "
        "narrowly. Clear: those for whom one form fits clearly best. Medians are over the fits "
        "that go the way of the group’s trend; without a trend, only if all go one way."};
    Table *table = start_table(section, document_table(section->document, caption, NULL));
    table_add_column(table, (Column){.key = "subjects", .heading = ITALIC_N});
    add_form_columns(section, table, "lowest_aicc", (Column){.group = "Lowest"}, true);
    table_add_column(table, (Column){.key = "clear", .heading = "Clear"});
    add_form_columns(section, table, "clear", (Column){0}, false);
    add_form_columns(
        section, table, "median_c",
        (Column){.style = NUMBER_SIGNIFICANT, .digits = 2, .group = "Median " ITALIC("c")}, false);
    add_form_columns(section, table, "held_out_error", (Column){0}, false);
    for (size_t i = 0; i < section->curves.count; i++) {
        const LearningCurve *curve = section->curves.items[i].curve;
        size_t forms = curve->group.fit_count;
        start_row(table, &section->curves.items[i]);
        table_number(table, (double)curve->subject_count);
        for (size_t f = 0; f < forms; f++) {
            table_number(table, (double)curve->forms[f].best);
        }
        table_number(table, (double)curve->verdicts[VERDICT_DECIDED]);
        for (size_t f = 0; f < forms; f++) {
            table_number(table, (double)curve->forms[f].decided);
        }
        for (size_t f = 0; f < forms; f++) {
            table_number(table, learning_medians(curve, f) ? learning_medians(curve, f)->of[CURVE_C]
                                                           : NAN);
        }
        for (size_t f = 0; f < forms; f++) {
            table_number(table, curve->forms[f].held_out);
        }
    }
}

static void tabulate_forms(const CurveSection *section) {
    Caption caption = {
        curve_section_name(section, "learning-forms"),
        "Change, and the form of the learning curves",
        arena_format(
            section->arena,
            "Undecided: there is a change, but the data cannot tell the forms apart. Not "
            "comparable: there are too few points, subjects or fits to say.%s",
            has_subjects(section)
                ? " A group’s test and verdict come from its subjects. Its weights are those of "
                  "the means, which favour the power form (Heathcote et al., 2000)."
                : "")};
    Table *table = start_table(section, document_table(section->document, caption, NULL));
    table_add_column(table, (Column){.key = "points"});
    add_form_columns(section, table, "aicc_weight",
                     (Column){.style = NUMBER_BOUNDED, .digits = 2, .group = "AICc weight"}, true);
    add_form_columns(section, table, "bic_weight", (Column){0}, false);
    table_add_column(table, (Column){.key = "verdict", .heading = "Verdict"});
    table_add_column(table, (Column){"trend_t", ITALIC_T, NUMBER_PLAIN, 2, .group = "Trend"});
    table_add_column(table, (Column){"trend_df", ITALIC("df"), .group = "Trend"});
    table_add_column(table, (Column){"trend_p", ITALIC_P, NUMBER_P, .group = "Trend"});
    for (size_t i = 0; i < section->curves.count; i++) {
        const CurveSet *set = &section->curves.items[i].curve->group;
        double t = set->trend.t[set->trend.strongest];
        start_row(table, &section->curves.items[i]);
        table_number(table, (double)set->n);
        for (size_t f = 0; f < set->fit_count; f++) {
            table_number(table, set->fits[f].aicc_weight);
        }
        for (size_t f = 0; f < set->fit_count; f++) {
            table_number(table, set->fits[f].bic_weight);
        }
        table_text(table, "%s", verdict_of(set));
        table_number(table, set->trend.p.defined && fabs(t) < CURVE_LARGEST_T ? t : NAN);
        table_number(table, set->trend.p.defined ? set->trend.df : NAN);
        table_number(table, value_of(set->trend.p));
    }
}

static void add_parameter(Table *table, const CurveFit *fit, size_t index) {
    CurveParameter parameter = curve_parameter(fit, index);
    table_quantity(table, parameter.estimate);
    table_number(table, value_of(parameter.standard_error));
}

static void add_fit_row(Arena *arena, Table *table, const ShownCurve *shown, const CurveFit *fit,
                        bool with_k) {
    start_row(table, shown);
    table_text(table, "%s", FORM_WORDS[fit->form].label);
    for (size_t i = 0; i <= CURVE_D + (size_t)with_k; i++) {
        add_parameter(table, fit, i);
    }
    table_number(table, fit->r_squared);
    table_number(table, fit->fitted ? fit->rss : NAN);
    table_number(table, fit->aicc);
    table_number(table, fit->bic);
    const char *note = curve_note(arena, fit);
    table_text(table, "%s", fit->why ? fit->why : note ? note : "");
    table_number(table, fit->held_out);
}

/* In print, the first curve of each panel, in the forms that the data determine. */
static bool is_printed(const ShownCurve *shown, const CurveFit *fit) {
    bool starts_early = shown->curve->means[0].x < 2; /* or b is a wild extrapolation */
    return shown->leads && fit->converged && curve_changes(&shown->curve->group) &&
           (!fit->straight || form_has_change_point(fit->form)) &&
           (!isnan(fit->aicc) || (fit->form < FORM_APEX && starts_early)) &&
           fit->parameters[CURVE_B].estimate.defined;
}

static bool prints_parameters(const CurveSection *section) {
    bool any = false;
    for (const ShownCurve *shown = section->curves.items;
         shown < section->curves.items + section->curves.count; shown++) {
        for (size_t f = 0; f < shown->curve->group.fit_count; f++) {
            any |= is_printed(shown, &shown->curve->group.fits[f]);
        }
    }
    return any;
}

static void tabulate_parameters(const CurveSection *section, bool printed) {
    Caption caption = {
        curve_section_name(section, printed ? "learning-parameters" : "all-learning-parameters"),
        "Parameters of the learning curves",
        arena_format(section->arena,
                     "Estimates with 95%% intervals, where the data bound them. Curves that are "
                     "flat, or that the data do not determine, are not printed. Every fit, with "
                     "standard errors and remarks, is in %s.",
                     refer(section, "all-learning-parameters"))};
    Table *table = start_table(section, (printed ? document_table : document_data_table)(
                                            section->document, caption, NULL));
    const CurveSet *first = &section->curves.items[0].curve->group;
    bool with_k = form_has_change_point(first->fits[first->fit_count - 1].form);
    table_add_column(table, (Column){.key = "form", .heading = "Form"});
    for (size_t i = 0; i <= CURVE_D + (size_t)with_k; i++) {
        const char *letter = CURVE_PARAMETER_NAMES[i];
        table_add_column(table, (Column){letter, arena_format(section->arena, ITALIC("%s"), letter),
                                         NUMBER_SIGNIFICANT, .digits = 3});
        table_add_column(table, (Column){.key = arena_format(section->arena, "%s_se", letter)});
    }
    table_add_column(table, (Column){"r_squared", R_SQUARED, NUMBER_BOUNDED, .digits = 3});
    static const char *const UNPRINTED[] = {"rss", "aicc", "bic", "remark"};
    for (size_t i = 0; i < COUNT_OF(UNPRINTED); i++) {
        table_add_column(table, (Column){.key = UNPRINTED[i]});
    }
    table_add_column(table,
                     (Column){"held_out_error", "Held-out error", NUMBER_SIGNIFICANT, .digits = 3});
    for (const ShownCurve *shown = section->curves.items;
         shown < section->curves.items + section->curves.count; shown++) {
        const CurveSet *set = &shown->curve->group;
        for (const CurveFit *fit = set->fits; fit < set->fits + set->fit_count; fit++) {
            if (!printed || is_printed(shown, fit)) {
                add_fit_row(section->arena, table, shown, fit, with_k);
            }
        }
    }
}

/* ---- Text ---- */

/* "Time per move (ms), 4 disks: 5,210 in trial 1 and 2,100 in trial 10." */
static const char *say_ends(const CurveSection *section, const ShownCurve *shown) {
    Arena *arena = section->arena;
    const LearningCurve *curve = shown->curve;
    const MeanPoint *first = &curve->means[0], *last = &curve->means[curve->mean_count - 1];
    const char *x = *curve->key.task && strcmp(section->learning->x_label, "Trial") == 0
                        ? "in trial"
                        : arena_format(arena, "at %s =", section->learning->x_label);
    return arena_format(arena, PRI_NAME "%s" PRI_NAME "%s" PRI_NAME ": %s%s %s %g%s.",
                        curve_label(&curve->key), *curve->key.group ? ", " : "", curve->key.group,
                        *curve->key.model ? ", " : "", *curve->key.model ? shown->source : "",
                        curve->subject_count == 1             ? ""
                        : curve->key.noise == NOISE_LOGNORMAL ? "a geometric mean of "
                                                              : "a mean of ",
                        apa_number(arena, first->centre, NUMBER_SIGNIFICANT, 3), x, first->x,
                        first == last
                            ? ""
                            : arena_format(arena, " and %s %s %g",
                                           apa_number(arena, last->centre, NUMBER_SIGNIFICANT, 3),
                                           x, last->x));
}

static void write_details(const CurveSection *section, const char *overview, size_t most_subjects) {
    bool subjects = has_subjects(section), parameters = prints_parameters(section);
    document_paragraph(
        section->document,
        "%s shows the curves, and %s every form with its residuals.%s %s tests for change and "
        "compares the forms, and their parameters are in %s.",
        refer(section, overview), refer(section, "learning-fits"),
        subjects
            ? arena_format(section->arena, " %s shows the subjects’ own fits, and %s sums them up.",
                           refer(section, "learning-each"), refer(section, "learning-subjects"))
            : "",
        refer(section, "learning-forms"),
        refer(section, parameters ? "learning-parameters" : "all-learning-parameters"));
    for (size_t i = 0, said = 0; i < section->curves.count && said < MOST_NARRATED; i++) {
        const ShownCurve *shown = &section->curves.items[i];
        if (shown->leads) {
            document_bullet(section->document, "%s %s", say_ends(section, shown),
                            learning_conclusion(section->arena, shown->curve));
            said++;
        }
    }
    draw_learning_overview(section, overview, SIZE_MAX, MOST_MODELS_DRAWN);
    draw_learning_forms(section, most_subjects == REPORT_SUBJECTS ? MAIN_PANELS : MOST_PANELS);
    if (subjects) {
        draw_learning_subjects(section, most_subjects);
        tabulate_subjects(section);
    }
    tabulate_forms(section);
    if (parameters) {
        tabulate_parameters(section, true);
    }
    tabulate_parameters(section, false);
}

/* The subjects' own curves and the first model's beside them. Returns the number of panels. */
static size_t write_gist(const CurveSection *section) {
    const ShownCurve *curves = section->curves.items;
    Text text = {0};
    size_t panels = 0;
    for (size_t i = 0; i < section->curves.count && panels < MAIN_PANELS; i++) {
        if (*curves[i].curve->key.model) {
            continue;
        }
        panels++;
        text_addf(&text, " %s %s", say_ends(section, &curves[i]),
                  learning_gist(section->arena, curves[i].curve, NULL));
        if (i + 1 < section->curves.count && !curves[i + 1].leads) {
            text_addf(&text, " %s",
                      learning_gist(section->arena, curves[i + 1].curve, curves[i + 1].source));
        }
    }
    document_paragraph(
        section->document, "%s shows practice, and %s has the tests of every curve.%s",
        refer(section, "learning-curves"), refer(section, "learning-forms"), text_string(&text));
    text_free(&text);
    return panels ? panels : 1;
}

void report_add_curves(Document *document, const Learning *learning, const char *task,
                       bool simulated, const char *suffix, const Fits *fits) {
    CurveSection section = {document, document_arena(document), learning, .suffix = suffix};
    gather_curves(&section, task, simulated, fits);
    if (section.curves.count == 0) {
        document_paragraph(document, "There is nothing to fit a learning curve to.");
        return;
    }
    draw_learning_overview(&section, "learning-curves", write_gist(&section), 1);
    document_begin_supplement(document);
    document_paragraph(document, "%s", describe_curve_details(section.arena, learning));
    write_curve_cautions(document, learning, false);
    write_details(&section, "all-learning-curves", REPORT_SUBJECTS);
    document_end_supplement(document);
    ARRAY_FREE(section.curves);
}

void write_curve_cautions(Document *document, const Learning *learning, bool of_subjects) {
    const char **sentences = curve_cautions(document_arena(document), learning);
    size_t count = 0;
    for (size_t i = 0; i < learning->caution_count; i++) {
        const CurveCaution *caution = &learning->cautions[i];
        sentences[count] = sentences[i];
        count += of_subjects != (caution->name && *caution->name);
    }
    write_cautions(document, sentences, count);
}

/* ---- Methods ---- */

static const char *say_noises(Arena *arena, const Learning *learning) {
    static const char *const CRITERIA[NOISE_COUNT] = {
        "least squares", "least squares on the logarithms", "binomial maximum likelihood"};
    CurveNoise first = learning->curve_count ? learning->curves[0].key.noise : NOISE_NORMAL;
    for (size_t i = 0; i < learning->curve_count; i++) {
        if (learning->curves[i].key.noise != first) {
            return arena_format(arena, "%s (for times, on the logarithms)", CRITERIA[NOISE_NORMAL]);
        }
    }
    return CRITERIA[first];
}

const char *describe_curve_method(Arena *arena, const Learning *learning) {
    return arena_format(
        arena,
        "Power, exponential and APEX learning curves (Heathcote et al., 2000) were fitted to each "
        "series by %s. In a group, change and form were tested with the subject as the unit.",
        say_noises(arena, learning));
}

const char *describe_curve_details(Arena *arena, const Learning *learning) {
    Text text = {0};
    const CurveSet *set = &learning->curves[0].group;
    text_add(&text, "The forms are ");
    for (size_t f = 0; f < set->fit_count; f++) {
        prose_add_separator(&text, f, set->fit_count);
        text_addf(&text, "%s (" PRI_CODE "%s)", FORM_WORDS[set->fits[f].form].noun,
                  FORM_WORDS[set->fits[f].form].formula,
                  form_has_change_point(set->fits[f].form) ? ", or the same of a power" : "");
    }
    text_addf(&text,
              ", with %s. Change is the strongest of three trends (in " ITALIC(
                  "x") ", and in the logarithm and the reciprocal of its rank), with " ITALIC_P
                       " adjusted for that choice; a group’s is a " ITALIC_T
                       " test over subjects. A group’s form is named if the subjects’ own AICc "
                       "reliably favour it, and never if that rests on a noise that the residuals "
                       "contradict. Held-out error is by cross-validation over " ITALIC("x") ".",
              learning->options.zero_asymptote ? ITALIC("a") " = 0"
                                               : ITALIC("a") " and the rates at least 0");
    if (learning->options.bootstrap.resamples) {
        text_addf(&text,
                  " One series has profile intervals; a group’s curve, through its means, has "
                  "widened percentile intervals from %s of its subjects or, beyond 500 means, from "
                  "cluster-robust errors.",
                  apa_count(arena, (size_t)learning->options.bootstrap.resamples, "resample"));
    }
    return arena_take_text(arena, &text);
}

/* ---- A document of curves alone ---- */

static void write_hierarchy(const CurveSection *section, const Hierarchy *hierarchy) {
    document_heading(section->document, 2, "The population");
    document_paragraph(
        section->document,
        "A nonlinear mixed model was fitted by maximum likelihood (Lindstrom and Bates’s "
        "algorithm) to %s of %s. Start, log rate and asymptote vary and covary over subjects%s. %s",
        apa_count(section->arena, hierarchy->point_count, "point"),
        apa_count(section->arena, hierarchy->person_count, "subject"),
        hierarchy->condition_count > 1 ? ", and differ by condition" : "",
        hierarchy_conclusion(section->arena, hierarchy));
    for (const HierarchyTable *kind = HIERARCHY_TABLES;
         hierarchy->contest.best >= 0 && kind < HIERARCHY_TABLES + HIERARCHY_TABLE_COUNT; kind++) {
        if (!kind->needs_conditions || hierarchy->condition_count > 1) {
            Caption caption = {curve_section_name(section, kind->name), kind->title, kind->note};
            kind->fill(document_table(section->document, caption, NULL), hierarchy,
                       section->learning->by);
        }
    }
}

static bool is_of_cohort(const CurveKey *key, const CurveKey *cohort) {
    return strcmp(key->task, cohort->task) == 0 && key->simulated == cohort->simulated;
}

void report_add_learning(Document *document, const Learning *learning, LogAxes log) {
    Arena *arena = document_arena(document);
    const LearningCurve *curves = learning->curves;
    document_paragraph(document, "%s %s", describe_curve_method(arena, learning),
                       learning->curve_count ? describe_curve_details(arena, learning) : "");
    write_cautions(document, curve_cautions(arena, learning), learning->caution_count);
    for (size_t first = 0, part = 0; first < learning->curve_count;) {
        const CurveKey *key = &curves[first].key;
        bool several = !is_of_cohort(&curves[0].key, &curves[learning->curve_count - 1].key);
        CurveSection section = {document, arena, learning, log,
                                .suffix = several ? arena_format(arena, "-%zu", ++part) : ""};
        gather_curves(&section, key->task, key->simulated, NULL);
        document_heading(document, 1, "%s%s", several && *key->task ? key->task : "Results",
                         key->simulated ? " (simulated)" : "");
        document_set_stamp(document, key->simulated ? SIMULATED_STAMP : NULL);
        write_details(&section, "learning-curves", MOST_SUBJECTS);
        for (size_t h = 0; h < learning->hierarchy_count; h++) {
            if (is_of_cohort(&learning->hierarchies[h].conditions[0]->key, key)) {
                write_hierarchy(&section, &learning->hierarchies[h]);
            }
        }
        first += section.curves.count;
        ARRAY_FREE(section.curves);
    }
    document_heading(document, 1, "References");
    document_citation(document, CURVES_CITATION);
}
