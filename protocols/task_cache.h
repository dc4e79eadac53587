/* Opens each task once, however it is spelt, so that equal tasks are equal pointers and share
 * what they have searched. A zeroed cache is empty. */
#ifndef SUBTOWER_PROTOCOLS_TASK_CACHE_H
#define SUBTOWER_PROTOCOLS_TASK_CACHE_H

#include "base/string_map.h"
#include "tasks/task.h"

typedef struct {
    ARRAY(Task *) tasks;
    StringMap by_spec;
} TaskCache;

/* The task lasts as long as the cache. */
const Task *task_cache_open(TaskCache *cache, const char *spec, Error *error);

/* The task of a tidy trial for which none is named: Tower of London with pegs that hold 3, 2 and
 * 1 balls if its start is written with bars, else the classic Tower of Hanoi. */
const Task *task_cache_implied(TaskCache *cache, const char *start);

void task_cache_free(TaskCache *cache);

/* For a listing: the spec, or the name of a variant whose spec is a whole JSON text. */
const char *task_label(const Task *task);

#endif
