/* Expected values are from R 4.2, by the calls in the comments, with
 *     x <- c(9,1,4,1,12,1,4,2,7,1,3,1)
 *     y <- c(5210,900,2300,1100,4100,1250,1800,900,3900,1500,1700,640) */
#include "analysis/stats/distribution.h"
#include "analysis/stats/json.h"
#include "analysis/stats/proportion.h"
#include "analysis/stats/summary.h"
#include "tests/support/test.h"

#include <string.h>

enum { N = 12 };
static const double X[N] = {9, 1, 4, 1, 12, 1, 4, 2, 7, 1, 3, 1};
static const double Y[N] = {5210, 900, 2300, 1100, 4100, 1250, 1800, 900, 3900, 1500, 1700, 640};
static const double FIRST[N] = {1, 0, 0, 0, 0, 0, 1};
static const double TRIAL[N] = {1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2};
static const double FLAT[N] = {0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1};
static const double PEOPLE[] = {.61, .35, -.1, .48, .22, .05, .7, .4, .31};
static const Bootstrap MANY = {7, 20000};

#define ASSERT_INTERVAL(interval, from, to, tolerance)                                             \
    do {                                                                                           \
        Interval checked = (interval);                                                             \
        CU_ASSERT_TRUE(checked.defined);                                                           \
        ASSERT_NEAR(checked.low, from, tolerance);                                                 \
        ASSERT_NEAR(checked.high, to, tolerance);                                                  \
    } while (0)

TEST(pearson_agrees_with_cor_test) {
    Correlation c = correlation_pearson(X, Y, N);
    ASSERT_INT(c.df, 10);
    ASSERT_NEAR(c.r, 0.91986132643728, 1e-12);
    ASSERT_NEAR(c.p, 2.2727605935934e-05, 1e-15);
    ASSERT_INTERVAL(c.ci95, 0.73282560126032, 0.97765119581966, 1e-12);
}

TEST(pearson_ignores_offset_and_scale) {
    double far[N], tiny[N];
    for (size_t i = 0; i < N; i++) {
        far[i] = 1e12 + X[i];
        tiny[i] = -1e-200 * Y[i];
    }
    ASSERT_NEAR(correlation_pearson(far, tiny, N).r, -0.91986132643728, 1e-8);
}

TEST(three_pairs_give_r_and_p_but_no_interval) {
    Correlation c = correlation_pearson(X, Y, 3);
    ASSERT_NEAR(c.r, 0.998419334875403, 1e-12);
    ASSERT_NEAR(c.p, 0.035799114070267, 1e-11);
    CU_ASSERT_FALSE(c.ci95.defined);
    CU_ASSERT_PTR_NOT_NULL(c.ci95.why);
}

TEST(an_undefined_correlation_says_why) {
    ASSERT_STRING(correlation_pearson(NULL, NULL, 0).why, WHY_TOO_FEW_PAIRS);
    ASSERT_STRING(correlation_pearson(X, Y, 2).why, WHY_TOO_FEW_PAIRS);
    ASSERT_STRING(correlation_pearson(FLAT, Y, N).why, WHY_X_IS_CONSTANT);
    ASSERT_STRING(correlation_spearman(X, FLAT, N).why, WHY_Y_IS_CONSTANT);
    CU_ASSERT_FALSE(correlation_pearson((double[]){1, NAN, 3, 4}, Y, 4).defined);
}

TEST(a_perfect_correlation_is_exactly_one) {
    Correlation c = correlation_pearson(Y, Y, N);
    CU_ASSERT_TRUE(c.r == 1 && c.p == 0);
    ASSERT_INTERVAL(c.ci95, 1, 1, 0);
}

/* cor.test(x, y, method = "spearman", exact = FALSE) */
TEST(spearman_shares_ranks_among_ties) {
    Correlation c = correlation_spearman(X, Y, N);
    ASSERT_NEAR(c.r, 0.88058239582814524, 1e-12);
    ASSERT_NEAR(c.p, 0.00015600407970048, 1e-14);
    ASSERT_INTERVAL(c.ci95, 0.60798569198511110, 0.96745848163500403, 1e-12);
}

/* p is that of x in lm(y ~ x + first + trial); the variance added is the rise in its R^2. */
TEST(a_partial_correlation_agrees_with_multiple_regression) {
    const double *covariates[] = {FLAT, FIRST, TRIAL, FIRST};
    Correlation c = correlation_partial(X, Y, N, covariates, COUNT_OF(covariates));
    ASSERT_INT(c.df, 8);
    ASSERT_NEAR(c.r, 0.90575802401531691, 1e-12);
    ASSERT_NEAR(c.p, 0.00030759192195069, 1e-14);
    ASSERT_INTERVAL(c.ci95, 0.64259879544981624, 0.97777176833960688, 1e-12);
    ASSERT_NEAR(c.variance_added, 0.60733516605599625, 1e-12);
    ASSERT_CONTAINS(correlation_partial(FIRST, Y, N, covariates, 2).why, "leave nothing");
    ASSERT_CONTAINS(correlation_partial(X, Y, 3, covariates, 2).why, "too few");
}

