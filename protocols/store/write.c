/* A subject whose trials have changed has an empty hash until store_settle renews it. */
#include "protocols/store/write.h"

#include "protocols/store/connection.h"
#include "protocols/words.h"

#include <cJSON.h>

bool store_compare_trial(Store *store, const char *subject, int number, const Sha256 *digest,
                         StoredTrial *stored, Error *error) {
    Query query = sql_query(store,
                            "SELECT trial.sha256 = ? FROM subject JOIN trial "
                            "ON subject_id = subject.id WHERE name = ? AND number = ?",
                            SQL_ARGS(sql_text(digest->hex), sql_text(subject), sql_int(number)));
    *stored = STORED_NOT;
    if (query_next(&query)) {
        *stored = query_int(&query, 0) ? STORED_SAME : STORED_DIFFERENT;
    }
    return query_finish(&query, error);
}

bool store_add_dataset(Store *store, Dataset *dataset, Error *error) {
    bool added = sql_run(store,
                         "INSERT INTO dataset (name, source, citation, format, sha256, simulated) "
                         "VALUES (?, ?, ?, ?, ?, ?)",
                         SQL_ARGS(sql_text(dataset->name), sql_text(dataset->source),
                                  sql_text(dataset->citation), sql_text(dataset->format),
                                  sql_text(dataset->sha256.hex), sql_int(dataset->simulated)),
                         error);
    dataset->id = sql_last_id(store);
    for (size_t i = 0; added && i < dataset->column_count; i++) {
        added = sql_run(
            store, "INSERT INTO dataset_column VALUES (?, ?, ?)",
            SQL_ARGS(sql_int(dataset->id), sql_int((int64_t)i + 1), sql_text(dataset->columns[i])),
            error);
    }
    return added;
}

/* Null if there are none; else to be released with cJSON_free. */
static char *fields_to_json(const Step *step) {
    if (step->field_count == 0) {
        return NULL;
    }
    cJSON *fields = cJSON_CreateObject();
    for (size_t i = 0; i < step->field_count; i++) {
        cJSON_AddItemToObjectCS(fields, step->fields[i].name,
                                cJSON_CreateStringReference(step->fields[i].value));
    }
    char *json = cJSON_PrintUnformatted(fields);
    cJSON_Delete(fields);
    return json;
}

static SqlValue text_or_null(const char *text) {
    return sql_text(*text ? text : NULL);
}

static bool put_steps(Store *store, int64_t trial_id, const Trial *trial, Error *error) {
    StepWalk walk = {.trial = trial};
    State state = trial->start;
    Text board = {0};
    bool stored = true;
    int64_t position = 0;
    for (const Step *step = NULL; stored && (step = step_walk_next(&walk));) {
        text_truncate(&board, 0);
        task_print_state(trial->task, &state, &board);
        MoveColumns move = step_columns(trial, step);
        char *fields = fields_to_json(step);
        position++;
        stored = sql_run(
            store, "INSERT INTO step VALUES (?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?)",
            SQL_ARGS(sql_int(trial_id), sql_int(position), sql_text(step_kind_name(step->kind)),
                     sql_int(step->number), sql_text(text_string(&board)), text_or_null(move.disk),
                     text_or_null(move.from), text_or_null(move.to), sql_real(step->row_ms),
                     sql_real(step->time_ms), sql_text(fields)),
            error);
        cJSON_free(fields);
        if (step->kind == STEP_MOVE) {
            task_apply(trial->task, &state, &step->move, NULL);
        }
    }
    text_free(&board);
    return stored;
}

