#include "analysis/replay/replay.h"
#include "analysis/replay/tracing.h"
#include "tasks/catalogue/catalogue.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define COIN SOURCE_ROOT "/tests/fit/fixtures/coin.json"

static const char SHORTEST[] = "1AC 2AB 1CB 3AC 1BA 2BC 1AC";
static const char WITH_A_SLIP[] = "1AB 1BC 2AB 1CB 3AC 1BA 2BC 1AC";

static Task *open_task(const char *spec) {
    Task *task = task_open(spec, NULL);
    REQUIRE(task);
    return task;
}

static Predictor open_predictor(const char *reference) {
    Predictor predictor;
    REQUIRE(predictor_open(&predictor, reference, NULL));
    return predictor;
}

static Trial *add_problem(Protocol *protocol, const Task *task, const char *start_text,
                          const char *goal_text) {
    State start, goal;
    REQUIRE(task_parse_state(task, start_text, &start, NULL));
    REQUIRE(task_parse_goal(task, goal_text, &start, &goal, NULL));
    return protocol_add_trial(protocol, (int)protocol->trials.count + 1, task, &start, &goal);
}

/* Each move has three letters. */
static void add_moves(Trial *trial, const char *moves) {
    for (size_t at = 0; at < strlen(moves); at += 4) {
        char word[4] = {moves[at], moves[at + 1], moves[at + 2]};
        Move move;
        REQUIRE(task_parse_move(trial->task, &trial->end, word, &move, NULL));
        REQUIRE(trial_add_move(trial, &move, 1000 + 37 * (double)at, NULL));
    }
}

static Replay *replay(const Predictor *predictor, const Protocol *protocol) {
    Error error = {0};
    ReplayOptions options = {.seed = 7, .explain = true, .free_run = true};
    Replay *result = replay_protocol(predictor, protocol, &options, &error);
    ASSERT_STRING(error.message, "");
    REQUIRE(result);
    return result;
}

static Replay *replay_trial(const char *reference, const char *setting, const char *task_spec,
                            const char *start, const char *goal, const char *moves) {
    Task *task = open_task(task_spec);
    Predictor predictor = open_predictor(reference);
    REQUIRE(!setting || parameters_assign(&predictor.settings, predictor_parameters(&predictor),
                                          setting, NULL));
    Protocol protocol = protocol_start("p", true);
    add_moves(add_problem(&protocol, task, start, goal), moves);
    Replay *result = replay(&predictor, &protocol);
    protocol_free(&protocol);
    predictor_close(&predictor);
    task_close(task);
    return result;
}

static void assert_credits(Replay *result, const double *expected, size_t count) {
    REQUIRE(result->trials[0].move_count == count);
    for (size_t i = 0; i < count; i++) {
        const ReplayMove *move = &result->trials[0].moves[i];
        ASSERT_NEAR(move->credit, expected[i], 1e-15);
        ASSERT_INT(move->matched, strcmp(move->predicted, move->observed) == 0);
        CU_ASSERT(isnan(move->cycles) && isnan(move->predicted_ms));
    }
    replay_free(result);
}

#define ASSERT_CREDITS(result, ...)                                                                \
    assert_credits(result, (double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))

TEST(a_baselines_ties_count_as_their_expected_value) {
    const double third = 1.0 / 3;
    ASSERT_CREDITS(replay_trial("random", NULL, "classic", "AAA", "CCC", "1AB 1BC 2AB"), .5, third,
                   third);
    ASSERT_CREDITS(replay_trial("no-repeat", NULL, "classic", "AAA", "CCC", WITH_A_SLIP), .5, 0, 1,
                   .5, 1, .5, 1, .5);
    ASSERT_CREDITS(replay_trial("optimal", NULL, "classic", "AAA", "CCC", WITH_A_SLIP), 0, 1, 1, 1,
                   1, 1, 1, 1);
}

TEST(no_repeat_repeats_when_nothing_else_can_move) {
    ASSERT_CREDITS(replay_trial("no-repeat", NULL, "classic", "ABB", "CCC", "1AB 1BC"), 1.0 / 3,
                   .5);
}

