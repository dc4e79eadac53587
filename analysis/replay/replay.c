#include "analysis/replay/replay.h"

#include "analysis/replay/tracing.h"
#include "base/hash.h"

#include <math.h>

static const char *keep_state(Arena *arena, const Task *task, const State *state) {
    Text text = {0};
    task_print_state(task, state, &text);
    return arena_take_text(arena, &text);
}

static const char *keep_move(Arena *arena, const Task *task, const Move *move) {
    Text text = {0};
    task_print_move(task, move, &text);
    return arena_take_text(arena, &text);
}

static const char *keep_lines(Arena *arena, const char *const *lines, int count) {
    Text text = {0};
    for (int i = 0; i < count; i++) {
        text_add(&text, i ? "\n" : "");
        text_add(&text, lines[i]);
    }
    return arena_take_text(arena, &text);
}

static ReplayTrial describe_trial(const Trial *trial, Arena *arena) {
    const char *condition = trial_field(trial, FIELD_CONDITION);
    return (ReplayTrial){
        .number = trial->number,
        .task = arena_string(arena, task_info(trial->task)->spec),
        .condition = arena_string(arena, condition ? condition : ""),
        .start = keep_state(arena, trial->task, &trial->start),
        .goal = keep_state(arena, trial->task, &trial->goal),
        .final_state = keep_state(arena, trial->task, &trial->end),
        .solved = trial_is_solved(trial),
        .optimal_moves = task_distance(trial->task, &trial->start, &trial->goal),
        .moves = ARENA_ARRAY(arena, ReplayMove, trial->moves.count),
        .move_count = trial->moves.count,
    };
}

/* The notation of moves needs no escapes. */
static const char *keep_probabilities(Arena *arena, const Task *task,
                                      const Deliberation *deliberation) {
    Text json = {0};
    for (int i = 0; i < deliberation->candidate_count; i++) {
        text_add(&json, i ? ",\"" : "{\"");
        task_print_move(task, &deliberation->candidates[i].move, &json);
        text_add(&json, "\":");
        text_add_double(&json, deliberation->candidates[i].probability);
    }
    text_add(&json, json.length ? "}" : "");
    return arena_take_text(arena, &json);
}

static const char *keep_named_values(Arena *arena, const Deliberation *deliberation) {
    Text json = {0};
    text_add(&json, deliberation->emitted ? deliberation->emitted : "");
    time_spent_add_to_json(deliberation->spent, deliberation->spent_count, &json);
    return arena_take_text(arena, &json);
}

static ReplayMove describe_move(const Session *session, const SessionMove *traced, Arena *arena) {
    const Task *task = session->stage->task;
    const Deliberation *deliberation = traced->deliberation;
    bool moved = deliberation->ending == ENDED_WITH_MOVE;
    return (ReplayMove){
        .number = traced->recorded->number,
        .state = keep_state(arena, task, &traced->before),
        .observed = keep_move(arena, task, &traced->move),
        .time_ms = traced->time_ms,
        .utterance = arena_string(arena, traced->recorded->utterance),
        .legal_moves = traced->legal_moves,
        .distance_before = task_distance(task, &traced->before, &session->stage->goal),
        .distance_after = task_distance(task, &traced->after, &session->stage->goal),
        .predicted = moved ? keep_move(arena, task, &deliberation->move) : "",
        .cycles = session->player ? (double)deliberation->cycles : NAN,
        .predicted_ms = deliberation->predicted_ms,
        .cost_ms = session->player ? deliberation->cost_ms : NAN,
        .cost_scale = session->player ? deliberation->cost_scale : NAN,
        .pace = session->player ? deliberation->pace : NAN,
        .probabilities = keep_probabilities(arena, task, deliberation),
        .emitted = keep_named_values(arena, deliberation),
        .impasses = deliberation->impasses,
        .depth = deliberation->depth,
        .chunks_learned = deliberation->chunks_learned,
        .chunks_fired = deliberation->chunks_fired,
        .goal_stack = keep_lines(arena, deliberation->goals, deliberation->goal_count),
        .new_chunks = keep_lines(arena, deliberation->learned, deliberation->learned_count),
        .reasons = arena_string(arena, deliberation->reasons ? deliberation->reasons : ""),
        .special = deliberation->special_case,
        .matched = traced->matched,
        .credit = deliberation_credit(deliberation, &traced->move),
        .probability = traced->probability,
    };
}

