/* Breadth-first search between any two states of any task, within a memory limit. */
#ifndef SUBTOWER_TASKS_SEARCH_SEARCH_H
#define SUBTOWER_TASKS_SEARCH_SEARCH_H

#include "base/progress.h"
#include "tasks/count.h"
#include "tasks/task.h"

enum { DEFAULT_SEARCH_MIB = 1024 };

/* Receives a solution as it is found. Returning false stops the solver, with ERROR_INTERRUPTED. */
typedef struct {
    bool (*take)(void *context, const Move *move);
    void *context;
} MoveSink;

typedef struct {
    int memory_mib;           /* 0 for DEFAULT_SEARCH_MIB */
    const Progress *progress; /* in states; may be null */
    uint64_t states_visited;  /* each search adds to it */
} Search;

/* Finds the fewest moves, or DISTANCE_UNREACHABLE, and gives them to `sink` unless it is null.
 * Past the memory limit it fails with ERROR_LIMIT. If the task's states could not all be marked
 * within the limit, it gives up early: only states that are near each other are then solved. */
bool search_shortest(Search *search, const Task *task, const State *start, const State *goal,
                     const MoveSink *sink, int64_t *distance, Error *error);

/* Counts the different shortest sequences of moves. */
bool search_count_solutions(Search *search, const Task *task, const State *start, const State *goal,
                            Count *solutions, Error *error);

#endif
