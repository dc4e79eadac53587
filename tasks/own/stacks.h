/* What a host program's task and its recording share: objects stacked in lettered places.
 * A state holds two bytes for each object, its place and its height, so the same State means the
 * same in both. */
#ifndef SUBTOWER_TASKS_OWN_STACKS_H
#define SUBTOWER_TASKS_OWN_STACKS_H

#include "tasks/kind.h"

enum { STACKS_MAX_PLACES = 26 };

typedef struct {
    const char *spec, *name, *object_noun, *place_noun;
    int place_count, capacity;
    bool has_sizes;
} Stacks;

TaskInfo stacks_info(const Stacks *stacks);

/* Checks a board from outside before it becomes a state, so that the rest of the program never
 * sees an impossible one. */
bool stacks_state(const TaskInfo *info, int object_count, const int *places, const int *heights,
                  State *state, Error *error);

static inline int stacks_place(const State *state, int object) {
    return state->bytes[2 * (size_t)object];
}

static inline int stacks_height(const State *state, int object) {
    return state->bytes[2 * (size_t)object + 1];
}

/* Puts the object on top of the place, unless that is full. */
bool stacks_move(const TaskInfo *info, State *state, MovePart part, Error *error);

/* For a TaskKind: there is none. */
bool stacks_default_problem(const Task *task, int size, State *start, State *goal, Error *error);

#endif
