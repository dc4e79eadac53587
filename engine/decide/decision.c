#include "engine/decide/decision.h"

#include "engine/decide/goal_stack.h"
#include "engine/decide/instantiation.h"

static Impasse impasse_below(const Kernel *kernel, uint32_t level) {
    return level < bottom_level(kernel) ? goal_at(kernel, level + 1)->impasse : IMPASSE_NONE;
}

/* Keeps, for chunking, the firings in this state whose preferences settled the choice. */
static uint32_t record_selection(Kernel *kernel, uint32_t level) {
    IndexList *reasons = &kernel->work.reasons;
    uint32_t count = 0;
    for (size_t i = 0; i < reasons->count; i++) {
        const Preference *reason = preference_at(kernel, reasons->items[i]);
        if (reason->level == level) {
            reasons->items[count++] = reason->instantiation;
        }
    }
    if (count == 0) {
        return 0;
    }
    uint32_t selection = instantiation_new(kernel, 0, level);
    history_allocate(kernel, selection, count);
    for (uint32_t i = 0; i < count; i++) {
        history_record(kernel, selection, i, (Premise){.source = reasons->items[i]});
    }
    return selection;
}

/* Returns the preference that proposed it. */
static uint32_t install_operator(Kernel *kernel, uint32_t level, bool explain) {
    uint32_t winner = kernel->work.contenders.items[0];
    if (kernel->work.contenders.count > 1) {
        winner = choice_make(kernel, level);
        if (explain) {
            select_explain_choice(kernel, winner);
        }
    }
    CALL_HOOK(kernel, HOOK_CHOICE, winner);
    goal_stack_truncate(kernel, level, "its impasse was resolved");
    const Wme *proposed = wme_at(&kernel->memory, winner);
    uint32_t proposal = proposed->first_support;
    Goal *goal = goal_at(kernel, level);
    assert(!goal->selected && proposed->presence == WME_PRESENT);
    goal->selected =
        architecture_add(kernel, goal->state, SYMBOL_OPERATOR, proposed->fields[FIELD_VALUE]);
    if (level > TOP_LEVEL) {
        goal->proposal = premise_for(kernel, winner);
        instantiation_retain(kernel, goal->proposal.source);
    }
    return proposal;
}

static void select_winner(Kernel *kernel, uint32_t level, bool explain) {
    uint32_t proposal = install_operator(kernel, level, explain);
    Goal *goal = goal_at(kernel, level);
    RuleId proposer =
        instantiation_at(kernel, preference_at(kernel, proposal)->instantiation)->rule;
    Symbol selected = wme_at(&kernel->memory, goal->selected)->fields[FIELD_VALUE];
    goal->selection = explain ? record_selection(kernel, level) : 0;
    NOTIFY(kernel, EVENT_OPERATOR_SELECTED, .state = goal->state, .depth = level,
           .symbol = selected, .rule = proposer);
}

static void check_depth(Kernel *kernel, Impasse impasse) {
    const Settings *settings = &kernel->settings;
    uint32_t depth = bottom_level(kernel);
    if (depth <= settings->max_goal_depth) {
        return;
    }
    if (impasse == IMPASSE_OPERATOR_NO_CHANGE || impasse == IMPASSE_STATE_NO_CHANGE) {
        kernel_halt_at_limit(kernel, kernel->last_fired,
                             "halted at the limit of %u states (max-goal-depth): %s",
                             settings->max_goal_depth,
                             impasse == IMPASSE_STATE_NO_CHANGE ? "no rule proposes an operator"
                                                                : "no rule applies the operator");
    } else if (depth > settings->max_tie_depth) {
        kernel_halt_at_limit(
            kernel, kernel->last_fired,
            "halted at the limit of %u states (max-tie-depth): no rule chooses among the operators",
            settings->max_tie_depth);
    }
}