bool store_put_trial(Store *store, const char *subject, const Trial *trial, const Sha256 *digest,
                     int64_t dataset_id, Error *error) {
    Text start = {0};
    Text goal = {0};
    task_print_state(trial->task, &trial->start, &start);
    task_print_state(trial->task, &trial->goal, &goal);
    int64_t subject_id = 0;
    bool stored = sql_run(store,
                          "INSERT INTO subject (name, simulated, sha256) VALUES (?, 0, '') "
                          "ON CONFLICT (name) DO UPDATE SET sha256 = '' WHERE sha256 <> ''",
                          SQL_ARGS(sql_text(subject)), error) &&
                  sql_get_int(store, "SELECT id FROM subject WHERE name = ?",
                              SQL_ARGS(sql_text(subject)), &subject_id, error) &&
                  sql_run(store, "DELETE FROM trial WHERE subject_id = ? AND number = ?",
                          SQL_ARGS(sql_int(subject_id), sql_int(trial->number)), error) &&
                  sql_run(store,
                          "INSERT INTO trial (subject_id, number, dataset_id, task, start, goal, "
                          "condition, move_count, solved, sha256) "
                          "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                          SQL_ARGS(sql_int(subject_id), sql_int(trial->number), sql_int(dataset_id),
                                   sql_text(task_info(trial->task)->spec),
                                   sql_text(text_string(&start)), sql_text(text_string(&goal)),
                                   sql_text(trial_field(trial, FIELD_CONDITION)),
                                   sql_int((int64_t)trial->moves.count),
                                   sql_int(trial_is_solved(trial)), sql_text(digest->hex)),
                          error) &&
                  put_steps(store, sql_last_id(store), trial, error);
    text_free(&start);
    text_free(&goal);
    return stored;
}

bool store_put_design(Store *store, const char *subject, const Trial *trial, const char *name,
                      const char *text, Error *error) {
    return sql_run(store, "INSERT OR IGNORE INTO design (name, json) VALUES (?, ?)",
                   SQL_ARGS(sql_text(name), sql_text(text)), error) &&
           sql_run(store, "UPDATE subject SET sha256 = '' WHERE name = ?",
                   SQL_ARGS(sql_text(subject)), error) &&
           sql_run(store,
                   "UPDATE trial SET design_id = (SELECT id FROM design WHERE json = ?), "
                   "move_limit = nullif(?, 0), time_limit_ms = nullif(?, 0), feedback = ? "
                   "WHERE number = ? AND subject_id = (SELECT id FROM subject WHERE name = ?)",
                   SQL_ARGS(sql_text(text), sql_int((int64_t)trial->move_limit),
                            sql_real(trial->time_limit_ms),
                            sql_text(trial->progress_feedback ? "progress" : NULL),
                            sql_int(trial->number), sql_text(subject)),
                   error);
}

#define SELECTED_TRIALS                                                                            \
    "FROM trial WHERE ?1 IN (0, dataset_id) AND ?3 IN (-1, number) AND "                           \
    "(?2 IS NULL OR subject_id = (SELECT id FROM subject WHERE name = ?2))"

bool store_remove(Store *store, const Selection *selection, size_t *trials_removed, Error *error) {
    SqlArguments selected = SQL_ARGS(sql_int(selection->dataset_id), sql_text(selection->subject),
                                     sql_int(selection->trial));
    bool removed =
        sql_run(store,
                "UPDATE subject SET sha256 = '' WHERE id IN (SELECT subject_id " SELECTED_TRIALS
                ")",
                selected, error) &&
        sql_run(store, "DELETE " SELECTED_TRIALS, selected, error);
    *trials_removed = removed ? (size_t)sqlite3_changes(store->connection) : 0;
    return removed;
}

static bool renew_subject(Store *store, const Query *row, Error *error) {
    if (query_int(row, 2) != query_int(row, 3)) {
        return error_at(error, ERROR_INPUT, store->path, 0, 0,
                        "subject '%s' would have both real and simulated trials; give one of them "
                        "another name, for example with --prefix",
                        words_excerpt(query_text(row, 1)).text);
    }
    Sha256 digest;
    return store_subject_sha256(store, query_int(row, 0), &digest, error) &&
           sql_run(store, "UPDATE subject SET sha256 = ?, simulated = ? WHERE id = ?",
                   SQL_ARGS(sql_text(digest.hex), sql_int(query_int(row, 2)),
                            sql_int(query_int(row, 0))),
                   error);
}

