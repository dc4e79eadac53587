/* Expected values are NIST's, or from nls() in R 4.2, or those that the data were made from. */
#include "report/curves/wording.h"
#include "tests/support/test.h"

enum { N = 12 };
static const double X[N] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
static const double Y[N] = {10.3, 7.8, 6.1, 5.4, 4.5, 4.3, 3.7, 3.8, 3.3, 3.4, 3.1, 3.2};
static const CurveOptions FREE = {0}, ZERO = {.zero_asymptote = true};

static CurveSet fit_series(const double *x, const double *y, size_t n, const CurveOptions *options,
                           Arena *arena) {
    SubjectPoint *points = ARENA_ARRAY(arena, SubjectPoint, n);
    for (size_t i = 0; i < n; i++) {
        points[i] = (SubjectPoint){
            .x = x[i], .y = y[i], .trials = options->noise == NOISE_BINOMIAL ? 20 : 0};
    }
    qsort(points, n, sizeof *points, subject_point_order);
    return curves_fit(points, n, options, arena);
}

/* Each is within a share of its expected value. `errors` may be null. */
static void assert_parameters(const CurveFit *fit, const double *estimates, const double *errors,
                              double share) {
    REQUIRE(fit->converged);
    for (size_t k = 0; k < CURVE_FORMS[fit->form].parameter_count; k++) {
        ASSERT_NEAR(fit->parameters[k].estimate.value, estimates[k], fabs(estimates[k]) * share);
        if (errors) {
            ASSERT_NEAR(fit->parameters[k].standard_error.value, errors[k], errors[k] * share);
        }
    }
}

TEST(danwood_is_as_nist_certifies) {
    const double x[] = {1.309, 1.471, 1.490, 1.565, 1.611, 1.680};
    const double y[] = {2.138, 3.421, 3.597, 4.340, 4.882, 5.660};
    const double certified[] = {0, 0.76886226176, -3.8604055871};
    Arena arena = {0};
    CurveSet set = fit_series(x, y, 6, &ZERO, &arena);
    assert_parameters(&set.fits[FORM_POWER], certified,
                      (double[]){0, 1.8281973860e-02, 5.1726610913e-02}, 1e-8);
    ASSERT_NEAR(set.fits[FORM_POWER].rss, 4.3173084083e-03, 1e-12);
    const CurveFit *free_fit = &fit_series(x, y, 6, &FREE, &arena).fits[FORM_POWER];
    CU_ASSERT_TRUE(free_fit->straight && free_fit->direction > 0 && free_fit->curve.c > 0);
    ASSERT_CONTAINS(curve_note(&arena, free_fit), "--asymptote zero");
    arena_free(&arena);
}

/* Unbounded, the power form's a would be -0.90; R's is by algorithm = "port". */
TEST(estimates_and_standard_errors_agree_with_nls) {
    Arena arena = {0};
    CurveSet set = fit_series(X, Y, N, &FREE, &arena);
    assert_parameters(&set.fits[FORM_POWER], (double[]){0, 10.483136092, 0.498489953},
                      (double[]){0.919002165, 0.853149853, 0.079556240}, 1e-5);
    assert_parameters(&set.fits[FORM_EXPONENTIAL],
                      (double[]){3.149030004, 10.599725858, 0.404232574},
                      (double[]){0.095475112, 0.336762866, 0.022250702}, 1e-6);
    assert_parameters(&set.fits[FORM_APEX],
                      (double[]){2.969260655, 9.780703897, 0.286733891, 0.213370071},
                      (double[]){0.176694251, 0.495920570, 0.072215460, 0.123924391}, 1e-6);
    ASSERT_CONTAINS(curve_note(&arena, &set.fits[FORM_POWER]), "at its bound");
    arena_free(&arena);
}

