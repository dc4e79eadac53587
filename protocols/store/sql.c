#include "protocols/store/connection.h"

#include <math.h>
#include <string.h>

enum { NOT_CACHED = -1 };

bool store_fail(const Store *store, int status, Error *error) {
    static const struct {
        int status;
        ErrorKind kind;
        const char *message;
    } CAUSES[] = {
        {SQLITE_FULL, ERROR_SYSTEM, "the disk is full; the database is as it was"},
        {SQLITE_READONLY, ERROR_SYSTEM, "cannot write: the database or its folder is read-only"},
        {SQLITE_BUSY, ERROR_SYSTEM, "another program has kept the database locked for a minute"},
        {SQLITE_CORRUPT, ERROR_INPUT,
         "the database is damaged; restore a copy, or import the data into a new one"},
        {SQLITE_NOTADB, ERROR_INPUT, "this is not a Subtower database, or it is damaged"},
    };
    int primary = status & 0xFF;
    for (size_t i = 0; i < COUNT_OF(CAUSES); i++) {
        if (CAUSES[i].status == primary) {
            return error_at(error, CAUSES[i].kind, store->path, 0, 0, "%s", CAUSES[i].message);
        }
    }
    int system_error = sqlite3_system_errno(store->connection);
    if (primary == SQLITE_CANTOPEN && system_error) {
        return error_at(error, ERROR_SYSTEM, store->path, 0, 0,
                        "cannot open the database or its journal: %s", strerror(system_error));
    }
    if (primary == SQLITE_IOERR) {
        return error_at(error, ERROR_SYSTEM, store->path, 0, 0,
                        "cannot read or write the database (%s); it is as it was",
                        system_error ? strerror(system_error) : "is the disk full?");
    }
    bool is_latest = (sqlite3_errcode(store->connection) & 0xFF) == primary;
    return error_at(error, ERROR_SYSTEM, store->path, 0, 0, "database error: %s",
                    is_latest ? sqlite3_errmsg(store->connection) : sqlite3_errstr(status));
}

/* A statement that is already giving rows is compiled again for the inner query alone. */
static void prepare(Query *query, const char *sql) {
    Store *store = query->store;
    size_t slot = 0;
    bool known = string_map_get(&store->statement_slots, sql, &slot);
    if (known && !store->statements.items[slot].in_use) {
        store->statements.items[slot].in_use = true;
        query->statement = store->statements.items[slot].statement;
        query->slot = slot;
        return;
    }
    query->status = sqlite3_prepare_v2(store->connection, sql, -1, &query->statement, NULL);
    if (query->status == SQLITE_OK && !known) {
        query->slot = store->statements.count;
        string_map_put(&store->statement_slots, sql, query->slot);
        ARRAY_PUSH(store->statements, (CachedStatement){query->statement, true});
    }
}

static int bind_value(sqlite3_stmt *statement, int index, const SqlValue *value) {
    switch (value->type) {
    case SQL_INTEGER:
        return sqlite3_bind_int64(statement, index, value->integer);
    case SQL_REAL:
        return sqlite3_bind_double(statement, index, value->real);
    case SQL_TEXT:
        return sqlite3_bind_text(statement, index, value->text, -1, SQLITE_TRANSIENT);
    case SQL_NULL:
        break;
    }
    return sqlite3_bind_null(statement, index);
}

Query sql_query(Store *store, const char *sql, SqlArguments arguments) {
    Query query = {.store = store, .slot = (size_t)NOT_CACHED, .status = SQLITE_OK};
    prepare(&query, sql);
    if (query.status == SQLITE_OK &&
        (size_t)sqlite3_bind_parameter_count(query.statement) != arguments.count) {
        query.status = SQLITE_RANGE;
    }
    for (size_t i = 0; query.status == SQLITE_OK && i < arguments.count; i++) {
        query.status = bind_value(query.statement, (int)i + 1, &arguments.values[i]);
    }
    return query;
}

bool query_next(Query *query) {
    if (query->status == SQLITE_OK || query->status == SQLITE_ROW) {
        query->status = sqlite3_step(query->statement);
    }
    return query->status == SQLITE_ROW;
}

bool query_finish(Query *query, Error *error) {
    bool succeeded = query->status == SQLITE_OK || query->status == SQLITE_ROW ||
                     query->status == SQLITE_DONE || store_fail(query->store, query->status, error);
    if (query->slot == (size_t)NOT_CACHED) {
        sqlite3_finalize(query->statement);
    } else {
        sqlite3_reset(query->statement);
        query->store->statements.items[query->slot].in_use = false;
    }
    return succeeded;
}

bool query_is_null(const Query *query, int column) {
    return sqlite3_column_type(query->statement, column) == SQLITE_NULL;
}

int64_t query_int(const Query *query, int column) {
    return sqlite3_column_int64(query->statement, column);
}

double query_real(const Query *query, int column) {
    return query_is_null(query, column) ? NAN : sqlite3_column_double(query->statement, column);
}

const char *query_text(const Query *query, int column) {
    const char *text = (const char *)sqlite3_column_text(query->statement, column);
    return text ? text : "";
}

bool sql_run(Store *store, const char *sql, SqlArguments arguments, Error *error) {
    Query query = sql_query(store, sql, arguments);
    while (query_next(&query)) {
    }
    return query_finish(&query, error);
}

bool sql_script(Store *store, const char *sql, Error *error) {
    int status = sqlite3_exec(store->connection, sql, NULL, NULL, NULL);
    return status == SQLITE_OK || store_fail(store, status, error);
}

bool sql_get_int(Store *store, const char *sql, SqlArguments arguments, int64_t *value,
                 Error *error) {
    Query query = sql_query(store, sql, arguments);
    *value = query_next(&query) ? query_int(&query, 0) : 0;
    return query_finish(&query, error);
}

bool sql_add_columns(Store *store, const char *schema, const char *table, int first, Text *out,
                     Error *error) {
    Query columns = sql_query(store,
                              "SELECT printf('\"%w\"', name) FROM pragma_table_info(?, ?)"
                              " WHERE cid >= ? ORDER BY cid",
                              SQL_ARGS(sql_text(table), sql_text(schema), sql_int(first)));
    for (const char *comma = ""; query_next(&columns); comma = ", ") {
        text_addf(out, "%s%s", comma, query_text(&columns, 0));
    }
    return query_finish(&columns, error);
}

int64_t sql_last_id(const Store *store) {
    return sqlite3_last_insert_rowid(store->connection);
}

struct sqlite3 *sql_connection(const Store *store) {
    return store->connection;
}
