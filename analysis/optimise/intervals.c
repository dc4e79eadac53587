/* A person's moves are not independent of one another, and no model is true, so the curvature of a
 * likelihood alone gives intervals that are too narrow. The variance is therefore the jackknife's,
 * over people, with each refit replaced by one Newton step (the CR3 of Bell & McCaffrey, 2002). Its
 * ratio to the curvature's variance scales the fall that the profile likelihood is allowed (Royall
 * & Tsou, 2003). That keeps what is good about a profile: skew, bounds and flat directions. */
#include "analysis/optimise/intervals.h"

#include "analysis/optimise/climb.h"
#include "analysis/optimise/matrix.h"
#include "analysis/stats/distribution.h"
#include "base/alloc.h"

#include <string.h>

enum { MOST_TRIALS = 40, MOST_ROUGH_TRIALS = 14, NEWTON_STEPS = 5 };

static const double NUDGE = 1e-4, FIRST_STEP = 0.2; /* on the working scale */
static const double NEAR_ENOUGH = 0.1;    /* to a point climbed, to need no climb; as a share */
static const double LEVEL = 1e-7;         /* in log likelihood */
static const double NEAR_SINGULAR = 1e-7; /* an eigenvalue, beside a diagonal of 1 */
static const double MOST_INFLATION = 1e5; /* of a variance, by the other unknowns */

/* ---- Profiles ---- */

/* A search along one unknown, by the root of twice the fall, which is nearly straight. */
typedef struct {
    const Surface *surface;
    const Point *peak;
    size_t unknown;
    int direction;
    double height, fall;      /* at the peak; allowed */
    double first_step;        /* on the working scale */
    Point carried;            /* how far each other unknown goes along with it */
    double climbed_at;        /* the distance at which that was found; 0 while it is a guess */
    double precision;         /* of the root of the fall, as a share */
    Point last;               /* the latest point tried */
    const double *covariance; /* at the peak; null unless it covers all the unknowns that climb */
} Profile;

static Point point_along(const Profile *profile, double distance) {
    const Surface *surface = profile->surface;
    Point point = *profile->peak;
    for (size_t i = 0; i < surface->count; i++) {
        bool follows = surface->kinds[i] == UNKNOWN_SMOOTH;
        double share = i == profile->unknown ? 1 : follows ? profile->carried.at[i] : 0;
        const Range *range = &surface->ranges[i];
        if (share != 0) {
            point.at[i] = range_from_working(range, range_to_working(range, point.at[i]) +
                                                        profile->direction * distance * share);
        }
    }
    if (surface->kinds[profile->unknown] == UNKNOWN_WHOLE) {
        point.at[profile->unknown] = round(point.at[profile->unknown]);
    }
    return point;
}

/* 0 at the peak, and 1 at the edge of the interval. */
static double share_of_fall(const Profile *profile, double height) {
    return sqrt(fmax(profile->height - height, 0) / profile->fall);
}

/* The way to the last point, which was climbed, is the best guess at the way to the next. */
static void follow_last(Profile *profile, double distance) {
    for (size_t i = 0; i < profile->surface->count; i++) {
        const Range *range = &profile->surface->ranges[i];
        profile->carried.at[i] = (range_to_working(range, profile->last.at[i]) -
                                  range_to_working(range, profile->peak->at[i])) /
                                 (profile->direction * distance);
    }
    profile->climbed_at = distance;
}

/* Newton's steps with the peak's own curvature usually find the ridge for a fraction of a climb's
 * cost. Returns the height there, or NaN if they do not settle. */
static double step_to_ridge(Profile *profile, const Surface *held) {
    size_t n = held->count;
    const double *own = &profile->covariance[profile->unknown * n];
    Point point = profile->last;
    double before = -INFINITY;
    for (int round = 0; round < NEWTON_STEPS; round++) {
        Point slopes = {0};
        Point step;
        double height = surface_height(held, &point, (Wanted){.gradient = slopes.at});
        if (!(height > before)) {
            break;
        }
        before = height;
        profile->last = point;
        for (size_t i = 0; i < n; i++) {
            slopes.at[i] = held->kinds[i] == UNKNOWN_SMOOTH
                               ? slopes.at[i] * range_stretch(&held->ranges[i], point.at[i])
                               : 0;
        }
        matrix_times(profile->covariance, slopes.at, n, step.at);
        double along = step.at[profile->unknown] / own[profile->unknown];
        for (size_t i = 0; i < n; i++) {
            step.at[i] = held->kinds[i] == UNKNOWN_SMOOTH ? step.at[i] - along * own[i] : 0;
            point.at[i] = step.at[i] == 0
                              ? point.at[i]
                              : range_from_working(&held->ranges[i],
                                                   range_to_working(&held->ranges[i], point.at[i]) +
                                                       step.at[i]);
        }
        double promised = vector_dot(slopes.at, step.at, n) / 2;
        if (promised < profile->precision * profile->fall) {
            return height + promised;
        }
    }
    return NAN;
}

