/* `subtower estimate` on models whose answers are known in closed form.
 *
 * With one disk there are two legal moves. Each trial here is one move from A, to the goal C or to
 * B, and in all 30 of the 40 go to the goal. So whatever a model calls it, it must find p = 3/4. */
#include "base/json_file.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdio.h>

#define ESTIMATE "subtower estimate --db s.db --model m.json "
#define APPLY                                                                                      \
    "sp {apply :i-support (state <s> ^operator.legal <m> ^io.output-link <out>)"                   \
    " --> (<out> ^move.legal <m>)}\n"
#define PROPOSE(name, test, preference)                                                            \
    "sp {" name                                                                                    \
    " (state <s> ^superstate nil ^io.input-link <in>) (<in> ^turn.legal <m> ^parameters <p>)" test \
    " --> (<s> ^operator <o> + " preference ") (<o> ^legal <m>)}\n"
#define TO_GOAL "(<m> ^to.name |C|) "
#define AWAY "(<m> ^to.name <> |C|) "
#define ODDS_MODEL                                                                                 \
    PROPOSE("home", TO_GOAL "(<p> ^x <x>)", "= <x>") PROPOSE("away", AWAY, "= 1") APPLY
#define NUMBER_X "\"x\": {\"type\": \"number\", \"default\": 1, \"min\": 0.01, \"max\": 50}"

static const double BITS = 0.8112781244591328; /* the entropy of 3/4 */

/* Four people go to the goal 6, 7, 8 and 9 times in 10. */
static void set_up(const char *parameters, const char *rules) {
    Text text = {0};
    text_add(&text, "subject,trial,move,start,goal,disk,from,to,time_ms,condition,simulated\n");
    for (int i = 0; i < 40; i++) {
        text_addf(&text, "p%d,%d,1,A,C,1,A,%c,%d,%c,true\n", i / 10, i % 10 + 1,
                  i % 10 < 6 + i / 10 ? 'C' : 'B', i % 2 ? 1000 : 4000, i < 20 ? 'a' : 'b');
    }
    test_write_file("s.csv", text.bytes);
    text_truncate(&text, 0);
    text_addf(&text,
              "{\"manifest\": 1, \"name\": \"m\", \"rules\": [\"m.soar\"], \"parameters\": {%s}}",
              parameters);
    test_write_file("m.json", text.bytes);
    test_write_file("m.soar", rules);
    text_free(&text);
    REQUIRE(test_shell("rm -f s.db; subtower import s.csv --db s.db").status == 0);
}

typedef struct {
    double values[4], bits, bits_error, held_out_bits;
    const char *text;
} Found;

static Found estimate(const char *options) {
    Outcome outcome = test_shell(ESTIMATE "--json %s", options);
    ASSERT_STRING(outcome.err, "");
    cJSON *json = cJSON_Parse(outcome.out);
    const cJSON *model = cJSON_GetArrayItem(json_file_member(json, "models"), 0);
    Found found = {.bits = cJSON_GetNumberValue(json_file_member(model, "bits_per_move")),
                   .bits_error = cJSON_GetNumberValue(json_file_member(model, "bits_per_move_se")),
                   .held_out_bits = cJSON_GetNumberValue(
                       json_file_member(json_file_member(model, "held_out"), "bits_per_move")),
                   .text = outcome.out};
    for (int i = 0; i < 4; i++) {
        found.values[i] = cJSON_GetNumberValue(json_file_member(
            cJSON_GetArrayItem(json_file_member(model, "parameters"), i), "value"));
    }
    cJSON_Delete(json);
    return found;
}

TEST(odds_are_found_from_the_tape_and_scored_on_unseen_people) {
    set_up(NUMBER_X, ODDS_MODEL);
    Found found = estimate("--folds 4");
    ASSERT_NEAR(found.values[0], 3, 1e-5);
    ASSERT_NEAR(found.bits, BITS, 1e-10);
    ASSERT_CONTAINS(found.text, "\"gradient\"");
    double bits = 0;
    for (int hits = 6; hits <= 9; hits++) {
        double p = (30.0 - hits) / 30;
        bits -= (hits * log2(p) + (10 - hits) * log2(1 - p)) / 40;
    }
    ASSERT_NEAR(found.held_out_bits, bits, 1e-6);
    found = estimate("--by condition");
    ASSERT_NEAR(found.values[0], 13.0 / 7, 1e-5);
    ASSERT_NEAR(found.values[1], 17.0 / 3, 1e-4);
}

TEST(a_test_that_always_holds_does_not_slow_a_model_down) {
    set_up(NUMBER_X, PROPOSE("home", TO_GOAL "(<p> ^x {<x> > 0})", "= <x>")
                         PROPOSE("away", AWAY, "= 1") APPLY);
    ASSERT_CONTAINS(estimate("").text, "\"gradient\"");
}

