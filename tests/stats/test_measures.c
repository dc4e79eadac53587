/* Counts are worked out by hand. Correlations are from R 4.2, on the moves of add_timed_trials. */
#include "analysis/curves/learning.h"
#include "analysis/measures/measures.h"
#include "report/sections/sections.h"
#include "tests/stats/fixture.h"
#include "tests/support/test.h"

#include <string.h>

static const char OPTIMAL[] = "1AC 2AB 1CB 3AC 1BA 2BC 1AC";
static const double CYCLES[] = {9, 1, 4, 1, 12, 1, 4, 2, 7, 1, 3, 1};
static const double TIMES[] = {5210, 900, 2300, 1100, 4100, 1250, 1800, 900, 3900, 1500, 1700, 640};

static Fixture one_subject(void) {
    Fixture fixture = {0};
    fixture_fit(&fixture, "model");
    fixture_subject(&fixture, "p1");
    return fixture;
}

static ReplayTrial *add_trial(Fixture *fixture, const char *script) {
    return fixture_trial(fixture, "classic", "AAA", "CCC", script);
}

/* Two unfinished trials of six moves, in which the model misses the fourth. */
static void add_timed_trials(Fixture *fixture, double slowness) {
    double times[COUNT_OF(TIMES)];
    for (size_t i = 0; i < COUNT_OF(TIMES); i++) {
        times[i] = TIMES[i] * slowness;
    }
    for (size_t first = 0; first < COUNT_OF(TIMES); first += 6) {
        fixture_times(add_trial(fixture, "1AC 2AB 1CB 3AC/1BA 1BA 2BC"), CYCLES + first,
                      times + first);
    }
}

static Measures *measure(const Fixture *fixture, const char *exclusion) {
    MeasureOptions options = {{1, 200}, &exclusion, exclusion != NULL};
    Measures *measures = measures_compute(&fixture->fits, &options, NULL);
    REQUIRE(measures);
    return measures;
}

static MoveMeasures measure_moves(const ReplayTrial *trial) {
    Task *task = task_open(trial->task, NULL);
    MoveMeasures moves = moves_measure_trial(task, trial, NULL);
    task_close(task);
    return moves;
}

/* ---- Moves ---- */

/* The last of the cohort's cautions must have the words; returns how many there are. */
static size_t check_last_caution(Measures *measures, const char *words) {
    Sentences cautions = cohort_cautions(&measures->cohorts[0], &measures->arena);
    size_t count = cautions.count;
    ASSERT_CONTAINS(count ? ARRAY_LAST(cautions) : "", words);
    ARRAY_FREE(cautions);
    return count;
}

TEST(chance_is_that_of_a_random_legal_move) {
    Fixture fixture = one_subject();
    MoveMeasures moves = measure_moves(add_trial(&fixture, "1AC 2AB 1CB 3AC/1BA"));
    ASSERT_NEAR(moves.traced.value, 0.75, 0);
    ASSERT_NEAR(moves.chance.value, (1.0 / 2 + 3.0 / 3) / 4, 1e-15);
    ASSERT_NEAR(moves.kappa.value, 0.6, 1e-15);
    ASSERT_STRING(moves.free_run.why, "there was no free run");
    fixture_free(&fixture);
}

TEST(each_mismatch_is_of_one_kind) {
    static const struct {
        const char *script;
        size_t counts[MISMATCH_KIND_COUNT];
    } CASES[] = {
        {"1AB/1AC 1BC/2AC 2AB", {[MISMATCH_SLIP] = 2}},
        {"1AC 1CB/2AB 1BC/2AC", {[MISMATCH_SLIP] = 2}},
        {"1AB/1AC 1BC 2AB", {[MISMATCH_SLIP] = 1}},
        {"1AC 1CB/2AB 2AC", {[MISMATCH_REPEATED_DISK] = 1}},
        {"1AB/1AC 2AC", {[MISMATCH_OTHER_PEG] = 1}},
        {"1AC 2AB 1CB/2BA", {[MISMATCH_OTHER_DISK] = 1}},
        {"1AC/ 1CA/", {[MISMATCH_NO_MOVE] = 2}},
    };
    Fixture fixture = one_subject();
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        MoveMeasures moves = measure_moves(add_trial(&fixture, CASES[i].script));
        for (size_t kind = 0; kind < MISMATCH_KIND_COUNT; kind++) {
            ASSERT_INT(moves.mismatches[kind], CASES[i].counts[kind]);
        }
    }
    ReplayTrial *special = add_trial(&fixture, "1AC/1AC");
    special->moves[0].special = true;
    ASSERT_INT(measure_moves(special).mismatches[MISMATCH_SPECIAL], 1);
    fixture_free(&fixture);
}

