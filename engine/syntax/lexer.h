/* Splits the text of a rule into lexemes, as Soar 9.6.3 does. */
#ifndef SUBTOWER_SYNTAX_LEXER_H
#define SUBTOWER_SYNTAX_LEXER_H

#include "base/text.h"
#include "engine/syntax/cursor.h"

#include <stdint.h>

typedef enum {
    LEX_END,
    LEX_INVALID, /* the text says why */
    LEX_STRAY,   /* a character with no meaning, which Soar passes over */
    LEX_STRING,
    LEX_INTEGER,
    LEX_FLOAT,
    LEX_VARIABLE,
    LEX_DOCUMENTATION,
    LEX_OPEN,
    LEX_CLOSE,
    LEX_OPEN_BRACE,
    LEX_CLOSE_BRACE,
    LEX_OPEN_DISJUNCTION,
    LEX_CLOSE_DISJUNCTION,
    LEX_ARROW,
    LEX_CARET,
    LEX_DOT,
    LEX_COMMA,
    LEX_PLUS,
    LEX_MINUS,
    LEX_REQUIRE,
    LEX_PROHIBIT,
    LEX_EQUAL,
    LEX_NOT_EQUAL,
    LEX_LESS,
    LEX_GREATER,
    LEX_LESS_OR_EQUAL,
    LEX_GREATER_OR_EQUAL,
    LEX_SAME_TYPE,
    LEX_AMPERSAND,
    LEX_AT,
} LexemeKind;

typedef struct {
    LexemeKind kind;
    int line, column;
    const char *text; /* without bars or escapes; valid until the next lexeme is read */
    bool barred;
    bool like_identifier; /* such as s1, which Soar reads as the string |S1| */
    int64_t integer;
    double real;
} Lexeme;

/* Start with {.cursor = ...}. */
typedef struct {
    Cursor cursor;
    const char *last_end; /* just after the last lexeme that a dot could extend into a path */
    Text text;
} Lexer;

Lexeme lexer_next(Lexer *lexer);
void lexer_free(Lexer *lexer);

/* Whether the string, written without bars, would be read back as itself. */
bool lexer_reads_bare(const char *string);

#endif
