/* subtower list: what a database holds. Each section is a query on one of its views. */
#include "cli/command.h"
#include "protocols/json_text.h"
#include "protocols/store/sql.h"
#include "protocols/words.h"
#include "report/document/table.h"

#include <cJSON.h>
#include <sqlite3.h>
#include <stdio.h>

/* Each takes the subject, or NULL for all. */
typedef struct {
    const char *key, *heading;
    const char *for_json, *for_reading;
} Section;

#define OF_SUBJECT " WHERE ?1 IS NULL OR subject = ?1"
#define OF_DATASET " WHERE ?1 IS NULL OR dataset IN (SELECT dataset FROM trials WHERE subject = ?1)"

static const Section DATASETS = {
    .key = "datasets",
    .heading = "Data sets",
    .for_json = "SELECT * FROM datasets" OF_DATASET,
    .for_reading = "SELECT dataset, name, format, subjects, trials, moves, "
                   "substr(sha256, 1, 12) AS sha256, iif(simulated, 'SIMULATED', '') AS data, "
                   "nullif(source, name) AS source, citation FROM datasets" OF_DATASET,
};

#define OF_DESIGN                                                                                  \
    " WHERE ?1 IS NULL OR design IN (SELECT design FROM trial_terms WHERE subject = ?1)"

static const Section DESIGNS = {
    .key = "designs",
    .heading = "Designs",
    .for_json = "SELECT * FROM designs" OF_DESIGN,
    .for_reading = "SELECT design, name, subjects, trials, with_move_limit, with_time_limit, "
                   "with_feedback FROM designs" OF_DESIGN,
};

static const Section SUBJECTS = {
    .key = "subjects",
    .heading = "Subjects",
    .for_json = "SELECT * FROM subjects" OF_SUBJECT,
    .for_reading = "SELECT subject, trials, solved, moves, conditions, "
                   "iif(simulated, 'SIMULATED', '') AS data, "
                   "iif(subject IN (SELECT subject FROM subject_fits WHERE stale), 'stale', '') "
                   "AS fits FROM subjects" OF_SUBJECT,
};

#define FITS_OF_SUBJECT                                                                            \
    " WHERE ?1 IS NULL OR model IN (SELECT model FROM subject_fits WHERE subject = ?1)"

static const Section FITS = {
    .key = "fits",
    .heading = "Fits",
    .for_json = "SELECT * FROM fits" FITS_OF_SUBJECT,
    .for_reading = "SELECT model AS label, subjects, moves, iif(stale, 'stale', '') AS state FROM "
                   "fits" FITS_OF_SUBJECT,
};

static const Section TRIALS = {
    .key = "trials",
    .heading = "Trials",
    .for_json = "SELECT * FROM trials JOIN trial_terms USING (subject, trial)" OF_SUBJECT,
    .for_reading = "SELECT trial, iif(task LIKE '{%', json_extract(task, '$.name'), task) AS task, "
                   "start, goal, moves, iif(solved, 'yes', 'no') AS solved, "
                   "round(time_ms / 1000, 1) AS time_s, nullif(put_backs, 0) AS put_backs, "
                   "nullif(illegal_attempts, 0) AS illegal_attempts, condition, dataset, "
                   "move_limit, time_limit_ms / 1000 AS limit_s, feedback "
                   "FROM trials JOIN trial_terms USING (subject, trial)" OF_SUBJECT,
};

static bool holds_number(const Query *query, int column) {
    int type = sqlite3_column_type(query->statement, column);
    return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

/* A column is printed only if it has a value. */
static Table *tabulate(Query *query) {
    Table *table = table_new(NULL);
    for (int c = 0; c < sqlite3_column_count(query->statement); c++) {
        table_add_column(table, (Column){.key = sqlite3_column_name(query->statement, c)});
    }
    Text cell = {0};
    while (query_next(query)) {
        for (int c = 0; c < (int)table->columns.count; c++) {
            Column *column = &table->columns.items[c];
            column->numeric |= holds_number(query, c);
            text_truncate(&cell, 0);
            words_add_printable(&cell, query_text(query, c));
            column->heading = cell.length ? column->key : column->heading;
            table_text(table, "%s", text_string(&cell));
        }
    }
    text_free(&cell);
    return table;
}

static bool print_section(Store *store, const Section *section, const char *subject, Error *error) {
    Query query = sql_query(store, section->for_reading, SQL_ARGS(sql_text(subject)));
    Table *table = tabulate(&query);
    bool listed = query_finish(&query, error);
    if (listed) {
        fprintf(streams.results, "%s%s\n", section->heading,
                table_row_count(table) ? "" : ": none");
        table_write_indented(table, 2, streams.results);
    }
    table_free(table);
    return listed;
}

static bool add_section(Store *store, const Section *section, const char *subject, cJSON *document,
                        Error *error) {
    cJSON *rows = cJSON_AddArrayToObject(document, section->key);
    Query query = sql_query(store, section->for_json, SQL_ARGS(sql_text(subject)));
    while (query_next(&query)) {
        cJSON *row = cJSON_CreateObject();
        cJSON_AddItemToArray(rows, row);
        for (int c = 0; c < sqlite3_column_count(query.statement); c++) {
            cJSON *value = query_is_null(&query, c)  ? cJSON_CreateNull()
                           : holds_number(&query, c) ? cJSON_CreateNumber(query_real(&query, c))
                                                     : cJSON_CreateString(query_text(&query, c));
            cJSON_AddItemToObject(row, sqlite3_column_name(query.statement, c), value);
        }
    }
    return query_finish(&query, error);
}

static bool list(Store *store, const char *subject, bool json, Error *error) {
    SubjectList subjects;
    bool designed = false;
    bool listed = store_list_subjects(store, subject, &subjects, error) &&
                  store_has_designs(store, &designed, error);
    const Section *sections[] = {&DATASETS, designed ? &DESIGNS : NULL, &SUBJECTS,
                                 subject ? &TRIALS : &FITS};
    subject_list_free(&subjects);
    cJSON *document = cJSON_CreateObject();
    for (size_t i = 0; listed && i < COUNT_OF(sections); i++) {
        if (!sections[i]) {
            continue;
        }
        fputs(i > 0 && !json ? "\n" : "", streams.results);
        listed = json ? add_section(store, sections[i], subject, document, error)
                      : print_section(store, sections[i], subject, error);
    }
    if (listed && json) {
        json_write(document, streams.results);
    }
    cJSON_Delete(document);
    return listed;
}

static int run(Call *call) {
    const char *database = NULL;
    const char *subject = NULL;
    bool json = false;
    const Option options[] = {
        {"db", OPTION_STRING, &database, "DB", "the database", true},
        {"subject", OPTION_STRING, &subject, "ID", "only this subject, with their trials", false},
        {"json", OPTION_FLAG, &json, NULL, "print JSON", false},
        {0},
    };
    if (!call_parse(call, options, 0, 0)) {
        return call->status;
    }
    Error error;
    Store *store = store_open(database, STORE_READ, &error);
    bool listed = store && list(store, subject, json, &error);
    store_close(store);
    return listed ? STATUS_OK : command_fail(&error);
}

const Command list_command = {
    .name = "list",
    .group = GROUP_PROTOCOLS,
    .summary = "List the stored data sets, designs, subjects, trials and fits",
    .usage = "--db DB [--subject ID] [--json]",
    .example = "subtower list --db study.db\n"
               "subtower list --db study.db --subject p01",
    .run = run,
};
