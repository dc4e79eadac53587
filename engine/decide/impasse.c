/* Substates, and the elements by which the architecture describes their impasses. */
#include "engine/decide/decision.h"

#include "engine/decide/goal_stack.h"
#include "engine/decide/instantiation.h"
#include "engine/decide/preference.h"

static const struct {
    Symbol attribute, impasse, choices;
} DESCRIPTIONS[] = {
    [IMPASSE_TIE] = {SYMBOL_OPERATOR, SYMBOL_TIE, SYMBOL_MULTIPLE},
    [IMPASSE_CONFLICT] = {SYMBOL_OPERATOR, SYMBOL_CONFLICT, SYMBOL_MULTIPLE},
    [IMPASSE_CONSTRAINT_FAILURE] = {SYMBOL_OPERATOR, SYMBOL_CONSTRAINT_FAILURE, SYMBOL_NONE},
    [IMPASSE_OPERATOR_NO_CHANGE] = {SYMBOL_OPERATOR, SYMBOL_NO_CHANGE, SYMBOL_NONE},
    [IMPASSE_STATE_NO_CHANGE] = {SYMBOL_STATE, SYMBOL_NO_CHANGE, SYMBOL_NONE},
};

void impasse_create(Kernel *kernel, Impasse impasse) {
    Symbol state = goal_stack_push(kernel, impasse);
    architecture_add(kernel, state, SYMBOL_ATTRIBUTE, DESCRIPTIONS[impasse].attribute);
    architecture_add(kernel, state, SYMBOL_IMPASSE, DESCRIPTIONS[impasse].impasse);
    architecture_add(kernel, state, SYMBOL_CHOICES, DESCRIPTIONS[impasse].choices);
    architecture_add(kernel, state, SYMBOL_QUIESCENCE, SYMBOL_T);
    kernel->counters.impasses++;
}

/* An item is explained by its operator's proposal, as if a rule had copied it down. */
static void explain_item(Kernel *kernel, uint32_t level, uint32_t item, uint32_t proposal) {
    uint32_t matched[] = {
        memory_wme(&kernel->memory, goal_at(kernel, level)->state, SYMBOL_SUPERSTATE,
                   goal_at(kernel, level - 1)->state),
        proposal,
    };
    uint32_t instantiation = instantiation_new(kernel, kernel->productions.item_rule, level);
    history_record_all(kernel, instantiation, matched, COUNT_OF(matched));
    preference_new(kernel, instantiation, 0, (Preference){.wme = item});
    preference_assert_architectural(kernel, instantiation);
}

/* Notes an element that is to stay, adding it if need be. Returns it if it is new, else 0. */
static uint32_t keep(Kernel *kernel, Symbol state, Symbol attribute, Symbol value) {
    uint32_t wme = memory_wme(&kernel->memory, state, attribute, value);
    index_map_set(&kernel->work.kept_items, wme, true);
    return wme_at(&kernel->memory, wme)->holder ? 0
                                                : architecture_add(kernel, state, attribute, value);
}

static void remove_the_rest(Kernel *kernel, Symbol state, Symbol attribute) {
    const Memory *memory = &kernel->memory;
    for (uint32_t wme = memory_first_in_slot(memory, state, attribute); wme;
         wme = wme_at(memory, wme)->next) {
        if (!index_map_get(&kernel->work.kept_items, wme) &&
            wme_at(memory, wme)->holder == HELD_BY_ARCHITECTURE) {
            wme_remove(kernel, wme);
        }
    }
}

static void update_list(Kernel *kernel, uint32_t level, Symbol attribute, Symbol count_attribute) {
    Symbol state = goal_at(kernel, level)->state;
    const IndexList *contenders = &kernel->work.contenders;
    int64_t count = 0;
    for (size_t i = 0; i < contenders->count; i++) {
        uint32_t proposal = contenders->items[i];
        if (attribute == SYMBOL_ITEM || !select_has_numeric(kernel, proposal)) {
            uint32_t added = keep(kernel, state, attribute,
                                  wme_at(&kernel->memory, proposal)->fields[FIELD_VALUE]);
            if (added) {
                explain_item(kernel, level, added, proposal);
            }
            count++;
        }
    }
    if (count > 0) {
        keep(kernel, state, count_attribute, symbols_integer(&kernel->memory.symbols, count));
    }
    remove_the_rest(kernel, state, attribute);
    remove_the_rest(kernel, state, count_attribute);
    index_map_clear(&kernel->work.kept_items);
}

void impasse_update_items(Kernel *kernel, uint32_t level) {
    update_list(kernel, level, SYMBOL_ITEM, SYMBOL_ITEM_COUNT);
    update_list(kernel, level, SYMBOL_NON_NUMERIC, SYMBOL_NON_NUMERIC_COUNT);
}
