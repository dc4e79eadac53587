/* Reads what `smem --add`, `--remove` and `--query` are given: (@1 ^name fig ^seed.count <n>) ...
 */
#ifndef SUBTOWER_SYNTAX_FACTS_H
#define SUBTOWER_SYNTAX_FACTS_H

#include "base/array.h"
#include "engine/syntax/parser.h"

/* An object is written as a variable, which lasts for one command; as @12, which is read as an
 * identifier with the letter @; or as @name, read as a variable whose name begins with @. */
typedef struct {
    Value object, attribute, value;
    bool has_attribute, has_value; /* (@1) and (@1 ^name) may be written too */
    Place place;
} SyntaxFact;

typedef ARRAY(SyntaxFact) SyntaxFactList;

/* Strings go to the arena. The caller frees the list, even after a failure. */
bool parse_facts(const RuleText *text, Arena *arena, const WarningSink *warnings,
                 SyntaxFactList *facts, Error *error);

#endif
