/* Warnings about rules that are legal but probably misspelt. Each needs two signs at once, a name
 * that leads nowhere and a close one that would, so that correct files stay quiet. */
#include "base/suggest.h"
#include "engine/commands/session.h"

#include <ctype.h>

/* The architecture's short words are one letter from too many others, as none is from done. They
 * are suggested only for the values of its own attributes. */
enum { SHORTEST_ARCHITECTURAL_SUGGESTION = 7 };

enum { SHORTEST_CONSTANT = 4, SHORTEST_VARIABLE = 3, MOST_COMPARISONS = 2000000, MOST_USES = 400 };

/* What the architecture itself puts in working memory. */
static const char *const architectural_constants[] = {
    "attribute",
    "choices",
    "command",
    "conflict",
    "constraint-failure",
    "epmem",
    "impasse",
    "input-link",
    "item",
    "item-count",
    "multiple",
    "nil",
    "no-change",
    "none",
    "non-numeric",
    "non-numeric-count",
    "operator",
    "output-link",
    "quiescence",
    "result",
    "reward-link",
    "smem",
    "state",
    "superstate",
    "tie",
    "type",
    "present-id",
    "success",
    "failure",
    "bad-cmd",
    "retrieved",
    "depth-retrieved",
    "latency-ms",
};

typedef struct {
    const char *name;
    Place place;
    bool tested;
} VariableUse;

typedef struct {
    Interpreter *interpreter;
    const char *file;
    bool notes_tests;
    ARRAY(VariableUse) uses;
} Review;

static bool is_architectural(const char *constant) {
    for (size_t i = 0; i < COUNT_OF(architectural_constants); i++) {
        if (strcmp(constant, architectural_constants[i]) == 0) {
            return true;
        }
    }
    return false;
}

void vocabulary_add(Interpreter *interpreter, const char *made) {
    Vocabulary *vocabulary = &interpreter->vocabulary;
    if (!interpreter->host.has_input && !string_map_get(&vocabulary->made, made, NULL)) {
        string_map_put(&vocabulary->made, made, 0);
        ARRAY_PUSH(vocabulary->made_list, arena_string(&interpreter->arena, made));
    }
}

void vocabulary_add_value(Interpreter *interpreter, Value made) {
    if (made.kind == VALUE_STRING) {
        vocabulary_add(interpreter, made.string);
    }
}

static void note_tested(Review *review, Value value, Place place, bool of_architecture) {
    Interpreter *interpreter = review->interpreter;
    Vocabulary *vocabulary = &interpreter->vocabulary;
    if (value.kind == VALUE_VARIABLE) {
        ARRAY_PUSH(review->uses, (VariableUse){value.string, place, true});
    } else if (value.kind == VALUE_STRING && review->notes_tests &&
               !string_map_get(&vocabulary->tested, value.string, NULL)) {
        string_map_put(&vocabulary->tested, value.string, 0);
        ARRAY_PUSH(vocabulary->unchecked,
                   (TestedConstant){arena_string(&interpreter->arena, value.string), review->file,
                                    place, of_architecture});
    }
}

static void review_conditions(Review *review, const SyntaxCondition *condition) {
    for (; condition; condition = condition->next) {
        review_conditions(review, condition->negated);
        const SyntaxTest *attribute = equality_of(condition->tests[FIELD_ATTRIBUTE]);
        bool of_architecture = attribute && attribute->value.kind == VALUE_STRING &&
                               is_architectural(attribute->value.string);
        for (int field = 0; field < FIELD_COUNT; field++) {
            for (const SyntaxTest *test = condition->tests[field]; test; test = test->next) {
                if (test->kind != TEST_STATE && test->kind != TEST_ONE_OF) {
                    note_tested(review, test->value, test->place,
                                of_architecture && field == FIELD_VALUE);
                }
            }
        }
    }
}

static void review_expressions(Review *review, const SyntaxExpression *expression) {
    for (; expression; expression = expression->next) {
        if (expression->function) {
            review_expressions(review, expression->arguments);
        } else if (expression->value.kind == VALUE_VARIABLE) {
            ARRAY_PUSH(review->uses,
                       (VariableUse){expression->value.string, expression->place, false});
        } else if (expression->value.kind == VALUE_STRING) {
            vocabulary_add(review->interpreter, expression->value.string);
        }
    }
}

static void review_actions(Review *review, const SyntaxAction *action) {
    for (; action; action = action->next) {
        review_expressions(review, action->id);
        review_expressions(review, action->attribute);
        review_expressions(review, action->value);
        review_expressions(review, action->referent);
    }
}

