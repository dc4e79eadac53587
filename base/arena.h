/* Memory that is released all at once: parse trees, reports. A zeroed Arena is ready for use. */
#ifndef SUBTOWER_BASE_ARENA_H
#define SUBTOWER_BASE_ARENA_H

#include "base/alloc.h"
#include "base/text.h"

#include <stdbool.h>

typedef struct {
    struct ArenaBlock *newest;
    size_t used;
    /* Past its first megabytes it lives in temporary files, for data that may outgrow memory. If
     * no file can be had, it stays in memory. */
    bool spills;
} Arena;

/* Returns zeroed memory, aligned for any type. */
ALLOCATES void *arena_alloc(Arena *arena, size_t count, size_t size);
ALLOCATES void *arena_copy(Arena *arena, const void *block, size_t bytes);
ALLOCATES char *arena_substring(Arena *arena, const char *start, size_t length);
ALLOCATES char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* Moves the text into the arena, and leaves it empty. */
ALLOCATES char *arena_take_text(Arena *arena, Text *text);

/* Copies a string; null gives null. */
char *arena_string(Arena *arena, const char *string);

/* Gives back the memory that the spilled part takes, until it is next read. Nothing changes. */
void arena_rest(const Arena *arena);

/* Drops the contents but keeps one block for reuse. */
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

#define ARENA_NEW(arena, type) ((type *)arena_alloc(arena, 1, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc(arena, count, sizeof(type)))

#endif
