#ifndef SUBTOWER_DECIDE_USER_FUNCTION_H
#define SUBTOWER_DECIDE_USER_FUNCTION_H

#include "base/error.h"
#include "engine/syntax/production.h"

/* A right-hand-side function supplied from outside the engine.
 * Returns false to drop the action. `result` starts as an empty string; a string put there need
 * last only until the next call. Clones share `context`, so keep it constant or thread-safe. */
typedef bool UserFunction(void *context, const Value *arguments, size_t count, Value *result,
                          Error *error);

#endif
