/* The zip archive of XML parts that an .xlsx file is. Parts are parsed as they are unpacked, and
 * unpacking stops at the limits whatever sizes the archive declares. */
#ifndef SUBTOWER_PROTOCOLS_TABLE_PACKAGE_H
#define SUBTOWER_PROTOCOLS_TABLE_PACKAGE_H

#include "base/error.h"

typedef struct {
    const char *file;
    struct zip *archive;
    size_t packed_bytes, unpacked_bytes;
} Package;

/* Names come without their namespace prefix. `text` is what has come since the last tag.
 * A handler that returns false has filled the error. Either may be null. */
typedef struct {
    bool (*open)(void *context, const char *name, const char **attributes, Error *error);
    bool (*close)(void *context, const char *name, const char *text, Error *error);
    void *context;
} XmlHandlers;

bool package_open(Package *package, const char *file, const char *bytes, size_t length,
                  Error *error);
void package_close(Package *package);
bool package_has(const Package *package, const char *part);
bool package_parse(Package *package, const char *part, const XmlHandlers *handlers, Error *error);

/* Counts bytes that the archive has expanded to, and fails past the limits. */
bool package_count_unpacked(Package *package, size_t bytes, Error *error);

/* Empty if the element has no such attribute. */
const char *xml_attribute(const char **attributes, const char *name);

#endif
