/* Gathers values for learning curves from any source, and fits them all. */
#ifndef SUBTOWER_CURVES_OBSERVATIONS_H
#define SUBTOWER_CURVES_OBSERVATIONS_H

#include "analysis/curves/learning.h"

typedef struct Observations Observations;

/* Every string given to these functions is copied. */
Observations *observations_new(const char *x_label, const char *by);
void observations_free(Observations *observations);

/* Curves are sorted by cohort and group; measures and models keep the order of their first value,
 * but the subjects' own curve comes before any model's. */
void observations_add(Observations *observations, const CurveKey *key, const char *subject,
                      double x, double y);
void observations_caution(Observations *observations, CurveCaution caution);

/* Fits each subject and then each group, and frees the observations. */
Learning *observations_fit(Observations *observations, const LearningOptions *options,
                           Error *error);

#endif
