/* A first pass over the subjects finds the columns, and a second writes them. */
#include "protocols/export/export.h"

#include "base/file.h"
#include "protocols/export/json_form.h"
#include "protocols/json_text.h"
#include "protocols/store/sql.h"
#include "protocols/tidy_columns.h"
#include "protocols/tidy_writer.h"

typedef struct {
    Store *store;
    const ExportOptions *options;
    SubjectList subjects;
    DatasetList datasets;
    TidyWriter writer;
    Text text;
    bool has_designs;
} Export;

static bool load_subject(Export *export, size_t index, Protocol *protocol, Error *error) {
    bool loaded =
        store_load_subject(export->store, export->subjects.items[index].name, protocol, error);
    if (loaded && export->options->edit) {
        export->options->edit(export->options->context, protocol);
    }
    return loaded;
}

static void add_provenance(const Export *export, Protocol *protocol) {
    for (size_t t = 0; t < protocol->trials.count; t++) {
        StepWalk walk = {.trial = &protocol->trials.items[t]};
        const Dataset *dataset = dataset_of_trial(&export->datasets, walk.trial);
        const char *design = export_design_cell(protocol, t);
        for (Step *step = NULL; (step = (Step *)step_walk_next(&walk)); design = NULL) {
            step_add_field(protocol, step, FRAME_DESIGN, design ? design : "");
            step_add_field(protocol, step, FRAME_DATASET_NAME, dataset->name);
            step_add_field(protocol, step, FRAME_DATASET_SOURCE, dataset->source);
            step_add_field(protocol, step, FRAME_DATASET_CITATION, dataset->citation);
        }
    }
}

static void declare_columns(Export *export, const Dataset *dataset) {
    for (size_t i = 0; i < dataset->column_count; i++) {
        const ExportOptions *options = export->options;
        if (!options->keeps_column ||
            options->keeps_column(options->context, dataset->columns[i])) {
            tidy_writer_declare(&export->writer, dataset->columns[i]);
        }
    }
}

static bool survey(Export *export, Error *error) {
    for (size_t i = 0; export->options->hides_files && i < export->datasets.count; i++) {
        Dataset *dataset = &export->datasets.items[i];
        dataset->name = dataset->source = arena_format(&export->datasets.arena, "data-%zu", i + 1);
    }
    for (size_t i = 0; !export->options->subject && i < export->datasets.count; i++) {
        declare_columns(export, &export->datasets.items[i]);
    }
    for (size_t s = 0; s < export->subjects.count; s++) {
        Protocol protocol;
        if (!load_subject(export, s, &protocol, error)) {
            return false;
        }
        for (size_t t = 0; export->options->subject && t < protocol.trials.count; t++) {
            declare_columns(export, dataset_of_trial(&export->datasets, &protocol.trials.items[t]));
        }
        tidy_writer_survey(&export->writer, &protocol);
        protocol_free(&protocol);
    }
    return true;
}

static void add_opening(Export *export, CsvWriter *csv) {
    TidyWriter *writer = &export->writer;
    if (export->options->json) {
        json_form_open(writer->columns.items, writer->columns.count, &export->text);
        return;
    }
    tidy_writer_end_survey(writer);
    if (export->options->full) {
        tidy_writer_declare(writer, FRAME_DATASET_NAME);
        tidy_writer_declare(writer, FRAME_DATASET_SOURCE);
        tidy_writer_declare(writer, FRAME_DATASET_CITATION);
    }
    if (export->options->full && export->has_designs) {
        tidy_writer_declare(writer, FRAME_DESIGN);
    }
    tidy_writer_add_header(writer, csv);
}

static void add_subject(Export *export, Protocol *protocol, bool is_first, CsvWriter *csv) {
    if (export->options->json) {
        json_form_add_subject(protocol, &export->datasets, is_first, &export->text);
        return;
    }
    if (export->options->full) {
        add_provenance(export, protocol);
    }
    tidy_writer_add(&export->writer, protocol, csv);
}

static bool write_subjects(Export *export, FILE *stream, size_t *formulas, Error *error) {
    CsvWriter csv = {.out = &export->text, .guard_formulas = export->options->guard_formulas};
    add_opening(export, &csv);
    for (size_t s = 0; s < export->subjects.count; s++) {
        Protocol protocol;
        if (!load_subject(export, s, &protocol, error)) {
            return false;
        }
        add_subject(export, &protocol, s == 0, &csv);
        protocol_free(&protocol);
        csv_flush(&csv, stream);
    }
    if (export->options->json) {
        json_form_close(&export->text);
    }
    csv_flush(&csv, stream);
    *formulas = csv.formulas;
    return true;
}

bool export_protocols(Store *store, const ExportOptions *options, FILE *stream, size_t *formulas,
                      Error *error) {
    Export export = {store, options, .writer = {.with_log = options->full || options->json}};
    bool written =
        store_begin(store, error) &&
        store_end(store,
                  store_list_subjects(store, options->subject, &export.subjects, error) &&
                      store_list_datasets(store, &export.datasets, error) &&
                      store_has_designs(store, &export.has_designs, error) &&
                      survey(&export, error) && write_subjects(&export, stream, formulas, error),
                  error);
    subject_list_free(&export.subjects);
    dataset_list_free(&export.datasets);
    tidy_writer_free(&export.writer);
    text_free(&export.text);
    return written;
}

bool export_design(Store *store, const char *subject, const char *path, Error *error) {
    Query query = sql_query(store,
                            "SELECT json FROM design WHERE id IN "
                            "(SELECT design FROM trial_terms WHERE ?1 IS NULL OR subject = ?1)",
                            SQL_ARGS(sql_text(subject)));
    cJSON *design = query_next(&query) ? cJSON_Parse(query_text(&query, 0)) : NULL;
    bool several = design && query_next(&query);
    OutputFile file;
    bool written =
        query_finish(&query, error) &&
        ((design && !several) ||
         error_at(error, ERROR_INPUT, store_path(store), 0, 0, "%s",
                  several ? "the trials have several designs; --full and --json keep them all"
                          : "the trials have no design")) &&
        output_file_open(&file, path, error);
    if (written) {
        json_write(design, file.stream);
        written = output_file_close(&file, true, error);
    }
    cJSON_Delete(design);
    return written;
}
