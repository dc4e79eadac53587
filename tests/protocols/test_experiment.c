/* Designs as the browser task uses them, and the files that it saves. tests/browser/ plays it. */
#include "protocols/design/design.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <string.h>

enum { MOST_ITEMS = 6 };

/* Problem i has i + 1 disks. */
static StudyDesign *design_of(int count, bool as_blocks, const char *settings) {
    Text json = {0};
    text_addf(&json, "{\"design\": 1, %s, \"problems\": [", settings);
    for (int i = 0; i < count; i++) {
        text_addf(&json, "%s{\"size\": %d, \"block\": %d}", i ? "," : "", i + 1, as_blocks ? i : 0);
    }
    text_add(&json, "]}");
    StudyDesign *design = study_design_parse("d.json", text_string(&json), NULL);
    text_free(&json);
    REQUIRE(design);
    return design;
}

/* What defines Williams's squares, counted over the participants of the condition "b". */
static void assert_balanced(StudyDesign *design, int count) {
    int at[MOST_ITEMS][MOST_ITEMS] = {{0}}, after[MOST_ITEMS][MOST_ITEMS] = {{0}};
    int each = count % 2 ? 2 : 1;
    ASSERT_INT(study_design_round(design), 2 * each * count);
    for (size_t participant = 1; participant < study_design_round(design); participant += 2) {
        Protocol protocol = protocol_start("p", true);
        REQUIRE(study_design_lay_out(design, participant, 1, &protocol, NULL));
        ASSERT_STRING(trial_field(&protocol.trials.items[0], FIELD_CONDITION), "b");
        for (int position = 0, last = 0; position < count; position++) {
            int item = protocol.trials.items[position].start.object_count - 1;
            at[item][position]++;
            after[last][item] += position > 0;
            last = item;
        }
        protocol_free(&protocol);
    }
    for (int i = 0; i < count * count; i++) {
        ASSERT_INT(at[i / count][i % count], each);
        ASSERT_INT(after[i / count][i % count], i / count == i % count ? 0 : each);
    }
    study_design_free(design);
}

#define CONDITIONS "\"conditions\": [\"a\", \"b\"], "

TEST(counterbalancing_evens_out_positions_and_predecessors_within_a_condition) {
    for (int count = 2; count <= MOST_ITEMS; count++) {
        assert_balanced(design_of(count, false, CONDITIONS "\"order\": \"counterbalanced\""),
                        count);
        assert_balanced(design_of(count, true, CONDITIONS "\"block_order\": \"counterbalanced\""),
                        count);
    }
}

static void assert_refused(const char *keys, const char *why) {
    char design[512];
    snprintf(design, sizeof design, "{\"design\": 1,\n%s}", keys);
    test_write_file("d.json", design);
    Outcome outcome = test_shell("subtower experiment d.json --out task");
    ASSERT_INT(outcome.status, 1);
    ASSERT_CONTAINS(outcome.err, why);
    ASSERT_INT(test_shell("test -e task").status, 1);
}

#define ONE_PROBLEM "\"problems\": [{\"size\": 2}], "

TEST(a_design_that_the_page_cannot_keep_is_refused) {
    assert_refused("\"move_limit\": {\"moves\": 5}", "it lists no \"problems\"");
    assert_refused("\"problems\": [{\"size\": 11}]", "reach more than 70000 states");
    assert_refused("\"task\": \"parallel\", \"problems\": [{\"size\": 2}]",
                   "several disks at once");
    assert_refused(ONE_PROBLEM "\"words\": {\"begin\": \"Los\"}",
                   "d.json:2: \"words\" has no 'begin'");
    assert_refused(ONE_PROBLEM "\"completion_url\": \"javascript:void(0)\"",
                   "must start with https://");
    assert_refused(ONE_PROBLEM "\"move_limit\": {\"moves\": 5, \"where\": {\"subject\": \"p1\"}}",
                   "d.json:2: a trial's 'subject' is not known before");
    assert_refused(ONE_PROBLEM "\"instructions\": {\"text\": \"x\", \"where\": {\"size\": 3}}",
                   "nobody would see these instructions");
}

TEST(the_bundled_designs_are_what_they_say) {
    ASSERT_INT(test_shell("for name in ruiz-newell-1989 anzai-simon-1979 london; do "
                          "subtower experiment $name --out $name || exit; done")
                   .status,
               0);
    ASSERT_CONTAINS(test_shell("subtower experiment paris --out x").err,
                    "anzai-simon-1979, london, ruiz-newell-1989");
}

/* A sitting of subject p with one trial of two disks. */
#define SITTING(session, outcome, events)                                                          \
    "{\"subtower_experiment\":1,\"subject\":\"p\",\"session\":\"" session "\",\"simulated\":true," \
    "\"design\":{\"design\":1,\"name\":\"d\"},\"problems\":[{\"trial\":1,\"task\":\"classic\","    \
    "\"start\":\"AA\",\"goal\":\"CC\",\"outcome\":" outcome ",\"events\":[" events "]}]}\n"
#define EVENT(name, ms, from, to)                                                                  \
    "{\"event\":\"" name "\",\"ms\":" #ms ",\"from\":\"" from "\",\"to\":\"" to "\"}"
#define FIRST_MOVE EVENT("lift", 400, "A", "") "," EVENT("drop", 1000, "A", "B")

static Outcome import_and_export(const char *file) {
    test_write_file("f.json", file);
    return test_shell(
        "subtower import f.json --db f.db >&2 && subtower export --db f.db | cut -d, -f1,3,6-9");
}

TEST(the_longest_copy_of_a_sitting_counts_and_a_second_sitting_is_kept_apart) {
    Outcome outcome = import_and_export(
        SITTING("1", "null", FIRST_MOVE "," EVENT("drop", 2500, "A", "C"))
            SITTING("1", "null", FIRST_MOVE) SITTING("2", "\"gave up\"", FIRST_MOVE));
    ASSERT_STRING(outcome.out, "subject,move,disk,from,to,time_ms\n"
                               "p,1,1,A,B,1000\np,2,2,A,C,1500\np (2),1,1,A,B,1000\n");
    ASSERT_CONTAINS(outcome.err, "'p' began again on line 3");
    ASSERT_CONTAINS(outcome.err, "1 trial had not ended");
}

TEST(a_file_that_the_page_cannot_have_written_is_refused) {
    ASSERT_CONTAINS(
        import_and_export(SITTING("1", "null", FIRST_MOVE "," EVENT("drop", 900, "A", "C"))).err,
        "f.json:1: in trial 1 an event has no name, no time, or a time before");
    ASSERT_CONTAINS(
        import_and_export(SITTING("1", "null", FIRST_MOVE "," EVENT("drop", 2000, "A", "B"))).err,
        "illegal move 2AB");
    ASSERT_CONTAINS(import_and_export("{\"subtower_experiment\":2,\"problems\":[]}").err,
                    "needs a newer Subtower");
}
