/* An agent: rules, working memory, a goal stack and a random generator, behaving as Soar 9.6.3.
 *
 * One agent is used by one thread at a time, except that any number of threads may clone an agent
 * that nobody is changing. Load the rules into one agent and clone it for each run: the compiled
 * rules are then shared, and the rest is a few block copies.
 *
 * See also productions.h (rules), io.h (symbols, input and output) and inspect.h (debugging). */
#ifndef SUBTOWER_AGENT_AGENT_H
#define SUBTOWER_AGENT_AGENT_H

#include "base/random.h"
#include "engine/decide/event.h"

#include <stdatomic.h>

typedef struct Agent Agent;

Agent *agent_new(void);

/* Returns an independent copy, learned rules and random state included, listeners left out.
 * The two may be freed in either order. */
Agent *agent_clone(const Agent *agent);
void agent_free(Agent *agent);

/* Empties working memory, the goal stack and the counters, and undoes a halt. Rules and their
 * learned values, semantic memory, settings and the random state stay. Earlier symbols and WmeIds
 * are void. Fails during a run. */
bool agent_reset(Agent *agent, Error *error);

Settings *agent_settings(Agent *agent);
void agent_seed(Agent *agent, uint64_t seed);
Random agent_random(const Agent *agent);

/* The listener is borrowed until it is removed; its `events` are read when it is added and each
 * time a run starts. */
void agent_add_listener(Agent *agent, const Listener *listener);
void agent_remove_listener(Agent *agent, const Listener *listener);

typedef enum {
    RUN_DECISIONS, /* then on until the settings' stop_phase is next */
    RUN_PHASES,
    RUN_ELABORATIONS, /* a wave of firings, or a phase that has none */
    /* To the end of the first output phase that finds an element newly added to the output link,
     * or else of the cycle that makes the count's last decision. */
    RUN_UNTIL_OUTPUT,
} RunUnit;

#define RUN_FOR_EVER UINT64_MAX

typedef enum {
    RUN_COUNT_REACHED,
    RUN_OUTPUT,      /* only with RUN_UNTIL_OUTPUT */
    RUN_INTERRUPTED, /* by (interrupt), a breakpoint or a request; it can be resumed */
    RUN_HALTED,      /* by (halt), (succeeded) or (failed), now or earlier */
    RUN_FAILED, /* fills the error: a limit was passed, which halts the agent, or it is running */
} RunOutcome;

RunOutcome agent_run(Agent *agent, RunUnit unit, uint64_t count, Error *error);

/* Ends the current run when its phase ends. For listeners. */
void agent_request_stop(Agent *agent);

/* A run is interrupted soon after `*flag` becomes true. The caller clears it. Not cloned. */
void agent_watch_interrupt(Agent *agent, const atomic_bool *flag);

/* Removes all substates and the top state's selected operator, so that the next decision starts
 * afresh. Nothing is learned from it. */
void agent_drop_goals(Agent *agent);

Counters agent_counters(const Agent *agent);
Phase agent_next_phase(const Agent *agent);
Halt agent_halt(const Agent *agent);
size_t agent_memory_bytes(const Agent *agent);

typedef struct {
    Symbol state;
    Symbol selected; /* its operator, or NO_SYMBOL */
    Impasse impasse; /* the one that made this state */
} GoalInfo;

/* The number of states on the stack. */
uint32_t agent_depth(const Agent *agent);
GoalInfo agent_goal(const Agent *agent, uint32_t depth);

/* Such as "operator no-change", as in Soar's trace. */
const char *impasse_name(Impasse impasse);

#endif
