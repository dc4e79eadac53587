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

enum { MOST_PILES = 8 };

/* What a log's boards show of the pegs of a Tower of London, which few tools record. */
typedef struct {
    int peg_count; /* 0 unless the task rests on this */
    int highest[MOST_PILES];
    int most_balls;
} PegEvidence;

/* An utterance from a file of speech, until it has found its place among the moves. */
typedef struct {
    int line;
    const char *subject;
    int trial, move;         /* negative if the file does not say */
    double start_ms, end_ms; /* as in the file; NAN if unknown */
    double origin_ms;        /* when the trial's problem appeared, if the file says; else NAN */
    bool is_placed;          /* among trials that were read with it */
    const char *words, *codes;
} Segment;

/* A file, or one sheet of a workbook, as it was understood. */
typedef struct {
    const char *path, *format;
    Sha256 sha256;
    ARRAY(const char *) explanation; /* lines such as "time: column 'rt', in seconds" */
    ARRAY(const char *) columns;     /* the further ones */
    ARRAY(Origin) origins;
    ARRAY(Protocol) protocols;
    ARRAY(TrialSource) sources; /* one for each trial of each protocol, in order */
    ARRAY(Segment) segments;
    PegEvidence pegs;
    const char *subject_of_path; /* null unless rows without a subject were given this one */
    Arena arena;
} ImportedFile;

#endif
