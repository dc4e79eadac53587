#include "analysis/estimate/study.h"
#include "analysis/simulate/study.h"
#include "base/suggest.h"
#include "cli/model_choice.h"
#include "cli/terminal.h"

#include <math.h>
#include <string.h>

enum { MAX_SUBJECTS = 100000, MAX_NOISE = 5 };

typedef struct {
    ModelChoice choice;
    Simulation simulation;
    int subjects;
    const char *vary, *prefix, *out;
    ARRAY(char *) conditions; /* each is NAME=VALUE */
    ARRAY(Protocol) protocols;

    /* In the place of a study's subjects. */
    const char *database, *parameters;
    OptionList chosen;
    int replications, threads;
    Store *store;
    LoadedPeople people;
    cJSON *estimates;
} Job;

/* Turns "a=1,2" into the conditions "a=1" and "a=2". */
static bool list_conditions(Job *job, Error *error) {
    if (!job->vary) {
        return true;
    }
    const char *equals = strchr(job->vary, '=');
    if (!equals) {
        return error_set(error, ERROR_USAGE, "--vary takes NAME=VALUE,VALUE...");
    }
    const ParameterList *parameters = &model_info(job->choice.model)->parameters;
    for (const char *value = equals; *value; value += 1 + strcspn(value + 1, ",")) {
        ARRAY_PUSH(job->conditions, string_format("%.*s=%.*s", (int)(equals - job->vary), job->vary,
                                                  (int)strcspn(value + 1, ","), value + 1));
        if (!parameters_assign(&job->choice.values, parameters, ARRAY_LAST(job->conditions),
                               error)) {
            return false;
        }
    }
    return true;
}

static bool add_subject(Job *job, const Itinerary *itinerary, int index, Error *error) {
    Predictor *predictor = &job->simulation.predictor;
    const char *condition = NULL;
    if (job->conditions.count > 0) {
        condition = job->conditions.items[(size_t)index % job->conditions.count];
        parameters_assign(&predictor->settings, predictor_parameters(predictor), condition, NULL);
    }
    char *subject = string_format("%s%02d", job->prefix, index + 1);
    ARRAY_PUSH(job->protocols, (Protocol){0});
    bool ok = simulate_subject(&job->simulation, itinerary, subject, condition,
                               &ARRAY_LAST(job->protocols), error);
    free(subject);
    return ok;
}

static bool simulate_and_write(Job *job, Error *error) {
    ProgressBar bar;
    progress_bar_start(&bar, "Subjects");
    const ModelChoice *choice = &job->choice;
    job->simulation.predictor = (Predictor){.model = choice->model, .settings = choice->values};
    Itinerary itinerary;
    bool ok = itinerary_of_problems(&itinerary, choice->task, choice->trials.items,
                                    (int)choice->trials.count, choice->move_limit, error);
    for (int i = 0; ok && i < job->subjects; i++) {
        progress_report(&bar.progress, (uint64_t)i, (uint64_t)job->subjects);
        ok = add_subject(job, &itinerary, i, error);
    }
    itinerary_free(&itinerary);
    progress_bar_finish(&bar);
    return ok &&
           played_protocols_write(job->protocols.items, job->protocols.count, job->out, error);
}

/* ---- In the place of a study's subjects ---- */

static bool choose_values(Job *job, Error *error) {
    Simulation *simulation = &job->simulation;
    simulation->predictor = (Predictor){.model = job->choice.model, .settings = job->choice.values};
    for (size_t i = 0; i < job->choice.assignments.count; i++) {
        const char *assignment = job->choice.assignments.items[i];
        char *name = alloc_substring(assignment, strcspn(assignment, "="));
        simulation->held[parameter_find(predictor_parameters(&simulation->predictor), name)] = true;
        free(name);
    }
    if (!(job->estimates = estimates_load(job->store, error))) {
        return false;
    }
    if (!job->parameters && estimates_find(job->estimates, &simulation->predictor)) {
        fputs("The model's own defaults are used. For its stored estimate, add --parameters.\n",
              streams.messages);
    }
    return !job->parameters ||
           simulation_use_estimate(simulation, job->estimates,
                                   (WhoseValues)name_index(job->parameters, WHOSE_VALUES_NAMES),
                                   error);
}

