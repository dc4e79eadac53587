/* The theory's predictions, and the rivals'. Optimal counts come from the task's own search. */
#include "base/random.h"
#include "report/reproduction/claims.h"
#include "tests/models/support.h"

#include <math.h>
#include <string.h>

static const char *state_named(int index, int disks, char *name) {
    for (int disk = 0; disk < disks; disk++, index /= 3) {
        name[disk] = (char)('A' + index % 3);
    }
    name[disks] = '\0';
    return name;
}

static int nested_labels(const Observation *run) {
    int total = 0;
    for (size_t i = 0; i < run->moves.count; i++) {
        total += run->moves.items[i].nested_labelled;
    }
    return total;
}

static double cycles_in(const Observation *run, size_t trial) {
    return free_trial_totals(&run->trials.items[trial - 1]).cycles;
}

TEST(without_chunking_cycles_do_not_fall_and_nested_towers_are_not_seen) {
    Task *task = task_open("classic", NULL);
    Observation on;
    Observation off;
    REQUIRE(observe("ruiz-newell", NULL, task, CYCLES_SOAR9, &on, NULL));
    REQUIRE(observe("ruiz-newell", "chunking=off", task, CYCLES_SOAR9, &off, NULL));
    CU_ASSERT(cycles_in(&on, 5) < cycles_in(&on, 2));
    CU_ASSERT(nested_labels(&on) > 0);
    for (size_t trial = 2; trial <= 5; trial++) {
        ASSERT_INT(cycles_in(&off, trial), cycles_in(&off, 1));
    }
    ASSERT_INT(nested_labels(&off), 0);
    ASSERT_INT(off.moves.items[0].towers_labelled, 1);
    CU_ASSERT_PTR_NULL(observation_first_recursion(&off));
    observation_free(&on);
    observation_free(&off);
    task_close(task);
}

static Bench bench_without_nesting(const char *chunking) {
    Bench bench = bench_open("ruiz-newell", chunking, CHOOSE_LIKELIEST);
    REQUIRE(
        parameters_set(&bench.values, &model_info(bench.model)->parameters, "nesting", 0, NULL));
    player_set_values(bench.player, &bench.values);
    return bench;
}

/* Nesting apart, a chunk may only save time. One that is too general would change a move. */
TEST(chunks_never_change_a_move) {
    Bench learner = bench_without_nesting("chunking=all-goals");
    Bench novice = bench_without_nesting("chunking=off");
    Random random = random_from_seed(1);
    MoveList legal = {0};
    char start[8];
    char goal[8];
    for (int trial = 0; trial < 60; trial++) {
        state_named((int)random_below(&random, 243), 4 + trial % 2, start);
        state_named((int)random_below(&random, 243), 4 + trial % 2, goal);
        bench_begin(&learner, start, goal);
        bench_begin(&novice, start, goal);
        for (int move = 0; move < 20; move++) {
            ASSERT_STRING(bench_think(&learner), bench_think(&novice));
            task_legal_moves(novice.task, player_state(novice.player), &legal);
            const Move *made = &legal.items[random_below(&random, legal.count)];
            REQUIRE(player_carry_out(learner.player, made, NAN, NULL));
            REQUIRE(player_carry_out(novice.player, made, NAN, NULL));
        }
    }
    ARRAY_FREE(legal);
    bench_close(&learner);
    bench_close(&novice);
}

static void expect_optimal(Bench *bench, const char *start, const char *goal) {
    FreeTrial trial = bench_play(bench, start, goal);
    ASSERT_STRING(trial_outcome_name(trial.outcome), "solved");
    ASSERT_INT(trial.moves.count, task_distance(bench->task, &trial.start, &trial.goal));
    free_trial_free(&trial);
}

TEST(ruiz_newell_solves_one_to_ten_disks_in_turn_optimally) {
    Bench bench = bench_open("ruiz-newell", NULL, CHOOSE_SAMPLE);
    for (int disks = 1; disks <= 10; disks++) {
        char start[11];
        expect_optimal(&bench, state_named(0, disks, start), NULL);
    }
    bench_close(&bench);
}

TEST(never_repeating_a_disk_is_a_dead_end_only_at_a_whole_tower) {
    Bench bench = bench_open("pd", "repeat-if-forced=false", CHOOSE_SAMPLE);
    FreeTrial trial = bench_play(&bench, "AAAAA", "CCCCC");
    ASSERT_INT(trial.outcome, TRIAL_NO_MOVE);
    ASSERT_INT(trial.moves.count, 31);
    ASSERT_INT(lone_subtower(bench.task, &trial.end), 5);
    free_trial_free(&trial);
    bench_close(&bench);
}