static bool renew_subjects(Store *store, Error *error) {
    Query query = sql_query(store,
                            "SELECT subject.id, subject.name, min(dataset.simulated), "
                            "max(dataset.simulated) FROM subject "
                            "JOIN trial ON subject_id = subject.id "
                            "JOIN dataset ON dataset_id = dataset.id "
                            "WHERE subject.sha256 = '' GROUP BY subject.id",
                            SQL_NO_ARGS);
    bool renewed = true;
    while (renewed && query_next(&query)) {
        renewed = renew_subject(store, &query, error);
    }
    return query_finish(&query, error) && renewed;
}

/* A view cannot take bound values, so names are quoted by SQLite's own %Q and %w. A further
 * column that is named as one of the view's own is left to the view `steps`. */
static bool remake_moves_view(Store *store, Error *error) {
    sqlite3_str *sql = sqlite3_str_new(store->connection);
    sqlite3_str_appendall(sql, "DROP VIEW IF EXISTS moves; CREATE VIEW moves AS\n"
                               "SELECT subject, trial, move, task, start, goal, board, disk,\n"
                               "  from_place AS \"from\", to_place AS \"to\", time_ms, simulated");
    Query query = sql_query(store,
                            "SELECT name FROM dataset_column WHERE name NOT LIKE '" LOG_PREFIX
                            "%' AND lower(name) NOT IN ('task', 'board', 'simulated') "
                            "GROUP BY name ORDER BY min(dataset_id * 10000 + position) LIMIT 1000",
                            SQL_NO_ARGS);
    while (query_next(&query)) {
        const char *name = query_text(&query, 0);
        sqlite3_str_appendf(
            sql, ",\n  (SELECT value FROM json_each(fields) WHERE key = %Q) AS \"%w\"", name, name);
    }
    sqlite3_str_appendall(sql,
                          "\nFROM steps WHERE kind = 'move' ORDER BY subject, trial, position");
    char *script = sqlite3_str_finish(sql);
    bool remade = query_finish(&query, error) && sql_script(store, script, error);
    sqlite3_free(script);
    return remade;
}

#define LEAVING "(SELECT name FROM subject WHERE id NOT IN (SELECT subject_id FROM trial))"

/* Nothing that was computed from a subject outlasts them. A baseline that has a hash has learned
 * from every subject. */
static bool forget_results(Store *store, Error *error) {
    return sql_script(store,
                      "DELETE FROM fit WHERE baseline AND rules_sha256 <> '' AND EXISTS " LEAVING
                      ";"
                      "DELETE FROM fit_subject WHERE subject IN " LEAVING ";"
                      "DELETE FROM estimate WHERE id IN (SELECT estimate_id FROM estimate_subject "
                      "WHERE subject IN " LEAVING ");"
                      "DELETE FROM estimate_part WHERE EXISTS " LEAVING ";"
                      "DELETE FROM sweep_run WHERE subject IN " LEAVING ";"
                      "DELETE FROM sweep_trial WHERE subject IN " LEAVING ";"
                      "DELETE FROM sweep_subject WHERE subject IN " LEAVING,
                      error);
}

bool store_settle(Store *store, size_t *stale_subjects, Error *error) {
    int64_t stale = 0;
    bool settled =
        forget_results(store, error) &&
        sql_script(
            store,
            "DELETE FROM subject WHERE id NOT IN (SELECT subject_id FROM trial);\n"
            "DELETE FROM design WHERE id NOT IN (SELECT design_id FROM trial WHERE design_id);\n"
            "DELETE FROM dataset WHERE id NOT IN (SELECT dataset_id FROM trial);",
            error) &&
        renew_subjects(store, error) && remake_moves_view(store, error) &&
        sql_get_int(store,
                    "SELECT count(DISTINCT name) FROM fit_subject JOIN subject "
                    "ON name = fit_subject.subject WHERE subject.sha256 <> fit_subject.sha256",
                    SQL_NO_ARGS, &stale, error);
    *stale_subjects = (size_t)stale;
    return settled;
}
