/* Making and removing tokens, and the lists on which they wait. */
#ifndef SUBTOWER_MATCH_TOKEN_H
#define SUBTOWER_MATCH_TOKEN_H

#include "engine/match/rete.h"

/* A list is named by its kind and the index of its owner. The top bit tells a name from a token. */
enum { LIST_OWNER_BITS = 27 };
#define LIST_NAME_BIT 0x80000000U
#define LIST_NAME(kind, owner) (LIST_NAME_BIT | (uint32_t)(kind) << LIST_OWNER_BITS | (owner))

/* Set in a conjunction token's `blockers` while it is passing. */
#define CONJUNCTION_OPEN 0x80000000U

static inline uint32_t *list_head(Rete *rete, uint32_t name) {
    if (LIKELY(name < LIST_NAME(LIST_SLOT + true, 0))) {
        return &slot_at(rete->memory, name - LIST_NAME(LIST_SLOT, 0))->waiters[false];
    }
    uint32_t owner = name & ((1U << LIST_OWNER_BITS) - 1);
    uint32_t kind = (name & ~LIST_NAME_BIT) >> LIST_OWNER_BITS;
    if (kind < LIST_ELEMENT) {
        return &slot_at(rete->memory, owner)->waiters[kind];
    }
    if (kind < LIST_OBJECT) {
        return &wme_at(rete->memory, owner)->waiters[kind & 1];
    }
    if (kind >= LIST_FRESH) {
        return kind == LIST_FRESH ? &rete->first_fresh : &rete->queues.items[owner];
    }
    return kind < LIST_ANYWHERE ? &rete->memory->identifiers.items[owner].waiters[kind & 1]
                                : &rete->anywhere[kind & 1];
}

/* `head` is that of the list called `name`. */
static inline void token_wait(Rete *rete, uint32_t index, uint32_t name, uint32_t *head) {
    Token *token = token_at(rete, index);
    assert(!token->previous_waiter && head == list_head(rete, name));
    token->previous_waiter = name;
    token->next_waiter = *head;
    token_at(rete, *head)->previous_waiter = index;
    *head = index;
}

static inline void token_stop_waiting(Rete *rete, Token *token) {
    uint32_t previous = token->previous_waiter;
    assert(previous);
    *(previous & LIST_NAME_BIT ? list_head(rete, previous)
                               : &token_at(rete, previous)->next_waiter) = token->next_waiter;
    token_at(rete, token->next_waiter)->previous_waiter = previous;
    token->previous_waiter = 0;
}

/* Fills in a record that has been taken from the pool, and links it to its parent and element. */
ALWAYS_INLINE Token *token_start(Rete *rete, uint32_t index, uint32_t node, uint32_t parent,
                                 uint32_t wme_index, Wme *wme) {
    assert(!wme_index || wme->matchable);
    assert(!node || node_at(rete, node)->kind != NODE_FREE);
    Token *tokens = rete->tokens.items;
    Token *token = &tokens[index];
    uint32_t sibling = tokens[parent].first_child;
    uint32_t neighbour = wme->first_token;
    tokens[parent].first_child = wme->first_token = index;
    tokens[sibling].previous_sibling = tokens[neighbour].previous_of_wme = index;
    token->parent = parent;
    token->wme = wme_index;
    token->node = node;
    token->next_sibling = sibling;
    token->next_of_wme = neighbour;
    token->born = rete->clock;
    token->previous_waiter = token->first_child = token->previous_sibling = 0;
    token->previous_of_wme = token->blockers = 0;
    return token;
}

static inline uint32_t token_new(Rete *rete, uint32_t node, uint32_t parent, uint32_t wme) {
    uint32_t index = POOL_TAKE(rete->tokens);
    token_start(rete, index, node, parent, wme, wme_at(rete->memory, wme));
    return index;
}

typedef enum { GONE_FOR_GOOD, BLOCKED } Removal;

/* Removes a token and its descendants. It makes no token: conjunctions that it unblocks are put
 * on `unblocked`, and fired matches on `lost`. */
void token_remove(Rete *rete, uint32_t token, Removal why);

#endif
