/* How each function goes on the tape. The function itself has already given the value; here it is
 * done again for the sake of the origin. Whatever a function is not known to do smoothly pins its
 * arguments, so a new function is recorded rightly, if not helpfully, without a row here. */
#include "engine/decide/functions/builtin.h"

#include <string.h>

typedef enum {
    FOLDS,      /* left to right over the arguments */
    FOLDS_FROM, /* likewise, but a lone argument is taken from, or divides, the `start` */
    OF_ONE,
    PASSES_ON, /* the value is one of the arguments, origin and all */
    FOLDS_SET, /* over the values of an attribute */
    AVERAGES_SET,
    ADDS_NOISE, /* a mean and a scale */
    SCALES_NOISE,
    ONLY_SHOWS,
    PINS,
} Manner;

static const struct {
    const char *name;
    Manner manner;
    TapeOperation operation;
    double start;
} MANNERS[] = {
    {"+", FOLDS, TAPE_ADD, 0},
    {"*", FOLDS, TAPE_MULTIPLY, 0},
    {"-", FOLDS_FROM, TAPE_SUBTRACT, 0},
    {"/", FOLDS_FROM, TAPE_DIVIDE, 1},
    {"min", FOLDS, TAPE_LEAST, 0},
    {"max", FOLDS, TAPE_GREATEST, 0},
    {"pow", FOLDS, TAPE_POWER, 0},
    {"atan2", FOLDS, TAPE_ATAN2, 0},
    {"float", FOLDS, TAPE_ADD, 0},
    {"abs", OF_ONE, TAPE_ABS, 0},
    {"sqrt", OF_ONE, TAPE_SQRT, 0},
    {"exp", OF_ONE, TAPE_EXP, 0},
    {"ln", OF_ONE, TAPE_LN, 0},
    {"sin", OF_ONE, TAPE_SIN, 0},
    {"cos", OF_ONE, TAPE_COS, 0},
    {"ifeq", PASSES_ON, 0, 0},
    {"set-sum", FOLDS_SET, TAPE_ADD, 0},
    {"set-multiply", FOLDS_SET, TAPE_MULTIPLY, 0},
    {"set-min", FOLDS_SET, TAPE_LEAST, 0},
    {"set-max", FOLDS_SET, TAPE_GREATEST, 0},
    {"set-mean", AVERAGES_SET, TAPE_ADD, 0},
    {"rand-normal", ADDS_NOISE, 0, 0},
    {"rand-logistic", ADDS_NOISE, 0, 0},
    {"rand-float", SCALES_NOISE, 0, 0},
    {"write", ONLY_SHOWS, 0, 0},
    {"log", ONLY_SHOWS, 0, 0},
    {"trace", ONLY_SHOWS, 0, 0},
    {"size", ONLY_SHOWS, 0, 0},
    {"set-count", ONLY_SHOWS, 0, 0},
    {"deep-copy", ONLY_SHOWS, 0, 0},
    {NULL, PINS, 0, 0},
};

static Taped taped(Datum datum) {
    return (Taped){is_number(datum) ? real_of(datum) : NAN, datum.origin};
}

static Taped fold(Tape *tape, TapeOperation operation, const Datum *arguments, uint32_t count) {
    Taped total = taped(arguments[0]);
    for (uint32_t i = 1; i < count; i++) {
        total = tape_apply(tape, operation, total, taped(arguments[i]));
    }
    return total;
}

static Taped fold_set(Memory *memory, TapeOperation operation, const Datum *arguments, bool mean) {
    Symbol attribute = datum_symbol(memory, arguments[1]);
    Taped total = {0};
    double count = 0;
    FOR_EACH_WME (wme, memory, arguments[0].symbol, WME_PRESENT) {
        Taped number = symbols_number(&memory->symbols, wme_at(memory, wme)->fields[FIELD_VALUE]);
        if (wme_at(memory, wme)->key == attribute && !isnan(number.value)) {
            total = count++ == 0 ? number : tape_apply(memory->tape, operation, total, number);
        }
    }
    return mean && count > 0 ? tape_divide(memory->tape, total, UNTAPED(count)) : total;
}

/* The standard draw stays as it fell, whatever the mean and the scale. */
static Taped shift_and_scale(Tape *tape, Taped mean, Taped scale, double value) {
    if (tape_compare(tape, scale, UNTAPED(0)) <= 0) {
        return mean;
    }
    return tape_add(tape, mean,
                    tape_multiply(tape, scale, UNTAPED((value - mean.value) / scale.value)));
}

/* A function of an object may read any of its numbers. */
static void pin(Memory *memory, Datum argument) {
    if (argument.kind != VALUE_IDENTIFIER) {
        tape_pin(memory->tape, taped(argument));
        return;
    }
    FOR_EACH_WME (wme, memory, argument.symbol, WME_PRESENT) {
        tape_pin(memory->tape,
                 symbols_number(&memory->symbols, wme_at(memory, wme)->fields[FIELD_VALUE]));
    }
}

static Taped record_call(const Firing *firing, const Datum *arguments, uint32_t count,
                         Datum result) {
    Memory *memory = &firing->kernel->memory;
    Tape *tape = memory->tape;
    const char *name = function_name(firing);
    size_t row = 0;
    while (MANNERS[row].name && strcmp(MANNERS[row].name, name) != 0) {
        row++;
    }
    TapeOperation operation = MANNERS[row].operation;
    switch (MANNERS[row].manner) {
    case FOLDS_FROM:
        return count == 1
                   ? tape_apply(tape, operation, UNTAPED(MANNERS[row].start), taped(arguments[0]))
                   : fold(tape, operation, arguments, count);
    case FOLDS:
        return fold(tape, operation, arguments, count);
    case OF_ONE:
        return tape_function(tape, operation, taped(arguments[0]));
    case PASSES_ON:
        tape_compare(tape, taped(arguments[0]), taped(arguments[1]));
        return taped(result);
    case FOLDS_SET:
    case AVERAGES_SET:
        return fold_set(memory, operation, arguments, MANNERS[row].manner == AVERAGES_SET);
    case ADDS_NOISE:
        return shift_and_scale(tape, taped(arguments[0]),
                               count > 1 ? taped(arguments[1]) : UNTAPED(1), result.real);
    case SCALES_NOISE:
        return shift_and_scale(tape, UNTAPED(0), taped(arguments[0]), result.real);
    case PINS:
        for (uint32_t i = 0; i < count; i++) {
            pin(memory, arguments[i]);
        }
        break;
    case ONLY_SHOWS:
        break;
    }
    return UNTAPED(0);
}

void function_tape(const Firing *firing, const Datum *arguments, Datum *result) {
    uint32_t count = firing->call->argument_count;
    for (uint32_t i = 0; i < count; i++) {
        if (arguments[i].origin || arguments[i].kind == VALUE_IDENTIFIER) {
            uint32_t origin = record_call(firing, arguments, count, *result).origin;
            result->origin = result->kind == VALUE_FLOAT ? origin : 0;
            return;
        }
    }
}
