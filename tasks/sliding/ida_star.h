/* Optimal solutions of the 15-puzzle by iterative-deepening A* (Korf, 1985), guided by three
 * additive pattern databases of five tiles (Korf & Felner, 2002). */
#ifndef SUBTOWER_TASKS_SLIDING_IDA_STAR_H
#define SUBTOWER_TASKS_SLIDING_IDA_STAR_H

#include "base/progress.h"
#include "tasks/task.h"

enum { IDA_STAR_SIDE = 4, IDA_STAR_LONGEST = 100 };

/* They suit every goal that has its blank in the same cell, and may be shared between threads. */
typedef struct Patterns Patterns;

Patterns *patterns_new(const State *goal);
bool patterns_suit(const Patterns *patterns, const State *goal);
void patterns_free(Patterns *patterns);

typedef struct {
    const Patterns *patterns;
    uint64_t node_limit;      /* 0 for none */
    const Progress *progress; /* in nodes; may be null */
    uint64_t nodes;
    int length;
    MovePart path[IDA_STAR_LONGEST];
} IdaStar;

/* The goal must be reachable. Returns false if the limit or `progress` stopped the search. */
bool ida_star_solve(IdaStar *search, const State *start, const State *goal);

#endif
