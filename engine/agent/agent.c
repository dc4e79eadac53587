/* An agent's life, listeners and status. */
#include "engine/agent/internal.h"

#include "engine/decide/goal_stack.h"

Agent *agent_new(void) {
    Agent *agent = NEW(Agent);
    kernel_init(&agent->kernel, MECHANISMS);
    return agent;
}

Agent *agent_clone(const Agent *agent) {
    Agent *clone = alloc_copy(agent, sizeof *agent);
    kernel_unshare(&clone->kernel);
    clone->interrupt = NULL;
    return clone;
}

void agent_free(Agent *agent) {
    if (agent) {
        kernel_free(&agent->kernel);
        free(agent);
    }
}

bool agent_check_idle(const Agent *agent, const char *what, Error *error) {
    return !agent->running ||
           error_set(error, ERROR_USAGE, "cannot %s while the agent is running", what);
}

bool agent_reset(Agent *agent, Error *error) {
    if (!agent_check_idle(agent, "start again", error)) {
        return false;
    }
    for (uint32_t level = bottom_level(&agent->kernel); level > TOP_LEVEL; level--) {
        CALL_HOOK(&agent->kernel, HOOK_STATE_ENDS, level);
    }
    kernel_reset(&agent->kernel);

    agent->phase = PHASE_INPUT;
    agent->phase_begun = false;
    return true;
}

Settings *agent_settings(Agent *agent) {
    return &agent->kernel.settings;
}

Random agent_random(const Agent *agent) {
    return agent->kernel.random;
}

void agent_seed(Agent *agent, uint64_t seed) {
    agent->kernel.random = random_from_seed(seed);
}

void agent_gather_events(Agent *agent) {
    Kernel *kernel = &agent->kernel;
    kernel->events = 0;
    for (size_t i = 0; i < kernel->listeners.count; i++) {
        kernel->events |= kernel->listeners.items[i]->events;
    }
}

void agent_add_listener(Agent *agent, const Listener *listener) {
    ARRAY_PUSH(agent->kernel.listeners, listener);
    agent_gather_events(agent);
}

void agent_remove_listener(Agent *agent, const Listener *listener) {
    Kernel *kernel = &agent->kernel;
    size_t kept = 0;
    for (size_t i = 0; i < kernel->listeners.count; i++) {
        if (kernel->listeners.items[i] != listener) {
            kernel->listeners.items[kept++] = kernel->listeners.items[i];
        }
    }
    kernel->listeners.count = kept;
    agent_gather_events(agent);
}

void agent_request_stop(Agent *agent) {
    agent->kernel.stop_at_phase_end = true;
}

void agent_watch_interrupt(Agent *agent, const atomic_bool *flag) {
    agent->interrupt = flag;
}

void agent_drop_goals(Agent *agent) {
    Kernel *kernel = &agent->kernel;
    if (!agent->running) {
        goal_deselect(kernel, TOP_LEVEL);
        goal_stack_truncate(kernel, TOP_LEVEL, "the goals were dropped");
        goal_unsettle(kernel, TOP_LEVEL);
        kernel_commit(kernel);
    }
}

Counters agent_counters(const Agent *agent) {
    return agent->kernel.counters;
}

Phase agent_next_phase(const Agent *agent) {
    return agent->phase;
}

Halt agent_halt(const Agent *agent) {
    return agent->kernel.halt;
}

size_t agent_memory_bytes(const Agent *agent) {
    return kernel_bytes(&agent->kernel);
}

uint32_t agent_depth(const Agent *agent) {
    return bottom_level(&agent->kernel);
}

GoalInfo agent_goal(const Agent *agent, uint32_t depth) {
    const Kernel *kernel = &agent->kernel;
    const Goal *goal = goal_at(kernel, depth <= bottom_level(kernel) ? depth : 0);
    return (GoalInfo){goal->state, wme_at(&kernel->memory, goal->selected)->fields[FIELD_VALUE],
                      goal->impasse};
}

const char *impasse_name(Impasse impasse) {
    static const char *const names[] = {
        [IMPASSE_NONE] = "none",
        [IMPASSE_TIE] = "operator tie",
        [IMPASSE_CONFLICT] = "operator conflict",
        [IMPASSE_CONSTRAINT_FAILURE] = "operator constraint-failure",
        [IMPASSE_OPERATOR_NO_CHANGE] = "operator no-change",
        [IMPASSE_STATE_NO_CHANGE] = "state no-change",
    };
    return names[impasse];
}
