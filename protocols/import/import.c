/* Takes a file from bytes to protocols: decodes it, finds its format, reads it and replays it. */
#include "protocols/boards/positions.h"
#include "protocols/formats/json_table.h"
#include "protocols/import/paths.h"
#include "protocols/import/session.h"
#include "protocols/limits.h"
#include "protocols/reading/draft.h"
#include "protocols/reading/role_table.h"
#include "protocols/table/decode.h"
#include "protocols/words.h"

#include <strings.h>

/* The most particular comes first. */
static const Format *const FORMATS[] = {&EXPERIMENT_FORMAT, &SUBTITLES_FORMAT, &PEBL_FORMAT,
                                        &EXPFACTORY_FORMAT, &JSPSYCH_FORMAT,   &BOARDS_FORMAT,
                                        &SPEECH_FORMAT,     &TIDY_FORMAT,      &TRANSCRIPT_FORMAT};

void import_add_format_names(Text *out) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        text_addf(out, "%s%s", i ? ", " : "", FORMATS[i]->name);
    }
}

/* The name of a container leaves the format to be detected. */
static bool choose_format(Import *import, const char *name, Error *error) {
    if (words_include("auto csv tsv xlsx json", name)) {
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (strcasecmp(name, FORMATS[i]->name) == 0 || words_include(FORMATS[i]->aliases, name)) {
            import->format = FORMATS[i];
            return true;
        }
    }
    Text names = {0};
    import_add_format_names(&names);
    error_set(error, ERROR_USAGE, "'%s' is not a format; the formats are %s",
              words_excerpt(name).text, text_string(&names));
    text_free(&names);
    return false;
}

Import *import_new(const ImportOptions *options, Error *error) {
    Import *import = NEW(Import);
    ImportSettings *settings = &import->settings;
    if (!import_settings_parse(options, settings, error) ||
        (options->format && !choose_format(import, options->format, error)) ||
        (options->design && !(import->design = study_design_read(options->design, error)))) {
        import_free(import);
        return NULL;
    }
    role_add_expected(&import->expected, &settings->arena);
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        name_list_add_words(&import->expected, &settings->arena, FORMATS[i]->columns);
    }
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (is_given(settings->mapped[role])) {
            ARRAY_PUSH(import->expected, settings->mapped[role]);
        }
    }
    ARRAY_PUSH(import->expected, NULL);
    settings->options.table.expected = import->expected.items;
    settings->options.table.keep_faulty_rows = true;
    return import;
}

static void imported_file_free(ImportedFile *file) {
    for (size_t i = 0; i < file->protocols.count; i++) {
        protocol_free(&file->protocols.items[i]);
    }
    ARRAY_FREE(file->protocols);
    ARRAY_FREE(file->explanation);
    ARRAY_FREE(file->columns);
    ARRAY_FREE(file->origins);
    ARRAY_FREE(file->sources);
    ARRAY_FREE(file->segments);
    arena_free(&file->arena);
}

void import_free(Import *import) {
    if (!import) {
        return;
    }
    for (size_t i = 0; i < import->files.count; i++) {
        imported_file_free(&import->files.items[i]);
    }
    for (size_t i = 0; i < import->parsed_designs.count; i++) {
        study_design_free(import->parsed_designs.items[i]);
    }
    ARRAY_FREE(import->parsed_designs);
    string_map_free(&import->design_texts);
    study_design_free(import->design);
    ARRAY_FREE(import->files);
    ARRAY_FREE(import->expected);
    findings_free(&import->findings);
    import_settings_free(&import->settings);
    free(import);
}

size_t import_file_count(const Import *import) {
    return import->files.count;
}

const ImportedFile *import_file(const Import *import, size_t index) {
    return &import->files.items[index];
}

Findings *import_findings(Import *import) {
    return &import->findings;
}

/* One file or sheet on its way in. */
typedef struct {
    Import *import;
    const char *path;
    const char *sheet; /* null unless each of a workbook's sheets is being read */
    Sha256 sha256;
    bool found_in_folder;
    Decoded decoded;
    DataTable table;
    Content content;
} Arrival;

