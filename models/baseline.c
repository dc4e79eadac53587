#include "models/baseline.h"

#include <math.h>
#include <string.h>

typedef bool MoveTest(const Situation *situation, const Move *move);

static void keep_if(MoveTest *test, const Situation *situation, MoveList *moves) {
    size_t kept = 0;
    for (size_t i = 0; i < moves->count; i++) {
        if (test(situation, &moves->items[i])) {
            moves->items[kept++] = moves->items[i];
        }
    }
    moves->count = kept;
}

static bool moves_other_objects(const Situation *situation, const Move *move) {
    const Move *last = &situation->last_move;
    for (int i = 0; i < move->part_count; i++) {
        for (int k = 0; k < last->part_count; k++) {
            if (move->parts[i].object == last->parts[k].object) {
                return false;
            }
        }
    }
    return true;
}

static bool shortens_the_way(const Situation *situation, const Move *move) {
    State after = situation->state;
    int64_t distance = task_distance(situation->task, &after, &situation->goal);
    return distance > 0 && task_apply(situation->task, &after, move, NULL) &&
           task_distance(situation->task, &after, &situation->goal) == distance - 1;
}

static void keep_all(const Situation *situation, MoveList *moves) {
    (void)situation;
    (void)moves;
}

static void keep_other_objects(const Situation *situation, MoveList *moves) {
    size_t legal_count = moves->count;
    keep_if(moves_other_objects, situation, moves);
    if (moves->count == 0) {
        moves->count = legal_count; /* nothing was kept, so nothing was overwritten */
    }
}

static void keep_optimal(const Situation *situation, MoveList *moves) {
    keep_if(shortens_the_way, situation, moves);
}

/* Where the distance is unknown, or there is no way, all such moves tie. */
static uint64_t distance_after(const Situation *situation, const Move *move) {
    State after = situation->state;
    task_apply(situation->task, &after, move, NULL);
    int64_t distance = task_distance(situation->task, &after, &situation->goal);
    return distance < 0 ? UINT64_MAX : (uint64_t)distance;
}

static void keep_closest_of_other_objects(const Situation *situation, MoveList *moves) {
    keep_other_objects(situation, moves);
    uint64_t least = UINT64_MAX;
    size_t kept = 0;
    for (size_t i = 0; i < moves->count; i++) {
        uint64_t distance = distance_after(situation, &moves->items[i]);
        if (distance <= least) {
            kept = distance < least ? 0 : kept;
            least = distance;
            moves->items[kept++] = moves->items[i];
        }
    }
    moves->count = kept;
}

const Baseline BASELINES[] = {
    {"random", "Any legal move.", .narrow = keep_all},
    {"no-repeat", "Any legal move of another object than the last, where there is one.",
     .narrow = keep_other_objects},
    {"optimal", "Any move on a shortest way to the goal.", .narrow = keep_optimal},
    {"no-repeat-closest", "Another object than the last, and then closest to the goal.",
     .narrow = keep_closest_of_other_objects},
    {"look-up", "What the other subjects did in the same situation (cross-validated).",
     .narrow = keep_all, .learns = LEARNS_MOVES},
    {"first-move",
     "Any legal move, timed by a first-move flag and the log of the move's number "
     "(cross-validated).",
     .narrow = keep_all, .learns = LEARNS_TIMES},
    {0},
};

Deliberation baseline_deliberate(const Baseline *baseline, const Situation *situation,
                                 MoveChoice choice, Random *random, MoveDistribution *candidates) {
    MoveList tied = {0};
    task_legal_moves(situation->task, &situation->state, &tied);
    baseline->narrow(situation, &tied);
    candidates->count = 0;
    for (size_t i = 0; i < tied.count; i++) {
        ARRAY_PUSH(*candidates, (MoveCandidate){tied.items[i], 1 / (double)tied.count, 0});
    }
    Deliberation deliberation = {.ending = ENDED_GIVING_UP, .predicted_ms = NAN};
    if (tied.count > 0) {
        if (baseline->revise) {
            baseline->revise(baseline, situation, candidates, &deliberation.predicted_ms);
        }
        deliberation.ending = ENDED_WITH_MOVE;
        deliberation.move = baseline->learns == LEARNS_MOVES
                                ? move_distribution_choose(candidates, choice, random)
                                : tied.items[random_below(random, tied.count)];
        deliberation.candidates = candidates->items;
        deliberation.candidate_count = (int)candidates->count;
    }
    ARRAY_FREE(tied);
    return deliberation;
}

const Baseline *baseline_find(const char *name) {
    for (const Baseline *baseline = BASELINES; baseline->name; baseline++) {
        if (strcmp(baseline->name, name) == 0) {
            return baseline;
        }
    }
    return NULL;
}
