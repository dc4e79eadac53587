/* The columns of the stored protocols, as factors by which results can be split. Beside the stored
 * ones there are `size`, `optimum` and `trial`, which every trial has. */
#ifndef SUBTOWER_MEASURES_FACTORS_H
#define SUBTOWER_MEASURES_FACTORS_H

#include "analysis/measures/measures.h"
#include "protocols/store/store.h"

#define FACTOR_SIZE "size"

enum { NO_LEVEL = -1, FACTOR_MOST_LEVELS = 500 };

/* One value or, for a number that has many, a third of the range. */
typedef struct {
    const char *value; /* the least in the range; empty for the rows that have none */
    const char *up_to; /* the greatest; null for one value */
} FactorLevel;

typedef struct {
    const char *name;
    FactorLevel *levels;
    size_t level_count;
    bool by_move; /* it varies within some trial */
    int *codes;   /* see factor_codes */
} StudyFactor;

typedef struct Factors Factors;

/* Reads the protocols of the cohort's subjects, but not those that have changed since the fits. */
Factors *factors_load(Store *store, const Cohort *cohort, Error *error);
void factors_free(Factors *factors);

/* The stored columns in order, with `condition` first, and then the others. Null at the end. */
const StudyFactor *factors_at(const Factors *factors, size_t index);

/* A name's case does not matter. The error lists the columns that there are. */
const StudyFactor *factors_find(const Factors *factors, const char *name, Error *error);

/* Whether the protocols hold the factor, as opposed to its being worked out from them. */
bool factor_is_stored(const Factors *factors, const StudyFactor *factor);

/* The name of a stored column or `size`, other than these two, in which trials differ but never
 * within one of the few levels of `by`; or null. `within` may be null. */
const char *factors_find_confound(const Factors *factors, const StudyFactor *by,
                                  const StudyFactor *within);

/* The level of the whole trial, or NO_LEVEL if its moves differ, followed by that of each move.
 * Null if the subject's protocol was not read. */
const int *factor_codes(const Factors *factors, const StudyFactor *factor,
                        const SubjectFit *subject, const ReplayTrial *trial);

#endif
