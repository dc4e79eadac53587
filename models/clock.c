#include "models/clock.h"

#include <string.h>

int timed_operator_find(const TimedOperators *kinds, const char *name) {
    int index = 0;
    while (index < kinds->count && strcmp(kinds->items[index].name, name) != 0) {
        index++;
    }
    return index;
}

Taped clock_operators_ms(const Clock *clock, const TimedOperators *kinds,
                         const ParameterValues *values, Tape *tape) {
    Taped total = UNTAPED(0);
    for (int i = 0; i < kinds->count; i++) {
        if (clock->selections[i] > 0) {
            Taped each = amount_taped(kinds->items[i].duration_ms, values);
            total = tape_add(tape, total, tape_multiply(tape, each, UNTAPED(clock->selections[i])));
        }
    }
    return total;
}

void clock_end_move(Clock *clock, Taped move_ms, Tape *tape) {
    *clock = (Clock){.session_ms = tape_add(tape, clock->session_ms, move_ms),
                     .trial_ms = tape_add(tape, clock->trial_ms, move_ms)};
}

void clock_begin_trial(Clock *clock) {
    *clock = (Clock){.session_ms = clock->session_ms};
}

void clock_itemise(const Clock *clock, const TimedOperators *kinds, const ParameterValues *values,
                   TimeSpent *spent) {
    for (int i = 0; i < kinds->count; i++) {
        int selections = clock->selections[i];
        spent[i] = (TimeSpent){kinds->items[i].name, selections,
                               selections * amount_value(kinds->items[i].duration_ms, values)};
    }
}

/* Names need no escaping, since model_name_is_valid holds for them. */
void time_spent_add_to_json(const TimeSpent *spent, int count, Text *json) {
    if (count == 0) {
        return;
    }
    bool has_members = json->length > strlen("{}");
    text_truncate(json, has_members ? json->length - 1 : 0);
    for (int i = 0; i < count; i++) {
        text_addf(json, "%c\"%s-count\":%d,\"%s-ms\":%.10g", i > 0 || has_members ? ',' : '{',
                  spent[i].name, spent[i].selections, spent[i].name, spent[i].ms);
    }
    text_add_char(json, '}');
}