/* Names such as disk1 and disk2, or item and items, differ on purpose. */
static bool is_slip_of(const char *typed, const char *meant) {
    size_t same = 0;
    while (typed[same] && typed[same] == meant[same]) {
        same++;
    }
    if (isdigit((unsigned char)typed[same]) || isdigit((unsigned char)meant[same]) ||
        (!typed[same] && !strcmp(meant + same, "s")) ||
        (!meant[same] && !strcmp(typed + same, "s"))) {
        return false;
    }
    size_t lengths[] = {strlen(typed), strlen(meant)};
    if (lengths[0] > lengths[1] + 1 || lengths[1] > lengths[0] + 1) {
        return false;
    }
    Suggestion suggestion = {.typed = typed};
    suggestion_offer(&suggestion, meant);
    return suggestion.best && suggestion.distance <= 1;
}

static bool used_once(const Review *review, const VariableUse *use) {
    for (size_t i = 0; i < review->uses.count; i++) {
        if (&review->uses.items[i] != use && !strcmp(review->uses.items[i].name, use->name)) {
            return false;
        }
    }
    return strlen(use->name) >= SHORTEST_VARIABLE && !strchr(use->name, '*');
}

static void review_variables(const Review *review) {
    for (size_t i = 0; i < review->uses.count; i++) {
        const VariableUse *made = &review->uses.items[i];
        bool suspect = !made->tested && used_once(review, made);
        for (size_t j = 0; suspect && j < i; j++) {
            const VariableUse *tested = &review->uses.items[j];
            bool is_successor =
                strcmp(made->name + 1, tested->name) == 0; /* <ndisk> for a new <disk> */
            if (tested->tested && !is_successor && is_slip_of(made->name, tested->name) &&
                used_once(review, tested)) {
                Error warning;
                error_at(&warning, ERROR_INPUT, review->file, made->place.line, made->place.column,
                         "<%s> is not bound, so it becomes a new, empty object; did you mean <%s>?",
                         made->name, tested->name);
                report(review->interpreter, SEVERITY_WARNING, &warning);
                suspect = false;
            }
        }
    }
}

void vocabulary_add_rule(Interpreter *interpreter, const Production *production) {
    Review review = {.interpreter = interpreter};
    review_actions(&review, production->actions);
    ARRAY_FREE(review.uses);
}

void review_rule(Interpreter *interpreter, const Production *production) {
    bool is_users = production->kind == RULE_USER;
    Review review = {interpreter, production->file, is_users && !interpreter->host.has_input, {0}};
    review_conditions(&review, production->conditions);
    review_actions(&review, production->actions);
    if (is_users && review.uses.count <= MOST_USES) {
        review_variables(&review);
    }
    ARRAY_FREE(review.uses);
}

static const char *likely_meant(const Vocabulary *vocabulary, const TestedConstant *tested) {
    for (size_t i = 0; i < vocabulary->made_list.count; i++) {
        if (is_slip_of(tested->constant, vocabulary->made_list.items[i])) {
            return vocabulary->made_list.items[i];
        }
    }
    for (size_t i = 0; i < COUNT_OF(architectural_constants); i++) {
        const char *word = architectural_constants[i];
        if ((tested->of_architecture || strlen(word) >= SHORTEST_ARCHITECTURAL_SUGGESTION) &&
            is_slip_of(tested->constant, word)) {
            return word;
        }
    }
    return NULL;
}

static void review_constant(Interpreter *interpreter, const TestedConstant *tested) {
    const char *meant = likely_meant(&interpreter->vocabulary, tested);
    if (meant) {
        Error warning;
        error_at(&warning, ERROR_INPUT, tested->file, tested->place.line, tested->place.column,
                 "%s is tested, but no rule makes it; did you mean %s?", tested->constant, meant);
        report(interpreter, SEVERITY_WARNING, &warning);
    }
}

void review_vocabulary(Interpreter *interpreter) {
    Vocabulary *vocabulary = &interpreter->vocabulary;
    size_t comparisons = 0;
    for (size_t i = 0; i < vocabulary->unchecked.count && comparisons < MOST_COMPARISONS; i++) {
        const TestedConstant *tested = &vocabulary->unchecked.items[i];
        if (strlen(tested->constant) >= SHORTEST_CONSTANT && !is_architectural(tested->constant) &&
            !string_map_get(&vocabulary->made, tested->constant, NULL)) {
            review_constant(interpreter, tested);
            comparisons += vocabulary->made_list.count + COUNT_OF(architectural_constants);
        }
    }
    vocabulary->unchecked.count = 0;
}

void vocabulary_free(Vocabulary *vocabulary) {
    string_map_free(&vocabulary->made);
    string_map_free(&vocabulary->tested);
    ARRAY_FREE(vocabulary->made_list);
    ARRAY_FREE(vocabulary->unchecked);
}
