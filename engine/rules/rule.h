/* A compiled rule: flat arrays in one immutable block, shared by an agent and its clones.
 *
 * A term is a symbol that may also be a variable or, in an action, a call. Variables are numbered
 * in order of appearance, those that positive conditions bind first, so two rules that differ only
 * in their names have equal arrays. Rules are written as a Draft, ordered, and then frozen. */
#ifndef SUBTOWER_RULES_RULE_H
#define SUBTOWER_RULES_RULE_H

#include "base/array.h"
#include "engine/rules/symbol_table.h"
#include "engine/syntax/production.h"

#include <stdatomic.h>

/* Matching recurses once for each condition, and ordering is quadratic in them. */
enum { MAX_CONDITIONS = 4000 };

typedef Symbol Term;

enum { FIRST_CALL_NUMBER = 1 << 28 };
#define CALL_TERM(index) VARIABLE_SYMBOL(FIRST_CALL_NUMBER + (index))

static inline bool term_is_call(Term term) {
    return symbol_is_variable(term) && symbol_index(term) >= FIRST_CALL_NUMBER;
}

static inline uint32_t call_index(Term term) {
    return symbol_index(term) - FIRST_CALL_NUMBER;
}

/* A disjunction is a run of TEST_ONE_OF, each but the last with `continues` set.
 * TEST_EQUAL with a variable that is not yet bound binds it. */
typedef struct {
    uint8_t kind, field; /* a TestKind, a WmeField */
    uint16_t continues;
    Term operand;
} Test;

/* The members of a negated conjunction, nested ones included, follow it in the array. */
typedef struct {
    Term terms[FIELD_COUNT];
    uint16_t kind, acceptable; /* a ConditionKind, a bool */
    uint32_t first_test, test_count;
    uint32_t members;
} Condition;

/* An action with no `id` only makes the call in `value`. */
typedef struct {
    Term id, attribute, value, referent;
    uint32_t preference; /* a PreferenceKind */
} Action;

typedef struct {
    uint32_t function;
    uint32_t first_argument, argument_count;
    Place place;
} Call;

/* Where a variable gets its value: a field of the element that the nth positive condition matched.
 */
typedef struct {
    uint16_t position, field;
} Binding;

/* All about a rule that does not affect what it matches and makes. */
typedef struct {
    const char *name, *documentation, *file, *built_from, *dropped;
    Symbol source_name; /* the name of the written rule that a learned one descends from */
    int line;
    uint8_t kind, support; /* a RuleKind, a DeclaredSupport */
    bool interrupts, is_template, has_unlinked_condition;
} RuleHeading;

typedef struct {
    atomic_uint owners;
    uint32_t bytes;
    RuleHeading heading;
    uint64_t fingerprint; /* equal for equivalent rules; a justification's is set by its maker */
    uint32_t condition_count, test_count, action_count, call_count, argument_count;
    uint32_t variable_count, bound_count; /* the first bound_count variables have a Binding */
    uint32_t positive_count;              /* of top-level conditions */
    bool has_negation, may_test_operator;
    bool is_tuned; /* its one action is a numeric preference with a constant, which reward may tune
                    */
    const Condition *conditions;
    const Test *tests;
    const Action *actions;
    const Call *calls;
    const Term *arguments;
    const Binding *bindings;
    const char *letters;        /* for each variable, that of the identifiers it makes */
    const char *variable_names; /* one terminated string after another; null in a learned rule */
} Rule;

typedef struct {
    const char *name; /* or null */
    char letter;
    /* As in Soar, this is tested only if no other condition leads to the object. */
    bool is_state;
    uint32_t final_number; /* used while freezing */
} DraftVariable;

/* A rule being written. Its conditions are matched in the order of `order`, which lists indices
 * into `conditions` and keeps each conjunction's members together. A zeroed draft is empty. */
typedef struct {
    ARRAY(Condition) conditions;
    ARRAY(Test) tests;
    ARRAY(Action) actions;
    ARRAY(Call) calls;
    ARRAY(Term) arguments;
    ARRAY(DraftVariable) variables;
    IndexList order;
} Draft;

Term draft_new_variable(Draft *draft, const char *name, char letter);

/* Adds a call and room for its arguments, which the caller fills in. */
Term draft_new_call(Draft *draft, uint32_t function, uint32_t argument_count, Place place);
void draft_clear(Draft *draft);
void draft_free(Draft *draft);

/* Returns a rule with one owner. The heading's strings are copied. */
Rule *rule_freeze(Draft *draft, const RuleHeading *heading, const SymbolTable *symbols);

void rule_share(Rule *rule);
void rule_release(Rule *rule);

/* Whether two rules match and make the same; with `any_value`, but for a tuned rule's value. */
bool rules_equivalent(const Rule *a, const Rule *b, bool any_value);

/* Calls `visit` on every term of the rule, and on NO_SYMBOL for those that are missing. */
static inline void rule_visit_terms(const Rule *rule, void (*visit)(void *context, Term term),
                                    void *context) {
    for (uint32_t i = 0; i < rule->condition_count; i++) {
        for (int field = 0; field < FIELD_COUNT; field++) {
            visit(context, rule->conditions[i].terms[field]);
        }
    }
    for (uint32_t i = 0; i < rule->test_count; i++) {
        visit(context, rule->tests[i].operand);
    }
    for (uint32_t i = 0; i < rule->action_count; i++) {
        visit(context, rule->actions[i].id);
        visit(context, rule->actions[i].attribute);
        visit(context, rule->actions[i].value);
        visit(context, rule->actions[i].referent);
    }
    for (uint32_t i = 0; i < rule->argument_count; i++) {
        visit(context, rule->arguments[i]);
    }
}

/* The index of the condition after this one and its members. */
static inline uint32_t condition_after(const Condition *conditions, uint32_t index) {
    return index + 1 + conditions[index].members;
}

#endif
