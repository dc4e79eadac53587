/* A sweep's spec (docs/sweeps.md), read and checked against the models that it names. */
#ifndef SUBTOWER_SWEEP_SPEC_H
#define SUBTOWER_SWEEP_SPEC_H

#include "analysis/fit/lineup.h"
#include "analysis/score/score.h"

enum { SWEEP_MOST_POINTS = 100000, SWEEP_MOST_SEEDS = 100000, SWEEP_MOST_RUNS = 20000000 };

typedef enum { DESIGN_GRID, DESIGN_RANDOM, DESIGN_SOBOL } DesignKind;

/* By DesignKind, and then null. */
extern const char *const DESIGN_NAMES[];

/* What one parameter of one model ranges over: the values listed or, if none are, an interval.
 * In a grid they are always listed. */
typedef struct {
    size_t entrant;
    int parameter;
    double *values;
    size_t value_count;
    double minimum, maximum;
    bool logarithmic;
} Factor;

/* How often each point is run on each subject. */
typedef struct {
    uint64_t *numbers; /* of the seeds; there are `most` */
    size_t fewest, most;
    double target_error; /* past `fewest`, runs go on until this standard error; 0 for none */
    OutcomeKind target;
} Replication;

typedef struct {
    const char *path, *text, *title;
    Lineup lineup;
    DesignKind design;
    size_t samples;        /* for each model, unless the design is a grid */
    ARRAY(Factor) factors; /* each model's in the order of its manifest */
    Replication replication;
    const char **subjects; /* none for all */
    size_t subject_count;
    const char *heat_map[2]; /* the parameters to plot; null to let the report choose */
    CycleCount cycles;
    Arena arena;
} SweepSpec;

/* The spec is to be freed even after a failure. */
bool sweep_spec_read(const char *path, SweepSpec *spec, Error *error);
void sweep_spec_free(SweepSpec *spec);

/* The value at `share` (0 to 1) of the way through the factor's interval. */
double factor_interpolate(const Factor *factor, double share);

#endif
