#include "cli/model_choice.h"

#include "cli/terminal.h"
#include "models/baseline.h"
#include "protocols/tidy_writer.h"

#include <stdio.h>
#include <string.h>

enum { MAX_TRIALS = 100000, MAX_OPTIMUM = 100000 };

/* The model's own trials, unless the user chose a problem or another task. */
static bool choose_trials(ModelChoice *choice, Error *error) {
    const ModelInfo *info = model_info(choice->model);
    if (choice->disks == 0) {
        return error_set(error, ERROR_USAGE, "--disks must be at least 1");
    }
    if (choice->repeats == 0 || choice->repeats > MAX_TRIALS) {
        return error_set(error, ERROR_USAGE, "--trials must be from 1 to %d", MAX_TRIALS);
    }
    ModelTrial chosen = {choice->start, choice->goal,
                         choice->disks == NOT_GIVEN ? 0 : choice->disks};
    Task *own_task = task_open(info->task, NULL);
    bool own = !chosen.start && !chosen.goal && !chosen.size && own_task &&
               strcmp(task_info(own_task)->spec, task_info(choice->task)->spec) == 0;
    task_close(own_task);
    const ModelTrial *problems = own ? info->trials : &chosen;
    int problem_count = own ? info->trial_count : 1;
    int count = choice->repeats == NOT_GIVEN ? problem_count : choice->repeats;
    for (int i = 0; i < count; i++) {
        ARRAY_PUSH(choice->trials, problems[i % problem_count]);
    }
    return true;
}

/* A run is kept in memory, so one that cannot end soon is started only on request. */
static bool check_lengths(const ModelChoice *choice, Error *error) {
    for (size_t i = 0; i < choice->trials.count; i++) {
        State start;
        State goal;
        if (!model_trial_problem(&choice->trials.items[i], choice->task, &start, &goal, error)) {
            return false;
        }
        if (!choice->move_limit && task_distance(choice->task, &start, &goal) > MAX_OPTIMUM) {
            return error_set(error, ERROR_LIMIT,
                             "this problem takes more than %d moves; give --max-moves to play it",
                             MAX_OPTIMUM);
        }
    }
    return true;
}

bool model_choice_open_model(ModelChoice *choice, const char *reference, Error *error) {
    if (baseline_find(reference)) {
        return error_set(error, ERROR_USAGE,
                         "%s is a baseline, not a rule model; 'subtower fit' scores it", reference);
    }
    choice->model = model_open(reference, error);
    if (!choice->model) {
        return false;
    }
    const ModelInfo *info = model_info(choice->model);
    fputs(info->warnings, streams.messages);
    choice->values = parameters_default(&info->parameters);
    for (size_t i = 0; i < choice->assignments.count; i++) {
        if (!parameters_assign(&choice->values, &info->parameters, choice->assignments.items[i],
                               error)) {
            return false;
        }
    }
    return true;
}

bool model_choice_open(ModelChoice *choice, const char *reference, Error *error) {
    if (!model_choice_open_model(choice, reference, error)) {
        return false;
    }
    const ModelInfo *info = model_info(choice->model);
    choice->task = choice->task_argument ? task_open_argument(choice->task_argument, error)
                                         : task_open(info->task, error);
    return choice->task && model_plays(choice->model, choice->task, error) &&
           choose_trials(choice, error) && check_lengths(choice, error);
}

void model_choice_close(ModelChoice *choice) {
    ARRAY_FREE(choice->trials);
    task_close(choice->task);
    model_close(choice->model);
}

bool played_protocols_write(const Protocol *protocols, size_t count, const char *path,
                            Error *error) {
    Text csv = {0};
    tidy_write(protocols, count, &csv);
    bool written = file_write(path, text_string(&csv), csv.length, error);
    text_free(&csv);
    return written;
}
