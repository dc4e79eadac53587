/* Protocols made by models. Every one is marked as simulated. */
#ifndef SUBTOWER_SIMULATE_SIMULATE_H
#define SUBTOWER_SIMULATE_SIMULATE_H

#include "analysis/replay/predictor.h"
#include "models/free_run.h"
#include "protocols/protocol.h"

#include <cJSON.h>

/* A free run as it happened, with the model's predicted times and the further columns cycles,
 * impasses, depth and chunks. The task must outlive the protocol. */
Protocol protocol_of_free_run(const char *subject, const Task *task, const FreeTrials *trials);

/* Which of an estimate's values a simulated subject is given. */
typedef enum { VALUES_OF_GROUP, VALUES_OF_PERSON, VALUES_OF_POPULATION } WhoseValues;

/* "group", "person" and "population", and then null. */
extern const char *const WHOSE_VALUES_NAMES[];

/* The noise on times where neither the user nor the model says. */
#define USUAL_TIME_NOISE 0.25
#define USUAL_PACE_NOISE 0.2

typedef struct {
    Predictor predictor; /* a rule model */

    /* If there is an estimate, its values replace the settings, but for those that are `held`. */
    const cJSON *estimate;
    WhoseValues whose;
    bool held[MAX_PARAMETERS];

    double slip_rate;  /* the chance that another legal move replaces the model's */
    double time_noise; /* the SD of the log of the factor on each move's time */
    double pace_noise; /* the same for a factor on all of the subject's times */
    bool insists_on_time_noise, insists_on_pace_noise; /* even if the model states its own */
    uint64_t seed; /* the subject's own is derived from this and its name */
} Simulation;

/* Finds the model's newest estimate among those of estimates_load, and adopts it. Fails if there is
 * none, or it lacks the values asked for. */
bool simulation_use_estimate(Simulation *simulation, const cJSON *estimates, WhoseValues whose,
                             Error *error);

/* Each of these records a model's play as a person's might be recorded. Where the model gives no
 * move, a random legal one is made. They may be called on any thread. Free the protocol even after
 * a failure. */

/* `condition` is for a further column, and may be null. */
bool simulate_subject(const Simulation *simulation, const Itinerary *itinerary, const char *subject,
                      const char *condition, Protocol *protocol, Error *error);

/* Plays a person's problems on their terms, without seeing their moves. Each trial keeps its
 * number, its terms, and the further columns that describe a whole trial. */
bool simulate_person(const Simulation *simulation, const Protocol *person, const char *subject,
                     Protocol *protocol, Error *error);

/* What simulate_person gives before any move is made, with one remark in each trial. */
Protocol blank_protocol_like(const Protocol *person, const char *subject);

#endif
