#include "base/formulas.h"
#include "base/random.h"
#include "tests/support/test.h"

enum { INPUTS = 3, STEPS = 40, EXPRESSIONS = 300 };

/* Operands are squashed into (0.5, 1.5), where every operation is defined. */
static Taped tamed(Tape *tape, Taped number) {
    Taped half = tape_multiply(tape, UNTAPED(0.49), tape_function(tape, TAPE_SIN, number));
    return tape_add(tape, UNTAPED(1), half);
}

static Taped random_expression(Tape *tape, const double *inputs, uint64_t seed) {
    Random random = random_from_seed(seed);
    Taped numbers[INPUTS + 1 + STEPS] = {[INPUTS] = UNTAPED(1.25)};
    for (uint32_t i = 0; i < INPUTS; i++) {
        numbers[i] = tape ? tape_input(tape, i, inputs[i]) : UNTAPED(inputs[i]);
    }
    for (size_t i = INPUTS + 1; i < COUNT_OF(numbers); i++) {
        TapeOperation operation = TAPE_ADD + random_below(&random, TAPE_COS - TAPE_ADD + 1);
        Taped left = tamed(tape, numbers[i - 1 - random_below(&random, 2)]);
        Taped right = tamed(tape, numbers[random_below(&random, INPUTS + 1)]);
        numbers[i] =
            tape_apply(tape, operation == TAPE_COMPARE ? TAPE_ADD : operation, left, right);
    }
    return numbers[COUNT_OF(numbers) - 1];
}

TEST(formulas_give_plain_arithmetic_at_other_inputs_and_its_slopes) {
    const double recorded[INPUTS] = {0.3, 1.1, 2.9};
    const double other[INPUTS] = {1.7, -0.4, 0.2};
    FormulaValues values = {0};
    for (uint64_t seed = 0; seed < EXPRESSIONS; seed++) {
        Tape tape = {0};
        Taped result = random_expression(&tape, recorded, seed);
        Formulas formulas = formulas_extract(&tape, &result, 1);
        double gradient[INPUTS] = {0};
        formulas_evaluate(&formulas, other, &values);
        ASSERT_NEAR(formulas_result(&formulas, &values, 0),
                    random_expression(NULL, other, seed).value, 1e-14);
        formulas_add_gradient(&formulas, &values, 0, gradient);
        for (int i = 0; i < INPUTS; i++) {
            double above[INPUTS] = {other[0], other[1], other[2]};
            double below[INPUTS] = {other[0], other[1], other[2]};
            above[i] += 1e-6;
            below[i] -= 1e-6;
            double rise = random_expression(NULL, above, seed).value -
                          random_expression(NULL, below, seed).value;
            ASSERT_NEAR(gradient[i], rise / 2e-6, 1e-7);
        }
        formulas_free(&formulas);
        tape_free(&tape);
    }
    ARRAY_FREE(values);
}

TEST(equal_numbers_share_an_origin_only_if_they_were_made_alike) {
    Tape tape = {0};
    Taped x = tape_input(&tape, 0, 2);
    Taped y = tape_input(&tape, 1, 2);
    CU_ASSERT_NOT_EQUAL(x.origin, y.origin);
    ASSERT_INT(tape_add(&tape, x, y).origin, tape_add(&tape, y, x).origin);
    CU_ASSERT_NOT_EQUAL(tape_add(&tape, x, y).origin, tape_multiply(&tape, x, y).origin);
    ASSERT_INT(tape_multiply(&tape, UNTAPED(1), x).origin, x.origin);
    ASSERT_INT(tape_multiply(&tape, x, UNTAPED(0)).origin, 0);
    tape_free(&tape);
}
