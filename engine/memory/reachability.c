#include "engine/memory/reachability.h"

/* How far to climb in search of a state before repairing a whole subtree instead. */
enum { LONGEST_CLIMB = 64 };

static Identifier *source_of(const Memory *memory, uint32_t link) {
    return identifier_at(memory, wme_at(memory, link)->fields[FIELD_ID]);
}

/* Makes the link its value's anchor if that is an improvement. Its source must be anchored. */
static inline bool try_anchor(Identifier *target, uint32_t link, uint32_t level) {
    if (target->is_state || (target->anchor && target->level <= level)) {
        return false;
    }
    target->anchor = link;
    target->level = level;
    return true;
}

/* Promotes, or first connects, all that can be reached from an object that has a new anchor. */
NEVER_INLINE static void spread_from(Memory *memory, Symbol id) {
    uint32_t level = identifier_at(memory, id)->level;
    for (;;) {
        FOR_EACH_WME (wme, memory, id, WME_HIDDEN) {
            Symbol value = wme_at(memory, wme)->fields[FIELD_VALUE];
            if (symbol_is_identifier(value) &&
                try_anchor(identifier_at(memory, value), wme, level)) {
                ARRAY_PUSH(memory->stack, value);
            }
        }
        if (memory->stack.count == 0) {
            return;
        }
        id = ARRAY_POP(memory->stack);
    }
}

void reachability_add_link(Memory *memory, uint32_t wme_index) {
    Wme *wme = wme_at(memory, wme_index);
    Identifier *target = identifier_at(memory, wme->fields[FIELD_VALUE]);
    const Identifier *source = identifier_at(memory, wme->fields[FIELD_ID]);
    wme->previous_link = 0;
    wme->next_link = target->first_link;
    wme_at(memory, wme->next_link)->previous_link = wme_index;
    target->first_link = wme_index;
    if (source->anchor && try_anchor(target, wme_index, source->level) && target->first_slot) {
        spread_from(memory, wme->fields[FIELD_VALUE]);
    }
}

void reachability_remove_link(Memory *memory, uint32_t wme_index) {
    const Wme *wme = wme_at(memory, wme_index);
    Identifier *target = identifier_at(memory, wme->fields[FIELD_VALUE]);
    *(wme->previous_link ? &wme_at(memory, wme->previous_link)->next_link : &target->first_link) =
        wme->next_link;
    wme_at(memory, wme->next_link)->previous_link = wme->previous_link;
    if (target->anchor == wme_index) {
        target->anchor = 0;
        ARRAY_PUSH(memory->suspects, wme->fields[FIELD_VALUE]);
    }
}

/* Looks for a link at the same level whose source is plainly still under a state. */
static bool anchor_nearby(const Memory *memory, Identifier *orphan) {
    int budget = LONGEST_CLIMB;
    for (uint32_t link = orphan->first_link; link && budget-- > 0;
         link = wme_at(memory, link)->next_link) {
        const Identifier *above = source_of(memory, link);
        if (above->level != orphan->level) {
            continue;
        }
        while (!above->is_state && above->anchor && budget-- > 0) {
            above = source_of(memory, above->anchor);
        }
        if (above->is_state) {
            orphan->anchor = link;
            return true;
        }
    }
    return false;
}

/* An object that has lost its anchor finds another nearby, or is cut off for the time being. */
static void detach(Memory *memory, Symbol id) {
    Identifier *identifier = identifier_at(memory, id);
    identifier->anchor = 0;
    if (!identifier->detached && !anchor_nearby(memory, identifier)) {
        identifier->detached = true;
        ARRAY_PUSH(memory->cut_off, id);
    }
}

static void detach_dependants(Memory *memory, size_t first) {
    for (size_t i = first; i < memory->cut_off.count; i++) {
        Symbol id = memory->cut_off.items[i];
        FOR_EACH_WME (wme, memory, id, WME_HIDDEN) {
            Symbol value = wme_at(memory, wme)->fields[FIELD_VALUE];
            if (symbol_is_identifier(value) && identifier_at(memory, value)->anchor == wme) {
                detach(memory, value);
            }
        }
    }
}

/* First everything that hung from a lost anchor is detached, so that a cycle cannot hold itself up.
 * Then whatever still has a link from an anchored object is reached again, perhaps at a lower
 * level. What remains is garbage. */
void reachability_repair(Memory *memory) {
    size_t first = memory->cut_off.count;
    for (size_t i = 0; i < memory->suspects.count; i++) {
        if (!identifier_at(memory, memory->suspects.items[i])->anchor) {
            detach(memory, memory->suspects.items[i]);
        }
    }
    memory->suspects.count = 0;
    detach_dependants(memory, first);
    for (size_t i = first; i < memory->cut_off.count; i++) {
        Identifier *orphan = identifier_at(memory, memory->cut_off.items[i]);
        for (uint32_t link = orphan->first_link; link; link = wme_at(memory, link)->next_link) {
            const Identifier *source = source_of(memory, link);
            if (source->anchor && try_anchor(orphan, link, source->level)) {
                spread_from(memory, memory->cut_off.items[i]);
            }
        }
    }
    size_t kept = first;
    for (size_t i = first; i < memory->cut_off.count; i++) {
        Identifier *identifier = identifier_at(memory, memory->cut_off.items[i]);
        identifier->detached = false;
        if (!identifier->anchor) {
            memory->cut_off.items[kept++] = memory->cut_off.items[i];
        }
    }
    memory->cut_off.count = kept;
}
