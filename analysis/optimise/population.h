/* People drawn from a population: each unknown is normal over people, on its own scale, and
 * independent of the others. The means and spreads maximise the marginal likelihood. */
#ifndef SUBTOWER_OPTIMISE_POPULATION_H
#define SUBTOWER_OPTIMISE_POPULATION_H

#include "analysis/optimise/intervals.h"
#include "base/array.h"
#include "models/parameters.h"

/* Means and spreads are the unknowns of one surface. */
enum { MOST_VARYING = MOST_UNKNOWNS / 2 };

/* A spread this small, in a scale's own units, stands for none. */
#define LEAST_SPREAD 0.02

typedef struct {
    size_t unknown;
    const Parameter *parameter; /* has the scale and the bounds */
} Varying;

typedef struct {
    size_t count;
    Varying varying[MOST_VARYING];
    Point common;      /* the values of the unknowns that do not vary */
    Point hyper;       /* on the scales: the `count` means, then the spreads */
    bool by_gradients; /* every varying unknown is smooth */
} Population;

/* One person, and a normal approximation to their likelihood near their own values. */
typedef struct {
    Surface surface;           /* of this person alone; the caller fills it in */
    uint64_t seed;             /* likewise */
    double *shift, *precision; /* its logarithm is shift.z - z.precision.z / 2, plus a constant */
    double log_evidence;       /* the marginal likelihood */
} Member;

typedef struct {
    Population *population;
    Member *members;
    size_t count;
    int threads;
} Cohort;

/* The smooth and the rough unknowns of the surface vary, starting about `centre`. `parameters` has
 * one for each unknown. There must be at most MOST_VARYING. */
Population population_about(const Surface *surface, const Parameter *const *parameters,
                            const Point *centre);

/* The values of the median person. */
Point population_centre(const Population *population);

/* Moves the population to its peak, and returns whether it came to rest there. */
bool cohort_fit(Cohort *cohort);

/* Leaves the population as it is, and only fits the members to it. */
void cohort_judge(Cohort *cohort);

/* The marginal likelihood as a function of `hyper`, near the peak that cohort_fit found. */
Surface cohort_surface(Cohort *cohort);

/* A member's own values, shrunk towards the population's. With the uncertainty of
 * cohort_surface, which may be null, also their intervals. */
Point member_values(const Population *population, const Member *member,
                    const Uncertainty *uncertainty, Point *low, Point *high);
void member_free(Member *member);

#endif
