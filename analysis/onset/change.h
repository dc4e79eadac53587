/* Whether an ability began within a session at all.
 *
 * A change point soaks up any misfit, so a good likelihood for some onset is no evidence of one:
 * the model with the ability may simply describe the person better throughout. This asks instead
 * whether the model without it does better up to some move, and the model with it from there on, by
 * more than when stretches of the protocol are put in another order. It assumes neither model true.
 */
#ifndef SUBTOWER_ONSET_CHANGE_H
#define SUBTOWER_ONSET_CHANGE_H

#include <stddef.h>
#include <stdint.h>

/* `gains` has, for each move, its log likelihood with the ability less that without. Returns the p
 * value of the hypothesis that nothing changed. */
double change_point_p(const double *gains, size_t count, uint64_t seed);

#endif
