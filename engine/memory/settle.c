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

static void leave_slot(Memory *memory, const Wme *wme) {
    Slot *slot = slot_at(memory, wme->slot);
    assert(slot->key == wme->key && (wme->presence != WME_PRESENT || slot->width > 0));
    *(wme->previous ? &wme_at(memory, wme->previous)->next : &slot->first[wme->presence]) =
        wme->next;
    wme_at(memory, wme->next)->previous = wme->previous;
    slot->width -= wme->presence == WME_PRESENT;
}

static void enter_slot(Memory *memory, Wme *wme, uint32_t index) {
    if (!wme->slot) {
        wme->slot = memory_slot(memory, wme->fields[FIELD_ID], wme->key);
    }
    Slot *slot = slot_at(memory, wme->slot);
    wme->previous = 0;
    wme->next = slot->first[wme->presence];
    wme_at(memory, wme->next)->previous = index;
    slot->first[wme->presence] = index;
    slot->width += wme->presence == WME_PRESENT;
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
        leave_slot(memory, wme);
    }
    wme->presence = due;
    if (due != WME_ABSENT) {
        enter_slot(memory, wme, index);
    }
    if (was == WME_ABSENT) {
        reachability_add_link(memory, index);
    } else if (due == WME_ABSENT && symbol_is_identifier(wme->fields[FIELD_VALUE])) {
        ARRAY_PUSH(memory->unlinked, index);
    }
    if (UNLIKELY(symbol_is_identifier(wme->key)) && (was == WME_ABSENT || due == WME_ABSENT)) {
        count_attribute_link(memory, index, was == WME_ABSENT ? 1 : -1);
    }
}

static void settle_wme(Memory *memory, uint32_t index) {
    Wme *wme = wme_at(memory, index);
    Presence due = due_presence(wme);
    bool was_present = wme->presence == WME_PRESENT;
    bool arrives = due == WME_PRESENT && (!was_present || wme->renewed);
    wme->touched = false;
    if (arrives) {
        const Identifier *id = identifier_at(memory, wme->fields[FIELD_ID]);
        wme->timetag = wme->fields[FIELD_ID] ? ++memory->last_timetag : 0;
        wme->state_level = id->is_state ? id->level : 0;
    }
    if (arrives || was_present != (due == WME_PRESENT) || wme->key == SYMBOL_PROPOSED) {
        ARRAY_PUSH(memory->changed, index);
    }
    if (due != wme->presence) {
        change_presence(memory, index, due);
    }
}

void memory_settle(Memory *memory) {
    for (size_t i = 0; i < memory->touched.count; i++) {
        settle_wme(memory, memory->touched.items[i]);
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
