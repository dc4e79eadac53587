/* Reading protocols back. Every move is replayed on the way, so that a store that was edited by
 * hand cannot pass an illegal one to a model. */
#include "base/suggest.h"
#include "protocols/store/connection.h"
#include "protocols/words.h"

#include <cJSON.h>
#include <stdio.h>
#include <string.h>

static Sha256 query_sha256(const Query *query, int column) {
    Sha256 digest;
    snprintf(digest.hex, sizeof digest.hex, "%s", query_text(query, column));
    return digest;
}

static bool refuse_unknown_subject(Store *store, const char *name, Error *error) {
    Suggestion suggestion = {.typed = name};
    Arena names = {0};
    Query query = sql_query(store, "SELECT name FROM subject ORDER BY name", SQL_NO_ARGS);
    while (query_next(&query)) {
        suggestion_offer(&suggestion, arena_string(&names, query_text(&query, 0)));
    }
    if (query_finish(&query, error)) {
        const char *advice = suggestion.best ? arena_format(&names, "did you mean '%s'?",
                                                            words_excerpt(suggestion.best).text)
                                             : "'subtower list' names them all";
        error_at(error, ERROR_INPUT, store->path, 0, 0, "there is no subject '%s'; %s",
                 words_excerpt(name).text, advice);
    }
    arena_free(&names);
    return false;
}

bool store_list_subjects(Store *store, const char *only, SubjectList *list, Error *error) {
    *list = (SubjectList){0};
    Query query = sql_query(store,
                            "SELECT subject, simulated, sha256, trials, moves FROM subjects "
                            "WHERE ?1 IS NULL OR subject = ?1 ORDER BY subject",
                            SQL_ARGS(sql_text(only)));
    while (query_next(&query)) {
        ARRAY_PUSH(*list, (SubjectSummary){
                              .name = arena_string(&list->arena, query_text(&query, 0)),
                              .simulated = query_int(&query, 1),
                              .sha256 = query_sha256(&query, 2),
                              .trial_count = (size_t)query_int(&query, 3),
                              .move_count = (size_t)query_int(&query, 4),
                          });
    }
    return query_finish(&query, error) &&
           (!only || list->count > 0 || refuse_unknown_subject(store, only, error));
}

void subject_list_free(SubjectList *list) {
    ARRAY_FREE(*list);
    arena_free(&list->arena);
}

static bool load_fields(Protocol *protocol, Step *step, const char *json, Error *error) {
    if (!*json) {
        return true;
    }
    cJSON *fields = cJSON_Parse(json);
    bool valid = cJSON_IsObject(fields);
    for (const cJSON *field = valid ? fields->child : NULL; valid && field; field = field->next) {
        valid = cJSON_IsString(field);
        step_add_field(protocol, step, field->string, cJSON_GetStringValue(field));
    }
    cJSON_Delete(fields);
    return valid || error_set(error, ERROR_INPUT, "the fields are not a JSON object of strings");
}

static bool load_step(const Query *row, Protocol *protocol, Trial *trial, Error *error) {
    Step step = {.number = (int)query_int(row, 1), .row_ms = query_real(row, 5)};
    if (!step_kind_from_name(query_text(row, 0), &step.kind)) {
        return error_set(error, ERROR_INPUT, "a step is of no known kind");
    }
    if ((step.kind == STEP_MOVE || !query_is_null(row, 3)) &&
        !task_parse_columns(trial->task, &trial->end, query_text(row, 2), query_text(row, 3),
                            query_text(row, 4), &step.move, error)) {
        return false;
    }
    return load_fields(protocol, &step, query_text(row, 6), error) &&
           trial_add_step(trial, &step, error);
}

static bool blame_trial(const Store *store, const Protocol *protocol, int number,
                        const Error *cause, Error *error) {
    return error_at(error, ERROR_INPUT, store->path, 0, 0,
                    "trial %d of subject '%s' is damaged: %s", number,
                    words_excerpt(protocol->subject).text, cause->message);
}

/* Trials in a row share one copy of their design's text. */
static void load_terms(const Query *row, Protocol *protocol, Trial *trial) {
    trial->move_limit = query_int(row, 7) > 0 ? (size_t)query_int(row, 7) : 0;
    trial->time_limit_ms = query_real(row, 8) > 0 ? query_real(row, 8) : 0;
    trial->progress_feedback = !query_is_null(row, 9);
    const char *before = protocol->trials.count > 1 ? trial[-1].design : NULL,
               *design = query_text(row, 10);
    trial->design = !*design ? NULL
                    : before && strcmp(before, design) == 0
                        ? before
                        : arena_string(&protocol->arena, design);
}

static bool load_trial(Store *store, const Query *row, Protocol *protocol, Error *error) {
    int number = (int)query_int(row, 1);
    Error cause;
    State start;
    State goal;
    const Task *task = task_cache_open(&store->tasks, query_text(row, 2), &cause);
    if (!task || !task_parse_state(task, query_text(row, 3), &start, &cause) ||
        !task_parse_goal(task, query_text(row, 4), &start, &goal, &cause)) {
        return blame_trial(store, protocol, number, &cause, error);
    }
    Trial *trial = protocol_add_trial(protocol, number, task, &start, &goal);
    trial->dataset_id = query_int(row, 5);
    load_terms(row, protocol, trial);
    Query steps = sql_query(store,
                            "SELECT kind, number, disk, from_place, to_place, row_ms, fields "
                            "FROM step WHERE trial_id = ? ORDER BY position",
                            SQL_ARGS(sql_int(query_int(row, 0))));
    bool valid = true;
    while (valid && query_next(&steps)) {
        valid = load_step(&steps, protocol, trial, &cause);
    }
    return query_finish(&steps, error) &&
           (valid || blame_trial(store, protocol, number, &cause, error));
}

