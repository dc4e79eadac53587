/* Compares the forms fitted to one series. Internal to this folder. */
#ifndef SUBTOWER_CURVES_VERDICT_H
#define SUBTOWER_CURVES_VERDICT_H

#include "analysis/curves/curve.h"

/* Sets the criteria of a least-squares fit with that many free parameters, the error variance
 * apart. It takes the logarithm of the rss, which holds for data of any scale. */
void verdict_score(double log_rss, size_t n, size_t parameter_count, Quantity *aicc, Quantity *bic);

/* Fills in the weights, the best form, its rival and the verdict. `change_p` is from a test
 * of the curves against a flat line. */
void verdict_reach(CurveSet *set, Quantity change_p);

#endif
