/* A growable string. A zeroed Text is empty and ready for use. */
#ifndef SUBTOWER_BASE_TEXT_H
#define SUBTOWER_BASE_TEXT_H

#include "base/attributes.h"

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    char *bytes; /* terminated, or null while nothing has been added */
    size_t length, capacity;
} Text;

void text_add(Text *text, const char *string);
void text_add_bytes(Text *text, const char *bytes, size_t length);
void text_add_char(Text *text, char character);
void text_addf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vaddf(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Adds the shortest decimal form that reads back as exactly `value`. */
void text_add_double(Text *text, double value);

/* Never null; valid until the text next changes. */
const char *text_string(const Text *text);

/* Hands the string to the caller, who frees it, and leaves the text empty. */
char *text_release(Text *text);

/* Keeps the first `length` bytes. */
void text_truncate(Text *text, size_t length);
void text_free(Text *text);

/* Returns a formatted string, which the caller frees. */
char *string_format(const char *format, ...) PRINTF_LIKE(1, 2);

/* For qsort, on an array of pointers to strings. */
int string_compare(const void *first, const void *second);

/* "s" unless the count is 1. */
const char *plural_ending(uint64_t count);

#endif
