/* The linear mixed model that stands in for the nonlinear one near the subjects' present curves.
 * Internal to this folder. */
#ifndef SUBTOWER_CURVES_FITTING_POPULATION_H
#define SUBTOWER_CURVES_FITTING_POPULATION_H

#include "analysis/curves/fitting/mixed.h"

typedef struct {
    double of[TRAIT_COUNT];
} Traits;

typedef struct {
    double of[TRAIT_COUNT][TRAIT_COUNT];
} TraitMatrix;

Traits traits_times(const TraitMatrix *matrix, Traits traits);
double traits_dot(Traits first, Traits second);

/* A unit's data as a regression of its residuals e on the curve's slopes J at `traits`. These sums
 * are all that the population needs, however many points lie behind them. */
typedef struct {
    size_t condition;
    Traits traits;
    TraitMatrix information; /* J'WJ */
    Traits pull;             /* J'We */
    double squares, count;   /* e'We, and the points in it */

    /* What population_fit leaves, with the unit's own deviation integrated out. */
    TraitMatrix precision; /* about its centre */
    Traits score;          /* the covariance times this is its deviation from the centre */
    double log_determinant;
} Member;

typedef struct {
    Member *members;
    size_t member_count, condition_count;
    size_t trait_count; /* without the asymptote if that is 0 */
    bool unit_variance; /* the residual variance is known to be 1 */

    TraitMatrix root;       /* lower triangular, of the traits' covariance; it starts the search */
    TraitMatrix covariance; /* of the traits, over the residual variance */
    double variance;
    Traits *centres;                 /* of each condition */
    TraitMatrix *centre_covariances; /* over the residual variance */
} Population;

/* Maximises the likelihood. Returns false if the centres cannot be told from the data. */
bool population_fit(Population *population);

#endif
