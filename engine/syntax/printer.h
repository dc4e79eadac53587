/* Writes rules as text that parses back to the same tree: same order, same floats. */
#ifndef SUBTOWER_SYNTAX_PRINTER_H
#define SUBTOWER_SYNTAX_PRINTER_H

#include "base/text.h"
#include "engine/syntax/production.h"

/* A string gets bars if it needs them. A float has six decimals, unless it needs more. */
void print_value(Text *out, Value value);
void print_string(Text *out, const char *string);

/* One condition, on one line, without those that follow it. */
void print_condition(Text *out, const SyntaxCondition *condition);

/* Such as "+" or "=". */
const char *preference_sign(PreferenceKind kind);

typedef enum {
    LAYOUT_GROUPED, /* neighbouring conditions or actions on one object share parentheses */
    LAYOUT_ONE_PER_LINE
} RuleLayout;

/* The whole `sp` command, with a final line break. */
void print_production(Text *out, const Production *production, RuleLayout layout);

#endif
