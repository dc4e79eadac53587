#include "analysis/simulate/simulate.h"

#include "base/random.h"

#include <gsl/gsl_cdf.h>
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
    const Simulation *simulation;
    Player *player;
    Protocol *protocol;
    Random random;
    double pace;
    MoveList legal;
} Participant;

/* Log-normal, with a median of 1. */
static double noise_factor(Random *random, double log_sd) {
    const double half_step = 0x1p-54; /* keeps the quantile off 0 */
    return exp(log_sd * gsl_cdf_ugaussian_Pinv(fmax(random_unit(random), half_step)));
}

static Move move_made(Participant *participant, const Deliberation *intended) {
    MoveList *legal = &participant->legal;
    bool has_move = intended->ending == ENDED_WITH_MOVE;
    bool slips = random_unit(&participant->random) < participant->simulation->slip_rate;
    if (has_move && (!slips || legal->count == 1)) {
        return intended->move;
    }
    Move move;
    do {
        move = legal->items[random_below(&participant->random, legal->count)];
    } while (has_move && move_equal(&move, &intended->move));
    return move;
}

static bool play_trial(Participant *participant, Trial *trial, Error *error) {
    const Simulation *simulation = participant->simulation;
    int limit = simulation->move_limit
                    ? simulation->move_limit
                    : free_run_usual_limit(trial->task, &trial->start, &trial->goal);
    while (!trial_is_solved(trial) && (int)trial->moves.count < limit) {
        Deliberation intended;
        if (!player_deliberate(participant->player, &intended, error)) {
            return false;
        }
        task_legal_moves(trial->task, &trial->end, &participant->legal);
        if (intended.ending == ENDED_GIVING_UP || participant->legal.count == 0) {
            break;
        }
        Move move = move_made(participant, &intended);
        double time_ms = round(intended.predicted_ms * participant->pace *
                               noise_factor(&participant->random, simulation->time_noise));
        Step *step = trial_add_move(trial, &move, time_ms, error);
        if (!step || !player_carry_out(participant->player, &move, time_ms, error)) {
            return false;
        }
        if (simulation->condition) {
            step_add_field(participant->protocol, step, FIELD_CONDITION, simulation->condition);
        }
    }
    mark_if_empty(trial);
    return true;
}

bool simulate_subject(const Simulation *simulation, const char *subject, Protocol *protocol,
                      Error *error) {
    *protocol = protocol_start(subject, true);
    uint64_t seed = random_derive_seed(simulation->seed, subject);
    PlayerOptions options = {.values = simulation->values, .seed = seed, .choice = CHOOSE_SAMPLE};
    Participant participant = {.simulation = simulation,
                               .player = player_new(simulation->model, &options),
                               .protocol = protocol,
                               .random = random_from_seed(random_derive_seed(seed, "noise"))};
    participant.pace = noise_factor(&participant.random, simulation->pace_noise);
    bool ok = true;
    for (int i = 0; ok && i < simulation->trial_count; i++) {
        const Task *task = simulation->task;
        State start;
        State goal;
        ok = model_trial_problem(&simulation->trials[i], task, &start, &goal, error) &&
             player_begin_trial(participant.player, task, &start, &goal, error) &&
             play_trial(&participant, protocol_add_trial(protocol, i + 1, task, &start, &goal),
                        error);
    }
    ARRAY_FREE(participant.legal);
    player_free(participant.player);
    return ok;
}
