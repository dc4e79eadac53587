/* The right-hand side. Each preference becomes an action of its own, in the written order.
 * Actions may share their identifier, attribute and value nodes. */
#include "engine/syntax/parsing.h"
#include "engine/syntax/production.h"

#include <string.h>

typedef struct {
    Parser *parser;
    SyntaxAction **end;
} ActionList;

static void add_action(ActionList *list, SyntaxAction action) {
    *list->end = arena_copy(list->parser->arena, &action, sizeof action);
    list->end = &(*list->end)->next;
}

static SyntaxExpression *new_expression(Parser *parser, Value value, Place place) {
    SyntaxExpression *expression = ARENA_NEW(parser->arena, SyntaxExpression);
    expression->value = value;
    expression->place = place;
    return expression;
}

static bool at_expression(const Parser *parser) {
    return parser_at_value(parser) || parser_at(parser, LEX_OPEN);
}

static SyntaxExpression *parse_expression(Parser *parser);

/* What follows the ( of a call. */
static SyntaxExpression *parse_call(Parser *parser, Place opened) {
    SyntaxExpression *call = new_expression(parser, (Value){.string = ""}, parser_place(parser));
    if (parser_at(parser, LEX_VARIABLE) || parser_at(parser, LEX_CARET)) {
        parser_fail(parser, opened,
                    "expected a function's name after this (; arithmetic is written (+ <a> 1), "
                    "and one action cannot stand inside another, so a ) may be missing before it");
    } else if (!parser_at(parser, LEX_STRING) && !parser_at(parser, LEX_PLUS) &&
               !parser_at(parser, LEX_MINUS) && !parser_at(parser, LEX_AT)) {
        parser_fail_expecting(parser, "a function's name, which comes first as in (* (+ 1 2) 3)");
    }
    call->function = arena_string(parser->arena, parser->next.text);
    parser_advance(parser);
    for (SyntaxExpression **end = &call->arguments; at_expression(parser); end = &(*end)->next) {
        *end = parse_expression(parser);
    }
    parser_close(parser, LEX_CLOSE, opened, "an argument");
    return call;
}

static SyntaxExpression *parse_expression(Parser *parser) {
    if (parser_at(parser, LEX_OPEN)) {
        return parse_call(parser, parser_open(parser));
    }
    Place place = parser_place(parser);
    return new_expression(parser, parser_value(parser), place);
}

/* Reads one preference into the action, if one comes next. */
static bool parse_preference(Parser *parser, SyntaxAction *action) {
    static const struct {
        LexemeKind lexeme;
        PreferenceKind unary, binary;
    } preferences[] = {
        {LEX_PLUS, PREFERENCE_ACCEPTABLE, PREFERENCE_ACCEPTABLE},
        {LEX_MINUS, PREFERENCE_REJECT, PREFERENCE_REJECT},
        {LEX_REQUIRE, PREFERENCE_REQUIRE, PREFERENCE_REQUIRE},
        {LEX_PROHIBIT, PREFERENCE_PROHIBIT, PREFERENCE_PROHIBIT},
        {LEX_GREATER, PREFERENCE_BEST, PREFERENCE_BETTER},
        {LEX_LESS, PREFERENCE_WORST, PREFERENCE_WORSE},
        {LEX_EQUAL, PREFERENCE_INDIFFERENT, PREFERENCE_INDIFFERENT_TO},
    };
    for (size_t i = 0; i < COUNT_OF(preferences); i++) {
        if (parser_accept(parser, preferences[i].lexeme)) {
            bool binary = preferences[i].binary != preferences[i].unary && at_expression(parser);
            action->preference = binary ? preferences[i].binary : preferences[i].unary;
            action->referent = binary ? parse_expression(parser) : NULL;
            return true;
        }
    }
    return false;
}

static void skip_commas(Parser *parser) {
    while (parser_accept(parser, LEX_COMMA)) {
    }
}

static void parse_operator_preferences(ActionList *list, SyntaxAction action) {
    bool any = false;
    for (; parse_preference(list->parser, &action); any = true) {
        add_action(list, action);
        skip_commas(list->parser);
    }
    if (!any) {
        add_action(list, action);
    }
}

/* Any other attribute is only added or rejected, and a reject outweighs a + beside it. */
static void parse_plain_preferences(ActionList *list, SyntaxAction action) {
    Parser *parser = list->parser;
    SyntaxAction read = action;
    for (Place place = parser_place(parser); parse_preference(parser, &read);
         place = parser_place(parser)) {
        if (read.referent) {
            parser_fail(parser, place, "only values of ^operator can be compared by a preference");
        } else if (read.preference == PREFERENCE_REJECT) {
            action.preference = PREFERENCE_REJECT;
        } else if (read.preference != PREFERENCE_ACCEPTABLE) {
            parser_warn(parser, place,
                        "this preference is ignored: only ^operator takes any but + and -");
        }
        skip_commas(parser);
    }
    add_action(list, action);
}

/* ^attribute(.attribute)* (value preference*)+ */
static void parse_augmentation(ActionList *list, SyntaxExpression *id) {
    Parser *parser = list->parser;
    SyntaxAction action = {.id = id, .place = parser_place(parser)};
    parser_advance(parser);
    action.attribute = parse_expression(parser);
    while (parser_accept(parser, LEX_DOT)) {
        Value link = parser_fresh_variable(parser, action.attribute->value);
        action.value = new_expression(parser, link, action.place);
        add_action(list, action);
        action.id = action.value;
        action.attribute = parse_expression(parser);
    }
    if (!at_expression(parser)) {
        parser_fail_expecting(parser, "the attribute's value");
    }
    while (at_expression(parser)) {
        action.value = parse_expression(parser);
        skip_commas(parser);
        if (expression_is(action.attribute, "operator")) {
            parse_operator_preferences(list, action);
        } else {
            parse_plain_preferences(list, action);
        }
    }
}

static void parse_action(ActionList *list) {
    Parser *parser = list->parser;
    Place opened = parser_open(parser);
    if (parser_at(parser, LEX_STRING) && strcmp(parser->next.text, "state") == 0) {
        parser_fail(parser, parser_place(parser),
                    "the word state belongs in conditions; begin an action with the variable");
    }
    if (!parser_at(parser, LEX_VARIABLE)) {
        add_action(list, (SyntaxAction){.value = parse_call(parser, opened), .place = opened});
        return;
    }
    SyntaxExpression *id = parse_expression(parser);
    if (!parser_at(parser, LEX_CARET)) {
        parser_fail_expecting(parser, "^ before an attribute");
    }
    while (parser_at(parser, LEX_CARET)) {
        parse_augmentation(list, id);
    }
    parser_close(parser, LEX_CLOSE, opened, "a value, a preference, ^");
}

SyntaxAction *parse_actions(Parser *parser) {
    SyntaxAction *first = NULL;
    ActionList list = {parser, &first};
    while (parser_at(parser, LEX_OPEN)) {
        parse_action(&list);
    }
    return first;
}
