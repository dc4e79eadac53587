/* The record of a model solving problems by itself, with all that it did about each move. */
#ifndef SUBTOWER_MODELS_FREE_RUN_H
#define SUBTOWER_MODELS_FREE_RUN_H

#include "models/session.h"

typedef struct {
    State before;
    Deliberation deliberation; /* its pointers are the FreeTrial's own */
} PlayedMove;

typedef struct {
    State start, goal, end;
    TrialOutcome outcome;
    int loop_length; /* in moves, with TRIAL_LOOPED */
    ARRAY(PlayedMove) moves;
    Deliberation unfinished; /* the last, if it gave no move */
    Arena arena;
} FreeTrial;

/* Over a trial's moves. `depth` is the greatest; the others are sums. */
typedef struct {
    double cycles, impasses, chunks;
    int depth, special_cases;
} TrialTotals;

TrialTotals free_trial_totals(const FreeTrial *trial);

typedef ARRAY(FreeTrial) FreeTrials;

/* Takes the player through the itinerary, and stops a trial at a loop. `progress` may be null. Free
 * the trials even after a failure. */
bool free_run_through(Player *player, const Itinerary *itinerary, const Progress *progress,
                      FreeTrials *run, Error *error);

/* The same with a new player. A `move_limit` of 0 stands for the usual one. */
bool free_run(const Model *model, const PlayerOptions *options, const Task *task,
              const ModelTrial *trials, int trial_count, int move_limit, const Progress *progress,
              FreeTrials *run, Error *error);
void free_trials_free(FreeTrials *run);

#endif
