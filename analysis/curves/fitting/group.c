/* A group's curve, through its means. If slow subjects stop early, plain means fall though nobody
 * learns. So each value is taken as its subject's level plus an effect of x, and the means are the
 * effects of x at the subjects' average level. With no value missing they are the plain means. */
#include "analysis/curves/fitting/series.h"

#include "analysis/stats/distribution.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <string.h>

enum {
    MOST_SWEEPS = 500,
    MOST_RESAMPLED_LEVELS = 500, /* beyond this, the standard errors give the intervals */
    STATISTIC_COUNT = CURVE_MOST_PARAMETERS + CURVE_GRID_POINTS,
};

/* Levels that few subjects reach share a bin with their neighbours while the subjects' levels are
 * found. Otherwise, if subjects had no x in common, nothing would tie them together. */
typedef struct {
    const Group *group;
    CurveNoise noise;
    size_t level_count, bin_count;
    size_t *level_of, *bin_of; /* each point */
    double *values;            /* of each point, on the noise's scale */
    double *counts;            /* each subject's points */
    bool balanced;
    uint32_t *times; /* that each subject counts: once, or as often as drawn */

    double *offsets;                  /* of each subject from the average one */
    double *effects, *effect_weights; /* of each bin */
    double *means, *weights;          /* of each level */
    Arena arena;
} Roster;

static Roster roster_of(const Group *group, CurveNoise noise) {
    Roster roster = {.group = group, .noise = noise};
    Arena *arena = &roster.arena;
    roster.level_of = ARENA_ARRAY(arena, size_t, group->count);
    roster.bin_of = ARENA_ARRAY(arena, size_t, group->count);
    roster.values = ARENA_ARRAY(arena, double, group->count);
    roster.counts = ARENA_ARRAY(arena, double, group->subject_count);
    roster.times = ARENA_ARRAY(arena, uint32_t, group->subject_count);
    for (size_t i = 0, bin_start = 0; i < group->count; i++) {
        const SubjectPoint *point = &group->points[i];
        bool is_new = i == 0 || point->x != point[-1].x;
        if (i == 0 ||
            (is_new && 4 * (i - bin_start) >= group->subject_count && i - bin_start >= 2)) {
            bin_start = i;
            roster.bin_count++;
        }
        roster.level_count += is_new;
        roster.level_of[i] = roster.level_count - 1;
        roster.bin_of[i] = roster.bin_count - 1;
        roster.values[i] = noise_scale(noise, point->y);
        roster.counts[point->subject]++;
        roster.times[point->subject] = 1;
    }
    roster.balanced = group->count == roster.level_count * group->subject_count;
    roster.offsets = ARENA_ARRAY(arena, double, group->subject_count);
    roster.effects = ARENA_ARRAY(arena, double, roster.bin_count);
    roster.effect_weights = ARENA_ARRAY(arena, double, roster.bin_count);
    roster.means = ARENA_ARRAY(arena, double, roster.level_count);
    roster.weights = ARENA_ARRAY(arena, double, roster.level_count);
    return roster;
}

/* The mean, in each class, of the values less their subjects' offsets. */
static void average_classes(const Roster *roster, const size_t *class_of, size_t count,
                            double *means, double *weights) {
    memset(means, 0, count * sizeof *means);
    memset(weights, 0, count * sizeof *weights);
    for (size_t i = 0; i < roster->group->count; i++) {
        size_t subject = roster->group->points[i].subject;
        means[class_of[i]] +=
            roster->times[subject] * (roster->values[i] - roster->offsets[subject]);
        weights[class_of[i]] += roster->times[subject];
    }
    for (size_t i = 0; i < count; i++) {
        means[i] /= fmax(1, weights[i]);
    }
}

/* One sweep of backfitting. Returns the largest change in an offset. */
static double refit_offsets(Roster *roster, double *sums) {
    const Group *group = roster->group;
    average_classes(roster, roster->bin_of, roster->bin_count, roster->effects,
                    roster->effect_weights);
    memset(sums, 0, group->subject_count * sizeof *sums);
    for (size_t i = 0; i < group->count; i++) {
        sums[group->points[i].subject] += roster->values[i] - roster->effects[roster->bin_of[i]];
    }
    double centre = 0, largest = 0;
    for (size_t s = 0; s < group->subject_count; s++) {
        centre += roster->times[s] * sums[s] / roster->counts[s] / (double)group->subject_count;
    }
    for (size_t s = 0; s < group->subject_count; s++) {
        double offset = sums[s] / roster->counts[s] - centre;
        largest = fmax(largest, roster->times[s] ? fabs(offset - roster->offsets[s]) : 0);
        roster->offsets[s] = offset;
    }
    return largest;
}

