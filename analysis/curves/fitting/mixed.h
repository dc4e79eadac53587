/* A nonlinear mixed model: each subject has a curve of their own, drawn from a population whose
 * centre depends on their condition. */
#ifndef SUBTOWER_CURVES_FITTING_MIXED_H
#define SUBTOWER_CURVES_FITTING_MIXED_H

#include "analysis/curves/fitting/curve.h"

/* What varies between subjects, with a normal distribution and any correlations: the curve's value
 * at its origin, its rate and its asymptote. The rate is on the log scale. The other two are as
 * they are, logarithms or log odds, as the noise is normal, log-normal or binomial. */
enum { TRAIT_START, TRAIT_RATE, TRAIT_ASYMPTOTE, TRAIT_COUNT };

/* One subject's points in one condition, in order of x. Both numbers count from 0. */
typedef struct {
    const SubjectPoint *points;
    size_t count;
    size_t person, condition;
} MixedUnit;

typedef struct {
    const MixedUnit *units;
    size_t unit_count, person_count, condition_count;
    bool overdispersed; /* counts scatter more than binomial ones */
} MixedSample;

/* The curve at the centre of one condition's population. */
typedef struct {
    Curve curve;
    CurveParameter parameters[CURVE_C + 1];
} MixedCentre;

/* One condition less another, on the trait's scale. */
typedef struct {
    size_t trait, condition, reference;
    Quantity difference;
    double standard_error, t;
    Quantity p, adjusted_p; /* by Holm's method, over the trait's comparisons */
} MixedEffect;

typedef struct {
    CurveForm form;
    const char *why; /* null if it converged; all that follows needs that */
    bool at_bound;   /* a free asymptote went to 0, or for binomial noise to 1, and is held there */
    double log_likelihood, aicc;
    double rss, residual_sd; /* about the subjects' own curves, on the noise's scale */
    double sd[TRAIT_COUNT], correlations[TRAIT_COUNT][TRAIT_COUNT];
    double df;
    MixedCentre *centres; /* of each condition */
    MixedEffect *effects;
    size_t effect_count;
    Curve *curves;   /* of each unit, drawn towards its centre */
    double *misfits; /* each person's share of -2 log likelihood */
} MixedFit;

/* `form` is one of the simple ones. */
MixedFit mixed_fit(const MixedSample *sample, CurveForm form, const CurveOptions *options,
                   Arena *arena);

/* Compares the simple forms' fits by a t test of the people's likelihoods (Vuong, 1989). */
Contest mixed_contest(const MixedFit *fits, size_t person_count);

#endif
