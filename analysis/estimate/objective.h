/* The log likelihood of one person's moves and times, as models/response.h defines it, given what
 * a model made of each move. Everything that Subtower estimates about a model maximises this. */
#ifndef SUBTOWER_ESTIMATE_OBJECTIVE_H
#define SUBTOWER_ESTIMATE_OBJECTIVE_H

#include "models/response.h"

typedef struct {
    int legal_moves;
    double time_ms; /* the move is untimed unless this is above 0 */

    /* A model that gave no move counts as guessing, and as taking its average time. */
    bool answered;
    Taped probability; /* of the observed move, by the rules alone */
    Taped predicted_ms, error_rate, log_time_sd;
    double log_variance; /* of the probability's logarithm, where that was found by sampling */
} JudgedMove;

/* `variance`, which may be null, gets the variance that sampling has added to the result. */
Taped objective_of_moves(Tape *tape, const JudgedMove *moves, size_t count, Taped *variance);

/* Times enter as densities per millisecond. */
Taped objective_of_times(Tape *tape, const JudgedMove *moves, size_t count, Taped pace_sd);

#endif
