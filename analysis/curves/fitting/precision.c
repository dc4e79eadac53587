/* How well the data fix a curve: standard errors, bands, intervals and held-out error.
 *
 * One series' intervals are profile intervals (Bates & Watts, 1988, chapter 6): every value at
 * which a refit of the other parameters is not significantly worse. Unlike resampled residuals,
 * they hold their level with few points and next to a bound. */
#include "analysis/curves/fitting/series.h"

#include "analysis/stats/distribution.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_multifit_nlinear.h>
#include <gsl/gsl_roots.h>

enum { MOST_FOLDS = 10, LONG_SERIES = 200, MOST_WIDENINGS = 14, MOST_CHANGES_PROFILED = 200 };

/* The 95% point of the likelihood ratio for the place of a change (Hansen, 2000), over that of
 * chi-square on one degree of freedom. */
static const double CHANGE_CRITICAL_RATIO = 7.35 / 3.84;

/* ---- The linear approximation ---- */

/* The curve a little way to each side along one direction. Returns the distance between them. */
static double straddle(const PointSeries *series, const Curve *curve, size_t direction,
                       Curve *sides) {
    size_t coordinates = curve->form < FORM_APEX ? 1 : 2;
    double at[MOST_COORDINATES];
    curve_to_coordinates(curve, &series->levels, at);
    double step = direction < coordinates ? 1e-5 * (0.1 + fabs(at[direction]))
                                          : 1e-3 * (fabs(curve->height) + 1e-9);
    for (int side = 0; side <= 1; side++) {
        double shift = side ? step : -step, moved[] = {at[0], at[1]};
        sides[side] = *curve;
        if (direction < coordinates) {
            moved[direction] += shift;
            curve_from_coordinates(&sides[side], &series->levels, moved);
        } else {
            sides[side].level += shift;
            sides[side].height += direction == coordinates ? shift : 0;
        }
    }
    return 2 * step;
}

/* Columns are scaled to one length first, so that the test of rank is fair to each. */
static bool invert_information(const PointSeries *series, Linearisation *linear) {
    gsl_matrix *jacobian = gsl_matrix_alloc(series->levels.count, linear->count);
    double lengths[MOST_DIRECTIONS] = {0};
    bool regular = true;
    for (size_t k = 0; k < linear->count; k++) {
        gsl_vector_view column = gsl_matrix_column(jacobian, k);
        for (size_t i = 0; i < series->levels.count; i++) {
            gsl_vector_set(&column.vector, i, sqrt(linear->information[i]) * linear->slopes[i][k]);
        }
        lengths[k] = gsl_blas_dnrm2(&column.vector);
        regular =
            regular && isnormal(lengths[k]) && !gsl_vector_scale(&column.vector, 1 / lengths[k]);
    }
    gsl_matrix_view inverse = gsl_matrix_view_array_with_tda(linear->inverse.of[0], linear->count,
                                                             linear->count, MOST_DIRECTIONS);
    regular = regular && gsl_multifit_nlinear_covar(jacobian, 1e-9, &inverse.matrix) == GSL_SUCCESS;
    for (size_t k = 0; regular && k < linear->count; k++) {
        regular = linear->inverse.of[k][k] > 0;
        for (size_t m = 0; m < linear->count; m++) {
            linear->inverse.of[k][m] /= lengths[k] * lengths[m];
        }
    }
    gsl_matrix_free(jacobian);
    return regular;
}

Linearisation precision_linearise(const PointSeries *series, const Curve *curve) {
    const Levels *levels = &series->levels;
    Linearisation linear = {.count = (curve->form < FORM_APEX ? 3U : 4U) -
                                     series->options->zero_asymptote,
                            .information = NEW_ARRAY(double, levels->count)};
    linear.slopes = (double(*)[MOST_DIRECTIONS])NEW_ARRAY(double, levels->count *MOST_DIRECTIONS);
    for (size_t k = 0; k < linear.count; k++) {
        Curve sides[2];
        double distance = straddle(series, curve, k, sides) * levels->unit;
        for (size_t i = 0; i < levels->count; i++) {
            linear.slopes[i][k] =
                (curve_value(&sides[1], levels->x[i]) - curve_value(&sides[0], levels->x[i])) /
                distance;
        }
    }
    for (size_t i = 0; i < levels->count; i++) {
        linear.information[i] =
            levels->weight[i] *
            noise_information(levels->noise, curve_value(curve, levels->x[i]) / levels->unit);
    }
    linear.regular = invert_information(series, &linear);
    return linear;
}

