/* What a sweep keeps of one run: a few measures of the replay, and a row for each trial. */
#ifndef SUBTOWER_SWEEP_OUTCOME_H
#define SUBTOWER_SWEEP_OUTCOME_H

#include "analysis/replay/record.h"
#include "protocols/protocol.h"

/* In the order of their columns in the table sweep_run. */
typedef enum {
    OUTCOME_CORRESPONDENCE,
    OUTCOME_FREE_CORRESPONDENCE,
    OUTCOME_R,
    OUTCOME_LOG_R,
    OUTCOME_RMSD_MS,
    OUTCOME_SOLVED,
    OUTCOME_FREE_MOVES,
    OUTCOME_FREE_CYCLES,
    OUTCOME_COUNT
} OutcomeKind;

/* In a spec, and of the columns. */
extern const char *const OUTCOME_KEYS[OUTCOME_COUNT];

/* NaN where a measure is undefined. */
typedef struct {
    double values[OUTCOME_COUNT];
} Outcomes;

/* `replay` is of `protocol`, with free runs. */
Outcomes outcomes_measure(const Replay *replay, const Protocol *protocol);

/* The cycles of the trial's free run; NaN if a baseline made any move. */
double outcome_free_cycles(const ReplayTrial *trial);

#endif
