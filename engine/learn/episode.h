/* One learning episode: from a firing that returned results to the rule that sums up their
 * derivation (explanation-based chunking, as the Soar manual describes it).
 *
 * Each variable of each firing in the derivation gets an identity. Identities are joined where one
 * firing's action made what another's condition matched, and joined to LITERAL where a particular
 * value mattered. Each remaining class becomes one variable of the chunk. When learning is off
 * altogether nothing is generalised, and every identity is LITERAL. */
#ifndef SUBTOWER_LEARN_EPISODE_H
#define SUBTOWER_LEARN_EPISODE_H

#include "engine/decide/kernel.h"

typedef uint32_t Identity;
enum { LITERAL = 0 };

typedef struct {
    Identity parent;
    Term variable; /* of a class's root, once the chunk has a condition that binds it */
} IdentityNode;

/* A firing in the derivation. Its variable n has the identity first_identity + n. */
typedef struct {
    uint32_t instantiation;
    const Rule *rule;
    Identity first_identity;
} TracedStep;

/* A condition of the derivation that tested a higher state. */
typedef struct {
    Premise premise;
    Identity identities[FIELD_COUNT];
    uint32_t previous_of_wme; /* from 1 */
} Ground;

/* A test that a step makes of a value, which the chunk must make too. */
typedef struct {
    const Test *test;
    uint32_t step;
    Term subject;
} Constraint;

typedef struct {
    Kernel *kernel;
    uint32_t level; /* of the substate */
    bool generalises, explains;
    bool tested_quiescence, tested_local_negation, unconnected;
    IndexList results; /* preferences */
    ARRAY(TracedStep) steps;
    ARRAY(IdentityNode) identities;
    ARRAY(Ground) grounds;
    ARRAY(Constraint) constraints;
    IndexMap reached;      /* the local objects that the results link */
    IndexMap kinds_taken;  /* by element: a bit for each kind of preference among the results */
    IndexMap step_numbers; /* by instantiation: its step, from 1 */
    IndexMap last_grounds; /* by element of a higher state: its latest ground, from 1 */
    IndexMap object_terms; /* by identifier: the first term that stands for it in the draft */
    Identity superstate;   /* of the value of the substate's ^superstate, once that is tested */
    IndexList stack;
    Draft draft;
    ARRAY(Premise) premises; /* for each condition of the draft; empty for a negation */
    ARRAY(Symbol) values;    /* for each variable of the draft, what it matched, if anything */
    Text built_from, dropped;
} Episode;

void episode_begin(Episode *episode, Kernel *kernel, uint32_t level);
void episode_free(Episode *episode);

/* NO_SYMBOL until the draft mentions the object. */
static inline Term object_term(const Episode *episode, Symbol id) {
    return index_map_get(&episode->object_terms, identifier_index(id));
}

static inline void set_object_term(Episode *episode, Symbol id, Term term) {
    index_map_set(&episode->object_terms, identifier_index(id), term);
}

/* The step of an instantiation that the backtrace went through. */
static inline const TracedStep *step_of(const Episode *episode, uint32_t instantiation) {
    assert(index_map_get(&episode->step_numbers, instantiation));
    return &episode->steps.items[index_map_get(&episode->step_numbers, instantiation) - 1];
}

/* Whether an object was already part of a higher state, rather than local or just made. */
static inline bool episode_is_old_object(const Episode *episode, Symbol id) {
    const Identifier *identifier = identifier_at(&episode->kernel->memory, id);
    return identifier->level < episode->level && identifier->anchor;
}

static inline Identity identity_root(const Episode *episode, Identity identity) {
    IdentityNode *nodes = episode->identities.items;
    assert(identity < episode->identities.count);
    while (nodes[identity].parent != identity) {
        identity = nodes[identity].parent = nodes[nodes[identity].parent].parent;
    }
    return identity;
}

/* The smaller root wins, so LITERAL is always a root. */
static inline void identity_join(Episode *episode, Identity a, Identity b) {
    a = identity_root(episode, a);
    b = identity_root(episode, b);
    episode->identities.items[a > b ? a : b].parent = a > b ? b : a;
}

/* Of a constant or variable in a step's rule. */
static inline Identity identity_of(const Episode *episode, const TracedStep *step, Term term) {
    return episode->generalises && symbol_is_variable(term)
               ? step->first_identity + symbol_index(term)
               : LITERAL;
}

/* A constant, or what a variable of the step's positive conditions matched; otherwise NO_SYMBOL. */
Symbol step_value(const Episode *episode, const TracedStep *step, Term term);

#endif
