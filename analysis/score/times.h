/* How a model's cycles and predicted times relate to a person's move times. */
#ifndef SUBTOWER_SCORE_TIMES_H
#define SUBTOWER_SCORE_TIMES_H

#include "analysis/replay/record.h"
#include "analysis/stats/pooling.h"
#include "analysis/stats/regression.h"

typedef enum {
    /* Over matched, timed moves, as in Ruiz & Newell (1989). */
    TIME_PEARSON,        /* cycles with time */
    TIME_PEARSON_LOG,    /* cycles with log time */
    TIME_SPEARMAN,       /* cycles with time; logs would not change it */
    TIME_PARTIAL,        /* cycles with time, given `first`, `opening` and the trial number */
    TIME_PARTIAL_LOG,    /* the same with log time */
    TIME_FIRST_MOVE,     /* baseline: the first-move flag with time */
    TIME_FIRST_MOVE_LOG, /* baseline: the flag with log time */
    TIME_TRIAL_LOG,      /* baseline: the trial number with log time */

    /* Over all timed moves, matched or not. */
    TIME_PREDICTED,            /* log predicted_ms with log time */
    TIME_PREDICTED_LATER,      /* the same without first moves */
    TIME_PREDICTED_PARTIAL,    /* the same, partial */
    TIME_PREDICTED_FIRST_MOVE, /* baseline: the first-move flag with log time */
    TIME_CORRELATION_COUNT
} TimeCorrelation;

typedef enum { CUE_CYCLES, CUE_FIRST_MOVE, CUE_TRIAL, CUE_LOG_PREDICTED } TimeCue;

typedef struct {
    const char *key; /* in JSON: "pearson_log" */
    TimeCue cue;     /* what is correlated with time; the flag and the trial are baselines */
    bool log_time, ranks, partial;
    bool unmatched_too, without_first;
    bool per_trial; /* it is also computed within single trials */
} TimeCorrelationInfo;

extern const TimeCorrelationInfo TIME_CORRELATIONS[TIME_CORRELATION_COUNT];

typedef struct {
    size_t timed;      /* moves with a time */
    size_t zero_times; /* of those; they have no logarithm, and are in the raw measures alone */
    Correlation correlations[TIME_CORRELATION_COUNT];
    Regression regression;   /* time_ms on cycles over matched moves: the slope is ms per cycle */
    Quantity predicted_rmsd; /* of predicted_ms from time_ms, over all timed moves */
} TimeMeasures;

typedef struct {
    double time_ms, cycles, predicted_ms;
    int trial;
    bool first, matched;
    bool opening; /* the session's first move, whose time includes reading the instructions */
} TimedMove;

typedef ARRAY(TimedMove) TimedMoves;

TimedMove timed_move(const ReplayTrial *trial, size_t index, bool opens_session);

/* Appends the trial's timed moves, but for those marked in `excluded`, which may be null. */
void times_gather(TimedMoves *moves, const ReplayTrial *trial, const bool *excluded);

/* One of the correlations, alone. */
Correlation times_correlate(const TimedMove *moves, size_t count, TimeCorrelation kind);

/* Why a correlation over matched moves may be undefined. */
extern const char TOO_FEW_MATCHED[];

/* With `one_trial`, the correlations that are not `per_trial` are left undefined. */
TimeMeasures times_measure(const TimedMove *moves, size_t count, bool one_trial);

#endif
