#include "analysis/replay/record.h"

#include <math.h>
#include <string.h>

const char *free_run_end_name(FreeRunEnd end) {
    static const char *const NAMES[] = {
        [FREE_RUN_NONE] = "",           [FREE_RUN_SOLVED] = "solved",
        [FREE_RUN_LOOPED] = "looped",   [FREE_RUN_NO_MOVE] = "no move",
        [FREE_RUN_CUT_OFF] = "cut off",
    };
    return NAMES[end];
}

FreeRunEnd free_run_end_named(const char *name) {
    FreeRunEnd end = FREE_RUN_CUT_OFF;
    while (end != FREE_RUN_NONE && strcmp(free_run_end_name(end), name) != 0) {
        end--;
    }
    return end;
}

enum { ERROR_RATES = 50 };

/* Gives the move's probability under `beliefs` in the rates, and then updates them by it. */
static double predict_and_update(const ReplayMove *move, double *beliefs) {
    double guess = 1.0 / move->legal_moves, own = move->predicted[0] ? move->probability : guess;
    double total = 0;
    for (int i = 0; i < ERROR_RATES; i++) {
        double rate = (i + 0.5) / ERROR_RATES;
        beliefs[i] *= (1 - rate) * own + rate * guess;
        total += beliefs[i];
    }
    for (int i = 0; i < ERROR_RATES; i++) {
        beliefs[i] = fmax(beliefs[i] / total, 1e-200); /* arithmetic on denormals is slow */
    }
    return total;
}

void replay_allow_for_errors(Replay *replay) {
    double beliefs[ERROR_RATES];
    for (int i = 0; i < ERROR_RATES; i++) {
        beliefs[i] = 1.0 / ERROR_RATES;
    }
    for (size_t t = 0; t < replay->trial_count; t++) {
        for (size_t m = 0; m < replay->trials[t].move_count; m++) {
            ReplayMove *move = &replay->trials[t].moves[m];
            move->probability_with_errors = predict_and_update(move, beliefs);
        }
    }
}

void replay_free(Replay *replay) {
    if (replay) {
        arena_free(&replay->arena);
        free(replay);
    }
}
