/* An Actor is a predictor at work on one run of trials. It gives a baseline the calls of a Player
 * (models/player.h, where their contracts are), so that one replay serves both. */
#ifndef SUBTOWER_ANALYSIS_ACTOR_H
#define SUBTOWER_ANALYSIS_ACTOR_H

#include "analysis/replay/predictor.h"
#include "base/random.h"

typedef struct {
    Situation situation; /* the world, as it stands */
    MoveList legal;      /* there, once the actor has deliberated */

    Player *player; /* null for a baseline */
    const Baseline *baseline;
    Random random;
    MoveList tied;
    ARRAY(MoveCandidate) candidates;
} Actor;

Actor actor_start(const Predictor *predictor, uint64_t seed, MoveChoice choice, bool explain);
Actor actor_copy(const Actor *actor);
void actor_stop(Actor *actor);

bool actor_begin_trial(Actor *actor, const Task *task, const State *start, const State *goal,
                       Error *error);

/* A baseline's tied moves are equally likely candidates, of which it draws one. */
bool actor_deliberate(Actor *actor, Deliberation *deliberation, Error *error);
bool actor_carry_out(Actor *actor, const Move *move, double time_ms, Error *error);

#endif
