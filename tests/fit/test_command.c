#include "tests/fit/fixtures.h"

#include <cJSON.h>
#include <stdlib.h>
#include <string.h>

static Outcome fit(const char *arguments) {
    return test_shell("subtower fit --db study.db %s", arguments);
}

static const cJSON *first_of(const cJSON *object, const char *key) {
    return cJSON_GetArrayItem(cJSON_GetObjectItem(object, key), 0);
}

static double number(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(cJSON_GetObjectItem(object, key));
}

/* Subject p1 makes 14 optimal moves in 15, and p2 none in 4. */
TEST(json_has_the_study_its_subjects_and_their_trials) {
    set_up_study();
    cJSON *root = cJSON_Parse(fit("--model optimal,ruiz-newell --json").out);
    const cJSON *model = first_of(root, "models"), *subject = first_of(model, "subjects");
    const cJSON *trial = first_of(subject, "trials");
    REQUIRE(trial && model->next);
    ASSERT_STRING(cJSON_GetStringValue(cJSON_GetObjectItem(model, "name")), "optimal");
    CU_ASSERT(number(model, "moves") == 19 && number(model, "matched") == 14);
    CU_ASSERT(number(subject, "moves") == 15 && number(subject, "matched") == 14);
    CU_ASSERT(number(trial, "trial") == 1 && number(trial, "matched") == 7);
    CU_ASSERT(cJSON_IsTrue(cJSON_GetObjectItem(model, "simulated")));
    CU_ASSERT(cJSON_IsNull(cJSON_GetObjectItem(trial, "r")));
    CU_ASSERT(cJSON_IsNull(cJSON_GetObjectItem(trial, "p")));
    CU_ASSERT(cJSON_IsNull(cJSON_GetObjectItem(trial, "ci95")));
    CU_ASSERT(cJSON_IsString(cJSON_GetObjectItem(trial, "why")));
    CU_ASSERT(cJSON_IsNumber(cJSON_GetObjectItem(model->next, "r")));
    cJSON_Delete(root);
}

TEST(moves_has_a_row_for_each_model_and_observed_move) {
    set_up_study();
    const char *out = fit("--model optimal,random --moves - | cut -d, -f1-10").out;
    ASSERT_CONTAINS(out, "model,subject,trial,move,predicted,observed,matched,cycles,predicted_ms,"
                         "time_ms\noptimal,p1,1,1,1AC,1AC,1,,,5210\n");
    ASSERT_CONTAINS(out, "\noptimal,p1,2,1,1AC,1AB,0,,,4000\n");
    ASSERT_CONTAINS(out, "\noptimal,p1,2,4,1CB,1CB,1,,,\n");
    ASSERT_STRING(fit("--model optimal,random --moves - | grep -c ,p").out, "39\n");
}

/* no-repeat expects 5 + 5 + 3 of the 19 moves. */
TEST(the_table_labels_baselines_and_simulated_data) {
    set_up_study();
    const char *out = fit("--model no-repeat --by study").out;
    ASSERT_CONTAINS(out, "2 subjects, 3 trials, 19 moves (SIMULATED DATA)");
    ASSERT_CONTAINS(out, "no-repeat (baseline)  13.0/19");
    ASSERT_CONTAINS(out, "68.4");
    ASSERT_CONTAINS(fit("--model coin.json --set mood=silent").out,
                    "gave no move 19 times, within 20 cycles");
}

TEST(results_do_not_depend_on_threads_or_on_other_subjects) {
    set_up_study();
    const char *alone = fit("--model all,coin.json --json --moves a.csv --jobs 1").out;
    ASSERT_STRING(fit("--model all,coin.json --json --moves b.csv --jobs 5").out, alone);
    ASSERT_STRING(test_read_file("b.csv"), test_read_file("a.csv"));
    Outcome outcome = test_shell("grep -v ^p1 study.csv | subtower import - --db one.db >&2 && "
                                 "subtower fit --db one.db --model all,coin.json --moves - |"
                                 "grep -Ev '^(look-up|first-move),'");
    ASSERT_STRING(outcome.out, test_shell("grep -Ev ',p1,|^(look-up|first-move),' a.csv").out);
}

TEST(the_seed_moves_a_baselines_draws_but_not_its_score) {
    set_up_study();
    CU_ASSERT(strcmp(fit("--model random --moves -").out,
                     fit("--model random --moves - --seed 2").out) != 0);
    ASSERT_STRING(fit("--model random --seed 2").out, fit("--model random").out);
}