static double try_distance(Profile *profile, double distance) {
    Surface held = *profile->surface;
    held.kinds[profile->unknown] = UNKNOWN_HELD;
    held.roughly = profile->precision > 1e-3;
    profile->last = point_along(profile, distance);
    if (held.roughly && fabs(distance / profile->climbed_at - 1) < NEAR_ENOUGH) {
        return share_of_fall(profile, surface_height(&held, &profile->last, (Wanted){0}));
    }
    double height = profile->covariance ? step_to_ridge(profile, &held) : NAN;
    height = isnan(height) ? climb(&held, &profile->last) : height;
    if (isfinite(height)) {
        follow_last(profile, distance);
    }
    return share_of_fall(profile, height);
}

static double bound_of(const Profile *profile) {
    const Range *range = &profile->surface->ranges[profile->unknown];
    return profile->direction < 0 ? range->low : range->high;
}

static double value_along(const Profile *profile, double distance) {
    return point_along(profile, distance).at[profile->unknown];
}

static double find_edge(Profile *profile) {
    const Range *range = &profile->surface->ranges[profile->unknown];
    UnknownKind kind = profile->surface->kinds[profile->unknown];
    double room = fabs(range_to_working(range, bound_of(profile)) -
                       range_to_working(range, profile->peak->at[profile->unknown]));
    double inside = 0;
    double inside_share = 0;
    double outside = INFINITY;
    double outside_share = INFINITY;
    double next = fmin(profile->first_step, room);
    profile->last = *profile->peak;
    for (int i = 0; room > 0 && i < (kind == UNKNOWN_ROUGH ? MOST_ROUGH_TRIALS : MOST_TRIALS);
         i++) {
        double share = try_distance(profile, next);
        if (share <= 1 && next >= room) {
            return bound_of(profile);
        }
        if (kind != UNKNOWN_WHOLE && fabs(share - 1) < profile->precision) {
            return value_along(profile, fmin(next / share, room));
        }
        *(share < 1 ? &inside : &outside) = next;
        *(share < 1 ? &inside_share : &outside_share) = share;
        if (isinf(outside)) {
            next = fmin(next / fmax(share * 0.98, 0.25), room);
        } else if (kind == UNKNOWN_WHOLE &&
                   fabs(value_along(profile, outside) - value_along(profile, inside)) <= 1) {
            break;
        } else {
            double part = (1 - inside_share) / (outside_share - inside_share);
            bool halve = kind == UNKNOWN_WHOLE || i % 3 == 2 || !(part > 0);
            next = inside + (outside - inside) * (halve ? 0.5 : part);
        }
    }
    return value_along(profile, kind == UNKNOWN_WHOLE || isinf(outside) ? inside : outside);
}

double profile_edge(const Surface *surface, const Point *inside, size_t unknown, double level,
                    int direction) {
    double height = surface_height(surface, inside, (Wanted){0});
    Profile profile = {surface, inside,         unknown,    direction,
                       height,  height - level, FIRST_STEP, .precision = 1e-6};
    return height > level ? find_edge(&profile) : inside->at[unknown];
}

/* ---- Curvature, person by person ---- */

typedef struct {
    const Surface *surface;
    const Point *peak;
    double height;
    double *terms; /* each person's, at the peak */
    Uncertainty result;
    Point steps;     /* of the differences, on the working scales; 0 for what takes no part */
    Point allowance; /* a factor on the fall, where the jackknife gives one */
    double *slopes;  /* for each person, a row */
    double *bends;   /* for each person, the negated Hessian */
} Survey;

static Point stepped(const Survey *survey, Point point, size_t unknown, double share) {
    const Range *range = &survey->surface->ranges[unknown];
    point.at[unknown] = range_from_working(range, range_to_working(range, point.at[unknown]) +
                                                      share * survey->steps.at[unknown]);
    return point;
}

