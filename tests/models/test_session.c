/* The clock, and the terms under which a session plays: its limits and its feedback. */
#include "engine/agent/io.h"
#include "tests/models/support.h"

#include <math.h>

/* It thinks until 250 ms of the move have gone, and then makes the first legal move. */
static const char PONDERER[] =
    "sp {think (state <s> ^superstate nil ^io.input-link.clock.move-ms < 250)\n"
    " --> (<s> ^operator.name think)}\n"
    "sp {move (state <s> ^superstate nil ^io.input-link <in>)\n"
    " (<in> ^clock.move-ms >= 250 ^turn.legal <m>) (<m> ^index 0)\n"
    " --> (<s> ^operator <o>) (<o> ^name move ^legal <m>)}\n"
    "sp {apply :i-support (state <s> ^operator.legal <m> ^io.output-link <out>)\n"
    " --> (<out> ^move.legal <m>)}\n";

#define TIMING(more)                                                                               \
    ",\"parameters\":{\"ms\":{\"type\":\"number\",\"min\":0,\"max\":900,\"default\":100}},"        \
    "\"timing\":{\"operators\":{\"think\":\"ms\",\"move\":700}" more "}"

static Symbol shown(Player *player, const char *part, const char *attribute) {
    Agent *agent = player_agent(player);
    return agent_lookup(agent, agent_lookup(agent, agent_input_link(agent), part), attribute);
}

static double on_clock(Bench *bench, const char *attribute) {
    return agent_value(player_agent(bench->player), shown(bench->player, "clock", attribute)).real;
}

TEST(a_move_takes_the_time_of_its_operators_and_rules_can_read_it) {
    Bench bench = bench_of_rules(PONDERER, TIMING(""), CHOOSE_LIKELIEST);
    bench_begin(&bench, "AA", "CC");
    ASSERT_STRING(bench_think(&bench), "1AB");
    ASSERT_NEAR(bench.thought.predicted_ms, 3 * 100 + 700, 0);
    Text json = {0};
    text_add(&json, "{\"load\":2}");
    time_spent_add_to_json(bench.thought.spent, bench.thought.spent_count, &json);
    ASSERT_STRING(json.bytes, "{\"load\":2,\"think-count\":3,\"think-ms\":300,"
                              "\"move-count\":1,\"move-ms\":700}");
    text_free(&json);

    bench.values.values[0] = 150;
    player_set_values(bench.player, &bench.values);
    bench_make(&bench, "1AC", 99999); /* the subject's time is not the model's */
    ASSERT_NEAR(on_clock(&bench, "move-ms"), 0, 0);
    ASSERT_NEAR(on_clock(&bench, "trial-ms"), 1000, 0);
    bench_think(&bench);
    ASSERT_NEAR(bench.thought.predicted_ms, 2 * 150 + 700, 0);
    bench_make(&bench, "2AB", NAN);
    bench_begin(&bench, "AA", "CC");
    ASSERT_NEAR(on_clock(&bench, "trial-ms"), 0, 0);
    ASSERT_NEAR(on_clock(&bench, "session-ms"), 2000, 0);
    bench_close(&bench);
}

TEST(a_time_for_cycles_counts_only_if_the_manifest_gives_one) {
    Bench bench = bench_of_rules(PONDERER, TIMING(",\"ms_per_cycle\":50"), CHOOSE_LIKELIEST);
    bench_begin(&bench, "AA", "CC");
    bench_think(&bench);
    ASSERT_NEAR(bench.thought.predicted_ms, 2 * 100 + 700 + 3 * 50, 0);
    bench_close(&bench);
}

TEST(a_duration_for_an_operator_that_no_rule_names_is_warned_of) {
    Bench bench =
        bench_of_rules(PONDERER, ",\"timing\":{\"operators\":{\"thnik\":5}}", CHOOSE_LIKELIEST);
    ASSERT_CONTAINS(model_info(bench.model)->warnings, "thnik has a duration");
    bench_close(&bench);
}

/* Adds what the model had been told when it deliberated. */
static void add_feedback(void *out, const Session *session, const SessionMove *move) {
    Agent *agent = player_agent(session->player);
    Symbol progress = agent_lookup(agent, shown(session->player, "turn", "last-move"), "progress");
    (void)move;
    text_addf(out, "%s ", progress ? agent_value(agent, progress).string : "-");
}

static Stage two_disks(const Task *task) {
    Stage stage = {.task = task, .move_limit = 100};
    REQUIRE(task_default_problem(task, 2, &stage.start, &stage.goal, NULL));
    return stage;
}

TEST(feedback_comes_after_the_move_and_only_in_trials_that_have_it) {
    static const char *const MOVES[] = {"1AC", "1CB", "1BA", "1AB"}; /* 3, 2, 3 and 2 to go */
    Bench bench = bench_of_rules(PONDERER, TIMING(""), CHOOSE_LIKELIEST);
    RecordedMove moves[COUNT_OF(MOVES)] = {0};
    for (size_t i = 0; i < COUNT_OF(MOVES); i++) {
        REQUIRE(task_parse_move(bench.task, NULL, MOVES[i], &moves[i].move, NULL));
    }
    Stage stages[] = {two_disks(bench.task), two_disks(bench.task)};
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        stages[i].moves = moves;
        stages[i].move_count = COUNT_OF(moves);
        stages[i].move_limit = 1; /* what a subject did is replayed all the same */
        stages[i].time_limit_ms = 1;
    }
    stages[0].progress_feedback = true;
    Text told = {0};
    Session session = {.itinerary = &(Itinerary){.stages = stages, .stage_count = 2},
                       .player = player_clone(bench.player),
                       .source = MOVES_RECORDED,
                       .observer = {.deliberated = add_feedback, .context = &told}};
    REQUIRE(session_run(&session, NULL, NULL));
    ASSERT_STRING(told.bytes, "- neither closer farther - - - - ");
    text_free(&told);
    session_free(&session);
    bench_close(&bench);
}

TEST(a_move_that_would_end_after_the_time_limit_is_not_made) {
    static const struct {
        double time_limit_ms, pace;
        size_t moves;
        TrialOutcome outcome;
    } CASES[] = {{2999, 1, 2, TRIAL_AT_TIME_LIMIT},
                 {3000, 1, 3, TRIAL_AT_TIME_LIMIT},
                 {3000, 2, 1, TRIAL_AT_TIME_LIMIT},
                 {9000, 1, 5, TRIAL_AT_MOVE_LIMIT}};
    Bench bench = bench_of_rules(PONDERER, TIMING(""), CHOOSE_SAMPLE);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Stage stages[] = {two_disks(bench.task), two_disks(bench.task)};
        stages[0].move_limit = stages[1].move_limit = 5;
        stages[0].time_limit_ms = stages[1].time_limit_ms = CASES[i].time_limit_ms;
        Session session = {.itinerary = &(Itinerary){.stages = stages, .stage_count = 2},
                           .player = player_clone(bench.player),
                           .source = CASES[i].pace == 1 ? MOVES_OWN : MOVES_NOISY,
                           .noise = {.pace = CASES[i].pace}};
        REQUIRE(session_run(&session, NULL, NULL));
        ASSERT_INT(session.moves_made, 2 * CASES[i].moves);
        ASSERT_INT(session.outcome, CASES[i].outcome);
        session_free(&session);
    }
    bench_close(&bench);
}
