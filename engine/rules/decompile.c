#include "engine/rules/decompile.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const Rule *rule;
    const Spelling *spelling;
    Arena *arena;
    const char **names;
} Decompiler;

static const char **name_variables(const Rule *rule, Arena *arena) {
    const char **names = ARENA_ARRAY(arena, const char *, rule->variable_count);
    const char *written = rule->variable_names;
    unsigned uses['Z' - 'A' + 1] = {0};
    for (uint32_t i = 0; i < rule->variable_count; i++) {
        if (written) {
            names[i] = arena_string(arena, written);
            written += strlen(written) + 1;
        } else {
            names[i] = arena_format(arena, "%c%u", tolower(rule->letters[i]),
                                    ++uses[rule->letters[i] - 'A']);
        }
    }
    return names;
}

static Value value_of(const Decompiler *decompiler, Term term) {
    if (symbol_is_variable(term)) {
        return (Value){.kind = VALUE_VARIABLE, .string = decompiler->names[symbol_index(term)]};
    }
    Value value = decompiler->spelling->value(decompiler->spelling->context, term);
    if (value.kind == VALUE_STRING) {
        value.string = arena_string(decompiler->arena, value.string);
    }
    return value;
}

/* Makes the test that starts at `tests`, and stores how many of them it took. */
static SyntaxTest *make_test(const Decompiler *decompiler, const Test *tests, uint32_t *taken) {
    SyntaxTest *test = ARENA_NEW(decompiler->arena, SyntaxTest);
    test->kind = tests->kind;
    for (*taken = 1; tests[*taken - 1].continues;) {
        ++*taken;
    }
    if (test->kind == TEST_ONE_OF) {
        Value *alternatives = ARENA_ARRAY(decompiler->arena, Value, *taken);
        for (uint32_t i = 0; i < *taken; i++) {
            alternatives[i] = value_of(decompiler, tests[i].operand);
        }
        test->alternatives = alternatives;
        test->alternative_count = *taken;
    } else if (test->kind != TEST_STATE) {
        test->value = value_of(decompiler, tests->operand);
    }
    return test;
}

static void make_fields(const Decompiler *decompiler, const Condition *condition,
                        SyntaxCondition *syntax) {
    SyntaxTest **ends[FIELD_COUNT];
    uint32_t taken = 0;
    for (int field = 0; field < FIELD_COUNT; field++) {
        syntax->tests[field] = make_test(
            decompiler, &(Test){.kind = TEST_EQUAL, .operand = condition->terms[field]}, &taken);
        ends[field] = &syntax->tests[field]->next;
    }
    for (uint32_t t = 0; t < condition->test_count; t += taken) {
        const Test *test = &decompiler->rule->tests[condition->first_test + t];
        *ends[test->field] = make_test(decompiler, test, &taken);
        ends[test->field] = &(*ends[test->field])->next;
    }
}

static SyntaxCondition *make_conditions(const Decompiler *decompiler, uint32_t first,
                                        uint32_t end) {
    const Condition *conditions = decompiler->rule->conditions;
    SyntaxCondition *head = NULL;
    SyntaxCondition **tail = &head;
    for (uint32_t i = first; i < end; i = condition_after(conditions, i)) {
        SyntaxCondition *syntax = ARENA_NEW(decompiler->arena, SyntaxCondition);
        syntax->kind = conditions[i].kind;
        syntax->acceptable = conditions[i].acceptable;
        if (syntax->kind == CONDITION_NEGATED_CONJUNCTION) {
            syntax->negated = make_conditions(decompiler, i + 1, condition_after(conditions, i));
        } else {
            make_fields(decompiler, &conditions[i], syntax);
        }
        *tail = syntax;
        tail = &syntax->next;
    }
    return head;
}

static SyntaxExpression *make_expression(const Decompiler *decompiler, Term term) {
    if (!term) {
        return NULL;
    }
    SyntaxExpression *expression = ARENA_NEW(decompiler->arena, SyntaxExpression);
    if (!term_is_call(term)) {
        expression->value = value_of(decompiler, term);
        return expression;
    }
    const Call *call = &decompiler->rule->calls[call_index(term)];
    const Spelling *spelling = decompiler->spelling;
    expression->function =
        arena_string(decompiler->arena, spelling->function_name(spelling->context, call->function));
    SyntaxExpression **tail = &expression->arguments;
    for (uint32_t i = 0; i < call->argument_count; i++) {
        *tail = make_expression(decompiler, decompiler->rule->arguments[call->first_argument + i]);
        tail = *tail ? &(*tail)->next : tail;
    }
    return expression;
}

Production *rule_decompile(const Rule *rule, const Spelling *spelling, Arena *arena) {
    Decompiler decompiler = {rule, spelling, arena, name_variables(rule, arena)};
    Production *production = ARENA_NEW(arena, Production);
    *production = (Production){
        .name = arena_string(arena, rule->heading.name),
        .documentation = arena_string(arena, rule->heading.documentation),
        .kind = rule->heading.kind,
        .support = rule->heading.support,
        .interrupts = rule->heading.interrupts,
        .is_template = rule->heading.is_template,
        .conditions = make_conditions(&decompiler, 0, rule->condition_count),
        .file = arena_string(arena, rule->heading.file),
        .place = {rule->heading.line, 0},
    };
    SyntaxAction **tail = &production->actions;
    for (uint32_t i = 0; i < rule->action_count; i++) {
        const Action *action = &rule->actions[i];
        *tail = ARENA_NEW(arena, SyntaxAction);
        **tail = (SyntaxAction){
            .id = make_expression(&decompiler, action->id),
            .attribute = make_expression(&decompiler, action->attribute),
            .value = make_expression(&decompiler, action->value),
            .referent = make_expression(&decompiler, action->referent),
            .preference = action->preference,
        };
        tail = &(*tail)->next;
    }
    return production;
}
