/* A firing's results: its preferences for objects of higher states, and all the substate's
 * preferences for the local objects that those link. */
#include "engine/learn/stages.h"

#include "engine/decide/preference.h"

static bool is_repeated(const Episode *episode, const Preference *preference) {
    if (!(index_map_get(&episode->kinds_taken, preference->wme) & 1U << preference->kind)) {
        return false;
    }
    for (size_t i = 0; preference->referent && i < episode->results.count; i++) {
        const Preference *earlier = preference_at(episode->kernel, episode->results.items[i]);
        if (earlier->wme == preference->wme && earlier->kind == preference->kind &&
            earlier->referent == preference->referent) {
            return true;
        }
    }
    return !preference->referent;
}

static void reach(Episode *episode, Symbol symbol) {
    if (!symbol || !symbol_is_identifier(symbol)) {
        return;
    }
    const Identifier *identifier = identifier_at(&episode->kernel->memory, symbol);
    if (identifier->level >= episode->level) {
        index_map_set(&episode->reached, identifier_index(symbol), true);
    }
}

static void add_result(Episode *episode, uint32_t index) {
    const Preference *preference = preference_at(episode->kernel, index);
    if (preference->level != episode->level || is_repeated(episode, preference)) {
        return;
    }
    const Wme *wme = wme_at(&episode->kernel->memory, preference->wme);
    index_map_set(&episode->kinds_taken, preference->wme,
                  index_map_get(&episode->kinds_taken, preference->wme) | 1U << preference->kind);
    ARRAY_PUSH(episode->results, index);
    reach(episode, wme->fields[FIELD_ATTRIBUTE]);
    reach(episode, wme->fields[FIELD_VALUE]);
    reach(episode, preference->referent);
}

static void add_list(Episode *episode, uint32_t first) {
    for (uint32_t at = first; at; at = preference_at(episode->kernel, at)->next) {
        add_result(episode, at);
    }
}

/* The firing's own preferences are not in memory yet, so they are gone through separately.
 * Those still waiting for their object to be reached stay on the stack. */
static void add_own(Episode *episode) {
    const Kernel *kernel = episode->kernel;
    size_t kept = 0;
    for (size_t i = 0; i < episode->stack.count; i++) {
        uint32_t preference = episode->stack.items[i];
        Symbol id =
            wme_at(&kernel->memory, preference_at(kernel, preference)->wme)->fields[FIELD_ID];
        if (level_of(kernel, id) < episode->level ||
            index_map_get(&episode->reached, identifier_index(id))) {
            add_result(episode, preference);
        } else {
            episode->stack.items[kept++] = preference;
        }
    }
    episode->stack.count = kept;
}

void results_collect(Episode *episode, uint32_t instantiation) {
    const Kernel *kernel = episode->kernel;
    const Memory *memory = &kernel->memory;
    for (uint32_t at = instantiation_at(kernel, instantiation)->first_preference; at;
         at = preference_at(kernel, at)->next_of_instantiation) {
        ARRAY_PUSH(episode->stack, at);
    }
    size_t explored = 0;
    for (add_own(episode); explored < episode->reached.keys.count; add_own(episode)) {
        for (; explored < episode->reached.keys.count; explored++) {
            Symbol id = IDENTIFIER_SYMBOL(episode->reached.keys.items[explored]);
            FOR_EACH_WME (wme, memory, id, WME_HIDDEN) {
                if (wme_at(memory, wme)->key != SYMBOL_ATTRIBUTE_LINK) {
                    add_list(episode, wme_at(memory, wme)->first_support);
                    add_list(episode, wme_at(memory, wme)->first_other);
                }
            }
        }
    }
    episode->stack.count = 0;
}

static void withdraw(const Kernel *kernel, uint32_t result) {
    const Preference *original = preference_at(kernel, result);
    while (!original->in_memory && original->next) {
        original = preference_at(kernel, original->next);
    }
    for (uint32_t at = result; at && !original->in_memory; at = preference_at(kernel, at)->next) {
        preference_at(kernel, at)->withdrawn = true;
    }
}

void results_withdraw(const Episode *episode) {
    for (size_t i = 0; i < episode->results.count; i++) {
        withdraw(episode->kernel, episode->results.items[i]);
    }
}

/* A reject and its copies act as one. If any has o-support it removes the element for good, and
 * none of the others stays behind to hide it. */
static bool is_spent_reject(const Kernel *kernel, const Preference *result) {
    return result->kind == PREFERENCE_REJECT &&
           (result->withdrawn || instantiation_at(kernel, result->instantiation)->o_supported);
}

bool results_copy(const Episode *episode, uint32_t instantiation) {
    Kernel *kernel = episode->kernel;
    const Instantiation *copier = instantiation_at(kernel, instantiation);
    uint32_t last = 0;
    bool has_results = false;
    for (uint32_t i = 0; i < episode->results.count; i++) {
        uint32_t index = episode->results.items[i];
        const Preference *result = preference_at(kernel, index);
        Preference copy = {.next = index,
                           .wme = result->wme,
                           .referent = result->referent,
                           .action = i,
                           .kind = result->kind,
                           .withdrawn = is_spent_reject(kernel, result)};
        if (copy.kind == PREFERENCE_REJECT && copier->o_supported && !copy.withdrawn) {
            withdraw(kernel, index);
        }
        has_results |=
            level_of(kernel, wme_at(&kernel->memory, copy.wme)->fields[FIELD_ID]) < copier->level;
        last = preference_new(kernel, instantiation, last, copy);
    }
    return has_results;
}
