#include "analysis/curves/sources.h"
#include "analysis/fit/lineup.h"
#include "analysis/fit/shell_word.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "protocols/json_text.h"
#include "protocols/words.h"
#include "report/sections/learning_section.h"
#include "report/terminal/curves.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const char *file, *database, *measure, *asymptote, *subject, *directory;
    CurveColumns columns;
    DataTableOptions reading;
    OptionList models, assignments;
    LearningOptions learning;
    bool renumber, each_subject, json;
} CurveRequest;

static Observations *observe_file(const CurveRequest *request, Error *error) {
    DataTableOptions reading = request->reading;
    reading.expected = (const char *const[]){request->columns.x, request->columns.y, NULL};
    DataTable table;
    Observations *observations = data_table_read(request->file, &reading, &table, error)
                                     ? observe_table(&table, &request->columns, error)
                                     : NULL;
    for (size_t i = 0; observations && i < table.notes.count; i++) {
        Text note = {0};
        words_add_printable(&note, table.notes.items[i]);
        fprintf(stderr, "%s\n", text_string(&note));
        text_free(&note);
    }
    data_table_free(&table);
    return observations;
}

static Observations *observe_database(const CurveRequest *request, const PracticeMeasure *measure,
                                      Error *error) {
    StudySelection selection = {.measure = measure,
                                .by = request->columns.by,
                                .subject = request->subject,
                                .renumber = request->renumber,
                                .models = request->models.items,
                                .model_count = request->models.count};
    Store *store = store_open(request->database, STORE_READ, error);
    Observations *observations = store ? observe_store(store, &selection, error) : NULL;
    store_close(store);
    return observations;
}

static bool choose_models(const CurveRequest *request, Lineup *lineup, Error *error) {
    bool chosen = true;
    for (size_t i = 0; chosen && i < request->models.count; i++) {
        chosen = lineup_add_list(lineup, request->models.items[i], error);
    }
    for (size_t i = 0; chosen && i < request->assignments.count; i++) {
        chosen = lineup_assign(lineup, request->assignments.items[i], error);
    }
    return chosen;
}

static Observations *observe_models(const CurveRequest *request, PracticeMeasure measure,
                                    Error *error) {
    Lineup lineup = {0};
    Observations *observations = observations_new("Trial", "");
    bool done = choose_models(request, &lineup, error);
    for (size_t i = 0; done && i < lineup.entrants.count; i++) {
        const Entrant *entrant = &lineup.entrants.items[i];
        PlayerOptions options = {.values = &entrant->predictor.settings,
                                 .seed = request->learning.curve.bootstrap.seed,
                                 .choice = CHOOSE_SAMPLE};
        done = entrant->predictor.model
                   ? observe_model(observations, entrant->predictor.model, entrant->name, &options,
                                   measure, error)
                   : entrant->optional ||
                         error_set(error, ERROR_USAGE, "%s is a baseline, which does not learn",
                                   entrant->name);
    }
    lineup_free(&lineup);
    if (!done) {
        observations_free(observations);
    }
    return done ? observations : NULL;
}

static Observations *observe(const CurveRequest *request, Error *error) {
    if (request->file) {
        return observe_file(request, error);
    }
    PracticeMeasure measure = PRACTICE_CYCLES;
    if (request->measure && !practice_find_measure(request->measure, &measure, error)) {
        return NULL;
    }
    return request->database ? observe_database(request, request->measure ? &measure : NULL, error)
                             : observe_models(request, measure, error);
}

/* Returns what is wrong with the combination of options, or null. */
static const char *find_misuse(const CurveRequest *request) {
    const CurveColumns *columns = &request->columns;
    const DataTableOptions *reading = &request->reading;
    bool file = request->file, database = request->database, models = request->models.count;
    const struct {
        bool holds;
        const char *complaint;
    } misuses[] = {
        {!file && !database && !models, "give a FILE with --x and --y, or --db, or --model"},
        {file && (database || models), "a FILE cannot be combined with --db or --model"},
        {file && !(columns->x && columns->y), "name the FILE's two columns with --x and --y"},
        {file && request->measure, "--measure is for --db and --model; name a column with --y"},
        {!file && (columns->x || columns->y),
         "--x and --y are for a FILE; otherwise x is the trial, and --measure chooses y"},
        {!file && (columns->subject || reading->encoding || reading->sheet || reading->decimal ||
                   reading->missing),
         "--per, --encoding, --sheet, --decimal and --missing are for a FILE"},
        {!database && (request->subject || request->renumber),
         "--subject and --renumber are for --db; --per names a FILE's column of subjects"},
        {!file && !database && columns->by, "--by is for a FILE or --db"},
        {(file || database) && request->assignments.count, "--set is for --model without --db"},
        {strcmp(request->asymptote, "free") != 0 && strcmp(request->asymptote, "zero") != 0,
         "--asymptote is free or zero"},
    };
    for (size_t i = 0; i < COUNT_OF(misuses); i++) {
        if (misuses[i].holds) {
            return misuses[i].complaint;
        }
    }
    return NULL;
}

static Learning *fit_curves(const CurveRequest *request, Error *error) {
    Observations *observations = observe(request, error);
    if (!observations) {
        return NULL;
    }
    ProgressBar bar;
    terminal_catch_interrupts();
    progress_bar_start(&bar, "Fitting curves");
    LearningOptions options = request->learning;
    options.curve.zero_asymptote = strcmp(request->asymptote, "zero") == 0;
    options.subject_intervals = request->each_subject;
    options.progress = &bar.progress;
    Learning *learning = observations_fit(observations, &options, error);
    progress_bar_finish(&bar);
    return learning;
}

