/* Percentile intervals from resampling whole units, usually subjects (Efron & Tibshirani, 1993).
 * A unit is a row of numbers, so a resample costs the same however many moves lie behind it. */
#ifndef SUBTOWER_STATS_BOOTSTRAP_H
#define SUBTOWER_STATS_BOOTSTRAP_H

#include "analysis/stats/quantity.h"
#include "base/error.h"
#include "base/random.h"

enum {
    BOOTSTRAP_RESAMPLES = 2000,
    BOOTSTRAP_FEWEST_RESAMPLES = 100,
    BOOTSTRAP_MOST_RESAMPLES = 100000
};

/* Every statistic starts afresh from the seed, so none depends on which others are computed. */
typedef struct {
    uint64_t seed;
    int resamples; /* 0 for no intervals */
} Bootstrap;

/* Refuses too few resamples for a 95% interval, or too many. */
bool bootstrap_check(Bootstrap bootstrap, Error *error);

/* Computes statistics from the column sums of some rows. NaN stands for an undefined one. */
typedef void (*SumStatistics)(const double *sums, double *statistics);

/* Gives an interval for each of the statistics. `rows` has `count` rows of `width` numbers. */
void bootstrap_sums(const double *rows, size_t count, size_t width, SumStatistics compute,
                    Bootstrap bootstrap, Interval *intervals, size_t interval_count);

/* The mean and the median, with their intervals. */
Quantity bootstrap_mean(const double *values, size_t count, Bootstrap bootstrap);
Quantity bootstrap_median(const double *values, size_t count, Bootstrap bootstrap);

/* The sum of the numerators over the sum of the denominators, with its interval. */
typedef struct {
    double numerator, denominator;
} Ratio;

Quantity bootstrap_ratio(const Ratio *ratios, size_t count, Bootstrap bootstrap);

/* One of `count` units. Multiplying is several times faster than dividing, and its bias is only
 * count / 2^32. */
static inline size_t bootstrap_pick(Random *random, size_t count) {
    return (size_t)(((random_next(random) >> 32) * count) >> 32);
}

/* Draws `count` units with replacement, and says how often each was drawn. */
void bootstrap_draw(Random *random, size_t count, uint32_t *times_drawn);

/* The percentile interval of a statistic's replicates, which it reorders. It is undefined if more
 * than one in twenty of them is NaN. */
Interval bootstrap_interval(double *replicates, size_t count);

#endif
