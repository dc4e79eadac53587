#include "protocols/tidy_writer.h"

#include "protocols/tidy_columns.h"
#include "protocols/words.h"

#include <string.h>

static const char *const STANDARD_COLUMNS[] = {"subject", "trial", "move", "start",  "goal",
                                               "disk",    "from",  "to",   "time_ms"};

void tidy_writer_declare(TidyWriter *writer, const char *name) {
    if ((writer->with_log || !field_is_from_log(name)) &&
        !string_map_get(&writer->positions, name, NULL)) {
        string_map_put(&writer->positions, name, writer->columns.count);
        ARRAY_PUSH(writer->columns, arena_string(&writer->names, name));
    }
}

static const Step *next_row(const TidyWriter *writer, StepWalk *walk, double *row_ms) {
    if (!writer->with_log) {
        return step_walk_next_plain(walk, row_ms);
    }
    const Step *step = step_walk_next(walk);
    *row_ms = step ? step->row_ms : 0;
    return step;
}

/* Whether a reader would find the trial's task from the columns that it already has. */
static bool task_is_evident(TidyWriter *writer, const Trial *trial) {
    const char *named = trial_field(trial, FIELD_TASK_SPEC);
    named = named ? named : trial_field(trial, FIELD_TASK);
    const Task *task = named ? task_cache_open(&writer->tasks, named, NULL) : NULL;
    if (!task) {
        Text start = {0};
        task_print_state(trial->task, &trial->start, &start);
        task = task_cache_implied(&writer->tasks, text_string(&start));
        text_free(&start);
    }
    return strcmp(task_info(task)->spec, task_info(trial->task)->spec) == 0;
}

void tidy_writer_survey(TidyWriter *writer, const Protocol *protocol) {
    writer->needs_simulated |= protocol->simulated;
    for (size_t t = 0; t < protocol->trials.count; t++) {
        StepWalk walk = {.trial = &protocol->trials.items[t]};
        writer->needs_task = writer->needs_task || !task_is_evident(writer, walk.trial);
        double row_ms = 0;
        for (const Step *step = NULL; (step = next_row(writer, &walk, &row_ms));) {
            writer->needs_illegal |= step->kind == STEP_ILLEGAL;
            for (size_t f = 0; f < step->field_count; f++) {
                tidy_writer_declare(writer, step->fields[f].name);
                writer->needs_practice |=
                    field_marks_practice(step->fields[f].name, step->fields[f].value);
            }
        }
    }
}

void tidy_writer_end_survey(TidyWriter *writer) {
    if (writer->needs_task && !writer->task_column) {
        bool taken = string_map_get(&writer->positions, FIELD_TASK, NULL) ||
                     string_map_get(&writer->positions, FIELD_TASK_SPEC, NULL);
        writer->task_column = taken ? FIELD_TASK_SPEC : FIELD_TASK;
        tidy_writer_declare(writer, writer->task_column);
    }
    if (writer->needs_illegal) {
        tidy_writer_declare(writer, FIELD_ILLEGAL);
    }
    if (writer->needs_simulated) {
        tidy_writer_declare(writer, FIELD_SIMULATED);
    }
    if (writer->needs_practice) {
        tidy_writer_declare(writer, FRAME_PRACTICE);
    }
}

void tidy_writer_add_header(TidyWriter *writer, CsvWriter *csv) {
    if (writer->started) {
        return;
    }
    writer->started = true;
    tidy_writer_end_survey(writer);
    for (size_t i = 0; i < COUNT_OF(STANDARD_COLUMNS); i++) {
        csv_add_text(csv, STANDARD_COLUMNS[i]);
    }
    for (size_t i = 0; i < writer->columns.count; i++) {
        csv_add_text(csv, writer->columns.items[i]);
    }
    csv_end_row(csv);
}

/* What stays the same from row to row of a trial, and room for a row's further cells. */
typedef struct {
    const Protocol *protocol;
    const Trial *trial;
    Text start, goal;
    const char **cells;
} TrialRows;

