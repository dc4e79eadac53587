/* A table whose columns have been given their roles: what every reader of tables begins with, so
 * that all honour --map, and read subjects, times and events alike. */
#ifndef SUBTOWER_PROTOCOLS_READING_ROLE_TABLE_H
#define SUBTOWER_PROTOCOLS_READING_ROLE_TABLE_H

#include "protocols/reading/reading.h"

/* What is known of the tool that wrote a table. A zeroed Tool knows nothing. Lists of names are
 * separated by spaces. */
typedef struct {
    const char *columns[ROLE_COUNT]; /* empty for a role that no column of its logs has */
    const char *own_columns;         /* its bookkeeping, which is kept under LOG_PREFIX */
    const char *unkept_columns;
    double unit_ms;
    Timing timing;
} Tool;

typedef struct {
    Reading *reading;
    const DataTable *table;
    const Tool *tool;
    int roles[ROLE_COUNT]; /* NO_COLUMN if none has the role, or if the user has joined several */
    bool *taken;           /* columns that no other role may claim */
    FurtherColumns further;
    TimeCells times;
    IndexList event_columns, event_flags;
    const char **subjects; /* for each row */
} RoleTable;

/* Free it with role_table_free. */
RoleTable role_table_new(Reading *reading, const DataTable *table, const Tool *tool);
void role_table_free(RoleTable *table);

/* Finds the columns of these roles: the user's, then the tool's, then those with suitable names.
 * Fails, with a problem, if that is ambiguous or the user has mapped any other role. */
bool role_table_claim(RoleTable *table, RoleSet roles);

/* Says which column has which role, and keeps those that are not `used` as further columns. */
void role_table_keep_columns(RoleTable *table, const bool *used);

/* Settles the unit and the kind of the times in ROLE_TIME's column. */
void role_table_prepare_times(RoleTable *table);

/* Reports what reading the times showed. Call it after the last row. */
void role_table_finish_times(RoleTable *table);

/* Empty if no column has the role or the value is missing. */
const char *role_table_value(const RoleTable *table, const DataTableRow *row, Role role);
double role_table_time_ms(RoleTable *table, const DataTableRow *row);

/* `acts` is whether the row holds a move by itself. A column of flags, such as `reset`, is heeded
 * only where it does not, since the flag may also mean that resetting was allowed. */
RowEvent role_table_event(RoleTable *table, const DataTableRow *row, bool acts);

/* A record with the row's line, subject, move number, size, simulation mark and further values. */
Record role_table_record(RoleTable *table, size_t row);

/* Whether a table has all the columns of a list. */
bool table_has_columns(const DataTable *table, const char *names);

/* Whether the user's mapping, which may be null, is of the form "session+trial". */
bool mapping_is_compound(const DataTable *table, const char *mapped);

/* Finds the columns of such a mapping, or reports one that is missing. */
bool mapping_find_columns(Reading *reading, const DataTable *table, const char *mapped,
                          IndexList *columns);

/* The same table without the rows of practice, unless they are to be kept. It borrows all but its
 * list of rows, which the caller frees. */
DataTable table_without_practice(Reading *reading, const DataTable *table);

#define PRACTICE_NOTE "practice was left out; --keep-practice keeps it"

#endif
