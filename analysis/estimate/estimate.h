/* Estimates a model's own parameters by maximum likelihood (docs/estimation.md). The results do not
 * depend on the number of threads. */
#ifndef SUBTOWER_ESTIMATE_ESTIMATE_H
#define SUBTOWER_ESTIMATE_ESTIMATE_H

#include "analysis/estimate/part.h"

/* Some people's scores, one by one and together. */
typedef struct {
    ARRAY(PersonScore) people; /* in the order of the plan; none if this was not asked for */
    size_t moves, timed_moves;
    double log_likelihood, standard_error; /* the error is that of sampling, and usually 0 */
    double bits_per_move, correspondence;
    double log_r, later_log_r; /* medians over people; see PersonScore */
} Scores;

typedef struct {
    Plan plan;
    ARRAY(Part) parts;
    bool whole; /* if not, some parts are another shard's, and nothing below is filled in */

    /* For each unknown: the group's value, the median person's in a population, or the median of
     * the subjects' own. */
    Figure values[MOST_UNKNOWNS];
    PartCourse course; /* the worst over the parts */
    Scores fitted, held_out, tested;
    size_t free_values;
    double aic, bic;
} ModelEstimate;

/* Where finished parts are kept. Its functions are called on the caller's thread. */
typedef struct {
    /* Sets `*found`, and if so fills the empty part. */
    bool (*fetch)(void *context, size_t index, Part *part, bool *found, Error *error);
    bool (*keep)(void *context, size_t index, size_t count, const Part *part, Error *error);
    void *context;
    size_t shard, shards; /* only the parts whose index leaves this remainder are run */
} PartKeeper;

/* `keeper` may be null. Free the estimate even after a failure. */
bool estimate_model(const EstimateRequest *request, const PartKeeper *keeper,
                    ModelEstimate *estimate, Error *error);
void model_estimate_free(ModelEstimate *estimate);

/* A Figure for each unknown, or null at the level of the group. */
const Figure *estimate_own_values(const ModelEstimate *estimate, size_t person);

/* Likewise, or null unless the level is hierarchical. */
const Figure *estimate_spreads(const ModelEstimate *estimate);

/* The values that were found without a fold. */
const Figure *estimate_fold_values(const ModelEstimate *estimate, int fold);

#endif