static void name_after_path(const Arrival *arrival, Reading *reading) {
    PathSubject named = path_subject(arrival->path, arrival->import->folder_length,
                                     reading->settings->options.subject_from, &reading->arena);
    reading->stem = arrival->sheet ? arrival->sheet : named.name;
    reading->stem_is_folder = !arrival->sheet && named.is_folder;
}

static void explain_container(Reading *reading, const Arrival *arrival, const Format *format) {
    const DataTable *table = &arrival->table;
    if (!format->reads_tables) {
        reading_explain(reading, "read as: %s, %s text", format->title, arrival->decoded.encoding);
    } else if (table->sheet) {
        reading_explain(reading, "read as: %s, sheet '%s'", format->title, table->sheet);
    } else if (table->separator) {
        reading_explain(reading, "read as: %s, %s text separated by '%c'", format->title,
                        arrival->decoded.encoding, table->separator);
    } else {
        reading_explain(reading, "read as: %s, JSON", format->title);
    }
    if (arrival->decoded.assumed) {
        reading_note(reading, "%s", DECODE_ASSUMPTION);
    }
    for (size_t i = 0; format->reads_tables && i < table->notes.count; i++) {
        reading_note(reading, "%s", table->notes.items[i]);
    }
    for (size_t r = 0; format->reads_tables && r < table->rows.count; r++) {
        if (table->rows.items[r].fault) {
            reading_problem(reading, table->rows.items[r].line, "%s", table->rows.items[r].fault);
        }
    }
}

/* A value that JSON, a log or a merged cell gives once is stored with each of its rows. */
static bool fields_fit(Reading *reading) {
    size_t bytes = 0;
    for (size_t r = 0; r < reading->records.count; r++) {
        const Record *record = &reading->records.items[r];
        for (size_t i = 0; i < record->field_count; i++) {
            bytes += strlen(record->fields[i].value);
        }
        if (bytes > LIMIT_FILE_BYTES) {
            return reading_problem(
                reading, record->line,
                "the further columns, written out for each row, pass the limit of %d MiB",
                LIMIT_FILE_BYTES / MEBIBYTE);
        }
    }
    return true;
}

static void assemble(Reading *reading) {
    if (!fields_fit(reading)) {
        return;
    }
    Drafts drafts = drafts_gather(reading);
    drafts_settle_times(reading, &drafts);
    if (drafts_settle_positions(reading, &drafts)) {
        drafts_find_tasks(reading, &drafts);
        if (drafts_settle_pegs(reading, &drafts)) {
            drafts_play_out(reading, &drafts);
        }
    }
    ARRAY_FREE(drafts);
}

/* Says why a file gives nothing, which in a folder is no reason to refuse the others. */
static void pass_over(const Arrival *arrival, const char *path, const char *cause) {
    findings_add(&arrival->import->findings, !arrival->found_in_folder, path, 0, "%s%s",
                 arrival->found_in_folder ? PASSED_OVER : "", cause);
}

static void read_as(Arrival *arrival, const Format *format) {
    Import *import = arrival->import;
    ImportedFile file = {.format = format->name, .sha256 = arrival->sha256};
    file.path = decode_name(&file.arena, arrival->path);
    if (arrival->sheet) {
        file.path = arena_format(&file.arena, "%s[%s]", file.path, arrival->sheet);
    }
    ARRAY_PUSH(file.origins, (Origin){"", "", ""});
    Reading reading = {&import->settings, &import->findings, &file, .timing = TIMING_INTERVAL};
    name_after_path(arrival, &reading);
    size_t earlier_problems = import->findings.problem_count;
    explain_container(&reading, arrival, format);
    Content content = arrival->content;
    DataTable table =
        format->reads_tables ? table_without_practice(&reading, content.table) : (DataTable){0};
    content.table = &table;
    format->read(&reading, &content);
    if (reading.records.count > 0) {
        assemble(&reading);
    } else if (file.segments.count == 0 && import->findings.problem_count == earlier_problems) {
        pass_over(arrival, file.path, "there are no trials in it");
    }
    if (reading.records.count > 0 || file.segments.count > 0 ||
        import->findings.problem_count > earlier_problems) {
        ARRAY_PUSH(import->files, file);
    } else {
        imported_file_free(&file);
    }
    ARRAY_FREE(table.rows);
    reading_free(&reading);
}

