/* What the user says about the files of an import. */
#ifndef SUBTOWER_PROTOCOLS_READING_OPTIONS_H
#define SUBTOWER_PROTOCOLS_READING_OPTIONS_H

#include "protocols/table/table.h"

/* Each is a flag of `subtower import`, which docs/importing.md explains. All are optional. */
typedef struct {
    const char *format, *task, *start, *goal, *pegs, *boards;
    int disks;
    const char *time_unit, *times, *illegal;
    const char *const *maps; /* each "ROLE=COLUMN[,ROLE=COLUMN]..." */
    size_t map_count;
    DataTableOptions table;
    const char *subject, *subject_from, *prefix;
    int trial_offset;
    const char *speech_offset;
    const char *name, *source, *citation;
    const char *design; /* a path */
    bool keep_practice, simulated, replace;
} ImportOptions;

#endif
