#include "analysis/replay/others.h"

#include "base/hash.h"
#include "base/string_map.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Log time is regressed on a constant, the first-move flag and the log of the move's number. */
enum { TERMS = 3, LOG_TIME = TERMS, UNITS_PER_ONE = 1 << 12 };

/* The look-up goes from the general to the particular: how often a move of its kind was made when
 * it could be; what was done on this board after the same last move; and the same with this goal.
 * At each level, the odds so far count as PRIOR_MOVES observed moves. */
enum { LEVELS = 2, PRIOR_MOVES = 8 };

/* A move's kind is the number of these baselines that would make it. */
static const char *const SORTING_BASELINES[] = {"no-repeat", "no-repeat-closest"};
enum { KINDS = COUNT_OF(SORTING_BASELINES) + 1 };

typedef struct {
    int64_t offered[KINDS], taken[KINDS];
    StringMap times_made; /* by the key of a level, a situation and a move */
    int64_t products[TERMS][TERMS + 1];
} Sums;

struct Others {
    BaselineLearning learning;
    Sums sums[2]; /* by whether the subjects are simulated */
    Sha256 sha256;
};

typedef struct {
    Baseline baseline; /* first, so that a pointer to it is one to the whole */
    const Sums *all;
    Sums own;
    double weights[TERMS];
} LeftOut;

/* ---- Moves ---- */

static void print_situation(const Situation *situation, int level, Text *key) {
    const char *spec = task_info(situation->task)->spec; /* which may be long */
    text_truncate(key, 0);
    text_addf(key, "%d %" PRIx64 " ", level, hash_bytes(spec, strlen(spec)));
    task_print_state(situation->task, &situation->state, key);
    text_add_char(key, '\n');
    if (level > 0) {
        task_print_state(situation->task, &situation->goal, key);
    }
    text_add_char(key, '\n');
    if (situation->last_move.part_count > 0) {
        task_print_move(situation->task, &situation->last_move, key);
    }
    text_add_char(key, '\n');
}

static size_t times_made(const Sums *sums, const Text *key) {
    size_t count = 0;
    string_map_get(&sums->times_made, key->bytes, &count);
    return count;
}

/* Lists the legal moves, each with its kind in place of a probability. */
static void sort_moves(const Situation *situation, MoveDistribution *kinds) {
    MoveList moves = {0};
    kinds->count = 0;
    for (size_t pass = 0; pass < KINDS; pass++) {
        task_legal_moves(situation->task, &situation->state, &moves);
        if (pass > 0) {
            baseline_find(SORTING_BASELINES[pass - 1])->narrow(situation, &moves);
        }
        for (size_t i = 0; i < moves.count; i++) {
            move_distribution_add(kinds, NULL, &moves.items[i], UNTAPED(pass > 0));
        }
    }
    ARRAY_FREE(moves);
}

static void count_move(Sums *sums, const Situation *situation, const Move *move) {
    MoveDistribution kinds = {0};
    sort_moves(situation, &kinds);
    for (size_t i = 0; i < kinds.count; i++) {
        int kind = (int)kinds.items[i].probability;
        sums->offered[kind]++;
        sums->taken[kind] += move_equal(&kinds.items[i].move, move);
    }
    ARRAY_FREE(kinds);
    Text key = {0};
    for (int level = 0; level < LEVELS; level++) {
        print_situation(situation, level, &key);
        task_print_move(situation->task, move, &key);
        string_map_put(&sums->times_made, key.bytes, times_made(sums, &key) + 1);
    }
    text_free(&key);
}

static void weigh_in_counts(const LeftOut *left_out, const Situation *situation, int level,
                            MoveDistribution *candidates) {
    Text key = {0};
    print_situation(situation, level, &key);
    size_t length = key.length;
    for (size_t i = 0; i < candidates->count; i++) {
        MoveCandidate *candidate = &candidates->items[i];
        text_truncate(&key, length);
        task_print_move(situation->task, &candidate->move, &key);
        double made =
            (double)times_made(left_out->all, &key) - (double)times_made(&left_out->own, &key);
        candidate->probability = PRIOR_MOVES * candidate->probability + fmax(made, 0);
    }
    move_distribution_normalise(candidates, NULL);
    text_free(&key);
}

static void revise_moves(const LeftOut *left_out, const Situation *situation,
                         MoveDistribution *candidates) {
    const Sums *all = left_out->all, *own = &left_out->own;
    sort_moves(situation, candidates);
    for (size_t i = 0; i < candidates->count; i++) {
        int kind = (int)candidates->items[i].probability;
        candidates->items[i].probability = (double)(all->taken[kind] - own->taken[kind] + 1) /
                                           (double)(all->offered[kind] - own->offered[kind] + 2);
    }
    move_distribution_normalise(candidates, NULL);
    for (int level = 0; level < LEVELS; level++) {
        weigh_in_counts(left_out, situation, level, candidates);
    }
}