static void measure_rough_slope(const Survey *survey, const Point *point, size_t unknown,
                                double *rows) {
    const Surface *surface = survey->surface;
    double *terms = NEW_ARRAY(double, surface->people);
    for (int side = -1; side <= 1; side += 2) {
        Point near = stepped(survey, *point, unknown, side / 2.0);
        surface_height(surface, &near, (Wanted){.terms = terms});
        for (size_t person = 0; person < surface->people; person++) {
            rows[person * surface->count + unknown] +=
                side * terms[person] / survey->steps.at[unknown];
        }
    }
    free(terms);
}

static void measure_slopes(const Survey *survey, const Point *point, bool rough_too, double *rows) {
    const Surface *surface = survey->surface;
    memset(rows, 0, surface->people * surface->count * sizeof *rows);
    surface_height(surface, point, (Wanted){.term_gradients = rows});
    for (size_t i = 0; i < surface->count; i++) {
        bool smooth = surface->kinds[i] == UNKNOWN_SMOOTH && survey->steps.at[i] > 0;
        for (size_t person = 0; person < surface->people; person++) {
            double *slope = &rows[person * surface->count + i];
            *slope = smooth ? *slope * range_stretch(&surface->ranges[i], point->at[i]) : 0;
        }
        if (rough_too && !smooth && survey->steps.at[i] > 0) {
            measure_rough_slope(survey, point, i, rows);
        }
    }
}

/* A smooth unknown's row lacks the rough slopes, which are dear; the rough one's row has both. */
static void measure_bends(Survey *survey, size_t unknown) {
    const Surface *surface = survey->surface;
    size_t n = surface->count;
    bool rough = surface->kinds[unknown] == UNKNOWN_ROUGH;
    double *rows = NEW_ARRAY(double, surface->people *n);
    for (int side = -1; side <= 1; side += 2) {
        Point near = stepped(survey, *survey->peak, unknown, side / 2.0);
        measure_slopes(survey, &near, rough, rows);
        for (size_t cell = 0; cell < surface->people * n; cell++) {
            double twice = rough && surface->kinds[cell % n] == UNKNOWN_SMOOTH ? 2 : 1;
            double half = side * twice * rows[cell] / survey->steps.at[unknown] / 2;
            survey->bends[(cell / n * n + unknown) * n + cell % n] -= half;
            survey->bends[cell * n + unknown] -= half;
        }
    }
    free(rows);
}

static double guarded_inverse(double eigenvalue) {
    return 1 / fmax(fabs(eigenvalue), NEAR_SINGULAR);
}

/* Inverts on the scales that give `whole` a diagonal of 1, leaving out what has no scale. */
static void invert_scaled(double *matrix, const Point *scales, size_t n) {
    for (size_t cell = 0; cell < n * n; cell++) {
        matrix[cell] *= scales->at[cell / n] * scales->at[cell % n];
        matrix[cell] += cell / n == cell % n && scales->at[cell / n] == 0;
    }
    matrix_change_eigenvalues(matrix, n, guarded_inverse);
    for (size_t cell = 0; cell < n * n; cell++) {
        matrix[cell] *= scales->at[cell / n] * scales->at[cell % n];
    }
}

static void sum_bends(const Survey *survey, double *sum) {
    size_t cells = survey->surface->count * survey->surface->count;
    memset(sum, 0, cells * sizeof *sum);
    for (size_t person = 0; person < survey->surface->people; person++) {
        for (size_t cell = 0; cell < cells; cell++) {
            sum[cell] += survey->bends[person * cells + cell];
        }
    }
}

static void leave_each_out(Survey *survey, const double *whole, const Point *scales) {
    size_t n = survey->surface->count;
    double *others = NEW_ARRAY(double, n *n);
    for (size_t person = 0; survey->surface->people > 1 && person < survey->surface->people;
         person++) {
        for (size_t cell = 0; cell < n * n; cell++) {
            others[cell] = whole[cell] - survey->bends[person * n * n + cell];
        }
        invert_scaled(others, scales, n);
        matrix_times(others, &survey->slopes[person * n], n, &survey->result.influence[person * n]);
    }
    free(others);
}

static double student_over_normal(size_t people) {
    return pow(student_critical(people - 1) / normal_critical(), 2);
}

