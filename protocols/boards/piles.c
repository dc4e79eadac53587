#include "protocols/boards/piles.h"

#include <string.h>

ObjectSet piles_objects(const Piles *piles) {
    ObjectSet objects = 0;
    for (int peg = 0; peg < piles->count; peg++) {
        for (int height = 0; height < piles->heights[peg]; height++) {
            objects |= (ObjectSet)1 << piles->objects[peg][height];
        }
    }
    return objects;
}

bool piles_push(Piles *piles, int peg, int object) {
    if (peg < 0 || peg >= piles->count || object < 1 || object > TASK_MAX_OBJECTS ||
        piles_objects(piles) >> object & 1) {
        return false;
    }
    piles->objects[peg][piles->heights[peg]++] = (uint8_t)object;
    return true;
}

int object_number(ObjectSet objects, int object) {
    return 1 + __builtin_popcountll(objects & (((ObjectSet)1 << object) - 1));
}

const char *piles_print(const Piles *piles, ObjectSet objects, Arena *arena) {
    bool spaced = __builtin_popcountll(objects) > 9;
    Text text = {0};
    for (int peg = 0; peg < piles->count; peg++) {
        text_add(&text, peg ? "|" : "");
        for (int height = 0; height < piles->heights[peg]; height++) {
            text_addf(&text, "%s%d", spaced && height ? " " : "",
                      object_number(objects, piles->objects[peg][height]));
        }
    }
    return arena_take_text(arena, &text);
}

bool piles_compare(const Piles *before, const Piles *after, PileChange *change) {
    *change = (PileChange){NO_PLACE, NO_PLACE, 0, 0};
    for (int peg = 0; peg < before->count; peg++) {
        int growth = after->heights[peg] - before->heights[peg];
        int common = growth > 0 ? before->heights[peg] : after->heights[peg];
        if (memcmp(before->objects[peg], after->objects[peg], (size_t)common) != 0) {
            return false;
        }
        if (growth == -1 && change->from == NO_PLACE) {
            change->from = peg;
            change->lifted = before->objects[peg][common];
        } else if (growth == 1 && change->to == NO_PLACE) {
            change->to = peg;
            change->set_down = after->objects[peg][common];
        } else if (growth != 0) {
            return false;
        }
    }
    return !change->lifted || !change->set_down || change->lifted == change->set_down;
}

bool piles_equal(const Piles *first, const Piles *second) {
    PileChange change;
    return piles_compare(first, second, &change) && !change.lifted && !change.set_down;
}

static int larger(int first, int second) {
    return first > second ? first : second;
}

void peg_evidence_merge(PegEvidence *evidence, const PegEvidence *more) {
    evidence->peg_count = more->peg_count;
    evidence->most_balls = larger(evidence->most_balls, more->most_balls);
    for (int peg = 0; peg < more->peg_count; peg++) {
        evidence->highest[peg] = larger(evidence->highest[peg], more->highest[peg]);
    }
}

void peg_evidence_add(PegEvidence *evidence, const Piles *piles) {
    PegEvidence shown = {.peg_count = piles->count};
    for (int peg = 0; peg < piles->count; peg++) {
        shown.highest[peg] = piles->heights[peg];
        shown.most_balls += piles->heights[peg];
    }
    peg_evidence_merge(evidence, &shown);
}

const char *peg_evidence_task(const PegEvidence *evidence, Arena *arena) {
    static const int SHALLICE[][3] = {{3, 2, 1}, {1, 2, 3}};
    const int *highest = evidence->highest;
    for (size_t i = 0;
         evidence->peg_count == 3 && evidence->most_balls <= 3 && i < COUNT_OF(SHALLICE); i++) {
        if (highest[0] <= SHALLICE[i][0] && highest[1] <= SHALLICE[i][1] &&
            highest[2] <= SHALLICE[i][2]) {
            return london_task(SHALLICE[i], 3, arena);
        }
    }
    int capacities[MOST_PILES];
    for (int peg = 0; peg < evidence->peg_count; peg++) {
        capacities[peg] = evidence->most_balls;
    }
    return london_task(capacities, evidence->peg_count, arena);
}

const char *london_task(const int *capacities, int peg_count, Arena *arena) {
    Text spec = {0};
    for (int peg = 0; peg < peg_count; peg++) {
        text_addf(&spec, "%s%d", peg ? "-" : "london:capacities=", capacities[peg]);
    }
    return arena_take_text(arena, &spec);
}
