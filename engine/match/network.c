#include "engine/match/network.h"

#include "engine/match/join.h"
#include "engine/match/token.h"

enum { FEW_TOKENS = 1000, LONGEST_SEARCH_BY_CONSTANT = 200 };

static bool is_keyed(const Branch *branch) {
    return branch->key || branch->value;
}

static bool same_tests(const Rete *rete, uint32_t a, uint32_t b) {
    const NodeTest *tests = rete->tests.items;
    while (a && b && tests[a].kind == tests[b].kind && tests[a].continues == tests[b].continues &&
           tests[a].left == tests[b].left && tests[a].right == tests[b].right) {
        a = tests[a].next;
        b = tests[b].next;
    }
    return !a && !b;
}

void network_free_tests(Rete *rete, uint32_t first_test) {
    while (first_test) {
        uint32_t next = rete->tests.items[first_test].next;
        POOL_GIVE(rete->tests, first_test);
        first_test = next;
    }
}

uint32_t network_new_node(Rete *rete, uint32_t parent, Node node) {
    uint32_t index = POOL_TAKE(rete->nodes);
    Branch *branch = branch_at(rete, parent);
    node.parent = parent;
    rete->has_general_nodes |= node.kind == NODE_OBJECT || node.kind == NODE_ANYWHERE;
    node.next = branch->first_successor;
    node_at(rete, node.next)->previous = index;
    *node_at(rete, index) = node;
    branch->first_successor = index;
    branch->successor_count++;
    return index;
}

uint32_t network_find_node(const Rete *rete, uint32_t parent, const Node *like) {
    uint32_t index = branch_at(rete, parent)->first_successor;
    for (; index; index = node_at(rete, index)->next) {
        const Node *node = node_at(rete, index);
        if (node->key == like->key && node->id == like->id && node->value == like->value &&
            node->kind == like->kind && node->negated == like->negated &&
            same_tests(rete, node->first_test, like->first_test)) {
            break;
        }
    }
    return index;
}

static void chain(Rete *rete, uint32_t index) {
    Branch *branch = branch_at(rete, index);
    uint32_t *head = join_bucket(rete, branch->node, branch->key, branch->value);
    branch->next_in_bucket = *head;
    *head = index;
}

static void rehash(Rete *rete) {
    buckets_clear(&rete->branch_buckets, rete->keyed_branches);
    for (uint32_t i = 1; i < rete->branches.use.end; i++) {
        if (is_keyed(branch_at(rete, i))) {
            chain(rete, i);
        }
    }
}

uint32_t network_new_private_branch(Rete *rete, uint32_t node) {
    uint32_t index = POOL_TAKE(rete->branches);
    *branch_at(rete, index) = (Branch){.node = node};
    return index;
}

static uint32_t some_branch(const Node *node) {
    return node->first_branch ? node->first_branch : node->first_keyed;
}

static void note_sole_branch(const Rete *rete, Node *node) {
    bool has_one =
        !(node->first_branch && node->first_keyed) && !branch_at(rete, some_branch(node))->next;
    node->sole_branch = has_one ? some_branch(node) : 0;
}

uint32_t network_new_branch(Rete *rete, uint32_t node_index, Symbol key, Symbol value,
                            uint32_t first_test) {
    uint32_t index = network_new_private_branch(rete, node_index);
    Branch *branch = branch_at(rete, index);
    Node *node = node_at(rete, node_index);
    branch->key = key;
    branch->value = value;
    branch->first_test = first_test;
    uint32_t *first = is_keyed(branch) ? &node->first_keyed : &node->first_branch;
    branch->next = *first;
    branch_at(rete, *first)->previous = index;
    *first = index;
    note_sole_branch(rete, node);
    if (is_keyed(branch)) {
        node->keyed_count++;
        chain(rete, index);
        if (buckets_crowded(&rete->branch_buckets, ++rete->keyed_branches)) {
            rehash(rete);
        }
    }
    return index;
}

