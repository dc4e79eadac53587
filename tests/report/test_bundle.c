#include "tests/support/test.h"

#include <string.h>

#define PROLIFIC "5f1a2b3c4d5e6f7a8b9c0d1e"

static void set_up(void) {
    test_write_file(
        PROLIFIC ".csv",
        "subject,trial,move,start,goal,disk,from,to,time_ms,worker,mail,phase\n" PROLIFIC
        ",1,1,AA,CC,1,A,B,900," PROLIFIC ",a@example.org,train\n" PROLIFIC
        ",1,2,AA,CC,2,A,C,700,,,train\n"
        "other,1,1,AA,CC,1,A,C,800,,,train\nother,1,2,AA,CC,2,A,B,600,,,train\n");
    test_write_file(
        "d.json",
        "{\"design\": 1, \"move_limit\": {\"moves\": 2, \"where\": {\"phase\": \"train\"}}}");
    ASSERT_INT(
        test_shell("subtower import " PROLIFIC
                   ".csv --design d.json --citation \"The Lab's pilot\" --db s.db && subtower "
                   "model copy ruiz-newell mine && "
                   "subtower fit --db s.db --model mine,random --set noticing=false --seed 7 && rm "
                   "-r mine")
            .status,
        0);
}

TEST(a_bundle_makes_the_stores_tables_again_and_notices_other_numbers) {
    set_up();
    Outcome outcome = test_shell("subtower bundle --db s.db --out \"it's\" -- --resamples 0");
    ASSERT_INT(outcome.status, 0);
    ASSERT_CONTAINS(outcome.err, "1 subjects' names look like recruitment identifiers");
    ASSERT_CONTAINS(outcome.err, "the column 'mail' may identify people");
    ASSERT_CONTAINS(test_shell("sh \"it's/reproduce.sh\"").out, "are the same");
    outcome = test_shell(
        "sed -i s/,700,/,750,/ \"it's/protocols.csv\" && sh \"it's/reproduce.sh\" again");
    ASSERT_INT(outcome.status, 1);
    ASSERT_CONTAINS(outcome.out, "NOT the same");
}

TEST(renaming_and_dropping_leave_no_trace) {
    set_up();
    ASSERT_CONTAINS(test_shell("subtower bundle --db s.db --out b --drop phase").err,
                    "chooses trials by 'phase'");
    ASSERT_CONTAINS(test_shell("subtower bundle --db s.db --out b --drop male").err,
                    "no further column 'male'");
    Outcome outcome =
        test_shell("subtower bundle --db s.db --out b --rename --drop mail -- --resamples 0 "
                   "--example " PROLIFIC " --exclude move=" PROLIFIC ":1:2");
    ASSERT_INT(outcome.status, 0);
    CU_ASSERT_PTR_NULL(strstr(outcome.err, "warning"));
    ASSERT_STRING(test_shell("grep -rl -e " PROLIFIC " -e example.org b").out, "");
    ASSERT_CONTAINS(test_read_file("b/protocols.csv"), "subject-0002,1,1,");
    ASSERT_CONTAINS(outcome.err, "come from the renamed data");
    ASSERT_CONTAINS(test_read_file("b/README.md"), "    Data: The Lab's pilot\n");
}

TEST(an_old_name_that_would_remain_stops_the_bundle) {
    test_write_file("a.csv", "subject,trial,move,start,goal,disk,from,to,partner\n"
                             "p01,1,1,AA,CC,1,A,B,p02_left\np02,1,1,AA,CC,1,A,C,\n");
    Outcome outcome = test_shell("subtower import a.csv --db a.db && subtower fit --db a.db "
                                 "--model random && subtower bundle --db a.db --out left --rename");
    ASSERT_INT(outcome.status, 1);
    ASSERT_CONTAINS(outcome.err, "protocols.csv would still hold the name 'p02'");
    ASSERT_INT(test_shell("test -e left").status, 1);
}

TEST(bundled_models_their_namesakes_and_estimates_are_made_again) {
    Outcome outcome = test_shell(
        "subtower simulate ruiz-newell --subjects 2 --disks 3 >e.csv && "
        "subtower import e.csv --db e.db && subtower model copy ruiz-newell twin && "
        "mv twin/*.json twin/m.json && sed -i 's/\"name\": *\"twin\"/\"name\": \"ruiz-newell\"/' "
        "twin/m.json && "
        "subtower fit --db e.db --model ruiz-newell,twin/m.json --seed 5 && "
        "subtower estimate --db e.db --model ruiz-newell --free error-rate --starts 1 --seed 3 && "
        "subtower bundle --db e.db --out a,b -- --resamples 0 && sh a,b/reproduce.sh anew");
    ASSERT_CONTAINS(outcome.out, "are the same");
    ASSERT_CONTAINS(test_read_file("a,b/expected/predicted-times.csv"), "twin/m.json");
    ASSERT_CONTAINS(test_read_file("a,b/bundle.json"), "--free error-rate");
    ASSERT_INT(test_shell("test -s a,b/expected/estimate-1.csv").status, 0);
}
