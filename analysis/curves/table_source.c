/* Curves from two columns of a table. */
#include "analysis/curves/sources.h"

#include "base/string_map.h"
#include "protocols/words.h"

#include <string.h>

typedef struct {
    int x, y, by, subject, simulated;
} ColumnIndices;

static bool find_optional(const DataTable *table, const char *name, int *column, Error *error) {
    *column = NO_COLUMN;
    return !name || data_table_require_column(table, name, column, error);
}

static const char *name_in(const DataTableRow *row, int column) {
    const char *cell = data_table_cell(row, column);
    return column != NO_COLUMN && !*cell ? "(none)" : cell;
}

/* Names that differ only in case, spaces or punctuation may be a slip of the typist's. */
static void caution_about_twins(Observations *observations, const DataTable *table, int column) {
    StringMap first_rows = {0};
    for (size_t i = 0; column != NO_COLUMN && i < table->rows.count; i++) {
        const char *name = data_table_cell(&table->rows.items[i], column);
        Key key = words_key(name);
        size_t first = i;
        if (!string_map_get(&first_rows, key.text, &first)) {
            string_map_put(&first_rows, key.text, i);
        }
        const char *twin = data_table_cell(&table->rows.items[first], column);
        if (*key.text && strcmp(name, twin) != 0) {
            observations_caution(observations,
                                 (CurveCaution){CAUTION_TWIN_NAMES, .about = table->names[column],
                                                .name = twin, .detail = name,
                                                .place = table->rows.items[i].line});
            break;
        }
    }
    string_map_free(&first_rows);
}

static Observations *observe_rows(const DataTable *table, const ColumnIndices *at, const double *x,
                                  const double *y, Error *error) {
    Observations *observations =
        observations_new(table->names[at->x], at->by == NO_COLUMN ? "" : table->names[at->by]);
    CurveKey key = {table->names[at->y], .task = "", .model = ""};
    size_t missing = 0;
    int first_missing = 0;
    for (size_t i = 0; i < table->rows.count; i++) {
        const DataTableRow *row = &table->rows.items[i];
        if (isnan(x[i]) || isnan(y[i])) {
            first_missing = missing++ ? first_missing : row->line;
            continue;
        }
        bool simulated = false;
        key.simulated =
            words_to_boolean(data_table_cell(row, at->simulated), &simulated) && simulated;
        key.group = name_in(row, at->by);
        observations_add(observations, &key, name_in(row, at->subject), x[i], y[i]);
    }
    if (missing == table->rows.count) {
        observations_free(observations);
        error_at(error, ERROR_INPUT, table->file, table->header_line, 0,
                 "no row has a number in both '%s' and '%s'", table->names[at->x],
                 table->names[at->y]);
        return NULL;
    }
    if (missing) {
        observations_caution(observations,
                             (CurveCaution){CAUTION_ROWS_LEFT_OUT, .about = table->names[at->y],
                                            .count = (double)missing,
                                            .total = (double)table->rows.count,
                                            .place = first_missing});
    }
    caution_about_twins(observations, table, at->subject);
    caution_about_twins(observations, table, at->by);
    return observations;
}

Observations *observe_table(const DataTable *table, const CurveColumns *columns, Error *error) {
    ColumnIndices at = {.simulated = data_table_find_column(table, "simulated")};
    double *x = NEW_ARRAY(double, table->rows.count), *y = NEW_ARRAY(double, table->rows.count);
    Observations *observations = NULL;
    if (data_table_require_column(table, columns->x, &at.x, error) &&
        data_table_require_column(table, columns->y, &at.y, error) &&
        find_optional(table, columns->by, &at.by, error) &&
        find_optional(table, columns->subject, &at.subject, error) &&
        data_table_numbers(table, at.x, x, error) && data_table_numbers(table, at.y, y, error)) {
        observations = observe_rows(table, &at, x, y, error);
    }
    free(x);
    free(y);
    return observations;
}
