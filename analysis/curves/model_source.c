/* Curves from a model that solves its own problems. */
#include "analysis/curves/attempts.h"

/* The trial as if the model had traced its own moves. */
static ReplayTrial as_replayed(const Task *task, const FreeTrial *trial, Arena *arena) {
    ReplayTrial replayed = {
        .optimal_moves = task_distance(task, &trial->start, &trial->goal),
        .moves = ARENA_ARRAY(arena, ReplayMove, trial->moves.count),
        .move_count = trial->moves.count,
        .free_run = {.move_count = trial->moves.count,
                     .end = trial->outcome == TRIAL_SOLVED ? FREE_RUN_SOLVED : FREE_RUN_CUT_OFF}};
    for (size_t i = 0; i < trial->moves.count; i++) {
        const Deliberation *deliberation = &trial->moves.items[i].deliberation;
        replayed.moves[i] = (ReplayMove){.predicted = "its own",
                                         .cycles = deliberation->cycles,
                                         .predicted_ms = deliberation->predicted_ms};
    }
    return replayed;
}

static void observe_run(Observations *observations, const Task *task, const FreeTrials *run,
                        const char *label, const StudySelection *selection) {
    PracticeMeasure measure = *selection->measure;
    bool needs_whole = measure != PRACTICE_TIME_PER_MOVE && measure != PRACTICE_CYCLES_PER_MOVE &&
                       measure != PRACTICE_SOLVED;
    Attempts attempts = {.over_moves = selection->over_moves};
    Attempt attempt = {{.task = task_info(task)->spec, .simulated = true, .group = ""}, "", .x = 1};
    for (size_t t = 0; t < run->count; t++) {
        const FreeTrial *trial = &run->items[t];
        ReplayTrial replayed = as_replayed(task, trial, &attempts.arena);
        attempt.size = trial->start.object_count;
        if (trial->outcome != TRIAL_SOLVED && (needs_whole || !trial->moves.count)) {
            observations_caution(observations,
                                 (CurveCaution){CAUTION_TRIAL_LEFT_OUT, .name = label,
                                                .detail = trial_outcome_name(trial->outcome),
                                                .place = (int)t + 1});
        } else {
            attempts_add_model(&attempts, attempt, &(Fit){.label = label}, &replayed);
        }
        attempt.x += selection->over_moves ? (double)trial->moves.count : 1;
    }
    attempts_observe(observations, &attempts, &(Fits){0}, measure, selection->noise);
    if (attempts_sizes_differ(&attempts)) {
        observations_caution(observations, (CurveCaution){CAUTION_SIZES_DIFFER, .name = label});
    }
    attempts_free(&attempts);
}

bool observe_model(Observations *observations, const Model *model, const char *label,
                   const PlayerOptions *options, const StudySelection *selection, Error *error) {
    const ModelInfo *info = model_info(model);
    Task *task = task_open(info->task, error);
    FreeTrials run = {0};
    bool done = task && free_run(model, options, task, info->trials, info->trial_count, 0, NULL,
                                 &run, error);
    if (done) {
        observe_run(observations, task, &run, label, selection);
    }
    free_trials_free(&run);
    task_close(task);
    return done;
}
