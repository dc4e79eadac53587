/* The probabilities that a model gives to moves. Each move appears once. */
#ifndef SUBTOWER_MODELS_MOVE_DISTRIBUTION_H
#define SUBTOWER_MODELS_MOVE_DISTRIBUTION_H

#include "base/random.h"
#include "models/player.h"

typedef ARRAY(MoveCandidate) MoveDistribution;

/* Adds to the move's weight. */
void move_distribution_add(MoveDistribution *distribution, Tape *tape, const Move *move,
                           Taped weight);

/* Scales the weights to sum to 1, or returns false if they sum to 0 or overflow. */
bool move_distribution_normalise(MoveDistribution *distribution, Tape *tape);

/* Draws a move, or takes the likeliest, drawing only among equals. */
Move move_distribution_choose(const MoveDistribution *distribution, MoveChoice choice,
                              Random *random);

/* The chance that the prediction is this move: 1/k if it is among the k likeliest. A move by a
 * special-case rule earns nothing. */
double deliberation_credit(const Deliberation *deliberation, const Move *move);

#endif
