#include "engine/rules/rule.h"

#include "base/hash.h"

#include <string.h>

#define UNNUMBERED UINT32_MAX

Term draft_new_variable(Draft *draft, const char *name, char letter) {
    ARRAY_PUSH(draft->variables, (DraftVariable){name, letter, false, UNNUMBERED});
    return VARIABLE_SYMBOL(draft->variables.count - 1);
}

Term draft_new_call(Draft *draft, uint32_t function, uint32_t argument_count, Place place) {
    ARRAY_PUSH(draft->calls,
               (Call){function, (uint32_t)draft->arguments.count, argument_count, place});
    for (uint32_t i = 0; i < argument_count; i++) {
        ARRAY_PUSH(draft->arguments, NO_SYMBOL);
    }
    return CALL_TERM(draft->calls.count - 1);
}

void draft_clear(Draft *draft) {
    draft->conditions.count = draft->tests.count = draft->actions.count = draft->calls.count = 0;
    draft->arguments.count = draft->variables.count = draft->order.count = 0;
}

void draft_free(Draft *draft) {
    ARRAY_FREE(draft->conditions);
    ARRAY_FREE(draft->tests);
    ARRAY_FREE(draft->actions);
    ARRAY_FREE(draft->calls);
    ARRAY_FREE(draft->arguments);
    ARRAY_FREE(draft->variables);
    ARRAY_FREE(draft->order);
}

/* A rule's block while it is being filled. */
typedef struct {
    Draft *draft;
    Rule *rule;
    char *unused; /* the rest of the block */
    Binding *bindings;
    char *letters;
} Freezer;

static void *carve(Freezer *freezer, size_t bytes) {
    freezer->unused += bytes;
    return freezer->unused - bytes;
}

static const char *carve_string(Freezer *freezer, const char *string) {
    size_t bytes = string ? strlen(string) + 1 : 0;
    return string ? memcpy(carve(freezer, bytes), string, bytes) : NULL;
}

static size_t string_bytes(const char *string) {
    return string ? strlen(string) + 1 : 0;
}

static size_t most_tests(const Draft *draft) {
    size_t count = draft->tests.count;
    for (size_t i = 0; i < draft->variables.count; i++) {
        count += draft->variables.items[i].is_state;
    }
    return count;
}

static size_t block_bytes(const Draft *draft, const RuleHeading *heading) {
    size_t bytes = sizeof(Rule) + draft->order.count * sizeof(Condition) +
                   most_tests(draft) * sizeof(Test) + draft->actions.count * sizeof(Action) +
                   draft->calls.count * sizeof(Call) + draft->arguments.count * sizeof(Term) +
                   draft->variables.count * (sizeof(Binding) + 1);
    for (size_t i = 0; i < draft->variables.count; i++) {
        bytes += string_bytes(draft->variables.items[i].name);
    }
    return bytes + string_bytes(heading->name) + string_bytes(heading->documentation) +
           string_bytes(heading->file) + string_bytes(heading->built_from) +
           string_bytes(heading->dropped);
}

static Term renumber(Freezer *freezer, Term term) {
    if (!symbol_is_variable(term) || term_is_call(term)) {
        return term;
    }
    DraftVariable *variable = &freezer->draft->variables.items[symbol_index(term)];
    if (variable->final_number == UNNUMBERED) {
        variable->final_number = freezer->rule->variable_count++;
        freezer->letters[variable->final_number] = variable->letter;
    }
    return VARIABLE_SYMBOL(variable->final_number);
}

static void bind(Freezer *freezer, Term term, uint32_t field) {
    Rule *rule = freezer->rule;
    renumber(freezer, term);
    if (rule->variable_count > rule->bound_count) {
        freezer->bindings[rule->bound_count++] =
            (Binding){(uint16_t)rule->positive_count, (uint16_t)field};
    }
}

static void bind_positive_conditions(Freezer *freezer) {
    const Draft *draft = freezer->draft;
    Rule *rule = freezer->rule;
    for (size_t i = 0; i < draft->order.count; i++) {
        const Condition *condition = &draft->conditions.items[draft->order.items[i]];
        if (condition->kind != CONDITION_POSITIVE) {
            rule->has_negation = true;
            i += condition->members;
            continue;
        }
        for (uint32_t field = 0; field < FIELD_COUNT; field++) {
            bind(freezer, condition->terms[field], field);
        }
        for (uint32_t t = 0; t < condition->test_count; t++) {
            const Test *test = &draft->tests.items[condition->first_test + t];
            if (test->kind == TEST_EQUAL) {
                bind(freezer, test->operand, test->field);
            }
        }
        Term attribute = condition->terms[FIELD_ATTRIBUTE];
        rule->may_test_operator |= !condition->acceptable &&
                                   (attribute == SYMBOL_OPERATOR || symbol_is_variable(attribute));
        rule->positive_count++;
    }
}

