/* How a long job tells its caller how far it is, and learns that it should stop. */
#ifndef SUBTOWER_BASE_PROGRESS_H
#define SUBTOWER_BASE_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    /* `total` is 0 if unknown. Returns false to ask the job to stop.
     * A job calls it from one thread at a time. */
    bool (*report)(void *context, uint64_t done, uint64_t total);
    void *context;
} Progress;

/* Returns whether to go on. `progress` may be null. */
static inline bool progress_report(const Progress *progress, uint64_t done, uint64_t total) {
    return !progress || !progress->report || progress->report(progress->context, done, total);
}

#endif
