/* Baselines: the only predictors written in C. They make no claim about the mind, and are there
 * to show how much of a model's score comes free. Each one names the legal moves that it ties. */
#ifndef SUBTOWER_ANALYSIS_BASELINE_H
#define SUBTOWER_ANALYSIS_BASELINE_H

#include "tasks/task.h"

/* All that a baseline knows. */
typedef struct {
    const Task *task;
    State state, goal;
    Move last_move; /* in this trial; it has no parts before the first */
} Situation;

typedef struct {
    const char *name;
    const char *description;

    /* Given the legal moves, keeps those that it would make. */
    void (*narrow)(const Situation *situation, MoveList *moves);
} Baseline;

/* The list ends with a null name. */
extern const Baseline BASELINES[];

/* Returns null if no baseline has the name. */
const Baseline *baseline_find(const char *name);

#endif
