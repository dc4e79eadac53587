/* Tests of whether a score differs between the levels of a factor, with the subject as the unit.
 * Each subject has one score at each level, or NAN, and the pattern of those decides between a test
 * between subjects and one within them. Nothing assumes equal variances. docs/statistics.md has
 * the formulas. */
#ifndef SUBTOWER_STATS_GROUPS_H
#define SUBTOWER_STATS_GROUPS_H

#include "analysis/stats/quantity.h"

#include <stdint.h>

/* Student's t test of a mean against zero. */
typedef struct {
    Quantity mean; /* with its interval */
    double t, df;  /* where there is a p */
    Quantity p;
} MeanTest;

MeanTest groups_test_mean(const double *values, size_t count);

typedef struct {
    bool paired;
    size_t first_count, second_count; /* of the subjects used */
    MeanTest difference;              /* first minus second */
    /* Cohen's d: over the SD of the differences if paired, or else the root of the mean variance.
     */
    Quantity d;
} Contrast;

/* Paired, on those with both scores, if they are at least half of the smaller group: comparing
 * those who stayed with all who began would take drop-outs for an effect. Otherwise it is Welch's
 * test on those with one score. */
Contrast groups_contrast(const double *first, const double *second, size_t subjects);

typedef struct {
    bool within;
    size_t subjects;    /* used */
    double f, df1, df2; /* where there is a p; 0 for a permutation test */
    Quantity p;
} Anova;

/* `scores` has a row of `subjects` scores for each level. If most subjects have one level only, it
 * is Welch's test on those. If most have all, it is the repeated-measures test on those, with
 * Greenhouse and Geisser's correction. */
Anova groups_anova(const double *scores, size_t levels, size_t subjects);

/* For what that cannot test, or not at its rate: many levels, a level without variance, subjects
 * with some levels each. Scores are shuffled among a subject's own levels or, if most subjects have
 * one, among those subjects. It has no F. */
Anova groups_permute(const double *scores, size_t levels, size_t subjects, uint64_t seed);

#endif
