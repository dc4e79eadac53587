/* Holds the codes of think-aloud segments against a fit's signs, move by move.
 *
 * Only moves before which something was said count, since silence does not show that a goal was
 * absent; and only subjects whose speech has been coded. People speak of goals most before a
 * trial's first move, where any model has them too, so first moves are a stratum of their own. */
#ifndef SUBTOWER_ANALYSIS_ALOUD_CODES_H
#define SUBTOWER_ANALYSIS_ALOUD_CODES_H

#include "analysis/aloud/signs.h"
#include "analysis/fit/fit.h"
#include "analysis/stats/agreement.h"
#include "protocols/store/store.h"

typedef struct {
    const Sign *signs; /* those of one code are alternatives */
    size_t sign_count;
    const char *task; /* only trials of this spec count, and only real or only simulated subjects */
    bool simulated;
    uint64_t seed;
} CodeRequest;

typedef struct {
    const char *code;
    Agreement agreement; /* `first` is the code and `second` the sign */
    Quantity p_holm;     /* adjusted for the other codes */
} CodeAgreement;

typedef struct {
    ARRAY(CodeAgreement) codes; /* in the order in which the signs first name them */
    size_t subject_count;
} CodeAgreements;

/* The list of codes is to be freed even after a failure. */
bool codes_compare(Store *store, const Fit *fit, const CodeRequest *request, CodeAgreements *result,
                   Error *error);

#endif