/* Sets the means, and as their weights the shares of the subjects that they rest on. */
static void find_means(Roster *roster, double tolerance) {
    double *sums = NEW_ARRAY(double, roster->group->subject_count), first = 0;
    for (int sweep = 0; !roster->balanced && sweep < MOST_SWEEPS; sweep++) {
        double change = refit_offsets(roster, sums);
        first = fmax(first, change);
        if (change <= tolerance * first) {
            break;
        }
    }
    free(sums);
    average_classes(roster, roster->level_of, roster->level_count, roster->means, roster->weights);
    for (size_t i = 0; i < roster->level_count; i++) {
        roster->means[i] =
            roster->noise == NOISE_BINOMIAL ? fmax(0, fmin(1, roster->means[i])) : roster->means[i];
        roster->weights[i] *= (double)roster->level_count / (double)roster->group->count;
    }
}

void curves_group_means(const Group *group, CurveNoise noise, double *means) {
    Roster roster = roster_of(group, noise);
    find_means(&roster, 1e-9);
    for (size_t i = 0; i < roster.level_count; i++) {
        means[i] = noise_unscale(noise, roster.means[i]);
    }
    arena_free(&roster.arena);
}

/* ---- Standard errors ---- */

/* A group's means share their subjects, so their residuals say little about the error. The variance
 * is that of each subject's pull on the parameters (the cluster-robust sandwich). A subject pulls
 * at each mean that they have a value in, and at all means through the average level. */
static Covariance sandwich(const Roster *roster, const PointSeries *series,
                           const Linearisation *linear, const Curve *curve) {
    const Group *group = roster->group;
    const Levels *levels = &series->levels;
    double subjects = (double)group->subject_count, through_level[MOST_DIRECTIONS] = {0};
    double(*influence)[MOST_DIRECTIONS] = (double(*)[MOST_DIRECTIONS])NEW_ARRAY(
        double, (levels->count + group->subject_count) * MOST_DIRECTIONS);
    double(*pulls)[MOST_DIRECTIONS] = influence + levels->count;
    for (size_t i = 0; i < levels->count; i++) {
        double to_value =
            (roster->noise == NOISE_LOGNORMAL ? curve_value(curve, levels->x[i]) : 1) /
            levels->unit;
        for (size_t k = 0; k < linear->count; k++) {
            for (size_t m = 0; m < linear->count; m++) {
                influence[i][k] += linear->inverse.of[k][m] * linear->slopes[i][m] *
                                   linear->information[i] * to_value;
            }
            through_level[k] += influence[i][k];
        }
    }
    for (size_t i = 0; i < group->count; i++) {
        size_t level = roster->level_of[i], subject = group->points[i].subject;
        double present = roster->weights[level] * (double)group->count / (double)levels->count;
        for (size_t k = 0; k < linear->count; k++) {
            double centre = present > 1.5
                                ? roster->means[level]
                                : noise_scale(roster->noise, curve_value(curve, levels->x[level]));
            pulls[subject][k] += influence[level][k] *
                                 (roster->values[i] - roster->offsets[subject] - centre) / present;
        }
    }
    Covariance covariance = {0};
    for (size_t s = 0; s < group->subject_count; s++) {
        for (size_t k = 0; k < linear->count; k++) {
            pulls[s][k] += through_level[k] * roster->offsets[s] / subjects;
            for (size_t m = 0; m <= k; m++) {
                covariance.of[m][k] = covariance.of[k][m] +=
                    pulls[s][k] * pulls[s][m] * subjects / (subjects - 1);
            }
        }
    }
    free(influence);
    return covariance;
}

static void add_errors(const Roster *roster, const PointSeries *series, double critical,
                       CurveFit *fit) {
    Linearisation linear = precision_linearise(series, &fit->curve);
    Covariance covariance = sandwich(roster, series, &linear, &fit->curve);
    precision_from_covariance(series, &linear, &covariance, critical, fit);
    free(linear.slopes);
    free(linear.information);
}

/* ---- The bootstrap over subjects ---- */

/* Writes the parameters, then the curve's height at each point of the grid, `stride` apart. */
static void record(const Solution *refit, const CurveFit *fit, double *replicates, size_t stride) {
    double statistics[STATISTIC_COUNT];
    (refit->straight ? curve_limit_parameters : curve_parameters)(&refit->curve, statistics);
    if (refit->end == ENDED_RUNNING_OFF) {
        statistics[CURVE_C] = copysign(INFINITY, statistics[CURVE_C]);
        statistics[CURVE_B] = fit->form == FORM_POWER && refit->curve.origin == 1
                                  ? statistics[CURVE_B]
                                  : copysign(INFINITY, statistics[CURVE_B]);
    }
    for (size_t i = 0; i < CURVE_GRID_POINTS; i++) {
        statistics[CURVE_MOST_PARAMETERS + i] = curve_value(&refit->curve, fit->points[i].x);
    }
    for (size_t k = 0; k < STATISTIC_COUNT; k++) {
        replicates[k * stride] = refit->end == ENDED_NOWHERE ? NAN : statistics[k];
    }
}