TEST(a_number_that_decides_which_rule_fires_is_searched_by_real_replays) {
    set_up(NUMBER_X, PROPOSE("low", TO_GOAL "(<p> ^x {<x> < 2})", "= <x>")
                         PROPOSE("high", TO_GOAL "(<p> ^x {<x> >= 2})", "= (+ 1 (/ <x> 2))")
                             PROPOSE("away", AWAY, "= 1") APPLY);
    Found found = estimate("");
    ASSERT_NEAR(found.values[0], 4, 0.02);
    ASSERT_NEAR(found.bits, BITS, 1e-5);
    ASSERT_CONTAINS(found.text, "the rules test or round what is computed from x");
}

/* The second move of each trial has odds of x if the first was the model's own, and else of 1. On
 * the tape, made at x < 1, the first move (to B) is its own; at the peak it is not. */
TEST(rules_that_read_their_own_move_get_the_answer_of_real_replays) {
    set_up("\"x\": {\"type\": \"number\", \"default\": 0.5, \"min\": 0.01, \"max\": 50}",
           PROPOSE("first", TO_GOAL "(<p> ^x <x>) (<in> ^turn.first true)", "= <x>")
               PROPOSE("own", TO_GOAL "(<p> ^x <x>) (<in> ^turn.last-move.own true)", "= <x>")
                   PROPOSE("other", TO_GOAL "(<in> ^turn.last-move.own false)", "= 1")
                       PROPOSE("away", AWAY, "= 1") APPLY);
    REQUIRE(test_shell("awk -F, -v OFS=, '{ print } $8 == \"B\" { $3 = 2; $7 = \"B\"; $8 = \"C\"; "
                       "print }' s.csv >t.csv && rm s.db && subtower import t.csv --db s.db")
                .status == 0);
    Found found = estimate("");
    ASSERT_NEAR(found.values[0], 3, 0.02);
    ASSERT_NEAR(found.bits, (40 * BITS + 10) / 50, 1e-5);
    ASSERT_CONTAINS(found.text, "\"differs\"");
}

TEST(integers_booleans_and_choices_are_searched_beside_numbers) {
    set_up("\"n\": {\"type\": \"integer\", \"default\": 1, \"min\": 1, \"max\": 5000},"
           "\"on\": {\"type\": \"boolean\", \"default\": false},"
           "\"way\": {\"type\": \"choice\", \"default\": \"one\", \"choices\": [\"one\", \"two\"]}",
           PROPOSE("home", TO_GOAL "(<p> ^n <n> ^on <on> ^way <way>)",
                   "= (ifeq <on> true (ifeq <way> two (/ <n> 111) 0.5) 0.4)")
               PROPOSE("away", AWAY, "= 1") APPLY);
    Found found = estimate("--free n,way --set on=true --set n=200");
    ASSERT_NEAR(found.values[0], 333, 0);
    ASSERT_CONTAINS(found.text, "\"two\"");
    ASSERT_NEAR(estimate("--free on,way --set n=333").bits, BITS, 1e-10);
}

TEST(a_move_without_a_chance_is_named_with_the_remedy_which_works) {
    set_up("", PROPOSE("home", TO_GOAL, "") APPLY);
    Outcome refused = test_shell(ESTIMATE "--free base-ms --of both");
    ASSERT_INT(refused.status, 1);
    ASSERT_CONTAINS(refused.err, "no chance to move 1 (1AB) in trial 7 of subject p0");
    ASSERT_CONTAINS(refused.err, "error-rate");
    Found found = estimate("--free base-ms,error-rate --of both --set ms-per-cycle=0");
    ASSERT_NEAR(found.values[0], 2000, 0.01);
    ASSERT_NEAR(found.values[1], 0.5, 1e-5);
    ASSERT_NEAR(estimate("--free base-ms --set error-rate=0.5").bits, BITS, 1e-10);
}

/* A lot among four operators that name no move decides it, so no probability is ever shown. */
TEST(chance_within_the_rules_is_sampled_within_its_standard_error) {
    set_up("", "sp {lots (state <s> ^superstate nil ^io.input-link.turn <t>) (<t> -^peg) --> (<s> "
               "^operator <a> + =, <b> + =, <c> + =, <d> + =)"
               " (<a> ^peg |C|) (<b> ^peg |C|) (<c> ^peg |C|) (<d> ^peg |B|)}\n"
               "sp {draw (state <s> ^operator.peg <peg> ^io.input-link.turn <t>) --> (<t> ^peg "
               "<peg>)}\n" PROPOSE("go", "(<in> ^turn.peg <peg>) (<m> ^to.name <peg>)", "") APPLY);
    double sum = 0;
    double squares = 0;
    double claimed = 0;
    enum { SEEDS = 24 };
    for (int seed = 1; seed <= SEEDS; seed++) {
        char options[64];
        snprintf(options, sizeof options, "--no-store --seed %d --set error-rate=0", seed);
        Found found = estimate(options);
        sum += found.bits - BITS;
        squares += (found.bits - BITS) * (found.bits - BITS);
        claimed += found.bits_error / SEEDS;
    }
    ASSERT_NEAR(sum / SEEDS, 0, 3 * claimed / sqrt(SEEDS));
    ASSERT_NEAR(sqrt(squares / SEEDS) / claimed, 1, 0.4);
}

