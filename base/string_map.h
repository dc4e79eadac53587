/* A hash table from strings to numbers, usually indices into an array.
 * It copies its keys. A zeroed map is empty and ready for use. */
#ifndef SUBTOWER_BASE_STRING_MAP_H
#define SUBTOWER_BASE_STRING_MAP_H

#include "base/arena.h"

#include <stdbool.h>

typedef struct {
    struct StringMapEntry *entries;
    size_t count, capacity;
    Arena keys;
} StringMap;

/* Returns whether the key is present and, if so and `value` is not null, stores its value. */
bool string_map_get(const StringMap *map, const char *key, size_t *value);
void string_map_put(StringMap *map, const char *key, size_t value);
void string_map_free(StringMap *map);

#endif
