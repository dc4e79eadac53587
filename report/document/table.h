/* A table keeps its numbers, not their print: readers get them rounded in APA style, and the CSV
 * and JSON get them whole. Cells are added left to right, and a row ends when it is full. */
#ifndef SUBTOWER_DOCUMENT_TABLE_H
#define SUBTOWER_DOCUMENT_TABLE_H

#include "base/array.h"
#include "base/text.h"
#include "report/document/text/apa.h"

#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    const char *key;     /* the name in CSV and JSON; null ends a list of columns */
    const char *heading; /* prose; null keeps the column out of print */
    NumberStyle style;
    int digits;
    const char *group; /* a heading shared with the neighbours that have the same one */
    bool runs;         /* text that repeats the row above is left blank in print */
    bool numeric;      /* its cells are numbers that come as text, and are set as numbers */
    size_t width;      /* the least, in letters */
} Column;

typedef struct {
    const char *text; /* prose; null for a number */
    double value;     /* NAN prints as a dash */
    bool has_interval, has_aside;
    bool has_style; /* in place of the column's */
    unsigned char digits;
    NumberStyle style;
    const char *shown; /* printed in place of `text`, if not null */
    double low, high;  /* printed as "[low, high]"; KEY_low and KEY_high in CSV */
    double aside;      /* printed in parentheses if it differs; KEY_after_exclusion in CSV */
} Cell;

typedef struct {
    Arena arena;
    ARRAY(Column) columns;
    ARRAY(Cell) cells;
} Table;

/* Copies the list of columns, which may be null. */
Table *table_new(const Column *columns);
void table_free(Table *table);

/* A list of terms, at least `width` letters wide, and their meanings, without headings. */
Table *table_new_glossary(size_t width);
void table_define(Table *table, const char *term, const char *meaning);

/* Columns come before the first cell. */
void table_add_column(Table *table, Column column);

void table_text(Table *table, const char *format, ...) PRINTF_LIKE(2, 3);
void table_number(Table *table, double value);
void table_estimate(Table *table, double value, double low, double high);

/* Gives the latest cell a second value, as in ".45 (.75)". */
void table_aside(Table *table, double value);

/* Prints the latest cell in a style of its own, for a column that mixes units. */
void table_restyle(Table *table, NumberStyle style, int digits);

/* Prints the latest cell, which is text, as other prose. CSV and JSON keep the text. */
void table_show_as(Table *table, const char *prose);

size_t table_row_count(const Table *table);

/* These give the values unrounded. A stamp, unless null, fills a last column. Text that a
 * spreadsheet would take for a formula is preceded, in CSV, by an apostrophe. */
void table_add_csv(const Table *table, const char *stamp, Text *out);
cJSON *table_rows_as_json(const Table *table);

/* The table's fields as data, for making one row after another. */
typedef struct DataField DataField;
const DataField *table_fields(const Table *table, Arena *arena);
cJSON *table_row_as_json(const DataField *fields, size_t row);

/* Writes aligned lines for a terminal: text is set left and numbers right, and headings that are
 * all empty take no line. No control character in a cell reaches the stream. */
void table_write_plain(const Table *table, FILE *out);
void table_write_indented(const Table *table, int indent, FILE *out);

/* The table as it is printed: only the columns with headings, and every cell as prose. */
typedef struct {
    const char *heading, *group;
    size_t group_span; /* in the first column of a group, its number of columns; otherwise 0 */
    bool is_text;      /* aligned left, and may wrap */
    size_t width;      /* of the widest cell, in letters */
} PrintedColumn;

typedef struct {
    PrintedColumn *columns;
    const char **cells; /* row by row */
    bool *starts_run;   /* for each row, whether a block of several rows starts or has ended */
    size_t column_count, row_count;
    bool has_groups;
} PrintedTable;

PrintedTable table_print(const Table *table, Arena *arena);

#endif
