/* The Rete matcher (Forgy, 1982), with tree-based removal (Doorenbos, 1995), shaped for rules in
 * which nearly every condition's object is already known.
 *
 * There are no alpha memories. A token is a partial match at a node, and it waits in working
 * memory itself, on the very slot or element that the node's condition asks about. A new element
 * therefore meets only the tokens that could use it, and a new token only the elements that it
 * could use. Conditions that ask the same question share a node; its branches tell them apart,
 * by hashing where they differ in a constant, so that idle rules cost nothing.
 *
 * A token holds the element that matched the step before its node, and its parent holds the one
 * before that. An operand names a field of one of them by how far up it is. */
#ifndef SUBTOWER_MATCH_RETE_H
#define SUBTOWER_MATCH_RETE_H

#include "base/index_map.h"
#include "engine/memory/memory.h"
#include "engine/rules/rule.h"

/* A constant, or a location: 0 steps up is the element being tried, 1 the token's own. */
typedef Symbol Operand;
#define LOCATION(steps_up, field) VARIABLE_SYMBOL((steps_up) << 2 | (field))

typedef enum {
    NODE_FREE,
    NODE_SLOT,        /* waits for (id ^key anything) */
    NODE_ELEMENT,     /* for (id ^key value) */
    NODE_OBJECT,      /* for (id ^anything anything) */
    NODE_ANYWHERE,    /* for any element at all */
    NODE_CONJUNCTION, /* negated: passes while nothing reaches its NODE_PARTNER */
    NODE_PARTNER,
    NODE_RULE,
} NodeKind;

/* Tests that only the network makes. */
enum { TEST_PROPOSAL = TEST_LITERAL + 1, TEST_NOT_PROPOSAL };

typedef struct {
    uint32_t next;
    uint16_t kind, continues;
    Operand left, right;
} NodeTest;

typedef struct {
    uint32_t next, previous; /* among the successors of its parent */
    uint32_t parent;         /* a branch */
    uint16_t kind, negated;
    Operand id, key, value;
    uint32_t first_branch; /* of those that are tried in turn; a negation's only one */
    uint32_t first_keyed, keyed_count;
    uint32_t sole_branch; /* of either kind, if there is just one */
    union {
        uint32_t first_test;   /* of a negated condition */
        uint32_t inner_branch; /* of a conjunction: leads to its members */
        uint32_t steps_up;     /* from a partner's token to its conjunction's */
        uint32_t rule;
    };
} Node;

/* What passes a node: elements with this key and value, where given, that pass the tests. */
typedef struct {
    uint32_t next_in_bucket;
    uint32_t node;
    Symbol key, value;
    uint32_t first_test;
    uint32_t first_successor, successor_count;
    uint32_t next, previous;
} Branch;

/* The lists on which a token can wait. Those that come in pairs are followed by their negated twin.
 */
typedef enum {
    LIST_SLOT = 0,
    LIST_ELEMENT = 2,
    LIST_OBJECT = 4,
    LIST_ANYWHERE = 6,
    LIST_FRESH = 8, /* complete matches that the match set has not seen yet */
    LIST_QUEUE,     /* complete matches waiting to fire */
} ListKind;

typedef struct {
    uint32_t parent, wme;
    uint32_t node; /* 0 in a free token, and in one that only watches its element */
    uint32_t next_sibling, next_of_wme;
    uint32_t next_waiter, previous_waiter; /* the latter may name a list's head; 0 if on no list */
    uint32_t born;                         /* the clock when it was made */
    uint32_t first_child, previous_sibling, previous_of_wme;
    union {
        uint32_t blockers;      /* at a negation */
        uint32_t owner;         /* at a partner: the conjunction's token */
        uint32_t instantiation; /* at a rule, once it has fired */
    };
} Token;

/* A fired match that has gone. If a negation ended it, the same match may yet come back, and is
 * known by its signature; otherwise that is 0. */
typedef struct {
    uint32_t instantiation;
    uint64_t signature;
} LostMatch;

enum { ROOT_BRANCH = 1, ROOT_TOKEN = 1 };

typedef struct {
    Memory *memory;
    POOL(Node) nodes;
    POOL(Branch) branches;
    POOL(NodeTest) tests;
    Buckets branch_buckets;
    uint32_t keyed_branches;
    bool has_general_nodes; /* it has ever had a NODE_OBJECT or a NODE_ANYWHERE */

    POOL(Token) tokens;
    Waiters anywhere;
    uint32_t clock;
    uint32_t most_tokens;
    uint32_t overflow_node; /* where most_tokens was passed; matching is then incomplete */

    uint32_t first_fresh;
    IndexList queues; /* heads; the match set decides what each stands for */
    ARRAY(LostMatch) lost;
    IndexList unblocked, found, frontier; /* working space */
    IndexMap paths;                       /* likewise */
} Rete;

void rete_init(Rete *rete, Memory *memory);
void rete_unshare(Rete *rete, Memory *memory);
void rete_free(Rete *rete);
size_t rete_bytes(const Rete *rete);

/* Forgets all tokens. Call it when working memory has just been cleared. */
void rete_restart(Rete *rete);

/* Matches the elements that have left and entered working memory. The former must already have
 * lost `matchable`, and the latter not yet have it; a renewed element is in both lists. */
void rete_update(Rete *rete, const IndexList *removed, const IndexList *added);

static inline Token *token_at(const Rete *rete, uint32_t token) {
    return POOL_AT(rete->tokens, token);
}

static inline Node *node_at(const Rete *rete, uint32_t node) {
    return POOL_AT(rete->nodes, node);
}

static inline Branch *branch_at(const Rete *rete, uint32_t branch) {
    return POOL_AT(rete->branches, branch);
}

/* Stores the `count` elements that a complete match's positive conditions matched, in order. */
static inline void rete_matched_wmes(const Rete *rete, uint32_t token, uint32_t *wmes,
                                     uint32_t count) {
    for (; count > 0; token = token_at(rete, token)->parent) {
        uint32_t wme = token_at(rete, token)->wme;
        if (wme_at(rete->memory, wme)->fields[FIELD_ID]) {
            wmes[--count] = wme;
        }
    }
}

/* Equal for two matches of one rule with the same elements, and never 0. */
uint64_t rete_signature(const Rete *rete, uint32_t token);

#endif
