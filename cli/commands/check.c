/* subtower check: is a database sound? */
#include "protocols/store/check.h"
#include "analysis/sweep/results.h"
#include "cli/command.h"
#include "protocols/words.h"

#include <stdio.h>

static void print_verdict(const StoreCheck *check) {
    if (check->fault_count > 0) {
        printf("%zu fault%s; restore a copy, or remove those trials and import them again.\n",
               check->fault_count, plural_ending(check->fault_count));
        return;
    }
    printf("ok: %zu subject%s, %zu trial%s and %zu move%s replay as they were imported.\n",
           check->subjects, plural_ending(check->subjects), check->trials,
           plural_ending(check->trials), check->moves, plural_ending(check->moves));
    if (check->stale_fits > 0) {
        printf("%zu stored fit%s stale; run 'subtower fit' again.\n", check->stale_fits,
               check->stale_fits == 1 ? " is" : "s are");
    }
    if (check->stale_in_sweep > 0) {
        printf("The sweep is stale for %zu subject%s; run 'subtower sweep' again.\n",
               check->stale_in_sweep, plural_ending(check->stale_in_sweep));
    }
}

static bool check_sweep(const char *path, Store *study, StoreCheck *check, Error *error) {
    Store *results = store_open(path, STORE_READ, error);
    bool checked = results && results_count_stale(results, study, &check->stale_in_sweep, error);
    store_close(results);
    return checked;
}

static int run(Call *call) {
    const char *database = NULL, *sweep = NULL;
    const Option options[] = {
        {"db", OPTION_STRING, &database, "DB", "the database", true},
        {"sweep", OPTION_STRING, &sweep, "RESULTS.db", "also see whether this sweep of it is stale",
         false},
        {0},
    };
    if (!call_parse(call, options, 0, 0)) {
        return call->status;
    }
    Error error;
    StoreCheck check = {0};
    Store *store = store_open(database, STORE_READ, &error);
    bool finished = store && store_check(store, &check, &error) &&
                    (!sweep || check_sweep(sweep, store, &check, &error));
    store_close(store);
    fputs(text_string(&check.faults), stdout);
    text_free(&check.faults);
    if (!finished) {
        return command_fail(&error);
    }
    print_verdict(&check);
    return check.fault_count ? STATUS_FAILED : STATUS_OK;
}

const Command check_command = {
    .name = "check",
    .group = GROUP_PROTOCOLS,
    .summary = "Check a database for damage, changed data and stale results",
    .usage = "--db DB [--sweep RESULTS.db]",
    .details = "To check files without storing them, use 'subtower import --dry-run'.",
    .example = "subtower check --db study.db",
    .run = run,
};
