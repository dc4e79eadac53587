#include "analysis/fit/store.h"

#include "analysis/fit/shell_word.h"
#include "analysis/replay/columns.h"
#include "protocols/store/sql.h"
#include "protocols/words.h"

#include <string.h>

/* A query's current row, read one column after another. Its texts are copied to the arena. */
typedef struct {
    Query query;
    int column;
    Arena *arena;
} Row;

/* One subject of one fit. */
typedef struct {
    Store *store;
    SqlValue fit, subject;
    Arena *arena;
    Error *error;
    bool lean;
} Source;

static int64_t next_int(Row *row) {
    return query_int(&row->query, row->column++);
}

static double next_real(Row *row) {
    return query_real(&row->query, row->column++);
}

static const char *next_text(Row *row) {
    const char *text = query_text(&row->query, row->column++);
    return text[0] ? arena_string(row->arena, text) : "";
}

typedef void RowReader(Row *row, void *item);

/* Reads every row of a query into a new array in the arena. Returns null if it fails. */
static void *read_rows(const Source *source, const char *sql, SqlArguments arguments,
                       RowReader *read, size_t item_bytes, size_t *count) {
    Row row = {.query = sql_query(source->store, sql, arguments), .arena = source->arena};
    char *items = NULL;
    size_t capacity = 0, read_count = 0;
    while (query_next(&row.query)) {
        if (read_count == capacity) {
            items = array_grow(items, &capacity, read_count + 1, item_bytes);
        }
        row.column = 0;
        read(&row, items + item_bytes * read_count++);
    }
    void *kept = query_finish(&row.query, source->error)
                     ? arena_copy(source->arena, items, read_count * item_bytes)
                     : NULL;
    *count = kept ? read_count : 0;
    free(items);
    return kept;
}

static void read_field(Row *row, MoveFieldType type, void *field) {
    switch (type) {
    case FIELD_INT:
        *(int *)field = (int)next_int(row);
        break;
    case FIELD_INT64:
        *(int64_t *)field = next_int(row);
        break;
    case FIELD_FLAG:
        *(bool *)field = next_int(row);
        break;
    case FIELD_REAL:
        *(double *)field = next_real(row);
        break;
    case FIELD_TEXT:
        *(const char **)field = next_text(row);
        break;
    }
}

static void read_move(Row *row, void *item) {
    for (const MoveColumn *column = MOVE_COLUMNS; column->name; column++) {
        if (column->stored) {
            read_field(row, column->type, (char *)item + column->offset);
        }
    }
}

static char *move_selection(bool lean) {
    Text sql = {0};
    for (const MoveColumn *column = MOVE_COLUMNS; column->name; column++) {
        if (column->stored) {
            text_add(&sql, sql.length ? ", " : "SELECT ");
            text_add(&sql, lean && column->bulky ? "''" : column->stored);
        }
    }
    text_add(&sql, " FROM fit_move WHERE fit_id = ? AND subject = ? AND trial = ? ORDER BY move");
    return text_release(&sql);
}

static void read_free_move(Row *row, void *item) {
    FreeMove *move = item;
    move->move = next_text(row);
    move->state = next_text(row);
    move->cycles = next_real(row);
    move->special = next_int(row);
}

static bool load_moves(const Source *source, ReplayTrial *trial) {
    SqlArguments key = SQL_ARGS(source->fit, source->subject, sql_int(trial->number));
    char *sql = move_selection(source->lean);
    trial->moves = read_rows(source, sql, key, read_move, sizeof(ReplayMove), &trial->move_count);
    free(sql);
    trial->free_run.moves =
        read_rows(source,
                  "SELECT made, state_after, cycles, special FROM fit_free_move"
                  " WHERE fit_id = ? AND subject = ? AND trial = ? ORDER BY move",
                  key, read_free_move, sizeof(FreeMove), &trial->free_run.move_count);
    return trial->moves && trial->free_run.moves;
}

static void read_trial(Row *row, void *item) {
    ReplayTrial *trial = item;
    *trial = (ReplayTrial){.number = (int)next_int(row)};
    trial->task = next_text(row);
    trial->condition = next_text(row);
    trial->start = next_text(row);
    trial->goal = next_text(row);
    trial->final_state = next_text(row);
    trial->solved = next_int(row);
    trial->optimal_moves = next_int(row);
    trial->free_run.end = free_run_end_named(next_text(row));
}

