/* Instantiations and their histories. A history refers to the instantiations that made what it
 * matched, always older ones, so counting references is enough to free them. */
#ifndef SUBTOWER_DECIDE_INSTANTIATION_H
#define SUBTOWER_DECIDE_INSTANTIATION_H

#include "engine/decide/kernel.h"

/* Returns one with a single reference and no history. */
static inline uint32_t instantiation_new(Kernel *kernel, RuleId rule, uint32_t level) {
    uint32_t index = POOL_TAKE(kernel->instantiations);
    *instantiation_at(kernel, index) = (Instantiation){
        .references = 1, .rule = rule, .state = goal_at(kernel, level)->state, .level = level};
    entry_at(kernel, rule)->references++;
    return index;
}

void instantiation_free(Kernel *kernel, uint32_t instantiation);

/* These accept 0. */
static inline void instantiation_retain(Kernel *kernel, uint32_t instantiation) {
    assert(!instantiation || instantiation_at(kernel, instantiation)->references);
    instantiation_at(kernel, instantiation)->references++;
}

static inline void instantiation_release(Kernel *kernel, uint32_t instantiation) {
    assert(!instantiation || instantiation_at(kernel, instantiation)->references);
    if (instantiation && --instantiation_at(kernel, instantiation)->references == 0) {
        instantiation_free(kernel, instantiation);
    }
}

static inline Premise *history_of(const Kernel *kernel, uint32_t instantiation) {
    return &kernel->premises.items[instantiation_at(kernel, instantiation)->history];
}

/* What supports an element now. */
Premise premise_for(const Kernel *kernel, uint32_t wme);

/* Gives an instantiation a history of this length, to be filled with history_record. */
void history_allocate(Kernel *kernel, uint32_t instantiation, uint32_t length);

/* Also notes the selection of the instantiation's operator, if the element is about that. */
void history_record(Kernel *kernel, uint32_t instantiation, uint32_t position, Premise premise);

/* Records these elements with their present support. */
void history_record_all(Kernel *kernel, uint32_t instantiation, const uint32_t *wmes,
                        uint32_t count);

#endif