static const Format *detect_format(const Arrival *arrival) {
    const Import *import = arrival->import;
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        const Format *format = FORMATS[i];
        bool has_content =
            format->reads_tables ? arrival->content.table != NULL : arrival->content.text != NULL;
        if (has_content &&
            (import->format ? format == import->format
                            : format->recognises(&arrival->content, &import->settings))) {
            return format;
        }
    }
    return NULL;
}

static void report(const Arrival *arrival, const Error *error) {
    findings_add(&arrival->import->findings, true, arrival->path, error->line, "%s",
                 error->message);
}

/* BIDS keeps a JSON file beside its tables, which has their columns' names and describes each. */
static bool describes_columns(const DataTable *table) {
    for (size_t i = 0; table && table->rows.count == 1 && i < table->column_count; i++) {
        const char *cell = table->rows.items[0].cells[i];
        if (*cell == '{' && (strstr(cell, "\"Description\":") || strstr(cell, "\"LongName\":"))) {
            return true;
        }
    }
    return false;
}

/* `error` says why there is no table, if there is none. */
static void read_content(Arrival *arrival, const Error *error) {
    const Format *format = detect_format(arrival);
    const char *text = arrival->content.text;
    if (describes_columns(arrival->content.table)) {
        pass_over(arrival, arrival->path,
                  "this describes the columns of a table, and holds no moves");
    } else if (format) {
        read_as(arrival, format);
    } else if (arrival->content.table) {
        Text cause = {0};
        format_explain_unreplayable(arrival->content.table, &cause);
        pass_over(arrival, arrival->path, text_string(&cause));
        text_free(&cause);
    } else if (text && !text[strspn(text, " \t\n")]) {
        pass_over(arrival, arrival->path, "the file is empty");
    } else {
        report(arrival, error);
    }
}

static void read_text(Arrival *arrival, const char *bytes, size_t length) {
    const DataTableOptions *options = &arrival->import->settings.options.table;
    Error error;
    if (!decode_text(arrival->path, bytes, length, options->encoding, &arrival->decoded, &error)) {
        report(arrival, &error);
        return;
    }
    const char *text = arrival->content.text = text_string(&arrival->decoded.text);
    bool is_json = json_is_likely(text);
    if ((is_json ? json_table_parse : data_table_from_text)(arrival->path, text, options,
                                                            &arrival->table, &error)) {
        arrival->content.table = &arrival->table;
    }
    arrival->content.text = is_json ? NULL : text;
    read_content(arrival, &error);
}

static void read_sheet(Arrival *arrival, const char *bytes, size_t length, const char *sheet) {
    DataTableOptions options = arrival->import->settings.options.table;
    bool all = !sheet && options.sheet && strcmp(options.sheet, "all") == 0;
    options.sheet = sheet || all ? sheet : options.sheet;
    Error error;
    DataTable *table = &arrival->table;
    if (data_table_parse(arrival->path, bytes, length, &options, table, &error)) {
        arrival->content.table = table;
    } else if (table->data_sheets.count > 1 && !options.sheet && !all) {
        error_set(&error, ERROR_INPUT, "%s; or read each with --sheet all", error.message);
    }
    if (!all || table->data_sheets.count <= 1) {
        read_content(arrival, &error);
        return;
    }
    for (size_t i = 0; i < table->data_sheets.count; i++) {
        Arrival each = {arrival->import, arrival->path, table->data_sheets.items[i],
                        arrival->sha256, .found_in_folder = true};
        read_sheet(&each, bytes, length, each.sheet);
        data_table_free(&each.table);
    }
}

void import_read(Import *import, const char *path, const char *bytes, size_t length,
                 bool found_in_folder) {
    Arrival arrival = {import, path, .sha256 = sha256_of(bytes, length),
                       .found_in_folder = found_in_folder};
    import->plan_notes = 0;
    import->is_settled = false;
    if (decode_is_zip(bytes, length)) {
        read_sheet(&arrival, bytes, length, NULL);
    } else {
        read_text(&arrival, bytes, length);
    }
    data_table_free(&arrival.table);
    text_free(&arrival.decoded.text);
}

void import_add_bytes(Import *import, const char *name, const char *bytes, size_t length) {
    import_read(import, name, bytes, length, false);
}
