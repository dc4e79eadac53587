/* An agent's production memory. Rules may be added and excised at any point between steps. */
#ifndef SUBTOWER_AGENT_PRODUCTIONS_H
#define SUBTOWER_AGENT_PRODUCTIONS_H

#include "base/arena.h"
#include "engine/agent/agent.h"
#include "engine/decide/event.h"
#include "engine/syntax/production.h"

typedef enum {
    ADDED,
    ADDED_REPLACING, /* a rule of the same name was excised */
    ADD_DUPLICATE,   /* left out; the error names the rule it repeats */
    ADD_FAILED,      /* a mistake: an unknown function, an action on an unlinked object, a limit */
} AddOutcome;

/* Compiles and adds a production; the tree is not kept. The last two outcomes fill `error`,
 * with the place in the tree. Likely mistakes in a rule that is added come as EVENT_WARNINGs. */
AddOutcome agent_add_production(Agent *agent, const Production *production, Error *error);

/* What the rule i-supports is retracted when the agent next runs. Safe from inside a firing. */
void agent_excise(Agent *agent, RuleId rule);

/* Forgets how often the chunks that are still below the confidence threshold have been met. */
void agent_forget_unlearned_chunks(Agent *agent);

RuleId agent_find_rule(const Agent *agent, const char *name);

/* Goes through all rules, justifications too, oldest first: start with 0; 0 ends.
 * Fetch the next before excising the current one. */
RuleId agent_next_rule(const Agent *agent, RuleId previous);

/* The strings are borrowed until the agent next changes. */
typedef struct {
    const char *name;
    const char
        *source; /* of a learned rule, the written one whose result it sums up; else its name */
    RuleKind kind;
    const char *file; /* or null */
    int line;
    uint64_t firings;
    bool breakpoint;
    /* Of a chunk learned under explain_chunks, one to a line, else null: the firings it was built
     * from ("RULE: elements matched"), and the conditions left out ("RULE: condition (why)"). */
    const char *built_from, *dropped;
    bool is_tuned, is_template; /* by reward: its one action is a numeric preference */
    uint32_t updates;
    double value; /* of a tuned rule, as it has been learned */
} RuleInfo;

RuleInfo agent_rule(const Agent *agent, RuleId rule);

/* Rebuilds the rule's tree, with its conditions in the order in which they are matched. */
Production *agent_rule_production(const Agent *agent, RuleId rule, Arena *arena);

/* A run is interrupted when the rule gains a match, before it fires, like :interrupt. */
void agent_set_breakpoint(Agent *agent, RuleId rule, bool on);

/* Tells the ordering of later rules' conditions how many values an attribute usually has. */
void agent_declare_multi_attribute(Agent *agent, const char *attribute, uint32_t values);

/* Declares, or with `on` false undeclares, that such elements never have two values, so that
 * chunks may merge the conditions that test one. */
void agent_declare_singleton(Agent *agent, ElementKind id, const char *attribute, ElementKind value,
                             bool on);

/* Rules added from now on may call it, by name or through (exec NAME ...). */
void agent_define_function(Agent *agent, const char *name, UserFunction *function, void *context);

#endif
