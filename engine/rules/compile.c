#include "engine/rules/compile.h"

#include "base/string_map.h"
#include "base/suggest.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const Production *production;
    const CompileContext *context;
    Error *error;
    Draft draft;
    StringMap variables; /* name to term */
    Arena names;
    ARRAY(uint16_t) bound_in;   /* for each variable, the scope that binds it; 0 for none */
    ARRAY(Place) places;        /* of each condition */
    ARRAY(Place) action_places; /* of each action */
} Compiler;

PRINTF_LIKE(4, 0)
static void describe(const Compiler *compiler, Error *error, Place place, const char *format,
                     va_list arguments) {
    Text cause = {0};
    text_vaddf(&cause, format, arguments);
    const Production *production = compiler->production;
    place = place.line ? place : production->place;
    error_at(error, ERROR_INPUT, production->file, place.line, place.column, "%s in rule %s",
             text_string(&cause), production->name);
    text_free(&cause);
}

PRINTF_LIKE(3, 4) static bool fail(const Compiler *compiler, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    describe(compiler, compiler->error, place, format, arguments);
    va_end(arguments);
    return false;
}

PRINTF_LIKE(3, 4) static void warn(const Compiler *compiler, Place place, const char *format, ...) {
    Error warning;
    va_list arguments;
    va_start(arguments, format);
    describe(compiler, &warning, place, format, arguments);
    va_end(arguments);
    compiler->context->warn(compiler->context->context, &warning);
}

static Term variable_named(Compiler *compiler, const char *name) {
    size_t term = 0;
    if (!string_map_get(&compiler->variables, name, &term)) {
        char letter = isalpha((unsigned char)name[0]) ? (char)toupper((unsigned char)name[0]) : 'I';
        term = draft_new_variable(&compiler->draft, name, letter);
        string_map_put(&compiler->variables, name, term);
        ARRAY_PUSH(compiler->bound_in, 0);
    }
    return (Term)term;
}

static Term fresh_variable(Compiler *compiler) {
    const char *name = NULL;
    for (size_t n = compiler->draft.variables.count;
         !name || string_map_get(&compiler->variables, name, NULL); n++) {
        name = arena_format(&compiler->names, "v**%zu", n);
    }
    return variable_named(compiler, name);
}

static Term term_of(Compiler *compiler, Value value) {
    if (value.kind == VALUE_VARIABLE) {
        return variable_named(compiler, value.string);
    }
    return symbols_pin(compiler->context->symbols,
                       symbols_intern(compiler->context->symbols, value));
}

static const char *name_of(const Compiler *compiler, Term variable) {
    return compiler->draft.variables.items[symbol_index(variable)].name;
}

static bool is_unbound(const Compiler *compiler, Term term) {
    return symbol_is_variable(term) && !term_is_call(term) &&
           !compiler->bound_in.items[symbol_index(term)];
}

static void bind(Compiler *compiler, Term term, uint16_t scope) {
    if (is_unbound(compiler, term)) {
        compiler->bound_in.items[symbol_index(term)] = scope;
    }
}

static void bind_equalities(Compiler *compiler, const SyntaxCondition *condition, uint16_t scope) {
    for (int field = 0; field < FIELD_COUNT; field++) {
        for (const SyntaxTest *test = condition->tests[field]; test; test = test->next) {
            if (test->kind == TEST_EQUAL) {
                bind(compiler, term_of(compiler, test->value), scope);
            }
        }
    }
}

static void close_scope(Compiler *compiler, uint16_t scope) {
    for (size_t i = 0; i < compiler->bound_in.count; i++) {
        if (compiler->bound_in.items[i] == scope) {
            compiler->bound_in.items[i] = 0;
        }
    }
}

/* A field's own term is its first variable or, failing that, its first constant. */
static const SyntaxTest *main_equality(const SyntaxTest *tests) {
    const SyntaxTest *constant = NULL;
    for (const SyntaxTest *test = tests; test; test = test->next) {
        if (test->kind == TEST_EQUAL && test->value.kind == VALUE_VARIABLE) {
            return test;
        }
        constant = !constant && test->kind == TEST_EQUAL ? test : constant;
    }
    return constant;
}

