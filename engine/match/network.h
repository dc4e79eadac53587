/* The shape of the network: nodes and branches that are shared where equal, and freed when the
 * last rule through them goes. */
#ifndef SUBTOWER_MATCH_NETWORK_H
#define SUBTOWER_MATCH_NETWORK_H

#include "engine/match/rete.h"

/* Adds a node, given its kind and operands, below a branch. */
uint32_t network_new_node(Rete *rete, uint32_t parent, Node node);
uint32_t network_new_branch(Rete *rete, uint32_t node, Symbol key, Symbol value,
                            uint32_t first_test);

/* A branch that hangs from `node`, which may be 0, but that the node never tries. */
uint32_t network_new_private_branch(Rete *rete, uint32_t node);

/* These return 0 if there is no equal one. */
uint32_t network_find_node(const Rete *rete, uint32_t parent, const Node *like);
uint32_t network_find_branch(const Rete *rete, uint32_t node, Symbol key, Symbol value,
                             uint32_t first_test);

void network_free_tests(Rete *rete, uint32_t first_test);

/* Leaves in rete->found the tokens at a node that is below the root. */
void network_find_tokens(Rete *rete, uint32_t node);

/* The same for a branch's node, but it may leave out tokens that cannot take the branch. */
void network_find_tokens_for(Rete *rete, uint32_t branch);

/* Removes a rule's node, with its tokens and whatever led only to it. `ground` is the first token
 * of a justification, or else 0. */
void network_remove_rule(Rete *rete, uint32_t node, uint32_t ground);

/* Some rule that a node leads to. */
uint32_t network_rule_below(const Rete *rete, uint32_t node);

/* Returns the rule's node, which reports `id`. */
uint32_t rete_add_rule(Rete *rete, const Rule *rule, uint32_t id);

/* Adds a justification. It matches only the elements given, and never again once one has left, so
 * a chain of tokens simply watches them; only its negations become nodes.
 * Returns its node and stores the chain's first token. */
uint32_t rete_add_ground_rule(Rete *rete, const Rule *rule, uint32_t id, const uint32_t *wmes,
                              uint32_t *ground);

/* Appends, for each top-level condition, the number of partial matches that get past it. */
void rete_count_partial_matches(Rete *rete, uint32_t rule_node, IndexList *counts);

#endif