/* ---- Times ---- */

static void find_terms(const Situation *situation, double *terms) {
    terms[0] = 1;
    terms[1] = situation->last_move.part_count == 0;
    terms[2] = log((double)situation->moves_made + 1);
}

static void count_time(Sums *sums, const Situation *situation, double time_ms) {
    double values[TERMS + 1];
    find_terms(situation, values);
    values[LOG_TIME] = log(time_ms);
    for (int row = 0; time_ms > 0 && row < TERMS; row++) {
        for (int column = 0; column <= LOG_TIME; column++) {
            sums->products[row][column] +=
                llround(values[row] * UNITS_PER_ONE) * llround(values[column] * UNITS_PER_ONE);
        }
    }
}

/* Sweeps the normal equations. A term that follows from those before it gets no weight, and without
 * any timed move there is no time to give. */
static void solve_weights(LeftOut *left_out) {
    double rows[TERMS][TERMS + 1];
    for (int row = 0; row < TERMS; row++) {
        for (int column = 0; column <= LOG_TIME; column++) {
            rows[row][column] = (double)(left_out->all->products[row][column] -
                                         left_out->own.products[row][column]);
        }
    }
    double least_pivot = 1e-9 * rows[0][0];
    for (int pivot = 0; pivot < TERMS; pivot++) {
        for (int row = 0; rows[pivot][pivot] > least_pivot && row < TERMS; row++) {
            double factor = row == pivot ? 0 : rows[row][pivot] / rows[pivot][pivot];
            for (int column = 0; column <= LOG_TIME; column++) {
                rows[row][column] -= factor * rows[pivot][column];
            }
        }
    }
    for (int i = 0; i < TERMS; i++) {
        double weight = rows[i][i] > least_pivot ? rows[i][LOG_TIME] / rows[i][i] : 0;
        left_out->weights[i] = least_pivot > 0 ? weight : NAN;
    }
}

static double predict_ms(const LeftOut *left_out, const Situation *situation) {
    double terms[TERMS], log_ms = 0;
    find_terms(situation, terms);
    for (int i = 0; i < TERMS; i++) {
        log_ms += left_out->weights[i] * terms[i];
    }
    return exp(log_ms);
}

/* ---- Subjects ---- */

static void add_protocol(Sums *sums, BaselineLearning learning, const Protocol *protocol) {
    size_t moves_made = 0;
    for (size_t t = 0; t < protocol->trials.count; t++) {
        const Trial *trial = &protocol->trials.items[t];
        Situation situation = {.task = trial->task, .state = trial->start, .goal = trial->goal};
        for (size_t m = 0; m < trial->moves.count; m++) {
            const Step *step = &trial->moves.items[m];
            situation.moves_made = moves_made++;
            if (learning == LEARNS_MOVES) {
                count_move(sums, &situation, &step->move);
            } else {
                count_time(sums, &situation, step->time_ms);
            }
            task_apply(trial->task, &situation.state, &step->move, NULL);
            situation.last_move = step->move;
        }
    }
}

Others *others_gather(Store *store, BaselineLearning learning, Error *error) {
    Others *others = NEW(Others);
    others->learning = learning;
    SubjectList subjects = {0};
    bool gathered = store_list_subjects(store, NULL, &subjects, error);
    for (size_t i = 0; gathered && i < subjects.count; i++) {
        Protocol protocol = {0};
        gathered = store_load_subject(store, subjects.items[i].name, &protocol, error);
        add_protocol(&others->sums[protocol.simulated], learning, &protocol);
        protocol_free(&protocol);
    }
    others->sha256 = subject_list_sha256(&subjects);
    subject_list_free(&subjects);
    if (!gathered) {
        others_free(others);
        return NULL;
    }
    return others;
}

void others_free(Others *others) {
    if (others) {
        string_map_free(&others->sums[false].times_made);
        string_map_free(&others->sums[true].times_made);
        free(others);
    }
}

const char *others_sha256(const Others *others) {
    return others->sha256.hex;
}

static void revise(const Baseline *baseline, const Situation *situation,
                   MoveDistribution *candidates, double *predicted_ms) {
    if (baseline->learns == LEARNS_MOVES) {
        revise_moves((const LeftOut *)baseline, situation, candidates);
    } else {
        *predicted_ms = predict_ms((const LeftOut *)baseline, situation);
    }
}

Baseline *others_leave_out(const Others *others, const Baseline *baseline,
                           const Protocol *protocol) {
    LeftOut *left_out = NEW(LeftOut);
    left_out->baseline = *baseline;
    left_out->baseline.revise = revise;
    left_out->all = &others->sums[protocol->simulated];
    add_protocol(&left_out->own, others->learning, protocol);
    solve_weights(left_out);
    return &left_out->baseline;
}

void others_free_baseline(Baseline *baseline) {
    if (baseline) {
        string_map_free(&((LeftOut *)baseline)->own.times_made);
        free(baseline);
    }
}
