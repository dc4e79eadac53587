#include "engine/decide/instantiation.h"

#include "engine/decide/production_memory.h"

static void drop_reference(Kernel *kernel, uint32_t instantiation) {
    if (instantiation && --instantiation_at(kernel, instantiation)->references == 0) {
        ARRAY_PUSH(kernel->work.released, instantiation);
    }
}

/* A free history's first entry links the others of its length, by offset plus one. */
static void free_history(Kernel *kernel, const Instantiation *instantiation) {
    Premise *history = &kernel->premises.items[instantiation->history];
    for (uint32_t i = 0; i < instantiation->history_length; i++) {
        drop_reference(kernel, history[i].source);
    }
    drop_reference(kernel, instantiation->selection);
    history->wme = kernel->free_histories.items[instantiation->history_length];
    kernel->free_histories.items[instantiation->history_length] = instantiation->history + 1;
}

void instantiation_free(Kernel *kernel, uint32_t instantiation_index) {
    for (;;) {
        const Instantiation *instantiation = instantiation_at(kernel, instantiation_index);
        if (instantiation->history_length) {
            free_history(kernel, instantiation);
        }
        if (instantiation->rule) {
            productions_release(kernel, instantiation->rule);
        }
        POOL_GIVE(kernel->instantiations, instantiation_index);
        if (kernel->work.released.count == 0) {
            return;
        }
        instantiation_index = ARRAY_POP(kernel->work.released);
    }
}

static inline Premise present_premise(const Kernel *kernel, uint32_t index) {
    const Wme *wme = wme_at(&kernel->memory, index);
    if (wme->key == SYMBOL_OPERATOR && wme->state_level) {
        Premise proposal = goal_at(kernel, wme->state_level)->proposal;
        return (Premise){index, proposal.source, proposal.action};
    }
    const Preference *support = preference_at(kernel, wme->first_support);
    return (Premise){index, support->level > TOP_LEVEL ? support->instantiation : 0,
                     support->action};
}

Premise premise_for(const Kernel *kernel, uint32_t wme) {
    return present_premise(kernel, wme);
}

void history_allocate(Kernel *kernel, uint32_t instantiation_index, uint32_t length) {
    while (kernel->free_histories.count <= length) {
        ARRAY_PUSH(kernel->free_histories, 0);
    }
    Instantiation *instantiation = instantiation_at(kernel, instantiation_index);
    uint32_t *first_free = &kernel->free_histories.items[length];
    instantiation->history_length = length;
    if (*first_free) {
        instantiation->history = *first_free - 1;
        *first_free = kernel->premises.items[instantiation->history].wme;
    } else {
        ARRAY_RESERVE(kernel->premises, kernel->premises.count + length);
        instantiation->history = (uint32_t)kernel->premises.count;
        kernel->premises.count += length;
    }
}

static inline void record(Kernel *kernel, Instantiation *instantiation, uint32_t position,
                          Premise premise) {
    assert(position < instantiation->history_length);
    kernel->premises.items[instantiation->history + position] = premise;
    instantiation_retain(kernel, premise.source);
    const Wme *wme = wme_at(&kernel->memory, premise.wme);
    if (wme->fields[FIELD_ATTRIBUTE] == SYMBOL_OPERATOR &&
        wme->state_level == instantiation->level && !instantiation->selection) {
        instantiation->selection = goal_at(kernel, instantiation->level)->selection;
        instantiation_retain(kernel, instantiation->selection);
    }
}

void history_record(Kernel *kernel, uint32_t instantiation, uint32_t position, Premise premise) {
    record(kernel, instantiation_at(kernel, instantiation), position, premise);
}

void history_record_all(Kernel *kernel, uint32_t instantiation_index, const uint32_t *wmes,
                        uint32_t count) {
    history_allocate(kernel, instantiation_index, count);
    Instantiation *instantiation = instantiation_at(kernel, instantiation_index);
    for (uint32_t i = 0; i < count; i++) {
        record(kernel, instantiation, i, present_premise(kernel, wmes[i]));
    }
}
