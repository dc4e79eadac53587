/* The joins. A token and an element meet in one of two ways, whichever comes second:
 *
 * - join_activate makes a token, puts it on the list of what its node asks about, and shows it the
 *   elements that are there already (Forgy's left activation);
 * - add_wme shows a new element to the tokens on its lists (the right activation).
 *
 * Each pair must meet exactly once. A token made while an element is being added has already seen
 * that element, and one made after an element left never counted it. The clock tells such tokens
 * from the others.
 *
 * A token at a negation counts its blockers, and has descendants only while there are none. A
 * negated conjunction is a side path, whose end, the partner, counts each arrival as a blocker of
 * the token at which the path began. Such a token is let through only in join_finish, when the
 * side path has had its say.
 *
 * Nodes, branches and tests stand still while matching; tokens, slots and elements may move. */
#include "engine/match/join.h"

#include "engine/match/token.h"

/* `own` is the element that is so many `steps_up` from the operand's point of view, and `above` the
 * token whose element is the next one up. */
ALWAYS_INLINE Symbol operand_value(const Rete *rete, Operand operand, uint32_t steps_up,
                                   const Wme *own, uint32_t above) {
    if (!symbol_is_variable(operand)) {
        return operand;
    }
    if (operand >= LOCATION(steps_up + 1, 0)) {
        const Token *token = token_at(rete, above);
        for (; operand >= LOCATION(steps_up + 2, 0); operand -= LOCATION(1, 0) - LOCATION(0, 0)) {
            token = token_at(rete, token->parent);
        }
        own = wme_at(rete->memory, token->wme);
    }
    return own->fields[symbol_index(operand) & 3];
}

/* For an operand that is not of the element being tried. */
static inline Symbol value_above(const Rete *rete, Operand operand, uint32_t token) {
    return operand_value(rete, operand, 1, wme_at(rete->memory, token_at(rete, token)->wme),
                         token_at(rete, token)->parent);
}

static inline Symbol value_of(const Rete *rete, Operand operand, uint32_t token, const Wme *wme) {
    return operand_value(rete, operand, 0, wme, token);
}

static inline int compare(const Rete *rete, Symbol a, Symbol b) {
    if (symbol_is_small_integer(a & b)) {
        return ((int32_t)a > (int32_t)b) - ((int32_t)a < (int32_t)b);
    }
    return memory_compare(rete->memory, a, b);
}

static inline bool holds(const Rete *rete, const NodeTest *test, uint32_t token, const Wme *wme) {
    const Memory *memory = rete->memory;
    Symbol left = value_of(rete, test->left, token, wme);
    Symbol right = value_of(rete, test->right, token, wme);
    switch (test->kind) {
    case TEST_NOT_EQUAL:
        return left != right;
    case TEST_LESS:
        return compare(rete, left, right) < 0;
    case TEST_GREATER:
        return compare(rete, left, right) > 0;
    case TEST_LESS_OR_EQUAL:
        return compare(rete, left, right) <= 0;
    case TEST_GREATER_OR_EQUAL:
        return compare(rete, left, right) >= 0;
    case TEST_SAME_TYPE:
        return symbols_kind(&memory->symbols, left) == symbols_kind(&memory->symbols, right);
    case TEST_SAME_OBJECT:
    case TEST_OTHER_OBJECT:
        return (memory_ltm(memory, left) &&
                memory_ltm(memory, left) == memory_ltm(memory, right)) ==
               (test->kind == TEST_SAME_OBJECT);
    case TEST_LINKED:
        return memory_ltm(memory, left) != 0;
    case TEST_UNLINKED:
        return memory_ltm(memory, left) == 0;
    case TEST_STATE:
        return memory_is_state(memory, left);
    case TEST_PROPOSAL:
        return wme->key == SYMBOL_PROPOSED;
    case TEST_NOT_PROPOSAL:
        return wme->key != SYMBOL_PROPOSED;
    default:
        return left == right;
    }
}

static bool all_hold(const Rete *rete, uint32_t first_test, uint32_t token, uint32_t index) {
    const Wme *wme = wme_at(rete->memory, index);
    bool held = false;
    for (uint32_t at = first_test; at; at = rete->tests.items[at].next) {
        const NodeTest *test = &rete->tests.items[at];
        held = held || holds(rete, test, token, wme);
        if (!test->continues) {
            if (!held) {
                return false;
            }
            held = false;
        }
    }
    return true;
}

