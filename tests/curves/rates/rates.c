/* How often the verdicts on simulated learning curves are wrong, how often they are right, and how
 * often intervals hold the truth.
 *
 *     curve_rates STUDIES_OF_ONE_SERIES STUDIES_OF_A_GROUP [PART OF A NAME]
 *
 * It fails if a rate misses its target by more than chance allows in so many studies. */
#include "analysis/curves/fitting/mixed.h"
#include "base/array.h"

#include <stdio.h>
#include <string.h>

enum {
    FLAT = FORM_COUNT,
    ALL_FORMS = (1 << FORM_COUNT) - 1,
    CHANGES = 1 << FORM_JUMP | 1 << FORM_RESTART,
    MOST_SUBJECTS = 200
};

typedef struct {
    int form; /* or FLAT */
    double a, b, c, d, k;
} Truth;

typedef struct {
    CurveNoise kind;
    double size; /* an SD, or the trials behind a proportion */
    double serial;
} Scatter;

typedef struct {
    const char *name;
    Truth truth;
    Scatter scatter;
    size_t points, subjects; /* no subjects for one series */
    double least_right;      /* the share of right verdicts that is promised */
    bool covers;             /* intervals are checked */
    bool least_squares;      /* whatever the noise is */
    bool mixed;              /* with two conditions that do not differ */
    bool drifts, drops_out;  /* the mixed model's interval of a is known to fail under drop-out */
    double rate_sd;          /* of log c over subjects */
    unsigned forms;
} Scenario;

#define LEVEL                                                                                      \
    { FLAT, .a = 5 }
#define POWER                                                                                      \
    { FORM_POWER, 1, 10, .c = 0.8 }
#define EXPONENTIAL                                                                                \
    { FORM_EXPONENTIAL, 1, 10, .c = 0.3 }
#define CHANCE                                                                                     \
    { FLAT, .a = 0.85 }
#define POWER_RISE                                                                                 \
    { FORM_POWER, 0.9, -0.6, .c = 0.8 }
#define EXPONENTIAL_RISE                                                                           \
    { FORM_EXPONENTIAL, 0.9, -0.7, .c = 0.2 }
#define NORMAL(sd)                                                                                 \
    { NOISE_NORMAL, .size = (sd) }
#define SKEWED(sd)                                                                                 \
    { NOISE_LOGNORMAL, .size = (sd) }
#define OUT_OF(trials)                                                                             \
    { NOISE_BINOMIAL, .size = (trials) }
#define RUNS(sd)                                                                                   \
    { NOISE_NORMAL, (sd), 0.5 }

