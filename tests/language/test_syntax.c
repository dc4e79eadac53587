/* How rules are read. The expansions are those that Soar 9.6.3 prints, in the written order. */
#include "engine/syntax/parser.h"
#include "engine/syntax/printer.h"
#include "tests/language/support.h"

/* The lines of the printed rule that follow its arrow, joined. */
static void add_actions(Text *out, const Production *rule) {
    Text whole = {0};
    print_production(&whole, rule, LAYOUT_ONE_PER_LINE);
    text_add(out, " --> ");
    const char *at = strstr(whole.bytes, "\n    -->") + strlen("\n    -->");
    for (; strcmp(at, "\n}\n") != 0; at++) {
        if (*at == '\n') {
            at += strspn(at + 1, " ");
        } else {
            text_add_char(out, *at);
        }
    }
    text_free(&whole);
}

/* Expects the rule's conditions and actions, expanded, or else its mistake. */
static void check_reading(const char *body, const char *expected) {
    Arena arena = {0};
    Text out = {0};
    Error error;
    const char *text = arena_format(&arena, "rule %s", body);
    Production *rule =
        parse_production(&(RuleText){text, strlen(text), "f", {1, -4}}, &arena, NULL, &error);
    for (const SyntaxCondition *c = rule ? rule->conditions : NULL; c; c = c->next) {
        print_condition(&out, c);
    }
    if (rule && rule->actions) {
        add_actions(&out, rule);
    }
    if (rule) {
        ASSERT_STRING(text_string(&out), expected);
    } else {
        error_describe(&error, &out);
        ASSERT_CONTAINS(text_string(&out), expected);
    }
    text_free(&out);
    arena_free(&arena);
}

TEST(paths_and_structures_become_fresh_variables) {
    check_reading("(state <s> ^a.b 1 2) -->", "(state <s> ^a <a*1>)(<a*1> ^b 1)(<a*1> ^b 2)");
    check_reading("(state ^top (^block <b>) +) -->",
                  "(state <s*1> ^top <t*1> +)(<t*1> ^block <b>)");
    check_reading("(state <s> ^foo.3.bar) -->",
                  "(state <s> ^foo <f*1>)(<f*1> ^3 <v*1>)(<v*1> ^bar)");
    check_reading("(state <s> ^a.b <a*1>) -->", "(state <s> ^a <a*2>)(<a*2> ^b <a*1>)");
    check_reading("(state <s> ^<> x 1 2) -->", "(state <s> ^{ <> x <a*1> } 1)(<s> ^<a*1> 2)");
    check_reading("(state <s> ^x) --> (<s> ^a.b 1 2)",
                  "(state <s> ^x) --> (<s> ^a <a*1>)(<a*1> ^b 1)(<a*1> ^b 2)");
}

TEST(negations_cover_what_soar_says_they_cover) {
    check_reading("(state <s> -^a ^b) -->", "(<s> -^a)(state <s> ^b)");
    check_reading("(state <s> ^x -^c 1 2) -->", "(state <s> ^x)-{(<s> ^c 1) (<s> ^c 2)}");
    check_reading("(state <s> ^x -^d.e) -->", "(state <s> ^x)-{(<s> ^d <d*1>) (<d*1> ^e)}");
    check_reading("(state <s> ^x) -(<s> -^c) -->", "(state <s> ^x)-{(<s> -^c)}");
}

TEST(symbols_are_read_as_soar_reads_them) {
    check_reading("(state <s> ^x 1e5 .5 5. +5 007 1.5E-3) -->",
                  "(state <s> ^x 1e5)(<s> ^x 0.500000)(<s> ^x 5.000000)(<s> ^x 5)(<s> ^x 7)"
                  "(<s> ^x 0.001500)");
    check_reading("(state <s> ^p1 a01) -->", "(state <s> ^|P1| |A1|)");
    check_reading("(state <s> ^|p1| |a\\|b\\n|) -->", "(state <s> ^|p1| |a\\|bn|)");
    check_reading("(state <s> ^a-b a/b?%&_= ; # note\n) -->", "(state <s> ^|a-b| a/b?%&_=)");
    check_reading("(state <s> ^x $ <y>) -->", "(state <s> ^x { <y> $$ <y> })");
}

TEST(a_preference_is_binary_when_a_value_follows) {
    check_reading("(state <s> ^x) --> (<s> ^operator <a> <b> > <c>)",
                  "(state <s> ^x) --> (<s> ^operator <a> +)(<s> ^operator <b> > <c>)");
    check_reading("(state <s> ^x) --> (<s> ^operator <b> >, <c> + = -5)",
                  "(state <s> ^x) --> (<s> ^operator <b> >)(<s> ^operator <c> +)"
                  "(<s> ^operator <c> = -5)");
    check_reading("(state <s> ^x) --> (<s> ^y 1 + - ^z 2 >)",
                  "(state <s> ^x) --> (<s> ^y 1 -)(<s> ^z 2)");
}

