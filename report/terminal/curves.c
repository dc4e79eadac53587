#include "report/terminal/curves.h"

#include "protocols/words.h"
#include "report/curves/wording.h"
#include "report/document/table.h"
#include "tasks/own/recording.h"

#include <string.h>

static void print_line(FILE *out, const char *format, ...) PRINTF_LIKE(2, 3);

static void print_line(FILE *out, const char *format, ...) {
    Text line = {0}, safe = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&line, format, arguments);
    va_end(arguments);
    words_add_printable(&safe, text_string(&line));
    fprintf(out, "%s\n", text_string(&safe));
    text_free(&safe);
    text_free(&line);
}

static void print_table(Table *table, FILE *out) {
    if (table_row_count(table)) {
        fputc('\n', out);
        table_write_plain(table, out);
    }
    table_free(table);
}

/* For a number of any size. A terminal has no superscripts, and 1.2e+09 can be pasted into code. */
static void add_unbounded(Table *table, bool defined, double value) {
    if (defined && isinf(value)) {
        table_text(table, "no limit");
    } else if (defined && isfinite(value) && value != 0 &&
               (fabs(value) < 1e-4 || fabs(value) >= 9e6)) {
        table_text(table, "%.4e", value);
    } else {
        table_number(table, defined ? value : NAN);
    }
}

static void add_parameter(Table *table, Quantity parameter) {
    add_unbounded(table, parameter.defined, parameter.value);
}

static void print_heading(const Learning *learning, const LearningCurve *curve, FILE *out) {
    const CurveKey *key = &curve->key;
    Text heading = {0};
    text_addf(&heading, "%s against %s", curve_label(key), learning->x_label);
    if (*key->model) {
        text_addf(&heading, ", model %s", key->model);
    }
    if (*key->group) {
        text_addf(&heading, ", %s %s", learning->by, key->group);
    }
    if (*key->task) {
        Arena scratch = {0};
        text_addf(&heading, ", task %s", recording_abridge(&scratch, key->task));
        arena_free(&scratch);
    }
    if (curve->subject_count > 1) {
        text_addf(&heading, ": %zu subjects", curve->subject_count);
    } else if (*curve->subjects[0].subject) {
        text_addf(&heading, ": subject %s", curve->subjects[0].subject);
    }
    if (key->noise != NOISE_NORMAL) {
        text_addf(&heading, ", %s noise", curve_noise_word(key->noise));
    }
    print_line(out, "%s%s", text_string(&heading), key->simulated ? " (simulated data)" : "");
    text_free(&heading);
}

/* ---- The subjects ---- */

/* The last form that was asked for has the most. */
static size_t add_parameter_columns(Table *table, const CurveSet *set,
                                    const char *const *headings) {
    size_t count = CURVE_FORMS[set->fits[set->fit_count - 1].form].parameter_count;
    for (size_t k = 0; k < count; k++) {
        table_add_column(table,
                         (Column){headings[k], headings[k], NUMBER_SIGNIFICANT, .digits = 4});
    }
    return count;
}

static void print_each_subject(const LearningCurve *curve, FILE *out) {
    Table *table = table_new(
        (const Column[]){{"subject", "Subject", .runs = true}, {"form", .heading = "Form"}, {0}});
    size_t count = add_parameter_columns(table, &curve->group, CURVE_PARAMETER_NAMES);
    table_add_column(table, (Column){"r_squared", "R2", NUMBER_PLAIN, .digits = 3});
    table_add_column(table, (Column){"aicc_weight", "AICc weight", NUMBER_PLAIN, .digits = 3});
    table_add_column(table, (Column){"note", .heading = "Note"});
    for (size_t s = 0; s < curve->subject_count; s++) {
        const CurveSet *set = &curve->subjects[s].curves;
        for (const CurveFit *fit = set->fits; fit < set->fits + set->fit_count; fit++) {
            table_text(table, "%s", curve->subjects[s].subject);
            table_text(table, "%s", CURVE_FORMS[fit->form].name);
            for (size_t k = 0; k < count; k++) {
                add_parameter(table, curve_parameter(fit, k).estimate);
            }
            table_number(table, fit->r_squared);
            table_number(table, fit->aicc_weight);
            const char *remark = fit->why        ? fit->why
                                 : fit->at_bound ? "a at its bound"
                                 : fit->straight ? "c at its least"
                                                 : "";
            table_text(table, "%.*s", (int)strcspn(remark, ":"), remark);
        }
    }
    print_table(table, out);
}

