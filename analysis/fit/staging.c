/* Each table staged_X has the columns of X, with a position on the scoreboard for its fit_id. */
#include "analysis/fit/staging.h"

#include "analysis/replay/columns.h"
#include "protocols/store/sql.h"

#include <inttypes.h>

/* Parents come before their children. */
static const char *const STAGED_TABLES[] = {
    "fit_subject",   "fit_trial",    "fit_move",
    "fit_free_move", "fit_estimate", "fit_estimated_parameter",
    "fit_profile",
};

/* Where rows go, and the two columns with which every one of them starts. */
typedef struct {
    Store *store;
    SqlValue fit, subject;
    Error *error;
} Stage;

bool staging_begin(Store *store, Error *error) {
    Text sql = {0};
    text_add(&sql, "DROP TABLE IF EXISTS temp.staged_fit;"
                   "CREATE TEMP TABLE staged_fit (place INTEGER PRIMARY KEY, id INTEGER);");
    for (size_t i = 0; i < COUNT_OF(STAGED_TABLES); i++) {
        const char *table = STAGED_TABLES[i];
        text_addf(&sql, "DROP TABLE IF EXISTS temp.staged_%s;", table);
        text_addf(&sql, "CREATE TEMP TABLE staged_%s AS SELECT * FROM %s WHERE 0;", table, table);
    }
    /* Taking the write lock finds a read-only store now, and not after the work. */
    bool begun =
        store_begin(store, error) && store_end(store, sql_script(store, sql.bytes, error), error);
    text_free(&sql);
    return begun;
}

static SqlValue real_if(bool defined, double value) {
    return defined ? sql_real(value) : sql_null();
}

static SqlValue count_value(size_t count) {
    return sql_int((int64_t)count);
}

#define SCORE_VALUES(score)                                                                        \
    count_value((score).counts.moves), count_value((score).counts.matched),                        \
        sql_real((score).counts.expected), count_value((score).time.n),                            \
        real_if((score).time.defined, (score).time.r),                                             \
        real_if((score).time.defined, (score).time.p),                                             \
        real_if((score).time.ci95.defined, (score).time.ci95.low),                                 \
        real_if((score).time.ci95.defined, (score).time.ci95.high), sql_text((score).time.why),    \
        sql_real((score).counts.bits), sql_real((score).counts.bits_with_errors)

static SqlValue field_value(const MoveColumn *column, const ReplayMove *move) {
    const void *field = (const char *)move + column->offset;
    switch (column->type) {
    case FIELD_INT:
        return sql_int(*(const int *)field);
    case FIELD_INT64:
        return sql_int(*(const int64_t *)field);
    case FIELD_FLAG:
        return sql_int(*(const bool *)field);
    case FIELD_REAL:
        return sql_real(*(const double *)field);
    case FIELD_TEXT:
        break;
    }
    return sql_text(*(const char *const *)field);
}

static char *move_insertion(void) {
    Text sql = {0}, slots = {0};
    text_add(&sql, "INSERT INTO staged_fit_move (fit_id, subject, trial");
    for (const MoveColumn *column = MOVE_COLUMNS; column->name; column++) {
        if (column->stored) {
            text_addf(&sql, ", %s", column->stored);
            text_add(&slots, ",?");
        }
    }
    text_addf(&sql, ") VALUES (?,?,?%s)", text_string(&slots));
    text_free(&slots);
    return text_release(&sql);
}

static bool stage_moves(const Stage *stage, const ReplayTrial *trial) {
    char *sql = move_insertion();
    ARRAY(SqlValue) values = {0};
    bool staged = true;
    for (size_t i = 0; staged && i < trial->move_count; i++) {
        values.count = 0;
        ARRAY_PUSH(values, stage->fit);
        ARRAY_PUSH(values, stage->subject);
        ARRAY_PUSH(values, sql_int(trial->number));
        for (const MoveColumn *column = MOVE_COLUMNS; column->name; column++) {
            if (column->stored) {
                ARRAY_PUSH(values, field_value(column, &trial->moves[i]));
            }
        }
        staged =
            sql_run(stage->store, sql, (SqlArguments){values.items, values.count}, stage->error);
    }
    ARRAY_FREE(values);
    free(sql);
    return staged;
}

