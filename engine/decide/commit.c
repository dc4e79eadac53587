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
static void note_operator_preference(Kernel *kernel, const Wme *wme) {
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

static void follow_changes(Kernel *kernel, size_t first) {
    Memory *memory = &kernel->memory;
    for (size_t i = first; bottom_level(kernel) > TOP_LEVEL && i < memory->changed.count; i++) {
        const Wme *wme = wme_at(memory, memory->changed.items[i]);
        if (wme->first_support && wme->presence == WME_PRESENT) {
            dependency_set_extend(kernel, memory->changed.items[i]);
        }
    }
    for (size_t i = first; i < memory->changed.count; i++) {
        const Wme *wme = wme_at(memory, memory->changed.items[i]);
        if (wme->key == SYMBOL_PROPOSED) {
            note_operator_preference(kernel, wme);
        }
        if (wme->dependant && is_leaving(wme)) {
            dependency_set_violate(kernel, memory->changed.items[i]);
        }
    }
    for (size_t i = 0; i < memory->cut_off.count; i++) {
        object_empty(kernel, memory->cut_off.items[i]);
    }
    memory->cut_off.count = 0;
}

static void sort_net_changes(Kernel *kernel) {
    Memory *memory = &kernel->memory;
    Workspace *work = &kernel->work;
    ARRAY_RESERVE(work->removed, memory->changed.count);
    ARRAY_RESERVE(work->added, memory->changed.count);
    work->removed.count = work->added.count = 0;
    for (size_t i = 0; i < memory->changed.count; i++) {
        uint32_t index = memory->changed.items[i];
        Wme *wme = wme_at(memory, index);
        if (is_leaving(wme)) {
            wme->matchable = false;
            work->removed.items[work->removed.count++] = index;
            kernel->counters.wmes_removed += wme->fields[FIELD_ID] != NO_SYMBOL;
        }
        if (wme->presence == WME_PRESENT && !wme->matchable && !wme->arriving) {
            wme->arriving = true;
            work->added.items[work->added.count++] = index;
        }
        wme->renewed = false;
    }
    memory->changed.count = 0;
    for (size_t i = 0; i < work->added.count; i++) {
        Wme *wme = wme_at(memory, work->added.items[i]);
        wme->arriving = false;
        kernel->counters.wmes_added += wme->fields[FIELD_ID] != NO_SYMBOL;
        kernel->has_output |= wme->fields[FIELD_ID] == kernel->output_link;
    }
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
