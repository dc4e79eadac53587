/* Maximum-likelihood estimates. They use all of a subject's protocol, so they are kept in a
 * section of their own, apart from the predictions, and are labelled in-sample throughout. */
#include "analysis/onset/subject.h"
#include "analysis/stats/summary.h"
#include "report/sections/sections.h"

#include <string.h>

enum { MOST_PRINTED_SUBJECTS = 60 };

static const Estimate *estimate_of(const ModelMeasures *model, size_t subject) {
    const Estimate *estimate = model->subjects[subject].fit->estimate;
    return estimate && !estimate->why ? estimate : NULL;
}

static const EstimatedParameter *find_parameter(const Estimate *estimate, const char *name) {
    for (size_t i = 0; estimate && i < estimate->parameter_count; i++) {
        if (strcmp(estimate->parameters[i].name, name) == 0) {
            return &estimate->parameters[i];
        }
    }
    return NULL;
}

typedef ARRAY(const char *) Names;

/* Subjects need not all have the same parameters: one without times has no pace. */
static Names parameter_names(const ModelMeasures *model) {
    Names names = {0};
    for (size_t i = 0; i < model->subject_count; i++) {
        const Estimate *estimate = estimate_of(model, i);
        for (size_t j = 0; estimate && j < estimate->parameter_count; j++) {
            size_t known = 0;
            while (known < names.count &&
                   strcmp(names.items[known], estimate->parameters[j].name) != 0) {
                known++;
            }
            if (known == names.count) {
                ARRAY_PUSH(names, estimate->parameters[j].name);
            }
        }
    }
    return names;
}

static void add_summary_rows(const Chapter *chapter, Table *table, const ModelMeasures *model) {
    Names names = parameter_names(model);
    double *values = ARENA_ARRAY(chapter->arena, double, model->subject_count);
    for (size_t i = 0; i < names.count; i++) {
        size_t count = 0;
        double least = NAN, most = NAN;
        for (size_t j = 0; j < model->subject_count; j++) {
            const EstimatedParameter *parameter =
                find_parameter(estimate_of(model, j), names.items[i]);
            if (parameter && isfinite(parameter->value)) {
                values[count++] = parameter->value;
                least = fmin(least, parameter->value);
                most = fmax(most, parameter->value);
            }
        }
        put_model(table, model->fit);
        table_text(table, PRI_NAME, names.items[i]);
        table_number(table, count);
        table_number(table, value_of(summary_median(values, count)));
        table_number(table, least);
        table_number(table, most);
    }
    ARRAY_FREE(names);
}

static void add_subject_row(Table *table, const Names *names, const SubjectFit *subject) {
    const Estimate *estimate = subject->estimate->why ? NULL : subject->estimate;
    table_text(table, PRI_NAME, subject->replay->subject);
    for (size_t i = 0; i < names->count; i++) {
        const EstimatedParameter *parameter = find_parameter(estimate, names->items[i]);
        table_estimate(table, parameter ? parameter->value : NAN, parameter ? parameter->low : NAN,
                       parameter ? parameter->high : NAN);
    }
    table_number(table, estimate ? (double)estimate->observations : NAN);
    table_number(table, estimate ? estimate->log_likelihood : NAN);
    table_number(table, estimate ? estimate->aic : NAN);
    table_number(table, estimate ? estimate->bic : NAN);
    table_number(table, estimate && estimate->p_no_change > 0 ? estimate->p_no_change : NAN);
    table_text(table, "%s", estimate ? "" : subject->estimate->why);
}

typedef struct {
    size_t tested, found;
} Onsets;

static Onsets count_onsets(const ModelMeasures *model) {
    Onsets onsets = {0};
    for (size_t i = 0; i < model->subject_count; i++) {
        const Estimate *estimate = estimate_of(model, i);
        onsets.tested += estimate && estimate->p_no_change > 0;
        onsets.found += estimate && estimate->p_no_change > 0 && estimate->p_no_change < 0.05;
    }
    return onsets;
}

static void say_onsets(const Chapter *chapter, const ModelMeasures *model) {
    Onsets onsets = count_onsets(model);
    if (onsets.tested > 0) {
        document_paragraph(
            chapter->document,
            "A permutation test found an onset within the session (" ITALIC_P " < .05) "
            "for %zu of %s; chance alone would give up to %.1f. For the others the "
            "estimated onset is no evidence of noticing, and nor is a lower BIC than "
            "that of a model without one: a change point absorbs any misfit.",
            onsets.found, apa_count(chapter->arena, onsets.tested, "subject"),
            0.05 * (double)onsets.tested);
    }
}

