/* The host's own tasks and rule functions. The task is counters on a line of four places, each
 * going one place to the right; a state is the place of each, such as "00". */
#include "tests/support/comma_locale.h"
#include "tests/support/test.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <subtower/subtower.h>

static const char *parse(void *context, const char *text, SubtowerBoard *board) {
    bool forgets_heights = context != NULL;
    for (int i = 0; text[i]; i++) {
        if (text[i] < '0' || text[i] > '9' || i == SUBTOWER_MAX_OBJECTS) {
            return "write digits";
        }
        board->place[board->object_count++] = text[i] - '0';
        for (int below = 0; below < i && !forgets_heights; below++) {
            board->height[i] += text[below] == text[i];
        }
    }
    return NULL;
}

static void print(void *context, const SubtowerBoard *board, char text[SUBTOWER_STATE_BYTES]) {
    (void)context;
    for (int i = 0; i < board->object_count; i++) {
        text[i] = (char)('0' + board->place[i]);
    }
}

static const char *forbids(void *context, const SubtowerBoard *board, int object, int to) {
    (void)context;
    return to == board->place[object] + 1 ? NULL : "only one place to the right";
}

static const SubtowerTaskDefinition LINE = {.name = "line",
                                            .object_noun = "counter",
                                            .place_count = 4,
                                            .capacity = 2,
                                            .parse = parse,
                                            .print = print,
                                            .forbids = forbids};

TEST(distances_in_an_own_task_are_found_by_search) {
    SubtowerError error;
    SubtowerTask *task = subtower_task_define(&LINE, &error);
    int64_t moves = 0;
    CU_ASSERT(subtower_task_distance(task, "00", "23", &moves, &error));
    ASSERT_INT(moves, 2 + 3);
    CU_ASSERT_FALSE(subtower_task_distance(task, "23", "00", &moves, &error));
    ASSERT_STRING(error.message, "no moves lead from the start to the goal");
    subtower_task_free(task);
}

static void assert_state_refused(SubtowerTaskDefinition definition, const char *state,
                                 const char *why) {
    SubtowerError error;
    SubtowerTask *task = subtower_task_define(&definition, &error);
    int64_t moves = 0;
    CU_ASSERT_FALSE(task && subtower_task_distance(task, state, state, &moves, &error));
    ASSERT_CONTAINS(error.message, why);
    subtower_task_free(task);
}

TEST(impossible_boards_and_definitions_are_refused) {
    assert_state_refused(LINE, "0x", "'0x' is not a state of line: write digits");
    assert_state_refused(LINE, "07", "counter 2 is in no place");
    assert_state_refused(LINE, "111", "place B holds at most 2");
    SubtowerTaskDefinition broken = LINE;
    broken.context = &broken;
    assert_state_refused(broken, "11", "the heights in place B do not run from 0 up");
    broken.forbids = NULL;
    assert_state_refused(broken, "0", "needs the functions");
    broken.place_count = SUBTOWER_MAX_PLACES + 1;
    assert_state_refused(broken, "0", "2 to 26 places");
}

TEST(a_protocol_of_an_own_task_is_checked_and_replayed) {
    SubtowerError error;
    SubtowerTask *task = subtower_task_define(&LINE, &error);
    SubtowerProtocol *protocol = subtower_protocol_new("s1");
    CU_ASSERT_FALSE(subtower_protocol_add_move(protocol, "1AB", NAN, &error));
    ASSERT_STRING(error.message, "the protocol has no trial");
    REQUIRE(subtower_protocol_add_trial(protocol, task, "011", "133", &error));
    CU_ASSERT_FALSE(subtower_protocol_add_move(protocol, "1AC", NAN, &error));
    ASSERT_STRING(error.message, "only one place to the right");
    CU_ASSERT_FALSE(subtower_protocol_add_move(protocol, "1AB", NAN, &error));
    ASSERT_STRING(error.message, "place B is full");
    CU_ASSERT(subtower_protocol_add_move(protocol, "BC", 900, &error));

    SubtowerModel *model = subtower_model_open("genop", NULL, 0, &error);
    SubtowerReplay *replay = subtower_replay_new(model, protocol, 1, &error);
    REQUIRE(replay);
    ASSERT_STRING(subtower_replay_prediction(replay, 0)->state, "011");
    ASSERT_STRING(subtower_replay_prediction(replay, 0)->predicted, "3BC"); /* the one legal move */
    ASSERT_INT(subtower_replay_score(replay)->matched, 1);
    CU_ASSERT(isnan(subtower_replay_score(replay)->r) && subtower_replay_score(replay)->why);
    subtower_replay_free(replay);
    subtower_model_free(model);
    subtower_protocol_free(protocol);
    subtower_task_free(task);
}

/* Saves one trial of the line, whose moves are separated by spaces. */
static bool save_line(const char *start, const char *goal, const char *moves,
                      SubtowerError *error) {
    SubtowerTask *task = subtower_task_define(&LINE, error);
    SubtowerProtocol *protocol = subtower_protocol_new("s1");
    REQUIRE(subtower_protocol_add_trial(protocol, task, start, goal, error));
    for (const char *at = moves; *at; at += at[2] ? 3 : 2) {
        REQUIRE(subtower_protocol_add_move(protocol, (char[]){at[0], at[1], 0}, 900, error));
    }
    const SubtowerProtocol *protocols[] = {protocol};
    bool saved = subtower_protocols_save(protocols, 1, true, "line.db", error);
    subtower_protocol_free(protocol);
    subtower_task_free(task);
    return saved;
}

