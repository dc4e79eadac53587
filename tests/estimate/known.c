#include "tests/estimate/known.h"

#include "analysis/simulate/simulate.h"

#include <string.h>

bool known_subject(const Predictor *predictor, const Task *task, Truth truth, int trial_count,
                   uint64_t seed, Protocol *protocol, Error *error) {
    static const char *const GOALS[] = {"CCCC", "ABAB", "CAAC", "BBBB", "ACCC", "BABB", "AACC"};
    ModelTrial trials[MOST_TRIALS];
    for (size_t i = 0; i < MOST_TRIALS; i++) {
        trials[i] = (ModelTrial){.start = "AAAA", .goal = GOALS[i % COUNT_OF(GOALS)]};
    }
    const ParameterList *parameters = predictor_parameters(predictor);
    ParameterValues values = predictor->settings;
    parameters_set(&values, parameters, ONSET_PARAMETER, truth.onset, NULL);
    parameters_set(&values, parameters, "base-ms", truth.base_ms, NULL);
    parameters_set(&values, parameters, "ms-per-cycle", truth.ms_per_cycle, NULL);
    Simulation simulation = {
        .predictor = *predictor,
        /* Among three legal moves, one lapse in three gives the intended move and is no slip. */
        .slip_rate = truth.error_rate * 2 / 3,
        .time_noise = truth.log_time_sd,
        .insists_on_time_noise = true,
        .seed = seed,
    };
    simulation.predictor.settings = values;
    Itinerary itinerary;
    bool ok =
        itinerary_of_problems(&itinerary, task, trials, trial_count, MOVES_PER_TRIAL, error) &&
        simulate_subject(&simulation, &itinerary, "known", NULL, protocol, error);
    itinerary_free(&itinerary);
    return ok;
}

const EstimatedParameter *find_estimated(const Estimate *estimate, const char *name) {
    for (size_t i = 0; i < estimate->parameter_count; i++) {
        if (strcmp(estimate->parameters[i].name, name) == 0) {
            return &estimate->parameters[i];
        }
    }
    return NULL;
}
