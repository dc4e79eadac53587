/* What a report must know of a study beyond its replays: what the models' manifests say of
 * themselves, what has been estimated, and the terms on which the trials were run. */
#ifndef SUBTOWER_MEASURES_SETTING_H
#define SUBTOWER_MEASURES_SETTING_H

#include "analysis/measures/measures.h"
#include "protocols/store/store.h"

#include <cJSON.h>

/* Fills in each fit's `display_name` and `judged_by`, and its subjects' `in_sample`. */
bool fits_read_manifests(Store *store, Fits *fits, Error *error);

/* The stored estimates, without those that are stale, which it counts. Null if it fails. */
cJSON *estimates_load_current(Store *store, size_t *stale, Error *error);

/* Counts of a cohort's trials. */
typedef struct {
    size_t move_limited, time_limited, with_feedback; /* as the design declares */

    /* Of the trials with no declared limit: the multiple of the optimum at which all the unsolved
     * ones end, or 0, and their number. */
    double apparent_limit;
    size_t stopped;
} StudyTerms;

bool cohort_read_terms(Store *store, const Cohort *cohort, StudyTerms *terms, Error *error);

#endif
