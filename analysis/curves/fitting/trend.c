/* Tests whether y changes with x, whatever the form. Slow, moderate and fast learning are each
 * stood for by a trend: x, and the logarithm and reciprocal of x's rank. The strongest of the three
 * is tested, and its p is raised for that choice by Hunter's (1976) and Worsley's (1982) bound. */
#include "analysis/curves/fitting/series.h"

#include "analysis/stats/correlation.h"
#include "analysis/stats/distribution.h"

#include <float.h>
#include <gsl/gsl_cblas.h>
#include <gsl/gsl_math.h>
#include <gsl/gsl_statistics_double.h>

enum { PERMUTATIONS = 999, ENOUGH_EXCEEDING = 60, FEWEST_PERMUTED = 20 };

/* A column of numbers for each trend. Each rises with x. */
typedef struct {
    double *of[TREND_COUNT];
    size_t count;
} TrendColumns;

static TrendColumns new_columns(size_t count, Arena *arena) {
    TrendColumns columns = {.count = count};
    for (size_t k = 0; k < TREND_COUNT; k++) {
        columns.of[k] = ARENA_ARRAY(arena, double, count);
    }
    return columns;
}

static TrendColumns tabulate_trends(const SubjectPoint *points, size_t count, Arena *arena) {
    TrendColumns trends = new_columns(count, arena);
    double rank = 0, half_span = count ? points[count - 1].x / 2 - points[0].x / 2 : 0;
    for (size_t i = 0; i < count; i++) {
        rank += i == 0 || points[i].x != points[i - 1].x;
        trends.of[TREND_LINEAR][i] =
            half_span > 0 ? (points[i].x / 2 - points[0].x / 2) / half_span : 0;
        trends.of[TREND_LOG][i] = log(rank);
        trends.of[TREND_RECIPROCAL][i] = -1 / rank;
    }
    return trends;
}

static double *scaled_values(const SubjectPoint *points, size_t count, CurveNoise noise,
                             Arena *arena) {
    double *values = ARENA_ARRAY(arena, double, count), unit = DBL_MIN;
    for (size_t i = 0; i < count; i++) {
        unit = fmax(unit, fabs(points[i].y));
    }
    for (size_t i = 0; i < count; i++) {
        values[i] = noise_scale(noise, points[i].y / unit);
    }
    return values;
}

/* `columns` are those whose correlations are also the three statistics'. */
static void conclude(TrendTest *test, const TrendColumns *columns) {
    double arc = 0;
    for (TrendKind k = 0; k < TREND_COUNT; k++) {
        test->strongest = fabs(test->t[k]) > fabs(test->t[test->strongest]) ? k : test->strongest;
        if (k > 0) {
            Correlation r = correlation_pearson(columns->of[k - 1], columns->of[k], columns->count);
            arc += r.defined ? acos(fmin(1, fabs(r.r))) : M_PI_2;
        }
    }
    double t = test->t[test->strongest], p = student_p(t, (size_t)test->df);
    test->direction = t > 0 ? 1 : -1;
    test->p = quantity_of(fmin(fmin(1, TREND_COUNT * p),
                               p + arc / M_PI * pow(1 + t * t / test->df, -(test->df - 1) / 2)));
}

/* Values without error give the largest t that rounding allows, not infinity. */
static double t_ratio(double effect, double error) {
    return effect == 0 ? 0 : effect / fmax(error, fabs(effect) * DBL_EPSILON);
}

/* ---- One series ---- */

static void standardise(double *values, size_t count) {
    double mean = gsl_stats_mean(values, 1, count);
    for (size_t i = 0; i < count; i++) {
        values[i] -= mean;
    }
    double length = cblas_dnrm2((int)count, values, 1);
    cblas_dscal((int)count, length > 0 ? 1 / length : 0, values, 1);
}

static double strongest_r(const TrendColumns *trends, const double *values) {
    double highest = 0;
    for (size_t k = 0; k < TREND_COUNT; k++) {
        highest = fmax(highest, fabs(cblas_ddot((int)trends->count, trends->of[k], 1, values, 1)));
    }
    return highest;
}

