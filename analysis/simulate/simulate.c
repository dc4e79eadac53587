#include "analysis/simulate/simulate.h"

#include "base/random.h"

#include <math.h>
#include <stdio.h>

static void add_count(Protocol *protocol, Step *step, const char *name, int count) {
    char text[16];
    snprintf(text, sizeof text, "%d", count);
    step_add_field(protocol, step, name, text);
}

/* Without a row, the trial would be lost in a file. */
static void mark_if_empty(Trial *trial) {
    if (trial->moves.count == 0) {
        trial_add_step(trial, &(Step){.kind = STEP_REMARK, .row_ms = NAN}, NULL);
    }
}

Protocol protocol_of_free_run(const char *subject, const Task *task, const FreeTrials *trials) {
    Protocol protocol = protocol_start(subject, true);
    for (size_t t = 0; t < trials->count; t++) {
        const FreeTrial *played = &trials->items[t];
        Trial *trial =
            protocol_add_trial(&protocol, (int)t + 1, task, &played->start, &played->goal);
        for (size_t m = 0; m < played->moves.count; m++) {
            const Deliberation *move = &played->moves.items[m].deliberation;
            Step *step = trial_add_move(trial, &move->move, time_rounded(move->predicted_ms), NULL);
            add_count(&protocol, step, "cycles", move->cycles);
            add_count(&protocol, step, "impasses", move->impasses);
            add_count(&protocol, step, "depth", move->depth);
            add_count(&protocol, step, "chunks", move->chunks_learned);
        }
        mark_if_empty(trial);
    }
    return protocol;
}

typedef struct {
    const char *condition;
    Protocol *protocol;
} Recording;

static void open_trial(void *context, const Session *session) {
    const Recording *recording = context;
    const Stage *stage = session->stage;
    protocol_add_trial(recording->protocol, stage->number, stage->task, &stage->start,
                       &stage->goal);
}

static void record_move(void *context, const Session *session, const SessionMove *move) {
    const Recording *recording = context;
    Trial *trial = &recording->protocol->trials.items[session->at.stage];
    Step *step = move->made ? trial_add_move(trial, &move->move, move->time_ms, NULL) : NULL;
    if (step && recording->condition) {
        step_add_field(recording->protocol, step, FIELD_CONDITION, recording->condition);
    }
}

static void close_trial(void *context, const Session *session) {
    const Recording *recording = context;
    mark_if_empty(&recording->protocol->trials.items[session->at.stage]);
}

bool simulate_subject(const Simulation *simulation, const char *subject, Protocol *protocol,
                      Error *error) {
    *protocol = protocol_start(subject, true);
    uint64_t seed = random_derive_seed(simulation->seed, subject);
    PlayerOptions options = {.values = simulation->values, .seed = seed, .choice = CHOOSE_SAMPLE};
    Recording recording = {simulation->condition, protocol};
    Itinerary itinerary;
    Session session = {
        .itinerary = &itinerary,
        .player = player_new(simulation->model, &options),
        .source = MOVES_NOISY,
        .noise = {.slip_rate = simulation->slip_rate, .time_sd = simulation->time_noise},
        .random = random_from_seed(random_derive_seed(seed, "noise")),
        .observer = {open_trial, record_move, close_trial, &recording}};
    session.noise.pace = noise_factor(&session.random, simulation->pace_noise);
    bool ok = itinerary_of_problems(&itinerary, simulation->task, simulation->trials,
                                    simulation->trial_count, simulation->move_limit, error) &&
              session_run(&session, NULL, error);
    session_free(&session);
    itinerary_free(&itinerary);
    return ok;
}