TEST(a_free_run_is_aligned_by_longest_common_subsequence) {
    Fixture fixture = one_subject();
    ReplayTrial *slipped = add_trial(&fixture, "1AB 1BC 2AB 1CB 3AC 1BA 2BC 1AC");
    fixture_free_run(&fixture, slipped, OPTIMAL, FREE_RUN_SOLVED);
    ASSERT_NEAR(measure_moves(slipped).free_run.value, 6.0 / 8, 0);
    fixture_free_run(&fixture, slipped, "1AC 2AB 1CB !3AC 1BA 2BC 1AC", FREE_RUN_SOLVED);
    ASSERT_INT(measure_moves(slipped).aligned, 5);
    fixture_free(&fixture);
}

TEST(a_long_free_run_gains_nothing_at_equal_length) {
    Fixture fixture = one_subject();
    ReplayTrial *trial = add_trial(&fixture, "1AC 2AB 1CB");
    fixture_free_run(&fixture, trial, "1AB 1BA 1AC 2AB 1CB", FREE_RUN_CUT_OFF);
    MoveMeasures moves = measure_moves(trial);
    ASSERT_INT(moves.aligned, 3);
    ASSERT_INT(moves.aligned_equal_length, 1);
    CU_ASSERT_FALSE(trial_model_excess(trial).defined);
    fixture_free(&fixture);
}

TEST(an_unsolved_trial_is_charged_what_it_wasted) {
    Fixture fixture = one_subject();
    ASSERT_NEAR(trial_excess(add_trial(&fixture, "1AB 1BC 2AB 1CB 3AC 1BA 2BC 1AC")).value, 1, 0);
    ASSERT_NEAR(trial_excess(add_trial(&fixture, "1AC 1CA 1AC")).value, 2, 0);
    ASSERT_NEAR(trial_excess(add_trial(&fixture, OPTIMAL)).value, 0, 0);
    CU_ASSERT_FALSE(trial_excess(add_trial(&fixture, "")).defined);
    Measures *measures = measure(&fixture, NULL);
    const Performance *performance = &measures->cohorts[0].performance;
    ASSERT_INT(performance->trials, 4);
    ASSERT_INT(performance->solved, 2);
    ASSERT_INT(performance->optimal, 1);
    ASSERT_NEAR(performance->excess.value, 1, 0);
    ASSERT_NEAR(performance->solved_excess.value, 0.5, 0);
    measures_free(measures);
    fixture_free(&fixture);
}

TEST(models_are_scored_where_they_disagree_on_the_subjects_they_share) {
    Fixture fixture = one_subject();
    add_trial(&fixture, "1AC 2AB 1CB/1CA 3AC/1BA 1BA/1BC");
    fixture_subject(&fixture, "p2");
    add_trial(&fixture, OPTIMAL);
    fixture_fit(&fixture, "rival");
    fixture_subject(&fixture, "p1");
    add_trial(&fixture, "1AC/1AB 2AB/1CA 1CB 3AC/1BC 1BA/1BC");
    Measures *measures = measure(&fixture, NULL);
    const Cohort *cohort = &measures->cohorts[0];
    REQUIRE(cohort->comparison_count == 1);
    const Comparison *pair = cohort->comparisons;
    ASSERT_INT(pair->moves, 5);
    ASSERT_INT(pair->disagreements, 4);
    ASSERT_NEAR(pair->first_share.value, 0.5, 0);
    ASSERT_NEAR(pair->second_share.value, 0.25, 0);
    ASSERT_NEAR(pair->difference.value, 0.2, 1e-15);
    ASSERT_INT(cohort->models[1].contested_moves, 4);
    ASSERT_NEAR(cohort->models[1].contested.value, 0.25, 0);
    check_last_caution(measures, "rival was fitted to 1 of the 2");
    measures_free(measures);

    fixture.fits.items[1].subjects[0].data_sha256 = "since changed";
    measures = measure(&fixture, NULL);
    ASSERT_CONTAINS(measures->cohorts[0].comparisons->difference.why, "share no subject");
    measures_free(measures);
    fixture_free(&fixture);
}

/* ---- Times ---- */

