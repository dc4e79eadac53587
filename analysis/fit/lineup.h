/* The predictors that one command compares, each under a name of its own. */
#ifndef SUBTOWER_ANALYSIS_LINEUP_H
#define SUBTOWER_ANALYSIS_LINEUP_H

#include "analysis/replay/predictor.h"
#include "base/arena.h"

typedef struct {
    const char *reference; /* as the user wrote it */
    const char *name;      /* the predictor's own, or the reference if another has that name */
    Predictor predictor;
    bool optional; /* it came with "all", and may be left out if it does not play the task */
} Entrant;

/* A zeroed Lineup is empty and ready for use. */
typedef struct {
    const char *folder; /* from which relative paths start; null for the working folder */
    ARRAY(Entrant) entrants;
    Arena arena;
} Lineup;

/* Adds one predictor, unless the same reference is there already. "all" stands for the bundled
 * models that are not of one particular person, and then the baselines. */
bool lineup_add(Lineup *lineup, const char *reference, Error *error);

/* Adds each of "a,b,c". */
bool lineup_add_list(Lineup *lineup, const char *references, Error *error);

/* Drops the optional entrants that do not play the task, adding their names to `dropped`, which
 * may be null. Fails if another does not. */
bool lineup_keep_players(Lineup *lineup, const Task *task, Text *dropped, Error *error);

/* Gives "NAME=VALUE" to every entrant that has the parameter. Fails if none has. */
bool lineup_assign(Lineup *lineup, const char *assignment, Error *error);

/* Fails, listing the parameters that there are, unless some entrant has this one. */
bool lineup_require_parameter(const Lineup *lineup, const char *name, Error *error);

/* Applies predictor_learn to each. */
bool lineup_learn(Lineup *lineup, Store *store, Error *error);

void lineup_count_cycles(Lineup *lineup, CycleCount cycles);
void lineup_free(Lineup *lineup);

#endif
