/* Opening a store. A file is ours if its header carries our application id, and its version is
 * SQLite's user_version. The rollback journal keeps a store in one file between commands. */
#include "base/file.h"
#include "protocols/store/connection.h"
#include "protocols/store/schema.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { APPLICATION_ID = 0x53544F57 /* "STOW" */, LOCK_WAIT_MS = 60 * 1000 };

static bool refuse_foreign(const char *path, Error *error) {
    return error_at(error, ERROR_INPUT, path, 0, 0,
                    "this is not a Subtower database; it was left untouched");
}

/* Looks at the header before any statement, which would recover another program's journal or log.
 * It goes through SQLite's own handle, since closing another would cancel the locks that this
 * process holds on the file: section 2.2 of https://www.sqlite.org/howtocorrupt.html.
 * The layout is in section 1.3 of https://www.sqlite.org/fileformat.html. */
static bool check_header(Store *store, Error *error) {
    enum { APPLICATION_ID_OFFSET = 68 };
    unsigned char header[APPLICATION_ID_OFFSET + 4] = {0};
    sqlite3_file *file = NULL;
    sqlite3_file_control(store->connection, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&file);
    int status = file->pMethods->xRead(file, header, sizeof header, 0);
    if (status != SQLITE_OK && status != SQLITE_IOERR_SHORT_READ) {
        return store_fail(store, status, error);
    }
    return (memcmp(header, "SQLite format 3", 16) == 0 &&
            memcmp(header + APPLICATION_ID_OFFSET, "STOW", 4) == 0) ||
           refuse_foreign(store->path, error);
}

static bool check_file(const char *path, StoreMode mode, bool *is_empty, Error *error) {
    struct stat status;
    if (stat(path, &status) != 0) {
        if (errno != ENOENT) {
            return error_at(error, ERROR_SYSTEM, path, 0, 0, "cannot open: %s", strerror(errno));
        }
        return mode == STORE_CREATE
                   ? file_check_folder(path, error)
                   : error_at(error, ERROR_INPUT, path, 0, 0,
                              "there is no such database; 'subtower import' makes one");
    }
    if (!S_ISREG(status.st_mode)) {
        return error_at(error, ERROR_INPUT, path, 0, 0, "this is %s, not a database file",
                        S_ISDIR(status.st_mode) ? "a folder" : "a device or a pipe");
    }
    *is_empty = status.st_size == 0;
    return true;
}

/* Even a reader opens the file for writing if it may, to roll back after a killed writer. The
 * "./" keeps SQLite from giving a meaning to names such as ":memory:" and "file:x". */
static bool connect(Store *store, bool is_empty, Error *error) {
    char *name = string_format("%s%s", store->path[0] == '/' ? "" : "./", store->path);
    int flags = SQLITE_OPEN_READWRITE | (store->mode == STORE_CREATE ? SQLITE_OPEN_CREATE : 0);
    int status = sqlite3_open_v2(name, &store->connection, flags | SQLITE_OPEN_NOMUTEX, NULL);
    free(name);
    if (status != SQLITE_OK) {
        return store_fail(store, status, error);
    }
    sqlite3_busy_timeout(store->connection, LOCK_WAIT_MS);
    return (is_empty || check_header(store, error)) &&
           sql_script(store, "PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON", error);
}

/* Version 0 is a file with nothing in it yet. */
static bool read_version(Store *store, const Schema *schema, int64_t *version, Error *error) {
    Query query = sql_query(store,
                            "SELECT user_version, application_id, (SELECT count(*) FROM "
                            "sqlite_master) FROM pragma_user_version, pragma_application_id",
                            SQL_NO_ARGS);
    bool found = query_next(&query);
    *version = found ? query_int(&query, 0) : 0;
    bool ours = found && query_int(&query, 1) == APPLICATION_ID && *version > 0;
    bool blank = found && *version == 0 && query_int(&query, 2) == 0;
    if (!query_finish(&query, error)) {
        return false;
    }
    if (!ours && !(blank && store->mode == STORE_CREATE)) {
        return refuse_foreign(store->path, error);
    }
    return *version <= schema->version ||
           error_at(error, ERROR_INPUT, store->path, 0, 0,
                    "this database is from a newer Subtower (its format is %lld, and this program "
                    "knows up to %d); it was left untouched",
                    (long long)*version, schema->version);
}

