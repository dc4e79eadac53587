/* Turns a rule's conditions into a path through the network, and matches it against working
 * memory as it stands. Its complete matches appear on the fresh list.
 *
 * Each condition is a step: a node, which says what to look up, and a branch, which says what
 * must be true of the element found. The more of a condition is known by then, the narrower the
 * look-up: an element, a slot, an object, or all of memory. Variables vanish here. Each becomes the
 * place, so many steps up, where it was bound, so rules that differ in names share their steps.
 *
 * The shared steps have their tokens already. Only the highest new node or branch must be fed, and
 * the rest follows as in ordinary matching. */
#include "engine/match/network.h"

#include "engine/match/join.h"
#include "engine/match/token.h"

/* Past this many successors, further conditions on one object share a node that hashes on the
 * attribute, so that a partial match does not pay for each of them. */
enum { MOST_SEPARATE_SUCCESSORS = 32 };

/* What is known of a variable: nothing, its value, or the step and field that hold it. */
typedef struct {
    Symbol constant;
    uint32_t step; /* from 1 */
    uint16_t field;
    bool wants_state, is_state;
} Location;

/* A test whose operand a later condition binds. */
typedef struct {
    const Test *test;
    uint32_t step;
} Deferred;

typedef struct {
    Rete *rete;
    const Rule *rule;
    Location *locations;
    ARRAY(Deferred) deferred;
    size_t first_deferred; /* of the innermost scope */
    uint32_t step, branch; /* the next node is this step, below this branch */
    uint32_t first_test, last_test;
    uint32_t new_node, new_branch; /* one of them is the highest that was not there before */
} Builder;

static bool is_known(const Builder *builder, Term term) {
    if (!symbol_is_variable(term)) {
        return true;
    }
    const Location *location = &builder->locations[symbol_index(term)];
    return location->constant || location->step;
}

static Operand operand_of(const Builder *builder, Term term) {
    if (!symbol_is_variable(term)) {
        return term;
    }
    const Location *location = &builder->locations[symbol_index(term)];
    return location->constant ? location->constant
                              : LOCATION(builder->step - location->step, location->field);
}

static void add_test(Builder *builder, int kind, bool continues, Operand left, Operand right) {
    Rete *rete = builder->rete;
    uint32_t index = POOL_TAKE(rete->tests);
    rete->tests.items[index] = (NodeTest){0, (uint16_t)kind, continues, left, right};
    *(builder->first_test ? &rete->tests.items[builder->last_test].next : &builder->first_test) =
        index;
    builder->last_test = index;
}

/* What a field is known to equal before its element is found, a constant for choice; else 0. */
static Operand known_field(const Builder *builder, const Condition *condition, WmeField field) {
    Operand known = is_known(builder, condition->terms[field])
                        ? operand_of(builder, condition->terms[field])
                        : 0;
    for (uint32_t t = 0; t < condition->test_count; t++) {
        const Test *test = &builder->rule->tests[condition->first_test + t];
        if (test->kind == TEST_EQUAL && test->field == field && is_known(builder, test->operand) &&
            (!known || (symbol_is_variable(known) && !symbol_is_variable(test->operand)))) {
            known = operand_of(builder, test->operand);
        }
    }
    return known;
}

/* Binds the term to the field, or tests it unless the node's look-up has made sure of it. */
static void equate(Builder *builder, Term term, uint32_t field, Operand ensured) {
    if (!is_known(builder, term)) {
        builder->locations[symbol_index(term)].step = builder->step;
        builder->locations[symbol_index(term)].field = (uint16_t)field;
    } else if (operand_of(builder, term) != ensured) {
        add_test(builder, TEST_EQUAL, false, LOCATION(0, field), operand_of(builder, term));
    }
}

