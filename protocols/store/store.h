/* The store: one SQLite file that holds protocols and the results computed from them.
 * docs/store.md describes its tables. Use a Store from one thread at a time. */
#ifndef SUBTOWER_PROTOCOLS_STORE_STORE_H
#define SUBTOWER_PROTOCOLS_STORE_STORE_H

#include "protocols/protocol.h"
#include "protocols/sha256.h"

typedef struct Store Store;

typedef enum {
    STORE_READ,   /* the file must exist, and nothing can be written */
    STORE_WRITE,  /* the file must exist */
    STORE_CREATE, /* the file is made if it is missing or empty */
} StoreMode;

/* Refuses, untouched, a file that is not ours or is from a newer version; brings an older one up
 * to date. */
Store *store_open(const char *path, StoreMode mode, Error *error);

/* Rolls back an open transaction. Protocols borrow their tasks from the store, so they may not be
 * used after this. */
void store_close(Store *store);

const char *store_path(const Store *store);

/* Starts a transaction, waiting up to a minute for another writer. In STORE_READ mode it gives an
 * unchanging view instead. Others cannot write meanwhile, so do not compute for long inside one. */
bool store_begin(Store *store, Error *error);

/* Commits if `succeeded`, else rolls back and leaves `error` alone. Returns whether it committed:
 *     return store_begin(store, error) && store_end(store, write_rows(store, error), error); */
bool store_end(Store *store, bool succeeded, Error *error);

/* ---- Subjects ---- */

typedef struct {
    const char *name;
    bool simulated;
    Sha256 sha256; /* of the subject's data; it changes whenever a trial is added or replaced */
    size_t trial_count, move_count;
} SubjectSummary;

typedef struct {
    SubjectSummary *items; /* in export order: by the bytes of their names */
    size_t count, capacity;
    Arena arena;
} SubjectList;

/* Lists every subject or, if `only` is not null, that one; the error for an unknown name
 * suggests a near one. A list is to be freed even after a failure. */
bool store_list_subjects(Store *store, const char *only, SubjectList *list, Error *error);
void subject_list_free(SubjectList *list);

/* Of the subjects' own hashes, one a line. */
Sha256 subject_list_sha256(const SubjectList *list);

/* Fills `protocol`, or leaves it empty. It may then be read on any thread. */
bool store_load_subject(Store *store, const char *name, Protocol *protocol, Error *error);

bool store_has_designs(Store *store, bool *any, Error *error);

/* Adds the text of a trial's design, or nothing if there is no such trial or it has none. */
bool store_get_design(Store *store, const char *subject, int number, Text *text, Error *error);

/* ---- Data sets: one for each file that added trials ---- */

typedef struct {
    int64_t id;
    const char *name;     /* the file's name without its folder, unless the user gave another */
    const char *source;   /* where the data came from: the file's path, unless the user said */
    const char *citation; /* empty if none was given */
    const char *format;
    Sha256 sha256; /* of the file */
    bool simulated;
    const char **columns; /* the further ones, in the file's order */
    size_t column_count;
    size_t subject_count, trial_count, move_count;
} Dataset;

typedef struct {
    Dataset *items; /* in order of import */
    size_t count, capacity;
    Arena arena;
} DatasetList;

bool store_list_datasets(Store *store, DatasetList *list, Error *error);
void dataset_list_free(DatasetList *list);

/* Never null: a trial from elsewhere has a data set whose strings are empty. */
const Dataset *dataset_of_trial(const DatasetList *list, const Trial *trial);

/* Finds a data set by its name or number. Fails if there is none, or several have the name. */
bool store_find_dataset(Store *store, const char *name, int64_t *id, Error *error);

#endif
