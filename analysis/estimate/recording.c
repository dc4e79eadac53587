#include "analysis/estimate/recording.h"

#include "analysis/estimate/objective.h"
#include "analysis/replay/tracing.h"
#include "analysis/stats/correlation.h"
#include "base/hash.h"
#include "models/move_distribution.h"

#include <gsl/gsl_sf_psi.h>

typedef struct {
    const Plan *plan;
    const Person *person;
    const Point *point;
    const RecordingOptions *options;
    Tape tape;
    int group; /* whose values the player has */
    ParameterValues values;
    ARRAY(JudgedMove) moves;
    bool by_hidden_chance; /* the latest move */
    Recording *recording;
} Replaying;

static void enter_group(Replaying *replaying, int group) {
    const Plan *plan = replaying->plan;
    replaying->group = group;
    replaying->values = plan_values(plan, replaying->point, group);
    for (size_t i = 0; i < plan->count; i++) {
        const Unknown *unknown = &plan->unknowns[i];
        if (replaying->options->taped[i] &&
            (unknown->group == EVERY_GROUP || unknown->group == group)) {
            replaying->values.origins[unknown->index] =
                tape_input(&replaying->tape, (uint32_t)i, replaying->point->at[i]).origin;
        }
    }
}

static Taped response(const Replaying *replaying, Response term) {
    return amount_taped(replaying->plan->responses[term], &replaying->values);
}

static bool answers(const Deliberation *deliberation) {
    return deliberation->ending == ENDED_WITH_MOVE && !deliberation->special_case;
}

static void judge(void *context, const Session *session, const SessionMove *move) {
    Replaying *replaying = context;
    const Deliberation *deliberation = move->deliberation;
    replaying->recording->probabilities +=
        move->probability * sqrt((double)session->moves_made + 2);
    ARRAY_PUSH(
        replaying->moves,
        (JudgedMove){.legal_moves = move->legal_moves,
                     .time_ms = move->time_ms,
                     .answered = answers(deliberation),
                     .probability = deliberation_probability(deliberation, &move->move),
                     .predicted_ms = {deliberation->predicted_ms, deliberation->predicted_origin},
                     .error_rate = response(replaying, RESPONSE_ERROR_RATE),
                     .log_time_sd = response(replaying, RESPONSE_LOG_TIME_SD)});
    replaying->by_hidden_chance = deliberation->by_hidden_chance;
    replaying->recording->moves_by_hidden_chance += deliberation->by_hidden_chance;
    replaying->recording->timed_moves += move->time_ms > 0;
    replaying->recording->without_time |= move->time_ms > 0 && !(deliberation->predicted_ms > 0);
    replaying->recording->credit += deliberation_credit(deliberation, &move->move);
}

/* ---- Inverse binomial sampling (van Opheusden, Acerbi & Ma, 2020) ---- */

typedef struct {
    double draws, hits, squares;
    Taped sum; /* of the probabilities given to the observed move */
} Draws;

static void count_draw(Tape *tape, Draws *draws, Taped probability) {
    draws->draws++;
    draws->hits += probability.value > 0;
    draws->squares += probability.value * probability.value;
    draws->sum = tape_add(tape, draws->sum, probability);
}

/* A hit is a draw in which the rules leave the observed move open. If the last of R hits came with
 * draw N, then psi(R) - psi(N) estimates the log of a hit's chance without bias. What remains is
 * the mean probability within the hits. A move that is too rare for R hits gets its plain share. */
static void conclude_draws(Tape *tape, const Draws *draws, JudgedMove *move) {
    double share = 1 / draws->draws;
    if (draws->hits == SAMPLING_HITS) {
        share = exp(gsl_sf_psi(draws->hits) - gsl_sf_psi(draws->draws)) / draws->hits;
    }
    move->answered = true;
    move->probability = tape_multiply(tape, draws->sum, UNTAPED(share));
    if (draws->hits > 0) {
        double among_hits =
            draws->squares / (draws->sum.value * draws->sum.value) - 1 / draws->hits;
        move->log_variance = gsl_sf_psi_1(draws->hits) - gsl_sf_psi_1(draws->draws) +
                             (among_hits > 1e-12 ? among_hits : 0);
    }
}

static bool sample_move(Replaying *replaying, const Player *before, const Move *observed,
                        Error *error) {
    JudgedMove *move = &ARRAY_LAST(replaying->moves);
    uint64_t seed =
        random_derive_seed(replaying->options->seed, replaying->person->itinerary.subject);
    Random seeds = random_from_seed(hash_mix(seed + replaying->moves.count));
    Draws draws = {0};
    bool ok = true;
    while (ok && draws.hits < SAMPLING_HITS && draws.draws < SAMPLING_MOST_DRAWS) {
        Player *player = player_clone(before);
        Deliberation deliberation;
        player_redraw(player, random_next(&seeds));
        ok = player_deliberate(player, &deliberation, error);
        if (ok) {
            count_draw(&replaying->tape, &draws,
                       answers(&deliberation) ? deliberation_probability(&deliberation, observed)
                                              : UNTAPED(1.0 / move->legal_moves));
        }
        player_free(player);
    }
    if (ok) {
        conclude_draws(&replaying->tape, &draws, move);
    }
    return ok;
}

/* ---- The replay ---- */