/* ---- Tracing ---- */

/* Chance may act deep in the rules, where no candidate's probability shows it. Such a move is
 * deliberated this many times from the same point, and scored by the mean. Where chance only
 * orders a search, that changes nothing and costs much; so until it has made a difference, only the
 * first few such moves are probed, and then one in so many. */
enum { DELIBERATIONS_BY_CHANCE = 8, FIRST_PROBES = 6, PROBE_EVERY = 48 };

typedef struct {
    Replay *replay;
    bool by_hidden_chance; /* of the latest move */
    bool is_redrawn;       /* the move is being deliberated again */
    bool chance_matters;
    size_t moves_by_chance;
    double credit;
    MoveDistribution candidates; /* their probabilities summed, as the credit is */
} Tracing;

static void record_move(void *context, const Session *session, const SessionMove *move) {
    Tracing *tracing = context;
    const Deliberation *deliberation = move->deliberation;
    if (!tracing->is_redrawn) {
        tracing->replay->trials[session->at.stage].moves[session->at.move] =
            describe_move(session, move, &tracing->replay->arena);
        tracing->by_hidden_chance = deliberation->by_hidden_chance;
        tracing->credit = 0;
        tracing->candidates.count = 0;
    }
    tracing->credit += deliberation_credit(deliberation, &move->move);
    for (int i = 0; tracing->by_hidden_chance && i < deliberation->candidate_count; i++) {
        const MoveCandidate *candidate = &deliberation->candidates[i];
        move_distribution_add(&tracing->candidates, NULL, &candidate->move,
                              UNTAPED(candidate->probability / DELIBERATIONS_BY_CHANCE));
    }
}

static bool average_over_chance(Tracing *tracing, const Session *before, uint64_t seed,
                                Error *error) {
    Random seeds = random_from_seed(
        hash_mix(random_derive_seed(seed, before->itinerary->subject) + before->moves_made));
    bool ok = tracing->is_redrawn = true;
    for (int i = 1; ok && i < DELIBERATIONS_BY_CHANCE; i++) {
        Session again = session_clone(before);
        player_redraw(again.player, random_next(&seeds));
        ok = trace_until(&again, before->moves_made + 1, error);
        session_free(&again);
    }
    tracing->is_redrawn = false;
    ReplayMove *move = &tracing->replay->trials[before->at.stage].moves[before->at.move];
    Deliberation mean = {.candidates = tracing->candidates.items,
                         .candidate_count = (int)tracing->candidates.count};
    double drawn = move->probability;
    move->credit = tracing->credit / DELIBERATIONS_BY_CHANCE;
    move->probability =
        deliberation_probability(&mean, &before->stage->moves[before->at.move].move).value;
    move->probabilities = keep_probabilities(&tracing->replay->arena, before->stage->task, &mean);
    tracing->chance_matters |= fabs(move->probability - drawn) > 1e-9;
    return ok;
}

static bool trace_step(Tracing *tracing, Session *session, bool copies, uint64_t seed,
                       Error *error) {
    bool is_due = tracing->chance_matters || tracing->moves_by_chance < FIRST_PROBES ||
                  tracing->moves_by_chance % PROBE_EVERY == 0;
    Session before = copies && is_due && session->in_trial ? session_clone(session) : (Session){0};
    tracing->by_hidden_chance = false;
    bool ok =
        trace_one_step(session, error) && (!before.player || !tracing->by_hidden_chance ||
                                           average_over_chance(tracing, &before, seed, error));
    tracing->moves_by_chance += copies && tracing->by_hidden_chance;
    session_free(&before);
    return ok;
}

/* Most models have no such chance, so copies are kept only on a second attempt, once it has shown.
 */
static bool trace(const Predictor *predictor, const Itinerary *itinerary, size_t moves,
                  const ReplayOptions *options, Replay *replay, Error *error) {
    Tracing tracing = {.replay = replay};
    bool ok = true, done = false;
    for (bool copies = false; ok && !done; copies = true) {
        Session session = tracing_session(predictor, itinerary, options->seed, options->explain);
        session.observer = (SessionObserver){.deliberated = record_move, .context = &tracing};
        while (ok && session.moves_made < moves && (copies || !tracing.by_hidden_chance)) {
            ok = trace_step(&tracing, &session, copies, options->seed, error);
        }
        done = copies || !tracing.by_hidden_chance;
        session_free(&session);
    }
    ARRAY_FREE(tracing.candidates);
    return ok;
}

