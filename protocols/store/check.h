/* Looks for damage, and for changes that were made with another program. */
#ifndef SUBTOWER_PROTOCOLS_STORE_CHECK_H
#define SUBTOWER_PROTOCOLS_STORE_CHECK_H

#include "protocols/store/store.h"

typedef struct {
    size_t subjects, trials, moves; /* that were replayed */
    size_t stale_fits;              /* counted by model and subject; no fault */
    size_t stale_in_sweep;          /* subjects of a sweep that is kept here; no fault */
    size_t fault_count;
    Text faults; /* a line for each, safe to print */
} StoreCheck;

/* Checks the file's structure and foreign keys, replays every trial and compares every hash.
 * Fails only if the check could not be carried through. Free `faults` either way. */
bool store_check(Store *store, StoreCheck *check, Error *error);

#endif
