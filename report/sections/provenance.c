/* What the report was made from, and how to make it again. Nothing here depends on the date, the
 * number of threads or the output's place, so the same inputs give the same bytes. */
#include "analysis/fit/shell_word.h"
#include "report/sections/sections.h"

#include <inttypes.h>
#include <string.h>

#define MODEL_CITATION                                                                             \
    "Ruiz, D., & Newell, A. (1989). " PAPER_TITLE ". " ITALIC("Proceedings of the Annual Meeting " \
                                                              "of the Cognitive Science Society, " \
                                                              "11") ". "                           \
                                                                    "https://escholarship.org/uc/" \
                                                                    "item/1qp1h089"

#define BOOTSTRAP_BOOK ITALIC("An introduction to the bootstrap")
#define SOAR_BOOK ITALIC("The Soar cognitive architecture")

static const char *const method_citations[] = {
    "Efron, B., & Tibshirani, R. J. (1993). " BOOTSTRAP_BOOK ". Chapman & Hall.",
    CURVES_CITATION,
    "Laird, J. E. (2012). " SOAR_BOOK ". MIT Press.",
};

enum { RESULTS_FORMAT = 1 };

static void add_optional(Text *line, const char *option, const char *value) {
    if (value) {
        shell_add_option(line, option, value);
    }
}

static const char *report_command(const Report *report) {
    const ReportRequest *request = report->request;
    Text line = {0};
    text_add(&line, "subtower report");
    add_optional(&line, "--db", request->database);
    add_optional(&line, "--sweep", request->sweep);
    text_add(&line, " --out results");
    for (size_t i = 0; i < request->model_count; i++) {
        shell_add_option(&line, "--model", request->models[i]);
    }
    for (size_t i = 0; i < request->exclusion_count; i++) {
        shell_add_option(&line, "--exclude", request->exclusions[i]);
    }
    for (size_t i = 0; i < request->split.by_count; i++) {
        shell_add_option(&line, "--by", request->split.by[i]);
    }
    add_optional(&line, "--within", request->split.within);
    for (size_t i = 0; i < request->code_count; i++) {
        shell_add_option(&line, "--code", request->codes[i]);
    }
    for (size_t i = 0; i < request->name_count; i++) {
        shell_add_option(&line, "--name", request->names[i]);
    }
    add_optional(&line, "--example", request->example);
    add_optional(&line, "--title", request->title);
    add_optional(&line, "--credit", request->credit);
    text_add(&line, request->allow_stale ? " --allow-stale" : "");
    add_optional(&line, "--parameters",
                 request->whose ? WHOSE_VALUES_NAMES[*request->whose] : NULL);
    if (request->replications) {
        text_addf(&line, " --replications %d", *request->replications);
    }
    if (request->resamples) {
        text_addf(&line, " --resamples %d", *request->resamples);
    }
    text_addf(&line, " --seed %" PRIu64, report->seed);
    return arena_take_text(report->arena, &line);
}

/* JSON numbers cannot hold every 64-bit seed. */
static const char *seed_text(const Report *report, uint64_t seed) {
    return arena_format(report->arena, "%" PRIu64, seed);
}

static void describe_dataset(const Report *report, const Dataset *dataset, cJSON *list) {
    document_bullet(report->document, "File " PRI_NAME "%s, with %s and %s: SHA-256 " PRI_CODE ".",
                    dataset->name, dataset->simulated ? " (simulated)" : "",
                    apa_count(report->arena, dataset->subject_count, "subject"),
                    apa_count(report->arena, dataset->move_count, "move"), dataset->sha256.hex);
    cJSON *object = cJSON_CreateObject();
    results_add_text(object, "name", dataset->name);
    results_add_text(object, "citation", dataset->citation);
    results_add_text(object, "sha256", dataset->sha256.hex);
    cJSON_AddBoolToObject(object, "simulated", dataset->simulated);
    cJSON_AddItemToArray(list, object);
}

