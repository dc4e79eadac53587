/* Takes one series through the search for each form, and says what came of it. Criteria and weights
 * follow Burnham & Anderson (2002), sections 2.2, 2.4 and 2.9. */
#include "analysis/curves/fitting/series.h"

#include "analysis/stats/summary.h"

#include <float.h>
#include <gsl/gsl_cdf.h>

/* Residuals below this share of the values' spread are rounding error. The criteria take them as
 * equal, so that of two exact fits the simpler wins. */
static const double EXACT = 1e-8;

/* A change point can absorb the outliers that show a noise to be wrong, by about this much. */
static const double CLOSE_MISFIT = 10;

int subject_point_order(const void *first, const void *second) {
    const SubjectPoint *a = first, *b = second;
    return a->x != b->x               ? (a->x > b->x) - (a->x < b->x)
           : a->subject != b->subject ? (a->subject > b->subject) - (a->subject < b->subject)
                                      : (a->y > b->y) - (a->y < b->y);
}

const CurveFit *curve_fit_of(const CurveSet *set, int form) {
    for (size_t i = 0; i < set->fit_count; i++) {
        if ((int)set->fits[i].form == form) {
            return &set->fits[i];
        }
    }
    return NULL;
}

CurveParameter curve_parameter(const CurveFit *fit, size_t index) {
    Quantity none = quantity_undefined(fit->why ? fit->why : "the form has no such parameter");
    return fit->parameters && index < CURVE_FORMS[fit->form].parameter_count
               ? fit->parameters[index]
               : (CurveParameter){none, none};
}

/* ---- Preparing ---- */

Levels levels_gather(const SubjectPoint *points, size_t count, CurveNoise noise, double unit,
                     Arena *arena) {
    Levels levels = {noise, noise == NOISE_BINOMIAL ? 1 : fmax(unit, DBL_MIN),
                     .x = ARENA_ARRAY(arena, double, count), .y = ARENA_ARRAY(arena, double, count),
                     .weight = ARENA_ARRAY(arena, double, count)};
    for (size_t i = 0; unit == 0 && i < count; i++) {
        levels.unit = fmax(levels.unit, fabs(points[i].y));
    }
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t level = levels.count++;
        levels.x[level] = points[first].x;
        for (; end < count && points[end].x == points[first].x; end++) {
            double y = noise_scale(noise, points[end].y / levels.unit),
                   weight = weight_of(&points[end]);
            levels.weight[level] += weight;
            levels.y[level] += (y - levels.y[level]) * (weight / levels.weight[level]);
        }
        for (size_t i = first; end > first + 1 && i < end; i++) {
            levels.scatter += weight_of(&points[i]) *
                              noise_loss(noise, noise_scale(noise, points[i].y / levels.unit),
                                         noise_unscale(noise, levels.y[level]))
                                  .deviance;
        }
    }
    return levels;
}

PointSeries series_start(const SubjectPoint *points, size_t count, const CurveOptions *options) {
    PointSeries series = {points, count, .options = options,
                          .counted = options->noise == NOISE_BINOMIAL};
    series.levels = levels_gather(points, count, options->noise, 0, &series.scratch);
    const Levels *levels = &series.levels;
    double mean = 0, weight = 0;
    for (size_t i = 0; i < levels->count; i++) {
        weight += levels->weight[i];
        mean += (levels->y[i] - mean) * (levels->weight[i] / weight);
    }
    series.flat_deviance = levels->scatter;
    double *values = ARENA_ARRAY(&series.scratch, double, levels->count);
    for (size_t i = 0; i < levels->count; i++) {
        values[i] = noise_unscale(levels->noise, levels->y[i]);
        series.flat_deviance +=
            levels->weight[i] *
            noise_loss(levels->noise, levels->y[i], noise_unscale(levels->noise, mean)).deviance;
    }
    for (size_t i = 0; i < count; i++) {
        series.counted &= points[i].trials > 0;
    }
    series.constant = levels->count > 1 && summary_is_constant(values, levels->count);
    return series;
}

size_t series_free_count(const PointSeries *series, CurveForm form) {
    return CURVE_FORMS[form].parameter_count - series->options->zero_asymptote;
}

const char *series_why_not_fitted(const PointSeries *series, CurveForm form, Arena *arena) {
    const Levels *levels = &series->levels;
    size_t needed = series_free_count(series, form);
    if (series->n <= needed) {
        return arena_format(arena, "too few points: it needs %zu and has %zu", needed + 1,
                            series->n);
    }
    if (levels->count < needed) {
        return arena_format(arena, "too few points: it needs %zu distinct x and has %zu", needed,
                            levels->count);
    }
    if (series->constant) {
        return "the values do not change with x";
    }
    if (levels->x[0] <= 0 && (form == FORM_APEX || curve_blank(form, levels).of_log_x)) {
        return "a power of x needs every x to be above 0";
    }
    return isfinite(levels->x[levels->count - 1] - levels->x[0]) ? NULL
                                                                 : "x spans too wide a range";
}

