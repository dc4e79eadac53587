/* The decision cycle: input, propose, decide, apply, output. A run can stop after any wave. */
#include "engine/agent/internal.h"

#include "engine/decide/decision.h"
#include "engine/decide/goal_stack.h"

static bool take_input(Agent *agent) {
    CALL_HOOK(&agent->kernel, HOOK_INPUT, 0);
    return true;
}

static bool fire_to_quiescence(Agent *agent) {
    if (!schedule_wave(&agent->kernel, agent->phase, &agent->wave)) {
        return true;
    }
    agent_fire_wave(agent);
    kernel_reclaim_if_due(&agent->kernel);
    return false;
}

static bool make_decision(Agent *agent) {
    decide(&agent->kernel);
    kernel_reclaim_if_due(&agent->kernel);
    return true;
}

/* The world reads the output link between runs. */
static bool give_output(Agent *agent) {
    CALL_HOOK(&agent->kernel, HOOK_OUTPUT, 0);
    return true;
}

/* Each does one wave, or what else its phase has left to do, and returns whether that ended. */
static bool (*const PHASES[])(Agent *agent) = {
    [PHASE_INPUT] = take_input,     [PHASE_PROPOSE] = fire_to_quiescence,
    [PHASE_DECIDE] = make_decision, [PHASE_APPLY] = fire_to_quiescence,
    [PHASE_OUTPUT] = give_output,
};

static bool step(Agent *agent) {
    if (!agent->phase_begun) {
        agent->phase_begun = true;
        agent->wave = (Wave){0};
        NOTIFY(&agent->kernel, EVENT_PHASE, .phase = agent->phase);
    }
    if (!PHASES[agent->phase](agent)) {
        return false;
    }
    agent->phase = agent->phase == PHASE_OUTPUT ? PHASE_INPUT : agent->phase + 1;
    agent->phase_begun = false;
    return true;
}

/* How many of the run's units a step has completed. */
static uint64_t units_in_step(const Agent *agent, RunUnit unit, bool phase_ended) {
    if (unit == RUN_PHASES) {
        return phase_ended;
    }
    if (unit == RUN_ELABORATIONS) {
        return !phase_ended || agent->wave.count == 0;
    }
    return phase_ended && agent->phase == PHASE_APPLY;
}

static bool at_stopping_point(const Agent *agent, RunUnit unit) {
    Phase stop_phase = unit == RUN_DECISIONS ? agent->kernel.settings.stop_phase : PHASE_INPUT;
    return unit == RUN_PHASES || unit == RUN_ELABORATIONS ||
           (agent->phase == stop_phase && !agent->phase_begun);
}

static RunOutcome run(Agent *agent, RunUnit unit, uint64_t count) {
    Kernel *kernel = &agent->kernel;
    for (uint64_t done = 0; done < count || !at_stopping_point(agent, unit);) {
        bool phase_ended = step(agent);
        done += units_in_step(agent, unit, phase_ended);
        if (kernel->halt) {
            CALL_HOOK(kernel, HOOK_HALT, 0);
            return kernel->halt == HALT_LIMIT ? RUN_FAILED : RUN_HALTED;
        }
        if (phase_ended && agent->phase == PHASE_INPUT && kernel->has_output) {
            kernel->has_output = false;
            if (unit == RUN_UNTIL_OUTPUT) {
                return RUN_OUTPUT;
            }
        }
        if (kernel->stop_at_once || (phase_ended && kernel->stop_at_phase_end) ||
            (agent->interrupt && atomic_load_explicit(agent->interrupt, memory_order_relaxed))) {
            return RUN_INTERRUPTED;
        }
    }
    return RUN_COUNT_REACHED;
}

static bool needs_module_links(const Kernel *kernel) {
    const Settings *settings = &kernel->settings;
    return settings->semantic.on || settings->reward.on || settings->activation.on ||
           kernel->events & (EVENT_BIT(EVENT_WME_ADDED) | EVENT_BIT(EVENT_WME_REMOVED));
}

RunOutcome agent_run(Agent *agent, RunUnit unit, uint64_t count, Error *error) {
    Kernel *kernel = &agent->kernel;
    if (!agent_check_idle(agent, "start a run", error)) {
        return RUN_FAILED;
    }
    if (kernel->halt || count == 0) {
        return kernel->halt ? RUN_HALTED : RUN_COUNT_REACHED;
    }
    Error ignored;
    agent_gather_events(agent);
    if (needs_module_links(kernel)) {
        module_links_show(kernel);
    }
    mechanisms_gather_hooks(kernel);
    agent->running = true;
    kernel->failure = error ? error : &ignored;
    kernel->stop_at_once = kernel->stop_at_phase_end = false;
    kernel_commit(kernel);
    RunOutcome outcome = run(agent, unit, count);
    kernel->failure = NULL;
    agent->running = false;
    return outcome;
}
