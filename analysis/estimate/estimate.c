#include "analysis/estimate/estimate.h"

#include "analysis/estimate/scout.h"
#include "analysis/replay/jobs.h"
#include "analysis/stats/summary.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>

/* ---- Running the parts ---- */

typedef struct {
    ModelEstimate *estimate;
    const PartKeeper *keeper;
    Archive archive;
    Method method;
    ARRAY(size_t) waiting;
    int threads_in_part;
} Run;

static bool fetch_parts(Run *run, Error *error) {
    const PartKeeper *keeper = run->keeper;
    ModelEstimate *estimate = run->estimate;
    size_t count = plan_part_count(&estimate->plan);
    estimate->whole = true;
    for (size_t i = 0; i < count; i++) {
        bool found = false;
        ARRAY_PUSH(estimate->parts, (Part){0});
        if (keeper &&
            !keeper->fetch(keeper->context, i, &ARRAY_LAST(estimate->parts), &found, error)) {
            return false;
        }
        if (!found && (!keeper || i % keeper->shards == keeper->shard)) {
            ARRAY_PUSH(run->waiting, i);
        } else if (!found) {
            estimate->whole = false;
        }
    }
    run->archive.part_count = run->waiting.count;
    return true;
}

static bool work_on_part(const void *context, size_t index, void *job, Error *error) {
    Run *run = (Run *)context;
    size_t part = run->waiting.items[index];
    (void)job;
    return part_run(&run->archive, &run->method, part, run->threads_in_part,
                    &run->estimate->parts.items[part], error);
}

static bool keep_part(void *context, size_t index, void *job, Error *error) {
    Run *run = context;
    const PartKeeper *keeper = run->keeper;
    size_t part = run->waiting.items[index];
    (void)job;
    archive_goes_on(&run->archive, 1);
    return !keeper || keeper->keep(keeper->context, part, run->estimate->parts.count,
                                   &run->estimate->parts.items[part], error);
}

/* Threads go to the parts if those are many or quick, and otherwise to the people within each. */
static bool run_parts(Run *run, Error *error) {
    const Plan *plan = &run->estimate->plan;
    if (run->waiting.count == 0) {
        return true;
    }
    if (!method_choose(&run->archive, &run->method, error)) {
        return false;
    }
    bool replays = run->method.sampled || plan->request.level == LEVEL_HIERARCHICAL;
    for (size_t i = 0; i < plan->count; i++) {
        replays |= run->method.approaches[i] != APPROACH_TAPED;
    }
    bool in_turn = plan->request.level != LEVEL_SUBJECT && (replays || run->waiting.count == 1);
    run->threads_in_part = in_turn ? plan->request.threads : 1;
    Jobs jobs = {.count = run->waiting.count,
                 .threads = in_turn ? 1 : plan->request.threads,
                 .context = run,
                 .work = work_on_part,
                 .collect = keep_part};
    return jobs_run(&jobs, error);
}

/* ---- The level of subjects ---- */

static double commonest(const double *sorted, size_t count) {
    size_t best = 0;
    size_t longest = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sorted[end] == sorted[first]) {
            end++;
        }
        best = end - first > longest ? first : best;
        longest = end - first > longest ? end - first : longest;
    }
    return sorted[best];
}

/* The interval is the sign test's, which needs six people. */
static Figure median_over_subjects(const ModelEstimate *estimate, size_t unknown,
                                   int without_fold) {
    const Plan *plan = &estimate->plan;
    double *values = NEW_ARRAY(double, plan->request.person_count);
    size_t count = 0;
    for (size_t i = 0; i < plan->request.person_count; i++) {
        Figure own = estimate->parts.items[i].values.items[unknown];
        if (!(own.doubts & DOUBT_NO_EFFECT) && unknown_bears_on(plan, unknown, i) &&
            (without_fold == NO_FOLD || plan->people[i].fold != without_fold)) {
            values[count++] = own.value;
        }
    }
    gsl_sort(values, 1, count);
    ParameterType type = plan->unknowns[unknown].parameter->type;
    Figure median = {plan->start.at[unknown], NAN, NAN, count ? 0 : DOUBT_NO_EFFECT};
    if (count && type > PARAMETER_INTEGER) {
        median.value = commonest(values, count);
    } else if (count) {
        median.value = type == PARAMETER_NUMBER ? summary_median(values, count).value
                                                : values[(count - 1) / 2];
        for (size_t k = 0; gsl_cdf_binomial_P((unsigned)k, 0.5, (unsigned)count) <= TAIL_95; k++) {
            median.low = values[k];
            median.high = values[count - 1 - k];
        }
    }
    free(values);
    return median;
}

