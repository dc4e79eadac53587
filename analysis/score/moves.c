/* The counts are the truth: every proportion is derived from them, so measures add up. */
#include "analysis/score/moves.h"

#include "analysis/stats/proportion.h"
#include "base/string_map.h"

#include <string.h>

const char *const MISMATCH_KEYS[MISMATCH_KIND_COUNT] = {
    [MISMATCH_NO_MOVE] = "no_move",      [MISMATCH_SPECIAL] = "special_case",
    [MISMATCH_SLIP] = "slip_and_repair", [MISMATCH_REPEATED_DISK] = "repeated_disk",
    [MISMATCH_OTHER_PEG] = "other_peg",  [MISMATCH_OTHER_DISK] = "other_disk",
};

/* ---- Counts ---- */

static void add_counts(MoveCounts *total, MoveCounts part) {
    total->moves += part.moves;
    total->matched += part.matched;
    total->expected += part.expected;
    total->guessed += part.guessed;
    total->no_move += part.no_move;
    total->special += part.special;
    total->no_chance += part.no_chance;
    total->bits += part.bits;
    total->bits_with_errors += part.bits_with_errors;
}

static MoveCounts count_move(const ReplayMove *move) {
    return (MoveCounts){.moves = 1,
                        .matched = move->matched,
                        .expected = move->credit,
                        .guessed = 1.0 / move->legal_moves,
                        .no_move = !move->predicted[0],
                        .special = move->special,
                        .no_chance = !(move->probability > 0),
                        .bits = -log2(move->probability),
                        .bits_with_errors = -log2(move->probability_with_errors)};
}

void move_counts_add_trial(MoveCounts *counts, const ReplayTrial *trial, const bool *excluded) {
    for (size_t i = 0; i < trial->move_count; i++) {
        if (!excluded || !excluded[i]) {
            add_counts(counts, count_move(&trial->moves[i]));
        }
    }
}

/* ---- Moves over the optimum ---- */

Quantity moves_over_optimum(size_t made, int64_t still_needed, int64_t optimum) {
    if (made == 0) {
        return quantity_undefined("no move was made");
    }
    return optimum < 0 || still_needed < 0
               ? quantity_undefined("the optimum is not known")
               : quantity_of((double)made + (double)(still_needed - optimum));
}

Quantity trial_excess(const ReplayTrial *trial) {
    size_t made = trial->move_count;
    int64_t left = trial->solved || !made ? 0 : trial->moves[made - 1].distance_after;
    return moves_over_optimum(made, left, trial->optimal_moves);
}

Quantity trial_model_excess(const ReplayTrial *trial) {
    return trial->free_run.end == FREE_RUN_SOLVED
               ? moves_over_optimum(trial->free_run.move_count, 0, trial->optimal_moves)
               : quantity_undefined("no free run reached the goal");
}

/* ---- Mismatches ---- */

static bool same_objects(const Task *task, const char *first_text, const char *second_text) {
    Move first, second;
    if (!task_parse_move(task, NULL, first_text, &first, NULL) ||
        !task_parse_move(task, NULL, second_text, &second, NULL) ||
        first.part_count != second.part_count) {
        return false;
    }
    uint64_t difference = 0;
    for (int i = 0; i < first.part_count; i++) {
        difference ^= (uint64_t)1 << (first.parts[i].object + 1);
        difference ^= (uint64_t)1 << (second.parts[i].object + 1);
    }
    return difference == 0;
}

static bool repeats_disk(const Task *task, const ReplayTrial *trial, size_t index) {
    return index > 0 && index < trial->move_count &&
           same_objects(task, trial->moves[index - 1].observed, trial->moves[index].observed);
}

static bool prediction_leads_to(const Task *task, const ReplayMove *move, const char *state_text) {
    State state, wanted;
    Move predicted;
    return task_parse_state(task, move->state, &state, NULL) &&
           task_parse_state(task, state_text, &wanted, NULL) &&
           task_parse_move(task, &state, move->predicted, &predicted, NULL) &&
           task_apply(task, &state, &predicted, NULL) && state_equal(&state, &wanted);
}

