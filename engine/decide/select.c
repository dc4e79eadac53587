/* The preference procedure, in the order of the Soar manual: require, reject and prohibit,
 * better and worse, best, worst, indifferent. */
#include "engine/decide/decision.h"

/* A proposal's standing while better and worse are applied; 0 if it is out already. */
enum { CONTENDING = 1, DOMINATED = 2 };

typedef struct {
    Kernel *kernel;
    Memory *memory;
    IndexList *contenders;
    Symbol state;
    bool explain;
} Selection;

#define FOR_EACH_OTHER(at, kernel, wme)                                                            \
    for (uint32_t at = wme_at(&(kernel)->memory, wme)->first_other; at;                            \
         at = preference_at(kernel, at)->next)

uint32_t select_find_preference(const Kernel *kernel, uint32_t wme_index, PreferenceKind kind) {
    const Wme *wme = wme_at(&kernel->memory, wme_index);
    uint32_t at = kind <= PREFERENCE_REQUIRE ? wme->first_support : wme->first_other;
    while (at && preference_at(kernel, at)->kind != kind) {
        at = preference_at(kernel, at)->next;
    }
    return at;
}

bool preference_is_numeric(const Kernel *kernel, const Preference *preference) {
    ValueKind kind = symbols_kind(&kernel->memory.symbols, preference->referent);
    return preference->kind == PREFERENCE_INDIFFERENT_TO &&
           (kind == VALUE_INTEGER || kind == VALUE_FLOAT);
}

bool select_has_numeric(const Kernel *kernel, uint32_t wme) {
    FOR_EACH_OTHER (at, kernel, wme) {
        if (preference_is_numeric(kernel, preference_at(kernel, at))) {
            return true;
        }
    }
    return false;
}

static void add_reason(const Selection *selection, uint32_t preference) {
    if (selection->explain && preference) {
        ARRAY_PUSH(selection->kernel->work.reasons, preference);
    }
}

static uint32_t referent_of(const Selection *selection, const Preference *preference) {
    return memory_find_wme(selection->memory, selection->state, SYMBOL_PROPOSED,
                           preference->referent);
}

/* Keeps the contenders that have, or that lack, a preference of this kind. Unless `may_empty`,
 * a filter that would leave nobody does nothing. Returns whether it was applied. */
static bool filter(const Selection *selection, PreferenceKind kind, bool keep_those_with,
                   bool may_empty) {
    IndexList *contenders = selection->contenders;
    bool applies = may_empty;
    for (size_t i = 0; i < contenders->count && !applies; i++) {
        applies = (select_find_preference(selection->kernel, contenders->items[i], kind) != 0) ==
                  keep_those_with;
    }
    if (!applies) {
        return false;
    }
    size_t kept = 0;
    for (size_t i = 0; i < contenders->count; i++) {
        uint32_t preference = select_find_preference(selection->kernel, contenders->items[i], kind);
        add_reason(selection, preference);
        if ((preference != 0) == keep_those_with) {
            contenders->items[kept++] = contenders->items[i];
        }
    }
    contenders->count = kept;
    return true;
}

static bool apply_requires(const Selection *selection) {
    return filter(selection, PREFERENCE_REQUIRE, true, false);
}

static void drop_rejected(const Selection *selection, const Slot *slot) {
    filter(selection, PREFERENCE_PROHIBIT, false, true);
    filter(selection, PREFERENCE_REJECT, false, true);
    for (uint32_t wme = slot->first[WME_HIDDEN]; selection->explain && wme;
         wme = wme_at(selection->memory, wme)->next) {
        add_reason(selection, select_find_preference(selection->kernel, wme, PREFERENCE_PROHIBIT));
        add_reason(selection, select_find_preference(selection->kernel, wme, PREFERENCE_REJECT));
    }
}

static uint64_t pair_of(uint32_t first, uint32_t second) {
    return (uint64_t)first << 32 | second;
}

static bool is_comparison(const Preference *preference) {
    return preference->kind == PREFERENCE_BETTER || preference->kind == PREFERENCE_WORSE;
}

/* Of several preferences that say the same, the first is reason enough. */
static void add_reason_once(const Selection *selection, uint32_t preference, uint64_t pair) {
    Workspace *work = &selection->kernel->work;
    for (size_t i = 0; i < work->pairs.count; i++) {
        if (work->pairs.items[i] == pair) {
            return;
        }
    }
    ARRAY_PUSH(work->pairs, pair);
    add_reason(selection, preference);
}

static void explain_comparisons_of(const Selection *selection, uint32_t wme) {
    const Kernel *kernel = selection->kernel;
    FOR_EACH_OTHER (at, kernel, wme) {
        const Preference *preference = preference_at(kernel, at);
        if (!is_comparison(preference)) {
            continue;
        }
        Symbol value = wme_at(selection->memory, wme)->fields[FIELD_VALUE];
        bool is_better = preference->kind == PREFERENCE_BETTER;
        uint32_t better = is_better ? wme : referent_of(selection, preference);
        if (index_map_get(&kernel->work.standings, better) == CONTENDING) {
            add_reason_once(selection, at,
                            is_better ? pair_of(value, preference->referent)
                                      : pair_of(preference->referent, value));
        }
    }
}

