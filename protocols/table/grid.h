/* A grid is the cells of a file or a sheet before anything is known of their meaning: rows of
 * any length, none of them empty. The sources of grids are declared here too. */
#ifndef SUBTOWER_PROTOCOLS_TABLE_GRID_H
#define SUBTOWER_PROTOCOLS_TABLE_GRID_H

#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"

typedef struct {
    int line;
    size_t count;
    const char **cells; /* trimmed */
} CellRow;

typedef struct {
    Arena *arena; /* holds the cells */
    const char *file;
    ARRAY(CellRow) rows;
    ARRAY(const char *) pending; /* the row that is being read */
    size_t cell_count;
} CellGrid;

/* Adds a copy of a cell to the pending row. These two enforce the limits. */
bool cell_grid_add_cell(CellGrid *grid, int line, const char *bytes, size_t length, Error *error);
bool cell_grid_end_row(CellGrid *grid, int line, Error *error);

/* Empty past the end of the row. */
const char *cell_row_at(const CellRow *row, size_t column);
void cell_grid_free(CellGrid *grid);

/* Splits decoded text, up to `most_rows` rows. A space as the separator means any run of blanks. */
bool cell_grid_from_text(CellGrid *grid, const char *text, char separator, size_t most_rows,
                         Error *error);

typedef struct Workbook Workbook;

/* The bytes of an .xlsx file, which must outlive the workbook. */
Workbook *workbook_open(const char *file, const char *bytes, size_t length, Error *error);
void workbook_close(Workbook *workbook);
size_t workbook_sheet_count(const Workbook *workbook);
const char *workbook_sheet_name(const Workbook *workbook, size_t sheet);
bool cell_grid_from_sheet(CellGrid *grid, Workbook *workbook, size_t sheet, Error *error);

#endif
