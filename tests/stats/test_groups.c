/* Expected values are from R 4.2, by the calls in the comments, with
 *     a <- c(.2,.5,.4,.9,.3,.6); b <- c(.7,.9,.8,1,.65); c <- c(.5,1,.95,.85,.9,.4,1)
 * An interval of d is from uniroot on pt(t, df, ncp). */
#include "analysis/stats/groups.h"
#include "analysis/stats/pooling.h"
#include "tests/support/test.h"

#define N NAN

static void check_quantity(Quantity quantity, double value, double low, double high) {
    REQUIRE(quantity.defined && quantity.ci95.defined);
    ASSERT_NEAR(quantity.value, value, 1e-10);
    ASSERT_NEAR(quantity.ci95.low, low, 1e-7);
    ASSERT_NEAR(quantity.ci95.high, high, 1e-7);
}

/* t.test(b, a); oneway.test */
TEST(different_people_get_welchs_tests) {
    static const double SCORES[3][18] = {
        {.2, .5, .4, .9, .3, .6, N, N, N, N, N, N, N, N, N, N, N, N},
        {N, N, N, N, N, N, .7, .9, .8, 1, .65, N, N, N, N, N, N, N},
        {N, N, N, N, N, N, N, N, N, N, N, .5, 1, .95, .85, .9, .4, 1},
    };
    Contrast contrast = groups_contrast(SCORES[1], SCORES[0], 18);
    CU_ASSERT_FALSE(contrast.paired);
    check_quantity(contrast.difference.mean, .98 / 3, 0.0511087101147545, 0.6022246232185789);
    ASSERT_NEAR(contrast.difference.df, 8.161401601879, 1e-10);
    ASSERT_NEAR(contrast.difference.p.value, 0.0255987920316, 1e-11);
    check_quantity(contrast.d, 1.611654645516991, 0.187137469966707, 2.969563044963785);
    Anova anova = groups_anova((const double *)SCORES, 3, 18);
    CU_ASSERT_FALSE(anova.within);
    ASSERT_NEAR(anova.f, 3.753982769813, 1e-10);
    ASSERT_NEAR(anova.df2, 9.83439111512, 1e-10);
    ASSERT_NEAR(anova.p.value, 0.0614605679325, 1e-11);
}

/* t.test(b, a[1:5], paired = TRUE); anova(lm(cbind(a[1:5], b, c[1:5]) ~ 1), X = ~1, test =
 * "Spherical") */
TEST(the_same_people_get_paired_tests_without_the_drop_out) {
    static const double SCORES[3][6] = {
        {.2, .5, .4, .9, .3, .6}, {.7, .9, .8, 1, .65, N}, {.5, 1, .95, .85, .9, N}};
    Contrast contrast = groups_contrast(SCORES[1], SCORES[0], 6);
    CU_ASSERT_TRUE(contrast.paired && contrast.second_count == 5);
    check_quantity(contrast.difference.mean, .35, 0.163750400269435, 0.536249599730565);
    ASSERT_NEAR(contrast.difference.p.value, 0.00643850874017, 1e-12);
    check_quantity(contrast.d, 7.0 / 3, 0.532602212048973, 4.094154443898740);
    Anova anova = groups_anova((const double *)SCORES, 3, 6);
    CU_ASSERT_TRUE(anova.within);
    ASSERT_NEAR(anova.f, 10.18251, 1e-5);
    ASSERT_NEAR(anova.p.value, 0.0166852881335611, 1e-11);
}

TEST(scores_that_do_not_vary_have_no_test) {
    static const double SCORES[3][3] = {{.3, .1 + .2, .3}, {1, 1, 1}, {1, N, N}};
    ASSERT_CONTAINS(groups_contrast(SCORES[0], SCORES[1], 3).difference.p.why, "do not vary");
    ASSERT_CONTAINS(groups_contrast(SCORES[0], SCORES[2], 3).d.why, "too few");
    ASSERT_CONTAINS(groups_anova((const double *)SCORES, 2, 3).p.why, "do not vary");
}

/* Of the 20 ways to deal six scores into two threes, 2 are as uneven; of the 8 ways to swap within
 * three pairs, 2. */
TEST(a_permutation_test_gives_the_exact_share) {
    static const double BETWEEN[2][6] = {{1, 1, 1, N, N, N}, {N, N, N, 0, 0, .5}};
    ASSERT_NEAR(groups_permute((const double *)BETWEEN, 2, 6, 1).p.value, .1, .02);
    static const double WITHIN[2][4] = {{1, 5, 9, 100}, {2, 7, 10, N}};
    ASSERT_NEAR(groups_permute((const double *)WITHIN, 2, 4, 1).p.value, .25, .05);
}

