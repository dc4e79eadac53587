/* The decision phase, and the check that past decisions still follow from the preferences. */
#ifndef SUBTOWER_DECIDE_DECISION_H
#define SUBTOWER_DECIDE_DECISION_H

#include "engine/decide/kernel.h"

/* Makes one change to the stack, in the highest state that calls for one: selects an operator or
 * creates a substate. */
void decide(Kernel *kernel);

/* Undoes the highest decision, down to `level`, that would now be made otherwise, with all below
 * it. Returns whether all stood. */
bool decisions_stand(Kernel *kernel, uint32_t level);

/* Leaves in work.contenders the elements (state ^operator o +) of the winners, or of the impasse's
 * items. If `explain` is set, work.reasons gets the preferences that ruled the others out. */
Impasse select_operators(Kernel *kernel, uint32_t level, bool explain);

/* Adds to work.reasons what let the winner be taken from among indifferent contenders. */
void select_explain_choice(Kernel *kernel, uint32_t winner);

/* The first preference of a kind for an operator's element, or 0. */
uint32_t select_find_preference(const Kernel *kernel, uint32_t wme, PreferenceKind kind);

bool preference_is_numeric(const Kernel *kernel, const Preference *preference);
bool select_has_numeric(const Kernel *kernel, uint32_t wme);

/* An operator's numeric preferences, combined, as reward has tuned them. */
double choice_value(const Kernel *kernel, uint32_t wme);

/* Fills work.candidates from work.contenders, which must not be empty. */
void choice_weigh(Kernel *kernel);

/* Draws one of work.contenders, lets the listeners overrule that, and returns it. */
uint32_t choice_make(Kernel *kernel, uint32_t level);

/* Adds a substate at the bottom of the stack. */
void impasse_create(Kernel *kernel, Impasse impasse);

/* Makes the items of the substate at `level` those in work.contenders. */
void impasse_update_items(Kernel *kernel, uint32_t level);

#endif