/* Reads the version again, since another program may have migrated while this one waited. */
static bool apply_migrations(Store *store, const Schema *schema, Error *error) {
    int64_t version = 0;
    bool succeeded = read_version(store, schema, &version, error);
    for (; succeeded && version < schema->version; version++) {
        const char *const *scripts = schema->migrations[version].scripts;
        for (size_t i = 0; succeeded && i < MIGRATION_MAX_SCRIPTS && scripts[i]; i++) {
            succeeded = sql_script(store, scripts[i], error);
        }
    }
    char stamp[96];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d",
             APPLICATION_ID, schema->version);
    return succeeded && sql_script(store, stamp, error);
}

/* Foreign keys are still off, so that a migration may rebuild a table without a cascade. */
static bool migrate(Store *store, const Schema *schema, Error *error) {
    return sql_script(store, "BEGIN IMMEDIATE", error) &&
           store_end(store, apply_migrations(store, schema, error), error);
}

static void disconnect(Store *store) {
    for (size_t i = 0; i < store->statements.count; i++) {
        sqlite3_finalize(store->statements.items[i].statement);
    }
    sqlite3_close_v2(store->connection);
    ARRAY_FREE(store->statements);
    string_map_free(&store->statement_slots);
}

/* Goes on with a private copy, which SQLite deletes on closing. */
static bool switch_to_copy(Store *store, Error *error) {
    sqlite3 *copy = NULL;
    int status = sqlite3_open_v2("", &copy, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    if (status == SQLITE_OK) {
        sqlite3_backup *backup = sqlite3_backup_init(copy, "main", store->connection, "main");
        status = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(copy);
        sqlite3_backup_finish(backup);
    }
    disconnect(store);
    store->connection = copy;
    return status == SQLITE_DONE ? sql_script(store, "PRAGMA trusted_schema = OFF", error)
                                 : store_fail(store, status, error);
}

/* An older store that cannot be written is still read, through a copy. */
static bool bring_up_to_date(Store *store, const Schema *schema, Error *error) {
    int64_t version = 0;
    return read_version(store, schema, &version, error) &&
           (version == schema->version || migrate(store, schema, error) ||
            (store->mode == STORE_READ && switch_to_copy(store, error) &&
             migrate(store, schema, error)));
}

Store *store_open_with_schema(const char *path, StoreMode mode, const Schema *schema,
                              Error *error) {
    if (strcmp(path, "-") == 0) {
        error_set(error, ERROR_USAGE, "a database must be a file, not standard input or output");
        return NULL;
    }
    Store *store = NEW(Store);
    store->path = alloc_string(path);
    store->mode = mode;
    const char *settings = mode == STORE_READ
                               ? "PRAGMA query_only = ON"
                               : "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON";
    bool is_empty = true;
    if (check_file(path, mode, &is_empty, error) && connect(store, is_empty, error) &&
        bring_up_to_date(store, schema, error) && sql_script(store, settings, error)) {
        return store;
    }
    store_close(store);
    return NULL;
}

Store *store_open(const char *path, StoreMode mode, Error *error) {
    return store_open_with_schema(path, mode, &CURRENT_SCHEMA, error);
}

void store_close(Store *store) {
    if (!store) {
        return;
    }
    disconnect(store);
    task_cache_free(&store->tasks);
    free(store->path);
    free(store);
}

const char *store_path(const Store *store) {
    return store->path;
}

bool store_begin(Store *store, Error *error) {
    return sql_script(store, store->mode == STORE_READ ? "BEGIN" : "BEGIN IMMEDIATE", error);
}

bool store_end(Store *store, bool succeeded, Error *error) {
    if (succeeded && sql_script(store, "COMMIT", error)) {
        return true;
    }
    /* After a failed write SQLite restores the file from its journal only at the next read. */
    sql_script(store, "ROLLBACK", NULL);
    sql_script(store, "SELECT count(*) FROM sqlite_master", NULL);
    return false;
}