uint32_t network_find_branch(const Rete *rete, uint32_t node, Symbol key, Symbol value,
                             uint32_t first_test) {
    bool keyed = key || value;
    uint32_t index =
        keyed ? *join_bucket(rete, node, key, value) : node_at(rete, node)->first_branch;
    while (index) {
        const Branch *branch = branch_at(rete, index);
        if (branch->node == node && branch->key == key && branch->value == value &&
            same_tests(rete, branch->first_test, first_test)) {
            break;
        }
        index = keyed ? branch->next_in_bucket : branch->next;
    }
    return index;
}

static uint32_t node_above(const Rete *rete, uint32_t node) {
    return branch_at(rete, node_at(rete, node)->parent)->node;
}

/* Nodes keep no list of their tokens, which would tax every match for the sake of rare changes
 * to the rules. The tokens are found by coming down from the root, only along `paths` if that is
 * given. It holds, for each token on one, 1 more than the number of its children that are. */
static void find_tokens(Rete *rete, uint32_t node, const IndexMap *paths) {
    if (!node) {
        rete->found.count = 0;
        ARRAY_PUSH(rete->found, ROOT_TOKEN);
        return;
    }
    find_tokens(rete, node_above(rete, node), paths);
    IndexList parents = rete->found;
    rete->found = rete->frontier;
    rete->frontier = parents;
    rete->found.count = 0;
    for (size_t i = 0; i < parents.count; i++) {
        uint32_t parent = parents.items[i];
        uint32_t wanted = paths ? index_map_get(paths, parent) - 1 : UINT32_MAX;
        for (uint32_t child = token_at(rete, parent)->first_child; child && wanted > 0;
             child = token_at(rete, child)->next_sibling) {
            if (token_at(rete, child)->node == node && (!paths || index_map_get(paths, child))) {
                ARRAY_PUSH(rete->found, child);
                wanted--;
            }
        }
    }
}

void network_find_tokens(Rete *rete, uint32_t node) {
    find_tokens(rete, node, NULL);
}

static void note_path(Rete *rete, uint32_t token) {
    index_map_set(&rete->paths, token, 1);
    for (bool is_new = true; is_new;) {
        token = token_at(rete, token)->parent;
        uint32_t known = index_map_get(&rete->paths, token);
        index_map_set(&rete->paths, token, known ? known + 1 : 2);
        is_new = !known;
    }
}

/* Notes the node's tokens that wait on a slot which holds the constant, and their ancestors.
 * Returns false, giving up, if the constant is too common for that to be quick. */
static bool note_paths_to_constant(Rete *rete, uint32_t node, Symbol key, Symbol constant) {
    Memory *memory = rete->memory;
    int budget = LONGEST_SEARCH_BY_CONSTANT;
    index_map_set(&rete->paths, ROOT_TOKEN, 1);
    uint32_t at = memory_first_with_constant(memory, key, constant);
    for (; at && budget-- > 0; at = wme_at(memory, at)->next_link) {
        const Wme *wme = wme_at(memory, at);
        bool holds = wme->matchable && wme->key == key && wme->fields[FIELD_VALUE] == constant;
        uint32_t token = holds ? slot_at(memory, wme->slot)->waiters[false] : 0;
        for (; token && budget-- > 0; token = token_at(rete, token)->next_waiter) {
            if (token_at(rete, token)->node == node) {
                note_path(rete, token);
            }
        }
    }
    return budget >= 0;
}

/* A chunk mostly differs from older ones in a constant that few objects have, while a deep stack
 * holds many tokens at the node where they part. So the search starts from the constant. It still
 * comes down from the root, along those paths only, to keep the order. */