static bool stage_free_move(const Stage *stage, int trial, size_t number, const FreeMove *move) {
    return sql_run(stage->store, "INSERT INTO staged_fit_free_move VALUES (?,?,?,?,?,?,?,?)",
                   SQL_ARGS(stage->fit, stage->subject, sql_int(trial), count_value(number),
                            sql_text(move->move), sql_text(move->state), sql_real(move->cycles),
                            sql_int(move->special)),
                   stage->error);
}

static bool stage_trial(const Stage *stage, const ReplayTrial *trial, Score score) {
    const FreeRun *run = &trial->free_run;
    bool staged =
        sql_run(
            stage->store,
            "INSERT INTO staged_fit_trial VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
            SQL_ARGS(stage->fit, stage->subject, sql_int(trial->number), sql_text(trial->task),
                     sql_text(trial->condition), sql_text(trial->start), sql_text(trial->goal),
                     sql_text(trial->final_state), sql_int(trial->solved),
                     sql_int(trial->optimal_moves), count_value(run->move_count),
                     sql_text(free_run_end_name(run->end)), SCORE_VALUES(score)),
            stage->error) &&
        stage_moves(stage, trial);
    for (size_t i = 0; staged && i < run->move_count; i++) {
        staged = stage_free_move(stage, trial->number, i + 1, &run->moves[i]);
    }
    return staged;
}

static bool stage_parameter(const Stage *stage, size_t position,
                            const EstimatedParameter *parameter) {
    bool staged = sql_run(
        stage->store, "INSERT INTO staged_fit_estimated_parameter VALUES (?,?,?,?,?,?,?)",
        SQL_ARGS(stage->fit, stage->subject, count_value(position), sql_text(parameter->name),
                 sql_real(parameter->value), sql_real(parameter->low), sql_real(parameter->high)),
        stage->error);
    for (size_t i = 0; staged && i < parameter->profile_count; i++) {
        ProfilePoint point = parameter->profile[i];
        staged = sql_run(stage->store, "INSERT INTO staged_fit_profile VALUES (?,?,?,?,?,?)",
                         SQL_ARGS(stage->fit, stage->subject, count_value(position), count_value(i),
                                  sql_real(point.value), sql_real(point.log_likelihood)),
                         stage->error);
    }
    return staged;
}

static bool stage_estimate(const Stage *stage, const Estimate *estimate) {
    bool found = !estimate->why;
    bool staged = sql_run(stage->store, "INSERT INTO staged_fit_estimate VALUES (?,?,?,?,?,?,?)",
                          SQL_ARGS(stage->fit, stage->subject, sql_text(estimate->why),
                                   found ? count_value(estimate->observations) : sql_null(),
                                   real_if(found, estimate->log_likelihood),
                                   real_if(found, estimate->aic), real_if(found, estimate->bic)),
                          stage->error);
    for (size_t i = 0; staged && found && i < estimate->parameter_count; i++) {
        staged = stage_parameter(stage, i, &estimate->parameters[i]);
    }
    return staged;
}

static bool stage_subject(const Stage *stage, const SubjectFit *subject,
                          const SubjectScore *scores) {
    bool staged = sql_run(stage->store,
                          "INSERT INTO staged_fit_subject VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
                          SQL_ARGS(stage->fit, stage->subject, sql_text(subject->data_sha256),
                                   sql_int(scores->simulated), SCORE_VALUES(scores->score)),
                          stage->error);
    for (size_t i = 0; staged && i < scores->trial_count; i++) {
        staged = stage_trial(stage, &subject->replay->trials[i], scores->trials[i].score);
    }
    return staged && (!subject->estimate || stage_estimate(stage, subject->estimate));
}

bool staging_add(Store *store, size_t position, const SubjectFit *subject,
                 const SubjectScore *scores, Error *error) {
    Stage stage = {store, count_value(position), sql_text(scores->subject), error};
    /* Unlike store_begin, a plain BEGIN locks only what is then written. */
    return sql_script(store, "BEGIN", error) &&
           store_end(store, stage_subject(&stage, subject, scores), error);
}