/* ---- Criteria ---- */

static double rounding_deviance(const PointSeries *series) {
    double rounding = 16 * DBL_EPSILON;
    return EXACT * EXACT * series->flat_deviance + (double)series->n * rounding * rounding;
}

bool series_is_exact(const PointSeries *series, CurveForm form) {
    return series->solutions[form].deviance <= rounding_deviance(series);
}

static double pearson_squares(const PointSeries *series, CurveForm form) {
    double sum = 0;
    for (const SubjectPoint *point = series->points; point < series->points + series->n; point++) {
        double residual = noise_residual(NOISE_BINOMIAL, point->y,
                                         curve_value(&series->solutions[form].curve, point->x));
        sum += weight_of(point) * residual * residual;
    }
    return sum;
}

double series_dispersion(const PointSeries *series, CurveForm form) {
    double df = (double)(series->n - series_free_count(series, form));
    return series->counted                          ? 1
           : series->levels.noise == NOISE_BINOMIAL ? pearson_squares(series, form) / df
                                                    : series->solutions[form].deviance / df;
}

/* Counts that scatter more than binomial ones are treated as proportions of unknown numbers. Single
 * trials cannot show that. */
static bool is_overdispersed(const PointSeries *series, const CurveSet *set) {
    const CurveFit *best = NULL;
    for (const CurveFit *fit = set->fits; fit < set->fits + set->fit_count; fit++) {
        best = fit->fitted && (!best || fit->rss < best->rss) ? fit : best;
    }
    bool several = false;
    for (size_t i = 0; i < series->n; i++) {
        several |= series->points[i].trials > 1;
    }
    return best && several &&
           gsl_cdf_chisq_Q(pearson_squares(series, best->form),
                           (double)(series->n - series_free_count(series, best->form))) <
               CURVE_SIGNIFICANT;
}

/* -2 log likelihood, less what all forms share. It holds for data of any scale. */
static double misfit_of(const PointSeries *series, CurveForm form) {
    double n = (double)series->n,
           deviance = fmax(series->solutions[form].deviance, rounding_deviance(series));
    return series->counted
               ? deviance
               : n * (log(deviance / n) +
                      (series->levels.noise == NOISE_NORMAL ? 2 * log(series->levels.unit) : 0));
}

static double aicc_of(const PointSeries *series, CurveForm form) {
    double n = (double)series->n, k = (double)series_free_count(series, form) + !series->counted;
    return series->solutions[form].end != ENDED_NOWHERE &&
                   series->n >= series_free_count(series, form) + 3
               ? misfit_of(series, form) + 2 * k + 2 * k * (k + 1) / (n - k - 1)
               : NAN;
}

static void add_weights(CurveSet *set, bool of_bic) {
    double lowest = INFINITY, total = 0;
    size_t count = 0;
    for (int pass = 0; pass < 3; pass++) {
        for (CurveFit *fit = set->fits; fit < set->fits + set->fit_count; fit++) {
            double criterion = of_bic ? fit->bic : fit->aicc;
            if (pass == 0) {
                lowest = fmin(lowest, criterion);
                count += !isnan(criterion);
            } else if (pass == 1) {
                total += isnan(criterion) ? 0 : exp((lowest - criterion) / 2);
            } else {
                *(of_bic ? &fit->bic_weight : &fit->aicc_weight) =
                    count < 2 ? NAN : exp((lowest - criterion) / 2) / total;
            }
        }
    }
}

/* The misfit as a density of y itself. A proportion's is that of normal noise with a binomial
 * variance. */
static double comparable_misfit(const PointSeries *series, CurveForm form) {
    double n = (double)series->n, jacobian = 0, squares = DBL_MIN;
    for (const SubjectPoint *point = series->points; point < series->points + series->n; point++) {
        if (series->levels.noise == NOISE_LOGNORMAL) {
            jacobian += 2 * log(point->y);
        } else if (series->levels.noise == NOISE_BINOMIAL) {
            double value = curve_value(&series->solutions[form].curve, point->x);
            double variance = fmax(0.02, value * (1 - value));
            jacobian += log(variance);
            squares += (point->y - value) * (point->y - value) / variance;
        }
    }
    return jacobian + (series->levels.noise == NOISE_BINOMIAL ? n * log(squares / n)
                                                              : misfit_of(series, form));
}

