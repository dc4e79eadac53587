#include "report/sections/report.h"
#include "analysis/fit/fit.h"
#include "analysis/measures/exclusion.h"
#include "analysis/stats/bootstrap.h"
#include "base/random.h"
#include "base/suggest.h"
#include "cli/command.h"
#include "cli/terminal.h"

enum { MOST_REPLICATIONS = 10000 };

static int export(ReportRequest request, const OptionList *model_lists,
                  const OptionList *by_lists) {
    Arena arena = {0};
    FitNames models = {0}, by = {0};
    for (size_t i = 0; i < model_lists->count; i++) {
        fit_names_split(&models, model_lists->items[i], &arena);
    }
    for (size_t i = 0; i < by_lists->count; i++) {
        fit_names_split(&by, by_lists->items[i], &arena);
    }
    request.split.by = by.items;
    request.split.by_count = by.count;
    request.models = models.items;
    request.model_count = models.count;

    ProgressBar bar;
    progress_bar_start(&bar, "Curves and checks");
    request.progress = &bar.progress;
    Text notices = {0};
    Error error;
    bool ok = report_export(&request, &notices, &error);
    progress_bar_finish(&bar);
    if (ok) {
        fprintf(streams.messages,
                "%sWrote %s/report.html, with report.tex, report.md, a supplement, results.json, "
                "tables/ and figures/ beside it.\n",
                text_string(&notices), request.directory);
    }
    text_free(&notices);
    ARRAY_FREE(by);
    ARRAY_FREE(models);
    arena_free(&arena);
    return ok ? STATUS_OK : command_fail(&error);
}

static int run(Call *call) {
    ReportRequest request = {0};
    OptionList models = {0}, exclusions = {0}, by = {0}, names = {0}, codes = {0};
    uint64_t seed = DEFAULT_SEED;
    int resamples = -1, replications = -1;
    const char *parameters = NULL;
    const Option options[] = {
        {"db", OPTION_STRING, &request.database, "DB", "the database that holds the fits", false},
        {"out", OPTION_STRING, &request.directory, "DIR", "where to write the report", true},
        {"model", OPTION_LIST, &models, "M[,M...]",
         "report only these rule models, in this order (default: all, the best first)", false},
        {"by", OPTION_LIST, &by, "COLUMN[,COLUMN...]",
         "split and test the results by a stored column, size, optimum or trial", false},
        {"within", OPTION_STRING, &request.split.within, "COLUMN",
         "make each split at each level of this column", false},
        {"name", OPTION_LIST, &names, "M=TEXT", "print a model under this name; may be repeated",
         false},
        {"code", OPTION_LIST, &codes, "CODE=SIGN",
         "hold a think-aloud code against goal:TEXT, emit:NAME or depth>2; may be repeated", false},
        {"exclude", OPTION_LIST, &exclusions, "RULE",
         "also give the results without these moves; may be repeated", false},
        {"example", OPTION_STRING, &request.example, "SUBJECT",
         "the subject to show move by move (default: the median one)", false},
        {"title", OPTION_STRING, &request.title, "TEXT", "the report's title", false},
        {"credit", OPTION_STRING, &request.credit, "TEXT",
         "the data's source, for every table and figure (default: the citation given on import)",
         false},
        {"sweep", OPTION_STRING, &request.sweep, "RESULTS.db", "also report this sweep", false},
        {"allow-stale", OPTION_FLAG, &request.allow_stale, NULL,
         "report fits whose protocols have since changed, stamped as such", false},
        {"replications", OPTION_COUNT, &replications, "N",
         "runs of the first model in each subject's place; 0 for its stored free run", false},
        {"parameters", OPTION_STRING, &parameters, "WHOSE",
         "for those runs, from its stored estimate: group, person or population", false},
        {"resamples", OPTION_COUNT, &resamples, "N",
         "bootstrap resamples (default: 2000, and 1000 for curves); 0 for none", false},
        {"seed", OPTION_SEED, &seed, "N", "the seed of the bootstrap", false},
        {"jobs", OPTION_COUNT, &request.jobs, "N", "threads (default: one for each core)", false},
        {0},
    };
    if (!call_parse(call, options, 0, 0)) {
        return call->status;
    }
    if (!request.database && !request.sweep) {
        return call_misused(call, "--db is required");
    }
    Error error;
    if (resamples != -1 && !bootstrap_check((Bootstrap){seed, resamples}, &error)) {
        return call_misused(call, "--resamples: %s", error.message);
    }
    int whose = parameters ? name_index(parameters, WHOSE_VALUES_NAMES) : VALUES_OF_GROUP;
    if (whose < 0) {
        return call_misused(call, "--parameters is group, person or population, not '%s'",
                            parameters);
    }
    if (replications > MOST_REPLICATIONS || (parameters && replications == 0)) {
        return call_misused(call, "--replications is at most %d, and with --parameters at least 1",
                            MOST_REPLICATIONS);
    }
    request.whose = parameters ? &(WhoseValues){(WhoseValues)whose} : NULL;
    request.replications = replications == -1 ? NULL : &replications;
    request.codes = codes.items;
    request.code_count = codes.count;
    request.names = names.items;
    request.name_count = names.count;
    request.exclusions = exclusions.items;
    request.exclusion_count = exclusions.count;
    request.seed = &seed;
    request.resamples = resamples == -1 ? NULL : &resamples;
    return export(request, &models, &by);
}

const Command report_command = {
    .name = "report",
    .group = GROUP_ANALYSIS,
    .summary = "Write the stored fits as a results section, with tables and figures",
    .usage = "--db DB --out DIR [OPTION]...",
    .details = "Writes report.html (with a replay viewer), report.tex and report.md, a supplement "
               "in each\nformat, results.json, tables/ and figures/. The text is about the first "
               "model. Your own files\nin DIR are kept, and a failed export changes nothing.\n\n"
               "Nothing is excluded unless you ask, and then results are given both ways. A RULE "
               "is one of:\n" EXCLUSION_HELP ".",
    .example =
        "subtower report --db study.db --out results\n"
        "subtower report --db study.db --out results --by condition --within phase\n"
        "subtower report --db study.db --out results --exclude 'time>60s' --exclude move=p01:4:1",
    .run = run,
};
