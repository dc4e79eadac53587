/* The planner model: each mechanism alone, against search or a formula worked by hand. */
#include "tasks/catalogue/catalogue.h"
#include "tests/models/support.h"

#include <math.h>
#include <string.h>

static void set(Bench *bench, const char *assignment) {
    REQUIRE(
        parameters_assign(&bench->values, &model_info(bench->model)->parameters, assignment, NULL));
    player_set_values(bench->player, &bench->values);
}

static void choose_task(Bench *bench, const char *spec) {
    task_close(bench->task);
    bench->task = task_open(spec, NULL);
    REQUIRE(bench->task);
}

/* Every pull and cost is 0 but the one assigned. */
static Bench planner_with_only(const char *assignment, const char *task) {
    Bench bench = bench_open("planner", NULL, CHOOSE_LIKELIEST);
    const ParameterList *parameters = &model_info(bench.model)->parameters;
    for (int i = 0; i < parameters->count; i++) {
        const char *name = parameters->items[i].name;
        bench.values.values[i] *= !strstr(name, "-pull") && !strstr(name, "-cost");
    }
    set(&bench, assignment);
    choose_task(&bench, task);
    return bench;
}

static double log_odds(const Bench *bench, const char *move, const char *against) {
    Move moves[2];
    REQUIRE(task_parse_move(bench->task, NULL, move, &moves[0], NULL) &&
            task_parse_move(bench->task, NULL, against, &moves[1], NULL));
    return log(deliberation_probability(&bench->thought, &moves[0]).value /
               deliberation_probability(&bench->thought, &moves[1]).value);
}

static int selections(const Bench *bench, const char *name) {
    int index = 0;
    while (index < bench->thought.spent_count &&
           strcmp(bench->thought.spent[index].name, name) != 0) {
        index++;
    }
    REQUIRE(index < bench->thought.spent_count);
    return bench->thought.spent[index].selections;
}

static void make_random_move(Bench *bench, Random *random) {
    MoveList legal = {0};
    task_legal_moves(bench->task, player_state(bench->player), &legal);
    REQUIRE(player_carry_out(bench->player, &legal.items[random_below(random, legal.count)], NAN,
                             NULL));
    ARRAY_FREE(legal);
}

/* Returns whether the goal was within the horizon of 4. */
static bool check_against_search(const Bench *bench, const State *goal) {
    const State *state = player_state(bench->player);
    int64_t distance = task_distance(bench->task, state, goal);
    double total = 0;
    double odds[8];
    REQUIRE(bench->thought.candidate_count > 0 && bench->thought.candidate_count <= 8);
    for (int i = 0; i < bench->thought.candidate_count; i++) {
        State after = *state;
        REQUIRE(task_apply(bench->task, &after, &bench->thought.candidates[i].move, NULL));
        bool seen = distance <= 4 && task_distance(bench->task, &after, goal) == distance - 1;
        total += odds[i] = seen ? exp(3 * pow(0.5, (double)distance - 1)) : 1;
    }
    for (int i = 0; distance > 0 && i < bench->thought.candidate_count; i++) {
        ASSERT_NEAR(bench->thought.candidates[i].probability, odds[i] / total, 1e-12);
    }
    return distance <= 4;
}

TEST(looking_ahead_finds_every_shortest_way_within_the_horizon_and_no_other) {
    static const char *const PROBLEMS[][3] = {{"london", "12|3|", "3|1|2"},
                                              {"london:capacities=3-3-3", "12|34|", "41|2|3"},
                                              {"classic", "AAA", "BCA"},
                                              {"reves", "AAA", "DDD"}};
    Random random = random_from_seed(1);
    for (size_t i = 0; i < COUNT_OF(PROBLEMS); i++) {
        Bench bench = planner_with_only("goal-pull=3", PROBLEMS[i][0]);
        State goal;
        int seen = 0;
        set(&bench, "fading=0.5");
        REQUIRE(task_parse_state(bench.task, PROBLEMS[i][2], &goal, NULL));
        bench_begin(&bench, PROBLEMS[i][1], PROBLEMS[i][2]);
        for (int move = 0; move < 200; move++) {
            bench_think(&bench);
            seen += check_against_search(&bench, &goal);
            make_random_move(&bench, &random);
        }
        CU_ASSERT(seen > 0 && seen < 200);
        bench_close(&bench);
    }
}

TEST(bw_reaches_through_two_subgoals_and_no_further) {
    Bench bench = planner_with_only("subgoal-pull=2", "classic");
    set(&bench, "retention=0.5");
    bench_begin(&bench, "AAA", "CCC");
    bench_think(&bench);
    ASSERT_NEAR(log_odds(&bench, "1AC", "1AB"), 2 * 0.5 * 0.5, 1e-12);
    bench_begin(&bench, "AAAA", "CCCC");
    bench_think(&bench);
    ASSERT_NEAR(log_odds(&bench, "1AC", "1AB"), 0, 1e-12);
    ASSERT_INT(selections(&bench, "weigh"), 2);
    bench_close(&bench);
}

