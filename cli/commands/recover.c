#include "analysis/fit/fit.h"
#include "base/suggest.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "protocols/design/design.h"
#include "report/estimates/recovery.h"

#include <string.h>

enum {
    UNSET = -1,
    PLANNED_PEOPLE = 30,
    USUAL_CASES = 40,
    USUAL_GROUP_STUDIES = 20,
    MOST_SIMULATED = 100000
};

typedef struct {
    const char *database, *design_path, *of, *level, *sizes_text, *difference;
    OptionList models, free_lists, assignments;
    int replications, studies;
    bool json;

    Store *store;
    StudyDesign *design;
    Lineup lineup;
    FitNames free_names;
    ARRAY(size_t) sizes;
    LoadedPeople templates;
    cJSON *estimates;
    RecoveryRequest request;
    Truth *truths;
    Recovery recovery;
    ARRAY(Power) powers;
} Job;

static bool read_sizes(Job *job) {
    for (const char *rest = job->sizes_text; rest;) {
        char *end = NULL;
        long size = strtol(rest, &end, 10);
        if (size < (job->difference ? 4 : 1) || size > MOST_SIMULATED || (*end && *end != ',')) {
            return false;
        }
        ARRAY_PUSH(job->sizes, (size_t)size);
        rest = *end ? end + 1 : NULL;
    }
    return job->difference || job->sizes.count <= 1;
}

static int read_options(const Call *call, Job *job) {
    int of = job->of ? name_index(job->of, ESTIMATE_OF_NAMES) : OF_WHATEVER;
    int level = name_index(job->level, ESTIMATE_LEVEL_NAMES);
    if (!job->database && !job->design_path) {
        return call_misused(call, "give a study with --db, or plan one with --design");
    }
    if (of < 0) {
        return call_misused(call, "--of is moves, times or both, not '%s'", job->of);
    }
    if (level < 0) {
        return call_misused(call, "--level is group, subject or hierarchical, not '%s'",
                            job->level);
    }
    if (!read_sizes(job)) {
        return call_misused(
            call,
            "--people is a number up to %d; with --difference, 4 or more, and it may be a list",
            MOST_SIMULATED);
    }
    if (job->replications == 0 || job->replications > MOST_SIMULATED || job->studies < 1 ||
        job->studies > MOST_SIMULATED) {
        return call_misused(call, "--replications and --studies must be from 1 to %d",
                            MOST_SIMULATED);
    }
    if (job->request.spread < 0 || job->request.study.request.starts > MOST_STARTS) {
        return call_misused(call, "--spread cannot be negative, and --starts is at most %d",
                            MOST_STARTS);
    }
    job->request.study.request.of = (EstimateOf)of;
    job->request.study.request.level = (EstimateLevel)level;
    return STATUS_OK;
}

static bool lay_out_design(Job *job, Error *error) {
    size_t most = job->sizes.count ? 0 : PLANNED_PEOPLE;
    for (size_t i = 0; i < job->sizes.count; i++) {
        most = job->sizes.items[i] > most ? job->sizes.items[i] : most;
    }
    bool ok = (job->design = study_design_read(job->design_path, error)) != NULL;
    for (size_t i = 0; ok && i < most; i++) {
        ARRAY_PUSH(job->templates.protocols,
                   protocol_start(arena_format(&job->lineup.arena, "%zu", i + 1), true));
        ok = study_design_lay_out(job->design, i, job->request.study.request.seed,
                                  &ARRAY_LAST(job->templates.protocols), error);
    }
    return ok;
}

static bool prepare(Job *job, Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < job->models.count; i++) {
        ok = lineup_add_list(&job->lineup, job->models.items[i], error);
    }
    for (size_t i = 0; i < job->free_lists.count; i++) {
        fit_names_split(&job->free_names, job->free_lists.items[i], &job->lineup.arena);
    }
    ok = ok &&
         (!job->database || ((job->store = store_open(job->database, STORE_READ, error)) &&
                             (job->estimates = estimates_load(job->store, error)))) &&
         (job->design_path ? lay_out_design(job, error)
                           : people_load(job->store, NULL, 0, &job->templates, error));
    RecoveryRequest *request = &job->request;
    request->study.lineup = &job->lineup;
    request->study.assignments = job->assignments.items;
    request->study.assignment_count = job->assignments.count;
    request->study.request.free = job->free_lists.count ? job->free_names.items : NULL;
    request->study.request.free_count = job->free_names.count;
    request->templates = job->templates.protocols.items;
    request->template_count = job->templates.protocols.count;
    request->estimates = job->estimates;
    if (job->sizes.count == 0) {
        ARRAY_PUSH(job->sizes, request->template_count);
    }
    return ok && truths_settle(request, &job->truths, error);
}

/* "A,B" are the two groups' medians. A lone number is added to the truth's own, for the second. */
static bool read_medians(const char *text, const TrueParameter *own, double *medians) {
    char *end = NULL;
    double first = strtod(text, &end);
    bool is_pair = end > text && *end == ',';
    medians[0] = is_pair ? first : own->median;
    medians[1] = is_pair ? parameter_read_value(own->parameter, end + 1) : own->median + first;
    return end > text && (is_pair || !*end) && parameter_allows(own->parameter, medians[0]) &&
           parameter_allows(own->parameter, medians[1]);
}

static bool plan_power(Job *job, const Truth *truth, size_t parameter, const char *values,
                       Error *error) {
    const TrueParameter *own = &truth->parameters.items[parameter];
    Power power = {&job->request, truth, parameter, .studies = (size_t)job->studies};
    if (!read_medians(values, own, power.medians)) {
        return error_set(
            error, ERROR_USAGE, "--difference needs values of %s from %g to %g, not '%s'",
            own->parameter->name, own->parameter->minimum, own->parameter->maximum, values);
    }
    for (size_t i = 0; i < job->sizes.count; i++) {
        power.people = job->sizes.items[i];
        ARRAY_PUSH(job->powers, power);
    }
    return true;
}

