/* The goal dependency set. An i-supported element goes when its reasons go, but an o-supported one
 * in a substate would outlive them, and the substate would then reason, and learn chunks, from a
 * situation that never held at one time. So when such an element appears, its firing is traced
 * back to the elements of higher states that it rests on. If one of those goes, so does the whole
 * substate, and the impasse is met afresh.
 *
 * The set is never stored as a set. Each element records only the highest state that depends on
 * it, since removing that one removes the others, and a state that has gone is simply no longer a
 * state, so nothing is cleaned up. A firing is traced once: its reasons cannot change.
 *
 * Negated conditions add nothing, for there is no element to watch. */
#include "engine/decide/goal_stack.h"

#include "engine/decide/instantiation.h"

static void visit_supports(Kernel *kernel, uint32_t wme, uint32_t level) {
    for (uint32_t at = wme_at(&kernel->memory, wme)->first_support; at;
         at = preference_at(kernel, at)->next) {
        uint32_t index = preference_at(kernel, at)->instantiation;
        Instantiation *instantiation = instantiation_at(kernel, index);
        if (instantiation->level == level && !instantiation->in_dependency_set) {
            instantiation->in_dependency_set = true;
            ARRAY_PUSH(kernel->work.stack, index);
        }
    }
}

static void depend_on(Kernel *kernel, uint32_t index, uint32_t level) {
    const Memory *memory = &kernel->memory;
    Wme *wme = wme_at(memory, index);
    if (wme->matchable &&
        (!memory_is_state(memory, wme->dependant) || level_of(kernel, wme->dependant) > level)) {
        wme->dependant = goal_at(kernel, level)->state;
    }
}

/* A local element that persists has had its own reasons added; any other is traced back. */
static void trace_back(Kernel *kernel, Premise premise, uint32_t level) {
    const Wme *wme = wme_at(&kernel->memory, premise.wme);
    if (level_of(kernel, wme->fields[FIELD_ID]) < level || !premise.source) {
        depend_on(kernel, premise.wme, level);
    } else if (wme->key == SYMBOL_OPERATOR && wme->state_level) {
        visit_supports(kernel,
                       memory_find_wme(&kernel->memory, wme->fields[FIELD_ID], SYMBOL_PROPOSED,
                                       wme->fields[FIELD_VALUE]),
                       level);
    } else if (!preference_at(kernel, wme->first_support)->o_supported) {
        visit_supports(kernel, premise.wme, level);
    }
}

void dependency_set_extend(Kernel *kernel, uint32_t wme_index) {
    const Wme *wme = wme_at(&kernel->memory, wme_index);
    const Preference *support = preference_at(kernel, wme->first_support);
    uint32_t level = support->level;
    if (!support->o_supported || level == TOP_LEVEL || wme->key == SYMBOL_PROPOSED) {
        return;
    }
    visit_supports(kernel, wme_index, level);
    while (kernel->work.stack.count) {
        uint32_t instantiation = ARRAY_POP(kernel->work.stack);
        for (uint32_t i = 0; i < instantiation_at(kernel, instantiation)->history_length; i++) {
            trace_back(kernel, history_of(kernel, instantiation)[i], level);
        }
    }
}

void dependency_set_violate(Kernel *kernel, uint32_t wme_index) {
    Wme *wme = wme_at(&kernel->memory, wme_index);
    Symbol state = wme->dependant;
    wme->dependant = NO_SYMBOL;
    if (memory_is_state(&kernel->memory, state)) {
        uint32_t above = level_of(kernel, state) - 1;
        goal_stack_truncate(kernel, above, "an element in its goal dependency set changed");
        goal_unsettle(kernel, above);
    }
}
