/* Semantic memory, reward and activation beyond what Soar's traces check: clones, the sweep, wide
 * queries, and ACT-R's noise, threshold and latency. */
#include "engine/agent/internal.h"
#include "engine/agent/io.h"
#include "engine/agent/memories.h"
#include "engine/agent/options.h"
#include "engine/agent/productions.h"
#include "tests/engine/agents.h"
#include "tests/support/test.h"

#include <math.h>

static void set(Agent *agent, const char *name, const char *text) {
    const Option *option = option_find(name, NULL);
    double value = 0;
    REQUIRE(option && option_read(option, text, &value, NULL));
    agent_set_option(agent, option, value);
}

static Value integer(int64_t number) {
    return (Value){VALUE_INTEGER, .integer = number};
}

static void add_fact(Agent *agent, uint32_t number, const char *attribute, Value value) {
    agent_add_fact(agent, agent_add_object(agent, number),
                   (FactPattern){{VALUE_STRING, .string = attribute}, value});
}

/* It asks, stores, chooses by chance, is paid, subgoals and takes notes that fade. */
static const char BUSY_RULES[] =
    "sp {begin :o-support (state <s> ^superstate nil) --> (<s> ^turn 0)}"
    "sp {propose (state <s> ^turn <n>) --> (<s> ^operator <a> + =, <b> + =, <c> + =)"
    "  (<a> ^name ask ^kind (mod <n> 3)) (<b> ^name note ^kind (mod <n> 4)) (<c> ^name ponder "
    "^kind 0)}"
    "sp {value :template (state <s> ^operator <o> +) (<o> ^name <x> ^kind <k>) --> (<s> ^operator "
    "<o> = 1)}"
    "sp {next (state <s> ^operator.name << ask note >> ^turn <n>) --> (<s> ^turn <n> - (+ <n> 1))}"
    "sp {ask (state <s> ^turn <n> ^smem.command <c> -^just <n>) --> (<c> ^query.kind (mod <n> 3) "
    "^depth 2)}"
    "sp {note (state <s> ^operator.name note ^turn <n>) --> (<s> ^note <x> ^just (+ <n> 1))"
    "  (<x> ^kind (mod <n> 3) ^due (+ <n> 1) ^weight (/ <n> 7) ^word (concat w <n>))}"
    "sp {store (state <s> ^turn <n> ^note <x> ^smem.command <c>) (<x> ^due <n>) --> (<c> ^store "
    "<x>)}"
    "sp {pay (state <s> ^smem.result.retrieved.kind <k> ^reward-link <r>) --> (<r> ^reward.value "
    "<k>)}"
    "sp {ask*below (state <s> ^superstate.operator.name ponder ^smem.command <c>) --> (<c> "
    "^query.kind 1)}"
    "sp {return (state <s> ^superstate <top> ^smem.result.retrieved <r>) (<top> ^operator.name "
    "ponder ^turn <n>)"
    "  --> (<top> ^turn <n> - (+ <n> 1) ^found <r>)}";

static Agent *busy_agent(uint64_t seed) {
    static const char *const modes[] = {"recency", "frequency", "base-level", "act-r"};
    Agent *agent = agent_new();
    Text rules = {0};
    for (const char *at = BUSY_RULES; *at; at++) {
        text_add(&rules, *at == '}' ? "}\n" : (char[]){*at, 0});
    }
    load(agent, rules.bytes);
    text_free(&rules);
    load(agent, "smem -e; smem -s spreading on; smem -s base-update-policy incremental\n"
                "rl -s learning on; rl -s eligibility-trace-decay-rate 0.6; decide "
                "indifferent-selection -b\n"
                "wma -s activation on; wma -s forgetting on; wma -s decay-rate 0.9; wma -s "
                "decay-thresh 0.1");
    set(agent, "smem activation-mode", modes[seed % 4]);
    set(agent, "smem retrieval-noise", seed % 3 ? "0" : "0.3");
    agent_settings(agent)->learning = seed % 5 ? LEARN_NEVER : LEARN_ALWAYS;
    for (uint32_t number = 1; number <= 240; number++) {
        add_fact(agent, number, "kind", integer(number % 3));
        add_fact(agent, number, "next", (Value){VALUE_IDENTIFIER, .integer = 1 + number / 2});
    }
    agent_seed(agent, seed);
    return agent;
}

enum { DECISIONS = 80 };

/* Runs on to the last decision, and writes down all that was decided, stored and learned. */
static char *outcome_of(Agent *agent, bool sweeping) {
    Transcript transcript;
    transcript_start(&transcript, agent, EVENT_BIT(EVENT_OPERATOR_SELECTED));
    while (agent_counters(agent).decisions < DECISIONS) {
        REQUIRE(agent_run(agent, RUN_ELABORATIONS, 1, NULL) == RUN_COUNT_REACHED);
        if (sweeping) {
            kernel_reclaim(&agent->kernel);
        }
    }
    Text *out = &transcript.text;
    text_truncate(out, 0);
    for (uint32_t number = 1; agent_has_object(agent, number); number++) {
        agent_write_object(agent, number, out);
        text_addf(out, "%a\n", agent_object_activation(agent, number));
    }
    for (RuleId rule = 0; (rule = agent_next_rule(agent, rule));) {
        text_addf(out, "%a\n", agent_rule(agent, rule).value);
    }
    MemoryStatistics statistics = agent_memory_statistics(agent);
    CU_ASSERT(statistics.queries > 10 && statistics.stores > 3 && statistics.forgotten > 3 &&
              statistics.total_reward > 0);
    text_addf(out, "%d forgotten, %d firings", (int)statistics.forgotten,
              (int)agent_counters(agent).firings);
    agent_free(agent);
    return text_release(out);
}