/* From AB to BA, disk 2 may move once (1AC 2BA 1CB) or twice (2BC 1AB 2CA). */
TEST(optimal_ties_every_shortest_way_and_gives_no_move_at_the_goal) {
    Replay *result = replay_trial("optimal", NULL, "classic", "AB", "BA", "2BC 1AB 2CA 1BC");
    ASSERT_STRING(result->trials[0].moves[3].predicted, "");
    ASSERT_CREDITS(result, .5, 1, 1, 0);
}

TEST(the_record_describes_the_world) {
    Replay *result = replay_trial("optimal", NULL, "classic", "AAA", "CCC", WITH_A_SLIP);
    const ReplayTrial *trial = &result->trials[0];
    ASSERT_INT(trial->optimal_moves, 7);
    CU_ASSERT(trial->solved);
    ASSERT_STRING(trial->moves[1].state, "BAA");
    ASSERT_INT(trial->moves[1].legal_moves, 3);
    ASSERT_INT(trial->moves[1].distance_before, 7);
    ASSERT_INT(trial->moves[1].distance_after, 6);
    ASSERT_INT(trial->free_run.end, FREE_RUN_SOLVED);
    REQUIRE(trial->free_run.move_count == 7);
    for (size_t i = 0; i < 7; i++) {
        CU_ASSERT(strncmp(trial->free_run.moves[i].move, SHORTEST + 4 * i, 3) == 0);
    }
    replay_free(result);
}

TEST(the_baselines_play_every_task) {
    const CatalogueEntry *entry = NULL;
    for (size_t i = 0; (entry = catalogue_entry(i)); i++) {
        Task *task =
            task_open_with(entry->name, &(TaskSettings){.case_name = entry->case_name}, NULL);
        State start, goal;
        REQUIRE(task);
        REQUIRE(task_default_problem(task, task_info(task)->lettered ? 2 : 0, &start, &goal, NULL));
        Protocol protocol = protocol_start("p", true);
        MoveList legal = {0};
        task_legal_moves(task, &start, &legal);
        REQUIRE(trial_add_move(protocol_add_trial(&protocol, 1, task, &start, &goal), legal.items,
                               NAN, NULL));
        for (const Baseline *baseline = BASELINES; baseline->name; baseline++) {
            if (baseline->learns || strcmp(baseline->name, "no-repeat-closest") == 0) {
                continue;
            }
            Replay *result = replay(&(Predictor){.baseline = baseline}, &protocol);
            const ReplayTrial *trial = &result->trials[0];
            if (strcmp(baseline->name, "optimal") == 0) {
                ASSERT_INT(trial->free_run.end, FREE_RUN_SOLVED);
                ASSERT_INT(trial->free_run.move_count, trial->optimal_moves);
            } else {
                ASSERT_NEAR(trial->moves[0].credit, 1 / (double)legal.count, 1e-15);
            }
            replay_free(result);
        }
        ARRAY_FREE(legal);
        protocol_free(&protocol);
        task_close(task);
    }
}

TEST(a_model_that_gives_no_move_scores_a_miss_and_the_replay_goes_on) {
    Replay *result = replay_trial(COIN, "mood=silent", "classic", "AAA", "CCC", SHORTEST);
    REQUIRE(result->trials[0].move_count == 7);
    for (size_t i = 0; i < 7; i++) {
        const ReplayMove *move = &result->trials[0].moves[i];
        ASSERT_STRING(move->predicted, "");
        CU_ASSERT(!move->matched && move->credit == 0 && move->cycles <= 20);
    }
    ASSERT_INT(result->trials[0].free_run.end, FREE_RUN_NO_MOVE);
    replay_free(result);
}

/* Both models move the small disk for ever: one between two pegs, the other to a random peg. */
TEST(a_free_run_keeps_to_the_trials_limits) {
    Task *task = open_task("classic");
    Predictor predictor = open_predictor("pd");
    Protocol protocol = protocol_start("p", true);
    add_problem(&protocol, task, "AAA", "CCC")->move_limit = 5;
    add_problem(&protocol, task, "AAA", "CCC")->time_limit_ms = 1;
    add_moves(&protocol.trials.items[0], SHORTEST);
    Replay *result = replay(&predictor, &protocol);
    ASSERT_INT(result->trials[0].move_count, 7);
    ASSERT_INT(result->trials[0].free_run.move_count, 5);
    ASSERT_INT(result->trials[1].free_run.move_count, 0);
    ASSERT_INT(result->trials[1].free_run.end, FREE_RUN_CUT_OFF);
    replay_free(result);
    protocol_free(&protocol);
    predictor_close(&predictor);
    task_close(task);
}

