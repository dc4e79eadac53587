/* One wave of parallel firings. It fires all that waits in the highest active state, and then flows
 * down the stack: a lower state's matches of the same kind fire too, unless they would change a
 * state that is itself still active. Only the highest state retracts. */
#include "engine/agent/internal.h"

#include "engine/decide/firing.h"
#include "engine/decide/match_set.h"
#include "engine/decide/preference.h"
#include "engine/decide/production_memory.h"

/* `busy_level` is the nearest active state above, or 0. Returns whether a rule was learned. */
static bool fire_waiting(Agent *agent, uint32_t level, uint32_t busy_level) {
    Kernel *kernel = &agent->kernel;
    uint64_t chunks_before = kernel->counters.chunks_learned;
    uint32_t token = match_set_first(kernel, level, agent->wave.kind);
    while (token && kernel->halt != HALT_LIMIT) {
        uint32_t next = token_at(&kernel->rete, token)->next_waiter;
        if (!entry_at(kernel, rule_of_match(kernel, token))->excised &&
            !(busy_level && match_would_change(kernel, token, busy_level))) {
            uint32_t with_results = fire(kernel, token, level, agent->wave.kind);
            CALL_HOOK(kernel, HOOK_FIRED, ARRAY_LAST(kernel->work.fired));
            if (with_results && !rule_of(kernel, with_results)->heading.is_template) {
                mechanisms_call(kernel, HOOK_RESULTS, with_results);
            }
        }
        token = next;
    }
    return kernel->counters.chunks_learned > chunks_before;
}

/* A new chunk's matches in this state are still in time for this wave. */
static void fire_in(Agent *agent, uint32_t level, uint32_t busy_level) {
    while (fire_waiting(agent, level, busy_level)) {
    }
    preferences_assert(&agent->kernel, &agent->kernel.work.fired);
}

void agent_fire_wave(Agent *agent) {
    Kernel *kernel = &agent->kernel;
    uint32_t busy_level = 0;
    CALL_HOOK(kernel, HOOK_WAVE_BEGINS, 0);
    kernel->firing = true;
    for (uint32_t level = agent->wave.level; level <= bottom_level(kernel); level++) {
        if (match_set_first(kernel, level, agent->wave.kind)) {
            fire_in(agent, level, busy_level);
            busy_level = level;
        }
        busy_level = busy_level ? busy_level : level;
    }
    kernel->firing = false;
    productions_remove_doomed(kernel);
    match_set_retract(kernel, agent->wave.level);
    kernel_commit(kernel);
    CALL_HOOK(kernel, HOOK_WAVE_ENDS, 0);
    kernel->counters.elaborations++;
}
