/* What an Agent is made of; for this folder and for tests of the engine's invariants. */
#ifndef SUBTOWER_AGENT_INTERNAL_H
#define SUBTOWER_AGENT_INTERNAL_H

#include "engine/agent/agent.h"
#include "engine/decide/schedule.h"
#include "engine/learn/chunk.h"

struct Agent {
    Kernel kernel;
    Phase phase; /* the one under way, or next */
    bool phase_begun, running;
    Wave wave;
    const atomic_bool *interrupt;
};

extern const Mechanism *const MECHANISMS[MECHANISM_COUNT];

static inline Learner *agent_learner(Agent *agent) {
    return mechanism_state(&agent->kernel, MECHANISM_CHUNKING);
}

/* Reads again which events the listeners want. */
void agent_gather_events(Agent *agent);

/* Fails if the agent is running, as it is when a rule's (cmd) asks for `what`. */
bool agent_check_idle(const Agent *agent, const char *what, Error *error);

/* Fires the wave that has been scheduled, retracts, and commits. */
void agent_fire_wave(Agent *agent);

#endif
