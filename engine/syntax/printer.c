#include "engine/syntax/printer.h"

#include "engine/syntax/lexer.h"
#include "engine/syntax/production.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INDENT = 4, HANGING_INDENT = 6, WRAP_COLUMN = 80 };

/* Braces are escaped too, because Soar counts them even inside strings. */
static void print_quoted(Text *out, const char *string, char quote) {
    text_add_char(out, quote);
    for (; *string; string++) {
        if (*string == quote || strchr("\\{}", *string)) {
            text_add_char(out, '\\');
        }
        text_add_char(out, *string);
    }
    text_add_char(out, quote);
}

void print_string(Text *out, const char *string) {
    if (lexer_reads_bare(string)) {
        text_add(out, string);
    } else {
        print_quoted(out, string, '|');
    }
}

static void print_float(Text *out, double real) {
    char fixed[32];
    if (fabs(real) < 1e15 && snprintf(fixed, sizeof fixed, "%f", real) > 0 &&
        strtod(fixed, NULL) == real) {
        text_add(out, fixed);
        return;
    }
    Text shortest = {0};
    text_add_double(&shortest, real);
    size_t mantissa = strcspn(shortest.bytes, "e");
    text_add_bytes(out, shortest.bytes, mantissa);
    text_add(out, strchr(shortest.bytes, '.') || !isfinite(real) ? "" : ".0");
    text_add(out, shortest.bytes + mantissa);
    text_free(&shortest);
}

void print_value(Text *out, Value value) {
    switch (value.kind) {
    case VALUE_STRING:
        print_string(out, value.string);
        break;
    case VALUE_INTEGER:
        text_addf(out, "%" PRId64, value.integer);
        break;
    case VALUE_FLOAT:
        print_float(out, value.real);
        break;
    case VALUE_IDENTIFIER:
        text_addf(out, "%c%" PRId64, value.letter, value.integer);
        break;
    case VALUE_VARIABLE:
        text_addf(out, "<%s>", value.string);
        break;
    }
}

static void print_test(Text *out, const SyntaxTest *test) {
    static const char *const relations[] = {
        [TEST_EQUAL] = "",           [TEST_NOT_EQUAL] = "<> ",     [TEST_LESS] = "< ",
        [TEST_GREATER] = "> ",       [TEST_LESS_OR_EQUAL] = "<= ", [TEST_GREATER_OR_EQUAL] = ">= ",
        [TEST_SAME_TYPE] = "<=> ",   [TEST_LITERAL] = "$$ ",       [TEST_SAME_OBJECT] = "@ ",
        [TEST_OTHER_OBJECT] = "!@ ",
    };
    if (test->kind == TEST_LINKED || test->kind == TEST_UNLINKED) {
        text_add(out, test->kind == TEST_LINKED ? "@+" : "@-");
        return;
    }
    if (test->kind != TEST_ONE_OF) {
        text_add(out, relations[test->kind]);
        print_value(out, test->value);
        return;
    }
    text_add(out, "<<");
    for (size_t i = 0; i < test->alternative_count; i++) {
        text_add_char(out, ' ');
        print_value(out, test->alternatives[i]);
    }
    text_add(out, " >>");
}

static size_t count_tests(const SyntaxTest *test, bool of_state) {
    size_t count = 0;
    for (; test; test = test->next) {
        count += (test->kind == TEST_STATE) == of_state;
    }
    return count;
}

/* A field that tests nothing, but must be written, gets a test that always holds. */
static void print_field(Text *out, const SyntaxTest *tests) {
    size_t count = count_tests(tests, false);
    if (count == 0) {
        text_addf(out, "<any*%zu>", out->length);
    }
    text_add(out, count > 1 ? "{ " : "");
    for (const SyntaxTest *test = tests; test; test = test->next) {
        if (test->kind != TEST_STATE) {
            print_test(out, test);
            text_add(out, count > 1 ? " " : "");
        }
    }
    text_add(out, count > 1 ? "}" : "");
}

