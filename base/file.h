/* Files in and out, with errors that name the path and the cause.
 *
 * A file that is written appears whole or not at all: after a full disk, a failed job or a kill,
 * what was there before is still there. Its permissions are kept, and a symbolic link is followed.
 * A pipe, a device or an open descriptor (/dev/stdout) cannot be replaced, and is written to.
 * The path "-" is standard input or output. */
#ifndef SUBTOWER_BASE_FILE_H
#define SUBTOWER_BASE_FILE_H

#include "base/error.h"

#include <stdio.h>

/* Appends the file's bytes to `out`. A file longer than `limit_bytes` is refused.
 * Never read a database so: closing any descriptor of it cancels the process's SQLite locks. */
bool file_read(const char *path, size_t limit_bytes, Text *out, Error *error);

/* The same for rules and settings, which Windows may have saved as UTF-16: `out` gets UTF-8. */
bool file_read_text(const char *path, size_t limit_bytes, Text *out, Error *error);

bool file_write(const char *path, const void *bytes, size_t length, Error *error);

/* A file that is written piece by piece. */
typedef struct {
    FILE *stream;
    const char *path; /* borrowed */
    bool is_draft;    /* the stream is a nameless file, which closing puts in place */
} OutputFile;

/* Fails at once if the path cannot be written. */
bool output_file_open(OutputFile *file, const char *path, Error *error);

/* The same, but even a pipe is given nothing until the end. */
bool output_file_open_draft(OutputFile *file, const char *path, Error *error);

/* Puts the file in place. If it is not `complete`, drops it, leaves `error` alone and returns
 * false. Accepts a file that is zeroed or failed to open. */
bool output_file_close(OutputFile *file, bool complete, Error *error);

/* Flushes the stream, and fails if any write to it did. */
bool stream_finish(FILE *stream, const char *name, Error *error);

/* Fails, naming the folder and the cause, if no file can be made at `path`. */
bool file_check_folder(const char *path, Error *error);

/* Whether both paths exist and lead to one file. */
bool file_is_same(const char *first, const char *second);

#endif
