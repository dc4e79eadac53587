/* Temporal-difference updates: Sarsa(lambda) and Watkins's Q(lambda) (Sutton & Barto, 1998).
 *
 * As in Soar, a value is kept in two parts, the immediate reward and the future. When a substate
 * ends, its task is only suspended and nothing is known of the future, so only the first moves. */
#include "engine/reward/reward.h"

#include "engine/decide/decision.h"
#include "engine/decide/production_memory.h"

#include <math.h>

static RewardLearner *learner_of(const Kernel *kernel) {
    return kernel->mechanisms.states[MECHANISM_REINFORCEMENT_LEARNING];
}

static void forget_rules(Kernel *kernel, Credit *credit) {
    while (credit->rules.count) {
        productions_release(kernel, ARRAY_POP(credit->rules));
    }
}

/* Drops the traces that fall under the tolerance, and those of excised rules. */
static void decay_traces(Kernel *kernel, Credit *credit, double factor) {
    size_t kept = 0;
    for (size_t i = 0; i < credit->traces.count; i++) {
        Eligibility trace = credit->traces.items[i];
        trace.share *= factor;
        if (trace.share >= kernel->settings.reward.trace_tolerance &&
            !entry_at(kernel, trace.rule)->excised) {
            credit->traces.items[kept++] = trace;
        } else {
            productions_release(kernel, trace.rule);
        }
    }
    credit->traces.count = kept;
}

static Credit *credit_at(Kernel *kernel, uint32_t level) {
    RewardLearner *learner = learner_of(kernel);
    while (learner->credits.count <= level) {
        ARRAY_PUSH(learner->credits, (Credit){0});
    }
    Credit *credit = &learner->credits.items[level];
    uint64_t number = identifier_at(&kernel->memory, goal_at(kernel, level)->state)->number;
    if (credit->state_number != number) {
        forget_rules(kernel, credit);
        decay_traces(kernel, credit, 0);
        *credit = (Credit){number, credit->rules, .traces = credit->traces};
    }
    return credit;
}

/* The sum of the numbers at ^reward-link.reward.value. */
static double reward_on_link(const Memory *memory, Symbol link) {
    double sum = 0;
    for (uint32_t reward = memory_first_in_slot(memory, link, SYMBOL_REWARD); reward;
         reward = wme_at(memory, reward)->next) {
        Symbol id = wme_at(memory, reward)->fields[FIELD_VALUE];
        for (uint32_t wme = memory_first_in_slot(memory, id, SYMBOL_VALUE); wme;
             wme = wme_at(memory, wme)->next) {
            Symbol value = wme_at(memory, wme)->fields[FIELD_VALUE];
            sum += memory_is_number(memory, value) ? memory_real(memory, value) : 0;
        }
    }
    return sum;
}

static double discount_so_far(const RewardSettings *settings, const Credit *credit, uint32_t more) {
    uint32_t age = credit->impassed + (settings->temporal_discount ? credit->gap : 0) + more;
    return age == 0 ? 1 : age == 1 ? settings->discount : pow(settings->discount, age);
}

static void collect_reward(Kernel *kernel, uint32_t level) {
    const RewardSettings *settings = &kernel->settings.reward;
    Credit *credit = credit_at(kernel, level);
    if (credit->rules.count == 0) {
        return;
    }
    double reward = reward_on_link(&kernel->memory, goal_at(kernel, level)->reward_link);
    credit->reward += reward * discount_so_far(settings, credit, 0);
    credit->impassed += settings->hrl_discount && level < bottom_level(kernel);
    learner_of(kernel)->last_reward = reward;
    learner_of(kernel)->total_reward += reward;
}

/* Traces accumulate, and the operator's rules share one unit. */
static void add_traces(Kernel *kernel, Credit *credit) {
    IndexMap *places = &learner_of(kernel)->places;
    for (uint32_t i = 0; i < credit->traces.count; i++) {
        index_map_set(places, credit->traces.items[i].rule, i + 1);
    }
    for (size_t i = 0; i < credit->rules.count; i++) {
        RuleId rule = credit->rules.items[i];
        if (!index_map_get(places, rule)) {
            entry_at(kernel, rule)->references++;
            ARRAY_PUSH(credit->traces, (Eligibility){rule, 0});
            index_map_set(places, rule, (uint32_t)credit->traces.count);
        }
        credit->traces.items[index_map_get(places, rule) - 1].share +=
            1.0 / (double)credit->rules.count;
    }
    index_map_clear(places);
}

