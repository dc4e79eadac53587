/* Takes one series through the solver for each form, and says what came of it. */
#include "analysis/curves/curve.h"

#include "analysis/curves/resample.h"
#include "analysis/curves/verdict.h"
#include "analysis/stats/distribution.h"
#include "analysis/stats/summary.h"
#include "base/text.h"

#include <float.h>

const CurveFormInfo CURVE_FORMS[FORM_COUNT] = {
    [FORM_POWER] = {"power", 3},
    [FORM_EXPONENTIAL] = {"exponential", 3},
    [FORM_APEX] = {"apex", 4},
};

/* Residuals below this share of the values' spread are rounding error. The criteria take them as
 * equal, so that of two exact fits the simpler wins. */
static const double EXACT = 1e-9;

/* One series. Sums of squares are in the levels' unit. */
typedef struct {
    Levels levels;
    Source source;
    size_t n; /* the values fitted: the points or, over subjects, their means */
    double total_squares;
    bool constant;
    const CurveOptions *options;
    Arena *arena;
} Problem;

/* ---- Preparing ---- */

static void gather_levels(Problem *problem, Arena *scratch) {
    const SubjectPoint *points = problem->source.points;
    size_t count = problem->source.count;
    Levels *levels = &problem->levels;
    *levels = (Levels){.x = ARENA_ARRAY(scratch, double, count),
                       .y = ARENA_ARRAY(scratch, double, count),
                       .weight = ARENA_ARRAY(scratch, double, count),
                       .unit = DBL_MIN};
    for (size_t i = 0; i < count; i++) {
        levels->unit = fmax(levels->unit, fabs(points[i].y));
    }
    for (size_t i = 0; i < count; i++) {
        levels->count += i == 0 || points[i].x != points[i - 1].x;
        size_t level = levels->count - 1;
        double y = points[i].y / levels->unit, deviation = y - levels->y[level];
        levels->x[level] = points[i].x;
        levels->y[level] += deviation / ++levels->weight[level];
        levels->scatter += deviation * (y - levels->y[level]);
    }
    problem->n = count;
    if (problem->source.subject_count) {
        problem->n = levels->count;
        levels->scatter = 0;
        for (size_t i = 0; i < levels->count; i++) {
            levels->weight[i] = 1;
        }
    }
}

static void measure_spread(Problem *problem) {
    const Levels *levels = &problem->levels;
    double mean = 0;
    for (size_t i = 0; i < levels->count; i++) {
        mean += levels->weight[i] * levels->y[i] / (double)problem->n;
    }
    problem->total_squares = levels->scatter;
    for (size_t i = 0; i < levels->count; i++) {
        problem->total_squares += levels->weight[i] * (levels->y[i] - mean) * (levels->y[i] - mean);
    }
    problem->constant = levels->count > 1 && summary_is_constant(levels->y, levels->count);
}

static size_t count_free(const Problem *problem, CurveForm form) {
    return CURVE_FORMS[form].parameter_count - problem->options->zero_asymptote;
}

static const char *why_not_fitted(const Problem *problem, CurveForm form) {
    const Levels *levels = &problem->levels;
    size_t needed = count_free(problem, form);
    if (problem->n <= needed) {
        return arena_format(problem->arena, "too few points: it needs %zu and has %zu", needed + 1,
                            problem->n);
    }
    if (levels->count < needed) {
        return arena_format(problem->arena, "too few points: it needs %zu distinct x and has %zu",
                            needed, levels->count);
    }
    if (problem->constant) {
        return "the values do not change with x";
    }
    if (form != FORM_EXPONENTIAL && levels->x[0] <= 0) {
        return "a power of x needs every x to be above 0";
    }
    return isfinite(levels->x[levels->count - 1] - levels->x[0]) ? NULL
                                                                 : "x spans too wide a range";
}

/* ---- Describing a fit ---- */

static CurveFit without_fit(CurveForm form, const char *why) {
    Quantity none = quantity_undefined(why);
    CurveFit fit = {.form = form, .why = why, .r_squared = none, .aicc = none, .bic = none};
    for (size_t k = 0; k < CURVE_MOST_PARAMETERS; k++) {
        fit.parameters[k] = (CurveParameter){none, none};
    }
    return fit;
}

static void score(const Problem *problem, double rss, size_t parameter_count, Quantity *aicc,
                  Quantity *bic) {
    double rounding = 16 * DBL_EPSILON;
    double floor =
        EXACT * EXACT * problem->total_squares + (double)problem->n * rounding * rounding;
    verdict_score(log(fmax(rss, floor)) + 2 * log(problem->levels.unit), problem->n,
                  parameter_count, aicc, bic);
}

