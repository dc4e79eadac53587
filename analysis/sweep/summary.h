/* A stored sweep, averaged over seeds and subjects. Points that lack a subject, because its runs
 * failed or are yet to come, are counted but left out: their means would not compare. */
#ifndef SUBTOWER_SWEEP_SUMMARY_H
#define SUBTOWER_SWEEP_SUMMARY_H

#include "analysis/score/score.h"
#include "protocols/store/store.h"

typedef struct {
    const char *text;
    double number; /* by which a parameter's values are ordered */
} SweptValue;

typedef struct {
    int64_t number;
    const char *settings, *changes; /* as in a DesignPoint */
    const SweptValue *values;       /* one for each of its model's parameters */
    size_t runs;
    Outcomes outcomes;
} SweptPoint;

/* The least and the greatest, over a model's points, of a mean over subjects and seeds. */
typedef struct {
    int number;
    double observed_moves;
    double fewest_moves, mean_moves, most_moves;
    double fewest_cycles, mean_cycles, most_cycles;
} SweptTrial;

typedef struct {
    const char *name;
    bool baseline;
    ARRAY(const char *) parameters; /* those that the spec names */
    ARRAY(SweptPoint) points;       /* never empty */
    ARRAY(SweptTrial) trials;       /* of its free runs; filled by sweep_summary_add_trials */
} SweptModel;

typedef struct {
    bool found; /* if not, the store holds no sweep, and the rest is empty */
    const char *title, *design, *seed, *command, *credit, *version;
    const char *design_sha256, *rules_sha256, *data_sha256;
    const char *heat_map[2];    /* empty unless the spec chose them */
    const char *target_measure; /* empty unless it ran to `target_error` */
    double target_error;
    bool simulated, cycles_1989;
    size_t point_count, points_left_out, subject_count, run_count, failure_count;
    const char *first_failure; /* empty if there is none */
    const char *gaps;          /* as results_describe_gaps gives them */
    ARRAY(SweptModel) models;
    Arena arena;
} SweepSummary;

/* The summary is to be freed even after a failure. */
bool sweep_summary_load(Store *results, SweepSummary *summary, Error *error);
bool sweep_summary_add_trials(Store *results, SweepSummary *summary, Error *error);
void sweep_summary_free(SweepSummary *summary);

#endif
