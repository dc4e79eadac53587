/* `preferences`, which says why elements exist, and `wm`, which changes and watches them. */
#include "engine/agent/io.h"
#include "engine/commands/session.h"

#include <inttypes.h>

typedef struct {
    bool names;
    WmeDetail detail;
} Reasons;

/* Which of a rule's matches made a preference is not kept, so all that have fired are shown. */
static void add_reasons(Text *out, const Agent *agent, RuleId rule, Reasons reasons) {
    if (!reasons.names) {
        return;
    }
    text_addf(out, "    From %s", rule ? agent_rule(agent, rule).name : "the architecture");
    if (rule && reasons.detail != DETAIL_NONE) {
        MatchList list = agent_matches(agent, rule);
        for (size_t i = 0; i < list.matches.count; i++) {
            const MatchInfo *match = &list.matches.items[i];
            if (match->status == MATCH_FIRED && match->wme_count > 0) {
                text_add(out, "\n     which now matches");
                add_wmes(out, agent, list.wmes.items + match->first_wme, match->wme_count,
                         reasons.detail);
            }
        }
        ARRAY_FREE(list.matches);
        ARRAY_FREE(list.wmes);
    }
    text_add_char(out, '\n');
}

static const char *heading_of(const PreferenceInfo *preference) {
    static const char *const headings[] = {
        [PREFERENCE_ACCEPTABLE] = "acceptables",
        [PREFERENCE_REQUIRE] = "requires",
        [PREFERENCE_REJECT] = "rejects",
        [PREFERENCE_PROHIBIT] = "prohibits",
        [PREFERENCE_BEST] = "bests",
        [PREFERENCE_WORST] = "worsts",
        [PREFERENCE_INDIFFERENT] = "unary indifferents",
        [PREFERENCE_BETTER] = "betters",
        [PREFERENCE_WORSE] = "worses",
        [PREFERENCE_INDIFFERENT_TO] = "binary indifferents",
    };
    bool numeric = preference->kind == PREFERENCE_INDIFFERENT_TO &&
                   !symbol_is_identifier(preference->referent);
    return numeric ? "numeric indifferents" : headings[preference->kind];
}

static void add_probabilities(Text *out, Agent *agent, Symbol state) {
    for (uint32_t depth = 1; depth <= agent_depth(agent); depth++) {
        if (agent_goal(agent, depth).state != state) {
            continue;
        }
        Impasse impasse = IMPASSE_NONE;
        CandidateList candidates = agent_candidates(agent, depth, &impasse);
        if (candidates.count > 0) {
            text_addf(out, "\n%s:\n", impasse ? impasse_name(impasse) : "selection probabilities");
        }
        for (size_t i = 0; i < candidates.count; i++) {
            text_add(out, "  ");
            add_operator(out, agent, candidates.items[i].id);
            if (impasse == IMPASSE_NONE) {
                text_addf(out, " = %g (%.2f%%)", candidates.items[i].value,
                          100 * candidates.items[i].probability);
            }
            add_operator_arguments(out, agent, candidates.items[i].id);
            text_add_char(out, '\n');
        }
        ARRAY_FREE(candidates);
    }
}

void show_preferences(const Request *request, Symbol id, Symbol attribute, bool names,
                      WmeDetail detail) {
    Agent *agent = request->agent;
    PreferenceList list = agent_preferences(agent, id, attribute);
    Text out = {0};
    text_add(&out, list.count ? "Preferences for " : "There are no preferences for ");
    add_symbol(&out, agent, id);
    text_add(&out, " ^");
    add_symbol(&out, agent, attribute);
    text_add(&out, list.count ? ":\n" : ".\n");
    const char *heading = "";
    for (int group = 0; group <= 2 * PREFERENCE_INDIFFERENT_TO + 1; group++) {
        for (size_t i = 0; i < list.count; i++) {
            const PreferenceInfo *preference = &list.items[i];
            bool numeric = starts_with(heading_of(preference), "numeric");
            if (2 * (int)preference->kind + numeric != group) {
                continue;
            }
            if (strcmp(heading, heading_of(preference)) != 0) {
                heading = heading_of(preference);
                text_addf(&out, "\n%s:\n", heading);
            }
            text_add(&out, "  ");
            add_preference(&out, agent, preference);
            text_add_char(&out, '\n');
            add_reasons(&out, agent, preference->rule, (Reasons){names, detail});
        }
    }
    if (is_operator_attribute(agent, attribute)) {
        add_probabilities(&out, agent, id);
    }
    say_text(request->interpreter, &out);
    ARRAY_FREE(list);
}

