#include "base/alloc.h"

#include <stdio.h>
#include <string.h>

static void *checked(void *block) {
    if (!block) {
        fputs("subtower: out of memory\n", stderr);
        abort();
    }
    return block;
}

void *alloc_zeroed(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *alloc_resize(void *block, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes)) {
        return checked(NULL);
    }
    return checked(realloc(block, bytes ? bytes : 1));
}

void *alloc_copy(const void *block, size_t bytes) {
    void *copy = alloc_resize(NULL, bytes, 1);
    if (bytes) {
        memcpy(copy, block, bytes);
    }
    return copy;
}

char *alloc_substring(const char *start, size_t length) {
    char *copy = alloc_resize(NULL, length + 1, 1);
    if (length) {
        memcpy(copy, start, length);
    }
    copy[length] = '\0';
    return copy;
}

char *alloc_string(const char *string) {
    return string ? alloc_substring(string, strlen(string)) : NULL;
}
