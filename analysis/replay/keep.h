/* Strings that a record keeps in its arena. */
#ifndef SUBTOWER_ANALYSIS_KEEP_H
#define SUBTOWER_ANALYSIS_KEEP_H

#include "base/arena.h"
#include "tasks/task.h"

/* In the task's notation. */
const char *keep_state(Arena *arena, const Task *task, const State *state);
const char *keep_move(Arena *arena, const Task *task, const Move *move);

#endif
