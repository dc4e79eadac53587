/* The scores that `fit` and `sweep` keep. They are drawn from moves.h and times.h, as the report's
 * measures are, so a figure means the same wherever it is printed. */
#ifndef SUBTOWER_SCORE_SCORE_H
#define SUBTOWER_SCORE_SCORE_H

#include "analysis/score/moves.h"
#include "analysis/score/times.h"
#include "protocols/protocol.h"

/* Moves and times, over any set of replayed moves. */
typedef struct {
    MoveCounts counts;
    Correlation time; /* TIME_PEARSON */
    double log_r;     /* TIME_PREDICTED; NaN if undefined */
} Score;

/* Gathers moves for a Score. A zeroed Tally is empty and ready for use. */
typedef struct {
    MoveCounts counts;
    bool without_cycles;
    TimedMoves timed;
} Tally;

void tally_add_replay(Tally *tally, const Replay *replay);

/* Scores what was added, and leaves the tally empty. */
Score tally_finish(Tally *tally);

Score score_trial(const ReplayTrial *trial);
Score score_replay(const Replay *replay);

/* One subject's scores as plain numbers, in the order of their columns in the table sweep_run. */
typedef enum {
    OUTCOME_CORRESPONDENCE,
    OUTCOME_FREE_CORRESPONDENCE,
    OUTCOME_R,
    OUTCOME_LOG_R,
    OUTCOME_RMSD_MS,
    OUTCOME_SOLVED,
    OUTCOME_FREE_MOVES,
    OUTCOME_FREE_CYCLES,
    OUTCOME_BITS,
    OUTCOME_BITS_WITH_ERRORS,
    OUTCOME_COUNT
} OutcomeKind;

/* In a sweep's spec, and of the columns. */
extern const char *const OUTCOME_KEYS[OUTCOME_COUNT];

/* NaN where a measure is undefined. Bits may be infinite. */
typedef struct {
    double values[OUTCOME_COUNT];
} Outcomes;

/* `replay` is of `protocol`, with free runs. */
Outcomes outcomes_measure(const Replay *replay, const Protocol *protocol);

/* The cycles of the trial's free run; NaN if a baseline made any move. */
double outcome_free_cycles(const ReplayTrial *trial);

#endif
