/* Growable arrays of any type. A zeroed array is empty and ready for use.
 * Growth moves the items, so hold an index, not a pointer, across a push.
 * The macros evaluate the array more than once. */
#ifndef SUBTOWER_BASE_ARRAY_H
#define SUBTOWER_BASE_ARRAY_H

#include "base/alloc.h"
#include "base/attributes.h"

#include <assert.h>
#include <stdint.h>

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

typedef ARRAY(uint32_t) IndexList;

/* Least first. */
void index_list_sort(IndexList *list);

/* Returns `items` with room for at least `needed`, and updates `capacity`. */
ALLOCATES void *array_grow(void *items, size_t *capacity, size_t needed, size_t size);

#define ARRAY_RESERVE(array, needed)                                                               \
    (UNLIKELY((needed) > (array).capacity)                                                         \
         ? (void)((array).items =                                                                  \
                      array_grow((array).items, &(array).capacity, needed, sizeof *(array).items)) \
         : (void)0)

/* The value must not itself push onto the same array. */
#define ARRAY_PUSH(array, ...)                                                                     \
    do {                                                                                           \
        ARRAY_RESERVE(array, (array).count + 1);                                                   \
        (array).items[(array).count] = (__VA_ARGS__);                                              \
        (array).count++;                                                                           \
    } while (0)

#define ARRAY_POP(array) ((array).items[assert((array).count), --(array).count])
#define ARRAY_LAST(array) ((array).items[assert((array).count), (array).count - 1])
#define ARRAY_FREE(array)                                                                          \
    (free((array).items), (array).items = NULL, (void)((array).count = (array).capacity = 0))

/* After the struct holding `array` has been copied, gives the copy its own items. */
#define ARRAY_UNSHARE(array)                                                                       \
    ((array).items =                                                                               \
         (array).count ? alloc_copy((array).items, (array).count * sizeof *(array).items) : NULL,  \
     (void)((array).capacity = (array).count))

#endif
