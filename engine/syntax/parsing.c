#include "engine/syntax/parsing.h"

#include <ctype.h>
#include <string.h>

PRINTF_LIKE(4, 0)
static void describe(const Parser *parser, Place place, Error *error, const char *format,
                     va_list arguments) {
    Text message = {0};
    text_vaddf(&message, format, arguments);
    error_at(error, parser->depth > MAX_NESTING ? ERROR_LIMIT : ERROR_INPUT, parser->file,
             place.line, place.column, "%s", text_string(&message));
    text_free(&message);
}

void parser_fail(Parser *parser, Place place, const char *format, ...) {
    if (!parser->failed) {
        va_list arguments;
        va_start(arguments, format);
        describe(parser, place, parser->error, format, arguments);
        va_end(arguments);
    }
    parser->failed = true;
    parser->next.kind = LEX_END;
}

void parser_warn(Parser *parser, Place place, const char *format, ...) {
    if (parser->warnings && !parser->failed) {
        Error warning;
        va_list arguments;
        va_start(arguments, format);
        describe(parser, place, &warning, format, arguments);
        va_end(arguments);
        parser->warnings->warn(parser->warnings->context, &warning);
    }
}

Parser parser_start(const RuleText *text, Arena *arena, const WarningSink *warnings, Error *error) {
    Parser parser = {
        .lexer.cursor = {text->text, text->text + text->length, text->place.line,
                         text->place.column},
        .file = text->file,
        .arena = arena,
        .warnings = warnings,
        .error = error,
    };
    parser_advance(&parser);
    return parser;
}

bool parser_finish(Parser *parser) {
    lexer_free(&parser->lexer);
    ARRAY_FREE(parser->fresh_names);
    string_map_free(&parser->starred_variables);
    return !parser->failed;
}

void parser_advance(Parser *parser) {
    if (parser->failed) {
        return;
    }
    parser->next = lexer_next(&parser->lexer);
    if (parser_at(parser, LEX_STRAY)) {
        parser_warn(parser, parser_place(parser),
                    "%s has no meaning here and counts as a space; put a string that holds it "
                    "between bars",
                    parser->next.text);
    }
    while (parser_at(parser, LEX_STRAY)) {
        parser->next = lexer_next(&parser->lexer);
    }
    if (parser_at(parser, LEX_INVALID)) {
        parser_fail(parser, parser_place(parser), "%s", parser->next.text);
    }
}

bool parser_accept(Parser *parser, LexemeKind kind) {
    bool found = parser_at(parser, kind);
    if (found) {
        parser_advance(parser);
    }
    return found;
}

static const char *hint_for(LexemeKind kind) {
    switch (kind) {
    case LEX_DOCUMENTATION:
        return "; a string goes between bars, |like this|";
    case LEX_DOT:
        return "; a string that holds a dot goes between bars";
    case LEX_AT:
        return "; a rule cannot name a stored object, but (link-stm-to-ltm <x> 12) links one";
    case LEX_AMPERSAND:
        return "; Soar 9 has no parallel preference";
    default:
        return "";
    }
}

void parser_fail_expecting(Parser *parser, const char *wanted) {
    const Lexeme *found = &parser->next;
    const char *quote = found->barred ? "|" : found->kind == LEX_DOCUMENTATION ? "\"" : "";
    parser_fail(parser, parser_place(parser), "expected %s, but found %s%.60s%s%s", wanted, quote,
                found->kind == LEX_END ? "the end of the rule" : found->text, quote,
                hint_for(found->kind));
}

Place parser_open(Parser *parser) {
    Place place = parser_place(parser);
    if (++parser->depth > MAX_NESTING) {
        parser_fail(parser, place, "brackets are nested deeper than the limit of %d", MAX_NESTING);
    }
    parser_advance(parser);
    return place;
}

void parser_close(Parser *parser, LexemeKind kind, Place opened, const char *alternative) {
    const char *opening = kind == LEX_CLOSE ? "(" : kind == LEX_CLOSE_BRACE ? "{" : "<<";
    const char *closing = kind == LEX_CLOSE ? ")" : kind == LEX_CLOSE_BRACE ? "}" : ">>";
    parser->depth--;
    if (parser_accept(parser, kind)) {
        return;
    }
    if (parser_at(parser, LEX_END) || parser_at(parser, LEX_ARROW) || parser_at(parser, LEX_OPEN) ||
        parser_at(parser, LEX_CLOSE) || parser_at(parser, LEX_CLOSE_BRACE)) {
        parser_fail(parser, opened, "this %s is never closed; add a %s", opening, closing);
    } else {
        parser_fail_expecting(parser,
                              arena_format(parser->arena, "%s or %s", alternative, closing));
    }
}

bool parser_at_value(const Parser *parser) {
    return parser_at(parser, LEX_STRING) || parser_at(parser, LEX_VARIABLE) ||
           parser_at(parser, LEX_INTEGER) || parser_at(parser, LEX_FLOAT);
}

Value parser_value(Parser *parser) {
    const Lexeme *lexeme = &parser->next;
    Value value = {.kind = VALUE_STRING, .string = ""};
    if (lexeme->kind == LEX_INTEGER) {
        value = (Value){.kind = VALUE_INTEGER, .integer = lexeme->integer};
    } else if (lexeme->kind == LEX_FLOAT) {
        value = (Value){.kind = VALUE_FLOAT, .real = lexeme->real};
    } else if (lexeme->kind == LEX_VARIABLE) {
        value.kind = VALUE_VARIABLE;
        value.string = arena_substring(parser->arena, lexeme->text + 1, strlen(lexeme->text) - 2);
        if (strchr(value.string, '*')) {
            string_map_put(&parser->starred_variables, value.string, 0);
        }
    } else if (lexeme->kind == LEX_STRING) {
        value.string = arena_string(parser->arena, lexeme->text);
        if (!lexeme->barred && strpbrk(lexeme->text, "<>") &&
            (strchr("<>", lexeme->text[0]) || lexeme->text[strlen(lexeme->text) - 1] == '>')) {
            parser_warn(parser, parser_place(parser),
                        "%.60s is read as one string; is a space or an angle bracket missing?",
                        lexeme->text);
        }
    } else {
        parser_fail_expecting(parser, "a constant or a variable");
    }
    parser_advance(parser);
    return value;
}

Value parser_fresh_variable(Parser *parser, Value like) {
    bool named = like.kind == VALUE_STRING || like.kind == VALUE_VARIABLE;
    int initial = named && (unsigned char)like.string[0] < 0x80 ? tolower(like.string[0]) : 0;
    char *name = arena_alloc(parser->arena, FRESH_NAME_BYTES, 1);
    name[0] = initial >= 'a' && initial <= 'z' ? (char)initial : 'v';
    ARRAY_PUSH(parser->fresh_names, name);
    return (Value){.kind = VALUE_VARIABLE, .string = name};
}
