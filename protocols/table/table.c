/* Chooses how to cut a file into cells: which separator, or which sheet. */
#include "protocols/table/table.h"

#include "base/file.h"
#include "protocols/limits.h"
#include "protocols/table/decode.h"
#include "protocols/table/layout.h"
#include "protocols/words.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

/* Expected names count most; then how many rows are as wide as the header. */
static size_t score_separator(const char *text, char separator, const char *const *expected) {
    enum { SAMPLE_ROWS = 2 * LIMIT_TITLE_ROWS };
    Arena arena = {0};
    CellGrid sample = {.arena = &arena, .file = ""};
    cell_grid_from_text(&sample, text, separator, SAMPLE_ROWS, NULL);
    HeaderGuess header = layout_find_header(&sample, expected);
    size_t score = header.names_expected * (SAMPLE_ROWS + 1);
    size_t regular = 0;
    for (size_t r = header.row; r < sample.rows.count; r++) {
        size_t width = sample.rows.items[header.row].count;
        const CellRow *row = &sample.rows.items[r];
        /* R's write.table starts each row with a number that the header does not allow for. */
        bool is_labelled =
            row->count == width + 1 && isdigit((unsigned char)*row->cells[0]) && separator == ' ';
        regular += width > 1 && (row->count == width || is_labelled);
    }
    /* These also occur inside cells and titles, so they must show both signs. */
    bool is_doubtful = separator == ' ' || separator == '|';
    bool is_convincing = score > 0 && 2 * regular > sample.rows.count - header.row;
    score = !is_doubtful || is_convincing ? score + regular : 0;
    cell_grid_free(&sample);
    arena_free(&arena);
    return score;
}

/* Excel's "sep=;" line is obeyed, and stepped over up to its line end. */
static char choose_separator(const char **text, const char *const *expected) {
    const char *hint = *text + (**text == '"');
    if (strncasecmp(hint, "sep=", 4) == 0 && hint[4] && strchr(",;\t|: ", hint[4])) {
        *text += strcspn(*text, "\n");
        return hint[4];
    }
    char best = ',';
    size_t best_score = 0;
    for (const char *candidate = "\t;,| "; *candidate; candidate++) {
        size_t score = score_separator(*text, *candidate, expected);
        if (score > best_score) {
            best = *candidate;
            best_score = score;
        }
    }
    return best;
}

static bool refuse_sheets(const DataTable *table, const char *cause, Error *error) {
    Text names = {0};
    for (size_t i = 0; i < table->data_sheets.count && i < 12; i++) {
        text_addf(&names, "%s'%s'", i ? ", " : "", words_excerpt(table->data_sheets.items[i]).text);
    }
    error_at(error, ERROR_INPUT, table->file, 0, 0, "%s; choose with --sheet from %s%s", cause,
             text_string(&names), table->data_sheets.count > 12 ? ", ..." : "");
    text_free(&names);
    return false;
}

static bool split_named_sheet(Workbook *workbook, const char *wanted, DataTable *table,
                              CellGrid *grid, Error *error) {
    size_t count = workbook_sheet_count(workbook);
    char *end = NULL;
    size_t chosen = strtoul(wanted, &end, 10) - 1;
    chosen = *end ? count : chosen;
    for (size_t i = 0; i < count; i++) {
        const char *name = arena_string(&table->arena, workbook_sheet_name(workbook, i));
        ARRAY_PUSH(table->data_sheets, name);
        chosen = strcasecmp(name, wanted) == 0 ? i : chosen;
    }
    if (chosen >= count) {
        return refuse_sheets(table, "there is no such sheet", error);
    }
    table->sheet = table->data_sheets.items[chosen];
    table->data_sheets.count = 0;
    return cell_grid_from_sheet(grid, workbook, chosen, error);
}

