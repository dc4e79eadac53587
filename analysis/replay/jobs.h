/* Runs numbered jobs on several threads and hands their results back in order, so that what a
 * program stores or prints does not depend on the number of threads. Only a few jobs for each
 * thread exist at a time, so memory does not grow with their number. */
#ifndef SUBTOWER_ANALYSIS_JOBS_H
#define SUBTOWER_ANALYSIS_JOBS_H

#include "base/error.h"

#include <stddef.h>

enum { JOBS_MOST_THREADS = 1024 };

typedef struct {
    size_t count;
    int threads;      /* 0 for one on every core; with 1, no thread is started */
    size_t job_bytes; /* each job gets this much zeroed memory, which the callbacks share */
    void *context;

    /* On the calling thread, in order: loads what job `index` needs. May be null. */
    bool (*prepare)(void *context, size_t index, void *job, Error *error);

    /* On any thread. It may change only its own job. */
    bool (*work)(const void *context, size_t index, void *job, Error *error);

    /* On the calling thread, in order: takes the result. This is the place to report progress.
     * May be null. */
    bool (*collect)(void *context, size_t index, void *job, Error *error);

    /* On the calling thread, once for every job that was begun, whatever became of it.
     * May be null. */
    void (*release)(void *job);

    /* On the calling thread, whenever it has collected all that it can for now: the place to
     * commit several results at once. May be null. */
    bool (*settle)(void *context, Error *error);

    /* Collect each job as soon as it is done, instead of in order, and even after a failure. */
    bool any_order;
} Jobs;

/* Stops at the first job, in order, for which a callback fails, and gives that error. */
bool jobs_run(const Jobs *jobs, Error *error);

#endif
