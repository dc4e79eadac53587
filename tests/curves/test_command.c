#include "tests/support/test.h"

#include <cJSON.h>
#include <math.h>
#include <stdio.h>

/* The caller deletes the result. */
static cJSON *curve_json(const char *arguments) {
    Outcome outcome = test_shell("subtower curve %s --json --resamples 100", arguments);
    cJSON *json = cJSON_Parse(outcome.out);
    ASSERT_STRING(outcome.status ? outcome.err : "", "");
    REQUIRE(json);
    return json;
}

static const cJSON *item(const cJSON *object, const char *list, int index) {
    return cJSON_GetArrayItem(cJSON_GetObjectItem(object, list), index);
}

static double number(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(cJSON_GetObjectItem(object, key));
}

static const char *text(const cJSON *object, const char *key) {
    const char *value = cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
    return value ? value : "";
}

/* Four people solve one disk by way of the third peg, in 1000 + 1000 p * trial^-c ms a move:
 * c is 0.5 for the two who are "slow" to learn and 1.5 for the others. */
static void write_study(void) {
    FILE *file = fopen("study.csv", "w");
    REQUIRE(file);
    fputs("subject,trial,move,start,goal,disk,from,to,time_ms,condition\n", file);
    for (int p = 1; p <= 4; p++) {
        for (int trial = 1; trial <= 8; trial++) {
            for (int move = 1; move <= 2; move++) {
                fprintf(
                    file, "p%d,%d,%d,A,C,1,%s,%.6f,%s\n", p, trial, move, move == 1 ? "A,B" : "B,C",
                    1000 + 1000 * p * pow(trial, p <= 2 ? -0.5 : -1.5), p <= 2 ? "slow" : "fast");
            }
        }
    }
    fclose(file);
}

TEST(two_columns_are_read_as_a_spreadsheet_saves_them) {
    test_write_file("lamp.csv", "\xEF\xBB\xBFLamp study;\r\n\r\nTemp (K);Energy\r\n1,309;2,138\r\n"
                                "1,471;3,421\r\n1,49;3,597\r\n1,5;NA\r\n1,565;4,34\r\n"
                                "1,611;4,882\r\n1,68;5,66\r\n");
    cJSON *json = curve_json("lamp.csv --x temp_k --y energy --asymptote zero");
    const cJSON *power = item(json, "fits", 0);
    ASSERT_STRING(text(power, "form"), "power");
    ASSERT_NEAR(number(power, "a"), 0, 0);
    ASSERT_NEAR(number(power, "b"), 0.76886226176, 1e-9);
    ASSERT_NEAR(number(power, "c"), -3.8604055871, 1e-8);
    ASSERT_CONTAINS(cJSON_GetStringValue(item(json, "cautions", 0)), "1 of 7 rows, from line 7");
    cJSON_Delete(json);
    ASSERT_CONTAINS(
        test_shell("subtower curve - --x temp_k --y energy --asymptote zero < lamp.csv").out,
        "3.86041");
}

TEST(a_row_of_totals_is_no_subject_and_a_twin_name_is_pointed_out) {
    test_write_file("rt.csv", "who,block,rt\nann,1,9\nAnn,2,7\nbob,1,8\nbob,2,6\nTotal,6,30\n");
    Outcome outcome = test_shell("subtower curve rt.csv --x block --y rt --per who 2>&1");
    ASSERT_CONTAINS(outcome.out, "3 subjects");
    ASSERT_CONTAINS(outcome.out, "line 6 was left out: it holds totals");
    ASSERT_CONTAINS(outcome.out, "'ann' and 'Ann' (line 3) were kept apart in who.");

    test_write_file("rt.csv", "who,block,rt\nann,1,9\nann,2,7\nSum,1,8\nSum,2,6\n");
    ASSERT_CONTAINS(test_shell("subtower curve rt.csv --x block --y rt --per who").out,
                    "2 subjects");
}

TEST(large_numbers_keep_their_exponent_on_a_terminal) {
    test_write_file("t.csv", "x,y\n1,6e9\n2,3e9\n3,2e9\n4,1.5e9\n");
    ASSERT_CONTAINS(test_shell("subtower curve t.csv --x x --y y").out, " 6.0000e+09 ");
}

TEST(each_subject_is_fitted_and_then_each_group) {
    write_study();
    ASSERT_INT(test_shell("subtower import study.csv --db s.db").status, 0);
    const char *const CALLS[] = {"--db s.db --by condition --noise normal",
                                 "study.csv --x trial --y time_ms --per subject --by condition"};
    for (size_t i = 0; i < COUNT_OF(CALLS); i++) {
        cJSON *json = curve_json(CALLS[i]);
        const cJSON *fast = item(json, "curves", 0), *slow = item(json, "curves", 1);
        ASSERT_STRING(text(fast, "group"), "fast");
        ASSERT_NEAR(number(item(fast, "fits", 0), "b"), 3500, 1e-3);
        ASSERT_NEAR(number(item(slow, "fits", 0), "c"), 0.5, 1e-6);
        ASSERT_NEAR(number(item(item(slow, "subjects", 1), "fits", 0), "b"), 2000, 1e-3);
        cJSON_Delete(json);
    }
}