static void show_support(const Request *request, WmeId wme, Reasons reasons) {
    const Agent *agent = request->agent;
    WmeInfo info = agent_wme(agent, wme);
    PreferenceList list = agent_preferences(agent, info.id, info.attribute);
    Text out = {0};
    text_add(&out, "Support for ");
    add_wme(&out, agent, wme);
    text_add(&out, info.rule ? "\n" : ": input or the architecture\n");
    for (size_t i = 0; i < list.count; i++) {
        if (list.items[i].value == info.value) {
            text_add(&out, "  ");
            add_preference(&out, agent, &list.items[i]);
            text_add_char(&out, '\n');
            add_reasons(&out, agent, list.items[i].rule, reasons);
        }
    }
    say_text(request->interpreter, &out);
    ARRAY_FREE(list);
}

static Reasons requested_reasons(const Request *request) {
    WmeDetail detail = request_switch(request, 'w') || request_switch(request, '3') ? DETAIL_WMES
                       : request_switch(request, 't') || request_switch(request, '2')
                           ? DETAIL_TIMETAGS
                           : DETAIL_NONE;
    return (Reasons){detail || request_switch(request, 'N') || request_switch(request, '1'),
                     detail};
}

static bool is_state(const Agent *agent, Symbol id) {
    for (uint32_t depth = 1; depth <= agent_depth(agent); depth++) {
        if (agent_goal(agent, depth).state == id) {
            return true;
        }
    }
    return false;
}

static bool run_preferences(Request *request) {
    Agent *agent = request->agent;
    Reasons reasons = requested_reasons(request);
    Symbol id = agent_goal(agent, agent_depth(agent)).state;
    if (request->operands.count > 0 && !request_identifier(request, request->operands.items, &id)) {
        return false;
    }
    bool of_object = request_switch(request, 'o');
    if (request->operands.count == 2 || (is_state(agent, id) && !of_object)) {
        Symbol attribute = agent_constant(agent, "operator");
        if (request->operands.count == 2) {
            Word word = without_caret(&request->operands.items[1]);
            if (!request_symbol(request, &word, &attribute)) {
                return false;
            }
            if (!attribute) {
                return request_fail_unknown(request, &word, "attribute", NULL);
            }
        }
        show_preferences(request, id, attribute, reasons.names, reasons.detail);
        return true;
    }
    WmeList all = agent_all_wmes(agent);
    for (size_t i = 0; i < all.count; i++) {
        WmeInfo info = agent_wme(agent, all.items[i]);
        if ((of_object ? info.id : info.value) == id) {
            show_support(request, all.items[i], reasons);
        }
    }
    ARRAY_FREE(all);
    return true;
}

/* Makes the symbol if need be; * makes an identifier with the given letter. */
static bool make_symbol(const Request *request, const Word *word, char letter, Symbol *symbol) {
    Agent *agent = request->agent;
    Value value = {0};
    if (strcmp(word->text, "*") == 0) {
        *symbol = agent_new_identifier(agent, letter);
        return true;
    }
    if (!request_symbol(request, word, symbol)) {
        return false;
    }
    read_value(word->text, request->arena, &value);
    if (value.kind == VALUE_STRING) {
        vocabulary_add(request->interpreter, value.string);
    }
    if (!*symbol) {
        *symbol = value.kind == VALUE_STRING    ? agent_string(agent, value.string)
                  : value.kind == VALUE_INTEGER ? agent_integer(agent, value.integer)
                                                : agent_float(agent, value.real);
    }
    return true;
}

static bool check_not_running(const Request *request) {
    return !request->interpreter->running ||
           request_fail(request, NULL, "a rule changes working memory by its actions, not by `wm`");
}

static bool run_wm_add(Request *request) {
    const Word *words = request->operands.items;
    if (request->operands.count == 4) {
        return request_fail(request, &words[3], "only a rule can make a preference");
    }
    Word attribute_word = without_caret(&words[1]);
    Symbol id = NO_SYMBOL;
    Symbol attribute = NO_SYMBOL;
    Symbol value = NO_SYMBOL;
    if (!check_not_running(request) || !request_identifier(request, &words[0], &id) ||
        !make_symbol(request, &attribute_word, 'I', &attribute) ||
        !make_symbol(request, &words[2], 'I', &value)) {
        return false;
    }
    WmeId wme = agent_add_input(request->agent, id, attribute, value);
    agent_commit_input(request->agent);
    say(request->interpreter, "Timetag: %" PRIu64, agent_wme(request->agent, wme).timetag);
    return true;
}

