/* A board of pegs as tools log it, before any rule is applied to it. Logs of boards give their
 * moves only as differences. */
#ifndef SUBTOWER_PROTOCOLS_BOARDS_PILES_H
#define SUBTOWER_PROTOCOLS_BOARDS_PILES_H

#include "protocols/reading/imported_file.h"

typedef struct {
    int count;
    uint8_t heights[MOST_PILES];
    uint8_t objects[MOST_PILES][TASK_MAX_OBJECTS]; /* numbered from 1, from the bottom up */
} Piles;

/* Bit n is set for object n. */
typedef uint64_t ObjectSet;

/* Fails if the peg or the object is out of range, or the object is on the board already. */
bool piles_push(Piles *piles, int peg, int object);
ObjectSet piles_objects(const Piles *piles);

/* An object's number in a problem that has these objects: its rank among them, from 1. */
int object_number(ObjectSet objects, int object);

/* As in "12|3|", which every task of pegs reads. */
const char *piles_print(const Piles *piles, ObjectSet objects, Arena *arena);

/* At most one object has left the top of a peg, and at most one has arrived on the top of one. */
typedef struct {
    int from, to;         /* NO_PLACE if none left, or none arrived */
    int lifted, set_down; /* the objects; 0 if none */
} PileChange;

/* Fails if the boards differ by more than that. */
bool piles_compare(const Piles *before, const Piles *after, PileChange *change);
bool piles_equal(const Piles *first, const Piles *second);

void peg_evidence_add(PegEvidence *evidence, const Piles *piles);
void peg_evidence_merge(PegEvidence *evidence, const PegEvidence *more);

/* The first of the usual sets of pegs that fits: for 3, 2 and 1 balls, for 1, 2 and 3, or for all
 * the balls each. */
const char *peg_evidence_task(const PegEvidence *evidence, Arena *arena);

/* The spec of the Tower of London with pegs that hold so many balls. */
const char *london_task(const int *capacities, int peg_count, Arena *arena);

#endif
