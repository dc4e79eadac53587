/* GSL's BFGS knows no bounds and suffers from bad scaling, so it works in other coordinates.
 *
 * Each working value is a sine of an angle (James & Roos, 1975). A bound is then reached at a
 * finite angle, and a peak on it is an ordinary peak; there is no plateau to get lost on, as there
 * is with a logit. The angles are mixed by the inverse root of the curvature, so that the peak is
 * round. */
#include "analysis/optimise/climb.h"

#include "analysis/optimise/matrix.h"
#include "analysis/stats/distribution.h"
#include "base/alloc.h"

#include <gsl/gsl_multimin.h>
#include <string.h>

enum { MOST_ROUNDS = 30, STEPS_IN_A_ROUND = 25 };

static const double LEVEL_SLOPE = 2e-6;   /* in log likelihood for each standard error */
static const double ROUGHLY_LEVEL = 1e-2; /* likewise */
static const double LONGEST_STEP = 1.5;   /* of the angles, at first */
static const double NO_GAIN = 1e-8;       /* in log likelihood */
static const double SAME_PEAK = 0.01;     /* in log likelihood */
static const double NUDGE = 1e-5;         /* of an angle, for the curvature */
static const double OFF_THE_BOUND = 0.1;  /* of an angle, where a start on a bound is put */
static const double ON_THE_BOUND = 1e-5;  /* on the working scale */
static const double START_REACH = 2;      /* on the working scale */
static const double ABYSS = 1e100;

typedef struct {
    const Surface *surface;
    Point point;
    size_t count, unknowns[MOST_UNKNOWNS];
    double middles[MOST_UNKNOWNS], halves[MOST_UNKNOWNS]; /* of the working ranges */
    Point origin;                                         /* the angles at BFGS's zero */
    double *mixing;
    Point tried, tried_slopes; /* the angles at which the depth was last found, and its slopes */
    double tried_depth;
    bool has_tried;
} Climb;

static void go_to_angles(Climb *climb, const Point *angles) {
    for (size_t i = 0; i < climb->count; i++) {
        double half = climb->halves[i];
        climb->point.at[climb->unknowns[i]] =
            range_from_working(&climb->surface->ranges[climb->unknowns[i]],
                               climb->middles[i] + half * sin(angles->at[i] / half));
    }
}

/* The depth is the negated height. */
static double measure_depth(Climb *climb, const Point *angles, double *slopes) {
    Point gradient = {0};
    go_to_angles(climb, angles);
    double height =
        surface_height(climb->surface, &climb->point, (Wanted){.gradient = gradient.at});
    for (size_t i = 0; i < climb->count; i++) {
        size_t unknown = climb->unknowns[i];
        double slope = -gradient.at[unknown] * cos(angles->at[i] / climb->halves[i]) *
                       range_stretch(&climb->surface->ranges[unknown], climb->point.at[unknown]);
        slopes[i] = isfinite(slope + height) ? slope : 0;
    }
    return fmin(-height, ABYSS);
}

/* GSL asks for a depth and then for the slopes at the same place. Leaves those in `tried_slopes`.
 */
static double depth_at_angles(Climb *climb, const Point *angles) {
    if (!climb->has_tried ||
        memcmp(angles->at, climb->tried.at, climb->count * sizeof(double)) != 0) {
        climb->has_tried = true;
        climb->tried = *angles;
        climb->tried_depth = measure_depth(climb, angles, climb->tried_slopes.at);
    }
    return climb->tried_depth;
}

static Point angles_at(const Climb *climb, const gsl_vector *mixed) {
    Point angles;
    matrix_times(climb->mixing, mixed->data, climb->count, angles.at);
    for (size_t i = 0; i < climb->count; i++) {
        angles.at[i] += climb->origin.at[i];
    }
    return angles;
}

static double gsl_depth(const gsl_vector *mixed, void *context) {
    Point angles = angles_at(context, mixed);
    return depth_at_angles(context, &angles);
}

static void gsl_depth_and_slopes(const gsl_vector *mixed, void *context, double *depth,
                                 gsl_vector *mixed_slopes) {
    Climb *climb = context;
    Point angles = angles_at(climb, mixed);
    *depth = depth_at_angles(climb, &angles);
    matrix_times(climb->mixing, climb->tried_slopes.at, climb->count, mixed_slopes->data);
}

static void gsl_slopes(const gsl_vector *mixed, void *context, gsl_vector *slopes) {
    double depth = 0;
    gsl_depth_and_slopes(mixed, context, &depth, slopes);
}

/* In a flat direction a step is no longer than a unit of the working scale. */
static double step_for_curvature(double eigenvalue) {
    return 1 / sqrt(fmax(fabs(eigenvalue), 1));
}

/* GSL's steps begin no longer than 1, so Newton's step is made that long. Returns
 * the factor: how many standard errors a unit then stands for. */
static double make_round(Climb *climb) {
    size_t n = climb->count;
    depth_at_angles(climb, &climb->origin);
    const Point here = climb->tried_slopes;
    for (size_t i = 0; i < n; i++) {
        Point angles = climb->origin;
        angles.at[i] += NUDGE;
        measure_depth(climb, &angles, &climb->mixing[i * n]);
        for (size_t j = 0; j < n; j++) {
            climb->mixing[i * n + j] = (climb->mixing[i * n + j] - here.at[j]) / NUDGE;
        }
    }
    matrix_change_eigenvalues(climb->mixing, n, step_for_curvature);
    Point newton;
    matrix_times(climb->mixing, here.at, n, newton.at);
    double unit = fmax(sqrt(vector_dot(newton.at, newton.at, n)), LEVEL_SLOPE);
    Point angles;
    matrix_times(climb->mixing, newton.at, n, angles.at);
    unit /= fmax(sqrt(vector_dot(angles.at, angles.at, n)) / LONGEST_STEP, 1);
    for (size_t cell = 0; cell < n * n; cell++) {
        climb->mixing[cell] *= unit;
    }
    return unit;
}

