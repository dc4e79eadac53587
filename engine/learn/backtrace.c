/* Dependency analysis: why did the results follow from what the higher states held?
 *
 * A firing in a substate keeps its premises: for each condition, the element that it matched and
 * the action that had made that element. Starting from the firings that made the results, each
 * premise is one of three things:
 *
 * - an element of a higher state. It is a ground, and will be a condition of the learned rule;
 * - one that another firing in this substate made. That firing joins the steps, and the variables
 *   of its action are joined with those of the condition, which is what makes the chunk general;
 * - one that the architecture made, such as ^impasse. Nothing above explains it, so it is dropped.
 *
 * A firing that tested the selected operator also brings in those whose preferences chose it. The
 * list of steps is its own queue, so each firing is visited once, however many paths lead to it. */
#include "engine/learn/stages.h"

#include "engine/decide/instantiation.h"

static void add_step(Episode *episode, uint32_t index) {
    const Instantiation *instantiation = instantiation_at(episode->kernel, index);
    const Rule *rule = entry_at(episode->kernel, instantiation->rule)->rule;
    Identity first = (Identity)episode->identities.count;
    ARRAY_PUSH(episode->steps, (TracedStep){index, rule, first});
    assert(instantiation->references);
    index_map_set(&episode->step_numbers, index, (uint32_t)episode->steps.count);
    episode->tested_quiescence |= instantiation->tested_quiescence;
    episode->tested_local_negation |= instantiation->tested_local_negation;
    if (rule && episode->generalises) {
        ARRAY_RESERVE(episode->identities, first + rule->variable_count);
        for (uint32_t i = 0; i < rule->variable_count; i++) {
            episode->identities.items[episode->identities.count++] =
                (IdentityNode){first + i, NO_SYMBOL};
        }
    }
}

static inline void visit(Episode *episode, uint32_t instantiation) {
    if (!index_map_get(&episode->step_numbers, instantiation)) {
        add_step(episode, instantiation);
    }
}

/* A chunk cannot test a function's value, so the value holds only if the arguments stay as they
 * were. */
static void literalise_arguments(Episode *episode, const TracedStep *step, Term call_term) {
    const Call *call = &step->rule->calls[call_index(call_term)];
    for (uint32_t i = 0; i < call->argument_count; i++) {
        Term argument = step->rule->arguments[call->first_argument + i];
        if (term_is_call(argument)) {
            literalise_arguments(episode, step, argument);
        } else if (!symbol_is_identifier(step_value(episode, step, argument))) {
            identity_join(episode, identity_of(episode, step, argument), LITERAL);
        }
    }
}

static void join_with_maker(Episode *episode, const Identity *identities, Premise premise) {
    const TracedStep *maker = step_of(episode, premise.source);
    const Action *action =
        premise.action == NO_ACTION ? &(Action){0} : &maker->rule->actions[premise.action];
    Term made[FIELD_COUNT] = {action->id, action->attribute, action->value};
    for (int field = 0; field < FIELD_COUNT; field++) {
        if (term_is_call(made[field])) {
            literalise_arguments(episode, maker, made[field]);
            made[field] = NO_SYMBOL;
        }
        identity_join(episode, identities[field], identity_of(episode, maker, made[field]));
    }
}

/* Whether some state has it as a proposed or selected operator. */
static bool is_an_operator(const Memory *memory, Symbol symbol) {
    uint32_t link = symbol_is_identifier(symbol) ? identifier_at(memory, symbol)->first_link : 0;
    while (link && (wme_at(memory, link)->fields[FIELD_ATTRIBUTE] != SYMBOL_OPERATOR ||
                    !wme_at(memory, link)->state_level)) {
        link = wme_at(memory, link)->next_link;
    }
    return link != 0;
}

static bool is_of_kind(const Kernel *kernel, Symbol symbol, ElementKind kind) {
    bool is_state = memory_is_state(&kernel->memory, symbol);
    switch (kind) {
    case ELEMENT_STATE:
        return is_state;
    case ELEMENT_OPERATOR:
        return is_an_operator(&kernel->memory, symbol);
    case ELEMENT_IDENTIFIER:
        return symbol_is_identifier(symbol) && !is_state &&
               !is_an_operator(&kernel->memory, symbol);
    case ELEMENT_CONSTANT:
        return !symbol_is_identifier(symbol);
    case ELEMENT_ANY:
        break;
    }
    return true;
}

/* Soar's own singletons are what the architecture makes, less ^choices, ^quiescence and the items.
 * With automatic singletons it counts every string attribute, even one seen with several values. */
static bool is_singleton(const Kernel *kernel, const SingletonList *singletons, const Wme *wme) {
    for (size_t i = 0; i < singletons->count; i++) {
        const Singleton *singleton = &singletons->items[i];
        if (singleton->attribute == wme->key) {
            return is_of_kind(kernel, wme->fields[FIELD_ID], singleton->id) &&
                   is_of_kind(kernel, wme->fields[FIELD_VALUE], singleton->value);
        }
    }
    if (kernel->settings.automatic_singletons) {
        return symbols_kind(&kernel->memory.symbols, wme->key) == VALUE_STRING;
    }
    return wme->holder == HELD_BY_ARCHITECTURE && !wme->first_support &&
           wme->key != SYMBOL_CHOICES && wme->key != SYMBOL_QUIESCENCE;
}

