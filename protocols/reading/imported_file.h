/* What the reading of one file yields. */
#ifndef SUBTOWER_PROTOCOLS_READING_IMPORTED_FILE_H
#define SUBTOWER_PROTOCOLS_READING_IMPORTED_FILE_H

#include "protocols/protocol.h"
#include "protocols/sha256.h"

/* What a file says of its own provenance; any may be empty. */
typedef struct {
    const char *name, *source, *citation;
} Origin;

typedef struct {
    int line;           /* where the trial starts */
    size_t origin;      /* in the file's origins */
    const char *design; /* as in the column FRAME_DESIGN; null if no row of the trial has one */
} TrialSource;

/* A file, or one sheet of a workbook, as it was understood. */
typedef struct {
    const char *path, *format;
    Sha256 sha256;
    ARRAY(const char *) explanation; /* lines such as "time: column 'rt', in seconds" */
    ARRAY(const char *) columns;     /* the further ones */
    ARRAY(Origin) origins;
    ARRAY(Protocol) protocols;
    ARRAY(TrialSource) sources; /* one for each trial of each protocol, in order */
    Arena arena;
} ImportedFile;

#endif
