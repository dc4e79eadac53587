#include "report/document/table.h"

#include "protocols/csv_writer.h"
#include "report/document/text/prose.h"

#include <assert.h>
#include <math.h>
#include <string.h>

Table *table_new(const Column *columns) {
    Table *table = NEW(Table);
    for (; columns && columns->key; columns++) {
        table_add_column(table, *columns);
    }
    return table;
}

void table_free(Table *table) {
    if (table) {
        arena_free(&table->arena);
        ARRAY_FREE(table->columns);
        ARRAY_FREE(table->cells);
        free(table);
    }
}

Table *table_new_glossary(size_t width) {
    return table_new((Column[]){{"term", "", .width = width}, {"meaning", .heading = ""}, {0}});
}

void table_define(Table *table, const char *term, const char *meaning) {
    table_text(table, "%s", term);
    table_text(table, "%s", meaning);
}

void table_add_column(Table *table, Column column) {
    assert(table->cells.count == 0);
    column.key = arena_string(&table->arena, column.key);
    column.heading = arena_string(&table->arena, column.heading);
    column.group = arena_string(&table->arena, column.group);
    ARRAY_PUSH(table->columns, column);
}

void table_text(Table *table, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&text, format, arguments);
    va_end(arguments);
    ARRAY_PUSH(table->cells, (Cell){.text = arena_take_text(&table->arena, &text)});
}

void table_number(Table *table, double value) {
    ARRAY_PUSH(table->cells, (Cell){.value = value});
}

void table_estimate(Table *table, double value, double low, double high) {
    ARRAY_PUSH(table->cells,
               (Cell){.value = value, .has_interval = true, .low = low, .high = high});
}

void table_aside(Table *table, double value) {
    ARRAY_LAST(table->cells).has_aside = true;
    ARRAY_LAST(table->cells).aside = value;
}

void table_restyle(Table *table, NumberStyle style, int digits) {
    Cell *cell = &ARRAY_LAST(table->cells);
    cell->has_style = true;
    cell->style = style;
    cell->digits = (unsigned char)digits;
}

void table_show_as(Table *table, const char *prose) {
    ARRAY_LAST(table->cells).shown = arena_string(&table->arena, prose);
}

size_t table_row_count(const Table *table) {
    assert(table->columns.count > 0 && table->cells.count % table->columns.count == 0);
    return table->cells.count / table->columns.count;
}

static const Cell *cell_at(const Table *table, size_t row, size_t column) {
    return &table->cells.items[row * table->columns.count + column];
}

/* As data, a column becomes one field for each part that any of its cells has. */
typedef enum { PART_VALUE, PART_LOW, PART_HIGH, PART_ASIDE, PART_COUNT } Part;

struct DataField {
    const char *key;
    const Table *table;
    size_t column;
    Part part;
};

static bool has_part(const Cell *cell, Part part) {
    return part == PART_VALUE || (part == PART_ASIDE ? cell->has_aside : cell->has_interval);
}

static double part_value(const Cell *cell, Part part) {
    const double values[] = {cell->text ? NAN : cell->value, cell->low, cell->high, cell->aside};
    return has_part(cell, part) ? values[part] : NAN;
}

/* The list ends with a null key. */
const DataField *table_fields(const Table *table, Arena *arena) {
    static const char *const suffixes[] = {"", "_low", "_high", "_after_exclusion"};
    DataField *fields = ARENA_ARRAY(arena, DataField, table->columns.count * PART_COUNT + 1);
    size_t count = 0;
    for (size_t column = 0; column < table->columns.count; column++) {
        for (Part part = PART_VALUE; part < PART_COUNT; part++) {
            bool used = part == PART_VALUE;
            for (size_t row = 0; row < table_row_count(table) && !used; row++) {
                used = has_part(cell_at(table, row, column), part);
            }
            if (used) {
                const char *key = table->columns.items[column].key;
                fields[count++] = (DataField){arena_format(arena, "%s%s", key, suffixes[part]),
                                              table, column, part};
            }
        }
    }
    return fields;
}

static void add_csv_prose(CsvWriter *writer, const char *prose) {
    Text plain = {0};
    prose_add_plain(&plain, prose);
    csv_add_text(writer, text_string(&plain));
    text_free(&plain);
}

void table_add_csv(const Table *table, const char *stamp, Text *out) {
    Arena arena = {0};
    CsvWriter writer = {.out = out, .guard_formulas = true};
    const DataField *fields = table_fields(table, &arena);
    for (const DataField *field = fields; field->key; field++) {
        add_csv_prose(&writer, field->key);
    }
    if (stamp) {
        csv_add_text(&writer, "stamp");
    }
    csv_end_row(&writer);
    for (size_t row = 0; row < table_row_count(table); row++) {
        for (const DataField *field = fields; field->key; field++) {
            const Cell *cell = cell_at(table, row, field->column);
            if (cell->text && field->part == PART_VALUE) {
                add_csv_prose(&writer, cell->text);
            } else {
                csv_add_number(&writer, part_value(cell, field->part));
            }
        }
        if (stamp) {
            add_csv_prose(&writer, stamp);
        }
        csv_end_row(&writer);
    }
    arena_free(&arena);
}

