/* The model solves from any start to any goal. These tests take a sample of the problems; with
 * SUBTOWER_EVERY_PROBLEM set in the environment they take all, which lasts many minutes. */
#include "models/free_run.h"
#include "tests/adaptive/play.h"
#include "tests/support/test.h"

#include <stdio.h>

static State state_number(const Task *task, int disks, int number) {
    char pegs[16] = "";
    for (int disk = 0; disk < disks; disk++, number /= 3) {
        pegs[disk] = "ABC"[number % 3];
    }
    State state;
    REQUIRE(task_parse_state(task, pegs, &state, NULL));
    return state;
}

typedef struct {
    int problems, solved, optimal;
    size_t longest;
    double moves, fewest_moves;
} Tally;

static void play(Table *table, const State *start, const State *goal, Tally *tally) {
    Stage stage = {.task = table->task, .start = *start, .goal = *goal};
    stage.move_limit = stage_usual_limit(&stage);
    FreeTrials run;
    REQUIRE(free_run_through(table->player, &(Itinerary){.stages = &stage, .stage_count = 1}, NULL,
                             &run, NULL));
    FreeTrial trial = run.items[0];
    int64_t fewest = task_distance(table->task, start, goal);
    tally->problems++;
    tally->solved += trial.outcome == TRIAL_SOLVED;
    tally->optimal += (int64_t)trial.moves.count == fewest;
    tally->longest = trial.moves.count > tally->longest ? trial.moves.count : tally->longest;
    tally->moves += (double)trial.moves.count;
    tally->fewest_moves += (double)fewest;
    free_trials_free(&run);
}

/* Each problem gets a new player, or else one player takes all those of a start in turn. */
static void assert_solves(int disks, int states, int stride, MoveChoice choice, bool fresh) {
    bool every = getenv("SUBTOWER_EVERY_PROBLEM") != NULL;
    Table table = table_open("");
    Tally tally = {0};
    for (int problem = 1; problem < states * states; problem += every ? 1 : stride) {
        if (fresh || tally.problems % states == 0) {
            table_seat(&table, choice, (uint64_t)problem);
        }
        State start = state_number(table.task, disks, problem / states);
        State goal = state_number(table.task, disks, problem % states);
        if (!state_equal(&start, &goal)) {
            play(&table, &start, &goal, &tally);
        }
    }
    if (every) {
        printf("\n%d of %d solved, %d optimally; %.2f times the fewest moves; longest %zu\n",
               tally.solved, tally.problems, tally.optimal, tally.moves / tally.fewest_moves,
               tally.longest);
        fflush(stdout);
    }
    CU_ASSERT(tally.problems >= 20);
    ASSERT_INT(tally.solved, tally.problems);
    table_close(&table);
}

TEST(a_novice_solves_four_disks) {
    assert_solves(4, 81, 151, CHOOSE_SAMPLE, true);
}

TEST(a_novice_solves_five_disks) {
    assert_solves(5, 243, 2003, CHOOSE_SAMPLE, true);
}

TEST(habits_and_always_taking_the_likeliest_move_lead_to_no_loop) {
    assert_solves(4, 81, 151, CHOOSE_LIKELIEST, false);
}

/* The recursive strategy is optimal whenever the goal is a tower, so search is its oracle. */
TEST(with_enough_reach_bw_is_the_recursive_strategy) {
    Table table = table_open("reach=5 retention=1 plan-pull=1000000");
    Tally tally = {0};
    for (int number = 1; number < 243; number += 5) {
        State start = state_number(table.task, 5, number);
        State goal = state_number(table.task, 5, 0);
        play(&table, &start, &goal, &tally);
    }
    ASSERT_INT(tally.optimal, tally.problems);
    table_close(&table);
}