static bool plan_powers(Job *job, Error *error) {
    const char *equals = strchr(job->difference, '=');
    const char *name =
        arena_substring(&job->lineup.arena, job->difference, strcspn(job->difference, "="));
    bool ok = true;
    for (size_t m = 0; ok && equals && m < job->lineup.entrants.count; m++) {
        const Truth *truth = &job->truths[m];
        for (size_t i = 0; ok && i < truth->parameters.count; i++) {
            const Parameter *parameter = truth->parameters.items[i].parameter;
            ok = parameter->type != PARAMETER_NUMBER || strcmp(parameter->name, name) != 0 ||
                 plan_power(job, truth, i, equals + 1, error);
        }
    }
    return ok &&
           (job->powers.count > 0 ||
            error_set(error, ERROR_USAGE,
                      "--difference is NAME=A,B for a free parameter that is a number, not '%s'",
                      job->difference));
}

static bool recover(Job *job, Error *error) {
    size_t people = job->sizes.items[0];
    size_t usual = job->request.study.request.level == LEVEL_GROUP
                       ? USUAL_GROUP_STUDIES
                       : (USUAL_CASES + people - 1) / people;
    job->recovery =
        (Recovery){&job->request, job->truths, people,
                   .replications = job->replications == UNSET ? usual : (size_t)job->replications};
    ProgressBar bar;
    job->request.study.request.progress = &bar.progress;
    progress_bar_start(&bar, "Recovering");
    bool ok = (!job->difference || plan_powers(job, error)) && recovery_run(&job->recovery, error);
    progress_bar_finish(&bar);
    for (size_t i = 0; ok && i < job->powers.count; i++) {
        progress_bar_start(&bar, "Studies for power");
        ok = power_run(&job->powers.items[i], error);
        progress_bar_finish(&bar);
    }
    job->request.study.request.progress = NULL;
    if (ok) {
        (job->json ? recovery_write_json : recovery_write_text)(&job->recovery, job->powers.items,
                                                                job->powers.count, stdout);
    }
    return ok;
}

static void job_free(Job *job) {
    ARRAY_FREE(job->powers);
    recovery_free(&job->recovery);
    truths_free(job->truths, job->lineup.entrants.count);
    cJSON_Delete(job->estimates);
    people_free(&job->templates);
    ARRAY_FREE(job->sizes);
    ARRAY_FREE(job->free_names);
    lineup_free(&job->lineup);
    study_design_free(job->design);
    store_close(job->store);
}

static int run(Call *call) {
    Job job = {.level = "subject",
               .replications = UNSET,
               .studies = 100,
               .request = {.study.request.seed = DEFAULT_SEED, .spread = NAN}};
    EstimateRequest *method = &job.request.study.request;
    const Option table[] = {
        {"db", OPTION_STRING, &job.database, "DB",
         "take the problems, design and stored estimates of this study", false},
        {"design", OPTION_STRING, &job.design_path, "FILE",
         "take the problems from this design, to plan a study", false},
        {"model", OPTION_LIST, &job.models, "M[,M...]", "bundled models or manifests' paths", true},
        {"free", OPTION_LIST, &job.free_lists, "NAME[,NAME...]",
         "recover exactly these, in each model that has them", false},
        {"set", OPTION_LIST, &job.assignments, "NAME=VALUE",
         "hold a parameter there, or centre it there if it is free", false},
        {"spread", OPTION_NUMBER, &job.request.spread, "SD",
         "of true values, on each one's scale (default: as estimated, or 0.5)", false},
        {"people", OPTION_STRING, &job.sizes_text, "N[,N...]",
         "in a study (default: as in --db, or 30)", false},
        {"replications", OPTION_COUNT, &job.replications, "N",
         "studies from each model (default: enough for 40 people, or 20 for groups)", false},
        {"level", OPTION_STRING, &job.level, "LEVEL",
         "subject (the default), hierarchical or group", false},
        {"of", OPTION_STRING, &job.of, "moves|times|both", "as for estimate", false},
        {"starts", OPTION_COUNT, &method->starts, "N", "as for estimate", false},
        {"difference", OPTION_STRING, &job.difference, "NAME=A,B",
         "also find the power to tell two groups with these medians apart", false},
        {"studies", OPTION_COUNT, &job.studies, "N",
         "simulated for each figure of power (default 100)", false},
        {"json", OPTION_FLAG, &job.json, NULL, "print JSON, with every true and recovered value",
         false},
        {"seed", OPTION_SEED, &method->seed, "N", "for chance choices (default 1989)", false},
        {"jobs", OPTION_COUNT, &method->threads, "N", "threads (default: one for each core)",
         false},
        {0},
    };
    if (!call_parse(call, table, 0, 0)) {
        return call->status;
    }
    int status = read_options(call, &job);
    Error error;
    if (status == STATUS_OK && !(prepare(&job, &error) && recover(&job, &error))) {
        status = command_fail(&error);
    }
    job_free(&job);
    return status;
}

const Command recover_command = {
    .name = "recover",
    .group = GROUP_ANALYSIS,
    .summary = "See whether parameters and models can be found again in simulated data",
    .usage = "(--db DB | --design FILE) --model M[,M...] [OPTION]...",
    .details =
        "Simulates people from each model, with known values, and estimates every model on them.\n"
        "True values are drawn about a stored estimate, or else about the defaults.",
    .example =
        "subtower recover --db study.db --model mine,adaptive\n"
        "subtower recover --design plan.json --model mine --difference pull=50,80 --people 20,40",
    .run = run,
};
