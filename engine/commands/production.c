/* The `production` command: counting, excising, watching and breaking on rules. */
#include "engine/commands/session.h"

#include <inttypes.h>

enum { USUAL_VALUE_COUNT = 10 };

unsigned requested_kinds(const Request *request) {
    static const struct {
        char letter;
        unsigned kinds;
    } letters[] = {
        {'a', ALL_KINDS},
        {'c', KIND_BIT(RULE_CHUNK)},
        {'D', KIND_BIT(RULE_DEFAULT)},
        {'j', KIND_BIT(RULE_JUSTIFICATION)},
        {'u', KIND_BIT(RULE_USER)},
    };
    unsigned kinds = 0;
    for (size_t i = 0; i < COUNT_OF(letters); i++) {
        kinds |= request_switch(request, letters[i].letter) ? letters[i].kinds : 0;
    }
    return kinds;
}

/* Here -d means default rules; in `print` it is the depth. */
static unsigned kinds_with_default(const Request *request) {
    return requested_kinds(request) | (request_switch(request, 'd') ? KIND_BIT(RULE_DEFAULT) : 0);
}

bool is_requested_rule(const Request *request, unsigned kinds, RuleId rule) {
    RuleInfo info = agent_rule(request->agent, rule);
    return kinds & KIND_BIT(info.kind) || (info.is_tuned && request_switch(request, 'r')) ||
           (info.is_template && request_switch(request, 'T'));
}

RuleList rules_of_kinds(const Agent *agent, unsigned kinds) {
    RuleList rules = {0};
    for (RuleId rule = 0; (rule = agent_next_rule(agent, rule));) {
        if (kinds & KIND_BIT(agent_rule(agent, rule).kind)) {
            ARRAY_PUSH(rules, rule);
        }
    }
    return rules;
}

RuleCounts count_rules(const Agent *agent) {
    RuleCounts counts = {0};
    for (RuleId rule = 0; (rule = agent_next_rule(agent, rule));) {
        counts.of[agent_rule(agent, rule).kind]++;
    }
    return counts;
}

void add_rule_text(Text *out, const Agent *agent, RuleId rule, RuleLayout layout) {
    Arena arena = {0};
    print_production(out, agent_rule_production(agent, rule, &arena), layout);
    arena_free(&arena);
}

static bool run_production(Request *request) {
    RuleCounts counts = count_rules(request->agent);
    show_value(request, "User rules", "%zu", counts.of[RULE_USER]);
    show_value(request, "Default rules", "%zu", counts.of[RULE_DEFAULT]);
    show_value(request, "Chunks", "%zu", counts.of[RULE_CHUNK]);
    show_value(request, "Justifications", "%zu", counts.of[RULE_JUSTIFICATION]);
    return true;
}

static bool run_excise(Request *request) {
    Agent *agent = request->agent;
    if (request->operands.count == 0 && request->switches.count == 0) {
        return request_fail(request, NULL, "name a rule to excise, or a kind such as --chunks");
    }
    size_t count = 0;
    for (; count < request->operands.count; count++) {
        RuleId rule = 0;
        if (!request_rule(request, &request->operands.items[count], &rule)) {
            return false;
        }
        agent_excise(agent, rule);
    }
    unsigned kinds = kinds_with_default(request);
    kinds |= kinds & KIND_BIT(RULE_CHUNK) ? KIND_BIT(RULE_JUSTIFICATION) : 0;
    kinds |= request_switch(request, 't') ? ALL_KINDS & ~KIND_BIT(RULE_DEFAULT) : 0;
    RuleList rules = rules_of_kinds(agent, request->switches.count ? ALL_KINDS : 0);
    for (size_t i = 0; i < rules.count; i++) {
        RuleInfo info = agent_rule(agent, rules.items[i]);
        if (is_requested_rule(request, kinds, rules.items[i]) ||
            (request_switch(request, 'n') && info.firings == 0)) {
            agent_excise(agent, rules.items[i]);
            count++;
        }
    }
    ARRAY_FREE(rules);
    if (kinds & KIND_BIT(RULE_CHUNK)) {
        agent_forget_unlearned_chunks(agent);
    }
    confirm(request->interpreter, "%zu production%s excised.", count, plural_ending(count));
    return true;
}

typedef struct {
    uint64_t count;
    const char *name;
} Tally;

static int most_first(const void *left, const void *right) {
    const Tally *a = left;
    const Tally *b = right;
    return a->count != b->count ? (a->count < b->count ? 1 : -1) : strcmp(a->name, b->name);
}

typedef uint64_t Measure(const Agent *agent, RuleId rule);

static uint64_t count_firings(const Agent *agent, RuleId rule) {
    return agent_rule(agent, rule).firings;
}

static uint64_t count_partial_matches(const Agent *agent, RuleId rule) {
    CountList counts = agent_partial_matches(agent, rule);
    uint64_t total = 0;
    for (size_t i = 0; i < counts.count; i++) {
        total += counts.items[i];
    }
    ARRAY_FREE(counts);
    return total;
}

