/* The coupling of an agent to a task, tried with small models written here. */
#include "engine/agent/io.h"
#include "tests/models/support.h"

#include <math.h>
#include <string.h>

#define PROPOSE(conditions, preference)                                                            \
    "sp {propose (state <s> ^superstate nil ^io.input-link <in>) (<in> ^turn.legal "               \
    "<m>)" conditions " --> (<s> ^operator <o> + " preference ") (<o> ^name move ^legal <m>)}\n"
#define APPLY(more)                                                                                \
    "sp {apply :i-support (state <s> ^operator.legal <m> ^io.output-link <out>)\n"                 \
    " --> (<out> ^move <c>) (<c> ^legal <m> " more ")}\n"

static double probability_of(const Bench *bench, const char *text) {
    Move move;
    REQUIRE(task_parse_move(bench->task, NULL, text, &move, NULL));
    return deliberation_probability(&bench->thought, &move).value;
}

/* Follows a path such as "turn.last-move.own" from the input link; "" if it leads nowhere. */
static const char *shown(Bench *bench, const char *path) {
    Agent *agent = player_agent(bench->player);
    Symbol symbol = agent_input_link(agent);
    while (*path) {
        char *attribute = alloc_substring(path, strcspn(path, "."));
        symbol = agent_lookup(agent, symbol, attribute);
        path += strlen(attribute);
        path += *path == '.';
        free(attribute);
    }
    text_truncate(&bench->move, 0);
    if (symbol) {
        agent_write_symbol(agent, symbol, &bench->move);
    }
    return text_string(&bench->move);
}

TEST(the_link_shows_the_move_really_made_and_only_afterwards) {
    Bench bench = bench_open("pd", NULL, CHOOSE_LIKELIEST);
    bench_begin(&bench, "AAA", "CBC");
    ASSERT_STRING(bench_think(&bench), "1AB");
    ASSERT_STRING(shown(&bench, "turn.last-move"), "");
    bench_make(&bench, "1AC", 1250);
    ASSERT_STRING(shown(&bench, "turn.number"), "2");
    ASSERT_STRING(shown(&bench, "turn.last-move.own"), "false");
    ASSERT_STRING(shown(&bench, "turn.last-move.time-ms"), "1250.000000");
    ASSERT_STRING(shown(&bench, "turn.last-object.at.name"), "C");
    ASSERT_STRING(shown(&bench, "turn.last-object.came-from.name"), "A");
    ASSERT_STRING(shown(&bench, "turn.last-object.goal-on.name"), "3");
    ASSERT_STRING(shown(&bench, "turn.last-move.from.top.name"), "2");
    ASSERT_STRING(bench_think(&bench), "2AB");
    bench_close(&bench);
}

TEST(numeric_preferences_give_probabilities_and_the_likeliest_is_predicted) {
    Bench bench = bench_of_rules(PROPOSE("(<m> ^to.index <weight>)", "= <weight>") APPLY(""), "",
                                 CHOOSE_LIKELIEST);
    for (int trial = 0; trial < 20; trial++) {
        bench_begin(&bench, "AA", "CC");
        ASSERT_STRING(bench_think(&bench), "1AC");
        ASSERT_NEAR(probability_of(&bench, "1AB"), 1.0 / 3, 1e-12);
        ASSERT_NEAR(probability_of(&bench, "1AC"), 2.0 / 3, 1e-12);
    }
    bench_close(&bench);
}

TEST(a_free_run_samples_a_commands_options) {
    Bench bench = bench_of_rules(
        "sp {command (state <s> ^io <io>) (<io> ^input-link.turn <t> ^output-link <out>)\n"
        " --> (<out> ^move <c>)}\n"
        "sp {option (state <s> ^io <io>) (<io> ^input-link.turn.legal <m> ^output-link.move <c>)\n"
        " (<m> ^to.index <i>) --> (<c> ^option <p>) (<p> ^legal <m> ^weight (* <i> <i>))}",
        "", CHOOSE_SAMPLE);
    int to_c = 0;
    for (int trial = 0; trial < 1000; trial++) {
        bench_begin(&bench, "AA", "CC");
        to_c += strcmp(bench_think(&bench), "1AC") == 0;
    }
    ASSERT_NEAR(probability_of(&bench, "1AC"), 0.8, 1e-12);
    ASSERT_NEAR(to_c, 800, 4 * sqrt(1000 * 0.8 * 0.2));
    bench_close(&bench);
}

