/* Curves from stored protocols, with the stored fits beside them. */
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
    size_t *caught;         /* moves, by each exclusion */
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

/* Counts a subject's trials or moves on each task and, to renumber, in each group. Returns the
 * number of the first that is added. */
static double count_on(StringMap *counts, const CurveKey *key, bool renumber, size_t added) {
    char *name = string_format("%s\n%s", key->task, renumber ? key->group : "");
    size_t count = 0;
    string_map_get(counts, name, &count);
    string_map_put(counts, name, count + added);
    free(name);
    return (double)count + 1;
}

static double recorded_cycles(const Step *move) {
    const char *text = step_field(move, "cycles");
    char *end = NULL;
    double cycles = text ? strtod(text, &end) : NAN;
    return end && !*end ? cycles : NAN;
}

/* As much of a replay as exclusions and measures need, with the subject's side alone. */
static Replay as_replay(const Protocol *protocol) {
    Replay replay = {.subject = protocol->subject, .trial_count = protocol->trials.count};
    replay.trials = ARENA_ARRAY(&replay.arena, ReplayTrial, replay.trial_count);
    for (size_t t = 0; t < replay.trial_count; t++) {
        const Trial *trial = &protocol->trials.items[t];
        ReplayMove *moves = ARENA_ARRAY(&replay.arena, ReplayMove, trial->moves.count);
        for (size_t i = 0; i < trial->moves.count; i++) {
            const Step *step = &trial->moves.items[i];
            moves[i] = (ReplayMove){
                .number = step->number, .time_ms = step->time_ms, .cycles = recorded_cycles(step)};
        }
        if (trial->moves.count > 0) {
            moves[trial->moves.count - 1].distance_after =
                task_distance(trial->task, &trial->end, &trial->goal);
        }
        replay.trials[t] =
            (ReplayTrial){.number = trial->number,
                          .task = task_info(trial->task)->spec,
                          .solved = trial_is_solved(trial),
                          .optimal_moves = task_distance(trial->task, &trial->start, &trial->goal),
                          .moves = moves,
                          .move_count = trial->moves.count};
    }
    return replay;
}

/* `places` has the subject's own attempt at each trial. */
static void add_fitted_models(StoreReader *reader, const Protocol *protocol,
                              const Attempt *places) {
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
                if (stored && stored->moves.count == trial->move_count) {
                    attempts_add_model(&reader->attempts, places[stored - protocol->trials.items],
                                       fit, trial);
                }
            }
        }
    }
}

static void read_protocol(StoreReader *reader, const Protocol *protocol) {
    const StudySelection *selection = reader->selection;
    Replay replay = as_replay(protocol);
    const bool *excluded = attempts_meet_subject(&reader->attempts, &replay, reader->caught);
    Attempt *places = ARENA_ARRAY(&replay.arena, Attempt, replay.trial_count);
    const char *subject = arena_string(&reader->attempts.arena, protocol->subject);
    StringMap counts = {0};
    for (size_t t = 0; t < protocol->trials.count; t++) {
        const Trial *trial = &protocol->trials.items[t];
        CurveKey key = {.task = task_info(trial->task)->spec,
                        .simulated = protocol->simulated,
                        .model = "",
                        .group = group_of(reader, trial)};
        double x = selection->renumber || selection->over_moves
                       ? count_on(&counts, &key, selection->renumber,
                                  selection->over_moves ? trial->moves.count : 1)
                       : trial->number;
        places[t] = (Attempt){key, subject, x, trial->start.object_count, .excluded = excluded};
        attempts_add_subject(&reader->attempts, places[t], &replay.trials[t], true);
        excluded += trial->moves.count;
    }
    string_map_free(&counts);
    add_fitted_models(reader, protocol, places);
    arena_free(&replay.arena);
}

