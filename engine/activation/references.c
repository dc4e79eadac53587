/* Who gains a reference, and when. */
#include "engine/activation/activation.h"

#include "engine/decide/instantiation.h"
#include "engine/decide/match_set.h"

#include <math.h>

static void free_sources(Activations *activations, Standing *standing) {
    while (standing->first_source) {
        uint32_t source = standing->first_source;
        standing->first_source = activations->sources.items[source].next;
        POOL_GIVE(activations->sources, source);
    }
    standing->sources_from = 0;
}

static void clear_standing(Activations *activations, Standing *standing) {
    free_sources(activations, standing);
    if (standing->references) {
        POOL_GIVE(activations->references, standing->references);
    }
    *standing = (Standing){0};
}

static inline Standing *standing_of(const Kernel *kernel, uint32_t wme) {
    Activations *activations = activations_of(kernel);
    while (UNLIKELY(activations->standings.count < kernel->memory.wmes.use.end)) {
        ARRAY_PUSH(activations->standings, (Standing){0});
    }
    Standing *standing = &activations->standings.items[wme];
    if (standing->timetag != wme_at(&kernel->memory, wme)->timetag) {
        clear_standing(activations, standing);
        standing->timetag = wme_at(&kernel->memory, wme)->timetag;
    }
    return standing;
}

/* The preference behind an element, or 0. A selected operator stands on its proposal. */
static inline uint32_t support_of(const Kernel *kernel, uint32_t index) {
    const Wme *wme = wme_at(&kernel->memory, index);
    if (wme->key == SYMBOL_OPERATOR && wme->state_level) {
        wme = wme_at(&kernel->memory, memory_find_wme(&kernel->memory, wme->fields[FIELD_ID],
                                                      SYMBOL_PROPOSED, wme->fields[FIELD_VALUE]));
    }
    return wme->first_support;
}

static bool is_derived(const Kernel *kernel, uint32_t support) {
    return support && !preference_at(kernel, support)->o_supported;
}

/* Whether the element is in working memory, or only now leaving it. */
static bool is_known(const Kernel *kernel, uint32_t wme, uint64_t timetag) {
    const Activations *activations = activations_of(kernel);
    const Wme *record = &kernel->memory.wmes.items[wme];
    return record->timetag == timetag &&
           (record->matchable || (wme < activations->standings.count &&
                                  activations->standings.items[wme].timetag == timetag));
}

static void push_once(const Kernel *kernel, uint32_t wme, uint64_t timetag) {
    Activations *activations = activations_of(kernel);
    if (!index_map_get(&activations->seen, wme) && is_known(kernel, wme, timetag)) {
        index_map_set(&activations->seen, wme, true);
        ARRAY_PUSH(activations->stack, wme);
    }
}

static void push_premises(const Kernel *kernel, uint32_t preference) {
    uint32_t instantiation = preference_at(kernel, preference)->instantiation;
    for (uint32_t i = 0; i < instantiation_at(kernel, instantiation)->history_length; i++) {
        uint32_t wme = history_of(kernel, instantiation)[i].wme;
        push_once(kernel, wme, wme_at(&kernel->memory, wme)->timetag);
    }
}

/* Returns the next of the o-supported and architectural elements behind the premises that were
 * pushed, each once, or 0. One that is leaving has no support left to ask. */
static uint32_t next_source(const Kernel *kernel) {
    Activations *activations = activations_of(kernel);
    while (activations->stack.count) {
        uint32_t wme = ARRAY_POP(activations->stack);
        uint32_t support = support_of(kernel, wme);
        const Standing *standing = standing_of(kernel, wme);
        if (standing->sources_from && (!support || standing->sources_from == support)) {
            for (uint32_t at = standing->first_source; at;
                 at = activations->sources.items[at].next) {
                push_once(kernel, activations->sources.items[at].wme,
                          activations->sources.items[at].timetag);
            }
        } else if (is_derived(kernel, support)) {
            push_premises(kernel, support);
        } else {
            return wme;
        }
    }
    index_map_clear(&activations->seen);
    return 0;
}

static uint32_t first_source_of(const Kernel *kernel, uint32_t wme, uint32_t support) {
    Activations *activations = activations_of(kernel);
    Standing *standing = standing_of(kernel, wme);
    if (standing->sources_from != support) {
        free_sources(activations, standing);
        push_premises(kernel, support);
        for (uint32_t source; (source = next_source(kernel));) {
            uint32_t cell = POOL_TAKE(activations->sources);
            activations->sources.items[cell] =
                (Source){standing->first_source, source, wme_at(&kernel->memory, source)->timetag};
            standing->first_source = cell;
        }
        standing->sources_from = support;
    }
    return standing->first_source;
}

