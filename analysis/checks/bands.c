#include "analysis/checks/bands.h"

#include "analysis/stats/distribution.h"
#include "analysis/stats/groups.h"
#include "analysis/stats/summary.h"
#include "base/random.h"

#include <string.h>

enum { COMPOSED_STUDIES = 400, MOST_CONDITIONS = 50 };

/* ---- One person ---- */

/* Adds the trial to a person's totals: their own, each run's, and the number of trials. A run that
 * lacks the measure stands at the mean of the others. */
static void add_to_totals(const CheckedTrial *trial, size_t runs, CheckMeasure measure,
                          double *totals) {
    double sum = 0, known = 0;
    for (size_t r = 0; r < runs; r++) {
        double value = trial->runs[r].of[measure];
        sum += isnan(value) ? 0 : value;
        known += !isnan(value);
    }
    if (known == 0 || isnan(trial->observed.of[measure])) {
        return;
    }
    totals[0] += trial->observed.of[measure];
    for (size_t r = 0; r < runs; r++) {
        double value = trial->runs[r].of[measure];
        totals[1 + r] += isnan(value) ? sum / known : value;
    }
    totals[1 + runs]++;
}

/* Returns the gap. */
static double add_totals(Check *check, const double *totals, size_t runs) {
    double trials = totals[1 + runs], model = summary_mean(totals + 1, runs).value;
    double gap = totals[0] - model;
    double variance = runs > 1 ? pow(summary_sd(totals + 1, runs).value, 2) : 0;
    check->people++;
    check->trials += (size_t)trials;
    check->observed += totals[0];
    check->model += model;
    for (int power = 0; power <= 3; power++) {
        check->cubes[power] += pow(gap, 3 - power) * pow(trials, power);
    }
    for (int power = 0; power <= 2; power++) {
        check->squares[power] += pow(gap, 2 - power) * pow(trials, power);
    }
    check->variance += variance;
    check->variance_squared += variance * variance;
    return gap;
}

static size_t find_slice(Checks *checks, Slicing slicing, const CheckedTrial *trial) {
    const char *name = trial->slices[slicing];
    size_t place = checks->slices[slicing].count;
    if (!string_map_get(&checks->places[slicing], name, &place)) {
        string_map_put(&checks->places[slicing], name, place);
        ARRAY_PUSH(checks->slices[slicing],
                   (Slice){arena_string(&checks->arena, name), .optimum = trial->optimum});
    }
    return place;
}

typedef struct {
    const char *slice;
    const CheckedTrial *trial;
} Member;

static int compare_members(const void *first, const void *second) {
    const Member *one = first, *other = second;
    int order = strcmp(one->slice, other->slice);
    return order ? order : (one->trial > other->trial) - (one->trial < other->trial);
}

static void add_slice(Checks *checks, Slicing slicing, const Member *members, size_t count) {
    size_t runs = checks->runs;
    for (CheckMeasure measure = 0; measure < CHECK_COUNT; measure++) {
        double *totals = NEW_ARRAY(double, runs + 2);
        for (size_t i = 0; i < count; i++) {
            add_to_totals(members[i].trial, runs, measure, totals);
        }
        double trials = totals[1 + runs];
        if (trials > 0) {
            size_t place = find_slice(checks, slicing, members->trial);
            double gap =
                add_totals(&checks->slices[slicing].items[place].checks[measure], totals, runs);
            if (slicing == SLICE_CONDITION) {
                ARRAY_PUSH(checks->gaps,
                           (ConditionGap){checks->people, place, measure, gap / trials});
            }
        }
        for (size_t i = 0; trials > 0 && slicing == SLICE_ALL && i <= runs; i++) {
            ARRAY_PUSH(checks->means[measure], totals[i] / trials);
        }
        free(totals);
    }
}

void checks_add_person(Checks *checks, const CheckedTrial *trials, size_t count) {
    Member *members = NEW_ARRAY(Member, count);
    for (Slicing slicing = 0; slicing < SLICE_COUNT; slicing++) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            members[kept] = (Member){trials[i].slices[slicing], &trials[i]};
            kept += members[kept].slice != NULL;
        }
        qsort(members, kept, sizeof *members, compare_members);
        for (size_t first = 0, end = 0; first < kept; first = end) {
            while (end < kept && strcmp(members[end].slice, members[first].slice) == 0) {
                end++;
            }
            add_slice(checks, slicing, members + first, end - first);
        }
    }
    free(members);
    checks->people++;
}

/* ---- Means ---- */

