/* `matches`: what is about to fire, and how far one rule's conditions get. */
#include "base/suggest.h"
#include "engine/agent/io.h"
#include "engine/commands/session.h"
#include "engine/syntax/production.h"

#include <inttypes.h>

enum { MOST_NEAR_MISSES = 8 };

static WmeDetail requested_detail(const Request *request) {
    return request_switch(request, 'w')   ? DETAIL_WMES
           : request_switch(request, 't') ? DETAIL_TIMETAGS
                                          : DETAIL_NONE;
}

static void add_matches(Text *out, const Agent *agent, const MatchList *list, MatchStatus status,
                        WmeDetail detail) {
    for (size_t i = 0; i < list->matches.count; i++) {
        const MatchInfo *match = &list->matches.items[i];
        if (match->status != status) {
            continue;
        }
        text_addf(out, "  %s", agent_rule(agent, match->rule).name);
        if (match->depth >= 1 && match->depth <= agent_depth(agent)) {
            text_add(out, " [");
            add_symbol(out, agent, agent_goal(agent, match->depth).state);
            text_add_char(out, ']');
        }
        if (match->wme_count > 0) {
            add_wmes(out, agent, list->wmes.items + match->first_wme, match->wme_count, detail);
        }
        text_add_char(out, '\n');
    }
}

static void describe_match_set(const Request *request, const MatchList *list, Text *out) {
    bool assertions = request_switch(request, 'a');
    bool retractions = request_switch(request, 'r');
    if (assertions || !retractions) {
        text_add(out, "O Assertions:\n");
        add_matches(out, request->agent, list, MATCH_O_PENDING, requested_detail(request));
        text_add(out, "I Assertions:\n");
        add_matches(out, request->agent, list, MATCH_I_PENDING, requested_detail(request));
    }
    if (retractions || !assertions) {
        text_add(out, "Retractions:\n");
        add_matches(out, request->agent, list, MATCH_RETRACTING, DETAIL_NONE);
    }
}

/* Shows what working memory has under the attribute of the condition that fails. */
static void describe_near_misses(const Request *request, const SyntaxCondition *condition,
                                 Text *out) {
    const Agent *agent = request->agent;
    const SyntaxTest *attribute = equality_of(condition->tests[FIELD_ATTRIBUTE]);
    if (condition->kind == CONDITION_NEGATED_CONJUNCTION) {
        text_add(out, "Every partial match is blocked: what >>>> marks as absent is present.\n");
        return;
    }
    if (!attribute || attribute->value.kind != VALUE_STRING) {
        return;
    }
    const char *name = attribute->value.string;
    size_t most = requested_detail(request) == DETAIL_NONE ? MOST_NEAR_MISSES : SIZE_MAX;
    Suggestion suggestion = {.typed = name};
    WmeList all = agent_all_wmes(agent);
    size_t found = 0;
    for (size_t i = all.count; i > 0; i--) {
        Value actual = agent_value(agent, agent_wme(agent, all.items[i - 1]).attribute);
        if (value_is(actual, name) && found++ < most) {
            if (found == 1) {
                text_addf(out, "Working memory has, under ^%s:\n", name);
            }
            text_add(out, "  ");
            add_wme(out, agent, all.items[i - 1]);
            text_add_char(out, '\n');
        } else if (actual.kind == VALUE_STRING && found == 0) {
            suggestion_offer(&suggestion, actual.string);
        }
    }
    if (found > most) {
        text_addf(out, "  and %zu more, which --wmes lists\n", found - most);
    } else if (found == 0 && suggestion.best && strlen(name) > 2) {
        text_addf(out, "Nothing in working memory has ^%s; did you mean ^%s?\n", name,
                  suggestion.best);
    } else if (found == 0) {
        text_addf(out, "Nothing in working memory has ^%s.\n", name);
    }
    ARRAY_FREE(all);
}

static void describe_partial_matches(const Request *request, RuleId rule, const MatchList *list,
                                     Text *out) {
    const Agent *agent = request->agent;
    CountList counts = agent_partial_matches(agent, rule);
    const SyntaxCondition *condition =
        agent_rule_production(agent, rule, request->arena)->conditions;
    const SyntaxCondition *failing = NULL;
    uint64_t count = 0;
    for (size_t i = 0; condition; condition = condition->next, i++) {
        count = failing || i >= counts.count ? 0 : counts.items[i];
        if (count > 0) {
            text_addf(out, "%4" PRIu64 " ", count);
        } else {
            text_add(out, failing ? "     " : ">>>> ");
            failing = failing ? failing : condition;
        }
        print_condition(out, condition);
        text_add_char(out, '\n');
    }
    text_addf(out, "\n%" PRIu64 " complete matches.\n", count);
    if (failing) {
        describe_near_misses(request, failing, out);
    } else if (requested_detail(request) != DETAIL_NONE) {
        for (MatchStatus status = MATCH_I_PENDING; status <= MATCH_FIRED; status++) {
            add_matches(out, agent, list, status, requested_detail(request));
        }
    }
    ARRAY_FREE(counts);
}

static bool run_matches(Request *request) {
    const Word *word = request_operand(request, 0);
    RuleId rule = 0;
    if (word && !request_rule(request, word, &rule)) {
        return false;
    }
    MatchList list = agent_matches(request->agent, rule);
    Text out = {0};
    if (rule) {
        describe_partial_matches(request, rule, &list, &out);
    } else {
        describe_match_set(request, &list, &out);
    }
    say_text(request->interpreter, &out);
    ARRAY_FREE(list.matches);
    ARRAY_FREE(list.wmes);
    return true;
}

const Verb match_verbs[] = {
    {.name = "production matches",
     run_matches,
     EFFECT_SHOWS,
     0,
     1,
     "[RULE]",
     "Show what is about to fire, or which condition of a rule fails",
     "n:names c:count t:timetags w:wmes a:assertions r:retractions"},
    {0},
};
