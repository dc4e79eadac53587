/* The reading of one file. A format's reader turns the file into records, which are tidy rows
 * that have not been judged yet; draft.h then orders and replays them, the same for all. */
#ifndef SUBTOWER_PROTOCOLS_READING_READING_H
#define SUBTOWER_PROTOCOLS_READING_READING_H

#include "protocols/reading/findings.h"
#include "protocols/reading/imported_file.h"
#include "protocols/reading/settings.h"

enum { NO_NUMBER = -1 };

/* What a row says happened, apart from a move. */
typedef enum {
    ROW_PLAIN,
    ROW_START, /* the problem appeared */
    ROW_UNDO,
    ROW_REDO,
    ROW_RESTART,
    ROW_TIME_OUT,
    ROW_PUT_BACK, /* though the pegs may not be known */
    ROW_ILLEGAL,
} RowEvent;

/* Reads a word such as "Undo" or "time_out". */
RowEvent row_event_named(const char *word);

static inline bool row_event_changes_board(RowEvent event) {
    return event == ROW_UNDO || event == ROW_REDO || event == ROW_RESTART;
}

/* Strings are borrowed for as long as the reading lasts. One that is not given is null or empty.
 * Any one record of a trial may give its task, start, goal, disks and design. */
typedef struct {
    int line;
    int trial;
    int attempt; /* tells apart trials of one number, which are then numbered on */
    int number;  /* as in the file, or NO_NUMBER */
    int disks;   /* the size of the usual problem, for want of a start and a goal; or 0 */
    const char *subject, *task, *start, *goal, *design;
    const char *before; /* the board before the row, which in a trial's first is its start */
    const char *disk, *from, *to; /* pegs as the file names them; none in a remark */
    double time_ms;               /* counted as the reading's `timing` says; NAN if unknown */
    const Field *fields;
    size_t field_count;
    size_t origin;
    bool simulated;
    bool task_is_label; /* `task` may be the study's own word for something else */
    bool marked_illegal;
    RowEvent event;
    bool unreadable; /* a problem has been reported, and the board after this is unknown */
} Record;

typedef struct {
    ImportSettings *settings;
    Findings *findings;
    ImportedFile *file;
    const char *stem; /* from the file's path, or the sheet's name, for want of a subject */
    bool stem_is_folder;

    ARRAY(Record) records;
    const char *assumed_task; /* what the format implies if the user names none; may be null */
    Timing timing;
    bool timing_is_certain;
    bool timing_is_vague;    /* the column's name does not say that it holds intervals */
    bool timing_is_standard; /* its name is time_ms, which does */
    bool times_have_colons;
    bool pegs_are_letters;  /* the reader has already translated them */
    bool has_weighed_flags; /* it has held --start and --goal against the trials' own */
    bool numbers_are_names; /* the trials' numbers are those of their problems */
    bool names_balls;       /* the states are piles of balls, whatever they look like */

    StringMap column_names;
    Arena arena;
} Reading;

void reading_free(Reading *reading);

/* These report on the file. A problem returns false. */
bool reading_problem(Reading *reading, int line, const char *format, ...) PRINTF_LIKE(3, 4);
bool reading_fail(Reading *reading, int line, const Error *error);
void reading_note(Reading *reading, const char *format, ...) PRINTF_LIKE(2, 3);
void reading_explain(Reading *reading, const char *format, ...) PRINTF_LIKE(2, 3);

/* The subject of rows that name none: the user's, or else the file's name. */
const char *reading_default_subject(Reading *reading);

/* Declares a further column, and returns its name, changed if a standard column or an earlier
 * one has it. */
const char *reading_add_column(Reading *reading, const char *name);

/* Declares one under a name that is known to be free, unless it has been declared. */
void reading_need_column(Reading *reading, const char *name);

/* The further columns of a table. */
typedef struct {
    size_t count;
    int *columns;
    const char **names;
} FurtherColumns;

FurtherColumns further_columns_new(Reading *reading, const DataTable *table);
void further_columns_add(FurtherColumns *further, Reading *reading, int column, const char *name);

/* Adds a field for each that has a value in the row. */
void reading_add_fields(Reading *reading, Record *record, const FurtherColumns *further,
                        const DataTableRow *row);
void reading_add_field(Reading *reading, Record *record, const char *name, const char *value);
void reading_add_time_field(Reading *reading, Record *record, const char *name, double time_ms);

/* Null if the record has no such value. */
const char *record_field(const Record *record, const char *name);

/* The column that the user has mapped to the role, or else the one that its name suits. Reports a
 * mapped column that is missing, and two that suit equally; `*found` is then false. */
int reading_find_role(Reading *reading, const DataTable *table, Role role, const bool *taken,
                      bool *found);

/* Gives each row's value in a column that no row can do without. Where a file leaves cells empty
 * to say "as above", they are filled in. A cell that is just missing is reported and is null. */
const char **reading_fill_down(Reading *reading, const DataTable *table, int column);

/* Reports what the cells of times left open or had to assume, and settles the timing if they can
 * only be from a clock. */
void reading_report_times(Reading *reading, const TimeCells *times);

/* Refuses each --map of a role that the format has no use for. */
bool reading_check_roles(Reading *reading, RoleSet roles);

/* Records that a trial has a start or a goal of its own, which the flag may agree with. */
void reading_weigh_flag(Reading *reading, FlagUse *use, bool agrees, int line);

/* Reads a count that is not negative, or reports that the cell holds none. */
bool reading_whole(Reading *reading, int line, const char *what, const char *cell, int *value);

static inline bool is_given(const char *text) {
    return text && *text;
}

#endif
