/* What the kernel's structures promise of one another after a commit. The accessors check each
 * index as it is used; this file checks what only a walk of all the records can. */
#include "engine/decide/instantiation.h"

#ifndef NDEBUG

static bool symbol_is_live(const Memory *memory, Symbol symbol) {
    return !symbol || !symbol_is_identifier(symbol) || identifier_at(memory, symbol)->letter;
}

/* An anchor is a link to the object, from one at the same level. */
static void check_identifiers(const Memory *memory) {
    uint32_t live = 0;
    for (uint32_t i = 1; i < memory->identifiers.use.end; i++) {
        const Identifier *identifier = &memory->identifiers.items[i];
        live += identifier->letter != 0;
        assert(!identifier->marked && !identifier->detached);
        if (identifier->letter && identifier->anchor) {
            const Wme *anchor = wme_at(memory, identifier->anchor);
            assert(anchor->fields[FIELD_VALUE] == IDENTIFIER_SYMBOL(i));
            assert(anchor->presence != WME_ABSENT);
            assert(identifier->is_state ||
                   identifier_at(memory, anchor->fields[FIELD_ID])->level == identifier->level);
        }
    }
    assert(live == memory->identifiers.use.live);
}

static uint32_t count_in_slot(const Memory *memory, uint32_t slot, Presence presence) {
    uint32_t count = 0;
    for (uint32_t previous = 0, at = slot_at(memory, slot)->first[presence]; at;
         previous = at, at = wme_at(memory, at)->next) {
        const Wme *wme = wme_at(memory, at);
        assert(wme->slot == slot && wme->presence == presence && wme->previous == previous);
        count++;
    }
    return count;
}

/* Returns the number of elements that the slots list. */
static uint32_t check_slots(const Memory *memory) {
    uint32_t listed = 0;
    for (uint32_t i = 1; i < memory->slots.use.end; i++) {
        const Slot *slot = slot_at(memory, i);
        if (slot->key) {
            assert(memory_find_slot(memory, slot->id, slot->key) == i);
            assert(symbol_is_live(memory, slot->id));
            assert(slot->width == count_in_slot(memory, i, WME_PRESENT));
            listed += slot->width + count_in_slot(memory, i, WME_HIDDEN);
        }
    }
    return listed;
}

/* The matcher knows just the elements that are present, and each of those has a reason to be. */
static void check_wme(const Memory *memory, uint32_t index) {
    const Wme *wme = wme_at(memory, index);
    Symbol id = wme->fields[FIELD_ID];
    assert(memory_find_wme(memory, id, wme->key, wme->fields[FIELD_VALUE]) == index);
    assert(symbol_is_live(memory, id) && symbol_is_live(memory, wme->fields[FIELD_VALUE]));
    assert(!wme->marked && !wme->arriving);
    assert(wme->matchable == (wme->presence == WME_PRESENT));
    assert(wme->matchable || !wme->first_token);
    assert(wme->touched || !wme->matchable || wme->holder || wme->first_support);
    assert(wme->touched || wme->presence == WME_ABSENT || !id || identifier_at(memory, id)->anchor);
}

static void check_memory(const Memory *memory) {
    uint32_t live = 0;
    uint32_t in_slots = 0;
    for (uint32_t i = 1; i < memory->wmes.use.end; i++) {
        if (wme_at(memory, i)->key) {
            check_wme(memory, i);
            live++;
            in_slots += wme_at(memory, i)->presence != WME_ABSENT;
        }
    }
    assert(live == memory->wmes.use.live && in_slots == check_slots(memory));
    check_identifiers(memory);
}

/* A token is among its parent's children and its element's tokens. Nothing is below a blocked
 * negation, and a fired match holds its rule's instantiation. */
