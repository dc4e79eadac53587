/* Sorts the stored fits into cohorts, and measures each: once in full and, if the user asked for
 * exclusions, once more without those moves. */
#include "analysis/measures/levels.h"

#include "base/string_map.h"
#include "tasks/own/recording.h"

#include <string.h>

typedef struct {
    const char *spec;
    bool simulated;
    Task *task;
} CohortKey;

typedef ARRAY(CohortKey) CohortKeys;

typedef struct {
    const Fits *fits;
    Workshop workshop;
    const Exclusion *exclusions;
    size_t exclusion_count;
} Pass;

static size_t count_moves(const Replay *replay) {
    size_t count = 0;
    for (size_t t = 0; t < replay->trial_count; t++) {
        count += replay->trials[t].move_count;
    }
    return count;
}

/* ---- Finding the cohorts ---- */

static bool belongs(const CohortKey *key, const Replay *replay, const ReplayTrial *trial) {
    return key->simulated == replay->simulated && strcmp(key->spec, trial->task) == 0;
}

static void add_keys(CohortKeys *keys, const Replay *replay) {
    for (size_t t = 0; t < replay->trial_count; t++) {
        size_t k = 0;
        while (k < keys->count && !belongs(&keys->items[k], replay, &replay->trials[t])) {
            k++;
        }
        if (k == keys->count) {
            ARRAY_PUSH(*keys, (CohortKey){replay->trials[t].task, replay->simulated, NULL});
        }
    }
}

static int by_key(const void *first, const void *second) {
    const CohortKey *a = first, *b = second;
    return a->simulated != b->simulated ? a->simulated - b->simulated : strcmp(a->spec, b->spec);
}

static bool open_keys(const Fits *fits, CohortKeys *keys, Error *error) {
    for (size_t f = 0; f < fits->count; f++) {
        for (size_t s = 0; s < fits->items[f].subject_count; s++) {
            add_keys(keys, fits->items[f].subjects[s].replay);
        }
    }
    if (keys->count) {
        qsort(keys->items, keys->count, sizeof *keys->items, by_key);
    }
    for (size_t k = 0; k < keys->count; k++) {
        keys->items[k].task = task_open(keys->items[k].spec, error);
        if (!keys->items[k].task) {
            return false;
        }
    }
    return true;
}

static const char *choose_title(const CohortKeys *keys, const CohortKey *key, Arena *arena) {
    const char *title = task_info(key->task)->title;
    for (size_t k = 0; k < keys->count; k++) {
        const CohortKey *other = &keys->items[k];
        if (strcmp(other->spec, key->spec) != 0 &&
            strcmp(task_info(other->task)->title, title) == 0) {
            return arena_format(arena, "%s (%s)", title, recording_abridge(arena, key->spec));
        }
    }
    return arena_string(arena, title);
}

/* ---- Measuring one ---- */

static const bool *mark_excluded(const Pass *pass, const Replay *replay) {
    if (!pass->exclusion_count) {
        return NULL;
    }
    bool *flags = ARENA_ARRAY(pass->workshop.arena, bool, count_moves(replay));
    size_t caught = 0;
    for (size_t i = 0; i < pass->exclusion_count; i++) {
        caught += exclusion_mark(&pass->exclusions[i], replay, flags);
    }
    return caught ? flags : NULL;
}

/* Returns false if the subject has no trial in the cohort. */
static bool measure_subject(const Pass *pass, const CohortKey *key, const SubjectFit *fit,
                            bool with_times, SubjectMeasures *subject) {
    const Replay *replay = fit->replay;
    Arena *arena = pass->workshop.arena;
    size_t count = 0;
    for (size_t t = 0; t < replay->trial_count; t++) {
        count += belongs(key, replay, &replay->trials[t]);
    }
    if (count == 0) {
        return false;
    }
    *subject = (SubjectMeasures){.fit = fit, .trials = ARENA_ARRAY(arena, TrialMeasures, count)};
    const bool *excluded = mark_excluded(pass, replay);
    for (size_t t = 0, moves_before = 0; t < replay->trial_count; t++) {
        const ReplayTrial *trial = &replay->trials[t];
        if (belongs(key, replay, trial)) {
            TrialMeasures *measures = &subject->trials[subject->trial_count++];
            *measures = (TrialMeasures){trial, excluded, .opens_session = moves_before == 0};
            trial_measure(measures, key->task, with_times, arena);
        }
        moves_before += trial->move_count;
        excluded = excluded ? excluded + trial->move_count : NULL;
    }
    subject_measure(subject, with_times, arena);
    return true;
}

