#define _DEFAULT_SOURCE /* NOLINT: for madvise, whose POSIX twin does nothing on Linux */
#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { FIRST_BLOCK_BYTES = 1024, LARGEST_DOUBLED_BYTES = 1 << 20, SPILLED_BYTES = 4 << 20 };

struct ArenaBlock {
    struct ArenaBlock *older;
    size_t capacity;
    bool spilled;
    alignas(max_align_t) char bytes[];
};

/* The file is written out in full first, since a full disk would otherwise show only as a signal
 * when the memory is used. Returns null if it fails. */
static struct ArenaBlock *map_block(size_t bytes) {
    static const char ZEROS[1 << 16] = {0};
    const char *folder = getenv("TMPDIR");
    char *path = string_format("%s/subtower-XXXXXX", folder && *folder ? folder : "/tmp");
    int file = mkstemp(path);
    bool ready = file >= 0 && unlink(path) == 0;
    free(path);
    for (size_t done = 0; ready && done < bytes; done += sizeof ZEROS) {
        ready = write(file, ZEROS, sizeof ZEROS) == (ssize_t)sizeof ZEROS;
    }
    void *block =
        ready ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
    if (file >= 0) {
        close(file);
    }
    return block == MAP_FAILED ? NULL : block;
}

static void add_block(Arena *arena, size_t needed) {
    size_t capacity = arena->newest ? arena->newest->capacity * 2 : FIRST_BLOCK_BYTES;
    bool spills = arena->spills && capacity > LARGEST_DOUBLED_BYTES;
    capacity = spills                             ? SPILLED_BYTES - sizeof(struct ArenaBlock)
               : capacity > LARGEST_DOUBLED_BYTES ? LARGEST_DOUBLED_BYTES
                                                  : capacity;
    capacity = capacity < needed ? needed : capacity;
    struct ArenaBlock *mapped = spills ? map_block(sizeof *mapped + capacity) : NULL;
    struct ArenaBlock *block = mapped ? mapped : alloc_resize(NULL, sizeof *block + capacity, 1);
    block->spilled = mapped != NULL;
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
        if (block->spilled) {
            munmap(block, sizeof *block + block->capacity);
        } else {
            free(block);
        }
        block = older;
    }
}

void arena_rest(const Arena *arena) {
    for (struct ArenaBlock *block = arena->newest, *older = NULL; block; block = older) {
        older = block->older;
        if (block->spilled) {
            madvise(block, sizeof *block + block->capacity, MADV_DONTNEED);
        }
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
