#include "report/bundle/bundle.h"

#include "analysis/fit/shell_word.h"
#include "analysis/fit/store.h"
#include "base/string_map.h"
#include "protocols/design/design.h"
#include "protocols/export/export.h"
#include "protocols/store/sql.h"
#include "protocols/words.h"
#include "report/bundle/names.h"

#include <cJSON.h>
#include <inttypes.h>
#include <string.h>

static const char SCRIPT_OPENING[] =
    "#!/bin/sh\n"
    "# Makes the report again in a new folder, and says whether its numbers are the authors'.\n"
    "#     sh reproduce.sh [FOLDER]\n"
    "# SUBTOWER names the program, if it is not on the PATH.\n"
    "set -eu\n"
    "subtower() { command \"${SUBTOWER:-subtower}\" \"$@\"; }\n"
    "here=$(cd \"$(dirname \"$0\")\" && pwd)\n\n";

/* `subtower bundle` records the expected tables by the same commands. A model whose name was taken
 * is called by its path, which differs between authors and readers and so is not compared. */
static const char SCRIPT_CLOSING[] =
    "if [ \"${1:-}\" = --record ]; then\n"
    "    work=$(mktemp -d)\n"
    "    trap 'rm -rf \"$work\"' EXIT\n"
    "    if [ $# -gt 1 ]; then report \"$2\" \"$work/report\"; else (cd \"$work\" && remake); fi\n"
    "    rm -f \"$here\"/expected/*.csv\n"
    "    mkdir -p \"$here/expected\"\n"
    "    cp \"$work\"/report/tables/*.csv \"$here/expected\"\n"
    "    exit\n"
    "fi\n\n"
    "mkdir -- \"${1:-reproduced}\"\n"
    "cd -- \"${1:-reproduced}\"\n"
    "remake\n"
    "differing=0\n"
    "for table in \"$here\"/expected/*.csv; do\n"
    "    awk -F, -v other=\"report/tables/${table##*/}\" '\n"
    "        { if ((getline line < other) <= 0 || split(line, cell, \",\") != NF) exit 1\n"
    "          for (i = 1; i <= NF; i++) if ($i != cell[i] && cell[i] !~ /models\\/[0-9]+\\// &&\n"
    "              ($i !~ /^-?[0-9.]+(e[-+]?[0-9]+)?\\r?$/ || cell[i] !~ /[0-9]/ ||\n"
    "               ($i - cell[i]) ^ 2 > 1e-12 * $i ^ 2 + 1e-24)) exit 1 }\n"
    "        END { if ((getline line < other) > 0) exit 1 }' \"$table\" ||\n"
    "        { echo \"Differs: ${table##*/}\"; differing=$((differing + 1)); }\n"
    "done\n"
    "if [ $differing -gt 0 ]; then\n"
    "    echo \"The numbers are NOT the same. The authors used Subtower " SUBTOWER_VERSION ".\"\n"
    "    exit 1\n"
    "fi\n"
    "echo \"The numbers in every table are the same, to six digits.\"\n";

static const char READ_ME[] =
    "# Data, models and analysis\n\n"
    "`sh reproduce.sh` fits the models again, writes `reproduced/report/report.html`, and says "
    "whether\n"
    "its tables agree with those in `expected/`. It was written by Subtower " SUBTOWER_VERSION
    ".\n\n"
    "`protocols.csv` has a row for each move. `designs/` says how the trials were run, `models/` "
    "holds\n"
    "the rules as they were fitted, and `bundle.json` the settings, seeds, versions and credit.\n";

typedef struct {
    const BundleRequest *request;
    Store *store;
    SubjectList subjects;
    DatasetList datasets;
    Fits fits;
    Renaming renaming;
    StringMap warned; /* columns */
    Folder folder;
    Text script, *notices;
    cJSON *record;
    Arena arena;
} Bundle;

/* ---- Names and columns ---- */

static int by_hash(const void *first, const void *second) {
    return strcmp(((const SubjectSummary *)first)->sha256.hex,
                  ((const SubjectSummary *)second)->sha256.hex);
}

