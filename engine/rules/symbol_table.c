#include "engine/rules/symbol_table.h"

#include "base/hash.h"

#include <math.h>

static uint64_t hash_value(Value value) {
    return value.kind == VALUE_STRING ? hash_bytes(value.string, strlen(value.string))
                                      : hash_mix((uint64_t)value.integer + value.kind);
}

/* Floats are compared by their bits, so there must be one zero and one NaN. */
static Value canonical(Value value) {
    if (value.kind == VALUE_FLOAT && (value.real == 0 || isnan(value.real))) {
        value.real = value.real == 0 ? 0.0 : NAN;
    }
    return value;
}

static bool is_small(Value value) {
    return value.kind == VALUE_INTEGER && value.integer >= -SMALL_INTEGER_LIMIT &&
           value.integer < SMALL_INTEGER_LIMIT;
}

static bool is_key(uint32_t index) {
    return index >= INDEX_OF_PROPOSED && index <= INDEX_OF_ATTRIBUTE_LINK;
}

static void chain(SymbolTable *table, uint32_t index) {
    if (!is_key(index)) {
        uint32_t *head = buckets_head(&table->buckets, table->constants.items[index].hash);
        table->constants.items[index].next_in_bucket = *head;
        *head = index;
    }
}

static void rehash(SymbolTable *table) {
    buckets_clear(&table->buckets, table->constants.use.live);
    for (uint32_t i = 1; i < table->constants.use.end; i++) {
        if (table->constants.items[i].live) {
            chain(table, i);
        }
    }
}

static Symbol find_hashed(const SymbolTable *table, Value value, uint32_t origin, uint64_t hash) {
    uint32_t index = *buckets_head(&table->buckets, hash);
    for (; index; index = table->constants.items[index].next_in_bucket) {
        const Constant *constant = &table->constants.items[index];
        if (constant->hash == hash && constant->kind == value.kind && constant->origin == origin &&
            (value.kind == VALUE_STRING
                 ? strcmp(table->characters.items + constant->offset, value.string) == 0
                 : constant->integer == value.integer)) {
            return INTERNED_SYMBOL(index);
        }
    }
    return NO_SYMBOL;
}

Symbol symbols_find(const SymbolTable *table, Value value) {
    value = canonical(value);
    return is_small(value) ? SMALL_INTEGER_SYMBOL(value.integer)
                           : find_hashed(table, value, 0, hash_value(value));
}

static void store_string(SymbolTable *table, Constant *constant, const char *string) {
    size_t length = strlen(string);
    ARRAY_RESERVE(table->characters, table->characters.count + length + 1);
    memcpy(table->characters.items + table->characters.count, string, length + 1);
    constant->offset = (uint32_t)table->characters.count;
    constant->length = (uint32_t)length;
    table->characters.count += length + 1;
}

static Symbol intern(SymbolTable *table, Value value, uint32_t origin) {
    value = canonical(value);
    uint64_t hash = hash_value(value) + hash_words(origin, 0, 0);
    Symbol found = find_hashed(table, value, origin, hash);
    if (found) {
        return found;
    }
    uint32_t index = POOL_TAKE(table->constants);
    Constant *constant = &table->constants.items[index];
    *constant = (Constant){
        .kind = value.kind, .live = true, .origin = origin, .hash = hash, .integer = value.integer};
    if (value.kind == VALUE_STRING) {
        store_string(table, constant, value.string);
    }
    chain(table, index);
    if (buckets_crowded(&table->buckets, table->constants.use.live)) {
        rehash(table);
    }
    return INTERNED_SYMBOL(index);
}

Symbol symbols_intern(SymbolTable *table, Value value) {
    return is_small(value) ? SMALL_INTEGER_SYMBOL(value.integer) : intern(table, value, 0);
}

Symbol symbols_float(SymbolTable *table, Taped number) {
    return intern(table, (Value){VALUE_FLOAT, .real = number.value}, number.origin);
}

Symbol symbols_string(SymbolTable *table, const char *string) {
    return symbols_intern(table, (Value){.kind = VALUE_STRING, .string = string});
}

Value symbols_value(const SymbolTable *table, Symbol symbol) {
    if (symbol_is_small_integer(symbol)) {
        return (Value){.kind = VALUE_INTEGER, .integer = small_integer_of(symbol)};
    }
    const Constant *constant = &table->constants.items[symbol_index(symbol)];
    if (constant->kind == VALUE_STRING) {
        return (Value){.kind = VALUE_STRING, .string = table->characters.items + constant->offset};
    }
    return (Value){.kind = constant->kind, .integer = constant->integer};
}

Taped symbols_number(const SymbolTable *table, Symbol symbol) {
    ValueKind kind = symbols_kind(table, symbol);
    if (kind == VALUE_FLOAT) {
        const Constant *constant = &table->constants.items[symbol_index(symbol)];
        return (Taped){constant->real, constant->origin};
    }
    return UNTAPED(kind == VALUE_INTEGER ? (double)symbols_value(table, symbol).integer : NAN);
}

Symbol symbols_pin(SymbolTable *table, Symbol symbol) {
    if (symbol_is_interned(symbol)) {
        table->constants.items[symbol_index(symbol)].pinned = true;
    }
    return symbol;
}

static void compact_characters(SymbolTable *table) {
    char *old = table->characters.items;
    table->characters.items = NULL;
    table->characters.count = table->characters.capacity = table->dead_characters = 0;
    for (uint32_t i = 1; i < table->constants.use.end; i++) {
        Constant *constant = &table->constants.items[i];
        if (constant->live && constant->kind == VALUE_STRING) {
            store_string(table, constant, old + constant->offset);
        }
    }
    free(old);
}

void symbols_sweep(SymbolTable *table) {
    uint32_t live_before = table->constants.use.live;
    for (uint32_t i = table->constants.use.end - 1; i > 0; i--) {
        Constant *constant = &table->constants.items[i];
        if (constant->live && !constant->pinned && !constant->marked) {
            table->dead_characters += constant->kind == VALUE_STRING ? constant->length + 1 : 0;
            constant->live = false;
            POOL_GIVE(table->constants, i);
        }
        constant->marked = false;
    }
    if (table->constants.use.live < live_before) {
        rehash(table);
    }
    if (table->dead_characters > table->characters.count / 2) {
        compact_characters(table);
    }
}

void symbols_init(SymbolTable *table) {
#define AS_SPELLING(name, spelling) spelling,
    static const char *const spellings[] = {ARCHITECTURE_SYMBOLS(AS_SPELLING)};
    *table = (SymbolTable){0};
    POOL_EMPTY(table->constants);
    buckets_clear(&table->buckets, 0);
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        symbols_pin(table, symbols_string(table, spellings[i]));
    }
}

void symbols_unshare(SymbolTable *table) {
    POOL_UNSHARE(table->constants);
    buckets_unshare(&table->buckets);
    ARRAY_UNSHARE(table->characters);
}

void symbols_free(SymbolTable *table) {
    POOL_FREE(table->constants);
    buckets_free(&table->buckets);
    ARRAY_FREE(table->characters);
}