TEST(regression_agrees_with_lm_and_confint) {
    Regression line = regression_fit(X, Y, N);
    ASSERT_NEAR(line.slope.value, 373.11512415350, 1e-8);
    ASSERT_INTERVAL(line.slope.ci95, 261.01173315468, 485.21851515232, 1e-7);
    ASSERT_NEAR(line.intercept.value, 678.05869074492, 1e-8);
    ASSERT_INTERVAL(line.intercept.ci95, 95.55238401279, 1260.56499747705, 1e-7);
    ASSERT_NEAR(line.r_squared.value, 0.84614485987495, 1e-12);
    ASSERT_NEAR(line.rmsd.value, 558.11939007179853, 1e-8);
    ASSERT_STRING(regression_fit(FLAT, Y, N).slope.why, WHY_X_IS_CONSTANT);
}

TEST(summaries_agree_with_t_test_and_quantile) {
    double copy[N];
    memcpy(copy, Y, sizeof copy);
    ASSERT_NEAR(summary_mean(Y, N).value, 2108.3333333333, 1e-8);
    ASSERT_INTERVAL(summary_mean(Y, N).ci95, 1164.0727139774, 3052.5939526893, 1e-7);
    ASSERT_NEAR(summary_sd(Y, N).value, 1486.1593780513, 1e-8);
    ASSERT_NEAR(summary_median(Y, N).value, 1600, 0);
    ASSERT_INTERVAL(summary_central_95(copy, N), 711.5, 4904.75, 1e-9);
    CU_ASSERT_FALSE(summary_mean(Y, 0).defined || summary_mean(Y, 1).ci95.defined);
}

/* prop.test(count, total, correct = FALSE) */
TEST(proportions_have_wilsons_interval) {
    ASSERT_INTERVAL(proportion_wilson(30, 31).ci95, 0.83805894835275, 0.99428277847458, 1e-12);
    ASSERT_INTERVAL(proportion_wilson(0, 7).ci95, 0, 0.35433043506669, 1e-12);
    CU_ASSERT_FALSE(proportion_wilson(0, 0).defined);
    ASSERT_NEAR(proportion_beyond_chance(proportion_wilson(7, 10), 0.4).value, 0.5, 1e-15);
    CU_ASSERT_FALSE(proportion_beyond_chance(proportion_wilson(3, 3), 1).defined);
}

TEST(p_values_agree_with_pt_far_into_the_tail) {
    ASSERT_NEAR(student_p(0.3, 5) / 7.7624904226327e-01, 1, 1e-9);
    ASSERT_NEAR(student_p(-2.5, 29) / 1.8325344338426e-02, 1, 1e-9);
    ASSERT_NEAR(student_p(15, 40) / 5.1072815899689e-18, 1, 1e-9);
    ASSERT_NEAR(student_p(30, 13000) / 2.9816274566838e-191, 1, 1e-9);
    ASSERT_NEAR(student_p(4, 1000000) / 6.3347034010048e-05, 1, 1e-6);
    ASSERT_NEAR(student_p(500, 46000), 0, 0);
}

/* pf(4.2, 2, 7, lower.tail = FALSE) */
TEST(the_f_test_agrees_with_pf) {
    ASSERT_NEAR(nested_models_p(1 / (1 + 4.2 * 2 / 7), 2, 7), 0.063317041929305, 1e-12);
}

TEST(the_sign_test_agrees_with_binom_test_and_holm_with_p_adjust) {
    ASSERT_NEAR(sign_test(31, 9).value, 0.00067954825499328, 1e-15);
    ASSERT_NEAR(sign_test(2, 5).value, 0.453125, 1e-13);
    ASSERT_NEAR(sign_test(3, 3).value, 1, 0);
    Quantity p[] = {quantity_of(.04), quantity_of(.001), sign_test(0, 0), quantity_of(.03),
                    quantity_of(.6)};
    holm_adjust(p, COUNT_OF(p));
    ASSERT_NEAR(p[0].value, .09, 1e-15);
    ASSERT_NEAR(p[1].value, .004, 1e-15);
    CU_ASSERT_FALSE(p[2].defined);
    ASSERT_NEAR(p[3].value, .09, 1e-15);
    ASSERT_NEAR(p[4].value, .6, 1e-15);
}

