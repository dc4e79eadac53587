#include "analysis/sweep/outcome.h"

#include "analysis/fit/score.h"
#include "analysis/measures/moves.h"

const char *const OUTCOME_KEYS[OUTCOME_COUNT] = {
    "correspondence", "free_correspondence", "r",           "log_r", "rmsd_ms",
    "solved",         "free_moves",          "free_cycles",
};

static double ratio(double total, size_t count) {
    return count ? total / (double)count : NAN;
}

double outcome_free_cycles(const ReplayTrial *trial) {
    double cycles = 0;
    for (size_t i = 0; i < trial->free_run.move_count; i++) {
        cycles += trial->free_run.moves[i].cycles;
    }
    return cycles;
}

/* Compares predicted with observed times over all timed moves, matched or not. */
static void measure_times(const Replay *replay, Outcomes *outcomes) {
    ARRAY(double) predicted = {0}, observed = {0};
    double squares = 0;
    size_t timed = 0;
    for (size_t t = 0; t < replay->trial_count; t++) {
        for (size_t m = 0; m < replay->trials[t].move_count; m++) {
            const ReplayMove *move = &replay->trials[t].moves[m];
            double miss_ms = move->predicted_ms - move->time_ms;
            if (!isnan(miss_ms)) {
                squares += miss_ms * miss_ms;
                timed++;
            }
            if (move->predicted_ms > 0 && move->time_ms > 0) {
                ARRAY_PUSH(predicted, log(move->predicted_ms));
                ARRAY_PUSH(observed, log(move->time_ms));
            }
        }
    }
    Correlation logs = correlation_pearson(predicted.items, observed.items, observed.count);
    outcomes->values[OUTCOME_LOG_R] = logs.defined ? logs.r : NAN;
    outcomes->values[OUTCOME_RMSD_MS] = sqrt(ratio(squares, timed));
    ARRAY_FREE(predicted);
    ARRAY_FREE(observed);
}

static void measure_free_runs(const Replay *replay, const Protocol *protocol, Outcomes *outcomes) {
    MoveMeasures total = {0};
    double cycles = 0;
    for (size_t i = 0; i < replay->trial_count; i++) {
        const ReplayTrial *trial = &replay->trials[i];
        MoveMeasures part = moves_measure_trial(protocol->trials.items[i].task, trial, NULL);
        moves_add(&total, &part);
        cycles += outcome_free_cycles(trial);
    }
    double *values = outcomes->values;
    values[OUTCOME_FREE_CORRESPONDENCE] =
        ratio((double)total.aligned_equal_length, total.person_moves);
    values[OUTCOME_SOLVED] =
        ratio((double)total.free_run_ends[FREE_RUN_SOLVED], replay->trial_count);
    values[OUTCOME_FREE_MOVES] = ratio((double)total.model_moves, replay->trial_count);
    values[OUTCOME_FREE_CYCLES] = ratio(cycles, replay->trial_count);
}

Outcomes outcomes_measure(const Replay *replay, const Protocol *protocol) {
    Score score = score_replay(replay);
    Outcomes outcomes = {{
        [OUTCOME_CORRESPONDENCE] = ratio(score.expected, score.moves),
        [OUTCOME_R] = score.time.defined ? score.time.r : NAN,
    }};
    measure_times(replay, &outcomes);
    measure_free_runs(replay, protocol, &outcomes);
    return outcomes;
}
