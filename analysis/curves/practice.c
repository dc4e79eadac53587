#include "analysis/curves/practice.h"

#include "analysis/score/moves.h"

#include <string.h>

const char *const PRACTICE_MEASURES[PRACTICE_MEASURE_COUNT] = {
    [PRACTICE_TIME_PER_MOVE] = "time-per-move",
    [PRACTICE_EXCESS] = "excess",
    [PRACTICE_CYCLES_PER_MOVE] = "cycles-per-move",
    [PRACTICE_TIME] = "time",
    [PRACTICE_MOVES] = "moves",
    [PRACTICE_CYCLES] = "cycles",
};

bool practice_find_measure(const char *name, PracticeMeasure *measure, Error *error) {
    for (PracticeMeasure m = 0; m < PRACTICE_MEASURE_COUNT; m++) {
        if (strcmp(name, PRACTICE_MEASURES[m]) == 0) {
            *measure = m;
            return true;
        }
    }
    Text names = {0};
    for (size_t m = 0; m < PRACTICE_MEASURE_COUNT; m++) {
        text_addf(&names, "%s%s", m ? ", " : "", PRACTICE_MEASURES[m]);
    }
    error_set(error, ERROR_USAGE, "there is no measure '%s'; the measures are %s", name,
              text_string(&names));
    text_free(&names);
    return false;
}

typedef struct {
    double sum, first;
    size_t known, unknown;
} Total;

static void add(Total *total, double value) {
    if (isfinite(value)) {
        total->first = total->known || total->unknown ? total->first : value;
        total->sum += value;
        total->known++;
    } else {
        total->unknown++;
    }
}

static double per_move(Total total) {
    return total.known ? total.sum / (double)total.known : NAN;
}

/* A sum with a part missing would pass for learning. */
static double per_trial(Total total) {
    return total.known && !total.unknown ? total.sum : NAN;
}

static Practice practice_of(Total time_ms, Total cycles, double moves, Quantity excess) {
    return (Practice){{
                          [PRACTICE_TIME_PER_MOVE] = per_move(time_ms),
                          [PRACTICE_EXCESS] = excess.defined ? excess.value : NAN,
                          [PRACTICE_CYCLES_PER_MOVE] = per_move(cycles),
                          [PRACTICE_TIME] = per_trial(time_ms),
                          [PRACTICE_MOVES] = moves > 0 ? moves : NAN,
                          [PRACTICE_CYCLES] = per_trial(cycles),
                      },
                      time_ms.first,
                      time_ms.sum};
}

static double recorded_cycles(const Step *move) {
    const char *text = step_field(move, "cycles");
    char *end = NULL;
    double cycles = text ? strtod(text, &end) : NAN;
    return end && !*end ? cycles : NAN;
}

Practice practice_of_trial(const Trial *trial) {
    Total time_ms = {0}, cycles = {0};
    for (size_t i = 0; i < trial->moves.count; i++) {
        add(&time_ms, trial->moves.items[i].time_ms);
        add(&cycles, recorded_cycles(&trial->moves.items[i]));
    }
    int64_t left =
        trial_is_solved(trial) ? 0 : task_distance(trial->task, &trial->end, &trial->goal);
    int64_t optimum = task_distance(trial->task, &trial->start, &trial->goal);
    return practice_of(time_ms, cycles, (double)trial->moves.count,
                       moves_over_optimum(trial->moves.count, left, optimum));
}

Practice practice_of_replayed_subject(const ReplayTrial *trial) {
    Total time_ms = {0};
    for (size_t i = 0; i < trial->move_count; i++) {
        add(&time_ms, trial->moves[i].time_ms);
    }
    return practice_of(time_ms, (Total){0}, (double)trial->move_count, trial_excess(trial));
}

/* Where the model gave no move, its cycles are only the limit at which it was stopped. */
Practice practice_of_replayed_model(const ReplayTrial *trial) {
    Total time_ms = {0}, cycles = {0};
    for (size_t i = 0; i < trial->move_count; i++) {
        const ReplayMove *move = &trial->moves[i];
        add(&time_ms, *move->predicted ? move->predicted_ms : NAN);
        add(&cycles, *move->predicted ? move->cycles : NAN);
    }
    bool solved = trial->free_run.end == FREE_RUN_SOLVED;
    return practice_of(time_ms, cycles, solved ? (double)trial->free_run.move_count : NAN,
                       trial_model_excess(trial));
}

Practice practice_of_free_trial(const Task *task, const FreeTrial *trial) {
    Total time_ms = {0}, cycles = {0};
    for (size_t i = 0; i < trial->moves.count; i++) {
        add(&time_ms, trial->moves.items[i].deliberation.predicted_ms);
        add(&cycles, trial->moves.items[i].deliberation.cycles);
    }
    if (trial->outcome != TRIAL_SOLVED) {
        time_ms.unknown = cycles.unknown = 1;
        return practice_of(time_ms, cycles, NAN, (Quantity){0});
    }
    int64_t optimum = task_distance(task, &trial->start, &trial->goal);
    return practice_of(time_ms, cycles, (double)trial->moves.count,
                       moves_over_optimum(trial->moves.count, 0, optimum));
}
