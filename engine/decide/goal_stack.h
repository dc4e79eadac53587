/* The stack of states, and the operator selected in each. Changes take effect at the next commit.
 */
#ifndef SUBTOWER_DECIDE_GOAL_STACK_H
#define SUBTOWER_DECIDE_GOAL_STACK_H

#include "engine/decide/kernel.h"

/* Makes the top state, with its input and output links. */
void goal_stack_start(Kernel *kernel);

/* Adds a state at the bottom, with the elements that every state has, and returns it. */
Symbol goal_stack_push(Kernel *kernel, Impasse impasse);

/* Removes all states below `level`, with all preferences made in them. */
void goal_stack_truncate(Kernel *kernel, uint32_t level, const char *why);

/* Removes the state's selected operator, if it has one. */
void goal_deselect(Kernel *kernel, uint32_t level);

/* Notes that the state's operator preferences must be looked at again. */
static inline void goal_unsettle(Kernel *kernel, uint32_t level) {
    goal_at(kernel, level)->undecided = goal_at(kernel, level)->unchecked = true;
    raise_to(&kernel->highest_undecided, level);
    raise_to(&kernel->highest_unchecked, level);
}

static inline uint32_t architecture_add(Kernel *kernel, Symbol id, Symbol attribute, Symbol value) {
    return memory_hold(&kernel->memory, id, attribute, value, HELD_BY_ARCHITECTURE);
}

/* Makes (id ^attribute NEW), and returns the new object. */
Symbol architecture_add_object(Kernel *kernel, Symbol id, Symbol attribute, char letter);

/* A new or departing state's ^reward-link, ^epmem and ^smem; see module_links.c. */
void module_links_add(Kernel *kernel, uint32_t level);
void module_links_remove(Kernel *kernel, uint32_t level);

/* From now on, every state really has them. Call it between waves. */
void module_links_show(Kernel *kernel);
bool rule_may_see_module_links(const Rule *rule);

/* Takes away all that keeps an element, or all of an object's elements, in working memory. */
void wme_remove(Kernel *kernel, uint32_t wme);
void object_empty(Kernel *kernel, Symbol id);

/* These keep the goal dependency sets. Call them when an element enters or leaves working memory.
 */
void dependency_set_extend(Kernel *kernel, uint32_t wme);
void dependency_set_violate(Kernel *kernel, uint32_t wme);

#endif