static bool compile_test(Compiler *compiler, const SyntaxTest *test, WmeField field, bool negated) {
    Test compiled = {.kind = test->kind, .field = field};
    if (test->kind == TEST_ONE_OF) {
        for (size_t i = 0; i < test->alternative_count; i++) {
            compiled.operand = term_of(compiler, test->alternatives[i]);
            compiled.continues = i + 1 < test->alternative_count;
            ARRAY_PUSH(compiler->draft.tests, compiled);
        }
        return test->alternative_count > 0 || fail(compiler, test->place, "a disjunction is empty");
    }
    compiled.operand = test->kind == TEST_STATE ? NO_SYMBOL : term_of(compiler, test->value);
    if (!is_unbound(compiler, compiled.operand)) {
        ARRAY_PUSH(compiler->draft.tests, compiled);
    } else if (negated) {
        return fail(compiler, test->place, "<%s> is compared inside a negation but never bound",
                    test->value.string);
    } else {
        warn(compiler, test->place, "<%s> is compared but never bound, so the test is left out,",
             test->value.string);
    }
    return true;
}

static bool compile_fields(Compiler *compiler, const SyntaxCondition *syntax, size_t index,
                           uint16_t scope) {
    for (int field = 0; field < FIELD_COUNT; field++) {
        const SyntaxTest *main = main_equality(syntax->tests[field]);
        Term term = main ? term_of(compiler, main->value) : fresh_variable(compiler);
        compiler->draft.conditions.items[index].terms[field] = term;
        for (const SyntaxTest *test = syntax->tests[field]; test; test = test->next) {
            if (test->kind == TEST_STATE && scope == 1 && symbol_is_variable(term)) {
                compiler->draft.variables.items[symbol_index(term)].is_state = true;
            } else if (test != main &&
                       !compile_test(compiler, test, field, syntax->kind == CONDITION_NEGATED)) {
                return false;
            }
        }
    }
    Condition *condition = &compiler->draft.conditions.items[index];
    condition->test_count = (uint32_t)compiler->draft.tests.count - condition->first_test;
    return true;
}

static bool compile_conditions(Compiler *compiler, const SyntaxCondition *first, uint16_t scope);

static bool compile_condition(Compiler *compiler, const SyntaxCondition *syntax, uint16_t scope) {
    Draft *draft = &compiler->draft;
    size_t index = draft->conditions.count;
    if (index == MAX_CONDITIONS) {
        return fail(compiler, syntax->place, "the limit of %d conditions is exceeded",
                    MAX_CONDITIONS);
    }
    ARRAY_PUSH(draft->conditions, (Condition){.kind = syntax->kind,
                                              .acceptable = syntax->acceptable,
                                              .first_test = (uint32_t)draft->tests.count});
    ARRAY_PUSH(compiler->places, syntax->place);
    if (syntax->kind == CONDITION_POSITIVE) {
        return compile_fields(compiler, syntax, index, scope);
    }
    bool compiled = false;
    if (syntax->kind == CONDITION_NEGATED) {
        bind_equalities(compiler, syntax, scope + 1);
        compiled = compile_fields(compiler, syntax, index, scope + 1);
    } else {
        compiled = compile_conditions(compiler, syntax->negated, scope + 1);
        draft->conditions.items[index].members = (uint32_t)(draft->conditions.count - index - 1);
    }
    close_scope(compiler, scope + 1);
    return compiled;
}

static bool compile_conditions(Compiler *compiler, const SyntaxCondition *first, uint16_t scope) {
    bool any_positive = false;
    for (const SyntaxCondition *condition = first; condition; condition = condition->next) {
        if (condition->kind == CONDITION_POSITIVE) {
            bind_equalities(compiler, condition, scope);
            any_positive = true;
        }
    }
    if (scope == 1 && !any_positive) {
        return fail(compiler, compiler->production->place,
                    "a positive condition, such as (state <s> ^type state), is missing");
    }
    for (const SyntaxCondition *condition = first; condition; condition = condition->next) {
        if (!compile_condition(compiler, condition, scope)) {
            return false;
        }
    }
    return true;
}