static double permutation_p(const TrendColumns *trends, double *values, uint64_t seed) {
    double observed = strongest_r(trends, values) * (1 - 1e-12);
    Random random = random_from_seed(seed);
    int exceeding = 0, drawn = 0;
    for (; drawn < PERMUTATIONS && exceeding < ENOUGH_EXCEEDING; drawn++) {
        for (size_t i = 1; i < trends->count; i++) {
            size_t other = bootstrap_pick(&random, i + 1);
            double moved = values[i];
            values[i] = values[other];
            values[other] = moved;
        }
        exceeding += strongest_r(trends, values) >= observed;
    }
    return (double)exceeding / drawn;
}

/* With skewed values one early outlier can give a small p, so a long series, or one of few distinct
 * values, must also pass a permutation test. */
TrendTest trend_of_series(const PointSeries *series, double inflation) {
    size_t n = series->n;
    if (n < 4 || series->levels.count < 2) {
        return (TrendTest){.p = quantity_undefined("there are too few points")};
    }
    Arena arena = {0};
    TrendColumns trends = tabulate_trends(series->points, n, &arena);
    double *values = scaled_values(series->points, n, series->levels.noise, &arena);
    standardise(values, n);
    TrendTest test = {.df = (double)n - 2};
    for (size_t k = 0; k < TREND_COUNT; k++) {
        standardise(trends.of[k], n);
        double r = series->constant ? 0 : cblas_ddot((int)n, trends.of[k], 1, values, 1);
        test.t[k] = t_ratio(r, sqrt(inflation * fmax(0, 1 - r * r) / test.df));
    }
    conclude(&test, &trends);
    if ((n >= FEWEST_PERMUTED || series->counted) && test.p.value < CURVE_SIGNIFICANT &&
        test.p.value > 1e-9) {
        test.p.value =
            fmax(test.p.value, permutation_p(&trends, values, series->options->bootstrap.seed));
    }
    arena_free(&arena);
    return test;
}

/* ---- A group ---- */

/* Each subject gives one number for each trend: its covariance with their own values, over their
 * own trials. Neither their level nor their leaving early can show as a change, and a short series
 * counts for little. With equal series the test is the t test of the subjects' slopes. */
static TrendColumns score_subjects(const Group *group, CurveNoise noise, Arena *arena) {
    TrendColumns trends = tabulate_trends(group->points, group->count, arena);
    TrendColumns scores = new_columns(group->subject_count, arena),
                 means = new_columns(group->subject_count, arena);
    const double *values = scaled_values(group->points, group->count, noise, arena);
    double *counts = ARENA_ARRAY(arena, double, group->subject_count),
           *levels = ARENA_ARRAY(arena, double, group->subject_count);
    for (size_t i = 0; i < group->count; i++) {
        size_t s = group->points[i].subject;
        levels[s] += (values[i] - levels[s]) / ++counts[s];
        for (size_t k = 0; k < TREND_COUNT; k++) {
            double deviation = trends.of[k][i] - means.of[k][s];
            means.of[k][s] += deviation / counts[s];
            scores.of[k][s] += deviation * (values[i] - levels[s]);
        }
    }
    scores.count = 0;
    for (size_t s = 0; s < group->subject_count; s++) {
        for (size_t k = 0; k < TREND_COUNT; k++) {
            scores.of[k][scores.count] = scores.of[k][s];
        }
        scores.count += counts[s] > 1;
    }
    return scores;
}

TrendTest trend_of_group(const Group *group, CurveNoise noise) {
    Arena arena = {0};
    TrendColumns scores = score_subjects(group, noise, &arena);
    TrendTest test = {.p = quantity_undefined("fewer than two subjects have more than one x")};
    if (scores.count >= 2) {
        test.df = (double)scores.count - 1;
        for (size_t k = 0; k < TREND_COUNT; k++) {
            double mean = gsl_stats_mean(scores.of[k], 1, scores.count);
            test.t[k] =
                t_ratio(fabs(mean) > 1e-13 ? mean : 0,
                        gsl_stats_sd(scores.of[k], 1, scores.count) / sqrt((double)scores.count));
        }
        conclude(&test, &scores);
    }
    arena_free(&arena);
    return test;
}