TEST(the_1989_count_adds_two_for_each_impasse_and_one_for_the_move) {
    set_up_study();
    const char *expected =
        fit("--model ruiz-newell --moves - | awk -F, 'NR > 1 {print $8 + 2 * $13 + 1}'").out;
    ASSERT_STRING(
        fit("--model ruiz-newell --cycles 1989 --moves - | awk -F, 'NR > 1 {print $8}'").out,
        expected);
    ASSERT_CONTAINS(fit("--model ruiz-newell --cycles 1989").out, "approximation");
}

TEST(estimates_are_labelled_in_sample_and_change_no_prediction) {
    set_up_study();
    ASSERT_CONTAINS(fit("--model ruiz-newell --estimate").out, "in-sample estimates");
    ASSERT_CONTAINS(fit("--model ruiz-newell --estimate --json").out,
                    "\"estimate\":{\"in_sample\":true");
    ASSERT_STRING(fit("--model ruiz-newell --estimate --moves -").out,
                  fit("--model ruiz-newell --moves -").out);
}

TEST(all_leaves_out_particular_people_and_models_of_other_tasks) {
    set_up_study();
    const char *out = fit("--model all --json").out;
    ASSERT_CONTAINS(out, "\"name\":\"ruiz-newell\"");
    ASSERT_CONTAINS(out, "\"name\":\"no-repeat\"");
    CU_ASSERT(!strstr(out, "\"name\":\"rn\""));

    test_write_file("london.csv", "subject,trial,move,start,goal,disk,from,to,time_ms,simulated\n"
                                  "q,1,1,12|3|,1|3|2,2,A,C,900,true\n");
    ASSERT_INT(test_shell("subtower import london.csv --db study.db").status, 0);
    Outcome outcome = fit("--model all");
    ASSERT_INT(outcome.status, 0);
    ASSERT_CONTAINS(outcome.err, "move-pattern");
    outcome = fit("--model move-pattern");
    ASSERT_INT(outcome.status, 1);
    ASSERT_CONTAINS(outcome.err, "subject q cannot be fitted");
    ASSERT_INT(fit("--model move-pattern --subject p1").status, 0);
}

TEST(a_users_model_cannot_pass_for_a_bundled_one) {
    set_up_study();
    Outcome outcome = test_shell("sed 's/\"coin\"/\"ruiz-newell\"/' coin.json > mine.json && "
                                 "subtower fit --db study.db --model mine.json --json");
    ASSERT_CONTAINS(outcome.out, "\"name\":\"mine.json\"");
}

TEST(a_subjects_name_stays_text) {
    set_up_study();
    Outcome outcome =
        test_shell("sed \"s/^p2/=1+'2/\" study.csv | subtower import - --db odd.db >&2 && "
                   "subtower fit --db odd.db --model random --moves -");
    ASSERT_CONTAINS(outcome.out, "\nrandom,'=1+'2,1,1,");
}

TEST(wrong_calls_say_what_is_valid) {
    static const struct {
        const char *arguments, *message;
    } CASES[] = {
        {"--model randon", "did you mean the baseline 'random'"},
        {"--model zzzzzz", "ruiz-newell"},
        {"--model random,", "a model's name is missing"},
        {"--model coin.json --set efort=1", "did you mean 'effort'"},
        {"--model coin.json --set effort=-1", "0 to 8000"},
        {"--model coin.json --set effort", "NAME=VALUE"},
        {"--model random --set effort=1", "random has none"},
        {"--model random --cycles 1990", "soar9 or 1989"},
        {"--model random --by move", "study, subject or trial"},
        {"--model random --json --moves -", "standard output"},
        {"--model random --moves ./study.db", "would overwrite the database"},
    };
    set_up_study();
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Outcome outcome = fit(CASES[i].arguments);
        ASSERT_INT(outcome.status, 2);
        ASSERT_CONTAINS(outcome.err, CASES[i].message);
    }
    ASSERT_CONTAINS(fit("--model random --subject p3").err, "p3");
}

static Outcome fit_emitting(const char *actions) {
    return test_shell("cp coin.soar plain.soar; echo 'sp {emit (state <s> ^io <io>)"
                      " (<io> ^output-link.move <m> ^input-link.parameters.effort <effort>)"
                      " --> (<m> ^emit <e>) (<e> %s)}' >> coin.soar;"
                      " subtower fit --db study.db --model optimal,coin.json --set effort=0.1"
                      " --moves m.csv >&2; mv plain.soar coin.soar; cut -d, -f1,24,25,28- m.csv",
                      actions);
}

