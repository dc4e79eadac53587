#include "analysis/score/score.h"
#include "tests/support/test.h"

static ReplayMove hit(double cycles, double time_ms) {
    return (ReplayMove){
        .predicted = "1AC", .cycles = cycles, .time_ms = time_ms, .matched = true, .credit = 1};
}

static Score score_of(ReplayMove *moves, size_t count) {
    return score_trial(&(ReplayTrial){.moves = moves, .move_count = count});
}

/* The values are from SciPy's pearsonr on the seven matched, timed moves. */
TEST(r_is_over_the_moves_that_are_matched_and_timed) {
    ReplayMove moves[] = {
        hit(9, 5210), hit(4, 1800),
        hit(4, 2400), hit(12, 6100),
        hit(50, NAN), {.predicted = "1AB", .cycles = 70, .time_ms = 10},
        hit(3, 900),  {.predicted = "", .cycles = 500, .time_ms = 20},
        hit(7, 2500), {.predicted = "1AC", .cycles = 90, .time_ms = 30, .special = true},
        hit(5, 3300),
    };
    Score score = score_of(moves, COUNT_OF(moves));
    ASSERT_INT(score.counts.moves, 11);
    ASSERT_INT(score.counts.matched, 8);
    ASSERT_INT(score.counts.no_move, 1);
    ASSERT_INT(score.counts.special, 1);
    ASSERT_INT(score.time.n, 7);
    ASSERT_NEAR(score.time.r, 0.9348448167084406, 1e-12);
    ASSERT_NEAR(score.time.p, 0.002009076445699397, 1e-12);
    ASSERT_NEAR(score.time.ci95.low, 0.6141286590854845, 1e-12);
    ASSERT_NEAR(score.time.ci95.high, 0.9905577375324208, 1e-12);

    ReplayTrial trials[] = {{.moves = moves, .move_count = 4},
                            {.moves = moves + 4, .move_count = 7}};
    ASSERT_NEAR(score_replay(&(Replay){.trials = trials, .trial_count = 2}).time.r, score.time.r,
                0);
}

static const char *why(ReplayMove first, ReplayMove second, ReplayMove third) {
    Score score = score_of((ReplayMove[]){first, second, third}, 3);
    return score.time.defined ? "defined" : score.time.why;
}

TEST(an_undefined_r_says_why) {
    ASSERT_STRING(why(hit(1, 5), hit(2, 9), hit(3, 6)), "defined");
    ASSERT_STRING(why(hit(1, 5), hit(2, NAN), hit(3, 6)), "fewer than 3 matched, timed moves");
    ASSERT_STRING(why(hit(2, 5), hit(2, 9), hit(2, 6)), "the cycles do not vary");
    ASSERT_STRING(why(hit(1, 5), hit(2, 5), hit(3, 5)), "the times do not vary");
    ASSERT_STRING(why(hit(NAN, 5), hit(NAN, 9), hit(NAN, 6)), "a baseline has no cycles");
}
