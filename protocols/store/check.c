#include "protocols/store/check.h"

#include "protocols/store/sql.h"
#include "protocols/store/write.h"
#include "protocols/words.h"

#include <string.h>

static void add_fault(StoreCheck *check, const char *fault) {
    words_add_printable(&check->faults, fault);
    text_add_char(&check->faults, '\n');
    check->fault_count++;
}

/* Each row of the query is a fault. */
static bool add_faults(Store *store, const char *sql, StoreCheck *check, Error *error) {
    Query query = sql_query(store, sql, SQL_NO_ARGS);
    while (query_next(&query)) {
        add_fault(check, query_text(&query, 0));
    }
    return query_finish(&query, error);
}

static bool check_trials(Store *store, const Protocol *protocol, StoreCheck *check, Error *error) {
    for (size_t t = 0; t < protocol->trials.count; t++) {
        const Trial *trial = &protocol->trials.items[t];
        Sha256 digest = trial_sha256(trial, protocol->simulated);
        StoredTrial stored = STORED_NOT;
        if (!store_compare_trial(store, protocol->subject, trial->number, &digest, &stored,
                                 error)) {
            return false;
        }
        if (stored != STORED_SAME) {
            char *fault =
                string_format("trial %d of subject '%s' has changed since it was imported",
                              trial->number, protocol->subject);
            add_fault(check, fault);
            free(fault);
        }
        check->trials++;
        check->moves += trial->moves.count;
    }
    return true;
}

static bool check_subject(Store *store, const Query *row, StoreCheck *check, Error *error) {
    const char *name = query_text(row, 1);
    Protocol protocol;
    Error cause;
    check->subjects++;
    if (!store_load_subject(store, name, &protocol, &cause)) {
        add_fault(check, cause.message);
        return true;
    }
    Sha256 digest;
    bool checked = check_trials(store, &protocol, check, error) &&
                   store_subject_sha256(store, query_int(row, 0), &digest, error);
    if (checked && strcmp(digest.hex, query_text(row, 2)) != 0) {
        char *fault =
            string_format("subject '%s' has lost or gained trials outside Subtower", name);
        add_fault(check, fault);
        free(fault);
    }
    protocol_free(&protocol);
    return checked;
}

static bool check_everything(Store *store, StoreCheck *check, Error *error) {
    int64_t stale = 0, swept = 0;
    bool checked =
        add_faults(store,
                   "SELECT 'the file is damaged: ' || integrity_check "
                   "FROM pragma_integrity_check(20) WHERE integrity_check <> 'ok'",
                   check, error) &&
        add_faults(store,
                   "SELECT DISTINCT 'rows of ' || \"table\" || ' belong to a missing ' || parent "
                   "FROM pragma_foreign_key_check",
                   check, error) &&
        sql_get_int(store, "SELECT count(*) FROM subject_fits WHERE stale", SQL_NO_ARGS, &stale,
                    error) &&
        sql_get_int(store,
                    "SELECT count(*) FROM sweep_subject WHERE EXISTS (SELECT 1 FROM subject)"
                    " AND (subject, sha256) NOT IN (SELECT name, sha256 FROM subject)",
                    SQL_NO_ARGS, &swept, error);
    check->stale_in_sweep = (size_t)swept;
    check->stale_fits = (size_t)stale;
    Query subjects =
        sql_query(store, "SELECT id, name, sha256 FROM subject ORDER BY name", SQL_NO_ARGS);
    while (checked && query_next(&subjects)) {
        checked = check_subject(store, &subjects, check, error);
    }
    return query_finish(&subjects, checked ? error : NULL) && checked;
}

bool store_check(Store *store, StoreCheck *check, Error *error) {
    *check = (StoreCheck){0};
    return store_begin(store, error) &&
           store_end(store, check_everything(store, check, error), error);
}
