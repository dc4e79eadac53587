/* Files compiled into the program by cmake/Embed.cmake, so that it runs from anywhere.
 * A set of them is an array, sorted by path, that ends with a null path. */
#ifndef SUBTOWER_BASE_EMBEDDED_H
#define SUBTOWER_BASE_EMBEDDED_H

#include <stddef.h>
#include <string.h>

typedef struct {
    const char *path;  /* relative to the embedded folder */
    const char *bytes; /* followed by a zero byte */
    size_t length;
} EmbeddedFile;

/* Returns null if the set has no such file. */
static inline const EmbeddedFile *embedded_find(const EmbeddedFile *files, const char *path) {
    for (; files->path; files++) {
        if (strcmp(files->path, path) == 0) {
            return files;
        }
    }
    return NULL;
}

#endif
