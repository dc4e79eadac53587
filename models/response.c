#include "models/response.h"

#include <string.h>

#define NUMBER(name, start, least, most, description)                                              \
    { name, description, PARAMETER_NUMBER, start, least, most, .scale = SCALE_USUAL }

/* Times without noise, as a model's own are, would have an infinite likelihood at an SD of 0. */
const ResponseTerm RESPONSE_TERMS[RESPONSE_COUNT] = {
    [RESPONSE_ERROR_RATE] = {"error_rate", 0,
                             NUMBER("error-rate", 0.1, 0, 1,
                                    "the chance of a random legal move in place of the model's")},
    [RESPONSE_BASE_MS] = {"base_ms", 0, NUMBER("base-ms", 1000, 0, 1e8, "time to make a move")},
    [RESPONSE_MS_PER_CYCLE] = {"ms_per_cycle", 100,
                               NUMBER("ms-per-cycle", 100, 0, 1e8, "time for a decision cycle")},
    [RESPONSE_COST_SCALE] = {"cost_scale", 1,
                             NUMBER("cost-scale", 1, 0, 1e6, "a factor on the rules' ^cost-ms")},
    [RESPONSE_LOG_TIME_SD] = {"log_time_sd", 0,
                              NUMBER("log-time-sd", 0.7, 0.001, 100,
                                     "the SD of log time, from move to move")},
    [RESPONSE_PACE_SD] = {"pace_sd", 0,
                          NUMBER("pace-sd", 0.3, 0, 100,
                                 "the SD of log time, from person to person")},
};

Response response_named(const char *name) {
    Response response = 0;
    while (response < RESPONSE_COUNT &&
           strcmp(RESPONSE_TERMS[response].parameter.name, name) != 0) {
        response++;
    }
    return response;
}

Taped response_probability(Tape *tape, Taped by_the_rules, Taped error_rate, int legal_moves) {
    Taped kept = tape_multiply(tape, tape_subtract(tape, UNTAPED(1), error_rate), by_the_rules);
    return tape_add(tape, kept, tape_divide(tape, error_rate, UNTAPED(legal_moves)));
}

Taped response_time_ms(Tape *tape, const Taped *terms, double cycles, Taped cost_ms, Taped pace) {
    Taped thinking = tape_multiply(tape, terms[RESPONSE_MS_PER_CYCLE], UNTAPED(cycles));
    Taped costs = tape_multiply(tape, terms[RESPONSE_COST_SCALE], cost_ms);
    Taped sum = tape_add(tape, tape_add(tape, terms[RESPONSE_BASE_MS], thinking), costs);
    return tape_multiply(tape, pace, sum);
}
