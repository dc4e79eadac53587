/* Descends by GSL's Levenberg-Marquardt method on the roots of the levels' deviances.
 *
 * GSL knows no bounds, so a position beyond one counts as on it. There the Jacobian's column is
 * zero unless the deviance falls inwards, and a descent that ends outside starts again from the
 * bound. */
#include "analysis/curves/fitting/solver.h"

#include "analysis/stats/distribution.h"

#include <gsl/gsl_multifit_nlinear.h>

enum { MOST_ITERATIONS = 150, MOST_RESTARTS = 3 };

/* Shares of the deviance by which a step must lower it. */
static const double PRECISE = 1e-14, ENOUGH = 1e-6, ROUGH = 1e-2;

/* As the rate nears 0 the curve nears a line, and a and b grow without bound. It stops here. */
static const double LEAST_RATE = 0.01;

/* A point at which g is below this share of its peak no longer affects the rate. */
static const double NEGLIGIBLE = 1e-6;

/* Prior practice, in spans of x, and the logarithm of a delay. */
static const double MOST_PRIOR_PRACTICE = 10, MOST_DELAY = 600;

struct Solver {
    const Levels *levels;
    bool may_grow;
    size_t dimensions;
    Progression *progressions;
    double *slopes, *change; /* of each residual by its value; of each value by a coordinate */
    LinearPart linear;

    Bounds bounds[MOST_COORDINATES];
    double held_b; /* or NAN */
    double tolerance;
    double position[MOST_COORDINATES];
    Curve curve; /* at that position */
    gsl_multifit_nlinear_workspace *workspace;
    Arena arena;
};

/* ---- Coordinates ---- */

bool form_may_grow(CurveForm form, bool zero_asymptote) {
    return zero_asymptote && form <= FORM_APEX;
}

Curve curve_blank(CurveForm form, const Levels *levels) {
    bool of_log_x = form == FORM_POWER || form == FORM_PRIOR_PRACTICE || form == FORM_DELAYED_POWER;
    return (Curve){form, of_log_x, .origin = levels->x[0], .unit = levels->unit};
}

static Progression span_of(const Levels *levels) {
    return curve_progression(levels->x[0], levels->x[levels->count - 1]);
}

static double scale_of_d(CurveForm form, const Levels *levels) {
    return form == FORM_APEX             ? span_of(levels).log
           : form == FORM_PRIOR_PRACTICE ? 1 / span_of(levels).linear
                                         : 1 / levels->unit;
}

void curve_to_coordinates(const Curve *curve, const Levels *levels, double *coordinates) {
    Progression span = span_of(levels);
    coordinates[0] = curve->c * (curve->of_log_x ? span.log : span.linear);
    coordinates[1] =
        form_is_delayed(curve->form) ? log1p(curve->d) : curve->d * scale_of_d(curve->form, levels);
}

void curve_from_coordinates(Curve *curve, const Levels *levels, const double *coordinates) {
    Progression span = span_of(levels);
    curve->c = coordinates[0] / (curve->of_log_x ? span.log : span.linear);
    curve->d = form_is_delayed(curve->form) ? expm1(coordinates[1])
                                            : coordinates[1] / scale_of_d(curve->form, levels);
}

static void set_bounds(Solver *solver, CurveForm form) {
    const double vast = 1e9;
    double least = solver->may_grow ? -vast : 0;
    solver->bounds[0] = (Bounds){solver->may_grow || form == FORM_APEX ? least : LEAST_RATE, vast};
    solver->bounds[1] = form == FORM_APEX             ? (Bounds){least, vast}
                        : form == FORM_PRIOR_PRACTICE ? (Bounds){0, MOST_PRIOR_PRACTICE}
                        : form_is_delayed(form)       ? (Bounds){0, MOST_DELAY}
                                                      : (Bounds){-vast, vast};
}