TEST(bounds_flat_directions_and_trade_offs_are_told) {
    set_up("\"x\": {\"type\": \"number\", \"default\": 1, \"min\": 0.01, \"max\": 2},"
           "\"y\": {\"type\": \"number\", \"default\": 1, \"min\": 0.01, \"max\": 50},"
           "\"z\": {\"type\": \"number\", \"default\": 1, \"min\": 0.01, \"max\": 50},"
           "\"idle\": {\"type\": \"number\", \"default\": 1, \"min\": 0, \"max\": 9}",
           PROPOSE("home", TO_GOAL "(<p> ^x <x> ^y <y> ^z <z>)", "= (* <x> <y> <z>)")
               PROPOSE("away", AWAY, "= 1") APPLY);
    const char *text = test_shell(ESTIMATE "--free x,idle").out;
    ASSERT_CONTAINS(text, "x is at its upper bound, 2.");
    ASSERT_CONTAINS(text, "idle has no effect");
    text = test_shell(ESTIMATE "--free y,z").out;
    ASSERT_CONTAINS(text, "y and z trade off (r = -1.00)");
    ASSERT_CONTAINS(test_shell(ESTIMATE "--free w").err, "error-rate, base-ms");
}

TEST(threads_shards_and_going_on_change_nothing) {
    set_up(NUMBER_X, ODDS_MODEL);
    static const char *const LEVELS[] = {"group", "subject", "hierarchical"};
    for (size_t i = 0; i < COUNT_OF(LEVELS); i++) {
        Outcome outcome =
            test_shell("rm -f [123a].db; e() { " ESTIMATE "--json --folds 3 --level %s \"$@\"; }\n"
                       "e --jobs 1 >one && e --jobs 3 | cmp - one && for i in 1 2 3; do e --shard "
                       "$i/3 --out $i.db; done &&"
                       "subtower merge [123].db --out a.db && e --out a.db | cmp - one && e --out "
                       "2.db | cmp - one",
                       LEVELS[i]);
        ASSERT_INT(outcome.status, 0);
        ASSERT_CONTAINS(outcome.out, "4 of 4 fits");
    }
}

TEST(a_saved_model_is_fitted_run_and_simulated_with_its_estimates) {
    set_up("", PROPOSE("home", TO_GOAL, "") APPLY);
    REQUIRE(test_shell(
                "mkdir deep && sed 's,m.soar,../m.soar,' m.json >deep/m.json && subtower estimate "
                "--db s.db --model deep/m.json --free error-rate --save kept && rm m.soar")
                .status == 0);
    ASSERT_CONTAINS(test_shell("subtower fit --db s.db --model kept --moves -").out, ",0.75");
    ASSERT_CONTAINS(test_shell("cat kept/files/*/m.json").out, "data_sha256");
    ASSERT_INT(test_shell("subtower run kept --disks 1 && subtower simulate kept --disks 1").status,
               0);
}

TEST(another_store_is_scored_at_the_values_of_the_first) {
    set_up(NUMBER_X, ODDS_MODEL);
    REQUIRE(test_shell("grep -v '^p[123]' s.csv | subtower import - --db t.db").status == 0);
    cJSON *json = cJSON_Parse(estimate("--test t.db").text);
    const cJSON *test =
        json_file_member(cJSON_GetArrayItem(json_file_member(json, "models"), 0), "test");
    ASSERT_NEAR(cJSON_GetNumberValue(json_file_member(test, "log_likelihood")),
                6 * log(0.75) + 4 * log(0.25), 1e-5);
    cJSON_Delete(json);
}

TEST(a_copy_does_not_say_that_it_was_calibrated) {
    ASSERT_CONTAINS(test_shell("subtower model show adaptive").out, "Calibrated on");
    ASSERT_STRING(
        test_shell("subtower model copy adaptive mine && subtower model show mine | grep 1989").out,
        "After Ruiz & Newell (1989).\n");
}

TEST(stored_estimates_are_removed_on_request_and_with_their_subjects) {
    set_up(NUMBER_X, ODDS_MODEL);
    ASSERT_CONTAINS(test_shell(ESTIMATE "&& subtower remove --db s.db --estimate m").out,
                    "Removed 1 ");
    ASSERT_CONTAINS(
        test_shell(
            ESTIMATE
            "&& subtower remove --db s.db --subject p1 && subtower remove --db s.db --estimate all")
            .err,
        "no estimate");
}