const char *tidy_affirmed(const char *cell) {
    bool already = false;
    return cell && words_to_boolean(cell, &already) && already ? cell : "true";
}

static void affirm(const TidyWriter *writer, const char **cells, const char *name) {
    size_t position = 0;
    if (string_map_get(&writer->positions, name, &position)) {
        cells[position] = tidy_affirmed(cells[position]);
    }
}

static void add_further_cells(const TidyWriter *writer, const TrialRows *rows, const Step *step,
                              CsvWriter *csv) {
    size_t position = 0;
    for (size_t f = 0; f < step->field_count; f++) {
        if (string_map_get(&writer->positions, step->fields[f].name, &position)) {
            rows->cells[position] = step->fields[f].value;
        }
    }
    if (writer->task_column && string_map_get(&writer->positions, writer->task_column, &position)) {
        rows->cells[position] = task_info(rows->trial->task)->spec;
    }
    if (step->kind == STEP_ILLEGAL) {
        affirm(writer, rows->cells, FIELD_ILLEGAL);
    }
    if (rows->protocol->simulated) {
        affirm(writer, rows->cells, FIELD_SIMULATED);
    }
    if (writer->needs_practice) {
        affirm(writer, rows->cells, FRAME_PRACTICE);
    }
    for (size_t i = 0; i < writer->columns.count; i++) {
        csv_add_text(csv, rows->cells[i]);
        rows->cells[i] = NULL;
    }
}

static void add_standard_cells(const TrialRows *rows, const Step *step, double row_ms,
                               CsvWriter *csv) {
    csv_add_text(csv, rows->protocol->subject);
    csv_add_integer(csv, rows->trial->number);
    if (step->number) {
        csv_add_integer(csv, step->number);
    } else {
        csv_add_text(csv, NULL);
    }
    csv_add_text(csv, text_string(&rows->start));
    csv_add_text(csv, text_string(&rows->goal));
    MoveColumns move = step_columns(rows->trial, step);
    csv_add_text(csv, move.disk);
    csv_add_text(csv, move.from);
    csv_add_text(csv, move.to);
    csv_add_number(csv, row_ms);
}

void tidy_writer_add(TidyWriter *writer, const Protocol *protocol, CsvWriter *csv) {
    tidy_writer_add_header(writer, csv);
    TrialRows rows = {protocol, .cells = NEW_ARRAY(const char *, writer->columns.count + 1)};
    for (size_t t = 0; t < protocol->trials.count; t++) {
        rows.trial = &protocol->trials.items[t];
        task_print_state(rows.trial->task, &rows.trial->start, &rows.start);
        task_print_state(rows.trial->task, &rows.trial->goal, &rows.goal);
        StepWalk walk = {.trial = rows.trial};
        double row_ms = 0;
        for (const Step *step = NULL; (step = next_row(writer, &walk, &row_ms));) {
            add_standard_cells(&rows, step, row_ms, csv);
            add_further_cells(writer, &rows, step, csv);
            csv_end_row(csv);
        }
        text_free(&rows.start);
        text_free(&rows.goal);
    }
    free(rows.cells);
}

void tidy_writer_free(TidyWriter *writer) {
    ARRAY_FREE(writer->columns);
    string_map_free(&writer->positions);
    arena_free(&writer->names);
    task_cache_free(&writer->tasks);
}

void tidy_write(const Protocol *protocols, size_t count, Text *out) {
    TidyWriter writer = {0};
    CsvWriter csv = {.out = out};
    for (size_t i = 0; i < count; i++) {
        tidy_writer_survey(&writer, &protocols[i]);
    }
    tidy_writer_add_header(&writer, &csv);
    for (size_t i = 0; i < count; i++) {
        tidy_writer_add(&writer, &protocols[i], &csv);
    }
    tidy_writer_free(&writer);
}
