#include "tests/support/test.h"

#include <string.h>

#define FIT "subtower fit --db s.db --model ruiz-newell "

static void import_three_subjects(void) {
    REQUIRE(test_shell("subtower simulate ruiz-newell --subjects 3 --disks 4 --trials 2 "
                       "--max-moves 15 | subtower import - --db s.db")
                .status == 0);
}

TEST(estimates_are_labelled_and_change_no_prediction) {
    import_three_subjects();
    Outcome table = test_shell(FIT "--estimate --moves with.csv");
    ASSERT_CONTAINS(table.out, "in-sample");
    ASSERT_CONTAINS(table.out, "noticing-onset");
    ASSERT_INT(test_shell(FIT "--moves without.csv && cmp with.csv without.csv").status, 0);

    Outcome one = test_shell(FIT "--estimate --json --jobs 1");
    ASSERT_CONTAINS(one.out, "\"profile\"");
    ASSERT_STRING(test_shell(FIT "--estimate --json --jobs 3").out, one.out);
}

TEST(the_report_compares_likelihoods_on_the_subjects_that_all_models_have) {
    import_three_subjects();
    REQUIRE(test_shell(FIT "--estimate && subtower fit --db s.db --model move-pattern,random "
                           "--estimate --subject simulated-01 --subject simulated-03 && "
                           "subtower report --db s.db --out r")
                .status == 0);
    Outcome summed =
        test_shell("awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == \"bic\") column = i } "
                   "/^simulated-0[13]/ { sum += $column } "
                   "END { printf \"ruiz-newell 2 %%.6f\\n\", sum }' "
                   "r/tables/estimates-ruiz-newell.csv");
    Outcome compared = test_shell("awk -F, 'NR > 1 { printf \"%%s %%d %%.6f\\n\", $1, $2, $5 }' "
                                  "r/tables/likelihoods.csv");
    ASSERT_CONTAINS(summed.out, "ruiz-newell 2 ");
    ASSERT_CONTAINS(compared.out, summed.out);
    ASSERT_CONTAINS(compared.out, "move-pattern 2 ");
    CU_ASSERT_PTR_NULL(strstr(compared.out, "random"));
}

/* The first model plans from its first move, and never notices anything. */
TEST(an_onset_is_found_only_where_something_changed) {
    static const char *const MODELS[] = {"goal-recursion", "ruiz-newell --set noticing-onset=40"};
    for (size_t i = 0; i < COUNT_OF(MODELS); i++) {
        Outcome report = test_shell(
            "rm -f s.db; subtower simulate %s --subjects 2 --disks 5 --trials 3 --max-moves 35 | "
            "subtower import - --db s.db && " FIT
            "--estimate && subtower report --db s.db --out r --resamples 0 && cat r/supplement.md",
            MODELS[i]);
        ASSERT_CONTAINS(report.out, i ? "for 2 of 2 subjects" : "for 0 of 2 subjects");
    }
}
