#include "analysis/replay/tracing.h"

#include "protocols/words.h"

enum { TIMES_THE_OPTIMUM = 3, TIMES_THE_OBSERVED = 10, SPARE_MOVES = 100, PLANNED_MOVES = 10000 };

/* A run must be allowed the detours that people take, but not much more: a long enough walk has
 * any protocol as a subsequence. The second bound is for huge problems that were soon given up;
 * it is wider for a protocol that is only planned, and has no moves at all. */
static size_t limit_beside(const Trial *trial, bool is_planned) {
    size_t observed = trial->moves.count;
    size_t most = TIMES_THE_OBSERVED * observed + (is_planned ? PLANNED_MOVES : SPARE_MOVES);
    int64_t distance = task_distance(trial->task, &trial->start, &trial->goal);
    uint64_t optimum = distance >= 0 ? (uint64_t)distance : observed;
    size_t limit = optimum < most / TIMES_THE_OPTIMUM ? optimum * TIMES_THE_OPTIMUM : most;
    return limit > observed ? limit : observed;
}

static Stage stage_of_trial(const Trial *trial, bool is_planned, Arena *arena) {
    RecordedMove *moves = ARENA_ARRAY(arena, RecordedMove, trial->moves.count);
    for (size_t i = 0; i < trial->moves.count; i++) {
        const Step *step = &trial->moves.items[i];
        Text said = {0};
        trial_utterance(trial, i, &said);
        moves[i] =
            (RecordedMove){step->number, step->move, step->time_ms, arena_take_text(arena, &said)};
    }
    return (Stage){.number = trial->number,
                   .task = trial->task,
                   .start = trial->start,
                   .goal = trial->goal,
                   .move_limit =
                       trial->move_limit ? trial->move_limit : limit_beside(trial, is_planned),
                   .time_limit_ms = trial->time_limit_ms,
                   .progress_feedback = trial->progress_feedback,
                   .moves = moves,
                   .move_count = trial->moves.count};
}

Itinerary itinerary_of_protocol(const Protocol *protocol) {
    Itinerary itinerary = {.stage_count = protocol->trials.count};
    bool is_planned = protocol_move_count(protocol) == 0;
    itinerary.subject = arena_string(&itinerary.arena, protocol->subject);
    itinerary.stages = ARENA_ARRAY(&itinerary.arena, Stage, itinerary.stage_count);
    for (size_t i = 0; i < itinerary.stage_count; i++) {
        itinerary.stages[i] =
            stage_of_trial(&protocol->trials.items[i], is_planned, &itinerary.arena);
    }
    return itinerary;
}

static Session start_session(const Predictor *predictor, const Itinerary *itinerary,
                             MoveSource source, PlayerOptions options) {
    options.values = &predictor->settings;
    options.cycles = predictor->cycles;
    options.tape = predictor->tape;
    return (Session){.itinerary = itinerary,
                     .player = predictor->model ? player_new(predictor->model, &options) : NULL,
                     .baseline = predictor->baseline,
                     .source = source,
                     .random = random_from_seed(options.seed)};
}

Session tracing_session(const Predictor *predictor, const Itinerary *itinerary, uint64_t seed,
                        bool explain) {
    return start_session(predictor, itinerary, MOVES_RECORDED,
                         (PlayerOptions){.seed = random_derive_seed(seed, itinerary->subject),
                                         .choice = CHOOSE_LIKELIEST,
                                         .explain = explain});
}

Session free_running_session(const Predictor *predictor, const Itinerary *itinerary,
                             uint64_t seed) {
    uint64_t own = random_derive_seed(random_derive_seed(seed, itinerary->subject), "free run");
    return start_session(predictor, itinerary, MOVES_OWN,
                         (PlayerOptions){.seed = own, .choice = CHOOSE_SAMPLE});
}

static bool add_place(const Session *session, Error *error) {
    if (!error) {
        return false;
    }
    const char *subject = session->itinerary->subject;
    if (session->source != MOVES_RECORDED) {
        return error_at(error, error->kind, error->file, error->line, error->column,
                        "%s (running freely on subject %s's trial %d)", error->message,
                        words_excerpt(subject).text, session->stage->number);
    }
    return error_at(error, error->kind, error->file, error->line, error->column,
                    "%s (subject %s, trial %d, after %zu moves)", error->message,
                    words_excerpt(subject).text, session->stage->number, session->at.move);
}

bool trace_one_step(Session *session, Error *error) {
    return session_step(session, error) || add_place(session, error);
}

bool trace_until(Session *session, size_t moves, Error *error) {
    while (session->moves_made < moves && !session_is_over(session)) {
        if (!trace_one_step(session, error)) {
            return false;
        }
    }
    return true;
}
