/* The heads of a chained hash table whose entries are pool records. Each record carries its own
 * link, and its owner does the chaining; this keeps look-ups free of indirect calls. */
#ifndef SUBTOWER_BASE_BUCKETS_H
#define SUBTOWER_BASE_BUCKETS_H

#include "base/alloc.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    uint32_t *heads;
    uint32_t count, shift;
} Buckets;

/* Multiplicative hashing: the high bits are the good ones. */
static inline uint64_t hash_words(uint32_t a, uint32_t b, uint32_t c) {
    return (((uint64_t)a << 32 | b) + c * 0xD6E8FEB86659FD93U) * 0x9E3779B97F4A7C15U;
}

static inline uint32_t *buckets_head(const Buckets *buckets, uint64_t hash) {
    return &buckets->heads[hash >> buckets->shift];
}

static inline bool buckets_crowded(const Buckets *buckets, uint32_t entries) {
    return entries > buckets->count / 2;
}

/* Empties the table, and makes sure that it is not crowded by `entries`. */
static inline void buckets_clear(Buckets *buckets, uint32_t entries) {
    if (buckets->heads && !buckets_crowded(buckets, entries)) {
        memset(buckets->heads, 0, buckets->count * sizeof *buckets->heads);
        return;
    }
    uint32_t bits = 6;
    while ((1U << (bits - 1)) < entries) {
        bits++;
    }
    free(buckets->heads);
    *buckets = (Buckets){NEW_ARRAY(uint32_t, 1U << bits), 1U << bits, 64 - bits};
}

static inline void buckets_unshare(Buckets *buckets) {
    buckets->heads = alloc_copy(buckets->heads, buckets->count * sizeof *buckets->heads);
}

static inline void buckets_free(Buckets *buckets) {
    free(buckets->heads);
    *buckets = (Buckets){0};
}

#endif