static void print_medians(const LearningCurve *curve, FILE *out) {
    static const char *const HEADINGS[] = {"Median a", "Median b", "Median c", "Median d",
                                           "Median k"};
    Table *table = table_new((const Column[]){{"direction", "Fits that", .runs = true},
                                              {"form", .heading = "Form"},
                                              {"subjects", .heading = "Subjects"},
                                              {0}});
    size_t count = add_parameter_columns(table, &curve->group, HEADINGS);
    for (int rising = 0; rising <= 1; rising++) {
        for (size_t f = 0; f < curve->group.fit_count; f++) {
            const Medians *medians = rising ? &curve->forms[f].rising : &curve->forms[f].falling;
            if (medians->count > 0) {
                table_text(table, rising ? "rise" : "fall");
                table_text(table, "%s", CURVE_FORMS[curve->group.fits[f].form].name);
                table_number(table, (double)medians->count);
                for (size_t k = 0; k < count; k++) {
                    add_unbounded(table, true, medians->of[k]);
                }
            }
        }
    }
    print_table(table, out);
}

static void print_subject_summary(const LearningCurve *curve, FILE *out) {
    static const Column COLUMNS[] = {
        {"form", .heading = "Each subject"},
        {"converged", .heading = "Converged"},
        {"best", .heading = "Best"},
        {"decided", .heading = "Clearly"},
        {"held_out", "Mean held-out error", NUMBER_SIGNIFICANT, .digits = 4},
        {0},
    };
    Table *table = table_new(COLUMNS);
    for (size_t f = 0; f < curve->group.fit_count; f++) {
        const FormSummary *form = &curve->forms[f];
        table_text(table, "%s", CURVE_FORMS[curve->group.fits[f].form].name);
        table_number(table, (double)form->converged);
        table_number(table, (double)form->best);
        table_number(table, (double)form->decided);
        add_unbounded(table, true, form->held_out);
    }
    print_table(table, out);
    print_medians(curve, out);
    fputc('\n', out);
    print_line(out,
               "Subjects with a clear best form: %zu; forms too close to tell: %zu; no clear "
               "change: %zu; too few points or no fit: %zu.",
               curve->verdicts[VERDICT_DECIDED], curve->verdicts[VERDICT_UNDECIDED],
               curve->verdicts[VERDICT_NO_CHANGE], curve->verdicts[VERDICT_NONE]);
}

/* ---- One set of fits ---- */

static void print_parameters(const CurveSet *set, FILE *out) {
    static const Column COLUMNS[] = {
        {"form", "Form", .runs = true},
        {"parameter", .heading = "Parameter"},
        {"estimate", "Estimate", NUMBER_SIGNIFICANT, .digits = 6},
        {"se", "SE", NUMBER_SIGNIFICANT, .digits = 3},
        {"low", "95% from", NUMBER_SIGNIFICANT, .digits = 4},
        {"high", "to", NUMBER_SIGNIFICANT, .digits = 4},
        {0},
    };
    Table *table = table_new(COLUMNS);
    for (const CurveFit *fit = set->fits; fit < set->fits + set->fit_count; fit++) {
        for (size_t k = 0; fit->converged && k < CURVE_FORMS[fit->form].parameter_count; k++) {
            const CurveParameter *parameter = &fit->parameters[k];
            Interval interval = parameter->estimate.ci95;
            bool has_ends = interval.defined || isinf(interval.low) || isinf(interval.high);
            table_text(table, "%s: %s", CURVE_FORMS[fit->form].name, curve_formula(fit));
            table_text(table, "%s", CURVE_PARAMETER_NAMES[k]);
            add_parameter(table, parameter->estimate);
            add_parameter(table, parameter->standard_error);
            add_unbounded(table, has_ends, interval.low);
            add_unbounded(table, has_ends, interval.high);
        }
    }
    print_table(table, out);
}