static void add_ready_deferred_tests(Builder *builder) {
    size_t kept = builder->first_deferred;
    for (size_t i = kept; i < builder->deferred.count; i++) {
        Deferred deferred = builder->deferred.items[i];
        if (is_known(builder, deferred.test->operand)) {
            add_test(builder, deferred.test->kind, deferred.test->continues,
                     LOCATION(builder->step - deferred.step, deferred.test->field),
                     operand_of(builder, deferred.test->operand));
        } else {
            builder->deferred.items[kept++] = deferred;
        }
    }
    builder->deferred.count = kept;
}

static bool is_known_state(const Builder *builder, Term term) {
    return symbol_is_variable(term) && builder->locations[symbol_index(term)].is_state;
}

static void gather_tests(Builder *builder, const Condition *condition, const Operand *ensured) {
    const Test *tests = &builder->rule->tests[condition->first_test];
    for (uint32_t field = 0; field < FIELD_COUNT; field++) {
        equate(builder, condition->terms[field], field, ensured[field]);
    }
    for (uint32_t t = 0; t < condition->test_count; t++) {
        const Test *test = &tests[t];
        if (test->kind == TEST_EQUAL) {
            equate(builder, test->operand, test->field, ensured[test->field]);
        } else if (test->kind != TEST_LITERAL &&
                   !(test->kind == TEST_STATE &&
                     is_known_state(builder, condition->terms[test->field]))) {
            ARRAY_PUSH(builder->deferred, (Deferred){test, builder->step});
        }
    }
    add_ready_deferred_tests(builder);
}

static uint32_t add_node(Builder *builder, Node node) {
    uint32_t index = network_new_node(builder->rete, builder->branch, node);
    builder->new_node = builder->new_node || builder->new_branch ? builder->new_node : index;
    return index;
}

/* Goes on through a node like this one and its branch with the tests gathered, sharing both. */
static void take_step(Builder *builder, Node like, Symbol key, Symbol value) {
    Rete *rete = builder->rete;
    uint32_t branch_tests = like.negated ? 0 : builder->first_test;
    like.first_test = like.negated ? builder->first_test : 0;
    builder->first_test = 0;
    uint32_t node = network_find_node(rete, builder->branch, &like);
    if (node) {
        network_free_tests(rete, like.first_test);
    } else {
        node = add_node(builder, like);
    }
    builder->branch = network_find_branch(rete, node, key, value, branch_tests);
    if (builder->branch) {
        network_free_tests(rete, branch_tests);
    } else {
        builder->branch = network_new_branch(rete, node, key, value, branch_tests);
        builder->new_branch =
            builder->new_node || builder->new_branch ? builder->new_branch : builder->branch;
    }
    builder->step++;
}

static void step_to_each_state(Builder *builder, Term variable) {
    Location *location = &builder->locations[symbol_index(variable)];
    *location = (Location){.step = builder->step, .field = FIELD_VALUE, .is_state = true};
    take_step(builder, (Node){.kind = NODE_SLOT, .id = NO_SYMBOL, .key = SYMBOL_IS_STATE},
              NO_SYMBOL, NO_SYMBOL);
}

static bool should_hash_attribute(const Builder *builder, const Node *node) {
    return node->kind == NODE_SLOT && !node->negated && !symbol_is_variable(node->key) &&
           branch_at(builder->rete, builder->branch)->successor_count >= MOST_SEPARATE_SUCCESSORS &&
           !network_find_node(builder->rete, builder->branch, node);
}

/* Later steps find a variable in the nearest element that holds it, which is the shortest climb.
 * Inside a negation that would have to be undone, so it is not done. */
static void bring_variables_near(Builder *builder, const Condition *condition) {
    for (int field = 0; field < FIELD_COUNT; field++) {
        if (symbol_is_variable(condition->terms[field])) {
            Location *location = &builder->locations[symbol_index(condition->terms[field])];
            location->step = builder->step - 1;
            location->field = (uint16_t)field;
        }
    }
}