/* A slip is an unpredicted move whose disk is at once put back, or put where the model said. */
static bool is_slip(const Task *task, const ReplayTrial *trial, size_t index) {
    const ReplayMove *move = &trial->moves[index];
    if (!*move->predicted || strcmp(move->predicted, move->observed) == 0 ||
        !repeats_disk(task, trial, index + 1)) {
        return false;
    }
    const char *repaired =
        index + 2 < trial->move_count ? trial->moves[index + 2].state : trial->final_state;
    return strcmp(repaired, move->state) == 0 || prediction_leads_to(task, move, repaired);
}

/* The kind of moves[index], which must be a mismatch. */
static MismatchKind mismatch_classify(const Task *task, const ReplayTrial *trial, size_t index) {
    const ReplayMove *move = &trial->moves[index];
    if (!*move->predicted) {
        return MISMATCH_NO_MOVE;
    }
    if (move->special) {
        return MISMATCH_SPECIAL;
    }
    if (is_slip(task, trial, index) || (index > 0 && is_slip(task, trial, index - 1))) {
        return MISMATCH_SLIP;
    }
    if (repeats_disk(task, trial, index)) {
        return MISMATCH_REPEATED_DISK;
    }
    return same_objects(task, move->predicted, move->observed) ? MISMATCH_OTHER_PEG
                                                               : MISMATCH_OTHER_DISK;
}

/* ---- The free run ---- */

enum { WORD_BITS = 64 };

/* Takes the table for the longest common subsequence one row on, for a move that the run makes at
 * the set bits of `places`. A clear bit of `row` marks a column in which the length rises. This is
 * the usual table, 64 columns at a time (Crochemore, Iliopoulos, Pinzon & Reid, 2001). */
static void advance_row(uint64_t *row, const uint64_t *places, size_t words) {
    bool carry = false;
    for (size_t w = 0; w < words; w++) {
        uint64_t sum = row[w] + (row[w] & places[w]), carried = sum + carry;
        carry = sum < row[w] || carried < sum;
        row[w] = carried | (row[w] & ~places[w]);
    }
}

/* A special-case move aligns with nothing. */
static void align_free_run(const ReplayTrial *trial, MoveMeasures *measures) {
    const FreeRun *run = &trial->free_run;
    size_t words = run->move_count / WORD_BITS + 1;
    StringMap index_of = {0};
    ARRAY(uint64_t *) places = {0};
    for (size_t j = 0; j < run->move_count; j++) {
        size_t index = places.count;
        if (!places.count || !string_map_get(&index_of, run->moves[j].move, &index)) {
            string_map_put(&index_of, run->moves[j].move, index);
            ARRAY_PUSH(places, ARENA_ARRAY(&index_of.keys, uint64_t, words));
        }
        places.items[index][j / WORD_BITS] |= (uint64_t)!run->moves[j].special << j % WORD_BITS;
    }
    uint64_t *row = memset(NEW_ARRAY(uint64_t, words), 0xFF, words * sizeof *row);
    for (size_t i = 0, index = 0; i < trial->move_count; i++) {
        if (places.count && string_map_get(&index_of, trial->moves[i].observed, &index)) {
            advance_row(row, places.items[index], words);
        }
    }
    for (size_t j = 0; j < run->move_count; j++) {
        bool rises = !(row[j / WORD_BITS] >> j % WORD_BITS & 1);
        measures->aligned += rises;
        measures->aligned_equal_length += rises && j < trial->move_count;
    }
    measures->person_moves = trial->move_count;
    measures->model_moves = run->move_count;
    free(row);
    ARRAY_FREE(places);
    string_map_free(&index_of);
}

/* ---- Proportions ---- */

static Quantity bits_a_move(double bits, const MoveMeasures *measures) {
    if (measures->counts.moves == 0) {
        return measures->traced;
    }
    return isfinite(bits) ? quantity_of(bits / (double)measures->counts.moves)
                          : quantity_undefined("some observed move was given no chance");
}

static void derive_proportions(MoveMeasures *measures) {
    double moves = (double)measures->counts.moves, person_moves = (double)measures->person_moves;
    measures->traced = proportion_wilson(measures->counts.expected, moves);
    measures->chance = moves ? quantity_of(measures->counts.guessed / moves) : measures->traced;
    measures->kappa = proportion_beyond_chance(measures->traced, measures->chance.value);
    measures->bits = bits_a_move(measures->counts.bits, measures);
    measures->bits_with_errors = bits_a_move(measures->counts.bits_with_errors, measures);
    if (moves && !person_moves) {
        measures->free_run = quantity_undefined("there was no free run");
        measures->free_run_equal_length = measures->free_run;
        return;
    }
    measures->free_run = proportion_wilson((double)measures->aligned, person_moves);
    measures->free_run_equal_length =
        proportion_wilson((double)measures->aligned_equal_length, person_moves);
}

