/* Curves from stored protocols, with the stored fits beside them. */
#include "analysis/curves/sources.h"

#include "analysis/curves/attempts.h"
#include "analysis/fit/store.h"
#include "base/string_map.h"
#include "protocols/words.h"

#include <string.h>

typedef struct {
    Attempts attempts;
    const StudySelection *selection;
    const char *column; /* the stored spelling of `by`; null for none, or for the size */
    FitNames models;
    Fits fits;
    size_t *stale_subjects; /* of each fit */
} StoreReader;

static bool is_called(const Fit *fit, const char *name) {
    return !fit->baseline && (strcmp(fit->name, name) == 0 || strcmp(fit->label, name) == 0 ||
                              strcmp(name, "all") == 0);
}

static bool is_selected(const StoreReader *reader, const Fit *fit) {
    bool selected = reader->models.count == 0 && !fit->baseline;
    for (size_t i = 0; i < reader->models.count; i++) {
        selected |= is_called(fit, reader->models.items[i]);
    }
    return selected;
}

static bool require_models(const StoreReader *reader, Store *store, Error *error) {
    for (size_t i = 0; i < reader->models.count; i++) {
        const char *name = reader->models.items[i];
        bool found = false;
        for (size_t f = 0; f < reader->fits.count; f++) {
            found |= is_called(&reader->fits.items[f], name);
        }
        if (!found) {
            return error_at(error, ERROR_INPUT, store_path(store), 0, 0,
                            "it holds no fit of a rule model '%s'; make one with 'subtower fit'",
                            name);
        }
    }
    return true;
}

/* A stored column takes precedence over the built-in "size". */
static bool find_column(StoreReader *reader, Store *store, Error *error) {
    const char *by = reader->selection->by;
    DatasetList datasets = {0};
    StringMap listed = {0};
    Text names = {0};
    bool found = !by || store_list_datasets(store, &datasets, error);
    for (size_t d = 0; d < datasets.count; d++) {
        for (size_t c = 0; c < datasets.items[d].column_count; c++) {
            const char *name = datasets.items[d].columns[c];
            if (!reader->column && strcmp(words_key(name).text, words_key(by).text) == 0) {
                reader->column = arena_string(&reader->attempts.arena, name);
            }
            if (!string_map_get(&listed, name, NULL)) {
                string_map_put(&listed, name, 0);
                text_addf(&names, ", %s", name);
            }
        }
    }
    if (found && by && !reader->column && strcmp(by, BY_SIZE) != 0) {
        found = error_at(error, ERROR_INPUT, store_path(store), 0, 0,
                         "there is no column '%s' to group by; there are: %s%s", by, BY_SIZE,
                         text_string(&names));
    }
    text_free(&names);
    string_map_free(&listed);
    dataset_list_free(&datasets);
    return found;
}

static const char *group_of(StoreReader *reader, const Trial *trial) {
    if (reader->column) {
        const char *value = trial_field(trial, reader->column);
        return arena_string(&reader->attempts.arena, value ? value : "(none)");
    }
    return reader->selection->by
               ? attempts_name_size(&reader->attempts, trial->task, trial->start.object_count)
               : "";
}

/* Counts a subject's trials on each task and in each group. */
static double count_trial(StringMap *counts, const CurveKey *key) {
    char *name = string_format("%s\n%s", key->task, key->group);
    size_t count = 0;
    string_map_get(counts, name, &count);
    string_map_put(counts, name, ++count);
    free(name);
    return (double)count;
}

/* The subject's own attempts are those from `first` on, one for each trial. */
static void add_fitted_models(StoreReader *reader, const Protocol *protocol, size_t first) {
    for (size_t f = 0; f < reader->fits.count; f++) {
        const Fit *fit = &reader->fits.items[f];
        size_t count = is_selected(reader, fit) ? fit->subject_count : 0;
        for (size_t s = 0; s < count; s++) {
            const SubjectFit *own = &fit->subjects[s];
            if (strcmp(own->replay->subject, protocol->subject) != 0) {
                continue;
            }
            reader->stale_subjects[f] += own->stale;
            for (size_t t = 0; !own->stale && t < own->replay->trial_count; t++) {
                const ReplayTrial *trial = &own->replay->trials[t];
                const Trial *stored = protocol_find_trial(protocol, trial->number);
                if (stored) {
                    size_t index = first + (size_t)(stored - protocol->trials.items);
                    attempts_add_model(&reader->attempts, reader->attempts.list.items[index], fit,
                                       trial);
                }
            }
        }
    }
}