static void build_simple(Builder *builder, const Condition *condition) {
    Term id = condition->terms[FIELD_ID];
    bool negated = condition->kind == CONDITION_NEGATED;
    if (!negated && !known_field(builder, condition, FIELD_ID) &&
        builder->locations[symbol_index(id)].wants_state) {
        step_to_each_state(builder, id);
    }
    Operand ensured[FIELD_COUNT] = {known_field(builder, condition, FIELD_ID)};
    Operand key =
        condition->acceptable ? SYMBOL_PROPOSED : known_field(builder, condition, FIELD_ATTRIBUTE);
    Node node = {.kind = ensured[FIELD_ID] ? NODE_OBJECT : NODE_ANYWHERE,
                 .negated = negated,
                 .id = ensured[FIELD_ID]};
    Symbol branch_key = NO_SYMBOL;
    Symbol branch_value = NO_SYMBOL;
    if (ensured[FIELD_ID] && key) {
        Operand value = known_field(builder, condition, FIELD_VALUE);
        bool exact = value && (negated || symbol_is_variable(value));
        ensured[FIELD_ATTRIBUTE] = condition->acceptable ? SYMBOL_OPERATOR : key;
        ensured[FIELD_VALUE] = value;
        node.kind = exact ? NODE_ELEMENT : NODE_SLOT;
        node.key = key;
        *(exact ? &node.value : &branch_value) = value;
    } else {
        add_test(builder, condition->acceptable ? TEST_PROPOSAL : TEST_NOT_PROPOSAL, false,
                 NO_SYMBOL, NO_SYMBOL);
    }
    if (should_hash_attribute(builder, &node)) {
        node = (Node){.kind = NODE_OBJECT, .id = node.id};
        branch_key = key;
    }
    gather_tests(builder, condition, ensured);
    take_step(builder, node, branch_key, branch_value);
}

static void build_scope(Builder *builder, uint32_t first, uint32_t end);

static void build_conjunction(Builder *builder, uint32_t index) {
    Rete *rete = builder->rete;
    uint32_t step = builder->step;
    uint32_t node = add_node(builder, (Node){.kind = NODE_CONJUNCTION});
    builder->branch = network_new_private_branch(rete, node);
    node_at(rete, node)->inner_branch = builder->branch;
    builder->step++;
    build_scope(builder, index + 1, condition_after(builder->rule->conditions, index));
    add_node(builder, (Node){.kind = NODE_PARTNER, .steps_up = builder->step - step});
    builder->branch = network_new_branch(rete, node, NO_SYMBOL, NO_SYMBOL, 0);
    builder->step = step + 1;
}

/* A negation's own variables and deferred tests do not outlast it. */
static void build_negation(Builder *builder, uint32_t index) {
    uint32_t step = builder->step;
    size_t outer_deferred = builder->first_deferred;
    builder->first_deferred = builder->deferred.count;
    if (builder->rule->conditions[index].kind == CONDITION_NEGATED) {
        build_simple(builder, &builder->rule->conditions[index]);
    } else {
        build_conjunction(builder, index);
    }
    builder->first_deferred = outer_deferred;
    for (uint32_t i = builder->rule->bound_count; i < builder->rule->variable_count; i++) {
        if (builder->locations[i].step >= step) {
            builder->locations[i] = (Location){0};
        }
    }
}

static void build_scope(Builder *builder, uint32_t first, uint32_t end) {
    const Condition *conditions = builder->rule->conditions;
    for (uint32_t i = first; i < end; i = condition_after(conditions, i)) {
        for (uint32_t t = 0;
             conditions[i].kind == CONDITION_POSITIVE && t < conditions[i].test_count; t++) {
            const Test *test = &builder->rule->tests[conditions[i].first_test + t];
            if (test->kind == TEST_STATE && symbol_is_variable(conditions[i].terms[test->field])) {
                builder->locations[symbol_index(conditions[i].terms[test->field])].wants_state =
                    true;
            }
        }
    }
    for (uint32_t i = first; i < end; i = condition_after(conditions, i)) {
        if (conditions[i].kind == CONDITION_POSITIVE) {
            build_simple(builder, &conditions[i]);
            if (first == 0) {
                bring_variables_near(builder, &conditions[i]);
            }
        } else {
            build_negation(builder, i);
        }
    }
}

