#include "base/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static bool refused(const char *path, Error *error) {
    return error_set(error, ERROR_SYSTEM, "cannot read %s: %s", path, strerror(errno));
}

static bool read_stream(FILE *file, const char *path, size_t limit_bytes, Text *out, Error *error) {
    struct stat status;
    bool too_long = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) &&
                    (size_t)status.st_size > limit_bytes;
    char block[1 << 15];
    size_t total = 0;
    size_t length = 0;
    text_add(out, "");
    while (!too_long && (length = fread(block, 1, sizeof block, file)) > 0) {
        text_add_bytes(out, block, length);
        total += length;
        too_long = total > limit_bytes;
    }
    if (too_long) {
        return error_set(error, ERROR_LIMIT, "%s is larger than the limit of %zu bytes", path,
                         limit_bytes);
    }
    return !ferror(file) || refused(path, error);
}

bool file_read(const char *path, size_t limit_bytes, Text *out, Error *error) {
    if (strcmp(path, "-") == 0) {
        return read_stream(stdin, "standard input", limit_bytes, out, error);
    }
    FILE *file = fopen(path, "rb");
    if (!file) {
        return refused(path, error);
    }
    bool read = read_stream(file, path, limit_bytes, out, error);
    fclose(file);
    return read;
}

bool file_is_same(const char *first, const char *second) {
    struct stat one, other;
    return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}
