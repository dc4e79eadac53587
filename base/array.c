#include "base/array.h"

void *array_grow(void *items, size_t *capacity, size_t needed, size_t size) {
    size_t grown = *capacity < 4 ? 8 : *capacity * 2;
    *capacity = grown < needed ? needed : grown;
    return alloc_resize(items, *capacity, size);
}
