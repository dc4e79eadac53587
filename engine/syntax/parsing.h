/* What the parts of the rule parser share. It descends recursively with one lexeme of look-ahead.
 * The first mistake is kept and turns the look-ahead into the end of the text, so every loop stops
 * by itself and callers need not check each step. A failed parse's tree is never used. */
#ifndef SUBTOWER_SYNTAX_PARSING_H
#define SUBTOWER_SYNTAX_PARSING_H

#include "base/array.h"
#include "base/string_map.h"
#include "engine/syntax/lexer.h"
#include "engine/syntax/parser.h"

enum { FRESH_NAME_BYTES = 24 };

typedef struct {
    Lexer lexer;
    Lexeme next;
    const char *file;
    Arena *arena;
    const WarningSink *warnings;
    Error *error;
    bool failed;
    int depth;
    ARRAY(char *) fresh_names; /* each holds only its initial until the whole rule has been read */
    StringMap starred_variables; /* the user's own names that a fresh one could repeat */
} Parser;

static inline bool parser_at(const Parser *parser, LexemeKind kind) {
    return parser->next.kind == kind;
}

static inline Place parser_place(const Parser *parser) {
    return (Place){parser->next.line, parser->next.column};
}

Parser parser_start(const RuleText *text, Arena *arena, const WarningSink *warnings, Error *error);

/* Frees the parser, and returns whether there was no mistake. */
bool parser_finish(Parser *parser);

void parser_advance(Parser *parser);
bool parser_accept(Parser *parser, LexemeKind kind);

void parser_fail(Parser *parser, Place place, const char *format, ...) PRINTF_LIKE(3, 4);
void parser_warn(Parser *parser, Place place, const char *format, ...) PRINTF_LIKE(3, 4);

/* Fails with "expected WANTED, but found ...". */
void parser_fail_expecting(Parser *parser, const char *wanted);

/* Accepts an opening bracket, which the caller has seen, and returns its place. */
Place parser_open(Parser *parser);

/* Accepts the partner of the bracket at `opened`; `alternative` is what else could have come. */
void parser_close(Parser *parser, LexemeKind kind, Place opened, const char *alternative);

/* Whether a constant or a variable comes next; parser_value reads it. */
bool parser_at_value(const Parser *parser);
Value parser_value(Parser *parser);

/* A variable that the rule does not otherwise use, named after `like`. */
Value parser_fresh_variable(Parser *parser, Value like);

SyntaxCondition *parse_conditions(Parser *parser);
SyntaxAction *parse_actions(Parser *parser);

#endif
