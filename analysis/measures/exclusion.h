/* Moves that the user asks to leave out. An exclusion looks at the person's protocol alone, so
 * every model loses the same moves. */
#ifndef SUBTOWER_MEASURES_EXCLUSION_H
#define SUBTOWER_MEASURES_EXCLUSION_H

#include "analysis/replay/record.h"

/* For --help and for errors. */
#define EXCLUSION_HELP                                                                             \
    "first-move, session-start, unsolved, time>60s, time<200ms, sd>3, move=SUBJECT:TRIAL:MOVE, "   \
    "trial=SUBJECT:TRIAL or subject=SUBJECT"

typedef enum {
    EXCLUDE_FIRST_MOVE,
    EXCLUDE_SESSION_START, /* a subject's very first move, which may hold the instructions */
    EXCLUDE_UNSOLVED,
    EXCLUDE_SLOWER,
    EXCLUDE_FASTER,
    EXCLUDE_OUTLYING,
    EXCLUDE_NAMED,
} ExclusionKind;

typedef struct {
    const char *text;  /* as typed */
    const char *named; /* for EXCLUDE_NAMED, as an error says it: "trial 4 of subject p01" */
    size_t moves;      /* that it catches in all cohorts; another may catch them too */

    ExclusionKind kind;
    double limit;        /* in ms, or in standard deviations */
    const char *subject; /* null for every subject */
    int trial, move;     /* EXCLUDE_EVERY for every one */
} Exclusion;

enum { EXCLUDE_EVERY = -1 };

bool exclusion_parse(const char *text, Arena *arena, Exclusion *exclusion, Error *error);

/* Sets the flag of each move that the exclusion catches, and returns how many it catches. `flags`
 * has one for each move of the replay, trial after trial. */
size_t exclusion_mark(const Exclusion *exclusion, const Replay *replay, bool *flags);

#endif