/* The gradient is scaled down first, since its square may be beyond the range of numbers. */
static double standard_error(const Covariance *covariance, const double *gradient) {
    double largest = 0, variance = 0;
    for (size_t k = 0; k < MOST_DIRECTIONS; k++) {
        largest = fmax(largest, fabs(gradient[k]));
    }
    for (size_t k = 0; largest > 0 && k < MOST_DIRECTIONS; k++) {
        for (size_t m = 0; m < MOST_DIRECTIONS; m++) {
            variance += gradient[k] / largest * covariance->of[k][m] * (gradient[m] / largest);
        }
    }
    return largest * sqrt(variance < 0 ? 0 : variance);
}

/* It is symmetric in log y or in the log odds, and so stays within what the noise allows. */
static Interval band_around(CurveNoise noise, double y, double margin) {
    if (noise == NOISE_NORMAL) {
        return interval_of(y - margin, y + margin);
    }
    y = noise_confine(noise, y);
    double factor = exp(fmin(30, margin / (y * (noise == NOISE_BINOMIAL ? 1 - y : 1))));
    return noise == NOISE_LOGNORMAL
               ? interval_of(y / factor, y * factor)
               : interval_of(y / (y + (1 - y) * factor), y / (y + (1 - y) / factor));
}

static Bounds range_of(const PointSeries *series, CurveForm form, size_t parameter) {
    bool is_signed = parameter == CURVE_B ||
                     (parameter == CURVE_D && form_has_change_point(form)) ||
                     (parameter >= CURVE_C && form_may_grow(form, series->options->zero_asymptote));
    return (Bounds){is_signed ? -INFINITY : 0,
                    parameter == CURVE_A && series->levels.noise == NOISE_BINOMIAL ? 1 : INFINITY};
}

void precision_from_covariance(const PointSeries *series, const Linearisation *linear,
                               const Covariance *covariance, double critical, CurveFit *fit) {
    double gradients[CURVE_MOST_PARAMETERS][MOST_DIRECTIONS] = {0},
           slopes[CURVE_GRID_POINTS][MOST_DIRECTIONS] = {0};
    for (size_t k = 0; k < linear->count; k++) {
        Curve sides[2];
        double distance = straddle(series, &fit->curve, k, sides), below[CURVE_MOST_PARAMETERS],
               above[CURVE_MOST_PARAMETERS];
        curve_parameters(&sides[0], below);
        curve_parameters(&sides[1], above);
        for (size_t p = 0; p < CURVE_MOST_PARAMETERS; p++) {
            gradients[p][k] = (above[p] - below[p]) / distance;
        }
        for (size_t i = 0; fit->points && i < CURVE_GRID_POINTS; i++) {
            slopes[i][k] = (curve_value(&sides[1], fit->points[i].x) -
                            curve_value(&sides[0], fit->points[i].x)) /
                           distance;
        }
    }
    for (size_t p = 0; p < CURVE_FORMS[fit->form].parameter_count; p++) {
        Quantity *estimate = &fit->parameters[p].estimate;
        Quantity error = fit->parameters[p].standard_error =
            p == CURVE_A && series->options->zero_asymptote ? quantity_undefined("a is fixed at 0")
            : p == CURVE_K       ? quantity_undefined("a change point has an interval only")
            : !estimate->defined ? *estimate
            : !linear->regular   ? quantity_undefined("the data do not separate the parameters")
                                 : quantity_of(standard_error(covariance, gradients[p]));
        if (critical > 0 && error.defined) {
            Bounds range = range_of(series, fit->form, p);
            estimate->ci95 =
                interval_of(fmax(range.low, estimate->value - critical * error.value),
                            fmin(range.high, estimate->value + critical * error.value));
        }
    }
    for (size_t i = 0; critical > 0 && linear->regular && fit->points && i < CURVE_GRID_POINTS;
         i++) {
        fit->points[i].band = band_around(series->levels.noise, fit->points[i].y,
                                          critical * standard_error(covariance, slopes[i]));
    }
}

