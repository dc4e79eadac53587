/* A workbook stores dates, times and padded identifiers as bare numbers with a format. These
 * turn them back into what the user saw (ECMA-376 part 1, sections 18.8.30 and 18.8.31). */
#ifndef SUBTOWER_PROTOCOLS_TABLE_CELL_FORMAT_H
#define SUBTOWER_PROTOCOLS_TABLE_CELL_FORMAT_H

#include "base/text.h"

#include <stdbool.h>

typedef struct {
    enum { CELL_PLAIN, CELL_PADDED, CELL_DATE, CELL_DURATION, CELL_HOURS_MINUTES } kind;
    int width; /* of a padded number, as in the format "000" */
} CellFormat;

CellFormat cell_format_built_in(int id);
CellFormat cell_format_from_code(const char *code);

/* Adds a plain number to the 15 digits that spreadsheets keep, a date as 2024-03-01 14:05:00 and
 * a duration as 0:01:05.25. One shown as 1:05 stays so, since it was probably typed for minutes
 * and seconds. */
void cell_format_add(CellFormat format, double value, bool dates_from_1904, Text *out);

#endif
