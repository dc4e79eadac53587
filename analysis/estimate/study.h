/* Estimates a lineup of models alike on a store's people, and compares them. */
#ifndef SUBTOWER_ESTIMATE_STUDY_H
#define SUBTOWER_ESTIMATE_STUDY_H

#include "analysis/estimate/stored.h"
#include "analysis/fit/lineup.h"
#include "analysis/sweep/results.h"

/* A store's subjects, with their protocols in memory. A zeroed one is empty. */
typedef struct {
    SubjectList subjects;
    ARRAY(Protocol) protocols;
} LoadedPeople;

/* Loads those named, or all if there are no names. Free them even after a failure, and before the
 * store is closed. */
bool people_load(Store *store, const char *const *names, size_t count, LoadedPeople *people,
                 Error *error);
void people_free(LoadedPeople *people);

typedef struct {
    Lineup *lineup;
    const char *const *assignments; /* "NAME=VALUE", which may name a response term */
    size_t assignment_count;
    EstimateRequest request; /* but for its predictor, people and `held` */
    const LoadedPeople *people, *test_people;
    Store *store; /* gets the finished estimates; may be null */
    Store *parts; /* keeps parts as they finish; may be null */
    Shard shard;  /* {1, 1} for the whole */
} EstimateStudy;

/* Makes the assignments, and checks the names of what is free. */
bool study_apply_settings(const EstimateStudy *study, Error *error);

/* The request for one model of the lineup; without people, if the study has none. */
EstimateRequest study_request_for(const EstimateStudy *study, size_t model);

/* What several models are all to be fitted to, given one more model's own choice. */
EstimateOf estimate_common_target(const EstimateRequest *request, EstimateOf so_far,
                                  EstimateOf next);

typedef struct {
    ARRAY(ModelEstimate) estimates; /* in the order of the lineup */
    bool whole;
    cJSON *json;  /* "models" and, with several, "comparison"; null unless whole */
    Text options; /* those of `subtower estimate` that ask for the same again */
} StudyEstimates;

/* Parts are dropped from `parts` once their estimate is in the same store. Free the results even
 * after a failure. */
bool study_estimate(const EstimateStudy *study, StudyEstimates *results, Error *error);
void study_estimates_free(StudyEstimates *results);

#endif
