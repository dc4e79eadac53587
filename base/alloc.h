/* Allocation that cannot fail: out of memory aborts here and nowhere else.
 * Everything returned is released with free(). */
#ifndef SUBTOWER_BASE_ALLOC_H
#define SUBTOWER_BASE_ALLOC_H

#include <stddef.h>
#include <stdlib.h>

#define ALLOCATES __attribute__((returns_nonnull, warn_unused_result))

ALLOCATES void *alloc_zeroed(size_t count, size_t size);
ALLOCATES void *alloc_resize(void *block, size_t count, size_t size);
ALLOCATES void *alloc_copy(const void *block, size_t bytes);
ALLOCATES char *alloc_substring(const char *start, size_t length);

/* Copies a string; null gives null. */
char *alloc_string(const char *string);

#define NEW(type) ((type *)alloc_zeroed(1, sizeof(type)))
#define NEW_ARRAY(type, count) ((type *)alloc_zeroed(count, sizeof(type)))

#endif
