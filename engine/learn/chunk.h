/* Gives a substate's results their standing in the states above it.
 *
 * Results are summed up in a chunk or, where none may be learned, in a justification. That rule is
 * taken to have fired already, in the lowest state that it tests, and its instantiation supports
 * copies of the results from then on. If those are results too, the same is done for them. */
#ifndef SUBTOWER_LEARN_CHUNK_H
#define SUBTOWER_LEARN_CHUNK_H

#include "engine/learn/confidence.h"
#include "engine/learn/stages.h"
#include "engine/rules/reorder.h"

#define JUSTIFICATION_PREFIX "justify-"

typedef struct {
    SingletonList singletons;
    MultiAttributeList multi_attributes;
    uint32_t cycle, chunks_in_cycle; /* duplicates count too */
    ConfidenceTable confidence;
    Episode episode;
    Text name;
} Learner;

void learner_unshare(Learner *learner);
void learner_free(Learner *learner);

static inline void learner_begin_cycle(Learner *learner) {
    learner->cycle++;
    learner->chunks_in_cycle = 0;
}

/* For an instantiation that has results. Other matches of its chunks join the match set. It adds
 * new ones to the kernel's work.fired. */
void learn_from(Learner *learner, Kernel *kernel, uint32_t instantiation);

#endif
