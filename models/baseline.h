/* Baselines: the only predictors written in C. They make no claim about the mind, and are there
 * to show how much of a model's score comes free. Each one names the legal moves that it ties. */
#ifndef SUBTOWER_MODELS_BASELINE_H
#define SUBTOWER_MODELS_BASELINE_H

#include "models/move_distribution.h"

/* All that a baseline knows. */
typedef struct {
    const Task *task;
    State state, goal;
    Move last_move;    /* in this trial; it has no parts before the first */
    size_t moves_made; /* over all trials */
} Situation;

/* What a cross-validated baseline takes from the other subjects of a study. */
typedef enum { LEARNS_NOTHING, LEARNS_MOVES, LEARNS_TIMES } BaselineLearning;

typedef struct Baseline Baseline;
struct Baseline {
    const char *name;
    const char *description;

    /* Given the legal moves, keeps those that it would make. */
    void (*narrow)(const Situation *situation, MoveList *moves);

    /* One that learns is copied for each subject, and given a way to revise its candidates or its
     * time (analysis/replay/others.h). */
    BaselineLearning learns;
    void (*revise)(const Baseline *baseline, const Situation *situation,
                   MoveDistribution *candidates, double *predicted_ms);
};

/* Its tied moves are equally likely candidates, which the result borrows. */
Deliberation baseline_deliberate(const Baseline *baseline, const Situation *situation,
                                 MoveChoice choice, Random *random, MoveDistribution *candidates);

/* The list ends with a null name. */
extern const Baseline BASELINES[];

/* Returns null if no baseline has the name. */
const Baseline *baseline_find(const char *name);

#endif
