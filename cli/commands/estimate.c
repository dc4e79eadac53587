#include "analysis/estimate/study.h"
#include "analysis/fit/study.h"
#include "base/suggest.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "report/estimates/save.h"
#include "report/estimates/wording.h"

#include <string.h>

typedef struct {
    const char *database, *test_database, *parts_database, *save;
    const char *of, *level, *shard, *cycles;
    OptionList models, subjects, free_lists;
    OptionList assignments;
    bool json, no_store;
} EstimateOptions;

typedef struct {
    Store *store, *test_store, *parts_store;
    Lineup lineup;
    FitNames free_names;
    LoadedPeople people, test_people;
    EstimateStudy study;
    StudyEstimates results;
} EstimateWork;

static int read_options(const Call *call, const EstimateOptions *options, EstimateStudy *study) {
    int of = options->of ? name_index(options->of, ESTIMATE_OF_NAMES) : OF_WHATEVER;
    int level = name_index(options->level, ESTIMATE_LEVEL_NAMES);
    Error error;
    if (of < 0) {
        return call_misused(call, "--of is moves, times or both, not '%s'", options->of);
    }
    if (level < 0) {
        return call_misused(call, "--level is group, subject or hierarchical, not '%s'",
                            options->level);
    }
    if (study->request.starts > MOST_STARTS) {
        return call_misused(call, "--starts is at most %d", MOST_STARTS);
    }
    if (options->shard && !shard_parse(options->shard, &study->shard, &error)) {
        return call_misused(call, "%s", error.message);
    }
    if (options->shard && (!options->parts_database || options->save)) {
        return call_misused(call, "--shard needs an --out of its own, and cannot --save");
    }
    if (options->parts_database && file_is_same(options->parts_database, options->database)) {
        return call_misused(call, "--out must be another file than --db");
    }
    study->request.of = (EstimateOf)of;
    study->request.level = (EstimateLevel)level;
    return STATUS_OK;
}

static bool choose_models(const EstimateOptions *options, EstimateWork *work, Error *error) {
    CycleCount cycles = CYCLES_SOAR9;
    bool ok = cycle_count_parse(options->cycles, &cycles, error);
    for (size_t i = 0; ok && i < options->models.count; i++) {
        ok = lineup_add_list(&work->lineup, options->models.items[i], error);
    }
    lineup_count_cycles(&work->lineup, cycles);
    for (size_t i = 0; i < options->free_lists.count; i++) {
        fit_names_split(&work->free_names, options->free_lists.items[i], &work->lineup.arena);
    }
    work->study.request.free = options->free_lists.count ? work->free_names.items : NULL;
    work->study.request.free_count = work->free_names.count;
    return ok;
}

static bool open_people(const char *path, StoreMode mode, const OptionList *names, Lineup *lineup,
                        Store **store, LoadedPeople *people, Error *error) {
    return (*store = store_open(path, mode, error)) &&
           people_load(*store, names->items, names->count, people, error) &&
           study_keep_players(*store, &people->subjects, lineup, NULL, error);
}

static bool prepare(const EstimateOptions *options, EstimateWork *work, Error *error) {
    bool stores = !options->no_store && !options->shard;
    bool ok = choose_models(options, work, error) &&
              open_people(options->database, stores ? STORE_WRITE : STORE_READ, &options->subjects,
                          &work->lineup, &work->store, &work->people, error) &&
              (!options->test_database ||
               open_people(options->test_database, STORE_READ, &(OptionList){0}, &work->lineup,
                           &work->test_store, &work->test_people, error)) &&
              (!options->parts_database ||
               (work->parts_store = store_open(options->parts_database, STORE_CREATE, error)));
    EstimateStudy *study = &work->study;
    study->lineup = &work->lineup;
    study->assignments = options->assignments.items;
    study->assignment_count = options->assignments.count;
    study->people = &work->people;
    study->test_people = &work->test_people;
    study->store = stores ? work->store : NULL;
    study->parts = work->parts_store ? work->parts_store : study->store;
    return ok;
}

static bool estimate(EstimateWork *work, Error *error) {
    ProgressBar bar;
    terminal_catch_interrupts();
    progress_bar_start(&bar, "Estimating");
    work->study.request.progress = &bar.progress;
    bool ok = study_estimate(&work->study, &work->results, error);
    progress_bar_finish(&bar);
    if (!ok && error->kind == ERROR_INTERRUPTED && work->study.parts) {
        error_set(
            error, ERROR_INTERRUPTED,
            "interrupted; the same command goes on from the folds and subjects that were finished");
    }
    return ok;
}