/* A sample that has missed the long tail of a skewed measure has both a low mean and a low
 * variance, and Student's t is too large. Hall's (1992) transformation corrects that; here it may
 * only lessen t. `skew` is that of the mean. */
static double allow_for_skew(double t, double skew) {
    double corrected = t + skew * t * t / 3 + skew * skew * t * t * t / 27 + skew / 6;
    return fmin(fabs(t), fabs(corrected));
}

static Quantity test_gap(double gap, double variance, double skew, size_t people) {
    const double rounding = 1e-9;
    return quantity_of(
        fabs(gap) < rounding ? 1
        : variance > 0 ? student_p(allow_for_skew(gap / sqrt(variance), skew), (double)people - 1)
                       : 0);
}

static Interval band_within(double centre, double margin, CheckMeasure measure) {
    return interval_of(measure == CHECK_LOG_TIME ? centre - margin : fmax(centre - margin, 0),
                       measure <= CHECK_OPTIMAL ? fmin(centre + margin, 1) : centre + margin);
}

/* The model's mean is itself uncertain, which adds a share of 1 / runs to the variance. The band's
 * degrees of freedom are Satterthwaite's. */
static void finish_check(Check *check, size_t runs, CheckMeasure measure) {
    double trials = (double)check->trials, people = (double)check->people;
    check->observed /= trials;
    check->model /= trials;
    double of_model = check->variance * (1 + 1 / (double)runs) / (trials * trials);
    if (runs > 1 && check->trials > 0) {
        double df = of_model > 0
                        ? (double)(runs - 1) * pow(check->variance, 2) / check->variance_squared
                        : 1;
        check->band = band_within(check->model, student_critical(df) * sqrt(of_model), measure);
    }
    double gap = check->observed - check->model;
    const double *two = check->squares, *three = check->cubes;
    double squares = two[0] - 2 * gap * two[1] + gap * gap * two[2];
    double cubes =
        three[0] - 3 * gap * three[1] + 3 * gap * gap * three[2] - pow(gap, 3) * three[3];
    double skew = squares > 1e-9 ? cubes / pow(squares, 1.5) : 0;
    double of_people = squares * people / (people - 1) / (trials * trials);

    /* A few people may all fall on one side by chance, and then seem not to vary. A measure that
     * comes in whole steps is not taken to vary less than one person's step would make it. */
    double least = measure == CHECK_LOG_TIME ? 0 : 1 / (trials * trials);
    check->p = check->people < FEWEST_CHECKED_PEOPLE
                   ? quantity_undefined("there are too few subjects")
                   : test_gap(gap, fmax(fmax(of_people, of_model), least), skew, check->people);
}

static void adjust(Check **family, size_t count) {
    Quantity *p = NEW_ARRAY(Quantity, count);
    for (size_t i = 0; i < count; i++) {
        p[i] = family[i]->p;
    }
    holm_adjust(p, count);
    for (size_t i = 0; i < count; i++) {
        family[i]->p = p[i];
    }
    free(p);
}

static Correlation correlate_problems(const Checks *checks, CheckMeasure measure) {
    size_t count = checks->slices[SLICE_PROBLEM].count, n = 0;
    double *observed = NEW_ARRAY(double, 3 * count), *model = observed + count,
           *optimum = model + count;
    for (size_t i = 0; i < count; i++) {
        const Slice *slice = &checks->slices[SLICE_PROBLEM].items[i];
        observed[n] = slice->checks[measure].observed;
        model[n] = slice->checks[measure].model;
        optimum[n] = slice->optimum;
        n += slice->checks[measure].people >= FEWEST_CHECKED_PEOPLE;
    }
    Correlation correlation =
        correlation_partial(model, observed, n, (const double *[]){optimum}, 1);
    free(observed);
    return correlation;
}

static Quantity test_conditions(const Checks *checks, CheckMeasure measure) {
    size_t levels = checks->slices[SLICE_CONDITION].count, people = checks->people;
    if (levels < 2 || levels > MOST_CONDITIONS) {
        return quantity_undefined("there are too few conditions, or too many");
    }
    double *scores = NEW_ARRAY(double, levels *people);
    for (size_t i = 0; i < levels * people; i++) {
        scores[i] = NAN;
    }
    for (size_t i = 0; i < checks->gaps.count; i++) {
        const ConditionGap *gap = &checks->gaps.items[i];
        if (gap->measure == measure) {
            scores[gap->condition * people + gap->person] = gap->gap;
        }
    }
    Quantity p = groups_anova(scores, levels, people).p;
    free(scores);
    return p;
}

