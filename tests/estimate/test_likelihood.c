#include "analysis/onset/likelihood.h"
#include "tests/support/test.h"

#include <math.h>
#include <string.h>

/* Made-up numbers: legal moves, time, answered, probability, cycles, cost, pace. */
static const Evidence MOVES[] = {
    {2, 15800, true, 0.5, 4, 5000, 3},   {3, 4100, true, 1, 9, 300, 2.4},
    {3, 7900, true, 0.9, 13, 800, 2.2},  {3, 2300, true, 0, 4, 100, 2},
    {3, 3300, true, 0.8, 6, 900, 1.9},   {3, 6100, true, 1, 21, 400, 1.8},
    {3, 2900, true, 1, 5, 200, 1.8},     {2, 2500, true, 0.05, 4, 700, 1.7},
    {3, 8800, true, 0.7, 17, 1500, 1.7}, {3, 2000, true, 1, 8, 0, 1.6},
    {3, 3100, true, 0.95, 4, 600, 1.6},  {3, 3400, true, 1, 11, 250, 1.6},
};
enum { COUNT = COUNT_OF(MOVES) };

static Span interval(const Likelihood *likelihood, Response response) {
    double estimate = likelihood_estimate(likelihood, response);
    Span span = {estimate, estimate};
    likelihood_widen(likelihood, response, likelihood_log(likelihood) - 3.841458821 / 2, &span);
    return span;
}

/* SciPy: Nelder-Mead on the sum of lognorm.logpdf and the moves' terms; brentq on the profiles. */
TEST(estimates_and_intervals_agree_with_scipy) {
    static const double EXPECTED[RESPONSE_COUNT][3] = {
        [RESPONSE_ERROR_RATE] = {0.2486688, 0.0236826, 0.7007615},
        [RESPONSE_BASE_MS] = {493.8865, 130.2739, 876.3147},
        [RESPONSE_MS_PER_CYCLE] = {130.8782, 83.71901, 182.6419},
        [RESPONSE_COST_SCALE] = {0.9413008, 0.6275230, 1.319920},
        [RESPONSE_LOG_TIME_SD] = {0.1577185, 0.1107959, 0.2501705},
    };
    Likelihood *likelihood = likelihood_maximise(MOVES, COUNT);
    ASSERT_NEAR(likelihood_log(likelihood), -102.3235772285, 1e-8);
    for (Response response = 0; response < RESPONSE_PACE_SD; response++) {
        Span span = interval(likelihood, response);
        CU_ASSERT_TRUE(likelihood_identifies(likelihood, response));
        ASSERT_NEAR(likelihood_estimate(likelihood, response) / EXPECTED[response][0], 1, 1e-5);
        ASSERT_NEAR(span.low / EXPECTED[response][1], 1, 1e-5);
        ASSERT_NEAR(span.high / EXPECTED[response][2], 1, 1e-5);
    }
    likelihood_free(likelihood);
}

static Likelihood *with_misses(size_t misses) {
    Evidence moves[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        moves[i] = (Evidence){3, NAN, true, i >= misses, 5, 0, 1};
    }
    return likelihood_maximise(moves, COUNT);
}

/* Two of three lapses show, so the rate is 3/2 of the share of misses, up to 1. */
TEST(the_error_rate_of_a_deterministic_model_has_a_closed_form) {
    for (size_t misses = 0; misses <= COUNT; misses++) {
        Likelihood *likelihood = with_misses(misses);
        ASSERT_NEAR(likelihood_estimate(likelihood, RESPONSE_ERROR_RATE),
                    fmin(1.5 * (double)misses / COUNT, 1), 1e-4);
        CU_ASSERT_FALSE(likelihood_identifies(likelihood, RESPONSE_BASE_MS));
        likelihood_free(likelihood);
    }
}

