/* The working-memory phase. One change can bring others before any rule may fire: a lost proposal
 * deselects its operator, a broken dependency set removes a state, and an object that is cut off
 * loses its elements. So memory is settled again and again until nothing more follows, and the
 * matcher sees only the net result. */

#include "engine/decide/goal_stack.h"
#include "engine/decide/match_set.h"
#include "engine/memory/memory.h"

static bool is_leaving(const Wme *wme) {
    return wme->matchable && (wme->presence != WME_PRESENT || wme->renewed);
}

/* An operator whose last proposal goes is deselected at once, without waiting for quiescence. */
NEVER_INLINE static void note_operator_preference(Kernel *kernel, const Wme *wme) {
    const Identifier *state = identifier_at(&kernel->memory, wme->fields[FIELD_ID]);
    if (!state->is_state) {
        return;
    }
    uint32_t selected = goal_at(kernel, state->level)->selected;
    goal_unsettle(kernel, state->level);
    if (wme->presence != WME_PRESENT &&
        wme_at(&kernel->memory, selected)->fields[FIELD_VALUE] == wme->fields[FIELD_VALUE]) {
        goal_deselect(kernel, state->level);
        goal_stack_truncate(kernel, state->level, "the operator above it was retracted");
    }
}

static void extend_dependency_sets(Kernel *kernel, size_t first) {
    const Memory *memory = &kernel->memory;
    for (size_t i = first, end = memory->changed.count; i < end; i++) {
        const Wme *wme = wme_at(memory, memory->changed.items[i]);
        if (wme->first_support && preference_at(kernel, wme->first_support)->o_supported &&
            wme->presence == WME_PRESENT) {
            dependency_set_extend(kernel, memory->changed.items[i]);
        }
    }
}

static void follow_changes(Kernel *kernel, size_t first) {
    Memory *memory = &kernel->memory;
    if (bottom_level(kernel) > TOP_LEVEL) {
        extend_dependency_sets(kernel, first);
    }
    const uint32_t *changed = memory->changed.items;
    const Wme *wmes = memory->wmes.items; /* removing things makes no records */
    for (size_t i = first, end = memory->changed.count; i < end; i++) {
        const Wme *wme = &wmes[changed[i]];
        if (UNLIKELY(wme->key == SYMBOL_PROPOSED)) {
            note_operator_preference(kernel, wme);
        }
        if (UNLIKELY(wme->dependant) && is_leaving(wme)) {
            dependency_set_violate(kernel, changed[i]);
        }
    }
    assert(wmes == memory->wmes.items);
    for (size_t i = 0; i < memory->cut_off.count; i++) {
        object_empty(kernel, memory->cut_off.items[i]);
    }
    memory->cut_off.count = 0;
}

/* An element may be listed as changed more than once, and may have ended as it began. Those that
 * only the matcher sees are not counted. */
static void sort_net_changes(Kernel *kernel) {
    Memory *memory = &kernel->memory;
    Workspace *work = &kernel->work;
    ARRAY_RESERVE(work->removed, memory->changed.count);
    ARRAY_RESERVE(work->added, memory->changed.count);
    uint32_t *removed = work->removed.items;
    uint32_t *added = work->added.items;
    Wme *wmes = memory->wmes.items;
    Symbol output_link = kernel->output_link;
    const uint32_t *end = memory->changed.items + memory->changed.count;
    for (const uint32_t *at = memory->changed.items; at < end; at++) {
        Wme *wme = &wmes[*at];
        if (is_leaving(wme)) {
            wme->matchable = false;
            *removed++ = *at;
            if (UNLIKELY(!wme->fields[FIELD_ID])) {
                kernel->counters.wmes_removed--;
            }
        }
        if (wme->presence == WME_PRESENT && !wme->matchable && !wme->arriving) {
            wme->arriving = true;
            *added++ = *at;
            if (UNLIKELY(!wme->fields[FIELD_ID])) {
                kernel->counters.wmes_added--;
            } else if (UNLIKELY(wme->fields[FIELD_ID] == output_link)) {
                kernel->has_output = true;
            }
        }
        wme->renewed = false;
    }
    memory->changed.count = 0;
    kernel->counters.wmes_removed += work->removed.count = (size_t)(removed - work->removed.items);
    kernel->counters.wmes_added += work->added.count = (size_t)(added - work->added.items);
    uint64_t size = kernel->counters.wmes_added - kernel->counters.wmes_removed;
    kernel->counters.most_wmes =
        size > kernel->counters.most_wmes ? size : kernel->counters.most_wmes;
}

static void announce(const Kernel *kernel, const IndexList *wmes, EventKind kind) {
    for (size_t i = 0; i < wmes->count; i++) {
        if (wme_at(&kernel->memory, wmes->items[i])->fields[FIELD_ID]) {
            NOTIFY(kernel, kind, .wme = wmes->items[i]);
        }
    }
}

void kernel_commit(Kernel *kernel) {
    Memory *memory = &kernel->memory;
    while (memory->touched.count) {
        size_t first = memory->changed.count;
        memory_settle(memory);
        follow_changes(kernel, first);
    }
    if (memory->changed.count) {
        sort_net_changes(kernel);
        kernel->rete.most_tokens = kernel->settings.max_matches;
        rete_update(&kernel->rete, &kernel->work.removed, &kernel->work.added);
        CALL_HOOK(kernel, HOOK_COMMIT, 0);
        if (UNLIKELY(kernel->events &
                     (EVENT_BIT(EVENT_WME_ADDED) | EVENT_BIT(EVENT_WME_REMOVED)))) {
            announce(kernel, &kernel->work.added, EVENT_WME_ADDED);
            announce(kernel, &kernel->work.removed, EVENT_WME_REMOVED);
        }
    }
    match_set_update(kernel);
}
