#include "engine/memory/memory.h"

#include <inttypes.h>
#include <math.h>

void memory_clear(Memory *memory) {
    POOL_EMPTY(memory->identifiers);
    POOL_EMPTY(memory->slots);
    POOL_EMPTY(memory->wmes);
    buckets_clear(&memory->slot_buckets, 0);
    buckets_clear(&memory->wme_buckets, 0);
    buckets_free(&memory->constant_buckets);
    memset(memory->last_number, 0, sizeof memory->last_number);
    memory->last_timetag = 0;
    memory->touched.count = 0;
}

void memory_init(Memory *memory) {
    *memory = (Memory){0};
    symbols_init(&memory->symbols);
    memory_clear(memory);
}

void memory_free(Memory *memory) {
    symbols_free(&memory->symbols);
    POOL_FREE(memory->identifiers);
    POOL_FREE(memory->slots);
    POOL_FREE(memory->wmes);
    buckets_free(&memory->slot_buckets);
    buckets_free(&memory->wme_buckets);
    buckets_free(&memory->constant_buckets);
    ARRAY_FREE(memory->touched);
    ARRAY_FREE(memory->changed);
    ARRAY_FREE(memory->cut_off);
    ARRAY_FREE(memory->unlinked);
    ARRAY_FREE(memory->suspects);
    ARRAY_FREE(memory->stack);
}

void memory_unshare(Memory *memory) {
    symbols_unshare(&memory->symbols);
    POOL_UNSHARE(memory->identifiers);
    POOL_UNSHARE(memory->slots);
    POOL_UNSHARE(memory->wmes);
    buckets_unshare(&memory->slot_buckets);
    buckets_unshare(&memory->wme_buckets);
    memory->constant_buckets = (Buckets){0};
    ARRAY_UNSHARE(memory->touched);
    memory->changed = memory->cut_off = memory->unlinked = memory->suspects = memory->stack =
        (IndexList){0};
}

size_t memory_bytes(const Memory *memory) {
    return POOL_BYTES(memory->identifiers) + POOL_BYTES(memory->slots) + POOL_BYTES(memory->wmes) +
           POOL_BYTES(memory->symbols.constants) + memory->symbols.characters.count +
           sizeof(uint32_t) * ((size_t)memory->slot_buckets.count + memory->wme_buckets.count);
}

Symbol memory_new_identifier(Memory *memory, char letter, uint32_t level) {
    assert(letter >= 'A' && letter <= 'Z');
    uint32_t index = POOL_TAKE(memory->identifiers);
    memory->identifiers.items[index] = (Identifier){
        .level = level, .letter = letter, .number = ++memory->last_number[letter - 'A']};
    return IDENTIFIER_SYMBOL(index);
}

void memory_rehash_slots(Memory *memory) {
    buckets_clear(&memory->slot_buckets, memory->slots.use.live);
    for (uint32_t i = 1, end = memory->slots.use.end; i < end; i++) {
        Slot *slot = slot_at(memory, i);
        if (slot->key) {
            uint32_t *head = slot_bucket(memory, slot->id, slot->key);
            slot->next_in_bucket = *head;
            *head = i;
        }
    }
}

static uint32_t *constant_bucket(const Memory *memory, Symbol key, Symbol constant) {
    return buckets_head(&memory->constant_buckets, hash_words(constant, key, 0));
}

static void chain_by_constant(Memory *memory, uint32_t index) {
    Wme *wme = wme_at(memory, index);
    if (wme->key && !symbol_is_identifier(wme->fields[FIELD_VALUE])) {
        uint32_t *head = constant_bucket(memory, wme->key, wme->fields[FIELD_VALUE]);
        wme->next_link = *head;
        *head = index;
    }
}

static void index_constants(Memory *memory) {
    buckets_clear(&memory->constant_buckets, memory->wmes.use.live);
    for (uint32_t i = 1; i < memory->wmes.use.end; i++) {
        chain_by_constant(memory, i);
    }
}

uint32_t memory_first_with_constant(Memory *memory, Symbol key, Symbol constant) {
    if (!memory->constant_buckets.heads) {
        index_constants(memory);
    }
    return *constant_bucket(memory, key, constant);
}

void memory_rehash_wmes(Memory *memory) {
    buckets_clear(&memory->wme_buckets, memory->wmes.use.live);
    for (uint32_t i = 1, end = memory->wmes.use.end; i < end; i++) {
        Wme *wme = wme_at(memory, i);
        if (wme->key) {
            uint32_t *head =
                wme_bucket(memory, wme->fields[FIELD_ID], wme->key, wme->fields[FIELD_VALUE]);
            wme->next_in_bucket = *head;
            *head = i;
        }
    }
    buckets_free(&memory->constant_buckets);
}