static inline bool passes(const Rete *rete, uint32_t first_test, uint32_t token, uint32_t wme) {
    return !first_test || all_hold(rete, first_test, token, wme);
}

static inline void emit(Rete *rete, const Branch *branch, uint32_t token, uint32_t wme) {
    for (uint32_t node = branch->first_successor; node; node = node_at(rete, node)->next) {
        join_activate(rete, node, token, wme);
    }
}

static inline void try_branch(Rete *rete, const Branch *branch, uint32_t token, uint32_t wme) {
    if (passes(rete, branch->first_test, token, wme)) {
        emit(rete, branch, token, wme);
    }
}

static void try_keyed(Rete *rete, uint32_t node, Symbol key, Symbol value, uint32_t token,
                      uint32_t wme) {
    uint32_t index = *join_bucket(rete, node, key, value);
    while ((index = join_next_keyed(rete, index, node, key, value))) {
        try_branch(rete, branch_at(rete, index), token, wme);
        index = branch_at(rete, index)->next_in_bucket;
    }
}

NEVER_INLINE static void offer_to_branches(Rete *rete, uint32_t index, uint32_t token,
                                           uint32_t wme) {
    const Node *node = node_at(rete, index);
    for (uint32_t branch = node->first_branch; branch; branch = branch_at(rete, branch)->next) {
        try_branch(rete, branch_at(rete, branch), token, wme);
    }
    if (!node->keyed_count) {
        return;
    }
    Symbol value = wme_at(rete->memory, wme)->fields[FIELD_VALUE];
    if (node->kind == NODE_OBJECT) {
        Symbol key = wme_at(rete->memory, wme)->key;
        try_keyed(rete, index, key, NO_SYMBOL, token, wme);
        try_keyed(rete, index, key, value, token, wme);
    } else if (node->keyed_count > 1) {
        try_keyed(rete, index, NO_SYMBOL, value, token, wme);
    } else if (branch_at(rete, node->first_keyed)->value == value) {
        try_branch(rete, branch_at(rete, node->first_keyed), token, wme);
    }
}

/* Whether an element passes the sole branch of a node that asks for a slot or an element. */
ALWAYS_INLINE bool takes(const Rete *rete, const Branch *branch, uint32_t token, uint32_t index,
                         const Wme *wme) {
    return (!branch->value || branch->value == wme->fields[FIELD_VALUE]) &&
           passes(rete, branch->first_test, token, index);
}

/* Joins a token at a positive node with one of the elements that it waits for. */
static inline void offer(Rete *rete, uint32_t index, uint32_t token, uint32_t wme) {
    const Node *node = node_at(rete, index);
    const Branch *branch = branch_at(rete, node->sole_branch);
    if (!node->sole_branch || branch->key) {
        offer_to_branches(rete, index, token, wme);
    } else if (takes(rete, branch, token, wme, wme_at(rete->memory, wme))) {
        emit(rete, branch, token, wme);
    }
}

/* Shows a new token an element that was there before it. */
static inline void meet(Rete *rete, uint32_t index, uint32_t token, uint32_t wme) {
    const Node *node = node_at(rete, index);
    if (!wme_at(rete->memory, wme)->matchable) {
        return;
    }
    if (!node->negated) {
        offer(rete, index, token, wme);
    } else if (passes(rete, node->first_test, token, wme)) {
        token_at(rete, token)->blockers++;
    }
}

/* For a slot of several elements, or a node that is negated or has several branches. */
NEVER_INLINE static void meet_slot(Rete *rete, uint32_t index, uint32_t token, const Slot *slot) {
    const Memory *memory = rete->memory;
    const Node *node = node_at(rete, index);
    if (slot->width > node->keyed_count && !node->first_branch) {
        /* A few constants in a wide slot: look each one up. */
        Symbol id = slot->id;
        Symbol key = slot->key;
        for (uint32_t at = node->first_keyed; at; at = branch_at(rete, at)->next) {
            uint32_t wme = memory_find_wme(memory, id, key, branch_at(rete, at)->value);
            if (wme_at(memory, wme)->matchable) {
                try_branch(rete, branch_at(rete, at), token, wme);
            }
        }
        return;
    }
    for (uint32_t wme = slot->first[WME_PRESENT]; wme; wme = wme_at(memory, wme)->next) {
        meet(rete, index, token, wme);
    }
}

