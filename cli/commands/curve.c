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

#define FURTHER_FORMS                                                                              \
    "prior-practice, delayed-power, delayed-exponential, delayed (both), jump, restart, "          \
    "change-point (both) or all"

typedef struct {
    const char *file, *database, *measure, *asymptote, *subject, *directory;
    const char *noise_name, *level, *over, *log_axes;
    CurveColumns columns;
    DataTableOptions reading;
    OptionList models, assignments, forms, exclusions;
    CurveNoise noise;
    PracticeMeasure chosen_measure;
    LearningOptions learning;
    bool renumber, each_subject, json;
} CurveRequest;

static Observations *observe_file(const CurveRequest *request, Error *error) {
    DataTableOptions reading = request->reading;
    reading.expected = (const char *const[]){request->columns.x, request->columns.y, NULL};
    DataTable table;
    Observations *observations =
        data_table_read(request->file, &reading, &table, error)
            ? observe_table(&table, &request->columns, request->noise, request->renumber, error)
            : NULL;
    for (size_t i = 0; observations && i < table.notes.count; i++) {
        Text note = {0};
        words_add_printable(&note, table.notes.items[i]);
        fprintf(streams.messages, "%s\n", text_string(&note));
        text_free(&note);
    }
    data_table_free(&table);
    return observations;
}

static StudySelection selection_of(const CurveRequest *request) {
    return (StudySelection){
        .measure = request->measure || !request->database ? &request->chosen_measure : NULL,
        .noise = request->noise_name ? &request->noise : NULL,
        .over_moves = strcmp(request->over, "moves") == 0,
        .by = request->columns.by,
        .subject = request->subject,
        .renumber = request->renumber,
        .models = request->models.items,
        .model_count = request->models.count,
        .exclusions = request->exclusions.items,
        .exclusion_count = request->exclusions.count};
}

