/* The stages of a learning episode, in the order in which chunk.c takes them. Each is a file. */
#ifndef SUBTOWER_LEARN_STAGES_H
#define SUBTOWER_LEARN_STAGES_H

#include "engine/learn/episode.h"

/* Fills episode->results, each link before what it links, with no two that say the same. */
void results_collect(Episode *episode, uint32_t instantiation);

/* Gives an instantiation of the learned rule a copy of each result.
 * Returns whether the copies are results in their turn. */
bool results_copy(const Episode *episode, uint32_t instantiation);

/* For results whose rule the agent has already. As in Soar, those that are not in memory yet never
 * get there, and nor do those that they copy; the older rule makes its own. */
void results_withdraw(const Episode *episode);

/* Elements like this never have two values, so all conditions that test one test the same value. */
typedef struct {
    ElementKind id, value;
    Symbol attribute;
} Singleton;

typedef ARRAY(Singleton) SingletonList;

/* Fills the episode's steps, identities, grounds and constraints. */
void backtrace_results(Episode *episode, const SingletonList *singletons);

/* Adds a condition for each ground, merging those that become the same. */
void conditions_from_grounds(Episode *episode);

/* Adds the steps' negations that are about objects which the conditions mention. The others are
 * local negations: nothing says why the substate lacked something, so they are dropped. */
void conditions_from_negations(Episode *episode);

/* Links the objects of the positive conditions, and those of higher states that the results use.
 * Sets episode->unconnected if one has no path. */
void repair_links(Episode *episode);

/* Adds one action for each result, in their order. A local object becomes a new one, and a function
 * that made a result is called again. Sets episode->unconnected if an object of a higher state has
 * no variable. */
void actions_from_results(Episode *episode);

/* Call it when the draft has all its positive conditions. */
void constraints_enforce(Episode *episode);

/* Equal for two drafts that test the same elements and give the same results, in any order. */
uint64_t justification_fingerprint(const Episode *episode);

/* These do nothing unless the episode explains. */
void explain_step(Episode *episode, const TracedStep *step);
void explain_dropped_wme(Episode *episode, const TracedStep *step, uint32_t wme);
void explain_dropped_negation(Episode *episode, const TracedStep *step, const Condition *negation);

#endif
