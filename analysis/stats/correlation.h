/* Correlations with their tests and intervals. The formulas are in docs/statistics.md. */
#ifndef SUBTOWER_STATS_CORRELATION_H
#define SUBTOWER_STATS_CORRELATION_H

#include "analysis/stats/quantity.h"

typedef struct {
    size_t n;
    bool defined; /* whether r, df and p exist */
    const char *why;
    double r;
    size_t df;             /* as in r(df): n - 2, less one for each covariate used */
    double p;              /* two-sided, from Student's t */
    Interval ci95;         /* by Fisher's z; needs df >= 2 */
    double variance_added; /* the share of y's variance that x explains beyond the covariates */
} Correlation;

/* The reasons for an undefined correlation. Compare `why` with them to reword it. */
extern const char WHY_TOO_FEW_PAIRS[], WHY_X_IS_CONSTANT[], WHY_Y_IS_CONSTANT[];

Correlation correlation_pearson(const double *x, const double *y, size_t n);

/* Pearson's r of the ranks; ties share their mean rank. */
Correlation correlation_spearman(const double *x, const double *y, size_t n);

/* Pearson's r of x and y once both are regressed on an intercept and the covariates, each an array
 * of n. A covariate that is constant, or follows from the others, costs no degree of freedom. */
Correlation correlation_partial(const double *x, const double *y, size_t n,
                                const double *const *covariates, size_t covariate_count);

/* The test and interval of a Pearson's r that is given. */
Correlation correlation_test(double r, size_t df);

/* Returns `correlation` with the reasons that speak of x and y replaced by the static phrases
 * given, such as "the cycles do not vary". */
Correlation correlation_reworded(Correlation correlation, const char *too_few,
                                 const char *x_is_constant, const char *y_is_constant);

#endif
