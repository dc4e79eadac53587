/* A log likelihood over bounded unknowns, as a sum of one term for each person. The optimiser and
 * the intervals know nothing else of what is being estimated. */
#ifndef SUBTOWER_OPTIMISE_SURFACE_H
#define SUBTOWER_OPTIMISE_SURFACE_H

#include "models/parameters.h"

enum { MOST_UNKNOWNS = 128 };

/* A value for each unknown. Copy it freely. */
typedef struct {
    double at[MOST_UNKNOWNS];
} Point;

/* Steps are taken on a working scale, which is linear within a `unit` of the `anchor` and
 * logarithmic beyond. Unlike a logarithm it reaches a bound of 0. */
typedef struct {
    double low, high;
    double anchor, unit;
} Range;

/* The working scale is near to the parameter's own. */
static inline Range range_of_parameter(const Parameter *parameter) {
    Range range = {parameter->minimum, parameter->maximum, parameter->minimum, 10};
    ParameterScale scale = parameter_scale(parameter);
    if (parameter->type != PARAMETER_NUMBER || range.low == range.high) {
        return range;
    }
    range.anchor = scale == SCALE_LOGIT ? range.low : fmin(fmax(0, range.low), range.high);
    range.unit = scale == SCALE_LOG
                     ? (parameter_inside(parameter, parameter->initial) - range.low) / 20
                 : scale == SCALE_LOGIT ? (range.high - range.low) / 4
                                        : parameter_scale_unit(parameter);
    return range;
}

static inline double range_to_working(const Range *range, double value) {
    return asinh((value - range->anchor) / range->unit);
}

/* The result is within the bounds. */
static inline double range_from_working(const Range *range, double working) {
    return fmin(fmax(range->anchor + range->unit * sinh(working), range->low), range->high);
}

/* The derivative of the value by the working value. */
static inline double range_stretch(const Range *range, double value) {
    return hypot(value - range->anchor, range->unit);
}

typedef enum {
    UNKNOWN_SMOOTH, /* the surface gives its derivative */
    UNKNOWN_ROUGH,  /* any number within the range, but without a derivative, and dear to change */
    UNKNOWN_WHOLE,  /* likewise, a whole number */
    UNKNOWN_NAMED,  /* likewise, and its values have no order */
    UNKNOWN_HELD,
} UnknownKind;

/* Where to put what is wanted beside the sum. Each may be null; gradients start at 0. */
typedef struct {
    double *gradient;       /* of the sum */
    double *terms;          /* each person's */
    double *term_gradients; /* a row for each person */
} Wanted;

/* Hands over one person's term and its gradient, as far as they are wanted. */
static inline void wanted_add_term(Wanted wanted, size_t person, double term,
                                   const double *gradient, size_t count) {
    if (wanted.terms) {
        wanted.terms[person] = term;
    }
    for (size_t i = 0; wanted.gradient && i < count; i++) {
        wanted.gradient[i] += gradient[i];
    }
    for (size_t i = 0; wanted.term_gradients && i < count; i++) {
        wanted.term_gradients[person * count + i] = gradient[i];
    }
}

typedef struct {
    size_t count, people;
    Range ranges[MOST_UNKNOWNS];
    UnknownKind kinds[MOST_UNKNOWNS];

    /* Returns -INFINITY or NaN where the likelihood does not exist. */
    double (*evaluate)(void *context, const Point *point, Wanted wanted);
    void *context;

    bool roughly; /* a climb may stop a hundredth of a standard error from the peak */
} Surface;

/* Never NaN. */
static inline double surface_height(const Surface *surface, const Point *point, Wanted wanted) {
    double height = surface->evaluate(surface->context, point, wanted);
    return isfinite(height) ? height : -INFINITY;
}

static inline bool unknown_is_searched(UnknownKind kind) {
    return kind != UNKNOWN_SMOOTH && kind != UNKNOWN_HELD;
}

#endif
