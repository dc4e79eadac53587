/* The part of a tape that some results need, packed to be evaluated many times, and run backwards
 * for exact gradients. Formulas never change, so threads may share them. */
#ifndef SUBTOWER_BASE_FORMULAS_H
#define SUBTOWER_BASE_FORMULAS_H

#include "base/tape.h"

typedef struct {
    uint32_t operation, left, right;
} Calculation;

/* Values are numbered: the constants, then the inputs that are used, then the calculations. */
typedef struct {
    ARRAY(double) constants;
    IndexList inputs;
    ARRAY(Calculation) calculations;
    IndexList results;
} Formulas;

/* Working space for one thread. It starts zeroed, and ends with ARRAY_FREE. */
typedef ARRAY(double) FormulaValues;

Formulas formulas_extract(const Tape *tape, const Taped *results, size_t count);

/* The results are the tape's comparisons. */
Formulas formulas_of_guards(const Tape *tape);
void formulas_free(Formulas *formulas);
size_t formulas_bytes(const Formulas *formulas);

void formulas_evaluate(const Formulas *formulas, const double *inputs, FormulaValues *values);

static inline double formulas_result(const Formulas *formulas, const FormulaValues *values,
                                     size_t result) {
    return values->items[formulas->results.items[result]];
}

/* After formulas_evaluate, adds a result's derivative by each input to `gradient`. */
void formulas_add_gradient(const Formulas *formulas, FormulaValues *values, size_t result,
                           double *gradient);

#endif