/* The jackknife's variance over the variance that the profile will show, or 0 if there is none. */
static double allowance_of(const Survey *survey, size_t unknown, double profile_variance) {
    size_t n = survey->surface->count;
    size_t people = 0;
    double sum = 0;
    double squares = 0;
    for (size_t person = 0; person < survey->surface->people; person++) {
        double shift = survey->result.influence[person * n + unknown];
        people += survey->bends[(person * n + unknown) * n + unknown] != 0;
        sum += shift;
        squares += shift * shift;
    }
    if (people < 2) {
        return 0;
    }
    double variance = (squares - sum * sum / (double)people) * (1 - 1 / (double)people);
    return variance / profile_variance * student_over_normal(people);
}

/* A profile climbs only the smooth unknowns, so it shows the variance with the others held. */
static double variance_in_profile(const Survey *survey, const double *whole, Point scales,
                                  size_t unknown) {
    size_t n = survey->surface->count;
    double *matrix = alloc_copy(whole, n * n * sizeof *whole);
    for (size_t i = 0; i < n; i++) {
        scales.at[i] *= i == unknown || survey->surface->kinds[i] == UNKNOWN_SMOOTH;
    }
    invert_scaled(matrix, &scales, n);
    double variance = matrix[unknown * n + unknown];
    free(matrix);
    return variance;
}

static void run_jackknife(Survey *survey) {
    size_t n = survey->surface->count;
    measure_slopes(survey, survey->peak, true, survey->slopes);
    for (size_t i = 0; i < n; i++) {
        if (survey->steps.at[i] > 0) {
            measure_bends(survey, i);
        }
    }
    double *whole = NEW_ARRAY(double, n *n);
    sum_bends(survey, whole);
    Point scales = {0};
    for (size_t i = 0; i < n; i++) {
        scales.at[i] = whole[i * n + i] > 1e3 * LEVEL ? 1 / sqrt(whole[i * n + i]) : 0;
    }
    memcpy(survey->result.covariance, whole, n * n * sizeof *whole);
    invert_scaled(survey->result.covariance, &scales, n);
    leave_each_out(survey, whole, &scales);
    for (size_t i = 0; i < n; i++) {
        double variance = survey->result.covariance[i * n + i];
        if (variance > 0 && variance * whole[i * n + i] < MOST_INFLATION) {
            survey->allowance.at[i] =
                allowance_of(survey, i, variance_in_profile(survey, whole, scales, i));
        }
    }
    free(whole);
}

/* ---- Intervals ---- */

static Profile start_profile(const Survey *survey, size_t unknown, int direction) {
    UnknownKind kind = survey->surface->kinds[unknown];
    return (Profile){survey->surface, survey->peak,
                     unknown,         direction,
                     survey->height,  kind == UNKNOWN_WHOLE ? CHANGE_POINT_DROP : SMOOTH_DROP,
                     FIRST_STEP,      .precision = kind == UNKNOWN_SMOOTH ? 0.01 : 0.05};
}

/* Without a curvature, people's own falls at the edge show how much they differ: if the model is
 * true, the variance of their sum is twice the sum. Also counts the people whose terms change. */
static double allowance_at(const Survey *survey, const Point *edge, size_t *people) {
    double *terms = NEW_ARRAY(double, survey->surface->people);
    double fall = survey->height - surface_height(survey->surface, edge, (Wanted){.terms = terms});
    double squares = 0;
    *people = 0;
    for (size_t person = 0; person < survey->surface->people; person++) {
        double own = survey->terms[person] - terms[person];
        *people += fabs(own) > LEVEL;
        squares += own * own;
    }
    free(terms);
    if (*people < 2 || !isfinite(fall)) {
        return 1;
    }
    double variance = (squares - fall * fall / (double)*people) / (1 - 1 / (double)*people);
    return fmax(variance / (2 * fmax(fall, SMOOTH_DROP)), 1) * student_over_normal(*people);
}

static bool is_all_curved(const Survey *survey) {
    for (size_t i = 0; i < survey->surface->count; i++) {
        UnknownKind kind = survey->surface->kinds[i];
        if (kind == UNKNOWN_ROUGH || (kind == UNKNOWN_SMOOTH && survey->allowance.at[i] <= 0)) {
            return false;
        }
    }
    return true;
}

