#include "base/string_map.h"

#include "base/hash.h"

#include <string.h>

struct StringMapEntry {
    const char *key;
    size_t value;
};

/* Returns the key's entry, or the empty one where it belongs. */
static struct StringMapEntry *probe(const StringMap *map, const char *key) {
    size_t mask = map->capacity - 1;
    size_t at = hash_bytes(key, strlen(key)) & mask;
    while (map->entries[at].key && strcmp(map->entries[at].key, key) != 0) {
        at = (at + 1) & mask;
    }
    return &map->entries[at];
}

static void grow(StringMap *map) {
    StringMap old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->entries = NEW_ARRAY(struct StringMapEntry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].key) {
            *probe(map, old.entries[i].key) = old.entries[i];
        }
    }
    free(old.entries);
}

bool string_map_get(const StringMap *map, const char *key, size_t *value) {
    const struct StringMapEntry *entry = map->count ? probe(map, key) : NULL;
    if (!entry || !entry->key) {
        return false;
    }
    if (value) {
        *value = entry->value;
    }
    return true;
}

void string_map_put(StringMap *map, const char *key, size_t value) {
    if (2 * map->count >= map->capacity) {
        grow(map);
    }
    struct StringMapEntry *entry = probe(map, key);
    if (!entry->key) {
        entry->key = arena_string(&map->keys, key);
        map->count++;
    }
    entry->value = value;
}

void string_map_free(StringMap *map) {
    free(map->entries);
    arena_free(&map->keys);
    *map = (StringMap){0};
}