/* New names go by the data's hashes, so their order says nothing of the old ones. */
static void name_subjects(Bundle *bundle) {
    SubjectList *subjects = &bundle->subjects;
    size_t suspect = 0;
    qsort(subjects->items, subjects->count, sizeof *subjects->items, by_hash);
    for (size_t s = 0; s < subjects->count; s++) {
        if (bundle->request->rename) {
            renaming_add(&bundle->renaming, subjects->items[s].name);
        } else {
            suspect += looks_like_identifier(subjects->items[s].name);
        }
    }
    if (suspect) {
        text_addf(bundle->notices,
                  "warning: %zu subjects' names look like recruitment identifiers or addresses; "
                  "--rename replaces them\n",
                  suspect);
    }
}

static bool keeps_column(void *context, const char *column) {
    const BundleRequest *request = ((const Bundle *)context)->request;
    for (size_t i = 0; i < request->dropped_count; i++) {
        if (strcmp(request->dropped[i], column) == 0) {
            return false;
        }
    }
    return true;
}

/* A log often repeats its subject's name in another column. */
static void edit_step(Bundle *bundle, Protocol *protocol, const char *new_name, Step *step) {
    Field *fields = ARENA_ARRAY(&protocol->arena, Field, step->field_count);
    size_t kept = 0;
    for (size_t i = 0; i < step->field_count; i++) {
        Field field = step->fields[i];
        if (!keeps_column(bundle, field.name)) {
            continue;
        }
        /* A short name may be some other number. */
        bool is_long = strlen(protocol->subject) > 3 || name_is_distinctive(protocol->subject);
        field.value =
            is_long && strcmp(field.value, protocol->subject) == 0 ? new_name : field.value;
        bool suspect = looks_like_identifier(field.value) ||
                       (bundle->request->rename && is_long && field.value != new_name &&
                        strstr(field.value, protocol->subject));
        if (suspect && !string_map_get(&bundle->warned, field.name, NULL)) {
            string_map_put(&bundle->warned, field.name, 0);
            text_addf(bundle->notices,
                      "warning: the column '%s' may identify people; --drop leaves it out\n",
                      words_excerpt(field.name).text);
        }
        fields[kept++] = field;
    }
    step->fields = fields;
    step->field_count = kept;
}

static void edit_protocol(void *context, Protocol *protocol) {
    Bundle *bundle = context;
    const char *name = renaming_apply(&bundle->renaming, protocol->subject, &protocol->arena);
    for (size_t t = 0; t < protocol->trials.count; t++) {
        StepWalk walk = {.trial = &protocol->trials.items[t]};
        for (Step *step = NULL; (step = (Step *)step_walk_next(&walk));) {
            edit_step(bundle, protocol, name, step);
        }
    }
    protocol->subject = name;
}

static bool check_dropped(const Bundle *bundle, Error *error) {
    for (size_t i = 0; i < bundle->request->dropped_count; i++) {
        const char *name = bundle->request->dropped[i];
        int64_t found = 0;
        if (!sql_get_int(bundle->store, "SELECT count(*) FROM dataset_column WHERE name = ?",
                         SQL_ARGS(sql_text(name)), &found, error)) {
            return false;
        }
        if (!found) {
            return error_at(
                error, ERROR_INPUT, store_path(bundle->store), 0, 0,
                "there is no further column '%s' to drop; 'subtower export --full' shows them",
                words_excerpt(name).text);
        }
    }
    return true;
}

/* ---- Files ---- */

static void add_json(Bundle *bundle, const cJSON *json, const char *path) {
    char *printed = cJSON_Print(json);
    Text text = {0};
    text_addf(&text, "%s\n", printed ? printed : "null");
    folder_add(&bundle->folder, &text, "%s", path);
    cJSON_free(printed);
}