/* For one series: s^2 times the diagonal of the inverse of J'J. */
static Sensitivity variances_from_residuals(const Problem *problem,
                                            const Sensitivity *sensitivities,
                                            double residual_variance) {
    Sensitivity variances = {0};
    for (size_t i = 0; i < problem->levels.count; i++) {
        for (size_t k = 0; k < CURVE_MOST_PARAMETERS; k++) {
            variances.of[k] += sensitivities[i].of[k] * sensitivities[i].of[k] * residual_variance /
                               problem->levels.weight[i];
        }
    }
    return variances;
}

/* A group's means share their subjects, so their residuals say little about the error. The variance
 * is that of each subject's pull on the parameters (the cluster-robust sandwich). */
static Sensitivity variances_from_subjects(const Problem *problem,
                                           const Sensitivity *sensitivities) {
    const Source *source = &problem->source;
    const Levels *levels = &problem->levels;
    Sensitivity *pulls = NEW_ARRAY(Sensitivity, source->subject_count);
    for (size_t level = 0, first = 0, end = 0; level < levels->count; level++, first = end) {
        while (end < source->count && source->points[end].x == levels->x[level]) {
            end++;
        }
        for (const SubjectPoint *point = source->points + first; point < source->points + end;
             point++) {
            double shift = (point->y / levels->unit - levels->y[level]) / (double)(end - first);
            for (size_t k = 0; k < CURVE_MOST_PARAMETERS; k++) {
                pulls[point->subject].of[k] += sensitivities[level].of[k] * shift;
            }
        }
    }
    Sensitivity variances = {0};
    double correction = (double)source->subject_count / (double)(source->subject_count - 1);
    for (size_t s = 0; s < source->subject_count; s++) {
        for (size_t k = 0; k < CURVE_MOST_PARAMETERS; k++) {
            variances.of[k] += correction * pulls[s].of[k] * pulls[s].of[k];
        }
    }
    free(pulls);
    return variances;
}

static void add_parameters(const Problem *problem, const Solver *solver, const Solution *solution,
                           CurveFit *fit) {
    double values[CURVE_MOST_PARAMETERS];
    solver_parameters(solver, solution, values);
    Sensitivity *sensitivities = NEW_ARRAY(Sensitivity, problem->levels.count);
    bool regular = solver_sensitivities(solver, solution, sensitivities);
    double df = (double)(problem->n - count_free(problem, fit->form));
    Sensitivity variances =
        problem->source.subject_count
            ? variances_from_subjects(problem, sensitivities)
            : variances_from_residuals(problem, sensitivities, solution->rss / df);
    free(sensitivities);
    const double scales[] = {problem->levels.unit, fabs(values[CURVE_B]), 1, 1};
    for (size_t k = 0; k < CURVE_FORMS[fit->form].parameter_count; k++) {
        CurveParameter *parameter = &fit->parameters[k];
        parameter->estimate = quantity_of(values[k]);
        parameter->standard_error =
            regular ? quantity_of(scales[k] * sqrt(variances.of[k]))
                    : quantity_undefined("the data do not separate the parameters");
    }
    if (!isnormal(values[CURVE_B])) {
        Quantity none = quantity_undefined("b is beyond the range of numbers: count x from near 1");
        fit->parameters[CURVE_B] = (CurveParameter){none, none};
    }
    if (problem->options->zero_asymptote) {
        fit->parameters[CURVE_A].standard_error = quantity_undefined("a is fixed at 0");
    }
}

static void add_points(const Problem *problem, const Solver *solver, const Solution *solution,
                       CurveFit *fit) {
    double first = problem->levels.x[0], last = problem->levels.x[problem->levels.count - 1];
    fit->points = ARENA_ARRAY(problem->arena, CurvePoint, CURVE_GRID_POINTS);
    for (size_t i = 0; i < CURVE_GRID_POINTS; i++) {
        double share = (double)i / (CURVE_GRID_POINTS - 1);
        double x = i + 1 == CURVE_GRID_POINTS ? last : first + (last - first) * share;
        fit->points[i] = (CurvePoint){.x = x, .y = solver_value(solver, solution, x)};
    }
}

double curve_turning_point(const CurveFit *fit) {
    return -fit->parameters[CURVE_D].estimate.value / fit->parameters[CURVE_C].estimate.value;
}

