/* The hash table probes linearly and is at most half full. */
#include "tasks/search/code_set.h"

#include "base/alloc.h"
#include "base/hash.h"

enum { FIRST_CAPACITY = 64 };

static size_t bitmap_words(const CodeSet *set) {
    return set->code_count / 64 + 1;
}

/* A bitmap is so much faster that it is worth a few times the table's memory. */
static bool outgrows_table(const CodeSet *set, size_t capacity) {
    return set->code_count && capacity * 8 >= bitmap_words(set);
}

static size_t slot_of(const CodeSet *set, uint64_t code) {
    size_t slot = hash_mix(code) & (set->capacity - 1);
    while (set->slots[slot] && set->slots[slot] != code + 1) {
        slot = (slot + 1) & (set->capacity - 1);
    }
    return slot;
}

static void store(CodeSet *set, uint64_t code, uint32_t label) {
    if (set->bits) {
        set->bits[code / 64] |= (uint64_t)1 << (code % 64);
        return;
    }
    size_t slot = slot_of(set, code);
    set->slots[slot] = code + 1;
    if (set->labels) {
        set->labels[slot] = label;
    }
}

static void grow(CodeSet *set) {
    CodeSet old = *set;
    set->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    if (outgrows_table(set, set->capacity)) {
        set->bits = NEW_ARRAY(uint64_t, bitmap_words(set));
        set->slots = NULL;
    } else {
        set->slots = NEW_ARRAY(uint64_t, set->capacity);
        set->labels = set->labelled ? NEW_ARRAY(uint32_t, set->capacity) : NULL;
    }
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i]) {
            store(set, old.slots[i] - 1, old.labels ? old.labels[i] : 0);
        }
    }
    code_set_free(&old);
}

bool code_set_hash_find(const CodeSet *set, uint64_t code, uint32_t *label) {
    if (!set->slots) {
        return false;
    }
    size_t slot = slot_of(set, code);
    if (label && set->slots[slot]) {
        *label = set->labels[slot];
    }
    return set->slots[slot] != 0;
}

bool code_set_hash_add(CodeSet *set, uint64_t code, uint32_t label) {
    if (code_set_hash_find(set, code, NULL)) {
        return false;
    }
    if (2 * (set->count + 1) > set->capacity) {
        grow(set);
    }
    store(set, code, label);
    set->count++;
    return true;
}

size_t code_set_peak_bytes(const CodeSet *set, size_t more) {
    if (set->bits) {
        return bitmap_words(set) * sizeof(uint64_t);
    }
    size_t capacity = set->capacity ? set->capacity : FIRST_CAPACITY;
    while (2 * (set->count + more) > capacity) {
        capacity *= 2;
    }
    size_t words = outgrows_table(set, capacity) ? bitmap_words(set) : capacity;
    return (words + (capacity > set->capacity ? set->capacity : 0)) * sizeof(uint64_t);
}

void code_set_free(CodeSet *set) {
    free(set->slots);
    free(set->labels);
    free(set->bits);
    *set = (CodeSet){0};
}
