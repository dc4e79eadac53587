/* An import reads and checks any number of files, and then stores all of them or none.
 *
 *     Import *import = import_new(&options, error);
 *     import_add_path(import, "logs/");
 *     import_store(import, store, &outcome, error);
 *
 * What is wrong with the files is gathered as findings, so that the user sees it all at once. */
#ifndef SUBTOWER_PROTOCOLS_IMPORT_IMPORT_H
#define SUBTOWER_PROTOCOLS_IMPORT_IMPORT_H

#include "protocols/reading/findings.h"
#include "protocols/reading/imported_file.h"
#include "protocols/reading/options.h"
#include "protocols/store/store.h"

typedef struct Import Import;

/* Fails if an option's value is wrong. The options' strings must outlive the import. */
Import *import_new(const ImportOptions *options, Error *error);
void import_free(Import *import);

/* Reads a file, every file under a folder, or standard input for "-". In a folder, a file that
 * holds no moves is passed over with a note. */
void import_add_path(Import *import, const char *path);
void import_add_bytes(Import *import, const char *name, const char *bytes, size_t length);

size_t import_file_count(const Import *import);
const ImportedFile *import_file(const Import *import, size_t index);
Findings *import_findings(Import *import);

typedef struct {
    size_t added, replaced, unchanged; /* trials */
    size_t with_speech;                /* stored trials whose speech changed */
    size_t waiting_segments;           /* of speech, for stored trials, if no store was given */
    size_t stale_subjects;             /* whose stored fits are stale afterwards */
    size_t designed; /* trials that were given a design; the next three are of these */
    size_t move_limits, time_limits, with_feedback;
} ImportOutcome;

/* Works out what import_store would do, and adds a problem for each trial that clashes with one
 * in another file or in the store, which may be null. Fails if there is any problem; the error is
 * then the first. */
bool import_preview(Import *import, Store *store, ImportOutcome *outcome, Error *error);

/* The same, and then stores everything in one transaction. */
bool import_store(Import *import, Store *store, ImportOutcome *outcome, Error *error);

/* Gives the options' design to trials that are already stored: all, or those of the options'
 * `subject` and of the data set `name`. */
bool import_store_design(Import *import, Store *store, ImportOutcome *outcome, Error *error);

/* The names that --format takes, separated by commas. */
void import_add_format_names(Text *out);

#endif
