/* Finds where a table has its boards: in one column, or spread over one for each disk, peg or slot.
 */
#ifndef SUBTOWER_PROTOCOLS_FORMATS_BOARD_COLUMNS_H
#define SUBTOWER_PROTOCOLS_FORMATS_BOARD_COLUMNS_H

#include "protocols/reading/role_table.h"

typedef enum { SERIES_OF_DISKS, SERIES_OF_PEGS, SERIES_OF_SLOTS } SeriesKind;

/* The columns of one board, in order. Free the list. */
typedef struct {
    IndexList columns;
    SeriesKind kind;
} Series;

/* Finds columns such as disk1, disk2 or peg_a, peg_b, peg_c for ROLE_BOARD, and such as
 * goal_disk1 for ROLE_GOAL and ROLE_START. There may be none. */
Series series_find(const DataTable *table, Role role);

/* The columns that the user has joined, as in "d1+d2+d3". Fails, with a problem, if one is missing.
 */
bool series_from_mapping(Reading *reading, const DataTable *table, const char *mapped,
                         Series *series);

/* A row's board as one text; empty if it has none. */
const char *series_text(const Series *series, const DataTable *table, const DataTableRow *row,
                        Arena *arena);

/* The only column of unknown name that is not `taken` (which may be null) and shows piles. */
int column_of_piles(const DataTable *table, const bool *taken);

/* A column such as `state_before`, or NO_COLUMN. */
int column_of_earlier_boards(const DataTable *table);

#endif
