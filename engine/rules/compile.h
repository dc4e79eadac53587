/* From a production's syntax tree to a Rule, with the checks that need no working memory. */
#ifndef SUBTOWER_RULES_COMPILE_H
#define SUBTOWER_RULES_COMPILE_H

#include "base/error.h"
#include "engine/rules/reorder.h"
#include "engine/rules/symbol_table.h"

enum { ANY_NUMBER_OF_ARGUMENTS = -1 };

typedef struct {
    const char *name;
    int fewest_arguments, most_arguments;
    bool has_value;
} Signature;

typedef struct {
    SymbolTable *symbols;
    const MultiAttributeList *multi_attributes;
    void *context;
    /* Describes the function with this number; returns false past the last. */
    bool (*function)(void *context, uint32_t number, Signature *signature);
    void (*warn)(void *context, const Error *warning);
} CompileContext;

Rule *rule_compile(const Production *production, const CompileContext *context, Error *error);

#endif
