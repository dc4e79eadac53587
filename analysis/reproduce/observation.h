/* One of the paper's models running freely, and what a watcher of its working memory sees. */
#ifndef SUBTOWER_REPRODUCE_OBSERVATION_H
#define SUBTOWER_REPRODUCE_OBSERVATION_H

#include "models/free_run.h"

typedef struct {
    int trial, number; /* both from 1 */
    const PlayedMove *played;
    bool optimal;
    bool trial_and_error; /* it neither repeats the last disk nor returns one whence it came */
    int tower_faced;      /* the height of the subtower whose top disk it moves, or 0 */
    int bw_levels;        /* the most BW states that were on the goal stack at once */
    int towers_labelled, nested_labelled; /* when the move was issued */
} ObservedMove;

typedef struct {
    const char *model;
    const Task *task;
    FreeTrials trials;
    ARRAY(ObservedMove) moves; /* of all trials, in order */
} Observation;

/* Runs a bundled model through its own trials, with one "NAME=VALUE" unless that is null. The
 * model's name and the task are borrowed. Free the observation even after a failure. */
bool observe(const char *model, const char *assignment, const Task *task, CycleCount cycles,
             Observation *observation, Error *error);
void observation_free(Observation *observation);

/* The first move planned by the recursive strategy, or null: BW is used within BW, a level for
 * each disk that covers the bottom of the subtower faced. */
const ObservedMove *observation_first_recursion(const Observation *observation);

/* The height of the subtower, of two disks or more, that stands alone on a peg, or 0. */
int lone_subtower(const Task *task, const State *state);

/* The standard deviation of cycles over the moves of a trial, counted from 1. */
double observation_cycle_sd(const Observation *observation, int trial);

#endif
