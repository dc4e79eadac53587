/* Statements on a store, for code that keeps its own tables there. Values are always bound, never
 * pasted into SQL. Each statement is compiled once and then found by its text.
 *
 *     Query query = sql_query(store, "SELECT r FROM t WHERE id = ?", SQL_ARGS(sql_int(id)));
 *     while (query_next(&query)) {
 *         double r = query_real(&query, 0);
 *     }
 *     return query_finish(&query, error);
 */
#ifndef SUBTOWER_PROTOCOLS_STORE_SQL_H
#define SUBTOWER_PROTOCOLS_STORE_SQL_H

#include "protocols/store/store.h"

typedef struct {
    enum { SQL_NULL, SQL_INTEGER, SQL_REAL, SQL_TEXT } type;
    union {
        int64_t integer;
        double real;
        const char *text;
    };
} SqlValue;

typedef struct {
    const SqlValue *values;
    size_t count;
} SqlArguments;

#define SQL_ARGS(...)                                                                              \
    ((SqlArguments){(const SqlValue[]){__VA_ARGS__},                                               \
                    sizeof((const SqlValue[]){__VA_ARGS__}) / sizeof(SqlValue)})
#define SQL_NO_ARGS ((SqlArguments){0})

static inline SqlValue sql_null(void) {
    return (SqlValue){.type = SQL_NULL};
}

static inline SqlValue sql_int(int64_t value) {
    return (SqlValue){.type = SQL_INTEGER, .integer = value};
}

/* NAN is stored as NULL. */
static inline SqlValue sql_real(double value) {
    return (SqlValue){.type = SQL_REAL, .real = value};
}

/* A null pointer is stored as NULL. */
static inline SqlValue sql_text(const char *value) {
    return (SqlValue){.type = SQL_TEXT, .text = value};
}

/* Runs one statement and ignores any rows. */
bool sql_run(Store *store, const char *sql, SqlArguments arguments, Error *error);

/* Runs any number of statements that take no values. */
bool sql_script(Store *store, const char *sql, Error *error);

/* Gives the first column of the first row; 0 if there is none. */
bool sql_get_int(Store *store, const char *sql, SqlArguments arguments, int64_t *value,
                 Error *error);

/* Adds the quoted names of a table's columns, from the one numbered `first`, between commas. */
bool sql_add_columns(Store *store, const char *schema, const char *table, int first, Text *out,
                     Error *error);

/* The rowid that the latest INSERT made. */
int64_t sql_last_id(const Store *store);

typedef struct {
    Store *store;
    struct sqlite3_stmt *statement;
    size_t slot;
    int status;
} Query;

/* Any failure ends the rows, and is reported by query_finish, which must always be called. */
Query sql_query(Store *store, const char *sql, SqlArguments arguments);
bool query_next(Query *query);
bool query_finish(Query *query, Error *error);

/* Columns count from 0. NULL reads as 0, NAN and "". Text lasts until the next row. */
bool query_is_null(const Query *query, int column);
int64_t query_int(const Query *query, int column);
double query_real(const Query *query, int column);
const char *query_text(const Query *query, int column);

/* The connection itself, for what the above cannot do. */
struct sqlite3 *sql_connection(const Store *store);

#endif