static CurveFit describe_fit(const Problem *problem, CurveForm form, const Solver *solver,
                             const Solution *solution) {
    CurveFit fit = without_fit(form, "the form has no such parameter");
    fit.converged = true;
    fit.why = NULL;
    fit.at_bound = solution->zero_asymptote && !problem->options->zero_asymptote;
    fit.r_squared = quantity_of(1 - solution->rss / problem->total_squares);
    score(problem, solution->rss, count_free(problem, form), &fit.aicc, &fit.bic);
    add_parameters(problem, solver, solution, &fit);
    add_points(problem, solver, solution, &fit);
    fit.turns = form == FORM_APEX && curve_turning_point(&fit) > fit.points[0].x &&
                curve_turning_point(&fit) < fit.points[CURVE_GRID_POINTS - 1].x;
    resample_fit(&fit, solution, &problem->levels, &problem->source, count_free(problem, form),
                 problem->options);
    for (size_t k = 0; k < CURVE_MOST_PARAMETERS; k++) {
        Quantity *estimate = &fit.parameters[k].estimate;
        if (!estimate->defined || (k == CURVE_A && problem->options->zero_asymptote)) {
            estimate->ci95 = (Interval){0};
        }
    }
    fit.line_fits_better =
        !problem->options->zero_asymptote && solver_limit_rss(solver) < solution->rss * (1 - 1e-6);
    return fit;
}

/* ---- Fitting ---- */

static CurveFit fit_form(const Problem *problem, CurveForm form, Solution *solutions) {
    const char *why = why_not_fitted(problem, form);
    if (why) {
        return without_fit(form, why);
    }
    Solver *solver = solver_new(form, &problem->levels, problem->options->zero_asymptote);
    Solution solution = solutions[form] = solver_search(solver, solutions);
    CurveFit fit = solution.end == ENDED_AT_REST ? describe_fit(problem, form, solver, &solution)
                   : solution.end == ENDED_RUNNING_OFF
                       ? without_fit(form, "no convergence: the rate grows without bound, towards "
                                           "a flat line with a jump in it")
                       : without_fit(form, "no convergence from any start");
    fit.fitted = solution.end != ENDED_NOWHERE;
    fit.rss = solution.rss * problem->levels.unit * problem->levels.unit;
    solver_free(solver);
    return fit;
}

/* The lowest p of the F tests against a flat line. AICc would not serve: with six points its
 * penalty outweighs even a steep fall. A step at either end counts as a change; APEX's spikes and
 * bumps do not. */
static Quantity test_for_change(const Problem *problem, const CurveSet *set,
                                const Solution *solutions) {
    double lowest = INFINITY;
    for (CurveForm form = 0; form < FORM_COUNT; form++) {
        const CurveFit *fit = &set->fits[form];
        size_t free_count = count_free(problem, form);
        bool counts = form == FORM_APEX ? fit->converged && !fit->turns : fit->fitted;
        if (counts && problem->n >= free_count + 2) {
            lowest = fmin(lowest, nested_models_p(solutions[form].rss / problem->total_squares,
                                                  free_count - 1, problem->n - free_count));
        }
    }
    return quantity_of(lowest);
}

static CurveSet fit_source(Source source, const CurveOptions *options, Arena *arena) {
    Arena scratch = {0};
    Problem problem = {.source = source, .options = options, .arena = arena};
    gather_levels(&problem, &scratch);
    measure_spread(&problem);
    CurveSet set = {.n = problem.n, .constant = problem.constant};
    Solution solutions[FORM_COUNT] = {0};
    for (CurveForm form = 0; form < FORM_COUNT; form++) {
        set.fits[form] = fit_form(&problem, form, solutions);
    }
    verdict_reach(&set, test_for_change(&problem, &set, solutions));
    arena_free(&scratch);
    return set;
}

int subject_point_order(const void *first, const void *second) {
    const SubjectPoint *a = first, *b = second;
    return a->x != b->x               ? (a->x > b->x) - (a->x < b->x)
           : a->subject != b->subject ? (a->subject > b->subject) - (a->subject < b->subject)
                                      : (a->y > b->y) - (a->y < b->y);
}

CurveSet curves_fit(const double *x, const double *y, size_t n, const CurveOptions *options,
                    Arena *arena) {
    SubjectPoint *points = NEW_ARRAY(SubjectPoint, n);
    for (size_t i = 0; i < n; i++) {
        points[i] = (SubjectPoint){x[i], y[i], 0};
    }
    qsort(points, n, sizeof *points, subject_point_order);
    CurveSet set = fit_source((Source){points, n, 0}, options, arena);
    free(points);
    return set;
}

CurveSet curves_fit_means(const SubjectPoint *points, size_t count, size_t subject_count,
                          const CurveOptions *options, Arena *arena) {
    return fit_source((Source){points, count, subject_count}, options, arena);
}
