/* What a cohort holds and how well its subjects solved, whatever the model. */
#include "analysis/measures/levels.h"

#include "analysis/stats/summary.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

typedef struct {
    const TrialMeasures *measures;
    size_t subject;
} Attempt;

static int by_trial_number(const void *first, const void *second) {
    const Attempt *a = first, *b = second;
    int one = a->measures->trial->number, other = b->measures->trial->number;
    return one != other ? (one > other) - (one < other)
                        : (a->subject > b->subject) - (a->subject < b->subject);
}

typedef Quantity (*TrialValue)(const TrialMeasures *trial);

static Quantity moves_made(const TrialMeasures *trial) {
    return quantity_of((double)trial->trial->move_count);
}

static Quantity optimum(const TrialMeasures *trial) {
    int64_t moves = trial->trial->optimal_moves;
    return moves < 0 ? (Quantity){0} : quantity_of((double)moves);
}

static Quantity excess(const TrialMeasures *trial) {
    return trial->excess;
}

static Quantity solved_excess(const TrialMeasures *trial) {
    return trial->trial->solved ? trial->excess : (Quantity){0};
}

/* Some attempts. If `subject_count` is 0 they are independent, and get Student's interval. */
typedef struct {
    const Attempt *items;
    size_t count, subject_count;
    Bootstrap bootstrap;
} Attempts;

static Quantity mean_of(const Attempts *attempts, TrialValue value_of) {
    double *values = NEW_ARRAY(double, attempts->count);
    Ratio *totals = NEW_ARRAY(Ratio, attempts->subject_count);
    size_t n = 0;
    for (size_t i = 0; i < attempts->count; i++) {
        Quantity value = value_of(attempts->items[i].measures);
        if (value.defined) {
            values[n++] = value.value;
        }
        if (value.defined && attempts->subject_count) {
            totals[attempts->items[i].subject].numerator += value.value;
            totals[attempts->items[i].subject].denominator++;
        }
    }
    Quantity mean = attempts->subject_count
                        ? bootstrap_ratio(totals, attempts->subject_count, attempts->bootstrap)
                        : summary_mean(values, n);
    free(totals);
    free(values);
    return mean;
}

static Performance measure_performance(const Attempts *attempts) {
    Performance performance = {
        .trials = attempts->count,
        .mean_moves = mean_of(attempts, moves_made),
        .mean_optimum = mean_of(attempts, optimum),
        .excess = mean_of(attempts, excess),
        .solved_excess = mean_of(attempts, solved_excess),
    };
    for (size_t i = 0; i < attempts->count; i++) {
        Quantity wasted = solved_excess(attempts->items[i].measures);
        performance.solved += attempts->items[i].measures->trial->solved;
        performance.optimal += wasted.defined && wasted.value == 0;
    }
    return performance;
}

static void count_moves(Cohort *cohort, const TrialMeasures *trial) {
    cohort->move_count += trial->moves.counts.moves;
    cohort->excluded_count += trial->trial->move_count - trial->moves.counts.moves;
    for (size_t m = 0; m < trial->trial->move_count; m++) {
        cohort->timed_count += move_is_kept(trial, m) && !isnan(trial->trial->moves[m].time_ms);
    }
}

static void measure_by_trial(Cohort *cohort, Attempt *attempts, size_t count, Arena *arena) {
    ARRAY(Performance) rows = {0};
    qsort(attempts, count, sizeof *attempts, by_trial_number);
    for (size_t first = 0, end = 0; first < count; first = end) {
        int number = attempts[first].measures->trial->number;
        while (end < count && attempts[end].measures->trial->number == number) {
            end++;
        }
        ARRAY_PUSH(rows, measure_performance(&(Attempts){attempts + first, .count = end - first}));
        ARRAY_LAST(rows).trial = number;
    }
    cohort->by_trial = arena_copy(arena, rows.items, rows.count * sizeof *rows.items);
    cohort->by_trial_count = rows.count;
    ARRAY_FREE(rows);
}

double model_share_of_slowest(const ModelMeasures *model) {
    TimedMoves moves = {0};
    for (size_t s = 0; s < model->subject_count; s++) {
        for (size_t t = 0; t < model->subjects[s].trial_count; t++) {
            times_gather(&moves, model->subjects[s].trials[t].trial,
                         model->subjects[s].trials[t].excluded);
        }
    }
    size_t n = moves.count;
    double *times = NEW_ARRAY(double, n);
    for (size_t i = 0; i < n; i++) {
        times[i] = moves.items[i].time_ms;
    }
    double share = 0;
    if (n >= 100 && !summary_is_constant(times, n)) {
        gsl_sort(times, 1, n);
        double mean = gsl_stats_mean(times, 1, n);
        share = gsl_stats_tss_m(times + n - n / 100, 1, n / 100, mean) /
                gsl_stats_tss_m(times, 1, n, mean);
    }
    free(times);
    ARRAY_FREE(moves);
    return share;
}

void cohort_describe(Cohort *cohort, const SubjectMeasures *const *subjects, size_t count,
                     const Workshop *workshop) {
    ARRAY(Attempt) attempts = {0};
    for (size_t s = 0; s < count; s++) {
        cohort->subject_count += subjects[s]->moves.counts.moves > 0;
        for (size_t t = 0; t < subjects[s]->trial_count; t++) {
            const TrialMeasures *trial = &subjects[s]->trials[t];
            count_moves(cohort, trial);
            if (trial_is_kept(trial)) {
                ARRAY_PUSH(attempts, (Attempt){trial, s});
            }
        }
    }
    cohort->trial_count = attempts.count;
    cohort->performance = measure_performance(&(Attempts){attempts.items, attempts.count,
                                                          cohort->subject_count > 1 ? count : 0,
                                                          workshop->bootstrap});
    if (attempts.count) {
        measure_by_trial(cohort, attempts.items, attempts.count, workshop->arena);
    }
    ARRAY_FREE(attempts);
}