/* The files in samples/ are invented, each with a known answer. */
#define SAMPLE(name) SOURCE_ROOT "/tests/curves/samples/" name ".csv"

static const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItem(object, key);
}

TEST(a_groups_change_is_tested_over_its_subjects) {
    cJSON *json = curve_json(SAMPLE("many-subjects") " --x x --y y --per subject");
    ASSERT_NEAR(number(member(item(json, "curves", 0), "trend"), "t_linear"), -26.7, 0.05);
    ASSERT_CONTAINS(text(item(json, "curves", 0), "conclusion"), "fall within subjects, t(199)");
    cJSON_Delete(json);
    ASSERT_CONTAINS(test_shell("subtower curve " SAMPLE("many-subjects") " --x x --y y").out,
                    "give it to --per");
}

TEST(subjects_who_stop_early_do_not_pass_for_learning) {
    cJSON *json = curve_json(SAMPLE("dropout") " --x x --y y --per subject");
    ASSERT_STRING(text(item(json, "curves", 0), "verdict"), "no_change");
    CU_ASSERT_TRUE(number(item(json, "fits", 0), "r_squared") < 0.2);
    ASSERT_CONTAINS(cJSON_GetStringValue(item(json, "cautions", 0)), "stop early");
    cJSON_Delete(json);
}

TEST(the_power_form_cannot_imitate_a_slow_exponential) {
    cJSON *json = curve_json(SAMPLE("slow-exponential") " --x x --y y");
    CU_ASSERT_TRUE(number(item(json, "fits", 0), "c") > 0);
    CU_ASSERT_TRUE(number(item(json, "fits", 0), "rss") >
                   10 * number(item(json, "fits", 1), "rss"));
    ASSERT_STRING(text(item(json, "curves", 0), "best"), "exponential");
    cJSON_Delete(json);
}

TEST(a_few_rising_points_rise_in_no_named_form) {
    cJSON *json = curve_json(SAMPLE("few-points") " --x Game --y Score --per Participant");
    const cJSON *curve = item(json, "curves", 0), *summary = member(curve, "over_subjects");
    ASSERT_STRING(text(curve, "verdict"), "none");
    ASSERT_CONTAINS(text(curve, "conclusion"), "All 4 rise. The subjects have too few points");
    ASSERT_NEAR(number(member(summary, "verdicts"), "no_change"), 0, 0);
    CU_ASSERT_FALSE(number(member(item(summary, "forms", 0), "medians"), "b") > 0);
    cJSON_Delete(json);
}

TEST(x_may_be_labelled_counted_from_zero_or_nested) {
    test_write_file("words.csv", "half,t,y\nam,2,700\nam,1,900\nam,3,610\nam,4,560\nafter,1,"
                                 "530\nafter,2,515\nafter,3,505\nafter,4,500\n");
    static const char *const CALLS[] = {
        SAMPLE("labelled-x") " --x Game --y Score",
        SAMPLE("x-from-zero") " --x problem_id --y response_time --renumber",
        SAMPLE("nested-x") " --x block+trial_num --y RT", "words.csv --x half+t --y y"};
    static const double VALUES[] = {900, 700, 610, 560, 530, 515, 505, 500};
    for (size_t i = 0; i < COUNT_OF(CALLS); i++) {
        cJSON *json = curve_json(CALLS[i]);
        for (int x = 1; x <= 8; x++) {
            ASSERT_NEAR(number(item(item(json, "curves", 0), "means", x - 1), "x"), x, 0);
            ASSERT_NEAR(number(item(item(json, "curves", 0), "means", x - 1), "y"), VALUES[x - 1],
                        0);
        }
        cJSON_Delete(json);
    }
}

TEST(least_squares_on_answers_names_the_noise_that_reads_them_as_words_or_counts) {
    ASSERT_INT(
        test_shell(
            "awk 'BEGIN { print \"x,y,word,n\"; for (x = 1; x <= 40; x++) { y = x %% 3 == 0 || (x "
            "> 9 && x %% 11); print x \",\" y \",\" (y ? \"TRUE\" : \"FALSE\") \",2\" } }' > a.csv")
            .status,
        0);
    ASSERT_CONTAINS(test_shell("subtower curve a.csv --x x --y y").out, "use --noise binomial");
    cJSON *numbers = curve_json("a.csv --x x --y y --noise binomial"),
          *words = curve_json("a.csv --x x --y word --noise binomial"),
          *counts = curve_json("a.csv --x x --y y --noise binomial --out-of n");
    ASSERT_NEAR(number(item(words, "fits", 1), "rss"), number(item(numbers, "fits", 1), "rss"), 0);
    ASSERT_NEAR(number(item(item(counts, "curves", 0), "means", 2), "y"), 0.5, 0);
    cJSON_Delete(numbers);
    cJSON_Delete(words);
    cJSON_Delete(counts);
}

