/* Expected values are NIST's, or from nls() in R 4.2, or those that the data were made from. */
#include "report/curves/wording.h"
#include "tests/support/test.h"

enum { N = 12 };
static const double X[N] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
static const double Y[N] = {10.3, 7.8, 6.1, 5.4, 4.5, 4.3, 3.7, 3.8, 3.3, 3.4, 3.1, 3.2};
static const CurveOptions FREE = {0}, ZERO = {.zero_asymptote = true};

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
    CurveSet set = curves_fit(x, y, 6, &ZERO, &arena);
    assert_parameters(&set.fits[FORM_POWER], certified,
                      (double[]){0, 1.8281973860e-02, 5.1726610913e-02}, 1e-9);
    ASSERT_NEAR(set.fits[FORM_POWER].rss, 4.3173084083e-03, 1e-12);
    set = curves_fit(x, y, 6, &FREE, &arena);
    assert_parameters(&set.fits[FORM_POWER], certified, NULL, 1e-8);
    CU_ASSERT_TRUE(set.fits[FORM_POWER].at_bound);
    arena_free(&arena);
}

/* Unbounded, the power form's a would be -0.90; R's is by algorithm = "port". */
TEST(estimates_and_standard_errors_agree_with_nls) {
    Arena arena = {0};
    CurveSet set = curves_fit(X, Y, N, &FREE, &arena);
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
    CurveSet set = curves_fit(X, Y, N, &FREE, &arena);
    for (size_t f = 0; f < FORM_COUNT; f++) {
        ASSERT_NEAR(set.fits[f].aicc.value, aicc[f], 1e-6);
        ASSERT_NEAR(set.fits[f].bic.value, bic[f], 1e-6);
        ASSERT_NEAR(set.fits[f].aicc_weight.value, by_aicc[f], 1e-6);
        ASSERT_NEAR(set.fits[f].bic_weight.value, by_bic[f], 1e-6);
    }
    ASSERT_INT(set.best, FORM_EXPONENTIAL);
    ASSERT_INT(set.verdict, VERDICT_DECIDED);
    const double noisy[N] = {10.3, 6.6, 6.9, 4.6, 5.2, 3.5, 4.4, 3.1, 4.0, 2.9, 3.6, 3.2};
    ASSERT_INT(curves_fit(X, noisy, N, &FREE, &arena).verdict, VERDICT_UNDECIDED);
    arena_free(&arena);
}

/* R refitted 10,000 resamples of the rescaled residuals. */
TEST(bootstrap_intervals_and_band_agree_with_r) {
    Arena arena = {0};
    CurveSet set = curves_fit(X, Y, N, &(CurveOptions){.bootstrap = {3, 2000}}, &arena);
    const CurveFit *fit = &set.fits[FORM_EXPONENTIAL];
    ASSERT_NEAR(fit->parameters[CURVE_A].estimate.ci95.low, 2.958, 0.02);
    ASSERT_NEAR(fit->parameters[CURVE_A].estimate.ci95.high, 3.329, 0.02);
    ASSERT_NEAR(fit->parameters[CURVE_C].estimate.ci95.low, 0.3624, 0.005);
    ASSERT_NEAR(fit->parameters[CURVE_C].estimate.ci95.high, 0.4499, 0.005);
    const CurvePoint *middle = &fit->points[CURVE_GRID_POINTS / 2];
    ASSERT_NEAR(middle->x, 6.5, 0);
    ASSERT_NEAR(middle->band.low, 3.811, 0.012);
    ASSERT_NEAR(middle->band.high, 4.022, 0.012);
    arena_free(&arena);
}

TEST(repeated_x_count_as_separate_points) {
    Arena arena = {0};
    CurveSet set = curves_fit((double[]){1, 1, 1, 2, 2, 3, 4, 4, 4, 4, 5, 6}, Y, N, &FREE, &arena);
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
        points[i] = (SubjectPoint){X[i / 4], y[i % 4][i / 4], i % 4};
    }
    Arena arena = {0};
    CurveSet set = curves_fit_means(points, 24, 4, &(CurveOptions){.bootstrap = {3, 200}}, &arena);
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
        {FORM_EXPONENTIAL, 1, 1, {3, 2, -0.3}},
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
        CurveSet set = curves_fit(x, y, N, &FREE, &arena);
        assert_parameters(&set.fits[CASES[c].form], p, NULL, 1e-6);
        ASSERT_INT(set.best, CASES[c].form);
    }
    arena_free(&arena);
}