TEST(moves_has_every_options_probability_and_what_rules_emit) {
    set_up_study();
    const char *out = fit_emitting("^load <effort>").out;
    ASSERT_CONTAINS(out, "model,cost_ms,pace,probabilities,utterance,load\n"
                         "optimal,,,\"{\"\"1AC\"\":1}\",,\n");
    ASSERT_CONTAINS(out, "\ncoin,0.1,1,\"{\"\"1A");
    ASSERT_CONTAINS(out, "\"\":0.5}\",,0.1\n");
    out = fit_emitting("^state |=a|").out;
    ASSERT_CONTAINS(out, ",emitted_state\n");
    ASSERT_CONTAINS(out, ",'=a\n");
    ASSERT_CONTAINS(fit_emitting("^load 1 ^load 2").err, "one string under each name");
}

/* By hand. On one disk, r first goes to C and q to B. So for p, moves of the closest kind were
 * taken 1 time in 2, and so were the others; the look-ups too leave the odds even. */
TEST(a_cross_validated_baseline_sees_the_others_and_nothing_of_its_subject) {
    const char *script =
        "printf 'subject,trial,move,start,goal,disk,from,to,time_ms\\nq,1,1,A,C,1,A,%s,1000\\n"
        "r,1,1,A,C,1,A,C,4000\\np,1,1,A,C,1,A,%s,%d\\n' | subtower import - --db s.db --replace "
        ">&2;"
        "subtower fit --db s.db --model look-up,first-move --subject p --moves - | cut -d, -f9,27-";
    const char *even = test_shell(script, "B", "C", 50).out;
    ASSERT_CONTAINS(even, "\n,1,\"{\"\"1AB\"\":0.5,\"\"1AC\"\":0.5}\"");
    ASSERT_NEAR(strtod(strstr(even, "}\",\n") + 4, NULL), 2000, 1);
    ASSERT_STRING(test_shell(script, "B", "B", 99999).out, even);
    /* Both go to C: 3/4 by kind, then (6 + 2)/10, then (6.4 + 2)/10. */
    ASSERT_NEAR(strtod(strstr(test_shell(script, "C", "B", 50).out, "1AC\"\":") + 6, NULL), 0.84,
                1e-12);
}

/* coin ties every legal move, so it must score just as the baseline random does. */
TEST(a_rule_models_ties_earn_their_expected_credit_and_bits) {
    set_up_study();
    cJSON *root = cJSON_Parse(fit("--model coin.json,random,optimal --json").out);
    const cJSON *coin = first_of(root, "models"), *chance = coin->next, *optimal = chance->next;
    ASSERT_NEAR(number(coin, "expected"), number(chance, "expected"), 1e-12);
    ASSERT_NEAR(number(coin, "bits_per_move"), number(chance, "bits_per_move"), 1e-12);
    CU_ASSERT(cJSON_IsNull(cJSON_GetObjectItem(optimal, "bits_per_move")));
    CU_ASSERT(number(optimal, "no_chance") == 5 && number(optimal, "bits_with_errors") > 0);
    cJSON_Delete(root);
}

TEST(moves_carries_the_protocols_further_columns_and_words) {
    test_write_file("in.csv",
                    "subject,trial,move,start,goal,disk,from,to,time_ms,phase,cycles,utterance\n"
                    "p,1,1,A,C,1,A,B,900,,7,hm\np,1,2,A,C,1,B,C,800,test,,\n");
    const char *out = test_shell("subtower import in.csv --db s.db >&2;"
                                 "subtower fit --db s.db --model optimal --moves - | cut -d, -f29-")
                          .out;
    ASSERT_STRING(out, "utterance,data_cycles,phase\nhm,7,\n,,test\n");
}

/* This coin is tossed among operators that name no move, so no probability shows. */
TEST(chance_deep_in_the_rules_earns_about_its_expected_credit) {
    set_up_study();
    test_shell(
        "sed -i 's/name move ^legal/name move ^toss/; s/operator.legal/operator.toss/' coin.soar");
    cJSON *root = cJSON_Parse(fit("--model coin.json,random --json --moves m.csv").out);
    const cJSON *coin = first_of(root, "models");
    ASSERT_NEAR(number(coin, "expected"), number(coin->next, "expected"),
                1.6); /* 2 SE, from 8 draws each */
    ASSERT_CONTAINS(test_read_file("m.csv"), ",0.375,0.375,");
    cJSON_Delete(root);
}
