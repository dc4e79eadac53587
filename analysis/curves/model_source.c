/* Curves from a model that solves its own problems. */
#include "analysis/curves/sources.h"

static void observe_run(Observations *observations, const CurveKey *key, const Task *task,
                        const FreeTrials *run, PracticeMeasure measure) {
    bool sizes_differ = false;
    for (size_t t = 0; t < run->count; t++) {
        const FreeTrial *trial = &run->items[t];
        double y = practice_of_free_trial(task, trial).values[measure];
        if (isnan(y)) {
            observations_caution(observations,
                                 (CurveCaution){CAUTION_TRIAL_LEFT_OUT, .name = key->model,
                                                .detail = trial_outcome_name(trial->outcome),
                                                .place = (int)t + 1});
        } else {
            observations_add(observations, key, "", (double)t + 1, y);
        }
        sizes_differ |= trial->start.object_count != run->items[0].start.object_count;
    }
    if (sizes_differ) {
        observations_caution(observations,
                             (CurveCaution){CAUTION_SIZES_DIFFER, .name = key->model});
    }
}

bool observe_model(Observations *observations, const Model *model, const char *label,
                   const PlayerOptions *options, PracticeMeasure measure, Error *error) {
    const ModelInfo *info = model_info(model);
    Task *task = task_open(info->task, error);
    FreeTrials run = {0};
    bool done = task && free_run(model, options, task, info->trials, info->trial_count, 0, NULL,
                                 &run, error);
    if (done) {
        CurveKey key = {PRACTICE_MEASURES[measure], task_info(task)->spec, .simulated = true,
                        .model = label, .group = ""};
        observe_run(observations, &key, task, &run, measure);
    }
    free_trials_free(&run);
    task_close(task);
    return done;
}