static void print_criteria(const CurveSet *set, FILE *out) {
    static const char *const DEVIANCES[NOISE_COUNT] = {"RSS", "RSS of logs", "Deviance"};
    const Column COLUMNS[] = {
        {"form", .heading = "Form"},
        {"rss", DEVIANCES[set->noise], NUMBER_SIGNIFICANT, .digits = 5},
        {"r_squared", "R2", NUMBER_PLAIN, .digits = 4},
        {"aicc", "AICc", NUMBER_PLAIN, .digits = 2},
        {"aicc_weight", "Weight", NUMBER_PLAIN, .digits = 3},
        {"bic", "BIC", NUMBER_PLAIN, .digits = 2},
        {"bic_weight", "Weight", NUMBER_PLAIN, .digits = 3},
        {"held_out", "Held-out error", NUMBER_SIGNIFICANT, .digits = 4},
        {0},
    };
    Table *table = table_new(COLUMNS);
    for (const CurveFit *fit = set->fits; fit < set->fits + set->fit_count; fit++) {
        if (fit->converged) {
            table_text(table, "%s", CURVE_FORMS[fit->form].name);
            add_unbounded(table, true, fit->rss);
            table_number(table, fit->r_squared);
            table_number(table, fit->aicc);
            table_number(table, fit->aicc_weight);
            table_number(table, fit->bic);
            table_number(table, fit->bic_weight);
            add_unbounded(table, true, fit->held_out);
        }
    }
    print_table(table, out);
}

static void print_remarks(Arena *words, const CurveFit *fit, FILE *out) {
    const char *name = CURVE_FORMS[fit->form].name;
    if (!fit->converged) {
        print_line(out, "%s: %s.", name, fit->why);
        return;
    }
    const char *note = curve_note(words, fit);
    if (note) {
        print_line(out, "%s: %s", name, note);
    }
    const CurveParameter *rate = &fit->parameters[CURVE_C];
    if (!rate->standard_error.defined) {
        print_line(out, "%s: no standard errors, since %s.", name, rate->standard_error.why);
    }
    if (rate->estimate.ci95.why && !isinf(rate->estimate.ci95.low) &&
        !isinf(rate->estimate.ci95.high)) {
        print_line(out, "%s: no interval for c, since %s.", name, rate->estimate.ci95.why);
    }
    if (isnan(fit->aicc)) {
        print_line(out, "%s: AICc needs three more points than parameters.", name);
    }
}

static void print_curve(const Learning *learning, const LearningCurve *curve, bool each_subject,
                        FILE *out) {
    print_heading(learning, curve, out);
    const CurveSet *set = &curve->group;
    if (curve->subject_count > 1) {
        if (each_subject) {
            print_each_subject(curve, out);
        }
        print_subject_summary(curve, out);
        fputc('\n', out);
    }
    print_line(out, "Fitted to %zu %s%s:", set->n,
               curve->subject_count > 1 ? "group mean" : "point", plural_ending(set->n));
    print_parameters(set, out);
    print_criteria(set, out);
    fputc('\n', out);
    Arena words = {0};
    for (size_t f = 0; f < set->fit_count; f++) {
        print_remarks(&words, &set->fits[f], out);
    }
    print_line(out, "%s", curve_plain(&words, learning_conclusion(&words, curve)));
    arena_free(&words);
}

static void print_hierarchy(const Learning *learning, const Hierarchy *hierarchy, FILE *out) {
    const CurveKey *key = &hierarchy->conditions[0]->key;
    Arena words = {0};
    fputs("\n\n", out);
    print_line(out, "Mixed model of %s%s%s: %zu subject%s, %zu points, %s noise%s",
               curve_label(key), *key->task ? ", task " : "", key->task, hierarchy->person_count,
               plural_ending(hierarchy->person_count), hierarchy->point_count,
               curve_noise_word(key->noise), key->simulated ? " (simulated data)" : "");
    for (size_t i = 0; i < HIERARCHY_TABLE_COUNT; i++) {
        Table *table = table_new(NULL);
        HIERARCHY_TABLES[i].fill(table, hierarchy, learning->by);
        const char *note = table_row_count(table) ? HIERARCHY_TABLES[i].note : NULL;
        print_table(table, out);
        if (note) {
            print_line(out, "%s", curve_plain(&words, note));
        }
    }
    fputc('\n', out);
    print_line(out, "%s", curve_plain(&words, hierarchy_conclusion(&words, hierarchy)));
    arena_free(&words);
}

void learning_print(const Learning *learning, bool each_subject, FILE *out) {
    for (size_t c = 0; c < learning->curve_count; c++) {
        fputs(c ? "\n\n" : "", out);
        print_curve(learning, &learning->curves[c], each_subject, out);
    }
    for (size_t h = 0; h < learning->hierarchy_count; h++) {
        print_hierarchy(learning, &learning->hierarchies[h], out);
    }
    Arena words = {0};
    const char **cautions = curve_cautions(&words, learning);
    for (size_t i = 0; i < learning->caution_count; i++) {
        fputs(i ? "" : "\n", out);
        print_line(out, "Caution: %s", cautions[i]);
    }
    arena_free(&words);
}
