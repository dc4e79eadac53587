/* Sets what people did against what a model does, left to itself, on the same trials. These are
 * predictive checks (Gelman, Meng & Stern, 1996); docs/checks.md has the formulas.
 *
 * People are independent, so a few runs of each stand for very many whole studies: the variance of
 * a study's mean is the sum of its people's. A model's band is where 95% of such studies would
 * fall. But people may differ more than the model's runs do, which alone would put their mean
 * outside the band. So the test, with the person as the unit, uses the larger of the two variances.
 */
#ifndef SUBTOWER_CHECKS_BANDS_H
#define SUBTOWER_CHECKS_BANDS_H

#include "analysis/stats/correlation.h"
#include "base/arena.h"
#include "base/array.h"
#include "base/string_map.h"

typedef enum {
    CHECK_SOLVED,
    CHECK_OPTIMAL,
    CHECK_EXCESS,
    CHECK_LOG_TIME,
    CHECK_COUNT
} CheckMeasure;
typedef enum { SLICE_ALL, SLICE_TRIAL, SLICE_CONDITION, SLICE_PROBLEM, SLICE_COUNT } Slicing;

/* With fewer people, nothing is tested. */
enum { FEWEST_CHECKED_PEOPLE = 3, FEWEST_PEOPLE_FOR_SPREAD = 8 };

/* What came of one trial: 0 or 1, 0 or 1, moves, and the mean log of its moves' milliseconds. NaN
 * is unknown. */
typedef struct {
    double of[CHECK_COUNT];
} TrialResult;

typedef struct {
    size_t people, trials;
    double observed, model; /* means over the trials; NaN if there are none */
    Interval band;          /* undefined if each person has only one run */
    Quantity p;             /* by Holm's method, over the checks of its slicing */

    /* Sums over people. A gap is a person's total less the mean of their runs' totals. */
    double squares[3], cubes[4]; /* of gap and trials, by the power of the trials */
    double variance, variance_squared;
} Check;

typedef struct {
    const char *name;
    double optimum; /* of its first trial */
    Check checks[CHECK_COUNT];
} Slice;

/* One person's mean less that of their runs, in one condition. */
typedef struct {
    size_t person, condition;
    CheckMeasure measure;
    double gap;
} ConditionGap;

/* Start with the number of runs, and the rest zero. */
typedef struct {
    size_t runs;                      /* of each person */
    ARRAY(Slice) slices[SLICE_COUNT]; /* by name; trials, by number */
    Check spread[CHECK_COUNT];        /* the SD over people of their own means */

    /* Of people's means with the model's over problems, given their optimal lengths. */
    Correlation over_problems[CHECK_COUNT];

    /* Whether the model is off by more in some conditions than in others, and so misses their
     * effect: groups_anova on the gaps, with Holm's adjustment. */
    Quantity condition_p[CHECK_COUNT];

    /* For each person who has the measure: their own mean, and then that of each run. */
    ARRAY(double) means[CHECK_COUNT];
    ARRAY(ConditionGap) gaps;
    size_t people;
    StringMap places[SLICE_COUNT];
    Arena arena;
} Checks;

typedef struct {
    const char *slices[SLICE_COUNT]; /* the names of those that it is in; null for none */
    double optimum;                  /* its fewest moves; negative if unknown */
    TrialResult observed;
    const TrialResult *runs;
} CheckedTrial;

void checks_add_person(Checks *checks, const CheckedTrial *trials, size_t count);

/* After the last person. The seed is for the band of the spread. */
void checks_finish(Checks *checks, uint64_t seed);
void checks_free(Checks *checks);

#endif
