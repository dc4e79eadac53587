/* A plan is all that the page needs, worked out beforehand: the rules as tables, and a list of
 * problems with their terms for each participant in turn. plan.js has its types. */
#ifndef SUBTOWER_REPORT_EXPERIMENT_PLAN_H
#define SUBTOWER_REPORT_EXPERIMENT_PLAN_H

#include "protocols/design/design.h"

/* Adds the plan as JSON that is safe inside a script element. */
bool plan_write(const StudyDesign *design, size_t lists, uint64_t seed, Text *out, Error *error);

#endif
