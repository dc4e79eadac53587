/* Estimates in a store: the finished ones, as their JSON, and the parts of those under way. */
#ifndef SUBTOWER_ESTIMATE_STORED_H
#define SUBTOWER_ESTIMATE_STORED_H

#include "analysis/estimate/estimate.h"
#include "base/random.h"
#include "protocols/store/store.h"

#include <cJSON.h>

/* ---- Finished estimates ---- */

typedef struct {
    const char *model;   /* the name under which it is fitted */
    const char *options; /* of `subtower estimate`, without the stores and the model */
    const Predictor *predictor;
    const SubjectList *subjects;
    const SubjectList *test_subjects; /* may be empty */
} EstimateSource;

/* Replaces the stored estimate of the same model and options. */
bool estimate_store(Store *store, const EstimateSource *source, const cJSON *estimate,
                    Error *error);

/* Removes a model's estimates or, given "all", every one, and adds their number to `*removed`. */
bool estimates_remove(Store *store, const char *model, size_t *removed, Error *error);

/* Returns an array of all of them, the newest first, or null. Each also has "options",
 * "rules_sha256" and "stale": whether a subject's protocol has changed since. */
cJSON *estimates_load(Store *store, Error *error);

/* The newest estimate that is not stale and is of these very rules, or null. */
const cJSON *estimates_find(const cJSON *estimates, const Predictor *predictor);

/* Gives the predictor the estimate's response terms, what it held, and the values that are common
 * to all groups. Call it before the model is shared. */
bool estimate_adopt(const cJSON *estimate, Predictor *predictor, Error *error);

/* The adopted predictor's settings with the estimates in them: the subject's own, if `subject` is
 * not null and has any, or else the group's. With `random` they are drawn from the population, if
 * there is one. `group` is a value of the column "by", and otherwise ignored. */
ParameterValues estimate_values(const cJSON *estimate, const Predictor *predictor,
                                const char *subject, const char *group, Random *random);

/* ---- Parts ---- */

typedef struct {
    Store *store;
    Sha256 job; /* of all on which the parts depend */
} PartStore;

PartStore part_store_for(Store *store, const EstimateSource *source);

/* The shard counts from 0. */
PartKeeper part_store_keeper(PartStore *parts, size_t shard, size_t shards);
bool part_store_clear(PartStore *parts, Error *error);

/* Whether the file is a store with parts in it. */
bool holds_estimate_parts(const char *path);

/* Copies the shards' parts into `out`, which is made if it is missing, and counts those that it
 * then has and those that their estimates need. */
bool estimate_parts_merge(const char *const *shards, size_t count, const char *out, size_t *present,
                          size_t *needed, Error *error);

#endif
