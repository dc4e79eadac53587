#include "analysis/stats/pooling.h"

#include "analysis/stats/distribution.h"
#include "analysis/stats/summary.h"
#include "base/alloc.h"

/* A perfect correlation, which short trials give by luck, has an infinite z. */
static const double LARGEST_POOLED_R = 0.9999;

static double fisher_z(double r) {
    return atanh(fmax(-LARGEST_POOLED_R, fmin(LARGEST_POOLED_R, r)));
}

static Quantity r_from_z(Quantity z) {
    z.value = tanh(z.value);
    z.ci95.low = tanh(z.ci95.low);
    z.ci95.high = tanh(z.ci95.high);
    return z;
}

static Pooled nothing_pooled(void) {
    Quantity none = quantity_undefined("there is no correlation to pool");
    return (Pooled){.r = none, .p = none, .median = none};
}

Pooled pool_fixed(const Correlation *correlations, size_t count) {
    Pooled pooled = nothing_pooled();
    double *r = NEW_ARRAY(double, count);
    double sum = 0, total_weight = 0;
    for (size_t i = 0; i < count; i++) {
        if (correlations[i].ci95.defined) {
            r[pooled.count++] = correlations[i].r;
            sum += fisher_z(correlations[i].r) / correlations[i].z_variance;
            total_weight += 1 / correlations[i].z_variance;
        }
    }
    if (pooled.count) {
        Quantity z = quantity_of(sum / total_weight);
        double error = 1 / sqrt(total_weight), margin = normal_critical() * error;
        z.ci95 = interval_of(z.value - margin, z.value + margin);
        pooled.r = r_from_z(z);
        pooled.p = quantity_of(normal_p(z.value / error));
        pooled.median = summary_median(r, pooled.count);
    }
    free(r);
    return pooled;
}

Pooled pool_people(const double *r, size_t count, Bootstrap bootstrap) {
    if (count == 0) {
        return nothing_pooled();
    }
    double *z = NEW_ARRAY(double, count);
    for (size_t i = 0; i < count; i++) {
        z[i] = fisher_z(r[i]);
    }
    Quantity mean = bootstrap_mean(z, count, bootstrap);
    Pooled pooled = {
        .count = count, .r = r_from_z(mean), .median = bootstrap_median(r, count, bootstrap)};
    if (summary_is_constant(z, count)) {
        pooled.p = quantity_undefined("the test needs subjects whose correlations differ");
    } else {
        double error = summary_sd(z, count).value / sqrt((double)count);
        pooled.p = quantity_of(student_p(mean.value / error, count - 1));
    }
    free(z);
    return pooled;
}

enum { PEOPLE, FIRST_Z, SECOND_Z, PAIR_WIDTH };

static void difference_from_sums(const double *sums, double *difference) {
    *difference = tanh(sums[FIRST_Z] / sums[PEOPLE]) - tanh(sums[SECOND_Z] / sums[PEOPLE]);
}

Quantity pool_difference(const CorrelationPair *pairs, size_t count, Bootstrap bootstrap) {
    double *rows = alloc_zeroed(count, PAIR_WIDTH * sizeof *rows);
    double sums[PAIR_WIDTH] = {0};
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        if (pairs[i].first->ci95.defined && pairs[i].second->ci95.defined) {
            double *row = rows + PAIR_WIDTH * used++;
            sums[PEOPLE] += row[PEOPLE] = 1;
            sums[FIRST_Z] += row[FIRST_Z] = fisher_z(pairs[i].first->r);
            sums[SECOND_Z] += row[SECOND_Z] = fisher_z(pairs[i].second->r);
        }
    }
    Quantity difference = quantity_undefined("no subject has both correlations");
    if (used) {
        difference = (Quantity){.defined = true};
        difference_from_sums(sums, &difference.value);
        bootstrap_sums(rows, used, PAIR_WIDTH, difference_from_sums, bootstrap, &difference.ci95,
                       1);
    }
    free(rows);
    return difference;
}