/* A form that ran off has no parameters, but it still stands as a rival. */
static Standings find_standings(const PointSeries *series) {
    Standings standings = {.misfit = NAN};
    double lowest = INFINITY;
    CurveForm best = FORM_COUNT;
    for (CurveForm form = 0; form < FORM_COUNT; form++) {
        best = aicc_of(series, form) < lowest ? form : best;
        lowest = fmin(lowest, aicc_of(series, form));
    }
    for (CurveForm form = 0; form < FORM_COUNT; form++) {
        standings.scores[form] = (float)(aicc_of(series, form) - lowest);
    }
    if (best < FORM_COUNT && !series_is_exact(series, best)) {
        standings.misfit = comparable_misfit(series, best);
    }
    return standings;
}

/* ---- Describing a fit ---- */

static void add_estimates(CurveFit *fit, bool zero_asymptote, Arena *arena) {
    double values[CURVE_MOST_PARAMETERS];
    curve_parameters(&fit->curve, values);
    fit->at_bound = !zero_asymptote && values[CURVE_A] == 0;
    fit->parameters = ARENA_ARRAY(arena, CurveParameter, CURVE_FORMS[fit->form].parameter_count);
    for (size_t k = 0; k < CURVE_FORMS[fit->form].parameter_count; k++) {
        fit->parameters[k].estimate = quantity_of(values[k]);
    }
    if (!isnormal(values[CURVE_B]) && fit->curve.height != 0) {
        fit->parameters[CURVE_B].estimate =
            quantity_undefined("b is beyond the range of numbers: count x from near 1");
    }
}

static void describe_fit(const PointSeries *series, CurveFit *fit, Arena *arena) {
    const Solution *solution = &series->solutions[fit->form];
    const Curve *curve = &solution->curve;
    double first = series->levels.x[0], last = series->levels.x[series->levels.count - 1];
    fit->straight = solution->straight;
    fit->turns =
        fit->form == FORM_APEX && -curve->d / curve->c > first && -curve->d / curve->c < last;
    fit->direction = curve_value(curve, last) > curve_value(curve, first) ? 1 : -1;
    fit->r_squared = 1 - solution->deviance / series->flat_deviance;
    fit->aicc = aicc_of(series, fit->form);
    fit->bic =
        misfit_of(series, fit->form) +
        ((double)series_free_count(series, fit->form) + !series->counted) * log((double)series->n);
    add_estimates(fit, series->options->zero_asymptote, arena);
    double crowding =
        fmax(1, log((double)series->levels.count) /
                    log(CURVE_GRID_POINTS)); /* so that the first step is no longer than one of x */
    fit->points =
        series->options->in_group ? NULL : ARENA_ARRAY(arena, CurvePoint, CURVE_GRID_POINTS);
    for (size_t i = 0; fit->points && i < CURVE_GRID_POINTS; i++) {
        double x =
            i + 1 == CURVE_GRID_POINTS
                ? last
                : first + (last - first) * pow((double)i / (CURVE_GRID_POINTS - 1), crowding);
        fit->points[i] = (CurvePoint){.x = x, .y = curve_value(curve, x)};
    }
}

/* ---- Fitting ---- */

/* A solution of the same series under another noise, if there is one, is the only start. */
static CurveFit search_fit(PointSeries *series, CurveForm form, const Solution *known,
                           Arena *arena) {
    CurveFit fit = {form,
                    .why = series_why_not_fitted(series, form, arena),
                    .r_squared = NAN,
                    .aicc = NAN,
                    .bic = NAN,
                    .held_out = NAN};
    if (fit.why) {
        return fit;
    }
    const Levels *levels = &series->levels;
    Solution *solution = &series->solutions[form];
    if (known && known->end == ENDED_AT_REST) {
        Solver *solver = solver_new(form, levels, series->options->zero_asymptote);
        Curve start = known->curve;
        start.unit = levels->unit;
        *solution = search_near(solver, levels, &start);
        solver_free(solver);
    } else {
        *solution = search_form(form, levels, series->options->zero_asymptote, series->solutions);
    }
    fit.fitted = solution->end != ENDED_NOWHERE;
    fit.converged = solution->end == ENDED_AT_REST;
    fit.why =
        fit.converged ? NULL
        : fit.fitted
            ? "no convergence: the rate grows without bound, towards a flat line with a jump in it"
            : "no convergence from any start";
    fit.curve = solution->curve;
    fit.rss =
        solution->deviance * (levels->noise == NOISE_NORMAL ? levels->unit * levels->unit : 1);
    return fit;
}