/* ---- Error rates, on studies in which the column has no effect ---- */

enum { STUDIES = 2000, PEOPLE = 40, LEVELS = 3 };

static double exponential(Random *random) {
    return -log(1 - random_unit(random));
}

/* A person's mean over some trials, of being solved (near the ceiling) or of wasted moves. */
static double score(Random *random, double weakness, int trials, bool solved) {
    double sum = 0;
    for (int t = 0; t < trials; t++) {
        double wasted = weakness * exponential(random);
        sum += solved ? wasted < 1.5 : floor(4 * wasted);
    }
    return sum / trials;
}

/* Groups have 17, 13 and 10 people. Within people the levels have 10, 7 and 4 trials, and the
 * weakest leave after the first. */
static void make_study(Random *random, bool within, bool solved, double *scores) {
    for (int s = 0; s < PEOPLE; s++) {
        double weakness = exponential(random);
        for (int l = 0; l < LEVELS; l++) {
            bool has = within ? l == 0 || weakness < 2 : l == (s >= 17) + (s >= 30);
            scores[l * PEOPLE + s] =
                has ? score(random, weakness, within ? 10 - 3 * l : 10, solved) : NAN;
        }
    }
}

static bool rejects(Quantity p) {
    return p.defined && p.value < .05;
}

TEST(tests_hold_their_rate_on_skewed_scores_with_drop_outs) {
    Random random = random_from_seed(DEFAULT_SEED);
    for (int kind = 0; kind < 4; kind++) {
        double scores[LEVELS * PEOPLE], anovas = 0, contrasts = 0;
        for (int study = 0; study < STUDIES; study++) {
            make_study(&random, kind / 2, kind % 2, scores);
            anovas += rejects(groups_anova(scores, LEVELS, PEOPLE).p);
            if (study % 2) {
                contrasts += rejects(
                    groups_contrast(scores, scores + 2 * (size_t)PEOPLE, PEOPLE).difference.p);
            }
        }
        ASSERT_NEAR(anovas / STUDIES, .05, .025);
        ASSERT_NEAR(2 * contrasts / STUDIES, .05, .025);
    }
}

/* Each of 20 people, who differ in skill, solves or fails a third of 15 problems, once or twice. */
TEST(many_levels_hold_their_rate_by_permutation) {
    enum { PROBLEMS = 15, SOLVERS = 20, FEWER_STUDIES = STUDIES / 4 };
    Random random = random_from_seed(DEFAULT_SEED);
    double rejected = 0, scores[PROBLEMS * SOLVERS];
    for (int study = 0; study < FEWER_STUDIES; study++) {
        for (int s = 0; s < SOLVERS; s++) {
            double weakness = exponential(&random);
            for (int l = 0; l < PROBLEMS; l++) {
                scores[l * SOLVERS + s] =
                    random_below(&random, 3) ? NAN : score(&random, weakness, 1 + l % 2, true);
            }
        }
        rejected += rejects(groups_permute(scores, PROBLEMS, SOLVERS, (uint64_t)study).p);
    }
    ASSERT_NEAR(rejected / FEWER_STUDIES, .05, .03);
}

/* Eight people each do eight trials of three to five moves, with skewed cycles and times. */
TEST(correlations_within_short_trials_hold_their_rate) {
    Random random = random_from_seed(DEFAULT_SEED);
    double people = 0, person = 0;
    for (int study = 0; study < STUDIES; study++) {
        double r[8];
        for (size_t s = 0; s < COUNT_OF(r); s++) {
            TrialCorrelation trials[8];
            for (size_t t = 0; t < COUNT_OF(trials); t++) {
                double x[5], y[5];
                for (size_t m = 0; m < COUNT_OF(x); m++) {
                    x[m] = floor(3 * exponential(&random));
                    y[m] = exp(exponential(&random));
                }
                Correlation own = correlation_pearson(x, y, 3 + t % 3);
                trials[t] = (TrialCorrelation){own.defined ? own.r : NAN, own.df};
            }
            Pooled pooled = pool_trials(trials, COUNT_OF(trials));
            r[s] = pooled.r.value;
            person += s == 0 && rejects(pooled.p);
        }
        people += rejects(pool_people(r, COUNT_OF(r), false, (Bootstrap){0}).p);
    }
    ASSERT_NEAR(person / STUDIES, .05, .02);
    ASSERT_NEAR(people / STUDIES, .05, .02);
}
