#include "analysis/fit/moves_csv.h"

#include "analysis/replay/columns.h"
#include "base/string_map.h"
#include "protocols/csv_writer.h"

#include <cJSON.h>
#include <errno.h>
#include <string.h>

/* A waiting row is the number of named cells that it has, and its text, ended by a null byte. */
struct MovesCsv {
    FILE *waiting;
    ARRAY(const char *) names; /* of the emitted values, as first seen */
    StringMap known;
    Arena arena;
};

static bool fail_on_temporary_file(Error *error) {
    return error_set(error, ERROR_SYSTEM, "cannot use a temporary file: %s", strerror(errno));
}

MovesCsv *moves_csv_new(Error *error) {
    FILE *waiting = tmpfile();
    if (!waiting) {
        fail_on_temporary_file(error);
        return NULL;
    }
    MovesCsv *csv = NEW(MovesCsv);
    csv->waiting = waiting;
    return csv;
}

void moves_csv_free(MovesCsv *csv) {
    if (csv) {
        fclose(csv->waiting);
        ARRAY_FREE(csv->names);
        string_map_free(&csv->known);
        arena_free(&csv->arena);
        free(csv);
    }
}

static void add_emitted(MovesCsv *csv, const char *json, CsvWriter *writer) {
    cJSON *values = *json ? cJSON_Parse(json) : NULL;
    const cJSON *value = NULL;
    cJSON_ArrayForEach(value, values) {
        if (value->string && !string_map_get(&csv->known, value->string, NULL)) {
            string_map_put(&csv->known, value->string, csv->names.count);
            ARRAY_PUSH(csv->names, arena_string(&csv->arena, value->string));
        }
    }
    for (size_t i = 0; i < csv->names.count; i++) {
        value = cJSON_GetObjectItemCaseSensitive(values, csv->names.items[i]);
        if (cJSON_IsNumber(value)) {
            csv_add_number(writer, value->valuedouble);
        } else {
            csv_add_text(writer, cJSON_GetStringValue(value));
        }
    }
    cJSON_Delete(values);
}

static void add_row(MovesCsv *csv, const char *model, MoveRow row) {
    Text line = {0};
    CsvWriter writer = {.out = &line, .guard_formulas = true};
    csv_add_text(&writer, model);
    for (const MoveColumn *column = MOVE_COLUMNS; column->name; column++) {
        if (column->not_in_csv) {
            continue;
        }
        MoveCell cell = move_column_cell(column, row);
        if (cell.text) {
            csv_add_text(&writer, cell.text);
        } else {
            csv_add_number(&writer, cell.number);
        }
    }
    add_emitted(csv, row.move->emitted, &writer);
    fwrite(&csv->names.count, sizeof csv->names.count, 1, csv->waiting);
    fwrite(line.bytes, 1, line.length + 1, csv->waiting);
    text_free(&line);
}

void moves_csv_add(MovesCsv *csv, const char *model, const Replay *replay) {
    for (size_t t = 0; t < replay->trial_count; t++) {
        const ReplayTrial *trial = &replay->trials[t];
        for (size_t m = 0; m < trial->move_count; m++) {
            add_row(csv, model, (MoveRow){replay, trial, &trial->moves[m]});
        }
    }
}

/* A name that an earlier column has gets the prefix, as often as it takes. */
static void add_heading(CsvWriter *writer, StringMap *taken, const char *prefix, const char *name) {
    char *heading = alloc_string(name);
    while (string_map_get(taken, heading, NULL)) {
        char *longer = string_format("%s%s", prefix, heading);
        free(heading);
        heading = longer;
    }
    string_map_put(taken, heading, 0);
    csv_add_text(writer, heading);
    free(heading);
}

static void write_header(const MovesCsv *csv, FILE *out) {
    Text line = {0};
    StringMap taken = {0};
    CsvWriter writer = {.out = &line, .guard_formulas = true};
    add_heading(&writer, &taken, "", "model");
    for (const MoveColumn *column = MOVE_COLUMNS; column->name; column++) {
        if (!column->not_in_csv) {
            add_heading(&writer, &taken, "", column->name);
        }
    }
    for (size_t i = 0; i < csv->names.count; i++) {
        add_heading(&writer, &taken, "emitted_", csv->names.items[i]);
    }
    csv_end_row(&writer);
    csv_flush(&writer, out);
    string_map_free(&taken);
    text_free(&line);
}

bool moves_csv_write(MovesCsv *csv, FILE *out, Error *error) {
    if (fflush(csv->waiting) != 0 || ferror(csv->waiting) || fseek(csv->waiting, 0, SEEK_SET)) {
        return fail_on_temporary_file(error);
    }
    write_header(csv, out);
    char *line = NULL;
    size_t capacity = 0, cells = 0;
    while (fread(&cells, sizeof cells, 1, csv->waiting) == 1 &&
           getdelim(&line, &capacity, '\0', csv->waiting) > 0) {
        fputs(line, out);
        for (; cells < csv->names.count; cells++) {
            fputc(',', out);
        }
        fputc('\n', out);
    }
    free(line);
    return !ferror(csv->waiting) || fail_on_temporary_file(error);
}
