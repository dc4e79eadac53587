/* From a Rule back to a syntax tree, for printing. */
#ifndef SUBTOWER_RULES_DECOMPILE_H
#define SUBTOWER_RULES_DECOMPILE_H

#include "base/arena.h"
#include "engine/rules/rule.h"

typedef struct {
    const void *context;
    Value (*value)(const void *context, Symbol symbol);
    const char *(*function_name)(const void *context, uint32_t function);
} Spelling;

/* The tree borrows nothing. A learned rule's variables are named by letter and number. */
Production *rule_decompile(const Rule *rule, const Spelling *spelling, Arena *arena);

#endif
