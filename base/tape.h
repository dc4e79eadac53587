/* A tape records arithmetic as it is done, so that it can be done again for other inputs, and
 * differentiated (base/formulas.h). A number carries its origin: the entry that made it. Arithmetic
 * on numbers without an origin records nothing, so the same code serves with a null tape.
 *
 * The same operation on the same operands is recorded once. Two numbers therefore have one origin
 * exactly when they were computed in the same way. */
#ifndef SUBTOWER_BASE_TAPE_H
#define SUBTOWER_BASE_TAPE_H

#include "base/array.h"
#include "base/buckets.h"

#include <math.h>

typedef struct {
    double value;
    uint32_t origin; /* 0 for a number that depends on no input */
} Taped;

#define UNTAPED(number) ((Taped){(number), 0})

typedef enum {
    TAPE_CONSTANT,
    TAPE_INPUT, /* its `left` is the input's number */
    TAPE_ADD,
    TAPE_SUBTRACT,
    TAPE_MULTIPLY,
    TAPE_DIVIDE,
    TAPE_LEAST,
    TAPE_GREATEST,
    TAPE_POWER,
    TAPE_ATAN2,
    TAPE_COMPARE, /* -1, 0 or 1 */
    TAPE_ABS,     /* from here on, of `left` alone */
    TAPE_SQRT,
    TAPE_EXP,
    TAPE_LN,
    TAPE_SIN,
    TAPE_COS,
} TapeOperation;

typedef struct {
    uint32_t operation, left, right;
    uint32_t next_in_bucket;
    double value;
} TapeEntry;

/* A zeroed Tape is empty. Operands come before the entries that use them; entry 0 is unused. */
typedef struct Tape {
    ARRAY(TapeEntry) entries;
    Buckets buckets;
} Tape;

void tape_free(Tape *tape);

Taped tape_input(Tape *tape, uint32_t number, double value);
Taped tape_record(Tape *tape, TapeOperation operation, Taped left, Taped right);

static inline double tape_calculate(TapeOperation operation, double left, double right) {
    switch (operation) {
    case TAPE_ADD:
        return left + right;
    case TAPE_SUBTRACT:
        return left - right;
    case TAPE_MULTIPLY:
        return left * right;
    case TAPE_DIVIDE:
        return left / right;
    case TAPE_LEAST:
        return right < left ? right : left;
    case TAPE_GREATEST:
        return right > left ? right : left;
    case TAPE_POWER:
        return pow(left, right);
    case TAPE_ATAN2:
        return atan2(left, right);
    case TAPE_COMPARE:
        return (left > right) - (left < right);
    case TAPE_ABS:
        return fabs(left);
    case TAPE_SQRT:
        return sqrt(left);
    case TAPE_EXP:
        return exp(left);
    case TAPE_LN:
        return log(left);
    case TAPE_SIN:
        return sin(left);
    case TAPE_COS:
        return cos(left);
    default:
        return NAN;
    }
}

static inline Taped tape_apply(Tape *tape, TapeOperation operation, Taped left, Taped right) {
    return UNLIKELY(left.origin | right.origin)
               ? tape_record(tape, operation, left, right)
               : UNTAPED(tape_calculate(operation, left.value, right.value));
}

static inline Taped tape_function(Tape *tape, TapeOperation operation, Taped argument) {
    return tape_apply(tape, operation, argument, UNTAPED(0));
}

static inline Taped tape_add(Tape *tape, Taped left, Taped right) {
    return tape_apply(tape, TAPE_ADD, left, right);
}

static inline Taped tape_subtract(Tape *tape, Taped left, Taped right) {
    return tape_apply(tape, TAPE_SUBTRACT, left, right);
}

static inline Taped tape_multiply(Tape *tape, Taped left, Taped right) {
    return tape_apply(tape, TAPE_MULTIPLY, left, right);
}

static inline Taped tape_divide(Tape *tape, Taped left, Taped right) {
    return tape_apply(tape, TAPE_DIVIDE, left, right);
}

/* Returns -1, 0 or 1. What follows a comparison holds only for inputs that give the same answer,
 * so the tape keeps it as a guard. */
static inline int tape_compare(Tape *tape, Taped left, Taped right) {
    return (int)tape_apply(tape, TAPE_COMPARE, left, right).value;
}

/* For a use that the tape cannot follow: guards that the number stays just as it is. */
static inline double tape_pin(Tape *tape, Taped number) {
    tape_compare(tape, number, UNTAPED(number.value));
    return number.value;
}

#endif
