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

static void add_quantity(Table *table, Quantity quantity) {
    table_number(table, quantity.defined ? quantity.value : NAN);
}

/* For a number of any size. A terminal has no superscripts, and 1.2e+09 can be pasted into code. */
static void add_unbounded(Table *table, bool defined, double value) {
    if (defined && isfinite(value) && value != 0 && (fabs(value) < 1e-4 || fabs(value) >= 9e6)) {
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
    print_line(out, "%s%s", text_string(&heading), key->simulated ? " (simulated data)" : "");
    text_free(&heading);
}

/* ---- The subjects ---- */

#define PARAMETER_COLUMN(name)                                                                     \
    { name, name, NUMBER_SIGNIFICANT, .digits = 4 }

static void print_each_subject(const LearningCurve *curve, FILE *out) {
    static const Column COLUMNS[] = {
        {"subject", "Subject", .runs = true},
        {"form", .heading = "Form"},
        PARAMETER_COLUMN("a"),
        PARAMETER_COLUMN("b"),
        PARAMETER_COLUMN("c"),
        PARAMETER_COLUMN("d"),
        {"r_squared", "R2", NUMBER_PLAIN, .digits = 3},
        {"aicc_weight", "AICc weight", NUMBER_PLAIN, .digits = 3},
        {"note", .heading = "Note"},
        {0},
    };
    Table *table = table_new(COLUMNS);
    for (size_t s = 0; s < curve->subject_count; s++) {
        for (size_t f = 0; f < FORM_COUNT; f++) {
            const CurveFit *fit = &curve->subjects[s].curves.fits[f];
            table_text(table, "%s", curve->subjects[s].subject);
            table_text(table, "%s", CURVE_FORMS[f].name);
            for (size_t k = 0; k < CURVE_MOST_PARAMETERS; k++) {
                add_parameter(table, fit->parameters[k].estimate);
            }
            add_quantity(table, fit->r_squared);
            add_quantity(table, fit->aicc_weight);
            const char *remark =
                fit->converged ? (fit->at_bound ? "a at its bound" : "") : fit->why;
            table_text(table, "%.*s", (int)strcspn(remark, ":"), remark);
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
        PARAMETER_COLUMN("Median a"),
        PARAMETER_COLUMN("Median b"),
        PARAMETER_COLUMN("Median c"),
        PARAMETER_COLUMN("Median d"),
        {0},
    };
    Table *table = table_new(COLUMNS);
    for (size_t f = 0; f < FORM_COUNT; f++) {
        const FormSummary *form = &curve->forms[f];
        table_text(table, "%s", CURVE_FORMS[f].name);
        table_number(table, (double)form->converged);
        table_number(table, (double)form->best);
        table_number(table, (double)form->decided);
        for (size_t k = 0; k < CURVE_MOST_PARAMETERS; k++) {
            add_parameter(table, form->medians[k]);
        }
    }
    print_table(table, out);
    fputc('\n', out);
    print_line(out,
               "Subjects with a clear best form: %zu; forms too close to tell: %zu; no clear "
               "change: %zu; no comparison possible: %zu.",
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
    for (size_t f = 0; f < FORM_COUNT; f++) {
        for (size_t k = 0; set->fits[f].converged && k < CURVE_FORMS[f].parameter_count; k++) {
            const CurveParameter *parameter = &set->fits[f].parameters[k];
            Interval interval = parameter->estimate.ci95;
            table_text(table, "%s: %s", CURVE_FORMS[f].name, FORM_WORDS[f].formula);
            table_text(table, "%c", (char)('a' + k));
            add_parameter(table, parameter->estimate);
            add_parameter(table, parameter->standard_error);
            add_unbounded(table, interval.defined, interval.low);
            add_unbounded(table, interval.defined, interval.high);
        }
    }
    print_table(table, out);
}

static void print_criteria(const CurveSet *set, FILE *out) {
    static const Column COLUMNS[] = {
        {"form", .heading = "Form"},
        {"rss", "RSS", NUMBER_SIGNIFICANT, .digits = 5},
        {"r_squared", "R2", NUMBER_PLAIN, .digits = 4},
        {"aicc", "AICc", NUMBER_PLAIN, .digits = 2},
        {"aicc_weight", "Weight", NUMBER_PLAIN, .digits = 3},
        {"bic", "BIC", NUMBER_PLAIN, .digits = 2},
        {"bic_weight", "Weight", NUMBER_PLAIN, .digits = 3},
        {0},
    };
    Table *table = table_new(COLUMNS);
    for (const CurveFit *fit = set->fits; fit < set->fits + FORM_COUNT; fit++) {
        if (fit->converged) {
            table_text(table, "%s", CURVE_FORMS[fit->form].name);
            add_unbounded(table, true, fit->rss);
            add_quantity(table, fit->r_squared);
            add_quantity(table, fit->aicc);
            add_quantity(table, fit->aicc_weight);
            add_quantity(table, fit->bic);
            add_quantity(table, fit->bic_weight);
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
    if (rate->estimate.ci95.why) {
        print_line(out, "%s: no interval for c, since %s.", name, rate->estimate.ci95.why);
    }
    if (!fit->aicc.defined) {
        print_line(out, "%s: %s.", name, fit->aicc.why);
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
    for (size_t f = 0; f < FORM_COUNT; f++) {
        print_remarks(&words, &set->fits[f], out);
    }
    print_line(out, "%s", curve_conclusion(&words, set));
    arena_free(&words);
}

void learning_print(const Learning *learning, bool each_subject, FILE *out) {
    for (size_t c = 0; c < learning->curve_count; c++) {
        fputs(c ? "\n\n" : "", out);
        print_curve(learning, &learning->curves[c], each_subject, out);
    }
    Arena words = {0};
    const char **cautions = curve_cautions(&words, learning);
    for (size_t i = 0; i < learning->caution_count; i++) {
        fputs(i ? "" : "\n", out);
        print_line(out, "Caution: %s", cautions[i]);
    }
    arena_free(&words);
}
