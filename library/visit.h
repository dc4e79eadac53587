/* A Visit is one call from the host program. While it lasts the thread is in the "C" locale, which
 * the code beneath takes for granted; the host's other threads are not affected. */
#ifndef SUBTOWER_LIBRARY_VISIT_H
#define SUBTOWER_LIBRARY_VISIT_H

#include "base/error.h"

#include <locale.h>
#include <subtower/subtower.h>

typedef struct {
    locale_t ours, hosts;
    Error error;
} Visit;

void visit_begin(Visit *visit);

/* Restores the host's locale and, unless the call `succeeded`, passes the visit's error on.
 * Returns `succeeded`. */
bool visit_end(Visit *visit, bool succeeded, SubtowerError *error);

/* Refuses a null argument, which is usually the result of an earlier call that failed. */
bool visit_require(Visit *visit, const void *argument, const char *what);

/* Refuses a time that is negative or infinite. NAN stands for an unknown one. */
bool visit_require_time(Visit *visit, double time_ms);

#endif
