/* Whole files in and out, with errors that name the path and the cause. */
#ifndef SUBTOWER_BASE_FILE_H
#define SUBTOWER_BASE_FILE_H

#include "base/error.h"

/* Appends the file's bytes to `out`; the path "-" is standard input.
 * A file longer than `limit_bytes` is refused. */
bool file_read(const char *path, size_t limit_bytes, Text *out, Error *error);

/* Creates or overwrites a file. */
bool file_write(const char *path, const void *bytes, size_t length, Error *error);

/* Whether both paths exist and lead to one file. */
bool file_is_same(const char *first, const char *second);

#endif