/* ---- The free run: the test of a predictor's strategy as a whole ---- */

typedef struct {
    Replay *replay;
    ARRAY(FreeMove) moves; /* of the trial under way */
} FreeRunLog;

static void record_free_move(void *context, const Session *session, const SessionMove *move) {
    FreeRunLog *log = context;
    Arena *arena = &log->replay->arena;
    if (move->made) {
        ARRAY_PUSH(log->moves,
                   (FreeMove){.move = keep_move(arena, session->stage->task, &move->move),
                              .state = keep_state(arena, session->stage->task, &move->after),
                              .cycles = session->player ? (double)move->deliberation->cycles : NAN,
                              .special = move->deliberation->special_case});
    }
}

/* These runs are too short to wait for a third round of a loop. */
static FreeRunEnd name_the_end(const Session *session) {
    if (session->outcome == TRIAL_SOLVED) {
        return FREE_RUN_SOLVED;
    }
    if (session->outcome == TRIAL_GAVE_UP || session->outcome == TRIAL_NO_MOVE) {
        return FREE_RUN_NO_MOVE;
    }
    bool looped = session->player && session_loop_length(session, 2, 0) > 0;
    return looped ? FREE_RUN_LOOPED : FREE_RUN_CUT_OFF;
}

static void record_free_trial(void *context, const Session *session) {
    FreeRunLog *log = context;
    size_t count = log->moves.count;
    log->replay->trials[session->at.stage].free_run = (FreeRun){
        .moves = arena_copy(&log->replay->arena, log->moves.items, count * sizeof(FreeMove)),
        .move_count = count,
        .end = name_the_end(session)};
    log->moves.count = 0;
}

static bool run_freely(const Predictor *predictor, const Itinerary *itinerary, uint64_t seed,
                       Replay *replay, Error *error) {
    FreeRunLog log = {.replay = replay};
    Session session = free_running_session(predictor, itinerary, seed);
    session.observer = (SessionObserver){NULL, record_free_move, record_free_trial, &log};
    bool ran = trace_until(&session, SIZE_MAX, error);
    session_free(&session);
    ARRAY_FREE(log.moves);
    return ran;
}

static Replay *record(const Predictor *predictor, const Protocol *protocol,
                      const ReplayOptions *options, Error *error) {
    Replay *replay = NEW(Replay);
    replay->subject = arena_string(&replay->arena, protocol->subject);
    replay->simulated = protocol->simulated;
    replay->cross_validated = predictor_learns(predictor);
    replay->trial_count = protocol->trials.count;
    replay->trials = ARENA_ARRAY(&replay->arena, ReplayTrial, replay->trial_count);
    for (size_t i = 0; i < replay->trial_count; i++) {
        replay->trials[i] = describe_trial(&protocol->trials.items[i], &replay->arena);
    }

    Itinerary itinerary = itinerary_of_protocol(protocol);
    bool done =
        trace(predictor, &itinerary, protocol_move_count(protocol), options, replay, error) &&
        (!options->free_run || run_freely(predictor, &itinerary, options->seed, replay, error));
    itinerary_free(&itinerary);
    if (!done) {
        replay_free(replay);
        return NULL;
    }
    replay_allow_for_errors(replay);
    return replay;
}

Replay *replay_protocol(const Predictor *predictor, const Protocol *protocol,
                        const ReplayOptions *options, Error *error) {
    if (!predictor_learns(predictor)) {
        return record(predictor, protocol, options, error);
    }
    if (!predictor->others) {
        error_set(error, ERROR_USAGE,
                  "%s learns from a study's other subjects; use it with 'subtower fit'",
                  predictor_name(predictor));
        return NULL;
    }
    Baseline *baseline = others_leave_out(predictor->others, predictor->baseline, protocol);
    Replay *replay = record(&(Predictor){.baseline = baseline}, protocol, options, error);
    others_free_baseline(baseline);
    return replay;
}
