/* The paper's claims, and the test that each is put to. */
#ifndef SUBTOWER_REPRODUCE_CLAIMS_H
#define SUBTOWER_REPRODUCE_CLAIMS_H

#include "report/reproduction/reproduce.h"

/* Fills in the judgements from the runs and the published figures. */
void claims_judge(Reproduction *reproduction);

/* Adds each trial's moves, or the way it ended if unsolved: "46, 31, loop". */
void observation_add_moves(const Observation *observation, Text *out);

/* Adds each trial's cycles: "145, 67, 47". */
void observation_add_cycles(const Observation *observation, Text *out);

/* Adds "trial 1, move 32 (_,1234,5)", with the board as the paper writes it, or "never". */
void observation_add_place(const Observation *observation, const ObservedMove *move, Text *out);

#endif
