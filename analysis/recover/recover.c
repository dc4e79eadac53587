#include "analysis/recover/recover.h"

#include "analysis/replay/jobs.h"
#include "analysis/stats/proportion.h"
#include "analysis/stats/regression.h"
#include "analysis/stats/summary.h"

/* With fewer jobs than this, the threads work within each estimate. */
enum { FEWEST_SHARED_JOBS = 8 };

/* Simulated people who are estimated together. */
typedef struct {
    ARRAY(Protocol) people;
    ARRAY(ParameterValues) values;
} Batch;

static bool batch_add(Batch *batch, const Truth *truth, ParameterValues values,
                      const Protocol *template, const char *name, Error *error) {
    ARRAY_PUSH(batch->values, values);
    ARRAY_PUSH(batch->people, (Protocol){0});
    return truth_simulate(truth, &values, template, name, &ARRAY_LAST(batch->people), error);
}

static EstimateRequest request_on(const Truth *truth, const Batch *batch, int threads) {
    EstimateRequest request = truth->request;
    request.people = batch->people.items;
    request.person_count = batch->people.count;
    request.threads = threads;
    request.progress = NULL;
    return request;
}

static void batch_free(Batch *batch) {
    for (size_t i = 0; i < batch->people.count; i++) {
        protocol_free(&batch->people.items[i]);
    }
    ARRAY_FREE(batch->people);
    ARRAY_FREE(batch->values);
}

static Random stream_for(const Truth *truth, const char *name) {
    return random_from_seed(
        random_derive_seed(random_derive_seed(truth->request.seed, "truth"), name));
}

static bool go_on(const RecoveryRequest *request, size_t done, size_t total, Error *error) {
    return progress_report(request->study.request.progress, done, total) ||
           error_set(error, ERROR_INTERRUPTED, "interrupted");
}

/* ---- Parameters and models ---- */

/* A job is one batch from one truth: a study, or at the level of subjects one person. */
typedef struct {
    Batch batch;
    size_t truth, cases;
    double *evidence; /* a row of models for each case; -INFINITY where the estimate failed */
    Figure *figures;  /* a row of the truth's parameters for each case */
    char *failure;
} RecoveryJob;

static size_t model_count(const Recovery *recovery) {
    return recovery->request->study.lineup->entrants.count;
}

static EstimateLevel level_of(const Recovery *recovery) {
    return recovery->request->study.request.level;
}

static size_t jobs_for_each(const Recovery *recovery) {
    return recovery->replications * (level_of(recovery) == LEVEL_SUBJECT ? recovery->people : 1);
}

static bool shares_jobs(const Recovery *recovery) {
    return jobs_for_each(recovery) * model_count(recovery) >= FEWEST_SHARED_JOBS;
}

static bool simulate_batch(const Recovery *recovery, size_t number, RecoveryJob *job,
                           Error *error) {
    const Truth *truth = &recovery->truths[job->truth];
    size_t size = level_of(recovery) == LEVEL_SUBJECT ? 1 : recovery->people;
    bool ok = true;
    for (size_t person = number * size; ok && person < (number + 1) * size; person++) {
        char *name = string_format("%s-%zu", truth->name, person + 1);
        Random random = stream_for(truth, name);
        bool as_the_first = level_of(recovery) == LEVEL_GROUP && job->batch.values.count > 0;
        ok = batch_add(&job->batch, truth,
                       as_the_first ? job->batch.values.items[0] : truth_draw(truth, &random),
                       &recovery->request->templates[person % recovery->people %
                                                     recovery->request->template_count],
                       name, error);
        free(name);
    }
    return ok;
}

static void keep_figures(const Truth *truth, const ModelEstimate *estimate, RecoveryJob *job) {
    for (size_t c = 0; c < job->cases; c++) {
        const Figure *own = estimate_own_values(estimate, c);
        for (size_t i = 0, kept = 0; i < estimate->plan.count; i++) {
            if (!estimate->plan.unknowns[i].nuisance) {
                job->figures[c * truth->parameters.count + kept++] =
                    (own ? own : estimate->values)[i];
            }
        }
    }
}

/* A model that gives the moves no chance simply loses. */
static void fit_batch(const Recovery *recovery, size_t model, RecoveryJob *job) {
    const Truth *truth = &recovery->truths[model];
    EstimateRequest request =
        request_on(truth, &job->batch, shares_jobs(recovery) ? 1 : truth->request.threads);
    request.without_intervals = model != job->truth;
    ModelEstimate estimate;
    Error cause;
    bool ok = estimate_model(&request, NULL, &estimate, &cause);
    for (size_t i = 0; i < job->batch.people.count; i++) {
        const PersonScore *score = ok ? &estimate.fitted.people.items[i] : NULL;
        job->evidence[i % job->cases * model_count(recovery) + model] +=
            score ? score->evidence - score->penalty : -INFINITY;
    }
    if (ok && model == job->truth) {
        keep_figures(truth, &estimate, job);
    }
    if (!ok && !job->failure) {
        job->failure = alloc_string(cause.message);
    }
    model_estimate_free(&estimate);
}

