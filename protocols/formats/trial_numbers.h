/* Gives the rows of a table their trial numbers, however the table tells trials apart: by number,
 * by name, by several columns, or only by move numbers that start again. A trial's number is its
 * place in the session, since people and models learn. */
#ifndef SUBTOWER_PROTOCOLS_FORMATS_TRIAL_NUMBERS_H
#define SUBTOWER_PROTOCOLS_FORMATS_TRIAL_NUMBERS_H

#include "protocols/reading/role_table.h"

/* The reading has a record for each row. In a log of boards, a trial's number may come again
 * without being ambiguous, since the boards show where each begins. Fails, with a problem, if the
 * trials cannot be told apart. */
bool trial_numbers_assign(RoleTable *table, bool is_board_log);

#endif