static const Scenario SCENARIOS[] = {
    {"series flat normal", LEVEL, NORMAL(1), .points = 10},
    {"series flat lognormal", LEVEL, SKEWED(0.4), .points = 30},
    {"series flat skewed, least squares", LEVEL, SKEWED(0.6), 30, .least_squares = true},
    {"series flat binary", CHANCE, OUT_OF(1), .points = 100},
    {"series flat in runs", LEVEL, RUNS(1), .points = 30},
    {"series power normal", POWER, NORMAL(0.3), 30, .least_right = 0.7, .covers = true},
    {"series power normal, 10", POWER, NORMAL(0.3), 10, .covers = true},
    {"series power normal, 6", POWER, NORMAL(0.3), .points = 6},
    {"series power in runs", POWER, RUNS(0.8), .points = 30},
    {"series power lognormal", POWER, SKEWED(0.4), 30, .covers = true},
    {"series power lognormal, 10", POWER, SKEWED(0.1), 10, .covers = true},
    {"series power lognormal, 100", POWER, SKEWED(0.1), 100, .least_right = 0.9, .covers = true},
    {"series power skewed, least squares", POWER, SKEWED(0.4), 30, .least_squares = true},
    {"series power binomial", POWER_RISE, OUT_OF(200), 30, .least_right = 0.3, .covers = true},
    {"series power binomial, 10", POWER_RISE, OUT_OF(50), 10, .covers = true},
    {"series exponential normal", EXPONENTIAL, NORMAL(0.3), 30, .least_right = 0.8, .covers = true},
    {"series exponential normal, 10",
     {FORM_EXPONENTIAL, 3, 10, .c = 0.4},
     NORMAL(0.3),
     10,
     .covers = true},
    {"series exponential lognormal", EXPONENTIAL, SKEWED(0.2), 30, .least_right = 0.7,
     .covers = true},
    {"series exponential lognormal, 10", EXPONENTIAL, SKEWED(0.1), 10, .covers = true},
    {"series exponential skewed, least squares", EXPONENTIAL, SKEWED(0.4), 30,
     .least_squares = true},
    {"series exponential binomial", EXPONENTIAL_RISE, OUT_OF(100), 30, .least_right = 0.6,
     .covers = true},
    {"series exponential binomial, 10", EXPONENTIAL_RISE, OUT_OF(50), 10, .covers = true},
    {"series exponential binary",
     {FORM_EXPONENTIAL, 0.9, -0.6, .c = 0.03},
     OUT_OF(1),
     200,
     .covers = true},
    {"series apex normal",
     {FORM_APEX, 1, 10, 0.1, .d = 0.5},
     NORMAL(0.05),
     30,
     .least_right = 0.8,
     .covers = true},
    {"forms power normal", POWER, NORMAL(0.3), 30, .forms = ALL_FORMS},
    {"forms exponential lognormal", EXPONENTIAL, SKEWED(0.2), 30, .forms = ALL_FORMS},
    {"forms prior-practice",
     {FORM_PRIOR_PRACTICE, 1, 40, 1, .d = 4},
     NORMAL(0.03),
     60,
     .covers = true,
     .forms = 1 << FORM_PRIOR_PRACTICE},
    {"forms delayed-exponential",
     {FORM_DELAYED_EXPONENTIAL, 1, 5, 0.4, .d = 50},
     SKEWED(0.1),
     30,
     0,
     0.8,
     .covers = true,
     .forms = 1 << FORM_DELAYED_EXPONENTIAL},
    {"forms delayed-power",
     {FORM_DELAYED_POWER, 1, 5, 2, .d = 50},
     NORMAL(0.1),
     40,
     0,
     0.5,
     .covers = true,
     .forms = 1 << FORM_DELAYED_POWER},
    {"change none, flat", LEVEL, NORMAL(1), 30, .forms = CHANGES},
    {"change none, normal", POWER, NORMAL(0.5), 30, .forms = CHANGES},
    {"change none, normal, 12", EXPONENTIAL, NORMAL(0.5), 12, .forms = CHANGES},
    {"change none, lognormal", EXPONENTIAL, SKEWED(0.4), 30, .forms = CHANGES},
    {"change none, skewed, least squares", EXPONENTIAL, SKEWED(0.4), 30, .least_squares = true,
     .forms = CHANGES},
    {"change none, binomial", EXPONENTIAL_RISE, OUT_OF(10), 30, .forms = CHANGES},
    {"change none, in runs", POWER, RUNS(0.5), 40, .forms = CHANGES},
    {"change jump",
     {FORM_JUMP, 5, 6, 0.3, -2, 18},
     SKEWED(0.1),
     30,
     0,
     0.7,
     .covers = true,
     .forms = CHANGES},
    {"change restart",
     {FORM_RESTART, 4, 6, 0.3, -2, 16},
     NORMAL(0.4),
     30,
     0,
     0.7,
     .covers = true,
     .forms = CHANGES},
    {"group flat in runs", LEVEL, RUNS(1), 15, .subjects = 20},
    {"group flat, drifting", LEVEL, NORMAL(0.5), 15, 20, .drifts = true},
    {"group flat, slowest stop", LEVEL, SKEWED(0.4), 15, 20, .drops_out = true},
    {"group flat skewed, least squares", LEVEL, SKEWED(0.6), 15, 8, .least_squares = true},
    {"group flat binary", CHANCE, OUT_OF(1), 30, .subjects = 20},
    {"group power normal", POWER, NORMAL(0.5), 20, 20, 0.9, .rate_sd = 0.4},
    {"group power weak", POWER, RUNS(4), 15, 200, .rate_sd = 0.4},
    {"group power weak, 30", POWER, RUNS(3), 30, 30, .rate_sd = 0.4},
    {"group power lognormal", POWER, SKEWED(0.2), 30, 20, 0.8, .rate_sd = 0.4},
    {"group power skewed, least squares", POWER, SKEWED(0.4), 30, 40, .least_squares = true,
     .rate_sd = 0.4},
    {"group power binomial", POWER_RISE, OUT_OF(50), 20, 20, .rate_sd = 0.4},
    {"group power binary", POWER_RISE, OUT_OF(1), 40, 100, .rate_sd = 0.4},
    {"group exponential normal", EXPONENTIAL, NORMAL(0.5), 20, 20, 0.9, .rate_sd = 0.8},
    {"group exponential weak", EXPONENTIAL, RUNS(4), 15, 200, .rate_sd = 0.8},
    {"group exponential lognormal", EXPONENTIAL, SKEWED(0.4), 30, 20, 0.6, .rate_sd = 0.8},
    {"group exponential binomial", EXPONENTIAL_RISE, OUT_OF(50), 20, 20, 0.5, .rate_sd = 0.4},
    {"group no change point, in runs", POWER, RUNS(0.5), 20, 30, .forms = CHANGES},
    {"group jump", {FORM_JUMP, 5, 6, 0.3, -2, 14}, SKEWED(0.1), 24, 10, 0.7, .forms = CHANGES},
    {"intervals of a group, normal", EXPONENTIAL, RUNS(0.5), 15, 10, .covers = true},
    {"intervals of a group, lognormal", POWER, SKEWED(0.2), 15, 10, .covers = true},
    {"intervals of a group, slowest stop", EXPONENTIAL, SKEWED(0.2), 20, 20, .covers = true,
     .drops_out = true},
    {"intervals of a group, binomial", EXPONENTIAL_RISE, OUT_OF(10), 20, 10, .covers = true},
    {"mixed exponential normal", EXPONENTIAL, NORMAL(0.4), 20, 20, 0.8, true, .mixed = true,
     .rate_sd = 0.4},
    {"mixed exponential in runs", EXPONENTIAL, RUNS(0.4), 20, 20, .covers = true, .mixed = true,
     .rate_sd = 0.4},
    {"mixed power lognormal",
     {FORM_POWER, 3, 10, .c = 0.8},
     SKEWED(0.15),
     40,
     20,
     0.8,
     true,
     .mixed = true,
     .rate_sd = 0.3},
    {"mixed exponential, slowest stop", EXPONENTIAL, SKEWED(0.3), 30, 30, 0.7, true, .mixed = true,
     .drops_out = true, .rate_sd = 0.4},
    {"mixed exponential binomial", EXPONENTIAL_RISE, OUT_OF(20), 30, 30, 0.7, true, .mixed = true,
     .rate_sd = 0.4},
    {"mixed exponential binary",
     {FORM_EXPONENTIAL, 0.9, -0.6, .c = 0.05},
     OUT_OF(1),
     100,
     30,
     .mixed = true,
     .rate_sd = 0.4},
};

