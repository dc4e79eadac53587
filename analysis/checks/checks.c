#include "analysis/checks/checks.h"

#include "analysis/estimate/stored.h"
#include "analysis/fit/store.h"
#include "analysis/replay/jobs.h"

/* By default there are about this many runs in all, unless they would take too many moves. */
enum { USUAL_RUNS = 200, USUAL_MOVES = 100000, FEWEST_RUNS_EACH = 2 };

typedef struct {
    Store *store;
    const Task *task;
    const ModelMeasures *model;
    const CheckOptions *options;
    Simulation simulation;
    Checks *checks;
} Checking;

static size_t moves_allowed(double multiple, int64_t optimum) {
    return multiple > 0 && optimum > 0 ? (size_t)ceil(multiple * (double)optimum - 1e-9) : SIZE_MAX;
}

/* ---- What came of a trial ---- */

/* `left` is the fewest moves still needed. A trial without moves has wasted none. */
static TrialResult result_of(const ReplayTrial *trial, size_t moves, bool solved, int64_t left) {
    int64_t optimum = trial->optimal_moves;
    Quantity excess = moves_over_optimum(moves, solved ? 0 : left, optimum);
    return (TrialResult){
        {[CHECK_SOLVED] = solved,
         [CHECK_OPTIMAL] = optimum < 0 ? NAN : (double)(solved && moves == (size_t)optimum),
         [CHECK_EXCESS] = excess.defined ? excess.value : NAN,
         [CHECK_LOG_TIME] = NAN}};
}

typedef struct {
    double sum, count;
} LogTimes;

static void add_time(LogTimes *times, double time_ms) {
    times->sum += time_ms > 0 ? log(time_ms) : 0;
    times->count += time_ms > 0;
}

static TrialResult person_result(const ReplayTrial *trial) {
    size_t count = trial->move_count;
    TrialResult result =
        result_of(trial, count, trial->solved, count ? trial->moves[count - 1].distance_after : 0);
    LogTimes times = {0};
    for (size_t m = 0; m < count; m++) {
        add_time(&times, trial->moves[m].time_ms);
    }
    result.of[CHECK_LOG_TIME] = times.sum / times.count;
    return result;
}

/* A first move is slow, so the model's counts only if the person's was timed. */
static TrialResult simulated_result(const ReplayTrial *trial, const Trial *run) {
    TrialResult result = result_of(trial, run->moves.count, trial_is_solved(run),
                                   task_distance(run->task, &run->end, &run->goal));
    LogTimes times = {0};
    bool first_is_timed = trial->move_count > 0 && trial->moves[0].time_ms > 0;
    for (size_t m = !first_is_timed; m < run->moves.count; m++) {
        add_time(&times, run->moves.items[m].time_ms);
    }
    result.of[CHECK_LOG_TIME] = times.sum / times.count;
    return result;
}

static TrialResult free_run_result(const Checking *checking, const ReplayTrial *trial) {
    const FreeRun *run = &trial->free_run;
    size_t allowed = moves_allowed(checking->options->assumed_limit, trial->optimal_moves);
    size_t moves = run->move_count < allowed ? run->move_count : allowed;
    State end, goal;
    bool parsed =
        task_parse_state(checking->task, moves ? run->moves[moves - 1].state : trial->start, &end,
                         NULL) &&
        task_parse_state(checking->task, trial->goal, &goal, NULL);
    return result_of(trial, moves, run->end == FREE_RUN_SOLVED && moves == run->move_count,
                     parsed ? task_distance(checking->task, &end, &goal) : -1);
}

/* ---- One subject ---- */

typedef struct {
    Protocol protocol;
    TrialResult *runs; /* a row for each of the cohort's trials */
} SubjectJob;

