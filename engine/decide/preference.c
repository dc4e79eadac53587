/* A preference is made by a firing, asserted when its wave's firings are done, and taken out when
 * its instantiation retracts, when it is rejected, or when its state or object goes. None of this
 * changes working memory: it only touches the element, for the next commit to settle. */
#include "engine/decide/preference.h"

#include "engine/decide/instantiation.h"

static uint32_t *list_for(Wme *wme, const Preference *preference) {
    return preference->kind <= PREFERENCE_REQUIRE ? &wme->first_support : &wme->first_other;
}

static bool makes_persistent(const Preference *preference) {
    return preference->o_supported && preference->level == TOP_LEVEL &&
           preference->kind == PREFERENCE_ACCEPTABLE;
}

static inline void discard(Kernel *kernel, uint32_t index) {
    assert(preference_at(kernel, index)->wme && !preference_at(kernel, index)->in_memory);
    preference_at(kernel, index)->wme = 0;
    POOL_GIVE(kernel->preferences, index);
}

static inline void announce(const Kernel *kernel, EventKind kind, const Preference *preference) {
    NOTIFY(kernel, kind, .wme = preference->wme, .preference = preference->kind,
           .symbol = preference->referent, .o_supported = preference->o_supported,
           .depth = preference->level,
           .rule = instantiation_at(kernel, preference->instantiation)->rule);
}

static inline void add(Kernel *kernel, uint32_t index) {
    Preference *preferences = kernel->preferences.items;
    Preference *preference = &preferences[index];
    assert(preference->wme && !preference->in_memory);
    uint32_t *link = list_for(wme_at(&kernel->memory, preference->wme), preference);
    if (preference->level > TOP_LEVEL) {
        while (*link && preferences[*link].level < preference->level) {
            preference->previous = *link;
            link = &preferences[*link].next;
        }
        uint32_t *first_of_goal = &goal_at(kernel, preference->level)->first_preference;
        preference->next_of_goal = *first_of_goal;
        preferences[*first_of_goal].previous_of_goal = index;
        *first_of_goal = index;
    }
    preference->next = *link;
    preferences[*link].previous = index;
    *link = index;
    preference->in_memory = true;
    announce(kernel, EVENT_PREFERENCE_ADDED, preference);
    memory_touch(&kernel->memory, preference->wme);
}

static inline void take_out(Kernel *kernel, Preference *preference) {
    Preference *preferences = kernel->preferences.items;
    Wme *wme = wme_at(&kernel->memory, preference->wme);
    assert(preference->in_memory);
    *(preference->previous ? &preferences[preference->previous].next : list_for(wme, preference)) =
        preference->next;
    preferences[preference->next].previous = preference->previous;
    if (preference->level > TOP_LEVEL) {
        *(preference->previous_of_goal ? &preferences[preference->previous_of_goal].next_of_goal
                                       : &goal_at(kernel, preference->level)->first_preference) =
            preference->next_of_goal;
        preferences[preference->next_of_goal].previous_of_goal = preference->previous_of_goal;
    }
    preference->in_memory = false;
    announce(kernel, EVENT_PREFERENCE_REMOVED, preference);
    memory_touch(&kernel->memory, preference->wme);
}

void preference_remove(Kernel *kernel, uint32_t preference_index) {
    Preference *preference = preference_at(kernel, preference_index);
    take_out(kernel, preference);
    if (preference->free_standing) {
        uint32_t instantiation = preference->instantiation;
        wme_at(&kernel->memory, preference->wme)->persistent &= !makes_persistent(preference);
        discard(kernel, preference_index);
        instantiation_release(kernel, instantiation);
    }
}

void preferences_remove_all(Kernel *kernel, uint32_t wme_index) {
    const Wme *wme = wme_at(&kernel->memory, wme_index);
    while (wme->first_support) {
        preference_remove(kernel, wme->first_support);
    }
    while (wme->first_other) {
        preference_remove(kernel, wme->first_other);
    }
}

void preferences_retract(Kernel *kernel, uint32_t instantiation) {
    uint32_t index = instantiation_at(kernel, instantiation)->first_preference;
    instantiation_at(kernel, instantiation)->first_preference = 0;
    while (index) {
        Preference *preference = preference_at(kernel, index);
        uint32_t next = preference->next_of_instantiation;
        if (preference->in_memory) {
            take_out(kernel, preference);
        }
        discard(kernel, index);
        index = next;
    }
}

static void carry_out_rejects(Kernel *kernel, const Instantiation *instantiation) {
    for (uint32_t at = instantiation->first_preference; at;
         at = preference_at(kernel, at)->next_of_instantiation) {
        if (preference_at(kernel, at)->kind == PREFERENCE_REJECT &&
            !preference_at(kernel, at)->withdrawn) {
            preferences_remove_all(kernel, preference_at(kernel, at)->wme);
        }
    }
}

/* A second o-support from the top state could never outlast the first, so it is not kept. */
static void assert_o_supported(Kernel *kernel, Instantiation *instantiation) {
    uint32_t index = instantiation->first_preference;
    instantiation->first_preference = 0;
    while (index) {
        Preference *preference = preference_at(kernel, index);
        Wme *wme = wme_at(&kernel->memory, preference->wme);
        uint32_t next = preference->next_of_instantiation;
        preference->o_supported = preference->free_standing = true;
        if (preference->kind == PREFERENCE_REJECT || preference->withdrawn ||
            (wme->persistent && makes_persistent(preference))) {
            discard(kernel, index);
        } else {
            wme->persistent |= makes_persistent(preference);
            instantiation->references++;
            add(kernel, index);
        }
        index = next;
    }
}

void preferences_assert(Kernel *kernel, IndexList *instantiations) {
    for (size_t i = 0; i < instantiations->count; i++) {
        const Instantiation *instantiation = instantiation_at(kernel, instantiations->items[i]);
        if (instantiation->o_supported) {
            carry_out_rejects(kernel, instantiation);
        }
    }
    for (size_t i = 0; i < instantiations->count; i++) {
        uint32_t index = instantiations->items[i];
        Instantiation *instantiation = instantiation_at(kernel, index);
        if (instantiation->o_supported) {
            assert_o_supported(kernel, instantiation);
        }
        if (UNLIKELY(instantiation->unmatched)) {
            preferences_retract(kernel, index);
            instantiation_release(kernel, index);
            continue;
        }
        for (uint32_t at = instantiation->first_preference; at;
             at = preference_at(kernel, at)->next_of_instantiation) {
            if (!preference_at(kernel, at)->withdrawn) {
                add(kernel, at);
            }
        }
    }
    instantiations->count = 0;
}

void preference_assert_architectural(Kernel *kernel, uint32_t instantiation) {
    uint32_t index = instantiation_at(kernel, instantiation)->first_preference;
    instantiation_at(kernel, instantiation)->first_preference = 0;
    for (; index; index = preference_at(kernel, index)->next_of_instantiation) {
        preference_at(kernel, index)->free_standing = true;
        instantiation_retain(kernel, instantiation);
        add(kernel, index);
    }
    instantiation_release(kernel, instantiation);
}