/* Somebody who was not fitted gets the medians of those who were. Adds a part for each fold, and
 * then one for the test. */
static bool score_at_medians(Run *run, Error *error) {
    ModelEstimate *estimate = run->estimate;
    const Plan *plan = &estimate->plan;
    bool ok = true;
    for (int i = 0; ok && i <= plan->request.folds; i++) {
        int fold = i < plan->request.folds ? i : NO_FOLD;
        Point medians = {0};
        for (size_t unknown = 0; unknown < plan->count; unknown++) {
            medians.at[unknown] = median_over_subjects(estimate, unknown, fold).value;
        }
        Part part = {0};
        ok = part_score_others(&run->archive, &estimate->course.method, fold, &medians, &part,
                               error);
        ARRAY_PUSH(estimate->parts, part);
    }
    return ok;
}

/* ---- Putting the parts together ---- */

static void merge_courses(ModelEstimate *estimate) {
    PartCourse *all = &estimate->course;
    *all = estimate->parts.items[0].course;
    for (size_t p = 1; p < estimate->parts.count; p++) {
        const PartCourse *course = &estimate->parts.items[p].course;
        all->restless |= course->restless;
        all->method.sampled |= course->method.sampled;
        if (course->starts.agreeing * all->starts.tried <
            all->starts.agreeing * course->starts.tried) {
            all->starts = course->starts;
        }
        for (size_t i = 0; i < estimate->plan.count; i++) {
            all->method.approaches[i] = all->method.approaches[i] ? all->method.approaches[i]
                                                                  : course->method.approaches[i];
        }
    }
}

static int by_person(const void *first, const void *second) {
    size_t a = ((const PersonScore *)first)->person;
    size_t b = ((const PersonScore *)second)->person;
    return (a > b) - (a < b);
}

static double median_r(const Scores *scores, bool later) {
    double *values = NEW_ARRAY(double, scores->people.count + 1);
    size_t count = 0;
    for (size_t i = 0; i < scores->people.count; i++) {
        values[count] = later ? scores->people.items[i].later_log_r : scores->people.items[i].log_r;
        count += !isnan(values[count]);
    }
    double median = count ? summary_median(values, count).value : NAN;
    free(values);
    return median;
}

static void add_up(Scores *scores) {
    if (scores->people.count == 0) {
        return;
    }
    qsort(scores->people.items, scores->people.count, sizeof(PersonScore), by_person);
    double credit = 0;
    double of_moves = 0;
    double variance = 0;
    for (const PersonScore *score = scores->people.items; score <= &ARRAY_LAST(scores->people);
         score++) {
        scores->moves += score->moves;
        scores->timed_moves += score->timed_moves;
        scores->log_likelihood += score->evidence;
        credit += score->credit;
        of_moves += score->moves_evidence;
        variance += score->results.at[RESULT_VARIANCE];
    }
    scores->standard_error = sqrt(variance);
    scores->bits_per_move = -of_moves / log(2) / (double)scores->moves;
    scores->correspondence = credit / (double)scores->moves;
    scores->log_r = median_r(scores, false);
    scores->later_log_r = median_r(scores, true);
}

static void gather_scores(ModelEstimate *estimate) {
    for (const Part *part = estimate->parts.items; part <= &ARRAY_LAST(estimate->parts); part++) {
        for (size_t i = 0; i < part->fitted.count; i++) {
            ARRAY_PUSH(estimate->fitted.people, part->fitted.items[i]);
        }
        for (size_t i = 0; i < part->held_out.count; i++) {
            bool tested = part->held_out.items[i].person >= estimate->plan.request.person_count;
            Scores *scores = tested ? &estimate->tested : &estimate->held_out;
            ARRAY_PUSH(scores->people, part->held_out.items[i]);
        }
    }
    add_up(&estimate->fitted);
    add_up(&estimate->held_out);
    add_up(&estimate->tested);
}