/* z <- function(v) c(scale(v[1:5]), scale(v[6:12]), scale(v[1:3])); cor(z(x), z(y)), on 11 df */
TEST(trials_are_pooled_as_if_standardised) {
    TrialCorrelation trials[] = {{correlation_pearson(X, Y, 5).r, 3},
                                 {correlation_pearson(X + 5, Y + 5, 7).r, 5},
                                 {correlation_pearson(X, Y, 3).r, 1},
                                 {NAN, 0}};
    Pooled pooled = pool_trials(trials, COUNT_OF(trials));
    ASSERT_INT(pooled.count, 3);
    ASSERT_NEAR(pooled.r.value, 0.92936862620651, 1e-12);
    ASSERT_INTERVAL(pooled.r.ci95, 0.775484443793232, 0.979025734646580, 1e-12);
    ASSERT_NEAR(pooled.p.value, 4.33837902715404e-06, 1e-16);
    CU_ASSERT_FALSE(pool_trials(trials + 3, 1).r.defined);
}

/* t.test(atanh(r)) and t.test(r); the median's interval is from 200,000 resamples. */
TEST(people_are_pooled_equally) {
    Pooled pooled = pool_people(PEOPLE, COUNT_OF(PEOPLE), true, MANY);
    ASSERT_NEAR(pooled.r.value, 0.3590551155613851, 1e-12);
    ASSERT_NEAR(pooled.p.value, 0.0058893170711898, 1e-12);
    ASSERT_INTERVAL(pooled.r.ci95, 0.141750298970823, 0.543345399696485, 1e-10);
    ASSERT_NEAR(pooled.median.value, .35, 0);
    ASSERT_INTERVAL(pooled.median.ci95, .05, .61, 1e-12);
    pooled = pool_people(PEOPLE, COUNT_OF(PEOPLE), false, MANY);
    ASSERT_NEAR(pooled.p.value, 0.00421401472732, 1e-12);
    ASSERT_INTERVAL(pooled.r.ci95, 0.139842681602359, 0.531268429508752, 1e-10);
}

/* t.test(atanh(r[1:4]), atanh(r[5:8]), paired = TRUE), turned back about the mean z */
TEST(pooled_correlations_are_compared_person_by_person) {
    Correlation own[8], none = correlation_pearson(FLAT, Y, N);
    CorrelationPair pairs[5] = {[4] = {&none, own}};
    for (size_t i = 0; i < 8; i++) {
        own[i] = correlation_test(PEOPLE[i], 10);
        pairs[i % 4] = (CorrelationPair){&own[i % 4], &own[i % 4 + 4]};
    }
    PooledDifference difference = pool_difference(pairs, COUNT_OF(pairs));
    ASSERT_NEAR(difference.r.value, -0.014654794780826, 1e-12);
    ASSERT_INTERVAL(difference.r.ci95, -0.865963598659597, 0.841164232446382, 1e-10);
    ASSERT_NEAR(difference.p.value, 0.96196563168482, 1e-12);
}

TEST(a_perfect_correlation_counts_as_one_and_no_more) {
    ASSERT_NEAR(pool_people((double[]){1, 0}, 2, true, MANY).r.value, 0.5, 1e-12);
    ASSERT_NEAR(pool_trials((TrialCorrelation[]){{1, 2}, {0, 2}}, 2).r.value, 0.5, 1e-12);
}

TEST(a_ratio_is_resampled_by_whole_units_and_by_its_seed) {
    Ratio ratios[9];
    for (size_t i = 0; i < COUNT_OF(ratios); i++) {
        ratios[i] = (Ratio){X[i], Y[i]};
    }
    Interval interval = bootstrap_ratio(ratios, 9, MANY).ci95;
    ASSERT_INTERVAL(interval, 0.0014778, 0.0023522, 1.5e-5);
    CU_ASSERT_TRUE(bootstrap_ratio(ratios, 9, MANY).ci95.high == interval.high);
    CU_ASSERT_TRUE(bootstrap_ratio(ratios, 9, (Bootstrap){8, 20000}).ci95.high != interval.high);
    ASSERT_CONTAINS(bootstrap_ratio(ratios, 1, MANY).ci95.why, "only one");
    CU_ASSERT_FALSE(bootstrap_ratio(ratios, 9, (Bootstrap){8, 0}).ci95.defined);
}

TEST(json_gives_null_and_a_reason) {
    cJSON *object = cJSON_CreateObject();
    json_fill_correlation(object, correlation_pearson(X, Y, 2));
    char *text = cJSON_PrintUnformatted(object);
    ASSERT_STRING(text, "{\"n\":2,\"df\":null,\"r\":null,\"p\":null,\"ci95\":null,"
                        "\"why\":\"there are fewer than 3 pairs\"}");
    cJSON_free(text);
    cJSON_Delete(object);
}