MoveMeasures moves_measure_trial(const Task *task, const ReplayTrial *trial, const bool *excluded) {
    MoveMeasures measures = {0};
    move_counts_add_trial(&measures.counts, trial, excluded);
    for (size_t i = 0; i < trial->move_count; i++) {
        if (!trial->moves[i].matched && !(excluded && excluded[i])) {
            measures.mismatches[mismatch_classify(task, trial, i)]++;
        }
    }
    if (measures.counts.moves) {
        measures.free_run_ends[trial->free_run.end]++;
        if (trial->free_run.end != FREE_RUN_NONE) {
            align_free_run(trial, &measures);
        }
    }
    derive_proportions(&measures);
    return measures;
}

void moves_add(MoveMeasures *total, const MoveMeasures *part) {
    add_counts(&total->counts, part->counts);
    for (size_t kind = 0; kind < MISMATCH_KIND_COUNT; kind++) {
        total->mismatches[kind] += part->mismatches[kind];
    }
    for (size_t end = 0; end < COUNT_OF(total->free_run_ends); end++) {
        total->free_run_ends[end] += part->free_run_ends[end];
    }
    total->person_moves += part->person_moves;
    total->model_moves += part->model_moves;
    total->aligned += part->aligned;
    total->aligned_equal_length += part->aligned_equal_length;
    derive_proportions(total);
}

enum {
    MOVES,
    MATCHED,
    GUESSED,
    PERSON_MOVES,
    ALIGNED,
    ALIGNED_EQUAL_LENGTH,
    BITS,
    BITS_WITH_ERRORS,
    COLUMN_COUNT
};

static void proportions_from_sums(const double *sums, double *proportions) {
    proportions[0] = sums[MATCHED] / sums[MOVES];
    proportions[1] = (sums[MATCHED] - sums[GUESSED]) / (sums[MOVES] - sums[GUESSED]);
    proportions[2] = sums[ALIGNED] / sums[PERSON_MOVES];
    proportions[3] = sums[ALIGNED_EQUAL_LENGTH] / sums[PERSON_MOVES];
    proportions[4] = sums[BITS] / sums[MOVES];
    proportions[5] = sums[BITS_WITH_ERRORS] / sums[MOVES];
}

MoveMeasures moves_pool(const MoveMeasures *subjects, size_t count, Bootstrap bootstrap) {
    MoveMeasures total = {0};
    derive_proportions(&total);
    double *rows = NEW_ARRAY(double, count *COLUMN_COUNT);
    for (size_t i = 0; i < count; i++) {
        double *row = rows + i * COLUMN_COUNT;
        row[MOVES] = (double)subjects[i].counts.moves;
        row[MATCHED] = subjects[i].counts.expected;
        row[GUESSED] = subjects[i].counts.guessed;
        row[PERSON_MOVES] = (double)subjects[i].person_moves;
        row[ALIGNED] = (double)subjects[i].aligned;
        row[ALIGNED_EQUAL_LENGTH] = (double)subjects[i].aligned_equal_length;
        row[BITS] = subjects[i].bits.defined ? subjects[i].counts.bits : 0;
        row[BITS_WITH_ERRORS] = subjects[i].counts.bits_with_errors;
        moves_add(&total, &subjects[i]);
    }
    if (count > 1) {
        Quantity *proportions[] = {&total.traced,   &total.kappa,
                                   &total.free_run, &total.free_run_equal_length,
                                   &total.bits,     &total.bits_with_errors};
        Interval intervals[COUNT_OF(proportions)];
        bootstrap_sums(rows, count, COLUMN_COUNT, proportions_from_sums, bootstrap, intervals,
                       COUNT_OF(intervals));
        for (size_t i = 0; i < COUNT_OF(intervals); i++) {
            proportions[i]->ci95 = proportions[i]->defined ? intervals[i] : (Interval){0};
        }
    }
    free(rows);
    return total;
}