static cJSON *field_as_json(const Cell *cell, Part part) {
    if (cell->text && part == PART_VALUE) {
        Text plain = {0};
        prose_add_plain(&plain, cell->text);
        cJSON *string = cJSON_CreateString(text_string(&plain));
        text_free(&plain);
        return string;
    }
    double value = part_value(cell, part);
    return isfinite(value) ? cJSON_CreateNumber(value) : cJSON_CreateNull();
}

cJSON *table_row_as_json(const DataField *fields, size_t row) {
    cJSON *object = cJSON_CreateObject();
    for (const DataField *field = fields; field->key; field++) {
        cJSON_AddItemToObject(
            object, field->key,
            field_as_json(cell_at(field->table, row, field->column), field->part));
    }
    return object;
}

cJSON *table_rows_as_json(const Table *table) {
    Arena arena = {0};
    const DataField *fields = table_fields(table, &arena);
    cJSON *rows = cJSON_CreateArray();
    for (size_t row = 0; row < table_row_count(table); row++) {
        cJSON_AddItemToArray(rows, table_row_as_json(fields, row));
    }
    arena_free(&arena);
    return rows;
}

static const char *print_cell(const Cell *cell, const Column *column, Arena *arena) {
    if (cell->text) {
        return cell->shown ? cell->shown : cell->text;
    }
    NumberStyle style = cell->has_style ? cell->style : column->style;
    int digits = cell->has_style ? cell->digits : column->digits;
    const char *text = apa_number(arena, cell->value, style, digits);
    bool differs = cell->aside != cell->value && !(isnan(cell->aside) && isnan(cell->value));
    if (cell->has_aside && differs) {
        text = arena_format(arena, "%s (%s)", text, apa_number(arena, cell->aside, style, digits));
    }
    if (cell->has_interval && isfinite(cell->value) && !isnan(cell->low) && !isnan(cell->high)) {
        text = arena_format(arena, "%s %s", text,
                            apa_interval(arena, cell->low, cell->high, style, digits));
    }
    return text;
}

/* Whether the row continues the one above in this column and in every running one before it. */
static bool continues_run(const Table *table, size_t row, size_t column) {
    if (row == 0 || !table->columns.items[column].runs) {
        return false;
    }
    for (size_t i = 0; i <= column; i++) {
        const char *here = cell_at(table, row, i)->text;
        const char *above = cell_at(table, row - 1, i)->text;
        if (table->columns.items[i].runs && (!here || !above || strcmp(here, above) != 0)) {
            return false;
        }
    }
    return true;
}

static void print_column(const Table *table, size_t source, PrintedTable *printed, size_t target,
                         Arena *arena) {
    const Column *column = &table->columns.items[source];
    PrintedColumn *out = &printed->columns[target];
    *out = (PrintedColumn){.heading = column->heading,
                           .group = column->group,
                           .is_text = !column->numeric,
                           .width = column->width};
    bool any_run = false;
    for (size_t row = 0; row < printed->row_count; row++) {
        const Cell *cell = cell_at(table, row, source);
        bool continues = continues_run(table, row, source);
        const char *text = continues ? "" : print_cell(cell, column, arena);
        size_t width = prose_width(text);
        printed->cells[row * printed->column_count + target] = text;
        out->is_text = out->is_text && cell->text;
        out->width = width > out->width ? width : out->width;
        any_run = any_run || continues;
    }
    for (size_t row = 1; target == 0 && any_run && row < printed->row_count; row++) {
        printed->starts_run[row] = !continues_run(table, row, source);
    }
}

static void span_groups(PrintedTable *printed) {
    PrintedColumn *first = NULL;
    for (size_t i = 0; i < printed->column_count; i++) {
        PrintedColumn *column = &printed->columns[i];
        if (!column->group) {
            first = NULL;
            continue;
        }
        if (!first || strcmp(first->group, column->group) != 0) {
            first = column;
        }
        first->group_span++;
        printed->has_groups = true;
    }
}

PrintedTable table_print(const Table *table, Arena *arena) {
    PrintedTable printed = {.row_count = table_row_count(table)};
    for (size_t i = 0; i < table->columns.count; i++) {
        printed.column_count += table->columns.items[i].heading != NULL;
    }
    printed.columns = ARENA_ARRAY(arena, PrintedColumn, printed.column_count);
    printed.cells = ARENA_ARRAY(arena, const char *, printed.column_count *printed.row_count);
    printed.starts_run = ARENA_ARRAY(arena, bool, printed.row_count);
    for (size_t source = 0, target = 0; source < table->columns.count; source++) {
        if (table->columns.items[source].heading) {
            print_column(table, source, &printed, target++, arena);
        }
    }
    span_groups(&printed);
    return printed;
}
