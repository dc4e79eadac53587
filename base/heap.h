/* A priority queue of indices, greatest first. A zeroed heap is empty. */
#ifndef SUBTOWER_BASE_HEAP_H
#define SUBTOWER_BASE_HEAP_H

#include "base/array.h"

#include <stdbool.h>

typedef struct {
    double key;
    uint32_t tie; /* of equal keys, the greater comes first */
    uint32_t item;
} Ranked;

typedef struct {
    ARRAY(Ranked) entries; /* none is above its parent; the children of n are 2n + 1 and 2n + 2 */
    IndexList positions;   /* by item, from 1; only in a heap that is filled by heap_set */
} Heap;

static inline bool ranks_above(Ranked a, Ranked b) {
    return a.key > b.key || (a.key == b.key && a.tie > b.tie);
}

void heap_push(Heap *heap, Ranked entry);

/* Adds the item, or moves it if it is there. A heap is filled by this or by heap_push, not both. */
void heap_set(Heap *heap, Ranked entry);

/* The heap must not be empty. */
Ranked heap_pop(Heap *heap);

void heap_clear(Heap *heap);
void heap_unshare(Heap *heap);
void heap_free(Heap *heap);
size_t heap_bytes(const Heap *heap);

#endif