/* AIC() and BIC(), less n (1 + log 2 pi), with the correction for small samples. */
TEST(criteria_and_weights_agree_with_r) {
    const double aicc[] = {-27.04553492, -33.58451099, -30.76684740};
    const double bic[] = {-30.82019403, -37.35917011, -38.34231416};
    const double by_aicc[] = {0.02965087, 0.77975473, 0.19059440};
    const double by_bic[] = {0.01422640, 0.37412406, 0.61164954};
    Arena arena = {0};
    CurveSet set = fit_series(X, Y, N, &FREE, &arena);
    for (size_t f = 0; f < USUAL_FORM_COUNT; f++) {
        ASSERT_NEAR(set.fits[f].aicc, aicc[f], 1e-6);
        ASSERT_NEAR(set.fits[f].bic, bic[f], 1e-6);
        ASSERT_NEAR(set.fits[f].aicc_weight, by_aicc[f], 1e-6);
        ASSERT_NEAR(set.fits[f].bic_weight, by_bic[f], 1e-6);
    }
    ASSERT_INT(set.contest.best, FORM_EXPONENTIAL);
    ASSERT_INT(set.contest.verdict, VERDICT_DECIDED);
    const double noisy[N] = {10.3, 6.6, 6.9, 4.6, 5.2, 3.5, 4.4, 3.1, 4.0, 2.9, 3.6, 3.2};
    ASSERT_INT(fit_series(X, noisy, N, &FREE, &arena).contest.verdict, VERDICT_UNDECIDED);
    arena_free(&arena);
}

static void assert_interval(const CurveFit *fit, size_t parameter, double low, double high) {
    REQUIRE(fit->converged);
    ASSERT_NEAR(fit->parameters[parameter].estimate.ci95.low, low, (high - low) / 500);
    ASSERT_NEAR(fit->parameters[parameter].estimate.ci95.high, high, (high - low) / 500);
}

/* From profile() of the nls fit. The held-out error is from R's refits without each tenth of the x.
 */
TEST(intervals_and_held_out_error_agree_with_r) {
    Arena arena = {0};
    CurveSet set =
        fit_series(X, Y, N, &(CurveOptions){.bootstrap = {3, 100}, .held_out = true}, &arena);
    const CurveFit *fit = &set.fits[FORM_EXPONENTIAL];
    assert_interval(fit, CURVE_A, 2.916428, 3.358906);
    assert_interval(fit, CURVE_B, 9.862053, 11.415271);
    assert_interval(fit, CURVE_C, 0.354420, 0.458466);
    ASSERT_NEAR(fit->held_out, 0.178274, 2e-4);
    arena_free(&arena);
}

/* nls(log(y) ~ log(a + b * exp(-c * x))) */
TEST(lognormal_noise_is_least_squares_on_logarithms) {
    Arena arena = {0};
    CurveSet set = fit_series(
        X, Y, N, &(CurveOptions){.noise = NOISE_LOGNORMAL, .bootstrap = {3, 100}}, &arena);
    const CurveFit *fit = &set.fits[FORM_EXPONENTIAL];
    assert_parameters(fit, (double[]){3.0836315, 10.247063, 0.38142929},
                      (double[]){0.092169789, 0.62097863, 0.027894361}, 1e-5);
    ASSERT_NEAR(fit->rss, 0.0130519160, 1e-9);
    assert_interval(fit, CURVE_A, 2.851274, 3.284088);
    assert_interval(fit, CURVE_B, 8.946325, 11.809857);
    assert_interval(fit, CURVE_C, 0.319211, 0.449718);
    arena_free(&arena);
}

