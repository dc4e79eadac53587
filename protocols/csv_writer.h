/* Writes comma-separated values (RFC 4180, with LF line ends) into a Text, quoting only where
 * needed. Start with {.out = &text}. */
#ifndef SUBTOWER_PROTOCOLS_CSV_WRITER_H
#define SUBTOWER_PROTOCOLS_CSV_WRITER_H

#include "base/text.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    Text *out;
    bool guard_formulas; /* put an apostrophe before text that a spreadsheet would compute */
    size_t formulas;     /* how many such cells there were, guarded or not */
    bool in_row;
} CsvWriter;

/* Null gives an empty cell. */
void csv_add_text(CsvWriter *writer, const char *text);
void csv_add_integer(CsvWriter *writer, int64_t value);

/* The shortest form that reads back exactly; an empty cell unless the value is finite. */
void csv_add_number(CsvWriter *writer, double value);
void csv_end_row(CsvWriter *writer);

/* Moves what has been written so far to a stream, whose errors the caller checks on closing. */
void csv_flush(CsvWriter *writer, FILE *stream);

#endif
