/* Soar's commands. Where Soar has the same output, the expected text is Soar 9.6.3's. */
#include "engine/agent/productions.h"
#include "engine/commands/interpreter.h"
#include "tests/language/support.h"

/* Selects go, gets an impasse, and returns a result from it in decision 2. */
#define AGENT                                                                                      \
    "sp {propose (state <s> ^superstate nil -^done) -->\n"                                         \
    "  (<s> ^operator <o> + =, <p> + <) (<o> ^name go ^arg.x 1) (<p> ^name other)}\n"              \
    "sp {return (state <s> ^superstate <t> -^busy) (<t> ^operator.name go) --> (<t> ^done yes)}\n"
#define QUIET AGENT "trace 0\n"

TEST(the_trace_is_shaped_like_soars) {
    ASSERT_STRING(run_commands(AGENT "chunk always; run 3").out,
                  "     1:    O: O1 (go)\n"
                  "     2:    ==>S: S2 (operator no-change)\n"
                  "     3:    ==>S: S3 (state no-change)\n"
                  "--> 3 decision cycles executed. 2 rules fired. 1 new rule learned.\n");
    const char *out = run_commands(AGENT "watch 5 -L 2; learn --on; d 3").out;
    ASSERT_CONTAINS(out, "--- Propose Phase ---\nFiring propose\n");
    ASSERT_CONTAINS(out, "+ (S1 ^operator P1 <) (propose)\n");
    ASSERT_CONTAINS(out, ": O1 ^name go)\n");
    ASSERT_CONTAINS(out, "Learning new rule chunk*return");
    ASSERT_CONTAINS(out, "Retracting propose\n");
    ASSERT_STRING(run_commands(QUIET "pwatch return; run 3").out,
                  "Firing return\nRetracting return\n");
    out = run_commands(QUIET "wm watch -a -t adds * x *; run 3").out;
    ASSERT_CONTAINS(out, ": A1 ^x 1)\n");
    ASSERT_LACKS(out, "O1");
    ASSERT_LACKS(out, "<=WM");
}

TEST(print_shows_objects_patterns_and_the_stack) {
    ASSERT_STRING(run_commands(QUIET "run 1; print -d 2 o1").out,
                  "(O1 ^arg A1 ^name go)\n  (A1 ^x 1)\n");
    ASSERT_STRING(run_commands(QUIET "run 1; p --tree -d 2 <o>").out,
                  "(O1 ^arg A1)\n  (A1 ^x 1)\n(O1 ^name go)\n");
    ASSERT_STRING(run_commands(QUIET "run 1; p -e (* ^name go)").out, "(O1 ^name go)\n");
    ASSERT_STRING(run_commands(QUIET "wmes {(* ^superstate nil)}").out,
                  "(2: S1 ^superstate nil)\n");
    ASSERT_STRING(
        run_commands(QUIET "run 2; ps").out,
        "      : ==>S: S1\n      :    O: O1 (go)\n      :    ==>S: S2 (operator no-change)\n");
    ASSERT_STRING(run_commands(QUIET "print --user").out, "propose\nreturn\n");
    ASSERT_CONTAINS(run_commands(QUIET "print retrun").err, "did you mean return?");
    ASSERT_CONTAINS(run_commands(QUIET "print x9").err, "there is no identifier x9");
}

TEST(stats_count_what_soar_counts) {
    const char *out = run_commands(QUIET "chunk always; run 3; stats").out;
    ASSERT_CONTAINS(out, "3 productions (0 default, 2 user, 1 chunks)\n   + 0 justifications\n");
    ASSERT_CONTAINS(out, "3 decisions\n4 elaboration cycles\n2 production firings\n");
    ASSERT_CONTAINS(out, "70 wme changes (49 additions, 21 removals)\nWM size: 28 current");
}

