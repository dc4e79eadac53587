/* Carries the derivation's comparisons and disjunctions over to the rule being learned. */
#include "engine/learn/stages.h"

#include "engine/learn/variablise.h"

/* The variable of an identity, if the rule has one. */
static Term own_variable(const Episode *episode, const TracedStep *step, Term term) {
    return episode->identities.items[identity_root(episode, identity_of(episode, step, term))]
        .variable;
}

static uint8_t converse(uint8_t kind) {
    switch (kind) {
    case TEST_LESS:
        return TEST_GREATER;
    case TEST_GREATER:
        return TEST_LESS;
    case TEST_LESS_OR_EQUAL:
        return TEST_GREATER_OR_EQUAL;
    case TEST_GREATER_OR_EQUAL:
        return TEST_LESS_OR_EQUAL;
    default:
        return kind;
    }
}

static void add_test(Draft *draft, size_t first, Test test) {
    for (size_t i = first; i < draft->tests.count; i++) {
        const Test *other = &draft->tests.items[i];
        if (other->kind == test.kind && other->field == test.field &&
            other->operand == test.operand) {
            return;
        }
    }
    ARRAY_PUSH(draft->tests, test);
}

/* The other side of a comparison is a variable or a constant, never an identifier left unbound. */
static void add_comparison(Episode *episode, size_t first, Test test, const TracedStep *step,
                           Term other) {
    Symbol value = step_value(episode, step, other);
    test.operand = own_variable(episode, step, other);
    if (!test.operand && !symbol_is_identifier(value)) {
        test.operand = value;
    }
    if (test.operand) {
        add_test(&episode->draft, first, test);
    }
}

static bool is_alternative(const Test *disjunction, Symbol value) {
    while (disjunction->operand != value && disjunction->continues) {
        disjunction++;
    }
    return disjunction->operand == value;
}

static bool constrains(const Episode *episode, const Constraint *constraint, Term variable) {
    return own_variable(episode, &episode->steps.items[constraint->step], constraint->subject) ==
           variable;
}

/* Adds one disjunction: the alternatives of the first that all the later ones allow too. */
static void add_intersection(Episode *episode, size_t at, Term variable, uint8_t field) {
    Draft *draft = &episode->draft;
    const Constraint *constraints = episode->constraints.items;
    bool more = true;
    for (const Test *alternative = constraints[at].test; more; more = alternative++->continues) {
        bool allowed = true;
        for (size_t i = at + 1; allowed && i < episode->constraints.count; i++) {
            allowed = constraints[i].test->kind != TEST_ONE_OF ||
                      !constrains(episode, &constraints[i], variable) ||
                      is_alternative(constraints[i].test, alternative->operand);
        }
        if (allowed) {
            ARRAY_PUSH(draft->tests, (Test){TEST_ONE_OF, field, true, alternative->operand});
        }
    }
    ARRAY_LAST(draft->tests).continues = false;
}

static void constrain_variable(Episode *episode, size_t first, Term variable, uint8_t field) {
    bool has_disjunction = false;
    for (size_t i = 0; i < episode->constraints.count; i++) {
        const Constraint *constraint = &episode->constraints.items[i];
        const TracedStep *step = &episode->steps.items[constraint->step];
        const Test *test = constraint->test;
        Term subject = own_variable(episode, step, constraint->subject);
        if (subject == variable && test->kind != TEST_ONE_OF) {
            add_comparison(episode, first, (Test){.kind = test->kind, .field = field}, step,
                           test->operand);
        } else if (subject == variable && !has_disjunction) {
            add_intersection(episode, i, variable, field);
            has_disjunction = true;
        } else if (!subject && own_variable(episode, step, test->operand) == variable) {
            add_comparison(episode, first, (Test){.kind = converse(test->kind), .field = field},
                           step, constraint->subject);
        }
    }
}

/* A variable's tests go where it is first an attribute or value, or else first an object. */
void constraints_enforce(Episode *episode) {
    enum { ONLY_AN_OBJECT, ALSO_A_VALUE, CONSTRAINED };
    Draft *draft = &episode->draft;
    IndexList *status = &episode->stack;
    while (status->count < draft->variables.count) {
        ARRAY_PUSH(*status, ONLY_AN_OBJECT);
    }
    for (size_t i = 0; i < draft->conditions.count && episode->premises.items[i].wme; i++) {
        for (int field = FIELD_ATTRIBUTE; field < FIELD_COUNT; field++) {
            if (symbol_is_variable(draft->conditions.items[i].terms[field])) {
                status->items[symbol_index(draft->conditions.items[i].terms[field])] = ALSO_A_VALUE;
            }
        }
    }
    for (size_t i = 0; i < draft->conditions.count && episode->premises.items[i].wme; i++) {
        Condition *condition = &draft->conditions.items[i];
        condition->first_test = (uint32_t)draft->tests.count;
        for (int field = 0; field < FIELD_COUNT; field++) {
            Term term = condition->terms[field];
            uint32_t due = field == FIELD_ID ? ONLY_AN_OBJECT : ALSO_A_VALUE;
            if (symbol_is_variable(term) && status->items[symbol_index(term)] == due) {
                constrain_variable(episode, condition->first_test, term, (uint8_t)field);
                status->items[symbol_index(term)] = CONSTRAINED;
            }
        }
        condition->test_count = (uint32_t)draft->tests.count - condition->first_test;
    }
    status->count = 0;
}
