#include "analysis/simulate/study.h"

#include "analysis/replay/jobs.h"
#include "protocols/export/json_form.h"
#include "protocols/tidy_columns.h"
#include "protocols/tidy_writer.h"

#include <string.h>

typedef struct {
    const SimulatedStudy *study;
    TidyWriter writer;
    FILE *out;
} Writing;

/* A study that was itself simulated has such a column already. */
static void set_field(Protocol *protocol, Step *step, const char *name, const char *value) {
    for (size_t i = 0; i < step->field_count; i++) {
        if (strcmp(step->fields[i].name, name) == 0) {
            ((Field *)step->fields)[i].value = arena_string(&protocol->arena, value);
            return;
        }
    }
    step_add_field(protocol, step, name, value);
}

static void label(Protocol *protocol, const Protocol *person, size_t replication) {
    const char *number = arena_format(&protocol->arena, "%zu", replication + 1);
    for (size_t t = 0; t < protocol->trials.count; t++) {
        StepWalk walk = {.trial = &protocol->trials.items[t]};
        const char *design = export_design_cell(protocol, t);
        for (Step *step = NULL; (step = (Step *)step_walk_next(&walk)); design = NULL) {
            step->fields =
                arena_copy(&protocol->arena, step->fields, step->field_count * sizeof(Field));
            set_field(protocol, step, "source_subject", person->subject);
            set_field(protocol, step, "replication", number);
            step_add_field(protocol, step, FRAME_DESIGN, design ? design : "");
        }
    }
}

static bool simulate_one(const void *context, size_t index, void *job, Error *error) {
    const SimulatedStudy *study = ((const Writing *)context)->study;
    const Protocol *person = &study->people[index / study->replications];
    size_t replication = index % study->replications;
    char *name = string_format("%s%s-%zu", study->prefix, person->subject, replication + 1);
    bool ok = simulate_person(study->simulation, person, name, job, error);
    label(job, person, replication);
    free(name);
    return ok;
}

static bool write_one(void *context, size_t index, void *job, Error *error) {
    Writing *writing = context;
    const SimulatedStudy *study = writing->study;
    Text rows = {0};
    CsvWriter csv = {.out = &rows};
    tidy_writer_add(&writing->writer, job, &csv);
    csv_flush(&csv, writing->out);
    text_free(&rows);
    return progress_report(study->progress, index + 1, study->person_count * study->replications) ||
           error_set(error, ERROR_INTERRUPTED, "interrupted");
}

static void release(void *job) {
    protocol_free(job);
}

bool simulated_study_write(const SimulatedStudy *study, FILE *out, Error *error) {
    Writing writing = {.study = study, .out = out};
    for (size_t i = 0; i < study->person_count; i++) {
        Protocol blank = blank_protocol_like(&study->people[i], "");
        label(&blank, &study->people[i], 0);
        tidy_writer_survey(&writing.writer, &blank);
        protocol_free(&blank);
    }
    bool ok = jobs_run(&(Jobs){.count = study->person_count * study->replications,
                               .threads = study->threads,
                               .job_bytes = sizeof(Protocol),
                               .context = &writing,
                               .work = simulate_one,
                               .collect = write_one,
                               .release = release},
                       error);
    tidy_writer_free(&writing.writer);
    return ok;
}