void network_find_tokens_for(Rete *rete, uint32_t branch_index) {
    const Branch *branch = branch_at(rete, branch_index);
    const Node *node = node_at(rete, branch->node);
    bool narrowed = node->kind == NODE_SLOT && !symbol_is_variable(node->key) &&
                    !symbol_is_identifier(branch->value) && rete->tokens.use.live > FEW_TOKENS &&
                    note_paths_to_constant(rete, branch->node, node->key, branch->value);
    find_tokens(rete, branch->node, narrowed ? &rete->paths : NULL);
    index_map_clear(&rete->paths);
}

static void unlink_branch(Rete *rete, uint32_t index) {
    const Branch *branch = branch_at(rete, index);
    Node *node = node_at(rete, branch->node);
    uint32_t *first = is_keyed(branch) ? &node->first_keyed : &node->first_branch;
    *(branch->previous ? &branch_at(rete, branch->previous)->next : first) = branch->next;
    branch_at(rete, branch->next)->previous = branch->previous;
    note_sole_branch(rete, node);
    if (is_keyed(branch)) {
        uint32_t *link = join_bucket(rete, branch->node, branch->key, branch->value);
        while (*link != index) {
            link = &branch_at(rete, *link)->next_in_bucket;
        }
        *link = branch->next_in_bucket;
        node->keyed_count--;
        rete->keyed_branches--;
    }
}

static void free_branch(Rete *rete, uint32_t index) {
    network_free_tests(rete, branch_at(rete, index)->first_test);
    *branch_at(rete, index) = (Branch){0};
    POOL_GIVE(rete->branches, index);
}

/* Frees a node and all below it, which is a single path and its conjunctions. */
static void free_path(Rete *rete, uint32_t index) {
    while (index) {
        Node node = *node_at(rete, index);
        uint32_t branch = some_branch(&node);
        uint32_t next = branch_at(rete, branch)->first_successor;
        if (branch) {
            unlink_branch(rete, branch);
            free_branch(rete, branch);
        }
        if (node.kind == NODE_CONJUNCTION) {
            free_path(rete, branch_at(rete, node.inner_branch)->first_successor);
            free_branch(rete, node.inner_branch);
        } else if (node.negated) {
            network_free_tests(rete, node.first_test);
        }
        node_at(rete, index)->kind = NODE_FREE;
        POOL_GIVE(rete->nodes, index);
        index = next;
    }
}

static uint32_t highest_unshared(const Rete *rete, uint32_t node) {
    for (;;) {
        const Branch *parent = branch_at(rete, node_at(rete, node)->parent);
        if (parent->successor_count > 1 || !parent->node ||
            !node_at(rete, parent->node)->sole_branch) {
            return node;
        }
        node = parent->node;
    }
}

void network_remove_rule(Rete *rete, uint32_t rule_node, uint32_t ground) {
    uint32_t top = highest_unshared(rete, rule_node);
    if (ground) {
        token_remove(rete, ground, GONE_FOR_GOOD);
    } else {
        network_find_tokens(rete, top);
        for (size_t i = 0; i < rete->found.count; i++) {
            token_remove(rete, rete->found.items[i], GONE_FOR_GOOD);
        }
    }
    rete->unblocked.count = 0;

    Node node = *node_at(rete, top);
    Branch *parent = branch_at(rete, node.parent);
    *(node.previous ? &node_at(rete, node.previous)->next : &parent->first_successor) = node.next;
    node_at(rete, node.next)->previous = node.previous;
    free_path(rete, top);
    if (--parent->successor_count == 0 && node.parent != ROOT_BRANCH) {
        if (parent->node) {
            unlink_branch(rete, node.parent);
        }
        free_branch(rete, node.parent);
    }
}

uint32_t network_rule_below(const Rete *rete, uint32_t node) {
    while (node_at(rete, node)->kind != NODE_RULE) {
        if (node_at(rete, node)->kind == NODE_PARTNER) {
            for (uint32_t steps = node_at(rete, node)->steps_up; steps > 0; steps--) {
                node = node_above(rete, node);
            }
        }
        node = branch_at(rete, some_branch(node_at(rete, node)))->first_successor;
    }
    return node_at(rete, node)->rule;
}
