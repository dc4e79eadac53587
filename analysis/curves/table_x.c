/* Reads the amount of practice from a table, however it is written: as numbers, as labels such as
 * G01 or "first", or as blocks and the trials within them. */
#include "analysis/curves/sources.h"

#include "base/string_map.h"
#include "protocols/table/number.h"
#include "protocols/words.h"

#include <string.h>
#include <strings.h>

enum { MOST_PARTS = 4 };

typedef struct {
    size_t series, row;
    double parts[MOST_PARTS];
} RowPlace;

static bool holds_a_number(const DataTable *table, int column) {
    Numeral numeral;
    for (size_t i = 0; i < table->rows.count; i++) {
        if (numeral_scan(table->rows.items[i].cells[column], &numeral) && !*numeral.unit) {
            return true;
        }
    }
    return false;
}

/* Labels count as numbers if all have the same letters before theirs. */
static bool read_numbered_labels(const DataTable *table, int column, double *values) {
    const char *first = NULL;
    for (size_t i = 0; i < table->rows.count; i++) {
        const char *label = table->rows.items[i].cells[column];
        size_t letters = strcspn(label, "0123456789");
        int number = 0;
        values[i] = NAN;
        if (!data_table_is_missing(table, label)) {
            first = first ? first : label;
            if (!number_parse_whole(label + letters, &number) ||
                letters != strcspn(first, "0123456789") ||
                strncasecmp(label, first, letters) != 0) {
                return false;
            }
            values[i] = number;
        }
    }
    return true;
}

/* Each series has its own order, since blocks may be counterbalanced. */
static void number_by_appearance(const DataTable *table, int column, const size_t *series,
                                 double *values) {
    StringMap numbers = {0};
    size_t *counts = NEW_ARRAY(size_t, table->rows.count);
    for (size_t i = 0; i < table->rows.count; i++) {
        const char *label = table->rows.items[i].cells[column];
        char *key = string_format("%zu %s", series[i], label);
        size_t number = 0;
        if (!data_table_is_missing(table, label) && !string_map_get(&numbers, key, &number)) {
            number = ++counts[series[i]];
            string_map_put(&numbers, key, number);
        }
        values[i] = number ? (double)number : NAN;
        free(key);
    }
    free(counts);
    string_map_free(&numbers);
}

/* Among numbers, a cell that is none is a slip, and not a label. */
static bool read_part(const DataTable *table, const char *name, const size_t *series,
                      double *values, int *labelled, Error *error) {
    int column = NO_COLUMN;
    if (!data_table_require_column(table, name, &column, error)) {
        return false;
    }
    if (holds_a_number(table, column)) {
        return data_table_numbers(table, column, values, error);
    }
    if (!read_numbered_labels(table, column, values)) {
        number_by_appearance(table, column, series, values);
        *labelled = column;
    }
    return true;
}

static int compare_places(const void *first, const void *second) {
    const RowPlace *a = first, *b = second;
    int order = (a->series > b->series) - (a->series < b->series);
    for (size_t k = 0; order == 0 && k < MOST_PARTS; k++) {
        order = (a->parts[k] > b->parts[k]) - (a->parts[k] < b->parts[k]);
    }
    return order;
}

static void rank_places(RowPlace *places, size_t count, double *x) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        x[i] = places[i].parts[0] + places[i].parts[1] + places[i].parts[2] + places[i].parts[3];
        places[kept] = places[i];
        kept += !isnan(x[i]);
    }
    qsort(places, kept, sizeof *places, compare_places);
    for (size_t i = 0; i < kept; i++) {
        bool goes_on = i > 0 && places[i].series == places[i - 1].series;
        x[places[i].row] =
            goes_on ? x[places[i - 1].row] + (compare_places(&places[i], &places[i - 1]) != 0) : 1;
    }
}

bool table_read_x(const DataTable *table, const char *names, const size_t *series, bool renumber,
                  double *x, int *labelled, Error *error) {
    *labelled = NO_COLUMN;
    bool compound = strchr(names, '+');
    for (size_t i = 0; i < table->column_count; i++) {
        compound &= strcmp(table->names[i], names) != 0;
    }
    if (!compound && !renumber) {
        return read_part(table, names, series, x, labelled, error);
    }
    RowPlace *places = NEW_ARRAY(RowPlace, table->rows.count);
    char *list = alloc_string(names), *rest = NULL;
    char *name = strtok_r(list, compound ? "+" : "", &rest);
    bool read = name || error_set(error, ERROR_USAGE, "--x names no column");
    for (size_t k = 0; read && name; k++, name = strtok_r(NULL, "+", &rest)) {
        read = k < MOST_PARTS
                   ? read_part(table, words_trim(name), series, x, labelled, error)
                   : error_set(error, ERROR_USAGE, "--x can join at most %d columns", MOST_PARTS);
        for (size_t i = 0; read && k < MOST_PARTS && i < table->rows.count; i++) {
            places[i].series = series[i];
            places[i].row = i;
            places[i].parts[k] = x[i];
        }
    }
    if (read) {
        rank_places(places, table->rows.count, x);
    }
    free(list);
    free(places);
    return read;
}