TEST(each_mistake_has_its_place_and_cause) {
    check_reading("(state <s> ^a b --> (halt)", "f:1:1: this ( is never closed");
    check_reading("(state <s> ^a b -(<s> ^c) -->", "f:1:1: this ( is never closed");
    check_reading("(state <s> ^a b)) -->", "f:1:17: this ) has no (");
    check_reading("(state <s> ^a b) (write x)", "the --> before it is missing");
    check_reading("(state <s> ^a \"b\") -->", "a string goes between bars");
    check_reading("(state <s> ^a << b <c> >>) -->", "f:1:20: only constants");
    check_reading("(state <s> ^a > (+ 1 2)) -->", "a condition cannot call a function");
    check_reading("(state <s>) -->", "a state needs an attribute");
    check_reading("(state <s> ^é 1.0e999) -->", "f:1:15: this number is too large");
    check_reading(":o-suport (state <s> ^a) -->", "did you mean :o-support?");
    check_reading("(state <s> ^a) --> (<s> ^b (<x> + 1))", "arithmetic is written (+ <a> 1)");
    check_reading("(state <s> ^a) --> (<s> ^b 1 > 2)", "only values of ^operator");
    check_reading("(state <s> ^a) --> (<s> ^b)", "expected the attribute's value");
    check_reading("(state <s> ^a @12) -->", "a condition cannot name a stored object");
    check_reading("(state <s> ^a) --> (<s> ^b @12)", "a rule cannot name a stored object");
    check_reading(":template (state <s> ^a) --> (<s> ^b 1)", "a template has one action");
}

TEST(a_message_shows_the_line_with_a_caret) {
    ASSERT_STRING(run_commands("sp {a\n\t(state <s> ^é b) --> (<s> c\033[2J)}").err,
                  "error t.soar:2:28: expected ^ before an attribute, but found c\n"
                  "     2 | \t(state <s> ^é b) --> (<s> c?[2J)}\n"
                  "       | \t                          ^\n");
}

TEST(commands_are_split_as_in_soar) {
    ASSERT_STRING(run_commands("echo |a  b| a\\ b \"x  y\" {a {b} c}; echo a#b\n"
                               "echo -n one \\\r\n two\n")
                      .out,
                  "|a  b| a b x  y a {b} c\na\none two\n");
}

TEST(a_lone_carriage_return_ends_a_line) {
    ASSERT_STRING(run_commands("# note\recho one\recho two\r").out, "one\ntwo\n");
}

TEST(braces_in_strings_and_comments_do_not_end_a_rule) {
    ASSERT_STRING(run_commands("sp {a \"{\" (state <s> ^superstate nil) # }\n --> (write |}|)}\n"
                               "sp {b (state <s> ^type state) --> (halt) # Soar ends it here }\n"
                               "trace 0; run")
                      .out,
                  "}\n");
}

TEST(all_mistakes_of_a_file_are_reported_once_and_nothing_runs) {
    Outcome outcome = run_commands("sp {a (state <s> ^x) --> (<s> y)}\n"
                                   "sp\n{b (state <s> ^x)\n--> (halt)}\n"
                                   "sp {c (state <s> ^x) -->\n"
                                   "sp {d (state <s> ^superstate nil) --> (write ran)}\n"
                                   "run 1 2\nrun 1\n");
    int errors = 0;
    for (const char *at = outcome.err; (at = strstr(at, "error t.soar")); at++) {
        errors++;
    }
    ASSERT_INT(errors, 4);
    ASSERT_CONTAINS(outcome.err, "t.soar:5:4: this { is never closed");
    ASSERT_CONTAINS(outcome.err, "t.soar:7:7: too many words");
    ASSERT_CONTAINS(outcome.err, "not run");
    ASSERT_STRING(outcome.out, "");
}

TEST(likely_misspellings_get_warnings) {
    Outcome outcome = run_commands(
        "sp {a (state <s> ^superstate nil ^type <kind>) --> (<s> ^colour red ^copy <knid>)}\n"
        "sp {b (state <s> ^color red ^superstate nill) --> (<s> ^operator <o>+)}\n");
    ASSERT_INT(outcome.status, 0);
    ASSERT_CONTAINS(outcome.err, "did you mean <kind>?");
    ASSERT_CONTAINS(outcome.err,
                    "t.soar:2:19: color is tested, but no rule makes it; did you mean colour?");
    ASSERT_CONTAINS(outcome.err, "did you mean nil?");
    ASSERT_CONTAINS(outcome.err, "<o>+ is read as one string");
    ASSERT_STRING(
        run_commands("sp {a (state <s> ^type state -^disk1 -^items) --> (<s> ^disk2 <new>)}").err,
        "");
}
