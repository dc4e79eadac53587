/* Pools subjects. The subject is the unit of inference: a person's moves are not independent. */
#include "analysis/measures/levels.h"

#include "analysis/stats/summary.h"

#include <string.h>

typedef ARRAY(SubjectMeasures) Members;
typedef ARRAY(double) Values;

/* Returns the subjects who have moves in the condition, measured on those trials alone. */
static Members find_members(const ModelMeasures *model, const char *condition, Arena *scratch) {
    Members members = {0};
    for (size_t s = 0; s < model->subject_count; s++) {
        const SubjectMeasures *whole = &model->subjects[s];
        SubjectMeasures part = {.fit = whole->fit,
                                .trials = ARENA_ARRAY(scratch, TrialMeasures, whole->trial_count)};
        for (size_t t = 0; t < whole->trial_count; t++) {
            const TrialMeasures *trial = &whole->trials[t];
            if (trial->moves.counts.moves &&
                (!condition || strcmp(trial->trial->condition, condition) == 0)) {
                part.trials[part.trial_count++] = *trial;
            }
        }
        if (part.trial_count == whole->trial_count) {
            ARRAY_PUSH(members, *whole);
        } else if (part.trial_count) {
            subject_measure(&part, whole->times != NULL, scratch);
            ARRAY_PUSH(members, part);
        }
    }
    return members;
}

/* ---- One line through everybody's moves ---- */

enum { N, X, Y, XX, XY, YY, MOMENT_COUNT };

static void line_from_sums(const double *sums, double *line) {
    double xx = sums[XX] - sums[X] * sums[X] / sums[N];
    double xy = sums[XY] - sums[X] * sums[Y] / sums[N];
    double yy = sums[YY] - sums[Y] * sums[Y] / sums[N];
    double slope = xx > 1e-12 * sums[XX] ? xy / xx : NAN;
    line[0] = slope;
    line[1] = (sums[Y] - slope * sums[X]) / sums[N];
    line[2] = slope * xy / yy;
    line[3] = isnan(slope) ? NAN : sqrt(fmax(0, yy - slope * xy) / sums[N]);
}

static void add_moments(const TimedMove *move, double *row) {
    row[N] += 1;
    row[X] += move->cycles;
    row[Y] += move->time_ms;
    row[XX] += move->cycles * move->cycles;
    row[XY] += move->cycles * move->time_ms;
    row[YY] += move->time_ms * move->time_ms;
}

static void resample_line(const double *rows, size_t count, Bootstrap bootstrap, Regression *line) {
    Quantity *parts[] = {&line->slope, &line->intercept, &line->r_squared, &line->rmsd};
    Interval intervals[COUNT_OF(parts)];
    bootstrap_sums(rows, count, MOMENT_COUNT, line_from_sums, bootstrap, intervals,
                   COUNT_OF(intervals));
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        parts[i]->ci95 = parts[i]->defined ? intervals[i] : (Interval){0};
    }
}

static TimeMeasures measure_together(const Members *members, Bootstrap bootstrap) {
    TimedMoves moves = {0};
    double *rows = NEW_ARRAY(double, members->count *MOMENT_COUNT);
    size_t row_count = 0;
    for (size_t s = 0; s < members->count; s++) {
        size_t first = moves.count;
        for (size_t t = 0; t < members->items[s].trial_count; t++) {
            trial_gather_times(&members->items[s].trials[t], &moves);
        }
        double *row = rows + row_count * MOMENT_COUNT;
        for (size_t i = first; i < moves.count; i++) {
            if (moves.items[i].matched) {
                add_moments(&moves.items[i], row);
            }
        }
        row_count += row[N] > 0;
    }
    TimeMeasures together = times_measure(moves.items, moves.count, false);
    if (members->count > 1) {
        resample_line(rows, row_count, bootstrap, &together.regression);
    }
    free(rows);
    ARRAY_FREE(moves);
    return together;
}

/* ---- Each subject's own figures, pooled ---- */

static Pooled pool_subjects(const Members *members, size_t kind, Bootstrap bootstrap) {
    Values r = {0};
    for (size_t s = 0; s < members->count; s++) {
        const Correlation *own = &members->items[s].times->correlations[kind];
        if (own->ci95.defined) {
            ARRAY_PUSH(r, own->r);
        }
    }
    Pooled pooled = pool_people(r.items, r.count, true, bootstrap);
    if (members->count == 1 && r.count) {
        const Correlation *own = &members->items[0].times->correlations[kind];
        pooled.r = pooled.median = (Quantity){.defined = true, .value = own->r, .ci95 = own->ci95};
        pooled.p = quantity_of(own->p);
    }
    ARRAY_FREE(r);
    return pooled;
}

