#include "analysis/sweep/merge.h"

#include "base/file.h"
#include "protocols/store/sql.h"

/* Columns are named, since a read-only shard may be of an older format. */
static bool copy_rows(Store *results, Error *error) {
    bool copied = true;
    for (const char *const *table = SWEEP_TABLE_NAMES; copied && *table; table++) {
        Text sql = {0};
        text_addf(&sql, "INSERT OR IGNORE INTO main.%s (", *table);
        copied = sql_add_columns(results, "part", *table, 0, &sql, error);
        text_addf(&sql, ") SELECT * FROM part.%s", *table);
        copied = copied && sql_script(results, sql.bytes, error);
        text_free(&sql);
    }
    return copied && sql_script(results,
                                "INSERT OR REPLACE INTO main.sweep_shard"
                                " SELECT * FROM part.sweep_shard WHERE finished",
                                error);
}

static bool identify_shard(const char *path, SweepIdentity *identity, Error *error) {
    Store *shard = store_open(path, STORE_READ, error);
    bool found = false;
    bool read = shard && results_read_identity(shard, identity, &found, error);
    store_close(shard);
    return read && (found || error_at(error, ERROR_INPUT, path, 0, 0,
                                      "this holds no sweep; nothing was merged"));
}

static bool require_same(const char *path, const SweepIdentity *identity, const char *first_path,
                         const SweepIdentity *first, Error *error) {
    const char *difference = identity_difference(identity, first);
    return !difference ||
           error_at(error, ERROR_INPUT, path, 0, 0,
                    "this was made with %s than %s; nothing was merged", difference, first_path);
}

static bool check_shards(const char *const *shards, size_t count, SweepIdentity *first,
                         Error *error) {
    bool same = identify_shard(shards[0], first, error);
    for (size_t i = 1; same && i < count; i++) {
        SweepIdentity identity;
        same = identify_shard(shards[i], &identity, error) &&
               require_same(shards[i], &identity, shards[0], first, error);
    }
    return same;
}

/* A plain BEGIN takes no write lock on the shard. "./" keeps a name from being read as a URI. */
static bool copy_shard(Store *results, const char *path, Error *error) {
    char *name = string_format("%s%s", path[0] == '/' ? "" : "./", path);
    bool copied = sql_run(results, "ATTACH ? AS part", SQL_ARGS(sql_text(name)), error) &&
                  sql_script(results, "BEGIN", error) &&
                  store_end(results, copy_rows(results, error), error) &&
                  sql_script(results, "DETACH part", error);
    free(name);
    return copied ||
           error_at(error, error->kind, error->file, 0, 0, "%s (merging %s)", error->message, path);
}

/* Once every shard is in, the results are just what one process would have made. */
static bool mark_if_whole(Store *results, Error *error) {
    Text gaps = {0};
    bool marked = results_describe_gaps(results, &gaps, error) &&
                  (gaps.length > 0 || results_finish_shard(results, (Shard){1, 1}, error));
    text_free(&gaps);
    return marked;
}

Store *sweep_merge(const char *const *shards, size_t count, const char *out, Error *error) {
    SweepIdentity identity, stored;
    bool found = false;
    Store *results =
        check_shards(shards, count, &identity, error) ? store_open(out, STORE_CREATE, error) : NULL;
    bool merged = results && results_read_identity(results, &stored, &found, error) &&
                  (!found || require_same(out, &stored, shards[0], &identity, error));
    for (size_t i = 0; merged && i < count; i++) {
        merged = file_is_same(shards[i], out) || copy_shard(results, shards[i], error);
    }
    if (merged && store_begin(results, error) &&
        store_end(results, mark_if_whole(results, error), error)) {
        return results;
    }
    store_close(results);
    return NULL;
}
