/* The measures as they stand in results.json. docs/measures.md lists the keys. */
#include "analysis/stats/json.h"
#include "report/sections/sections.h"

static void add_free_run(cJSON *object, const MoveMeasures *moves) {
    cJSON *run = cJSON_AddObjectToObject(object, "free_run");
    json_add_count(run, "person_moves", moves->person_moves);
    json_add_count(run, "model_moves", moves->model_moves);
    json_add_count(run, "aligned", moves->aligned);
    json_add_count(run, "aligned_equal_length", moves->aligned_equal_length);
    json_add_quantity(run, "correspondence", moves->free_run);
    json_add_quantity(run, "correspondence_equal_length", moves->free_run_equal_length);
    cJSON *ends = cJSON_AddObjectToObject(run, "ends");
    for (FreeRunEnd end = FREE_RUN_SOLVED; end <= FREE_RUN_CUT_OFF; end++) {
        if (moves->free_run_ends[end]) {
            json_add_count(ends, free_run_end_name(end), moves->free_run_ends[end]);
        }
    }
}

static void add_moves(cJSON *object, const MoveMeasures *moves) {
    json_add_count(object, "moves", moves->counts.moves);
    cJSON_AddNumberToObject(object, "matched", moves->counts.expected);
    json_add_quantity(object, "traced", moves->traced);
    json_add_quantity(object, "chance", moves->chance);
    json_add_quantity(object, "kappa", moves->kappa);
    json_add_quantity(object, "bits_per_move", moves->bits);
    json_add_quantity(object, "bits_with_errors", moves->bits_with_errors);
    add_free_run(object, moves);
    cJSON *mismatches = cJSON_AddObjectToObject(object, "mismatches");
    for (size_t kind = 0; kind < MISMATCH_KIND_COUNT; kind++) {
        json_add_count(mismatches, MISMATCH_KEYS[kind], moves->mismatches[kind]);
    }
}

static cJSON *add_times(cJSON *object, const TimeMeasures *times, bool one_trial) {
    cJSON *item = cJSON_AddObjectToObject(object, "times");
    json_add_count(item, "timed", times->timed);
    json_add_count(item, "zero_times", times->zero_times);
    cJSON *correlations = cJSON_AddObjectToObject(item, "correlations");
    for (size_t kind = 0; kind < TIME_CORRELATION_COUNT; kind++) {
        const TimeCorrelationInfo *info = &TIME_CORRELATIONS[kind];
        if (info->per_trial || !one_trial) {
            json_fill_correlation(cJSON_AddObjectToObject(correlations, info->key),
                                  times->correlations[kind]);
        }
    }
    json_add_regression(item, "regression", &times->regression);
    json_add_quantity(item, "predicted_rmsd_ms", times->predicted_rmsd);
    return item;
}

static void add_pooled(cJSON *object, const char *key, const Pooled *pooled, bool of_trials) {
    cJSON *item = cJSON_AddObjectToObject(object, key);
    for (size_t kind = 0; kind < TIME_CORRELATION_COUNT; kind++) {
        if (TIME_CORRELATIONS[kind].per_trial || !of_trials) {
            json_add_pooled(item, TIME_CORRELATIONS[kind].key, &pooled[kind]);
        }
    }
}

static void fill_trial(cJSON *object, const TrialMeasures *trial) {
    cJSON_AddNumberToObject(object, "trial", trial->trial->number);
    cJSON_AddStringToObject(object, "condition", trial->trial->condition);
    cJSON_AddBoolToObject(object, "solved", trial->trial->solved);
    json_add_optional(object, "optimal_moves", trial->trial->optimal_moves >= 0,
                      (double)trial->trial->optimal_moves);
    json_add_quantity(object, "excess", trial->excess);
    json_add_quantity(object, "model_excess", trial->model_excess);
    add_moves(object, &trial->moves);
    if (trial->correlations) {
        TimeMeasures times = trial_times(trial);
        add_times(object, &times, true);
    }
}

