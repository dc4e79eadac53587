/* How a predictor's moves correspond to a person's. */
#ifndef SUBTOWER_SCORE_MOVES_H
#define SUBTOWER_SCORE_MOVES_H

#include "analysis/replay/record.h"
#include "analysis/stats/bootstrap.h"

/* A mismatch is of the first kind that fits it. */
typedef enum {
    MISMATCH_NO_MOVE,       /* the model gave none */
    MISMATCH_SPECIAL,       /* a special-case rule made the model's move */
    MISMATCH_SLIP,          /* a move that the next one undoes or corrects, and that repair */
    MISMATCH_REPEATED_DISK, /* the person moved the same disk as just before */
    MISMATCH_OTHER_PEG,     /* the model's disk, to another peg */
    MISMATCH_OTHER_DISK,
    MISMATCH_KIND_COUNT
} MismatchKind;

/* In JSON and CSV. */
extern const char *const MISMATCH_KEYS[MISMATCH_KIND_COUNT];

/* Sums over replayed moves, from which every score of moves is derived. */
typedef struct {
    size_t moves, matched;
    double expected; /* the sum of the moves' credit: `matched`, but for ties */
    double guessed;  /* what a random legal move would be expected to match */
    size_t no_move;  /* misses for which the model gave no move */
    size_t special;  /* misses because a special-case rule made the move */

    size_t no_chance;        /* observed moves that had a probability of 0 */
    double bits;             /* the sum of -log2 probability; infinite if any had no chance */
    double bits_with_errors; /* the same of probability_with_errors, which is finite */
} MoveCounts;

/* Adds the trial's moves, but for those marked in `excluded`, which may be null. */
void move_counts_add_trial(MoveCounts *counts, const ReplayTrial *trial, const bool *excluded);

typedef struct {
    /* Tracing. */
    MoveCounts counts;
    size_t mismatches[MISMATCH_KIND_COUNT]; /* of the moves as drawn from ties */
    Quantity traced;                        /* expected / moves */
    Quantity chance;                        /* guessed / moves */
    Quantity kappa;                         /* (traced - chance) / (1 - chance) */
    Quantity bits, bits_with_errors;        /* a move; the first is undefined if infinite */

    /* The free run. A long run holds almost any sequence, so the second figure, for which it is cut
     * to as many moves as the person made, is the one that is fair between predictors. */
    size_t free_run_ends[FREE_RUN_CUT_OFF + 1]; /* trials, by FreeRunEnd */
    size_t person_moves, model_moves;           /* in the trials that have a free run */
    size_t aligned, aligned_equal_length;       /* longest common subsequences, summed */
    Quantity free_run, free_run_equal_length;   /* those over person_moves */
} MoveMeasures;

/* Moves made, plus the fewest still needed, minus the fewest needed at the start. For a solved
 * trial that is its moves over the optimum; an unsolved one is charged only what it had wasted. */
Quantity moves_over_optimum(size_t made, int64_t still_needed, int64_t optimum);
Quantity trial_excess(const ReplayTrial *trial);

/* The free run's moves over the optimum; undefined unless it reached the goal. */
Quantity trial_model_excess(const ReplayTrial *trial);

/* Measures one trial, with Wilson intervals. `excluded` may be null. The free run counts in full
 * unless every move is excluded. */
MoveMeasures moves_measure_trial(const Task *task, const ReplayTrial *trial, const bool *excluded);

/* Adds the counts of `part`, and brings the proportions up to date. */
void moves_add(MoveMeasures *total, const MoveMeasures *part);

/* The total of several subjects, with intervals by resampling them if there are two or more. */
MoveMeasures moves_pool(const MoveMeasures *subjects, size_t count, Bootstrap bootstrap);

#endif
