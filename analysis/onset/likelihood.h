/* The likelihood of one subject's moves and times over the response terms alone, given what a model
 * made of each move. Nothing here runs a model. */
#ifndef SUBTOWER_ANALYSIS_LIKELIHOOD_H
#define SUBTOWER_ANALYSIS_LIKELIHOOD_H

#include "models/response.h"

/* With fewer timed moves, the likelihood is that of the moves alone. */
enum { FEWEST_TIMED_MOVES = 8 };

typedef struct {
    int legal_moves;
    double time_ms; /* the move is untimed unless this is above 0 */

    /* A model that gave no move counts as guessing, and as taking its average time. */
    bool answered;
    double probability; /* of the observed move */
    double cycles, cost_ms, pace;
} Evidence;

typedef struct {
    double low, high;
} Span;

/* A likelihood with its maximum. */
typedef struct Likelihood Likelihood;

/* Copies what it needs from `count` moves, of which there must be at least one. */
Likelihood *likelihood_maximise(const Evidence *moves, size_t count);
void likelihood_free(Likelihood *likelihood);

/* The logarithm of the maximum, with times as densities per millisecond. */
double likelihood_log(const Likelihood *likelihood);
double likelihood_estimate(const Likelihood *likelihood, Response response);

/* False for the parameters of time if there are too few times, for a coefficient whose
 * predictor never varies, and for the pace SD. */
bool likelihood_identifies(const Likelihood *likelihood, Response response);

/* Widens `span` to hold every value at which the parameter's profile log likelihood reaches
 * `level`. Does nothing if the maximum is below that. */
void likelihood_widen(const Likelihood *likelihood, Response response, double level, Span *span);

#endif