static CurveSet search_forms(PointSeries *series, const Solution *known, Arena *arena) {
    unsigned forms = series->options->further_forms | ((1U << USUAL_FORM_COUNT) - 1);
    CurveSet set = {series->n, series->levels.noise,
                    ARENA_ARRAY(arena, CurveFit, (size_t)__builtin_popcount(forms)),
                    .constant = series->constant, .likelier_noise = series->levels.noise};
    for (CurveForm form = 0; form < FORM_COUNT; form++) {
        if (forms >> form & 1) {
            set.fits[set.fit_count++] =
                search_fit(series, form, known ? &known[form] : NULL, arena);
        }
    }
    set.overdispersed = series->counted && is_overdispersed(series, &set);
    series->counted &= !set.overdispersed;
    for (CurveNoise noise = 0; noise < NOISE_COUNT; noise++) {
        set.standings[noise] =
            noise == set.noise ? find_standings(series) : (Standings){.misfit = NAN};
    }
    return set;
}

CurveSet series_fit(PointSeries *series, Arena *arena) {
    CurveSet set = search_forms(series, NULL, arena);
    for (size_t i = 0; i < set.fit_count; i++) {
        if (set.fits[i].fitted && series->options->held_out) {
            set.fits[i].held_out = precision_held_out(series, set.fits[i].form);
        }
        if (set.fits[i].converged) {
            describe_fit(series, &set.fits[i], arena);
        }
    }
    add_weights(&set, false);
    add_weights(&set, true);
    return set;
}

static Quantity test_change_point(const PointSeries *series, const CurveSet *set) {
    int smooth = verdict_best_form(set, false);
    return series->options->further_forms & (1U << FORM_JUMP | 1U << FORM_RESTART)
               ? residuals_test_change_point(series,
                                             smooth < 0 ? FORM_EXPONENTIAL : (CurveForm)smooth)
               : (Quantity){0};
}

/* Least squares is the default, not a choice, so each other noise that the values allow is tried.
 * A change point must stand under one that comes close too. */
static void try_other_noises(const PointSeries *series, CurveSet *set) {
    bool allowed[NOISE_COUNT] = {false, true, true}, binary = true;
    for (const SubjectPoint *point = series->points; point < series->points + series->n; point++) {
        allowed[NOISE_LOGNORMAL] &= point->y > 0;
        allowed[NOISE_BINOMIAL] &= point->y >= 0 && point->y <= 1;
        binary &= point->y == 0 || point->y == 1;
    }
    for (CurveNoise noise = 0; noise < NOISE_COUNT && !isnan(set->standings[set->noise].misfit);
         noise++) {
        if (allowed[noise]) {
            CurveOptions options = *series->options;
            options.noise = noise;
            PointSeries other = series_start(series->points, series->n, &options);
            other.counted = binary;
            set->standings[noise] =
                search_forms(&other, series->solutions, &other.scratch).standings[noise];
            /* Values that are all 0 or 1 are binomial, whatever the fits. */
            set->standings[noise].misfit =
                binary ? set->standings[set->noise].misfit - 100 : set->standings[noise].misfit;
            if (set->standings[noise].misfit < set->standings[set->noise].misfit + CLOSE_MISFIT &&
                set->change_point_p.defined && set->change_point_p.value < CURVE_SIGNIFICANT) {
                set->change_point_p.value =
                    fmax(set->change_point_p.value, test_change_point(&other, set).value);
            }
            arena_free(&other.scratch);
        }
    }
}

static void test_assumptions(const PointSeries *series, CurveSet *set) {
    set->change_point_p = test_change_point(series, set);
    if (set->noise == NOISE_NORMAL) {
        try_other_noises(series, set);
    }
    int best = verdict_best_form(set, set->change_point_p.defined &&
                                          set->change_point_p.value < CURVE_SIGNIFICANT);
    if (best >= 0 || set->fits[FORM_EXPONENTIAL].fitted) {
        residuals_examine(series, best < 0 ? FORM_EXPONENTIAL : (CurveForm)best, set);
    }
    set->trend = trend_of_series(series, residuals_inflation(set->serial));
}

CurveSet curves_fit(const SubjectPoint *points, size_t count, const CurveOptions *options,
                    Arena *arena) {
    PointSeries series = series_start(points, count, options);
    CurveSet set = series_fit(&series, arena);
    test_assumptions(&series, &set);
    verdict_of_series(&set);
    for (size_t i = 0; i < set.fit_count; i++) {
        if (set.fits[i].converged) {
            precision_of_series(&series, residuals_inflation(set.serial), &set.fits[i]);
        }
    }
    arena_free(&series.scratch);
    return set;
}
