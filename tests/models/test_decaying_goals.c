/* The model of memory for goals, and with it the parameters that set a mechanism. */
#include "tests/models/support.h"

#include <stdlib.h>

static size_t moves_with(const char *assignment) {
    Bench bench = bench_open("decaying-goals", assignment, CHOOSE_SAMPLE);
    FreeTrial trial = bench_play(&bench, "AAAAA", "CCCCC");
    size_t moves = trial.moves.count;
    free_trial_free(&trial);
    bench_close(&bench);
    return moves;
}

/* Altmann and Trafton's strengthening constraint. */
TEST(old_goals_intrude_unless_a_new_one_is_strengthened) {
    ASSERT_INT(moves_with(NULL), 31);
    CU_ASSERT(moves_with("rehearsals=0") > 31);
}

/* Disk 4's goal has waited for seven moves, and disk 2's for one. */
TEST(a_goal_takes_longer_to_resume_the_longer_it_has_waited) {
    Bench bench = bench_open("decaying-goals", "threshold=-4", CHOOSE_SAMPLE);
    bench_begin(&bench, "AAAA", "CCCC");
    double cost_ms[8];
    for (size_t move = 0; move < COUNT_OF(cost_ms); move++) {
        bench_make(&bench, bench_think(&bench), 1000);
        cost_ms[move] = bench.thought.cost_ms;
    }
    ASSERT_NEAR(cost_ms[0], 0, 0);
    CU_ASSERT(cost_ms[1] > 0 && cost_ms[7] > cost_ms[3] && cost_ms[3] > cost_ms[1]);
    bench_close(&bench);
}

TEST(a_forgotten_goal_is_planned_afresh) {
    ASSERT_INT(moves_with("threshold=2"), 31);
}

static char *output_of(const char *arguments) {
    Outcome outcome = test_shell("subtower %s", arguments);
    ASSERT_INT(outcome.status, 0);
    return alloc_string(outcome.out);
}

TEST(threads_change_nothing_with_a_noisy_memory) {
    free(output_of("simulate perceptual --subjects 6 --disks 4 --trials 2 --out s.csv"));
    free(output_of("import s.csv --db s.db"));
    char *alone = output_of(
        "fit --db s.db --model decaying-goals --set noise=0.5 --no-store --moves - --jobs 1");
    char *shared = output_of(
        "fit --db s.db --model decaying-goals --set noise=0.5 --no-store --moves - --jobs 4");
    ASSERT_STRING(shared, alone);
    free(alone);
    free(shared);
}