static double learning_rate(const RewardSettings *settings, uint32_t update) {
    return settings->decay == RATE_CONSTANT     ? settings->rate
           : settings->decay == RATE_RECIPROCAL ? 1.0 / update
                                                : 1 / (1 + log(update));
}

static Tuning tuning_of(const Kernel *kernel, RuleId rule) {
    const RuleEntry *entry = entry_at(kernel, rule);
    return entry->tuning.updates
               ? entry->tuning
               : (Tuning){.future = memory_real(&kernel->memory, entry->rule->actions[0].referent)};
}

static void drop_excised_rules(Kernel *kernel, IndexList *rules) {
    size_t kept = 0;
    for (size_t i = 0; i < rules->count; i++) {
        if (entry_at(kernel, rules->items[i])->excised) {
            productions_release(kernel, rules->items[i]);
        } else {
            rules->items[kept++] = rules->items[i];
        }
    }
    rules->count = kept;
}

/* `next_value` is NAN where nothing is known of the future. */
static void tune_rules(Kernel *kernel, Credit *credit, double next_value) {
    const RewardSettings *settings = &kernel->settings.reward;
    double discount = discount_so_far(settings, credit, 1);
    double immediate = 0;
    double future = 0;
    for (size_t i = 0; i < credit->rules.count; i++) {
        immediate += tuning_of(kernel, credit->rules.items[i]).immediate;
        future += tuning_of(kernel, credit->rules.items[i]).future;
    }
    double immediate_error = credit->reward - immediate;
    double future_error = isnan(next_value) ? 0 : discount * next_value - future;
    learner_of(kernel)->last_error = immediate_error + future_error;
    decay_traces(kernel, credit, settings->trace_decay * discount);
    add_traces(kernel, credit);
    for (size_t i = 0; i < credit->traces.count; i++) {
        Eligibility trace = credit->traces.items[i];
        Tuning tuning = tuning_of(kernel, trace.rule);
        tuning.updates += tuning.updates < UINT32_MAX;
        double step = learning_rate(settings, tuning.updates) * trace.share;
        tuning.immediate += step * immediate_error;
        tuning.future += step * future_error;
        if (!isfinite(tuning.immediate + tuning.future)) {
            kernel_halt_at_limit(kernel, trace.rule,
                                 "halted because a learned value is no longer finite; lower the "
                                 "learning-rate or the rewards");
            return;
        }
        entry_at(kernel, trace.rule)->tuning = tuning;
    }
}

static void update(Kernel *kernel, Credit *credit, double next_value) {
    drop_excised_rules(kernel, &credit->rules);
    if (credit->rules.count) {
        tune_rules(kernel, credit, next_value);
    }
    credit->reward = 0;
    credit->gap = credit->impassed = 0;
}

/* Goes through an operator's preferences from `*at`; 0 ends. */
static RuleId next_tuned_rule(const Kernel *kernel, uint32_t *at) {
    while (*at) {
        const Preference *preference = preference_at(kernel, *at);
        RuleId rule = instantiation_at(kernel, preference->instantiation)->rule;
        *at = preference->next;
        if (entry_at(kernel, rule)->rule->is_tuned) {
            return rule;
        }
    }
    return 0;
}

static bool is_tuned_operator(const Kernel *kernel, uint32_t wme) {
    uint32_t at = wme_at(&kernel->memory, wme)->first_other;
    return next_tuned_rule(kernel, &at) != 0;
}

/* Of those that the other preferences leave; the winner, if it is as good as any. */
static uint32_t best_contender(const Kernel *kernel, uint32_t winner) {
    uint32_t best = winner;
    double best_value = choice_value(kernel, winner);
    for (size_t i = 0; i < kernel->work.contenders.count; i++) {
        double value = choice_value(kernel, kernel->work.contenders.items[i]);
        if (value > best_value) {
            best = kernel->work.contenders.items[i];
            best_value = value;
        }
    }
    return best;
}