uint32_t memory_new_slot(Memory *memory, uint32_t *head, Symbol id, Symbol key) {
    assert(key && (!id || identifier_at(memory, id)->letter));
    uint32_t index = POOL_TAKE(memory->slots);
    Identifier *owner = identifier_at(memory, id);
    *slot_at(memory, index) = (Slot){*head, id, key, .next_of_identifier = owner->first_slot};
    *head = owner->first_slot = index;
    if (UNLIKELY(buckets_crowded(&memory->slot_buckets, memory->slots.use.live))) {
        memory_rehash_slots(memory);
    }
    return index;
}

uint32_t memory_new_wme(Memory *memory, uint32_t *head, Symbol id, Symbol key, Symbol value) {
    static const Wme blank = {.presence = WME_ABSENT};
    assert(key && value && !symbol_is_variable(key) && !symbol_is_variable(value));
    assert(!id || identifier_at(memory, id)->letter);
    uint32_t index = POOL_TAKE(memory->wmes);
    Wme *wme = wme_at(memory, index);
    *wme = blank;
    wme->fields[FIELD_ID] = id;
    wme->fields[FIELD_ATTRIBUTE] = key == SYMBOL_PROPOSED ? SYMBOL_OPERATOR : key;
    wme->fields[FIELD_VALUE] = value;
    wme->key = key;
    wme->next_in_bucket = *head;
    *head = index;
    if (UNLIKELY(buckets_crowded(&memory->wme_buckets, memory->wmes.use.live))) {
        memory_rehash_wmes(memory);
    } else if (UNLIKELY(memory->constant_buckets.heads != NULL)) {
        chain_by_constant(memory, index);
    }
    return index;
}

uint32_t memory_hold(Memory *memory, Symbol id, Symbol key, Symbol value, Holder holder) {
    uint32_t index = memory_wme(memory, id, key, value);
    Wme *wme = wme_at(memory, index);
    wme->renewed |= wme->presence == WME_PRESENT && !wme->holder && !wme->first_support;
    wme->holder = holder;
    memory_touch(memory, index);
    return index;
}

void memory_release(Memory *memory, uint32_t wme) {
    wme_at(memory, wme)->holder = HELD_BY_NOBODY;
    memory_touch(memory, wme);
}

Value memory_value(const Memory *memory, Symbol symbol) {
    if (!symbol_is_identifier(symbol)) {
        return symbols_value(&memory->symbols, symbol);
    }
    const Identifier *identifier = identifier_at(memory, symbol);
    return (Value){.kind = VALUE_IDENTIFIER,
                   .letter = identifier->letter,
                   .integer = (int64_t)identifier->number};
}

void memory_write_symbol(const Memory *memory, Symbol symbol, Text *out) {
    Value value = memory_value(memory, symbol);
    if (value.kind == VALUE_STRING) {
        text_add(out, value.string);
    } else if (value.kind == VALUE_FLOAT) {
        text_addf(out, "%f", value.real);
    } else if (value.kind == VALUE_INTEGER) {
        text_addf(out, "%" PRId64, value.integer);
    } else {
        text_addf(out, "%c%" PRId64, value.letter ? value.letter : '?', value.integer);
    }
}

void memory_write_wme(const Memory *memory, uint32_t wme, Text *out) {
    static const char *const before[] = {"(", " ^", " "};
    for (int field = 0; field < FIELD_COUNT; field++) {
        text_add(out, before[field]);
        memory_write_symbol(memory, wme_at(memory, wme)->fields[field], out);
    }
    text_add(out, wme_at(memory, wme)->key == SYMBOL_PROPOSED ? " +)" : ")");
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

int memory_compare(const Memory *memory, Symbol a, Symbol b) {
    if (UNLIKELY(memory->tape != NULL)) {
        tape_compare(memory->tape, symbols_number(&memory->symbols, a),
                     symbols_number(&memory->symbols, b));
    }
    Value left = memory_value(memory, a);
    Value right = memory_value(memory, b);
    if (left.kind == VALUE_INTEGER && right.kind == VALUE_FLOAT) {
        return ORDER((double)left.integer, right.real);
    }
    if (left.kind == VALUE_FLOAT && right.kind == VALUE_INTEGER) {
        return ORDER(left.real, (double)right.integer);
    }
    if (left.kind != right.kind) {
        return -1;
    }
    if (left.kind == VALUE_STRING) {
        return strcmp(left.string, right.string);
    }
    if (left.kind == VALUE_FLOAT) {
        return ORDER(left.real, right.real);
    }
    return left.letter != right.letter ? ORDER(left.letter, right.letter)
                                       : ORDER(left.integer, right.integer);
}