static bool add_protocols(Bundle *bundle, Error *error) {
    Text text = {0};
    FILE *stream = open_memstream(&text.bytes, &text.length);
    if (!stream) {
        return error_set(error, ERROR_SYSTEM, "cannot hold the protocols in memory");
    }
    ExportOptions options = {.full = true,
                             .hides_files = bundle->request->rename,
                             .keeps_column = keeps_column,
                             .edit = edit_protocol,
                             .context = bundle};
    size_t formulas = 0;
    bool exported = export_protocols(bundle->store, &options, stream, &formulas, error);
    exported = (fclose(stream) == 0 ||
                error_set(error, ERROR_SYSTEM, "cannot hold the protocols in memory")) &&
               exported;
    text.capacity = text.length + 1;
    folder_add(&bundle->folder, &text, BUNDLE_PROTOCOLS);
    cJSON *datasets = cJSON_AddArrayToObject(bundle->record, "datasets");
    for (size_t i = 0; i < bundle->datasets.count; i++) {
        const Dataset *dataset = &bundle->datasets.items[i];
        cJSON *item = cJSON_CreateObject();
        cJSON_AddStringToObject(item, "citation", dataset->citation);
        cJSON_AddBoolToObject(item, "simulated", dataset->simulated);
        cJSON_AddNumberToObject(item, "subjects", (double)dataset->subject_count);
        cJSON_AddItemToArray(datasets, item);
    }
    return exported;
}

/* A design must still find the trials that it speaks of. */
static bool check_design(Bundle *bundle, const StudyDesign *design, Error *error) {
    for (size_t r = 0; r < design->rules.count; r++) {
        Where where = design->rules.items[r].where;
        for (size_t i = 0; i < where.count; i++) {
            const char *column = where.criteria[i].column;
            bool lost = bundle->request->rename && words_include("subject", column);
            for (size_t d = 0; d < bundle->request->dropped_count; d++) {
                lost |= strcmp(words_key(bundle->request->dropped[d]).text,
                               words_key(column).text) == 0;
            }
            if (lost) {
                return error_set(error, ERROR_INPUT,
                                 "the design chooses trials by '%s', so that must stay as it is",
                                 words_excerpt(column).text);
            }
        }
    }
    return true;
}

static bool add_designs(Bundle *bundle, Error *error) {
    Query query = sql_query(bundle->store, "SELECT id, json FROM design ORDER BY id", SQL_NO_ARGS);
    bool added = true;
    while (added && query_next(&query)) {
        StudyDesign *design =
            study_design_parse(store_path(bundle->store), query_text(&query, 1), error);
        added = design && check_design(bundle, design, error);
        cJSON *json = cJSON_Parse(query_text(&query, 1));
        add_json(bundle, json,
                 arena_format(&bundle->arena, "designs/%" PRId64 ".json", query_int(&query, 0)));
        cJSON_Delete(json);
        study_design_free(design);
    }
    return query_finish(&query, added ? error : NULL) && added;
}

/* Returns the word of the script that names the fit's model, or null after a failure. */
static const char *add_model(Bundle *bundle, const Fit *fit, size_t number, Error *error) {
    size_t count = 0;
    const ModelSource *files =
        fit_load_files(bundle->store, fit->label, &bundle->arena, &count, error);
    if (!files) {
        return NULL;
    }
    const char **paths = count ? model_source_paths(files, count, &bundle->arena) : NULL;
    for (size_t i = 0; i < count; i++) {
        Text text = {0};
        if (paths[i]) {
            text_add_bytes(&text, files[i].text, files[i].length);
            folder_add(&bundle->folder, &text, "models/%zu/%s", number, paths[i]);
        }
    }
    if (!count && !fit->baseline) {
        text_addf(
            bundle->notices,
            "warning: an older version fitted %s and kept no rules; fit it again to include them\n",
            fit->name);
    }
    /* A copy of a bundled model would be reported under its path, so that one goes by name. */
    bool by_path = count && paths[0] && !model_is_bundled(fit->name);
    Text word = {0};
    shell_add_word(&word, by_path ? arena_format(&bundle->arena, "models/%zu/%s", number, paths[0])
                                  : fit->name);
    return arena_take_text(&bundle->arena, &word);
}

/* ---- The script ---- */