static double interval_edge(const Survey *survey, size_t unknown, int direction, size_t *people) {
    size_t n = survey->surface->count;
    Profile profile = start_profile(survey, unknown, direction);
    double allowance = survey->allowance.at[unknown];
    const double *covariances = &survey->result.covariance[unknown * n];
    if (covariances[unknown] > 0 && covariances[unknown] < 1) {
        for (size_t i = 0; i < n; i++) {
            profile.carried.at[i] = covariances[i] / covariances[unknown];
        }
        profile.covariance = is_all_curved(survey) ? survey->result.covariance : NULL;
        profile.first_step =
            sqrt(2 * profile.fall * (allowance ? allowance : 1) * covariances[unknown]);
    }
    *people = allowance > 0 ? 2 : 0;
    if (allowance <= 0) {
        double edge = find_edge(&profile);
        allowance = allowance_at(survey, &profile.last, people);
        if (allowance == 1 || edge == bound_of(&profile)) {
            return edge;
        }
    }
    profile.fall *= allowance;
    return find_edge(&profile);
}

static void find_interval(Survey *survey, size_t unknown) {
    const Range *range = &survey->surface->ranges[unknown];
    double value = survey->peak->at[unknown];
    size_t below = 0;
    size_t above = 0;
    double low = interval_edge(survey, unknown, -1, &below);
    double high = interval_edge(survey, unknown, 1, &above);
    if (below + above == 0 && low == range->low && high == range->high &&
        survey->result.covariance[unknown * (survey->surface->count + 1)] == 0) {
        survey->result.doubts[unknown] = DOUBT_NO_EFFECT;
        return;
    }
    survey->result.low.at[unknown] = low;
    survey->result.high.at[unknown] = high;
    survey->result.doubts[unknown] =
        (value == range->low ? DOUBT_AT_LOW : DOUBT_OPEN_BELOW * (low == range->low)) |
        (value == range->high ? DOUBT_AT_HIGH : DOUBT_OPEN_ABOVE * (high == range->high)) |
        DOUBT_ONE_PERSON * (below < 2 && above < 2);
}

/* A rough surface is measured on the scale of its own interval, where its stairs even out. */
static double step_for(const Survey *survey, size_t unknown) {
    const Range *range = &survey->surface->ranges[unknown];
    UnknownKind kind = survey->surface->kinds[unknown];
    double working = range_to_working(range, survey->peak->at[unknown]);
    double step = kind == UNKNOWN_SMOOTH ? NUDGE : 0;
    for (int direction = -1; kind == UNKNOWN_ROUGH && direction <= 1; direction += 2) {
        Profile profile = start_profile(survey, unknown, direction);
        step += fabs(range_to_working(range, find_edge(&profile)) - working) / 2;
    }
    bool room = working - step > range_to_working(range, range->low) &&
                working + step < range_to_working(range, range->high);
    return room ? step : 0;
}

static bool named_has_effect(const Survey *survey, size_t unknown) {
    Point point = *survey->peak;
    const Range *range = &survey->surface->ranges[unknown];
    for (int step = 0; range->low + step <= range->high; step++) {
        point.at[unknown] = range->low + step;
        if (!(fabs(surface_height(survey->surface, &point, (Wanted){0}) - survey->height) <
              LEVEL)) {
            return true;
        }
    }
    return false;
}

Uncertainty uncertainty_at_peak(const Surface *surface, const Point *peak) {
    size_t n = surface->count;
    Survey survey = {.surface = surface,
                     .peak = peak,
                     .terms = NEW_ARRAY(double, surface->people),
                     .result = {.covariance = NEW_ARRAY(double, n *n),
                                .influence = NEW_ARRAY(double, surface->people *n)},
                     .slopes = NEW_ARRAY(double, surface->people *n),
                     .bends = NEW_ARRAY(double, surface->people *n *n)};
    survey.height = surface_height(surface, peak, (Wanted){.terms = survey.terms});
    for (size_t i = 0; i < n; i++) {
        survey.steps.at[i] = step_for(&survey, i);
    }
    run_jackknife(&survey);
    for (size_t i = 0; i < n; i++) {
        survey.result.low.at[i] = survey.result.high.at[i] = NAN;
        if (surface->kinds[i] == UNKNOWN_NAMED) {
            survey.result.doubts[i] = named_has_effect(&survey, i) ? 0 : DOUBT_NO_EFFECT;
        } else if (surface->kinds[i] != UNKNOWN_HELD) {
            find_interval(&survey, i);
        }
    }
    free(survey.terms);
    free(survey.slopes);
    free(survey.bends);
    return survey.result;
}

void uncertainty_free(Uncertainty *uncertainty) {
    free(uncertainty->covariance);
    free(uncertainty->influence);
}
