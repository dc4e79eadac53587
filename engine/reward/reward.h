/* Reinforcement learning (Nason & Laird, 2005): reward tunes the numeric preferences of rules.
 *
 * A rule is tuned if its one action is a numeric preference with a constant. An operator's value is
 * the sum of its numeric preferences, so its tuned rules are the features of a linear estimate.
 * Rules are shared between clones and never change; what a rule has learned is in the agent's
 * RuleEntry. Each state learns by itself, from its own ^reward-link. */
#ifndef SUBTOWER_REWARD_REWARD_H
#define SUBTOWER_REWARD_REWARD_H

#include "engine/decide/kernel.h"

typedef struct {
    RuleId rule; /* it holds a reference */
    double share;
} Eligibility;

/* What a state remembers between one tuned operator and the next. */
typedef struct {
    uint64_t state_number; /* the rest is void if that state has gone */
    IndexList rules; /* of the last tuned operator, once for each preference; with references */
    ARRAY(Eligibility) traces;
    double reward;     /* since then, discounted */
    uint32_t gap;      /* operators selected since then */
    uint32_t impassed; /* choices made meanwhile in its substates, under hrl-discount */
} Credit;

typedef struct {
    ARRAY(Credit) credits; /* by level */
    double last_error, last_reward, total_reward;
    IndexMap places; /* of the rules among a state's traces, from 1, during an update */
} RewardLearner;

extern const Mechanism REINFORCEMENT_LEARNING;

/* Each firing of a :template makes a tuned rule, with the constants that it matched. The state
 * exists once a template has been added, and works whether or not learning is on. */
extern const Mechanism RULE_TEMPLATES;

#endif