TEST(an_own_task_is_stored_and_the_program_fits_and_reports_it) {
    SubtowerError error;
    REQUIRE(save_line("0", "3", "AB BC CD", &error));
    CU_ASSERT(save_line("0", "3", "AB BC CD", &error));
    CU_ASSERT_FALSE(save_line("0", "3", "AB", &error));
    ASSERT_CONTAINS(error.message, "trial 1 of subject 's1' is already stored");

    /* Each state has one legal move, which any model must then predict. */
    ASSERT_CONTAINS(test_shell("subtower fit --db line.db --model genop,optimal --moves m.csv "
                               ">/dev/null && cut -d, -f1-7 m.csv")
                        .out,
                    "genop,s1,1,1,1AB,1AB,1\ngenop,s1,1,2,1BC,1BC,1\ngenop,s1,1,3,1CD,1CD,1\n");
    ASSERT_INT(test_shell("subtower report --db line.db --out r --resamples 100").status, 0);
    ASSERT_CONTAINS(test_shell("subtower curve --db line.db").out, "task line-");
    ASSERT_CONTAINS(test_read_file("r/supplement.md"), "stand for the counter moved");
    ASSERT_CONTAINS(
        test_shell("subtower export --db line.db --full | subtower import - --db again.db "
                   "&& subtower show --db again.db --subject s1")
            .out,
        "(1)");
}

TEST(a_task_whose_notation_loses_the_board_is_not_stored) {
    SubtowerError error;
    /* "11" does not say which counter arrived last, and so is on top. */
    CU_ASSERT_FALSE(save_line("00", "23", "AB", &error));
    ASSERT_CONTAINS(error.message, "does not parse that as the same board");
    ASSERT_INT(test_shell("test -e line.db").status, 1);
}

static const char *scale(void *context, const SubtowerValue *arguments, size_t count,
                         SubtowerValue *result) {
    double factor = *(const double *)context;
    if (count != 4 || arguments[2].kind != SUBTOWER_STRING ||
        arguments[3].kind != SUBTOWER_IDENTIFIER) {
        return "wrong arguments";
    }
    *result = (SubtowerValue){SUBTOWER_FLOAT,
                              .number = factor * arguments[0].number * arguments[1].number};
    return factor > 0 ? NULL : "no factor was set";
}

static void write_model(void) {
    test_write_file("model.json",
                    "{\"manifest\": 1, \"name\": \"m\", \"rules\": [\"m.soar\"], \"parameters\":"
                    " {\"base\": {\"type\": \"number\", \"min\": 0.5, \"max\": 9, \"default\": 1}},"
                    " \"timing\": {\"base_ms\": \"base\", \"ms_per_cycle\": 0.25}}");
    test_write_file("m.soar",
                    "sp {propose (state <s> ^io.input-link.turn.legal <m>)\n"
                    " --> (<s> ^operator <o> + =) (<o> ^legal <m>)}\n"
                    "sp {move (state <s> ^operator.legal <m> ^io.output-link <out>)\n"
                    " --> (<out> ^move <c>) (<c> ^legal <m> ^cost-ms (scale 1.5 3 word <s>))}\n");
}

/* Returns the first move's predicted time, or NAN after a failure. */
static double first_time_ms(double factor, SubtowerError *error) {
    SubtowerFunction function = {"scale", scale, &factor};
    SubtowerTask *task = subtower_task_define(&LINE, error);
    SubtowerModel *model = subtower_model_open("model.json", &function, 1, error);
    REQUIRE(subtower_model_set(model, "base", "2.5", error));
    SubtowerAgent *agent = subtower_agent_new(model, 1, error);
    REQUIRE(subtower_agent_begin(agent, task, "0", "3", error));
    const SubtowerDeliberation *thought = subtower_agent_deliberate(agent, error);
    double time_ms = thought ? thought->predicted_ms : NAN;
    subtower_agent_free(agent);
    subtower_model_free(model);
    subtower_task_free(task);
    return time_ms;
}

/* The base, one cycle, and the cost that (scale) gives with a factor of 10. */
static const double FIRST_TIME_MS = 2.5 + 0.25 + 10 * 1.5 * 3;

TEST(rules_call_the_hosts_function) {
    SubtowerError error;
    write_model();
    ASSERT_NEAR(first_time_ms(10, &error), FIRST_TIME_MS, 1e-12);
    CU_ASSERT(isnan(first_time_ms(0, &error)));
    ASSERT_CONTAINS(error.message, "no factor was set");
    CU_ASSERT_PTR_NULL(subtower_model_open("model.json", NULL, 0, &error));
    ASSERT_CONTAINS(error.message, "m.soar:4:");
}

TEST(the_hosts_decimal_comma_changes_no_number_and_is_kept) {
    SubtowerError error;
    char half[8];
    write_model();
    comma_locale_make();
    REQUIRE(setlocale(LC_NUMERIC, COMMA_LOCALE));
    double time_ms = first_time_ms(10, &error);
    snprintf(half, sizeof half, "%.1f", 0.5);
    setlocale(LC_NUMERIC, "C");
    ASSERT_NEAR(time_ms, FIRST_TIME_MS, 1e-12);
    ASSERT_STRING(half, "0,5");
}