/* Makes way for the staged subjects, and gives the id of the fit that they are to join. */
static bool publish_header(Store *store, size_t position, ModelScore *model, bool keep_others,
                           int64_t *id, Error *error) {
    const Fit *fit = &model->fit;
    SqlValue label = sql_text(fit->label);
    char seed[24];
    snprintf(seed, sizeof seed, "%" PRIu64, fit->seed);
    int64_t alike = 0, others = 0;
    bool published =
        sql_run(store,
                "DELETE FROM fit_subject WHERE fit_id = (SELECT id FROM fit WHERE label = ?)"
                " AND subject IN (SELECT subject FROM staged_fit_subject WHERE fit_id = ?)",
                SQL_ARGS(label, count_value(position)), error) &&
        sql_get_int(store,
                    "SELECT count(*) FROM fit JOIN fit_subject ON fit_id = id WHERE label = ?",
                    SQL_ARGS(label), &others, error) &&
        sql_get_int(
            store,
            "SELECT count(*) FROM fit"
            " WHERE label = ? AND seed = ? AND version = ? AND rules_sha256 = ?",
            SQL_ARGS(label, sql_text(seed), sql_text(fit->version), sql_text(fit->rules_sha256)),
            &alike, error) &&
        sql_run(store,
                "INSERT INTO fit VALUES (NULL,?1,?2,?3,?4,?5,?6,?7,?8,?9,?10,?11,0)"
                " ON CONFLICT (label) DO UPDATE SET (model, description, citation, baseline, seed,"
                " cycle_limit, cycles_1989, version, rules_sha256, options)"
                " = (?2,?3,?4,?5,?6,?7,?8,?9,?10,?11)",
                SQL_ARGS(label, sql_text(fit->name), sql_text(fit->description),
                         sql_text(fit->citation), sql_int(fit->baseline), sql_text(seed),
                         sql_int(fit->cycle_limit), sql_int(fit->cycles_1989),
                         sql_text(fit->version), sql_text(fit->rules_sha256),
                         sql_text(fit->options)),
                error) &&
        sql_get_int(store, "SELECT id FROM fit WHERE label = ?", SQL_ARGS(label), id, error);
    model->displaced_others = keep_others && !alike && others > 0;
    return published &&
           ((keep_others && alike) || sql_run(store, "DELETE FROM fit_subject WHERE fit_id = ?",
                                              SQL_ARGS(sql_int(*id)), error));
}

static bool publish_parameters(Store *store, int64_t id, const Fit *fit, Error *error) {
    bool published =
        sql_run(store, "DELETE FROM fit_parameter WHERE fit_id = ?", SQL_ARGS(sql_int(id)), error);
    for (size_t i = 0; published && i < fit->parameter_count; i++) {
        published = sql_run(store, "INSERT INTO fit_parameter VALUES (?,?,?,?)",
                            SQL_ARGS(sql_int(id), count_value(i), sql_text(fit->parameters[i].name),
                                     sql_text(fit->parameters[i].value)),
                            error);
    }
    return published;
}

static bool publish_rows(Store *store, const char *table, Error *error) {
    Text sql = {0};
    text_addf(&sql, "INSERT INTO main.%s SELECT id", table);
    Query columns =
        sql_query(store, "SELECT name FROM pragma_table_info(?) WHERE cid > 0 ORDER BY cid",
                  SQL_ARGS(sql_text(table)));
    while (query_next(&columns)) {
        text_addf(&sql, ", %s", query_text(&columns, 0));
    }
    text_addf(&sql, " FROM staged_%s CROSS JOIN staged_fit ON place = fit_id", table);
    bool published = query_finish(&columns, error) && sql_script(store, sql.bytes, error);
    text_free(&sql);
    return published;
}

static bool publish(Store *store, Scoreboard *board, bool keep_others, Error *error) {
    bool published = true;
    for (size_t i = 0; published && i < board->count; i++) {
        int64_t id = 0;
        published = publish_header(store, i, &board->models[i], keep_others, &id, error) &&
                    publish_parameters(store, id, &board->models[i].fit, error) &&
                    sql_run(store, "INSERT INTO staged_fit VALUES (?,?)",
                            SQL_ARGS(count_value(i), sql_int(id)), error);
    }
    for (size_t i = 0; published && i < COUNT_OF(STAGED_TABLES); i++) {
        published = publish_rows(store, STAGED_TABLES[i], error);
    }
    return published;
}

bool staging_publish(Store *store, Scoreboard *board, bool keep_others, Error *error) {
    return store_begin(store, error) &&
           store_end(store, publish(store, board, keep_others, error), error);
}