Solver *solver_new(CurveForm form, const Levels *levels, bool zero_asymptote) {
    distribution_silence_gsl();
    size_t n = levels->count;
    Solver *solver = NEW(Solver);
    *solver = (Solver){levels, form_may_grow(form, zero_asymptote), form < FORM_APEX ? 1 : 2,
                       .held_b = NAN};
    solver->progressions = ARENA_ARRAY(&solver->arena, Progression, n);
    solver->slopes = ARENA_ARRAY(&solver->arena, double, n);
    solver->change = ARENA_ARRAY(&solver->arena, double, n);
    for (size_t i = 0; i < n; i++) {
        solver->progressions[i] = curve_progression(levels->x[0], levels->x[i]);
    }
    double highest = levels->noise == NOISE_BINOMIAL ? 1 : INFINITY;
    solver->linear = linear_part_new(levels, &solver->arena);
    solver->linear.asymptote_bounds = (Bounds){0, zero_asymptote ? 0 : highest};
    solver->linear.level_bounds = (Bounds){levels->noise == NOISE_NORMAL ? -INFINITY : 0, highest};
    set_bounds(solver, form);
    gsl_multifit_nlinear_parameters settings = gsl_multifit_nlinear_default_parameters();
    settings.solver = gsl_multifit_nlinear_solver_mcholesky;
    solver->workspace =
        gsl_multifit_nlinear_alloc(gsl_multifit_nlinear_trust, &settings, n, solver->dimensions);
    return solver;
}

void solver_free(Solver *solver) {
    if (solver) {
        gsl_multifit_nlinear_free(solver->workspace);
        arena_free(&solver->arena);
        free(solver);
    }
}

/* ---- One position ---- */

/* APEX's two rates share the least one between them. */
static void confine(Solver *solver, const double *position) {
    double *at = solver->position;
    for (size_t k = 0; k < solver->dimensions; k++) {
        at[k] = fmax(solver->bounds[k].low, fmin(solver->bounds[k].high, position[k]));
    }
    if (solver->curve.form == FORM_APEX && !solver->may_grow && at[0] + at[1] < LEAST_RATE) {
        size_t raised = solver->bounds[0].high == solver->bounds[0].low ||
                        (at[1] > at[0] && solver->bounds[1].high > at[1]);
        at[raised] = LEAST_RATE - at[1 - raised];
    }
    curve_from_coordinates(&solver->curve, solver->levels, at);
}

static void tabulate_term(const Solver *solver, Curve *curve, bool finds_peak, double *term) {
    const Levels *levels = solver->levels;
    curve_exponents(curve, levels->x, solver->progressions, levels->count, term);
    if (finds_peak) {
        curve->peak = 0;
        for (size_t i = 0; solver->may_grow && i < levels->count; i++) {
            curve->peak = fmax(curve->peak, term[i]);
        }
    }
    for (size_t i = 0; i < levels->count; i++) {
        double exponent = term[i] - curve->peak;
        term[i] = exponent < -40    ? -1
                  : exponent < -0.1 ? exp(exponent) - 1
                                    : expm1(exponent); /* the slower */
    }
}

static void evaluate(Solver *solver, const double *position) {
    const Levels *levels = solver->levels;
    LinearPart *linear = &solver->linear;
    Curve *curve = &solver->curve;
    confine(solver, position);
    tabulate_term(solver, curve, true, linear->term);
    for (size_t i = 0; form_has_change_point(curve->form) && i < levels->count; i++) {
        linear->offset[i] = levels->x[i] >= curve->k ? solver->position[1] : 0;
    }
    linear->fixed_height = isnan(solver->held_b) ? NAN : solver->held_b / curve_b_per_height(curve);
    linear_part_solve(linear, solver->tolerance);
    curve->level = linear->level;
    curve->height = linear->height;
}

static double residual(const Solver *solver, size_t i) {
    const Loss *loss = &solver->linear.losses[i];
    return copysign(sqrt(solver->levels->weight[i] * loss->deviance), loss->gradient);
}

static void find_slopes(Solver *solver) {
    for (size_t i = 0; i < solver->levels->count; i++) {
        const Loss *loss = &solver->linear.losses[i];
        solver->slopes[i] =
            sqrt(solver->levels->weight[i] * (loss->deviance > 1e-12
                                                  ? loss->gradient * loss->gradient / loss->deviance
                                                  : loss->curvature));
    }
}

/* Kaufman's (1975) Jacobian: the change in the values, less what a and b absorb. Returns half the
 * deviance's gradient, which is exact. */
