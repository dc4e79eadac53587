/* Functions that read an object's elements. */
#include "engine/decide/functions/builtin.h"

#include <inttypes.h>
#include <math.h>

static bool need_identifier(const Firing *firing, Datum argument) {
    return argument.kind == VALUE_IDENTIFIER || function_refuse(firing, argument, "an identifier");
}

static Symbol copy_of(Firing *firing, Symbol symbol) {
    Memory *memory = &firing->kernel->memory;
    if (!symbol_is_identifier(symbol)) {
        return symbol;
    }
    IndexMap *copies = &firing->kernel->work.copies;
    if (!index_map_get(copies, identifier_index(symbol))) {
        index_map_set(copies, identifier_index(symbol),
                      memory_new_identifier(memory, identifier_at(memory, symbol)->letter,
                                            firing->object_level));
    }
    return index_map_get(copies, identifier_index(symbol));
}

bool builtin_deep_copy(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    (void)count;
    *result = arguments[0];
    if (result->kind != VALUE_IDENTIFIER) {
        return true;
    }
    Memory *memory = &firing->kernel->memory;
    const IndexList *originals = &firing->kernel->work.copies.keys;
    result->symbol = copy_of(firing, arguments[0].symbol);
    for (size_t i = 0; i < originals->count; i++) {
        Symbol id = IDENTIFIER_SYMBOL(originals->items[i]);
        FOR_EACH_WME (wme, memory, id, WME_PRESENT) {
            Symbol attribute = copy_of(firing, wme_at(memory, wme)->fields[FIELD_ATTRIBUTE]);
            Symbol value = copy_of(firing, wme_at(memory, wme)->fields[FIELD_VALUE]);
            uint32_t copy = memory_wme(memory, copy_of(firing, id), attribute, value);
            firing_prefer(firing, (Preference){.wme = copy, .action = NO_ACTION});
            ARRAY_PUSH(firing->kernel->work.matched, wme);
        }
    }
    index_map_clear(&firing->kernel->work.copies);
    kernel_check_memory(firing->kernel, firing->id);
    return true;
}

/* Like Soar, this leaves out proposals and the elements that describe a state. */
bool builtin_size(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    (void)count;
    if (!need_identifier(firing, arguments[0])) {
        return false;
    }
    const Memory *memory = &firing->kernel->memory;
    int64_t size = 0;
    FOR_EACH_WME (index, memory, arguments[0].symbol, WME_PRESENT) {
        const Wme *wme = wme_at(memory, index);
        bool describes_state = wme->holder == HELD_BY_ARCHITECTURE && wme->state_level &&
                               wme->key != SYMBOL_OPERATOR && wme->key != SYMBOL_REWARD_LINK &&
                               wme->key != SYMBOL_EPMEM && wme->key != SYMBOL_SMEM;
        size += !describes_state && wme->key != SYMBOL_PROPOSED;
    }
    return return_integer(size, result);
}

typedef struct {
    int64_t members, numbers;
    double sum, product, least, greatest, mean, squared_deviations;
} Tally;

/* Of one attribute's values. The deviations follow Welford (1962). */
static Tally tally_values(const Memory *memory, Symbol id, Symbol attribute) {
    Tally tally = {.product = 1, .least = INFINITY, .greatest = -INFINITY};
    FOR_EACH_WME (wme, memory, id, WME_PRESENT) {
        if (wme_at(memory, wme)->key != attribute) {
            continue;
        }
        Datum datum = datum_of(memory, wme_at(memory, wme)->fields[FIELD_VALUE]);
        tally.members++;
        if (is_number(datum)) {
            double value = real_of(datum);
            double deviation = value - tally.mean;
            tally.sum += value;
            tally.product *= value;
            tally.least = fmin(tally.least, value);
            tally.greatest = fmax(tally.greatest, value);
            tally.mean += deviation / (double)++tally.numbers;
            tally.squared_deviations += deviation * (value - tally.mean);
        }
    }
    return tally;
}

bool builtin_set_statistic(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    (void)count;
    if (!need_identifier(firing, arguments[0])) {
        return false;
    }
    Memory *memory = &firing->kernel->memory;
    Tally tally = tally_values(memory, arguments[0].symbol, datum_symbol(memory, arguments[1]));
    const char *name = function_name(firing);
    if (strcmp(name, "set-count") == 0) {
        return return_integer(tally.members, result);
    }
    const struct {
        const char *name;
        double value;
    } statistics[] = {
        {"set-sum", tally.sum},
        {"set-multiply", tally.product},
        {"set-min", tally.least},
        {"set-max", tally.greatest},
        {"set-range", tally.greatest - tally.least},
        {"set-mean", tally.sum / fmax((double)tally.numbers, 1)},
        {"set-stdev", sqrt(tally.squared_deviations / fmax((double)tally.numbers, 1))},
    };
    for (size_t i = 0; tally.numbers && i < COUNT_OF(statistics); i++) {
        if (strcmp(name, statistics[i].name) == 0) {
            return return_float(firing, statistics[i].value, result);
        }
    }
    *result = (Datum){VALUE_STRING, .symbol = symbols_string(&memory->symbols, "NaN")};
    return true;
}

/* Of the numbers among all its values, as + and * would give it. */
bool builtin_sum_or_product(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    (void)count;
    if (!need_identifier(firing, arguments[0])) {
        return false;
    }
    const Memory *memory = &firing->kernel->memory;
    Builtin *combine = strcmp(function_name(firing), "sum") == 0 ? builtin_add : builtin_multiply;
    bool done = combine(firing, NULL, 0, result);
    FOR_EACH_WME (wme, memory, arguments[0].symbol, WME_PRESENT) {
        Datum pair[] = {*result, datum_of(memory, wme_at(memory, wme)->fields[FIELD_VALUE])};
        done = done && (!is_number(pair[1]) || combine(firing, pair, 2, result));
    }
    return done;
}

bool builtin_ltm_number(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    (void)count;
    uint32_t number = arguments[0].kind == VALUE_IDENTIFIER
                          ? memory_ltm(&firing->kernel->memory, arguments[0].symbol)
                          : 0;
    return number ? return_integer(number, result)
                  : function_refuse(firing, arguments[0],
                                    "an identifier that is linked to semantic memory");
}

bool builtin_link(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    (void)count, (void)result;
    if (!need_identifier(firing, arguments[0])) {
        return false;
    }
    if (arguments[1].kind != VALUE_INTEGER || arguments[1].integer < 1 ||
        arguments[1].integer > UINT32_MAX) {
        return function_refuse(firing, arguments[1], "the number of a stored object");
    }
    Identifier *identifier = identifier_at(&firing->kernel->memory, arguments[0].symbol);
    uint32_t before = identifier->ltm;
    identifier->ltm = (uint32_t)arguments[1].integer;
    CALL_HOOK(firing->kernel, HOOK_LINK, arguments[0].symbol);
    if (!identifier->ltm) {
        identifier->ltm = before;
        kernel_warn(firing->kernel, firing->id,
                    "nothing is linked, because there is no object @%" PRId64,
                    arguments[1].integer);
    }
    return true;
}