static void remember_operator(Kernel *kernel, Credit *credit, uint32_t winner) {
    if (!is_tuned_operator(kernel, winner) && kernel->settings.reward.temporal_extension) {
        credit->gap += credit->rules.count > 0;
        return;
    }
    forget_rules(kernel, credit);
    uint32_t at = wme_at(&kernel->memory, winner)->first_other;
    for (RuleId rule; (rule = next_tuned_rule(kernel, &at));) {
        entry_at(kernel, rule)->references++;
        ARRAY_PUSH(credit->rules, rule);
    }
}

/* Any state's choice collects every state's reward. */
static void learn_at_choice(Kernel *kernel, uint32_t winner) {
    const RewardSettings *settings = &kernel->settings.reward;
    for (uint32_t level = TOP_LEVEL; level <= bottom_level(kernel); level++) {
        collect_reward(kernel, level);
    }
    Credit *credit = credit_at(kernel, wme_at(&kernel->memory, winner)->state_level);
    uint32_t next = settings->policy == POLICY_SARSA ? winner : best_contender(kernel, winner);
    if (!settings->temporal_extension || is_tuned_operator(kernel, next)) {
        update(kernel, credit, choice_value(kernel, next));
    }
    if (next != winner) {
        decay_traces(kernel, credit, 0);
    }
    remember_operator(kernel, credit, winner);
}

static void learn_at_end_of_state(Kernel *kernel, uint32_t level) {
    collect_reward(kernel, level);
    update(kernel, credit_at(kernel, level), NAN);
}

static void learn_at_halt(Kernel *kernel, uint32_t unused) {
    (void)unused;
    for (uint32_t level = bottom_level(kernel); level >= TOP_LEVEL; level--) {
        collect_reward(kernel, level);
        update(kernel, credit_at(kernel, level), 0);
    }
}

/* A result is copied into a new rule, which must get the value that has been learned. */
static void show_value_to_chunking(Kernel *kernel, uint32_t instantiation) {
    const Instantiation *firing = instantiation_at(kernel, instantiation);
    Tuning tuning = entry_at(kernel, firing->rule)->tuning;
    if (tuning.updates) {
        preference_at(kernel, firing->first_preference)->referent =
            symbols_intern(&kernel->memory.symbols,
                           (Value){VALUE_FLOAT, .real = tuning.immediate + tuning.future});
    }
}

static void reward_free(Kernel *kernel) {
    RewardLearner *learner = learner_of(kernel);
    for (size_t i = 0; i < learner->credits.count; i++) {
        ARRAY_FREE(learner->credits.items[i].rules);
        ARRAY_FREE(learner->credits.items[i].traces);
    }
    ARRAY_FREE(learner->credits);
    index_map_free(&learner->places);
}

/* Production memory has already forgotten the references. */
static void reward_reset(Kernel *kernel) {
    reward_free(kernel);
    *learner_of(kernel) = (RewardLearner){0};
}

static void reward_unshare(Kernel *kernel) {
    RewardLearner *learner = learner_of(kernel);
    ARRAY_UNSHARE(learner->credits);
    for (size_t i = 0; i < learner->credits.count; i++) {
        ARRAY_UNSHARE(learner->credits.items[i].rules);
        ARRAY_UNSHARE(learner->credits.items[i].traces);
    }
    learner->places = (IndexMap){0};
}

static bool reward_is_on(const Kernel *kernel) {
    return kernel->settings.reward.on;
}

const Mechanism REINFORCEMENT_LEARNING = {
    .state_bytes = sizeof(RewardLearner),
    .reset = reward_reset,
    .unshare = reward_unshare,
    .free = reward_free,
    .is_on = reward_is_on,
    .hooks = {[HOOK_RESULTS] = show_value_to_chunking,
              [HOOK_CHOICE] = learn_at_choice,
              [HOOK_STATE_ENDS] = learn_at_end_of_state,
              [HOOK_HALT] = learn_at_halt},
};
