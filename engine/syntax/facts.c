#include "engine/syntax/facts.h"

#include "engine/syntax/parsing.h"

static bool at_term(const Parser *parser) {
    return parser_at_value(parser) || parser_at(parser, LEX_AT);
}

static Value parse_term(Parser *parser) {
    Place place = parser_place(parser);
    if (!parser_accept(parser, LEX_AT)) {
        return parser_value(parser);
    }
    Value name = parser_value(parser);
    if (name.kind == VALUE_STRING) {
        return (Value){VALUE_VARIABLE, .string = arena_format(parser->arena, "@%s", name.string)};
    }
    if (name.kind != VALUE_INTEGER || name.integer < 1 || name.integer > INT32_MAX) {
        parser_fail(parser, place, "after @ comes a name, or a number from 1 to %d", INT32_MAX);
    }
    return (Value){VALUE_IDENTIFIER, '@', .integer = name.integer};
}

static Value parse_attribute(Parser *parser) {
    if (parser_at(parser, LEX_VARIABLE) || !parser_at_value(parser)) {
        parser_fail_expecting(parser, "a constant as the attribute");
    }
    return parser_value(parser);
}

/* ^attribute(.attribute)* value*. No variable that is written has a space in its name. */
static void parse_augmentation(Parser *parser, Value object, SyntaxFactList *facts) {
    SyntaxFact fact = {object, .has_attribute = true, .place = parser_place(parser)};
    parser_advance(parser);
    fact.attribute = parse_attribute(parser);
    while (parser_accept(parser, LEX_DOT)) {
        fact.value =
            (Value){VALUE_VARIABLE, .string = arena_format(parser->arena, " %zu", facts->count)};
        fact.has_value = true;
        ARRAY_PUSH(*facts, fact);
        fact.object = fact.value;
        fact.attribute = parse_attribute(parser);
    }
    fact.has_value = at_term(parser);
    do {
        fact.value = fact.has_value ? parse_term(parser) : (Value){0};
        ARRAY_PUSH(*facts, fact);
    } while (at_term(parser));
}

static void parse_object(Parser *parser, SyntaxFactList *facts) {
    Place opened = parser_open(parser);
    if (!parser_at(parser, LEX_VARIABLE) && !parser_at(parser, LEX_AT)) {
        parser_fail_expecting(parser, "an object, written as <name>, @12 or @name");
    }
    Value object = parse_term(parser);
    if (!parser_at(parser, LEX_CARET)) {
        ARRAY_PUSH(*facts, (SyntaxFact){object, .place = opened});
    }
    while (parser_at(parser, LEX_CARET)) {
        parse_augmentation(parser, object, facts);
    }
    parser_close(parser, LEX_CLOSE, opened, "a value, ^");
    while (parser_at(parser, LEX_CARET)) {
        parser_warn(parser, parser_place(parser),
                    "this attribute comes after its object's ); as in Soar, it is added to it");
        parse_augmentation(parser, object, facts);
        parser_accept(parser, LEX_CLOSE);
    }
}

bool parse_facts(const RuleText *text, Arena *arena, const WarningSink *warnings,
                 SyntaxFactList *facts, Error *error) {
    Parser parser = parser_start(text, arena, warnings, error);
    while (parser_at(&parser, LEX_OPEN)) {
        parse_object(&parser, facts);
    }
    if (!parser_at(&parser, LEX_END)) {
        parser_fail_expecting(&parser, "an object in parentheses");
    }
    return parser_finish(&parser);
}
