/* Gradual chunking: how often each chunk that is not yet learned would
 * have been built. A chunk is known by its fingerprint. A zeroed table is empty. */
#ifndef SUBTOWER_LEARN_CONFIDENCE_H
#define SUBTOWER_LEARN_CONFIDENCE_H

#include "base/array.h"
#include "base/buckets.h"

typedef struct {
    uint64_t fingerprint;
    uint32_t count;
    uint32_t next_in_bucket; /* from 1 */
} Confidence;

typedef struct {
    ARRAY(Confidence) entries;
    Buckets buckets;
} ConfidenceTable;

/* The chunk's count, which starts at 0. The pointer lasts until the next call. */
uint32_t *confidence_in(ConfidenceTable *table, uint64_t fingerprint);

void confidence_unshare(ConfidenceTable *table);

/* Leaves it empty. */
void confidence_free(ConfidenceTable *table);

#endif
