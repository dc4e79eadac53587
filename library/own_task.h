/* A Task whose notation and rules come from the host program. */
#ifndef SUBTOWER_LIBRARY_OWN_TASK_H
#define SUBTOWER_LIBRARY_OWN_TASK_H

#include "tasks/task.h"

#include <subtower/subtower.h>

Task *own_task_new(const SubtowerTaskDefinition *definition, Error *error);
bool task_is_own(const Task *task);

#endif
