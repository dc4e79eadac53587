#include "analysis/fit/study.h"
#include "analysis/onset/subject.h"
#include "base/file.h"
#include "base/random.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "report/terminal/scoreboard.h"

#include <string.h>

typedef struct {
    const char *database, *moves_path, *cycles, *by;
    OptionList models, subjects, assignments;
    uint64_t seed;
    int jobs;
    bool json, estimate, no_store;
    ScoreDetail detail;
} FitOptions;

typedef struct {
    Store *store;
    Lineup lineup;
    SubjectList subjects;
    Scoreboard board;
    OutputFile moves;
} FitWork;

static bool choose_models(const FitOptions *options, Lineup *lineup, Error *error) {
    CycleCount cycles = CYCLES_SOAR9;
    bool chosen = cycle_count_parse(options->cycles, &cycles, error);
    for (size_t i = 0; chosen && i < options->models.count; i++) {
        chosen = lineup_add_list(lineup, options->models.items[i], error);
    }
    for (size_t i = 0; chosen && i < options->assignments.count; i++) {
        chosen = lineup_assign(lineup, options->assignments.items[i], error);
    }
    lineup_count_cycles(lineup, cycles);
    return chosen;
}

static bool prepare(const FitOptions *options, FitWork *work, Error *error) {
    Text dropped = {0};
    bool prepared =
        choose_models(options, &work->lineup, error) &&
        (work->store =
             store_open(options->database, options->no_store ? STORE_READ : STORE_WRITE, error)) &&
        study_choose_subjects(work->store, options->subjects.items, options->subjects.count,
                              &work->subjects, error) &&
        study_keep_players(work->store, &work->subjects, &work->lineup, &dropped, error);
    if (prepared && dropped.length) {
        fprintf(streams.messages, "Left out, as not made for this task: %s.\n", dropped.bytes);
    }
    text_free(&dropped);
    return prepared && (!options->moves_path ||
                        output_file_open_draft(&work->moves, options->moves_path, error));
}

/* Ctrl-C is left to end the program at once: each model is stored whole or not at all. */
static bool fit_and_store(const FitOptions *options, FitWork *work, Error *error) {
    ProgressBar bar;
    progress_bar_start(&bar, "Replaying moves");
    StudyRequest request = {.lineup = &work->lineup,
                            .subjects = &work->subjects,
                            .keep_other_subjects = options->subjects.count > 0,
                            .leave_store_alone = options->no_store,
                            .seed = options->seed,
                            .threads = options->jobs,
                            .estimator = options->estimate ? estimate_subject : NULL,
                            .moves = work->moves.stream,
                            .progress = &bar.progress};
    bool fitted = study_fit(work->store, &request, &work->board, error);
    progress_bar_finish(&bar);
    for (size_t i = 0; fitted && i < work->board.count; i++) {
        if (work->board.models[i].resumed) {
            fprintf(streams.messages,
                    "%s was stored by a fit that stopped, and was not replayed again.\n",
                    work->board.models[i].fit.label);
        }
        if (work->board.models[i].displaced_others) {
            fprintf(streams.messages,
                    "The stored fit of %s had other rules, seed or version, so its other subjects "
                    "were dropped.\n",
                    work->board.models[i].fit.label);
        }
    }
    return fitted;
}

static bool moves_take_stdout(const FitOptions *options) {
    return options->moves_path && strcmp(options->moves_path, "-") == 0;
}

static bool present(const FitOptions *options, FitWork *work, Error *error) {
    if (options->json) {
        scoreboard_write_json(&work->board, streams.results);
    } else if (!moves_take_stdout(options)) {
        scoreboard_write_text(&work->board, options->detail, streams.results);
    }
    return !options->moves_path || output_file_close(&work->moves, true, error);
}

