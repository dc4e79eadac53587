/* Dependency analysis: follows the results back through the substate's firings to the conditions
 * that tested higher states, joining identities on the way. */
#ifndef SUBTOWER_LEARN_BACKTRACE_H
#define SUBTOWER_LEARN_BACKTRACE_H

#include "engine/learn/episode.h"

/* Elements like this never have two values, so all conditions that test one test the same value. */
typedef struct {
    ElementKind id, value;
    Symbol attribute;
} Singleton;

typedef ARRAY(Singleton) SingletonList;

/* Fills the episode's steps, identities, grounds and constraints. */
void backtrace_results(Episode *episode, const SingletonList *singletons);

/* The step of an instantiation that the backtrace went through. */
static inline const TracedStep *step_of(const Episode *episode, uint32_t instantiation) {
    return &episode->steps.items[instantiation_at(episode->kernel, instantiation)->note - 1];
}

#endif
