/* A rule's outline: name, documentation, flags, conditions, arrow and actions. */
#include "base/suggest.h"
#include "engine/syntax/parsing.h"

#include <stdio.h>
#include <string.h>

static void parse_name(Parser *parser, Production *production) {
    if (!parser_at(parser, LEX_STRING) || !parser->next.text[0]) {
        parser_fail_expecting(parser, "the rule's name");
    } else if (parser->next.like_identifier) {
        parser_fail(parser, parser_place(parser),
                    "a letter followed by digits names an identifier; give the rule another name");
    }
    production->name = arena_string(parser->arena, parser->next.text);
    parser_advance(parser);
}

static void declare_support(Parser *parser, Production *production, DeclaredSupport support) {
    if (production->support != SUPPORT_UNDECLARED && production->support != support) {
        parser_warn(parser, parser_place(parser),
                    "both kinds of support are declared; the last one counts");
    }
    production->support = support;
}

static void parse_flag(Parser *parser, Production *production) {
    static const char *const flags[] = {":default",   ":chunk",     ":i-support",
                                        ":o-support", ":interrupt", ":template"};
    const char *flag = parser->next.text;
    if (strcmp(flag, ":default") == 0) {
        production->kind = RULE_DEFAULT;
    } else if (strcmp(flag, ":chunk") == 0) {
        production->kind = RULE_CHUNK;
    } else if (strcmp(flag, ":i-support") == 0) {
        declare_support(parser, production, SUPPORT_I);
    } else if (strcmp(flag, ":o-support") == 0) {
        declare_support(parser, production, SUPPORT_O);
    } else if (strcmp(flag, ":interrupt") == 0) {
        production->interrupts = true;
    } else if (strcmp(flag, ":template") == 0) {
        production->is_template = true;
    } else {
        Suggestion suggestion = {.typed = flag};
        for (size_t i = 0; i < COUNT_OF(flags); i++) {
            suggestion_offer(&suggestion, flags[i]);
        }
        parser_fail(parser, parser_place(parser), "there is no flag %.60s; did you mean %s?", flag,
                    suggestion.best
                        ? suggestion.best
                        : ":default, :chunk, :i-support, :o-support, :interrupt or :template");
    }
    parser_advance(parser);
}

static void parse_heading(Parser *parser, Production *production) {
    parse_name(parser, production);
    for (;;) {
        if (parser_at(parser, LEX_DOCUMENTATION) && !production->documentation) {
            production->documentation = arena_string(parser->arena, parser->next.text);
            parser_advance(parser);
        } else if (parser_at(parser, LEX_STRING) && parser->next.text[0] == ':') {
            parse_flag(parser, production);
        } else {
            return;
        }
    }
}

static void fail_between(Parser *parser, const char *wanted) {
    if (parser_at(parser, LEX_CLOSE)) {
        parser_fail(parser, parser_place(parser), "this ) has no (");
    } else if (parser_at(parser, LEX_CARET)) {
        parser_fail(parser, parser_place(parser),
                    "this attribute is outside any parentheses; is there a ) too many before it?");
    } else {
        parser_fail_expecting(parser, wanted);
    }
}

static void name_fresh_variables(Parser *parser) {
    size_t used['z' - 'a' + 1] = {0};
    for (size_t i = 0; i < parser->fresh_names.count; i++) {
        char *name = parser->fresh_names.items[i];
        do {
            snprintf(name + 1, FRESH_NAME_BYTES - 1, "*%zu", ++used[name[0] - 'a']);
        } while (string_map_get(&parser->starred_variables, name, NULL));
    }
}

static void check_template(Parser *parser, const Production *production) {
    const SyntaxAction *action = production->actions;
    if (production->is_template &&
        (!action || action->next || action->preference != PREFERENCE_INDIFFERENT_TO ||
         action->id->function || action->value->function)) {
        parser_fail(
            parser, production->place,
            "a template has one action, a numeric preference such as (<s> ^operator <o> = 0)");
    }
}

Production *parse_production(const RuleText *rule, Arena *arena, const WarningSink *warnings,
                             Error *error) {
    Parser parser = parser_start(rule, arena, warnings, error);
    Production *production = ARENA_NEW(arena, Production);
    production->file = rule->file;
    production->place = parser_place(&parser);
    parse_heading(&parser, production);
    production->conditions = parse_conditions(&parser);
    if (!parser_accept(&parser, LEX_ARROW)) {
        fail_between(&parser, "another condition or the --> before the actions");
    }
    production->actions = parse_actions(&parser);
    if (!parser_at(&parser, LEX_END)) {
        fail_between(&parser, "an action in parentheses or the rule's closing }");
    }
    name_fresh_variables(&parser);
    check_template(&parser, production);
    return parser_finish(&parser) ? production : NULL;
}
