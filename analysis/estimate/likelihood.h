/* A model's log likelihood as a plain function of its parameters, for someone else's optimiser or
 * sampler. It is what `estimate` maximises at the level of the group. */
#ifndef SUBTOWER_ESTIMATE_LIKELIHOOD_H
#define SUBTOWER_ESTIMATE_LIKELIHOOD_H

#include "analysis/estimate/sample.h"

/* It points into itself, so it stays where it was opened. */
typedef struct {
    Plan plan;
    Archive archive;
    Method method;
    Sample sample;
    Arena arena;
} Likelihood;

/* `assignments` are "NAME=VALUE", as for --set. Close it even after a failure. */
bool likelihood_open(Likelihood *likelihood, EstimateRequest request,
                     const char *const *assignments, size_t assignment_count, Error *error);
void likelihood_close(Likelihood *likelihood);

/* `values` and `gradient`, which may be null, have an entry for each of the plan's unknowns.
 * Outside their ranges the height is -INFINITY. A derivative that does not exist is NAN. If
 * `replays`, the recorded formulas are first held against real replays at this point, and dropped
 * where wrong. */
bool likelihood_evaluate(Likelihood *likelihood, const double *values, bool replays, double *height,
                         double *gradient, Error *error);

#endif