static void enter_substate(Kernel *kernel, uint32_t level, Impasse impasse) {
    goal_stack_truncate(kernel, level, "its impasse changed");
    if (impasse == IMPASSE_STATE_NO_CHANGE && kernel->settings.wait_on_state_no_change) {
        return;
    }
    impasse_create(kernel, impasse);
    if (impasse < IMPASSE_OPERATOR_NO_CHANGE) {
        impasse_update_items(kernel, level + 1);
    }
    NOTIFY(kernel, EVENT_IMPASSE, .state = goal_at(kernel, level + 1)->state, .depth = level + 1,
           .impasse = impasse);
    check_depth(kernel, impasse);
}

/* Returns false if the state's impasse merely goes on. */
static bool decide_in(Kernel *kernel, uint32_t level) {
    bool explain = kernel->settings.add_osk && level > TOP_LEVEL;
    Impasse impasse = select_operators(kernel, level, explain);
    if (impasse == IMPASSE_NONE) {
        select_winner(kernel, level, explain);
    } else if (impasse != impasse_below(kernel, level)) {
        enter_substate(kernel, level, impasse);
    } else {
        impasse_update_items(kernel, level + 1);
        return false;
    }
    return true;
}

/* The first decisions and then ever fewer, so that checking takes a bounded share of a long run. */
static bool is_checkpoint(uint64_t decision) {
    return decision < 32 || (decision & (decision - 1)) == 0;
}

void decide(Kernel *kernel) {
    kernel->counters.decisions++;
    uint32_t level = kernel->highest_undecided;
    for (raise_to(&level, bottom_level(kernel));; level++) {
        Goal *goal = goal_at(kernel, level);
        bool open = goal->undecided && !goal->selected;
        bool is_bottom = level == bottom_level(kernel);
        if (open || is_bottom) {
            goal->undecided = goal->unchecked = false;
        }
        if (open && decide_in(kernel, level)) {
            break;
        }
        if (is_bottom) {
            enter_substate(kernel, level,
                           goal->selected ? IMPASSE_OPERATOR_NO_CHANGE : IMPASSE_STATE_NO_CHANGE);
            break;
        }
    }
    kernel->highest_undecided = level;
    kernel_commit(kernel);
    if (is_checkpoint(kernel->counters.decisions)) {
        kernel_assert_invariants(kernel);
    }
}

static bool is_contender(const Kernel *kernel, Symbol value) {
    for (size_t i = 0; i < kernel->work.contenders.count; i++) {
        if (wme_at(&kernel->memory, kernel->work.contenders.items[i])->fields[FIELD_VALUE] ==
            value) {
            return true;
        }
    }
    return false;
}

/* As in Soar, any change to its preferences ends a state no-change, even if all are rejected. */
static bool decision_stands(Kernel *kernel, uint32_t level) {
    uint32_t selected = goal_at(kernel, level)->selected;
    if (!selected && level == bottom_level(kernel)) {
        return true;
    }
    Impasse impasse = select_operators(kernel, level, false);
    if (selected) {
        return impasse == IMPASSE_NONE &&
               is_contender(kernel, wme_at(&kernel->memory, selected)->fields[FIELD_VALUE]);
    }
    return impasse == impasse_below(kernel, level) && impasse != IMPASSE_STATE_NO_CHANGE;
}

bool decisions_stand(Kernel *kernel, uint32_t last_level) {
    raise_to(&last_level, bottom_level(kernel));
    while (kernel->highest_unchecked <= last_level) {
        uint32_t level = kernel->highest_unchecked++;
        bool unchecked = goal_at(kernel, level)->unchecked;
        goal_at(kernel, level)->unchecked = false;
        if (unchecked && !decision_stands(kernel, level)) {
            goal_deselect(kernel, level);
            goal_stack_truncate(kernel, level, "the preferences above it changed");
            goal_unsettle(kernel, level);
            kernel_commit(kernel);
            return false;
        }
    }
    return true;
}
