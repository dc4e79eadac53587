/* Preference memory. Preferences hang from the element that they are about; an element's supports
 * are kept with those from the highest state first, for that is the one that chunking follows. */
#ifndef SUBTOWER_DECIDE_PREFERENCE_H
#define SUBTOWER_DECIDE_PREFERENCE_H

#include "engine/decide/kernel.h"

/* Makes a preference that is not yet in memory, and puts it after `last` on its instantiation's
 * list, or first if that is 0. */
static inline uint32_t preference_new(Kernel *kernel, uint32_t instantiation, uint32_t last,
                                      Preference contents) {
    uint32_t index = POOL_TAKE(kernel->preferences);
    Instantiation *maker = instantiation_at(kernel, instantiation);
    contents.instantiation = instantiation;
    contents.level = maker->level;
    *preference_at(kernel, index) = contents;
    *(last ? &preference_at(kernel, last)->next_of_instantiation : &maker->first_preference) =
        index;
    return index;
}

/* Puts the preferences of the instantiations just fired into memory, and empties the list.
 * O-supported rejects go first: each removes all preferences for its element, and is then dropped.
 */
void preferences_assert(Kernel *kernel, IndexList *instantiations);

/* Puts an architectural instantiation's preferences into memory, to stay there, and releases it. */
void preference_assert_architectural(Kernel *kernel, uint32_t instantiation);

/* Takes away what an instantiation i-supports. */
void preferences_retract(Kernel *kernel, uint32_t instantiation);

void preference_remove(Kernel *kernel, uint32_t preference);
void preferences_remove_all(Kernel *kernel, uint32_t wme);

#endif
