/* The left-hand side. Shorthand is expanded as it is read, and the conditions keep their written
 * order. No two conditions share a test node. */
#include "engine/syntax/parsing.h"

#include <string.h>

typedef struct {
    SyntaxCondition *first, *last;
} ConditionList;

static void append(ConditionList *list, ConditionList more) {
    if (more.first) {
        *(list->last ? &list->last->next : &list->first) = more.first;
        list->last = more.last;
    }
}

static SyntaxCondition *add_condition(Parser *parser, ConditionList *list, Place place) {
    SyntaxCondition *condition = ARENA_NEW(parser->arena, SyntaxCondition);
    condition->place = place;
    append(list, (ConditionList){condition, condition});
    return condition;
}

/* Soar cancels two negations, so that the inner test binds and can match many times.
 * Here they stay nested. */
static ConditionList negate(Parser *parser, ConditionList list, Place place) {
    if (list.first && list.first == list.last && list.first->kind == CONDITION_POSITIVE) {
        list.first->kind = CONDITION_NEGATED;
        return list;
    }
    ConditionList result = {0};
    SyntaxCondition *conjunction = add_condition(parser, &result, place);
    conjunction->kind = CONDITION_NEGATED_CONJUNCTION;
    conjunction->negated = list.first;
    return result;
}

static SyntaxTest *new_test(Parser *parser, TestKind kind, Value value, Place place) {
    SyntaxTest *test = ARENA_NEW(parser->arena, SyntaxTest);
    *test = (SyntaxTest){.kind = kind, .value = value, .place = place};
    return test;
}

static SyntaxTest *copy_tests(Parser *parser, const SyntaxTest *test) {
    SyntaxTest *first = NULL;
    for (SyntaxTest **end = &first; test; test = test->next, end = &(*end)->next) {
        *end = arena_copy(parser->arena, test, sizeof *test);
    }
    return first;
}

/* Returns what the field must equal, first giving it a fresh variable if nothing says. */
static Value ensure_equality(Parser *parser, SyntaxTest **tests, Value like, Place place) {
    for (; *tests; tests = &(*tests)->next) {
        if ((*tests)->kind == TEST_EQUAL) {
            return (*tests)->value;
        }
    }
    *tests = new_test(parser, TEST_EQUAL, parser_fresh_variable(parser, like), place);
    return (*tests)->value;
}

static SyntaxTest *parse_disjunction(Parser *parser) {
    SyntaxTest *test = new_test(parser, TEST_ONE_OF, (Value){0}, parser_open(parser));
    ARRAY(Value) values = {0};
    while (parser_at_value(parser)) {
        if (parser_at(parser, LEX_VARIABLE)) {
            parser_fail(parser, parser_place(parser), "only constants may stand between << and >>");
        }
        ARRAY_PUSH(values, parser_value(parser));
    }
    if (values.count == 0) {
        parser_fail_expecting(parser, "a constant");
    } else {
        test->alternatives = arena_copy(parser->arena, values.items, values.count * sizeof(Value));
        test->alternative_count = values.count;
    }
    ARRAY_FREE(values);
    parser_close(parser, LEX_CLOSE_DISJUNCTION, test->place, "a constant");
    return test;
}

static bool find_relation(LexemeKind lexeme, TestKind *kind) {
    static const struct {
        LexemeKind lexeme;
        TestKind test;
    } relations[] = {
        {LEX_EQUAL, TEST_EQUAL},
        {LEX_NOT_EQUAL, TEST_NOT_EQUAL},
        {LEX_LESS, TEST_LESS},
        {LEX_GREATER, TEST_GREATER},
        {LEX_LESS_OR_EQUAL, TEST_LESS_OR_EQUAL},
        {LEX_GREATER_OR_EQUAL, TEST_GREATER_OR_EQUAL},
        {LEX_SAME_TYPE, TEST_SAME_TYPE},
    };
    for (size_t i = 0; i < COUNT_OF(relations); i++) {
        if (relations[i].lexeme == lexeme) {
            *kind = relations[i].test;
            return true;
        }
    }
    return false;
}

static bool at_link_test(const Parser *parser) {
    return parser_at(parser, LEX_AT) ||
           (parser_at(parser, LEX_REQUIRE) && cursor_peek(&parser->lexer.cursor, 0) == '@');
}

/* @ <x>, !@ <x>, @+ or @- */
static SyntaxTest *parse_link_test(Parser *parser) {
    Place place = parser_place(parser);
    bool negated = parser_accept(parser, LEX_REQUIRE);
    parser_advance(parser);
    if (!negated && (parser_at(parser, LEX_PLUS) || parser_at(parser, LEX_MINUS))) {
        TestKind kind = parser_at(parser, LEX_PLUS) ? TEST_LINKED : TEST_UNLINKED;
        parser_advance(parser);
        return new_test(parser, kind, (Value){.kind = VALUE_INTEGER}, place);
    }
    if (!parser_at(parser, LEX_VARIABLE)) {
        parser_fail(parser, place,
                    "a condition cannot name a stored object; it may test @+, @-, @ <x> or !@ <x>");
    }
    return new_test(parser, negated ? TEST_OTHER_OBJECT : TEST_SAME_OBJECT, parser_value(parser),
                    place);
}