/* Whether the nth positive condition is the first to mention its object, which is a state. */
static bool is_root_state(const Freezer *freezer, const Condition *condition, uint32_t position) {
    if (condition->kind != CONDITION_POSITIVE || !symbol_is_variable(condition->terms[FIELD_ID])) {
        return false;
    }
    const DraftVariable *id =
        &freezer->draft->variables.items[symbol_index(condition->terms[FIELD_ID])];
    return id->is_state && freezer->bindings[id->final_number].position == position;
}

static void copy_conditions(Freezer *freezer, Condition *conditions, Test *tests) {
    const Draft *draft = freezer->draft;
    Rule *rule = freezer->rule;
    uint32_t position = 0;
    size_t top_level = 0; /* the next condition that is no conjunction's member */
    for (size_t i = 0; i < draft->order.count; i++) {
        const Condition *from = &draft->conditions.items[draft->order.items[i]];
        Condition *to = &conditions[rule->condition_count++];
        *to = *from;
        to->first_test = rule->test_count;
        if (i >= top_level && is_root_state(freezer, from, position)) {
            tests[rule->test_count++] = (Test){.kind = TEST_STATE};
            to->test_count++;
        }
        if (i >= top_level) {
            position += from->kind == CONDITION_POSITIVE;
            top_level = i + 1 + from->members;
        }
        for (uint32_t field = 0; field < FIELD_COUNT; field++) {
            to->terms[field] = renumber(freezer, from->terms[field]);
        }
        for (uint32_t t = 0; t < from->test_count; t++) {
            Test test = draft->tests.items[from->first_test + t];
            test.operand = renumber(freezer, test.operand);
            tests[rule->test_count++] = test;
        }
    }
}

static void copy_actions(Freezer *freezer, Action *actions, Call *calls, Term *arguments) {
    const Draft *draft = freezer->draft;
    Rule *rule = freezer->rule;
    for (size_t i = 0; i < draft->actions.count; i++) {
        Action action = draft->actions.items[i];
        action.id = renumber(freezer, action.id);
        action.attribute = renumber(freezer, action.attribute);
        action.value = renumber(freezer, action.value);
        action.referent = renumber(freezer, action.referent);
        actions[rule->action_count++] = action;
    }
    for (size_t i = 0; i < draft->calls.count; i++) {
        calls[rule->call_count++] = draft->calls.items[i];
    }
    for (size_t i = 0; i < draft->arguments.count; i++) {
        arguments[rule->argument_count++] = renumber(freezer, draft->arguments.items[i]);
    }
}

static void copy_variable_names(Freezer *freezer) {
    const Draft *draft = freezer->draft;
    if (draft->variables.count == 0 || !draft->variables.items[0].name) {
        return;
    }
    const char **names = NEW_ARRAY(const char *, draft->variables.count);
    for (size_t i = 0; i < draft->variables.count; i++) {
        if (draft->variables.items[i].final_number != UNNUMBERED) {
            names[draft->variables.items[i].final_number] = draft->variables.items[i].name;
        }
    }
    freezer->rule->variable_names = freezer->unused;
    for (uint32_t i = 0; i < freezer->rule->variable_count; i++) {
        carve_string(freezer, names[i]);
    }
    free(names);
}

/* Conditions and actions are made of 32-bit words with no padding. */
static uint64_t hash_array(uint64_t hash, const void *array, size_t bytes) {
    for (size_t at = 0; at < bytes; at += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, (const char *)array + at, sizeof word);
        hash = (hash + word) * 0x9E3779B97F4A7C15U + (hash >> 29);
    }
    return hash;
}

static Action without_value(Action action) {
    action.referent = NO_SYMBOL;
    return action;
}

