/* The syntax tree of a production: what the parser makes, the engine compiles, and the printer
 * writes. All shorthand is gone: every condition and action has one identifier, attribute and
 * value. Dot paths and structured values have become fresh variables. A tree lives in an arena. */
#ifndef SUBTOWER_SYNTAX_PRODUCTION_H
#define SUBTOWER_SYNTAX_PRODUCTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Code that walks a tree may recurse, because no tree is nested more deeply than this. */
enum { MAX_NESTING = 200 };

typedef struct {
    int line, column; /* from 1; 0 in a learned rule */
} Place;

typedef enum {
    VALUE_STRING,
    VALUE_INTEGER,
    VALUE_FLOAT,
    VALUE_IDENTIFIER,
    VALUE_VARIABLE
} ValueKind;

/* The parser makes no identifiers; they appear in justifications and working memory. */
typedef struct {
    ValueKind kind;
    char letter; /* of an identifier, whose number is `integer` */
    union {
        const char *string; /* also a variable's name, without its angle brackets */
        int64_t integer;
        double real;
    };
} Value;

typedef enum {
    TEST_EQUAL,
    TEST_NOT_EQUAL,
    TEST_LESS,
    TEST_GREATER,
    TEST_LESS_OR_EQUAL,
    TEST_GREATER_OR_EQUAL,
    TEST_SAME_TYPE,
    TEST_SAME_OBJECT,  /* @ <x>: both are linked to one object of semantic memory */
    TEST_OTHER_OBJECT, /* !@ <x> */
    TEST_LINKED,       /* @+; its value, and the next one's, is an unused 0 */
    TEST_UNLINKED,     /* @- */
    TEST_ONE_OF,       /* << a b c >> */
    TEST_STATE,        /* the keyword `state` (or `impasse`); it has no value */
    TEST_LITERAL,      /* $$ <x>: always holds, and keeps the variable's value constant in chunks */
} TestKind;

static inline bool test_is_of_links(TestKind kind) {
    return kind >= TEST_SAME_OBJECT && kind <= TEST_UNLINKED;
}

typedef struct SyntaxTest {
    TestKind kind;
    Value value;
    const Value *alternatives; /* of TEST_ONE_OF */
    size_t alternative_count;
    Place place;
    struct SyntaxTest *next; /* the tests of one field must all hold */
} SyntaxTest;

typedef enum { FIELD_ID, FIELD_ATTRIBUTE, FIELD_VALUE, FIELD_COUNT } WmeField;

typedef enum { CONDITION_POSITIVE, CONDITION_NEGATED, CONDITION_NEGATED_CONJUNCTION } ConditionKind;

typedef struct SyntaxCondition {
    ConditionKind kind;
    SyntaxTest *tests[FIELD_COUNT];  /* a field may have no tests, or no TEST_EQUAL */
    bool acceptable;                 /* ends in + */
    struct SyntaxCondition *negated; /* the members of a negated conjunction */
    Place place;
    struct SyntaxCondition *next;
} SyntaxCondition;

/* A value, or a call if `function` is set. */
typedef struct SyntaxExpression {
    Value value;
    const char *function;
    struct SyntaxExpression *arguments;
    Place place;
    struct SyntaxExpression *next; /* the following argument */
} SyntaxExpression;

/* Those from PREFERENCE_BETTER on have a referent. `= x` is always parsed as
 * PREFERENCE_INDIFFERENT_TO; it is a numeric preference if x is a number when the rule fires. */
typedef enum {
    PREFERENCE_ACCEPTABLE,
    PREFERENCE_REQUIRE,
    PREFERENCE_REJECT,
    PREFERENCE_PROHIBIT,
    PREFERENCE_BEST,
    PREFERENCE_WORST,
    PREFERENCE_INDIFFERENT,
    PREFERENCE_BETTER,
    PREFERENCE_WORSE,
    PREFERENCE_INDIFFERENT_TO,
} PreferenceKind;

/* Makes one preference or, if `id` is null, only makes the call in `value`. */
typedef struct SyntaxAction {
    SyntaxExpression *id, *attribute, *value, *referent;
    PreferenceKind preference;
    Place place;
    struct SyntaxAction *next;
} SyntaxAction;

typedef enum { RULE_USER, RULE_DEFAULT, RULE_CHUNK, RULE_JUSTIFICATION } RuleKind;
typedef enum { SUPPORT_UNDECLARED, SUPPORT_I, SUPPORT_O } DeclaredSupport;

typedef struct {
    const char *name;
    const char *documentation; /* or null */
    RuleKind kind;
    DeclaredSupport support;
    bool interrupts;  /* :interrupt */
    bool is_template; /* :template */
    SyntaxCondition *conditions;
    SyntaxAction *actions;
    const char *file; /* or null */
    Place place;
} Production;

static inline bool value_is(Value value, const char *string) {
    return value.kind == VALUE_STRING && strcmp(value.string, string) == 0;
}

static inline bool expression_is(const SyntaxExpression *expression, const char *string) {
    return !expression->function && value_is(expression->value, string);
}

/* The first test of the field that demands equality, or null. */
static inline const SyntaxTest *equality_of(const SyntaxTest *test) {
    while (test && test->kind != TEST_EQUAL) {
        test = test->next;
    }
    return test;
}

#endif