static bool same_name(Value a, Value b) {
    if (a.kind == VALUE_IDENTIFIER) {
        return b.kind == a.kind && a.letter == b.letter && a.integer == b.integer;
    }
    return a.kind == VALUE_VARIABLE && b.kind == a.kind && strcmp(a.string, b.string) == 0;
}

static bool is_bare(const SyntaxCondition *condition) {
    return !condition->tests[FIELD_ATTRIBUTE] && !condition->tests[FIELD_VALUE] &&
           !condition->acceptable;
}

/* Whether `next` can share the parentheses that `first` opens, and be read back unchanged. */
static bool joins_condition(const SyntaxCondition *first, const SyntaxCondition *next) {
    if (!next || next->kind == CONDITION_NEGATED_CONJUNCTION || is_bare(next)) {
        return false;
    }
    const SyntaxTest *name = next->tests[FIELD_ID];
    const SyntaxTest *test = first->tests[FIELD_ID];
    if (!name || name->next || name->kind != TEST_EQUAL ||
        (first->kind == CONDITION_NEGATED && test && test->next)) {
        return false;
    }
    test = equality_of(test);
    return test && same_name(test->value, name->value);
}

typedef struct {
    Text *out;
    RuleLayout layout;
    bool one_line;
} Printer;

static void start_line(const Printer *printer, int indent) {
    if (printer->one_line) {
        text_add_char(printer->out, ' ');
    } else {
        text_addf(printer->out, "\n%*s", indent, "");
    }
}

static void separate_attributes(const Printer *printer, int indent) {
    const Text *out = printer->out;
    size_t column = 0;
    while (column < out->length && column < WRAP_COLUMN &&
           out->bytes[out->length - 1 - column] != '\n') {
        column++;
    }
    if (column + 16 >= WRAP_COLUMN) {
        start_line(printer, indent + HANGING_INDENT);
    } else {
        text_add_char(printer->out, ' ');
    }
}

static void print_tested_attribute(Text *out, const SyntaxCondition *condition) {
    text_add(out, condition->kind == CONDITION_NEGATED ? "-^" : "^");
    print_field(out, condition->tests[FIELD_ATTRIBUTE]);
    if (condition->tests[FIELD_VALUE] || condition->acceptable) {
        text_add_char(out, ' ');
        print_field(out, condition->tests[FIELD_VALUE]);
    }
    text_add(out, condition->acceptable ? " +" : "");
}

/* Prints the condition and those that join it. Returns the next one to print. */
static const SyntaxCondition *print_conditions(const Printer *printer, const SyntaxCondition *first,
                                               int indent) {
    Text *out = printer->out;
    if (first->kind == CONDITION_NEGATED_CONJUNCTION) {
        text_add(out, "-{");
        for (const SyntaxCondition *inner = first->negated; inner;) {
            inner = print_conditions(printer, inner, indent + 2);
            if (inner) {
                start_line(printer, indent + 2);
            }
        }
        text_add_char(out, '}');
        return first->next;
    }
    bool is_state = count_tests(first->tests[FIELD_ID], true) > 0;
    bool bare = is_bare(first) && !is_state;
    text_add(out, bare && first->kind == CONDITION_NEGATED ? "-(" : is_state ? "(state " : "(");
    print_field(out, first->tests[FIELD_ID]);
    const SyntaxCondition *next = first->next;
    if (!bare) {
        text_add_char(out, ' ');
        print_tested_attribute(out, first);
        for (; printer->layout == LAYOUT_GROUPED && joins_condition(first, next);
             next = next->next) {
            separate_attributes(printer, indent);
            print_tested_attribute(out, next);
        }
    }
    text_add_char(out, ')');
    return next;
}

void print_condition(Text *out, const SyntaxCondition *condition) {
    print_conditions(&(Printer){out, LAYOUT_ONE_PER_LINE, true}, condition, 0);
}

