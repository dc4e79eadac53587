/* What an agent tells its listeners. Traces, error messages and measurements are all consumers
 * of events; the engine itself never prints. A listener may read the agent but not change it,
 * except through agent_request_stop. */
#ifndef SUBTOWER_DECIDE_EVENT_H
#define SUBTOWER_DECIDE_EVENT_H

#include "base/error.h"
#include "engine/decide/settings.h"
#include "engine/rules/symbol.h"
#include "engine/syntax/production.h"

/* These name a rule or a working-memory element for as long as it exists, in an agent and in
 * the clones made of it since. 0 names none. */
typedef uint32_t RuleId;
typedef uint32_t WmeId;

typedef enum {
    IMPASSE_NONE,
    IMPASSE_TIE,
    IMPASSE_CONFLICT,
    IMPASSE_CONSTRAINT_FAILURE,
    IMPASSE_OPERATOR_NO_CHANGE,
    IMPASSE_STATE_NO_CHANGE,
} Impasse;

typedef enum {
    EVENT_WRITE,              /* text; channel: 0 for (write), else that of (log) */
    EVENT_WARNING,            /* error, and perhaps rule */
    EVENT_ERROR,              /* error, rule: an action failed and was dropped; the run goes on */
    EVENT_PHASE,              /* phase, as it begins */
    EVENT_OPERATOR_SELECTED,  /* state, depth, symbol: the operator; rule: its proposer */
    EVENT_IMPASSE,            /* state, depth: the new substate's; impasse */
    EVENT_STATE_REMOVED,      /* state, depth; text: why */
    EVENT_FIRING,             /* rule, state, depth; wmes: what its positive conditions matched */
    EVENT_RETRACTION,         /* rule */
    EVENT_WME_ADDED,          /* wme */
    EVENT_WME_REMOVED,        /* wme */
    EVENT_PREFERENCE_ADDED,   /* wme: the element it is about; preference, symbol: its referent;
                                 o_supported, rule, depth */
    EVENT_PREFERENCE_REMOVED, /* likewise */
    EVENT_CHUNK,              /* rule: just learned; depth: the substate's */
    EVENT_JUSTIFICATION,      /* rule: just made; depth; text: why it is not a chunk, or null */
} EventKind;

#define EVENT_BIT(kind) (1U << (kind))

/* Everything in it is borrowed for the length of the call. */
typedef struct {
    EventKind kind;
    const char *text;
    int64_t channel;
    const Error *error;
    Phase phase;
    Symbol state, symbol;
    uint32_t depth; /* 1 for the top state */
    Impasse impasse;
    RuleId rule;
    uint32_t instantiation; /* of a firing; the number is used again once it is gone */
    WmeId wme;
    const WmeId *wmes;
    size_t wme_count;
    PreferenceKind preference;
    bool o_supported;
} Event;

/* An operator that the preferences leave among the mutually indifferent winners. */
typedef struct {
    Symbol id;
    double value;       /* its numeric preferences, combined */
    double probability; /* of being chosen, under the agent's policy */
    uint32_t origin;    /* of the probability, on the tape */
} Candidate;

/* How the world outside takes part in a run. Any function may be null. */
typedef struct {
    void *context;
    uint32_t events; /* the EVENT_BITs to be told of */
    void (*notify)(void *context, const Event *event);

    /* Called when one of two or more indifferent operators is about to be selected in the state at
     * `depth`. Returns the index to select: `drawn`, the agent's own choice, or another. */
    size_t (*choose)(void *context, uint32_t depth, const Candidate *candidates, size_t count,
                     size_t drawn);

    /* Runs the command line of a (cmd ...) action and adds what it prints to `out`. It may excise
     * rules and change settings; agent_run, agent_reset and agent_add_production refuse. */
    bool (*command)(void *context, const char *line, Text *out, Error *error);
} Listener;

/* Counted since the agent was made or reset. */
typedef struct {
    uint64_t decisions, elaborations, firings, impasses;
    uint64_t chunks_learned, chunk_firings, duplicate_chunks, justifications;
    uint64_t wmes_added, wmes_removed, most_wmes;
    uint64_t failed_actions;
    double retrieval_ms; /* the latencies of semantic memory's queries */
} Counters;

typedef enum { HALT_NONE, HALT_PLAIN, HALT_SUCCEEDED, HALT_FAILED, HALT_LIMIT } Halt;

/* A right-hand-side function supplied from outside the engine.
 * Returns false to drop the action. `result` starts as an empty string; a string put there need
 * last only until the next call. Clones share `context`, so keep it constant or thread-safe. */
typedef bool UserFunction(void *context, const Value *arguments, size_t count, Value *result,
                          Error *error);

#endif
