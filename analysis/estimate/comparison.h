/* Which of several models, estimated alike on the same people, accounts for them best. */
#ifndef SUBTOWER_ESTIMATE_COMPARISON_H
#define SUBTOWER_ESTIMATE_COMPARISON_H

#include "analysis/estimate/estimate.h"
#include "analysis/stats/groups.h"
#include "analysis/stats/selection.h"

/* What each person's evidence for a model is: the first of these that there is. */
typedef enum { BASIS_TEST, BASIS_HELD_OUT, BASIS_BIC } ComparisonBasis;

typedef struct {
    size_t better, worse;
    MeanTest gain; /* in bits a move, over people; Holm's method over all pairs adjusts its p */
    size_t people_better, people_worse;
} PairedGain;

typedef struct {
    ComparisonBasis basis;
    size_t best;             /* by the sum of the evidence */
    ARRAY(PairedGain) gains; /* for every pair; none with BASIS_BIC */
    Selection selection;
} ModelComparison;

ModelComparison compare_estimates(const ModelEstimate *estimates, size_t count);
void model_comparison_free(ModelComparison *comparison);

#endif