/* A sheet could be the table if it has more than half as many expected names as the best one. */
static bool split_best_sheet(Workbook *workbook, const char *const *expected, DataTable *table,
                             CellGrid *grid, Error *error) {
    size_t count = workbook_sheet_count(workbook);
    size_t *scores = ARENA_ARRAY(&table->arena, size_t, count);
    size_t best_score = 0;
    for (size_t i = 0; i < count; i++) {
        CellGrid sheet = {.arena = grid->arena, .file = grid->file};
        if (!cell_grid_from_sheet(&sheet, workbook, i, error)) {
            cell_grid_free(&sheet);
            return false;
        }
        size_t names = layout_find_header(&sheet, expected).names_expected;
        scores[i] = sheet.rows.count == 0 ? 0 : 1 + 2 * names;
        if (scores[i] > best_score) {
            best_score = scores[i];
            table->sheet = arena_string(&table->arena, workbook_sheet_name(workbook, i));
            cell_grid_free(grid);
            *grid = sheet;
        } else {
            cell_grid_free(&sheet);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (scores[i] > 0 && (scores[i] == best_score || 2 * scores[i] > best_score + 1)) {
            ARRAY_PUSH(table->data_sheets,
                       arena_string(&table->arena, workbook_sheet_name(workbook, i)));
        }
    }
    if (count > 1 && table->data_sheets.count == 1) {
        ARRAY_PUSH(table->notes, arena_format(&table->arena, "of %zu sheets, only '%s' was read",
                                              count, words_excerpt(table->sheet).text));
    }
    return table->data_sheets.count <= 1 ||
           refuse_sheets(table, "several sheets could hold the data", error);
}

static bool split_workbook(const char *bytes, size_t length, const DataTableOptions *options,
                           DataTable *table, CellGrid *grid, Error *error) {
    Workbook *workbook = workbook_open(table->file, bytes, length, error);
    bool split =
        workbook &&
        (options->sheet ? split_named_sheet(workbook, options->sheet, table, grid, error)
                        : split_best_sheet(workbook, options->expected, table, grid, error));
    workbook_close(workbook);
    return split;
}

bool data_table_start(const char *file, const DataTableOptions *options, DataTable *table,
                      Error *error) {
    *table = (DataTable){0};
    table->file = arena_string(&table->arena, file);
    table->missing = arena_string(&table->arena, options->missing);
    if (options->decimal && words_include("point dot .", options->decimal)) {
        table->decimal = '.';
    } else if (options->decimal && words_include("comma ,", options->decimal)) {
        table->decimal = ',';
    }
    return !options->decimal || table->decimal ||
           error_set(error, ERROR_USAGE, "--decimal is point or comma, not '%s'",
                     words_excerpt(options->decimal).text);
}

bool data_table_from_text(const char *file, const char *text, const DataTableOptions *options,
                          DataTable *table, Error *error) {
    if (!data_table_start(file, options, table, error)) {
        return false;
    }
    table->separator = choose_separator(&text, options->expected);
    CellGrid grid = {.arena = &table->arena, .file = table->file};
    bool parsed = cell_grid_from_text(&grid, text, table->separator, SIZE_MAX, error) &&
                  layout_table(&grid, options, table, error);
    cell_grid_free(&grid);
    return parsed;
}

static bool parse_workbook(const char *file, const char *bytes, size_t length,
                           const DataTableOptions *options, DataTable *table, Error *error) {
    if (!data_table_start(file, options, table, error)) {
        return false;
    }
    CellGrid grid = {.arena = &table->arena, .file = table->file};
    bool parsed = split_workbook(bytes, length, options, table, &grid, error) &&
                  layout_table(&grid, options, table, error);
    cell_grid_free(&grid);
    return parsed;
}

bool data_table_parse(const char *file, const char *bytes, size_t length,
                      const DataTableOptions *options, DataTable *table, Error *error) {
    if (decode_is_zip(bytes, length)) {
        return parse_workbook(file, bytes, length, options, table, error);
    }
    *table = (DataTable){0};
    Decoded decoded;
    bool parsed = decode_text(file, bytes, length, options->encoding, &decoded, error) &&
                  data_table_from_text(file, text_string(&decoded.text), options, table, error);
    if (decoded.assumed) {
        ARRAY_PUSH(table->notes, DECODE_ASSUMPTION);
    }
    text_free(&decoded.text);
    return parsed;
}

bool data_table_read(const char *path, const DataTableOptions *options, DataTable *table,
                     Error *error) {
    *table = (DataTable){0};
    Text bytes = {0};
    bool read = file_read(path, LIMIT_FILE_BYTES, &bytes, error) &&
                data_table_parse(path, text_string(&bytes), bytes.length, options, table, error);
    text_free(&bytes);
    return read;
}

void data_table_free(DataTable *table) {
    ARRAY_FREE(table->rows);
    ARRAY_FREE(table->notes);
    ARRAY_FREE(table->data_sheets);
    arena_free(&table->arena);
}

/* Columns spelt exactly so are preferred. Returns how many match equally well. */
static size_t match_columns(const DataTable *table, const char *name, int *first) {
    Key key = words_key(name);
    size_t matches = 0;
    *first = NO_COLUMN;
    for (int loosely = 0; loosely <= (*key.text != '\0') && matches == 0; loosely++) {
        for (size_t i = 0; i < table->column_count; i++) {
            if (loosely ? strcmp(words_key(table->names[i]).text, key.text) == 0
                        : strcmp(table->names[i], name) == 0) {
                *first = matches++ ? *first : (int)i;
            }
        }
    }
    return matches;
}

int data_table_find_column(const DataTable *table, const char *name) {
    int column = NO_COLUMN;
    match_columns(table, name, &column);
    return column;
}

void data_table_add_column_names(const DataTable *table, Text *out) {
    for (size_t i = 0; i < table->column_count && i < 30; i++) {
        text_addf(out, "%s%s", i ? ", " : "", words_excerpt(table->names[i]).text);
    }
    text_add(out, table->column_count > 30 ? ", ..." : "");
}

bool data_table_require_column(const DataTable *table, const char *name, int *column,
                               Error *error) {
    size_t matches = match_columns(table, name, column);
    if (matches == 1) {
        return true;
    }
    Text names = {0};
    data_table_add_column_names(table, &names);
    error_at(error, ERROR_INPUT, table->file, table->header_line, 0,
             "%s named '%s'; the columns are: %s", matches ? "several columns are" : "no column is",
             words_excerpt(name).text, text_string(&names));
    text_free(&names);
    return false;
}

const char *data_table_cell(const DataTableRow *row, int column) {
    return column == NO_COLUMN ? "" : row->cells[column];
}

bool data_table_is_missing(const DataTable *table, const char *cell) {
    return words_mean_missing(cell, table->missing);
}
