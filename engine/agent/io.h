/* Symbols and working memory from outside: writing the input link, reading the output link.
 *
 * Symbols that nothing in the agent refers to are reclaimed while it runs. So across agent_run,
 * keep only symbols that are in working memory (an input element holds its three), and strings
 * from agent_constant. Kept symbols and WmeIds are equally valid in clones. */
#ifndef SUBTOWER_AGENT_IO_H
#define SUBTOWER_AGENT_IO_H

#include "base/tape.h"
#include "engine/agent/agent.h"
#include "engine/syntax/production.h"

Symbol agent_string(Agent *agent, const char *string);
Symbol agent_integer(Agent *agent, int64_t integer);
Symbol agent_float(Agent *agent, double real);

/* From now on, the rules' arithmetic on numbers that have an origin, and their comparisons of them,
 * go on the tape. It must outlive the agent and its clones, which must stay on one thread. */
void agent_record_arithmetic(Agent *agent, Tape *tape);
Tape *agent_tape(const Agent *agent);
Symbol agent_taped_float(Agent *agent, Taped number);

/* An integer or a float, with its origin; NaN for any other symbol. */
Taped agent_number(const Agent *agent, Symbol symbol);

/* Like agent_string, but never reclaimed, not even by a reset. */
Symbol agent_constant(Agent *agent, const char *string);
Symbol agent_new_identifier(Agent *agent, char letter);

/* Returns NO_SYMBOL if the agent has no such symbol. */
Symbol agent_find_symbol(const Agent *agent, Value value);

/* A string in the result is borrowed until the agent next changes. */
Value agent_value(const Agent *agent, Symbol symbol);

/* Adds the symbol as (write) would. */
void agent_write_symbol(const Agent *agent, Symbol symbol, Text *out);

Symbol agent_input_link(const Agent *agent);
Symbol agent_output_link(const Agent *agent);

/* Adds an element, to any object, that stays until it is removed or its object is cut off from
 * every state. Changes are buffered, and rules see them all at once when the agent next runs.
 * Removing an element and adding it again makes it new: what matched it retracts and fires again.
 */
WmeId agent_add_input(Agent *agent, Symbol id, Symbol attribute, Symbol value);

/* Removes an element, whoever made it, with all its preferences. The architecture's own elements
 * are refused. */
bool agent_remove_wme(Agent *agent, WmeId wme);

/* Carries out the buffered changes now. No rule fires. */
void agent_commit_input(Agent *agent);

typedef struct {
    Symbol id, attribute, value;
    bool acceptable; /* ^operator <o> + */
    uint64_t timetag;
    RuleId rule;            /* whose preference supports it; 0 for input and the architecture */
    uint32_t instantiation; /* of that rule, as in its EVENT_FIRING */
} WmeInfo;

WmeInfo agent_wme(const Agent *agent, WmeId wme);

/* Goes through the elements of an object: start with 0; 0 ends. */
WmeId agent_next_wme(const Agent *agent, Symbol id, WmeId previous);

/* Returns the newest value of (id ^attribute), or NO_SYMBOL. `id` may be any symbol. */
Symbol agent_lookup(const Agent *agent, Symbol id, const char *attribute);

#endif