/* ---- Profiles ---- */

typedef struct {
    Solver *solver;
    size_t parameter;
    const Solution *best;
    Curve inside;     /* the farthest refit so far that was within the interval */
    double allowance; /* the rise in deviance at the interval's ends */
    Solution latest;
    double latest_excess;
} Profile;

/* Below 0 within the interval, and nearly linear in the value. */
static double excess_at(double value, void *context) {
    Profile *profile = context;
    Solution refit =
        solver_descend_holding(profile->solver, &profile->inside, profile->parameter, value);
    double rise = refit.end == ENDED_NOWHERE ? INFINITY : refit.deviance - profile->best->deviance;
    double excess = fmin(5, sqrt(fmax(0, rise) / profile->allowance) - 1);
    if (excess < 0 && refit.end == ENDED_AT_REST) {
        profile->inside = refit.curve;
    }
    profile->latest = refit;
    return profile->latest_excess = excess;
}

static double find_crossing(Profile *profile, double inside, double outside) {
    gsl_root_fsolver *root = gsl_root_fsolver_alloc(gsl_root_fsolver_brent);
    gsl_function function = {excess_at, profile};
    double crossing = outside;
    bool going = gsl_root_fsolver_set(root, &function, fmin(inside, outside),
                                      fmax(inside, outside)) == GSL_SUCCESS;
    for (int i = 0; going && i < 50; i++) {
        going = gsl_root_fsolver_iterate(root) == GSL_SUCCESS &&
                fabs(profile->latest_excess) > 1e-4 &&
                gsl_root_test_interval(gsl_root_fsolver_x_lower(root),
                                       gsl_root_fsolver_x_upper(root), 0, 1e-7) == GSL_CONTINUE;
        crossing = gsl_root_fsolver_root(root);
    }
    gsl_root_fsolver_free(root);
    return crossing;
}

/* Where only the least rate stops a and b, nothing in the data does. */
static double find_end(Profile *profile, double estimate, double step, double bound) {
    profile->inside = profile->best->curve;
    double inside = estimate;
    for (int i = 0; i < MOST_WIDENINGS && inside != bound; i++) {
        double next = step > 0 ? fmin(bound, inside + step) : fmax(bound, inside + step);
        if (excess_at(next, profile) > 0) {
            double end = find_crossing(profile, inside, next);
            bool is_open = profile->parameter < CURVE_C && profile->latest.straight &&
                           fabs(end) > 20 * profile->best->curve.unit && fabs(end) > fabs(estimate);
            return is_open ? bound : end;
        }
        inside = next;
        step *= 3;
    }
    return bound;
}

static Interval profile_interval(const PointSeries *series, Profile *profile,
                                 const CurveParameter *parameter) {
    const Curve *curve = &profile->best->curve;
    double estimate = parameter->estimate.value;
    Curve typical = *curve;
    curve_from_coordinates(&typical, &series->levels, (double[]){1, 1});
    const double scales[] = {curve->unit, curve_b_per_height(curve), typical.c, typical.d};
    double step = fabs(estimate) / 2 + scales[profile->parameter] / 4;
    if (parameter->standard_error.defined) {
        step = fmax(step * 1e-4, fmin(step, 2.5 * parameter->standard_error.value));
    }
    Bounds range = range_of(series, curve->form, profile->parameter);
    double low = find_end(profile, estimate, -step, range.low),
           high = find_end(profile, estimate, step, range.high);
    return interval_with_ends(low, high);
}