static bool replay_move(Replaying *replaying, Session *session, Error *error) {
    const Stage *stage = session->stage;
    const RecordedMove *observed = &stage->moves[session->at.move];
    Player *before = replaying->options->sampled ? player_clone(session->player) : NULL;
    bool ok = trace_until(session, session->moves_made + 1, error) &&
              (!before || !replaying->by_hidden_chance ||
               sample_move(replaying, before, &observed->move, error));
    player_free(before);
    const JudgedMove *move = ok ? &ARRAY_LAST(replaying->moves) : NULL;
    if (move && !replaying->recording->impossible_stage && move->answered &&
        move->probability.value <= 0 && move->error_rate.value <= 0) {
        replaying->recording->impossible_stage = stage;
        replaying->recording->impossible_move = observed;
    }
    return ok;
}

static bool begin_trial(Replaying *replaying, Session *session, Error *error) {
    int group = replaying->person->groups[session->stage ? session->at.stage + 1 : 0];
    if (group != replaying->group) {
        enter_group(replaying, group);
        if (session->player) {
            player_set_values(session->player, &replaying->values);
        }
    }
    return session_step(session, error);
}

static bool replay(Replaying *replaying, Error *error) {
    const Person *person = replaying->person;
    enter_group(replaying, person->itinerary.stage_count ? person->groups[0] : EVERY_GROUP);
    Predictor predictor = *replaying->plan->request.predictor;
    predictor.settings = replaying->values;
    predictor.tape = &replaying->tape;
    Session session =
        tracing_session(&predictor, &person->itinerary, replaying->options->seed, false);
    session.without_errors = true;
    session.observer = (SessionObserver){.deliberated = judge, .context = replaying};
    bool ok = true;
    while (ok && !session_is_over(&session)) {
        ok = session.in_trial ? replay_move(replaying, &session, error)
                              : begin_trial(replaying, &session, error);
    }
    session_free(&session);
    return ok;
}

static void mark_inputs(const Formulas *formulas, bool *used) {
    for (size_t i = 0; i < formulas->inputs.count; i++) {
        used[formulas->inputs.items[i]] = true;
    }
}

static void mark_inputs_of(const Tape *tape, Taped result, bool *used) {
    Formulas formulas = formulas_extract(tape, &result, 1);
    mark_inputs(&formulas, used);
    formulas_free(&formulas);
}

static double correlate_log_times(const Replaying *replaying, size_t first_in_trial) {
    const Itinerary *itinerary = &replaying->person->itinerary;
    const JudgedMove *move = replaying->moves.items;
    double *predicted = NEW_ARRAY(double, 2 * replaying->moves.count + 1);
    double *observed = predicted + replaying->moves.count;
    size_t count = 0;
    for (size_t stage = 0; stage < itinerary->stage_count; stage++) {
        for (size_t i = 0; i < itinerary->stages[stage].move_count; i++, move++) {
            if (i >= first_in_trial && move->time_ms > 0 && move->predicted_ms.value > 0) {
                predicted[count] = log(move->predicted_ms.value);
                observed[count++] = log(move->time_ms);
            }
        }
    }
    Correlation correlation = correlation_pearson(predicted, observed, count);
    free(predicted);
    return correlation.defined ? correlation.r : NAN;
}

static void extract(Replaying *replaying) {
    Recording *recording = replaying->recording;
    Tape *tape = &replaying->tape;
    const JudgedMove *moves = replaying->moves.items;
    EstimateOf of = replaying->plan->request.of;
    Taped results[RESULT_COUNT] = {0};
    recording->moves = replaying->moves.count;
    results[RESULT_MOVES] =
        objective_of_moves(tape, moves, recording->moves, &results[RESULT_VARIANCE]);
    if (of != OF_MOVES) {
        results[RESULT_TIMES] = objective_of_times(tape, moves, recording->moves,
                                                   response(replaying, RESPONSE_PACE_SD));
    }
    results[RESULT_SOUGHT] =
        tape_add(tape, of == OF_TIMES ? UNTAPED(0) : results[RESULT_MOVES], results[RESULT_TIMES]);
    recording->likelihood = formulas_extract(tape, results, RESULT_COUNT);
    recording->guards = formulas_of_guards(tape);
    recording->log_r = correlate_log_times(replaying, 0);
    recording->later_log_r = correlate_log_times(replaying, 1);
    mark_inputs_of(tape, results[RESULT_MOVES], recording->in_moves);
    mark_inputs_of(tape, results[RESULT_TIMES], recording->in_times);
    mark_inputs(&recording->guards, recording->in_guards);
}

Recording *recording_make(const Plan *plan, size_t person, const Point *point,
                          const RecordingOptions *options, Error *error) {
    Replaying replaying = {plan, &plan->people[person], point, options,
                           .recording = NEW(Recording)};
    if (replay(&replaying, error)) {
        extract(&replaying);
    } else {
        recording_free(replaying.recording);
        replaying.recording = NULL;
    }
    tape_free(&replaying.tape);
    ARRAY_FREE(replaying.moves);
    return replaying.recording;
}

void recording_free(Recording *recording) {
    if (recording) {
        formulas_free(&recording->likelihood);
        formulas_free(&recording->guards);
        free(recording);
    }
}

Results recording_results(const Recording *recording, const Point *point) {
    FormulaValues values = {0};
    Results results;
    formulas_evaluate(&recording->likelihood, point->at, &values);
    for (size_t i = 0; i < RESULT_COUNT; i++) {
        results.at[i] = formulas_result(&recording->likelihood, &values, i);
    }
    ARRAY_FREE(values);
    return results;
}