/* Moves the origin to where BFGS ends, and returns whether another round could go higher. */
static bool run_round(Climb *climb, gsl_multimin_fdfminimizer *bfgs) {
    double level_slope =
        make_round(climb) * (climb->surface->roughly ? ROUGHLY_LEVEL : LEVEL_SLOPE);
    Point zero = {0};
    gsl_vector_view start = gsl_vector_view_array(zero.at, climb->count);
    gsl_multimin_function_fdf depth = {gsl_depth, gsl_slopes, gsl_depth_and_slopes, climb->count,
                                       climb};
    gsl_multimin_fdfminimizer_set(bfgs, &depth, &start.vector, 1, 0.9);
    double before = bfgs->f;
    bool level = gsl_multimin_test_gradient(bfgs->gradient, level_slope) == GSL_SUCCESS;
    for (int step = 0; !level && step < STEPS_IN_A_ROUND; step++) {
        if (gsl_multimin_fdfminimizer_iterate(bfgs) != GSL_SUCCESS) {
            break;
        }
        level = gsl_multimin_test_gradient(bfgs->gradient, level_slope) == GSL_SUCCESS;
    }
    if (bfgs->f < before) {
        climb->origin = angles_at(climb, bfgs->x);
    }
    return !level && bfgs->f < before - NO_GAIN;
}

static void begin(Climb *climb) {
    const Surface *surface = climb->surface;
    for (size_t unknown = 0; unknown < surface->count; unknown++) {
        const Range *range = &surface->ranges[unknown];
        if (surface->kinds[unknown] != UNKNOWN_SMOOTH || range->low >= range->high) {
            continue;
        }
        size_t i = climb->count++;
        double low = range_to_working(range, range->low);
        double half = (range_to_working(range, range->high) - low) / 2;
        double sine = (range_to_working(range, climb->point.at[unknown]) - low) / half - 1;
        double angle = asin(fmin(fmax(sine, -1), 1));
        climb->unknowns[i] = unknown;
        climb->halves[i] = half;
        climb->middles[i] = low + half;
        climb->origin.at[i] =
            half * (1 - fabs(sine) > ON_THE_BOUND ? angle : angle - copysign(OFF_THE_BOUND, angle));
    }
}

/* A peak on a bound is only ever approached, so what has come very near is put on it. */
static double settle_on_bounds(const Surface *surface, Point *point, double height) {
    for (size_t i = 0; i < surface->count; i++) {
        const Range *range = &surface->ranges[i];
        double working = range_to_working(range, point->at[i]);
        double above = working - range_to_working(range, range->low);
        double below = range_to_working(range, range->high) - working;
        if (surface->kinds[i] == UNKNOWN_SMOOTH && fmin(above, below) < ON_THE_BOUND) {
            Point bound = *point;
            bound.at[i] = above < below ? range->low : range->high;
            double there = surface_height(surface, &bound, (Wanted){0});
            if (there >= height - NO_GAIN) {
                *point = bound;
                height = there;
            }
        }
    }
    return height;
}

double climb(const Surface *surface, Point *point) {
    double before = surface_height(surface, point, (Wanted){0});
    Climb state = {.surface = surface, .point = *point};
    begin(&state);
    if (state.count == 0) {
        return before;
    }
    distribution_silence_gsl();
    state.mixing = NEW_ARRAY(double, state.count *state.count);
    gsl_multimin_fdfminimizer *bfgs =
        gsl_multimin_fdfminimizer_alloc(gsl_multimin_fdfminimizer_vector_bfgs2, state.count);
    for (int round = 0; round < MOST_ROUNDS && run_round(&state, bfgs); round++) {
    }
    gsl_multimin_fdfminimizer_free(bfgs);
    free(state.mixing);
    go_to_angles(&state, &state.origin);
    double after = surface_height(surface, &state.point, (Wanted){0});
    after = settle_on_bounds(surface, &state.point, after);
    if (after > before) {
        *point = state.point;
    }
    return fmax(before, after);
}

void point_scatter(const Surface *surface, double reach, Random *random, Point *point) {
    for (size_t i = 0; i < surface->count; i++) {
        const Range *range = &surface->ranges[i];
        if (surface->kinds[i] == UNKNOWN_SMOOTH) {
            double working = range_to_working(range, point->at[i]);
            double low = fmax(working - reach, range_to_working(range, range->low));
            double high = fmin(working + reach, range_to_working(range, range->high));
            double share = 0.05 + 0.9 * random_unit(random);
            point->at[i] = range_from_working(range, low + share * (high - low));
        }
    }
}

double climb_from_several(const Surface *surface, int most, int enough, Point *point,
                          Starts *starts) {
    Random random = random_from_seed(DEFAULT_SEED);
    Surface quick = *surface;
    quick.roughly = true;
    const Point first = *point;
    double best = climb(surface, point);
    for (*starts = (Starts){1, 1};
         starts->tried < most && (starts->tried < enough || starts->agreeing < starts->tried);
         starts->tried++) {
        Point other = first;
        point_scatter(surface, START_REACH, &random, &other);
        double height = climb(&quick, &other);
        starts->agreeing =
            height > best + SAME_PEAK ? 1 : starts->agreeing + (height >= best - SAME_PEAK);
        if (height > best + 100 * NO_GAIN) {
            best = climb(surface, &other);
            *point = other;
        }
    }
    return best;
}
