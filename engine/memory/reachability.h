/* Which state each object belongs to, kept up to date locally.
 *
 * An object's level is the depth of the highest state that reaches it without passing through
 * another state. Each object records one link that shows this, its anchor, so the anchors form a
 * tree under each state. Removing any other link costs nothing. Removing an anchor looks first for
 * another link from nearby, and otherwise repairs only the objects that hung from it. */
#ifndef SUBTOWER_MEMORY_REACHABILITY_H
#define SUBTOWER_MEMORY_REACHABILITY_H

#include "engine/memory/memory.h"

/* For elements whose values are identifiers. In each round, all additions come first, then all
 * removals, then the repair. */
void reachability_add_link(Memory *memory, uint32_t wme);
void reachability_remove_link(Memory *memory, uint32_t wme);

/* Anchors the suspects again, or appends them and their dependants to `cut_off`. */
void reachability_repair(Memory *memory);

#endif
