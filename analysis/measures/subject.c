/* One trial, and one subject's trials together. */
#include "analysis/measures/levels.h"

void trial_gather_times(const TrialMeasures *trial, TimedMoves *moves) {
    size_t first = moves->count;
    times_gather(moves, trial->trial, trial->excluded);
    if (moves->count > first) {
        moves->items[first].opening = trial->opens_session && moves->items[first].first;
    }
}

static TimeMeasures measure_times(const TrialMeasures *trials, size_t count, bool one_trial) {
    TimedMoves moves = {0};
    for (size_t i = 0; i < count; i++) {
        trial_gather_times(&trials[i], &moves);
    }
    TimeMeasures times = times_measure(moves.items, moves.count, one_trial);
    ARRAY_FREE(moves);
    return times;
}

TimeMeasures trial_times(const TrialMeasures *trial) {
    return measure_times(trial, 1, true);
}

void trial_measure(TrialMeasures *measures, const Task *task, bool with_times, Arena *arena) {
    measures->moves = moves_measure_trial(task, measures->trial, measures->excluded);
    measures->excess = trial_excess(measures->trial);
    measures->model_excess = trial_model_excess(measures->trial);
    if (!trial_is_kept(measures)) {
        measures->excess = measures->model_excess = quantity_undefined("the trial is excluded");
    }
    if (with_times) {
        TimeMeasures times = trial_times(measures);
        TrialCorrelation *kept = ARENA_ARRAY(arena, TrialCorrelation, TIME_CORRELATION_COUNT);
        for (size_t kind = 0; kind < TIME_CORRELATION_COUNT; kind++) {
            const Correlation *own = &times.correlations[kind];
            kept[kind] = (TrialCorrelation){own->defined ? own->r : NAN, own->df};
        }
        measures->correlations = kept;
    }
}

static const Pooled *pool_within_trials(const SubjectMeasures *subject, Arena *arena) {
    Pooled *within = ARENA_ARRAY(arena, Pooled, TIME_CORRELATION_COUNT);
    TrialCorrelation *correlations = NEW_ARRAY(TrialCorrelation, subject->trial_count);
    for (size_t kind = 0; kind < TIME_CORRELATION_COUNT; kind++) {
        for (size_t t = 0; t < subject->trial_count; t++) {
            correlations[t] = subject->trials[t].correlations[kind];
        }
        within[kind] = pool_trials(correlations, subject->trial_count);
    }
    free(correlations);
    return within;
}

void subject_measure(SubjectMeasures *subject, bool with_times, Arena *arena) {
    for (size_t t = 0; t < subject->trial_count; t++) {
        moves_add(&subject->moves, &subject->trials[t].moves);
    }
    if (with_times) {
        TimeMeasures times = measure_times(subject->trials, subject->trial_count, false);
        subject->times = arena_copy(arena, &times, sizeof times);
        subject->within = pool_within_trials(subject, arena);
    }
}
