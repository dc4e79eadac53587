#include "analysis/checks/bands.h"
#include "base/random.h"
#include "tests/support/test.h"

#include <stdio.h>

/* From R: t.test(observed, (a + b) / 2, paired = TRUE), and the band by qt with Satterthwaite's df.
 */
TEST(a_check_is_the_paired_t_test_when_people_vary_more_than_runs) {
    const double observed[] = {3.1, 2.0, 4.4, 5.2, 1.9};
    const double a[] = {2.2, 2.1, 2.9, 2.4, 2.0}, b[] = {2.4, 1.7, 2.5, 2.6, 2.2};
    Checks checks = {.runs = 2};
    for (size_t i = 0; i < COUNT_OF(observed); i++) {
        TrialResult runs[] = {{{NAN, NAN, NAN, a[i]}}, {{NAN, NAN, NAN, b[i]}}};
        checks_add_person(&checks, &(CheckedTrial){{""}, 1, {{NAN, NAN, NAN, observed[i]}}, runs},
                          1);
    }
    checks_finish(&checks, 1);
    const Check *check = &checks.slices[SLICE_ALL].items->checks[CHECK_LOG_TIME];
    ASSERT_NEAR(check->p.value, 0.127855979132, 1e-9);
    ASSERT_NEAR(check->band.low, 1.960251394793, 1e-9);
    ASSERT_NEAR(check->band.high, 2.639748605207, 1e-9);
    checks_free(&checks);
}

/* ---- Error rates ---- */

/* The figures in docs/checks.md are from 2,000 studies. */
enum { TRIALS = 8, MOST_RUNS = 25, STUDIES = 120 };

typedef struct {
    size_t people, runs;
    double people_sd, model_sd; /* of a trait that a person keeps over their trials */
    double advantage;           /* of people over the model, in one of two conditions */
} World;

/* Whatever the trait's SD, the means stay the same. Excess moves are skewed, with many zeros. */
static TrialResult play(double trait, double sd, double advantage, int trial, Random *random) {
    double factor = exp(sd * trait - sd * sd / 2);
    double skill =
        (sd * trait + random_normal(random)) / sqrt(1 + sd * sd) + advantage + 0.15 * trial;
    double excess =
        random_unit(random) < 0.4 ? 0 : 1 + floor(-4 * factor * log(1 - random_unit(random)));
    return (TrialResult){
        {skill > 0, skill > 1.3, excess, 8 + 0.4 * sd * trait + 0.3 * random_normal(random)}};
}

/* A fifth of the people drop out half way. */
static void add_person(const World *world, size_t person, Checks *checks, Random *random) {
    static const char *const NAMES[TRIALS] = {"1", "2", "3", "4", "5", "6", "7", "8"};
    CheckedTrial trials[TRIALS];
    TrialResult runs[TRIALS][MOST_RUNS];
    for (size_t r = 0; r <= world->runs; r++) {
        double trait = random_normal(random);
        for (int t = 0; t < TRIALS; t++) {
            if (r < world->runs) {
                runs[t][r] = play(trait, world->model_sd, 0, t, random);
            } else {
                trials[t] = (CheckedTrial){
                    {"", NAMES[t], NAMES[person % 2]},
                    1,
                    play(trait, world->people_sd, person % 2 ? world->advantage : 0, t, random),
                    runs[t]};
            }
        }
    }
    checks_add_person(checks, trials, random_unit(random) < 0.2 ? TRIALS / 2 : TRIALS);
}

static bool any_fails(const Check *checks, size_t count) {
    bool fails = false;
    for (size_t i = 0; i < count; i++) {
        fails |= checks[i].p.defined && checks[i].p.value < 0.05;
    }
    return fails;
}

typedef struct {
    double failing[SLICE_PROBLEM], spread_failing, condition_failing, covered, spread_covered;
} Rates;

static bool covers(const Check *check) {
    return check->band.low <= check->observed && check->observed <= check->band.high;
}

static Rates measure(World world) {
    Random random = random_from_seed(7);
    Rates rates = {0};
    for (int study = 0; study < STUDIES; study++) {
        Checks checks = {.runs = world.runs};
        for (size_t person = 0; person < world.people; person++) {
            add_person(&world, person, &checks, &random);
        }
        checks_finish(&checks, (uint64_t)study);
        for (Slicing slicing = 0; slicing < SLICE_PROBLEM; slicing++) {
            bool fails = false;
            for (size_t i = 0; i < checks.slices[slicing].count; i++) {
                fails |= any_fails(checks.slices[slicing].items[i].checks, CHECK_COUNT);
            }
            rates.failing[slicing] += fails / (double)STUDIES;
        }
        bool misses_conditions = false;
        for (CheckMeasure m = 0; m < CHECK_COUNT; m++) {
            misses_conditions |=
                checks.condition_p[m].defined && checks.condition_p[m].value < 0.05;
        }
        rates.condition_failing += misses_conditions / (double)STUDIES;
        rates.spread_failing += any_fails(checks.spread, CHECK_COUNT) / (double)STUDIES;
        for (CheckMeasure m = 0; m < CHECK_COUNT; m++) {
            rates.covered += covers(&checks.slices[SLICE_ALL].items->checks[m]) /
                             (double)(STUDIES * CHECK_COUNT);
            rates.spread_covered += covers(&checks.spread[m]) / (double)(STUDIES * CHECK_COUNT);
        }
        checks_free(&checks);
    }
    printf("\n    %zu people, %zu runs: failing %.3f %.3f %.3f, conditions %.3f, spread %.3f; "
           "covered %.3f, spread %.3f",
           world.people, world.runs, rates.failing[SLICE_ALL], rates.failing[SLICE_TRIAL],
           rates.failing[SLICE_CONDITION], rates.condition_failing, rates.spread_failing,
           rates.covered, rates.spread_covered);
    return rates;
}

/* 5%, and two standard errors of these simulations. */
static void assert_seldom_failing(Rates rates) {
    CU_ASSERT(rates.condition_failing < 0.09);
    for (Slicing slicing = 0; slicing < SLICE_PROBLEM; slicing++) {
        CU_ASSERT(rates.failing[slicing] < 0.09);
    }
}

TEST(a_true_model_is_seldom_said_to_fail_and_its_bands_cover) {
    const World worlds[] = {{40, 5, 0.6, 0.6, 0}, {10, 20, 0.6, 0.6, 0}, {100, 2, 0, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        Rates rates = measure(worlds[i]);
        assert_seldom_failing(rates);
        CU_ASSERT(rates.spread_failing < 0.09);
        ASSERT_NEAR(rates.covered, 0.95, 0.03);
        ASSERT_NEAR(rates.spread_covered, 0.95, 0.04);
    }
}

TEST(people_who_differ_fail_the_spread_and_not_the_means) {
    Rates rates = measure((World){40, 5, 0.8, 0, 0});
    assert_seldom_failing(rates);
    CU_ASSERT(rates.spread_failing > 0.9);
    assert_seldom_failing(measure((World){40, 1, 0.8, 0, 0}));
}

TEST(a_model_that_solves_too_little_is_found_out) {
    Rates rates = measure((World){40, 5, 0.6, 0.6, 1});
    CU_ASSERT(rates.failing[SLICE_ALL] > 0.7 && rates.failing[SLICE_CONDITION] > 0.9 &&
              rates.condition_failing > 0.8);
}
