/* Decides what becomes of each trial, and only if none clashes writes any. */
#include "protocols/import/designs.h"
#include "protocols/import/session.h"
#include "protocols/store/write.h"
#include "protocols/tidy_columns.h"
#include "protocols/words.h"

#include <string.h>

typedef struct {
    const ImportedFile *file;
    const Protocol *protocol;
    Trial *trial;
    TrialSource source;
    Sha256 digest;
    bool is_written;
    const StudyDesign *design; /* null if it has none */
    bool gets_design;          /* as it does not if it keeps the stored one */
} PlannedTrial;

typedef ARRAY(PlannedTrial) Plan;

static const char CLASH_ADVICE[] = "--prefix or --trial-offset keeps both";

/* The same trial in two files is stored once, and two that differ are a problem. */
static void plan_trial(Import *import, Plan *plan, StringMap *planned, const PlannedTrial *entry) {
    char *key = string_format("%d %s", entry->trial->number, entry->protocol->subject);
    size_t index = 0;
    if (!string_map_get(planned, key, &index)) {
        string_map_put(planned, key, plan->count);
        ARRAY_PUSH(*plan, *entry);
    } else if (strcmp(plan->items[index].digest.hex, entry->digest.hex) != 0) {
        findings_add(&import->findings, true, entry->file->path, entry->source.line,
                     "trial %d of subject '%s' is also at %s:%d, with different data; importing "
                     "this file apart with %s",
                     entry->trial->number, words_excerpt(entry->protocol->subject).text,
                     plan->items[index].file->path, plan->items[index].source.line, CLASH_ADVICE);
    }
    free(key);
}

static Plan gather_plan(Import *import) {
    Plan plan = {0};
    StringMap planned = {0};
    for (size_t f = 0; f < import->files.count; f++) {
        const ImportedFile *file = &import->files.items[f];
        const TrialSource *source = file->sources.items;
        for (size_t p = 0; p < file->protocols.count; p++) {
            const Protocol *protocol = &file->protocols.items[p];
            const char *design = NULL;
            for (size_t t = 0; t < protocol->trials.count; t++) {
                Trial *trial = &protocol->trials.items[t];
                PlannedTrial entry = {file, protocol, trial, *source++,
                                      .digest = trial_sha256(trial, protocol->simulated)};
                design = entry.source.design ? entry.source.design : design;
                entry.source.design = design && strcmp(design, NO_DESIGN) != 0 ? design : NULL;
                plan_trial(import, &plan, &planned, &entry);
            }
        }
    }
    string_map_free(&planned);
    return plan;
}

static bool gives_provenance(const ImportOptions *options) {
    return options->name || options->source || options->citation;
}

/* The user's design comes first. A stored one may be a correction of the file's, so it gives way to
 * that only on request. */
static bool choose_design(Import *import, Store *store, PlannedTrial *entry, Error *error) {
    Text stored = {0};
    bool read = !store || store_get_design(store, entry->protocol->subject, entry->trial->number,
                                           &stored, error);
    bool takes_files = entry->source.design && (!stored.length || import->settings.options.replace);
    entry->design = import->design ? import->design
                    : takes_files  ? import_parse_design(import, entry->file->path,
                                                         entry->source.line, entry->source.design)
                    : stored.length
                        ? import_parse_design(import, store_path(store), 0, stored.bytes)
                        : NULL;
    entry->gets_design = entry->design && (import->design || takes_files || entry->is_written);
    text_free(&stored);
    return read;
}

static bool plan_designs(Import *import, Plan *plan, Store *store, ImportOutcome *outcome,
                         Error *error) {
    DesignAudit audit = {.given = import->design};
    size_t without = 0;
    bool done = true;
    for (size_t i = 0; done && i < plan->count; i++) {
        PlannedTrial *entry = &plan->items[i];
        done = choose_design(import, store, entry, error) &&
               design_audit_apply(&audit, entry->design, entry->protocol->subject, entry->trial,
                                  error);
        without += !entry->design && entry->is_written;
        if (entry->gets_design) {
            import_count_design(outcome, entry->trial);
        }
    }
    design_audit_finish(&audit,
                        import->files.count == 1 ? import->files.items[0].path : "these files",
                        &import->findings);
    bool store_has_one = false;
    done = done && (!store || store_has_designs(store, &store_has_one, error));
    if (store_has_one && without) {
        findings_add(
            &import->findings, false, store_path(store), 0,
            "other trials here have a design, and %zu of these have none; --design gives them one",
            without);
    }
    return done;
}

