#include "models/session.h"

#include <assert.h>
#include <gsl/gsl_cdf.h>
#include <math.h>

enum { LONGEST_LOOP = 4096, LONGEST_WAIT = 100000 };

const char *trial_outcome_name(TrialOutcome outcome) {
    static const char *const names[] = {[TRIAL_SOLVED] = "solved",
                                        [TRIAL_GAVE_UP] = "gave up",
                                        [TRIAL_LOOPED] = "loop",
                                        [TRIAL_NO_MOVE] = "no move",
                                        [TRIAL_AT_MOVE_LIMIT] = "move limit",
                                        [TRIAL_AT_TIME_LIMIT] = "time limit"};
    return names[outcome];
}

Session session_clone(const Session *session) {
    Session clone = *session;
    clone.player = session->player ? player_clone(session->player) : NULL;
    ARRAY_UNSHARE(clone.legal);
    ARRAY_UNSHARE(clone.candidates);
    ARRAY_UNSHARE(clone.boards);
    return clone;
}

void session_free(Session *session) {
    player_free(session->player);
    ARRAY_FREE(session->legal);
    ARRAY_FREE(session->candidates);
    ARRAY_FREE(session->boards);
    *session = (Session){0};
}

/* ---- When a trial ends ---- */

/* Whether each of the last `count` boards is that of `length` moves before. */
static bool boards_repeat(const Session *session, size_t length, size_t count) {
    const State *last = &ARRAY_LAST(session->boards);
    if (count > session->certain_moves || count + length > session->boards.count) {
        return false;
    }
    size_t same = 0;
    while (same < count && state_equal(last - same, last - same - length)) {
        same++;
    }
    return same == count;
}

size_t session_loop_length(const Session *session, size_t rounds, size_t fewest_moves) {
    for (size_t length = 1; 2 * length <= session->certain_moves && length <= LONGEST_LOOP;
         length++) {
        size_t span = rounds * length > fewest_moves ? rounds * length : fewest_moves;
        if (boards_repeat(session, length, span - length)) {
            return length;
        }
    }
    return 0;
}

/* Moves count towards a loop only once the schedule has no change of ability in store. */
static bool is_caught_in_loop(Session *session) {
    if (session->until_change == 0) {
        return session_loop_length(session, LOOP_ROUNDS, LOOP_FEWEST_MOVES) > 0;
    }
    double moves_left = (double)(session->stage->move_limit - session->at.move);
    session->certain_moves = 0;
    if (--session->until_change == 0 && session->player) {
        session->until_change =
            player_next_change(session->player, (int)fmin(moves_left, LONGEST_WAIT));
    }
    return false;
}

static void end_trial(Session *session, TrialOutcome outcome) {
    session->in_trial = false;
    session->outcome = outcome;
    if (session->observer.trial_ended) {
        session->observer.trial_ended(session->observer.context, session);
    }
}

static void check_for_end(Session *session) {
    const Situation *world = &session->situation;
    bool solved = task_is_goal(world->task, &world->state, &world->goal);
    if (session->source == MOVES_RECORDED) {
        if (session->at.move == session->stage->move_count) {
            end_trial(session, solved ? TRIAL_SOLVED : TRIAL_GAVE_UP);
        }
        return;
    }
    ARRAY_PUSH(session->boards, world->state);
    if (solved) {
        end_trial(session, TRIAL_SOLVED);
    } else if (session->stops_at_loops && is_caught_in_loop(session)) {
        end_trial(session, TRIAL_LOOPED);
    } else if (session->at.move >= session->stage->move_limit) {
        end_trial(session, TRIAL_AT_MOVE_LIMIT);
    }
}

static size_t next_stage(const Session *session) {
    return session->stage ? session->at.stage + 1 : 0;
}

bool session_is_over(const Session *session) {
    return !session->in_trial && next_stage(session) == session->itinerary->stage_count;
}

static bool begin_trial(Session *session, Error *error) {
    session->at = (Waypoint){.stage = next_stage(session)};
    const Stage *stage = session->stage = &session->itinerary->stages[session->at.stage];
    session->situation =
        (Situation){.task = stage->task, .state = stage->start, .goal = stage->goal};
    if (session->player &&
        !player_begin_trial(session->player, stage->task, &stage->start, &stage->goal, error)) {
        return false;
    }
    if (session->player) {
        player_give_feedback(session->player, stage->progress_feedback);
    }
    session->in_trial = true;
    session->elapsed_ms = 0;
    session->boards.count = session->certain_moves = 0;
    session->until_change = 1;
    if (session->observer.trial_begun) {
        session->observer.trial_begun(session->observer.context, session);
    }
    check_for_end(session);
    return true;
}

/* ---- Where moves come from ---- */

static Deliberation consult_baseline(Session *session) {
    session->situation.moves_made = session->moves_made;
    return baseline_deliberate(session->baseline, &session->situation,
                               session->source == MOVES_RECORDED ? CHOOSE_LIKELIEST : CHOOSE_SAMPLE,
                               &session->random, &session->candidates);
}