static void fill_subject(cJSON *object, const SubjectMeasures *subject) {
    cJSON_AddStringToObject(object, "subject", subject->fit->replay->subject);
    add_moves(object, &subject->moves);
    if (subject->times) {
        add_pooled(add_times(object, subject->times, false), "within_trials", subject->within,
                   true);
    }
    cJSON *trials = cJSON_AddArrayToObject(object, "trials");
    for (size_t t = 0; t < subject->trial_count; t++) {
        fill_trial(json_append_object(trials), &subject->trials[t]);
    }
}

static void add_group_times(cJSON *object, const GroupTimes *times) {
    cJSON *item = add_times(object, &times->together, false);
    add_pooled(item, "over_subjects", times->subjects, false);
    add_pooled(item, "within_trials", times->within, true);
    cJSON *medians = cJSON_AddObjectToObject(item, "trial_medians");
    for (size_t kind = 0; kind < TIME_CORRELATION_COUNT; kind++) {
        if (TIME_CORRELATIONS[kind].per_trial) {
            json_add_quantity(medians, TIME_CORRELATIONS[kind].key, times->trial_median[kind]);
        }
    }
    json_add_quantity(item, "median_ms_per_cycle", times->median_ms_per_cycle);
    json_add_quantity(item, "variance_added", times->gain);
    json_add_quantity(item, "lead_over_first_move", times->lead_over_first_move.r);
    json_add_quantity(item, "lead_over_first_move_p", times->lead_over_first_move.p);
}

static void fill_group(cJSON *object, const GroupMeasures *group) {
    if (group->condition) {
        cJSON_AddStringToObject(object, "condition", group->condition);
    }
    json_add_count(object, "subjects", group->subject_count);
    json_add_count(object, "trials", group->trial_count);
    add_moves(object, &group->moves);
    json_add_quantity(object, "model_excess", group->model_excess);
    json_add_count(object, "optimal_runs", group->optimal_runs);
    if (group->times) {
        add_group_times(object, group->times);
    }
}

static cJSON *make_subject(const void *context, size_t index) {
    const ModelMeasures *model = context;
    cJSON *object = cJSON_CreateObject();
    fill_subject(object, &model->subjects[index]);
    arena_rest(&model->fit->arena);
    return object;
}

static void fill_model(Document *document, cJSON *object, const ModelMeasures *model,
                       size_t condition_count) {
    cJSON_AddStringToObject(object, "name", model->fit->name);
    cJSON_AddStringToObject(object, "label", model->fit->label);
    cJSON_AddBoolToObject(object, "baseline", model->fit->baseline);
    fill_group(cJSON_AddObjectToObject(object, "study"), &model->study);
    json_add_count(object, "in_sample_subjects", model->in_sample);
    if (model->unseen.subject_count) {
        fill_group(cJSON_AddObjectToObject(object, "unseen"), &model->unseen);
    }
    cJSON *contested = cJSON_AddObjectToObject(object, "contested");
    json_add_count(contested, "moves", model->contested_moves);
    cJSON_AddNumberToObject(contested, "matched", model->contested_matched);
    json_add_quantity(contested, "traced", model->contested);
    cJSON *conditions = cJSON_AddArrayToObject(object, "conditions");
    for (size_t c = 0; c < condition_count; c++) {
        fill_group(json_append_object(conditions), &model->conditions[c]);
    }
    results_add_long_array(document, object, "subjects", model->subject_count, make_subject, model);
}

static void fill_comparison(cJSON *object, const Comparison *pair, const Cohort *cohort) {
    cJSON_AddStringToObject(object, "first", cohort->models[pair->first].fit->label);
    cJSON_AddStringToObject(object, "second", cohort->models[pair->second].fit->label);
    json_add_count(object, "subjects", pair->subject_count);
    json_add_count(object, "moves", pair->moves);
    json_add_quantity(object, "difference", pair->difference);
    json_add_count(object, "disagreements", pair->disagreements);
    json_add_count(object, "first_matched", pair->first_matched);
    json_add_count(object, "second_matched", pair->second_matched);
    json_add_quantity(object, "first_share", pair->first_share);
    json_add_quantity(object, "second_share", pair->second_share);
    json_add_count(object, "first_wins", pair->first_wins);
    json_add_count(object, "second_wins", pair->second_wins);
    json_add_quantity(object, "p", pair->p);
    json_add_quantity(object, "p_holm", pair->p_holm);
    json_add_quantity(object, "bits_difference", pair->bits.mean);
    json_add_quantity(object, "bits_p", pair->bits.p);
    json_add_quantity(object, "bits_p_holm", pair->bits_p_holm);
    json_add_quantity(object, "time_difference", pair->time_difference.r);
    json_add_quantity(object, "time_p", pair->time_difference.p);
    json_add_quantity(object, "time_p_holm", pair->time_p_holm);
}

