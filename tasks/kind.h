/* How to add a task: fill a TaskKind and a TaskInfo, and call task_new.
 * The functions must be safe to call from several threads, and leave unused state bytes zero. */
#ifndef SUBTOWER_TASKS_KIND_H
#define SUBTOWER_TASKS_KIND_H

#include "tasks/scene.h"

struct Graph;

typedef struct {
    /* Fills a zeroed state from text without outer spaces. It may give a partial goal. */
    bool (*parse)(const Task *task, const char *text, State *state, Error *error);
    void (*print)(const Task *task, const State *state, Text *out);

    /* Gives object `index` its size, colour, place and height, which start as 1, null, 0 and 0. */
    void (*locate)(const Task *task, const State *state, int index, ViewObject *object);

    /* Makes the move on a scratch copy, or names the broken rule. Already checked: each part takes
     * the top object of a place to another that the place leads to, and no two parts share a
     * source or a destination. */
    bool (*apply)(const Task *task, State *state, const Move *move, Error *error);

    /* Fills two zeroed states; see task_default_problem. */
    bool (*default_problem)(const Task *task, int size, State *start, State *goal, Error *error);

    /* The rest may be null. */

    /* Writes at most TASK_NAME_BYTES. Without it, objects are numbered from 1. */
    void (*name_object)(const Task *task, int index, char *name);

    /* Adds to an empty list. Without it, every single move is tried. */
    void (*legal_moves)(const Task *task, const State *state, MoveList *moves);

    /* Needed only if `parse` gives partial goals. */
    bool (*meets_partial_goal)(const Task *task, const State *state, const State *goal);

    /* Returns false to leave the question to search. */
    bool (*distance)(const Task *task, const State *state, const State *goal, int64_t *distance);

    /* Packs the states that have the objects of `sample`, for a faster search; see search/graph.h.
     */
    struct Graph *(*open_graph)(const Task *task, const State *sample, Error *error);

    void (*free_data)(void *data);
} TaskKind;

/* Copies `info` with its strings and takes over `data`. The kind must outlive the task. */
Task *task_new(const TaskKind *kind, const TaskInfo *info, void *data);

const TaskKind *task_kind(const Task *task);
const void *task_data(const Task *task);

/* The name of an object below TASK_MAX_OBJECTS; empty for any other index. */
const char *task_object_name(const Task *task, int index);

/* Gives `info` a row of places named A, B, C..., each leading to all the others. */
void task_info_letter_places(TaskInfo *info, int count);

static inline uint64_t place_bit(int place) {
    return (uint64_t)1 << place;
}

#endif