static void read_protocol(StoreReader *reader, const Protocol *protocol) {
    size_t first = reader->attempts.list.count;
    const char *subject = arena_string(&reader->attempts.arena, protocol->subject);
    StringMap counts = {0};
    for (size_t t = 0; t < protocol->trials.count; t++) {
        const Trial *trial = &protocol->trials.items[t];
        CurveKey key = {.task = task_info(trial->task)->spec,
                        .simulated = protocol->simulated,
                        .model = "",
                        .group = group_of(reader, trial)};
        double x = reader->selection->renumber ? count_trial(&counts, &key) : trial->number;
        ARRAY_PUSH(reader->attempts.list,
                   (Attempt){key, subject, x, trial->start.object_count, practice_of_trial(trial)});
    }
    string_map_free(&counts);
    add_fitted_models(reader, protocol, first);
}

static bool read_store(StoreReader *reader, Store *store, Error *error) {
    SubjectList subjects = {0};
    for (size_t i = 0; i < reader->selection->model_count; i++) {
        fit_names_split(&reader->models, reader->selection->models[i], &reader->attempts.arena);
    }
    bool read = fits_load(store, &reader->fits, error) && require_models(reader, store, error) &&
                find_column(reader, store, error) &&
                store_list_subjects(store, reader->selection->subject, &subjects, error);
    reader->stale_subjects = ARENA_ARRAY(&reader->attempts.arena, size_t, reader->fits.count);
    for (size_t s = 0; read && s < subjects.count; s++) {
        Protocol protocol = {0};
        read = store_load_subject(store, subjects.items[s].name, &protocol, error);
        read_protocol(reader, &protocol);
        protocol_free(&protocol);
    }
    subject_list_free(&subjects);
    return read;
}

static Observations *observe_selection(const StoreReader *reader, Store *store, Error *error) {
    const StudySelection *selection = reader->selection;
    const Attempts *attempts = &reader->attempts;
    PracticeMeasure measure =
        selection->measure ? *selection->measure
        : attempts_count_values(attempts, "", PRACTICE_TIME_PER_MOVE).numerator
            ? PRACTICE_TIME_PER_MOVE
            : PRACTICE_EXCESS;
    Observations *observations =
        observations_new(selection->renumber && selection->by ? "Trial in the group" : "Trial",
                         selection->by ? selection->by : "");
    if (!attempts_observe(observations, attempts, &reader->fits, measure)) {
        observations_free(observations);
        error_at(error, ERROR_INPUT, store_path(store), 0, 0, "no trial has a value of %s%s",
                 PRACTICE_MEASURES[measure],
                 measure == PRACTICE_CYCLES || measure == PRACTICE_CYCLES_PER_MOVE
                     ? "; cycles come from 'subtower fit'"
                     : "");
        return NULL;
    }
    if (attempts_sizes_differ(attempts)) {
        observations_caution(observations, (CurveCaution){.kind = CAUTION_SIZES_DIFFER});
    }
    for (size_t f = 0; f < reader->fits.count; f++) {
        size_t stale = reader->stale_subjects[f];
        if (stale) {
            observations_caution(observations, (CurveCaution){CAUTION_STALE_SUBJECTS,
                                                              .name = reader->fits.items[f].label,
                                                              .count = (double)stale});
        }
    }
    return observations;
}

Observations *observe_store(Store *store, const StudySelection *selection, Error *error) {
    StoreReader reader = {.selection = selection};
    Observations *observations =
        read_store(&reader, store, error) ? observe_selection(&reader, store, error) : NULL;
    ARRAY_FREE(reader.models);
    fits_free(&reader.fits);
    attempts_free(&reader.attempts);
    return observations;
}