/* From the first to the last place at which a change fits nearly as well. */
static Interval profile_change(const PointSeries *series, const Profile *profile) {
    const Levels *levels = &series->levels;
    size_t indices[MOST_CHANGES_PROFILED];
    size_t count = search_change_levels(levels, MOST_CHANGES_PROFILED, indices);
    size_t skipped = count + 3 < levels->count; /* the places between those tried may do too */
    Curve curve = profile->best->curve;
    double best = curve.k, low = best, high = best;
    for (size_t i = 0; i < count; i++) {
        curve.k = levels->x[indices[i]];
        Solution refit = solver_descend(profile->solver, &curve, false);
        bool within = refit.end != ENDED_NOWHERE && refit.deviance - profile->best->deviance <=
                                                        CHANGE_CRITICAL_RATIO * profile->allowance;
        double before = levels->x[indices[i - (i > 0) * skipped]],
               after = levels->x[indices[i + (i + 1 < count) * skipped]];
        low = within                             ? fmin(low, before)
              : curve.k > best && before <= best ? fmin(low, before)
                                                 : low;
        high = within                            ? fmax(high, after)
               : curve.k < best && after >= best ? fmax(high, after)
                                                 : high;
    }
    return interval_of(low, high);
}

static void add_profiles(const PointSeries *series, double allowance, CurveFit *fit) {
    Profile profile = {solver_new(fit->form, &series->levels, series->options->zero_asymptote),
                       .best = &series->solutions[fit->form], .allowance = allowance};
    for (size_t p = series->options->zero_asymptote; p < CURVE_FORMS[fit->form].parameter_count;
         p++) {
        Quantity *estimate = &fit->parameters[p].estimate;
        profile.parameter = p;
        if (estimate->defined) {
            estimate->ci95 =
                series_is_exact(series, fit->form) ? interval_of(estimate->value, estimate->value)
                : p == CURVE_K                     ? profile_change(series, &profile)
                               : profile_interval(series, &profile, &fit->parameters[p]);
        }
    }
    solver_free(profile.solver);
}

void precision_of_series(const PointSeries *series, double inflation, CurveFit *fit) {
    double variance = series_dispersion(series, fit->form);
    double critical = !series->options->bootstrap.resamples ? 0
                      : series->counted
                          ? normal_critical()
                          : student_critical(series->n - series_free_count(series, fit->form));
    critical *= sqrt(inflation);
    Linearisation linear = precision_linearise(series, &fit->curve);
    Covariance covariance = {0};
    for (size_t k = 0; k < MOST_DIRECTIONS; k++) {
        for (size_t m = 0; m < MOST_DIRECTIONS; m++) {
            covariance.of[k][m] = linear.inverse.of[k][m] * variance;
        }
    }
    precision_from_covariance(series, &linear, &covariance, critical, fit);
    free(linear.slopes);
    free(linear.information);
    if (critical > 0) {
        add_profiles(series, variance * critical * critical, fit);
    }
}

/* ---- Held-out error ---- */

/* The first x is never left out: every form would have to guess it, and wildly. */
double precision_held_out(const PointSeries *series, CurveForm form) {
    const Levels *all = &series->levels;
    size_t folds = all->count > LONG_SERIES  ? 2
                   : all->count > MOST_FOLDS ? MOST_FOLDS
                                             : all->count - 1;
    if (all->count < series_free_count(series, form) + 2) {
        return NAN;
    }
    Levels kept = *all;
    kept.weight = NEW_ARRAY(double, all->count);
    Solver *solver = solver_new(form, &kept, series->options->zero_asymptote);
    double deviance = 0, count = 0;
    for (size_t fold = 0; fold < folds; fold++) {
        for (size_t i = 0; i < all->count; i++) {
            kept.weight[i] = i > 0 && i % folds == fold ? 0 : all->weight[i];
        }
        Solution refit = search_near(solver, &kept, &series->solutions[form].curve);
        for (size_t i = 0, level = 0; i < series->n; i++) {
            const SubjectPoint *point = &series->points[i];
            level += point->x != all->x[level];
            if (kept.weight[level] == 0) {
                double value = refit.end == ENDED_NOWHERE
                                   ? NAN
                                   : curve_value(&refit.curve, point->x) / all->unit;
                deviance +=
                    isnan(value)
                        ? NAN
                        : weight_of(point) *
                              noise_loss(all->noise, noise_scale(all->noise, point->y / all->unit),
                                         value)
                                  .deviance;
                count += weight_of(point);
            }
        }
    }
    solver_free(solver);
    free(kept.weight);
    return sqrt(deviance / count) * (all->noise == NOISE_NORMAL ? all->unit : 1);
}