static double find_change(Solver *solver, size_t k) {
    const Levels *levels = solver->levels;
    const LinearPart *linear = &solver->linear;
    if (k == 1 && form_has_change_point(solver->curve.form)) {
        for (size_t i = 0; i < levels->count; i++) {
            solver->change[i] = levels->x[i] >= solver->curve.k;
        }
    } else {
        Curve moved = solver->curve;
        double position[] = {solver->position[0], solver->position[1]};
        double step = 3e-8 * (1 + fabs(position[k]));
        position[k] += step;
        curve_from_coordinates(&moved, levels, position);
        tabulate_term(solver, &moved, false, solver->change);
        double growth = isnan(solver->held_b)
                            ? 0
                            : solver->held_b / curve_b_per_height(&moved) - linear->height;
        for (size_t i = 0; i < levels->count; i++) {
            solver->change[i] = (linear->height * (solver->change[i] - linear->term[i]) +
                                 growth * (1 + linear->term[i])) /
                                step;
        }
    }
    linear_part_project(linear, solver->slopes, solver->change);
    double gradient = 0;
    for (size_t i = 0; i < levels->count; i++) {
        gradient += levels->weight[i] * linear->losses[i].gradient * solver->change[i];
    }
    return gradient;
}

/* The rates are fixed only by points at which the term is on its way down. */
static bool has_run_off(const Solver *solver) {
    CurveForm form = solver->curve.form;
    size_t reached = 0;
    for (size_t i = 0; i < solver->levels->count; i++) {
        double term = solver->linear.term[i];
        reached += solver->levels->weight[i] > 0 && 1 + term > NEGLIGIBLE;
    }
    if (form_is_delayed(form) && reached < solver->levels->count) {
        for (size_t i = 1; i < solver->levels->count; i++) {
            reached -= solver->levels->weight[i] > 0 && solver->linear.term[i] > -NEGLIGIBLE;
        }
        return reached <= 2;
    }
    return !form_has_change_point(form) && reached <= (solver->may_grow ? solver->dimensions : 1);
}

static Solution latest(const Solver *solver) {
    const double *at = solver->position;
    double rate = at[0] + (solver->curve.form == FORM_APEX ? at[1] : 0);
    return (Solution){!isfinite(solver->linear.deviance) ? ENDED_NOWHERE
                      : has_run_off(solver)              ? ENDED_RUNNING_OFF
                                                         : ENDED_AT_REST,
                      solver->curve, solver->linear.deviance,
                      !solver->may_grow && rate < LEAST_RATE * (1 + 1e-9)};
}

/* ---- Descending ---- */

static int residuals_for_gsl(const gsl_vector *position, void *context, gsl_vector *residuals) {
    Solver *solver = context;
    evaluate(solver, position->data);
    bool finite = isfinite(solver->linear.deviance);
    for (size_t i = 0; i < solver->levels->count; i++) {
        residuals->data[i] = finite ? residual(solver, i) : 1e100;
    }
    return GSL_SUCCESS;
}

/* GSL asks for it at the position whose residuals it has just had. */
static int jacobian_for_gsl(const gsl_vector *position, void *context, gsl_matrix *jacobian) {
    Solver *solver = context;
    find_slopes(solver);
    for (size_t k = 0; k < solver->dimensions; k++) {
        double gradient = find_change(solver, k), at = position->data[k];
        Bounds bounds = solver->bounds[k];
        bool stuck = at != solver->position[k] || !isfinite(gradient) ||
                     (gradient > 0 ? at <= bounds.low : at >= bounds.high);
        for (size_t i = 0; i < solver->levels->count; i++) {
            jacobian->data[i * jacobian->tda + k] =
                stuck ? 0 : solver->slopes[i] * solver->change[i];
        }
    }
    return GSL_SUCCESS;
}

/* Whether a full Gauss-Newton step would gain next to nothing. */
static bool is_at_rest(const Solver *solver) {
    const gsl_multifit_nlinear_workspace *workspace = solver->workspace;
    const double *gradient = workspace->g->data;
    double sums[3] = {0};
    for (size_t i = 0; i < solver->levels->count; i++) {
        const double *row = workspace->J->data + i * workspace->J->tda;
        double second = solver->dimensions > 1 ? row[1] : 0;
        sums[0] += row[0] * row[0];
        sums[1] += row[0] * second;
        sums[2] += second * second;
    }
    double share = sums[0] > 0 ? sums[1] / sums[0] : 0, rest = sums[2] - share * sums[1];
    double gain = sums[0] > 0 ? gradient[0] * gradient[0] / sums[0] : 0;
    gain += rest > 1e-12 * sums[2] ? pow(gradient[1] - share * gradient[0], 2) / rest : 0;
    return gain <= solver->tolerance * solver->linear.deviance + 1e-30;
}

