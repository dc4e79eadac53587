#include "engine/commands/describe.h"

#include "engine/agent/io.h"
#include "engine/agent/memories.h"
#include "engine/agent/productions.h"
#include "engine/syntax/printer.h"
#include "engine/syntax/production.h"

#include <inttypes.h>
#include <math.h>

void add_symbol(Text *out, const Agent *agent, Symbol symbol) {
    print_value(out, agent_value(agent, symbol));
}

void add_operator(Text *out, const Agent *agent, Symbol id) {
    add_symbol(out, agent, id);
    if (!symbol_is_identifier(id)) {
        return;
    }
    Symbol name = agent_find_symbol(agent, (Value){.kind = VALUE_STRING, .string = "name"});
    size_t names = 0;
    for (WmeId wme = 0; (wme = agent_next_wme(agent, id, wme));) {
        WmeInfo info = agent_wme(agent, wme);
        if (info.attribute == name) {
            text_add(out, names++ ? " " : " (");
            add_symbol(out, agent, info.value);
        }
    }
    text_add(out, names ? ")" : "");
}

static bool is_proposed(const Agent *agent, Symbol id) {
    for (uint32_t depth = 1; depth <= agent_depth(agent); depth++) {
        Symbol state = agent_goal(agent, depth).state;
        for (WmeId wme = 0; (wme = agent_next_wme(agent, state, wme));) {
            if (agent_wme(agent, wme).acceptable && agent_wme(agent, wme).value == id) {
                return true;
            }
        }
    }
    return false;
}

static void add_arguments(Text *out, const Agent *agent, Symbol id, bool nested) {
    enum { MOST_ARGUMENTS = 8 };
    WmeId oldest_first[MOST_ARGUMENTS + 1];
    size_t count = 0;
    for (WmeId wme = 0; count <= MOST_ARGUMENTS && (wme = agent_next_wme(agent, id, wme));) {
        if (value_is(agent_value(agent, agent_wme(agent, wme).attribute), "name")) {
            continue;
        }
        size_t at = count++;
        for (; at && agent_wme(agent, oldest_first[at - 1]).timetag > agent_wme(agent, wme).timetag;
             at--) {
            oldest_first[at] = oldest_first[at - 1];
        }
        oldest_first[at] = wme;
    }
    for (size_t i = 0; i < count && i < MOST_ARGUMENTS; i++) {
        WmeInfo info = agent_wme(agent, oldest_first[i]);
        text_add(out, " ^");
        add_symbol(out, agent, info.attribute);
        text_add_char(out, ' ');
        add_operator(out, agent, info.value);
        if (!nested && is_proposed(agent, info.value)) {
            text_add(out, " with");
            add_arguments(out, agent, info.value, true);
            text_add(out, i + 1 < count ? "," : "");
        }
    }
    text_add(out, count > MOST_ARGUMENTS ? " ..." : "");
}

void add_operator_arguments(Text *out, const Agent *agent, Symbol id) {
    if (symbol_is_identifier(id)) {
        add_arguments(out, agent, id, false);
    }
}

void add_triple(Text *out, const Agent *agent, Symbol id, Symbol attribute, Symbol value) {
    add_symbol(out, agent, id);
    text_add(out, " ^");
    add_symbol(out, agent, attribute);
    text_add_char(out, ' ');
    add_symbol(out, agent, value);
}

void add_wme(Text *out, const Agent *agent, WmeId wme) {
    WmeInfo info = agent_wme(agent, wme);
    text_addf(out, "(%" PRIu64 ": ", info.timetag);
    add_triple(out, agent, info.id, info.attribute, info.value);
    if (!isnan(agent_wme_activation(agent, wme))) {
        text_addf(out, " [%.3f]", agent_wme_activation(agent, wme));
    }
    text_add(out, info.acceptable ? " +)" : ")");
}

void add_wmes(Text *out, const Agent *agent, const WmeId *wmes, size_t count, WmeDetail detail) {
    for (size_t i = 0; i < count && detail != DETAIL_NONE; i++) {
        if (detail == DETAIL_TIMETAGS) {
            text_addf(out, " %" PRIu64, agent_wme(agent, wmes[i]).timetag);
        } else {
            text_add(out, "\n      ");
            add_wme(out, agent, wmes[i]);
        }
    }
}

void add_decision(Text *out, const Agent *agent, uint32_t depth, Symbol symbol, Impasse impasse,
                  bool is_state) {
    enum { INDENT_PER_LEVEL = 3 };
    text_addf(out, "%*s%s", (int)(depth - is_state) * INDENT_PER_LEVEL, "",
              is_state ? "==>S: " : "O: ");
    (is_state ? add_symbol : add_operator)(out, agent, symbol);
    if (is_state && impasse != IMPASSE_NONE) {
        text_addf(out, " (%s)", impasse_name(impasse));
    }
}

bool is_operator_attribute(const Agent *agent, Symbol attribute) {
    return value_is(agent_value(agent, attribute), "operator");
}

void add_preference(Text *out, const Agent *agent, const PreferenceInfo *preference) {
    if (is_operator_attribute(agent, preference->attribute)) {
        add_operator(out, agent, preference->value);
        text_addf(out, " %s", preference_sign(preference->kind));
        RuleInfo rule = agent_rule(agent, preference->rule);
        if (rule.updates) {
            text_addf(out, " %.10g", rule.value);
        } else if (preference->kind >= PREFERENCE_BETTER) {
            text_add_char(out, ' ');
            add_operator(out, agent, preference->referent);
        }
    } else {
        text_add_char(out, '(');
        add_triple(out, agent, preference->id, preference->attribute, preference->value);
        text_add(out, preference->kind == PREFERENCE_REJECT ? " -)" : ")");
    }
    text_add(out, preference->o_supported ? "  :O" : "  :I");
    if (is_operator_attribute(agent, preference->attribute) &&
        preference->kind <= PREFERENCE_REQUIRE) {
        add_operator_arguments(out, agent, preference->value);
    }
}
