/* Runs a sweep, or what is left of it. The results are the only record of progress. */
#ifndef SUBTOWER_SWEEP_SWEEP_H
#define SUBTOWER_SWEEP_SWEEP_H

#include "analysis/sweep/results.h"
#include "base/progress.h"

typedef struct {
    Shard shard;
    int threads;              /* 0 for all cores */
    const Progress *progress; /* counts the runs of this call; may be null */
} SweepOptions;

typedef struct {
    size_t found;     /* runs that were in the results already */
    size_t made;      /* runs that this call stored */
    size_t imprecise; /* cells that used their last seed without reaching the target error */
} SweepCounts;

/* A run that fails is stored as such. This fails only if the results cannot be written, or with
 * ERROR_INTERRUPTED once every finished run is stored. */
bool sweep_run(const SweepPlan *plan, Store *results, const SweepOptions *options,
               SweepCounts *counts, Error *error);

#endif