/* Under a model's own error rate every legal move is a candidate, and a free run may slip. */
static Deliberation allow_for_errors(Session *session, const Deliberation *intended) {
    Deliberation deliberation = *intended;
    double rate = session->player ? player_response(session->player, RESPONSE_ERROR_RATE).value : 0;
    if (rate <= 0 || session->without_errors || intended->ending != ENDED_WITH_MOVE) {
        return deliberation;
    }
    MoveList *legal = &session->legal;
    task_legal_moves(session->situation.task, &session->situation.state, legal);
    session->candidates.count = 0;
    for (size_t i = 0; i < legal->count; i++) {
        Taped own = UNTAPED(deliberation_probability(intended, &legal->items[i]).value);
        double mixed = response_probability(NULL, own, UNTAPED(rate), (int)legal->count).value;
        ARRAY_PUSH(session->candidates, (MoveCandidate){legal->items[i], mixed, 0});
    }
    deliberation.candidates = session->candidates.items;
    deliberation.candidate_count = (int)legal->count;
    if (session->source != MOVES_RECORDED && random_unit(&session->random) < rate) {
        deliberation.move = legal->items[random_below(&session->random, legal->count)];
    }
    return deliberation;
}

static void add_noise(Session *session, SessionMove *move) {
    const Deliberation *intended = move->deliberation;
    const MoveList *legal = &session->legal;
    bool has_move = intended->ending == ENDED_WITH_MOVE;
    bool slips = random_unit(&session->random) < session->noise.slip_rate;
    if (!has_move || (slips && legal->count > 1)) {
        do {
            move->move = legal->items[random_below(&session->random, legal->count)];
        } while (has_move && move_equal(&move->move, &intended->move));
    }
    move->time_ms = round(intended->predicted_ms * session->noise.pace *
                          noise_factor(&session->random, session->noise.time_sd));
}

static SessionMove find_move(Session *session, const Deliberation *deliberation) {
    task_legal_moves(session->situation.task, &session->situation.state, &session->legal);
    bool has_move = deliberation->ending == ENDED_WITH_MOVE;
    SessionMove move = {.deliberation = deliberation,
                        .before = session->situation.state,
                        .after = session->situation.state,
                        .legal_moves = (int)session->legal.count,
                        .made = has_move,
                        .move = deliberation->move,
                        .time_ms = NAN};
    if (session->source == MOVES_RECORDED) {
        move.made = true;
        move.recorded = &session->stage->moves[session->at.move];
        move.move = move.recorded->move;
        move.time_ms = move.recorded->time_ms;
    } else if (session->source == MOVES_NOISY && deliberation->ending != ENDED_GIVING_UP &&
               move.legal_moves > 0) {
        move.made = true;
        add_noise(session, &move);
    }
    move.probability = deliberation_probability(deliberation, &move.move).value;
    move.matched =
        has_move && !deliberation->special_case && move_equal(&deliberation->move, &move.move);
    return move;
}

double noise_factor(Random *random, double log_sd) {
    const double half_step = 0x1p-54; /* keeps the quantile off 0 */
    return exp(log_sd * gsl_cdf_ugaussian_Pinv(fmax(random_unit(random), half_step)));
}

/* ---- Turns ---- */

/* A baseline that predicts no times is never late. */
static void keep_time(Session *session, SessionMove *move) {
    double limit_ms = session->stage->time_limit_ms;
    if (move->made && !move->recorded) {
        session->elapsed_ms +=
            isnan(move->time_ms) ? move->deliberation->predicted_ms : move->time_ms;
        move->too_late = limit_ms > 0 && session->elapsed_ms > limit_ms;
        move->made = !move->too_late;
    }
}

static TrialOutcome outcome_without_move(const SessionMove *move) {
    if (move->too_late) {
        return TRIAL_AT_TIME_LIMIT;
    }
    return move->deliberation->ending == ENDED_GIVING_UP ? TRIAL_GAVE_UP : TRIAL_NO_MOVE;
}

bool session_conclude(Session *session, const Deliberation *deliberation, Error *error) {
    assert(session->in_trial);
    Deliberation erring = allow_for_errors(session, deliberation);
    SessionMove move = find_move(session, &erring);
    keep_time(session, &move);
    if (move.made && !task_apply(session->situation.task, &move.after, &move.move, error)) {
        return false;
    }
    if (session->observer.deliberated) {
        session->observer.deliberated(session->observer.context, session, &move);
    }
    if (!move.made) {
        end_trial(session, outcome_without_move(&move));
        return true;
    }
    if (session->player && !player_carry_out(session->player, &move.move, move.time_ms, error)) {
        return false;
    }
    session->situation.state = move.after;
    session->situation.last_move = move.move;
    session->certain_moves = move.probability >= 1 ? session->certain_moves + 1 : 0;
    session->at.move++;
    session->moves_made++;
    check_for_end(session);
    return true;
}

bool session_step(Session *session, Error *error) {
    assert(!session_is_over(session));
    if (!session->in_trial) {
        return begin_trial(session, error);
    }
    Deliberation deliberation;
    if (!session->player) {
        deliberation = consult_baseline(session);
    } else if (!player_deliberate(session->player, &deliberation, error)) {
        return false;
    }
    return session_conclude(session, &deliberation, error);
}

bool session_run(Session *session, const Progress *progress, Error *error) {
    while (!session_is_over(session)) {
        if (session->in_trial && !progress_report(progress, session->at.move, 0)) {
            return error_set(error, ERROR_INTERRUPTED, "interrupted");
        }
        if (!session_step(session, error)) {
            return false;
        }
    }
    return true;
}