static bool at_simple_test(const Parser *parser) {
    TestKind kind;
    return parser_at_value(parser) || parser_at(parser, LEX_OPEN_DISJUNCTION) ||
           at_link_test(parser) || find_relation(parser->next.kind, &kind);
}

static bool at_test(const Parser *parser) {
    return at_simple_test(parser) || parser_at(parser, LEX_OPEN_BRACE);
}

static bool at_word(const Parser *parser, const char *word) {
    return parser_at(parser, LEX_STRING) && !parser->next.barred &&
           strcmp(parser->next.text, word) == 0;
}

/* `$ <x>` is short for {<x> $$ <x>}. Before anything but a variable, $ and $$ are strings. */
static SyntaxTest *parse_literalisation(Parser *parser) {
    Place place = parser_place(parser);
    bool binds = at_word(parser, "$");
    SyntaxTest *test = new_test(parser, TEST_EQUAL, parser_value(parser), place);
    if (!parser_at(parser, LEX_VARIABLE)) {
        return test;
    }
    test->value = parser_value(parser);
    test->next = new_test(parser, TEST_LITERAL, test->value, place);
    return binds ? test : test->next;
}

static SyntaxTest *parse_simple_test(Parser *parser) {
    if (parser_at(parser, LEX_OPEN_DISJUNCTION)) {
        return parse_disjunction(parser);
    }
    if (at_link_test(parser)) {
        return parse_link_test(parser);
    }
    if (at_word(parser, "$") || at_word(parser, "$$")) {
        return parse_literalisation(parser);
    }
    Place place = parser_place(parser);
    TestKind kind = TEST_EQUAL;
    if (find_relation(parser->next.kind, &kind)) {
        parser_advance(parser);
    }
    if (parser_at(parser, LEX_OPEN)) {
        parser_fail(parser, parser_place(parser),
                    "expected a constant or a variable; a condition cannot call a function");
    }
    return new_test(parser, kind, parser_value(parser), place);
}

static SyntaxTest *parse_test(Parser *parser) {
    if (!parser_at(parser, LEX_OPEN_BRACE)) {
        return parse_simple_test(parser);
    }
    Place opened = parser_open(parser);
    SyntaxTest *first = NULL;
    SyntaxTest **end = &first;
    do {
        for (*end = parse_simple_test(parser); *end;) {
            end = &(*end)->next;
        }
    } while (at_simple_test(parser));
    parser_close(parser, LEX_CLOSE_BRACE, opened, "a test");
    return first;
}

static ConditionList parse_object(Parser *parser, Value like, Value *identifier);

/* The values of one attribute. `id` is null for the first step of a path, whose identifier
 * parse_object fills in. */
static void parse_values(Parser *parser, const SyntaxTest *id, SyntaxTest *attribute, Place place,
                         ConditionList *list) {
    SyntaxCondition *first = NULL;
    do {
        SyntaxCondition *condition = add_condition(parser, list, place);
        condition->tests[FIELD_ID] = copy_tests(parser, id);
        if (first) {
            Value same = ensure_equality(parser, &first->tests[FIELD_ATTRIBUTE],
                                         (Value){.string = "attribute"}, place);
            condition->tests[FIELD_ATTRIBUTE] = new_test(parser, TEST_EQUAL, same, place);
        } else {
            condition->tests[FIELD_ATTRIBUTE] = attribute;
            first = condition;
        }
        if (parser_at(parser, LEX_OPEN)) {
            SyntaxTest *link = new_test(parser, TEST_EQUAL, (Value){0}, parser_place(parser));
            Value like = attribute->kind == TEST_EQUAL ? attribute->value : (Value){.string = ""};
            append(list, parse_object(parser, like, &link->value));
            condition->tests[FIELD_VALUE] = link;
        } else if (at_test(parser)) {
            condition->tests[FIELD_VALUE] = parse_test(parser);
        } else {
            return;
        }
        condition->acceptable = parser_accept(parser, LEX_PLUS);
    } while (at_test(parser) || parser_at(parser, LEX_OPEN));
}

