/* The one way to fail: return false or null, and fill the caller's Error. Libraries never print. */
#ifndef SUBTOWER_BASE_ERROR_H
#define SUBTOWER_BASE_ERROR_H

#include "base/text.h"

#include <stdbool.h>

typedef enum {
    ERROR_NONE,
    ERROR_INPUT,       /* a file or value is wrong */
    ERROR_USAGE,       /* the call is wrong: an unknown name, a missing option */
    ERROR_SYSTEM,      /* the operating system or a library refused */
    ERROR_LIMIT,       /* a stated limit was passed */
    ERROR_INTERRUPTED, /* the user asked to stop */
} ErrorKind;

/* Owns no memory, so it may be copied and dropped freely. */
typedef struct {
    ErrorKind kind;
    char file[512];   /* empty if the error has no place */
    int line, column; /* from 1; 0 if unknown */
    char message[1536];
} Error;

/* These fill `error`, unless it is null, and return false: `return error_set(...)`.
 * The arguments may point into `error` itself. */
bool error_set(Error *error, ErrorKind kind, const char *format, ...) PRINTF_LIKE(3, 4);
bool error_at(Error *error, ErrorKind kind, const char *file, int line, int column,
              const char *format, ...) PRINTF_LIKE(6, 7);

/* Gives a place to an error that has none yet. Returns false. */
bool error_locate(Error *error, const char *file, int line, int column);

/* Adds "file:line:column: message", leaving out what is unknown. */
void error_describe(const Error *error, Text *out);

#endif
