#include "engine/agent/inspect.h"

#include "engine/agent/internal.h"
#include "engine/decide/decision.h"
#include "engine/decide/goal_stack.h"
#include "engine/decide/match_set.h"
#include "engine/decide/support.h"
#include "engine/match/network.h"

typedef struct {
    uint64_t timetag;
    WmeId wme;
} Dated;

static int by_timetag(const void *a, const void *b) {
    uint64_t first = ((const Dated *)a)->timetag;
    uint64_t second = ((const Dated *)b)->timetag;
    return (first > second) - (first < second);
}

void agent_show_module_links(Agent *agent) {
    module_links_show(&agent->kernel);
}

WmeList agent_all_wmes(const Agent *agent) {
    const Memory *memory = &agent->kernel.memory;
    Dated *dated = NEW_ARRAY(Dated, memory->wmes.use.end);
    size_t count = 0;
    for (WmeId i = 1; i < memory->wmes.use.end; i++) {
        if (wme_at(memory, i)->presence == WME_PRESENT && wme_at(memory, i)->fields[FIELD_ID]) {
            dated[count++] = (Dated){wme_at(memory, i)->timetag, i};
        }
    }
    qsort(dated, count, sizeof *dated, by_timetag);
    WmeList wmes = {0};
    for (size_t i = 0; i < count; i++) {
        ARRAY_PUSH(wmes, dated[i].wme);
    }
    free(dated);
    return wmes;
}

SymbolList agent_all_symbols(const Agent *agent) {
    const Memory *memory = &agent->kernel.memory;
    SymbolList list = {0};
    for (uint32_t i = 1; i < memory->symbols.constants.use.end; i++) {
        const Constant *constant = &memory->symbols.constants.items[i];
        if (constant->live && (i < INDEX_OF_PROPOSED || i > INDEX_OF_ATTRIBUTE_LINK)) {
            ARRAY_PUSH(list, INTERNED_SYMBOL(i));
        }
    }
    for (uint32_t i = 1; i < memory->identifiers.use.end; i++) {
        if (memory->identifiers.items[i].letter) {
            ARRAY_PUSH(list, IDENTIFIER_SYMBOL(i));
        }
    }
    return list;
}

WmeList agent_dependency_set(const Agent *agent, uint32_t depth) {
    WmeList wmes = agent_all_wmes(agent);
    Symbol state = agent_goal(agent, depth).state;
    size_t kept = 0;
    for (size_t i = 0; state && i < wmes.count; i++) {
        if (wme_at(&agent->kernel.memory, wmes.items[i])->dependant == state) {
            wmes.items[kept++] = wmes.items[i];
        }
    }
    wmes.count = kept;
    return wmes;
}

static void list_preferences(const Kernel *kernel, const Wme *wme, uint32_t first,
                             PreferenceList *list) {
    for (uint32_t at = first; at; at = preference_at(kernel, at)->next) {
        const Preference *preference = preference_at(kernel, at);
        ARRAY_PUSH(*list,
                   (PreferenceInfo){wme->fields[FIELD_ID], wme->fields[FIELD_ATTRIBUTE],
                                    wme->fields[FIELD_VALUE], preference->referent,
                                    preference->kind, preference->o_supported, preference->level,
                                    instantiation_at(kernel, preference->instantiation)->rule,
                                    preference->instantiation});
    }
}

PreferenceList agent_preferences(const Agent *agent, Symbol id, Symbol attribute) {
    const Kernel *kernel = &agent->kernel;
    PreferenceList list = {0};
    if (!id || !symbol_is_identifier(id)) {
        return list;
    }
    FOR_EACH_WME (index, &kernel->memory, id, WME_HIDDEN) {
        const Wme *wme = wme_at(&kernel->memory, index);
        if (wme->key != SYMBOL_ATTRIBUTE_LINK &&
            (!attribute || wme->fields[FIELD_ATTRIBUTE] == attribute)) {
            list_preferences(kernel, wme, wme->first_support, &list);
            list_preferences(kernel, wme, wme->first_other, &list);
        }
    }
    return list;
}

CandidateList agent_candidates(Agent *agent, uint32_t depth, Impasse *impasse) {
    Kernel *kernel = &agent->kernel;
    CandidateList list = {0};
    *impasse = select_operators(
        kernel, depth <= bottom_level(kernel) ? depth : bottom_level(kernel), false);
    if (kernel->work.contenders.count) {
        choice_weigh(kernel);
    }
    for (size_t i = 0; i < kernel->work.contenders.count; i++) {
        ARRAY_PUSH(list, kernel->work.candidates.items[i]);
        ARRAY_LAST(list).probability *= *impasse == IMPASSE_NONE;
    }
    return list;
}

CountList agent_partial_matches(const Agent *agent, RuleId rule) {
    const RuleEntry *entry = entry_at(&agent->kernel, rule);
    IndexList counts = {0};
    if (entry->ground) {
        for (uint32_t i = 0; i < entry->rule->condition_count;
             i = condition_after(entry->rule->conditions, i)) {
            ARRAY_PUSH(counts, 1);
        }
    } else if (entry->node) {
        /* A view of the matcher with working space of its own. */
        Rete view = agent->kernel.rete;
        view.found = view.frontier = (IndexList){0};
        rete_count_partial_matches(&view, entry->node, &counts);
        ARRAY_FREE(view.found);
        ARRAY_FREE(view.frontier);
    }
    CountList list = {0};
    for (size_t i = 0; i < counts.count; i++) {
        ARRAY_PUSH(list, counts.items[i]);
    }
    ARRAY_FREE(counts);
    return list;
}

static void list_match(const Kernel *kernel, uint32_t token, MatchList *list) {
    RuleId id = rule_of_match(kernel, token);
    const Rule *rule = entry_at(kernel, id)->rule;
    size_t first = list->wmes.count;
    ARRAY_RESERVE(list->wmes, first + rule->positive_count);
    uint32_t *wmes = list->wmes.items + first;
    rete_matched_wmes(&kernel->rete, token, wmes, rule->positive_count);
    list->wmes.count += rule->positive_count;
    uint32_t level = match_level(&kernel->memory, wmes, rule->positive_count);
    MatchStatus status = MATCH_FIRED;
    if (token_at(&kernel->rete, token)->previous_waiter) {
        status =
            match_gives_o_support(kernel, rule, wmes, level) ? MATCH_O_PENDING : MATCH_I_PENDING;
    }
    ARRAY_PUSH(list->matches, (MatchInfo){id, status, level, first, rule->positive_count});
}

MatchList agent_matches(const Agent *agent, RuleId rule) {
    const Kernel *kernel = &agent->kernel;
    const Rete *rete = &kernel->rete;
    MatchList list = {0};
    for (uint32_t token = 1; token < rete->tokens.use.end; token++) {
        const Node *node = node_at(rete, token_at(rete, token)->node);
        if (node->kind == NODE_RULE && (!rule || node->rule == rule)) {
            list_match(kernel, token, &list);
        }
    }
    for (uint32_t level = TOP_LEVEL; level <= bottom_level(kernel); level++) {
        for (uint32_t at = goal_at(kernel, level)->first_retraction; at;
             at = instantiation_at(kernel, at)->next) {
            if (!rule || instantiation_at(kernel, at)->rule == rule) {
                ARRAY_PUSH(list.matches, (MatchInfo){instantiation_at(kernel, at)->rule,
                                                     MATCH_RETRACTING, level, 0, 0});
            }
        }
    }
    return list;
}
