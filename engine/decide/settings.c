#include "engine/decide/settings.h"

#include <math.h>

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
        .semantic = {.activate_on_query = true,
                     .refresh_ages = {10},
                     .first_number = 1,
                     .spreading_limit = 300,
                     .spreading_depth = 10,
                     .decay = 0.5,
                     .baseline = 0.0001,
                     .continuation = 0.9,
                     .association = 2,
                     .decision_seconds = 0.05,
                     .threshold = -INFINITY,
                     .latency_exponent = 1},
        .reward = {.temporal_extension = true,
                   .temporal_discount = true,
                   .chunk_stop = true,
                   .rate = 0.3,
                   .discount = 0.9,
                   .trace_tolerance = 0.001},
        .activation = {.decay = 0.5, .threshold = 2},
    };
}
