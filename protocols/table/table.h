/* Reads a table as people save one: CSV or TSV with any usual separator and encoding, or .xlsx;
 * with title rows above the header, empty rows and empty columns.
 *
 * Every cell is trimmed UTF-8 text, never null, and every row has a cell for each column. */
#ifndef SUBTOWER_PROTOCOLS_TABLE_TABLE_H
#define SUBTOWER_PROTOCOLS_TABLE_TABLE_H

#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"

/* Zeroed options leave everything to detection. Errors name the first four as the flags
 * --encoding, --sheet, --decimal and --missing, so a command should offer those. */
typedef struct {
    const char *encoding; /* a name that iconv knows */
    const char *sheet;    /* of a workbook, by name or number */
    const char *decimal;  /* "point" or "comma" */
    const char *missing;  /* further marks for a missing value, separated by commas */

    /* Names that the header is likely to hold, ending in null; they help to find it. */
    const char *const *expected;
    bool keep_faulty_rows; /* instead of failing on the first */
} DataTableOptions;

typedef struct {
    int line; /* in the file, or the row of the sheet */
    const char **cells;
    const char *fault; /* why the cells cannot be trusted; null unless faulty rows are kept */
} DataTableRow;

typedef struct {
    const char *file; /* for messages */
    int header_line;
    const char **names; /* as in the header; empty if the column has values but no name */
    const char **units; /* from a row of units below the header; empty if there is none */
    size_t column_count;
    ARRAY(DataTableRow) rows; /* below the header */

    const char *sheet; /* null unless it is a workbook */
    char separator;    /* 0 unless it is separated text */
    char decimal;      /* '.' or ',' if the user said which, else 0 */
    const char *missing;
    ARRAY(const char *) data_sheets; /* the sheets that could be the table; several is an error */
    ARRAY(const char *) notes;       /* what was left out or assumed, for the user to see */
    Arena arena;
} DataTable;

/* The path "-" is standard input. A table is to be freed even after a failure. */
bool data_table_read(const char *path, const DataTableOptions *options, DataTable *table,
                     Error *error);
bool data_table_parse(const char *file, const char *bytes, size_t length,
                      const DataTableOptions *options, DataTable *table, Error *error);

/* The same for text that has been through decode_text. */
bool data_table_from_text(const char *file, const char *text, const DataTableOptions *options,
                          DataTable *table, Error *error);

/* Makes a table without columns or rows, for a reader of another syntax to fill. */
bool data_table_start(const char *file, const DataTableOptions *options, DataTable *table,
                      Error *error);
void data_table_free(DataTable *table);

enum { NO_COLUMN = -1 };

/* Finds a column whatever its letter case, spaces and punctuation: "Time (ms)" is time_ms. */
int data_table_find_column(const DataTable *table, const char *name);

/* The same, with an error that lists the columns, or says that two have the name. */
bool data_table_require_column(const DataTable *table, const char *name, int *column, Error *error);

/* Adds the names for a message: "subject, trial, move". */
void data_table_add_column_names(const DataTable *table, Text *out);

/* The cell of a column that may be NO_COLUMN, in which case it is empty. */
const char *data_table_cell(const DataTableRow *row, int column);

/* Whether a cell is empty or a mark such as NA, NaN, NULL, "." or #N/A. */
bool data_table_is_missing(const DataTable *table, const char *cell);

/* Fills `values`, one for each row, with NAN where missing. The decimal mark is worked out from
 * the whole column; a cell that is no finite number, or "1,234" where nothing settles its
 * meaning, is an error with its line. */
bool data_table_numbers(const DataTable *table, int column, double *values, Error *error);

#endif
