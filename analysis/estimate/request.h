/* What is to be estimated, on whom, and how (docs/estimation.md). */
#ifndef SUBTOWER_ESTIMATE_REQUEST_H
#define SUBTOWER_ESTIMATE_REQUEST_H

#include "analysis/replay/predictor.h"
#include "base/progress.h"
#include "protocols/protocol.h"

/* Whose likelihood is maximised. OF_WHATEVER is the times if no free parameter bears on the moves,
 * the moves if all do, and otherwise both. */
typedef enum { OF_WHATEVER, OF_MOVES, OF_TIMES, OF_BOTH } EstimateOf;
typedef enum { LEVEL_GROUP, LEVEL_SUBJECT, LEVEL_HIERARCHICAL } EstimateLevel;

/* As the command line and the JSON spell them. Each list ends with null. */
extern const char *const ESTIMATE_OF_NAMES[], *const ESTIMATE_LEVEL_NAMES[];

enum { USUAL_STARTS = 4, MOST_STARTS = 1000 };

/* All that it points to must outlive the estimate. */
typedef struct {
    /* Its settings hold what is not free, and start what is. The response terms that are needed
     * become parameters of its model, so make a first estimate before threads share it. */
    Predictor *predictor;

    const Protocol *people;
    size_t person_count;
    const Protocol *test_people; /* are only scored; there may be none */
    size_t test_count;

    /* Names that the model lacks are passed over. With null, those that the manifest marks as
     * free are taken, or else all its numbers, and an error rate if the moves need one. */
    const char *const *free;
    size_t free_count;
    bool held[MAX_PARAMETERS]; /* the user set it, so it is free only if it is named */

    EstimateOf of;
    EstimateLevel level;
    const char *by;         /* a column, each of whose values gets its own set; may be null */
    int folds;              /* 0 for none */
    int starts;             /* 0 for USUAL_STARTS */
    bool without_intervals; /* quicker; there are then no differences or trade-offs either */
    uint64_t seed;
    int threads;              /* 0 for all cores */
    const Progress *progress; /* counts parts (part.h); may be null */
} EstimateRequest;

#endif
