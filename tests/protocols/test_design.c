#include "protocols/design/design.h"
#include "tests/support/test.h"

#include <string.h>

static const char PLAN[] =
    "{\"design\": 1, \"conditions\": [\"silent\", \"told\"], \"order\": \"shuffled\",\n"
    " \"problems\": [{\"size\": 3, \"repeat\": 2, \"block\": 1, \"columns\": {\"phase\": "
    "\"train\"}},\n"
    "  {\"start\": \"AAAA\"}, {\"size\": 5}, {\"start\": \"AA\", \"goal\": \"BA\"},\n"
    "  {\"size\": 6, \"block\": 3, \"where\": {\"condition\": \"told\"}}],\n"
    " \"move_limit\": [{\"moves\": 9, \"where\": {\"size\": [2, 6]}},\n"
    "  {\"over_optimum\": 2, \"where\": {\"Phase\": \"train\"}}, {\"times_optimum\": 2.2}],\n"
    " \"time_limit\": {\"seconds\": 1.5, \"where\": {\"trial\": 1}},\n"
    " \"feedback\": {\"kind\": \"progress\", \"where\": {\"condition\": \"told\", \"phase\": "
    "\"train\"}}}";

TEST(participants_get_their_conditions_problems_and_terms) {
    static const size_t LIMIT_BY_DISKS[] = {[2] = 9, [3] = 9, [4] = 33, [5] = 69, [6] = 9};
    StudyDesign *design = study_design_parse("dir/plan.design.json", PLAN, NULL);
    REQUIRE(design);
    ASSERT_STRING(design->name, "plan");
    int third_trials[7] = {0};
    for (size_t p = 0; p < 300; p++) {
        Protocol protocol = protocol_start("p", true);
        REQUIRE(study_design_lay_out(design, p, 1, &protocol, NULL));
        REQUIRE(protocol.trials.count == 5 + p % 2);
        for (size_t t = 0; t < protocol.trials.count; t++) {
            const Trial *trial = &protocol.trials.items[t];
            ASSERT_STRING(trial_field(trial, "condition"), p % 2 ? "told" : "silent");
            ASSERT_INT(trial->start.object_count == 3, t < 2);
            ASSERT_INT(trial->move_limit, LIMIT_BY_DISKS[trial->start.object_count]);
            ASSERT_NEAR(trial->time_limit_ms, t == 0 ? 1500 : 0, 0);
            ASSERT_INT(trial->progress_feedback, p % 2 && t < 2);
        }
        third_trials[protocol.trials.items[2].start.object_count]++;
        protocol_free(&protocol);
    }
    ASSERT_NEAR(third_trials[2], 100, 25);
    ASSERT_NEAR(third_trials[4], 100, 25);
    ASSERT_NEAR(third_trials[5], 100, 25);
    study_design_free(design);
}

