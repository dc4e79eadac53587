#include "analysis/simulate/simulate.h"

#include "analysis/estimate/stored.h"
#include "analysis/replay/tracing.h"
#include "base/json_file.h"
#include "base/string_map.h"
#include "protocols/design/design.h"
#include "protocols/tidy_columns.h"
#include "protocols/words.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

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

/* ---- Whose values ---- */

const char *const WHOSE_VALUES_NAMES[] = {"group", "person", "population", NULL};

static bool has_level(const cJSON *estimate, EstimateLevel level) {
    const char *name = cJSON_GetStringValue(json_file_member(estimate, "level"));
    return name && strcmp(name, ESTIMATE_LEVEL_NAMES[level]) == 0;
}

static bool offers(const cJSON *estimate, WhoseValues whose) {
    return whose == VALUES_OF_POPULATION
               ? has_level(estimate, LEVEL_HIERARCHICAL)
               : whose == VALUES_OF_GROUP || !has_level(estimate, LEVEL_GROUP);
}

static const cJSON *find_offering(const cJSON *estimates, const Predictor *predictor,
                                  WhoseValues whose) {
    const cJSON *estimate = estimates_find(estimates, predictor);
    while (estimate && !offers(estimate, whose)) {
        estimate = estimates_find(&(cJSON){.child = estimate->next}, predictor);
    }
    return estimate;
}

bool simulation_use_estimate(Simulation *simulation, const cJSON *estimates, WhoseValues whose,
                             Error *error) {
    static const char *const LEVELS[] = {"", " --level subject", " --level hierarchical"};
    Predictor *predictor = &simulation->predictor;
    ParameterValues given = predictor->settings;
    simulation->estimate = find_offering(estimates, predictor, whose);
    simulation->whose = whose;
    if (!simulation->estimate) {
        return error_set(error, ERROR_INPUT,
                         "no current estimate of %s has the %s's values; run 'subtower estimate%s'",
                         predictor_name(predictor), WHOSE_VALUES_NAMES[whose], LEVELS[whose]);
    }
    bool adopted = estimate_adopt(simulation->estimate, predictor, error);
    for (int i = 0; i < MAX_PARAMETERS; i++) {
        predictor->settings.values[i] =
            simulation->held[i] ? given.values[i] : predictor->settings.values[i];
    }
    return adopted;
}

static bool has_own_values(const cJSON *estimate, const char *subject) {
    const cJSON *own = NULL;
    cJSON_ArrayForEach(own, json_file_member(estimate, "subjects")) {
        const char *name = cJSON_GetStringValue(json_file_member(own, "subject"));
        if (name && strcmp(name, subject) == 0) {
            return true;
        }
    }
    return false;
}

/* Every trial starts the same stream, so a subject drawn from a population stays who they are. */
static ParameterValues values_in_trial(const Simulation *simulation, const Protocol *person,
                                       const Trial *trial, uint64_t seed) {
    const char *by = cJSON_GetStringValue(json_file_member(simulation->estimate, "by"));
    Text group = {0};
    if (by) {
        trial_add_value(trial, person->subject, by, &group);
    }
    Random random = random_from_seed(random_derive_seed(seed, "values"));
    ParameterValues values = estimate_values(
        simulation->estimate, &simulation->predictor,
        simulation->whose == VALUES_OF_PERSON ? person->subject : NULL, text_string(&group),
        simulation->whose == VALUES_OF_POPULATION ? &random : NULL);
    text_free(&group);
    for (int i = 0; i < MAX_PARAMETERS; i++) {
        values.values[i] =
            simulation->held[i] ? simulation->predictor.settings.values[i] : values.values[i];
    }
    return values;
}

/* ---- Playing ---- */

/* Moves go into a protocol that has its trials already. A trial's remark holds its columns. */
static void record_move(void *context, const Session *session, const SessionMove *move) {
    Trial *trial = &((Protocol *)context)->trials.items[session->at.stage];
    Step *step = move->made ? trial_add_move(trial, &move->move, move->time_ms, NULL) : NULL;
    if (step) {
        const Step *remark = trial->asides.count ? trial->asides.items : trial->moves.items;
        step->fields = remark->fields;
        step->field_count = remark->field_count;
        step->time_ms = move->time_ms;
        trial->asides.count = 0;
    }
}

static Step *add_blank_trial(Protocol *protocol, int number, const Task *task, const State *start,
                             const State *goal) {
    Trial *trial = protocol_add_trial(protocol, number, task, start, goal);
    mark_if_empty(trial);
    return trial->asides.items;
}

static double noise_sd(const Session *session, Response term, double given, bool insists) {
    double own = player_response(session->player, term).value;
    return insists || own <= 0 ? given : own;
}

