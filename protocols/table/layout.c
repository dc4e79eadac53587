#include "protocols/table/layout.h"

#include "base/string_map.h"
#include "protocols/limits.h"
#include "protocols/words.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static size_t count_filled(const CellRow *row) {
    size_t filled = 0;
    for (size_t i = 0; i < row->count; i++) {
        filled += *row->cells[i] != '\0';
    }
    return filled;
}

/* One more than the last column that has a value. */
static size_t filled_width(const CellRow *row) {
    size_t width = row->count;
    while (width > 0 && !*row->cells[width - 1]) {
        width--;
    }
    return width;
}

HeaderGuess layout_find_header(const CellGrid *grid, const char *const *expected) {
    StringMap keys = {0};
    for (; expected && *expected; expected++) {
        string_map_put(&keys, words_key(*expected).text, 0);
    }
    size_t candidates =
        grid->rows.count <= LIMIT_TITLE_ROWS ? grid->rows.count : LIMIT_TITLE_ROWS + 1;
    HeaderGuess guess = {0};
    size_t fullest = 0;
    for (size_t r = 0; r < candidates; r++) {
        const CellRow *row = &grid->rows.items[r];
        size_t found = 0;
        for (size_t i = 0; i < row->count; i++) {
            Key key = words_key(row->cells[i]);
            size_t last_row_with = 0;
            if (*key.text && string_map_get(&keys, key.text, &last_row_with) &&
                last_row_with != r + 1) {
                string_map_put(&keys, key.text, r + 1);
                found++;
            }
        }
        if (found > guess.names_expected) {
            guess = (HeaderGuess){r, found};
        }
        fullest = count_filled(row) > fullest ? count_filled(row) : fullest;
    }
    string_map_free(&keys);
    while (guess.names_expected == 0 && guess.row < candidates &&
           2 * count_filled(&grid->rows.items[guess.row]) <= fullest) {
        guess.row++;
    }
    return guess;
}

static bool is_numeric(const char *cell) {
    return *cell && !cell[strspn(cell, "0123456789.,+-eE ")];
}

static bool repeats_header(const CellRow *row, const CellRow *header) {
    size_t width = row->count > header->count ? row->count : header->count;
    for (size_t i = 0; i < width; i++) {
        if (strcasecmp(cell_row_at(row, i), cell_row_at(header, i)) != 0) {
            return false;
        }
    }
    return true;
}

static bool is_comment(const CellRow *row) {
    const char *first = row->cells[0];
    return filled_width(row) == 1 && (*first == '#' || strncmp(first, "```", 3) == 0) &&
           !words_mean_missing(first, NULL);
}

/* Nothing but units, and dashes for the columns that have none. */
static bool holds_units(const CellRow *row) {
    for (size_t i = 0; i < row->count; i++) {
        Key key = words_key(row->cells[i]);
        if (*key.text &&
            !words_include("ms msec milliseconds s sec secs seconds min minutes", key.text)) {
            return false;
        }
    }
    return true;
}

/* A label such as "Total", and nothing else but numbers and gaps. A subject may have such a name,
 * but then it is in the row before too, and the row is as full as the first. */
static bool holds_totals(const CellRow *row, const CellRow *before, const CellRow *first) {
    size_t labels = 0;
    bool is_new = false;
    for (size_t i = 0; i < row->count; i++) {
        if (words_include("total totals sum mean average median", words_key(row->cells[i]).text)) {
            labels++;
            is_new = strcmp(row->cells[i], cell_row_at(before, i)) != 0;
        } else if (*row->cells[i] && !is_numeric(row->cells[i])) {
            return false;
        }
    }
    return labels == 1 && (is_new || count_filled(row) + 1 < count_filled(first));
}

typedef struct {
    const CellGrid *grid;
    DataTable *table;
    const CellRow *header;
    ARRAY(const CellRow *) body;
    const CellRow *units;
    size_t shift;          /* 1 if rows start with a label that the header does not allow for */
    ARRAY(size_t) columns; /* of the grid's rows, that are kept */
} Layout;

static void add_note(Layout *layout, const char *what, int line) {
    DataTable *table = layout->table;
    ARRAY_PUSH(table->notes, arena_format(&table->arena, "line %d was left out: %s", line, what));
}

