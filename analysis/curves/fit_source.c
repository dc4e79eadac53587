/* Curves from stored fits alone, as a report has them. */
#include "analysis/curves/attempts.h"
#include "base/string_map.h"
#include "protocols/task_cache.h"

typedef struct {
    Attempts attempts;
    TaskCache tasks;
    StringMap subjects;             /* those whose own attempts are in */
    ARRAY(const char *) size_names; /* of each attempt */
} FitReader;

static bool read_replay(FitReader *reader, const Fit *fit, const Replay *replay, Error *error) {
    bool is_new = !string_map_get(&reader->subjects, replay->subject, NULL);
    string_map_put(&reader->subjects, replay->subject, 0);
    if (!is_new && fit->baseline) {
        return true;
    }
    Attempts *attempts = &reader->attempts;
    Ratio opening = attempts->opening;
    const bool *excluded = attempts_meet_subject(attempts, replay, NULL);
    attempts->opening = is_new ? attempts->opening : opening;
    for (size_t t = 0; t < replay->trial_count; excluded += replay->trials[t++].move_count) {
        const ReplayTrial *trial = &replay->trials[t];
        const Task *task = task_cache_open(&reader->tasks, trial->task, error);
        State start;
        if (!task || !task_parse_state(task, trial->start, &start, error)) {
            return false;
        }
        Attempt attempt = {
            .key = {.task = trial->task, .simulated = replay->simulated, .model = "", .group = ""},
            .subject = replay->subject,
            .x = trial->number,
            .size = start.object_count,
            .excluded = excluded};
        if (is_new) {
            attempts_add_subject(attempts, attempt, trial, false);
        }
        if (!fit->baseline) {
            attempts_add_model(attempts, attempt, fit, trial);
        }
        while (reader->size_names.count < reader->attempts.list.count) {
            ARRAY_PUSH(reader->size_names,
                       attempts_name_size(&reader->attempts, task, attempt.size));
        }
    }
    return true;
}

Learning *learning_from_fits(const Fits *fits, const Exclusion *exclusions, size_t exclusion_count,
                             const LearningOptions *options, Error *error) {
    FitReader reader = {.attempts = {.exclusions = exclusions, .exclusion_count = exclusion_count}};
    bool read = true;
    for (size_t f = 0; f < fits->count; f++) {
        for (size_t s = 0; read && s < fits->items[f].subject_count; s++) {
            read = read_replay(&reader, &fits->items[f], fits->items[f].subjects[s].replay, error);
        }
        arena_rest(&fits->items[f].arena);
    }
    Learning *learning = NULL;
    if (read) {
        bool by_size = attempts_sizes_differ(&reader.attempts);
        for (size_t i = 0; by_size && i < reader.size_names.count; i++) {
            reader.attempts.list.items[i].key.group = reader.size_names.items[i];
        }
        Observations *observations = observations_new("Trial", by_size ? BY_SIZE : "");
        for (PracticeMeasure measure = 0; measure <= PRACTICE_CYCLES_PER_MOVE; measure++) {
            attempts_observe(observations, &reader.attempts, fits, measure, NULL);
        }
        learning = observations_fit(observations, options, error);
    }
    ARRAY_FREE(reader.size_names);
    string_map_free(&reader.subjects);
    task_cache_free(&reader.tasks);
    attempts_free(&reader.attempts);
    return learning;
}