static bool predicts_times(const Fit *fit) {
    for (size_t s = 0; fit->baseline && s < fit->subject_count; s++) {
        const Replay *replay = fit->subjects[s].replay;
        for (size_t t = 0; t < replay->trial_count; t++) {
            if (replay->trials[t].move_count && !isnan(replay->trials[t].moves[0].predicted_ms)) {
                return true;
            }
        }
    }
    return !fit->baseline;
}

static void measure_subjects(const Pass *pass, const CohortKey *key, Cohort *cohort) {
    Arena *arena = pass->workshop.arena;
    cohort->models = ARENA_ARRAY(arena, ModelMeasures, pass->fits->count);
    for (size_t f = 0; f < pass->fits->count; f++) {
        const Fit *fit = &pass->fits->items[f];
        bool with_times = predicts_times(fit);
        ModelMeasures model = {.fit = fit,
                               .subjects = ARENA_ARRAY(arena, SubjectMeasures, fit->subject_count)};
        for (size_t s = 0; s < fit->subject_count; s++) {
            model.subject_count += measure_subject(pass, key, &fit->subjects[s], with_times,
                                                   &model.subjects[model.subject_count]);
        }
        arena_rest(&fit->arena);
        if (model.subject_count) {
            cohort->models[cohort->model_count++] = model;
        }
    }
}

static void find_conditions(Cohort *cohort, const SubjectMeasures *const *subjects, size_t count,
                            Arena *arena) {
    StringMap seen = {0};
    ARRAY(const char *) names = {0};
    for (size_t s = 0; s < count; s++) {
        for (size_t t = 0; t < subjects[s]->trial_count; t++) {
            const char *condition = subjects[s]->trials[t].trial->condition;
            if (!string_map_get(&seen, condition, NULL)) {
                string_map_put(&seen, condition, 0);
                ARRAY_PUSH(names, condition);
            }
        }
    }
    if (names.count > 1) {
        qsort(names.items, names.count, sizeof *names.items, string_compare);
        cohort->conditions = arena_copy(arena, names.items, names.count * sizeof *names.items);
        cohort->condition_count = names.count;
    }
    ARRAY_FREE(names);
    string_map_free(&seen);
}

/* Describes the cohort from every subject that any fit holds. */
static void describe_subjects(Cohort *cohort, const Workshop *workshop) {
    StringMap places = {0};
    ARRAY(const SubjectMeasures *) roster = {0};
    for (size_t m = 0; m < cohort->model_count; m++) {
        for (size_t s = 0; s < cohort->models[m].subject_count; s++) {
            const SubjectMeasures *subject = &cohort->models[m].subjects[s];
            size_t place;
            if (!string_map_get(&places, subject->fit->replay->subject, &place)) {
                string_map_put(&places, subject->fit->replay->subject, roster.count);
                ARRAY_PUSH(roster, subject);
            } else if (place < roster.count && roster.items[place]->fit->stale) {
                roster.items[place] = subject;
            }
        }
    }
    cohort_describe(cohort, roster.items, roster.count, workshop);
    find_conditions(cohort, roster.items, roster.count, workshop->arena);
    cohort->roster = arena_copy(workshop->arena, roster.items, roster.count * sizeof(void *));
    cohort->roster_count = roster.count;
    ARRAY_FREE(roster);
    string_map_free(&places);
}