static bool recover_batch(const void *context, size_t index, void *memory, Error *error) {
    const Recovery *recovery = context;
    RecoveryJob *job = memory;
    job->truth = index / jobs_for_each(recovery);
    job->cases = level_of(recovery) == LEVEL_HIERARCHICAL ? recovery->people : 1;
    job->evidence = NEW_ARRAY(double, job->cases *model_count(recovery));
    job->figures = NEW_ARRAY(Figure, job->cases * recovery->truths[job->truth].parameters.count);
    bool ok = simulate_batch(recovery, index % jobs_for_each(recovery), job, error);
    for (size_t model = 0; ok && model < model_count(recovery); model++) {
        fit_batch(recovery, model, job);
    }
    return ok;
}

static void count_choice(RecoveredModel *source, const double *evidence, size_t models) {
    const double rounding = 1e-6;
    double best = -INFINITY, winners = 0;
    for (size_t i = 0; i < models; i++) {
        best = fmax(best, evidence[i]);
        source->failed[i] += !isfinite(evidence[i]);
    }
    for (size_t i = 0; i < models; i++) {
        winners += evidence[i] > best - rounding;
    }
    for (size_t i = 0; i < models; i++) {
        source->chosen[i] += evidence[i] > best - rounding ? 1 / winners : 0;
    }
    source->cases++;
}

static void add_case(RecoveredParameter *recovered, double truth, Figure figure) {
    bool has_interval = !isnan(figure.low) && !isnan(figure.high);
    ARRAY_PUSH(recovered->truths, truth);
    ARRAY_PUSH(recovered->estimates, figure.value);
    recovered->with_interval += has_interval;
    recovered->covered += has_interval && figure.low <= truth && truth <= figure.high;
    recovered->on_bound += (figure.doubts & (DOUBT_AT_LOW | DOUBT_AT_HIGH)) != 0;
}

static bool collect_batch(void *context, size_t index, void *memory, Error *error) {
    Recovery *recovery = context;
    RecoveryJob *job = memory;
    const Truth *truth = &recovery->truths[job->truth];
    RecoveredModel *source = &recovery->models[job->truth];
    for (size_t c = 0; c < job->cases; c++) {
        const double *evidence = job->evidence + c * model_count(recovery);
        count_choice(source, evidence, model_count(recovery));
        for (size_t i = 0; isfinite(evidence[job->truth]) && i < truth->parameters.count; i++) {
            add_case(&source->parameters[i],
                     job->batch.values.items[c].values[truth->parameters.items[i].index],
                     job->figures[c * truth->parameters.count + i]);
        }
    }
    if (!recovery->first_failure) {
        recovery->first_failure = job->failure;
        job->failure = NULL;
    }
    return go_on(recovery->request, index + 1, jobs_for_each(recovery) * model_count(recovery),
                 error);
}

static void release_batch(void *memory) {
    RecoveryJob *job = memory;
    batch_free(&job->batch);
    free(job->evidence);
    free(job->figures);
    free(job->failure);
}

/* A logarithm or a logit puts a bound at infinity, so any number for it would be arbitrary, and a
 * few such estimates would decide r. They are brought in to the farthest value that is not there.
 */
static void put_on_scale(const Parameter *parameter, const RecoveredParameter *recovered,
                         double *truths, double *estimates) {
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < recovered->truths.count; i++) {
        double estimate = recovered->estimates.items[i];
        truths[i] = parameter_to_scale(parameter, recovered->truths.items[i]);
        estimates[i] = parameter_to_scale(parameter, estimate);
        bool counts = parameter_scale(parameter) == SCALE_LINEAR ||
                      parameter_inside(parameter, estimate) == estimate;
        least = fmin(least, fmin(truths[i], counts ? estimates[i] : truths[i]));
        most = fmax(most, fmax(truths[i], counts ? estimates[i] : truths[i]));
    }
    for (size_t i = 0; i < recovered->truths.count; i++) {
        estimates[i] = fmin(fmax(estimates[i], least), most);
    }
}

static void summarise(const Parameter *parameter, RecoveredParameter *recovered) {
    size_t n = recovered->truths.count;
    double *truths = NEW_ARRAY(double, n), *estimates = NEW_ARRAY(double, n);
    put_on_scale(parameter, recovered, truths, estimates);
    recovered->r = correlation_reworded(correlation_pearson(truths, estimates, n),
                                        "fewer than 3 cases were fitted",
                                        "the true values do not vary", "the estimates do not vary");
    recovered->rank_r =
        correlation_spearman(recovered->truths.items, recovered->estimates.items, n);
    recovered->rmse = regression_rmsd(estimates, truths, n);
    for (size_t i = 0; i < n; i++) {
        estimates[i] -= truths[i];
    }
    recovered->bias = summary_mean(estimates, n);
    recovered->coverage =
        proportion_wilson((double)recovered->covered, (double)recovered->with_interval);
    free(truths);
    free(estimates);
}