static void check_token(const Kernel *kernel, uint32_t index) {
    const Rete *rete = &kernel->rete;
    const Token *token = token_at(rete, index);
    const Node *node = node_at(rete, token->node);
    assert(node->kind != NODE_FREE);
    assert(index == (token->previous_sibling ? token_at(rete, token->previous_sibling)->next_sibling
                                             : token_at(rete, token->parent)->first_child));
    assert(index == (token->previous_of_wme ? token_at(rete, token->previous_of_wme)->next_of_wme
                                            : wme_at(rete->memory, token->wme)->first_token));
    assert(!token->next_waiter || !token->previous_waiter ||
           token_at(rete, token->next_waiter)->previous_waiter == index);
    assert(!node->negated || !token->blockers || !token->first_child);
    if (node->kind == NODE_RULE && token->instantiation) {
        const Instantiation *instantiation = instantiation_at(kernel, token->instantiation);
        assert(instantiation->references && instantiation->rule == node->rule);
        assert(!token->previous_waiter);
    }
}

/* An element's supports from the highest state come first. */
static void check_preference(const Kernel *kernel, uint32_t index) {
    const Preference *preference = preference_at(kernel, index);
    const Wme *wme = wme_at(&kernel->memory, preference->wme);
    assert(wme->key && symbol_is_live(&kernel->memory, preference->referent));
    assert(instantiation_at(kernel, preference->instantiation)->references);
    assert(preference->in_memory || !preference->free_standing);
    if (preference->in_memory) {
        const Preference *previous = preference_at(kernel, preference->previous);
        assert(preference->level >= TOP_LEVEL && preference->level <= bottom_level(kernel));
        assert(preference->previous
                   ? previous->next == index && previous->level <= preference->level
                   : wme->first_support == index || wme->first_other == index);
    }
}

/* All that a history names is still there to be traced. */
static void check_instantiation(const Kernel *kernel, uint32_t index) {
    const Instantiation *instantiation = instantiation_at(kernel, index);
    assert(!instantiation->rule || rule_of(kernel, index));
    for (uint32_t i = 0; i < instantiation->history_length; i++) {
        Premise premise = history_of(kernel, index)[i];
        assert(!premise.wme || wme_at(&kernel->memory, premise.wme)->key);
        assert(!premise.source || instantiation_at(kernel, premise.source)->references);
    }
}

/* Each state but the top has an impasse, and a selected operator is still proposed. */
static void check_goal(const Kernel *kernel, uint32_t level) {
    const Memory *memory = &kernel->memory;
    const Goal *goal = goal_at(kernel, level);
    assert(memory_is_state(memory, goal->state) && level_of(kernel, goal->state) == level);
    assert((goal->impasse == IMPASSE_NONE) == (level == TOP_LEVEL));
    if (goal->selected) {
        const Wme *selected = wme_at(memory, goal->selected);
        assert(selected->fields[FIELD_ID] == goal->state && selected->key == SYMBOL_OPERATOR);
        uint32_t proposal =
            memory_find_wme(memory, goal->state, SYMBOL_PROPOSED, selected->fields[FIELD_VALUE]);
        assert(wme_at(memory, proposal)->matchable);
    }
}

void kernel_assert_invariants(const Kernel *kernel) {
    check_memory(&kernel->memory);
    for (uint32_t i = 1; i < kernel->rete.tokens.use.end; i++) {
        if (token_at(&kernel->rete, i)->node) {
            check_token(kernel, i);
        }
    }
    for (uint32_t i = 1; i < kernel->preferences.use.end; i++) {
        if (preference_at(kernel, i)->wme) {
            check_preference(kernel, i);
        }
    }
    uint32_t live = 0;
    for (uint32_t i = 1; i < kernel->instantiations.use.end; i++) {
        if (instantiation_at(kernel, i)->references) {
            check_instantiation(kernel, i);
            live++;
        }
    }
    assert(live == kernel->instantiations.use.live);
    for (uint32_t level = TOP_LEVEL; level <= bottom_level(kernel); level++) {
        check_goal(kernel, level);
    }
}

#endif
