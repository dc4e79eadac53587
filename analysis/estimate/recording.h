/* One replay of one person, kept as formulas in those unknowns that were put on the tape. With none
 * on it, the formulas are constants: that is a real replay, which defines the right answer. */
#ifndef SUBTOWER_ESTIMATE_RECORDING_H
#define SUBTOWER_ESTIMATE_RECORDING_H

#include "analysis/estimate/plan.h"
#include "base/formulas.h"

/* Inverse binomial sampling replays a move until the rules have left it open so many times. */
enum { SAMPLING_HITS = 8, SAMPLING_MOST_DRAWS = 96 };

typedef struct {
    bool taped[MOST_UNKNOWNS];
    bool sampled; /* replay many times over each move in which chance had a hidden part */
    uint64_t seed;
} RecordingOptions;

/* Log likelihoods, and the variance that sampling adds to them. */
enum { RESULT_SOUGHT, RESULT_MOVES, RESULT_TIMES, RESULT_VARIANCE, RESULT_COUNT };

typedef struct {
    Formulas likelihood;
    Formulas guards; /* the comparisons that were made of taped numbers */

    /* These hold for the very point of the replay. */
    size_t moves, timed_moves, moves_by_hidden_chance;
    double credit;             /* moves predicted, with ties shared */
    double probabilities;      /* of the observed moves, summed with weights that tell them apart */
    double log_r, later_log_r; /* of log times: on all moves; without trials' first. May be NaN */
    const Stage *impossible_stage; /* of the first move that got no chance; usually null */
    const RecordedMove *impossible_move;
    bool without_time; /* some timed move is predicted to take none */
    bool in_moves[MOST_UNKNOWNS], in_times[MOST_UNKNOWNS], in_guards[MOST_UNKNOWNS];
} Recording;

/* May be called on any thread. Returns null if the rules fail. */
Recording *recording_make(const Plan *plan, size_t person, const Point *point,
                          const RecordingOptions *options, Error *error);
void recording_free(Recording *recording);

typedef struct {
    double at[RESULT_COUNT];
} Results;

Results recording_results(const Recording *recording, const Point *point);

#endif