/* Leaves out --jobs and the name of the folder, on which a document's bytes must not depend. */
static void describe_call(const Call *call, Text *line) {
    text_add(line, "subtower curve --out curves");
    for (int i = 1; i < call->argc; i++) {
        const char *word = call->argv[i];
        if (strcmp(word, "--jobs") == 0 || strcmp(word, "--out") == 0) {
            i++;
        } else if (strstr(word, "--jobs=") != word && strstr(word, "--out=") != word) {
            text_add_char(line, ' ');
            shell_add_word(line, word);
        }
    }
}

static bool export_document(const Call *call, const CurveRequest *request, const Learning *learning,
                            Error *error) {
    Document *document = document_new("curves", "Learning curves");
    report_add_learning(document, learning);
    cJSON_AddItemToObject(document_results(document), "learning", learning_json(learning));
    Text line = {0}, notices = {0};
    describe_call(call, &line);
    document_heading(document, 1, "Provenance");
    document_paragraph(document, "Made by Subtower %s, with the seed %" PRIu64 ", by this command:",
                       SUBTOWER_VERSION, learning->options.bootstrap.seed);
    document_command(document, text_string(&line));
    bool done = document_export(document, request->directory, &notices, error);
    fputs(text_string(&notices), stderr);
    text_free(&notices);
    text_free(&line);
    document_free(document);
    return done;
}

static void present(const CurveRequest *request, const Learning *learning) {
    if (!request->json) {
        learning_print(learning, request->each_subject, stdout);
        return;
    }
    cJSON *json = learning_json(learning);
    json_write(json, stdout);
    cJSON_Delete(json);
}

static int run(Call *call) {
    CurveRequest request = {.asymptote = "free",
                            .learning.curve.bootstrap = {DEFAULT_SEED, CURVE_RESAMPLES}};
    Bootstrap *bootstrap = &request.learning.curve.bootstrap;
    const Option options[] = {
        {"x", OPTION_STRING, &request.columns.x, "COLUMN", "the FILE's column of practice", false},
        {"y", OPTION_STRING, &request.columns.y, "COLUMN", "the FILE's column to fit", false},
        {"per", OPTION_STRING, &request.columns.subject, "COLUMN",
         "the FILE's column of subjects: fit each, then their means", false},
        {"db", OPTION_STRING, &request.database, "DB", "fit stored protocols and fits", false},
        {"model", OPTION_LIST, &request.models, "M[,M...]",
         "with --db, only these stored fits; without, run these models", false},
        {"measure", OPTION_STRING, &request.measure, "NAME",
         "time-per-move, excess, cycles-per-move, time, moves or cycles", false},
        {"by", OPTION_STRING, &request.columns.by, "COLUMN",
         "a curve for each value; with --db, also size", false},
        {"renumber", OPTION_FLAG, &request.renumber, NULL, "count trials from 1 in each group",
         false},
        {"subject", OPTION_STRING, &request.subject, "ID", "only this stored subject", false},
        {"each", OPTION_FLAG, &request.each_subject, NULL,
         "list and bootstrap every subject's own fits", false},
        {"asymptote", OPTION_STRING, &request.asymptote, "free|zero",
         "a >= 0 (the default), or a = 0", false},
        {"json", OPTION_FLAG, &request.json, NULL, "print JSON instead of tables", false},
        {"out", OPTION_STRING, &request.directory, "DIR",
         "also write a document with figures and tables", false},
        {"resamples", OPTION_COUNT, &bootstrap->resamples, "N",
         "for the bootstrap (default 1000; 0 for none)", false},
        {"seed", OPTION_SEED, &bootstrap->seed, "N", "for the bootstrap and models (default 1989)",
         false},
        {"jobs", OPTION_COUNT, &request.learning.threads, "N",
         "threads (default: one for each core)", false},
        {"set", OPTION_LIST, &request.assignments, "NAME=VALUE",
         "set a parameter of the models that are run", false},
        {"encoding", OPTION_STRING, &request.reading.encoding, "NAME",
         "the FILE's, if it is misread", false},
        {"sheet", OPTION_STRING, &request.reading.sheet, "NAME", "the sheet of a workbook", false},
        {"decimal", OPTION_STRING, &request.reading.decimal, "point|comma", "the decimal mark",
         false},
        {"missing", OPTION_STRING, &request.reading.missing, "MARKS",
         "further marks for a missing value, such as -99", false},
        {0},
    };
    if (!call_parse(call, options, 0, 1)) {
        return call->status;
    }
    request.file = call->operands.count ? call->operands.items[0] : NULL;
    const char *misuse = find_misuse(&request);
    if (misuse) {
        return call_misused(call, "%s", misuse);
    }
    Error error;
    Learning *learning = fit_curves(&request, &error);
    bool done =
        learning && (!request.directory || export_document(call, &request, learning, &error));
    if (done) {
        present(&request, learning);
    }
    learning_free(learning);
    return done ? STATUS_OK : command_fail(&error);
}

const Command curve_command = {
    .name = "curve",
    .group = GROUP_ANALYSIS,
    .summary = "Fit and compare learning curves",
    .usage = "[FILE --x COLUMN --y COLUMN | --db DB | --model M] [OPTION]...",
    .details =
        "Fits power (a + b*x^(-c)), exponential (a + b*exp(-c*x)) and APEX\n"
        "(a + b*exp(-c*x)*x^(-d)) curves by least squares on the values as given.\n\n"
        "With --db, x is the trial and y the time per move. Each subject is fitted, then the\n"
        "group's means, and the stored fits of rule models follow. The measure 'excess' is the\n"
        "moves over the optimum. With --model alone, y is the cycles of the model's own trials.",
    .example = "subtower curve practice.csv --x block --y rt --per participant\n"
               "subtower curve --db study.db --measure excess --by condition\n"
               "subtower curve --model rn",
    .run = run,
};
