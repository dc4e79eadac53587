/* subtower remove: takes trials, fits or a sweep out of a database. */
#include "analysis/estimate/stored.h"
#include "analysis/fit/store.h"
#include "analysis/sweep/results.h"
#include "cli/command.h"
#include "protocols/store/write.h"
#include "protocols/words.h"

#include <stdio.h>

typedef struct {
    Selection selection;
    const char *dataset;
    OptionList fits, models, estimates;
    bool sweep, dry_run;
    size_t trials, stale_subjects, fits_removed;
    bool was_rehearsed;
} Removal;

static bool remove_trials(Store *store, Removal *removal, Error *error) {
    Selection *selection = &removal->selection;
    SubjectList subjects;
    bool found = store_list_subjects(store, selection->subject, &subjects, error) &&
                 (!removal->dataset ||
                  store_find_dataset(store, removal->dataset, &selection->dataset_id, error));
    subject_list_free(&subjects);
    if (!found || !store_remove(store, selection, &removal->trials, error)) {
        return false;
    }
    if (removal->trials == 0) {
        return error_at(error, ERROR_INPUT, store_path(store), 0, 0,
                        "there is no such trial; 'subtower list --subject ID' shows a subject's");
    }
    size_t fits_before = 0, fits_after = 0;
    bool settled = fits_count(store, &fits_before, error) &&
                   store_settle(store, &removal->stale_subjects, error) &&
                   fits_count(store, &fits_after, error);
    removal->fits_removed = fits_before - fits_after;
    return settled;
}

static bool remove_results(Store *store, Removal *removal, Error *error) {
    bool removed = !removal->sweep || results_remove(store, error);
    for (size_t i = 0; removed && i < removal->fits.count; i++) {
        removed = fits_remove(store, removal->fits.items[i], false, &removal->fits_removed, error);
    }
    for (size_t i = 0; removed && i < removal->models.count; i++) {
        removed = fits_remove(store, removal->models.items[i], true, &removal->fits_removed, error);
    }
    for (size_t i = 0; removed && i < removal->estimates.count; i++) {
        size_t before = removal->fits_removed;
        removed =
            estimates_remove(store, removal->estimates.items[i], &removal->fits_removed, error) &&
            (removal->fits_removed > before ||
             error_at(error, ERROR_INPUT, store_path(store), 0, 0,
                      "there is no estimate of '%.100s'", removal->estimates.items[i]));
    }
    return removed;
}

static bool names_results(const Removal *removal) {
    return removal->sweep || removal->fits.count || removal->models.count ||
           removal->estimates.count;
}

static bool remove_selected(Store *store, Removal *removal, Error *error) {
    bool removed = names_results(removal) ? remove_results(store, removal, error)
                                          : remove_trials(store, removal, error);
    removal->was_rehearsed = removed && removal->dry_run;
    return removed && !removal->dry_run;
}

static void print_outcome(const Removal *removal) {
    const char *verb = removal->dry_run ? "Nothing was changed. This would remove" : "Removed";
    size_t fits = removal->fits_removed;
    if (names_results(removal)) {
        printf("%s %zu fit%s%s.\n", verb, fits, plural_ending(fits),
               removal->sweep ? " and the sweep" : "");
        return;
    }
    printf("%s %zu trial%s.\n", verb, removal->trials, plural_ending(removal->trials));
    if (!removal->dry_run && fits > 0) {
        printf("%zu cross-validated baseline%s had learned from them, and went too; run 'subtower "
               "fit' again.\n",
               fits, plural_ending(fits));
    }
    if (!removal->dry_run && removal->stale_subjects > 0) {
        printf("The stored fits of %zu subject%s are stale; run 'subtower fit' again.\n",
               removal->stale_subjects, plural_ending(removal->stale_subjects));
    }
}

static int run(Call *call) {
    const char *database = NULL;
    Removal removal = {.selection.trial = EVERY_TRIAL};
    const Option options[] = {
        {"db", OPTION_STRING, &database, "DB", "the database", true},
        {"subject", OPTION_STRING, &removal.selection.subject, "ID", "this subject's trials",
         false},
        {"trial", OPTION_COUNT, &removal.selection.trial, "N", "only the trial of this number",
         false},
        {"dataset", OPTION_STRING, &removal.dataset, "NAME",
         "a data set's trials, by its name or number", false},
        {"fit", OPTION_LIST, &removal.fits, "LABEL", "the fit that 'list' calls so, or all", false},
        {"estimate", OPTION_LIST, &removal.estimates, "NAME", "a model's stored estimates, or all",
         false},
        {"model", OPTION_LIST, &removal.models, "NAME", "a model's fits, whatever their settings",
         false},
        {"sweep", OPTION_FLAG, &removal.sweep, NULL, "the stored sweep", false},
        {"dry-run", OPTION_FLAG, &removal.dry_run, NULL, "only say how many would go", false},
        {0},
    };
    if (!call_parse(call, options, 0, 0)) {
        return call->status;
    }
    bool names_trials = removal.selection.subject || removal.dataset;
    if (names_results(&removal) && (names_trials || removal.selection.trial != EVERY_TRIAL)) {
        return call_misused(call, "remove either trials or results, not both at once");
    }
    if (!names_trials && !names_results(&removal)) {
        return call_misused(
            call,
            "say what to remove with --subject or --dataset, or with --fit, --model or --sweep");
    }
    Error error;
    Store *store = store_open(database, STORE_WRITE, &error);
    bool removed = store && store_begin(store, &error) &&
                   store_end(store, remove_selected(store, &removal, &error), &error);
    store_close(store);
    if (!removed && !removal.was_rehearsed) {
        return command_fail(&error);
    }
    print_outcome(&removal);
    return STATUS_OK;
}

const Command remove_command = {
    .name = "remove",
    .group = GROUP_PROTOCOLS,
    .summary = "Remove a subject, a trial, a data set, fits or a sweep",
    .usage = "--db DB (--subject ID | --dataset NAME | --fit LABEL | --model NAME | --sweep) "
             "[OPTION]...",
    .details =
        "A subject who has no trials left goes altogether, with their part of the fits and the\n"
        "sweep stored here, and their data is overwritten in the file. Other subjects' fits\n"
        "stay valid, but for cross-validated baselines, which go too.",
    .example = "subtower remove --db study.db --subject p07\n"
               "subtower remove --db study.db --dataset pilot.csv --dry-run\n"
               "subtower remove --db study.db --fit 'ruiz-newell (chunking=off)'",
    .run = run,
};