/* optim() on dbinom() with 20 trials. Least squares would put the second asymptote above 1. */
TEST(binomial_noise_is_maximum_likelihood_within_0_and_1) {
    const double right[N] = {0.3, 0.5, 0.55, 0.75, 0.7, 0.85, 0.8, 0.9, 0.85, 0.8, 0.95, 0.85};
    const double ceiling[N] = {0.2, 0.35, 0.4, 0.55, 0.6, 0.75, 0.8, 0.9, 0.95, 1, 1, 1};
    const CurveOptions options = {.noise = NOISE_BINOMIAL};
    Arena arena = {0};
    const CurveFit *fit = &fit_series(X, right, N, &options, &arena).fits[FORM_EXPONENTIAL];
    assert_parameters(fit, (double[]){0.8905252, -0.8605619, 0.3726797}, NULL, 1e-5);
    ASSERT_NEAR(fit->rss, 4.07117312, 1e-7);
    fit = &fit_series(X, ceiling, N, &options, &arena).fits[FORM_EXPONENTIAL];
    ASSERT_NEAR(fit->parameters[CURVE_A].estimate.value, 1, 1e-12);
    CU_ASSERT_TRUE(fit->points[0].y >= 0);
    arena_free(&arena);
}

static double further_value(CurveForm form, double x) {
    return form == FORM_PRIOR_PRACTICE        ? 2 + 30 * pow(x + 4, -1.2)
           : form == FORM_DELAYED_POWER       ? 2 + 30 * 5 / (4 + pow(x, 1.2))
           : form == FORM_DELAYED_EXPONENTIAL ? 2 + 30 * 5 / (4 + exp(1.2 * x))
           : form == FORM_JUMP                ? 2 + 30 * pow(x, -1.2) + (x >= 9 ? 4 : 0)
                               : 2 + 30 * pow(x >= 9 ? x - 8 : x, -1.2) + (x >= 9 ? 4 : 0);
}

TEST(each_further_form_is_recovered_and_named_in_short_and_long_series) {
    enum { LONG = 400 };
    const CurveOptions options = {.further_forms = (1 << FORM_COUNT) - 1};
    Arena arena = {0};
    for (CurveForm form = FORM_PRIOR_PRACTICE; form < FORM_COUNT; form++) {
        double x[LONG], y[LONG];
        for (size_t i = 0; i < LONG; i++) {
            x[i] = (double)i + 1;
            y[i] = further_value(form, x[i]);
        }
        for (size_t n = 20; n <= LONG; n += LONG - 20) {
            CurveSet set = fit_series(x, y, n, &options, &arena);
            assert_parameters(&set.fits[form], (double[]){2, 30, 1.2, 4, 9}, NULL, 1e-5);
            ASSERT_INT(set.contest.best, form);
        }
    }
    arena_free(&arena);
}

TEST(repeated_x_count_as_separate_points) {
    Arena arena = {0};
    CurveSet set = fit_series((double[]){1, 1, 1, 2, 2, 3, 4, 4, 4, 4, 5, 6}, Y, N, &FREE, &arena);
    assert_parameters(&set.fits[FORM_EXPONENTIAL],
                      (double[]){3.221440498, 12.423769867, 0.945486884},
                      (double[]){0.657376331, 5.730201776, 0.509448631}, 1e-6);
    ASSERT_NEAR(set.fits[FORM_EXPONENTIAL].rss, 9.7341795145737, 1e-9);
    arena_free(&arena);
}

/* The sandwich in R, from the gradient of nls() and each subject's deviations from the means. */
TEST(a_groups_standard_errors_come_from_its_subjects) {
    const double y[4][6] = {{9, 6, 5, 4.5, 4, 4.1},
                            {12, 7, 6.5, 5, 5.2, 4.6},
                            {7, 5.5, 4, 3.9, 3.1, 3.2},
                            {11, 8, 6, 5.5, 5, 4.4}};
    SubjectPoint points[24];
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        points[i] = (SubjectPoint){X[i / 4], y[i % 4][i / 4], .subject = i % 4};
    }
    Arena arena = {0};
    CurveSet set =
        curves_fit_group(&(Group){points, 24, 4}, &(CurveOptions){.bootstrap = {3, 200}}, &arena);
    const CurveFit *fit = &set.fits[FORM_EXPONENTIAL];
    ASSERT_INT(set.n, 6);
    assert_parameters(fit, (double[]){4.025348205, 12.001278881, 0.744982708},
                      (double[]){0.426749452, 2.286581835, 0.105075832}, 1e-6);
    CU_ASSERT_TRUE(fit->points[0].band.low < 9 && fit->points[0].band.high > 11);
    arena_free(&arena);
}