/* p1's first move is made a minute longer. */
TEST(exclusions_reach_curves_over_trials_and_over_moves) {
    write_study();
    ASSERT_INT(test_shell("sed '2s/2000.0*/62000/' study.csv | subtower import - --db s.db").status,
               0);
    cJSON *json = curve_json("--db s.db --subject p1");
    ASSERT_STRING(text(item(json, "curves", 0), "noise"), "lognormal");
    ASSERT_NEAR(number(item(item(json, "curves", 0), "means", 0), "y"), 32000, 0);
    cJSON_Delete(json);
    json = curve_json("--db s.db --subject p1 --exclude session-start");
    ASSERT_NEAR(number(item(json, "fits", 0), "c"), 0.5, 1e-6);
    cJSON_Delete(json);
    json = curve_json("--db s.db --subject p1 --exclude session-start --over moves");
    ASSERT_NEAR(number(item(json, "curves", 0), "n"), 15, 0);
    ASSERT_NEAR(number(item(item(json, "curves", 0), "means", 5), "x"), 7, 0);
    ASSERT_NEAR(number(item(item(json, "curves", 0), "means", 5), "y"), 1500, 1e-6);
    cJSON_Delete(json);
}

TEST(stored_fits_stand_beside_the_people) {
    write_study();
    ASSERT_INT(test_shell("subtower import study.csv --db s.db && "
                          "subtower fit --db s.db --model ruiz-newell,random")
                   .status,
               0);
    cJSON *json = curve_json("--db s.db --measure excess");
    ASSERT_INT(cJSON_GetArraySize(cJSON_GetObjectItem(json, "curves")), 2);
    ASSERT_NEAR(number(item(item(json, "curves", 0), "means", 0), "y"), 1, 0);
    ASSERT_STRING(text(item(json, "curves", 0), "verdict"), "no_change");
    ASSERT_STRING(text(item(json, "curves", 1), "model"), "ruiz-newell");
    cJSON_Delete(json);
}

TEST(a_models_own_cycles_fall_with_practice) {
    cJSON *json = curve_json("--model rn");
    const cJSON *curve = item(json, "curves", 0);
    CU_ASSERT_TRUE(cJSON_IsTrue(cJSON_GetObjectItem(curve, "simulated")));
    ASSERT_NEAR(number(curve, "n"), 5, 0);
    CU_ASSERT_TRUE(number(item(json, "fits", 1), "b") > 0 &&
                   number(item(json, "fits", 1), "c") > 0);
    cJSON_Delete(json);
}

TEST(the_output_depends_on_the_seed_but_not_on_the_threads) {
    write_study();
#define CALL "subtower curve study.csv --x trial --y time_ms --per subject --each --resamples 100 "
    ASSERT_INT(test_shell(CALL "--jobs 1 > one && " CALL "--jobs 3 | cmp one").status, 0);
    ASSERT_INT(test_shell(CALL "--seed 5 | cmp one").status, 1);
}

TEST(mistakes_get_their_cause_and_status) {
    static const struct {
        const char *arguments, *message;
        int status;
    } CASES[] = {
        {"", "give a FILE", 2},
        {"t.csv --x x", "--x and --y", 2},
        {"t.csv --x x --y y --asymptote none", "free or zero", 2},
        {"t.csv --x x --y y --resamples 5", "resamples", 2},
        {"t.csv --x x --y speed", "speed", 1},
        {"t.csv --x x --y word", "t.csv:3", 1},
        {"t.csv --x x --y gap", "no row has a number", 1},
        {"--db s.db --measure speed", "time-per-move", 2},
        {"--db s.db --by age", "condition", 1},
        {"--db s.db --model rn", "subtower fit", 1},
        {"--db s.db --measure cycles", "subtower fit", 1},
        {"t.csv --x x --y y --noise poisson", "lognormal", 2},
        {"t.csv --x x --y y --noise binomial", "t.csv:2: '5' in column 'y' is no proportion", 1},
        {"t.csv --x x --y y --noise binomial --out-of 4", "t.csv:2", 1},
        {"t.csv --x x --y zero --noise lognormal", "t.csv:4: '0' in column 'zero' has no logarithm",
         1},
        {"t.csv --x word --y y", "t.csv:3", 1},
        {"t.csv --x x+block --y y", "block", 1},
        {"t.csv --x x --y y --forms jump,leap", "change-point", 2},
        {"t.csv --x x --y y --level hierarchical", "--per", 2},
        {"--db s.db --over moves --measure excess", "--over moves", 2},
        {"--db s.db --exclude subject=p9", "subject p9", 1},
        {"--model random", "baseline", 2},
    };
    write_study();
    test_write_file("t.csv", "x,y,word,gap,zero\n1,5,4,NA,1\n2,4,soon,NA,1\n3,3,2,NA,0\n");
    ASSERT_INT(test_shell("subtower import study.csv --db s.db").status, 0);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Outcome outcome = test_shell("subtower curve %s", CASES[i].arguments);
        ASSERT_INT(outcome.status, CASES[i].status);
        ASSERT_CONTAINS(outcome.err, CASES[i].message);
        ASSERT_STRING(outcome.out, "");
    }
}
