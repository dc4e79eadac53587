/* Curves from the columns of a table. */
#include "analysis/curves/sources.h"

#include "base/string_map.h"
#include "protocols/reading/roles.h"
#include "protocols/table/number.h"
#include "protocols/words.h"

#include <string.h>

typedef struct {
    const DataTable *table;
    CurveNoise noise;
    int y_column, by, subject;
    int labelled; /* a column of x whose labels were put in the file's order */
    const char *x_name;
    double *x, *y, *trials; /* of each row */
    Arena arena;
} TableReader;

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
        if (i > 0 && strcmp(name, table->rows.items[i - 1].cells[column]) == 0) {
            continue;
        }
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

/* Pooled subjects' rows would count as independent. */
static void caution_about_pooling(Observations *observations, const TableReader *reader) {
    const DataTable *table = reader->table;
    Claim claim = role_find(ROLE_SUBJECT, table, NULL);
    bool is_hidden = reader->subject == NO_COLUMN && claim.column != NO_COLUMN &&
                     claim.column != reader->by && !claim.is_doubtful;
    for (size_t i = 1; is_hidden && i < table->rows.count; i++) {
        if (strcmp(table->rows.items[i].cells[claim.column],
                   table->rows.items[0].cells[claim.column]) != 0) {
            observations_caution(observations, (CurveCaution){CAUTION_HIDDEN_SUBJECTS,
                                                              .about = table->names[claim.column]});
            break;
        }
    }
}

/* ---- Values ---- */

static bool read_x(TableReader *reader, const char *names, bool renumber, Error *error) {
    const DataTable *table = reader->table;
    size_t *series = ARENA_ARRAY(&reader->arena, size_t, table->rows.count);
    StringMap known = {0};
    Text name = {0};
    for (size_t i = 0; i < table->rows.count; i++) {
        text_truncate(&name, 0);
        text_add(&name, data_table_cell(&table->rows.items[i], reader->subject));
        text_add_char(&name, '\n');
        text_add(&name, renumber ? data_table_cell(&table->rows.items[i], reader->by) : "");
        series[i] = known.count;
        if (!string_map_get(&known, name.bytes, &series[i])) {
            string_map_put(&known, name.bytes, series[i]);
        }
    }
    text_free(&name);
    string_map_free(&known);
    int column = data_table_find_column(table, names);
    reader->x_name = column == NO_COLUMN ? names : table->names[column];
    return table_read_x(table, names, series, renumber, reader->x, &reader->labelled, error);
}

/* Accuracy is often written in words. */
static bool read_answers(TableReader *reader) {
    const DataTable *table = reader->table;
    for (size_t i = 0; i < table->rows.count; i++) {
        const char *cell = table->rows.items[i].cells[reader->y_column];
        bool right = words_include("correct right", cell);
        if (!right && !words_include("incorrect wrong error", cell) &&
            !words_to_boolean(cell, &right) && !data_table_is_missing(table, cell)) {
            return false;
        }
        reader->y[i] = data_table_is_missing(table, cell) ? NAN : (double)right;
    }
    return true;
}

/* Values that are all 0 or 1 are single trials. With a number of trials, whole values are counts.
 */
static bool read_trials(TableReader *reader, const char *out_of, Error *error) {
    const DataTable *table = reader->table;
    bool whole = true, binary = true;
    for (size_t i = 0; i < table->rows.count; i++) {
        double y = reader->y[i];
        whole &= isnan(y) || y == floor(y);
        binary &= isnan(y) || y == 0 || y == 1;
    }
    int fixed = binary, column = NO_COLUMN;
    if (out_of && !number_parse_whole(out_of, &fixed) &&
        !(data_table_require_column(table, out_of, &column, error) &&
          data_table_numbers(table, column, reader->trials, error))) {
        return false;
    }
    for (size_t i = 0; i < table->rows.count; i++) {
        double trials = reader->trials[i] = column == NO_COLUMN ? fixed : reader->trials[i];
        if (out_of && !isnan(reader->y[i]) &&
            !(trials >= 1 && trials <= 1e9 && trials == floor(trials))) {
            return error_at(error, ERROR_INPUT, table->file, table->rows.items[i].line, 0,
                            "--out-of must give a whole number of trials, from 1");
        }
        reader->y[i] /= out_of && whole ? trials : 1;
    }
    return true;
}