static bool load_trials(const Source *source, Replay *replay) {
    replay->trials = read_rows(
        source,
        "SELECT trial, task, condition, start, goal, final_state, solved, optimal_moves, free_end"
        " FROM fit_trial WHERE fit_id = ? AND subject = ? ORDER BY trial",
        SQL_ARGS(source->fit, source->subject), read_trial, sizeof(ReplayTrial),
        &replay->trial_count);
    bool loaded = replay->trials != NULL;
    for (size_t i = 0; loaded && i < replay->trial_count; i++) {
        loaded = load_moves(source, &replay->trials[i]);
    }
    return loaded;
}

static void read_point(Row *row, void *item) {
    ProfilePoint *point = item;
    point->value = next_real(row);
    point->log_likelihood = next_real(row);
}

static void read_estimated_parameter(Row *row, void *item) {
    EstimatedParameter *parameter = item;
    parameter->name = next_text(row);
    parameter->value = next_real(row);
    parameter->low = next_real(row);
    parameter->high = next_real(row);
}

static bool load_estimated_parameters(const Source *source, Estimate *estimate) {
    estimate->parameters =
        read_rows(source,
                  "SELECT name, value, low, high FROM fit_estimated_parameter"
                  " WHERE fit_id = ? AND subject = ? ORDER BY position",
                  SQL_ARGS(source->fit, source->subject), read_estimated_parameter,
                  sizeof(EstimatedParameter), &estimate->parameter_count);
    bool loaded = estimate->parameters != NULL;
    for (size_t i = 0; loaded && i < estimate->parameter_count; i++) {
        EstimatedParameter *parameter = &estimate->parameters[i];
        parameter->profile =
            read_rows(source,
                      "SELECT value, log_likelihood FROM fit_profile"
                      " WHERE fit_id = ? AND subject = ? AND position = ? ORDER BY point",
                      SQL_ARGS(source->fit, source->subject, sql_int((int64_t)i)), read_point,
                      sizeof(ProfilePoint), &parameter->profile_count);
        loaded = parameter->profile != NULL;
    }
    return loaded;
}

static void read_estimate(Row *row, void *item) {
    Estimate *estimate = item;
    const char *why = next_text(row);
    *estimate = (Estimate){.why = why[0] ? why : NULL};
    estimate->observations = (size_t)next_int(row);
    estimate->log_likelihood = next_real(row);
    estimate->aic = next_real(row);
    estimate->bic = next_real(row);
    estimate->p_no_change = next_real(row);
}

static bool load_estimate(const Source *source, SubjectFit *subject) {
    size_t count = 0;
    Estimate *estimate =
        read_rows(source,
                  "SELECT why, observations, log_likelihood, aic, bic, p_no_change"
                  " FROM fit_estimate WHERE fit_id = ? AND subject = ?",
                  SQL_ARGS(source->fit, source->subject), read_estimate, sizeof(Estimate), &count);
    subject->estimate = count ? estimate : NULL;
    return estimate && (count == 0 || load_estimated_parameters(source, estimate));
}

/* A subject's row, before the replay that will own its name is made. */
typedef struct {
    const char *name, *sha256;
    bool simulated, stale;
} SubjectRow;

static void read_subject(Row *row, void *item) {
    SubjectRow *subject = item;
    subject->name = next_text(row);
    subject->sha256 = next_text(row);
    subject->simulated = next_int(row);
    subject->stale = next_int(row);
}

static bool load_subject(Source source, const SubjectRow *row, SubjectFit *subject) {
    Replay *replay = NEW(Replay);
    replay->subject = arena_string(&replay->arena, row->name);
    replay->simulated = row->simulated;
    *subject = (SubjectFit){.replay = replay, .data_sha256 = row->sha256, .stale = row->stale};
    source.subject = sql_text(row->name);
    source.arena = source.lean ? source.arena : &replay->arena;
    bool loaded = load_trials(&source, replay) && load_estimate(&source, subject);
    replay_allow_for_errors(replay);
    return loaded;
}

