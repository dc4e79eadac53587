/* Carries out working memory's buffered changes. An element's presence follows from its holder and
 * its preferences alone, so one that loses a support and gains another within a wave never stirs.
 */
#include "engine/memory/reachability.h"

static Presence due_presence(const Wme *wme) {
    if (wme->holder || (wme->first_support && (!wme->first_other || wme->key == SYMBOL_PROPOSED))) {
        return WME_PRESENT;
    }
    return wme->first_support || wme->first_other ? WME_HIDDEN : WME_ABSENT;
}

ALWAYS_INLINE void leave_slot(Memory *memory, const Wme *wme, Presence was) {
    Slot *slot = slot_at(memory, wme->slot);
    uint32_t previous = wme->previous;
    uint32_t next = wme->next;
    assert(slot->key == wme->key && (was != WME_PRESENT || slot->width > 0));
    *(previous ? &wme_at(memory, previous)->next : &slot->first[was]) = next;
    if (next) {
        wme_at(memory, next)->previous = previous;
    }
    slot->width -= was == WME_PRESENT;
}

ALWAYS_INLINE void enter_slot(Memory *memory, Wme *wme, uint32_t index, Presence due) {
    if (!wme->slot) {
        wme->slot = memory_slot(memory, wme->fields[FIELD_ID], wme->key);
    }
    Slot *slot = slot_at(memory, wme->slot);
    uint32_t next = slot->first[due];
    wme->previous = 0;
    wme->next = next;
    if (next) {
        wme_at(memory, next)->previous = index;
    }
    slot->first[due] = index;
    slot->width += due == WME_PRESENT;
}

/* An object that gains an element before it is linked may never be linked. */
ALWAYS_INLINE void add_link(Memory *memory, const Wme *wme, uint32_t index,
                            const Identifier *source) {
    if (UNLIKELY(!source->anchor) && wme->fields[FIELD_ID] != NO_SYMBOL) {
        ARRAY_PUSH(memory->suspects, wme->fields[FIELD_ID]);
    }
    if (symbol_is_identifier(wme->fields[FIELD_VALUE])) {
        reachability_add_link(memory, index);
    }
}

ALWAYS_INLINE void unlink_later(Memory *memory, const Wme *wme, uint32_t index) {
    if (symbol_is_identifier(wme->fields[FIELD_VALUE])) {
        ARRAY_PUSH(memory->unlinked, index);
    }
}

ALWAYS_INLINE void stamp(Memory *memory, Wme *wme, const Identifier *source) {
    wme->timetag = LIKELY(wme->fields[FIELD_ID]) ? ++memory->last_timetag : 0;
    wme->state_level = source->is_state ? source->level : 0;
    if (UNLIKELY(wme->key == SYMBOL_SUPERSTATE) && source->has_promised_links &&
        wme->holder == HELD_BY_ARCHITECTURE) {
        memory->last_timetag += MODULE_LINK_ELEMENTS;
    }
}

/* An identifier used as an attribute is linked too. A hidden element stands for all such links
 * from one object, and counts them in `first_other`. */
static void count_attribute_link(Memory *memory, uint32_t index, int change) {
    const Wme *wme = wme_at(memory, index);
    uint32_t link = memory_wme(memory, wme->fields[FIELD_ID], SYMBOL_ATTRIBUTE_LINK, wme->key);
    wme_at(memory, link)->first_other += change;
    memory_touch(memory, link);
}

static void change_presence(Memory *memory, uint32_t index, Presence due) {
    Wme *wme = wme_at(memory, index);
    Presence was = wme->presence;
    if (was != WME_ABSENT) {
        leave_slot(memory, wme, was);
    }
    wme->presence = due;
    if (due != WME_ABSENT) {
        enter_slot(memory, wme, index, due);
    }
    if (was == WME_ABSENT) {
        add_link(memory, wme, index, identifier_at(memory, wme->fields[FIELD_ID]));
    } else if (due == WME_ABSENT) {
        unlink_later(memory, wme, index);
    }
    if (UNLIKELY(symbol_is_identifier(wme->key)) && (was == WME_ABSENT || due == WME_ABSENT)) {
        count_attribute_link(memory, index, was == WME_ABSENT ? 1 : -1);
    }
}

/* Returns whether the element is to be listed as changed. */
NEVER_INLINE static bool settle_any(Memory *memory, uint32_t index) {
    Wme *wme = wme_at(memory, index);
    Presence due = due_presence(wme);
    bool was_present = wme->presence == WME_PRESENT;
    bool arrives = due == WME_PRESENT && (!was_present || wme->renewed);
    bool changes = arrives || was_present != (due == WME_PRESENT) || wme->key == SYMBOL_PROPOSED;
    if (arrives) {
        stamp(memory, wme, identifier_at(memory, wme->fields[FIELD_ID]));
    }
    if (due != wme->presence) {
        change_presence(memory, index, due);
    }
    return changes;
}

/* Nearly all elements simply come or go, and those two cases are written out. */
ALWAYS_INLINE bool settle_wme(Memory *memory, uint32_t index) {
    Wme *wme = wme_at(memory, index);
    wme->touched = false;
    if (UNLIKELY(wme->first_other || symbol_is_identifier(wme->key))) {
        return settle_any(memory, index);
    }
    if (wme->first_support || wme->holder) {
        if (wme->presence != WME_ABSENT) {
            return settle_any(memory, index);
        }
        const Identifier *source = identifier_at(memory, wme->fields[FIELD_ID]);
        stamp(memory, wme, source);
        enter_slot(memory, wme, index, WME_PRESENT);
        wme->presence = WME_PRESENT;
        add_link(memory, wme, index, source);
    } else {
        if (UNLIKELY(wme->presence != WME_PRESENT)) {
            return settle_any(memory, index);
        }
        leave_slot(memory, wme, WME_PRESENT);
        unlink_later(memory, wme, index);
        wme->presence = WME_ABSENT;
    }
    return true;
}

void memory_settle(Memory *memory) {
    for (size_t i = 0; i < memory->touched.count; i++) {
        uint32_t index = memory->touched.items[i];
        if (settle_wme(memory, index)) {
            ARRAY_PUSH(memory->changed, index);
        }
    }
    memory->touched.count = 0;
    for (size_t i = 0; i < memory->unlinked.count; i++) {
        reachability_remove_link(memory, memory->unlinked.items[i]);
    }
    memory->unlinked.count = 0;
    if (memory->suspects.count) {
        reachability_repair(memory);
    }
}
