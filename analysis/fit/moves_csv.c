#include "analysis/fit/moves_csv.h"

#include "analysis/replay/columns.h"
#include "base/string_map.h"
#include "protocols/csv_writer.h"

#include <cJSON.h>
#include <errno.h>
#include <string.h>

typedef struct {
    const char *name;
    bool emitted; /* else it is the protocol's */
} Further;

/* A waiting row is the number of further cells that it has, and its text, ended by a null byte. */
struct MovesCsv {
    FILE *waiting;
    ARRAY(Further) further; /* as first seen */
    StringMap known[2];     /* by whether they are emitted */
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
        ARRAY_FREE(csv->further);
        string_map_free(&csv->known[false]);
        string_map_free(&csv->known[true]);
        arena_free(&csv->arena);
        free(csv);
    }
}

static void meet(MovesCsv *csv, const char *name, bool emitted) {
    if (name && !string_map_get(&csv->known[emitted], name, NULL)) {
        string_map_put(&csv->known[emitted], name, 0);
        ARRAY_PUSH(csv->further, (Further){arena_string(&csv->arena, name), emitted});
    }
}

static bool is_shown_already(const char *field) {
    return strcmp(field, FIELD_CONDITION) == 0 || strcmp(field, FIELD_UTTERANCE) == 0 ||
           strcmp(field, "simulated") == 0;
}

static void add_further(MovesCsv *csv, const Step *step, const char *emitted, CsvWriter *writer) {
    for (size_t i = 0; i < step->field_count; i++) {
        const char *name = step->fields[i].name;
        if (!field_is_from_log(name) && !is_shown_already(name)) {
            meet(csv, name, false);
        }
    }
    cJSON *values = *emitted ? cJSON_Parse(emitted) : NULL;
    const cJSON *value = NULL;
    cJSON_ArrayForEach(value, values) {
        meet(csv, value->string, true);
    }
    for (size_t i = 0; i < csv->further.count; i++) {
        Further column = csv->further.items[i];
        value = column.emitted ? cJSON_GetObjectItemCaseSensitive(values, column.name) : NULL;
        if (cJSON_IsNumber(value)) {
            csv_add_number(writer, cJSON_GetNumberValue(value));
        } else {
            csv_add_text(writer, column.emitted ? cJSON_GetStringValue(value)
                                                : step_field(step, column.name));
        }
    }
    cJSON_Delete(values);
}

static void add_row(MovesCsv *csv, const char *model, MoveRow row, const Step *step) {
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
    add_further(csv, step, row.move->emitted, &writer);
    fwrite(&csv->further.count, sizeof csv->further.count, 1, csv->waiting);
    fwrite(line.bytes, 1, line.length + 1, csv->waiting);
    text_free(&line);
}

void moves_csv_add(MovesCsv *csv, const char *model, const Replay *replay,
                   const Protocol *protocol) {
    for (size_t t = 0; t < replay->trial_count; t++) {
        const ReplayTrial *trial = &replay->trials[t];
        for (size_t m = 0; m < trial->move_count; m++) {
            add_row(csv, model, (MoveRow){replay, trial, &trial->moves[m]},
                    &protocol->trials.items[t].moves.items[m]);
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
    for (size_t i = 0; i < csv->further.count; i++) {
        Further column = csv->further.items[i];
        add_heading(&writer, &taken, column.emitted ? "emitted_" : "data_", column.name);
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
        for (; cells < csv->further.count; cells++) {
            fputc(',', out);
        }
        fputc('\n', out);
    }
    free(line);
    return !ferror(csv->waiting) || fail_on_temporary_file(error);
}
