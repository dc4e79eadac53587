/* A sweep's tables in a store. Every row is a function of the sweep's identity and of its key, so
 * results may be written in any order, by any process, and put together later. */
#ifndef SUBTOWER_SWEEP_RESULTS_H
#define SUBTOWER_SWEEP_RESULTS_H

#include "analysis/sweep/plan.h"

enum { SWEEP_MOST_SHARDS = 100000 };

/* Shard `number` of `count`, from 1, has every count-th cell. The whole is shard 1 of 1. */
typedef struct {
    int number, count;
} Shard;

/* Reads "I/N". */
bool shard_parse(const char *text, Shard *shard, Error *error);

/* `found` says whether the store holds a sweep. */
bool results_hash_data(Store *results, Sha256 *hash, Error *error);
bool results_read_identity(Store *results, SweepIdentity *identity, bool *found, Error *error);

/* Null if they are the same; otherwise a phrase such as "other data". */
const char *identity_difference(const SweepIdentity *one, const SweepIdentity *other);

/* Describes the sweep in a store that has none. Refuses one that holds another sweep or, unless
 * the whole is asked for, another shard. */
bool results_claim(Store *results, const SweepPlan *plan, Shard shard, Error *error);

typedef struct {
    size_t cell, replicate; /* from 0 */
} RunKey;

/* Call these within a transaction. A run that is there already stays as it is. */
bool results_add_run(Store *results, const SweepPlan *plan, RunKey run, const Replay *replay,
                     const Outcomes *outcomes, Error *error);
bool results_add_failure(Store *results, const SweepPlan *plan, RunKey run, const Error *failure,
                         Error *error);
bool results_finish_shard(Store *results, Shard shard, Error *error);

/* For each stored run of the cell, sets done[replicate] and, to the spec's target measure or NaN,
 * values[replicate]. Both have room for the most seeds. */
bool results_read_cell(Store *results, const SweepPlan *plan, size_t cell, bool *done,
                       double *values, Error *error);

/* Adds what keeps the results from being whole, such as "shards 2 and 5-7 of 8 are missing or
 * unfinished"; nothing if they are whole. */
bool results_describe_gaps(Store *results, Text *out, Error *error);

/* Parents first; the list ends with null. */
extern const char *const SWEEP_TABLE_NAMES[];

/* Takes the sweep out of the store, inside a transaction. Fails if there is none. */
bool results_remove(Store *results, Error *error);

/* Counts the sweep's subjects whose protocols have since been changed in `study`, or removed from
 * it. It is 0 if the study has none of them, and so is some other study. */
bool results_count_stale(Store *results, Store *study, size_t *stale, Error *error);

#endif
