/* A host program's task is code, which a store cannot hold. Its recording is a spec that lists
 * every state that its problems can reach, with each state's notation, looks and legal moves. So
 * task_open gives a task that plays the same, in a program that lacks the code. */
#ifndef SUBTOWER_TASKS_OWN_RECORDING_H
#define SUBTOWER_TASKS_OWN_RECORDING_H

#include "base/arena.h"
#include "tasks/task.h"

enum { RECORDING_MAX_STATES = 10000 };

/* Adds the spec for all that can be reached from the states, which are of a task made with
 * stacks.h. The order of the states makes no difference. */
bool recording_write(const Task *task, const State *states, size_t count, Text *spec, Error *error);

bool recording_is_spec(const char *spec);

/* Any other spec as it is; for a recording, which is too long to print, its name and a hash. */
const char *recording_abridge(Arena *arena, const char *spec);

Task *recording_open(const char *spec, Error *error);

#endif
