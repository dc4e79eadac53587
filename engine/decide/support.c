#include "engine/decide/support.h"

static bool contains(const uint32_t *wmes, uint32_t count, uint32_t wanted) {
    for (uint32_t i = 0; i < count; i++) {
        if (wmes[i] == wanted) {
            return true;
        }
    }
    return false;
}

bool match_gives_o_support(const Kernel *kernel, const Rule *rule, const uint32_t *wmes,
                           uint32_t level) {
    const Memory *memory = &kernel->memory;
    uint32_t selected = goal_at(kernel, level)->selected;
    if (rule->heading.support != SUPPORT_UNDECLARED) {
        return rule->heading.support == SUPPORT_O;
    }
    if (!rule->may_test_operator || !contains(wmes, rule->positive_count, selected)) {
        return false;
    }
    Symbol selected_operator = wme_at(memory, selected)->fields[FIELD_VALUE];
    bool changes_something = false;
    for (uint32_t i = 0; i < rule->action_count; i++) {
        const Action *action = &rule->actions[i];
        if (i > 0 && action->id == action[-1].id && action->attribute != SYMBOL_OPERATOR) {
            continue;
        }
        Symbol id = matched_value(memory, rule, wmes, action->id);
        bool proposes = action->attribute == SYMBOL_OPERATOR &&
                        action->preference == PREFERENCE_ACCEPTABLE && memory_is_state(memory, id);
        if (proposes || id == selected_operator) {
            return false;
        }
        changes_something |= action->id != NO_SYMBOL;
    }
    return changes_something;
}
