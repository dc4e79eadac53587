#include "base/file.h"

#include "base/alloc.h"

#include <errno.h>
#include <iconv.h>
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

bool file_read_text(const char *path, size_t limit_bytes, Text *out, Error *error) {
    size_t start = out->length;
    if (!file_read(path, limit_bytes, out, error)) {
        return false;
    }
    char *wide = out->bytes + start;
    size_t left = out->length - start;
    if (left < 2 || (memcmp(wide, "\xFF\xFE", 2) != 0 && memcmp(wide, "\xFE\xFF", 2) != 0)) {
        return true;
    }
    size_t room = 2 * left;
    char *narrow = NEW_ARRAY(char, room);
    char *end = narrow;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    bool is_open = (intptr_t)converter != -1;
    bool converted = is_open && iconv(converter, &wide, &left, &end, &room) != (size_t)-1;
    if (is_open) {
        iconv_close(converter);
    }
    text_truncate(out, start);
    text_add_bytes(out, narrow, (size_t)(end - narrow));
    free(narrow);
    return converted || error_at(error, ERROR_INPUT, path, 0, 0,
                                 "this UTF-16 text is damaged; save it as UTF-8");
}

bool file_is_same(const char *first, const char *second) {
    struct stat one, other;
    return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}