TEST(each_correlation_with_time_agrees_with_r) {
    static const double EXPECTED[TIME_CORRELATION_COUNT] = {
        [TIME_PEARSON] = 0.91979682668635,           [TIME_PEARSON_LOG] = 0.89863046453803,
        [TIME_SPEARMAN] = 0.93834311681711,          [TIME_PARTIAL] = 0.93512423944704,
        [TIME_PARTIAL_LOG] = 0.87267595609577,       [TIME_FIRST_MOVE] = 0.41032663079563,
        [TIME_FIRST_MOVE_LOG] = 0.38586549374737,    [TIME_TRIAL_LOG] = -0.30630941928233,
        [TIME_PREDICTED] = 0.91075914570487,         [TIME_PREDICTED_LATER] = 0.89377020655636,
        [TIME_PREDICTED_PARTIAL] = 0.89608373377951, [TIME_PREDICTED_FIRST_MOVE] = 0.40863173563389,
    };
    Fixture fixture = one_subject();
    add_timed_trials(&fixture, 1);
    Measures *measures = measure(&fixture, NULL);
    const GroupTimes *times = measures->cohorts[0].models[0].study.times;
    for (size_t kind = 0; kind < TIME_CORRELATION_COUNT; kind++) {
        ASSERT_NEAR(times->together.correlations[kind].r, EXPECTED[kind], 1e-12);
        ASSERT_NEAR(times->subjects[kind].r.value, EXPECTED[kind], 1e-12);
        CU_ASSERT_TRUE(times->subjects[kind].r.ci95.defined);
    }
    ASSERT_NEAR(times->together.predicted_rmsd.value, 629.29855129871919, 1e-9);
    ASSERT_NEAR(times->together.regression.intercept.value, 570.31152647975023, 1e-9);
    ASSERT_NEAR(times->together.regression.slope.value, 386.29283489096571, 1e-9);
    measures_free(measures);
    fixture_free(&fixture);
}

TEST(differences_in_pace_dilute_the_raw_correlation_but_not_the_pooled_one) {
    Fixture fixture = one_subject();
    add_timed_trials(&fixture, 1);
    fixture_subject(&fixture, "p2");
    add_timed_trials(&fixture, 9);
    Measures *measures = measure(&fixture, NULL);
    const GroupTimes *times = measures->cohorts[0].models[0].study.times;
    CU_ASSERT_TRUE(times->together.correlations[TIME_PEARSON].r < 0.6);
    ASSERT_NEAR(times->subjects[TIME_PEARSON].r.value, 0.91979682668635, 1e-12);
    ASSERT_NEAR(times->together.regression.slope.ci95.low, 386.29283489096571, 1e-8);
    ASSERT_NEAR(times->together.regression.slope.ci95.high, 9 * 386.29283489096571, 1e-8);
    measures_free(measures);
    fixture_free(&fixture);
}

TEST(a_time_of_zero_is_kept_from_the_logarithms_alone) {
    Fixture fixture = one_subject();
    fixture_times(add_trial(&fixture, OPTIMAL), CYCLES, (double[]){9, 0, 4, NAN, 8, 2, 3});
    Measures *measures = measure(&fixture, NULL);
    const TimeMeasures *times = measures->cohorts[0].models[0].subjects[0].times;
    ASSERT_INT(times->correlations[TIME_PEARSON].n, 6);
    ASSERT_INT(times->correlations[TIME_PEARSON_LOG].n, 5);
    check_last_caution(measures, "0 ms");
    measures_free(measures);
    fixture_free(&fixture);
}

TEST(a_reader_is_warned_when_one_pause_dominates) {
    Fixture fixture = one_subject();
    for (int i = 0; i < 9; i++) {
        add_timed_trials(&fixture, 1);
    }
    for (size_t paused = 0; paused <= 1; paused++) {
        fixture.fits.items[0].subjects[0].replay->trials[0].moves[0].time_ms += 1e6 * paused;
        Measures *measures = measure(&fixture, NULL);
        Learning *learning =
            learning_from_fits(&fixture.fits, NULL, 0, &(LearningOptions){0}, NULL);
        REQUIRE(learning);
        ASSERT_INT(check_last_caution(measures, paused ? "99% of the" : "one subject"), 1 + paused);
        ASSERT_INT(learning->cautions[0].kind == CAUTION_SLOW_OPENING, paused);
        learning_free(learning);
        measures_free(measures);
    }
    fixture_free(&fixture);
}

/* ---- Cohorts and conditions ---- */

TEST(tasks_and_simulated_subjects_are_never_pooled) {
    Fixture fixture = one_subject();
    add_trial(&fixture, OPTIMAL);
    fixture_trial(&fixture, "london", "12|3|", "1|3|2", "2AC");
    fixture_subject(&fixture, "robot")->replay->simulated = true;
    add_trial(&fixture, "1AB/1AC 2AC");
    Measures *measures = measure(&fixture, NULL);
    REQUIRE(measures->cohort_count == 3);
    ASSERT_INT(measures->cohorts[0].move_count, 7);
    ASSERT_INT(measures->cohorts[1].move_count, 1);
    ASSERT_INT(measures->cohorts[2].move_count, 2);
    CU_ASSERT_TRUE(measures->cohorts[2].simulated && !measures->cohorts[0].simulated);
    CU_ASSERT_PTR_NULL(measures->after_exclusion);
    measures_free(measures);
    fixture_free(&fixture);
}

