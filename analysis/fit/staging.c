/* Each table staged_X has the columns of X, with a fit_id of 0. */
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
    bool staged =
        sql_run(stage->store, "INSERT INTO staged_fit_estimate VALUES (?,?,?,?,?,?,?,?)",
                SQL_ARGS(stage->fit, stage->subject, sql_text(estimate->why),
                         found ? count_value(estimate->observations) : sql_null(),
                         real_if(found, estimate->log_likelihood), real_if(found, estimate->aic),
                         real_if(found, estimate->bic), real_if(found, estimate->p_no_change)),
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

bool staging_add(Store *store, const SubjectFit *subject, const SubjectScore *scores,
                 Error *error) {
    Stage stage = {store, sql_int(0), sql_text(scores->subject), error};
    /* Unlike store_begin, a plain BEGIN locks only what is then written. */
    return sql_script(store, "BEGIN", error) &&
           store_end(store, stage_subject(&stage, subject, scores), error);
}

typedef struct {
    char digits[24];
} SeedText;

static SeedText seed_text(const Fit *fit) {
    SeedText text;
    snprintf(text.digits, sizeof text.digits, "%" PRIu64, fit->seed);
    return text;
}

/* The stored fit with this one's label, if it was made in the same way; else 0. A baseline's hash
 * is only of the subjects that it learned from. */
static bool find_alike(Store *store, const Fit *fit, int64_t *id, Error *error) {
    SeedText seed = seed_text(fit);
    return sql_get_int(store,
                       "SELECT id FROM fit WHERE label = ? AND seed = ? AND version = ?"
                       " AND (baseline OR rules_sha256 = ?)",
                       SQL_ARGS(sql_text(fit->label), sql_text(seed.digits), sql_text(fit->version),
                                sql_text(fit->rules_sha256)),
                       id, error);
}

/* Makes way for the staged subjects, and gives the id of the fit that they are to join. */
static bool publish_header(Store *store, ModelScore *model, bool keep_others, int64_t *id,
                           Error *error) {
    const Fit *fit = &model->fit;
    SqlValue label = sql_text(fit->label);
    SeedText seed = seed_text(fit);
    int64_t alike = 0, others = 0;
    bool published =
        sql_run(store,
                "DELETE FROM fit_subject WHERE fit_id = (SELECT id FROM fit WHERE label = ?)"
                " AND subject IN (SELECT subject FROM staged_fit_subject)",
                SQL_ARGS(label), error) &&
        sql_get_int(store,
                    "SELECT count(*) FROM fit JOIN fit_subject ON fit_id = id WHERE label = ?",
                    SQL_ARGS(label), &others, error) &&
        find_alike(store, fit, &alike, error) &&
        sql_run(store,
                "INSERT INTO fit VALUES (NULL,?1,?2,?3,?4,?5,?6,?7,?8,?9,?10,?11,1)"
                " ON CONFLICT (label) DO UPDATE SET (model, description, citation, baseline, seed,"
                " cycle_limit, cycles_1989, version, rules_sha256, options, resumable)"
                " = (?2,?3,?4,?5,?6,?7,?8,?9,?10,?11,1)",
                SQL_ARGS(label, sql_text(fit->name), sql_text(fit->description),
                         sql_text(fit->citation), sql_int(fit->baseline), sql_text(seed.digits),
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

static bool publish_files(Store *store, int64_t id, const ModelInfo *info, Error *error) {
    bool published =
        sql_run(store, "DELETE FROM fit_file WHERE fit_id = ?", SQL_ARGS(sql_int(id)), error);
    for (int i = 0; published && info && i < info->source_count; i++) {
        published = sql_run(store, "INSERT INTO fit_file VALUES (?,?,?,?)",
                            SQL_ARGS(sql_int(id), sql_int(i), sql_text(info->sources[i].name),
                                     sql_text(info->sources[i].text)),
                            error);
    }
    return published;
}

static bool publish_rows(Store *store, int64_t id, const char *table, Error *error) {
    Text sql = {0};
    text_addf(&sql, "INSERT INTO main.%s SELECT %" PRId64 ", ", table, id);
    bool published = sql_add_columns(store, "main", table, 1, &sql, error);
    text_addf(&sql, " FROM staged_%s; DELETE FROM staged_%s", table, table);
    published = published && sql_script(store, sql.bytes, error);
    text_free(&sql);
    return published;
}

static bool publish(Store *store, ModelScore *model, const ModelInfo *info, bool keep_others,
                    Error *error) {
    int64_t id = 0;
    bool published = publish_header(store, model, keep_others, &id, error) &&
                     publish_parameters(store, id, &model->fit, error) &&
                     publish_files(store, id, info, error);
    for (size_t i = 0; published && i < COUNT_OF(STAGED_TABLES); i++) {
        published = publish_rows(store, id, STAGED_TABLES[i], error);
    }
    return published;
}

bool staging_publish(Store *store, ModelScore *model, const ModelInfo *info, bool keep_others,
                     Error *error) {
    return store_begin(store, error) &&
           store_end(store, publish(store, model, info, keep_others, error), error);
}

/* ---- Going on after a stop ---- */

/* Baselines are quick, and what they learned from may have changed. */
bool staging_can_resume(Store *store, const Fit *fit, const SubjectList *subjects, bool keep_others,
                        bool *resumable, Error *error) {
    int64_t id = 0, stored = 0;
    bool asked = find_alike(store, fit, &id, error) &&
                 sql_get_int(store,
                             "SELECT count(*) FROM fit JOIN fit_subject ON fit_id = id"
                             " WHERE id = ? AND resumable AND NOT baseline",
                             SQL_ARGS(sql_int(id)), &stored, error);
    *resumable = keep_others ? stored > 0 : (size_t)stored == subjects->count;
    for (size_t i = 0; asked && *resumable && i < subjects->count; i++) {
        const SubjectSummary *subject = &subjects->items[i];
        int64_t same = 0;
        asked = sql_get_int(store,
                            "SELECT count(*) FROM fit_subject WHERE fit_id = ?1 AND subject = ?2"
                            " AND sha256 = ?3 AND total_bits NOTNULL AND ?4 = EXISTS"
                            " (SELECT 1 FROM fit_estimate WHERE fit_id = ?1 AND subject = ?2)",
                            SQL_ARGS(sql_int(id), sql_text(subject->name),
                                     sql_text(subject->sha256.hex), sql_int(fit->estimated)),
                            &same, error);
        *resumable = same > 0;
    }
    return asked;
}

bool staging_finish(Store *store, const Fit *fit, Error *error) {
    return sql_run(store, "UPDATE fit SET resumable = 0 WHERE label = ?",
                   SQL_ARGS(sql_text(fit->label)), error);
}