static Pooled pool_within(const Members *members, size_t kind, Bootstrap bootstrap) {
    Values r = {0};
    for (size_t s = 0; s < members->count; s++) {
        if (members->items[s].within[kind].r.defined) {
            ARRAY_PUSH(r, members->items[s].within[kind].r.value);
        }
    }
    Pooled pooled = pool_people(r.items, r.count, false, bootstrap);
    if (members->count == 1) {
        pooled.r = pooled.median = members->items[0].within[kind].r;
        pooled.p = members->items[0].within[kind].p;
    }
    ARRAY_FREE(r);
    return pooled;
}

static Quantity median_over_trials(const Members *members, size_t kind) {
    Values r = {0};
    for (size_t s = 0; s < members->count; s++) {
        for (size_t t = 0; t < members->items[s].trial_count; t++) {
            double own = members->items[s].trials[t].correlations[kind].r;
            if (!isnan(own)) {
                ARRAY_PUSH(r, own);
            }
        }
    }
    Quantity median = summary_median(r.items, r.count);
    ARRAY_FREE(r);
    return median;
}

static void pool_slopes_and_gains(const Members *members, Bootstrap bootstrap, GroupTimes *times) {
    Values slopes = {0}, gains = {0};
    for (size_t s = 0; s < members->count; s++) {
        const TimeMeasures *own = members->items[s].times;
        if (own->regression.slope.defined) {
            ARRAY_PUSH(slopes, own->regression.slope.value);
        }
        if (own->correlations[TIME_PARTIAL_LOG].defined) {
            ARRAY_PUSH(gains, own->correlations[TIME_PARTIAL_LOG].variance_added);
        }
    }
    times->median_ms_per_cycle = members->count == 1
                                     ? members->items[0].times->regression.slope
                                     : bootstrap_median(slopes.items, slopes.count, bootstrap);
    times->gain = bootstrap_mean(gains.items, gains.count, bootstrap);
    ARRAY_FREE(slopes);
    ARRAY_FREE(gains);
}

static PooledDifference compare_with_first_move(const Members *members) {
    CorrelationPair *pairs = NEW_ARRAY(CorrelationPair, members->count);
    for (size_t s = 0; s < members->count; s++) {
        const Correlation *own = members->items[s].times->correlations;
        pairs[s] = (CorrelationPair){&own[TIME_PEARSON_LOG], &own[TIME_FIRST_MOVE_LOG]};
    }
    PooledDifference lead = pool_difference(pairs, members->count);
    free(pairs);
    return lead;
}

static const GroupTimes *pool_times(const Members *members, const Workshop *workshop) {
    GroupTimes *times = ARENA_NEW(workshop->arena, GroupTimes);
    times->together = measure_together(members, workshop->bootstrap);
    for (size_t kind = 0; kind < TIME_CORRELATION_COUNT; kind++) {
        times->subjects[kind] = pool_subjects(members, kind, workshop->bootstrap);
        times->within[kind] = pool_within(members, kind, workshop->bootstrap);
        times->trial_median[kind] = median_over_trials(members, kind);
    }
    pool_slopes_and_gains(members, workshop->bootstrap, times);
    times->lead_over_first_move = compare_with_first_move(members);
    return times;
}

GroupMeasures group_measure(const ModelMeasures *model, const char *condition,
                            const Workshop *workshop) {
    Arena scratch = {0};
    Members members = find_members(model, condition, &scratch);
    GroupMeasures group = {.condition = condition, .subject_count = members.count};
    MoveMeasures *moves = ARENA_ARRAY(&scratch, MoveMeasures, members.count);
    Ratio *excess = ARENA_ARRAY(&scratch, Ratio, members.count);
    for (size_t s = 0; s < members.count; s++) {
        const SubjectMeasures *subject = &members.items[s];
        moves[s] = subject->moves;
        group.trial_count += subject->trial_count;
        for (size_t t = 0; t < subject->trial_count; t++) {
            excess[s].numerator += subject->trials[t].model_excess.value;
            excess[s].denominator += subject->trials[t].model_excess.defined;
            group.optimal_runs += subject->trials[t].model_excess.defined &&
                                  subject->trials[t].model_excess.value == 0;
        }
    }
    group.moves = moves_pool(moves, members.count, workshop->bootstrap);
    group.model_excess = bootstrap_ratio(excess, members.count, workshop->bootstrap);
    if (model->subjects[0].times) {
        group.times = pool_times(&members, workshop);
    }
    ARRAY_FREE(members);
    arena_free(&scratch);
    return group;
}

void model_measure_unseen(ModelMeasures *model, const Workshop *workshop) {
    ModelMeasures rest = {model->fit, .subjects = NEW_ARRAY(SubjectMeasures, model->subject_count)};
    for (size_t s = 0; s < model->subject_count; s++) {
        if (!model->subjects[s].fit->in_sample) {
            rest.subjects[rest.subject_count++] = model->subjects[s];
        }
    }
    model->in_sample = model->subject_count - rest.subject_count;
    if (model->in_sample && rest.subject_count) {
        model->unseen = group_measure(&rest, NULL, workshop);
    }
    free(rest.subjects);
}
