#include "base/formulas.h"

static size_t first_calculation(const Formulas *formulas) {
    return formulas->constants.count + formulas->inputs.count;
}

static size_t value_count(const Formulas *formulas) {
    return first_calculation(formulas) + formulas->calculations.count;
}

/* Sets to 1 the place of every entry on which the results rest. */
static void mark_needed(const Tape *tape, const Taped *results, size_t count, uint32_t *places) {
    for (size_t i = 0; i < count; i++) {
        places[results[i].origin] = 1;
    }
    for (size_t i = tape->entries.count; i-- > 1;) {
        const TapeEntry *entry = &tape->entries.items[i];
        if (places[i] && entry->operation > TAPE_INPUT) {
            places[entry->left] = places[entry->right] = 1;
        }
    }
}

typedef struct {
    uint32_t depth, operation, entry;
} Needed;

static int by_depth_and_operation(const void *first, const void *second) {
    const Needed *a = first;
    const Needed *b = second;
    if (a->depth != b->depth) {
        return a->depth < b->depth ? -1 : 1;
    }
    if (a->operation != b->operation) {
        return a->operation < b->operation ? -1 : 1;
    }
    return a->entry < b->entry ? -1 : 1;
}

/* Entries that need nothing from one another are put in runs of one operation. The processor then
 * foresees which comes next, and that is most of the cost of so small a step. Uses up `places`. */
static Needed *order_needed(const Tape *tape, uint32_t *places, size_t *count) {
    ARRAY(Needed) needed = {0};
    for (uint32_t i = 1; i < tape->entries.count; i++) {
        const TapeEntry *entry = &tape->entries.items[i];
        if (places[i]) {
            uint32_t *depths = places;
            depths[i] =
                entry->operation <= TAPE_INPUT
                    ? 0
                    : 1 + (depths[entry->left] > depths[entry->right] ? depths[entry->left]
                                                                      : depths[entry->right]);
            ARRAY_PUSH(needed, (Needed){depths[i], entry->operation, i});
        }
    }
    if (needed.count > 1) {
        qsort(needed.items, needed.count, sizeof *needed.items, by_depth_and_operation);
    }
    *count = needed.count;
    return needed.items;
}

static void pack(Formulas *formulas, const Tape *tape, uint32_t *places) {
    size_t count = 0;
    Needed *needed = order_needed(tape, places, &count);
    for (size_t i = 0; i < count; i++) {
        const TapeEntry *entry = &tape->entries.items[needed[i].entry];
        places[needed[i].entry] = (uint32_t)value_count(formulas);
        if (entry->operation == TAPE_CONSTANT) {
            ARRAY_PUSH(formulas->constants, entry->value);
        } else if (entry->operation == TAPE_INPUT) {
            ARRAY_PUSH(formulas->inputs, entry->left);
        } else {
            ARRAY_PUSH(formulas->calculations,
                       (Calculation){entry->operation, places[entry->left], places[entry->right]});
        }
    }
    free(needed);
}

Formulas formulas_extract(const Tape *tape, const Taped *results, size_t count) {
    Formulas formulas = {0};
    uint32_t *places = NEW_ARRAY(uint32_t, tape->entries.count + 1);
    for (size_t i = 0; i < count; i++) {
        ARRAY_PUSH(formulas.results, (uint32_t)formulas.constants.count);
        if (!results[i].origin) {
            ARRAY_PUSH(formulas.constants, results[i].value);
        }
    }
    mark_needed(tape, results, count, places);
    pack(&formulas, tape, places);
    for (size_t i = 0; i < count; i++) {
        if (results[i].origin) {
            formulas.results.items[i] = places[results[i].origin];
        }
    }
    free(places);
    return formulas;
}

