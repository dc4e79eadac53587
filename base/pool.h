/* Typed pools of records named by 32-bit indices, so that a whole structure is cloned by copying
 * blocks. Index 0 is a sentinel that stands for none. A free record's first four bytes link the
 * free list. Taking a record may move the pool: hold indices, not pointers, across POOL_TAKE. */
#ifndef SUBTOWER_BASE_POOL_H
#define SUBTOWER_BASE_POOL_H

#include "base/alloc.h"
#include "base/attributes.h"

#include <assert.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    uint32_t end; /* one past the highest index ever taken */
    uint32_t capacity, first_free, live;
} PoolUse;

#define POOL(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        PoolUse use;                                                                               \
    }

ALLOCATES void *pool_grow(void *items, PoolUse *use, size_t size);

static inline uint32_t pool_take(void *items, PoolUse *use, size_t size) {
    uint32_t index = use->first_free;
    use->live++;
    if (!index) {
        return use->end++;
    }
    use->first_free = *(uint32_t *)((char *)items + index * size);
    assert(use->first_free < use->end); /* or a free record was written to */
    return index;
}

static inline void pool_give(void *items, PoolUse *use, size_t size, uint32_t index) {
    assert(index > 0 && index < use->end && index != use->first_free && use->live > 0);
    *(uint32_t *)((char *)items + index * size) = use->first_free;
    use->first_free = index;
    use->live--;
}

/* The address of a record, which may be the sentinel or a free one. */
#define POOL_AT(pool, index) (assert((index) < (pool).use.end), &(pool).items[index])

#define POOL_GROW(pool)                                                                            \
    ((void)((pool).items = pool_grow((pool).items, &(pool).use, sizeof *(pool).items)))

/* Makes a pool, zeroed or in use, empty but for its sentinel. It keeps its memory. */
#define POOL_EMPTY(pool)                                                                           \
    ((pool).items ? (void)0 : POOL_GROW(pool), memset((pool).items, 0, sizeof *(pool).items),      \
     (void)((pool).use = (PoolUse){.end = 1, .capacity = (pool).use.capacity}))

/* Returns the index of a record whose contents are undefined. */
#define POOL_TAKE(pool)                                                                            \
    (UNLIKELY((pool).use.live + 1 == (pool).use.capacity) ? POOL_GROW(pool) : (void)0,             \
     pool_take((pool).items, &(pool).use, sizeof *(pool).items))

#define POOL_GIVE(pool, index) pool_give((pool).items, &(pool).use, sizeof *(pool).items, index)
#define POOL_BYTES(pool) ((size_t)(pool).use.end * sizeof *(pool).items)
#define POOL_FREE(pool) (free((pool).items), (pool).items = NULL, (void)((pool).use = (PoolUse){0}))

/* After the struct holding `pool` has been copied, gives the copy its own records. */
#define POOL_UNSHARE(pool)                                                                         \
    ((pool).items = alloc_copy((pool).items, POOL_BYTES(pool)),                                    \
     (void)((pool).use.capacity = (pool).use.end))

#endif
