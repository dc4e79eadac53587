/* What a user may set about an agent. The fields may be changed at any time between steps. */
#ifndef SUBTOWER_DECIDE_SETTINGS_H
#define SUBTOWER_DECIDE_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { PHASE_INPUT, PHASE_PROPOSE, PHASE_DECIDE, PHASE_APPLY, PHASE_OUTPUT } Phase;

typedef enum {
    LEARN_NEVER,
    LEARN_ALWAYS,
    LEARN_ONLY,   /* in states marked by force-learn */
    LEARN_EXCEPT, /* in states not marked by dont-learn */
} LearningMode;

/* How one of several indifferent operators is chosen. */
typedef enum {
    CHOOSE_SOFTMAX,
    CHOOSE_BOLTZMANN,
    CHOOSE_EPSILON_GREEDY,
    CHOOSE_FIRST,
    CHOOSE_LAST
} ChoicePolicy;

/* What may stand in a singleton pattern. */
typedef enum {
    ELEMENT_ANY,
    ELEMENT_STATE,
    ELEMENT_OPERATOR,
    ELEMENT_IDENTIFIER,
    ELEMENT_CONSTANT
} ElementKind;

/* The three structures below are described, field by field, in engine/agent/options.c. */
typedef enum {
    ACTIVATION_RECENCY,
    ACTIVATION_FREQUENCY,
    ACTIVATION_BASE_LEVEL,
    ACTIVATION_ACT_R
} ActivationMode;
typedef enum { UPDATE_STABLE, UPDATE_NAIVE, UPDATE_INCREMENTAL } UpdatePolicy;
enum { MOST_REFRESH_AGES = 8 };

typedef struct {
    bool on, activate_on_query, activate_on_add, inhibition, spreading, avoid_loops, explain;
    ActivationMode mode;
    UpdatePolicy update;
    uint32_t refresh_ages[MOST_REFRESH_AGES]; /* 0 ends them */
    uint32_t unused_age, first_number, spreading_limit, spreading_depth;
    double decay, baseline, continuation, association;
    double decision_seconds, noise, threshold, latency_seconds, latency_exponent;
} SemanticSettings;

typedef enum { POLICY_SARSA, POLICY_Q_LEARNING } RewardPolicy;
typedef enum { RATE_CONSTANT, RATE_RECIPROCAL, RATE_LOGARITHMIC } RateDecay;

typedef struct {
    bool on, temporal_extension, temporal_discount, hrl_discount, chunk_stop;
    RewardPolicy policy;
    RateDecay decay;
    double rate, discount, trace_decay, trace_tolerance;
} RewardSettings;

typedef enum { FORGET_ANY, FORGET_LINKED } ForgettingScope;

typedef struct {
    bool on, petrov;
    uint32_t forgetting; /* 0 for off */
    ForgettingScope scope;
    double decay, threshold;
} ActivationSettings;

typedef struct {
    Phase stop_phase; /* a run of decisions ends before this phase */
    bool wait_on_state_no_change;
    uint32_t max_elaborations; /* waves in one phase; the phase then ends, with a warning */
    uint32_t max_goal_depth;   /* a no-change impasse below this depth halts the agent */
    uint32_t max_tie_depth; /* any other impasse below this depth, and below max_goal_depth, too */
    uint32_t max_matches;   /* partial matches held at once; more halts the agent */
    uint64_t max_memory_bytes; /* more halts the agent */

    LearningMode learning;
    bool bottom_only, add_osk, allow_local_negations;
    bool automatic_singletons;     /* every string attribute counts as a singleton */
    uint32_t max_chunks;           /* learned in one decision */
    uint32_t max_duplicates;       /* duplicate chunks from one rule in one decision */
    uint32_t confidence_threshold; /* a chunk is learned the Nth time that it would be built */
    bool add_ltm_links; /* a chunk links the objects that it makes as the results were linked */
    bool interrupt_on_chunk;
    bool numbered_chunk_names; /* chunk-1 rather than chunk*RULE*IMPASSE*tDECISION-N */
    bool explain_chunks;       /* keep what each new chunk was built from */

    ChoicePolicy policy;
    bool average_numeric_preferences; /* rather than sum them */
    double temperature, epsilon;

    SemanticSettings semantic;
    RewardSettings reward;
    ActivationSettings activation;
} Settings;

/* Soar's defaults. */
Settings settings_default(void);

#endif
