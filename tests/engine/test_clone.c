#include "engine/agent/internal.h"
#include "engine/agent/productions.h"
#include "tests/engine/agents.h"
#include "tests/support/test.h"

#include <string.h>

enum { DECISIONS = 16 };

static const uint32_t EVERYTHING = EVENT_BIT(EVENT_OPERATOR_SELECTED) | EVENT_BIT(EVENT_IMPASSE) |
                                   EVENT_BIT(EVENT_FIRING) | EVENT_BIT(EVENT_CHUNK) |
                                   EVENT_BIT(EVENT_WME_ADDED) | EVENT_BIT(EVENT_WME_REMOVED);

TEST(a_clone_taken_at_any_decision_continues_exactly_as_its_original) {
    uint64_t chunks = 0;
    for (uint64_t seed = 1; seed <= 120; seed++) {
        Agent *original = random_agent(seed);
        Agent *clones[DECISIONS];
        size_t written[DECISIONS];
        Transcript whole;
        transcript_start(&whole, original, EVERYTHING);
        for (int i = 0; i < DECISIONS; i++) {
            clones[i] = agent_clone(original);
            written[i] = whole.text.length;
            agent_run(original, RUN_DECISIONS, 1, NULL);
        }
        chunks += agent_counters(original).chunks_learned;
        agent_free(original);
        for (int i = 0; i < DECISIONS; i++) {
            Transcript rest;
            transcript_start(&rest, clones[i], EVERYTHING);
            agent_run(clones[i], RUN_DECISIONS, DECISIONS - i, NULL);
            ASSERT_STRING(text_string(&rest.text), text_string(&whole.text) + written[i]);
            agent_free(clones[i]);
            text_free(&rest.text);
        }
        text_free(&whole.text);
    }
    CU_ASSERT(chunks > 50);
}

TEST(reclaiming_records_after_every_wave_changes_nothing) {
    for (uint64_t seed = 101; seed <= 160; seed++) {
        Agent *agents[] = {random_agent(seed), random_agent(seed)};
        Transcript transcripts[2];
        for (int swept = 0; swept < 2; swept++) {
            transcript_start(&transcripts[swept], agents[swept],
                             EVENT_BIT(EVENT_IMPASSE) | EVENT_BIT(EVENT_OPERATOR_SELECTED));
            for (int wave = 0; wave < 100; wave++) {
                agent_run(agents[swept], RUN_ELABORATIONS, 1, NULL);
                if (swept) {
                    kernel_reclaim(&agents[swept]->kernel);
                }
            }
            Counters counters = agent_counters(agents[swept]);
            text_addf(&transcripts[swept].text, "%d firings, %d elements", (int)counters.firings,
                      (int)counters.wmes_added);
            agent_free(agents[swept]);
        }
        ASSERT_STRING(text_string(&transcripts[1].text), text_string(&transcripts[0].text));
        text_free(&transcripts[0].text);
        text_free(&transcripts[1].text);
    }
}

TEST(a_clone_and_its_original_have_their_own_rules) {
    Agent *original = agent_with("sp {greet (state <s> ^superstate nil) --> (write hello)}");
    Agent *clone = agent_clone(original);
    agent_excise(original, agent_find_rule(original, "greet"));
    load(clone, "sp {part (state <s> ^type state) --> (halt)}");
    ASSERT_INT(agent_find_rule(original, "part"), 0);
    ASSERT_INT(agent_run(original, RUN_DECISIONS, 1, NULL), RUN_COUNT_REACHED);
    ASSERT_INT(agent_counters(original).firings, 0);
    agent_free(original);
    ASSERT_INT(agent_run(clone, RUN_DECISIONS, 1, NULL), RUN_HALTED);
    ASSERT_INT(agent_counters(clone).firings, 2);
    agent_free(clone);
}