static void add_ground(Episode *episode, const SingletonList *singletons,
                       const Identity *identities, Premise premise) {
    const Wme *wme = wme_at(&episode->kernel->memory, premise.wme);
    uint32_t previous = index_map_get(&episode->last_grounds, premise.wme);
    if (previous && is_singleton(episode->kernel, singletons, wme)) {
        identity_join(episode, identities[FIELD_VALUE],
                      episode->grounds.items[previous - 1].identities[FIELD_VALUE]);
    }
    ARRAY_PUSH(episode->grounds,
               (Ground){premise, {identities[0], identities[1], identities[2]}, previous});
    index_map_set(&episode->last_grounds, premise.wme, (uint32_t)episode->grounds.count);
}

static void trace_architectural(Episode *episode, const TracedStep *step,
                                const Identity *identities, uint32_t index) {
    Wme *wme = wme_at(&episode->kernel->memory, index);
    if (wme->key == SYMBOL_SUPERSTATE && identities[FIELD_VALUE]) {
        episode->superstate = episode->superstate ? episode->superstate : identities[FIELD_VALUE];
        identity_join(episode, identities[FIELD_VALUE], episode->superstate);
    } else if (wme->key != SYMBOL_SUPERSTATE) {
        episode->tested_quiescence |= wme->key == SYMBOL_QUIESCENCE && wme->state_level;
        explain_dropped_wme(episode, step, index);
    }
}

static void trace_tests(Episode *episode, const TracedStep *step, const Condition *condition) {
    const Test *tests = &step->rule->tests[condition->first_test];
    for (uint32_t t = 0; t < condition->test_count; t++) {
        Term subject = condition->terms[tests[t].field];
        if (tests[t].kind == TEST_EQUAL) {
            identity_join(episode, identity_of(episode, step, subject),
                          identity_of(episode, step, tests[t].operand));
        } else if (tests[t].kind == TEST_LITERAL) {
            identity_join(episode, identity_of(episode, step, tests[t].operand), LITERAL);
        } else if (tests[t].kind != TEST_STATE && (t == 0 || !tests[t - 1].continues)) {
            ARRAY_PUSH(episode->constraints,
                       (Constraint){&tests[t],
                                    index_map_get(&episode->step_numbers, step->instantiation) - 1,
                                    subject});
        }
    }
}

static void trace_condition(Episode *episode, const SingletonList *singletons,
                            const TracedStep *step, const Condition *condition, Premise premise) {
    const Kernel *kernel = episode->kernel;
    Identity identities[FIELD_COUNT];
    for (int field = 0; field < FIELD_COUNT; field++) {
        identities[field] = identity_of(episode, step, condition->terms[field]);
    }
    if (level_of(kernel, wme_at(&kernel->memory, premise.wme)->fields[FIELD_ID]) < episode->level) {
        add_ground(episode, singletons, identities, premise);
    } else if (instantiation_at(kernel, premise.source)->level == episode->level) {
        visit(episode, premise.source);
        join_with_maker(episode, identities, premise);
    } else {
        trace_architectural(episode, step, identities, premise.wme);
    }
    trace_tests(episode, step, condition);
}

/* When nothing is generalised, the elements matter and the conditions do not. */
static void trace_premises(Episode *episode, const Premise *premises, uint32_t count) {
    const Kernel *kernel = episode->kernel;
    for (const Premise *premise = premises; premise < premises + count; premise++) {
        const Wme *wme = wme_at(&kernel->memory, premise->wme);
        if (level_of(kernel, wme->fields[FIELD_ID]) < episode->level) {
            if (!index_map_get(&episode->last_grounds, premise->wme)) {
                ARRAY_PUSH(episode->grounds, (Ground){.premise = *premise});
                index_map_set(&episode->last_grounds, premise->wme,
                              (uint32_t)episode->grounds.count);
            }
        } else if (instantiation_at(kernel, premise->source)->level == episode->level) {
            visit(episode, premise->source);
        } else {
            episode->tested_quiescence |= wme->key == SYMBOL_QUIESCENCE && wme->state_level;
        }
    }
}

static void trace_conditions(Episode *episode, const SingletonList *singletons, TracedStep step) {
    const Premise *history = history_of(episode->kernel, step.instantiation);
    uint32_t length = instantiation_at(episode->kernel, step.instantiation)->history_length;
    explain_step(episode, &step);
    const Condition *conditions = step.rule->conditions;
    for (uint32_t i = 0; i < step.rule->condition_count; i = condition_after(conditions, i)) {
        if (conditions[i].kind == CONDITION_POSITIVE) {
            trace_condition(episode, singletons, &step, &conditions[i], *history++);
        }
    }
    /* What deep-copy read counts as tested. */
    for (uint32_t i = step.rule->positive_count; i < length; i++) {
        trace_condition(episode, singletons, &step, &(Condition){0}, *history++);
    }
}

static void trace_step(Episode *episode, const SingletonList *singletons, TracedStep step) {
    const Instantiation *instantiation = instantiation_at(episode->kernel, step.instantiation);
    const Premise *history = history_of(episode->kernel, step.instantiation);
    if (!step.rule) {
        for (uint32_t i = 0; i < instantiation->history_length; i++) {
            visit(episode, history[i].source);
        }
        return;
    }
    if (episode->generalises) {
        trace_conditions(episode, singletons, step);
    } else {
        trace_premises(episode, history, instantiation->history_length);
    }
    if (instantiation->selection) {
        visit(episode, instantiation->selection);
    }
}

void backtrace_results(Episode *episode, const SingletonList *singletons) {
    for (size_t i = 0; i < episode->results.count; i++) {
        visit(episode, preference_at(episode->kernel, episode->results.items[i])->instantiation);
    }
    for (size_t i = 0; i < episode->steps.count; i++) {
        trace_step(episode, singletons, episode->steps.items[i]);
    }
}