static void wait_on_object(Rete *rete, uint32_t index, uint32_t token, Symbol id) {
    uint32_t name = LIST_NAME(LIST_OBJECT + node_at(rete, index)->negated, identifier_index(id));
    token_wait(rete, token, name, list_head(rete, name));
    FOR_EACH_WME (wme, rete->memory, id, WME_PRESENT) {
        meet(rete, index, token, wme);
    }
}

static void wait_anywhere(Rete *rete, uint32_t index, uint32_t token) {
    uint32_t name = LIST_NAME(LIST_ANYWHERE + node_at(rete, index)->negated, 0);
    token_wait(rete, token, name, list_head(rete, name));
    for (uint32_t wme = 1; wme < rete->memory->wmes.use.end; wme++) {
        if (wme_at(rete->memory, wme)->fields[FIELD_ID]) {
            meet(rete, index, token, wme);
        }
    }
}

/* Removes what has passed a negation. A conjunction keeps the token that leads to its members. */
static void block(Rete *rete, uint32_t token, uint32_t spared_node) {
    uint32_t child = token_at(rete, token)->first_child;
    while (child) {
        uint32_t next = token_at(rete, child)->next_sibling;
        if (token_at(rete, child)->node != spared_node) {
            token_remove(rete, child, BLOCKED);
        }
        child = next;
    }
}

static void reach_partner(Rete *rete, const Node *partner, uint32_t token) {
    uint32_t owner = token;
    for (uint32_t i = 0; i < partner->steps_up; i++) {
        owner = token_at(rete, owner)->parent;
    }
    token_at(rete, token)->owner = owner;
    if (token_at(rete, owner)->blockers++ == CONJUNCTION_OPEN) {
        const Node *conjunction = node_at(rete, token_at(rete, owner)->node);
        token_at(rete, owner)->blockers = 1;
        block(rete, owner, branch_at(rete, conjunction->inner_branch)->first_successor);
    }
}

/* For all but slots and elements. */
NEVER_INLINE static void activate_unusual(Rete *rete, uint32_t index, uint32_t token) {
    const Node *node = node_at(rete, index);
    if (node->kind == NODE_CONJUNCTION) {
        emit(rete, branch_at(rete, node->inner_branch), token, 0);
        if (!token_at(rete, token)->blockers) {
            ARRAY_PUSH(rete->unblocked, token);
        }
    } else if (node->kind == NODE_PARTNER) {
        reach_partner(rete, node, token);
    } else if (node->kind == NODE_ANYWHERE) {
        wait_anywhere(rete, index, token);
    } else if (symbol_is_identifier(value_above(rete, node->id, token))) {
        wait_on_object(rete, index, token, value_above(rete, node->id, token));
    }
}

/* Returns 0 at the limit on partial matches. */
NEVER_INLINE static uint32_t take_unused_token(Rete *rete, uint32_t node) {
    if (rete->tokens.use.live >= rete->most_tokens) {
        rete->overflow_node = rete->overflow_node ? rete->overflow_node : node;
        return 0;
    }
    return POOL_TAKE(rete->tokens);
}

ALWAYS_INLINE uint32_t take_token(Rete *rete, uint32_t node) {
    uint32_t index = rete->tokens.use.first_free;
    return LIKELY(index) ? pool_take(rete->tokens.items, &rete->tokens.use, sizeof(Token))
                         : take_unused_token(rete, node);
}

/* A token on its way down: where it is, and the element that brought it there. */
typedef struct {
    uint32_t node, token, parent, wme;
    Wme *element;
} Arrival;

ALWAYS_INLINE Symbol value_on_arrival(const Rete *rete, Operand operand, const Arrival *at) {
    return operand_value(rete, operand, 1, at->element, at->parent);
}

/* Puts the token on its list, and shows it what is there. Where that is one element for one branch,
 * the element is returned instead. A constant has no elements, and never will. */