/* What has no effect is not counted. */
static size_t count_free(const Figure *figures, size_t count) {
    size_t free_values = 0;
    for (size_t i = 0; figures && i < count; i++) {
        free_values += !isnan(figures[i].value) && !(figures[i].doubts & DOUBT_NO_EFFECT);
    }
    return free_values;
}

/* Each person is charged for their own values, or for their share of the common ones. */
static void charge_for_values(ModelEstimate *estimate) {
    const Plan *plan = &estimate->plan;
    bool own = plan->request.level == LEVEL_SUBJECT;
    size_t common = count_free(estimate->values, plan->count) +
                    count_free(estimate_spreads(estimate), plan->count);
    estimate->free_values = own ? 0 : common;
    for (size_t i = 0; i < estimate->fitted.people.count; i++) {
        PersonScore *score = &estimate->fitted.people.items[i];
        size_t values = own ? count_free(estimate_own_values(estimate, i), plan->count) : 0;
        score->penalty = own ? (double)values * log(fmax((double)score->moves, 1)) / 2
                             : (double)common * log((double)estimate->fitted.moves) / 2 /
                                   (double)estimate->fitted.people.count;
        estimate->free_values += values;
        estimate->bic += 2 * (score->penalty - score->evidence);
    }
    estimate->aic = 2 * ((double)estimate->free_values - estimate->fitted.log_likelihood);
}

static bool assemble(Run *run, Error *error) {
    ModelEstimate *estimate = run->estimate;
    bool by_subject = estimate->plan.request.level == LEVEL_SUBJECT;
    merge_courses(estimate);
    for (size_t i = 0; i < estimate->plan.count; i++) {
        estimate->values[i] = by_subject ? median_over_subjects(estimate, i, NO_FOLD)
                                         : estimate->parts.items[0].values.items[i];
    }
    if (by_subject && !score_at_medians(run, error)) {
        return false;
    }
    gather_scores(estimate);
    charge_for_values(estimate);
    return true;
}

static bool require_moves(const EstimateRequest *request, Error *error) {
    for (size_t i = 0; i < request->person_count; i++) {
        if (protocol_move_count(&request->people[i]) > 0) {
            return true;
        }
    }
    return error_set(error, ERROR_INPUT, "there are no moves to estimate from");
}

bool estimate_model(const EstimateRequest *request, const PartKeeper *keeper,
                    ModelEstimate *estimate, Error *error) {
    *estimate = (ModelEstimate){0};
    EstimateRequest settled = *request;
    Arena names = {0};
    bool ok = require_moves(request, error) && scout_request(&settled, &names, error) &&
              plan_make(&settled, &estimate->plan, error);
    estimate->plan.request.free = NULL;
    estimate->plan.request.free_count = 0;
    arena_free(&names);
    Run run = {estimate, keeper, .threads_in_part = 1};
    archive_init(&run.archive, &estimate->plan);
    ok = ok && fetch_parts(&run, error) && run_parts(&run, error) &&
         (!estimate->whole || assemble(&run, error));
    archive_free(&run.archive);
    ARRAY_FREE(run.waiting);
    return ok;
}

void model_estimate_free(ModelEstimate *estimate) {
    for (size_t i = 0; i < estimate->parts.count; i++) {
        part_free(&estimate->parts.items[i]);
    }
    ARRAY_FREE(estimate->parts);
    ARRAY_FREE(estimate->fitted.people);
    ARRAY_FREE(estimate->held_out.people);
    ARRAY_FREE(estimate->tested.people);
    plan_free(&estimate->plan);
}

const Figure *estimate_own_values(const ModelEstimate *estimate, size_t person) {
    const Part *parts = estimate->parts.items;
    if (estimate->plan.count == 0 || estimate->plan.request.level == LEVEL_GROUP) {
        return NULL;
    }
    return estimate->plan.request.level == LEVEL_SUBJECT
               ? parts[person].values.items
               : &parts[0].own.items[person * estimate->plan.count];
}

const Figure *estimate_spreads(const ModelEstimate *estimate) {
    return estimate->plan.request.level == LEVEL_HIERARCHICAL
               ? estimate->parts.items[0].spreads.items
               : NULL;
}

const Figure *estimate_fold_values(const ModelEstimate *estimate, int fold) {
    const EstimateRequest *request = &estimate->plan.request;
    return estimate->parts
        .items[(request->level == LEVEL_SUBJECT ? request->person_count : 1) + (size_t)fold]
        .values.items;
}
