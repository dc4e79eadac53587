/* Times as files give them: in some unit, and counted from the previous row, from the start of
 * the trial or on a clock. */
#ifndef SUBTOWER_PROTOCOLS_READING_TIMES_H
#define SUBTOWER_PROTOCOLS_READING_TIMES_H

#include "base/error.h"

typedef enum {
    TIMING_UNSAID,
    TIMING_INTERVAL,   /* since the previous row */
    TIMING_CUMULATIVE, /* since the problem appeared */
    TIMING_CLOCK,      /* since some earlier moment, so a trial's first time is unknown */
} Timing;

bool timing_from_name(const char *name, Timing *timing);
const char *timing_meaning(Timing timing);

/* The milliseconds in "ms", "s", "seconds" and so on; 0 if the word is no unit. */
double time_unit_ms(const char *word);

/* What a column's name says: "RT (s)", "time_ms", "elapsed". */
typedef struct {
    double unit_ms; /* 0 if it names none */
    Timing timing;
    bool is_vague; /* as "time" is, which people use for every kind */
} TimeName;

bool time_name_parse(const char *name, TimeName *meaning);

/* The unit with which any name ends, as in "Dauer (s)"; 0 if none. */
double time_name_unit_ms(const char *name);

/* How to read the cells of one column, and what was met in them. */
typedef struct {
    double unit_ms;                    /* for a bare number; 0 if unknown */
    char decimal;                      /* as for numeral_value */
    const char *missing;               /* the user's further marks */
    bool lacked_unit;                  /* a bare number was met while the unit was unknown */
    size_t missing_codes;              /* how many times -1, -99 or the like stood for "missing" */
    size_t negative;                   /* other times below zero, which are read as missing too */
    size_t read, with_colon, of_clock; /* of_clock: dated, or in ms since 1970 */
    bool starts_late;                  /* the first was 1:00:00 or later */
} TimeCells;

/* Reads "5210", "5.21 s", "1:05.2", "0:01:05", or a date with a time. A missing time gives NAN,
 * and so does a bare number of unknown unit. */
bool time_parse(TimeCells *cells, const char *text, double *time_ms, Error *error);

/* Whether what was read can only have come from a running clock. */
bool times_are_of_clock(const TimeCells *cells);

#endif