ALWAYS_INLINE uint32_t start_waiting(Rete *rete, const Node *node, bool negated,
                                     const Arrival *at) {
    Memory *memory = rete->memory;
    Symbol id = value_on_arrival(rete, node->id, at);
    Symbol key = value_on_arrival(rete, node->key, at);
    if (UNLIKELY(!symbol_is_identifier(id))) {
        return 0;
    }
    if (node->kind == NODE_ELEMENT) {
        uint32_t wme = memory_wme(memory, id, key, value_on_arrival(rete, node->value, at));
        token_wait(rete, at->token, LIST_NAME(LIST_ELEMENT + negated, wme),
                   &wme_at(memory, wme)->waiters[negated]);
        return wme;
    }
    uint32_t found = memory_slot(memory, id, key);
    Slot *slot = slot_at(memory, found);
    token_wait(rete, at->token, LIST_NAME(LIST_SLOT + negated, found), &slot->waiters[negated]);
    if (slot->width > 1) {
        meet_slot(rete, at->node, at->token, slot);
        return 0;
    }
    return slot->first[WME_PRESENT];
}

/* Returns the branch by which the match goes on, with `at` holding its element, or null if all has
 * been done. */
ALWAYS_INLINE const Branch *pass_positive(Rete *rete, const Node *node, Arrival *at) {
    at->wme = start_waiting(rete, node, false, at);
    at->element = wme_at(rete->memory, at->wme);
    if (!at->element->matchable) {
        return NULL;
    }
    if (!node->sole_branch) {
        offer_to_branches(rete, at->node, at->token, at->wme);
        return NULL;
    }
    const Branch *branch = branch_at(rete, node->sole_branch);
    return takes(rete, branch, at->token, at->wme, at->element) ? branch : NULL;
}

/* Returns whether the node is a negation that lets the match through. */
NEVER_INLINE static bool pass_other(Rete *rete, uint32_t index, uint32_t token) {
    const Node *node = node_at(rete, index);
    if (node->kind <= NODE_ELEMENT) {
        const Token *own = token_at(rete, token);
        Arrival at = {index, token, own->parent, own->wme, wme_at(rete->memory, own->wme)};
        meet(rete, index, token, start_waiting(rete, node, true, &at));
    } else {
        activate_unusual(rete, index, token);
    }
    return node->negated && !token_at(rete, token)->blockers;
}

/* Most steps find one element and lead to one node, so the last successor is reached by going round
 * again, and only the others by recursion. This loop is where an agent spends most of its time. */
void join_activate(Rete *rete, uint32_t node_index, uint32_t parent, uint32_t wme) {
    Arrival at = {node_index, 0, parent, wme, wme_at(rete->memory, wme)};
    while ((at.token = take_token(rete, at.node))) {
        const Node *node = node_at(rete, at.node);
        const Branch *branch = NULL;
        token_start(rete, at.token, at.node, at.parent, at.wme, at.element);
        if (LIKELY(node->kind <= NODE_ELEMENT && !node->negated)) {
            branch = pass_positive(rete, node, &at);
        } else if (node->kind == NODE_RULE) {
            token_wait(rete, at.token, LIST_NAME(LIST_FRESH, 0), &rete->first_fresh);
        } else if (pass_other(rete, at.node, at.token)) {
            branch = branch_at(rete, node->first_branch);
            at.wme = 0;
            at.element = wme_at(rete->memory, 0);
        }
        if (!branch) {
            return;
        }
        at.parent = at.token;
        for (at.node = branch->first_successor; node_at(rete, at.node)->next;
             at.node = node_at(rete, at.node)->next) {
            join_activate(rete, at.node, at.parent, at.wme);
            at.element = wme_at(rete->memory, at.wme);
        }
    }
}

static void try_new_branch(Rete *rete, const Branch *branch, uint32_t token, uint32_t wme) {
    if (wme_at(rete->memory, wme)->matchable) {
        try_branch(rete, branch, token, wme);
    }
}

