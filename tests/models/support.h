/* What the tests of models share. Each function ends the test if it fails. */
#ifndef SUBTOWER_TESTS_MODELS_SUPPORT_H
#define SUBTOWER_TESTS_MODELS_SUPPORT_H

#include "models/free_run.h"
#include "tests/support/test.h"

/* A model with a player, at the Tower of Hanoi. */
typedef struct {
    Model *model;
    Task *task;
    Player *player;
    ParameterValues values;
    Deliberation thought; /* the latest */
    Text move;            /* its move, such as "1AC", or empty */
} Bench;

/* `assignment` may be null. */
Bench bench_open(const char *reference, const char *assignment, MoveChoice choice);

/* The same for a model made of these rules and further manifest keys, such as ",\"cycle_cap\":9".
 */
Bench bench_of_rules(const char *rules, const char *keys, MoveChoice choice);
void bench_close(Bench *bench);

void bench_begin(Bench *bench, const char *start, const char *goal);

/* Deliberates, and returns the move. */
const char *bench_think(Bench *bench);
void bench_make(Bench *bench, const char *move, double time_ms);

/* Plays a whole trial. The caller frees it. */
FreeTrial bench_play(Bench *bench, const char *start, const char *goal);
void free_trial_free(FreeTrial *trial);

#endif
