/* The engine keeps no history in the top state, so each turn's firings are noted here as they
 * happen. An option is then traced back from the firings that gave it preferences, breadth first.
 * The trace stops at the input link, at what was made before this turn, and so also at a chunk from
 * an earlier one. From a subgoal's new result it goes on with the firing that returned it. */
#include "models/reasons.h"

#include "base/string_map.h"
#include "engine/agent/inspect.h"
#include "engine/agent/io.h"
#include "engine/agent/productions.h"

#include <cJSON.h>
#include <string.h>

/* Further back, the rules are mostly those of perception. Chunks are named from any distance. */
enum { MOST_RULES = 4, MOST_CHUNKS = 2, MOST_FIRINGS = 100000 };

#define NO_FIRING UINT32_MAX

void reasons_clear(Reasons *reasons) {
    reasons->firings.count = reasons->premises.count = reasons->by_instantiation.count = 0;
    reasons->results.count = 0;
    reasons->selected = (Move){0};
    text_truncate(&reasons->names, 0);
    text_truncate(&reasons->json, 0);
}

static void unshare_text(Text *text) {
    Text shared = *text;
    *text = (Text){0};
    text_add_bytes(text, text_string(&shared), shared.length);
}

void reasons_unshare(Reasons *reasons) {
    ARRAY_UNSHARE(reasons->firings);
    ARRAY_UNSHARE(reasons->premises);
    ARRAY_UNSHARE(reasons->results);
    ARRAY_UNSHARE(reasons->by_instantiation);
    unshare_text(&reasons->names);
    unshare_text(&reasons->json);
}

void reasons_free(Reasons *reasons) {
    ARRAY_FREE(reasons->firings);
    ARRAY_FREE(reasons->premises);
    ARRAY_FREE(reasons->results);
    ARRAY_FREE(reasons->by_instantiation);
    text_free(&reasons->names);
    text_free(&reasons->json);
}

/* ---- Noting ---- */

/* Its premises are those that have been added since `first_premise`. */
static uint32_t note(Reasons *reasons, const Agent *agent, RuleId rule, size_t first_premise) {
    RuleInfo info = agent_rule(agent, rule);
    const char *name = info.kind == RULE_JUSTIFICATION && info.source ? info.source : info.name;
    ARRAY_PUSH(reasons->firings,
               (NotedFiring){rule, (uint32_t)reasons->names.length, (uint32_t)first_premise,
                             (uint32_t)(reasons->premises.count - first_premise),
                             info.kind == RULE_CHUNK});
    text_add_bytes(&reasons->names, name, strlen(name) + 1);
    return (uint32_t)reasons->firings.count - 1;
}

static uint32_t remember(Reasons *reasons, uint32_t instantiation, uint32_t firing) {
    while (reasons->by_instantiation.count <= instantiation) {
        ARRAY_PUSH(reasons->by_instantiation, NO_FIRING);
    }
    return reasons->by_instantiation.items[instantiation] = firing;
}

/* One that was not heard firing is a result, or else is noted now, without premises. The numbers of
 * instantiations are used again, which comparing the rules finds out. */
static uint32_t find_firing(Reasons *reasons, const Agent *agent, RuleId rule,
                            uint32_t instantiation) {
    if (!rule) {
        return NO_FIRING;
    }
    const IndexList *known = &reasons->by_instantiation;
    uint32_t found = instantiation < known->count ? known->items[instantiation] : NO_FIRING;
    if (found != NO_FIRING && reasons->firings.items[found].rule == rule) {
        return found;
    }
    for (size_t i = reasons->results.count; i-- > 0;) {
        if (reasons->firings.items[reasons->results.items[i]].rule == rule) {
            return remember(reasons, instantiation, reasons->results.items[i]);
        }
    }
    return remember(reasons, instantiation, note(reasons, agent, rule, reasons->premises.count));
}

static void note_firing(Reasons *reasons, const Agent *agent, const Event *event) {
    size_t first = reasons->premises.count;
    for (size_t i = 0; i < event->wme_count; i++) {
        WmeInfo element = agent_wme(agent, event->wmes[i]);
        uint32_t maker = find_firing(reasons, agent, element.rule, element.instantiation);
        if (maker != NO_FIRING) {
            ARRAY_PUSH(reasons->premises, maker);
        }
    }
    remember(reasons, event->instantiation, note(reasons, agent, event->rule, first));
}