static bool compare_plan(Import *import, Plan *plan, Store *store, ImportOutcome *outcome,
                         Error *error) {
    const ImportOptions *options = &import->settings.options;
    *outcome = (ImportOutcome){0};
    size_t *notes = &import->findings.list.count;
    *notes -= import->plan_notes <= *notes ? import->plan_notes : 0;
    size_t notes_before = *notes;
    for (size_t i = 0; i < plan->count; i++) {
        PlannedTrial *entry = &plan->items[i];
        StoredTrial stored = STORED_NOT;
        if (store && !store_compare_trial(store, entry->protocol->subject, entry->trial->number,
                                          &entry->digest, &stored, error)) {
            return false;
        }
        if (stored == STORED_DIFFERENT && !options->replace) {
            findings_add(&import->findings, true, entry->file->path, entry->source.line,
                         "trial %d of subject '%s' is already stored, with different data; "
                         "--replace replaces it, and %s",
                         entry->trial->number, words_excerpt(entry->protocol->subject).text,
                         CLASH_ADVICE);
        }
        entry->is_written =
            stored != STORED_SAME || (options->replace && gives_provenance(options));
        outcome->added += stored == STORED_NOT;
        outcome->replaced += stored != STORED_NOT && entry->is_written;
        outcome->unchanged += !entry->is_written;
    }
    if (outcome->unchanged > 0 && gives_provenance(options)) {
        findings_add(&import->findings, false, store_path(store), 0,
                     "trials that are already stored keep their data set's name, source and "
                     "citation, unless --replace is given");
    }
    bool planned = plan_designs(import, plan, store, outcome, error) &&
                   import_note_mismatches(import, store, error);
    import->plan_notes = *notes - notes_before;
    return planned && findings_check(&import->findings, error);
}

bool import_preview(Import *import, Store *store, ImportOutcome *outcome, Error *error) {
    import_settle(import);
    if (!findings_check(&import->findings, error)) {
        return false;
    }
    Plan plan = gather_plan(import);
    bool possible = compare_plan(import, &plan, store, outcome, error) &&
                    speech_place_in_store(import, store, false, outcome, error);
    ARRAY_FREE(plan);
    return possible;
}

static const char *first_given(const char *flag, const char *in_file, const char *otherwise) {
    return flag ? flag : *in_file ? in_file : otherwise;
}

/* A file becomes one data set for each of its origins, and for its real and simulated parts. */
static bool find_dataset(const Import *import, Store *store, const PlannedTrial *entry,
                         StringMap *datasets, size_t *id, Error *error) {
    const ImportOptions *options = &import->settings.options;
    const ImportedFile *file = entry->file;
    char *key = string_format("%td %zu %d", file - import->files.items, entry->source.origin,
                              entry->protocol->simulated);
    bool found = string_map_get(datasets, key, id);
    if (!found) {
        const Origin *origin = &file->origins.items[entry->source.origin];
        const char *slash = strrchr(file->path, '/');
        Dataset dataset = {
            .name = first_given(options->name, origin->name, slash ? slash + 1 : file->path),
            .source = first_given(options->source, origin->source, file->path),
            .citation = first_given(options->citation, origin->citation, ""),
            .format = file->format,
            .sha256 = file->sha256,
            .simulated = entry->protocol->simulated,
            .columns = file->columns.items,
            .column_count = file->columns.count,
        };
        found = store_add_dataset(store, &dataset, error);
        *id = (size_t)dataset.id;
        string_map_put(datasets, key, *id);
    }
    free(key);
    return found;
}

static bool write_plan(const Import *import, const Plan *plan, Store *store, ImportOutcome *outcome,
                       Error *error) {
    if (outcome->added + outcome->replaced + outcome->designed + outcome->with_speech == 0) {
        return true;
    }
    StringMap datasets = {0};
    bool written = true;
    for (size_t i = 0; written && i < plan->count; i++) {
        const PlannedTrial *entry = &plan->items[i];
        size_t dataset = 0;
        written =
            !entry->is_written || (find_dataset(import, store, entry, &datasets, &dataset, error) &&
                                   store_put_trial(store, entry->protocol->subject, entry->trial,
                                                   &entry->digest, (int64_t)dataset, error));
        written = written && (!entry->gets_design ||
                              store_put_design(store, entry->protocol->subject, entry->trial,
                                               entry->design->name, entry->design->text, error));
    }
    string_map_free(&datasets);
    return written && store_settle(store, &outcome->stale_subjects, error);
}

bool import_store(Import *import, Store *store, ImportOutcome *outcome, Error *error) {
    import_settle(import);
    if (!findings_check(&import->findings, error)) {
        return false;
    }
    Plan plan = gather_plan(import);
    bool stored = store_begin(store, error) &&
                  store_end(store,
                            compare_plan(import, &plan, store, outcome, error) &&
                                speech_place_in_store(import, store, true, outcome, error) &&
                                write_plan(import, &plan, store, outcome, error),
                            error);
    ARRAY_FREE(plan);
    return stored;
}