static Cohort *measure_cohorts(const Pass *pass, const CohortKeys *keys) {
    const Workshop *workshop = &pass->workshop;
    Cohort *cohorts = ARENA_ARRAY(workshop->arena, Cohort, keys->count);
    for (size_t k = 0; k < keys->count; k++) {
        const CohortKey *key = &keys->items[k];
        Cohort *cohort = &cohorts[k];
        *cohort = (Cohort){.task = key->spec,
                           .title = choose_title(keys, key, workshop->arena),
                           .simulated = key->simulated};
        measure_subjects(pass, key, cohort);
        describe_subjects(cohort, workshop);
        for (size_t m = 0; m < cohort->model_count; m++) {
            ModelMeasures *model = &cohort->models[m];
            model->study = group_measure(model, NULL, workshop);
            model_measure_unseen(model, workshop);
            model->conditions =
                ARENA_ARRAY(workshop->arena, GroupMeasures, cohort->condition_count);
            for (size_t c = 0; c < cohort->condition_count; c++) {
                model->conditions[c] = group_measure(model, cohort->conditions[c], workshop);
            }
            arena_rest(&model->fit->arena);
        }
        cohort->models[0].by_position = time_course(cohort->models, true, workshop->arena);
        cohort->models[0].by_prediction = time_course(cohort->models, false, workshop->arena);
        cohort_compare_models(cohort, workshop);
        cohort->slowest_share = model_share_of_slowest(&cohort->models[0]);
    }
    return cohorts;
}

/* ---- Exclusions ---- */

static size_t count_caught(const Exclusion *exclusion, const Fits *fits) {
    StringMap seen = {0};
    size_t caught = 0;
    for (size_t f = 0; f < fits->count; f++) {
        for (size_t s = 0; s < fits->items[f].subject_count; s++) {
            const Replay *replay = fits->items[f].subjects[s].replay;
            if (!string_map_get(&seen, replay->subject, NULL)) {
                string_map_put(&seen, replay->subject, 0);
                bool *flags = NEW_ARRAY(bool, count_moves(replay));
                caught += exclusion_mark(exclusion, replay, flags);
                free(flags);
            }
        }
    }
    string_map_free(&seen);
    return caught;
}

static bool read_exclusions(Measures *measures, const Fits *fits, const MeasureOptions *options,
                            Error *error) {
    measures->exclusions = ARENA_ARRAY(&measures->arena, Exclusion, options->exclusion_count);
    measures->exclusion_count = options->exclusion_count;
    for (size_t i = 0; i < options->exclusion_count; i++) {
        Exclusion *exclusion = &measures->exclusions[i];
        if (!exclusion_parse(options->exclusions[i], &measures->arena, exclusion, error)) {
            return false;
        }
        exclusion->moves = count_caught(exclusion, fits);
        if (exclusion->kind == EXCLUDE_NAMED && !exclusion->moves) {
            return error_set(error, ERROR_INPUT, "cannot exclude '%s': no fit holds %s",
                             exclusion->text, exclusion->named);
        }
    }
    return true;
}

Measures *measures_compute(const Fits *fits, const MeasureOptions *options, Error *error) {
    Measures *measures = NEW(Measures);
    measures->arena.spills = true;
    measures->bootstrap = options->bootstrap;
    CohortKeys keys = {0};
    if (bootstrap_check(options->bootstrap, error) &&
        read_exclusions(measures, fits, options, error) && open_keys(fits, &keys, error)) {
        Pass pass = {.fits = fits, .workshop = {&measures->arena, options->bootstrap}};
        measures->cohorts = measure_cohorts(&pass, &keys);
        measures->cohort_count = keys.count;
        pass.exclusions = measures->exclusions;
        pass.exclusion_count = measures->exclusion_count;
        measures->after_exclusion = pass.exclusion_count ? measure_cohorts(&pass, &keys) : NULL;
    } else {
        measures_free(measures);
        measures = NULL;
    }
    for (size_t k = 0; k < keys.count; k++) {
        task_close(keys.items[k].task);
    }
    ARRAY_FREE(keys);
    return measures;
}

void measures_free(Measures *measures) {
    if (measures) {
        arena_free(&measures->arena);
        free(measures);
    }
}