static void tell_of_missing_limit(const LoadedPeople *people) {
    for (size_t i = 0; i < people->protocols.count; i++) {
        const Protocol *person = &people->protocols.items[i];
        for (size_t t = 0; t < person->trials.count; t++) {
            if (!person->trials.items[t].design && !trial_is_solved(&person->trials.items[t])) {
                fputs(
                    "Some trials were left unsolved and have no design, so the model is allowed "
                    "three\n"
                    "times the optimum. If people had a limit, store it with 'import --design'.\n",
                    streams.messages);
                return;
            }
        }
    }
}

static bool simulate_study(Job *job, const char *reference, Error *error) {
    if (!model_choice_open_model(&job->choice, reference, error) ||
        !(job->store = store_open(job->database, STORE_READ, error)) ||
        !people_load(job->store, job->chosen.items, job->chosen.count, &job->people, error) ||
        !choose_values(job, error)) {
        return false;
    }
    tell_of_missing_limit(&job->people);
    ProgressBar bar;
    progress_bar_start(&bar, "Subjects");
    SimulatedStudy study = {&job->simulation,
                            job->people.protocols.items,
                            job->people.protocols.count,
                            (size_t)job->replications,
                            job->prefix,
                            job->threads,
                            &bar.progress};
    OutputFile file;
    bool ok = output_file_open_draft(&file, job->out, error) &&
              simulated_study_write(&study, file.stream, error);
    progress_bar_finish(&bar);
    return output_file_close(&file, ok, error);
}

/* ---- The command ---- */

static void job_free(Job *job) {
    cJSON_Delete(job->estimates);
    people_free(&job->people);
    store_close(job->store);
    for (size_t i = 0; i < job->protocols.count; i++) {
        protocol_free(&job->protocols.items[i]);
    }
    for (size_t i = 0; i < job->conditions.count; i++) {
        free(job->conditions.items[i]);
    }
    ARRAY_FREE(job->protocols);
    ARRAY_FREE(job->conditions);
    model_choice_close(&job->choice);
}

static int check_mode(const Call *call, const Job *job) {
    const ModelChoice *choice = &job->choice;
    if (!job->database) {
        return job->parameters || job->chosen.count || job->replications != NOT_GIVEN
                   ? call_misused(call, "--replications, --parameters and --subject need --db")
                   : STATUS_OK;
    }
    if (job->subjects != NOT_GIVEN || job->vary || choice->task_argument || choice->start ||
        choice->goal || choice->disks != NOT_GIVEN || choice->repeats != NOT_GIVEN ||
        choice->move_limit) {
        return call_misused(call,
                            "with --db, the subjects, problems and limits are the study's own");
    }
    if (job->parameters && name_index(job->parameters, WHOSE_VALUES_NAMES) < 0) {
        return call_misused(call, "--parameters is group, person or population, not '%s'",
                            job->parameters);
    }
    return file_is_same(job->out, job->database)
               ? call_misused(call, "--out would overwrite the database")
               : STATUS_OK;
}

static void fill_defaults(Job *job) {
    Simulation *simulation = &job->simulation;
    job->subjects = job->subjects == NOT_GIVEN ? 10 : job->subjects;
    job->replications = job->replications == NOT_GIVEN ? 1 : job->replications;
    simulation->seed = job->choice.seed;
    simulation->insists_on_time_noise = !isnan(simulation->time_noise);
    simulation->insists_on_pace_noise = !isnan(simulation->pace_noise);
    simulation->time_noise =
        isnan(simulation->time_noise) ? USUAL_TIME_NOISE : simulation->time_noise;
    simulation->pace_noise =
        isnan(simulation->pace_noise) ? USUAL_PACE_NOISE : simulation->pace_noise;
    if (isnan(simulation->slip_rate)) {
        simulation->slip_rate = job->database ? 0 : 0.02;
    }
}