/* [-] ^attribute(.attribute)* value* */
static ConditionList parse_augmentation(Parser *parser) {
    Place place = parser_place(parser);
    bool negated = parser_accept(parser, LEX_MINUS);
    if (negated && parser_at(parser, LEX_CLOSE)) {
        parser_fail(parser, place, "only an action can reject a value; is the --> missing?");
    } else if (!parser_accept(parser, LEX_CARET)) {
        parser_fail_expecting(parser, "^ and an attribute after the -");
    }
    ConditionList list = {0};
    SyntaxTest *id = NULL;
    SyntaxTest *attribute = parse_test(parser);
    while (parser_accept(parser, LEX_DOT)) {
        SyntaxCondition *step = add_condition(parser, &list, place);
        Value link = parser_fresh_variable(
            parser, attribute->kind == TEST_EQUAL ? attribute->value : (Value){.string = ""});
        step->tests[FIELD_ID] = id;
        step->tests[FIELD_ATTRIBUTE] = attribute;
        step->tests[FIELD_VALUE] = new_test(parser, TEST_EQUAL, link, place);
        id = new_test(parser, TEST_EQUAL, link, place);
        attribute = parse_test(parser);
    }
    parse_values(parser, id, attribute, place, &list);
    return negated ? negate(parser, list, place) : list;
}

static bool lacks_identifier(const SyntaxCondition *condition) {
    return condition->kind != CONDITION_NEGATED_CONJUNCTION && !condition->tests[FIELD_ID];
}

static void fill_identifiers(Parser *parser, SyntaxCondition *condition, const SyntaxTest *tests) {
    for (; condition; condition = condition->next) {
        if (lacks_identifier(condition)) {
            condition->tests[FIELD_ID] = copy_tests(parser, tests);
        }
        fill_identifiers(parser, condition->negated, tests);
    }
}

/* The first positive condition makes the identifier's tests, and the others only name it. */
static void share_identifier(Parser *parser, ConditionList list, SyntaxTest *tests,
                             Value identifier) {
    for (SyntaxCondition *condition = list.first; condition; condition = condition->next) {
        if (condition->kind == CONDITION_POSITIVE && lacks_identifier(condition)) {
            condition->tests[FIELD_ID] = tests;
            tests = new_test(parser, TEST_EQUAL, identifier, tests->place);
            break;
        }
    }
    fill_identifiers(parser, list.first, tests);
}

static SyntaxTest *parse_identifier(Parser *parser, Value like, Value *identifier) {
    Place place = parser_place(parser);
    SyntaxTest *tests = NULL;
    if (at_word(parser, "state") || at_word(parser, "impasse")) {
        like = parser_value(parser);
        tests = new_test(parser, TEST_STATE, (Value){0}, place);
    }
    if (at_test(parser)) {
        *(tests ? &tests->next : &tests) = parse_test(parser);
    }
    *identifier = ensure_equality(parser, &tests, like, place);
    if (identifier->kind != VALUE_VARIABLE) {
        bool misspelt = parser_at(parser, LEX_VARIABLE) && tests->kind != TEST_STATE;
        parser_fail(parser, place, "a condition begins with a variable or with the word state%s",
                    misspelt ? "; did you mean state, or is the --> missing?"
                             : "; if this is an action, the --> before it is missing");
    }
    return tests;
}

/* ( [state] [test] augmentation* ) */
static ConditionList parse_object(Parser *parser, Value like, Value *identifier) {
    Place opened = parser_open(parser);
    SyntaxTest *tests = parse_identifier(parser, like, identifier);
    ConditionList list = {0};
    while (parser_at(parser, LEX_CARET) || parser_at(parser, LEX_MINUS)) {
        append(&list, parse_augmentation(parser));
        if (parser_at(parser, LEX_MINUS)) {
            Lexer ahead = {.cursor = parser->lexer.cursor};
            LexemeKind kind = lexer_next(&ahead).kind;
            lexer_free(&ahead);
            if (kind == LEX_OPEN || kind == LEX_OPEN_BRACE) {
                parser_fail(parser, opened, "this ( is never closed; add a )");
            }
        }
    }
    if (!list.first && tests->kind == TEST_STATE && parser_at(parser, LEX_CLOSE)) {
        parser_fail(parser, opened, "a state needs an attribute to test; ^type state always holds");
    } else if (!list.first) {
        add_condition(parser, &list, opened);
    }
    parser_close(parser, LEX_CLOSE, opened, "^ before an attribute,");
    share_identifier(parser, list, tests, *identifier);
    return list;
}

static ConditionList parse_condition_list(Parser *parser) {
    ConditionList list = {0};
    do {
        Place place = parser_place(parser);
        bool negated = parser_accept(parser, LEX_MINUS);
        ConditionList group = {0};
        if (parser_at(parser, LEX_OPEN_BRACE)) {
            Place opened = parser_open(parser);
            group = parse_condition_list(parser);
            parser_close(parser, LEX_CLOSE_BRACE, opened, "a condition");
        } else if (parser_at(parser, LEX_OPEN)) {
            Value identifier;
            group = parse_object(parser, (Value){.string = "object"}, &identifier);
        } else {
            parser_fail_expecting(parser, "a condition in parentheses");
        }
        append(&list, negated ? negate(parser, group, place) : group);
    } while (parser_at(parser, LEX_OPEN) || parser_at(parser, LEX_MINUS) ||
             parser_at(parser, LEX_OPEN_BRACE));
    return list;
}

SyntaxCondition *parse_conditions(Parser *parser) {
    return parse_condition_list(parser).first;
}
