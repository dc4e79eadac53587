#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <string.h>

enum { FIRST_BLOCK_BYTES = 1024, LARGEST_DOUBLED_BYTES = 1 << 20 };

struct ArenaBlock {
    struct ArenaBlock *older;
    size_t capacity;
    alignas(max_align_t) char bytes[];
};

static void add_block(Arena *arena, size_t needed) {
    size_t capacity = arena->newest ? arena->newest->capacity * 2 : FIRST_BLOCK_BYTES;
    capacity = capacity > LARGEST_DOUBLED_BYTES ? LARGEST_DOUBLED_BYTES : capacity;
    capacity = capacity < needed ? needed : capacity;
    struct ArenaBlock *block = alloc_resize(NULL, sizeof *block + capacity, 1);
    block->older = arena->newest;
    block->capacity = capacity;
    arena->newest = block;
    arena->used = 0;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2) {
        bytes = SIZE_MAX / 2; /* fails in the allocator, like any other impossible request */
    }
    bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->newest || bytes > arena->newest->capacity - arena->used) {
        add_block(arena, bytes);
    }
    void *memory = arena->newest->bytes + arena->used;
    arena->used += bytes;
    return memset(memory, 0, bytes);
}

void *arena_copy(Arena *arena, const void *block, size_t bytes) {
    void *copy = arena_alloc(arena, bytes, 1);
    return bytes ? memcpy(copy, block, bytes) : copy;
}

char *arena_substring(Arena *arena, const char *start, size_t length) {
    char *copy = arena_alloc(arena, length + 1, 1);
    return length ? memcpy(copy, start, length) : copy;
}

char *arena_string(Arena *arena, const char *string) {
    return string ? arena_substring(arena, string, strlen(string)) : NULL;
}

char *arena_take_text(Arena *arena, Text *text) {
    char *kept = arena_substring(arena, text_string(text), text->length);
    text_free(text);
    return kept;
}

char *arena_format(Arena *arena, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&text, format, arguments);
    va_end(arguments);
    char *string = arena_substring(arena, text.bytes, text.length);
    text_free(&text);
    return string;
}

static void free_blocks(struct ArenaBlock *block) {
    while (block) {
        struct ArenaBlock *older = block->older;
        free(block);
        block = older;
    }
}

void arena_reset(Arena *arena) {
    if (arena->newest) {
        free_blocks(arena->newest->older);
        arena->newest->older = NULL;
    }
    arena->used = 0;
}

void arena_free(Arena *arena) {
    free_blocks(arena->newest);
    *arena = (Arena){0};
}