TEST(every_other_reading_of_the_paper_still_gives_moves) {
    Bench bench = bench_open("ruiz-newell", NULL, CHOOSE_LIKELIEST);
    const ParameterList *parameters = &model_info(bench.model)->parameters;
    static const char *const moves[] = {"1AC", "2AB", "1CB", "3AC", "1BA", "1AB", "1BA", "2BC"};
    for (int i = 0; i < parameters->count; i++) {
        for (int value = 0; value <= fmin(parameters->items[i].maximum, 2); value++) {
            ParameterValues values = bench.values;
            values.values[i] = value;
            player_free(bench.player);
            bench.player = player_new(bench.model, &(PlayerOptions){.values = &values});
            bench_begin(&bench, "AAAA", "BCAC");
            for (size_t move = 0; move < COUNT_OF(moves); move++) {
                ASSERT_STRING(*bench_think(&bench) ? "" : parameters->items[i].name, "");
                bench_make(&bench, moves[move], NAN);
            }
        }
    }
    bench_close(&bench);
}

TEST(each_rival_goes_from_a_tower_to_any_goal_optimally) {
    static const char *const rivals[] = {"goal-recursion", "perceptual", "move-pattern"};
    for (size_t i = 0; i < COUNT_OF(rivals); i++) {
        Bench bench = bench_open(rivals[i], NULL, CHOOSE_SAMPLE);
        char goal[8];
        for (int index = 0; index < 81; index++) {
            expect_optimal(&bench, "BBBB", state_named(index, 4, goal));
        }
        bench_close(&bench);
    }
}

TEST(the_recursive_rivals_solve_from_any_start) {
    static const char *const rivals[] = {"goal-recursion", "perceptual"};
    for (size_t i = 0; i < COUNT_OF(rivals); i++) {
        Bench bench = bench_open(rivals[i], NULL, CHOOSE_SAMPLE);
        char start[8];
        for (int index = 0; index < 81; index++) {
            expect_optimal(&bench, state_named(index, 4, start), "CCCC");
        }
        bench_close(&bench);
    }
}

TEST(goal_recursion_keeps_its_stack_and_perceptual_does_not) {
    static const char *const rivals[] = {"goal-recursion", "perceptual"};
    static const int new_subgoals[] = {0, 2};
    for (size_t i = 0; i < COUNT_OF(rivals); i++) {
        Bench bench = bench_open(rivals[i], NULL, CHOOSE_SAMPLE);
        bench_begin(&bench, "AAAA", "CCCC");
        bench_make(&bench, bench_think(&bench), NAN);
        ASSERT_INT(bench.thought.impasses, 3);
        ASSERT_STRING(bench_think(&bench), "2AC");
        ASSERT_INT(bench.thought.impasses, new_subgoals[i]);
        ASSERT_INT(bench.thought.depth, 3);
        bench_close(&bench);
    }
}

TEST(rns_special_case_is_flagged_and_ends_with_his_first_trial) {
    Bench bench = bench_open("rn", NULL, CHOOSE_LIKELIEST);
    bench_begin(&bench, "CCCCA", "CCCCC");
    bench_make(&bench, "1CB", NAN);
    bench_make(&bench, "1BC", NAN);
    ASSERT_STRING(bench_think(&bench), "1CA");
    CU_ASSERT_TRUE(bench.thought.special_case);
    bench_begin(&bench, "CCCCA", "CCCCC");
    bench_make(&bench, "1CB", NAN);
    bench_make(&bench, "1BC", NAN);
    ASSERT_STRING(bench_think(&bench), "5AB");
    CU_ASSERT_FALSE(bench.thought.special_case);
    bench_close(&bench);
}

TEST(reproduce_owns_up_to_what_the_models_do_not_do) {
    Reproduction reproduction;
    REQUIRE(reproduce(CYCLES_SOAR9, &reproduction, NULL));
    Text others = {0};
    for (size_t i = 0; i < reproduction.judgements.count; i++) {
        const Judgement *judgement = &reproduction.judgements.items[i];
        if (judgement->verdict != REPRODUCED) {
            text_addf(&others, "%s: %s; ", judgement->id, verdict_name(judgement->verdict));
        }
    }
    ASSERT_STRING(text_string(&others),
                  "regularity-1a: by construction; regularity-1b: by construction; "
                  "regularity-3: not reproduced; regularity-4b: not reproduced; "
                  "regularity-5: by construction; regularity-6: by construction; "
                  "onset-rn: by construction; onset-as: by construction; "
                  "lone-subtowers: by construction; special-cases: by construction; "
                  "late-trials: by construction; no-noticing: by construction; "
                  "correspondence: not checkable; correlation: not checkable; ");
    text_free(&others);
    reproduction_free(&reproduction);
}

TEST(verdicts_follow_the_runs) {
    Reproduction reproduction;
    REQUIRE(reproduce(CYCLES_SOAR9, &reproduction, NULL));
    Observation rn = reproduction.runs[RUN_RN];
    reproduction.runs[RUN_RN] = reproduction.runs[RUN_NO_CHUNKING];
    reproduction.runs[RUN_NO_CHUNKING] = rn;
    reproduction.judgements.count = 0;
    claims_judge(&reproduction);
    const char *now_false =
        "regularity-1b regularity-6 regularity-7 onset-rn learning-1 learning-2 "
        "learning-3 late-trials no-chunking";
    for (size_t i = 0; i < reproduction.judgements.count; i++) {
        if (strstr(now_false, reproduction.judgements.items[i].id)) {
            ASSERT_INT(reproduction.judgements.items[i].verdict, NOT_REPRODUCED);
        }
    }
    reproduction_free(&reproduction);
}