static bool holds_import_ids(const CellRow *row) {
    return strncmp(row->cells[0], "{\"ImportId\"", 11) == 0 ||
           strncmp(row->cells[0], "{'ImportId'", 11) == 0;
}

/* Words in every column, of which two or more have numbers in the next row. */
static bool holds_labels(const CellRow *row, const CellRow *next) {
    size_t numeric = 0;
    for (size_t i = 0; i < next->count; i++) {
        const char *cell = cell_row_at(row, i);
        if (is_numeric(next->cells[i]) &&
            (words_mean_missing(cell, NULL) || !isalpha((unsigned char)*cell))) {
            return false;
        }
        numeric += is_numeric(next->cells[i]);
    }
    return numeric >= 2 && count_filled(row) >= next->count &&
           !strpbrk(row->cells[0], "0123456789") && strcmp(row->cells[0], next->cells[0]) != 0;
}

/* Survey tools write each question's wording under the header, and Qualtrics then its own ids. */
static const CellRow *skip_labels(Layout *layout, const CellRow *row, const CellRow *end) {
    bool has_two = row + 1 < end;
    size_t count = has_two && holds_import_ids(row + 1)
                       ? 2
                       : (row < end && holds_import_ids(row)) ||
                             (has_two && !holds_units(row) && holds_labels(row, row + 1));
    for (size_t i = 0; i < count; i++) {
        add_note(layout, "it labels the columns", row[i].line);
    }
    return row + count;
}

static void select_body(Layout *layout) {
    const CellRow *end = layout->grid->rows.items + layout->grid->rows.count;
    for (const CellRow *row = skip_labels(layout, layout->header + 1, end); row < end; row++) {
        if (row == layout->header + 1 && holds_units(row)) {
            layout->units = row;
        } else if (!is_comment(row) && !repeats_header(row, layout->header)) {
            ARRAY_PUSH(layout->body, row);
        }
    }
    size_t last_data = layout->body.count;
    while (last_data > 1 &&
           holds_totals(layout->body.items[last_data - 1], layout->body.items[last_data - 2],
                        layout->body.items[0])) {
        last_data--;
        add_note(layout, "it holds totals", layout->body.items[last_data]->line);
    }
    layout->body.count = last_data;
}

/* R and pandas write each row's index first, under an empty name or none. */
static bool starts_with_row_labels(const Layout *layout) {
    StringMap seen = {0};
    bool labels = layout->body.count > 1;
    for (size_t r = 0; labels && r < layout->body.count; r++) {
        const char *cell = layout->body.items[r]->cells[0];
        labels = *cell && !cell[strspn(cell, "0123456789")] && !string_map_get(&seen, cell, NULL);
        string_map_put(&seen, cell, 0);
    }
    string_map_free(&seen);
    return labels;
}

static bool every_row_is_one_wider(const Layout *layout) {
    bool last_is_used = false;
    for (size_t r = 0; r < layout->body.count; r++) {
        if (layout->body.items[r]->count != layout->header->count + 1) {
            return false;
        }
        last_is_used |= *layout->body.items[r]->cells[layout->header->count] != '\0';
    }
    return last_is_used;
}

static const char *name_of(const Layout *layout, const CellRow *row, size_t column) {
    return row && column >= layout->shift ? cell_row_at(row, column - layout->shift) : "";
}

static void select_columns(Layout *layout) {
    layout->shift = layout->table->separator && layout->body.count > 0 &&
                    every_row_is_one_wider(layout) && starts_with_row_labels(layout);
    bool used[LIMIT_COLUMNS + 1] = {0};
    for (size_t r = 0; r < layout->body.count; r++) {
        for (size_t i = 0; i < layout->body.items[r]->count; i++) {
            used[i] |= *layout->body.items[r]->cells[i] != '\0';
        }
    }
    if (!*name_of(layout, layout->header, 0) && starts_with_row_labels(layout)) {
        used[0] = false;
        ARRAY_PUSH(layout->table->notes,
                   "the unnamed first column numbers the rows, and was left out");
    }
    for (size_t i = 0; i < COUNT_OF(used); i++) {
        if (used[i] || *name_of(layout, layout->header, i)) {
            ARRAY_PUSH(layout->columns, i);
        }
    }
}

/* Whether a later line of a cell has a whole row's separators, as when two stray quotation marks
 * enclose the rows between them. */