static bool run_wm_remove(Request *request) {
    const Word *word = &request->operands.items[0];
    WmeId wme = 0;
    if (!check_not_running(request) || !request_timetag(request, word, &wme)) {
        return false;
    }
    if (!agent_remove_wme(request->agent, wme)) {
        return request_fail(request, word, "that element belongs to the architecture");
    }
    agent_commit_input(request->agent);
    return true;
}

static bool read_filter(const Request *request, bool needs_fields, WmeFilter *filter) {
    static const char *const types[] = {"adds", "removes", "both", NULL};
    const Switch *given = request_switch(request, 't');
    size_t type = 2;
    if (given && !request_choice(request, given->value, types, &type)) {
        return false;
    }
    *filter = (WmeFilter){.adds = type != 1, .removes = type != 0};
    if (needs_fields && request->operands.count != FIELD_COUNT) {
        return request_fail(request, NULL, "give an identifier, an attribute and a value, or *");
    }
    for (size_t field = 0; needs_fields && field < FIELD_COUNT; field++) {
        Value value = {0};
        Text text = {0};
        const Word *word = &request->operands.items[field];
        if (!read_value(without_caret(word).text, request->arena, &value)) {
            return request_fail(request, word, "%.80s is not one symbol", word->text);
        }
        print_value(&text, value);
        filter->fields[field] = arena_string(&request->interpreter->arena, text.bytes);
        text_free(&text);
    }
    return true;
}

/* A filter without fields selects every filter of its type. */
static bool selects(const WmeFilter *wanted, const WmeFilter *filter) {
    bool same = (wanted->adds && filter->adds) || (wanted->removes && filter->removes);
    for (int field = 0; same && wanted->fields[0] && field < FIELD_COUNT; field++) {
        same = strcmp(wanted->fields[field], filter->fields[field]) == 0;
    }
    return same;
}

static bool run_wm_watch(Request *request) {
    Trace *trace = &request->interpreter->trace;
    bool adds = request_switch(request, 'a');
    bool removes = request_switch(request, 'r');
    WmeFilter wanted = {0};
    if (!read_filter(request, adds || removes, &wanted)) {
        return false;
    }
    size_t kept = 0;
    for (size_t i = 0; i < trace->filters.count; i++) {
        WmeFilter filter = trace->filters.items[i];
        bool drops = adds || removes || request_switch(request, 'R');
        if (!drops && selects(&wanted, &filter)) {
            say(request->interpreter, "(%s ^%s %s)%s%s", filter.fields[0], filter.fields[1],
                filter.fields[2], filter.adds ? " adds" : "", filter.removes ? " removes" : "");
        }
        if (!drops || !selects(&wanted, &filter)) {
            trace->filters.items[kept++] = filter;
        }
    }
    trace->filters.count = kept;
    if (adds) {
        ARRAY_PUSH(trace->filters, wanted);
    }
    return true;
}

const Verb memory_verbs[] = {
    {.name = "preferences",
     run_preferences,
     EFFECT_SHOWS,
     0,
     2,
     "[ID [ATTRIBUTE]]",
     "Show the preferences for operators, or what supports an element",
     "n:none N:names t:timetags w:wmes o:object 0:none 1:names 2:timetags 3:wmes"},
    {.name = "wm", show_group_help, EFFECT_SHOWS, 0, 0, "", "Add, remove or watch elements"},
    {.name = "wm add",
     run_wm_add,
     EFFECT_ACTS,
     3,
     4,
     "ID [^]ATTRIBUTE VALUE",
     "Add an element; * makes a new identifier"},
    {.name = "wm remove", run_wm_remove, EFFECT_ACTS, 1, 1, "TIMETAG", "Remove an element"},
    {.name = "wm watch",
     run_wm_watch,
     EFFECT_SHOWS,
     0,
     3,
     "[ID ATTRIBUTE VALUE]",
     "Trace only the elements that match a filter; * matches anything",
     "a:add-filter r:remove-filter l:list-filter R:reset-filter t:type="},
    {0},
};
