#include "analysis/stats/pooling.h"

#include "analysis/stats/groups.h"
#include "analysis/stats/summary.h"
#include "base/alloc.h"

static Pooled nothing_pooled(void) {
    Quantity none = quantity_undefined("there is no correlation to pool");
    return (Pooled){.r = none, .p = none, .median = none};
}

/* With no association an r has a variance of 1 / (df + 1), whatever the distribution of the data.
 * The mean thus has that of one correlation with the sum of the weights, and is tested as one. */
Pooled pool_trials(const TrialCorrelation *correlations, size_t count) {
    Pooled pooled = nothing_pooled();
    double *r = NEW_ARRAY(double, count);
    double sum = 0, weights = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(correlations[i].r)) {
            r[pooled.count++] = correlations[i].r;
            sum += correlations[i].r * (double)(correlations[i].df + 1);
            weights += (double)(correlations[i].df + 1);
        }
    }
    if (pooled.count) {
        Correlation mean = correlation_test(sum / weights, (size_t)weights - 1);
        pooled.r = (Quantity){.defined = true, .value = mean.r, .ci95 = mean.ci95};
        pooled.p = quantity_of(mean.p);
        pooled.median = summary_median(r, pooled.count);
    }
    free(r);
    return pooled;
}

/* Turns the correlations into Fisher's z, unless one is perfect. */
static bool transform(double *r, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (fabs(r[i]) >= 1) {
            return false;
        }
    }
    for (size_t i = 0; i < count; i++) {
        r[i] = atanh(r[i]);
    }
    return true;
}

static double as_r(double value, bool is_z) {
    return is_z ? tanh(value) : fmax(-1, fmin(1, value));
}

Pooled pool_people(const double *r, size_t count, bool through_z, Bootstrap bootstrap) {
    if (count == 0) {
        return nothing_pooled();
    }
    double *values = alloc_copy(r, count * sizeof *r);
    bool is_z = through_z && transform(values, count);
    MeanTest test = groups_test_mean(values, count);
    test.mean.value = as_r(test.mean.value, is_z);
    test.mean.ci95.low = as_r(test.mean.ci95.low, is_z);
    test.mean.ci95.high = as_r(test.mean.ci95.high, is_z);
    free(values);
    return (Pooled){count, test.mean, test.p, bootstrap_median(r, count, bootstrap)};
}

/* The difference between two correlations that lie `gap` apart about `middle`. */
static double gap_as_r(double gap, double middle, bool is_z) {
    return as_r(middle + gap / 2, is_z) - as_r(middle - gap / 2, is_z);
}

PooledDifference pool_difference(const CorrelationPair *pairs, size_t count) {
    double *values = NEW_ARRAY(double, 2 * count);
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        if (pairs[i].first->ci95.defined && pairs[i].second->ci95.defined) {
            values[2 * used] = pairs[i].first->r;
            values[2 * used++ + 1] = pairs[i].second->r;
        }
    }
    bool is_z = transform(values, 2 * used);
    double middle = summary_mean(values, 2 * used).value;
    for (size_t i = 0; i < used; i++) {
        values[i] = values[2 * i] - values[2 * i + 1];
    }
    MeanTest test = groups_test_mean(values, used);
    test.mean.value = gap_as_r(test.mean.value, middle, is_z);
    test.mean.ci95.low = gap_as_r(test.mean.ci95.low, middle, is_z);
    test.mean.ci95.high = gap_as_r(test.mean.ci95.high, middle, is_z);
    free(values);
    Quantity none = quantity_undefined("no subject has both correlations");
    return used ? (PooledDifference){test.mean, test.p} : (PooledDifference){none, none};
}