static int compare_names(const void *first, const void *second) {
    return strcmp(((const Slice *)first)->name, ((const Slice *)second)->name);
}

static int compare_numbers(const void *first, const void *second) {
    size_t one = strlen(((const Slice *)first)->name),
           other = strlen(((const Slice *)second)->name);
    return one == other ? compare_names(first, second) : (one > other) - (one < other);
}

static void finish_slicing(Checks *checks, Slicing slicing) {
    Slice *slices = checks->slices[slicing].items;
    size_t count = checks->slices[slicing].count;
    if (count > 1) {
        qsort(slices, count, sizeof *slices,
              slicing == SLICE_TRIAL ? compare_numbers : compare_names);
    }
    Check **family = NEW_ARRAY(Check *, count * CHECK_COUNT);
    for (CheckMeasure measure = 0; measure < CHECK_COUNT; measure++) {
        for (size_t i = 0; i < count; i++) {
            family[i * CHECK_COUNT + measure] = &slices[i].checks[measure];
            finish_check(&slices[i].checks[measure], checks->runs, measure);
        }
    }
    adjust(family, count * CHECK_COUNT);
    free(family);
}

/* ---- The spread over people ---- */

/* Of the sample's SD, by the delta method. */
static double variance_of_sd(const double *values, size_t count) {
    double mean = summary_mean(values, count).value, n = (double)count, second = 0, fourth = 0;
    for (size_t i = 0; i < count; i++) {
        second += pow(values[i] - mean, 2) / n;
        fourth += pow(values[i] - mean, 4) / n;
    }
    return second > 0 ? (fourth - second * second) / (4 * second * n) : 0;
}

/* Studies are composed by drawing one run of each person. Drawing from so few understates the
 * variance by a share of 1 / runs. */
static Check check_spread(const double *means, size_t people, size_t runs, Random *random) {
    Check check = {.people = people,
                   .observed = NAN,
                   .model = NAN,
                   .p = quantity_undefined("there are too few subjects or runs")};
    if (people < FEWEST_PEOPLE_FOR_SPREAD || runs < 2) {
        return check;
    }
    double *values = NEW_ARRAY(double, people), sds[COMPOSED_STUDIES];
    for (size_t study = 0; study < COMPOSED_STUDIES; study++) {
        for (size_t i = 0; i < people; i++) {
            values[i] = means[i * (runs + 1) + 1 + random_below(random, runs)];
        }
        sds[study] = summary_sd(values, people).value;
    }
    for (size_t i = 0; i < people; i++) {
        values[i] = means[i * (runs + 1)];
    }
    check.observed = summary_sd(values, people).value;
    check.model = summary_mean(sds, COMPOSED_STUDIES).value;
    double of_model =
        pow(summary_sd(sds, COMPOSED_STUDIES).value, 2) * (double)(runs + 1) / (double)(runs - 1);
    check.band = band_within(check.model, student_critical((double)people - 1) * sqrt(of_model),
                             CHECK_EXCESS);
    check.p = test_gap(check.observed - check.model, fmax(of_model, variance_of_sd(values, people)),
                       0, people);
    free(values);
    return check;
}

void checks_finish(Checks *checks, uint64_t seed) {
    for (Slicing slicing = 0; slicing < SLICE_COUNT; slicing++) {
        finish_slicing(checks, slicing);
    }
    Random random = random_from_seed(seed);
    Check *family[CHECK_COUNT];
    for (CheckMeasure measure = 0; measure < CHECK_COUNT; measure++) {
        checks->spread[measure] =
            check_spread(checks->means[measure].items,
                         checks->means[measure].count / (checks->runs + 1), checks->runs, &random);
        family[measure] = &checks->spread[measure];
        checks->over_problems[measure] = correlate_problems(checks, measure);
        checks->condition_p[measure] = test_conditions(checks, measure);
    }
    holm_adjust(checks->condition_p, CHECK_COUNT);
    adjust(family, CHECK_COUNT);
}

void checks_free(Checks *checks) {
    for (Slicing slicing = 0; slicing < SLICE_COUNT; slicing++) {
        ARRAY_FREE(checks->slices[slicing]);
        string_map_free(&checks->places[slicing]);
    }
    for (CheckMeasure measure = 0; measure < CHECK_COUNT; measure++) {
        ARRAY_FREE(checks->means[measure]);
    }
    ARRAY_FREE(checks->gaps);
    arena_free(&checks->arena);
    *checks = (Checks){0};
}
