/* The life cycle of the five mechanisms whose state is fields of the Kernel. */
#include "engine/decide/instantiation.h"
#include "engine/decide/production_memory.h"
#include "engine/memory/sweep.h"

static size_t production_memory_bytes(const Kernel *kernel) {
    return POOL_BYTES(kernel->productions.entries) + kernel->productions.rule_bytes;
}

const Mechanism PRODUCTION_MEMORY = {
    .init = productions_init,
    .reset = productions_restart,
    .unshare = productions_unshare,
    .free = productions_free,
    .bytes = production_memory_bytes,
};

static void working_memory_init(Kernel *kernel) {
    memory_init(&kernel->memory);
}

static void working_memory_reset(Kernel *kernel) {
    memory_clear(&kernel->memory);
}

static void working_memory_unshare(Kernel *kernel) {
    memory_unshare(&kernel->memory);
}

static void working_memory_free(Kernel *kernel) {
    memory_free(&kernel->memory);
}

static size_t working_memory_bytes(const Kernel *kernel) {
    return memory_bytes(&kernel->memory);
}

const Mechanism WORKING_MEMORY = {
    .init = working_memory_init,
    .reset = working_memory_reset,
    .unshare = working_memory_unshare,
    .free = working_memory_free,
    .bytes = working_memory_bytes,
};

static void matcher_init(Kernel *kernel) {
    rete_init(&kernel->rete, &kernel->memory);
}

static void matcher_reset(Kernel *kernel) {
    rete_restart(&kernel->rete);
}

static void matcher_unshare(Kernel *kernel) {
    rete_unshare(&kernel->rete, &kernel->memory);
}

static void matcher_free(Kernel *kernel) {
    rete_free(&kernel->rete);
}

static size_t matcher_bytes(const Kernel *kernel) {
    return rete_bytes(&kernel->rete);
}

const Mechanism MATCHER = {
    .init = matcher_init,
    .reset = matcher_reset,
    .unshare = matcher_unshare,
    .free = matcher_free,
    .bytes = matcher_bytes,
};

static void preference_memory_empty(Kernel *kernel) {
    POOL_EMPTY(kernel->instantiations);
    POOL_EMPTY(kernel->preferences);
    buckets_clear(&kernel->revivable, 0);
    kernel->revivable_count = 0;
    kernel->premises.count = kernel->free_histories.count = 0;
}

static void preference_memory_unshare(Kernel *kernel) {
    POOL_UNSHARE(kernel->instantiations);
    POOL_UNSHARE(kernel->preferences);
    ARRAY_UNSHARE(kernel->premises);
    ARRAY_UNSHARE(kernel->free_histories);
    buckets_unshare(&kernel->revivable);
}

static void preference_memory_free(Kernel *kernel) {
    POOL_FREE(kernel->instantiations);
    POOL_FREE(kernel->preferences);
    ARRAY_FREE(kernel->premises);
    ARRAY_FREE(kernel->free_histories);
    buckets_free(&kernel->revivable);
}

static size_t preference_memory_bytes(const Kernel *kernel) {
    return POOL_BYTES(kernel->instantiations) + POOL_BYTES(kernel->preferences) +
           kernel->premises.count * sizeof(Premise);
}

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

static void preference_memory_mark(Kernel *kernel) {
    for (uint32_t i = 1; i < kernel->instantiations.use.end; i++) {
        if (instantiation_at(kernel, i)->references) {
            mark_instantiation(kernel, i);
        }
    }
    for (uint32_t i = 1; i < kernel->preferences.use.end; i++) {
        const Preference *preference = preference_at(kernel, i);
        if (preference->wme) {
            memory_mark_wme(&kernel->memory, preference->wme);
            memory_mark_symbol(&kernel->memory, preference->referent);
        }
    }
}

const Mechanism PREFERENCE_MEMORY = {
    .init = preference_memory_empty,
    .reset = preference_memory_empty,
    .unshare = preference_memory_unshare,
    .free = preference_memory_free,
    .bytes = preference_memory_bytes,
    .mark = preference_memory_mark,
};

static void decision_start(Kernel *kernel) {
    kernel->goals.count = 0;
    kernel->counters = (Counters){0};
    kernel->halt = HALT_NONE;
    kernel->last_fired = 0;
    kernel->stop_at_phase_end = kernel->stop_at_once = kernel->has_output = false;
    kernel->highest_active = kernel->highest_undecided = kernel->highest_unchecked = TOP_LEVEL;
}

static void decision_unshare(Kernel *kernel) {
    ARRAY_UNSHARE(kernel->goals);
    ARRAY_UNSHARE(kernel->functions);
    memset(&kernel->listeners, 0, sizeof kernel->listeners);
    kernel->events = 0;
    kernel->failure = NULL;
    kernel->work = (Workspace){0};
}

static void decision_free(Kernel *kernel) {
    Workspace *work = &kernel->work;
    IndexList *lists[] = {&work->matched, &work->bindings, &work->fired,
                          &work->removed, &work->added,    &work->contenders,
                          &work->reasons, &work->released, &work->stack};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        ARRAY_FREE(*lists[i]);
    }
    ARRAY_FREE(work->pairs);
    ARRAY_FREE(work->candidates);
    index_map_free(&work->standings);
    index_map_free(&work->kept_items);
    index_map_free(&work->copies);
    ARRAY_FREE(kernel->listeners);
    ARRAY_FREE(kernel->functions);
    ARRAY_FREE(kernel->goals);
}

const Mechanism DECISION = {
    .init = decision_start,
    .reset = decision_start,
    .unshare = decision_unshare,
    .free = decision_free,
};
