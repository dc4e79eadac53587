/* One series on its way through fitting, checking and judging. Internal to this folder. */
#ifndef SUBTOWER_CURVES_FITTING_SERIES_H
#define SUBTOWER_CURVES_FITTING_SERIES_H

#include "analysis/curves/fitting/solver.h"

/* Deviances are in the levels' unit. */
typedef struct {
    const SubjectPoint *points; /* in order of x */
    size_t n;
    Levels levels;
    double flat_deviance; /* of a flat line */
    bool constant;
    bool counted; /* binomial with known numbers of trials, and no more scatter than those give */
    const CurveOptions *options;
    Solution solutions[FORM_COUNT];
    Arena scratch;
} PointSeries;

static inline double weight_of(const SubjectPoint *point) {
    return point->trials > 0 ? point->trials : 1;
}

/* It keeps its ends even if one is infinite, which makes it undefined. */
static inline Interval interval_with_ends(double low, double high) {
    Interval interval = interval_of(low, high);
    interval.low = low;
    interval.high = high;
    return interval;
}

/* ---- series.c ---- */

/* The levels are in multiples of `unit`; 0 stands for the largest |y|. */
Levels levels_gather(const SubjectPoint *points, size_t count, CurveNoise noise, double unit,
                     Arena *arena);

/* Gathers the levels. The caller frees `scratch`. */
PointSeries series_start(const SubjectPoint *points, size_t count, const CurveOptions *options);

/* Fits every form, and gives each its estimates and criteria. */
CurveSet series_fit(PointSeries *series, Arena *arena);

size_t series_free_count(const PointSeries *series, CurveForm form);

/* Null if the form can be fitted. */
const char *series_why_not_fitted(const PointSeries *series, CurveForm form, Arena *arena);

/* The variance of an observation, over what the noise gives it at unit dispersion. */
double series_dispersion(const PointSeries *series, CurveForm form);

/* Whether the residuals are no more than rounding error. */
bool series_is_exact(const PointSeries *series, CurveForm form);

/* ---- precision.c ---- */

/* The curve's linear approximation in c and d as the search has them, its height and its a. */
enum { MOST_DIRECTIONS = 4 };

typedef struct {
    double of[MOST_DIRECTIONS][MOST_DIRECTIONS];
} Covariance;

typedef struct {
    size_t count;
    double (*slopes)[MOST_DIRECTIONS]; /* of the value at each level, which the caller frees */
    double *information;               /* of each level, which the caller frees too */
    Covariance inverse;                /* of the information matrix */
    bool regular;
} Linearisation;

Linearisation precision_linearise(const PointSeries *series, const Curve *curve);

/* Sets the standard errors and, if `critical` is above 0, intervals and a band that reach that many
 * of them to each side. */
void precision_from_covariance(const PointSeries *series, const Linearisation *linear,
                               const Covariance *covariance, double critical, CurveFit *fit);

/* For one series: errors and a band from the residuals, and profile intervals. `inflation`
 * multiplies the variance behind the band and the intervals. */
void precision_of_series(const PointSeries *series, double inflation, CurveFit *fit);

/* The root of the mean deviance of points left out in turn. */
double precision_held_out(const PointSeries *series, CurveForm form);

/* ---- residuals.c ---- */

/* Sets `serial` and `spread_z` from the residuals of a form. */
void residuals_examine(const PointSeries *series, CurveForm form, CurveSet *set);

/* Beyond this `spread_z`, the residuals contradict the noise. */
#define SPREAD_Z 2.8

/* By how much such autocorrelation raises the variance of a trend. */
double residuals_inflation(double serial);

/* Tests the best smooth form against a change at an unknown x. */
Quantity residuals_test_change_point(const PointSeries *series, CurveForm smooth);

/* ---- trend.c ---- */

TrendTest trend_of_series(const PointSeries *series, double inflation);
TrendTest trend_of_group(const Group *group, CurveNoise noise);

/* ---- verdict.c ---- */

/* The converged form with the lowest AICc or, failing that, deviance; -1 if there is none. */
int verdict_best_form(const CurveSet *set, bool with_change_points);

/* Sets the contest and the doubts about the noise from the standings and the tests. */
void verdict_of_series(CurveSet *set);

#endif
