#include "engine/decide/goal_stack.h"

#include "engine/decide/instantiation.h"
#include "engine/decide/match_set.h"
#include "engine/decide/preference.h"

Symbol architecture_add_object(Kernel *kernel, Symbol id, Symbol attribute, char letter) {
    Symbol object = memory_new_identifier(&kernel->memory, letter, level_of(kernel, id));
    architecture_add(kernel, id, attribute, object);
    return object;
}

Symbol goal_stack_push(Kernel *kernel, Impasse impasse) {
    uint32_t level = bottom_level(kernel) + 1;
    Symbol superstate = level > TOP_LEVEL ? goal_at(kernel, level - 1)->state : SYMBOL_NIL;
    Symbol state = memory_new_identifier(&kernel->memory, 'S', level);
    ARRAY_PUSH(kernel->goals, (Goal){.state = state, .impasse = impasse});
    while (kernel->rete.queues.count <= queue_number(level, WAVE_APPLICATION)) {
        ARRAY_PUSH(kernel->rete.queues, 0);
    }
    uint32_t anchor = architecture_add(kernel, NO_SYMBOL, SYMBOL_IS_STATE, state);
    identifier_at(&kernel->memory, state)->is_state = true;
    identifier_at(&kernel->memory, state)->anchor = anchor;
    architecture_add(kernel, state, SYMBOL_TYPE, SYMBOL_STATE);
    architecture_add(kernel, state, SYMBOL_SUPERSTATE, superstate);
    module_links_add(kernel, level);
    return state;
}

void goal_stack_start(Kernel *kernel) {
    ARRAY_PUSH(kernel->goals, (Goal){0});
    Symbol io =
        architecture_add_object(kernel, goal_stack_push(kernel, IMPASSE_NONE), SYMBOL_IO, 'I');
    kernel->input_link = architecture_add_object(kernel, io, SYMBOL_INPUT_LINK, 'I');
    kernel->output_link = architecture_add_object(kernel, io, SYMBOL_OUTPUT_LINK, 'I');
}

void goal_deselect(Kernel *kernel, uint32_t level) {
    Goal *goal = goal_at(kernel, level);
    if (goal->selected) {
        memory_release(&kernel->memory, goal->selected);
        instantiation_release(kernel, goal->proposal.source);
        instantiation_release(kernel, goal->selection);
        goal->selected = goal->selection = 0;
        goal->proposal = (Premise){0};
    }
}

void wme_remove(Kernel *kernel, uint32_t wme) {
    preferences_remove_all(kernel, wme);
    memory_release(&kernel->memory, wme);
}

void object_empty(Kernel *kernel, Symbol id) {
    FOR_EACH_WME (wme, &kernel->memory, id, WME_HIDDEN) {
        if (wme_at(&kernel->memory, wme)->key != SYMBOL_ATTRIBUTE_LINK) {
            wme_remove(kernel, wme);
        }
    }
}

static void pop(Kernel *kernel, const char *why) {
    uint32_t level = bottom_level(kernel);
    assert(level > TOP_LEVEL);
    Symbol state = goal_at(kernel, level)->state;
    CALL_HOOK(kernel, HOOK_STATE_ENDS, level);
    NOTIFY(kernel, EVENT_STATE_REMOVED, .state = state, .depth = level, .text = why);
    goal_deselect(kernel, level);
    while (goal_at(kernel, level)->first_preference) {
        preference_remove(kernel, goal_at(kernel, level)->first_preference);
    }
    match_set_retract(kernel, level);
    object_empty(kernel, state);
    module_links_remove(kernel, level);
    Identifier *identifier = identifier_at(&kernel->memory, state);
    identifier->is_state = false;
    memory_release(&kernel->memory, identifier->anchor);
    kernel->goals.count--;
}

void goal_stack_truncate(Kernel *kernel, uint32_t level, const char *why) {
    while (bottom_level(kernel) > level) {
        pop(kernel, why);
    }
}