/* A new element starts as strong as its reasons are on average. Soar gives e to those that do not
 * decay, and leaves out those made in this decision. A result gains one for each state it passes.
 */
static uint32_t inherited_references(const Kernel *kernel, uint32_t wme) {
    uint32_t states_passed = 0;
    for (uint32_t at = wme_at(&kernel->memory, wme)->first_support; at;
         at = preference_at(kernel, at)->next) {
        if (preference_at(kernel, at)->o_supported) {
            push_premises(kernel, at);
        }
        uint32_t next = preference_at(kernel, at)->next;
        states_passed +=
            next && preference_at(kernel, next)->level > preference_at(kernel, at)->level;
    }
    double sum = 0;
    uint32_t count = 0;
    for (uint32_t source; (source = next_source(kernel));) {
        const References *references = activation_references(kernel, source);
        if (!references || references->kept) {
            sum += references
                       ? activation_strength(kernel, references, activations_of(kernel)->decision)
                       : M_E;
            count++;
        }
    }
    return states_passed + (count ? (uint32_t)fmin(sum / count, INT32_MAX) : 0);
}

static inline void add_references(const Kernel *kernel, uint32_t wme, uint32_t count) {
    Activations *activations = activations_of(kernel);
    Standing *standing = standing_of(kernel, wme);
    if (!standing->references) {
        standing->references = POOL_TAKE(activations->references);
        References *fresh = &activations->references.items[standing->references];
        fresh->wme = wme;
        fresh->total = fresh->pending = fresh->kept = fresh->latest = 0;
    }
    References *references = &activations->references.items[standing->references];
    if (!references->pending) {
        ARRAY_PUSH(activations->referenced, wme);
    }
    references->pending += count;
}

static inline void refer_directly(const Kernel *kernel, uint32_t wme) {
    add_references(kernel, wme,
                   activation_references(kernel, wme) ? 1 : 1 + inherited_references(kernel, wme));
}

static void refer_to(const Kernel *kernel, uint32_t wme) {
    const Activations *activations = activations_of(kernel);
    uint32_t support = support_of(kernel, wme);
    if (!is_derived(kernel, support)) {
        if (support) {
            refer_directly(kernel, wme);
        }
        return;
    }
    for (uint32_t at = first_source_of(kernel, wme, support); at;
         at = activations->sources.items[at].next) {
        const Source *source = &activations->sources.items[at];
        const Wme *record = &kernel->memory.wmes.items[source->wme];
        if (record->timetag == source->timetag &&
            preference_at(kernel, record->first_support)->o_supported) {
            refer_directly(kernel, source->wme);
        }
    }
}

/* As in Soar, a match that waits for its turn refers to its elements again at every wave. */
static void refer_to_tested(Kernel *kernel, uint32_t unused) {
    (void)unused;
    for (uint32_t queue = queue_number(TOP_LEVEL, WAVE_ELABORATION);
         queue <= queue_number(bottom_level(kernel), WAVE_APPLICATION); queue++) {
        for (uint32_t token = kernel->rete.queues.items[queue]; token;
             token = token_at(&kernel->rete, token)->next_waiter) {
            const Rule *rule = entry_at(kernel, rule_of_match(kernel, token))->rule;
            const uint32_t *wmes = match_wmes(kernel, rule, token);
            for (uint32_t i = 0; i < rule->positive_count; i++) {
                refer_to(kernel, wmes[i]);
            }
        }
    }
}

/* Firings in the top state keep their history too, so that sources can be traced. Making an
 * element again refers to it. */
static void note_firing(Kernel *kernel, uint32_t instantiation) {
    if (instantiation_at(kernel, instantiation)->level == TOP_LEVEL) {
        history_record_all(kernel, instantiation, kernel->work.matched.items,
                           (uint32_t)kernel->work.matched.count);
    }
    for (uint32_t at = instantiation_at(kernel, instantiation)->first_preference; at;
         at = preference_at(kernel, at)->next_of_instantiation) {
        uint32_t index = preference_at(kernel, at)->wme;
        const Wme *wme = wme_at(&kernel->memory, index);
        if (preference_at(kernel, at)->kind != PREFERENCE_ACCEPTABLE || !wme->matchable ||
            wme->key == SYMBOL_PROPOSED) {
            continue;
        }
        if (wme->persistent) {
            ARRAY_PUSH(activations_of(kernel)->repeated, at);
        } else {
            refer_to(kernel, index);
        }
    }
}

