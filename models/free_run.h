/* A model solving a problem by itself: each move it issues is carried out. */
#ifndef SUBTOWER_MODELS_FREE_RUN_H
#define SUBTOWER_MODELS_FREE_RUN_H

#include "base/arena.h"
#include "base/progress.h"
#include "models/player.h"

typedef enum {
    TRIAL_SOLVED,
    TRIAL_GAVE_UP,
    TRIAL_LOOPED,  /* without any chance choice, the same round of moves came three times running */
    TRIAL_NO_MOVE, /* it reached its cycle cap, or was stuck */
    TRIAL_AT_MOVE_LIMIT,
} TrialOutcome;

/* "solved", "gave up", "loop", "no move" or "move limit". */
const char *trial_outcome_name(TrialOutcome outcome);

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

/* Eight times the optimum, but no fewer than 1,000 moves and no more than a million. */
int free_run_usual_limit(const Task *task, const State *start, const State *goal);

/* Begins a trial and plays it out. A `move_limit` of 0 stands for the usual one. `progress` may be
 * null. Free the trial even after a failure. */
bool free_run_trial(Player *player, const Task *task, const State *start, const State *goal,
                    int move_limit, const Progress *progress, FreeTrial *trial, Error *error);
void free_trial_free(FreeTrial *trial);

/* Over a trial's moves. `depth` is the greatest; the others are sums. */
typedef struct {
    double cycles, impasses, chunks;
    int depth, special_cases;
} TrialTotals;

TrialTotals free_trial_totals(const FreeTrial *trial);

typedef ARRAY(FreeTrial) FreeTrials;

/* Plays the trials in turn with one new player, so that its chunks carry over. */
bool free_run(const Model *model, const PlayerOptions *options, const Task *task,
              const ModelTrial *trials, int trial_count, int move_limit, const Progress *progress,
              FreeTrials *run, Error *error);
void free_trials_free(FreeTrials *run);

#endif