TEST(time_is_pace_times_base_cycles_and_costs) {
    Bench bench =
        bench_of_rules(PROPOSE("", "=") APPLY("^cost-ms 30 ^cost-ms 4.5 ^pace 2"),
                       ", \"timing\": {\"base_ms\": 700, \"ms_per_cycle\": 50}", CHOOSE_SAMPLE);
    bench_begin(&bench, "AA", "CC");
    bench_think(&bench);
    ASSERT_INT(bench.thought.cycles, 1);
    ASSERT_NEAR(bench.thought.predicted_ms, 2 * (700 + 50 + 34.5), 1e-9);
    ASSERT_STRING(bench.thought.rule, "propose");
    bench_close(&bench);
}

TEST(a_model_without_a_move_misses_and_goes_on) {
    static const struct {
        const char *keys;
        Ending ending;
    } cases[] = {{", \"cycle_cap\": 7", ENDED_AT_CAP}, {"", ENDED_STUCK}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Bench bench =
            bench_of_rules(PROPOSE("(<in> ^turn.number 5) (<m> ^to.name |C|)", "") APPLY(""),
                           cases[i].keys, CHOOSE_LIKELIEST);
        bench_begin(&bench, "AA", "CC");
        for (int move = 0; move < 4; move++) {
            ASSERT_STRING(bench_think(&bench), "");
            ASSERT_INT(bench.thought.ending, cases[i].ending);
            bench_make(&bench, move % 2 ? "1BA" : "1AB", NAN);
        }
        ASSERT_STRING(bench_think(&bench), "1AC");
        ASSERT_INT(bench.thought.cycles, 1);
        bench_close(&bench);
    }
}

TEST(a_halt_gives_up_one_trial_only) {
    Bench bench = bench_of_rules(
        PROPOSE("(<m> ^to.name |C|)", "")
            APPLY("") "sp {stop (state <s> ^io.input-link.problem.trial 1) --> (halt)}",
        "", CHOOSE_LIKELIEST);
    bench_begin(&bench, "AA", "CC");
    bench_think(&bench);
    ASSERT_INT(bench.thought.ending, ENDED_GIVING_UP);
    bench_make(&bench, "1AB", NAN);
    ASSERT_STRING(bench_think(&bench), "");
    bench_begin(&bench, "AA", "CC");
    ASSERT_STRING(bench_think(&bench), "1AC");
    bench_close(&bench);
}

TEST(an_illegal_command_is_counted_and_never_carried_out) {
    Bench bench = bench_of_rules(
        "sp {try (state <s> ^io <io>) (<io> ^input-link.problem.object <d> ^output-link <out>)\n"
        " (<d> ^size 2 ^goal <p>) --> (<out> ^move <c>) (<c> ^object <d> ^to <p>)}\n" PROPOSE(
            "(<s> ^io.output-link.move.status illegal) (<m> ^to.name |B|)", "") APPLY(""),
        "", CHOOSE_LIKELIEST);
    bench_begin(&bench, "AA", "CC");
    ASSERT_STRING(bench_think(&bench), "1AB");
    ASSERT_INT(bench.thought.illegal_attempts, 1);
    bench_close(&bench);
}