TEST(an_interval_stops_at_the_boundary) {
    Likelihood *likelihood = with_misses(0);
    Span span = interval(likelihood, RESPONSE_ERROR_RATE);
    ASSERT_NEAR(span.low, 0, 0);
    ASSERT_NEAR(span.high, 1.5 * (1 - exp(-3.841458821 / 2 / COUNT)), 1e-6);
    likelihood_free(likelihood);
}

TEST(times_that_fall_with_cycles_give_no_negative_time_per_cycle) {
    Evidence moves[COUNT];
    double mean_log_ms = 0;
    for (size_t i = 0; i < COUNT; i++) {
        moves[i] = (Evidence){3, 3000 - 100 * (double)i, true, 1, (double)i, 0, 1};
        mean_log_ms += log(moves[i].time_ms) / COUNT;
    }
    Likelihood *likelihood = likelihood_maximise(moves, COUNT);
    ASSERT_NEAR(likelihood_estimate(likelihood, RESPONSE_MS_PER_CYCLE), 0, 0);
    ASSERT_NEAR(likelihood_estimate(likelihood, RESPONSE_BASE_MS), exp(mean_log_ms), 0.01);
    CU_ASSERT_FALSE(likelihood_identifies(likelihood, RESPONSE_COST_SCALE));
    likelihood_free(likelihood);
}

TEST(times_without_noise_give_back_their_line_and_a_finite_likelihood) {
    Evidence moves[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        moves[i] = (Evidence){3, 700 + 80 * MOVES[i].cycles, true, 1, MOVES[i].cycles, 0, 1};
    }
    Likelihood *likelihood = likelihood_maximise(moves, COUNT);
    ASSERT_NEAR(likelihood_estimate(likelihood, RESPONSE_BASE_MS), 700, 1e-3);
    ASSERT_NEAR(likelihood_estimate(likelihood, RESPONSE_MS_PER_CYCLE), 80, 1e-3);
    CU_ASSERT_TRUE(isfinite(likelihood_log(likelihood)));
    likelihood_free(likelihood);
}

TEST(a_model_that_never_answers_is_a_guess_with_a_constant_time) {
    Evidence moves[COUNT];
    memcpy(moves, MOVES, sizeof moves);
    for (size_t i = 0; i < COUNT; i++) {
        moves[i].answered = false;
        moves[i].time_ms = i % 2 ? 1000 : 4000;
    }
    Likelihood *likelihood = likelihood_maximise(moves, COUNT);
    double of_times = -COUNT * (log(2000 * log(2) * sqrt(2 * M_PI)) + 0.5);
    ASSERT_NEAR(likelihood_log(likelihood), of_times - 2 * log(2) - 10 * log(3), 1e-8);
    CU_ASSERT_FALSE(likelihood_identifies(likelihood, RESPONSE_MS_PER_CYCLE));
    likelihood_free(likelihood);
}

/* With only a mean to fit, the profile is -n/2 log(SD^2 + d^2) at a distance d from it. */
TEST(constant_cycles_and_costs_do_not_widen_the_interval_of_the_base) {
    Evidence moves[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        moves[i] = (Evidence){3, i % 2 ? 1000 : 4000, true, 1, 2, 300, 1};
    }
    Likelihood *likelihood = likelihood_maximise(moves, COUNT);
    Span span = interval(likelihood, RESPONSE_BASE_MS);
    double distance = log(2) * sqrt(exp(3.841458821 / COUNT) - 1);
    ASSERT_NEAR(span.low, 2000 * exp(-distance), 0.01);
    ASSERT_NEAR(span.high, 2000 * exp(distance), 0.01);
    likelihood_free(likelihood);
}

TEST(a_time_of_zero_counts_as_unknown) {
    Evidence moves[COUNT];
    memcpy(moves, MOVES, sizeof moves);
    moves[3].time_ms = 0;
    Likelihood *zero = likelihood_maximise(moves, COUNT);
    moves[3].time_ms = NAN;
    Likelihood *unknown = likelihood_maximise(moves, COUNT);
    ASSERT_NEAR(likelihood_log(zero), likelihood_log(unknown), 0);
    likelihood_free(zero);
    likelihood_free(unknown);
}