TEST(a_condition_may_vary_within_a_subject) {
    Fixture fixture = one_subject();
    add_trial(&fixture, OPTIMAL)->condition = "quiet";
    add_trial(&fixture, "1AB/1AC 2AC")->condition = "aloud";
    Measures *measures = measure(&fixture, NULL);
    REQUIRE(measures->cohorts[0].condition_count == 2);
    const GroupMeasures *conditions = measures->cohorts[0].models[0].conditions;
    ASSERT_STRING(conditions[0].condition, "aloud");
    ASSERT_NEAR(conditions[0].moves.traced.value, 0.5, 0);
    ASSERT_NEAR(conditions[1].moves.traced.value, 1, 0);
    measures_free(measures);
    fixture_free(&fixture);
}

/* ---- Exclusions ---- */

TEST(an_exclusion_gives_the_results_both_ways) {
    static const struct {
        const char *rule;
        size_t moves;
    } CASES[] = {
        {"first-move", 4},   {"time>4s", 2},     {"time < 901ms", 9}, {"unsolved", 24},
        {"move=a:b:2:1", 1}, {"move=*:*:2", 4},  {"trial=p1:2", 6},   {"subject=a:b", 12},
        {"sd>1.6", 2},       {"time>1000 s", 0},
    };
    Fixture fixture = one_subject();
    add_timed_trials(&fixture, 1);
    fixture_subject(&fixture, "a:b");
    add_timed_trials(&fixture, 0.55);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Measures *measures = measure(&fixture, CASES[i].rule);
        size_t left = 24 - CASES[i].moves;
        ASSERT_INT(measures->exclusions[0].moves, CASES[i].moves);
        ASSERT_INT(measures->cohorts[0].models[0].study.moves.counts.moves, 24);
        ASSERT_INT(measures->after_exclusion[0].excluded_count, CASES[i].moves);
        ASSERT_INT(measures->after_exclusion[0].models[0].study.moves.counts.moves, left);
        ASSERT_INT(measures->after_exclusion[0].models[0].study.times->together.timed, left);
        Document *document = document_new("report", "");
        results_add_measures(document, measures);
        cJSON *json = cJSON_GetObjectItem(document_results(document), "measures");
        ASSERT_INT(cJSON_GetArraySize(cJSON_GetObjectItem(json, "after_exclusion")), 1);
        document_free(document);
        measures_free(measures);
    }
    fixture_free(&fixture);
}

TEST(an_exclusion_that_is_malformed_or_names_nothing_is_refused) {
    static const char *const RULES[] = {"",         "time>60",       "time>-1s",    "time>s",
                                        "sd>0",     "move=p1:1",     "move=p1:1:9", "trial=p1:-1",
                                        "subject=", "subject=nobody"};
    Fixture fixture = one_subject();
    add_trial(&fixture, OPTIMAL);
    for (size_t i = 0; i < COUNT_OF(RULES); i++) {
        Error error = {0};
        MeasureOptions options = {.exclusions = &RULES[i], .exclusion_count = 1};
        CU_ASSERT_PTR_NULL(measures_compute(&fixture.fits, &options, &error));
        ASSERT_CONTAINS(error.message, "cannot exclude");
    }
    fixture_free(&fixture);
}

/* ---- Learning curves from fits ---- */

TEST(a_reports_curves_set_models_beside_people_and_keep_sizes_apart) {
    Fixture fixture = one_subject();
    add_timed_trials(&fixture, 1);
    fixture_times(fixture_trial(&fixture, "classic", "AA", "CC", "1AB 2AC/"), CYCLES, TIMES);
    Learning *learning =
        learning_from_fits(&fixture.fits, NULL, 0, &(LearningOptions){.threads = 1}, NULL);
    REQUIRE(learning && learning->curve_count == 8);
    const LearningCurve *curves = learning->curves;
    ASSERT_STRING(curves[0].key.group, "2 disks");
    ASSERT_NEAR(curves[0].means[0].mean.value, (5210 + 900) / 2.0, 1e-9);
    ASSERT_STRING(curves[1].key.model, "model");
    ASSERT_NEAR(curves[1].means[0].mean.value, 300 + 400 * 9, 1e-9);
    ASSERT_STRING(curves[7].key.measure, "cycles-per-move");
    ASSERT_NEAR(curves[7].means[1].mean.value, 3, 1e-12);
    learning_free(learning);
    fixture_free(&fixture);
}
