/* Semantic memory, learned values and activations, as commands and debuggers see them. None of the
 * functions that only show something changes what the agent will do. */
#ifndef SUBTOWER_AGENT_MEMORIES_H
#define SUBTOWER_AGENT_MEMORIES_H

#include "base/array.h"
#include "engine/agent/agent.h"

/* ---- Semantic memory. Objects go by their numbers, as in @12. ---- */

/* Makes the object if there is none; 0 makes one with a new number. Returns the number. */
uint32_t agent_add_object(Agent *agent, uint32_t number);
bool agent_has_object(const Agent *agent, uint32_t number);

/* An attribute and a value. A value that is an identifier names the object with its number, which
 * must exist, and a variable stands for any attribute or value. */
typedef struct {
    Value attribute, value;
} FactPattern;

void agent_add_fact(Agent *agent, uint32_t number, FactPattern fact);

/* Returns how many matched. */
uint32_t agent_remove_facts(Agent *agent, uint32_t number, FactPattern pattern);
void agent_clear_objects(Agent *agent);

/* The number of the object that an identifier is linked to, or 0. */
uint32_t agent_linked_object(const Agent *agent, Symbol symbol);

/* In order of number: the root and what lies within `depth` links of it, or with root 0 all. */
IndexList agent_objects(const Agent *agent, uint32_t root, uint32_t depth);

/* Those that fit all the patterns, the most active first, without noise. */
IndexList agent_query(Agent *agent, const FactPattern *patterns, size_t count);

/* Adds "(@12 ^attribute value ...)". */
void agent_write_object(const Agent *agent, uint32_t number, Text *out);

/* What a query would go by now, before spread and noise; -INFINITY if it was never used. */
double agent_object_activation(const Agent *agent, uint32_t number);

/* Adds lines on when it was accessed. */
void agent_write_accesses(const Agent *agent, uint32_t number, Text *out);

/* Why the last query ended as it did; empty unless the setting `smem explain` was on. */
const char *agent_retrieval_explanation(const Agent *agent);

/* ---- Working-memory activation ---- */

/* NAN if activation is off, or the element does not decay or was made in this decision. */
double agent_wme_activation(const Agent *agent, WmeId wme);

/* Adds lines on its references, and on when it will be forgotten. */
void agent_write_references(const Agent *agent, WmeId wme, Text *out);

/* ---- All three ---- */

typedef struct {
    uint64_t objects, facts, queries, retrieves, stores;
    double last_error, last_reward, total_reward;
    uint64_t forgotten;
} MemoryStatistics;

MemoryStatistics agent_memory_statistics(const Agent *agent);

#endif