TEST(exact_curves_are_recovered_at_any_scale_and_the_simplest_form_wins) {
    static const struct {
        CurveForm form;
        double first, step;
        double parameters[CURVE_MOST_PARAMETERS];
    } CASES[] = {
        {FORM_POWER, 1, 1, {2e9, 7e10, 0.4}},
        {FORM_POWER, 1e-6, 1e-6, {1e-12, 1e-18, 1.2}},
        {FORM_POWER, 1, 5000, {300, 900, 0.25}},
        {FORM_POWER, 1, 1, {95, -40, 0.8}},
        {FORM_POWER, 1, 1, {1e6, 1, 3}},
        {FORM_EXPONENTIAL, 1e4, 1e4, {1, 5, 3e-5}},
        {FORM_EXPONENTIAL, 2000, 1, {1, 1e88, 0.1}},
        {FORM_EXPONENTIAL, 1, 1, {3, -2, 0.3}},
        {FORM_EXPONENTIAL, 1, 1, {1e-100, 1e-99, 2}},
        {FORM_APEX, 1, 1, {2, 10, 0.2, 0.5}},
        {FORM_APEX, 1, 3, {400, 90, 0.1, 1.5}},
    };
    Arena arena = {0};
    for (size_t c = 0; c < COUNT_OF(CASES); c++) {
        const double *p = CASES[c].parameters;
        double x[N], y[N];
        for (size_t i = 0; i < N; i++) {
            x[i] = CASES[c].first + CASES[c].step * (double)(N - 1 - i);
            y[i] =
                p[CURVE_A] + p[CURVE_B] * (CASES[c].form == FORM_POWER
                                               ? pow(x[i], -p[CURVE_C])
                                               : exp(-p[CURVE_C] * x[i]) * pow(x[i], -p[CURVE_D]));
        }
        CurveSet set = fit_series(x, y, N, &FREE, &arena);
        assert_parameters(&set.fits[CASES[c].form], p, NULL, 1e-6);
        ASSERT_INT(set.contest.best, CASES[c].form);
    }
    arena_free(&arena);
}

TEST(only_the_exponential_takes_x_of_zero_or_less) {
    double x[N];
    for (size_t i = 0; i < N; i++) {
        x[i] = X[i] - 4;
    }
    Arena arena = {0};
    CurveSet set = fit_series(x, Y, N, &FREE, &arena);
    ASSERT_CONTAINS(set.fits[FORM_POWER].why, "above 0");
    ASSERT_CONTAINS(set.fits[FORM_APEX].why, "above 0");
    ASSERT_NEAR(set.fits[FORM_EXPONENTIAL].parameters[CURVE_C].estimate.value, 0.404232574, 1e-7);
    CU_ASSERT_TRUE(isnan(set.fits[FORM_EXPONENTIAL].aicc_weight));
    arena_free(&arena);
}

TEST(too_few_points_are_reported_as_such) {
    Arena arena = {0};
    CurveSet none = fit_series(X, Y, 0, &FREE, &arena);
    ASSERT_CONTAINS(curve_conclusion(&arena, &none, NULL), "too few points");
    ASSERT_CONTAINS(fit_series(X, Y, 3, &FREE, &arena).fits[FORM_POWER].why, "needs 4 and has 3");
    CU_ASSERT_TRUE(fit_series(X, Y, 3, &ZERO, &arena).fits[FORM_POWER].converged);
    ASSERT_CONTAINS(fit_series((double[]){1, 1, 1, 2, 2}, Y, 5, &FREE, &arena).fits[FORM_POWER].why,
                    "distinct x");
    CurveSet five = fit_series(X, Y, 5, &FREE, &arena);
    CU_ASSERT_TRUE(five.fits[FORM_POWER].converged && isnan(five.fits[FORM_POWER].aicc));
    ASSERT_CONTAINS(curve_conclusion(&arena, &five, NULL), "too few points to tell");
    ASSERT_INT(fit_series(X, (double[]){1, 7, 6, 13, 9}, 5, &FREE, &arena).contest.verdict,
               VERDICT_NONE);
    arena_free(&arena);
}

