#include "models/free_run.h"

static const char *const *keep_lines(Arena *arena, const char *const *lines, int count) {
    const char **kept = count ? ARENA_ARRAY(arena, const char *, (size_t)count) : NULL;
    for (int i = 0; i < count; i++) {
        kept[i] = arena_string(arena, lines[i]);
    }
    return kept;
}

static Deliberation keep(Arena *arena, Deliberation kept) {
    if (kept.candidate_count > 0) {
        kept.candidates = arena_copy(arena, kept.candidates,
                                     (size_t)kept.candidate_count * sizeof *kept.candidates);
    }
    kept.spent = arena_copy(arena, kept.spent, (size_t)kept.spent_count * sizeof *kept.spent);
    kept.emitted = kept.emitted ? arena_string(arena, kept.emitted) : NULL;
    kept.rule = arena_string(arena, kept.rule);
    kept.written = arena_string(arena, kept.written);
    kept.goals = keep_lines(arena, kept.goals, kept.goal_count);
    kept.learned = keep_lines(arena, kept.learned, kept.learned_count);
    return kept;
}

static void open_trial(void *context, const Session *session) {
    const Stage *stage = session->stage;
    ARRAY_PUSH(*(FreeTrials *)context, (FreeTrial){.start = stage->start, .goal = stage->goal});
}

static void keep_move(void *context, const Session *session, const SessionMove *move) {
    FreeTrial *trial = &ARRAY_LAST(*(FreeTrials *)context);
    Deliberation kept = keep(&trial->arena, *move->deliberation);
    (void)session;
    if (move->made) {
        ARRAY_PUSH(trial->moves, (PlayedMove){move->before, kept});
    } else {
        trial->unfinished = kept;
    }
}

static void close_trial(void *context, const Session *session) {
    FreeTrial *trial = &ARRAY_LAST(*(FreeTrials *)context);
    trial->end = session->situation.state;
    trial->outcome = session->outcome;
    if (trial->outcome == TRIAL_LOOPED) {
        trial->loop_length = (int)session_loop_length(session, LOOP_ROUNDS, LOOP_FEWEST_MOVES);
    }
}

bool free_run_through(Player *player, const Itinerary *itinerary, const Progress *progress,
                      FreeTrials *run, Error *error) {
    *run = (FreeTrials){0};
    Session session = {.itinerary = itinerary,
                       .player = player,
                       .stops_at_loops = true,
                       .observer = {open_trial, keep_move, close_trial, run}};
    bool ran = session_run(&session, progress, error);
    session.player = NULL;
    session_free(&session);
    return ran;
}

TrialTotals free_trial_totals(const FreeTrial *trial) {
    TrialTotals totals = {.depth = 1};
    for (size_t i = 0; i < trial->moves.count; i++) {
        const Deliberation *move = &trial->moves.items[i].deliberation;
        totals.cycles += move->cycles;
        totals.impasses += move->impasses;
        totals.chunks += move->chunks_learned;
        totals.depth = move->depth > totals.depth ? move->depth : totals.depth;
        totals.special_cases += move->special_case;
    }
    return totals;
}

bool free_run(const Model *model, const PlayerOptions *options, const Task *task,
              const ModelTrial *trials, int trial_count, int move_limit, const Progress *progress,
              FreeTrials *run, Error *error) {
    *run = (FreeTrials){0};
    Itinerary itinerary;
    Player *player = player_new(model, options);
    bool ok = itinerary_of_problems(&itinerary, task, trials, trial_count, move_limit, error) &&
              free_run_through(player, &itinerary, progress, run, error);
    itinerary_free(&itinerary);
    player_free(player);
    return ok;
}

void free_trials_free(FreeTrials *run) {
    for (size_t i = 0; i < run->count; i++) {
        ARRAY_FREE(run->items[i].moves);
        arena_free(&run->items[i].arena);
    }
    ARRAY_FREE(*run);
}
