/* The left-hand side of the rule being learned. */
#include "engine/learn/stages.h"

#include "engine/learn/variablise.h"

static bool repeats_earlier(Episode *episode, const Ground *ground) {
    for (uint32_t at = ground->previous_of_wme; at;
         at = episode->grounds.items[at - 1].previous_of_wme) {
        const Ground *earlier = &episode->grounds.items[at - 1];
        if (memcmp(earlier->identities, ground->identities, sizeof ground->identities) == 0) {
            return true;
        }
    }
    return false;
}

/* Each ground is then another element, and each symbol its own term. */
static void copy_grounds(Episode *episode) {
    for (size_t i = 0; i < episode->grounds.count; i++) {
        Premise premise = episode->grounds.items[i].premise;
        const Symbol *fields = wme_at(&episode->kernel->memory, premise.wme)->fields;
        for (int field = 0; field < FIELD_COUNT; field++) {
            if (symbol_is_identifier(fields[field]) && !object_term(episode, fields[field])) {
                set_object_term(episode, fields[field], fields[field]);
            }
        }
        draft_add_ground(episode, fields, premise);
    }
}

void conditions_from_grounds(Episode *episode) {
    if (!episode->generalises) {
        copy_grounds(episode);
        return;
    }
    for (size_t i = 0; i < episode->grounds.count; i++) {
        Ground *ground = &episode->grounds.items[i];
        const Symbol *fields = wme_at(&episode->kernel->memory, ground->premise.wme)->fields;
        Term terms[FIELD_COUNT];
        for (int field = 0; field < FIELD_COUNT; field++) {
            ground->identities[field] = identity_root(episode, ground->identities[field]);
            terms[field] = variablise_binding(episode, ground->identities[field], fields[field],
                                              fields[FIELD_ATTRIBUTE]);
        }
        if (!repeats_earlier(episode, ground)) {
            draft_add_ground(episode, terms, ground->premise);
        }
    }
}

/* Its own variables are linked by its other members, or else were unlinked in the rule too. */
static bool is_about_grounds(const Episode *episode, const TracedStep *step,
                             const Condition *negation) {
    for (const Condition *condition = negation; condition <= negation + negation->members;
         condition++) {
        Symbol id = step_value(episode, step, condition->terms[FIELD_ID]);
        if (id && (!symbol_is_identifier(id) || !object_term(episode, id))) {
            return false;
        }
    }
    return true;
}

typedef struct {
    Episode *episode;
    const TracedStep *step;
    size_t first_variable; /* the negation's own start here, one for each term on the stack */
} Negation;

static Term own_variable(const Negation *negation, Term term, char letter) {
    Episode *episode = negation->episode;
    for (size_t i = 0; i < episode->stack.count; i++) {
        if (episode->stack.items[i] == term) {
            return VARIABLE_SYMBOL(negation->first_variable + i);
        }
    }
    ARRAY_PUSH(episode->stack, term);
    return variablise_fresh(episode, letter);
}

/* Returns NO_SYMBOL for an identifier that the rule being learned has no term for. */
static Term translate(const Negation *negation, Term term) {
    const Episode *episode = negation->episode;
    Symbol value = step_value(episode, negation->step, term);
    if (!value) {
        return term
                   ? own_variable(negation, term, negation->step->rule->letters[symbol_index(term)])
                   : NO_SYMBOL;
    }
    return episode->generalises
               ? variablise_use(episode, identity_of(episode, negation->step, term), value)
               : value;
}