TEST(exploration_is_reduced_once_in_each_cycle) {
    ASSERT_STRING(run_commands(QUIET "soar stop-phase input\n"
                                     "decide indifferent-selection --epsilon 0.5\n"
                                     "decide indifferent-selection -p epsilon linear\n"
                                     "decide indifferent-selection -r epsilon linear 0.1\n"
                                     "decide indifferent-selection -r temperature exponential 0.5\n"
                                     "decide indifferent-selection --auto-reduce on; run 3\n"
                                     "decide indifferent-selection --epsilon\n"
                                     "decide indifferent-selection --temperature")
                      .out,
                  "0.200000\n3.125000\n");
}

TEST(preferences_show_the_support_of_an_object) {
    const char *out = run_commands(QUIET "run 1; preferences o1 --names").out;
    ASSERT_CONTAINS(out, "S1 ^operator O1 +)\n  O1 (go) +  :I ^arg A1\n    From propose\n");
    ASSERT_CONTAINS(run_commands(QUIET "run 1; preferences o1 --object").out, "(O1 ^arg A1)  :I");
}

TEST(preferences_name_their_rules_and_probabilities) {
    const char *out = run_commands(QUIET "run 1; pref s1 operator --names").out;
    ASSERT_CONTAINS(out, "worsts:\n  P1 (other) <  :I\n    From propose\n");
    ASSERT_CONTAINS(out, "selection probabilities:\n  O1 (go) = 0 (100.00%) ^arg A1\n");
    ASSERT_STRING(run_commands(QUIET "run -p 2; predict").out, "O1 (go)\n");
    ASSERT_CONTAINS(run_commands(QUIET "run -p 2; select p1; run 1").err, "P1 was not selected");
#define THREE                                                                                      \
    "sp {a (state <s> ^type state) --> (<s> ^operator <a> + =, <b> + =, <c> + =)}; run -p 2;"
    ASSERT_CONTAINS(run_commands(THREE "select a1; run 1").out, "O: A1");
    ASSERT_CONTAINS(run_commands(THREE "select b1; run 1").out, "O: B1");
}

TEST(stop_ends_a_run_where_soar_ends_it) {
    ASSERT_CONTAINS(run_commands("sp {a (state <s> ^superstate nil) --> (cmd stop-soar)}; run").out,
                    "--> 2 decision cycles");
    ASSERT_CONTAINS(
        run_commands("sp {a (state <s> ^superstate nil) --> (cmd stop-soar)}; run 1").out,
        "--> 1 decision cycle ");
    ASSERT_CONTAINS(
        run_commands("sp {a (state <s> ^superstate.superstate nil) --> (cmd stop)}; run").out,
        "--> 2 decision cycles");
}

TEST(matches_marks_the_condition_that_fails) {
    const char *out = run_commands(QUIET "sp {x (state <s> ^operator <o>) (<o> ^name stop) -->}\n"
                                         "run 1; matches x")
                          .out;
    ASSERT_CONTAINS(
        out, "   1 (state <s> ^operator <o>)\n>>>> (<o> ^name stop)\n\n0 complete matches.\n");
    ASSERT_CONTAINS(out, "O1 ^name go)");
    ASSERT_CONTAINS(run_commands(QUIET "run 2; matches").out, "I Assertions:\n  return [S2]\n");
}

TEST(production_finds_counts_and_excises) {
    ASSERT_STRING(run_commands(QUIET "production find (<x> ^operator.name *)").out, "return\n");
    ASSERT_STRING(
        run_commands(QUIET "production-find -r (<x> ^operator <y>) (<y> ^name other)").out,
        "propose\n");
    ASSERT_STRING(run_commands(QUIET "run 1; fc 0; fc 1").out,
                  "     0:  return\n     1:  propose\n");
    ASSERT_STRING(run_commands(QUIET "run 1; prod ex --never; p -a").out, "propose\n");
    ASSERT_CONTAINS(run_commands(AGENT "pbreak return; run").out,
                    "2 decision cycles executed. 1 rule fired.");
}