/* Returns whether it ended beyond a bound. */
static bool descend_once(Solver *solver, Solution *solution) {
    double start[MOST_COORDINATES];
    curve_to_coordinates(&solution->curve, solver->levels, start);
    confine(solver, start);
    gsl_vector_view position = gsl_vector_view_array(solver->position, solver->dimensions);
    gsl_multifit_nlinear_fdf problem = {.f = residuals_for_gsl,
                                        .df = jacobian_for_gsl,
                                        .n = solver->levels->count,
                                        .p = solver->dimensions,
                                        .params = solver};
    gsl_multifit_nlinear_init(&position.vector, &problem, solver->workspace);
    *solution = latest(solver);
    for (int i = 0, idle = 0;
         i < MOST_ITERATIONS && idle < 3 && solution->end == ENDED_AT_REST && !is_at_rest(solver);
         i++) {
        double before = solution->deviance;
        if (gsl_multifit_nlinear_iterate(solver->workspace) != GSL_SUCCESS) {
            break; /* no step, however short, lowers the deviance */
        }
        *solution = latest(solver);
        idle = before - solution->deviance <= solver->tolerance * before ? idle + 1 : 0;
        const double *reached = solver->workspace->x->data;
        if (reached[0] != solver->position[0] ||
            (solver->dimensions > 1 && reached[1] != solver->position[1])) {
            return solution->end == ENDED_AT_REST;
        }
    }
    return false;
}

static void begin(Solver *solver, const Curve *start, double tolerance) {
    solver->curve = *start;
    solver->tolerance = tolerance;
    linear_part_reset(&solver->linear);
}

Solution solver_descend(Solver *solver, const Curve *start, bool precise) {
    begin(solver, start, precise ? PRECISE : ENOUGH);
    Solution solution = {.curve = *start};
    for (int i = 0; descend_once(solver, &solution) && i < MOST_RESTARTS; i++) {
    }
    return solution;
}

Solution solver_descend_holding(Solver *solver, const Curve *start, size_t parameter,
                                double value) {
    Bounds asymptote = solver->linear.asymptote_bounds;
    Curve curve = *start;
    if (parameter == CURVE_A) {
        solver->linear.asymptote_bounds = (Bounds){value / curve.unit, value / curve.unit};
    } else if (parameter == CURVE_B) {
        solver->held_b = value;
    } else {
        double at[MOST_COORDINATES];
        *(parameter == CURVE_C ? &curve.c : &curve.d) = value;
        curve_to_coordinates(&curve, solver->levels, at);
        Bounds *bounds = &solver->bounds[parameter - CURVE_C];
        bounds->low = bounds->high = fmax(bounds->low, fmin(bounds->high, at[parameter - CURVE_C]));
    }
    Solution solution = solver_descend(solver, &curve, false);
    solver->linear.asymptote_bounds = asymptote;
    solver->held_b = NAN;
    set_bounds(solver, curve.form);
    return solution;
}

Solution solver_try(Solver *solver, const Curve *start) {
    double position[MOST_COORDINATES];
    begin(solver, start, ROUGH);
    curve_to_coordinates(start, solver->levels, position);
    evaluate(solver, position);
    Solution solution = latest(solver);
    if (form_has_change_point(start->form)) {
        find_slopes(solver);
        double gradient = find_change(solver, 1), curvature = 0;
        for (size_t i = 0; i < solver->levels->count; i++) {
            curvature +=
                solver->slopes[i] * solver->slopes[i] * solver->change[i] * solver->change[i];
        }
        position[1] -= curvature > 0 ? gradient / curvature : 0;
        evaluate(solver, position);
        solution_improve(&solution, latest(solver));
    }
    return solution;
}

void solution_improve(Solution *best, Solution candidate) {
    if (candidate.end != ENDED_NOWHERE &&
        (best->end == ENDED_NOWHERE || candidate.deviance < best->deviance)) {
        *best = candidate;
    }
}