bool recovery_run(Recovery *recovery, Error *error) {
    size_t count = model_count(recovery);
    recovery->models = NEW_ARRAY(RecoveredModel, count);
    for (size_t i = 0; i < count; i++) {
        recovery->models[i] = (RecoveredModel){
            NEW_ARRAY(RecoveredParameter, recovery->truths[i].parameters.count),
            .chosen = NEW_ARRAY(double, count), .failed = NEW_ARRAY(size_t, count)};
    }
    bool ok = jobs_run(
        &(Jobs){.count = count * jobs_for_each(recovery),
                .threads = shares_jobs(recovery) ? recovery->request->study.request.threads : 1,
                .job_bytes = sizeof(RecoveryJob),
                .context = recovery,
                .work = recover_batch,
                .collect = collect_batch,
                .release = release_batch},
        error);
    for (size_t i = 0; ok && i < count; i++) {
        const Truth *truth = &recovery->truths[i];
        for (size_t k = 0; k < truth->parameters.count; k++) {
            summarise(truth->parameters.items[k].parameter, &recovery->models[i].parameters[k]);
        }
        ok = recovery->models[i].failed[i] < recovery->models[i].cases ||
             error_set(error, ERROR_INPUT,
                       "%s could not be estimated on its own simulated people: %s", truth->name,
                       recovery->first_failure);
    }
    return ok;
}

void recovery_free(Recovery *recovery) {
    for (size_t i = 0; recovery->models && i < model_count(recovery); i++) {
        RecoveredModel *model = &recovery->models[i];
        for (size_t k = 0; k < recovery->truths[i].parameters.count; k++) {
            ARRAY_FREE(model->parameters[k].truths);
            ARRAY_FREE(model->parameters[k].estimates);
        }
        free(model->parameters);
        free(model->chosen);
        free(model->failed);
    }
    free(recovery->models);
    free(recovery->first_failure);
}

/* ---- Power ---- */

static const char GROUP_COLUMN[] = "simulated_group";

static void put_in_group(Protocol *protocol, const char *group) {
    for (size_t t = 0; t < protocol->trials.count; t++) {
        Trial *trial = &protocol->trials.items[t];
        Step *first = trial->moves.count ? trial->moves.items : trial->asides.items;
        first->fields =
            arena_copy(&protocol->arena, first->fields, first->field_count * sizeof(Field));
        step_add_field(protocol, first, GROUP_COLUMN, group);
    }
}

/* The groups get the same templates, so that nothing else about the design tells them apart. */
static bool simulate_groups(const Power *power, size_t study, Batch *batch, Error *error) {
    const RecoveryRequest *request = power->request;
    Truth truth = *power->truth;
    ARRAY_UNSHARE(truth.parameters);
    TrueParameter *differing = &truth.parameters.items[power->parameter];
    bool ok = true;
    for (size_t person = 0; ok && person < power->people; person++) {
        char *name = string_format("%s-%zu-%zu", truth.name, study + 1, person + 1);
        Random random = stream_for(&truth, name);
        differing->median = power->medians[person % 2];
        ok = batch_add(batch, &truth, truth_draw(&truth, &random),
                       &request->templates[person / 2 % request->template_count], name, error);
        put_in_group(&ARRAY_LAST(batch->people), person % 2 ? "2" : "1");
        free(name);
    }
    ARRAY_FREE(truth.parameters);
    return ok;
}

/* The job gets the difference, second group less first. */
static bool test_study(const void *context, size_t index, void *job, Error *error) {
    const Power *power = context;
    Batch batch = {0};
    ModelEstimate estimate = {0};
    bool ok = simulate_groups(power, index, &batch, error);
    EstimateRequest request = request_on(power->truth, &batch, 1);
    request.level = request.level == LEVEL_HIERARCHICAL ? LEVEL_HIERARCHICAL : LEVEL_GROUP;
    request.by = GROUP_COLUMN;
    ok = ok && estimate_model(&request, NULL, &estimate, error);
    *(Difference *)job = (Difference){.p = NAN};
    for (size_t i = 0; ok && i < estimate.parts.items->differences.count; i++) {
        const Difference *difference = &estimate.parts.items->differences.items[i];
        if (estimate.plan.unknowns[difference->first].index ==
            power->truth->parameters.items[power->parameter].index) {
            *(Difference *)job = *difference;
        }
    }
    model_estimate_free(&estimate);
    batch_free(&batch);
    return ok;
}

static bool count_study(void *context, size_t index, void *job, Error *error) {
    Power *power = context;
    const Difference *difference = job;
    power->untestable += isnan(difference->p) != 0;
    power->found += difference->p < 2 * TAIL_95 &&
                    difference->value * (power->medians[1] - power->medians[0]) >= 0;
    return go_on(power->request, index + 1, power->studies, error);
}

bool power_run(Power *power, Error *error) {
    bool ok = jobs_run(&(Jobs){.count = power->studies,
                               .threads = power->request->study.request.threads,
                               .job_bytes = sizeof(Difference),
                               .context = power,
                               .work = test_study,
                               .collect = count_study},
                       error);
    power->power = proportion_wilson((double)power->found, (double)power->studies);
    return ok;
}