static bool load_subjects(const Source *source, Fit *fit) {
    size_t count = 0;
    const SubjectRow *rows = read_rows(
        source,
        "SELECT f.subject, f.sha256, f.simulated, f.sha256 IS NOT s.sha256 FROM fit_subject f"
        " LEFT JOIN subject s ON s.name = f.subject WHERE fit_id = ? ORDER BY f.subject",
        SQL_ARGS(source->fit), read_subject, sizeof(SubjectRow), &count);
    fit->subjects = ARENA_ARRAY(&fit->arena, SubjectFit, count);
    Text hashes = {0};
    bool loaded = rows != NULL;
    for (size_t i = 0; loaded && i < count; i++) {
        SubjectFit *subject = &fit->subjects[fit->subject_count++];
        loaded = load_subject(*source, &rows[i], subject);
        subject->replay->cross_validated = fit->cross_validated;
        fit->simulated = fit->simulated || rows[i].simulated;
        fit->stale = fit->stale || rows[i].stale;
        fit->estimated = fit->estimated || subject->estimate;
        text_addf(&hashes, "%s\n", rows[i].sha256);
    }
    Sha256 hash = sha256_of(text_string(&hashes), hashes.length);
    fit->data_sha256 = arena_string(&fit->arena, hash.hex);
    text_free(&hashes);
    return loaded;
}

/* Adds the call that fits the subjects with estimates, or the call that fits the others. */
static void add_call(const Source *source, const Fit *fit, bool estimated, size_t study_size,
                     Text *command) {
    Text subjects = {0};
    size_t count = 0;
    for (size_t i = 0; i < fit->subject_count; i++) {
        if ((fit->subjects[i].estimate != NULL) == estimated) {
            shell_add_option(&subjects, "--subject", fit->subjects[i].replay->subject);
            count++;
        }
    }
    if (count > 0) {
        text_add(command, command->length ? " && subtower fit" : "subtower fit");
        shell_add_option(command, "--db", store_path(source->store));
        text_addf(command, "%s%s%s", fit->options, estimated ? " --estimate" : "",
                  count == study_size ? "" : subjects.bytes);
    }
    text_free(&subjects);
}

static bool compose_command(const Source *source, Fit *fit) {
    int64_t study_size = 0;
    if (!sql_get_int(source->store, "SELECT count(*) FROM subject", SQL_NO_ARGS, &study_size,
                     source->error)) {
        return false;
    }
    Text command = {0};
    add_call(source, fit, false, (size_t)study_size, &command);
    add_call(source, fit, true, (size_t)study_size, &command);
    fit->command = arena_take_text(&fit->arena, &command);
    return true;
}

static void read_parameter(Row *row, void *item) {
    FitParameter *parameter = item;
    parameter->name = next_text(row);
    parameter->value = next_text(row);
}

static bool load_fit(Store *store, Row *row, bool lean, Fit *fit, Error *error) {
    row->column = 0;
    row->arena = &fit->arena;
    fit->arena.spills = lean;
    Source source = {store, sql_int(next_int(row)), sql_null(), &fit->arena, error, lean};
    fit->label = fit->display_name = next_text(row);
    fit->name = next_text(row);
    fit->description = next_text(row);
    fit->citation = next_text(row);
    fit->baseline = next_int(row);
    fit->seed = strtoull(next_text(row), NULL, 10);
    fit->cycle_limit = (int)next_int(row);
    fit->cycles_1989 = next_int(row);
    fit->version = next_text(row);
    fit->rules_sha256 = next_text(row);
    fit->options = next_text(row);
    fit->cross_validated = fit->baseline && fit->rules_sha256[0];
    fit->parameters = read_rows(
        &source, "SELECT name, value FROM fit_parameter WHERE fit_id = ? ORDER BY position",
        SQL_ARGS(source.fit), read_parameter, sizeof(FitParameter), &fit->parameter_count);
    bool loaded = fit->parameters && load_subjects(&source, fit) && compose_command(&source, fit);
    arena_rest(&fit->arena);
    return loaded;
}

static bool load_fits(Store *store, bool lean, Fits *fits, Error *error) {
    /* While this query is open, all the others see the same state of the store. */
    Row row = {.query = sql_query(
                   store,
                   "SELECT id, label, model, description, citation, baseline, seed, cycle_limit,"
                   " cycles_1989, version, rules_sha256, options FROM fit"
                   " WHERE id IN (SELECT fit_id FROM fit_subject) ORDER BY baseline, id",
                   SQL_NO_ARGS)};
    ARRAY(Fit) found = {0};
    bool loaded = true;
    while (loaded && query_next(&row.query)) {
        ARRAY_PUSH(found, (Fit){0});
        loaded = load_fit(store, &row, lean, &ARRAY_LAST(found), error);
    }
    loaded = query_finish(&row.query, loaded ? error : NULL) && loaded;
    *fits = (Fits){found.items, found.count};
    if (!loaded) {
        fits_free(fits);
    }
    return loaded;
}

