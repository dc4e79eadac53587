#include "analysis/score/score.h"

static void tally_add_trial(Tally *tally, const ReplayTrial *trial) {
    move_counts_add_trial(&tally->counts, trial, NULL);
    times_gather(&tally->timed, trial, NULL);
    tally->without_cycles |= trial->move_count > 0 && isnan(trial->moves[0].cycles);
}

void tally_add_replay(Tally *tally, const Replay *replay) {
    for (size_t i = 0; i < replay->trial_count; i++) {
        tally_add_trial(tally, &replay->trials[i]);
    }
}

static double r_of(Correlation correlation) {
    return correlation.defined ? correlation.r : NAN;
}

Score tally_finish(Tally *tally) {
    Score score = {tally->counts,
                   times_correlate(tally->timed.items, tally->timed.count, TIME_PEARSON),
                   r_of(times_correlate(tally->timed.items, tally->timed.count, TIME_PREDICTED))};
    if (score.time.why == TOO_FEW_MATCHED) {
        score.time.why = tally->without_cycles ? "a baseline has no cycles"
                                               : "fewer than 3 matched, timed moves";
    }
    ARRAY_FREE(tally->timed);
    *tally = (Tally){0};
    return score;
}

Score score_trial(const ReplayTrial *trial) {
    Tally tally = {0};
    tally_add_trial(&tally, trial);
    return tally_finish(&tally);
}

Score score_replay(const Replay *replay) {
    Tally tally = {0};
    tally_add_replay(&tally, replay);
    return tally_finish(&tally);
}

const char *const OUTCOME_KEYS[OUTCOME_COUNT] = {
    "correspondence", "free_correspondence", "r",           "log_r",         "rmsd_ms",
    "solved",         "free_moves",          "free_cycles", "bits_per_move", "bits_with_errors",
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

Outcomes outcomes_measure(const Replay *replay, const Protocol *protocol) {
    Tally tally = {0};
    MoveMeasures moves = {0};
    double cycles = 0;
    for (size_t i = 0; i < replay->trial_count; i++) {
        const ReplayTrial *trial = &replay->trials[i];
        MoveMeasures part = moves_measure_trial(protocol->trials.items[i].task, trial, NULL);
        moves_add(&moves, &part);
        tally_add_trial(&tally, trial);
        cycles += outcome_free_cycles(trial);
    }
    TimeMeasures times = times_measure(tally.timed.items, tally.timed.count, false);
    ARRAY_FREE(tally.timed);
    size_t trials = replay->trial_count;
    return (Outcomes){{
        [OUTCOME_CORRESPONDENCE] = ratio(tally.counts.expected, tally.counts.moves),
        [OUTCOME_FREE_CORRESPONDENCE] =
            ratio((double)moves.aligned_equal_length, moves.person_moves),
        [OUTCOME_R] = r_of(times.correlations[TIME_PEARSON]),
        [OUTCOME_LOG_R] = r_of(times.correlations[TIME_PREDICTED]),
        [OUTCOME_RMSD_MS] = times.predicted_rmsd.defined ? times.predicted_rmsd.value : NAN,
        [OUTCOME_SOLVED] = ratio((double)moves.free_run_ends[FREE_RUN_SOLVED], trials),
        [OUTCOME_FREE_MOVES] = ratio((double)moves.model_moves, trials),
        [OUTCOME_FREE_CYCLES] = ratio(cycles, trials),
        [OUTCOME_BITS] = ratio(tally.counts.bits, tally.counts.moves),
        [OUTCOME_BITS_WITH_ERRORS] = ratio(tally.counts.bits_with_errors, tally.counts.moves),
    }};
}
