/* The recursive strategy sets up a subgoal before moves 1, 3 and 5 of the seven, and pursues one
 * during move 2. The counts below follow from that. */
#include "tests/support/test.h"

#define TRIAL(number)                                                                              \
    "trial " number                                                                                \
    "\n\"plan\"\n@code: GOAL\n1 A C\n\"so\"\n2 A B\n\"plan\"\n@code: goal; READ\n1 C B\n"          \
    "\"yes\"\n3 A C\n\"plan\"\n@code: GOAL\n1 B A\n\"plan\"\n@code: GOAL\n2 B C\n1 A "             \
    "C\n\"done\"\n@code: GOAL\n"

static Outcome report_with(const char *codes) {
    test_write_file("p.txt", "simulated: yes\ndisks: 3\n" TRIAL("1") TRIAL("2"));
    return test_shell("(subtower import p.txt --db s.db && subtower fit --db s.db --model "
                      "goal-recursion) > log && "
                      "subtower report --db s.db --out r --resamples 0 %s && tail -n +2 "
                      "r/tables/think-aloud.csv | cut -d, -f2-10",
                      codes);
}

/* Of 12 moves with speech, 8 have the code, 6 the sign and 6 both. Among the 10 later moves, 6 have
 * the code and 4 the sign, so 2.4 would have both by chance, and the 2 first moves must. */
TEST(a_code_is_held_against_a_goal) {
    Outcome outcome = report_with("--code 'GOAL=goal:pyramid: move-disk 1'");
    ASSERT_CONTAINS(outcome.out, "GOAL,goal:pyramid: move-disk 1,12,8,6,6,0.83333333333333");
    ASSERT_CONTAINS(outcome.out, ",0.5666666666666");
    ASSERT_CONTAINS(test_read_file("r/report.md"), "agreed on 83.3% of them");
}

TEST(signs_may_be_columns_and_alternatives) {
    ASSERT_CONTAINS(report_with("--code 'READ=depth>2' --code 'READ=predicted=3AC'").out,
                    "READ,depth>2 or predicted=3AC,12,2,6,2,");
}

TEST(a_slip_in_a_code_or_a_sign_is_pointed_out) {
    ASSERT_CONTAINS(report_with("--code GAOL=goal:pyramid").err,
                    "No segment before a move has the code 'GAOL'");
    ASSERT_CONTAINS(report_with("--code GOAL=emit:load").err, "never shows the sign of 'GOAL'");
    Outcome outcome = report_with("--code GOAL=pyramid");
    ASSERT_INT(outcome.status, 2);
    ASSERT_CONTAINS(outcome.err, "write CODE=goal:TEXT");
}