TEST(flat_data_show_no_learning) {
    Arena arena = {0};
    CurveSet set = fit_series(X, (double[]){7, 7, 7, 7, 7, 7}, 6, &FREE, &arena);
    ASSERT_INT(set.contest.verdict, VERDICT_NO_CHANGE);
    ASSERT_INT(set.contest.best, -1);
    ASSERT_INT(fit_series(X, (double[N]){0}, N, &ZERO, &arena).contest.verdict, VERDICT_NO_CHANGE);
    const double noise[N] = {5.1, 4.8, 5.2, 4.9, 5.0, 5.3, 4.7, 5.1, 4.9, 5.2, 4.8, 5.0};
    ASSERT_INT(fit_series(X, noise, N, &ZERO, &arena).contest.verdict, VERDICT_NO_CHANGE);
    ASSERT_INT(fit_series(X, noise, N, &FREE, &arena).contest.verdict, VERDICT_NO_CHANGE);
    arena_free(&arena);
}

TEST(a_steep_fall_over_six_points_is_a_change) {
    Arena arena = {0};
    CurveSet set = fit_series(X, (double[]){8, 4, 0, 0, 0, 0}, 6, &FREE, &arena);
    CU_ASSERT_TRUE(set.contest.verdict >= VERDICT_UNDECIDED);
    arena_free(&arena);
}

TEST(a_bump_is_fitted_but_is_no_learning_curve) {
    double y[N];
    for (size_t i = 0; i < N; i++) {
        y[i] = 90 * exp(-0.3 * X[i]) * pow(X[i], 1.5);
    }
    Arena arena = {0};
    CurveSet set = fit_series(X, y, N, &ZERO, &arena);
    assert_parameters(&set.fits[FORM_APEX], (double[]){0, 90, 0.3, -1.5}, NULL, 1e-6);
    ASSERT_CONTAINS(curve_note(&arena, &set.fits[FORM_APEX]), "turns round at x = 5,");
    CU_ASSERT_TRUE(set.contest.best != FORM_APEX);
    arena_free(&arena);
}

TEST(a_step_has_no_rate) {
    Arena arena = {0};
    CurveSet set = fit_series(X, (double[]){9, 1, 2, 2, 2, 2, 3}, 7, &FREE, &arena);
    for (size_t f = 0; f < FORM_APEX; f++) {
        ASSERT_CONTAINS(set.fits[f].why, "no convergence");
        ASSERT_NEAR(set.fits[f].rss, 2, 1e-5);
        CU_ASSERT_FALSE(curve_parameter(&set.fits[f], CURVE_C).estimate.defined);
    }
    arena_free(&arena);
}

TEST(a_straight_line_is_fitted_within_the_bound_and_noted) {
    Arena arena = {0};
    CurveSet set = fit_series(X, (double[]){9, 8, 7, 6, 5, 4, 3, 2}, 8, &FREE, &arena);
    CU_ASSERT_TRUE(set.fits[FORM_EXPONENTIAL].at_bound);
    set = fit_series(X, (double[]){2, 3, 4, 5, 6, 7, 8, 9}, 8, &FREE, &arena);
    ASSERT_CONTAINS(curve_note(&arena, &set.fits[FORM_EXPONENTIAL]), "all but a line in x");
    ASSERT_NEAR(set.fits[FORM_EXPONENTIAL].r_squared, 1, 1e-5);
    arena_free(&arena);
}