TEST(only_the_exponential_takes_x_of_zero_or_less) {
    double x[N];
    for (size_t i = 0; i < N; i++) {
        x[i] = X[i] - 4;
    }
    Arena arena = {0};
    CurveSet set = curves_fit(x, Y, N, &FREE, &arena);
    ASSERT_CONTAINS(set.fits[FORM_POWER].why, "above 0");
    ASSERT_CONTAINS(set.fits[FORM_APEX].why, "above 0");
    ASSERT_NEAR(set.fits[FORM_EXPONENTIAL].parameters[CURVE_C].estimate.value, 0.404232574, 1e-7);
    CU_ASSERT_FALSE(set.fits[FORM_EXPONENTIAL].aicc_weight.defined);
    arena_free(&arena);
}

TEST(too_few_points_are_reported_as_such) {
    Arena arena = {0};
    CurveSet none = curves_fit(X, Y, 0, &FREE, &arena);
    ASSERT_CONTAINS(curve_conclusion(&arena, &none), "too few points");
    ASSERT_CONTAINS(curves_fit(X, Y, 3, &FREE, &arena).fits[FORM_POWER].why, "needs 4 and has 3");
    CU_ASSERT_TRUE(curves_fit(X, Y, 3, &ZERO, &arena).fits[FORM_POWER].converged);
    ASSERT_CONTAINS(curves_fit((double[]){1, 1, 1, 2, 2}, Y, 5, &FREE, &arena).fits[FORM_POWER].why,
                    "distinct x");
    CurveSet five = curves_fit(X, Y, 5, &FREE, &arena);
    CU_ASSERT_TRUE(five.fits[FORM_POWER].converged && !five.fits[FORM_POWER].aicc.defined);
    ASSERT_CONTAINS(curve_conclusion(&arena, &five), "too few points to tell");
    arena_free(&arena);
}

TEST(flat_data_show_no_learning) {
    Arena arena = {0};
    CurveSet set = curves_fit(X, (double[]){7, 7, 7, 7, 7, 7}, 6, &FREE, &arena);
    ASSERT_INT(set.verdict, VERDICT_NO_CHANGE);
    ASSERT_INT(set.best, -1);
    ASSERT_INT(curves_fit(X, (double[N]){0}, N, &ZERO, &arena).verdict, VERDICT_NO_CHANGE);
    const double noise[N] = {5.1, 4.8, 5.2, 4.9, 5.0, 5.3, 4.7, 5.1, 4.9, 5.2, 4.8, 5.0};
    ASSERT_INT(curves_fit(X, noise, N, &ZERO, &arena).verdict, VERDICT_NO_CHANGE);
    ASSERT_INT(curves_fit(X, noise, N, &FREE, &arena).verdict, VERDICT_NO_CHANGE);
    arena_free(&arena);
}

TEST(a_steep_fall_over_six_points_is_a_change) {
    Arena arena = {0};
    CurveSet set = curves_fit(X, (double[]){8, 4, 0, 0, 0, 0}, 6, &FREE, &arena);
    CU_ASSERT_TRUE(set.verdict >= VERDICT_UNDECIDED);
    arena_free(&arena);
}

TEST(a_bump_is_fitted_but_is_no_learning_curve) {
    double y[N];
    for (size_t i = 0; i < N; i++) {
        y[i] = 400 + 90 * exp(-0.3 * X[i]) * pow(X[i], 1.5);
    }
    Arena arena = {0};
    CurveSet set = curves_fit(X, y, N, &FREE, &arena);
    assert_parameters(&set.fits[FORM_APEX], (double[]){400, 90, 0.3, -1.5}, NULL, 1e-6);
    ASSERT_CONTAINS(curve_note(&arena, &set.fits[FORM_APEX]), "turns round at x = 5,");
    CU_ASSERT_TRUE(set.best != FORM_APEX);
    arena_free(&arena);
}

TEST(a_step_has_no_rate) {
    Arena arena = {0};
    CurveSet set = curves_fit(X, (double[]){9, 1, 2, 2, 2, 2, 3}, 7, &FREE, &arena);
    for (size_t f = 0; f < FORM_APEX; f++) {
        ASSERT_CONTAINS(set.fits[f].why, "no convergence");
        ASSERT_NEAR(set.fits[f].rss, 2, 1e-5);
        CU_ASSERT_FALSE(set.fits[f].parameters[CURVE_C].estimate.defined);
    }
    arena_free(&arena);
}

TEST(a_straight_line_is_fitted_within_the_bound_and_noted) {
    Arena arena = {0};
    CurveSet set = curves_fit(X, (double[]){9, 8, 7, 6, 5, 4, 3, 2}, 8, &FREE, &arena);
    CU_ASSERT_TRUE(set.fits[FORM_EXPONENTIAL].at_bound);
    ASSERT_CONTAINS(curve_note(&arena, &set.fits[FORM_EXPONENTIAL]), "linear regression on x");
    arena_free(&arena);
}
