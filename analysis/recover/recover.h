/* Simulates people from known truths, and estimates the models on them just as `estimate` would
 * (Wilson & Collins, 2019). Nothing depends on the number of threads. */
#ifndef SUBTOWER_RECOVER_RECOVER_H
#define SUBTOWER_RECOVER_RECOVER_H

#include "analysis/recover/truth.h"
#include "analysis/stats/correlation.h"

/* A case is a simulated person or, at the level of the group, a simulated study. */
typedef struct {
    ARRAY(double) truths, estimates; /* of each case that was fitted */
    size_t with_interval, covered, on_bound;

    /* On the parameter's scale, with a value on a bound put at the farthest of the others. */
    Correlation r;
    Quantity bias, rmse;
    Correlation rank_r;
    Quantity coverage; /* of the 95% intervals */
} RecoveredParameter;

typedef struct {
    RecoveredParameter *parameters; /* one for each of the truth's */
    size_t cases;
    double *chosen; /* the cases that each model won by BIC, with ties shared */
    size_t *failed; /* the cases on which each model had no likelihood */
} RecoveredModel;

typedef struct {
    const RecoveryRequest *request;
    const Truth *truths;
    size_t people, replications; /* in each study; studies from each model */

    RecoveredModel *models;
    char *first_failure; /* null if no estimate failed */
} Recovery;

/* Fill in the first four members. Free the recovery even after a failure. */
bool recovery_run(Recovery *recovery, Error *error);
void recovery_free(Recovery *recovery);

/* The chance that `estimate --by` finds a difference in one parameter between two groups. */
typedef struct {
    const RecoveryRequest *request;
    const Truth *truth;
    size_t parameter;  /* among the truth's */
    double medians[2]; /* of the groups */
    size_t people;     /* in both together */
    size_t studies;

    size_t found;      /* studies with p < .05, in the right direction if there is one */
    size_t untestable; /* studies that gave no p; they count as not found */
    Quantity power;
} Power;

/* Fill in the members up to `studies`. */
bool power_run(Power *power, Error *error);

#endif