static void add_fit(Bundle *bundle, const Fit *fit, const char *model, cJSON *list) {
    Text *script = &bundle->script;
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToArray(list, item);
    cJSON_AddStringToObject(item, "label", fit->label);
    cJSON_AddStringToObject(item, "citation", fit->citation);
    cJSON_AddStringToObject(item, "version", fit->version);
    cJSON_AddStringToObject(item, "rules_sha256", fit->rules_sha256);
    cJSON_AddStringToObject(item, "seed", arena_format(&bundle->arena, "%" PRIu64, fit->seed));
    cJSON *parameters = cJSON_AddObjectToObject(item, "parameters");
    text_addf(script, "    subtower fit --db study.db --model %s --seed %" PRIu64 "%s%s", model,
              fit->seed, fit->cycles_1989 ? " --cycles 1989" : "",
              fit->estimated ? " --estimate" : "");
    for (size_t i = 0; i < fit->parameter_count; i++) {
        const char *assignment = arena_format(&bundle->arena, "%s=%s", fit->parameters[i].name,
                                              fit->parameters[i].value);
        cJSON_AddStringToObject(parameters, fit->parameters[i].name, fit->parameters[i].value);
        if (strstr(fit->label, assignment)) {
            shell_add_option(script, "--set", assignment);
        }
    }
    for (size_t s = 0; fit->subject_count < bundle->subjects.count && s < fit->subject_count; s++) {
        shell_add_option(
            script, "--subject",
            renaming_apply(&bundle->renaming, fit->subjects[s].replay->subject, &bundle->arena));
    }
    text_add(script, " > /dev/null\n");
}

