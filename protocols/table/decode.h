/* Turns the bytes of a text file into composed UTF-8 (NFC) with LF line ends and no NUL. */
#ifndef SUBTOWER_PROTOCOLS_TABLE_DECODE_H
#define SUBTOWER_PROTOCOLS_TABLE_DECODE_H

#include "base/arena.h"
#include "base/error.h"

typedef struct {
    Text text;
    const char *encoding;
    bool assumed; /* nothing in the file says that the encoding is right */
} Decoded;

/* Without an `encoding`, a byte-order mark or the pattern of zero bytes shows UTF-16 and UTF-32,
 * and any line that is not UTF-8 is Windows-1252 unless it cannot be Western text. Free the text
 * even after a failure. */
bool decode_text(const char *file, const char *bytes, size_t length, const char *encoding,
                 Decoded *decoded, Error *error);

/* What the user should hear about an assumed encoding. */
extern const char DECODE_ASSUMPTION[];

/* Adds UTF-8 in its composed form, with LF line ends. Returns false, adding nothing, if it is not
 * UTF-8. */
bool decode_add_composed(Text *out, const char *bytes, size_t length);

/* A file's name as UTF-8: composed, or with its odd bytes spelt out if it is in another encoding.
 */
const char *decode_name(Arena *arena, const char *name);

/* Whether the bytes start as a zip archive, such as a workbook, does. */
bool decode_is_zip(const char *bytes, size_t length);

#endif
