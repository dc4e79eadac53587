/* How far the peak of a surface can be trusted (docs/estimation.md). */
#ifndef SUBTOWER_OPTIMISE_INTERVALS_H
#define SUBTOWER_OPTIMISE_INTERVALS_H

#include "analysis/optimise/surface.h"

/* How far a log likelihood may fall within a 95% interval. For a smooth unknown it is half the
 * quantile of chi-square on one degree of freedom. For a change point that is too little: on each
 * side of the true one, the highest rise exceeds d with probability at most exp(-d), which gives
 * -log(1 - sqrt(0.95)). */
#define SMOOTH_DROP 1.920729410347062
#define CHANGE_POINT_DROP 3.676138347077869

typedef enum {
    DOUBT_AT_LOW = 1,     /* the peak is on that bound */
    DOUBT_AT_HIGH = 2,    /* likewise */
    DOUBT_OPEN_BELOW = 4, /* the interval reaches that bound, though the peak is not on it */
    DOUBT_OPEN_ABOVE = 8, /* likewise */
    DOUBT_NO_EFFECT = 16, /* the surface is level along it */
    DOUBT_ONE_PERSON = 32 /* no two people bear on it, so its interval takes the model as true */
} Doubt;

typedef struct {
    Point low, high; /* NaN for what is held, named or without effect */
    unsigned doubts[MOST_UNKNOWNS];

    /* On the working scales, and 0 for an unknown that has no curvature of its own. */
    double *covariance; /* count by count, if the model were true */
    double *influence;  /* a row for each person: how the peak would move without them */
} Uncertainty;

/* The intervals are from profile likelihoods, widened or narrowed by how much people differ. */
Uncertainty uncertainty_at_peak(const Surface *surface, const Point *peak);
void uncertainty_free(Uncertainty *uncertainty);

/* Goes from `inside` towards one bound of an unknown, climbing the other smooth ones on the way,
 * and returns where the height falls to `level`, or the bound. */
double profile_edge(const Surface *surface, const Point *inside, size_t unknown, double level,
                    int direction);

#endif
