/* One trial, and one subject's trials together. */
#include "analysis/measures/levels.h"

static const TimeMeasures *measure_times(const TrialMeasures *trials, size_t count, bool one_trial,
                                         Arena *arena) {
    TimedMoves moves = {0};
    for (size_t i = 0; i < count; i++) {
        times_gather(&moves, trials[i].trial, trials[i].excluded);
    }
    TimeMeasures *times = ARENA_NEW(arena, TimeMeasures);
    *times = times_measure(moves.items, moves.count, one_trial);
    ARRAY_FREE(moves);
    return times;
}

TrialMeasures trial_measure(const Task *task, const ReplayTrial *trial, const bool *excluded,
                            bool with_times, Arena *arena) {
    TrialMeasures measures = {
        .trial = trial,
        .excluded = excluded,
        .moves = moves_measure_trial(task, trial, excluded),
        .excess = trial_excess(trial),
        .model_excess = trial_model_excess(trial),
    };
    if (!trial_is_kept(&measures)) {
        measures.excess = measures.model_excess = quantity_undefined("the trial is excluded");
    }
    if (with_times) {
        measures.times = measure_times(&measures, 1, true, arena);
    }
    return measures;
}

static const Pooled *pool_trials(const SubjectMeasures *subject, Arena *arena) {
    Pooled *within = ARENA_ARRAY(arena, Pooled, TIME_CORRELATION_COUNT);
    Correlation *correlations = NEW_ARRAY(Correlation, subject->trial_count);
    for (size_t kind = 0; kind < TIME_CORRELATION_COUNT; kind++) {
        for (size_t t = 0; t < subject->trial_count; t++) {
            correlations[t] = subject->trials[t].times->correlations[kind];
        }
        within[kind] = pool_fixed(correlations, subject->trial_count);
    }
    free(correlations);
    return within;
}

void subject_measure(SubjectMeasures *subject, bool with_times, Arena *arena) {
    for (size_t t = 0; t < subject->trial_count; t++) {
        moves_add(&subject->moves, &subject->trials[t].moves);
    }
    if (with_times) {
        subject->times = measure_times(subject->trials, subject->trial_count, false, arena);
        subject->within = pool_trials(subject, arena);
    }
}