static Observations *observe_database(const CurveRequest *request, Error *error) {
    StudySelection selection = selection_of(request);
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

static Observations *observe_models(const CurveRequest *request, Error *error) {
    StudySelection selection = selection_of(request);
    Lineup lineup = {0};
    Observations *observations = observations_new(selection.over_moves ? "Move" : "Trial", "");
    bool done = choose_models(request, &lineup, error);
    for (size_t i = 0; done && i < lineup.entrants.count; i++) {
        const Entrant *entrant = &lineup.entrants.items[i];
        PlayerOptions options = {.values = &entrant->predictor.settings,
                                 .seed = request->learning.curve.bootstrap.seed,
                                 .choice = CHOOSE_SAMPLE};
        done = entrant->predictor.model
                   ? observe_model(observations, entrant->predictor.model, entrant->name, &options,
                                   &selection, error)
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

static bool is_one_of(const char *word, const char *first, const char *second) {
    return strcmp(word, first) == 0 || strcmp(word, second) == 0;
}

static bool read_forms(const char *list, unsigned *forms, Error *error) {
    for (const char *name = list; *name; name += strspn(name, ", ")) {
        char *word = string_format("%.*s", (int)strcspn(name, ", "), name);
        unsigned named = strcmp(word, "all") == 0            ? (1U << FORM_COUNT) - 1
                         : strcmp(word, "change-point") == 0 ? 1U << FORM_JUMP | 1U << FORM_RESTART
                         : strcmp(word, "delayed") == 0
                             ? 1U << FORM_DELAYED_POWER | 1U << FORM_DELAYED_EXPONENTIAL
                             : 0;
        for (CurveForm form = 0; form < FORM_COUNT; form++) {
            named |= (unsigned)(strcmp(word, CURVE_FORMS[form].name) == 0) << form;
        }
        name += strlen(word);
        free(word);
        if (!named) {
            return error_set(error, ERROR_USAGE, "--forms takes " FURTHER_FORMS);
        }
        *forms |= named;
    }
    return true;
}

/* Turns the words among the options into what they name. */
static bool read_choices(CurveRequest *request, Error *error) {
    bool over_moves = strcmp(request->over, "moves") == 0, read = true;
    PracticeMeasure *measure = &request->chosen_measure;
    *measure = over_moves ? PRACTICE_CYCLES_PER_MOVE : PRACTICE_CYCLES;
    request->learning.curve.zero_asymptote = strcmp(request->asymptote, "zero") == 0;
    request->learning.hierarchical = strcmp(request->level, "hierarchical") == 0;
    request->learning.subject_intervals = request->each_subject;
    while (request->noise_name && strcmp(request->noise_name, noise_name(request->noise)) != 0) {
        if (++request->noise == NOISE_COUNT) {
            return error_set(error, ERROR_USAGE, "--noise is normal, lognormal or binomial");
        }
    }
    for (size_t i = 0; read && i < request->forms.count; i++) {
        read = read_forms(request->forms.items[i], &request->learning.curve.further_forms, error);
    }
    if (!read || (request->measure && !practice_find_measure(request->measure, measure, error))) {
        return false;
    }
    if (over_moves && *measure != PRACTICE_TIME_PER_MOVE && *measure != PRACTICE_CYCLES_PER_MOVE) {
        return error_set(error, ERROR_USAGE,
                         "--over moves is for time-per-move and cycles-per-move");
    }
    return request->file || request->noise != NOISE_BINOMIAL || *measure == PRACTICE_SOLVED ||
           error_set(error, ERROR_USAGE, "--noise binomial is for --measure solved");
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
        {!database && request->subject,
         "--subject is for --db; --per names a FILE's column of subjects"},
        {!database && request->exclusions.count, "--exclude is for --db"},
        {file && strcmp(request->over, "trials") != 0,
         "--over is for --db and --model; name a column with --x"},
        {columns->out_of &&
             !(file && request->noise_name && strcmp(request->noise_name, "binomial") == 0),
         "--out-of is for a FILE with --noise binomial"},
        {!database && !columns->subject && strcmp(request->level, "hierarchical") == 0,
         "--level hierarchical needs subjects: --db, or a FILE with --per"},
        {request->log_axes && !request->directory, "--log is for the figures of --out"},
        {request->log_axes && !is_one_of(request->log_axes, "x", "y") &&
             strcmp(request->log_axes, "xy") != 0,
         "--log is x, y or xy"},
        {!is_one_of(request->level, "subject", "hierarchical"),
         "--level is subject or hierarchical"},
        {!is_one_of(request->over, "trials", "moves"), "--over is trials or moves"},
        {!file && !database && (columns->by || request->renumber),
         "--by and --renumber are for a FILE or --db"},
        {(file || database) && request->assignments.count, "--set is for --model without --db"},
        {!is_one_of(request->asymptote, "free", "zero"), "--asymptote is free or zero"},
    };
    for (size_t i = 0; i < COUNT_OF(misuses); i++) {
        if (misuses[i].holds) {
            return misuses[i].complaint;
        }
    }
    return NULL;
}

static Learning *fit_curves(const CurveRequest *request, Error *error) {
    Observations *observations = request->file       ? observe_file(request, error)
                                 : request->database ? observe_database(request, error)
                                                     : observe_models(request, error);
    if (!observations) {
        return NULL;
    }
    ProgressBar bar;
    terminal_catch_interrupts();
    progress_bar_start(&bar, "Fitting curves");
    LearningOptions options = request->learning;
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
    const char *axes = request->log_axes ? request->log_axes : "";
    report_add_learning(document, learning,
                        (LogAxes){strchr(axes, 'x') != NULL, strchr(axes, 'y') != NULL});
    cJSON_AddItemToObject(document_results(document), "learning", learning_json(learning));
    Text line = {0}, notices = {0};
    describe_call(call, &line);
    document_heading(document, 1, "Provenance");
    document_paragraph(document, "Made by Subtower %s, with the seed %" PRIu64 ", by this command:",
                       SUBTOWER_VERSION, learning->options.bootstrap.seed);
    document_command(document, text_string(&line));
    bool done = document_export(document, request->directory, &notices, error);
    fputs(text_string(&notices), streams.messages);
    text_free(&notices);
    text_free(&line);
    document_free(document);
    return done;
}

static void present(const CurveRequest *request, const Learning *learning) {
    if (!request->json) {
        learning_print(learning, request->each_subject, streams.results);
        return;
    }
    cJSON *json = learning_json(learning);
    json_write(json, streams.results);
    cJSON_Delete(json);
}

static bool parse(Call *call, CurveRequest *request) {
    Bootstrap *bootstrap = &request->learning.curve.bootstrap;
    const Option options[] = {
        {"x", OPTION_STRING, &request->columns.x, "COLUMN",
         "the FILE's column of practice, or several, as in block+trial", false},
        {"y", OPTION_STRING, &request->columns.y, "COLUMN", "the FILE's column to fit", false},
        {"per", OPTION_STRING, &request->columns.subject, "COLUMN",
         "the FILE's column of subjects: fit each, then their means", false},
        {"db", OPTION_STRING, &request->database, "DB", "fit stored protocols and fits", false},
        {"model", OPTION_LIST, &request->models, "M[,M...]",
         "with --db, only these stored fits; without, run these models", false},
        {"measure", OPTION_STRING, &request->measure, "NAME",
         "time-per-move, excess, cycles-per-move, time, moves, cycles or solved", false},
        {"by", OPTION_STRING, &request->columns.by, "COLUMN",
         "a curve for each value; with --db, also size", false},
        {"renumber", OPTION_FLAG, &request->renumber, NULL,
         "count x from 1 for each subject in each group", false},
        {"subject", OPTION_STRING, &request->subject, "ID", "only this stored subject", false},
        {"each", OPTION_FLAG, &request->each_subject, NULL,
         "list every subject's own fits, and find their intervals", false},
        {"asymptote", OPTION_STRING, &request->asymptote, "free|zero",
         "a >= 0 (the default), or a = 0", false},
        {"noise", OPTION_STRING, &request->noise_name, "KIND",
         "normal (a FILE's default), lognormal (for times) or binomial", false},
        {"out-of", OPTION_STRING, &request->columns.out_of, "N|COLUMN",
         "the trials behind each binomial y, unless all are 0 or 1", false},
        {"forms", OPTION_LIST, &request->forms, "F[,F...]", "also fit " FURTHER_FORMS, false},
        {"level", OPTION_STRING, &request->level, "LEVEL",
         "subject, or hierarchical for a mixed model with --by as its conditions", false},
        {"over", OPTION_STRING, &request->over, "trials|moves", "what x counts", false},
        {"exclude", OPTION_LIST, &request->exclusions, "RULE", EXCLUSION_HELP, false},
        {"log", OPTION_STRING, &request->log_axes, "x|y|xy", "logarithmic axes in the figures",
         false},
        {"json", OPTION_FLAG, &request->json, NULL, "print JSON instead of tables", false},
        {"out", OPTION_STRING, &request->directory, "DIR",
         "also write a document with figures and tables", false},
        {"resamples", OPTION_COUNT, &bootstrap->resamples, "N",
         "of subjects (default 1000; 0 for no intervals at all)", false},
        {"seed", OPTION_SEED, &bootstrap->seed, "N", "for the bootstrap and models (default 1989)",
         false},
        {"jobs", OPTION_COUNT, &request->learning.threads, "N",
         "threads (default: one for each core)", false},
        {"set", OPTION_LIST, &request->assignments, "NAME=VALUE",
         "set a parameter of the models that are run", false},
        {"encoding", OPTION_STRING, &request->reading.encoding, "NAME",
         "the FILE's, if it is misread", false},
        {"sheet", OPTION_STRING, &request->reading.sheet, "NAME", "the sheet of a workbook", false},
        {"decimal", OPTION_STRING, &request->reading.decimal, "point|comma", "the decimal mark",
         false},
        {"missing", OPTION_STRING, &request->reading.missing, "MARKS",
         "further marks for a missing value, such as -99", false},
        {0},
    };
    return call_parse(call, options, 0, 1);
}

static int run(Call *call) {
    CurveRequest request = {.asymptote = "free",
                            .level = "subject",
                            .over = "trials",
                            .learning.curve.held_out = true,
                            .learning.curve.bootstrap = {DEFAULT_SEED, CURVE_RESAMPLES}};
    if (!parse(call, &request)) {
        return call->status;
    }
    request.file = call->operands.count ? call->operands.items[0] : NULL;
    const char *misuse = find_misuse(&request);
    if (misuse) {
        return call_misused(call, "%s", misuse);
    }
    Error error;
    Learning *learning = read_choices(&request, &error) ? fit_curves(&request, &error) : NULL;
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
        "(a + b*exp(-c*x)*x^(-d)) curves, tests for a change, and compares the forms.\n\n"
        "With --db, x is the trial and y the time per move. Each subject is fitted, then the\n"
        "group's means, and the stored fits of rule models follow. The measure 'excess' is the\n"
        "moves over the optimum. With --model alone, y is the cycles of the model's own trials.",
    .example =
        "subtower curve practice.csv --x block --y rt --per participant --noise lognormal\n"
        "subtower curve --db study.db --exclude session-start --by condition --level hierarchical\n"
        "subtower curve --model rn",
    .run = run,
};