static void tabulate_subjects(const Chapter *chapter, size_t index, const char *name,
                              bool printed) {
    const ModelMeasures *model = &chapter->all->models[index];
    Caption caption = {
        named(chapter, name),
        SAY(chapter, "In-sample estimates of the %s for each subject", say_model(chapter, index)),
        "Maximum-likelihood estimates with 95% intervals. A dash marks one that could not be made; "
        "the table’s CSV file says why."};
    Table *table =
        (printed ? document_table : document_data_table)(chapter->document, caption, NULL);
    Names names = parameter_names(model);
    table_add_column(table, (Column){.key = "subject", .heading = "Subject"});
    for (size_t i = 0; i < names.count; i++) {
        const char *key = names.items[i];
        table_add_column(table, strcmp(key, ONSET_PARAMETER) == 0
                                    ? (Column){.key = key, .heading = key}
                                    : (Column){key, key, NUMBER_SIGNIFICANT, .digits = 3});
    }
    table_add_column(table, (Column){.key = "observations"});
    table_add_column(table, (Column){"log_likelihood", "log " ITALIC("L"), .digits = 1});
    table_add_column(table, (Column){"aic", "AIC", .digits = 1});
    table_add_column(table, (Column){"bic", "BIC", .digits = 1});
    table_add_column(table,
                     (Column){"p_no_change", count_onsets(model).tested ? "Onset " ITALIC_P : NULL,
                              .style = NUMBER_P});
    table_add_column(table, (Column){.key = "why_none"});
    for (size_t i = 0; i < model->subject_count; i++) {
        if (model->subjects[i].fit->estimate) {
            add_subject_row(table, &names, model->subjects[i].fit);
        }
    }
    ARRAY_FREE(names);
}

static void plot_profile(const Chapter *chapter, Figure *figure, const char *model,
                         const EstimatedParameter *parameter) {
    double *x = ARENA_ARRAY(chapter->arena, double, parameter->profile_count);
    double *y = ARENA_ARRAY(chapter->arena, double, parameter->profile_count);
    double best = -INFINITY;
    for (size_t i = 0; i < parameter->profile_count; i++) {
        best = fmax(best, parameter->profile[i].log_likelihood);
    }
    for (size_t i = 0; i < parameter->profile_count; i++) {
        x[i] = parameter->profile[i].value;
        y[i] = parameter->profile[i].log_likelihood - best;
    }
    Panel *panel = figure_add_panel(figure, model, (Axis){.label = parameter->name},
                                    (Axis){.label = "log " ITALIC("L") " − maximum"});
    panel_add(panel, (Series){SERIES_REFERENCE, "95% interval", LOOK_GREY, .x = &parameter->low});
    panel_add(panel, (Series){SERIES_REFERENCE, "95% interval", LOOK_GREY, .x = &parameter->high});
    panel_add(panel, (Series){SERIES_LINE, .count = parameter->profile_count, .x = x, .y = y});
}

static const Estimate *find_estimate(const ModelMeasures *model, const char *subject) {
    for (size_t i = 0; i < model->subject_count; i++) {
        if (strcmp(model->subjects[i].fit->replay->subject, subject) == 0) {
            return estimate_of(model, i);
        }
    }
    return NULL;
}

/* Plots the subject's profiles if `figure` is not null. Returns their number. */
static size_t plot_profiles(const Chapter *chapter, Figure *figure, const char *subject) {
    size_t count = 0;
    for (const ModelMeasures *model = chapter->all->models;
         model < chapter->all->models + chapter->all->model_count; model++) {
        const Estimate *estimate = find_estimate(model, subject);
        for (size_t i = 0; estimate && i < estimate->parameter_count; i++) {
            bool has_profile = estimate->parameters[i].profile_count > 1;
            count += has_profile;
            if (has_profile && figure) {
                plot_profile(chapter, figure, model->fit->display_name, &estimate->parameters[i]);
            }
        }
    }
    return count;
}

static bool is_estimated(const ModelMeasures *model) {
    for (size_t i = 0; i < model->subject_count; i++) {
        if (!model->fit->baseline && model->subjects[i].fit->estimate) {
            return true;
        }
    }
    return false;
}

typedef struct {
    const ModelMeasures *model;
    double log_likelihood, aic, bic;
    size_t wins;
} Rival;

/* Adds the subject to every rival's sums, or to none if one of them has no estimate. */
static bool add_to_rivals(Rival *rivals, size_t count, const char *subject) {
    double lowest_bic = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const Estimate *estimate = find_estimate(rivals[i].model, subject);
        if (!estimate) {
            return false;
        }
        lowest_bic = fmin(lowest_bic, estimate->bic);
    }
    for (size_t i = 0; i < count; i++) {
        const Estimate *estimate = find_estimate(rivals[i].model, subject);
        rivals[i].log_likelihood += estimate->log_likelihood;
        rivals[i].aic += estimate->aic;
        rivals[i].bic += estimate->bic;
        rivals[i].wins += estimate->bic == lowest_bic;
    }
    return true;
}

