/* Lets a table of moves give its starts and goals as logs of boards do: in lists, and with the
 * balls' own names. */
#ifndef SUBTOWER_PROTOCOLS_BOARDS_POSITIONS_H
#define SUBTOWER_PROTOCOLS_BOARDS_POSITIONS_H

#include "protocols/reading/draft.h"

/* Rewrites such positions, and the objects that the moves name, in our notation. Fails, with a
 * problem, if they cannot be read. */
bool drafts_settle_positions(Reading *reading, const Drafts *drafts);

/* Whether a start or a goal is in a form that no task reads by itself. */
bool position_is_foreign(const char *text);

#endif