/* The operand is a rule, or how many rules to list; 0 lists those whose measure is 0. */
static bool rank_rules(const Request *request, Measure *measure) {
    const Agent *agent = request->agent;
    const Word *word = request_operand(request, 0);
    int64_t most = INT64_MAX;
    RuleId named = 0;
    if (word && !(word_is_integer(word) ? request_integer(request, word, 0, INT64_MAX, &most)
                                        : request_rule(request, word, &named))) {
        return false;
    }
    unsigned kinds = kinds_with_default(request);
    bool of_absent_kind = request_switch(request, 'r') || request_switch(request, 'T');
    RuleList rules = rules_of_kinds(agent, kinds || of_absent_kind ? kinds : ALL_KINDS);
    Tally *tallies = ARENA_ARRAY(request->arena, Tally, rules.count + 1);
    size_t count = 0;
    for (size_t i = 0; i < rules.count; i++) {
        Tally tally = {measure(agent, rules.items[i]), agent_rule(agent, rules.items[i]).name};
        bool wanted = tally.count > 0 ? most > 0 : !request_switch(request, 'f');
        if (named ? rules.items[i] == named : wanted) {
            tallies[count++] = tally;
        }
    }
    qsort(tallies, count, sizeof *tallies, most_first);
    for (size_t i = 0; i < count && (most == 0 || i < (uint64_t)most); i++) {
        say(request->interpreter, "%6" PRIu64 ":  %s", tallies[i].count, tallies[i].name);
    }
    ARRAY_FREE(rules);
    return true;
}

static bool run_firing_counts(Request *request) {
    return rank_rules(request, count_firings);
}

static bool run_memory_usage(Request *request) {
    return rank_rules(request, count_partial_matches);
}

static bool run_break(Request *request) {
    Agent *agent = request->agent;
    bool clears = request_switch(request, 'c');
    for (size_t i = 0; i < request->operands.count; i++) {
        RuleId rule = 0;
        if (!request_rule(request, &request->operands.items[i], &rule)) {
            return false;
        }
        agent_set_breakpoint(agent, rule, !clears);
        confirm(request->interpreter, "A run will %sstop when %s matches.", clears ? "not " : "",
                agent_rule(agent, rule).name);
    }
    for (RuleId rule = 0; request->operands.count == 0 && (rule = agent_next_rule(agent, rule));) {
        if (clears) {
            agent_set_breakpoint(agent, rule, false);
        } else if (agent_rule(agent, rule).breakpoint) {
            say(request->interpreter, "%s", agent_rule(agent, rule).name);
        }
    }
    return true;
}

static bool run_watch(Request *request) {
    const Agent *agent = request->agent;
    Trace *trace = &request->interpreter->trace;
    bool on = !request_switch(request, 'd');
    for (size_t i = 0; i < request->operands.count; i++) {
        RuleId rule = 0;
        if (!request_rule(request, &request->operands.items[i], &rule)) {
            return false;
        }
        string_map_put(&trace->watched_rules, agent_rule(agent, rule).name, on);
        trace->any_watched |= on;
    }
    if (request->operands.count == 0 && !on) {
        string_map_free(&trace->watched_rules);
        trace->any_watched = false;
    }
    for (RuleId rule = 0; request->operands.count == 0 && (rule = agent_next_rule(agent, rule));) {
        size_t watched = 0;
        if (string_map_get(&trace->watched_rules, agent_rule(agent, rule).name, &watched) &&
            watched) {
            say(request->interpreter, "%s", agent_rule(agent, rule).name);
        }
    }
    return true;
}

static bool run_optimize_attribute(Request *request) {
    const Word *attribute = request_operand(request, 0);
    const Word *word = request_operand(request, 1);
    int64_t values = USUAL_VALUE_COUNT;
    if (!attribute) {
        Text listing = {0};
        write_declarations(request->interpreter, request->verb->name, &listing);
        say_text(request->interpreter, &listing);
        return true;
    }
    if (word && !request_integer(request, word, 1, INT32_MAX, &values)) {
        return false;
    }
    agent_declare_multi_attribute(request->agent, attribute->text, (uint32_t)values);
    const char *key = arena_format(request->arena, "%s {%s}", request->verb->name, attribute->text);
    declare(request->interpreter, key, arena_format(request->arena, "%s %d", key, (int)values));
    return true;
}

const Verb production_verbs[] = {
    {.name = "production",
     run_production,
     EFFECT_SHOWS,
     0,
     0,
     "",
     "Match, excise, find, count, watch and break on rules"},
    {.name = "production excise",
     run_excise,
     EFFECT_DEFINES,
     0,
     MANY,
     "[RULE]...",
     "Remove rules",
     "a:all c:chunks d:default u:user t:task j:justifications n:never-fired r:rl T:templates"},
    {.name = "production firing-counts",
     run_firing_counts,
     EFFECT_SHOWS,
     0,
     1,
     "[RULE | COUNT]",
     "List the rules that fired most; 0 lists those that never did",
     "a:all c:chunks d:default u:user j:justifications f:fired r:rl T:templates"},
    {.name = "production memory-usage",
     run_memory_usage,
     EFFECT_SHOWS,
     0,
     1,
     "[RULE | COUNT]",
     "List the rules with most partial matches",
     "c:chunks d:default u:user j:justifications T:template"},
    {.name = "production break",
     run_break,
     EFFECT_SHOWS,
     0,
     MANY,
     "[RULE]...",
     "Stop a run when a rule matches, before it fires",
     "s:set c:clear p:print"},
    {.name = "production watch",
     run_watch,
     EFFECT_SHOWS,
     0,
     MANY,
     "[RULE]...",
     "Trace the firings of single rules",
     "e:enable e:on d:disable d:off"},
    {.name = "production optimize-attribute",
     run_optimize_attribute,
     EFFECT_DEFINES,
     0,
     2,
     "[ATTRIBUTE [N]]",
     "Say how many values an attribute usually has, to speed up later rules"},
    {0},
};