/* A second o-support from the top state is dropped, and then refers to nothing. */
static void refer_to_repeated(Kernel *kernel, uint32_t unused) {
    (void)unused;
    IndexList *repeated = &activations_of(kernel)->repeated;
    while (repeated->count) {
        const Preference *preference = preference_at(kernel, ARRAY_POP(*repeated));
        if (preference->wme && preference->in_memory &&
            wme_at(&kernel->memory, preference->wme)->matchable) {
            refer_directly(kernel, preference->wme);
        }
    }
}

/* A new element may inherit from one that goes in the same commit, so those go last. */
static void note_changes(Kernel *kernel, uint32_t unused) {
    (void)unused;
    Activations *activations = activations_of(kernel);
    const Workspace *work = &kernel->work;
    uint32_t last_maker = 0; /* the elements of one firing inherit alike */
    uint32_t inherited = 0;
    for (size_t i = 0; i < work->added.count; i++) {
        const Wme *wme = wme_at(&kernel->memory, work->added.items[i]);
        const Preference *support = preference_at(kernel, wme->first_support);
        if (!support->o_supported || wme->key == SYMBOL_PROPOSED) {
            continue;
        }
        if (support->instantiation != last_maker || support->next) {
            inherited = inherited_references(kernel, work->added.items[i]);
            last_maker = support->next ? 0 : support->instantiation;
        }
        add_references(kernel, work->added.items[i], 1 + inherited);
    }
    for (size_t i = 0; i < work->removed.count; i++) {
        uint32_t wme = work->removed.items[i];
        if (wme < activations->standings.count && !wme_at(&kernel->memory, wme)->matchable) {
            clear_standing(activations, &activations->standings.items[wme]);
        }
    }
}

static void activations_start(Kernel *kernel) {
    Activations *activations = activations_of(kernel);
    POOL_EMPTY(activations->references);
    POOL_EMPTY(activations->sources);
    activations->standings.count = activations->referenced.count = 0;
    activations->waiting.count = activations->first_waiting = 0;
    heap_clear(&activations->due);
    activations->decision = 1;
    activations->forgotten = 0;
}

static void activations_unshare(Kernel *kernel) {
    Activations *activations = activations_of(kernel);
    ARRAY_UNSHARE(activations->standings);
    POOL_UNSHARE(activations->references);
    POOL_UNSHARE(activations->sources);
    ARRAY_UNSHARE(activations->referenced);
    ARRAY_UNSHARE(activations->waiting);
    heap_unshare(&activations->due);
    ARRAY_UNSHARE(activations->powers);
    activations->seen = (IndexMap){0};
    activations->stack = activations->repeated = (IndexList){0};
}

static void activations_free(Kernel *kernel) {
    Activations *activations = activations_of(kernel);
    ARRAY_FREE(activations->standings);
    POOL_FREE(activations->references);
    POOL_FREE(activations->sources);
    ARRAY_FREE(activations->referenced);
    ARRAY_FREE(activations->waiting);
    heap_free(&activations->due);
    ARRAY_FREE(activations->powers);
    index_map_free(&activations->seen);
    ARRAY_FREE(activations->stack);
    ARRAY_FREE(activations->repeated);
}

static size_t activations_bytes(const Kernel *kernel) {
    const Activations *activations = activations_of(kernel);
    return activations->standings.count * sizeof(Standing) + POOL_BYTES(activations->references) +
           POOL_BYTES(activations->sources) + heap_bytes(&activations->due);
}

static bool activation_is_on(const Kernel *kernel) {
    return kernel->settings.activation.on;
}

const Mechanism WORKING_MEMORY_ACTIVATION = {
    .state_bytes = sizeof(Activations),
    .init = activations_start,
    .reset = activations_start,
    .unshare = activations_unshare,
    .free = activations_free,
    .bytes = activations_bytes,
    .is_on = activation_is_on,
    .hooks = {[HOOK_WAVE_BEGINS] = refer_to_tested,
              [HOOK_FIRED] = note_firing,
              [HOOK_COMMIT] = note_changes,
              [HOOK_WAVE_ENDS] = refer_to_repeated,
              [HOOK_OUTPUT] = activation_end_decision},
};
