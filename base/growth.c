/* What pools and arrays do out of line. */
#include "base/pool.h"

#include "base/array.h"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define __SANITIZE_ADDRESS__ 1
#endif
#endif

/* Under AddressSanitizer pools grow in small steps, and so move often, to expose any pointer
 * that is held across an allocation. */
static uint32_t next_capacity(uint32_t capacity) {
#ifdef __SANITIZE_ADDRESS__
    return capacity + capacity / 64 + 2;
#else
    return capacity < 32 ? 64 : capacity + capacity / 2;
#endif
}

void *pool_grow(void *items, PoolUse *use, size_t size) {
    use->capacity = next_capacity(use->capacity);
    return alloc_resize(items, use->capacity, size);
}

void *array_grow(void *items, size_t *capacity, size_t needed, size_t size) {
    size_t grown = *capacity < 4 ? 8 : *capacity * 2;
    *capacity = grown < needed ? needed : grown;
    return alloc_resize(items, *capacity, size);
}

static int compare_indices(const void *first, const void *second) {
    uint32_t a = *(const uint32_t *)first;
    uint32_t b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

void index_list_sort(IndexList *list) {
    if (list->count > 1) {
        qsort(list->items, list->count, sizeof *list->items, compare_indices);
    }
}