TEST(mistakes_are_named_with_their_line) {
    static const char *const CASES[][2] = {
        {"\"move_limt\": {}", "move_limit"},
        {"\"move_limit\": 20", "object"},
        {"\"move_limit\": {}", "times_optimum"},
        {"\"move_limit\": {\"times_optimum\": 0.5}", "from 1"},
        {"\"move_limit\": [{\"moves\": 5}, {\"moves\": 6}]", "never apply"},
        {"\"time_limit\": {\"seconds\": -1}", "seconds"},
        {"\"feedback\": {\"kind\": \"praise\"}", "progress"},
        {"\"feedback\": {\"kind\": \"none\", \"where\": {\"a\": []}}", "must list"},
        {"\"feedback\": {\"kind\": \"none\", \"where\": {\"a\": null}}", "a text or a number"},
        {"\"conditions\": [\"a\", \"a\"]", "twice"},
        {"\"conditions\": [\"a\"], \"problems\": [{\"where\": {\"condition\": \"b\"}}]",
         "not among"},
        {"\"problems\": [{\"where\": {\"age\": 3}}]", "conditions"},
        {"\"problems\": [{\"start\": \"AAD\"}]", "D"},
        {"\"problems\": [{\"start\": \"AA\", \"goal\": \"AA\"}]", "at its goal"},
        {"\"problems\": [{\"columns\": {\"trial\": 1}}]", "cannot name"},
        {"\"problems\": [{\"repeat\": 10000}, {}]", "at most"},
        {"\"task\": \"chess\"", "chess"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char *text = string_format("{\"design\": 1,\n%s}", CASES[i][0]);
        Error error = {0};
        CU_ASSERT_PTR_NULL(study_design_parse("d.json", text, &error));
        ASSERT_CONTAINS(error.message, CASES[i][1]);
        ASSERT_INT(error.line, 2);
        free(text);
    }
}

static double multiple_of(size_t third_unsolved, size_t solved) {
    LimitSigns signs = {0};
    limit_signs_add(&signs, 11, 7, false);
    limit_signs_add(&signs, 23, 15, false);
    limit_signs_add(&signs, third_unsolved, 12, false);
    limit_signs_add(&signs, solved, 12, true);
    return limit_signs_multiple(&signs);
}

TEST(a_limit_shows_only_if_every_trial_agrees) {
    ASSERT_NEAR(multiple_of(18, 18), 1.5, 0);
    ASSERT_NEAR(multiple_of(17, 12), 0, 0);
    ASSERT_NEAR(multiple_of(18, 20), 0, 0);
}

/* Three people are stopped after two moves of a one-move problem. */
static void write_study(void) {
    test_write_file("s.csv", "subject,trial,move,start,goal,disk,from,to,phase\n"
                             "a,1,1,A,C,1,A,B,train\na,1,2,A,C,1,B,A,train\n"
                             "a,2,1,A,C,1,A,C,test\n"
                             "b,1,1,A,C,1,A,B,train\nb,1,2,A,C,1,B,A,train\n"
                             "c,1,1,A,C,1,A,B,train\nc,1,2,A,C,1,B,A,train\n");
    test_write_file("d.json",
                    "{\"design\": 1, \"move_limit\": {\"times_optimum\": 2},\n"
                    "\"feedback\": {\"kind\": \"progress\", \"where\": {\"phase\": \"test\"}}}");
    test_write_file("empty.json", "{\"design\": 1}");
}

TEST(a_design_can_come_later_and_makes_fits_stale_only_if_it_changes_terms) {
    write_study();
    ASSERT_CONTAINS(test_shell("subtower import s.csv --db s.db").err,
                    "3 unsolved trials without a declared limit end at 2 times");
    ASSERT_INT(test_shell("subtower fit --db s.db --model random").status, 0);
    CU_ASSERT_PTR_NULL(
        strstr(test_shell("subtower import --design empty.json --db s.db").out, "stale"));
    Outcome outcome = test_shell("subtower import --design d.json --db s.db");
    ASSERT_CONTAINS(outcome.out, "4 with a move limit, 0 with a time limit, 1 with feedback");
    ASSERT_CONTAINS(outcome.out, "3 subjects are stale");
    ASSERT_STRING(outcome.err, "");
    ASSERT_CONTAINS(test_shell("subtower list --db s.db --subject a").out, "progress");
    CU_ASSERT_PTR_NULL(
        strstr(test_shell("subtower import --design empty.json --db s.db").out, "stale"));
    ASSERT_INT(test_shell("subtower check --db s.db").status, 0);
}

TEST(a_design_survives_export_and_replacement) {
    write_study();
    test_write_file("more.csv", "subject,trial,move,start,goal,disk,from,to\na,3,1,A,C,1,A,C\n");
    ASSERT_INT(test_shell("subtower import s.csv --design d.json --db s.db").status, 0);
    ASSERT_CONTAINS(test_shell("subtower import s.csv --replace --name n --db s.db").out,
                    "1 with feedback");
    ASSERT_CONTAINS(test_shell("subtower import more.csv --db s.db").err, "1 of these have none");
    ASSERT_CONTAINS(test_shell("subtower export --db s.db").err, "leaves out the design");
    const char *original =
        test_shell(
            "subtower list --db s.db --subject a --json | sed -n '/designs/,$p' | grep -v dataset")
            .out;
    ASSERT_CONTAINS(original, "progress");
    static const char *const FORMS[] = {"--full", "--json"};
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        ASSERT_INT(
            test_shell("subtower export --db s.db %s | subtower import - --db %zu.db", FORMS[i], i)
                .status,
            0);
        ASSERT_STRING(test_shell("subtower list --db %zu.db --subject a --json | sed -n "
                                 "'/designs/,$p' | grep -v dataset",
                                 i)
                          .out,
                      original);
    }
    ASSERT_CONTAINS(test_shell("subtower export --db s.db --design e.json --out e.csv && "
                               "subtower import e.csv --design e.json --db e.db")
                        .out,
                    "5 with a move limit");
}

TEST(import_says_where_data_and_design_disagree) {
    write_study();
    test_write_file("d.json",
                    "{\"design\": 1,\n\"move_limit\": {\"moves\": 1, \"where\": {\"stage\": 1}}}");
    Outcome outcome = test_shell("subtower import s.csv --design d.json --db s.db");
    ASSERT_INT(outcome.status, 1);
    ASSERT_CONTAINS(outcome.err, "d.json:2: no trial has a column 'stage'");
    test_write_file(
        "d.json", "{\"design\": 1, \"problems\": [{\"size\": 2}],\n"
                  "\"move_limit\": {\"moves\": 1, \"where\": {\"phase\": [\"train\", \"tset\"]}}}");
    outcome = test_shell("subtower import s.csv --design d.json --db s.db");
    ASSERT_INT(outcome.status, 0);
    ASSERT_CONTAINS(outcome.err, "no trial has 'tset' as its phase");
    ASSERT_CONTAINS(outcome.err, "3 of 4 trials went on past the design's move limit");
    ASSERT_CONTAINS(outcome.err, "4 of 4 trials had a problem that the design does not list");
}
