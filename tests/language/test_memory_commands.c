/* `smem`, `rl` and `wm activation`, and what `print` and `explain` show of them. */
#include "base/text.h"
#include "tests/language/support.h"

#include <stdlib.h>

#define CLOCK                                                                                      \
    "trace 0; sp {begin :o-support (state <s> ^superstate nil) --> (<s> ^turn 1)}\n"               \
    "sp {propose (state <s> ^turn <n>) --> (<s> ^operator <o>) (<o> ^name tick ^n <n>)}\n"         \
    "sp {next (state <s> ^operator.n <n>) --> (<s> ^turn <n> - (+ <n> 1))}\n"

TEST(objects_are_added_printed_queried_and_removed) {
    ASSERT_STRING(
        run_commands("smem --add {(<a> ^name fig ^seed.count 3 ^like @plum) (@2 ^name salt)}\n"
                     "smem --add {(@plum ^name plum ^name |a b| ^name plum)}\n"
                     "print -d 2 @1; smem --query {(<q> ^name <any>)} 2\n"
                     "smem --remove {(@plum ^name plum) (@1 ^seed) (@2)}; print @")
            .out,
        "(@1 ^name fig ^seed @3 ^like @4)\n(@3 ^count 3)\n(@4 ^name plum ^name |a b|)\n"
        "(@4 ^name plum ^name |a b|)\n(@2 ^name salt)\n"
        "(@1 ^name fig ^like @4)\n(@2)\n(@3 ^count 3)\n(@4 ^name |a b|)\n");
}

TEST(an_export_and_a_saved_agent_load_again_as_they_were) {
    const char *objects = "(@1 ^x 0.1 ^x 1 ^x |1| ^|a}b| |@2| ^to @7)\n(@3 ^big 1.0e+300)\n(@7)\n";
    char *commands =
        string_format("smem --add {%s}\nsmem --export all.soar; smem --export part.soar @1\n"
                      "smem -s base-incremental-threshes 4; rl -s learning-rate 0.125\n"
                      "wma -s forgetting on; save agent agent.soar",
                      objects);
    ASSERT_STRING(run_commands(commands).err, "");
    ASSERT_STRING(run_commands("source all.soar; print @").out,
                  run_commands("source agent.soar; print @").out);
    ASSERT_CONTAINS(run_commands("source all.soar; print @").out,
                    "^x 1 ^x |1| ^|a\\}b| |@2| ^to @7)\n(@3 ^big 1");
    ASSERT_LACKS(test_read_file("part.soar"), "@3");
    ASSERT_STRING(run_commands("source agent.soar; smem -g base-incremental-threshes; rl -g "
                               "learning-rate; wma -g forgetting")
                      .out,
                  "10 4\n0.125\non\n");
    free(commands);
}

TEST(a_mistake_has_its_place_and_cause) {
    static const char *const cases[][2] = {
        {"smem --add {(<a> ^b 1)\n (<c> ^d)}", "t.soar:2:7: this attribute needs a value"},
        {"smem --add {(<a> ^<b> 1)}", "expected a constant as the attribute"},
        {"smem --add {(fig ^b 1)}", "written as <name>, @12 or @name"},
        {"smem --add {(@0 ^b 1)}", "a number from 1 to"},
        {"smem --add {(<a> ^b 1}", "this ( is never closed"},
        {"smem --remove {(@4 ^b)}", "no stored object"},
        {"smem --query {(<a> ^b.c 1)}", "a cue is one variable"},
        {"print @9", "there is no stored object @9"},
        {"smem --set base-decy 1", "did you mean smem base-decay?"},
        {"smem --set base-decay nan", "must be a number of at least 0"},
        {"smem --set spreading-limit 1.5", "must be a whole number"},
        {"smem --set database file", "`smem --export` saves it"},
        {"rl --set learning-policy off-policy-gq-lambda", "must be sarsa or q-learning"},
        {"rl --set learning-rate 2", "at most 1"},
        {"rl --set learning", "write rl --set SETTING VALUE"},
        {"wma --set forgetting yes", "must be off, on, naive or bsearch"},
        {"smem --set spreading-wma-source on", "so it stays off"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ASSERT_CONTAINS(run_commands(cases[i][0]).err, cases[i][1]);
    }
}

/* The second query finds @1, accessed once a moment ago: ln(1 / 2) = -0.693, as Soar prints. */
TEST(explain_says_why_a_retrieval_won) {
    const char *out =
        run_commands(CLOCK
                     "smem -e; smem -s explain on; smem -s activation-mode base-level\n"
                     "smem -a {(@1 ^name fig ^kind fruit) (@2 ^name plum ^kind fruit)}\n"
                     "sp {one (state <s> ^turn 2 ^smem.command <c>) --> (<c> ^query.name fig)}\n"
                     "sp {any (state <s> ^turn 3 ^smem.command <c>) --> (<c> ^query.kind fruit "
                     "^neg-query.name lime)}\n"
                     "run 4; explain retrieval; print R3")
            .out;
    ASSERT_CONTAINS(
        out, "Cue: ^kind fruit, not ^name lime\n2 objects fit.\n  (@1 ^name fig ^kind fruit)\n"
             "      activation -0.693 = base -0.693 + spread 0.000 + noise 0.000\n"
             "  (@2 ^name plum ^kind fruit)\n      never used\n@1 won: its base level is higher.");
    ASSERT_CONTAINS(out, "^retrieved L4 (@1)");
}

/* One update from 0 by 0.3 (10 + 0.9 * 0 - 0). */
TEST(learned_values_are_shown_and_saved) {
    const char *out =
        run_commands(
            CLOCK
            "rl -s learning on; sp {value (state <s> ^operator <o> +) --> (<s> ^operator <o> = "
            "0)}\n"
            "sp {pay (state <s> ^reward-link <r>) --> (<r> ^reward.value 10)}\n"
            "run 3; print --rl; preferences; save agent learned.soar; excise --rl; print --all")
            .out;
    ASSERT_CONTAINS(out, "value  3 after 1 update\n");
    ASSERT_CONTAINS(out, "= 3  :I");
    ASSERT_CONTAINS(out, "next\npay\n");
    ASSERT_CONTAINS(test_read_file("learned.soar"), "(<s> ^operator <o> = 3.0");
}

TEST(values_that_run_away_halt_the_agent) {
    ASSERT_CONTAINS(
        run_commands(
            CLOCK "rl -s learning on; sp {value (state <s> ^operator <o> +) --> (<s> ^operator <o> "
                  "= 0)}\n"
                  "sp {pay (state <s> ^reward-link <r>) --> (<r> ^reward.value 1.0e308)}\nrun 50")
            .err,
        "no longer finite");
}
