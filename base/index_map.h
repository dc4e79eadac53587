/* A side table from the indices of a pool to non-zero numbers, for a job that must remember
 * something about the few records that it visits. Looking up is one load, and clearing costs only
 * as much as was set. A zeroed map is empty. */
#ifndef SUBTOWER_BASE_INDEX_MAP_H
#define SUBTOWER_BASE_INDEX_MAP_H

#include "base/array.h"

#include <string.h>

typedef struct {
    IndexList values; /* by key; all of its capacity is in use */
    IndexList keys;   /* that have a value, in the order in which they got it */
} IndexMap;

/* Returns 0 if the key has no value. */
static inline uint32_t index_map_get(const IndexMap *map, uint32_t key) {
    return key < map->values.capacity ? map->values.items[key] : 0;
}

static inline void index_map_set(IndexMap *map, uint32_t key, uint32_t value) {
    assert(value);
    size_t had = map->values.capacity;
    if (UNLIKELY(key >= had)) {
        ARRAY_RESERVE(map->values, (size_t)key + 1);
        memset(map->values.items + had, 0, (map->values.capacity - had) * sizeof(uint32_t));
    }
    if (!map->values.items[key]) {
        ARRAY_PUSH(map->keys, key);
    }
    map->values.items[key] = value;
}

static inline void index_map_clear(IndexMap *map) {
    for (size_t i = 0; i < map->keys.count; i++) {
        map->values.items[map->keys.items[i]] = 0;
    }
    map->keys.count = 0;
}

static inline void index_map_free(IndexMap *map) {
    ARRAY_FREE(map->values);
    ARRAY_FREE(map->keys);
}

#endif