/* ---- Simulating ---- */

static double true_value(Truth truth, double x) {
    double since = truth.form == FORM_RESTART && x >= truth.k ? x - truth.k + 1 : x;
    double g = truth.form == FORM_POWER            ? pow(x, -truth.c)
               : truth.form == FORM_APEX           ? exp(-truth.c * x) * pow(x, -truth.d)
               : truth.form == FORM_PRIOR_PRACTICE ? pow(x + truth.d, -truth.c)
               : truth.form == FORM_DELAYED_POWER  ? (truth.d + 1) / (truth.d + pow(x, truth.c))
               : truth.form == FORM_DELAYED_EXPONENTIAL
                   ? (truth.d + 1) / (truth.d + exp(truth.c * x))
                   : exp(-truth.c * since);
    return truth.a + truth.b * g + (truth.k > 0 && x >= truth.k ? truth.d : 0);
}

static double observe(Scatter scatter, double value, double deviate, Random *random) {
    if (scatter.kind != NOISE_BINOMIAL) {
        return scatter.kind == NOISE_NORMAL ? value + scatter.size * deviate
                                            : value * exp(scatter.size * deviate);
    }
    double right = 0;
    for (int trial = 0; trial < (int)scatter.size; trial++) {
        right += random_unit(random) < value;
    }
    return right / scatter.size;
}