/* `person` is null if the trials are nobody's. */
static bool play(const Simulation *simulation, const Itinerary *itinerary, const Protocol *person,
                 Protocol *protocol, Error *error) {
    uint64_t seed = random_derive_seed(simulation->seed, protocol->subject);
    PlayerOptions options = {.values = &simulation->predictor.settings,
                             .seed = seed,
                             .choice = CHOOSE_SAMPLE,
                             .cycles = simulation->predictor.cycles};
    Session session = {.itinerary = itinerary,
                       .player = player_new(simulation->predictor.model, &options),
                       .source = MOVES_NOISY,
                       .noise.slip_rate = simulation->slip_rate,
                       .random = random_from_seed(random_derive_seed(seed, "noise")),
                       .observer = {.deliberated = record_move, .context = protocol}};
    double unit_pace = noise_factor(&session.random, 1);
    bool ok = true;
    for (size_t t = 0; ok && t < itinerary->stage_count; t++) {
        if (person && simulation->estimate) {
            ParameterValues values =
                values_in_trial(simulation, person, &person->trials.items[t], seed);
            player_set_values(session.player, &values);
        }
        session.noise.time_sd = noise_sd(&session, RESPONSE_LOG_TIME_SD, simulation->time_noise,
                                         simulation->insists_on_time_noise);
        session.noise.pace =
            pow(unit_pace, noise_sd(&session, RESPONSE_PACE_SD, simulation->pace_noise,
                                    simulation->insists_on_pace_noise));
        do {
            ok = session_step(&session, error);
        } while (ok && session.in_trial);
    }
    if (!ok && error && person) {
        error_at(error, error->kind, error->file, error->line, error->column,
                 "%s (simulating subject %s's trial %d)", error->message,
                 words_excerpt(person->subject).text, session.stage->number);
    }
    session_free(&session);
    return ok;
}

bool simulate_subject(const Simulation *simulation, const Itinerary *itinerary, const char *subject,
                      const char *condition, Protocol *protocol, Error *error) {
    *protocol = protocol_start(subject, true);
    for (size_t t = 0; t < itinerary->stage_count; t++) {
        const Stage *stage = &itinerary->stages[t];
        step_add_field(
            protocol,
            add_blank_trial(protocol, stage->number, stage->task, &stage->start, &stage->goal),
            FIELD_CONDITION, condition ? condition : "");
    }
    return play(simulation, itinerary, NULL, protocol, error);
}

/* ---- In a person's place ---- */

/* Finds the columns that tell of single moves: those that change within some trial. */
static void find_move_columns(const Protocol *person, StringMap *names) {
    static const char *const ALWAYS[] = {FIELD_UTTERANCE, FIELD_ILLEGAL, FIELD_SIMULATED};
    for (size_t i = 0; i < COUNT_OF(ALWAYS); i++) {
        string_map_put(names, ALWAYS[i], 0);
    }
    for (size_t t = 0; t < person->trials.count; t++) {
        const Trial *trial = &person->trials.items[t];
        for (size_t m = 1; m < trial->moves.count; m++) {
            const Step *step = &trial->moves.items[m];
            for (size_t f = 0; f < step->field_count; f++) {
                const char *before = step_field(step - 1, step->fields[f].name);
                if (before && strcmp(before, step->fields[f].value) != 0) {
                    string_map_put(names, step->fields[f].name, 0);
                }
            }
        }
    }
}

static void copy_trial_columns(const Trial *trial, const StringMap *of_moves, Protocol *protocol,
                               Step *remark) {
    StepWalk walk = {.trial = trial};
    for (const Step *step = NULL; (step = step_walk_next(&walk));) {
        for (const Field *field = step->fields; field && field < step->fields + step->field_count;
             field++) {
            bool is_wanted =
                strcmp(field->name, FIELD_CONDITION) == 0 ||
                (!field_is_from_log(field->name) && !string_map_get(of_moves, field->name, NULL));
            if (is_wanted && !step_field(remark, field->name)) {
                step_add_field(protocol, remark, field->name, field->value);
            }
        }
    }
}

Protocol blank_protocol_like(const Protocol *person, const char *subject) {
    Protocol protocol = protocol_start(subject, true);
    StringMap of_moves = {0};
    find_move_columns(person, &of_moves);
    for (size_t t = 0; t < person->trials.count; t++) {
        const Trial *own = &person->trials.items[t];
        Step *remark = add_blank_trial(&protocol, own->number, own->task, &own->start, &own->goal);
        copy_trial_columns(own, &of_moves, &protocol, remark);
        Trial *trial = &ARRAY_LAST(protocol.trials);
        trial->move_limit = own->move_limit;
        trial->time_limit_ms = own->time_limit_ms;
        trial->progress_feedback = own->progress_feedback;
        trial->design = own->design;
    }
    string_map_free(&of_moves);
    return protocol;
}

bool simulate_person(const Simulation *simulation, const Protocol *person, const char *subject,
                     Protocol *protocol, Error *error) {
    *protocol = blank_protocol_like(person, subject);
    if (simulation->estimate && simulation->whose == VALUES_OF_PERSON &&
        !has_own_values(simulation->estimate, person->subject)) {
        return error_set(error, ERROR_INPUT,
                         "the estimate has no values of subject %s's own; run it again",
                         words_excerpt(person->subject).text);
    }
    Itinerary itinerary = itinerary_of_protocol(person);
    bool ok = play(simulation, &itinerary, person, protocol, error);
    itinerary_free(&itinerary);
    return ok;
}