TEST(a_rule_may_excise_itself_while_it_fires) {
    Outcome outcome =
        run_commands("trace 0\n"
                     "sp {a (state <s> ^superstate nil) --> (cmd excise --all) (write ok)}\n"
                     "run 2; print --all");
    ASSERT_STRING(outcome.out, "ok\n");
    ASSERT_INT(outcome.status, 0);
    ASSERT_CONTAINS(run_commands("sp {a (state <s> ^superstate nil) --> (cmd run)}; run 1").err,
                    "already running");
}

TEST(explain_says_what_a_chunk_came_from_and_left_out) {
    const char *out =
        run_commands(QUIET "chunk always; explain all on; run 3; explain chunk 1").out;
    ASSERT_CONTAINS(out, "Firings it was built from:\n  return");
    REQUIRE(strstr(out, "Conditions left out:"));
    ASSERT_CONTAINS(strstr(out, "Conditions left out:"), "^busy <any>) (local negation)");
}

TEST(saved_chunks_load_again_and_spare_the_impasse) {
    ASSERT_INT(run_commands(QUIET "chunk always; run 3; save chunks learned.soar").status, 0);
    Outcome outcome = run_commands(AGENT "source learned.soar; run 2; print --chunks");
    ASSERT_LACKS(outcome.out, "operator no-change");
    ASSERT_CONTAINS(outcome.out, "\nchunk*return");
    run_commands(QUIET "chunk only; max-elaborations 7; inds -t 0.1; save agent all.soar");
    ASSERT_STRING(run_commands("source all.soar; soar max-elab; inds -t; print -u").out,
                  "max-elaborations is 7\n0.100000\npropose\nreturn\n");
}

TEST(output_never_overwrites_the_agents_own_rules) {
    test_write_file("mine.soar", AGENT);
    ASSERT_CONTAINS(run_commands("source mine.soar; save chunks ./mine.soar").err,
                    "choose another name");
    ASSERT_STRING(test_read_file("mine.soar"), AGENT);
    run_commands("ctf out.txt echo one; echo two; clog -A out.txt; echo three; clog -c");
    ASSERT_STRING(test_read_file("out.txt"), "one\nthree\n");
}

TEST(gp_makes_every_combination_within_its_limit) {
    const char *out = run_commands("gp {a (state <s> ^a [1 2] ^b [x |y z|]) -->}; p -a; p a*3").out;
    ASSERT_CONTAINS(out, "a*1\na*2\na*3\na*4\n");
    ASSERT_CONTAINS(out, "^a 1 ^b |y z|");
    ASSERT_CONTAINS(run_commands("gp-max 3; gp {a (state <s> ^a [1 2] [3 4]) -->}").err, "max-gp");
}

TEST(files_are_named_from_the_folder_of_the_file_that_names_them) {
    REQUIRE(test_shell("mkdir -p a/b").status == 0);
    test_write_file("a/one.soar", "pushd b\nload file two.soar\npopd\ncd b");
    test_write_file("a/b/two.soar", "echo two; source ../../three.soar");
    test_write_file("three.soar", "echo three");
    ASSERT_STRING(run_commands("source a/one.soar; source three.soar").out, "two\nthree\nthree\n");
    test_write_file("three.soar", "source a/b/two.soar");
    ASSERT_CONTAINS(run_commands("source three.soar").err,
                    "three.soar -> a/b/two.soar -> three.soar");
}

TEST(abbreviations_aliases_and_older_spellings_are_understood) {
    Outcome outcome = run_commands(
        "so max-e 4; ch bot on; dec ind -f; warnings --off; timers -d; waitsnc --on; srand 1\n"
        "multi-attributes on 3; init-soar; alias hi echo hello; hi you; unalias hi\n"
        "max-elaborations; chunk bottom-only; inds; waitsnc");
    ASSERT_STRING(outcome.out, "hello you\nmax-elaborations is 4\nbottom-only is on\n"
                               "indifferent-selection is first\nwait-snc is on\n");
    ASSERT_CONTAINS(run_commands("pr s1").err, "could be any of print, production, preferences");
    ASSERT_CONTAINS(run_commands("chunk alwys").err, "did you mean always?");
    ASSERT_CONTAINS(run_commands("print --chnuks").err, "did you mean --chunks?");
    ASSERT_CONTAINS(run_commands("chunk on").err, "short for `chunk only`");
    ASSERT_CONTAINS(run_commands("alias x y; alias y x; x").err, "there is no command");
}

