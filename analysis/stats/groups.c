#include "analysis/stats/groups.h"

#include "analysis/stats/bootstrap.h"
#include "analysis/stats/distribution.h"
#include "analysis/stats/summary.h"
#include "base/alloc.h"

#include <gsl/gsl_statistics_double.h>
#include <string.h>

static const char TOO_FEW[] = "there are too few subjects";
static const char NO_SPREAD[] = "the subjects’ scores do not vary";

/* Scores are means over trials, so scores that are equal can differ by this share in rounding. */
static const double ROUNDING = 1e-12;

typedef struct {
    double n, mean, variance;
} Sample;

static Sample describe(const double *values, size_t count) {
    Sample sample = {(double)count, count ? gsl_stats_mean(values, 1, count) : NAN, NAN};
    if (count > 1) {
        sample.variance = gsl_stats_variance_m(values, 1, count, sample.mean);
        sample.variance *= sqrt(sample.variance) > ROUNDING * fmax(1, fabs(sample.mean));
    }
    return sample;
}

static MeanTest test(double mean, double variance, double df) {
    MeanTest result = {.mean = isnan(mean) ? quantity_undefined(TOO_FEW) : quantity_of(mean)};
    if (!(variance > 0)) {
        result.p = quantity_undefined(variance == 0 ? NO_SPREAD : TOO_FEW);
        result.mean.ci95 = interval_undefined(result.p.why);
        return result;
    }
    double t = mean / sqrt(variance), margin = student_critical(df) * sqrt(variance);
    result.mean.ci95 = interval_of(mean - margin, mean + margin);
    return (MeanTest){result.mean, t, df, quantity_of(student_p(t, df))};
}

MeanTest groups_test_mean(const double *values, size_t count) {
    Sample sample = describe(values, count);
    return test(sample.mean, sample.variance / sample.n, sample.n - 1);
}

/* ---- Two levels ---- */

/* The interval inverts the noncentral t, and so excludes zero just when the test rejects. */
static Quantity standardise(const MeanTest *difference, double squared_error, double variance) {
    if (!difference->p.defined) {
        return difference->p;
    }
    Quantity d = quantity_of(difference->mean.value / sqrt(variance));
    Interval ends = student_noncentrality(difference->t, difference->df);
    double scale = sqrt(squared_error / variance);
    d.ci95 = interval_of(ends.low * scale, ends.high * scale);
    return d;
}

static Contrast contrast_unpaired(Sample a, Sample b) {
    double u = a.variance / a.n, v = b.variance / b.n;
    double df = (u + v) * (u + v) / (u * u / (a.n - 1) + v * v / (b.n - 1));
    MeanTest difference = test(a.mean - b.mean, u + v, df);
    return (Contrast){false, (size_t)a.n, (size_t)b.n, difference,
                      standardise(&difference, u + v, (a.variance + b.variance) / 2)};
}

/* Overwrites `first` with the differences. */
static Contrast contrast_paired(double *first, const double *second, size_t count) {
    for (size_t i = 0; i < count; i++) {
        first[i] -= second[i];
    }
    double variance = describe(first, count).variance;
    MeanTest difference = groups_test_mean(first, count);
    return (Contrast){true, count, count, difference,
                      standardise(&difference, variance / (double)count, variance)};
}

/* Copies the scores of those who do, or do not, have the other score too. */
static size_t select_scores(const double *scores, const double *other, size_t subjects,
                            bool with_other, double *selected) {
    size_t count = 0;
    for (size_t s = 0; s < subjects; s++) {
        if (!isnan(scores[s]) && isnan(other[s]) != with_other) {
            selected[count++] = scores[s];
        }
    }
    return count;
}

Contrast groups_contrast(const double *first, const double *second, size_t subjects) {
    double *a = NEW_ARRAY(double, 2 * subjects), *b = a + subjects;
    Sample first_only = describe(a, select_scores(first, second, subjects, false, a));
    Sample second_only = describe(b, select_scores(second, first, subjects, false, b));
    size_t both = select_scores(first, second, subjects, true, a);
    select_scores(second, first, subjects, true, b);
    Contrast contrast = both && (double)both >= fmin(first_only.n, second_only.n)
                            ? contrast_paired(a, b, both)
                            : contrast_unpaired(first_only, second_only);
    free(a);
    return contrast;
}

