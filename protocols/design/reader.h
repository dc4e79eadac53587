/* What the parts of a design's reader share. */
#ifndef SUBTOWER_PROTOCOLS_DESIGN_READER_H
#define SUBTOWER_PROTOCOLS_DESIGN_READER_H

#include "base/json_file.h"
#include "protocols/design/design.h"

typedef struct {
    JsonFile json;
    StudyDesign *design;
    Arena *arena;
} DesignReader;

/* Where a list is expected, one item may stand alone. Returns the first, and counts them. */
const cJSON *design_one_or_many(DesignReader *reader, const cJSON *item, size_t *count);

Where design_read_where(DesignReader *reader, const cJSON *owner);
void design_read_briefing(DesignReader *reader);

#endif
