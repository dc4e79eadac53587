/* Agents for the engine's tests: made from rule text, or at random. */
#ifndef SUBTOWER_TESTS_ENGINE_AGENTS_H
#define SUBTOWER_TESTS_ENGINE_AGENTS_H

#include "base/random.h"
#include "engine/agent/agent.h"

/* These end the test if the rules do not load. */
void load(Agent *agent, const char *rules);
Agent *agent_with(const char *rules);

/* Adds a rule whose conditions, with every kind of test and negation, are about the objects on the
 * input link. It has no actions. */
void add_random_pattern(Agent *agent, Random *random, int number);

/* An agent that builds and drops structures, subgoals, chooses by chance and learns. */
Agent *random_agent(uint64_t seed);

/* Writes down what an agent does: decisions, chunks, (write) output and changes to working memory.
 */
typedef struct {
    Listener listener;
    const Agent *agent;
    Text text;
} Transcript;

void transcript_start(Transcript *transcript, Agent *agent, uint32_t events);

#endif
