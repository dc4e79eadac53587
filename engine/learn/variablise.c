#include "engine/learn/variablise.h"

#include <ctype.h>

static Term new_variable(Episode *episode, char letter, Symbol value) {
    ARRAY_PUSH(episode->values, value);
    Term variable = draft_new_variable(&episode->draft, NULL, letter);
    ARRAY_LAST(episode->draft.variables).is_state =
        memory_is_state(&episode->kernel->memory, value);
    return variable;
}

Term variablise_fresh(Episode *episode, char letter) {
    return new_variable(episode, letter, NO_SYMBOL);
}

static char letter_for(const Memory *memory, Symbol value, Symbol attribute) {
    Value name = memory_value(memory, symbol_is_identifier(value) ? value : attribute);
    if (name.kind == VALUE_STRING && isalpha((unsigned char)name.string[0]) &&
        isascii(name.string[0])) {
        return (char)toupper((unsigned char)name.string[0]);
    }
    return name.kind == VALUE_IDENTIFIER ? name.letter : 'C';
}

Term variablise_binding(Episode *episode, Identity identity, Symbol value, Symbol attribute) {
    const Memory *memory = &episode->kernel->memory;
    bool is_identifier = symbol_is_identifier(value);
    Term known = is_identifier ? object_term(episode, value) : NO_SYMBOL;
    Term term = value;
    identity = identity_root(episode, identity);
    if (identity != LITERAL) {
        IdentityNode *root = &episode->identities.items[identity];
        term = root->variable =
            root->variable ? root->variable
                           : new_variable(episode, letter_for(memory, value, attribute), value);
    } else if (is_identifier) {
        /* No rule can name an identifier, so one that must stay the same is shared instead. */
        term = known ? known : new_variable(episode, letter_for(memory, value, attribute), value);
    }
    if (is_identifier && !known) {
        set_object_term(episode, value, term);
    }
    return term;
}

void draft_add_ground(Episode *episode, const Term *terms, Premise premise) {
    bool acceptable = wme_at(&episode->kernel->memory, premise.wme)->key == SYMBOL_PROPOSED;
    ARRAY_PUSH(episode->draft.conditions,
               (Condition){.terms = {terms[0], terms[1], terms[2]}, .acceptable = acceptable});
    ARRAY_PUSH(episode->premises, premise);
}