TEST(absent_modules_can_only_be_switched_off) {
    ASSERT_INT(run_commands("smem --set learning off; epmem --off; rl -s learning-rate 0.1\n"
                            "wma -s activation off; svs --disable; soar tcl off")
                   .status,
               0);
    const char *const refused[] = {"epmem -s learning on", "svs --enable", "soar tcl on",
                                   "load library x"};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        ASSERT_CONTAINS(run_commands(refused[i]).err, "error t.soar:1:1: Subtower does not have");
    }
}

TEST(elements_can_be_added_and_removed) {
    ASSERT_STRING(run_commands("wm add i2 ^size 3.5; print i2; wm remove 14; print i2").out,
                  "Timetag: 14\n(I2 ^size 3.500000)\n(I2)\n");
    ASSERT_CONTAINS(run_commands("wm remove 2").err, "belongs to the architecture");
}

TEST(a_models_files_cannot_run_the_agent_or_write) {
    const char *text = "echo hello\nsp {a (state <s> ^x) -->}\nrun\nsave chunks c.soar";
    Agent *agent = agent_new();
    Error error;
    REQUIRE(!load_rules(agent, "m.soar", text, strlen(text), NULL, NULL, &error));
    ASSERT_INT(error.line, 3);
    ASSERT_CONTAINS(error.message, "m.soar:4:1: save chunks cannot be used");
    ASSERT_INT(agent_counters(agent).decisions, 0);
    agent_free(agent);
}

TEST(completion_offers_commands_options_and_rules) {
    static const char *const cases[][2] = {{"prefe", "preferences"},
                                           {"chunk bot", "bottom-only"},
                                           {"p --chu", "--chunks"},
                                           {"matches ret", "return"},
                                           {"source onl", "only.soar"}};
    Agent *agent = agent_new();
    Interpreter *interpreter = interpreter_new(agent, &(Host){0});
    interpreter_run_typed(interpreter, AGENT);
    test_write_file("only.soar", "");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Completions completions = interpreter_complete(interpreter, cases[i][0]);
        REQUIRE(completions.count == 1);
        ASSERT_STRING(completions.items[0], cases[i][1]);
        free(completions.items[0]);
        ARRAY_FREE(completions);
    }
    interpreter_free(interpreter);
    agent_free(agent);
}

TEST(exec_takes_files_commands_and_standard_input) {
    test_write_file("a.soar", QUIET);
    ASSERT_STRING(test_shell("subtower exec a.soar --command 'run 1' --command 'p <o>'").out,
                  "(O1 ^arg A1 ^name go)\n");
    ASSERT_STRING(test_shell("echo echo hi | subtower exec -").out, "hi\n");
    ASSERT_INT(test_shell("subtower exec missing.soar").status, 1);
    ASSERT_INT(test_shell("subtower exec").status, 2);
    test_write_file("f.soar", "sp {a (state <s> ^superstate nil) --> (failed)}\nrun");
    ASSERT_INT(test_shell("subtower exec f.soar").status, 1);
}

TEST(preferences_tell_operators_of_one_name_apart) {
    const char *out =
        run_commands(
            "sp {propose (state <s> ^superstate nil) --> (<s> ^operator <o> + =, <p> + =)\n"
            "  (<o> ^name move ^disk <d> ^to B) (<p> ^name weigh ^move <o>) (<d> ^name 3)}\n"
            "trace 0; run 1; preferences")
            .out;
    ASSERT_CONTAINS(out, "O1 (move) +  :I ^disk D1 (3) ^to B\n");
    ASSERT_CONTAINS(out, "P1 (weigh) = 0 (50.00%) ^move O1 (move) with ^disk D1 (3) ^to B\n");
}