static void add_subject(const Checking *checking, const SubjectMeasures *subject,
                        const TrialResult *runs) {
    Arena arena = {0};
    CheckedTrial *trials = ARENA_ARRAY(&arena, CheckedTrial, subject->trial_count);
    for (size_t t = 0; t < subject->trial_count; t++) {
        const ReplayTrial *trial = subject->trials[t].trial;
        trials[t] = (CheckedTrial){
            .slices = {[SLICE_ALL] = "",
                       [SLICE_TRIAL] = arena_format(&arena, "%d", trial->number),
                       [SLICE_CONDITION] = trial->condition[0] ? trial->condition : NULL,
                       [SLICE_PROBLEM] =
                           arena_format(&arena, "%s to %s", trial->start, trial->goal)},
            .optimum = (double)trial->optimal_moves,
            .observed = person_result(trial),
            .runs = runs + t * checking->checks->runs};
    }
    checks_add_person(checking->checks, trials, subject->trial_count);
    arena_free(&arena);
}

static void check_free_runs(const Checking *checking) {
    *checking->checks = (Checks){.runs = 1};
    for (size_t s = 0; s < checking->model->subject_count; s++) {
        const SubjectMeasures *subject = &checking->model->subjects[s];
        TrialResult *runs = NEW_ARRAY(TrialResult, subject->trial_count);
        for (size_t t = 0; t < subject->trial_count; t++) {
            runs[t] = free_run_result(checking, subject->trials[t].trial);
        }
        add_subject(checking, subject, runs);
        free(runs);
    }
}

static bool load_subject(void *context, size_t index, void *memory, Error *error) {
    const Checking *checking = context;
    Protocol *protocol = &((SubjectJob *)memory)->protocol;
    if (!store_load_subject(checking->store, checking->model->subjects[index].fit->replay->subject,
                            protocol, error)) {
        return false;
    }
    for (size_t t = 0; checking->options->assumed_limit > 0 && t < protocol->trials.count; t++) {
        Trial *trial = &protocol->trials.items[t];
        size_t allowed = moves_allowed(checking->options->assumed_limit,
                                       task_distance(trial->task, &trial->start, &trial->goal));
        trial->move_limit = allowed == SIZE_MAX ? 0 : allowed;
    }
    return true;
}

/* The fit is not stale, so its replay has the trials of the protocol, in their order. */
static bool run_subject(const void *context, size_t index, void *memory, Error *error) {
    const Checking *checking = context;
    const SubjectMeasures *subject = &checking->model->subjects[index];
    SubjectJob *job = memory;
    size_t runs = checking->checks->runs;
    job->runs = NEW_ARRAY(TrialResult, subject->trial_count * runs);
    bool ok = job->protocol.trials.count == subject->fit->replay->trial_count ||
              error_set(error, ERROR_INPUT, "the protocols have changed meanwhile");
    for (size_t r = 0; ok && r < runs; r++) {
        char *name = string_format("%s-%zu", job->protocol.subject, r + 1);
        Protocol run;
        ok = simulate_person(&checking->simulation, &job->protocol, name, &run, error);
        for (size_t t = 0; ok && t < subject->trial_count; t++) {
            const ReplayTrial *trial = subject->trials[t].trial;
            job->runs[t * runs + r] =
                simulated_result(trial, &run.trials.items[trial - subject->fit->replay->trials]);
        }
        protocol_free(&run);
        free(name);
    }
    return ok;
}

static bool collect_subject(void *context, size_t index, void *memory, Error *error) {
    const Checking *checking = context;
    add_subject(checking, &checking->model->subjects[index], ((SubjectJob *)memory)->runs);
    return progress_report(checking->options->progress, index + 1,
                           checking->model->subject_count) ||
           error_set(error, ERROR_INTERRUPTED, "interrupted");
}

static void release_subject(void *memory) {
    SubjectJob *job = memory;
    protocol_free(&job->protocol);
    free(job->runs);
}

/* ---- One model ---- */

static size_t count_runs(const Checking *checking) {
    if (checking->options->replications) {
        return (size_t)*checking->options->replications;
    }
    const GroupMeasures *study = &checking->model->study;
    double runs = fmin(ceil(USUAL_RUNS / (double)checking->model->subject_count),
                       USUAL_MOVES / (double)(study->moves.counts.moves + 1));
    return (size_t)fmax(runs, FEWEST_RUNS_EACH);
}

