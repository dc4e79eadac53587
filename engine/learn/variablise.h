/* The terms of the rule being learned. */
#ifndef SUBTOWER_LEARN_VARIABLISE_H
#define SUBTOWER_LEARN_VARIABLISE_H

#include "engine/learn/episode.h"

/* The term for a field of a positive condition, making a variable if need be. */
Term variablise_binding(Episode *episode, Identity identity, Symbol value, Symbol attribute);

/* The term for a value elsewhere in the rule: the variable of its identity, or a constant itself.
 * An identifier of another identity gets whichever term the conditions have for it, or NO_SYMBOL.
 */
static inline Term variablise_use(const Episode *episode, Identity identity, Symbol value) {
    Term variable = episode->identities.items[identity_root(episode, identity)].variable;
    if (variable) {
        return variable;
    }
    return symbol_is_identifier(value) ? object_term(episode, value) : value;
}

/* A variable that no positive condition binds. */
Term variablise_fresh(Episode *episode, char letter);

/* Adds a positive condition to the draft, with no tests. */
void draft_add_ground(Episode *episode, const Term *terms, Premise premise);

#endif