static int check_options(const Call *call, const Job *job) {
    const Simulation *simulation = &job->simulation;
    if (job->replications < 1 || job->replications > MAX_SUBJECTS) {
        return call_misused(call, "--replications must be from 1 to %d", MAX_SUBJECTS);
    }
    if (job->subjects < 1 || job->subjects > MAX_SUBJECTS) {
        return call_misused(call, "--subjects must be from 1 to %d", MAX_SUBJECTS);
    }
    if (simulation->slip_rate < 0 || simulation->slip_rate > 1) {
        return call_misused(call, "--slip-rate must be from 0 to 1");
    }
    if (simulation->time_noise < 0 || simulation->time_noise > MAX_NOISE ||
        simulation->pace_noise < 0 || simulation->pace_noise > MAX_NOISE) {
        return call_misused(call, "--time-noise and --pace-noise must be from 0 to %d", MAX_NOISE);
    }
    return STATUS_OK;
}

static int run(Call *call) {
    Job job = {.choice = MODEL_CHOICE_UNSET,
               .simulation = {.slip_rate = NAN, .time_noise = NAN, .pace_noise = NAN},
               .subjects = NOT_GIVEN,
               .replications = NOT_GIVEN,
               .prefix = "simulated-",
               .out = "-"};
    const Option table[] = {
        {"db", OPTION_STRING, &job.database, "DB",
         "play each of its subjects' problems, under their design", false},
        {"replications", OPTION_COUNT, &job.replications, "N", "times for each of them (default 1)",
         false},
        {"parameters", OPTION_STRING, &job.parameters, "WHOSE",
         "from the stored estimate: group, person or population", false},
        {"subject", OPTION_LIST, &job.chosen, "ID", "only this one; may be repeated", false},
        {"jobs", OPTION_COUNT, &job.threads, "N", "threads, with --db (default: one for each core)",
         false},
        {"subjects", OPTION_COUNT, &job.subjects, "N", "how many (default 10)", false},
        {"slip-rate", OPTION_NUMBER, &job.simulation.slip_rate, "P",
         "chance of another legal move than the model's (default 0.02; with --db, 0)", false},
        {"time-noise", OPTION_NUMBER, &job.simulation.time_noise, "SD",
         "of log time, from move to move (default: the model's own, or 0.25)", false},
        {"pace-noise", OPTION_NUMBER, &job.simulation.pace_noise, "SD",
         "of log time, from subject to subject (default: the model's own, or 0.2)", false},
        {"vary", OPTION_STRING, &job.vary, "NAME=A,B...",
         "give subjects these values in turn, as their condition", false},
        {"prefix", OPTION_STRING, &job.prefix, "TEXT", "of subjects' names (default simulated-)",
         false},
        {"out", OPTION_STRING, &job.out, "FILE", "write here, not to standard output", false},
        MODEL_CHOICE_OPTIONS(job.choice),
        {0},
    };
    if (!call_parse(call, table, 1, 1)) {
        return call->status;
    }
    int status = check_mode(call, &job);
    fill_defaults(&job);
    status = status == STATUS_OK ? check_options(call, &job) : status;
    const char *reference = call->operands.items[0];
    Error error;
    if (status == STATUS_OK &&
        !(job.database ? simulate_study(&job, reference, &error)
                       : model_choice_open(&job.choice, reference, &error) &&
                             list_conditions(&job, &error) && simulate_and_write(&job, &error))) {
        status = command_fail(&error);
    }
    job_free(&job);
    return status;
}

const Command simulate_command = {
    .name = "simulate",
    .group = GROUP_MODELS,
    .summary = "Make simulated subjects from a model, with slips and timing noise",
    .usage = "MODEL [OPTION]...",
    .details =
        "Writes a tidy protocol in which every row is marked as simulated. The model sees each\n"
        "slip and goes on from there. Times are its predictions with log-normal noise.",
    .example = "subtower simulate ruiz-newell --subjects 20 --disks 4 --trials 8 --out sim.csv\n"
               "subtower simulate ruiz-newell --vary noticing=true,false --max-moves 80\n"
               "subtower simulate mine --db study.db --parameters population --replications 20",
    .run = run,
};
