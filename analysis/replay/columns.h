/* All that is known of a replayed move, as one table of columns. Storing, loading, the CSV of
 * `fit --moves` and the library all read it. To add a column, add its field to ReplayMove, its row
 * to the table, and its SQL column to fit_move in the newest migration. */
#ifndef SUBTOWER_ANALYSIS_COLUMNS_H
#define SUBTOWER_ANALYSIS_COLUMNS_H

#include "analysis/replay/record.h"

/* A move, and what it is part of. */
typedef struct {
    const Replay *replay;
    const ReplayTrial *trial;
    const ReplayMove *move;
} MoveRow;

/* A text or a number. */
typedef struct {
    const char *text; /* null for a number */
    double number;    /* NaN for a text, and for what is unknown or does not apply */
} MoveCell;

typedef enum { FIELD_INT, FIELD_INT64, FIELD_FLAG, FIELD_REAL, FIELD_TEXT } MoveFieldType;

typedef struct {
    const char *name; /* in the CSV and the library */

    const char *stored; /* its column of fit_move; null if it is no field of ReplayMove */
    MoveFieldType type;
    size_t offset;

    MoveCell (*derive)(MoveRow row); /* null if the cell is just the field */
    bool rules_only;                 /* a baseline has none */
    bool not_in_csv;
    bool bulky; /* a text that fits_load_lean leaves empty */
} MoveColumn;

/* In the order of the CSV. The list ends with a null name. */
extern const MoveColumn MOVE_COLUMNS[];

/* Returns null if no column has the name. */
const MoveColumn *move_column_find(const char *name);

MoveCell move_column_cell(const MoveColumn *column, MoveRow row);

#endif