static void compare_likelihoods(const Chapter *chapter) {
    static const Column columns[] = {
        {.key = "model", .heading = "Model"},
        {.key = "subjects", .heading = "Subjects"},
        {"log_likelihood", "log " ITALIC("L"), .digits = 1},
        {"aic", "AIC", .digits = 1},
        {"bic", "BIC", .digits = 1},
        {.key = "lowest_bic", .heading = "Lowest BIC"},
        {0},
    };
    Rival *rivals = ARENA_ARRAY(chapter->arena, Rival, chapter->all->model_count);
    size_t count = 0;
    for (size_t i = 0; i < chapter->all->model_count; i++) {
        if (is_estimated(&chapter->all->models[i])) {
            rivals[count++] = (Rival){.model = &chapter->all->models[i]};
        }
    }
    size_t subjects = 0;
    for (size_t i = 0; count > 1 && i < rivals[0].model->subject_count; i++) {
        subjects += add_to_rivals(rivals, count, rivals[0].model->subjects[i].fit->replay->subject);
    }
    if (subjects == 0) {
        return;
    }
    document_paragraph(chapter->document,
                       "%s compares the models by their likelihoods of both moves and times.",
                       see(chapter, "likelihoods"));
    Caption caption = {named(chapter, "likelihoods"), "In-sample comparison of the models",
                       "Sums over the subjects for whom every model was estimated. The last column "
                       "counts the subjects for whom no other model has a lower BIC. Parameters "
                       "that were set beforehand are not counted as free."};
    Table *table = document_table(chapter->document, caption, columns);
    for (size_t i = 0; i < count; i++) {
        put_model(table, rivals[i].model->fit);
        table_number(table, (double)subjects);
        table_number(table, rivals[i].log_likelihood);
        table_number(table, rivals[i].aic);
        table_number(table, rivals[i].bic);
        table_number(table, (double)rivals[i].wins);
    }
}

void write_estimates(const Chapter *chapter) {
    static const Column columns[] = {
        {"model", "Model", .runs = true},
        {.key = "parameter", .heading = "Parameter"},
        {.key = "subjects", .heading = "Subjects"},
        {"median", "Median", NUMBER_SIGNIFICANT, .digits = 3},
        {"least", "Least", NUMBER_SIGNIFICANT, .digits = 3},
        {"greatest", "Greatest", NUMBER_SIGNIFICANT, .digits = 3},
        {0},
    };
    const Cohort *cohort = chapter->all;
    Table *summary = NULL;
    for (size_t i = 0; i < cohort->model_count; i++) {
        if (!is_estimated(&cohort->models[i])) {
            continue;
        }
        bool is_first = !summary;
        if (is_first) {
            document_heading(chapter->document, 2, "In-sample estimates");
            document_paragraph(chapter->document,
                               "Each subject’s parameters were estimated by maximum likelihood "
                               "from all of that subject’s moves (%s). They describe the data and "
                               "are not predictions; no result above uses them.",
                               see(chapter, "estimates"));
            summary = document_table(chapter->document,
                                     (Caption){named(chapter, "estimates"),
                                               "In-sample parameter estimates over subjects", NULL},
                                     columns);
        }
        add_summary_rows(chapter, summary, &cohort->models[i]);
        const char *name = SAY(chapter, "estimates-%s",
                               safe_file_name(chapter->arena, cohort->models[i].fit->label));
        document_paragraph(
            chapter->document,
            "The %s’s estimates for each subject, with intervals, AIC and BIC, are in %s.",
            say_model(chapter, i), see(chapter, name));
        say_onsets(chapter, &cohort->models[i]);
        tabulate_subjects(chapter, i, name,
                          is_first && cohort->models[i].subject_count <= MOST_PRINTED_SUBJECTS);
    }
    compare_likelihoods(chapter);
    const char *subject = cohort->models[0].subjects[chapter->example].fit->replay->subject;
    size_t profiles = plot_profiles(chapter, NULL, subject);
    if (profiles > 0) {
        document_paragraph(chapter->document,
                           "%s shows how closely one subject’s moves determine the estimates.",
                           see(chapter, "likelihood-profiles"));
        Caption caption = {
            named(chapter, "likelihood-profiles"),
            SAY(chapter, "In-sample likelihood profiles for subject " PRI_NAME, subject),
            "Dashed lines are the ends of the estimate’s 95% interval."};
        plot_profiles(chapter,
                      document_figure(chapter->document, caption,
                                      profiles > 1 ? FIGURE_TWO_COLUMNS_MM : FIGURE_ONE_COLUMN_MM,
                                      profiles > 2 ? 3 : (int)profiles),
                      subject);
    }
}