/* ---- Any number of levels ---- */

static Anova f_test(Anova anova, double f, double df1, double df2) {
    return (Anova){anova.within, anova.subjects, f, df1, df2, quantity_of(fisher_p(f, df1, df2))};
}

/* Welch (1951). */
static Anova test_between(const Sample *groups, size_t levels) {
    Anova anova = {0};
    double k = (double)levels, total_weight = 0, mean = 0, between = 0, imbalance = 0;
    for (const Sample *group = groups; group < groups + levels; group++) {
        anova.subjects += (size_t)group->n;
        anova.p.why = group->n < 2 ? TOO_FEW : group->variance == 0 ? NO_SPREAD : anova.p.why;
        total_weight += group->n / group->variance;
        mean += group->n / group->variance * group->mean;
    }
    if (anova.p.why) {
        return anova;
    }
    for (const Sample *group = groups; group < groups + levels; group++) {
        double weight = group->n / group->variance;
        between += weight * pow(group->mean - mean / total_weight, 2);
        imbalance += pow(1 - weight / total_weight, 2) / (group->n - 1) / (k * k - 1);
    }
    return f_test(anova, between / (k - 1) / (1 + 2 * (k - 2) * imbalance), k - 1,
                  1 / (3 * imbalance));
}

/* `rows` has a row of `count` scores for each level. It is left holding the residuals. */
static Anova test_within(double *rows, size_t levels, size_t count) {
    Anova anova = {true, count, .p = quantity_undefined(count < 2 ? TOO_FEW : NO_SPREAD)};
    double n = (double)count, effect = 0, error = 0, error_squares = 0;
    for (size_t s = 0; s < count; s++) {
        double mean = gsl_stats_mean(rows + s, count, levels);
        for (size_t l = 0; l < levels; l++) {
            rows[l * count + s] -= mean;
        }
    }
    for (double *row = rows; row < rows + levels * count; row += count) {
        double mean = gsl_stats_mean(row, 1, count);
        effect += n * mean * mean;
        for (size_t s = 0; s < count; s++) {
            row[s] -= mean;
            error += row[s] * row[s];
        }
    }
    for (size_t pair = 0; pair < levels * levels; pair++) {
        double product = 0;
        for (size_t s = 0; s < count; s++) {
            product += rows[pair / levels * count + s] * rows[pair % levels * count + s];
        }
        error_squares += product * product;
    }
    double df = error * error / error_squares; /* (levels - 1) times epsilon */
    return count > 1 && sqrt(error) > ROUNDING * fmax(1, sqrt(effect))
               ? f_test(anova, effect / error * (n - 1), df, df * (n - 1))
               : anova;
}

/* How many levels each subject has, which the caller frees, and how many have any, one and all. */
typedef struct {
    size_t *held;
    size_t present, single, complete;
} Pattern;

static Pattern find_pattern(const double *scores, size_t levels, size_t subjects) {
    Pattern pattern = {.held = NEW_ARRAY(size_t, subjects)};
    for (size_t s = 0; s < subjects; s++) {
        for (size_t l = 0; l < levels; l++) {
            pattern.held[s] += !isnan(scores[l * subjects + s]);
        }
        pattern.present += pattern.held[s] > 0;
        pattern.single += pattern.held[s] == 1;
        pattern.complete += pattern.held[s] == levels;
    }
    return pattern;
}