/* The last of that name, so that a new built-in function never displaces a host program's. */
static bool find_function(Compiler *compiler, const char *name, Place place, uint32_t *number,
                          Signature *signature) {
    const CompileContext *context = compiler->context;
    bool found = false;
    for (uint32_t i = 0; context->function(context->context, i, signature); i++) {
        if (strcmp(signature->name, name) == 0) {
            *number = i;
            found = true;
        }
    }
    if (found) {
        return context->function(context->context, *number, signature);
    }
    Suggestion suggestion = {.typed = name};
    for (uint32_t i = 0; context->function(context->context, i, signature); i++) {
        suggestion_offer(&suggestion, signature->name);
    }
    return suggestion.best ? fail(compiler, place, "no function named %s (did you mean %s?)", name,
                                  suggestion.best)
                           : fail(compiler, place, "no function named %s", name);
}

static bool check_call(Compiler *compiler, const SyntaxExpression *call, Signature signature,
                       int count, bool needs_value) {
    int fewest = signature.fewest_arguments;
    int most = signature.most_arguments;
    if (needs_value && !signature.has_value) {
        return fail(compiler, call->place, "%s has no value, but is used as one", call->function);
    }
    if (count >= fewest && (most == ANY_NUMBER_OF_ARGUMENTS || count <= most)) {
        return true;
    }
    int bound = count < fewest ? fewest : most;
    const char *relation = count < fewest ? "at least " : "at most ";
    return fail(compiler, call->place, "%s takes %s%d argument%s, not %d,", call->function,
                fewest == most ? "" : relation, bound, plural_ending(bound), count);
}

static bool compile_expression(Compiler *compiler, const SyntaxExpression *expression,
                               bool needs_value, Term *term) {
    if (!expression || !expression->function) {
        *term = expression ? term_of(compiler, expression->value) : NO_SYMBOL;
        return true;
    }
    int count = 0;
    for (const SyntaxExpression *argument = expression->arguments; argument;
         argument = argument->next) {
        count++;
    }
    uint32_t function = 0;
    Signature signature;
    if (!find_function(compiler, expression->function, expression->place, &function, &signature) ||
        !check_call(compiler, expression, signature, count, needs_value)) {
        return false;
    }
    size_t at = compiler->draft.arguments.count;
    *term = draft_new_call(&compiler->draft, function, (uint32_t)count, expression->place);
    for (const SyntaxExpression *argument = expression->arguments; argument;
         argument = argument->next) {
        Term compiled = NO_SYMBOL;
        if (!compile_expression(compiler, argument, true, &compiled)) {
            return false;
        }
        compiler->draft.arguments.items[at++] = compiled;
    }
    return true;
}

static bool compile_action(Compiler *compiler, const SyntaxAction *syntax) {
    Action action = {.preference = syntax->id ? syntax->preference : PREFERENCE_ACCEPTABLE};
    if (!compile_expression(compiler, syntax->id, true, &action.id) ||
        !compile_expression(compiler, syntax->attribute, true, &action.attribute) ||
        !compile_expression(compiler, syntax->value, syntax->id != NULL, &action.value) ||
        !compile_expression(compiler, syntax->referent, true, &action.referent)) {
        return false;
    }
    if (action.preference != PREFERENCE_ACCEPTABLE && action.preference != PREFERENCE_REJECT &&
        action.attribute != SYMBOL_OPERATOR && !symbol_is_variable(action.attribute)) {
        warn(compiler, syntax->place,
             "only ^operator takes preferences other than + and -, so this is read as +");
        action.preference = PREFERENCE_ACCEPTABLE;
        action.referent = NO_SYMBOL;
    }
    ARRAY_PUSH(compiler->draft.actions, action);
    ARRAY_PUSH(compiler->action_places, syntax->place);
    return true;
}

/* Returns an argument of the call, at any depth, that is not bound; NO_SYMBOL if all are. */
static Term unbound_argument(const Compiler *compiler, Term term) {
    if (!term_is_call(term)) {
        return NO_SYMBOL;
    }
    const Call *call = &compiler->draft.calls.items[call_index(term)];
    for (uint32_t i = 0; i < call->argument_count; i++) {
        Term argument = compiler->draft.arguments.items[call->first_argument + i];
        Term unbound =
            is_unbound(compiler, argument) ? argument : unbound_argument(compiler, argument);
        if (unbound) {
            return unbound;
        }
    }
    return NO_SYMBOL;
}

