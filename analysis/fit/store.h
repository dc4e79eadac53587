/* Reads stored fits back, and removes them. */
#ifndef SUBTOWER_ANALYSIS_FIT_STORE_H
#define SUBTOWER_ANALYSIS_FIT_STORE_H

#include "analysis/fit/fit.h"
#include "analysis/replay/predictor.h"
#include "protocols/store/store.h"

/* Gives every fit in the store, perhaps none; after a failure, none. They borrow nothing. */
bool fits_load(Store *store, Fits *fits, Error *error);

/* The same without the texts that explain each move, which take most of the memory. The moves
 * live in their fit's arena, which spills: after a pass through them, call arena_rest. */
bool fits_load_lean(Store *store, Fits *fits, Error *error);

/* Gives the whole replay and the estimate of one subject of a fit. The replay is to be freed even
 * after a failure. */
bool fit_load_subject(Store *store, const Fit *fit, const char *name, SubjectFit *subject,
                      Error *error);

/* The manifests and rule files with which a fit was made, in the model's order. A baseline has
 * none, nor has a fit from format 1. Returns null if it fails. */
const ModelSource *fit_load_files(Store *store, const char *label, Arena *arena, size_t *count,
                                  Error *error);

/* Builds a rule model as it was fitted, from its stored files and with its settings. A fit from
 * format 1 can be had only if it is of a bundled model that has not changed. */
bool fit_open_predictor(Store *store, const Fit *fit, Predictor *predictor, Error *error);

bool fits_count(Store *store, size_t *count, Error *error);

/* Removes the fit with this label; or, `by_model`, every fit of the model with this name. "all"
 * stands for every fit. Fails if there is none. Call it inside a transaction. */
bool fits_remove(Store *store, const char *name, bool by_model, size_t *removed, Error *error);

#endif
