/* The functions that Soar lacks, and gradual chunking. Expected values are R's. */
#include "tests/language/support.h"

#include <math.h>
#include <stdlib.h>

#define WRITE(values) "trace 0\nsp {show (state <s> ^superstate nil) --> (write " values ")}\nrun 1"

TEST(powers_and_logarithms) {
    ASSERT_STRING(run_commands(WRITE("(exp 1) | | (ln 10) | | (pow 2 10) | | (pow 7.5 -0.5)")).out,
                  "2.718282 2.302585 1024.000000 0.365148\n");
}

TEST(a_value_that_does_not_exist_is_an_error) {
    ASSERT_CONTAINS(run_commands(WRITE("(ln 0)")).err, "ln needs a positive number, not 0");
    ASSERT_CONTAINS(run_commands(WRITE("(exp 710)")).err, "exp is not a finite number");
    ASSERT_CONTAINS(run_commands(WRITE("(pow -8 0.5)")).err, "pow is not a finite number");
    ASSERT_CONTAINS(run_commands(WRITE("(exp e)")).err, "exp needs numbers, not e");
    ASSERT_CONTAINS(run_commands(WRITE("(rand-normal 0 -1)")).err, "a scale of 0 or more, not -1");
}

enum { DRAWS = 20000 };

#define DRAWING(call)                                                                              \
    "trace 0\nsp {start :o-support (state <s> ^superstate nil) --> (<s> ^n 0)}\n"                  \
    "sp {propose (state <s> ^n <n>) --> (<s> ^operator <o>)}\n"                                    \
    "sp {draw (state <s> ^operator <o> ^n <n>) --> (<s> ^n <n> - (+ <n> 1)) (write " call          \
    " | |)}\nrun 20010"

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Kolmogorov's statistic, which a true sample takes past 1.95 one time in a thousand. */
static double distance_from(double (*distribution)(double), const char *output) {
    static double draws[DRAWS];
    for (int i = 0; i < DRAWS; i++) {
        char *end = NULL;
        draws[i] = strtod(output, &end);
        output = end;
    }
    qsort(draws, DRAWS, sizeof *draws, ascending);
    double distance = 0;
    for (int i = 0; i < DRAWS; i++) {
        distance = fmax(distance, fabs(distribution(draws[i]) - (i + 0.5) / DRAWS));
    }
    return distance * sqrt(DRAWS);
}

static double normal_around_3_by_2(double x) {
    return erfc(-(x - 3) / 2 / sqrt(2)) / 2;
}

static double logistic_by_half(double x) {
    return 1 / (1 + exp(-x / 0.5));
}

TEST(noise_has_its_distribution) {
    CU_ASSERT(distance_from(normal_around_3_by_2, run_commands(DRAWING("(rand-normal 3 2)")).out) <
              1.95);
    CU_ASSERT(distance_from(logistic_by_half, run_commands(DRAWING("(rand-logistic 0.5)")).out) <
              1.95);
    CU_ASSERT(distance_from(logistic_by_half, run_commands(DRAWING("(rand-normal 0.9069)")).out) >
              1.95);
    ASSERT_STRING(run_commands(WRITE("(rand-logistic 4 0)")).out, "4.000000\n");
}

/* Each run solves one problem in a substate, unless a chunk does. */
#define PRACTICE                                                                                   \
    "trace 0; chunk always; chunk confidence-threshold 3; soar wait-snc on\n"                      \
    "sp {propose (state <s> ^superstate nil -^done) --> (<s> ^operator <o>) (<o> ^name go)}\n"     \
    "sp {think (state <s> ^superstate <t>) (<t> ^operator.name go) --> (<t> ^done yes) (write "    \
    "t)}\n"                                                                                        \
    "sp {end (state <s> ^done yes) --> (write |.|)}\n"
#define TRIAL "run 4; soar init\n"

static const char *without_line_breaks(Outcome outcome) {
    static char letters[64];
    size_t length = 0;
    for (const char *at = outcome.out; *at && length + 1 < sizeof letters; at++) {
        letters[length] = *at;
        length += *at != '\n';
    }
    letters[length] = '\0';
    return letters;
}

TEST(a_chunk_is_learned_the_nth_time_that_it_would_be_built) {
    ASSERT_STRING(without_line_breaks(run_commands(PRACTICE TRIAL TRIAL TRIAL TRIAL TRIAL)),
                  "t.t.t...");
}

TEST(excising_the_chunks_forgets_the_practice_too) {
    ASSERT_STRING(without_line_breaks(run_commands(PRACTICE TRIAL TRIAL
                                                   "excise --chunks\n" TRIAL TRIAL TRIAL TRIAL)),
                  "t.t.t.t.t..");
}