TEST(a_free_run_is_a_loop_only_if_chance_played_no_part) {
    static const char RULES[] =
        "sp {propose (state <s> ^superstate nil ^io.input-link.turn.legal <m>)"
        " (<m> ^object.size 1 ^to.index < %d) --> (<s> ^operator <o> + =) (<o> ^legal <m>)}\n"
        "sp {apply :i-support (state <s> ^operator.legal <m> ^io.output-link <out>)"
        " --> (<out> ^move.legal <m>)}\n";
    test_write_file("small.json", "{\"manifest\": 1, \"name\": \"small\", \"title\": \"Small\","
                                  " \"rules\": [\"small.soar\"]}");
    for (int pegs = 2; pegs <= 3; pegs++) {
        char rules[sizeof RULES];
        snprintf(rules, sizeof rules, RULES, pegs);
        test_write_file("small.soar", rules);
        Task *task = open_task("classic");
        Predictor predictor = open_predictor("small.json");
        Protocol protocol = protocol_start("p", true);
        for (int i = 0; i < 20; i++) {
            add_moves(add_problem(&protocol, task, "AA", "CC"), "1AB");
        }
        Replay *result = replay(&predictor, &protocol);
        for (int i = 0; i < 20; i++) {
            ASSERT_INT(result->trials[i].free_run.end,
                       pegs == 2 ? FREE_RUN_LOOPED : FREE_RUN_CUT_OFF);
        }
        replay_free(result);
        protocol_free(&protocol);
        predictor_close(&predictor);
        task_close(task);
    }
}

TEST(a_stochastic_model_gives_its_probability_of_the_observed_move) {
    Replay *result = replay_trial(COIN, "effort=250", "classic", "AAA", "CCC", SHORTEST);
    ASSERT_NEAR(result->trials[0].moves[0].probability, 1.0 / 2, 1e-12);
    ASSERT_NEAR(result->trials[0].moves[1].probability, 1.0 / 3, 1e-12);
    ASSERT_NEAR(result->trials[0].moves[1].predicted_ms, 1250, 0);
    replay_free(result);
}

/* Two trials of a wandering subject. After `shared` moves it goes another way, at another pace,
 * or with `cut` it stops after one more. */
static Protocol wander(const Task *task, size_t shared, bool cut) {
    enum { MOVES_PER_TRIAL = 9 };
    Protocol protocol = protocol_start("p", true);
    MoveList legal = {0};
    for (size_t made = 0; made < 2 * MOVES_PER_TRIAL && !(cut && made > shared); made++) {
        if (made % MOVES_PER_TRIAL == 0) {
            add_problem(&protocol, task, "AAAA", made ? "CCCC" : "BACB");
        }
        Trial *trial = &ARRAY_LAST(protocol.trials);
        task_legal_moves(task, &trial->end, &legal);
        size_t choice = (made * made / 2 + (made >= shared)) % legal.count;
        double time_ms = (made >= shared ? 9000 : 700) + 450 * (double)(made % 4);
        REQUIRE(trial_add_move(trial, &legal.items[choice], time_ms, NULL));
    }
    ARRAY_FREE(legal);
    return protocol;
}

static void add_predictions(const Predictor *predictor, const Protocol *protocol, size_t count,
                            Text *out) {
    Replay *result = replay_protocol(predictor, protocol, &(ReplayOptions){.seed = 7}, NULL);
    REQUIRE(result);
    for (size_t t = 0; t < result->trial_count; t++) {
        for (size_t m = 0; m < result->trials[t].move_count && count > 0; m++, count--) {
            const ReplayMove *move = &result->trials[t].moves[m];
            text_addf(out, "%s %g %.17g\n", move->predicted, move->cycles, move->predicted_ms);
        }
    }
    ASSERT_INT(count, 0);
    replay_free(result);
}

