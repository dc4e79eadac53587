/* Reads the text of a rule, in the syntax of Soar 9.6.3 (docs/rules.md). */
#ifndef SUBTOWER_SYNTAX_PARSER_H
#define SUBTOWER_SYNTAX_PARSER_H

#include "base/arena.h"
#include "base/error.h"
#include "engine/syntax/production.h"

/* Who is told of text that is legal but probably not what was meant. */
typedef struct {
    void (*warn)(void *context, const Error *warning);
    void *context;
} WarningSink;

/* What stands between the braces of `sp`, and where. */
typedef struct {
    const char *text;
    size_t length;
    const char *file; /* or null; must outlive the tree */
    Place place;
} RuleText;

/* Returns the tree, or null with the rule's first mistake. `warnings` may be null. */
Production *parse_production(const RuleText *rule, Arena *arena, const WarningSink *warnings,
                             Error *error);

#endif
