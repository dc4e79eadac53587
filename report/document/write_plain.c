/* A table as aligned lines for a terminal. Every command prints its tables through here. */
#include "report/document/table.h"

#include "report/document/text/prose.h"

static void write_row(const PrintedTable *table, const char *const *cells, int indent, FILE *out) {
    Text line = {0};
    text_addf(&line, "%*s", indent, "");
    for (size_t i = 0; i < table->column_count; i++) {
        const PrintedColumn *column = &table->columns[i];
        int padding = (int)(column->width - prose_width(cells[i]));
        text_addf(&line, "%*s", column->is_text ? 0 : padding, "");
        prose_add_plain(&line, cells[i]);
        text_addf(&line, "%*s  ", column->is_text ? padding : 0, "");
    }
    while (line.length > 0 && line.bytes[line.length - 1] == ' ') {
        text_truncate(&line, line.length - 1);
    }
    fprintf(out, "%s\n", text_string(&line));
    text_free(&line);
}

void table_write_indented(const Table *table, int indent, FILE *out) {
    Arena arena = {0};
    bool has_headings = false;
    PrintedTable printed = table_print(table, &arena);
    const char **headings = ARENA_ARRAY(&arena, const char *, printed.column_count);
    for (size_t i = 0; i < printed.column_count; i++) {
        PrintedColumn *column = &printed.columns[i];
        size_t width = prose_width(column->heading);
        column->width = width > column->width ? width : column->width;
        headings[i] = column->heading;
        has_headings = has_headings || width > 0;
    }
    if (has_headings) {
        write_row(&printed, headings, indent, out);
    }
    for (size_t row = 0; row < printed.row_count; row++) {
        write_row(&printed, printed.cells + row * printed.column_count, indent, out);
    }
    arena_free(&arena);
}

void table_write_plain(const Table *table, FILE *out) {
    table_write_indented(table, 0, out);
}
