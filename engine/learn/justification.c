/* A justification is about particular symbols, whatever variables its rule has. */
#include "engine/learn/stages.h"

#include "base/hash.h"

/* Unlike its bits, this is not passed on to another symbol when it is reclaimed. */
static uint64_t lasting_name(const Memory *memory, Symbol symbol) {
    if (symbol_is_identifier(symbol)) {
        return identifier_at(memory, symbol)->number << 8 |
               (uint8_t)identifier_at(memory, symbol)->letter << 1;
    }
    return symbol_is_interned(symbol) ? memory->symbols.constants.items[symbol_index(symbol)].hash
                                      : symbol;
}

static uint64_t extend(uint64_t hash, uint64_t word) {
    return (hash ^ hash >> 32 ^ word) * 0x9E3779B97F4A7C15U;
}

static uint64_t extend_by_term(const Episode *episode, uint64_t hash, Term term) {
    Symbol value = symbol_is_variable(term) ? episode->values.items[symbol_index(term)] : term;
    return extend(hash, lasting_name(&episode->kernel->memory, value));
}

static uint64_t hash_negation(const Episode *episode, const Condition *condition) {
    uint64_t hash = extend(condition->members, condition->kind << 1 | condition->acceptable);
    for (int field = 0; field < FIELD_COUNT; field++) {
        hash = extend_by_term(episode, hash, condition->terms[field]);
    }
    for (uint32_t t = 0; t < condition->test_count; t++) {
        const Test *test = &episode->draft.tests.items[condition->first_test + t];
        hash = extend_by_term(episode, extend(hash, test->kind << 2 | test->field), test->operand);
    }
    return hash;
}

static uint64_t hash_result(const Kernel *kernel, const Preference *result) {
    const Memory *memory = &kernel->memory;
    uint64_t hash = extend(result->kind + 1, lasting_name(memory, result->referent));
    for (int field = 0; field < FIELD_COUNT; field++) {
        hash = extend(hash, lasting_name(memory, wme_at(memory, result->wme)->fields[field]));
    }
    return hash;
}

uint64_t justification_fingerprint(const Episode *episode) {
    const Kernel *kernel = episode->kernel;
    uint64_t sum = 0;
    for (size_t i = 0; i < episode->draft.conditions.count; i++) {
        uint32_t wme = episode->premises.items[i].wme;
        sum += hash_mix(wme ? wme : hash_negation(episode, &episode->draft.conditions.items[i]));
    }
    for (size_t i = 0; i < episode->results.count; i++) {
        sum += hash_mix(hash_result(kernel, preference_at(kernel, episode->results.items[i])));
    }
    return sum;
}
