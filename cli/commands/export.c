/* subtower export: the stored protocols as tidy CSV or JSON. */
#include "protocols/export/export.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "protocols/words.h"

#include <string.h>

static bool write_to(Store *store, const ExportOptions *options, const char *path, Error *error) {
    SubjectList subjects;
    bool exists = store_list_subjects(store, options->subject, &subjects, error);
    subject_list_free(&subjects);
    OutputFile file;
    if (!exists || !output_file_open(&file, path, error)) {
        return false;
    }
    size_t formulas = 0;
    bool exported = export_protocols(store, options, file.stream, &formulas, error);
    if (formulas > 0 && !options->guard_formulas) {
        fprintf(streams.messages,
                "note: a spreadsheet would take %zu cell%s for a formula; --spreadsheet keeps them "
                "as text\n",
                formulas, plural_ending(formulas));
    }
    return output_file_close(&file, exported, error);
}

static bool write_design(Store *store, const ExportOptions *options, const char *path,
                         Error *error) {
    bool designed = false;
    bool done = path ? export_design(store, options->subject, path, error)
                     : store_has_designs(store, &designed, error);
    if (designed && !options->full && !options->json) {
        fputs("note: this form leaves out the design; --design FILE writes it, and --full and "
              "--json hold it\n",
              streams.messages);
    }
    return done;
}

static int run(Call *call) {
    const char *database = NULL;
    const char *out = "-", *design = NULL;
    ExportOptions export = {0};
    const Option options[] = {
        {"db", OPTION_STRING, &database, "DB", "the database", true},
        {"out", OPTION_STRING, &out, "FILE", "where to write (default: standard output)", false},
        {"subject", OPTION_STRING, &export.subject, "ID", "only this subject", false},
        {"design", OPTION_STRING, &design, "FILE", "also write the trials' design", false},
        {"full", OPTION_FLAG, &export.full, NULL,
         "add tools' own columns and events, sources and citations", false},
        {"json", OPTION_FLAG, &export.json, NULL, "write the JSON form, which is always full",
         false},
        {"spreadsheet", OPTION_FLAG, &export.guard_formulas, NULL,
         "put ' before text that would run as a formula", false},
        {0},
    };
    if (!call_parse(call, options, 0, 0)) {
        return call->status;
    }
    if (strcmp(out, "-") != 0 && file_is_same(out, database)) {
        return call_misused(call, "--out would overwrite the database");
    }
    if (design &&
        (file_is_same(design, database) || strcmp(design, out) == 0 || file_is_same(design, out))) {
        return call_misused(call, "--design needs a file of its own");
    }
    Error error;
    Store *store = store_open(database, STORE_READ, &error);
    bool written = store && write_design(store, &export, design, &error) &&
                   write_to(store, &export, out, &error);
    store_close(store);
    return written ? STATUS_OK : command_fail(&error);
}

const Command export_command = {
    .name = "export",
    .group = GROUP_PROTOCOLS,
    .summary = "Write the stored protocols as tidy CSV",
    .usage = "--db DB [OPTION]...",
    .details = "Rows are sorted by subject, trial and move. What is written imports as the same\n"
               "protocols.",
    .example = "subtower export --db study.db > study.csv\n"
               "subtower export --db study.db --json --out study.json",
    .run = run,
};