/* Subjects differ in level, by a factor under log-normal noise. Returns the number of points. */
static size_t simulate_subject(const Scenario *scenario, size_t subject, Random *random,
                               SubjectPoint *points) {
    Scatter scatter = scenario->scatter;
    Truth truth = scenario->truth;
    double level = scenario->subjects ? random_normal(random) : 0,
           drift = scenario->drifts ? random_normal(random) / 10 : 0;
    truth.c *= exp(scenario->rate_sd * random_normal(random));
    if (scatter.kind == NOISE_LOGNORMAL) {
        truth.a *= exp(0.3 * level);
        truth.b *= exp(0.3 * level);
        truth.d *= exp(0.3 * level);
    } else {
        truth.a += level * (scatter.kind == NOISE_NORMAL ? 0.3 : 0.03);
        truth.b *= scenario->subjects ? 1 + random_normal(random) / 10 : 1;
    }
    size_t count = scenario->drops_out && level > 0
                       ? 4 + (size_t)((double)(scenario->points - 4) * exp(-1.5 * level))
                       : scenario->points;
    double deviate = random_normal(random);
    for (size_t i = 0; i < count; i++) {
        double x = (double)i + 1;
        deviate = scatter.serial * deviate +
                  sqrt(1 - scatter.serial * scatter.serial) * random_normal(random);
        points[i] =
            (SubjectPoint){x, observe(scatter, true_value(truth, x) + drift * x, deviate, random),
                           scatter.kind == NOISE_BINOMIAL ? scatter.size : 0, subject};
    }
    return count;
}

/* ---- Scoring ---- */

typedef struct {
    Ratio wrong, right, covered[CURVE_MOST_PARAMETERS];
    Ratio alarms; /* change points or effects of condition that are found and are not there */
    Ratio failed; /* fits of the true form that did not converge */
} Tally;

static void count(Ratio *ratio, bool happened) {
    ratio->numerator += happened;
    ratio->denominator++;
}

static void count_verdict(const Scenario *scenario, Contest contest, bool changes, Tally *tally) {
    bool flat = scenario->truth.form == FLAT, decided = contest.verdict == VERDICT_DECIDED;
    count(&tally->wrong, flat ? changes : decided && contest.best != scenario->truth.form);
    count(&tally->right, flat ? contest.verdict == VERDICT_NO_CHANGE
                              : decided && contest.best == scenario->truth.form);
}

static void count_coverage(const Scenario *scenario, const CurveParameter *parameters,
                           Tally *tally) {
    const Truth *truth = &scenario->truth;
    const double values[] = {truth->a, truth->b, truth->c, truth->d, truth->k};
    count(&tally->failed, !parameters);
    for (size_t p = 0;
         parameters && scenario->covers && p < CURVE_FORMS[truth->form].parameter_count; p++) {
        Interval interval = parameters[p].estimate.ci95;
        count(&tally->covered[p], interval.low <= values[p] && values[p] <= interval.high);
    }
}

static void count_set(const Scenario *scenario, const CurveSet *set, Tally *tally) {
    count_verdict(scenario, set->contest, curve_changes(set), tally);
    if (scenario->truth.form != FLAT) {
        const CurveFit *fit = curve_fit_of(set, scenario->truth.form);
        if (scenario->truth.k == 0 || !fit->curve.of_log_x) { /* else c is another c */
            count_coverage(scenario, fit->parameters, tally);
        }
    }
    if (set->change_point_p.defined && scenario->truth.k == 0) {
        count(&tally->alarms, set->change_point_p.value < CURVE_SIGNIFICANT);
    }
}

static void run_mixed(const Scenario *scenario, const MixedUnit *units, const CurveOptions *options,
                      Arena *arena, Tally *tally) {
    MixedSample sample = {units, scenario->subjects, scenario->subjects, .condition_count = 2};
    const MixedFit fits[] = {mixed_fit(&sample, FORM_POWER, options, arena),
                             mixed_fit(&sample, FORM_EXPONENTIAL, options, arena)};
    const MixedFit *fit = &fits[scenario->truth.form];
    count_verdict(scenario, mixed_contest(fits, scenario->subjects), true, tally);
    count_coverage(scenario, fit->why ? NULL : fit->centres[0].parameters, tally);
    for (size_t i = 0; i < fit->effect_count; i++) {
        count(&tally->alarms, fit->effects[i].p.value < CURVE_SIGNIFICANT);
    }
}