/* The first move that differs is itself among those whose prediction must stay. */
static void assert_blind_to_the_future(const char *reference, const Task *task) {
    static const size_t SHARED[] = {0, 4, 9, 13};
    Predictor predictor = open_predictor(reference);
    Protocol whole = wander(task, SIZE_MAX, false);
    for (size_t i = 0; i < 2 * COUNT_OF(SHARED) && predictor_plays(&predictor, task, NULL); i++) {
        Protocol changed = wander(task, SHARED[i / 2], i % 2);
        Text before = {0}, after = {0};
        add_predictions(&predictor, &whole, SHARED[i / 2] + 1, &before);
        add_predictions(&predictor, &changed, SHARED[i / 2] + 1, &after);
        ASSERT_STRING(text_string(&after), text_string(&before));
        text_free(&before);
        text_free(&after);
        protocol_free(&changed);
    }
    protocol_free(&whole);
    predictor_close(&predictor);
}

TEST(changing_or_removing_later_moves_changes_no_earlier_prediction) {
    Task *task = open_task("classic");
    ModelNames names = model_bundled_names();
    CU_ASSERT(names.count > 0);
    for (size_t i = 0; i < names.count; i++) {
        assert_blind_to_the_future(names.items[i], task);
    }
    for (const Baseline *baseline = BASELINES; !baseline->learns; baseline++) {
        assert_blind_to_the_future(baseline->name, task);
    }
    assert_blind_to_the_future(COIN, task);
    model_names_free(&names);
    task_close(task);
}

static void add_move(void *out, const Session *session, const SessionMove *move) {
    task_print_move(session->stage->task, &move->deliberation->move, out);
    text_addf(out, " %d %d\n", move->deliberation->cycles, move->deliberation->chunks_fired);
}

static void add_rest(Session *session, Text *out) {
    session->observer = (SessionObserver){.deliberated = add_move, .context = out};
    REQUIRE(session_run(session, NULL, NULL) && out->length > 0);
    session_free(session);
}

TEST(a_cloned_session_goes_on_as_the_original_does) {
    static const char *const REFERENCES[] = {"ruiz-newell", "random", COIN};
    Task *task = open_task("classic");
    Protocol protocol = wander(task, SIZE_MAX, false);
    for (size_t i = 0; i < COUNT_OF(REFERENCES); i++) {
        Predictor predictor = open_predictor(REFERENCES[i]);
        Itinerary itinerary = itinerary_of_protocol(&protocol);
        Session session = tracing_session(&predictor, &itinerary, 7, false);
        REQUIRE(trace_until(&session, protocol_move_count(&protocol) - 12, NULL));
        Session clone = session_clone(&session);
        Text original = {0}, copied = {0};
        add_rest(&session, &original);
        add_rest(&clone, &copied);
        itinerary_free(&itinerary);
        ASSERT_STRING(text_string(&copied), text_string(&original));
        text_free(&original);
        text_free(&copied);
        predictor_close(&predictor);
    }
    protocol_free(&protocol);
    task_close(task);
}

TEST(a_trial_without_moves_is_kept) {
    Task *task = open_task("classic");
    Predictor predictor = open_predictor("ruiz-newell");
    Protocol protocol = protocol_start("p", true);
    add_problem(&protocol, task, "AAA", "CCC");
    add_moves(add_problem(&protocol, task, "AA", "CC"), "1AB");
    add_problem(&protocol, task, "AAA", "BBB");
    Replay *result = replay(&predictor, &protocol);
    REQUIRE(result->trial_count == 3);
    ASSERT_INT(result->trials[0].move_count, 0);
    ASSERT_STRING(result->trials[1].moves[0].state, "AA");
    replay_free(result);
    protocol_free(&protocol);
    predictor_close(&predictor);
    task_close(task);
}

/* RN's one special-case rule repeats disk 1 at the end of the wrong tower. */
TEST(a_move_by_a_special_case_rule_is_a_miss_although_it_is_the_observed_one) {
    Replay *free = replay_trial("rn", NULL, "classic", "AAAAA", "CCCCC", "1AB");
    Text moves = {0};
    for (size_t i = 0; i < free->trials[0].free_run.move_count; i++) {
        text_addf(&moves, "%s ", free->trials[0].free_run.moves[i].move);
    }
    Replay *result = replay_trial("rn", NULL, "classic", "AAAAA", "CCCCC", text_string(&moves));
    size_t special = 0;
    for (size_t i = 0; i < result->trials[0].move_count; i++) {
        const ReplayMove *move = &result->trials[0].moves[i];
        ASSERT_STRING(move->predicted, move->observed);
        ASSERT_INT(move->matched, !move->special);
        special += move->special;
    }
    ASSERT_INT(special, 1);
    text_free(&moves);
    replay_free(free);
    replay_free(result);
}