bool fits_load(Store *store, Fits *fits, Error *error) {
    return load_fits(store, false, fits, error);
}

bool fits_load_lean(Store *store, Fits *fits, Error *error) {
    return load_fits(store, true, fits, error);
}

bool fit_load_subject(Store *store, const Fit *fit, const char *name, SubjectFit *subject,
                      Error *error) {
    int64_t id = 0, simulated = 0;
    if (!sql_get_int(store, "SELECT id FROM fit WHERE label = ?", SQL_ARGS(sql_text(fit->label)),
                     &id, error) ||
        !sql_get_int(store,
                     "SELECT simulated + 1 FROM fit_subject WHERE fit_id = ? AND subject = ?",
                     SQL_ARGS(sql_int(id), sql_text(name)), &simulated, error)) {
        return false;
    }
    if (simulated == 0) {
        return error_at(error, ERROR_INPUT, store_path(store), 0, 0,
                        "the fit of %s has no subject '%s'", fit->label, words_excerpt(name).text);
    }
    SubjectRow row = {.name = name, .sha256 = subject->data_sha256, .simulated = simulated > 1};
    Source source = {.store = store, .fit = sql_int(id), .error = error};
    bool loaded = load_subject(source, &row, subject);
    subject->replay->cross_validated = fit->cross_validated;
    return loaded;
}

/* ---- The model itself ---- */

static void read_file(Row *row, void *item) {
    ModelSource *file = item;
    file->name = next_text(row);
    file->text = next_text(row);
    file->length = strlen(file->text);
}

const ModelSource *fit_load_files(Store *store, const char *label, Arena *arena, size_t *count,
                                  Error *error) {
    return read_rows(&(Source){.store = store, .arena = arena, .error = error},
                     "SELECT name, text FROM fit_file JOIN fit ON id = fit_id WHERE label = ?"
                     " ORDER BY position",
                     SQL_ARGS(sql_text(label)), read_file, sizeof(ModelSource), count);
}

static bool open_same_rules(const Fit *fit, const ModelSource *files, size_t count,
                            Predictor *predictor, Error *error) {
    if (count > 0) {
        return (predictor->model = model_open_sources(files, count, error)) != NULL;
    }
    Text hash = {0};
    if (model_is_bundled(fit->name) && (predictor->model = model_open(fit->name, NULL))) {
        predictor_print_rules_hash(predictor, &hash);
    }
    bool same = predictor->model && strcmp(text_string(&hash), fit->rules_sha256) == 0;
    text_free(&hash);
    return same || error_set(error, ERROR_INPUT, "its rules were not stored; fit it again");
}

bool fit_open_predictor(Store *store, const Fit *fit, Predictor *predictor, Error *error) {
    *predictor = (Predictor){.cycles = fit->cycles_1989 ? CYCLES_1989 : CYCLES_SOAR9};
    Arena arena = {0};
    size_t count = 0;
    const ModelSource *files = fit_load_files(store, fit->label, &arena, &count, error);
    bool opened = files && open_same_rules(fit, files, count, predictor, error);
    arena_free(&arena);
    const ParameterList *parameters = predictor_parameters(predictor);
    predictor->settings = parameters_default(parameters);
    for (size_t i = 0; opened && i < fit->parameter_count; i++) {
        opened = parameters_set_text(&predictor->settings, parameters, fit->parameters[i].name,
                                     fit->parameters[i].value, error);
    }
    if (!opened) {
        predictor_close(predictor);
    }
    return opened;
}

/* ---- Removing ---- */

bool fits_count(Store *store, size_t *count, Error *error) {
    int64_t rows = 0;
    bool counted = sql_get_int(store, "SELECT count(*) FROM fit", SQL_NO_ARGS, &rows, error);
    *count = (size_t)rows;
    return counted;
}

bool fits_remove(Store *store, const char *name, bool by_model, size_t *removed, Error *error) {
    Query gone =
        sql_query(store, "DELETE FROM fit WHERE ?1 IN ('all', iif(?2, model, label)) RETURNING id",
                  SQL_ARGS(sql_text(name), sql_int(by_model)));
    size_t before = *removed;
    while (query_next(&gone)) {
        ++*removed;
    }
    return query_finish(&gone, error) &&
           (*removed > before || error_at(error, ERROR_INPUT, store_path(store), 0, 0,
                                          "there is no fit of '%s'; 'subtower list' shows the fits",
                                          words_excerpt(name).text));
}
