/* What a replay leaves behind: for each observed move, what the person did beside what the
 * predictor would have done. The record is complete in itself, so that measures and reports need
 * neither the model nor the protocol. No string in it is null unless its comment says so. */
#ifndef SUBTOWER_ANALYSIS_RECORD_H
#define SUBTOWER_ANALYSIS_RECORD_H

#include "base/arena.h"
#include "tasks/task.h"

/* Each field has a row in columns.c, through which it is stored and shown. */
typedef struct {
    /* The world and the person. States and moves are in the task's notation: "AAAA", "1AC". */
    int number;        /* in the protocol, where illegal attempts may have taken some numbers */
    const char *state; /* before the move */
    const char *observed;
    double time_ms;        /* NaN if unknown */
    const char *utterance; /* empty if none */
    int legal_moves;
    int64_t distance_before, distance_after; /* from task_distance: negative if there is none */

    /* The prediction, made before the move was seen. */
    const char *predicted; /* empty if the model gave no move */
    double cycles;         /* NaN for a baseline */
    double predicted_ms;   /* NaN for a baseline, as are its two parts from the rules: */
    double cost_ms, pace;
    double cost_scale; /* the factor with which cost_ms entered it */
    int impasses;
    int depth; /* of the deepest goal stack; 1 for the top state, 0 for a baseline */
    int chunks_learned, chunks_fired;
    const char *goal_stack;    /* at its deepest, a goal a line, the top state first */
    const char *new_chunks;    /* their names, one a line */
    const char *probabilities; /* a JSON object, from each candidate move to its probability */
    const char *emitted;       /* a JSON object of the values that rules named; empty if none */
    const char *reasons; /* a JSON object, from each option to the rules behind it; may be empty */
    bool special;        /* a special-case rule made the move, which counts as a miss */

    /* How they compare. `predicted` is drawn by lot from the likeliest moves, if they tie. */
    bool matched;
    double credit;                  /* the mean of `matched` over every such draw */
    double probability;             /* that the predictor gave the observed move */
    double probability_with_errors; /* never 0; see replay_allow_for_errors */
} ReplayMove;

typedef enum {
    FREE_RUN_NONE,    /* none was asked for */
    FREE_RUN_SOLVED,  /* it reached the goal */
    FREE_RUN_LOOPED,  /* it was going round in a circle */
    FREE_RUN_NO_MOVE, /* it gave no move within the cycle limit */
    FREE_RUN_CUT_OFF, /* it reached the limit on moves */
} FreeRunEnd;

typedef struct {
    const char *move;
    const char *state; /* after the move */
    double cycles;     /* NaN for a baseline */
    bool special;
} FreeMove;

/* The predictor solving the subject's problems by itself, in the same order. It never sees the
 * subject's moves, and keeps what it learns from one problem to the next. */
typedef struct {
    FreeMove *moves;
    size_t move_count;
    FreeRunEnd end;
} FreeRun;

typedef struct {
    int number;
    const char *task;      /* a spec for task_open */
    const char *condition; /* empty if the protocol has none */
    const char *start, *goal;
    const char *final_state; /* after the last observed move */
    bool solved;
    int64_t optimal_moves; /* from start to goal; negative if unknown */
    ReplayMove *moves;
    size_t move_count;
    FreeRun free_run;
} ReplayTrial;

/* One subject through one predictor. */
typedef struct {
    const char *subject;
    bool simulated;
    bool cross_validated; /* the predictions come from the study's other subjects */
    ReplayTrial *trials;
    size_t trial_count;
    Arena arena; /* holds all of the above */
} Replay;

/* "solved", "looped", "no move", "cut off"; empty for FREE_RUN_NONE. */
const char *free_run_end_name(FreeRunEnd end);
FreeRunEnd free_run_end_named(const char *name);

/* Works out each `probability_with_errors`, for a subject who at some rate moves at random. The
 * rate has a uniform prior and is learned from that subject's earlier moves, so these too are
 * predictions. Where the predictor gave no move, it guesses. */
void replay_allow_for_errors(Replay *replay);

void replay_free(Replay *replay);

#endif