/* Stored options are never pasted as they stand: a store may come from anywhere. */
static bool is_plain_command(const char *options) {
    return !options[strspn(
        options, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 -_=,.+")];
}

/* An estimate is made again if a fit has kept its rules, and it was made on this store alone. */
static bool add_estimates(Bundle *bundle, const char *const *models, Error *error) {
    Query query = sql_query(bundle->store,
                            "SELECT id, model, options, rules_sha256, json LIKE '%\"test\":%' FROM "
                            "estimate ORDER BY id",
                            SQL_NO_ARGS);
    cJSON *list = cJSON_AddArrayToObject(bundle->record, "estimates");
    bool read = true;
    while (read && query_next(&query)) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddItemToArray(list, item);
        cJSON_AddStringToObject(item, "model", query_text(&query, 1));
        cJSON_AddStringToObject(item, "options", query_text(&query, 2));
        const char *model = NULL;
        for (size_t f = 0; f < bundle->fits.count; f++) {
            const Fit *fit = &bundle->fits.items[f];
            model = strcmp(fit->name, query_text(&query, 1)) == 0 &&
                            strcmp(fit->rules_sha256, query_text(&query, 3)) == 0
                        ? models[f]
                        : model;
        }
        if (!model || query_int(&query, 4) || !is_plain_command(query_text(&query, 2))) {
            text_addf(bundle->notices,
                      "warning: the script cannot make an estimate of %s again, so tables that use "
                      "it will differ; it needs a fit of the same rules, and no --test\n",
                      words_excerpt(query_text(&query, 1)).text);
            continue;
        }
        text_addf(&bundle->script, "    subtower estimate --db study.db --model %s %s", model,
                  query_text(&query, 2));
        Query people = sql_query(
            bundle->store,
            "SELECT subject FROM estimate_subject WHERE estimate_id = ?1 AND (SELECT count(*) FROM "
            "estimate_subject WHERE estimate_id = ?1) < (SELECT count(*) FROM subject)",
            SQL_ARGS(sql_int(query_int(&query, 0))));
        while (query_next(&people)) {
            shell_add_option(
                &bundle->script, "--subject",
                renaming_apply(&bundle->renaming, query_text(&people, 0), &bundle->arena));
        }
        read = query_finish(&people, error);
        text_add(&bundle->script, " > /dev/null\n");
    }
    return query_finish(&query, read ? error : NULL) && read;
}

static bool add_script(Bundle *bundle, Error *error) {
    Text *script = &bundle->script;
    text_addf(script, "%sreport() {\n    subtower report --db \"$1\" --out \"$2\"", SCRIPT_OPENING);
    for (size_t i = 0; i < bundle->request->report_word_count; i++) {
        text_add_char(script, ' ');
        const char *const *words = bundle->request->report_words;
        shell_add_word(script, renaming_apply_to_option(&bundle->renaming, i ? words[i - 1] : "",
                                                        words[i], &bundle->arena));
    }
    text_add(script, "\n}\n\nremake() {\n"
                     "    if [ -d \"$here/models\" ]; then cp -R \"$here/models\" .; fi\n"
                     "    subtower import \"$here/protocols.csv\" --db study.db\n");
    const char **models = ARENA_ARRAY(&bundle->arena, const char *, bundle->fits.count);
    cJSON *fits = cJSON_AddArrayToObject(bundle->record, "fits");
    for (size_t f = 0; f < bundle->fits.count; f++) {
        const Fit *fit = &bundle->fits.items[f];
        if (fit->stale) {
            return error_at(error, ERROR_INPUT, store_path(bundle->store), 0, 0,
                            "the fit of %s is stale; fit it again, or remove it",
                            words_excerpt(fit->label).text);
        }
        if (!(models[f] = add_model(bundle, fit, f + 1, error))) {
            return false;
        }
        add_fit(bundle, fit, models[f], fits);
    }
    bool added = add_estimates(bundle, models, error);
    text_addf(script, "    report study.db report\n}\n\n%s", SCRIPT_CLOSING);
    folder_add(&bundle->folder, script, BUNDLE_SCRIPT);
    return added;
}

/* An indented line is plain text in Markdown. */
static void add_credit(Text *out, StringMap *given, const char *kind, const char *citation) {
    if (!*citation || string_map_get(given, citation, NULL)) {
        return;
    }
    string_map_put(given, citation, 0);
    text_addf(out, "    %s: ", kind);
    for (const char *c = citation; *c; c++) {
        text_add_char(out, *c == '\n' || *c == '\r' ? ' ' : *c);
    }
    text_add_char(out, '\n');
}

static void add_read_me(Bundle *bundle) {
    Text text = {0}, credit = {0};
    StringMap given = {0};
    bool simulated = false;
    for (size_t i = 0; i < bundle->datasets.count; i++) {
        add_credit(&credit, &given, "Data", bundle->datasets.items[i].citation);
        simulated |= bundle->datasets.items[i].simulated;
    }
    for (size_t f = 0; f < bundle->fits.count; f++) {
        add_credit(&credit, &given, "Model", bundle->fits.items[f].citation);
    }
    text_addf(&text, "%s%s%s%s%s", READ_ME,
              simulated ? "\nSome or all of the data is simulated; `protocols.csv` says which.\n"
                        : "",
              bundle->request->rename ? "\n" BUNDLE_RENAMED "\n" : "",
              credit.length ? "\n## Credit\n\n" : "", text_string(&credit));
    folder_add(&bundle->folder, &text, "README.md");
    text_free(&credit);
    string_map_free(&given);
}

static bool gather(Bundle *bundle, Error *error) {
    if (!store_list_subjects(bundle->store, NULL, &bundle->subjects, error) ||
        !store_list_datasets(bundle->store, &bundle->datasets, error) ||
        !fits_load_lean(bundle->store, &bundle->fits, error) || !check_dropped(bundle, error)) {
        return false;
    }
    if (bundle->fits.count == 0 || bundle->subjects.count == 0) {
        return error_at(error, ERROR_INPUT, store_path(bundle->store), 0, 0,
                        "it holds no fit to share; make one with 'subtower fit'");
    }
    name_subjects(bundle);
    cJSON_AddNumberToObject(bundle->record, "bundle", 1);
    cJSON_AddStringToObject(bundle->record, "version", SUBTOWER_VERSION);
    cJSON_AddBoolToObject(bundle->record, "renamed", bundle->request->rename);
    if (!add_designs(bundle, error) || !add_protocols(bundle, error) ||
        !add_script(bundle, error)) {
        return false;
    }
    add_json(bundle, bundle->record, "bundle.json");
    add_read_me(bundle);
    return renaming_check(&bundle->renaming, &bundle->folder, bundle->notices, error);
}

bool bundle_write(const BundleRequest *request, Text *notices, Error *error) {
    Bundle bundle = {request, store_open(request->database, STORE_READ, error), .notices = notices,
                     .record = cJSON_CreateObject()};
    bool written = bundle.store && gather(&bundle, error) &&
                   folder_write(&bundle.folder, request->directory, "bundle", notices, error);
    cJSON_Delete(bundle.record);
    text_free(&bundle.script);
    folder_free(&bundle.folder);
    string_map_free(&bundle.renaming.numbers);
    string_map_free(&bundle.warned);
    fits_free(&bundle.fits);
    dataset_list_free(&bundle.datasets);
    subject_list_free(&bundle.subjects);
    store_close(bundle.store);
    arena_free(&bundle.arena);
    return written;
}