/* The outer query stays open throughout, which keeps writers out until the subject is whole. */
bool store_load_subject(Store *store, const char *name, Protocol *protocol, Error *error) {
    *protocol = protocol_start(name, false);
    Query trials = sql_query(store,
                             "SELECT trial.id, number, task, start, goal, dataset_id, simulated, "
                             "move_limit, time_limit_ms, feedback, (SELECT json FROM design WHERE "
                             "design.id = design_id) "
                             "FROM subject JOIN trial ON subject_id = subject.id "
                             "WHERE name = ? ORDER BY number",
                             SQL_ARGS(sql_text(name)));
    bool loaded = true;
    while (loaded && query_next(&trials)) {
        protocol->simulated = query_int(&trials, 6);
        loaded = load_trial(store, &trials, protocol, error);
    }
    loaded = query_finish(&trials, error) && loaded &&
             (protocol->trials.count > 0 || refuse_unknown_subject(store, name, error));
    if (!loaded) {
        protocol_free(protocol);
    }
    return loaded;
}

bool store_has_designs(Store *store, bool *any, Error *error) {
    int64_t count = 0;
    bool read = sql_get_int(store, "SELECT count(*) FROM design", SQL_NO_ARGS, &count, error);
    *any = count > 0;
    return read;
}

bool store_get_design(Store *store, const char *subject, int number, Text *text, Error *error) {
    Query query =
        sql_query(store,
                  "SELECT json FROM subject JOIN trial ON subject_id = subject.id "
                  "JOIN design ON design_id = design.id WHERE subject.name = ? AND number = ?",
                  SQL_ARGS(sql_text(subject), sql_int(number)));
    if (query_next(&query)) {
        text_add(text, query_text(&query, 0));
    }
    return query_finish(&query, error);
}

static bool load_columns(Store *store, Dataset *dataset, Arena *arena, Error *error) {
    ARRAY(const char *) names = {0};
    Query query =
        sql_query(store, "SELECT name FROM dataset_column WHERE dataset_id = ? ORDER BY position",
                  SQL_ARGS(sql_int(dataset->id)));
    while (query_next(&query)) {
        ARRAY_PUSH(names, arena_string(arena, query_text(&query, 0)));
    }
    if (names.count > 0) {
        dataset->columns = arena_copy(arena, names.items, names.count * sizeof *names.items);
        dataset->column_count = names.count;
    }
    ARRAY_FREE(names);
    return query_finish(&query, error);
}

bool store_list_datasets(Store *store, DatasetList *list, Error *error) {
    *list = (DatasetList){0};
    Arena *arena = &list->arena;
    Query query = sql_query(store,
                            "SELECT dataset, name, source, citation, format, sha256, simulated, "
                            "subjects, trials, moves FROM datasets ORDER BY dataset",
                            SQL_NO_ARGS);
    bool loaded = true;
    while (loaded && query_next(&query)) {
        ARRAY_PUSH(*list, (Dataset){
                              .id = query_int(&query, 0),
                              .name = arena_string(arena, query_text(&query, 1)),
                              .source = arena_string(arena, query_text(&query, 2)),
                              .citation = arena_string(arena, query_text(&query, 3)),
                              .format = arena_string(arena, query_text(&query, 4)),
                              .sha256 = query_sha256(&query, 5),
                              .simulated = query_int(&query, 6),
                              .subject_count = (size_t)query_int(&query, 7),
                              .trial_count = (size_t)query_int(&query, 8),
                              .move_count = (size_t)query_int(&query, 9),
                          });
        loaded = load_columns(store, &ARRAY_LAST(*list), arena, error);
    }
    return query_finish(&query, error) && loaded;
}

void dataset_list_free(DatasetList *list) {
    ARRAY_FREE(*list);
    arena_free(&list->arena);
}

static int compare_ids(const void *id, const void *dataset) {
    int64_t first = *(const int64_t *)id;
    int64_t second = ((const Dataset *)dataset)->id;
    return (first > second) - (first < second);
}

const Dataset *dataset_of_trial(const DatasetList *list, const Trial *trial) {
    static const Dataset UNKNOWN = {.name = "", .source = "", .citation = "", .format = ""};
    const Dataset *dataset = list->count ? bsearch(&trial->dataset_id, list->items, list->count,
                                                   sizeof(Dataset), compare_ids)
                                         : NULL;
    return dataset ? dataset : &UNKNOWN;
}

bool store_find_dataset(Store *store, const char *name, int64_t *id, Error *error) {
    Query query = sql_query(store, "SELECT id FROM dataset WHERE ? IN (name, CAST(id AS TEXT))",
                            SQL_ARGS(sql_text(name)));
    size_t matches = 0;
    for (; query_next(&query); matches++) {
        *id = query_int(&query, 0);
    }
    return query_finish(&query, error) &&
           (matches == 1 ||
            error_at(error, ERROR_INPUT, store->path, 0, 0,
                     "%s '%s'; 'subtower list' shows their numbers",
                     matches ? "several data sets are called" : "there is no data set",
                     words_excerpt(name).text));
}