static void fill_performance(cJSON *object, const Performance *performance) {
    json_add_count(object, "trials", performance->trials);
    json_add_count(object, "solved", performance->solved);
    json_add_count(object, "optimal", performance->optimal);
    json_add_quantity(object, "mean_moves", performance->mean_moves);
    json_add_quantity(object, "mean_optimum", performance->mean_optimum);
    json_add_quantity(object, "excess", performance->excess);
    json_add_quantity(object, "solved_excess", performance->solved_excess);
}

static void add_performance(cJSON *object, const Cohort *cohort) {
    cJSON *item = cJSON_AddObjectToObject(object, "performance");
    fill_performance(item, &cohort->performance);
    cJSON *rows = cJSON_AddArrayToObject(item, "by_trial");
    for (size_t i = 0; i < cohort->by_trial_count; i++) {
        cJSON *row = json_append_object(rows);
        cJSON_AddNumberToObject(row, "trial", cohort->by_trial[i].trial);
        fill_performance(row, &cohort->by_trial[i]);
    }
}

static void fill_cohort(Document *document, cJSON *object, const Cohort *cohort) {
    cJSON_AddStringToObject(object, "task", cohort->task);
    cJSON_AddBoolToObject(object, "simulated", cohort->simulated);
    json_add_count(object, "subjects", cohort->subject_count);
    json_add_count(object, "trials", cohort->trial_count);
    json_add_count(object, "moves", cohort->move_count);
    json_add_count(object, "timed", cohort->timed_count);
    json_add_count(object, "excluded", cohort->excluded_count);
    Arena arena = {0};
    Sentences cautions = cohort_cautions(cohort, &arena);
    json_add_strings(object, "cautions", cautions.items, cautions.count);
    ARRAY_FREE(cautions);
    arena_free(&arena);
    add_performance(object, cohort);
    cJSON *comparisons = cJSON_AddArrayToObject(object, "comparisons");
    for (size_t i = 0; i < cohort->comparison_count; i++) {
        fill_comparison(json_append_object(comparisons), &cohort->comparisons[i], cohort);
    }
    cJSON *models = cJSON_AddArrayToObject(object, "models");
    for (size_t m = 0; m < cohort->model_count; m++) {
        fill_model(document, json_append_object(models), &cohort->models[m],
                   cohort->condition_count);
    }
}

static void add_cohorts(Document *document, cJSON *object, const char *key, const Cohort *cohorts,
                        size_t count) {
    cJSON *array = cJSON_AddArrayToObject(object, key);
    for (size_t i = 0; cohorts && i < count; i++) {
        fill_cohort(document, json_append_object(array), &cohorts[i]);
    }
}

void results_add_measures(Document *document, const Measures *measures) {
    cJSON *object = cJSON_AddObjectToObject(document_results(document), "measures");
    json_add_bootstrap(object, measures->bootstrap);
    Arena arena = {0};
    cJSON *exclusions = cJSON_AddArrayToObject(object, "exclusions");
    for (size_t i = 0; i < measures->exclusion_count; i++) {
        cJSON *item = json_append_object(exclusions);
        cJSON_AddStringToObject(item, "rule", measures->exclusions[i].text);
        cJSON_AddStringToObject(item, "description",
                                say_exclusion(&measures->exclusions[i], &arena));
        json_add_count(item, "moves", measures->exclusions[i].moves);
    }
    arena_free(&arena);
    add_cohorts(document, object, "cohorts", measures->cohorts, measures->cohort_count);
    add_cohorts(document, object, "after_exclusion", measures->after_exclusion,
                measures->cohort_count);
}
