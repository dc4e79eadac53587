#include "base/error.h"

#include <stdio.h>
#include <string.h>

PRINTF_LIKE(3, 0)
static void fill(Error *error, ErrorKind kind, const char *format, va_list arguments) {
    static const char cut[] = "...";
    *error = (Error){.kind = kind};
    int length = vsnprintf(error->message, sizeof error->message, format, arguments);
    if (length >= (int)sizeof error->message) {
        size_t end = sizeof error->message - sizeof cut;
        while (end > 0 && (error->message[end] & 0xC0) == 0x80) { /* not inside a character */
            end--;
        }
        memcpy(error->message + end, cut, sizeof cut);
    }
}

bool error_set(Error *error, ErrorKind kind, const char *format, ...) {
    Error made;
    va_list arguments;
    va_start(arguments, format);
    fill(&made, kind, format, arguments);
    va_end(arguments);
    if (error) {
        *error = made;
    }
    return false;
}

bool error_at(Error *error, ErrorKind kind, const char *file, int line, int column,
              const char *format, ...) {
    Error made;
    va_list arguments;
    va_start(arguments, format);
    fill(&made, kind, format, arguments);
    va_end(arguments);
    error_locate(&made, file, line, column);
    if (error) {
        *error = made;
    }
    return false;
}

bool error_locate(Error *error, const char *file, int line, int column) {
    if (error && file && !error->file[0]) {
        snprintf(error->file, sizeof error->file, "%s", file);
        error->line = line;
        error->column = column;
    }
    return false;
}

void error_describe(const Error *error, Text *out) {
    if (error->file[0]) {
        text_add(out, error->file);
        if (error->line > 0) {
            text_addf(out, ":%d", error->line);
            if (error->column > 0) {
                text_addf(out, ":%d", error->column);
            }
        }
        text_add(out, ": ");
    }
    text_add(out, error->message);
}
