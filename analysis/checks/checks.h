/* The checks by simulation of a cohort's rule models. The first is run again, several times in each
 * subject's place. The others are judged by the one free run that their fits hold. */
#ifndef SUBTOWER_CHECKS_CHECKS_H
#define SUBTOWER_CHECKS_CHECKS_H

#include "analysis/checks/bands.h"
#include "analysis/measures/measures.h"
#include "analysis/simulate/simulate.h"
#include "protocols/store/store.h"

typedef struct {
    const int *replications;  /* null for as many as the study's size calls for; 0 for none */
    const WhoseValues *whose; /* of the model's stored estimate; null for the fit's own settings */
    double assumed_limit;     /* a multiple of the optimum at which to stop the models, or 0 */
    uint64_t seed;
    int threads;
    const Progress *progress; /* counts subjects; may be null */
} CheckOptions;

typedef struct {
    Checks *models; /* one for each rule model, in the cohort's order */
    size_t model_count;
    const char *why_not_simulated; /* null unless the first could not be run again */
    Arena arena;
} CohortChecks;

/* Free the checks even after a failure. */
bool cohort_check(Store *store, const Cohort *cohort, const CheckOptions *options,
                  CohortChecks *checks, Error *error);
void cohort_checks_free(CohortChecks *checks);

#endif