/* A rule is learned straight after the firing that it sums up. */
static void note_result(Reasons *reasons, const Agent *agent, RuleId learned) {
    const char *source = agent_rule(agent, learned).source;
    size_t first = reasons->premises.count;
    for (size_t i = reasons->firings.count; source && i-- > 0;) {
        if (strcmp(reasons->names.bytes + reasons->firings.items[i].name, source) == 0) {
            ARRAY_PUSH(reasons->premises, (uint32_t)i);
            break;
        }
    }
    uint32_t result = note(reasons, agent, learned, first);
    ARRAY_PUSH(reasons->results, result);
}

/* ---- Tracing ---- */

typedef struct {
    uint32_t firing;
    const char *verb; /* what its preference says of the option; empty if nothing special */
} Lead;

typedef struct {
    Move move;
    ARRAY(Lead) leads; /* first those that speak of it directly */
    StringMap names;
} TracedOption;

typedef ARRAY(TracedOption) TracedOptions;

static void add_lead(TracedOptions *options, const Move *move, Lead lead) {
    size_t i = 0;
    while (i < options->count && !move_equal(&options->items[i].move, move)) {
        i++;
    }
    if (i == options->count) {
        ARRAY_PUSH(*options, (TracedOption){.move = *move});
    }
    if (lead.firing != NO_FIRING) {
        ARRAY_PUSH(options->items[i].leads, lead);
    }
}

static const char *name_of(const Reasons *reasons, Lead lead) {
    return reasons->names.bytes + reasons->firings.items[lead.firing].name;
}

static void trace(const Reasons *reasons, TracedOption *option) {
    bool *seen = NEW_ARRAY(bool, reasons->firings.count + 1);
    for (size_t i = 0; i < option->leads.count; i++) {
        const NotedFiring *firing = &reasons->firings.items[option->leads.items[i].firing];
        string_map_put(&option->names, name_of(reasons, option->leads.items[i]), 0);
        for (uint32_t p = 0; p < firing->premise_count; p++) {
            uint32_t premise = reasons->premises.items[firing->first_premise + p];
            if (!seen[premise]) {
                seen[premise] = true;
                ARRAY_PUSH(option->leads, (Lead){premise, ""});
            }
        }
    }
    free(seen);
}

static bool leads_to_all(const TracedOptions *options, const char *name) {
    for (size_t i = 0; i < options->count; i++) {
        if (!string_map_get(&options->items[i].names, name, NULL)) {
            return false;
        }
    }
    return options->count > 1;
}

static void list_names(const Reasons *reasons, const TracedOptions *options,
                       const TracedOption *option, cJSON *list) {
    StringMap listed = {0};
    int room[] = {MOST_RULES, MOST_CHUNKS};
    for (size_t i = 0; i < option->leads.count; i++) {
        Lead lead = option->leads.items[i];
        const char *name = name_of(reasons, lead);
        int *left = &room[reasons->firings.items[lead.firing].is_chunk];
        if (*left > 0 && *name && !string_map_get(&listed, name, NULL) &&
            (*lead.verb || !leads_to_all(options, name))) {
            string_map_put(&listed, name, 0);
            --*left;
            char *entry = string_format("%s%s", name, lead.verb);
            cJSON_AddItemToArray(list, cJSON_CreateString(entry));
            free(entry);
        }
    }
    string_map_free(&listed);
}

/* Takes the options over. */
static void explain(Reasons *reasons, const Task *task, TracedOptions *options) {
    for (size_t i = 0; i < options->count; i++) {
        trace(reasons, &options->items[i]);
    }
    cJSON *object = cJSON_CreateObject();
    for (size_t i = 0; i < options->count; i++) {
        Text move = {0};
        task_print_move(task, &options->items[i].move, &move);
        list_names(reasons, options, &options->items[i],
                   cJSON_AddArrayToObject(object, move.bytes));
        text_free(&move);
    }
    char *printed = cJSON_PrintUnformatted(object);
    text_truncate(&reasons->json, 0);
    text_add(&reasons->json, printed);
    cJSON_free(printed);
    cJSON_Delete(object);
    for (size_t i = 0; i < options->count; i++) {
        ARRAY_FREE(options->items[i].leads);
        string_map_free(&options->items[i].names);
    }
    ARRAY_FREE(*options);
}