static void print_expression(Text *out, const SyntaxExpression *expression) {
    if (!expression->function) {
        print_value(out, expression->value);
        return;
    }
    text_add_char(out, '(');
    if (strlen(expression->function) == 1 && strchr("+-*/", expression->function[0])) {
        text_add(out, expression->function);
    } else {
        print_string(out, expression->function);
    }
    for (const SyntaxExpression *argument = expression->arguments; argument;
         argument = argument->next) {
        text_add_char(out, ' ');
        print_expression(out, argument);
    }
    text_add_char(out, ')');
}

const char *preference_sign(PreferenceKind kind) {
    static const char *const signs[] = {
        [PREFERENCE_ACCEPTABLE] = "+",     [PREFERENCE_REQUIRE] = "!", [PREFERENCE_REJECT] = "-",
        [PREFERENCE_PROHIBIT] = "~",       [PREFERENCE_BEST] = ">",    [PREFERENCE_WORST] = "<",
        [PREFERENCE_INDIFFERENT] = "=",    [PREFERENCE_BETTER] = ">",  [PREFERENCE_WORSE] = "<",
        [PREFERENCE_INDIFFERENT_TO] = "=",
    };
    return signs[kind];
}

static void print_made_attribute(Text *out, const SyntaxAction *action) {
    text_add_char(out, '^');
    print_expression(out, action->attribute);
    text_add_char(out, ' ');
    print_expression(out, action->value);
    if (action->preference != PREFERENCE_ACCEPTABLE ||
        expression_is(action->attribute, "operator")) {
        text_addf(out, " %s", preference_sign(action->preference));
    }
    if (action->preference >= PREFERENCE_BETTER) {
        text_add_char(out, ' ');
        print_expression(out, action->referent);
    }
}

/* Prints the action and those that join it. Returns the next one to print. */
static const SyntaxAction *print_actions(const Printer *printer, const SyntaxAction *first) {
    Text *out = printer->out;
    const SyntaxAction *next = first->next;
    if (!first->id) {
        print_expression(out, first->value);
        return next;
    }
    text_add_char(out, '(');
    print_expression(out, first->id);
    text_add_char(out, ' ');
    print_made_attribute(out, first);
    for (; printer->layout == LAYOUT_GROUPED && next && next->id &&
           same_name(first->id->value, next->id->value);
         next = next->next) {
        separate_attributes(printer, INDENT);
        print_made_attribute(out, next);
    }
    text_add_char(out, ')');
    return next;
}

static void print_heading(Text *out, const Production *production) {
    static const char *const kinds[] = {[RULE_USER] = "",
                                        [RULE_DEFAULT] = "\n    :default",
                                        [RULE_CHUNK] = "\n    :chunk",
                                        [RULE_JUSTIFICATION] =
                                            "\n    :justification ;# not reloadable"};
    static const char *const supports[] = {[SUPPORT_UNDECLARED] = "",
                                           [SUPPORT_I] = "\n    :i-support",
                                           [SUPPORT_O] = "\n    :o-support"};
    text_add(out, "sp {");
    print_string(out, production->name);
    if (production->documentation) {
        text_add(out, "\n    ");
        print_quoted(out, production->documentation, '"');
    }
    text_add(out, kinds[production->kind]);
    text_add(out, supports[production->support]);
    text_add(out, production->is_template ? "\n    :template" : "");
    text_add(out, production->interrupts ? "\n    :interrupt" : "");
}

void print_production(Text *out, const Production *production, RuleLayout layout) {
    const Printer printer = {out, layout, false};
    print_heading(out, production);
    for (const SyntaxCondition *condition = production->conditions; condition;) {
        start_line(&printer, INDENT);
        condition = print_conditions(&printer, condition, INDENT);
    }
    text_add(out, "\n    -->");
    for (const SyntaxAction *action = production->actions; action;) {
        start_line(&printer, INDENT);
        action = print_actions(&printer, action);
    }
    text_add(out, "\n}\n");
}
