/* Interned constants: strings, floats and integers too wide to be held in a symbol.
 * Those that rules mention are pinned; the others are swept when nothing marks them.
 *
 * While a tape runs, floats of different origins are different symbols, even if they are equal. So
 * an origin goes wherever its number goes: into elements, preferences, results and chunks. */
#ifndef SUBTOWER_RULES_SYMBOL_TABLE_H
#define SUBTOWER_RULES_SYMBOL_TABLE_H

#include "base/array.h"
#include "base/buckets.h"
#include "base/pool.h"
#include "base/tape.h"
#include "engine/rules/symbol.h"
#include "engine/syntax/production.h"

/* The strings that the architecture uses, interned first so that their symbols are constants.
 * Those from PROPOSED on are only keys of slots, and are never found by their spelling. */
/* clang-format off */
#define ARCHITECTURE_SYMBOLS(X)                                                                    \
    X(OPERATOR, "operator") X(STATE, "state") X(SUPERSTATE, "superstate") X(TYPE, "type")          \
    X(NIL, "nil") X(ATTRIBUTE, "attribute") X(IMPASSE, "impasse") X(CHOICES, "choices")            \
    X(QUIESCENCE, "quiescence") X(T, "t") X(NONE, "none") X(MULTIPLE, "multiple") X(TIE, "tie")    \
    X(CONFLICT, "conflict") X(CONSTRAINT_FAILURE, "constraint-failure") X(NO_CHANGE, "no-change")  \
    X(ITEM, "item") X(ITEM_COUNT, "item-count") X(NON_NUMERIC, "non-numeric")                      \
    X(NON_NUMERIC_COUNT, "non-numeric-count") X(IO, "io") X(INPUT_LINK, "input-link")              \
    X(OUTPUT_LINK, "output-link") X(REWARD_LINK, "reward-link") X(EPMEM, "epmem") X(SMEM, "smem")  \
    X(COMMAND, "command") X(RESULT, "result") X(PRESENT_ID, "present-id") X(NAME, "name")          \
    X(QUERY, "query") X(RETRIEVE, "retrieve") X(STORE, "store") X(STORE_NEW, "store-new")          \
    X(NEG_QUERY, "neg-query") X(MATH_QUERY, "math-query") X(PROHIBIT, "prohibit")                  \
    X(DEPTH, "depth") X(LINK_TO_NEW_LTM, "link-to-new-ltm") X(YES, "yes") X(SUCCESS, "success")    \
    X(FAILURE, "failure") X(BAD_CMD, "bad-cmd") X(RETRIEVED, "retrieved")                          \
    X(DEPTH_RETRIEVED, "depth-retrieved") X(LATENCY_MS, "latency-ms") X(LESS, "less")              \
    X(GREATER, "greater") X(LESS_OR_EQUAL, "less-or-equal")                                        \
    X(GREATER_OR_EQUAL, "greater-or-equal") X(MAX, "max") X(MIN, "min") X(REWARD, "reward")        \
    X(VALUE, "value")                                                                              \
    X(NEWLINE, "\n") X(PROPOSED, "operator +") X(IS_STATE, "is state")                             \
    X(ATTRIBUTE_LINK, "attribute link")
/* clang-format on */

#define AS_INDEX(name, spelling) INDEX_OF_##name,
#define AS_SYMBOL(name, spelling) SYMBOL_##name = INTERNED_SYMBOL(INDEX_OF_##name),
enum { INDEX_OF_SENTINEL, ARCHITECTURE_SYMBOLS(AS_INDEX) };
enum { ARCHITECTURE_SYMBOLS(AS_SYMBOL) };
#undef AS_INDEX
#undef AS_SYMBOL

typedef struct {
    uint32_t next_in_bucket;
    uint8_t kind; /* a ValueKind */
    bool live, pinned, marked;
    uint32_t origin; /* of a float, on the tape */
    uint64_t hash;
    union {
        int64_t integer;
        double real;
        struct {
            uint32_t offset, length;
        };
    };
} Constant;

typedef struct {
    POOL(Constant) constants;
    Buckets buckets;
    ARRAY(char) characters;
    size_t dead_characters;
} SymbolTable;

void symbols_init(SymbolTable *table);
void symbols_unshare(SymbolTable *table);
void symbols_free(SymbolTable *table);

/* `string` must not point into the table. */
Symbol symbols_string(SymbolTable *table, const char *string);

/* Interns a string, integer or float. */
Symbol symbols_intern(SymbolTable *table, Value value);

Symbol symbols_float(SymbolTable *table, Taped number);

/* Returns NO_SYMBOL if the constant is not interned. */
Symbol symbols_find(const SymbolTable *table, Value value);

static inline Symbol symbols_integer(SymbolTable *table, int64_t integer) {
    if (integer >= -SMALL_INTEGER_LIMIT && integer < SMALL_INTEGER_LIMIT) {
        return SMALL_INTEGER_SYMBOL(integer);
    }
    return symbols_intern(table, (Value){.kind = VALUE_INTEGER, .integer = integer});
}

static inline ValueKind symbols_kind(const SymbolTable *table, Symbol symbol) {
    if (symbol_is_small_integer(symbol)) {
        return VALUE_INTEGER;
    }
    return symbol_is_identifier(symbol) ? VALUE_IDENTIFIER
                                        : table->constants.items[symbol_index(symbol)].kind;
}

static inline bool symbols_is_number(const SymbolTable *table, Symbol symbol) {
    ValueKind kind = symbols_kind(table, symbol);
    return kind == VALUE_INTEGER || kind == VALUE_FLOAT;
}

/* Of a constant. A string is borrowed until the table next changes. */
Value symbols_value(const SymbolTable *table, Symbol symbol);

/* An integer or a float, with its origin; NaN for any other symbol. */
Taped symbols_number(const SymbolTable *table, Symbol symbol);

/* Takes any symbol, and returns it. */
Symbol symbols_pin(SymbolTable *table, Symbol symbol);

static inline void symbols_mark(SymbolTable *table, Symbol symbol) {
    if (symbol_is_interned(symbol)) {
        table->constants.items[symbol_index(symbol)].marked = true;
    }
}

/* Frees the constants that are neither pinned nor marked, and clears the marks. */
void symbols_sweep(SymbolTable *table);

#endif