Formulas formulas_of_guards(const Tape *tape) {
    ARRAY(Taped) guards = {0};
    for (size_t i = 1; i < tape->entries.count; i++) {
        if (tape->entries.items[i].operation == TAPE_COMPARE) {
            ARRAY_PUSH(guards, (Taped){tape->entries.items[i].value, (uint32_t)i});
        }
    }
    Formulas formulas = formulas_extract(tape, guards.items, guards.count);
    ARRAY_FREE(guards);
    return formulas;
}

void formulas_free(Formulas *formulas) {
    ARRAY_FREE(formulas->constants);
    ARRAY_FREE(formulas->inputs);
    ARRAY_FREE(formulas->calculations);
    ARRAY_FREE(formulas->results);
}

size_t formulas_bytes(const Formulas *formulas) {
    return formulas->constants.capacity * sizeof(double) +
           formulas->calculations.capacity * sizeof(Calculation) +
           (formulas->inputs.capacity + formulas->results.capacity) * sizeof(uint32_t);
}

void formulas_evaluate(const Formulas *formulas, const double *inputs, FormulaValues *values) {
    ARRAY_RESERVE(*values, 2 * value_count(formulas) + 1);
    double *all = values->items;
    double *next = all;
    for (size_t i = 0; i < formulas->constants.count; i++) {
        *next++ = formulas->constants.items[i];
    }
    for (size_t i = 0; i < formulas->inputs.count; i++) {
        *next++ = inputs[formulas->inputs.items[i]];
    }
    for (size_t i = 0; i < formulas->calculations.count; i++) {
        Calculation step = formulas->calculations.items[i];
        *next++ = tape_calculate(step.operation, all[step.left], all[step.right]);
    }
}

typedef struct {
    double left, right;
} Slopes;

static inline Slopes slopes_of(TapeOperation operation, double left, double right, double result) {
    switch (operation) {
    case TAPE_ADD:
        return (Slopes){1, 1};
    case TAPE_SUBTRACT:
        return (Slopes){1, -1};
    case TAPE_MULTIPLY:
        return (Slopes){right, left};
    case TAPE_DIVIDE:
        return (Slopes){1 / right, -result / right};
    case TAPE_LEAST:
    case TAPE_GREATEST:
        return (Slopes){result == left, result != left};
    case TAPE_POWER:
        return (Slopes){right == 0 ? 0 : right * pow(left, right - 1),
                        left > 0 ? result * log(left) : 0};
    case TAPE_ATAN2:
        return (Slopes){right / (left * left + right * right),
                        -left / (left * left + right * right)};
    case TAPE_ABS:
        return (Slopes){left < 0 ? -1 : 1, 0};
    case TAPE_SQRT:
        return (Slopes){result > 0 ? 0.5 / result : 0, 0};
    case TAPE_EXP:
        return (Slopes){result, 0};
    case TAPE_LN:
        return (Slopes){1 / left, 0};
    case TAPE_SIN:
        return (Slopes){cos(left), 0};
    case TAPE_COS:
        return (Slopes){-sin(left), 0};
    default:
        return (Slopes){0, 0};
    }
}

/* A value's adjoint is the derivative of the result by that value. */
void formulas_add_gradient(const Formulas *formulas, FormulaValues *values, size_t result,
                           double *gradient) {
    const double *all = values->items;
    double *adjoints = values->items + value_count(formulas);
    memset(adjoints, 0, value_count(formulas) * sizeof *adjoints);
    adjoints[formulas->results.items[result]] = 1;
    size_t first = first_calculation(formulas);
    for (size_t i = formulas->calculations.count; i-- > 0;) {
        Calculation step = formulas->calculations.items[i];
        double adjoint = adjoints[first + i];
        if (adjoint != 0) {
            Slopes slopes =
                slopes_of(step.operation, all[step.left], all[step.right], all[first + i]);
            adjoints[step.left] += adjoint * slopes.left;
            adjoints[step.right] += adjoint * slopes.right;
        }
    }
    for (size_t i = 0; i < formulas->inputs.count; i++) {
        gradient[formulas->inputs.items[i]] += adjoints[formulas->constants.count + i];
    }
}
