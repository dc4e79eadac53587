#include "analysis/curves/attempts.h"

#include "base/string_map.h"

#include <string.h>

void attempts_free(Attempts *attempts) {
    ARRAY_FREE(attempts->list);
    arena_free(&attempts->arena);
}

const char *attempts_name_size(Attempts *attempts, const Task *task, int size) {
    return arena_format(&attempts->arena, "%d %s%s", size, task_info(task)->object_noun,
                        plural_ending((size_t)size));
}

void attempts_add_model(Attempts *attempts, Attempt attempt, const Fit *fit,
                        const ReplayTrial *trial) {
    attempt.key.model = fit->label;
    attempt.practice = practice_of_replayed_model(trial);
    ARRAY_PUSH(attempts->list, attempt);
}

bool attempts_sizes_differ(const Attempts *attempts) {
    StringMap sizes = {0};
    Text name = {0};
    bool differ = false;
    for (size_t i = 0; i < attempts->list.count && !differ; i++) {
        const Attempt *attempt = &attempts->list.items[i];
        size_t size = (size_t)attempt->size;
        text_truncate(&name, 0);
        text_addf(&name, "%s\n%s", attempt->key.task, attempt->key.group);
        string_map_get(&sizes, text_string(&name), &size);
        string_map_put(&sizes, text_string(&name), size);
        differ = size != (size_t)attempt->size;
    }
    text_free(&name);
    string_map_free(&sizes);
    return differ;
}

Ratio attempts_count_values(const Attempts *attempts, const char *model, PracticeMeasure measure) {
    Ratio share = {0};
    for (size_t i = 0; i < attempts->list.count; i++) {
        const Attempt *attempt = &attempts->list.items[i];
        if (strcmp(attempt->key.model, model) == 0) {
            share.numerator += !isnan(attempt->practice.values[measure]);
            share.denominator++;
        }
    }
    return share;
}

static void caution_about_gaps(Observations *observations, const Attempts *attempts,
                               const char *model, PracticeMeasure measure) {
    Ratio share = attempts_count_values(attempts, model, measure);
    bool of_free_run = *model && (measure == PRACTICE_EXCESS || measure == PRACTICE_MOVES);
    if (share.numerator < share.denominator && (share.numerator || of_free_run)) {
        observations_caution(
            observations,
            (CurveCaution){of_free_run ? CAUTION_GOALS_NOT_REACHED : CAUTION_TRIALS_LACKING,
                           .about = PRACTICE_MEASURES[measure], .name = model,
                           .count = share.denominator - share.numerator,
                           .total = share.denominator});
    }
}

/* A session's first move often holds the reading of the instructions, which passes for learning. */
static void caution_about_openings(Observations *observations, const Attempts *attempts) {
    Ratio share = {0};
    const Attempt *previous = NULL;
    for (size_t i = 0; i < attempts->list.count; i++) {
        const Attempt *attempt = &attempts->list.items[i];
        if (!*attempt->key.model && (!previous || attempt->subject != previous->subject)) {
            previous = attempt;
            if (attempt->practice.values[PRACTICE_MOVES] >= 4) {
                share.numerator += attempt->practice.opening_ms;
                share.denominator += attempt->practice.known_ms;
            }
        }
    }
    if (share.numerator > share.denominator / 2) {
        observations_caution(observations,
                             (CurveCaution){CAUTION_SLOW_OPENING, .count = share.numerator,
                                            .total = share.denominator});
    }
}

size_t attempts_observe(Observations *observations, const Attempts *attempts, const Fits *fits,
                        PracticeMeasure measure) {
    size_t count = 0;
    for (size_t i = 0; i < attempts->list.count; i++) {
        const Attempt *attempt = &attempts->list.items[i];
        CurveKey key = attempt->key;
        key.measure = PRACTICE_MEASURES[measure];
        if (!isnan(attempt->practice.values[measure])) {
            observations_add(observations, &key, attempt->subject, attempt->x,
                             attempt->practice.values[measure]);
            count++;
        }
    }
    if (measure == PRACTICE_TIME_PER_MOVE || measure == PRACTICE_TIME) {
        caution_about_openings(observations, attempts);
    }
    caution_about_gaps(observations, attempts, "", measure);
    for (size_t f = 0; f < fits->count; f++) {
        caution_about_gaps(observations, attempts, fits->items[f].label, measure);
    }
    return count;
}