static void copy_member(const Negation *negation, const Condition *from) {
    Draft *draft = &negation->episode->draft;
    Condition to = *from;
    for (int field = 0; from->kind != CONDITION_NEGATED_CONJUNCTION && field < FIELD_COUNT;
         field++) {
        Term term = translate(negation, from->terms[field]);
        to.terms[field] = term ? term : own_variable(negation, from->terms[field], 'I');
    }
    to.first_test = (uint32_t)draft->tests.count;
    for (uint32_t t = 0; t < from->test_count; t++) {
        Test test = negation->step->rule->tests[from->first_test + t];
        test.operand = translate(negation, test.operand);
        if (test.operand || test.kind == TEST_STATE) {
            ARRAY_PUSH(draft->tests, test);
        }
    }
    to.test_count = (uint32_t)draft->tests.count - to.first_test;
    ARRAY_PUSH(draft->conditions, to);
    ARRAY_PUSH(negation->episode->premises, (Premise){0});
}

/* Terms are alike if equal, or if they are the same own variable of each negation. */
static bool terms_alike(Term a, size_t a_first, Term b, size_t b_first) {
    bool b_own = symbol_is_variable(b) && symbol_index(b) >= b_first;
    return b_own ? a == VARIABLE_SYMBOL(symbol_index(b) - b_first + a_first) : a == b;
}

static bool members_alike(const Draft *draft, const Condition *a, size_t a_first,
                          const Condition *b, size_t b_first) {
    bool alike = a->kind == b->kind && a->members == b->members && a->acceptable == b->acceptable &&
                 a->test_count == b->test_count;
    for (int field = 0; alike && field < FIELD_COUNT; field++) {
        alike = terms_alike(a->terms[field], a_first, b->terms[field], b_first);
    }
    for (uint32_t t = 0; alike && t < a->test_count; t++) {
        const Test *x = &draft->tests.items[a->first_test + t];
        const Test *y = &draft->tests.items[b->first_test + t];
        alike = x->kind == y->kind && x->field == y->field && x->continues == y->continues &&
                terms_alike(x->operand, a_first, y->operand, b_first);
    }
    return alike;
}

/* The premise of a negation holds, as its `action`, the number of its first own variable. */
static bool repeats_a_negation(const Episode *episode, uint32_t first_negation, uint32_t last) {
    const Condition *conditions = episode->draft.conditions.items;
    const Premise *premises = episode->premises.items;
    for (uint32_t at = first_negation; at < last; at = condition_after(conditions, at)) {
        bool alike = true;
        for (uint32_t i = 0; alike && i <= conditions[last].members; i++) {
            alike = members_alike(&episode->draft, &conditions[at + i], premises[at].action,
                                  &conditions[last + i], premises[last].action);
        }
        if (alike) {
            return true;
        }
    }
    return false;
}

static void add_negation(Episode *episode, const TracedStep *step, const Condition *from,
                         uint32_t first_negation) {
    Draft *draft = &episode->draft;
    Negation negation = {episode, step, draft->variables.count};
    uint32_t index = (uint32_t)draft->conditions.count;
    size_t tests_before = draft->tests.count;
    for (uint32_t i = 0; i <= from->members; i++) {
        copy_member(&negation, from + i);
    }
    episode->stack.count = 0;
    episode->premises.items[index].action = (uint32_t)negation.first_variable;
    if (repeats_a_negation(episode, first_negation, index)) {
        draft->conditions.count = episode->premises.count = index;
        draft->variables.count = episode->values.count = negation.first_variable;
        draft->tests.count = tests_before;
    }
}

void conditions_from_negations(Episode *episode) {
    uint32_t first_negation = (uint32_t)episode->draft.conditions.count;
    for (size_t s = 0; s < episode->steps.count; s++) {
        const TracedStep *step = &episode->steps.items[s];
        const Rule *rule = step->rule;
        for (uint32_t i = 0; rule && rule->has_negation && i < rule->condition_count;
             i = condition_after(rule->conditions, i)) {
            const Condition *condition = &rule->conditions[i];
            if (condition->kind == CONDITION_POSITIVE) {
                continue;
            }
            if (is_about_grounds(episode, step, condition)) {
                add_negation(episode, step, condition, first_negation);
            } else {
                episode->tested_local_negation = true;
                explain_dropped_negation(episode, step, condition);
            }
        }
    }
}
