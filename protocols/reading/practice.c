/* Takes the rows of practice out of a table before any format reads it, since their trial numbers
 * and starts often follow rules of their own. */
#include "protocols/reading/role_table.h"
#include "protocols/tidy_columns.h"
#include "protocols/words.h"

#include <string.h>

typedef struct {
    const DataTable *table;
    int named; /* the user's column, or NO_COLUMN */
    int subject, trial, keeps;
} Marks;

static bool is_marked(const Marks *marks, const DataTableRow *row) {
    bool is_true = false;
    if (words_to_boolean(data_table_cell(row, marks->keeps), &is_true) && is_true) {
        return false;
    }
    if (marks->named != NO_COLUMN) {
        const char *cell = row->cells[marks->named];
        return (words_to_boolean(cell, &is_true) && is_true) || field_marks_practice(NULL, cell) ||
               words_include("training train demo example tutorial", cell);
    }
    for (size_t i = 0; i < marks->table->column_count; i++) {
        if (field_marks_practice(marks->table->names[i], row->cells[i])) {
            return true;
        }
    }
    return false;
}

static bool is_ditto(const DataTableRow *row, const DataTableRow *first, int column) {
    const char *cell = data_table_cell(row, column);
    return !*cell || strcmp(cell, data_table_cell(first, column)) == 0;
}

/* A typed table may mark only the first row of a trial, and leave that cell empty below it. */
static bool continues(const Marks *marks, const DataTableRow *row, const DataTableRow *first) {
    bool has_empty_mark = false;
    for (size_t i = 0; i < marks->table->column_count; i++) {
        bool is_mark =
            marks->named == (int)i || field_marks_practice(marks->table->names[i], first->cells[i]);
        has_empty_mark |= is_mark && !*row->cells[i];
    }
    return has_empty_mark && marks->trial != NO_COLUMN && is_ditto(row, first, marks->trial) &&
           is_ditto(row, first, marks->subject);
}

static void note_other_mentions(Reading *reading, const DataTable *table) {
    for (size_t r = 0; r < table->rows.count; r++) {
        for (size_t i = 0; i < table->column_count; i++) {
            const char *cell = table->rows.items[r].cells[i];
            if (field_marks_practice(NULL, cell) && !strchr(cell, ' ') &&
                !field_is_from_log(table->names[i])) {
                Excerpt name = words_excerpt(table->names[i]);
                reading_note(reading,
                             "rows with '%s' in column '%s' were kept; if they are only "
                             "practice, --map 'practice=%s' leaves them out",
                             words_excerpt(cell).text, name.text, name.text);
                return;
            }
        }
    }
}

static int column_of(const Reading *reading, const DataTable *table, Role role) {
    const char *mapped = reading->settings->mapped[role];
    return mapped ? data_table_find_column(table, mapped) : role_find(role, table, NULL).column;
}

/* The subject may have been named only on a row that goes. */
static DataTableRow with_subject(Reading *reading, const Marks *marks, DataTableRow row,
                                 const char *subject) {
    if (*subject && !*row.cells[marks->subject]) {
        row.cells =
            arena_copy(&reading->arena, row.cells, marks->table->column_count * sizeof *row.cells);
        row.cells[marks->subject] = subject;
    }
    return row;
}

DataTable table_without_practice(Reading *reading, const DataTable *table) {
    const char *mapped = reading->settings->mapped[ROLE_PRACTICE];
    bool found = true;
    Marks marks = {
        table, mapped ? reading_find_role(reading, table, ROLE_PRACTICE, NULL, &found) : NO_COLUMN,
        column_of(reading, table, ROLE_SUBJECT), column_of(reading, table, ROLE_TRIAL),
        data_table_find_column(table, FRAME_PRACTICE)};
    bool keeps_all =
        reading->settings->options.keep_practice || (mapped && marks.named == NO_COLUMN);
    DataTable kept = *table;
    memset(&kept.rows, 0, sizeof kept.rows);
    const DataTableRow *lone_mark = NULL;
    const char *subject = "";
    for (size_t r = 0; r < table->rows.count; r++) {
        const DataTableRow *row = &table->rows.items[r];
        if (!keeps_all && is_marked(&marks, row)) {
            lone_mark = r > 0 && is_marked(&marks, row - 1) && is_ditto(row, row - 1, marks.trial)
                            ? NULL
                            : row;
            subject = *data_table_cell(row, marks.subject) ? row->cells[marks.subject] : subject;
        } else if (!lone_mark || !continues(&marks, row, lone_mark)) {
            ARRAY_PUSH(kept.rows, with_subject(reading, &marks, *row, subject));
            lone_mark = NULL;
            subject = "";
        }
    }
    if (kept.rows.count < table->rows.count) {
        reading_note(reading, PRACTICE_NOTE);
        reading_explain(reading, "practice: %zu rows left out",
                        table->rows.count - kept.rows.count);
    } else if (!keeps_all && !mapped && marks.keeps == NO_COLUMN) {
        note_other_mentions(reading, table);
    }
    return kept;
}