static bool read_exclusions(StoreReader *reader, Error *error) {
    Attempts *attempts = &reader->attempts;
    size_t count = reader->selection->exclusion_count;
    Exclusion *exclusions = ARENA_ARRAY(&attempts->arena, Exclusion, count);
    attempts->exclusions = exclusions;
    attempts->exclusion_count = count;
    reader->caught = ARENA_ARRAY(&attempts->arena, size_t, count);
    bool read = true;
    for (size_t e = 0; read && e < count; e++) {
        read = exclusion_parse(reader->selection->exclusions[e], &attempts->arena, &exclusions[e],
                               error);
    }
    return read;
}

/* A slip in a name would silently leave its moves in. */
static bool check_exclusions(const StoreReader *reader, Error *error) {
    for (size_t e = 0; e < reader->attempts.exclusion_count; e++) {
        const Exclusion *exclusion = &reader->attempts.exclusions[e];
        if (exclusion->kind == EXCLUDE_NAMED && !reader->caught[e]) {
            return error_set(error, ERROR_INPUT, "cannot exclude '%s': the data do not hold %s",
                             exclusion->text, exclusion->named);
        }
    }
    return true;
}

static bool read_store(StoreReader *reader, Store *store, Error *error) {
    SubjectList subjects = {0};
    for (size_t i = 0; i < reader->selection->model_count; i++) {
        fit_names_split(&reader->models, reader->selection->models[i], &reader->attempts.arena);
    }
    bool read = read_exclusions(reader, error) && fits_load_lean(store, &reader->fits, error) &&
                require_models(reader, store, error) && find_column(reader, store, error) &&
                store_list_subjects(store, reader->selection->subject, &subjects, error);
    reader->stale_subjects = ARENA_ARRAY(&reader->attempts.arena, size_t, reader->fits.count);
    for (size_t s = 0; read && s < subjects.count; s++) {
        Protocol protocol = {0};
        read = store_load_subject(store, subjects.items[s].name, &protocol, error);
        read_protocol(reader, &protocol);
        protocol_free(&protocol);
    }
    subject_list_free(&subjects);
    return read && check_exclusions(reader, error);
}

static Observations *observe_selection(const StoreReader *reader, Store *store, Error *error) {
    const StudySelection *selection = reader->selection;
    static const char *const X_LABELS[2][2] = {{"Trial", "Trial in the group"},
                                               {"Move", "Move in the group"}};
    const Attempts *attempts = &reader->attempts;
    PracticeMeasure measure =
        selection->measure ? *selection->measure
        : attempts_count_values(attempts, "", PRACTICE_TIME_PER_MOVE).numerator
            ? PRACTICE_TIME_PER_MOVE
        : selection->over_moves ? PRACTICE_CYCLES_PER_MOVE
                                : PRACTICE_EXCESS;
    Observations *observations =
        observations_new(X_LABELS[selection->over_moves][selection->renumber && selection->by],
                         selection->by ? selection->by : "");
    if (!attempts_observe(observations, attempts, &reader->fits, measure, selection->noise)) {
        observations_free(observations);
        error_at(error, ERROR_INPUT, store_path(store), 0, 0, "no trial has a value of %s%s",
                 PRACTICE_MEASURES[measure],
                 measure == PRACTICE_CYCLES || measure == PRACTICE_CYCLES_PER_MOVE
                     ? "; cycles come from 'subtower fit'"
                     : "");
        return NULL;
    }
    if (attempts->exclusion_count) {
        observations_caution(observations,
                             (CurveCaution){CAUTION_EXCLUDED, .count = attempts->excluded.numerator,
                                            .total = attempts->excluded.denominator});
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
    StoreReader reader = {.attempts.over_moves = selection->over_moves, .selection = selection};
    Observations *observations =
        read_store(&reader, store, error) ? observe_selection(&reader, store, error) : NULL;
    ARRAY_FREE(reader.models);
    fits_free(&reader.fits);
    attempts_free(&reader.attempts);
    return observations;
}