/* Returns false, dropping nobody, if all are dominated: a conflict. */
static bool drop_dominated(const Selection *selection, const Slot *slot) {
    const Kernel *kernel = selection->kernel;
    const Memory *memory = selection->memory;
    IndexList *contenders = selection->contenders;
    size_t dominated = 0;
    IndexMap *standings = &selection->kernel->work.standings;
    for (size_t i = 0; i < contenders->count; i++) {
        index_map_set(standings, contenders->items[i], CONTENDING);
    }
    for (size_t i = 0; i < contenders->count; i++) {
        uint32_t own = contenders->items[i];
        FOR_EACH_OTHER (at, kernel, own) {
            const Preference *preference = preference_at(kernel, at);
            uint32_t other = is_comparison(preference) ? referent_of(selection, preference) : 0;
            if (index_map_get(standings, other) && other != own) {
                uint32_t loser = preference->kind == PREFERENCE_BETTER ? other : own;
                dominated += index_map_get(standings, loser) == CONTENDING;
                index_map_set(standings, loser, DOMINATED);
            }
        }
    }
    selection->kernel->work.pairs.count = 0;
    for (int list = WME_PRESENT; selection->explain && list <= WME_HIDDEN; list++) {
        for (uint32_t wme = slot->first[list]; wme; wme = wme_at(memory, wme)->next) {
            explain_comparisons_of(selection, wme);
        }
    }
    bool conflict = dominated == contenders->count;
    size_t kept = 0;
    for (size_t i = 0; i < contenders->count; i++) {
        if (conflict || index_map_get(standings, contenders->items[i]) == CONTENDING) {
            contenders->items[kept++] = contenders->items[i];
        }
    }
    index_map_clear(standings);
    contenders->count = kept;
    return !conflict;
}

static void keep_best(const Selection *selection) {
    filter(selection, PREFERENCE_BEST, true, false);
}

static void drop_worst(const Selection *selection) {
    filter(selection, PREFERENCE_WORST, false, false);
}

static bool is_indifferent_to_all(const Kernel *kernel, uint32_t wme) {
    return select_find_preference(kernel, wme, PREFERENCE_INDIFFERENT) ||
           select_has_numeric(kernel, wme);
}

/* Returns a preference that makes the two indifferent, whichever of them it is about, or 0. */
static uint32_t binary_indifference(const Kernel *kernel, uint32_t a, uint32_t b) {
    uint32_t pair[] = {a, b};
    for (int side = 0; side < 2; side++) {
        FOR_EACH_OTHER (at, kernel, pair[side]) {
            const Preference *preference = preference_at(kernel, at);
            if (preference->kind == PREFERENCE_INDIFFERENT_TO &&
                preference->referent == wme_at(&kernel->memory, pair[!side])->fields[FIELD_VALUE]) {
                return at;
            }
        }
    }
    return 0;
}

static bool all_indifferent(const Selection *selection) {
    const IndexList *contenders = selection->contenders;
    for (size_t i = 0; i < contenders->count; i++) {
        if (is_indifferent_to_all(selection->kernel, contenders->items[i])) {
            continue;
        }
        for (size_t j = 0; j < contenders->count; j++) {
            if (i != j && !binary_indifference(selection->kernel, contenders->items[i],
                                               contenders->items[j])) {
                return false;
            }
        }
    }
    return true;
}

Impasse select_operators(Kernel *kernel, uint32_t level, bool explain) {
    Memory *memory = &kernel->memory;
    IndexList *contenders = &kernel->work.contenders;
    Selection selection = {kernel, memory, contenders, goal_at(kernel, level)->state, explain};
    const Slot *slot = slot_at(memory, memory_find_slot(memory, selection.state, SYMBOL_PROPOSED));
    contenders->count = kernel->work.reasons.count = 0;
    for (uint32_t wme = slot->first[WME_PRESENT]; wme; wme = wme_at(memory, wme)->next) {
        ARRAY_PUSH(*contenders, wme);
    }
    if (!explain && contenders->count == 1 && !wme_at(memory, contenders->items[0])->first_other) {
        return IMPASSE_NONE;
    }
    if (apply_requires(&selection)) {
        bool fails = contenders->count > 1 ||
                     select_find_preference(kernel, contenders->items[0], PREFERENCE_PROHIBIT);
        return fails ? IMPASSE_CONSTRAINT_FAILURE : IMPASSE_NONE;
    }
    drop_rejected(&selection, slot);
    if (contenders->count == 0) {
        return IMPASSE_STATE_NO_CHANGE;
    }
    if (contenders->count > 1 && !drop_dominated(&selection, slot)) {
        return IMPASSE_CONFLICT;
    }
    if (contenders->count > 1) {
        keep_best(&selection);
    }
    if (contenders->count > 1) {
        drop_worst(&selection);
    }
    return contenders->count == 1 || all_indifferent(&selection) ? IMPASSE_NONE : IMPASSE_TIE;
}

void select_explain_choice(Kernel *kernel, uint32_t winner) {
    const IndexList *contenders = &kernel->work.contenders;
    Selection selection = {.kernel = kernel, .explain = true};
    bool any_numeric = false;
    for (size_t i = 0; i < contenders->count; i++) {
        bool numeric = select_has_numeric(kernel, contenders->items[i]);
        if (!numeric && contenders->items[i] != winner) {
            add_reason(&selection, binary_indifference(kernel, winner, contenders->items[i]));
        }
        any_numeric |= numeric;
    }
    FOR_EACH_OTHER (at, kernel, winner) {
        add_reason(&selection, preference_is_numeric(kernel, preference_at(kernel, at)) ? at : 0);
    }
    add_reason(&selection,
               any_numeric ? 0 : select_find_preference(kernel, winner, PREFERENCE_INDIFFERENT));
}
