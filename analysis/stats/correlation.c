/* Every correlation here is the cosine between two centred vectors. Centring first, and scaling to
 * unit length, keeps it accurate for values of any size or offset. */
#include "analysis/stats/correlation.h"

#include "analysis/stats/distribution.h"
#include "analysis/stats/summary.h"
#include "base/alloc.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_statistics_double.h>

const char WHY_TOO_FEW_PAIRS[] = "there are fewer than 3 pairs";
const char WHY_X_IS_CONSTANT[] = "the first variable does not vary";
const char WHY_Y_IS_CONSTANT[] = "the second variable does not vary";

/* A unit vector left shorter than this by a projection was in the span. R's lm() uses the same. */
static const double COLLINEAR = 1e-7;

/* The variance of Fisher's z is this over (n - 3); Fieller, Hartley & Pearson (1957) for ranks. */
static const double PEARSON_VARIANCE = 1, SPEARMAN_VARIANCE = 1.06;

static double normalise(double *vector, size_t n) {
    double length = cblas_dnrm2((int)n, vector, 1);
    for (size_t i = 0; i < n && length > 0; i++) {
        vector[i] /= length;
    }
    return length;
}

/* Writes the direction of `values` apart from the mean and the `rank` orthonormal vectors in
 * `basis`. Returns the share of their spread that is left, which is 0 if nothing is. */
static double find_direction(const double *values, size_t n, const double *basis, size_t rank,
                             double *direction) {
    if (summary_is_constant(values, n)) {
        return 0;
    }
    double mean = gsl_stats_mean(values, 1, n);
    for (size_t i = 0; i < n; i++) {
        direction[i] = values[i] - mean;
    }
    normalise(direction, n);
    for (size_t k = 0; k < rank; k++) {
        const double *axis = basis + k * n;
        cblas_daxpy((int)n, -cblas_ddot((int)n, axis, 1, direction, 1), axis, 1, direction, 1);
    }
    double left = rank ? normalise(direction, n) : 1;
    return left <= COLLINEAR ? 0 : left;
}

static Correlation test_correlation(double r, size_t n, size_t df, double z_variance) {
    if (!isfinite(r)) {
        return (Correlation){.n = n, .why = "the values are not finite"};
    }
    r = 1 - fabs(r) < 1e-14 ? copysign(1, r) : r;
    Correlation result = {.n = n, .defined = true, .r = r, .df = df};
    if (fabs(r) < 1) {
        double t = fabs(r) * sqrt((double)df / ((1 - r) * (1 + r)));
        result.p = student_p(t, df);
    }
    if (df < 2) {
        result.ci95 = interval_undefined("an interval needs one more pair");
        return result;
    }
    double margin = normal_critical() * sqrt(z_variance / (double)(df - 1));
    result.ci95 = interval_of(tanh(atanh(r) - margin), tanh(atanh(r) + margin));
    return result;
}

Correlation correlation_test(double r, size_t df) {
    return test_correlation(r, df + 2, df, PEARSON_VARIANCE);
}

static Correlation correlate(const double *x, const double *y, size_t n,
                             const double *const *covariates, size_t covariate_count,
                             double z_variance) {
    Correlation result = {.n = n};
    result.why = n < 3                       ? WHY_TOO_FEW_PAIRS
                 : summary_is_constant(x, n) ? WHY_X_IS_CONSTANT
                 : summary_is_constant(y, n) ? WHY_Y_IS_CONSTANT
                                             : NULL;
    if (result.why) {
        return result;
    }
    double *basis = NEW_ARRAY(double, (covariate_count + 2) * n);
    size_t rank = 0;
    for (size_t k = 0; k < covariate_count; k++) {
        rank += find_direction(covariates[k], n, basis, rank, basis + rank * n) != 0;
    }
    double *x_left = basis + rank * n, *y_left = x_left + n;
    double x_share = find_direction(x, n, basis, rank, x_left);
    double y_share = find_direction(y, n, basis, rank, y_left);
    if (n < rank + 3) {
        result.why = "there are too few pairs for the covariates";
    } else if (x_share == 0 || y_share == 0) {
        result.why = "the covariates leave nothing to correlate";
    } else {
        double r = cblas_ddot((int)n, x_left, 1, y_left, 1);
        result = test_correlation(r, n, n - 2 - rank, z_variance);
        result.variance_added = result.r * result.r * y_share * y_share;
    }
    free(basis);
    return result;
}

Correlation correlation_pearson(const double *x, const double *y, size_t n) {
    return correlate(x, y, n, NULL, 0, PEARSON_VARIANCE);
}

Correlation correlation_spearman(const double *x, const double *y, size_t n) {
    double *ranks = NEW_ARRAY(double, 2 * n);
    summary_ranks(x, n, ranks);
    summary_ranks(y, n, ranks + n);
    Correlation result = correlate(ranks, ranks + n, n, NULL, 0, SPEARMAN_VARIANCE);
    free(ranks);
    return result;
}

Correlation correlation_partial(const double *x, const double *y, size_t n,
                                const double *const *covariates, size_t covariate_count) {
    return correlate(x, y, n, covariates, covariate_count, PEARSON_VARIANCE);
}

Correlation correlation_reworded(Correlation correlation, const char *too_few,
                                 const char *x_is_constant, const char *y_is_constant) {
    correlation.why = correlation.why == WHY_TOO_FEW_PAIRS   ? too_few
                      : correlation.why == WHY_X_IS_CONSTANT ? x_is_constant
                      : correlation.why == WHY_Y_IS_CONSTANT ? y_is_constant
                                                             : correlation.why;
    return correlation;
}