TEST(a_noticed_tower_follows_its_base) {
    for (int noticing = 0; noticing < 2; noticing++) {
        Bench bench = planner_with_only("tower-pull=2", "classic");
        set(&bench, "retention=0.5"); /* the tower is itself a subgoal */
        set(&bench, noticing ? "noticing=true" : "noticing=false");
        bench_begin(&bench, "AAAA", "CCCC");
        bench_think(&bench);
        bench_make(&bench, "1AC", NAN);
        bench_think(&bench);
        bench_make(&bench, "2AB", NAN);
        bench_think(&bench);
        ASSERT_NEAR(log_odds(&bench, "1CB", "1CA"), 2 * 0.5 * noticing, 1e-12);
        bench_close(&bench);
    }
}

TEST(told_that_a_move_led_nowhere_it_tries_the_other_peg) {
    for (int feedback = 0; feedback < 2; feedback++) {
        Bench bench = planner_with_only("correction-pull=2", "classic");
        bench_begin(&bench, "AAAA", "CCCC");
        player_give_feedback(bench.player, feedback);
        bench_think(&bench);
        bench_make(&bench, "1AC", NAN);
        bench_think(&bench);
        ASSERT_NEAR(log_odds(&bench, "1CB", "2AB"), 2 * feedback, 1e-12);
        bench_close(&bench);
    }
}

TEST(a_habit_grows_with_the_moves_really_made_and_outlasts_the_trial) {
    Bench bench = planner_with_only("habit-pull=1", "london");
    for (int trial = 0; trial < 4; trial++) {
        bench_begin(&bench, trial % 2 ? "123||" : "321||", "2|1|3");
        bench_think(&bench);
        bench_make(&bench, trial % 2 ? "3AB" : "1AB", NAN);
        bench_think(&bench);
        ASSERT_NEAR(log_odds(&bench, "2AC", "2AB"), log(1 + trial), 1e-12);
        bench_make(&bench, "2AC", NAN);
        bench_think(&bench);
    }
    bench_close(&bench);
}

TEST(it_trusts_its_plans_as_far_as_the_subject_has_followed_them) {
    for (int follows = 0; follows < 2; follows++) {
        Bench bench = planner_with_only("trust-pull=1", "classic");
        set(&bench, "usual-trust=0.75");
        set(&bench, "trust-inertia=4");
        bench_begin(&bench, "AA", "CC");
        bench_think(&bench);
        bench_make(&bench, follows ? "1AB" : "1AC", NAN);
        bench_think(&bench);
        bench_begin(&bench, "AA", "CC");
        bench_think(&bench);
        ASSERT_NEAR(log_odds(&bench, "1AB", "1AC"), (follows - 0.75) / (1 + 4), 1e-12);
        bench_close(&bench);
    }
}

TEST(chunks_save_time_and_change_no_choice) {
    Bench learner = bench_open("planner", NULL, CHOOSE_LIKELIEST);
    Bench novice = bench_open("planner", "chunking=off", CHOOSE_LIKELIEST);
    Random random = random_from_seed(2);
    double saved_ms = 0;
    for (int move = 0; move < 600; move++) {
        if (move % 30 == 0) {
            bench_begin(&learner, "BAAA", move % 60 ? "CCCC" : "ACBB");
            bench_begin(&novice, "BAAA", move % 60 ? "CCCC" : "ACBB");
        }
        bench_think(&learner);
        bench_think(&novice);
        REQUIRE(learner.thought.candidate_count > 1);
        for (int i = 0; i < learner.thought.candidate_count; i++) {
            const MoveCandidate *candidate = &learner.thought.candidates[i];
            ASSERT_NEAR(deliberation_probability(&novice.thought, &candidate->move).value,
                        candidate->probability, 1e-12);
        }
        CU_ASSERT(learner.thought.predicted_ms <= novice.thought.predicted_ms);
        saved_ms += novice.thought.predicted_ms - learner.thought.predicted_ms;
        Random same = random;
        make_random_move(&learner, &random);
        make_random_move(&novice, &same);
    }
    CU_ASSERT(saved_ms > 600 * 100);
    bench_close(&learner);
    bench_close(&novice);
}

TEST(it_moves_in_every_task_and_all_its_time_is_on_the_clock) {
    Random random = random_from_seed(3);
    for (size_t i = 0; catalogue_entry(i); i++) {
        Bench bench = bench_open("planner", NULL, CHOOSE_LIKELIEST);
        choose_task(&bench, catalogue_entry(i)->name);
        bench_begin(&bench, NULL, NULL);
        for (int move = 0; move < 2; move++) {
            CU_ASSERT(*bench_think(&bench) && !bench.thought.by_hidden_chance);
            double clock_ms = 0;
            for (int kind = 0; kind < bench.thought.spent_count; kind++) {
                clock_ms += bench.thought.spent[kind].ms;
            }
            ASSERT_NEAR(bench.thought.predicted_ms, clock_ms, 1e-6);
            make_random_move(&bench, &random);
        }
        bench_close(&bench);
    }
}
