#include "base/text.h"

#include "base/array.h"

#include <stdio.h>
#include <string.h>

static void make_room(Text *text, size_t extra) {
    if (!text->bytes || text->length + extra >= text->capacity) {
        text->bytes = array_grow(text->bytes, &text->capacity, text->length + extra + 1, 1);
    }
}

void text_add_bytes(Text *text, const char *bytes, size_t length) {
    make_room(text, length);
    if (length) {
        memcpy(text->bytes + text->length, bytes, length);
    }
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_add(Text *text, const char *string) {
    text_add_bytes(text, string, strlen(string));
}

void text_add_char(Text *text, char character) {
    text_add_bytes(text, &character, 1);
}

void text_vaddf(Text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    make_room(text, 64);
    size_t room = text->capacity - text->length;
    int written = vsnprintf(text->bytes + text->length, room, format, arguments);
    size_t length = written < 0 ? 0 : (size_t)written;
    if (length >= room) {
        make_room(text, length);
        vsnprintf(text->bytes + text->length, length + 1, format, again);
    }
    va_end(again);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_addf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(text, format, arguments);
    va_end(arguments);
}

void text_add_double(Text *text, double value) {
    char digits[32];
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtod(digits, NULL) == value) {
            break;
        }
    }
    text_add(text, digits);
}

const char *text_string(const Text *text) {
    return text->bytes ? text->bytes : "";
}

char *text_release(Text *text) {
    char *string = text->bytes ? text->bytes : alloc_string("");
    *text = (Text){0};
    return string;
}

void text_truncate(Text *text, size_t length) {
    if (length < text->length) {
        text->length = length;
        text->bytes[length] = '\0';
    }
}

void text_free(Text *text) {
    free(text->bytes);
    *text = (Text){0};
}

char *string_format(const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&text, format, arguments);
    va_end(arguments);
    return text_release(&text);
}

int string_compare(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

const char *plural_ending(uint64_t count) {
    return count == 1 ? "" : "s";
}