static int check_options(const Call *call, FitOptions *options) {
    static const char *const LEVELS[] = {
        [DETAIL_STUDY] = "study", [DETAIL_SUBJECT] = "subject", [DETAIL_TRIAL] = "trial"};
    for (ScoreDetail level = DETAIL_STUDY; options->by && level <= DETAIL_TRIAL; level++) {
        options->detail = strcmp(options->by, LEVELS[level]) == 0 ? level : options->detail;
    }
    if (options->by && options->detail == DETAIL_AUTOMATIC) {
        return call_misused(call, "--by is study, subject or trial, not '%s'", options->by);
    }
    if (options->json && moves_take_stdout(options)) {
        return call_misused(call, "--json and --moves - would both write to standard output");
    }
    if (options->moves_path && file_is_same(options->moves_path, options->database)) {
        return call_misused(call, "--moves would overwrite the database");
    }
    return STATUS_OK;
}

static int run(Call *call) {
    FitOptions options = {.cycles = "soar9", .seed = DEFAULT_SEED};
    const Option table[] = {
        {"db", OPTION_STRING, &options.database, "DB", "the store of protocols", true},
        {"model", OPTION_LIST, &options.models, "M[,M...]",
         "bundled models, manifests' paths, baselines, or all", true},
        {"subject", OPTION_LIST, &options.subjects, "ID", "only this subject; may be repeated",
         false},
        {"set", OPTION_LIST, &options.assignments, "NAME=VALUE",
         "set a parameter in each model that has it; may be repeated", false},
        {"cycles", OPTION_STRING, &options.cycles, "soar9|1989",
         "how to count cycles; 1989 is an approximation", false},
        {"estimate", OPTION_FLAG, &options.estimate, NULL,
         "also estimate each subject's parameters (in-sample)", false},
        {"by", OPTION_STRING, &options.by, "LEVEL", "rows of the table: study, subject or trial",
         false},
        {"json", OPTION_FLAG, &options.json, NULL, "print JSON instead of the table", false},
        {"moves", OPTION_STRING, &options.moves_path, "FILE",
         "write each prediction as CSV; - for standard output", false},
        {"no-store", OPTION_FLAG, &options.no_store, NULL, "leave the database as it is", false},
        {"seed", OPTION_SEED, &options.seed, "N", "for chance choices (default 1989)", false},
        {"jobs", OPTION_COUNT, &options.jobs, "N", "threads (default: one for each core)", false},
        {0},
    };
    if (!call_parse(call, table, 0, 0)) {
        return call->status;
    }
    int status = check_options(call, &options);
    if (status != STATUS_OK) {
        return status;
    }
    FitWork work = {0};
    Error error;
    bool done = prepare(&options, &work, &error) && fit_and_store(&options, &work, &error) &&
                present(&options, &work, &error);
    output_file_close(&work.moves, false, NULL);
    scoreboard_free(&work.board);
    subject_list_free(&work.subjects);
    lineup_free(&work.lineup);
    store_close(work.store);
    return done ? STATUS_OK : command_fail(&error);
}

const Command fit_command = {
    .name = "fit",
    .group = GROUP_ANALYSIS,
    .summary = "Replay protocols through models, score them and store the result",
    .usage = "--db DB --model M[,M...] [OPTION]...",
    .details =
        "Before each recorded move the model deliberates until it issues one of its own; then\n"
        "the subject's move is carried out. The scores are the moves matched, bits a move,\n"
        "and the correlations of predicted times and of cycles with the subject's times.\n\n"
        "The baselines are random, no-repeat, optimal and no-repeat-closest; and, cross-validated\n"
        "over subjects, look-up and (for times) first-move. 'all' is every bundled model that\n"
        "plays the task and is not of one particular person, and the baselines.\n"
        "A fit replaces the stored one of the same model and settings. Each model is stored as\n"
        "it finishes; after a stop, the same command goes on from there.",
    .example = "subtower fit --db study.db --model ruiz-newell\n"
               "subtower fit --db study.db --model all --moves predictions.csv\n"
               "subtower fit --db study.db --model mine/mine.json --subject p01 --json",
    .run = run,
};
