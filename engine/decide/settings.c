#include "engine/decide/settings.h"

Settings settings_default(void) {
    return (Settings){
        .stop_phase = PHASE_APPLY,
        .max_elaborations = 100,
        .max_goal_depth = 100,
        .max_tie_depth = 10000,
        .max_matches = 10000000,
        .max_memory_bytes = 1000000000,
        .learning = LEARN_NEVER,
        .add_osk = true,
        .allow_local_negations = true,
        .automatic_singletons = true,
        .max_chunks = 50,
        .max_duplicates = 3,
        .confidence_threshold = 1,
        .policy = CHOOSE_SOFTMAX,
        .temperature = 25,
        .epsilon = 0.1,
    };
}
