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
    bool interrupt_on_chunk;
    bool numbered_chunk_names; /* chunk-1 rather than chunk*RULE*IMPASSE*tDECISION-N */
    bool explain_chunks;       /* keep what each new chunk was built from */

    ChoicePolicy policy;
    bool average_numeric_preferences; /* rather than sum them */
    double temperature, epsilon;
} Settings;

/* Soar's defaults. */
Settings settings_default(void);

#endif