static void run_group(const Scenario *scenario, const MixedUnit *units, Group group,
                      CurveOptions options, Arena *arena, Tally *tally) {
    CurveSet set = curves_fit_group(&group, &options, arena),
             *own = ARENA_ARRAY(arena, CurveSet, group.subject_count);
    const CurveSet *subjects[MOST_SUBJECTS];
    options.in_group = true;
    options.bootstrap.resamples = 0;
    for (size_t s = 0; s < group.subject_count; s++) {
        options.bootstrap.seed++;
        own[s] = curves_fit(units[s].points, units[s].count, &options, arena);
        subjects[s] = &own[s];
    }
    curves_judge_group(&set, subjects, group.subject_count);
    count_set(scenario, &set, tally);
}

static void run_study(const Scenario *scenario, Random *random, Tally *tally) {
    Arena arena = {0};
    CurveOptions options = {.noise =
                                scenario->least_squares ? NOISE_NORMAL : scenario->scatter.kind,
                            .further_forms = scenario->forms,
                            .bootstrap = {random_next(random), scenario->covers ? 400 : 0}};
    size_t subjects = scenario->subjects ? scenario->subjects : 1, total = 0;
    SubjectPoint *points = ARENA_ARRAY(&arena, SubjectPoint, subjects * scenario->points);
    MixedUnit units[MOST_SUBJECTS];
    for (size_t s = 0; s < subjects; s++) {
        units[s] = (MixedUnit){points + total,
                               simulate_subject(scenario, s, random, points + total), s, s % 2};
        total += units[s].count;
    }
    if (scenario->mixed) {
        run_mixed(scenario, units, &options, &arena, tally);
    } else if (scenario->subjects) {
        SubjectPoint *sorted = arena_copy(&arena, points, total * sizeof *points);
        qsort(sorted, total, sizeof *sorted, subject_point_order);
        run_group(scenario, units, (Group){sorted, total, subjects}, options, &arena, tally);
    } else {
        CurveSet set = curves_fit(points, total, &options, &arena);
        count_set(scenario, &set, tally);
    }
    arena_free(&arena);
}

/* Prints a percentage, and marks it if it is 2.5 standard errors outside its target. */
static bool print_rate(Ratio ratio, double least, double most) {
    if (ratio.denominator == 0) {
        printf("       ");
        return true;
    }
    double rate = ratio.numerator / ratio.denominator, n = ratio.denominator;
    bool meets = rate >= least - 2.5 * sqrt(least * (1 - least) / n) &&
                 rate <= most + 2.5 * sqrt(most * (1 - most) / n);
    printf(" %5.1f%c", 100 * rate, meets ? ' ' : '!');
    return meets;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: curve_rates STUDIES_OF_ONE_SERIES STUDIES_OF_A_GROUP [PART OF A NAME]\n",
              stderr);
        return 2;
    }
    bool passed = true;
    printf("%-41s wrong  right alarms  unfit      a      b      c      d      k\n", "% of studies");
    for (const Scenario *scenario = SCENARIOS; scenario < SCENARIOS + COUNT_OF(SCENARIOS);
         scenario++) {
        if (argc > 3 && !strstr(scenario->name, argv[3])) {
            continue;
        }
        Random random = random_from_seed(random_derive_seed(DEFAULT_SEED, scenario->name));
        Tally tally = {0};
        long studies = strtol(argv[scenario->subjects ? 2 : 1], NULL, 10);
        for (long study = 0; study < studies; study++) {
            run_study(scenario, &random, &tally);
        }
        printf("%-40s", scenario->name);
        passed &= print_rate(tally.wrong, 0, 0.07);
        passed &= print_rate(tally.right, scenario->least_right, 1);
        passed &= print_rate(tally.alarms, 0, 0.07);
        passed &= print_rate(tally.failed, 0, scenario->covers ? 0.1 : 1);
        for (size_t p = 0; p < CURVE_MOST_PARAMETERS; p++) {
            passed &=
                print_rate(tally.covered[p],
                           scenario->mixed && scenario->drops_out && p == CURVE_A ? 0.7 : 0.92,
                           p == CURVE_K ? 1 : 0.98);
        }
        printf("\n");
        fflush(stdout);
    }
    return !passed;
}