static cJSON *fit_as_json(const Report *report, const Fit *fit) {
    cJSON *object = cJSON_CreateObject();
    const char *const texts[][2] = {
        {"name", fit->name},
        {"label", fit->label},
        {"citation", fit->citation},
        {"version", fit->version},
        {"seed", seed_text(report, fit->seed)},
        {"rules_sha256", fit->rules_sha256},
        {"data_sha256", fit->data_sha256},
        {"command", fit->command},
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        results_add_text(object, texts[i][0], texts[i][1]);
    }
    cJSON_AddBoolToObject(object, "baseline", fit->baseline);
    cJSON_AddBoolToObject(object, "simulated", fit->simulated);
    cJSON_AddBoolToObject(object, "stale", fit->stale);
    cJSON *parameters = cJSON_AddObjectToObject(object, "parameters");
    for (size_t i = 0; i < fit->parameter_count; i++) {
        results_add_text(parameters, fit->parameters[i].name, fit->parameters[i].value);
    }
    return object;
}

static void describe_fit(const Report *report, const Fit *fit) {
    Text parameters = {0};
    for (size_t i = 0; i < fit->parameter_count; i++) {
        text_addf(&parameters, "%s%s = %s%s", i ? ", " : " Parameters: ", fit->parameters[i].name,
                  fit->parameters[i].value, i + 1 == fit->parameter_count ? "." : "");
    }
    bool same_data = fit > report->fits.items && strcmp(fit->data_sha256, fit[-1].data_sha256) == 0;
    document_bullet(
        report->document, "Fit of " PRI_NAME "%s, by version %s with seed %s: %s%s.%s", fit->label,
        fit->stale ? " (out of date)" : "", fit->version, seed_text(report, fit->seed),
        fit->baseline
            ? ""
            : arena_format(report->arena, "rules SHA-256 " PRI_CODE "; ", fit->rules_sha256),
        same_data ? "the same protocols"
                  : arena_format(report->arena, "protocols SHA-256 " PRI_CODE, fit->data_sha256),
        text_string(&parameters));
    text_free(&parameters);
}

void write_provenance(const Report *report) {
    Document *document = report->document;
    const char *command = report_command(report);
    cJSON *results = document_results(document);
    cJSON_AddNumberToObject(results, "format", RESULTS_FORMAT);
    cJSON *record = cJSON_AddObjectToObject(results, "provenance");
    results_add_text(record, "version", SUBTOWER_VERSION);
    results_add_text(record, "seed", seed_text(report, report->seed));
    results_add_text(record, "command", command);

    document_heading(document, 1, "Provenance");
    document_paragraph(
        document,
        "This report was written by Subtower " SUBTOWER_VERSION
        " with seed %s. Every number in it is in " CODE("results.json") ", unrounded.",
        seed_text(report, report->seed));
    cJSON *datasets = cJSON_AddArrayToObject(record, "datasets");
    for (size_t i = 0; i < report->datasets.count; i++) {
        describe_dataset(report, &report->datasets.items[i], datasets);
    }
    cJSON *fits = cJSON_AddArrayToObject(record, "fits");
    for (size_t i = 0; i < report->fits.count; i++) {
        describe_fit(report, &report->fits.items[i]);
        cJSON_AddItemToArray(fits, fit_as_json(report, &report->fits.items[i]));
    }
    document_paragraph(document, "%s it again from the database:",
                       report->fits.count ? "These commands make" : "This command makes");
    for (size_t i = 0; i < report->fits.count; i++) {
        document_command(document, report->fits.items[i].command);
    }
    document_command(document, command);
}

void write_references(const Report *report) {
    ARRAY(const char *) citations = {0};
    for (size_t i = 0; i < report->datasets.count; i++) {
        ARRAY_PUSH(citations, report->datasets.items[i].citation);
    }
    for (size_t i = 0; report->fits.count > 0 && i < COUNT_OF(method_citations); i++) {
        ARRAY_PUSH(citations, method_citations[i]);
    }
    ARRAY_PUSH(citations, MODEL_CITATION);
    qsort(citations.items, citations.count, sizeof *citations.items, string_compare);
    document_heading(report->document, 1, "References");
    for (size_t i = 0; i < citations.count; i++) {
        if (*citations.items[i] &&
            (i == 0 || strcmp(citations.items[i], citations.items[i - 1]) != 0)) {
            document_citation(report->document, "%s", citations.items[i]);
        }
    }
    ARRAY_FREE(citations);
}
