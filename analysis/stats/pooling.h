/* Pools correlations. Fisher's z of a perfect correlation, which short trials give by luck, is
 * infinite, and any cap on it would decide the result. So trials are pooled without it. */
#ifndef SUBTOWER_STATS_POOLING_H
#define SUBTOWER_STATS_POOLING_H

#include "analysis/stats/bootstrap.h"
#include "analysis/stats/correlation.h"

typedef struct {
    size_t count;    /* of the correlations pooled */
    Quantity r;      /* its interval excludes zero exactly if p < .05, for people */
    Quantity p;      /* two-sided, against zero */
    Quantity median; /* of the same correlations */
} Pooled;

/* All that pooling needs of a correlation. */
typedef struct {
    double r; /* NAN if it is undefined */
    size_t df;
} TrialCorrelation;

/* One person's trials: the mean of the defined r, each weighted by its df + 1. That is the
 * correlation of the two variables once each is standardised within each trial. */
Pooled pool_trials(const TrialCorrelation *correlations, size_t count);

/* One r for each person, weighted equally, with Student's test and interval. The mean is of
 * Fisher's z if `through_z` and every r has one; otherwise of the r themselves. */
Pooled pool_people(const double *r, size_t count, bool through_z, Bootstrap bootstrap);

/* Two correlations from each person: the first ones pooled, minus the second ones pooled, with a
 * paired test and its interval. A person who lacks either is left out. */
typedef struct {
    const Correlation *first, *second;
} CorrelationPair;

typedef struct {
    Quantity r, p;
} PooledDifference;

PooledDifference pool_difference(const CorrelationPair *pairs, size_t count);

#endif
