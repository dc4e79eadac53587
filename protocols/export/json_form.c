#include "protocols/export/json_form.h"

#include "protocols/json_text.h"
#include "protocols/tidy_columns.h"
#include "protocols/tidy_writer.h"

#include <cJSON.h>
#include <math.h>
#include <string.h>

static void add_string(Text *out, const char *string) {
    cJSON item = {.type = cJSON_String, .valuestring = (char *)string};
    json_print_compact(&item, out);
}

/* Adds a member after an object's first. */
static void add_member(Text *out, const char *name, const char *value) {
    text_add(out, ", ");
    add_string(out, name);
    text_add(out, ": ");
    add_string(out, value);
}

static void add_number(Text *out, double value) {
    if (isnan(value)) {
        text_add(out, "null");
    } else {
        text_add_double(out, value);
    }
}

static void add_fields(Text *out, const Step *step) {
    bool is_attempt = step->kind == STEP_ILLEGAL;
    if (is_attempt) {
        add_member(out, FIELD_ILLEGAL, tidy_affirmed(step_field(step, FIELD_ILLEGAL)));
    }
    Field *fields = step_sorted_fields(step);
    for (size_t i = 0; i < step->field_count; i++) {
        if (!is_attempt || strcmp(fields[i].name, FIELD_ILLEGAL) != 0) {
            add_member(out, fields[i].name, fields[i].value);
        }
    }
    free(fields);
}

static void add_step(Text *out, const Trial *trial, const Step *step) {
    MoveColumns move = step_columns(trial, step);
    text_add(out, "{\"move\": ");
    add_number(out, step->number ? (double)step->number : NAN);
    add_member(out, "disk", move.disk);
    add_member(out, "from", move.from);
    add_member(out, "to", move.to);
    text_add(out, ", \"time_ms\": ");
    add_number(out, step->row_ms);
    add_fields(out, step);
    text_add(out, "}");
}

static void add_state(Text *out, const char *name, const Task *task, const State *state) {
    Text printed = {0};
    task_print_state(task, state, &printed);
    add_member(out, name, text_string(&printed));
    text_free(&printed);
}

const char *export_design_cell(const Protocol *protocol, size_t trial) {
    const char *design = protocol->trials.items[trial].design;
    const char *before = trial ? protocol->trials.items[trial - 1].design : NULL;
    return design == before ? NULL : design ? design : NO_DESIGN;
}

static void add_trial(Text *out, const Trial *trial, const Dataset *dataset, const char *design) {
    text_addf(out, "    {\"trial\": %d", trial->number);
    add_member(out, "task", task_info(trial->task)->spec);
    add_state(out, "start", trial->task, &trial->start);
    add_state(out, "goal", trial->task, &trial->goal);
    add_member(out, "dataset", dataset->name);
    add_member(out, "source", dataset->source);
    add_member(out, "citation", dataset->citation);
    if (design) {
        add_member(out, "design", design);
    }
    text_add(out, ", \"moves\": [");
    StepWalk walk = {.trial = trial};
    const char *separator = "\n      ";
    for (const Step *step = NULL; (step = step_walk_next(&walk)); separator = ",\n      ") {
        text_add(out, separator);
        add_step(out, trial, step);
    }
    text_add(out, "]}");
}

void json_form_open(const char *const *columns, size_t column_count, Text *out) {
    text_addf(out, "{\"%s\": %d, \"columns\": [", JSON_FORM_KEY, JSON_FORM_VERSION);
    for (size_t i = 0; i < column_count; i++) {
        text_add(out, i ? ", " : "");
        add_string(out, columns[i]);
    }
    text_add(out, "], \"subjects\": [");
}

void json_form_add_subject(const Protocol *protocol, const DatasetList *datasets, bool is_first,
                           Text *out) {
    text_add(out, is_first ? "\n  {\"subject\": " : ",\n  {\"subject\": ");
    add_string(out, protocol->subject);
    text_addf(out, ", \"simulated\": %s, \"trials\": [", protocol->simulated ? "true" : "false");
    for (size_t t = 0; t < protocol->trials.count; t++) {
        const Trial *trial = &protocol->trials.items[t];
        text_add(out, t ? ",\n" : "\n");
        add_trial(out, trial, dataset_of_trial(datasets, trial), export_design_cell(protocol, t));
    }
    text_add(out, "]}");
}

void json_form_close(Text *out) {
    text_add(out, "]}\n");
}