TEST(mistakes_in_rules_fail_with_their_place) {
    static const char *const cases[][2] = {
        {PROPOSE("", "=") APPLY("^cost-ms slow"), "needs a number of 0 or more"},
        {PROPOSE("", "=") APPLY("^option none"), "has an ^option without a move"},
        {PROPOSE("", "=") APPLY("^cost-ms (div 1 0)"), "apply"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Bench bench = bench_of_rules(cases[i][0], "", CHOOSE_SAMPLE);
        Error error;
        bench_begin(&bench, "AA", "CC");
        REQUIRE(!player_deliberate(bench.player, &bench.thought, &error));
        ASSERT_CONTAINS(error.message, cases[i][1]);
        ASSERT_STRING(error.file, "test.soar");
        bench_close(&bench);
    }
}

TEST(abilities_follow_the_protocols_position) {
    static const char *const cases[][2] = {
        {"\"from\": {\"after_moves\": 4}", "....++"},
        {"\"from\": {\"trial\": 1, \"move\": 3}, \"until\": {\"trial\": 2, \"move\": 2}", "..++.."},
        {"\"from\": {\"trial\": 2, \"state\": \"ba\"}", "....++"},
        {"\"until\": {\"state\": \"BC\"}", "++...."},
        {"\"when\": false", "......"},
    };
    static const char *const moves[] = {"1AB", "2AC", "1BC"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *keys = string_format(", \"abilities\": [{\"name\": \"x\", %s}]", cases[i][0]);
        Bench bench = bench_of_rules(APPLY(""), keys, CHOOSE_SAMPLE);
        char seen[7] = "";
        for (int move = 0; move < 6; move++) {
            if (move % 3 == 0) {
                bench_begin(&bench, "AA", "CC");
            }
            seen[move] = *shown(&bench, "ability") ? '+' : '.';
            bench_make(&bench, moves[move % 3], NAN);
        }
        ASSERT_STRING(seen, cases[i][1]);
        free(keys);
        bench_close(&bench);
    }
}

TEST(a_clone_taken_at_any_cycle_goes_on_as_its_original) {
    Bench bench = bench_open("ruiz-newell", NULL, CHOOSE_SAMPLE);
    bench_begin(&bench, "AAAA", "CABC");
    for (int cycle = 0; cycle < 80; cycle++) {
        Player *clone = player_clone(bench.player);
        Deliberation copied;
        Deliberation original;
        REQUIRE(player_step(bench.player, &original, NULL));
        REQUIRE(player_step(clone, &copied, NULL));
        ASSERT_INT(copied.ending, original.ending);
        ASSERT_INT(copied.cycles, original.cycles);
        ASSERT_INT(copied.chunks_learned, original.chunks_learned);
        CU_ASSERT_TRUE(move_equal(&copied.move, &original.move));
        player_free(bench.player);
        bench.player = clone;
        if (copied.ending == ENDED_WITH_MOVE) {
            REQUIRE(player_carry_out(clone, &copied.move, NAN, NULL));
        } else if (copied.ending != ENDED_NOT_YET) {
            bench_begin(&bench, "AAAA", "CABC");
        }
    }
    bench_close(&bench);
}

TEST(a_loop_is_stopped_unless_the_schedule_will_end_it) {
    const char *rules = PROPOSE("(<m> ^object.size 1 ^to.index < 2) (<in> -^ability)", "")
        APPLY("") "sp {finish (state <s> ^io.input-link <in>) (<in> ^ability ^turn.legal <m>) (<m> "
                  "^to.index 2)"
                  " --> (<s> ^operator <o>) (<o> ^legal <m>)}";
    Bench bench = bench_of_rules(rules, "", CHOOSE_SAMPLE);
    FreeTrial trial = bench_play(&bench, "A", "C");
    ASSERT_INT(trial.outcome, TRIAL_LOOPED);
    ASSERT_INT(trial.loop_length, 2);
    free_trial_free(&trial);
    bench_close(&bench);

    bench = bench_of_rules(rules, ", \"abilities\": [{\"name\": \"x\", \"from\": {\"move\": 90}}]",
                           CHOOSE_SAMPLE);
    trial = bench_play(&bench, "A", "C");
    ASSERT_INT(trial.outcome, TRIAL_SOLVED);
    ASSERT_INT(trial.moves.count, 90);
    free_trial_free(&trial);
    bench_close(&bench);
}

TEST(wandering_by_chance_is_no_loop) {
    Bench bench = bench_of_rules(PROPOSE("", "=") APPLY(""), "", CHOOSE_SAMPLE);
    for (int i = 0; i < 20; i++) {
        FreeTrial trial = bench_play(&bench, "AAA", "CCC");
        CU_ASSERT_NOT_EQUAL(trial.outcome, TRIAL_LOOPED);
        free_trial_free(&trial);
    }
    bench_close(&bench);
}
