#include "models/schedule.h"

#include <math.h>
#include <strings.h>

double amount_value(Amount amount, const ParameterValues *values) {
    return amount.is_parameter ? values->values[amount.parameter] : amount.constant;
}

Taped amount_taped(Amount amount, const ParameterValues *values) {
    return (Taped){amount_value(amount, values),
                   amount.is_parameter ? values->origins[amount.parameter] : 0};
}

static bool counts_passed(const Milestone *milestone, const ParameterValues *values,
                          const ProtocolPosition *position) {
    double trial = fmax(1, amount_value(milestone->trial, values));
    bool move_passed = position->move >= amount_value(milestone->move, values);
    return (double)position->moves_made >= amount_value(milestone->after_moves, values) &&
           (position->trial > trial || (position->trial == trial && move_passed));
}

static bool state_met(const Milestone *milestone, const ParameterValues *values, const char *state,
                      const ProtocolPosition *position) {
    return milestone->state && strcasecmp(milestone->state, state) == 0 &&
           counts_passed(milestone, values, position);
}

void schedule_see_state(const Schedule *schedule, const ParameterValues *values, const char *state,
                        ProtocolPosition *position) {
    for (int i = 0; i < schedule->count; i++) {
        if (state_met(&schedule->items[i].from, values, state, position)) {
            position->from_states_seen |= 1U << i;
        }
        if (state_met(&schedule->items[i].until, values, state, position)) {
            position->until_states_seen |= 1U << i;
        }
    }
}

static bool passed(const Milestone *milestone, bool state_seen, const ParameterValues *values,
                   const ProtocolPosition *position) {
    return milestone->state ? state_seen : counts_passed(milestone, values, position);
}

uint32_t schedule_abilities(const Schedule *schedule, const ParameterValues *values,
                            const ProtocolPosition *position) {
    uint32_t on = 0;
    for (int i = 0; i < schedule->count; i++) {
        const Ability *ability = &schedule->items[i];
        uint32_t bit = 1U << i;
        bool begun = passed(&ability->from, position->from_states_seen & bit, values, position);
        bool ended = ability->ends &&
                     passed(&ability->until, position->until_states_seen & bit, values, position);
        if (amount_value(ability->when, values) != 0 && begun && !ended) {
            on |= bit;
        }
    }
    return on;
}
