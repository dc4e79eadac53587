/* A substate may reach an earlier result by a local path, which leaves the chunk with an object
 * that nothing links to a state. Repair adds conditions for a shortest path in working memory. */
#include "engine/learn/stages.h"

#include "engine/decide/instantiation.h"
#include "engine/learn/variablise.h"

/* An object met in the search, with the link that leads from it towards the target. */
typedef struct {
    Symbol id;
    uint32_t link;
    size_t next;
} Waypoint;

typedef ARRAY(Waypoint) Search;

/* Searches backwards, breadth first, until the last waypoint is the target's own state. */
static bool find_state(const Kernel *kernel, Symbol target, Search *search) {
    const Memory *memory = &kernel->memory;
    bool found = identifier_at(memory, target)->is_state;
    ARRAY_PUSH(*search, (Waypoint){target, 0, 0});
    IndexMap seen = {0};
    index_map_set(&seen, identifier_index(target), true);
    for (size_t i = 0; i < search->count && !found; i++) {
        uint32_t link = identifier_at(memory, search->items[i].id)->first_link;
        for (; link && !found; link = wme_at(memory, link)->next_link) {
            Symbol id = wme_at(memory, link)->fields[FIELD_ID];
            const Identifier *source = identifier_at(memory, id);
            if (wme_at(memory, link)->matchable && !index_map_get(&seen, identifier_index(id)) &&
                source->level == level_of(kernel, target)) {
                index_map_set(&seen, identifier_index(id), true);
                ARRAY_PUSH(*search, (Waypoint){id, link, i});
                found = source->is_state;
            }
        }
    }
    index_map_free(&seen);
    return found;
}

static void add_link(Episode *episode, uint32_t link, Term value) {
    const Symbol *fields = wme_at(&episode->kernel->memory, link)->fields;
    Term terms[FIELD_COUNT];
    for (int field = 0; field < FIELD_COUNT; field++) {
        terms[field] =
            field == FIELD_VALUE && value
                ? value
                : variablise_binding(episode, LITERAL, fields[field], fields[FIELD_ATTRIBUTE]);
    }
    for (size_t i = 0; i < episode->draft.conditions.count; i++) {
        if (episode->premises.items[i].wme == link &&
            memcmp(episode->draft.conditions.items[i].terms, terms, sizeof terms) == 0) {
            return;
        }
    }
    draft_add_ground(episode, terms, premise_for(episode->kernel, link));
}

/* A state is reached through ^superstate from the one below it. */
static void link_state(Episode *episode, Symbol state) {
    const Kernel *kernel = episode->kernel;
    const Memory *memory = &kernel->memory;
    uint32_t level = level_of(kernel, state);
    uint32_t below = level + 1;
    while (below < episode->level && !object_term(episode, goal_at(kernel, below)->state)) {
        below++;
    }
    for (; below < episode->level && below > level; below--) {
        add_link(episode,
                 memory_find_wme(memory, goal_at(kernel, below)->state, SYMBOL_SUPERSTATE,
                                 goal_at(kernel, below - 1)->state),
                 NO_SYMBOL);
    }
}

/* `variable` is the one to be bound, or NO_SYMBOL for a new one. */
static void link_object(Episode *episode, Symbol target, Term variable) {
    Search search = {0};
    if (find_state(episode->kernel, target, &search)) {
        Symbol state = ARRAY_LAST(search).id;
        if (!object_term(episode, state)) {
            link_state(episode, state);
        }
        for (size_t at = search.count - 1; at > 0; at = search.items[at].next) {
            add_link(episode, search.items[at].link, search.items[at].next ? NO_SYMBOL : variable);
        }
    }
    ARRAY_FREE(search);
}

static bool mark_linked(IndexList *linked, Term term) {
    if (!symbol_is_variable(term) || linked->items[symbol_index(term)]) {
        return false;
    }
    linked->items[symbol_index(term)] = true;
    return true;
}

/* Returns the id of a condition that no state leads to, for choice one that is no other's value. */
static Term find_unlinked(Episode *episode) {
    const Draft *draft = &episode->draft;
    IndexList *linked = &episode->stack;
    for (size_t i = 0; i < draft->variables.count; i++) {
        ARRAY_PUSH(*linked, draft->variables.items[i].is_state);
    }
    Term unlinked = NO_SYMBOL;
    for (bool progress = true; progress;) {
        progress = false;
        unlinked = NO_SYMBOL;
        for (size_t i = 0; i < draft->conditions.count; i++) {
            const Term *terms = draft->conditions.items[i].terms;
            if (linked->items[symbol_index(terms[FIELD_ID])]) {
                progress |= mark_linked(linked, terms[FIELD_ATTRIBUTE]);
                progress |= mark_linked(linked, terms[FIELD_VALUE]);
            } else if (!unlinked || terms[FIELD_VALUE] == unlinked) {
                unlinked = terms[FIELD_ID];
            }
        }
        progress = progress && unlinked;
    }
    linked->count = 0;
    return unlinked;
}

static void link_if_missing(Episode *episode, Symbol symbol) {
    if (symbol && symbol_is_identifier(symbol) && !object_term(episode, symbol) &&
        episode_is_old_object(episode, symbol)) {
        link_object(episode, symbol, NO_SYMBOL);
    }
}

void repair_links(Episode *episode) {
    for (Term unlinked = NO_SYMBOL; !episode->unconnected && (unlinked = find_unlinked(episode));) {
        size_t before = episode->draft.conditions.count;
        link_object(episode, episode->values.items[symbol_index(unlinked)], unlinked);
        episode->unconnected = episode->draft.conditions.count == before;
    }
    for (size_t i = 0; i < episode->results.count; i++) {
        const Preference *result = preference_at(episode->kernel, episode->results.items[i]);
        for (int field = 0; field < FIELD_COUNT; field++) {
            link_if_missing(episode, wme_at(&episode->kernel->memory, result->wme)->fields[field]);
        }
        link_if_missing(episode, result->referent);
    }
}