/* ---- Where traces start ---- */

static bool names_legal_move(const InputLink *link, const Agent *agent, Symbol id, Move *move) {
    return input_link_named_move(link, agent, id, move) == NAMES_LEGAL_MOVE;
}

static bool is_word(const Agent *agent, Symbol symbol, const char *word) {
    Value value = agent_value(agent, symbol);
    return value.kind == VALUE_STRING && strcmp(value.string, word) == 0;
}

static const char *verb_of(PreferenceKind kind) {
    static const char *const VERBS[PREFERENCE_INDIFFERENT_TO + 1] = {
        [PREFERENCE_REQUIRE] = " (required)",    [PREFERENCE_REJECT] = " (rejected)",
        [PREFERENCE_PROHIBIT] = " (prohibited)", [PREFERENCE_BEST] = " (best)",
        [PREFERENCE_WORST] = " (worst)",         [PREFERENCE_BETTER] = " (better)",
        [PREFERENCE_WORSE] = " (worse)"};
    return VERBS[kind] ? VERBS[kind] : "";
}

/* Preferences that judge an operator come before those that only propose it. */
static void explain_operators(Reasons *reasons, const Agent *agent, const InputLink *link,
                              Symbol state) {
    PreferenceList preferences = agent_preferences(agent, state, NO_SYMBOL);
    TracedOptions options = {0};
    for (int judges = 1; judges >= 0; judges--) {
        for (size_t i = 0; i < preferences.count; i++) {
            const PreferenceInfo *it = &preferences.items[i];
            const char *verb = verb_of(it->kind);
            Move move;
            if ((*verb != '\0') == judges && is_word(agent, it->attribute, "operator") &&
                names_legal_move(link, agent, it->value, &move)) {
                add_lead(&options, &move,
                         (Lead){find_firing(reasons, agent, it->rule, it->instantiation), verb});
            }
        }
    }
    ARRAY_FREE(preferences);
    explain(reasons, link->task, &options);
}

void reasons_hear(Reasons *reasons, const Agent *agent, const InputLink *link, const Event *event) {
    Move move;
    bool has_room = reasons->firings.count < MOST_FIRINGS;
    if (event->kind == EVENT_FIRING && has_room) {
        note_firing(reasons, agent, event);
    } else if ((event->kind == EVENT_CHUNK || event->kind == EVENT_JUSTIFICATION) && has_room) {
        note_result(reasons, agent, event->rule);
    } else if (event->kind == EVENT_OPERATOR_SELECTED && event->depth == 1 &&
               names_legal_move(link, agent, event->symbol, &move)) {
        reasons->selected = move;
        explain_operators(reasons, agent, link, event->state);
    }
}

static void add_makers(Reasons *reasons, const Agent *agent, Symbol id, const Move *move,
                       TracedOptions *options) {
    for (WmeId wme = agent_next_wme(agent, id, 0); wme; wme = agent_next_wme(agent, id, wme)) {
        WmeInfo element = agent_wme(agent, wme);
        add_lead(options, move,
                 (Lead){find_firing(reasons, agent, element.rule, element.instantiation), ""});
    }
}

/* A command with ^option is itself the choice. So is one that no operator stood for. */
void reasons_conclude(Reasons *reasons, const Agent *agent, const InputLink *link, Symbol command,
                      const Move *move) {
    TracedOptions options = {0};
    for (WmeId wme = agent_next_wme(agent, command, 0); wme;
         wme = agent_next_wme(agent, command, wme)) {
        WmeInfo element = agent_wme(agent, wme);
        Move offered;
        if (is_word(agent, element.attribute, "option") &&
            names_legal_move(link, agent, element.value, &offered)) {
            add_makers(reasons, agent, element.value, &offered, &options);
        }
    }
    if (options.count == 0 && !move_equal(&reasons->selected, move)) {
        add_makers(reasons, agent, command, move, &options);
    }
    if (options.count > 0) {
        explain(reasons, link->task, &options);
    }
}