/* For a model that states no noise of its own: the SD, within subjects, of its errors in log time.
 */
static double residual_time_noise(const ModelMeasures *model) {
    double squares = 0, df = 0;
    for (size_t s = 0; s < model->subject_count; s++) {
        const Replay *replay = model->subjects[s].fit->replay;
        double n = 0, sum = 0;
        for (const ReplayTrial *trial = replay->trials;
             trial < replay->trials + replay->trial_count; trial++) {
            for (size_t m = 0; m < trial->move_count; m++) {
                double miss = log(trial->moves[m].time_ms / trial->moves[m].predicted_ms);
                n += isfinite(miss) != 0;
                sum += isfinite(miss) ? miss : 0;
                squares += isfinite(miss) ? miss * miss : 0;
            }
        }
        squares -= n > 0 ? sum * sum / n : 0;
        df += fmax(n - 1, 0);
    }
    return df > 0 ? sqrt(fmax(squares, 0) / df) : 0;
}

static bool check_by_simulation(Checking *checking, Error *error) {
    const CheckOptions *options = checking->options;
    Simulation *simulation = &checking->simulation;
    *simulation = (Simulation){.time_noise = residual_time_noise(checking->model),
                               .seed = random_derive_seed(options->seed, "checks")};
    *checking->checks = (Checks){.runs = count_runs(checking)};
    cJSON *estimates = NULL;
    bool ok =
        (!checking->model->fit->stale || error_set(error, ERROR_INPUT, "its fit is out of date")) &&
        fit_open_predictor(checking->store, checking->model->fit, &simulation->predictor, error) &&
        (!options->whose ||
         ((estimates = estimates_load(checking->store, error)) &&
          simulation_use_estimate(simulation, estimates, *options->whose, error))) &&
        jobs_run(&(Jobs){.count = checking->model->subject_count,
                         .threads = options->threads,
                         .job_bytes = sizeof(SubjectJob),
                         .context = checking,
                         .prepare = load_subject,
                         .work = run_subject,
                         .collect = collect_subject,
                         .release = release_subject},
                 error);
    predictor_close(&simulation->predictor);
    cJSON_Delete(estimates);
    return ok;
}

/* A model that cannot be run again falls back on its free runs, unless other values were asked for.
 */
static bool check_model(Checking *checking, bool simulate, CohortChecks *result, Error *error) {
    Error cause;
    if (simulate && !check_by_simulation(checking, &cause)) {
        if (checking->options->whose || cause.kind == ERROR_INTERRUPTED) {
            *error = cause;
            return false;
        }
        result->why_not_simulated = arena_string(&result->arena, cause.message);
        checks_free(checking->checks);
        simulate = false;
    }
    if (!simulate) {
        check_free_runs(checking);
    }
    checks_finish(checking->checks, checking->options->seed);
    return true;
}

bool cohort_check(Store *store, const Cohort *cohort, const CheckOptions *options,
                  CohortChecks *checks, Error *error) {
    *checks = (CohortChecks){.models = NEW_ARRAY(Checks, cohort->model_count)};
    Task *task = task_open(cohort->task, error);
    bool ok = task != NULL;
    for (size_t i = 0; ok && i < cohort->model_count && !cohort->models[i].fit->baseline; i++) {
        Checking checking = {store, task, &cohort->models[i], options,
                             .checks = &checks->models[checks->model_count++]};
        ok = check_model(&checking, i == 0 && count_runs(&checking) > 0, checks, error);
        arena_rest(&cohort->models[i].fit->arena);
    }
    task_close(task);
    return ok;
}

void cohort_checks_free(CohortChecks *checks) {
    for (size_t i = 0; i < checks->model_count; i++) {
        checks_free(&checks->models[i]);
    }
    free(checks->models);
    arena_free(&checks->arena);
    *checks = (CohortChecks){0};
}
