#include "base/heap.h"

static void put(Heap *heap, size_t at, Ranked entry) {
    heap->entries.items[at] = entry;
    if (heap->positions.count) {
        heap->positions.items[entry.item] = (uint32_t)at + 1;
    }
}

/* Puts the entry in the hole at `at`, or as far above or below it as it belongs. */
static void sift(Heap *heap, size_t at, Ranked entry) {
    const Ranked *entries = heap->entries.items;
    for (; at > 0 && ranks_above(entry, entries[(at - 1) / 2]); at = (at - 1) / 2) {
        put(heap, at, entries[(at - 1) / 2]);
    }
    for (size_t child; (child = 2 * at + 1) < heap->entries.count; at = child) {
        child += child + 1 < heap->entries.count && ranks_above(entries[child + 1], entries[child]);
        if (!ranks_above(entries[child], entry)) {
            break;
        }
        put(heap, at, entries[child]);
    }
    put(heap, at, entry);
}

void heap_push(Heap *heap, Ranked entry) {
    ARRAY_PUSH(heap->entries, entry);
    sift(heap, heap->entries.count - 1, entry);
}

void heap_set(Heap *heap, Ranked entry) {
    while (heap->positions.count <= entry.item) {
        ARRAY_PUSH(heap->positions, 0);
    }
    uint32_t position = heap->positions.items[entry.item];
    if (position) {
        sift(heap, position - 1, entry);
    } else {
        heap_push(heap, entry);
    }
}

Ranked heap_pop(Heap *heap) {
    Ranked top = heap->entries.items[0];
    Ranked last = ARRAY_POP(heap->entries);
    if (heap->positions.count) {
        heap->positions.items[top.item] = 0;
    }
    if (heap->entries.count) {
        sift(heap, 0, last);
    }
    return top;
}

void heap_clear(Heap *heap) {
    heap->entries.count = heap->positions.count = 0;
}

void heap_unshare(Heap *heap) {
    ARRAY_UNSHARE(heap->entries);
    ARRAY_UNSHARE(heap->positions);
}

void heap_free(Heap *heap) {
    ARRAY_FREE(heap->entries);
    ARRAY_FREE(heap->positions);
}

size_t heap_bytes(const Heap *heap) {
    return heap->entries.count * sizeof(Ranked) + heap->positions.count * sizeof(uint32_t);
}