void join_new_branch(Rete *rete, uint32_t token, uint32_t branch_index) {
    const Memory *memory = rete->memory;
    const Branch *branch = branch_at(rete, branch_index);
    const Node *node = node_at(rete, branch->node);
    Symbol id = value_above(rete, node->id, token);
    Symbol key = branch->key ? branch->key : value_above(rete, node->key, token);
    Symbol value = branch->value ? branch->value : value_above(rete, node->value, token);
    if (node->kind == NODE_ANYWHERE) {
        for (uint32_t wme = 1; wme < memory->wmes.use.end; wme++) {
            try_new_branch(rete, branch, token, wme_at(memory, wme)->fields[FIELD_ID] ? wme : 0);
        }
    } else if (value) {
        try_new_branch(rete, branch, token, memory_find_wme(memory, id, key, value));
    } else if (key) {
        for (uint32_t wme = memory_first_in_slot(memory, id, key); wme;
             wme = wme_at(memory, wme)->next) {
            try_new_branch(rete, branch, token, wme);
        }
    } else if (symbol_is_identifier(id)) {
        FOR_EACH_WME (wme, memory, id, WME_PRESENT) {
            try_new_branch(rete, branch, token, wme);
        }
    }
}

void join_finish(Rete *rete) {
    while (rete->unblocked.count) {
        uint32_t token = ARRAY_POP(rete->unblocked);
        const Node *node = node_at(rete, token_at(rete, token)->node);
        /* The token may have gone since, or even be another by now. */
        if (node->kind == NODE_CONJUNCTION && token_at(rete, token)->blockers == 0) {
            token_at(rete, token)->blockers = CONJUNCTION_OPEN;
            emit(rete, branch_at(rete, node->first_branch), token, 0);
        }
    }
}

NEVER_INLINE static void offer_to_waiters(Rete *rete, uint32_t first, uint32_t wme) {
    for (uint32_t token = first; token; token = token_at(rete, token)->next_waiter) {
        if (token_at(rete, token)->born != rete->clock) {
            offer(rete, token_at(rete, token)->node, token, wme);
        }
    }
}

NEVER_INLINE static void block_waiters(Rete *rete, uint32_t first, uint32_t wme) {
    for (uint32_t token = first; token; token = token_at(rete, token)->next_waiter) {
        Token *waiter = token_at(rete, token);
        if (passes(rete, node_at(rete, waiter->node)->first_test, token, wme) &&
            waiter->blockers++ == 0) {
            block(rete, token, 0);
        }
    }
}

static bool tests_links(const Rete *rete, const Node *node) {
    uint32_t at = node->first_test;
    while (at && !test_is_of_links(rete->tests.items[at].kind)) {
        at = rete->tests.items[at].next;
    }
    return at != 0;
}

/* An identifier can be linked at any time, so a test of links may not say now what it said when the
 * element came. The blockers that are left are counted afresh. */
static void recount_blockers(Rete *rete, uint32_t token, Symbol id) {
    const Node *node = node_at(rete, token_at(rete, token)->node);
    Symbol key = node->kind <= NODE_ELEMENT ? value_above(rete, node->key, token) : NO_SYMBOL;
    Symbol value = node->kind == NODE_ELEMENT ? value_above(rete, node->value, token) : NO_SYMBOL;
    uint32_t count = 0;
    FOR_EACH_WME (index, rete->memory, id, WME_PRESENT) {
        const Wme *wme = wme_at(rete->memory, index);
        count += (!key || wme->key == key) && (!value || wme->fields[FIELD_VALUE] == value) &&
                 passes(rete, node->first_test, token, index);
    }
    if (token_at(rete, token)->blockers && (token_at(rete, token)->blockers = count) == 0) {
        emit(rete, branch_at(rete, node->first_branch), token, 0);
    }
}

static void unblock_waiters(Rete *rete, uint32_t first, uint32_t wme, uint32_t born_before) {
    for (uint32_t token = first; token; token = token_at(rete, token)->next_waiter) {
        Token *waiter = token_at(rete, token);
        const Node *node = node_at(rete, waiter->node);
        if (UNLIKELY(node->first_test) && tests_links(rete, node)) {
            recount_blockers(rete, token, wme_at(rete->memory, wme)->fields[FIELD_ID]);
        } else if (waiter->born < born_before && passes(rete, node->first_test, token, wme) &&
                   --waiter->blockers == 0) {
            emit(rete, branch_at(rete, node->first_branch), token, 0);
        }
    }
}

static inline bool has_general_waiters(const Rete *rete, const Wme *wme, bool negated) {
    return rete->has_general_nodes && wme->fields[FIELD_ID] &&
           (identifier_at(rete->memory, wme->fields[FIELD_ID])->waiters[negated] ||
            rete->anywhere[negated]);
}

