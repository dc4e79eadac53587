/* Changing the protocols in a store. Call these inside a transaction, and store_settle last. */
#ifndef SUBTOWER_PROTOCOLS_STORE_WRITE_H
#define SUBTOWER_PROTOCOLS_STORE_WRITE_H

#include "protocols/store/store.h"

/* Identifies what a trial says: its task, problem, steps, times and further values. The file's
 * format, the order of its columns and a tool's bookkeeping make no difference. */
Sha256 trial_sha256(const Trial *trial, bool simulated);

/* The hash of a subject's trials, from theirs as stored, and of their terms. */
bool store_subject_sha256(Store *store, int64_t subject_id, Sha256 *digest, Error *error);

typedef enum { STORED_NOT, STORED_SAME, STORED_DIFFERENT } StoredTrial;

/* Says what the store has under the trial's subject and number. */
bool store_compare_trial(Store *store, const char *subject, int number, const Sha256 *digest,
                         StoredTrial *stored, Error *error);

/* Records a data set and sets its id. Its counts are ignored. */
bool store_add_dataset(Store *store, Dataset *dataset, Error *error);

/* Adds the trial, in place of any that has its subject and number. `digest` is its hash. */
bool store_put_trial(Store *store, const char *subject, const Trial *trial, const Sha256 *digest,
                     int64_t dataset_id, Error *error);

/* Gives the stored trial of that number a design, and the terms that `trial` has from it. */
bool store_put_design(Store *store, const char *subject, const Trial *trial, const char *name,
                      const char *text, Error *error);

enum { EVERY_TRIAL = -1 };

/* Trials are selected by all that is given. */
typedef struct {
    int64_t dataset_id;  /* 0 for any */
    const char *subject; /* null for any */
    int trial;           /* or EVERY_TRIAL */
} Selection;

bool store_remove(Store *store, const Selection *selection, size_t *trials_removed, Error *error);

/* Drops data sets and designs that have no trials left, and such subjects along with their fits;
 * refuses a subject who is now partly simulated; renews subjects' hashes, which is what makes fits
 * stale; and remakes the view `moves`. Counts the subjects who then have a stale fit. */
bool store_settle(Store *store, size_t *stale_subjects, Error *error);

#endif