static bool present(const EstimateOptions *options, EstimateWork *work, Error *error) {
    if (!work->results.whole || options->shard) {
        fprintf(streams.messages,
                "Shard %s is done. Merge the shards, and run this again without --shard and with "
                "the merged --out.\n",
                options->shard);
        return true;
    }
    cJSON *model = NULL;
    cJSON_ArrayForEach(model, cJSON_GetObjectItem(work->results.json, "models")) {
        estimate_add_warnings(model);
    }
    if (options->json) {
        char *printed = cJSON_Print(work->results.json);
        fprintf(streams.results, "%s\n", printed);
        cJSON_free(printed);
    } else {
        estimates_write_text(work->results.json, streams.results);
    }
    Text notices = {0};
    bool saved = !options->save ||
                 estimates_save(&work->results, &work->study, options->save, &notices, error);
    fputs(text_string(&notices), streams.messages);
    text_free(&notices);
    return saved;
}

static void finish(EstimateWork *work) {
    study_estimates_free(&work->results);
    people_free(&work->people);
    people_free(&work->test_people);
    ARRAY_FREE(work->free_names);
    lineup_free(&work->lineup);
    store_close(work->parts_store);
    store_close(work->test_store);
    store_close(work->store);
}

static int run(Call *call) {
    EstimateOptions options = {.level = "group", .cycles = "soar9"};
    EstimateWork work = {.study = {.request.seed = DEFAULT_SEED, .shard = {1, 1}}};
    EstimateRequest *request = &work.study.request;
    const Option table[] = {
        {"db", OPTION_STRING, &options.database, "DB", "the store of protocols", true},
        {"model", OPTION_LIST, &options.models, "M[,M...]",
         "bundled models, manifests' paths or baselines", true},
        {"free", OPTION_LIST, &options.free_lists, "NAME[,NAME...]",
         "estimate exactly these, in each model that has them", false},
        {"set", OPTION_LIST, &options.assignments, "NAME=VALUE",
         "hold a parameter there, or start there if it is in --free", false},
        {"of", OPTION_STRING, &options.of, "moves|times|both",
         "whose likelihood to maximise (default: what the parameters bear on)", false},
        {"level", OPTION_STRING, &options.level, "LEVEL",
         "group (the default), subject or hierarchical", false},
        {"by", OPTION_STRING, &request->by, "COLUMN",
         "a set of values for each value of this column, with the differences tested", false},
        {"folds", OPTION_COUNT, &request->folds, "K",
         "also score each of K folds of people with values fitted without it", false},
        {"test", OPTION_STRING, &options.test_database, "DB",
         "also score the people of this other store", false},
        {"subject", OPTION_LIST, &options.subjects, "ID",
         "estimate only on this subject; may be repeated", false},
        {"starts", OPTION_COUNT, &request->starts, "N", "places to climb from (default 4)", false},
        {"json", OPTION_FLAG, &options.json, NULL, "print JSON instead of the tables", false},
        {"save", OPTION_STRING, &options.save, "FOLDER",
         "write a model that has the estimates as its defaults", false},
        {"no-store", OPTION_FLAG, &options.no_store, NULL, "leave the store as it is", false},
        {"out", OPTION_STRING, &options.parts_database, "PARTS.db",
         "keep finished folds and subjects here, or go on from them", false},
        {"shard", OPTION_STRING, &options.shard, "I/N",
         "run only part I (from 1) of N, into an --out of its own", false},
        {"cycles", OPTION_STRING, &options.cycles, "soar9|1989",
         "how to count cycles; 1989 is an approximation", false},
        {"seed", OPTION_SEED, &request->seed, "N", "for chance choices (default 1989)", false},
        {"jobs", OPTION_COUNT, &request->threads, "N", "threads (default: one for each core)",
         false},
        {0},
    };
    if (!call_parse(call, table, 0, 0)) {
        return call->status;
    }
    int status = read_options(call, &options, &work.study);
    if (status != STATUS_OK) {
        return status;
    }
    Error error;
    bool done = prepare(&options, &work, &error) && estimate(&work, &error) &&
                present(&options, &work, &error);
    finish(&work);
    return done ? STATUS_OK : command_fail(&error);
}

const Command estimate_command = {
    .name = "estimate",
    .group = GROUP_ANALYSIS,
    .summary = "Estimate a model's own parameters, and judge it on people it has not seen",
    .usage = "--db DB --model M[,M...] [OPTION]...",
    .details =
        "Maximises the likelihood of the moves, the times or both. Without --free it takes the\n"
        "parameters that the manifest marks as free, or else all its numbers.\n\n"
        "Any model can also be given error-rate, base-ms, ms-per-cycle, cost-scale, log-time-sd\n"
        "and pace-sd, in --free or --set. Several models are compared.\n\n"
        "The estimate is stored for simulate, recover and report. After Ctrl-C the same command\n"
        "goes on from the folds and subjects that were finished.",
    .example = "subtower estimate --db study.db --model mine --folds 5 --save fitted\n"
               "subtower estimate --db study.db --model mine --free pull --by condition\n"
               "subtower estimate --db study.db --model mine,adaptive --level hierarchical",
    .run = run,
};