static bool swallows_rows(const char *cell, char separator, size_t width) {
    size_t separators = 0;
    size_t digits = 0;
    for (const char *at = strchr(cell, '\n'); at && *at && width > 3; at++) {
        separators = *at == '\n' ? 0 : separators + (*at == separator && at[1] != ' ');
        digits = *at == '\n' ? 0 : digits + (*at >= '0' && *at <= '9');
        if (separators + 1 >= width && digits > 0) {
            return true;
        }
    }
    return false;
}

static const char *find_fault(const Layout *layout, const CellRow *row) {
    DataTable *table = layout->table;
    size_t width = layout->header->count + layout->shift;
    if (!table->separator) {
        return NULL;
    }
    if (row->count > width && filled_width(row) > filled_width(layout->header) + layout->shift) {
        return arena_format(&table->arena,
                            "this row has %zu cells but the header has %zu; a decimal comma or a "
                            "text that holds the separator needs quotation marks",
                            row->count, width);
    }
    for (size_t i = 0; i < row->count; i++) {
        if (swallows_rows(row->cells[i], table->separator, filled_width(layout->header))) {
            return "a quotation mark opens a cell here and is closed only in a later row; a cell "
                   "that really holds rows of a table can come from a workbook or JSON";
        }
    }
    return NULL;
}

/* Typed files leave out empty cells at the end of a row, but so does a file that was cut short. */
static void note_short_rows(const Layout *layout) {
    DataTable *table = layout->table;
    size_t width = filled_width(layout->header) + layout->shift;
    for (size_t r = 0; table->separator && r < layout->body.count; r++) {
        if (layout->body.items[r]->count < width) {
            ARRAY_PUSH(table->notes, arena_format(&table->arena,
                                                  "line %d has fewer cells than the header; in "
                                                  "such rows the last ones were read as empty",
                                                  layout->body.items[r]->line));
            return;
        }
    }
}

/* A row that already has just the kept columns is used as it is. */
static const char **kept_cells(const Layout *layout, const CellRow *row) {
    size_t count = layout->columns.count;
    if (row->count >= count && ARRAY_LAST(layout->columns) == count - 1) {
        return row->cells;
    }
    const char **cells = ARENA_ARRAY(&layout->table->arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        cells[i] = cell_row_at(row, layout->columns.items[i]);
    }
    return cells;
}

static bool fill_table(const Layout *layout, bool keep_faulty_rows, Error *error) {
    DataTable *table = layout->table;
    table->header_line = layout->header->line;
    table->column_count = layout->columns.count;
    table->names = ARENA_ARRAY(&table->arena, const char *, table->column_count);
    table->units = ARENA_ARRAY(&table->arena, const char *, table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        table->names[i] = name_of(layout, layout->header, layout->columns.items[i]);
        table->units[i] = name_of(layout, layout->units, layout->columns.items[i]);
    }
    if (layout->body.count * table->column_count > LIMIT_CELLS) {
        return error_at(error, ERROR_LIMIT, table->file, 0, 0,
                        "the table passes the limit of %d cells; split the file", LIMIT_CELLS);
    }
    for (size_t r = 0; r < layout->body.count; r++) {
        const CellRow *row = layout->body.items[r];
        const char *fault = find_fault(layout, row);
        if (fault && !keep_faulty_rows) {
            return error_at(error, ERROR_INPUT, table->file, row->line, 0, "%s", fault);
        }
        ARRAY_PUSH(table->rows, (DataTableRow){row->line, kept_cells(layout, row), fault});
    }
    return true;
}

bool layout_table(const CellGrid *grid, const DataTableOptions *options, DataTable *table,
                  Error *error) {
    if (grid->rows.count == 0) {
        return error_at(error, ERROR_INPUT, table->file, 0, 0, "the file is empty");
    }
    size_t header = layout_find_header(grid, options->expected).row;
    Layout layout = {.grid = grid, .table = table, .header = &grid->rows.items[header]};
    if (header > 0) {
        ARRAY_PUSH(table->notes,
                   arena_format(&table->arena,
                                "the header is line %d; what is above it was left out",
                                layout.header->line));
    }
    select_body(&layout);
    select_columns(&layout);
    note_short_rows(&layout);
    bool filled = fill_table(&layout, options->keep_faulty_rows, error);
    ARRAY_FREE(layout.body);
    ARRAY_FREE(layout.columns);
    return filled;
}
