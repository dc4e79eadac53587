/* The rules that are named for an option are those that made its case, and no others. */
#include "tests/models/support.h"

#define LINK "sp {link (state <s> ^superstate nil ^io.input-link <in>) --> (<s> ^link <in>)}\n"
#define PROPOSE(preference)                                                                        \
    "sp {propose (state <s> ^link.turn.legal <m>)\n"                                               \
    " --> (<s> ^operator <o> + " preference ") (<o> ^name move ^legal <m>)}\n"
#define APPLY                                                                                      \
    "sp {apply :i-support (state <s> ^operator.legal <m> ^io.output-link <out>)\n"                 \
    " --> (<out> ^move.legal <m>)}\n"
#define LIKE_C                                                                                     \
    "sp {like-c (state <s> ^link.problem.place <p>) (<p> ^name C) --> (<s> ^liked <p>)}\n"

static void assert_reasons(const char *rules, const char *of_1ab, const char *of_1ac) {
    Bench bench = bench_of_rules(rules, "", CHOOSE_LIKELIEST);
    bench_begin(&bench, "AAA", "CCC");
    ASSERT_STRING(bench_think(&bench), "1AC");
    ASSERT_CONTAINS(bench.thought.reasons, of_1ab);
    ASSERT_CONTAINS(bench.thought.reasons, of_1ac);
    bench_close(&bench);
}

TEST(a_weight_is_traced_to_what_it_rests_on_without_what_all_options_share) {
    assert_reasons(LINK PROPOSE("= 1") APPLY LIKE_C
                   "sp {idle (state <s> ^link) --> (<s> ^idle true)}\n"
                   "sp {pull (state <s> ^operator <o> + ^liked <p>) (<o> ^legal.to <p>)\n"
                   " --> (<s> ^operator <o> = 5)}\n",
                   "\"1AB\":[]", "\"1AC\":[\"pull\",\"like-c\"]");
}

TEST(a_rejection_in_a_subgoal_is_traced_through_its_result) {
    assert_reasons(
        LINK PROPOSE("") APPLY
        "sp {doubt (state <s> ^impasse tie ^item <o>) (<o> ^legal.to.name B)\n"
        " --> (<s> ^doubted <o>)}\n"
        "sp {veto (state <s> ^doubted <o> ^superstate <ss>) --> (<ss> ^operator <o> -)}\n",
        "\"1AB\":[\"veto (rejected)\",\"doubt\"]", "\"1AC\":[]");
}

TEST(the_options_of_a_command_are_traced_too) {
    assert_reasons(
        LINK LIKE_C
        "sp {command (state <s> ^link.turn ^io.output-link <out>) --> (<out> ^move <c>)}\n"
        "sp {keen (state <s> ^link.turn.legal <m> ^liked <p> ^io.output-link.move <c>)\n"
        " (<m> ^to <p>) --> (<c> ^option <x>) (<x> ^legal <m> ^weight 3)}\n"
        "sp {cool (state <s> ^link.turn.legal <m> ^io.output-link.move <c>)\n"
        " (<m> ^to.name B) --> (<c> ^option <x>) (<x> ^legal <m> ^weight 1)}\n",
        "\"1AB\":[\"cool\"]", "\"1AC\":[\"keen\",\"like-c\"]");
}
