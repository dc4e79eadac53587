/* simulate --db, the report's checks and recover, on people simulated from three-habits. */
#include "tests/support/test.h"

#include <cJSON.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HABITS " '" SOURCE_ROOT "/examples/three-habits' "

static Outcome succeeding(Outcome outcome) {
    ASSERT_STRING(outcome.status ? outcome.err : "", "");
    return outcome;
}

/* Twelve people, half of whom seldom move the same disk twice, are stopped after 14 moves. */
static void set_up(void) {
    test_write_file("design.json", "{\"design\": 1, \"move_limit\": {\"times_optimum\": 2}}");
    succeeding(test_shell(
        "subtower simulate" HABITS "--subjects 12 --trials 5 --max-moves 14 --slip-rate 0"
        " --vary again=0.02,1 | awk '{ print $0 (NR == 1 ? \",phase,gaze\" : \",test,\" NR) }'"
        " | subtower import - --db s.db --design design.json"));
}

static double number(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(cJSON_GetObjectItem(object, key));
}

static const cJSON *row(const cJSON *root, const char *key, int index) {
    return cJSON_GetArrayItem(cJSON_GetObjectItem(root, key), index);
}

TEST(a_model_takes_each_subjects_place_under_their_design) {
    set_up();
    const char *csv =
        succeeding(test_shell("subtower simulate" HABITS "--db s.db --replications 2 --jobs 1"))
            .out;
    ASSERT_CONTAINS(
        csv, ",time_ms,condition,phase,source_subject,replication,dataset.design,simulated\n");
    ASSERT_CONTAINS(csv, ",again=1,test,simulated-12,2,,true\n");
    ASSERT_STRING(test_shell("subtower simulate" HABITS "--db s.db --replications 2 --jobs 3").out,
                  csv);
    test_write_file("out.csv", csv);
    ASSERT_STRING(test_shell("cut -d, -f3 out.csv | sort -n | tail -1").out, "14\n");
    ASSERT_CONTAINS(succeeding(test_shell("subtower import out.csv --db again.db")).out,
                    "120 with a move limit");
    /* Without slips, the paper's model needs seven moves each time. */
    ASSERT_STRING(test_shell("subtower simulate goal-recursion --db s.db | tail -n +2 | wc -l").out,
                  "420\n");
    ASSERT_INT(test_shell("subtower simulate genop --db s.db --disks 4").status, 2);
}

/* How often the simulated subjects of one condition move the same disk again. */
static double repeats(const char *options, const char *condition) {
    return strtod(
        succeeding(
            test_shell("subtower simulate" HABITS
                       "--db s.db --replications 3 %s > out.csv && LC_ALL=C awk -F, "
                       "'$10 == \"again=%s\" && $3 > 1 { n++; k += $6 == last } { last = $6 }"
                       " END { print k / n }' out.csv",
                       options, condition))
            .out,
        NULL);
}

TEST(the_values_may_be_the_groups_the_persons_or_the_populations) {
    set_up();
    ASSERT_CONTAINS(test_shell("subtower simulate" HABITS "--db s.db --parameters person").err,
                    "--level subject");
    succeeding(test_shell("subtower estimate --db s.db --model" HABITS
                          "--free again --level hierarchical"));
    CU_ASSERT(repeats("--parameters person", "0.02") < 0.15 &&
              repeats("--parameters person", "1") > 0.5);
    ASSERT_NEAR(repeats("--parameters group", "0.02"), repeats("--parameters group", "1"), 0.07);
    CU_ASSERT(repeats("--parameters population", "0.02") > 0.15);
    CU_ASSERT(repeats("--parameters person --set again=100", "0.02") > 0.9);
    succeeding(
        test_shell("subtower estimate --db s.db --model" HABITS "--free again --by condition"));
    CU_ASSERT(repeats("--parameters group", "0.02") < 0.15 &&
              repeats("--parameters group", "1") > 0.5);
}

TEST(the_report_says_where_a_model_fails_by_itself) {
    set_up();
    succeeding(test_shell(
        "cp -r" HABITS "mine && subtower fit --db s.db --model mine,goal-recursion && rm -r mine"));
    const char *report =
        "subtower report --db s.db --out r --resamples 0 --model %s && tr '\\n' ' ' < r/report.md";
    const char *text = succeeding(test_shell(report, "goal-recursion,three-habits")).out;
    ASSERT_CONTAINS(text, "found too many optimal solutions (100% against the subjects’");
    text = succeeding(test_shell(report, "three-habits,goal-recursion")).out;
    ASSERT_CONTAINS(text, "by itself, 17 times, under the study’s design");
    ASSERT_CONTAINS(text, "solved 60 of 60 (too many), and 60 optimally (too many)");
    CU_ASSERT_PTR_NULL(strstr(text, "too many optimal"));
}

TEST(recovery_finds_parameters_and_tells_models_apart) {
    set_up();
    const char *command =
        "subtower recover --db s.db --model" HABITS "--model move-pattern --spread 1 --json"
        " --replications 1 --starts 1 --jobs %d";
    const char *json = succeeding(test_shell(command, 1)).out;
    ASSERT_STRING(test_shell(command, 3).out, json);
    cJSON *root = cJSON_Parse(json);
    const cJSON *again = row(root, "parameters", 0);
    ASSERT_STRING(cJSON_GetStringValue(cJSON_GetObjectItem(again, "name")), "again");
    CU_ASSERT(number(again, "r") > 0.7 && number(again, "r") < 0.999 && number(again, "n") == 12);
    CU_ASSERT(number(row(root, "confusion", 0), "share") > 0.6 &&
              number(row(root, "confusion", 3), "share") > 0.6);
    ASSERT_NEAR(number(row(root, "confusion", 0), "share") +
                    number(row(root, "confusion", 1), "share"),
                1, 1e-12);
    cJSON_Delete(root);
}

TEST(a_study_can_be_planned_from_a_design_alone) {
    test_write_file(
        "plan.json",
        "{\"design\": 1, \"problems\": [{\"start\": \"AAA\", \"goal\": \"CCC\", \"repeat\": 2}]}");
    const char *command =
        "subtower recover --design plan.json --model" HABITS "--free again --starts 1 --json"
        " --people 10 --replications 1 --studies 10 --difference %s";
    cJSON *large = cJSON_Parse(succeeding(test_shell(command, "again=0.1,2")).out);
    cJSON *none = cJSON_Parse(succeeding(test_shell(command, "again=0")).out);
    CU_ASSERT(number(row(large, "power", 0), "power") >= 0.9 &&
              number(row(none, "power", 0), "power") <= 0.2);
    ASSERT_INT(test_shell(command, "home=1,2").status, 2);
    ASSERT_INT(test_shell(command, "again=1,2000").status, 2);
    cJSON_Delete(large);
    cJSON_Delete(none);
}