static Term awaited_variable(const Compiler *compiler, const Action *action) {
    Term awaited = is_unbound(compiler, action->id) ? action->id
                                                    : unbound_argument(compiler, action->attribute);
    awaited = awaited ? awaited : unbound_argument(compiler, action->value);
    return awaited ? awaited : unbound_argument(compiler, action->referent);
}

static bool is_accepted_somewhere(const Compiler *compiler, Term value) {
    for (size_t i = 0; i < compiler->draft.actions.count; i++) {
        const Action *action = &compiler->draft.actions.items[i];
        if (action->value == value && action->id && action->preference != PREFERENCE_REJECT) {
            return true;
        }
    }
    return false;
}

static void warn_of_vain_rejects(const Compiler *compiler) {
    for (size_t i = 0; i < compiler->draft.actions.count; i++) {
        const Action *action = &compiler->draft.actions.items[i];
        if (action->preference == PREFERENCE_REJECT && is_unbound(compiler, action->value) &&
            !is_accepted_somewhere(compiler, action->value)) {
            warn(compiler, compiler->action_places.items[i],
                 "nothing binds <%s>, so rejecting it removes nothing,",
                 name_of(compiler, action->value));
        }
    }
}

/* Puts each action after those that link the objects it uses, otherwise keeping their order. */
static bool order_actions(Compiler *compiler) {
    Action *actions = compiler->draft.actions.items;
    Place *places = compiler->action_places.items;
    size_t count = compiler->draft.actions.count;
    for (size_t placed = 0; placed < count; placed++) {
        size_t next = placed;
        while (next < count && awaited_variable(compiler, &actions[next])) {
            next++;
        }
        if (next == count) {
            return fail(compiler, places[placed],
                        "<%s> is neither bound by a condition nor linked by an action",
                        name_of(compiler, awaited_variable(compiler, &actions[placed])));
        }
        Action action = actions[next];
        memmove(&actions[placed + 1], &actions[placed], (next - placed) * sizeof *actions);
        memmove(&places[placed + 1], &places[placed], (next - placed) * sizeof *places);
        actions[placed] = action;
        bind(compiler, action.attribute, 1);
        bind(compiler, action.value, 1);
        bind(compiler, action.referent, 1);
    }
    return true;
}

/* Returns whether all are linked to a state. */
static bool order_conditions(Compiler *compiler) {
    Ordering ordering = {compiler->context->multi_attributes,
                         compiler->production->kind == RULE_CHUNK};
    long unlinked = draft_reorder(&compiler->draft, ordering);
    if (unlinked >= 0) {
        warn(compiler, compiler->places.items[unlinked],
             "<%s> is not a state and is not linked to one, so it matches any object,",
             name_of(compiler, compiler->draft.conditions.items[unlinked].terms[FIELD_ID]));
    }
    return unlinked < 0;
}

static Rule *compile(Compiler *compiler) {
    const Production *production = compiler->production;
    if (!compile_conditions(compiler, production->conditions, 1)) {
        return NULL;
    }
    for (const SyntaxAction *action = production->actions; action; action = action->next) {
        if (!compile_action(compiler, action)) {
            return NULL;
        }
    }
    warn_of_vain_rejects(compiler);
    if (!order_actions(compiler)) {
        return NULL;
    }
    bool linked = order_conditions(compiler);
    RuleHeading heading = {
        .name = production->name,
        .documentation = production->documentation,
        .file = production->file,
        .source_name = term_of(compiler, (Value){.kind = VALUE_STRING, .string = production->name}),
        .line = production->place.line,
        .kind = production->kind == RULE_JUSTIFICATION ? RULE_USER : production->kind,
        .support = production->support,
        .interrupts = production->interrupts,
        .has_unlinked_condition = !linked,
        .is_template = production->is_template,
    };
    return rule_freeze(&compiler->draft, &heading, compiler->context->symbols);
}

Rule *rule_compile(const Production *production, const CompileContext *context, Error *error) {
    Compiler compiler = {.production = production, .context = context, .error = error};
    Rule *rule = compile(&compiler);
    draft_free(&compiler.draft);
    string_map_free(&compiler.variables);
    arena_free(&compiler.names);
    ARRAY_FREE(compiler.bound_in);
    ARRAY_FREE(compiler.places);
    ARRAY_FREE(compiler.action_places);
    return rule;
}
