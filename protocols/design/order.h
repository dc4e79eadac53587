#ifndef SUBTOWER_PROTOCOLS_DESIGN_ORDER_H
#define SUBTOWER_PROTOCOLS_DESIGN_ORDER_H

#include "base/random.h"
#include "protocols/design/design.h"

typedef ARRAY(const DesignProblem *) ProblemChoice;

/* Arranges one condition's problems for its participant number `turn`, who counts from 0. */
void order_problems(const StudyDesign *design, size_t turn, Random random, ProblemChoice *problems);

/* The least multiple of `so_far` turns over which the counterbalancing of these comes round. */
size_t order_round(const StudyDesign *design, const ProblemChoice *problems, size_t so_far);

#endif