static bool read_y(TableReader *reader, const char *out_of, Error *error) {
    const DataTable *table = reader->table;
    bool binomial = reader->noise == NOISE_BINOMIAL;
    if ((!data_table_numbers(table, reader->y_column, reader->y, error) &&
         !(binomial && read_answers(reader))) ||
        (binomial && !read_trials(reader, out_of, error))) {
        return false;
    }
    for (size_t i = 0; reader->noise != NOISE_NORMAL && i < table->rows.count; i++) {
        double y = reader->y[i];
        if (!isnan(reader->x[i]) && (binomial ? y < 0 || y > 1 : y <= 0)) {
            return error_at(
                error, ERROR_INPUT, table->file, table->rows.items[i].line, 0,
                "'%s' in column '%s' %s",
                words_excerpt(table->rows.items[i].cells[reader->y_column]).text,
                words_excerpt(table->names[reader->y_column]).text,
                !binomial ? "has no logarithm; if it marks a missing value, say so with --missing"
                : out_of  ? "is neither a count of the trials that --out-of gives, among whole "
                            "numbers, nor a proportion"
                         : "is no proportion; for counts, give the number of trials with --out-of");
        }
    }
    return true;
}

static Observations *observe_rows(const TableReader *reader, Error *error) {
    const DataTable *table = reader->table;
    Observations *observations =
        observations_new(reader->x_name, reader->by == NO_COLUMN ? "" : table->names[reader->by]);
    CurveKey key = {table->names[reader->y_column], .task = "", .model = "",
                    .noise = reader->noise};
    CurveCaution missing = {CAUTION_ROWS_LEFT_OUT, .about = key.measure,
                            .total = (double)table->rows.count};
    int simulated_column = data_table_find_column(table, "simulated");
    for (size_t i = 0; i < table->rows.count; i++) {
        const DataTableRow *row = &table->rows.items[i];
        if (isnan(reader->x[i]) || isnan(reader->y[i])) {
            missing.place = missing.count++ > 0 ? missing.place : row->line;
            continue;
        }
        bool simulated = false;
        key.simulated = simulated_column != NO_COLUMN &&
                        words_to_boolean(row->cells[simulated_column], &simulated) && simulated;
        key.group = name_in(row, reader->by);
        observations_add(observations, &key, name_in(row, reader->subject),
                         (SubjectPoint){reader->x[i], reader->y[i], .trials = reader->trials[i]});
    }
    if (missing.count == missing.total) {
        observations_free(observations);
        error_at(error, ERROR_INPUT, table->file, table->header_line, 0,
                 "no row has a number in both '%s' and '%s'", reader->x_name, key.measure);
        return NULL;
    }
    if (missing.count > 0) {
        observations_caution(observations, missing);
    }
    if (reader->labelled != NO_COLUMN) {
        observations_caution(observations, (CurveCaution){CAUTION_X_BY_APPEARANCE,
                                                          .about = table->names[reader->labelled]});
    }
    caution_about_twins(observations, table, reader->subject);
    caution_about_twins(observations, table, reader->by);
    caution_about_pooling(observations, reader);
    return observations;
}

Observations *observe_table(const DataTable *table, const CurveColumns *columns, CurveNoise noise,
                            bool renumber, Error *error) {
    TableReader reader = {.table = table, .noise = noise};
    reader.x = ARENA_ARRAY(&reader.arena, double, table->rows.count);
    reader.y = ARENA_ARRAY(&reader.arena, double, table->rows.count);
    reader.trials = ARENA_ARRAY(&reader.arena, double, table->rows.count);
    bool read = find_optional(table, columns->by, &reader.by, error) &&
                find_optional(table, columns->subject, &reader.subject, error) &&
                read_x(&reader, columns->x, renumber, error) &&
                data_table_require_column(table, columns->y, &reader.y_column, error) &&
                read_y(&reader, columns->out_of, error);
    Observations *observations = read ? observe_rows(&reader, error) : NULL;
    arena_free(&reader.arena);
    return observations;
}
