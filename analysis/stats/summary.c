#include "analysis/stats/summary.h"

#include "analysis/stats/distribution.h"
#include "base/alloc.h"

#include <float.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

static const char NO_VALUES[] = "there are no values";
static const char ONE_VALUE[] = "there is only one value";

Quantity summary_mean(const double *values, size_t n) {
    if (n == 0) {
        return quantity_undefined(NO_VALUES);
    }
    Quantity mean = quantity_of(gsl_stats_mean(values, 1, n));
    Quantity sd = summary_sd(values, n);
    if (!sd.defined) {
        mean.ci95 = interval_undefined(sd.why);
        return mean;
    }
    double margin = student_critical(n - 1) * sd.value / sqrt((double)n);
    mean.ci95 = interval_of(mean.value - margin, mean.value + margin);
    return mean;
}

Quantity summary_sd(const double *values, size_t n) {
    if (n < 2) {
        return quantity_undefined(n ? ONE_VALUE : NO_VALUES);
    }
    return quantity_of(gsl_stats_sd(values, 1, n));
}

Quantity summary_median(const double *values, size_t n) {
    if (n == 0) {
        return quantity_undefined(NO_VALUES);
    }
    double *copy = alloc_copy(values, n * sizeof *values);
    gsl_sort(copy, 1, n);
    double median = gsl_stats_median_from_sorted_data(copy, 1, n);
    free(copy);
    return quantity_of(median);
}

bool summary_is_constant(const double *values, size_t n) {
    if (n == 0) {
        return true;
    }
    double low, high;
    gsl_stats_minmax(&low, &high, values, 1, n);
    return high - low <= 4 * DBL_EPSILON * fmax(fabs(low), fabs(high));
}

void summary_ranks(const double *values, size_t n, double *ranks) {
    size_t *order = NEW_ARRAY(size_t, n);
    gsl_sort_index(order, values, 1, n);
    for (size_t first = 0; first < n;) {
        size_t end = first + 1;
        while (end < n && values[order[end]] == values[order[first]]) {
            end++;
        }
        for (size_t i = first; i < end; i++) {
            ranks[order[i]] = (double)(first + 1 + end) / 2;
        }
        first = end;
    }
    free(order);
}

Interval summary_central_95(double *values, size_t n) {
    if (n < 2) {
        return interval_undefined(n ? ONE_VALUE : NO_VALUES);
    }
    gsl_sort(values, 1, n);
    return interval_of(gsl_stats_quantile_from_sorted_data(values, 1, n, TAIL_95),
                       gsl_stats_quantile_from_sorted_data(values, 1, n, 1 - TAIL_95));
}
