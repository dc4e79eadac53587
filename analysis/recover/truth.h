/* A model as the known truth behind simulated people: which of its parameters are to be found
 * again, and the population from which each person's values are drawn. */
#ifndef SUBTOWER_RECOVER_TRUTH_H
#define SUBTOWER_RECOVER_TRUTH_H

#include "analysis/estimate/study.h"

/* The SD on a parameter's scale, in units of parameter_scale_unit, unless another is stated. */
#define USUAL_SPREAD 0.5

typedef struct {
    /* The models, what is set and free, and how to estimate. The people and stores are unused. */
    EstimateStudy study;

    /* Simulated people take these people's problems in turn. They need have no moves. */
    const Protocol *templates;
    size_t template_count;

    const cJSON *estimates; /* from estimates_load; may be null */
    double spread;          /* NaN for that of the estimate, or else the usual one */
} RecoveryRequest;

typedef struct {
    const Parameter *parameter;
    int index;
    double median;
    double
        spread; /* on its scale; NaN for a boolean or a choice, whose values are equally likely */
    bool median_is_estimated, spread_is_estimated;
} TrueParameter;

typedef struct {
    const char *name;
    EstimateRequest request; /* settled, and without people */
    ARRAY(TrueParameter) parameters;
} Truth;

/* One for each model of the lineup, whose predictors it changes. Afterwards threads may share them.
 * Free them even after a failure. */
bool truths_settle(const RecoveryRequest *request, Truth **truths, Error *error);
void truths_free(Truth *truths, size_t count);

/* The model's settings, with a draw for each of the truth's parameters. */
ParameterValues truth_draw(const Truth *truth, Random *random);

/* Simulates someone with these values on a template's problems; `name` seeds them. */
bool truth_simulate(const Truth *truth, const ParameterValues *values, const Protocol *template,
                    const char *name, Protocol *protocol, Error *error);

#endif
