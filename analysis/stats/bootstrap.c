#include "analysis/stats/bootstrap.h"

#include "analysis/stats/summary.h"
#include "base/alloc.h"

#include <gsl/gsl_sort_double.h>
#include <string.h>

static const char ONE_SUBJECT[] = "there is only one subject to resample";

bool bootstrap_check(Bootstrap bootstrap, Error *error) {
    return bootstrap.resamples == 0 ||
           (bootstrap.resamples >= BOOTSTRAP_FEWEST_RESAMPLES &&
            bootstrap.resamples <= BOOTSTRAP_MOST_RESAMPLES) ||
           error_set(error, ERROR_USAGE,
                     "the number of resamples must be from %d to %d, or 0 for no intervals",
                     BOOTSTRAP_FEWEST_RESAMPLES, BOOTSTRAP_MOST_RESAMPLES);
}

void bootstrap_draw(Random *random, size_t count, uint32_t *times_drawn) {
    memset(times_drawn, 0, count * sizeof *times_drawn);
    for (size_t i = 0; i < count; i++) {
        times_drawn[bootstrap_pick(random, count)]++;
    }
}

Interval bootstrap_interval(double *replicates, size_t count) {
    if (count == 0) {
        return interval_undefined("no resamples were asked for");
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(replicates[i])) {
            replicates[kept++] = replicates[i];
        }
    }
    if ((count - kept) * 20 > count) {
        return interval_undefined("it has no value in more than 5% of the resamples");
    }
    return summary_central_95(replicates, kept);
}

static void sum_drawn_rows(const double *rows, size_t count, size_t width,
                           const uint32_t *times_drawn, double *sums) {
    for (size_t column = 0; column < width; column++) {
        double sum = 0;
        for (size_t row = 0; row < count; row++) {
            sum += times_drawn[row] * rows[row * width + column];
        }
        sums[column] = sum;
    }
}

void bootstrap_sums(const double *rows, size_t count, size_t width, SumStatistics compute,
                    Bootstrap bootstrap, Interval *intervals, size_t interval_count) {
    size_t resamples = count < 2 ? 0 : (size_t)bootstrap.resamples;
    double *replicates = alloc_zeroed(resamples * interval_count, sizeof(double));
    double *sums = NEW_ARRAY(double, width + interval_count), *statistics = sums + width;
    uint32_t *times_drawn = NEW_ARRAY(uint32_t, count);
    Random random = random_from_seed(bootstrap.seed);
    for (size_t i = 0; i < resamples; i++) {
        bootstrap_draw(&random, count, times_drawn);
        sum_drawn_rows(rows, count, width, times_drawn, sums);
        compute(sums, statistics);
        for (size_t k = 0; k < interval_count; k++) {
            replicates[k * resamples + i] = statistics[k];
        }
    }
    for (size_t k = 0; k < interval_count; k++) {
        intervals[k] = count < 2 ? interval_undefined(ONE_SUBJECT)
                                 : bootstrap_interval(replicates + k * resamples, resamples);
    }
    free(times_drawn);
    free(sums);
    free(replicates);
}

static void divide_sums(const double *sums, double *statistics) {
    statistics[0] = sums[0] / sums[1];
}

Quantity bootstrap_ratio(const Ratio *ratios, size_t count, Bootstrap bootstrap) {
    double *rows = NEW_ARRAY(double, 2 * count);
    Ratio total = {0};
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        if (ratios[i].denominator > 0) {
            total.numerator += rows[2 * used] = ratios[i].numerator;
            total.denominator += rows[2 * used + 1] = ratios[i].denominator;
            used++;
        }
    }
    Quantity ratio = quantity_undefined("there are no values");
    if (used) {
        ratio = quantity_of(total.numerator / total.denominator);
        bootstrap_sums(rows, used, 2, divide_sums, bootstrap, &ratio.ci95, 1);
    }
    free(rows);
    return ratio;
}

Quantity bootstrap_mean(const double *values, size_t count, Bootstrap bootstrap) {
    Ratio *ratios = NEW_ARRAY(Ratio, count);
    for (size_t i = 0; i < count; i++) {
        ratios[i] = (Ratio){values[i], 1};
    }
    Quantity mean = bootstrap_ratio(ratios, count, bootstrap);
    free(ratios);
    return mean;
}

static double median_of_drawn(const double *sorted, size_t count, const uint32_t *times_drawn) {
    size_t lower = 0, seen = times_drawn[0];
    while (seen < (count + 1) / 2) {
        seen += times_drawn[++lower];
    }
    size_t upper = lower;
    while (seen < count / 2 + 1) {
        seen += times_drawn[++upper];
    }
    return (sorted[lower] + sorted[upper]) / 2;
}

Quantity bootstrap_median(const double *values, size_t count, Bootstrap bootstrap) {
    Quantity median = summary_median(values, count);
    if (count < 2) {
        median.ci95 = interval_undefined(count ? ONE_SUBJECT : NULL);
        return median;
    }
    size_t resamples = (size_t)bootstrap.resamples;
    double *sorted = alloc_copy(values, count * sizeof *values);
    double *replicates = NEW_ARRAY(double, resamples);
    uint32_t *times_drawn = NEW_ARRAY(uint32_t, count);
    gsl_sort(sorted, 1, count);
    Random random = random_from_seed(bootstrap.seed);
    for (size_t i = 0; i < resamples; i++) {
        bootstrap_draw(&random, count, times_drawn);
        replicates[i] = median_of_drawn(sorted, count, times_drawn);
    }
    median.ci95 = bootstrap_interval(replicates, resamples);
    free(times_drawn);
    free(replicates);
    free(sorted);
    return median;
}
