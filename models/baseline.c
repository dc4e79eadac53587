#include "models/baseline.h"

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

const Baseline BASELINES[] = {
    {"random", "Any legal move.", keep_all},
    {"no-repeat", "Any legal move of another object than the last, where there is one.",
     keep_other_objects},
    {"optimal", "Any move on a shortest way to the goal.", keep_optimal},
    {0},
};

const Baseline *baseline_find(const char *name) {
    for (const Baseline *baseline = BASELINES; baseline->name; baseline++) {
        if (strcmp(baseline->name, name) == 0) {
            return baseline;
        }
    }
    return NULL;
}
