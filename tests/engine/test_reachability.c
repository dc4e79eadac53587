/* The levels that the engine keeps up to date locally, against a walk of all of working memory. */
#include "engine/agent/inspect.h"
#include "engine/agent/internal.h"
#include "engine/agent/io.h"
#include "tests/engine/agents.h"
#include "tests/support/test.h"

static void reach(const Memory *memory, uint32_t *levels, Symbol symbol, uint32_t level) {
    if (!symbol_is_identifier(symbol) || levels[identifier_index(symbol)]) {
        return;
    }
    levels[identifier_index(symbol)] = level;
    FOR_EACH_WME (wme, memory, symbol, WME_HIDDEN) {
        for (int field = FIELD_ATTRIBUTE; field < FIELD_COUNT; field++) {
            if (!memory_is_state(memory, wme_at(memory, wme)->fields[field])) {
                reach(memory, levels, wme_at(memory, wme)->fields[field], level);
            }
        }
    }
}

/* 0 if no state reaches it. */
static uint32_t object_depth(const Agent *agent, Symbol id) {
    const Identifier *identifier = identifier_at(&agent->kernel.memory, id);
    return identifier->anchor ? identifier->level : 0;
}

/* Returns the number of objects that are cut off. */
static size_t compare_with_full_walk(const Agent *agent) {
    const Memory *memory = &agent->kernel.memory;
    uint32_t *levels = NEW_ARRAY(uint32_t, memory->identifiers.use.end);
    for (uint32_t depth = 1; depth <= agent_depth(agent); depth++) {
        reach(memory, levels, agent_goal(agent, depth).state, depth);
    }
    size_t cut_off = 0;
    size_t wrong = 0;
    for (uint32_t i = 1; i < memory->identifiers.use.end; i++) {
        if (memory->identifiers.items[i].letter) {
            wrong += object_depth(agent, IDENTIFIER_SYMBOL(i)) != levels[i];
            wrong += !levels[i] && memory_next_wme(memory, IDENTIFIER_SYMBOL(i), 0, WME_HIDDEN);
            cut_off += !levels[i];
        }
    }
    ASSERT_INT(wrong, 0);
    free(levels);
    return cut_off;
}

TEST(levels_agree_with_a_full_walk_after_every_wave) {
    size_t cut_off = 0;
    uint64_t results = 0;
    for (uint64_t seed = 1; seed <= 150; seed++) {
        Agent *agent = random_agent(seed);
        for (int wave = 0;
             wave < 120 && agent_run(agent, RUN_ELABORATIONS, 1, NULL) == RUN_COUNT_REACHED;
             wave++) {
            cut_off += compare_with_full_walk(agent);
        }
        results += agent_counters(agent).justifications + agent_counters(agent).chunks_learned;
        agent_free(agent);
    }
    CU_ASSERT(cut_off > 1000);
    CU_ASSERT(results > 1000);
}

/* Long chains take the repair past the distance that it climbs in search of a state. */
TEST(levels_agree_with_a_full_walk_as_a_graph_is_rewired) {
    enum { NODES = 200 };
    Random random = random_from_seed(7);
    Agent *agent = agent_with("soar wait-snc on");
    Symbol link = agent_constant(agent, "link");
    Symbol nodes[NODES] = {agent_input_link(agent)};
    size_t cut_off = 0;
    for (int round = 0; round < 300; round++) {
        for (int i = 1; i < NODES; i++) {
            if (!nodes[i] || !object_depth(agent, nodes[i])) {
                nodes[i] = agent_new_identifier(agent, 'N');
                agent_add_input(agent, nodes[i - 1], link, nodes[i]);
            }
        }
        agent_commit_input(agent);
        for (int change = 0; change < 3; change++) {
            Symbol from = nodes[random_below(&random, NODES)];
            agent_add_input(agent, from, link, nodes[random_below(&random, NODES)]);
            agent_remove_wme(agent, agent_next_wme(agent, nodes[random_below(&random, NODES)], 0));
        }
        agent_commit_input(agent);
        cut_off += compare_with_full_walk(agent);
    }
    CU_ASSERT(cut_off > 0);
    agent_free(agent);
}
