/* Random-effects model selection: each person follows one of the models, and the question is which
 * is the commonest (Stephan et al., 2009; Rigoux et al., 2014). */
#ifndef SUBTOWER_STATS_SELECTION_H
#define SUBTOWER_STATS_SELECTION_H

#include <stddef.h>

typedef struct {
    double frequency;            /* the expected share of people who follow it */
    double exceedance;           /* the probability that it is the commonest */
    double protected_exceedance; /* the same, allowing that all may be equally common */
} SelectedModel;

typedef struct {
    SelectedModel *models;
    double omnibus_risk; /* the probability that all are equally common */
} Selection;

/* `log_evidence` has a row for each person, with an entry for each model. */
Selection selection_by_random_effects(const double *log_evidence, size_t people, size_t models);
void selection_free(Selection *selection);

#endif
