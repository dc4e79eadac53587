/* The account of a chunk that the debugger shows. These do nothing unless the episode explains. */
#ifndef SUBTOWER_LEARN_EXPLANATION_H
#define SUBTOWER_LEARN_EXPLANATION_H

#include "engine/learn/episode.h"

void explain_step(Episode *episode, const TracedStep *step);
void explain_dropped_wme(Episode *episode, const TracedStep *step, uint32_t wme);
void explain_dropped_negation(Episode *episode, const TracedStep *step, const Condition *negation);

#endif