TEST(rules_are_listed_by_a_pattern_of_their_names) {
    ASSERT_STRING(run_commands(QUIET "print pro*").out, "propose\n");
    ASSERT_STRING(run_commands(QUIET "print *r?*").out, "propose\nreturn\n");
    ASSERT_STRING(run_commands(QUIET "chunk always; run 3; print --chunks *return*").out,
                  "chunk*return*OpNoChange*t2-1\n");
    ASSERT_CONTAINS(run_commands(QUIET "print --full ret*").out, "sp {return\n");
    ASSERT_CONTAINS(run_commands(QUIET "print none*").err, "there is no rule none*");
}

TEST(soars_lesser_commands_are_accepted) {
    ASSERT_STRING(run_commands(QUIET "run 2; stats --decision").out, "2\n");
    ASSERT_CONTAINS(run_commands(QUIET "watch --consistency; run 3").out, "Removing state S2");
    ASSERT_CONTAINS(run_commands(QUIET "chunk always; chunk allow-local-negations off\n"
                                       "trace --chunk-warnings; run 3")
                        .out,
                    "(no chunk: the result depends on a local negation)");
    ASSERT_CONTAINS(run_commands(QUIET "time run -d 2; stats -d").out, "s) real\n2\n");
    const char *symbols = run_commands(QUIET "run 1; internal-symbols").out;
    ASSERT_CONTAINS(symbols, "\nother\n");
    ASSERT_CONTAINS(symbols, "--- Identifiers: ---\nS1\n");
}

TEST(short_words_of_the_architecture_are_not_suggested_elsewhere) {
    ASSERT_STRING(run_commands("sp {go (state <s> -^done ^stage ^tape none) --> (halt)}").err, "");
    ASSERT_CONTAINS(run_commands("sp {go (state <s> ^superstat nil) --> (halt)}").err,
                    "did you mean superstate?");
}

#define TWO_SUBSTATES "trace 0; run 2\n"

/* The numbers of the identifiers and the timetags are Soar's. */
TEST(a_substates_module_links_are_there_whenever_they_are_first_looked_at) {
    const char *late = run_commands(TWO_SUBSTATES "print -i -d 2 s2").out;
    ASSERT_CONTAINS(late, "(16: S2 ^reward-link R4)");
    ASSERT_CONTAINS(late, "(23: L2 ^result R6)");
    ASSERT_CONTAINS(late, "(24: S2 ^attribute state)");
    ASSERT_STRING(run_commands(TWO_SUBSTATES
                               "sp {look (state <s> ^superstate.superstate nil ^smem.command <c>)"
                               " --> (write <c>)}; run 1")
                      .out,
                  "C4\n");
    ASSERT_STRING(run_commands(TWO_SUBSTATES "sp {count (state <s> ^superstate.superstate nil)"
                                             " --> (write (size <s>))}; run 1")
                      .out,
                  "3\n");
    ASSERT_CONTAINS(run_commands(TWO_SUBSTATES "stats").out, "WM size: 41 current");
}

TEST(a_rule_that_differs_in_a_constant_finds_its_few_matches_among_many) {
    ASSERT_STRING(
        run_commands("trace 0; soar wait-snc on; soar max-elaborations 2000\n"
                     "sp {first (state <s> ^superstate nil) --> (<s> ^n 0)}\n"
                     "sp {next (state <s> ^n {<n> < 1200}) --> (<s> ^n (+ <n> 1) ^box <b>)\n"
                     "  (<b> ^kind (mod <n> 500) ^n <n>)}\n"
                     "sp {old (state <s> ^box <b>) (<b> ^kind -1) --> (halt)}; run 1\n"
                     "sp {new (state <s> ^box <b>) (<b> ^kind 7) --> (write x)}; run 1")
            .out,
        "xxx\n");
}