/* Blocking makes no tokens, so it comes first and needs no clock. */
NEVER_INLINE static void show_to_general_waiters(Rete *rete, uint32_t wme) {
    const Memory *memory = rete->memory;
    uint32_t slot = wme_at(memory, wme)->slot;
    const Identifier *object = identifier_at(memory, wme_at(memory, wme)->fields[FIELD_ID]);
    block_waiters(rete, slot_at(memory, slot)->waiters[true], wme);
    block_waiters(rete, wme_at(memory, wme)->waiters[true], wme);
    block_waiters(rete, object->waiters[true], wme);
    block_waiters(rete, rete->anywhere[true], wme);
    offer_to_waiters(rete, object->waiters[false], wme);
    offer_to_waiters(rete, rete->anywhere[false], wme);
}

ALWAYS_INLINE void add_wme(Rete *rete, uint32_t index) {
    const Memory *memory = rete->memory;
    Wme *wme = wme_at(memory, index);
    assert(wme->presence == WME_PRESENT && !wme->matchable);
    const Slot *slot = slot_at(memory, wme->slot);
    wme->matchable = true;
    wme->arriving = false;
    rete->clock++;
    if (UNLIKELY(rete->has_general_nodes) &&
        (has_general_waiters(rete, wme, false) || has_general_waiters(rete, wme, true))) {
        show_to_general_waiters(rete, index);
        wme = wme_at(memory, index);
        slot = slot_at(memory, wme->slot);
    } else if (slot->waiters[true] | wme->waiters[true]) {
        block_waiters(rete, slot->waiters[true], index);
        block_waiters(rete, wme->waiters[true], index);
    }
    if (slot->waiters[false]) {
        offer_to_waiters(rete, slot->waiters[false], index);
        wme = wme_at(memory, index);
    }
    if (wme->waiters[false]) {
        offer_to_waiters(rete, wme->waiters[false], index);
    }
}

NEVER_INLINE static void unblock_wme(Rete *rete, uint32_t wme, uint32_t born_before) {
    const Memory *memory = rete->memory;
    Symbol id = wme_at(memory, wme)->fields[FIELD_ID];
    unblock_waiters(rete, slot_at(memory, wme_at(memory, wme)->slot)->waiters[true], wme,
                    born_before);
    unblock_waiters(rete, wme_at(memory, wme)->waiters[true], wme, born_before);
    if (has_general_waiters(rete, wme_at(memory, wme), true)) {
        unblock_waiters(rete, identifier_at(memory, id)->waiters[true], wme, born_before);
        unblock_waiters(rete, rete->anywhere[true], wme, born_before);
    }
}

static void wind_clock_back(Rete *rete) {
    for (uint32_t token = 0; token < rete->tokens.use.end; token++) {
        token_at(rete, token)->born = 0;
    }
    rete->clock = 0;
}

/* Old matches go first and negations are relaxed last, so that replacing a value makes no
 * partial match that would only be taken back. */
void rete_update(Rete *rete, const IndexList *removed, const IndexList *added) {
    if (UNLIKELY(rete->clock > INT32_MAX)) {
        wind_clock_back(rete);
    }
    uint32_t started = ++rete->clock;
    const Memory *memory = rete->memory;
    uint32_t blocked = rete->has_general_nodes; /* nonzero if anything may have been */
    for (size_t i = 0, count = removed->count; i < count; i++) {
        const Wme *wme = wme_at(memory, removed->items[i]);
        assert(!wme->matchable);
        while (wme->first_token) {
            token_remove(rete, wme->first_token, GONE_FOR_GOOD);
        }
        blocked |= wme->waiters[true] | slot_at(memory, wme->slot)->waiters[true];
    }
    for (size_t i = 0, count = added->count; i < count; i++) {
        add_wme(rete, added->items[i]);
    }
    for (size_t i = 0, count = blocked ? removed->count : 0; i < count; i++) {
        const Wme *wme = wme_at(memory, removed->items[i]);
        if (wme->waiters[true] | slot_at(memory, wme->slot)->waiters[true] ||
            has_general_waiters(rete, wme, true)) {
            unblock_wme(rete, removed->items[i], started);
        }
    }
    if (rete->unblocked.count) {
        join_finish(rete);
    }
}