/* A tuned rule's value changes only the low half, which no table hashes on. */
static uint64_t fingerprint(const Rule *rule) {
    uint64_t hash = hash_array(0, rule->conditions, rule->condition_count * sizeof(Condition));
    hash = hash_array(hash, rule->tests, rule->test_count * sizeof(Test));
    if (rule->is_tuned) {
        Action action = without_value(rule->actions[0]);
        return hash_mix(hash_array(hash, &action, sizeof action)) ^ rule->actions[0].referent;
    }
    hash = hash_array(hash, rule->actions, rule->action_count * sizeof(Action));
    for (uint32_t i = 0; i < rule->call_count; i++) {
        hash = hash_array(hash, &rule->calls[i].function, sizeof(uint32_t));
    }
    return hash_mix(hash_array(hash, rule->arguments, rule->argument_count * sizeof(Term)));
}

static bool is_tuned(const Rule *rule, const SymbolTable *symbols) {
    const Action *action = rule->actions;
    return rule->action_count == 1 && action->preference == PREFERENCE_INDIFFERENT_TO &&
           !symbol_is_variable(action->referent) && symbols_is_number(symbols, action->referent) &&
           rule->heading.kind != RULE_JUSTIFICATION && !rule->heading.is_template;
}

Rule *rule_freeze(Draft *draft, const RuleHeading *heading, const SymbolTable *symbols) {
    size_t bytes = block_bytes(draft, heading);
    Rule *rule = alloc_resize(NULL, bytes, 1);
    *rule = (Rule){.owners = 1, .bytes = (uint32_t)bytes, .heading = *heading};
    Freezer freezer = {.draft = draft, .rule = rule, .unused = (char *)(rule + 1)};
    Condition *conditions = carve(&freezer, draft->order.count * sizeof(Condition));
    Test *tests = carve(&freezer, most_tests(draft) * sizeof(Test));
    Action *actions = carve(&freezer, draft->actions.count * sizeof(Action));
    Call *calls = carve(&freezer, draft->calls.count * sizeof(Call));
    Term *arguments = carve(&freezer, draft->arguments.count * sizeof(Term));
    rule->bindings = freezer.bindings = carve(&freezer, draft->variables.count * sizeof(Binding));
    rule->letters = freezer.letters = carve(&freezer, draft->variables.count);
    rule->conditions = conditions;
    rule->tests = tests;
    rule->actions = actions;
    rule->calls = calls;
    rule->arguments = arguments;

    for (size_t i = 0; i < draft->variables.count; i++) {
        draft->variables.items[i].final_number = UNNUMBERED;
    }
    bind_positive_conditions(&freezer);
    copy_conditions(&freezer, conditions, tests);
    copy_actions(&freezer, actions, calls, arguments);
    copy_variable_names(&freezer);
    rule->heading.name = carve_string(&freezer, heading->name);
    rule->heading.documentation = carve_string(&freezer, heading->documentation);
    rule->heading.file = carve_string(&freezer, heading->file);
    rule->heading.built_from = carve_string(&freezer, heading->built_from);
    rule->heading.dropped = carve_string(&freezer, heading->dropped);
    rule->is_tuned = is_tuned(rule, symbols);
    rule->fingerprint = heading->kind == RULE_JUSTIFICATION ? 0 : fingerprint(rule);
    return rule;
}

void rule_share(Rule *rule) {
    atomic_fetch_add_explicit(&rule->owners, 1, memory_order_relaxed);
}

void rule_release(Rule *rule) {
    if (rule && atomic_fetch_sub_explicit(&rule->owners, 1, memory_order_acq_rel) == 1) {
        free(rule);
    }
}

#define SAME_ARRAY(name, count)                                                                    \
    (a->count == b->count && memcmp(a->name, b->name, a->count * sizeof *a->name) == 0)

bool rules_equivalent(const Rule *a, const Rule *b, bool any_value) {
    if (any_value && a->is_tuned && b->is_tuned) {
        Action actions[] = {without_value(a->actions[0]), without_value(b->actions[0])};
        return a->fingerprint >> 32 == b->fingerprint >> 32 &&
               SAME_ARRAY(conditions, condition_count) && SAME_ARRAY(tests, test_count) &&
               memcmp(&actions[0], &actions[1], sizeof(Action)) == 0;
    }
    bool same = a->heading.is_template == b->heading.is_template &&
                a->fingerprint == b->fingerprint && a->call_count == b->call_count &&
                SAME_ARRAY(conditions, condition_count) && SAME_ARRAY(tests, test_count) &&
                SAME_ARRAY(actions, action_count) && SAME_ARRAY(arguments, argument_count);
    for (uint32_t i = 0; same && i < a->call_count; i++) {
        same = a->calls[i].function == b->calls[i].function &&
               a->calls[i].argument_count == b->calls[i].argument_count;
    }
    return same;
}