/* A new node gets the partial matches that an older sibling has. */
static void match_new_node(Rete *rete, uint32_t node) {
    uint32_t sibling = node_at(rete, node)->next;
    if (node_at(rete, node)->parent == ROOT_BRANCH) {
        join_activate(rete, node, ROOT_TOKEN, 0);
        return;
    }
    network_find_tokens(rete, sibling);
    for (size_t i = 0; i < rete->found.count; i++) {
        const Token *twin = token_at(rete, rete->found.items[i]);
        join_activate(rete, node, twin->parent, twin->wme);
    }
}

uint32_t rete_add_rule(Rete *rete, const Rule *rule, uint32_t id) {
    Builder builder = {.rete = rete,
                       .rule = rule,
                       .locations = NEW_ARRAY(Location, rule->variable_count),
                       .step = 1,
                       .branch = ROOT_BRANCH};
    build_scope(&builder, 0, rule->condition_count);
    uint32_t node = add_node(&builder, (Node){.kind = NODE_RULE, .rule = id});
    if (builder.new_node) {
        match_new_node(rete, builder.new_node);
    } else {
        network_find_tokens_for(rete, builder.new_branch);
        for (size_t i = 0; i < rete->found.count; i++) {
            join_new_branch(rete, rete->found.items[i], builder.new_branch);
        }
    }
    join_finish(rete);
    free(builder.locations);
    ARRAY_FREE(builder.deferred);
    return node;
}

static void build_ground_negations(Builder *builder, const uint32_t *wmes) {
    const Rule *rule = builder->rule;
    builder->locations = NEW_ARRAY(Location, rule->variable_count);
    for (uint32_t i = 0; i < rule->bound_count; i++) {
        Binding binding = rule->bindings[i];
        builder->locations[i].constant =
            wme_at(builder->rete->memory, wmes[binding.position])->fields[binding.field];
    }
    for (uint32_t i = 0; i < rule->condition_count; i = condition_after(rule->conditions, i)) {
        if (rule->conditions[i].kind != CONDITION_POSITIVE) {
            build_negation(builder, i);
        }
    }
    free(builder->locations);
    ARRAY_FREE(builder->deferred);
}

uint32_t rete_add_ground_rule(Rete *rete, const Rule *rule, uint32_t id, const uint32_t *wmes,
                              uint32_t *ground) {
    Builder builder = {
        .rete = rete, .rule = rule, .step = 1, .branch = network_new_private_branch(rete, 0)};
    if (rule->has_negation) {
        build_ground_negations(&builder, wmes);
    }
    uint32_t node = add_node(&builder, (Node){.kind = NODE_RULE, .rule = id});
    uint32_t token = *ground = token_new(rete, 0, 0, 0);
    for (uint32_t i = 0; i < rule->positive_count; i++) {
        if (!wme_at(rete->memory, wmes[i])->matchable) {
            return node;
        }
        token = token_new(rete, 0, token, wmes[i]);
    }
    join_activate(rete, builder.new_node, token, 0);
    join_finish(rete);
    return node;
}

void rete_count_partial_matches(Rete *rete, uint32_t node, IndexList *counts) {
    uint32_t above = branch_at(rete, node_at(rete, node)->parent)->node;
    if (!above) {
        return;
    }
    rete_count_partial_matches(rete, above, counts);
    if (node_at(rete, above)->key != SYMBOL_IS_STATE) {
        network_find_tokens(rete, node);
        ARRAY_PUSH(*counts, (uint32_t)rete->found.count);
    }
}
