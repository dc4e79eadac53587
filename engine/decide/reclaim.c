#include "engine/decide/reclaim.h"

#include "engine/decide/instantiation.h"

/* Small enough for a light agent's records to stay in the processor's cache. */
enum { LEAST_GARBAGE = 1500 };

static void mark_term(void *memory, Term term) {
    memory_mark_symbol(memory, term);
}

static void mark_instantiation(Kernel *kernel, uint32_t index) {
    const Instantiation *instantiation = instantiation_at(kernel, index);
    memory_mark_symbol(&kernel->memory, instantiation->state);
    if (instantiation->history_length == 0) {
        return;
    }
    const Premise *history = history_of(kernel, index);
    for (uint32_t i = 0; i < instantiation->history_length; i++) {
        memory_mark_wme(&kernel->memory, history[i].wme);
    }
    if (entry_at(kernel, instantiation->rule)->ground) {
        /* Only a justification's symbols are not pinned. */
        rule_visit_terms(rule_of(kernel, index), mark_term, &kernel->memory);
    }
}

void kernel_reclaim(Kernel *kernel) {
    Memory *memory = &kernel->memory;
    for (uint32_t i = 1; i < kernel->instantiations.use.end; i++) {
        if (instantiation_at(kernel, i)->references) {
            mark_instantiation(kernel, i);
        }
    }
    for (uint32_t i = 1; i < kernel->preferences.use.end; i++) {
        const Preference *preference = preference_at(kernel, i);
        if (preference->wme) {
            memory_mark_wme(memory, preference->wme);
            memory_mark_symbol(memory, preference->referent);
        }
    }
    memory_sweep(memory);
    size_t ends = (size_t)kernel->instantiations.use.end + kernel->preferences.use.end +
                  memory->wmes.use.end + memory->slots.use.end;
    size_t records = memory_records(memory);
    kernel->sweep_threshold = records + LEAST_GARBAGE + (records > ends / 2 ? records : ends / 2);
}
