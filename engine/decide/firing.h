/* Firing a match, and the rule in the middle of firing, as its actions and functions see it.
 * Functions are numbered: the built-in ones, then those that the user defined. */
#ifndef SUBTOWER_DECIDE_FIRING_H
#define SUBTOWER_DECIDE_FIRING_H

#include "engine/decide/kernel.h"
#include "engine/rules/compile.h"

/* A value in a calculation. Numbers are held as such, so that only final results are interned. */
typedef struct {
    ValueKind kind;
    uint32_t origin; /* of a float, on the tape */
    union {
        int64_t integer;
        double real;
        Symbol symbol; /* a string or an identifier */
    };
} Datum;

typedef struct {
    Kernel *kernel;
    RuleId id;
    const Rule *rule;
    uint32_t instantiation, level, last_preference;
    Symbol *bindings;
    uint32_t object_level; /* of the identifiers that the current action makes */
    const Call *call;      /* the one being made */
    bool has_results;
} Firing;

static inline Datum datum_of(const Memory *memory, Symbol symbol) {
    if (symbol_is_small_integer(symbol)) {
        return (Datum){VALUE_INTEGER, .integer = small_integer_of(symbol)};
    }
    ValueKind kind = symbols_kind(&memory->symbols, symbol);
    if (kind == VALUE_STRING || kind == VALUE_IDENTIFIER) {
        return (Datum){kind, .symbol = symbol};
    }
    const Constant *constant = &memory->symbols.constants.items[symbol_index(symbol)];
    return (Datum){kind, constant->origin, .integer = constant->integer};
}

static inline Symbol datum_symbol(Memory *memory, Datum datum) {
    if (datum.kind == VALUE_INTEGER) {
        return symbols_integer(&memory->symbols, datum.integer);
    }
    return datum.kind == VALUE_FLOAT
               ? symbols_float(&memory->symbols, (Taped){datum.real, datum.origin})
               : datum.symbol;
}

/* Reports that the current action is dropped, and why. Returns false. */
bool firing_fail(const Firing *firing, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds a preference, to be asserted when the wave's firings in this state are done. */
void firing_prefer(Firing *firing, Preference preference);

/* Whether a waiting match would change an object at or above `level`. */
bool match_would_change(Kernel *kernel, uint32_t token, uint32_t level);

/* Adds the new instantiation to work.fired. Returns it if it has results, which are preferences
 * for objects of a higher state, and otherwise 0. */
uint32_t fire(Kernel *kernel, uint32_t token, uint32_t level, WaveKind kind);

/* Returns false past the last. A name is borrowed until a constant is next interned. */
bool function_signature(const Kernel *kernel, uint32_t number, Signature *signature);

/* Makes the call firing->call. Returns false, having reported why, if it fails. */
bool function_call(Firing *firing, const Datum *arguments, Datum *result);

/* Puts the call that has just been made on the tape, and gives its result an origin. */
void function_tape(const Firing *firing, const Datum *arguments, Datum *result);

/* Whether the function's value is a structure that it builds, rather than a thing it computes. */
bool function_builds_structure(uint32_t number);

/* Whether it may look at all of an object's elements, or run a command. */
bool function_reads_objects(uint32_t number);

/* The number of link-stm-to-ltm. */
uint32_t function_that_links(void);

#endif