/* Plain percentiles are too narrow with few subjects, just as z is beside t. These are widened to
 * match (Hesterberg, 2015), and to hold the estimate. */
static Interval expanded_percentiles(double *replicates, size_t count, size_t subjects,
                                     double estimate) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        replicates[kept] = replicates[i];
        kept += !isnan(replicates[i]);
    }
    if (20 * (count - kept) > count) {
        return interval_undefined("too many resamples have no fit");
    }
    gsl_sort(replicates, 1, kept);
    double tail = gsl_cdf_ugaussian_Q(student_critical(subjects - 1) *
                                      sqrt((double)subjects / ((double)subjects - 1)));
    size_t beyond = (size_t)fmax(0, round(tail * (double)(kept + 1)) - 1);
    return interval_with_ends(fmin(estimate, replicates[beyond]),
                              fmax(estimate, replicates[kept - 1 - beyond]));
}

/* Returns how many levels the drawn subjects reach. */
static size_t draw_means(Roster *roster, Random *random, Levels *levels) {
    bootstrap_draw(random, roster->group->subject_count, roster->times);
    find_means(roster, 1e-3);
    size_t reached = 0;
    for (size_t i = 0; i < levels->count; i++) {
        levels->y[i] = roster->noise == NOISE_LOGNORMAL ? roster->means[i] - log(levels->unit)
                                                        : roster->means[i] / levels->unit;
        levels->y[i] = roster->weights[i] > 0 ? levels->y[i] : 0;
        reached += roster->weights[i] > 0;
    }
    return reached;
}

static void resample_subjects(const PointSeries *series, const Group *group, CurveFit *fit) {
    const CurveOptions *options = series->options;
    size_t resamples = (size_t)options->bootstrap.resamples;
    Roster roster = roster_of(group, options->noise);
    Levels levels = series->levels;
    levels.y = ARENA_ARRAY(&roster.arena, double, levels.count);
    levels.weight = roster.weights;
    Solver *solver = solver_new(fit->form, &levels, options->zero_asymptote);
    double *replicates = arena_alloc(&roster.arena, resamples, STATISTIC_COUNT * sizeof(double));
    Random random = random_from_seed(options->bootstrap.seed);
    for (size_t i = 0; i < resamples; i++) {
        bool enough = draw_means(&roster, &random, &levels) >= series_free_count(series, fit->form);
        Solution refit = enough ? search_near(solver, &levels, &fit->curve) : (Solution){0};
        record(&refit, fit, replicates + i, resamples);
    }
    for (size_t k = options->zero_asymptote; k < CURVE_FORMS[fit->form].parameter_count; k++) {
        if (fit->parameters[k].estimate.defined) {
            fit->parameters[k].estimate.ci95 =
                expanded_percentiles(replicates + k * resamples, resamples, group->subject_count,
                                     fit->parameters[k].estimate.value);
        }
    }
    for (size_t i = 0; i < CURVE_GRID_POINTS; i++) {
        fit->points[i].band =
            expanded_percentiles(replicates + (CURVE_MOST_PARAMETERS + i) * resamples, resamples,
                                 group->subject_count, fit->points[i].y);
    }
    solver_free(solver);
    arena_free(&roster.arena);
}

CurveSet curves_fit_group(const Group *group, const CurveOptions *options, Arena *arena) {
    Roster roster = roster_of(group, options->noise);
    find_means(&roster, 1e-9);
    SubjectPoint *means = ARENA_ARRAY(&roster.arena, SubjectPoint, roster.level_count);
    for (size_t i = 0; i < group->count; i++) {
        size_t level = roster.level_of[i];
        means[level] =
            (SubjectPoint){group->points[i].x, noise_unscale(options->noise, roster.means[level]),
                           .trials = roster.weights[level]};
    }
    PointSeries series = series_start(means, roster.level_count, options);
    series.counted = false;
    CurveSet set = series_fit(&series, arena);
    int best = verdict_best_form(&set, false);
    if (best >= 0) {
        residuals_examine(&series, (CurveForm)best, &set);
    }
    set.trend = trend_of_group(group, options->noise);
    bool resamples =
        options->bootstrap.resamples > 0 && roster.level_count <= MOST_RESAMPLED_LEVELS;
    double critical = options->bootstrap.resamples > 0 && !resamples
                          ? student_critical(group->subject_count - 1)
                          : 0;
    for (CurveFit *fit = set.fits; fit < set.fits + set.fit_count; fit++) {
        if (fit->converged) {
            add_errors(&roster, &series, critical, fit);
        }
        if (fit->converged && resamples) {
            resample_subjects(&series, group, fit);
        }
    }
    arena_free(&series.scratch);
    arena_free(&roster.arena);
    return set;
}