TEST(neither_cloning_nor_sweeping_changes_what_is_remembered_learned_or_forgotten) {
    for (uint64_t seed = 1; seed <= 12; seed++) {
        char *expected = outcome_of(busy_agent(seed), false);
        Agent *original = busy_agent(seed);
        for (int clones = 0; clones < 5; clones++) {
            char *actual = outcome_of(agent_clone(original), clones == 1);
            ASSERT_STRING(actual, expected);
            free(actual);
            agent_run(original, RUN_ELABORATIONS, 53, NULL);
        }
        char *actual = outcome_of(original, false);
        ASSERT_STRING(actual, expected);
        free(actual);
        free(expected);
    }
}

/* An explained query looks at every object that fits. */
TEST(the_ranking_finds_what_a_look_at_every_object_finds) {
    for (uint64_t seed = 1; seed <= 12; seed++) {
        Agent *explained = busy_agent(seed);
        set(explained, "smem explain", "on");
        char *outcomes[] = {outcome_of(busy_agent(seed), false), outcome_of(explained, false)};
        ASSERT_STRING(outcomes[0], outcomes[1]);
        free(outcomes[0]);
        free(outcomes[1]);
    }
}

TEST(a_mechanism_that_is_off_has_no_state_and_no_hooks) {
    Agent *agent = random_agent(1);
    agent_run(agent, RUN_DECISIONS, 10, NULL);
    const Mechanisms *mechanisms = &agent->kernel.mechanisms;
    for (int id = 0; id < MECHANISM_COUNT; id++) {
        ASSERT_INT(mechanisms->states[id] != NULL, id == MECHANISM_CHUNKING);
    }
    for (int hook = 0; hook < HOOK_COUNT; hook++) {
        ASSERT_INT(mechanisms->listening[hook] & ~(1U << MECHANISM_CHUNKING), 0);
    }
    agent_free(agent);
}

/* Decisions take 2 s. At the query, @1 was stored 8 s and again 6 s ago, and @2 4 s ago. */
static Agent *agent_about_to_ask(void) {
    return agent_with(
        "smem -e; smem -s activation-mode act-r; smem -s decision-seconds 2\n"
        "sp {begin :o-support (state <s> ^superstate nil) --> (<s> ^turn 1 ^a <a> ^b <b>) (<a> "
        "^kind k) (<b> ^kind k)}\n"
        "sp {propose (state <s> ^turn <n>) --> (<s> ^operator.n <n>)}\n"
        "sp {next (state <s> ^operator.n <n>) --> (<s> ^turn <n> - (+ <n> 1))}\n"
        "sp {first (state <s> ^turn << 2 3 >> ^a <a> ^smem.command <c>) --> (<c> ^store <a>)}\n"
        "sp {change (state <s> ^operator.n 2 ^a <a>) --> (<a> ^again yes)}\n"
        "sp {second (state <s> ^turn 4 ^b <b> ^smem.command <c>) --> (<c> ^store <b>)}\n"
        "sp {ask (state <s> ^turn 6 ^smem.command <c>) --> (<c> ^query.kind k)}\n");
}

static uint32_t retrieved_by(Agent *agent) {
    agent_run(agent, RUN_DECISIONS, 7, NULL);
    Symbol result = goal_at(&agent->kernel, TOP_LEVEL)->smem_result;
    return agent_linked_object(agent, agent_lookup(agent, result, "retrieved"));
}

/* The expected values are from the equations of Anderson & Lebiere (1998, chapter 3). */
static double older_activation(void) {
    return log(pow(8, -0.5) + pow(6, -0.5));
}

TEST(latency_follows_activation_and_a_failure_takes_as_long_as_the_threshold) {
    static const char *const thresholds[] = {"-0.28", "-0.26"};
    for (int fails = 0; fails < 2; fails++) {
        Agent *agent = agent_about_to_ask();
        set(agent, "smem latency-factor", "0.4");
        set(agent, "smem latency-exponent", "1.5");
        set(agent, "smem retrieval-threshold", thresholds[fails]);
        ASSERT_INT(retrieved_by(agent), !fails);
        ASSERT_NEAR(agent_counters(agent).retrieval_ms,
                    400 * exp(-1.5 * (fails ? -0.26 : older_activation())), 1e-9);
        agent_free(agent);
    }
}

/* With logistic noise of scale s, an object passes the threshold with chance 1 / (1 + e^((t - A) /
 * s)). */
TEST(noise_gives_the_chance_of_recall_that_act_r_derives) {
    enum { RUNS = 4000 };
    Agent *agent = agent_about_to_ask();
    set(agent, "smem retrieval-noise", "0.25");
    set(agent, "smem retrieval-threshold", "-0.1");
    int failures = 0;
    for (uint64_t seed = 1; seed <= RUNS; seed++) {
        Agent *clone = agent_clone(agent);
        agent_seed(clone, seed);
        failures += retrieved_by(clone) == 0;
        agent_free(clone);
    }
    double expected =
        1 / (1 + exp((older_activation() + 0.1) / 0.25)) / (1 + exp((log(0.5) + 0.1) / 0.25));
    ASSERT_NEAR((double)failures / RUNS, expected, 4 * sqrt(expected * (1 - expected) / RUNS));
    agent_free(agent);
}