Anova groups_anova(const double *scores, size_t levels, size_t subjects) {
    Pattern pattern = find_pattern(scores, levels, subjects);
    bool within = 2 * pattern.complete >= pattern.present;
    double *rows = NEW_ARRAY(double, levels *subjects);
    Sample *groups = NEW_ARRAY(Sample, levels);
    for (size_t l = 0, used = 0; l < levels; l++) {
        size_t first = used;
        for (size_t s = 0; s < subjects; s++) {
            if (pattern.held[s] == (within ? levels : 1) && !isnan(scores[l * subjects + s])) {
                rows[used++] = scores[l * subjects + s];
            }
        }
        groups[l] = describe(rows + first, used - first);
    }
    Anova anova = levels < 2 || !pattern.present
                      ? (Anova){.p.why = "there are fewer than two levels"}
                  : within ? test_within(rows, levels, pattern.complete)
                  : 2 * pattern.single > pattern.present
                      ? test_between(groups, levels)
                      : (Anova){true, .p.why = "most subjects lack some level"};
    free(groups);
    free(rows);
    free(pattern.held);
    return anova;
}

/* ---- By permutation ---- */

/* Scores are exchanged within a block, which is a subject or else everybody. */
typedef struct {
    double score; /* less its block's mean */
    size_t level, block_start;
} Slot;

static void centre_block(Slot *slots, size_t first, size_t end) {
    double mean = 0;
    for (size_t i = first; i < end; i++) {
        mean += slots[i].score / (double)(end - first);
    }
    for (size_t i = first; i < end; i++) {
        slots[i].score -= mean;
        slots[i].block_start = first;
    }
}

/* The sum of squares between levels. `sums` has room for two numbers a level. */
static double spread_of_levels(const Slot *slots, size_t count, size_t levels, double *sums) {
    memset(sums, 0, 2 * levels * sizeof *sums);
    for (size_t i = 0; i < count; i++) {
        sums[2 * slots[i].level] += slots[i].score;
        sums[2 * slots[i].level + 1]++;
    }
    double spread = 0;
    for (size_t l = 0; l < levels; l++) {
        spread += sums[2 * l] * sums[2 * l] / fmax(1, sums[2 * l + 1]);
    }
    return spread;
}

/* Stops early once the p is plainly large (Besag & Clifford, 1991). */
static double permutation_p(Slot *slots, size_t count, size_t levels, uint64_t seed) {
    enum { MOST_SHUFFLES = 4999, ENOUGH_REACHED = 100 };
    double *sums = NEW_ARRAY(double, 2 * levels);
    double observed = spread_of_levels(slots, count, levels, sums) * (1 - 1e-9);
    Random random = random_from_seed(seed);
    int shuffles = 0, reached = 0;
    for (; shuffles < MOST_SHUFFLES && reached < ENOUGH_REACHED; shuffles++) {
        for (size_t i = 0; i < count; i++) {
            size_t start = slots[i].block_start;
            Slot *other = &slots[start + bootstrap_pick(&random, i + 1 - start)];
            double score = other->score;
            other->score = slots[i].score;
            slots[i].score = score;
        }
        reached += spread_of_levels(slots, count, levels, sums) >= observed;
    }
    free(sums);
    return (reached + 1.0) / (shuffles + 1.0);
}

Anova groups_permute(const double *scores, size_t levels, size_t subjects, uint64_t seed) {
    Pattern pattern = find_pattern(scores, levels, subjects);
    Anova anova = {.within = 2 * pattern.single <= pattern.present};
    Slot *slots = NEW_ARRAY(Slot, levels * subjects);
    size_t count = 0;
    for (size_t s = 0; s < subjects; s++) {
        size_t first = count;
        for (size_t l = 0; (pattern.held[s] > 1) == anova.within && l < levels; l++) {
            if (!isnan(scores[l * subjects + s])) {
                slots[count++] = (Slot){scores[l * subjects + s], .level = l};
            }
        }
        anova.subjects += count > first;
        centre_block(slots, anova.within ? first : count, count);
    }
    centre_block(slots, anova.within ? count : 0, count);
    bool varies = false;
    for (size_t i = 0; i < count; i++) {
        varies = varies || fabs(slots[i].score) > ROUNDING;
    }
    anova.p = anova.subjects < 2 ? quantity_undefined(TOO_FEW)
              : varies           ? quantity_of(permutation_p(slots, count, levels, seed))
                                 : quantity_undefined(NO_SPREAD);
    free(slots);
    free(pattern.held);
    return anova;
}
