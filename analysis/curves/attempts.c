#include "analysis/curves/attempts.h"

#include "analysis/score/moves.h"
#include "base/string_map.h"

#include <string.h>

/* A session's first move draws a caution if it takes more than this share of the first trial. */
static const double SLOW_OPENING = 0.5;

const char *const PRACTICE_MEASURES[PRACTICE_MEASURE_COUNT] = {
    [PRACTICE_TIME_PER_MOVE] = "time-per-move",
    [PRACTICE_EXCESS] = "excess",
    [PRACTICE_CYCLES_PER_MOVE] = "cycles-per-move",
    [PRACTICE_TIME] = "time",
    [PRACTICE_MOVES] = "moves",
    [PRACTICE_CYCLES] = "cycles",
    [PRACTICE_SOLVED] = "solved",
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

void attempts_free(Attempts *attempts) {
    ARRAY_FREE(attempts->list);
    arena_free(&attempts->arena);
}

const char *attempts_name_size(Attempts *attempts, const Task *task, int size) {
    return arena_format(&attempts->arena, "%d %s%s", size, task_info(task)->object_noun,
                        plural_ending((size_t)size));
}

/* ---- Gathering ---- */

static void note_opening(Attempts *attempts, const ReplayTrial *trial, const bool *excluded) {
    for (size_t i = 0; trial->move_count >= 4 && !excluded[0] && i < trial->move_count; i++) {
        double time_ms = trial->moves[i].time_ms > 0 && !excluded[i] ? trial->moves[i].time_ms : 0;
        attempts->opening.numerator += i == 0 ? time_ms : 0;
        attempts->opening.denominator += time_ms;
    }
}

const bool *attempts_meet_subject(Attempts *attempts, const Replay *replay, size_t *caught) {
    size_t count = 0;
    for (size_t t = 0; t < replay->trial_count; t++) {
        count += replay->trials[t].move_count;
    }
    bool *flags = ARENA_ARRAY(&attempts->arena, bool, count);
    for (size_t e = 0; e < attempts->exclusion_count; e++) {
        size_t marked = exclusion_mark(&attempts->exclusions[e], replay, flags);
        if (caught) {
            caught[e] += marked;
        }
    }
    for (size_t i = 0; i < count; i++) {
        attempts->excluded.numerator += flags[i];
    }
    attempts->excluded.denominator += (double)count;
    if (replay->trial_count > 0) {
        note_opening(attempts, replay->trials, flags);
    }
    return flags;
}

/* Whose times and cycles a replayed move stands for. */
typedef enum { OF_SUBJECT, OF_SUBJECT_WITH_CYCLES, OF_MODEL } Owner;

/* Where a model gave no move, its cycles are only the limit at which it was stopped. A total with a
 * part missing would pass for learning, so there is none. Returns the moves that are not excluded.
 */
static size_t sum_moves(Attempt *attempt, const ReplayMove *moves, size_t first, size_t end,
                        Owner owner) {
    Ratio time_ms = {0}, cycles = {0};
    size_t kept = 0;
    for (size_t i = first; i < end; i++) {
        bool included = !attempt->excluded || !attempt->excluded[i];
        bool counts = included && (owner != OF_MODEL || *moves[i].predicted);
        double time = owner == OF_MODEL ? moves[i].predicted_ms : moves[i].time_ms;
        kept += included;
        if (counts && isfinite(time)) {
            time_ms = (Ratio){time_ms.numerator + time, time_ms.denominator + 1};
        }
        if (counts && owner != OF_SUBJECT && isfinite(moves[i].cycles)) {
            cycles = (Ratio){cycles.numerator + moves[i].cycles, cycles.denominator + 1};
        }
    }
    double *values = attempt->values, whole = end > first ? (double)(end - first) : -1;
    values[PRACTICE_TIME_PER_MOVE] =
        time_ms.denominator > 0 ? time_ms.numerator / time_ms.denominator : NAN;
    values[PRACTICE_CYCLES_PER_MOVE] =
        cycles.denominator > 0 ? cycles.numerator / cycles.denominator : NAN;
    values[PRACTICE_TIME] = time_ms.denominator == whole ? time_ms.numerator : NAN;
    values[PRACTICE_CYCLES] = cycles.denominator == whole ? cycles.numerator : NAN;
    return kept;
}

/* A trial whose every move is excluded is left out, and so is an excluded move. */
static void add_attempts(Attempts *attempts, Attempt attempt, const ReplayTrial *trial,
                         Owner owner) {
    for (size_t i = 0; attempts->over_moves && i < trial->move_count; i++) {
        if (sum_moves(&attempt, trial->moves, i, i + 1, owner)) {
            ARRAY_PUSH(attempts->list, attempt);
        }
        attempt.x++;
    }
    if (!attempts->over_moves &&
        (sum_moves(&attempt, trial->moves, 0, trial->move_count, owner) || !trial->move_count)) {
        ARRAY_PUSH(attempts->list, attempt);
    }
}

static void set_outcome(Attempt *attempt, double solved, size_t moves, Quantity excess) {
    attempt->values[PRACTICE_SOLVED] = solved;
    attempt->values[PRACTICE_MOVES] = moves ? (double)moves : NAN;
    attempt->values[PRACTICE_EXCESS] = excess.defined ? excess.value : NAN;
}

void attempts_add_subject(Attempts *attempts, Attempt attempt, const ReplayTrial *trial,
                          bool has_cycles) {
    set_outcome(&attempt, trial->solved, trial->move_count, trial_excess(trial));
    add_attempts(attempts, attempt, trial, has_cycles ? OF_SUBJECT_WITH_CYCLES : OF_SUBJECT);
}

void attempts_add_model(Attempts *attempts, Attempt attempt, const Fit *fit,
                        const ReplayTrial *trial) {
    bool solved = trial->free_run.end == FREE_RUN_SOLVED;
    attempt.key.model = fit->label;
    set_outcome(&attempt, trial->free_run.end == FREE_RUN_NONE ? NAN : (double)solved,
                solved ? trial->free_run.move_count : 0, trial_model_excess(trial));
    add_attempts(attempts, attempt, trial, OF_MODEL);
}

/* ---- Observing ---- */

bool attempts_sizes_differ(const Attempts *attempts) {
    StringMap sizes = {0};
    Text name = {0};
    bool differ = false;
    for (size_t i = 0; i < attempts->list.count && !differ; i++) {
        const Attempt *attempt = &attempts->list.items[i];
        size_t size = (size_t)attempt->size;
        text_truncate(&name, 0);
        text_addf(&name, "%s\n%s", attempt->key.task, attempt->key.group);
        string_map_get(&sizes, text_string(&name), &size);
        string_map_put(&sizes, text_string(&name), size);
        differ = size != (size_t)attempt->size;
    }
    text_free(&name);
    string_map_free(&sizes);
    return differ;
}

Ratio attempts_count_values(const Attempts *attempts, const char *model, PracticeMeasure measure) {
    Ratio share = {0};
    for (size_t i = 0; i < attempts->list.count; i++) {
        const Attempt *attempt = &attempts->list.items[i];
        if (strcmp(attempt->key.model, model) == 0) {
            share.numerator += !isnan(attempt->values[measure]);
            share.denominator++;
        }
    }
    return share;
}

static void caution_about_gaps(Observations *observations, const Attempts *attempts,
                               const char *model, PracticeMeasure measure) {
    Ratio share = attempts_count_values(attempts, model, measure);
    bool of_free_run = *model && (measure == PRACTICE_EXCESS || measure == PRACTICE_MOVES);
    if (share.numerator < share.denominator && (share.numerator || of_free_run)) {
        observations_caution(
            observations,
            (CurveCaution){of_free_run ? CAUTION_GOALS_NOT_REACHED : CAUTION_TRIALS_LACKING,
                           .about = PRACTICE_MEASURES[measure], .name = model,
                           .count = share.denominator - share.numerator,
                           .detail = attempts->over_moves ? "moves" : "trials",
                           .total = share.denominator});
    }
}

size_t attempts_observe(Observations *observations, const Attempts *attempts, const Fits *fits,
                        PracticeMeasure measure, const CurveNoise *noise) {
    bool is_time = measure == PRACTICE_TIME_PER_MOVE || measure == PRACTICE_TIME;
    CurveNoise usual = is_time                      ? NOISE_LOGNORMAL
                       : measure == PRACTICE_SOLVED ? NOISE_BINOMIAL
                                                    : NOISE_NORMAL;
    CurveCaution zeros = {CAUTION_NOT_POSITIVE, .about = PRACTICE_MEASURES[measure]};
    size_t count = 0;
    for (size_t i = 0; i < attempts->list.count; i++) {
        const Attempt *attempt = &attempts->list.items[i];
        CurveKey key = attempt->key;
        key.measure = PRACTICE_MEASURES[measure];
        key.noise = noise ? *noise : usual;
        SubjectPoint point = {attempt->x, attempt->values[measure],
                              .trials = key.noise == NOISE_BINOMIAL};
        if (key.noise == NOISE_LOGNORMAL && point.y <= 0) {
            zeros.count++;
        } else if (!isnan(point.y)) {
            observations_add(observations, &key, attempt->subject, point);
            count++;
        }
    }
    /* A session's first move often holds the reading of the instructions, which passes for
     * learning. */
    if (is_time && attempts->opening.numerator > SLOW_OPENING * attempts->opening.denominator) {
        observations_caution(observations, (CurveCaution){CAUTION_SLOW_OPENING,
                                                          .count = attempts->opening.numerator,
                                                          .total = attempts->opening.denominator});
    }
    if (zeros.count > 0) {
        observations_caution(observations, zeros);
    }
    caution_about_gaps(observations, attempts, "", measure);
    for (size_t f = 0; f < fits->count; f++) {
        caution_about_gaps(observations, attempts, fits->items[f].label, measure);
    }
    return count;
}
