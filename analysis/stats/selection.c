/* The shares have a uniform Dirichlet prior, and their posterior is found by variational Bayes. */
#include "analysis/stats/selection.h"

#include "analysis/stats/distribution.h"
#include "base/alloc.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_sf_psi.h>
#include <string.h>

enum { MOST_ROUNDS = 10000, QUADRATURE_POINTS = 4000 };

static const double AT_REST = 1e-10;

/* Returns the log of the sum of exp(evidence + log weight) over the models, less the person's
 * highest evidence, and adds each model's share of that sum to `shares` unless that is null. */
static double weigh_person(const double *evidence, const double *log_weights, size_t models,
                           double *shares) {
    double highest = -INFINITY;
    for (size_t k = 0; k < models; k++) {
        highest = fmax(highest, evidence[k]);
    }
    double sum = 0;
    for (int pass = 0; pass < (shares ? 2 : 1); pass++) {
        for (size_t k = 0; k < models; k++) {
            double relative = !isfinite(highest)      ? 0
                              : isfinite(evidence[k]) ? evidence[k] - highest
                                                      : -INFINITY;
            double weight = exp(relative + log_weights[k]);
            *(pass ? &shares[k] : &sum) += pass ? weight / sum : weight;
        }
    }
    return log(sum);
}

/* Updates the Dirichlet's counts, and returns the free energy at the counts as they were. */
static double update_counts(const double *evidence, size_t people, size_t models, double *counts) {
    double *log_shares = NEW_ARRAY(double, models);
    double total = (double)(people + models);
    double energy = gsl_sf_lngamma((double)models) - gsl_sf_lngamma(total);
    for (size_t k = 0; k < models; k++) {
        log_shares[k] = gsl_sf_psi(counts[k]) - gsl_sf_psi(total);
        energy += gsl_sf_lngamma(counts[k]) - (counts[k] - 1) * log_shares[k];
        counts[k] = 1;
    }
    for (size_t person = 0; person < people; person++) {
        energy += weigh_person(&evidence[person * models], log_shares, models, counts);
    }
    free(log_shares);
    return energy;
}

static double null_energy(const double *evidence, size_t people, size_t models) {
    double *equal = NEW_ARRAY(double, models);
    double energy = -(double)people * log((double)models);
    for (size_t person = 0; person < people; person++) {
        energy += weigh_person(&evidence[person * models], equal, models, NULL);
    }
    free(equal);
    return energy;
}

/* A Dirichlet is independent gammas over their sum, so this is the chance that one gamma is the
 * largest. The midpoint rule runs over its root, where the integrand is smooth. */
static double exceedance_of(const double *counts, size_t models, size_t model) {
    double first = sqrt(fmax(counts[model] - 10 * sqrt(counts[model]), 0));
    double step = (sqrt(counts[model] + 10 * sqrt(counts[model]) + 20) - first) / QUADRATURE_POINTS;
    double sum = 0;
    for (int i = 0; i < QUADRATURE_POINTS; i++) {
        double root = first + (i + 0.5) * step;
        double density = 2 * root * gsl_ran_gamma_pdf(root * root, counts[model], 1);
        for (size_t k = 0; k < models; k++) {
            density *= k == model ? 1 : gsl_cdf_gamma_P(root * root, counts[k], 1);
        }
        sum += density * step;
    }
    return fmin(sum, 1);
}

Selection selection_by_random_effects(const double *log_evidence, size_t people, size_t models) {
    distribution_silence_gsl();
    double *counts = NEW_ARRAY(double, models);
    for (size_t k = 0; k < models; k++) {
        counts[k] = 1 + (double)people / (double)models;
    }
    double energy = -INFINITY;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        double before = energy;
        energy = update_counts(log_evidence, people, models, counts);
        if (fabs(energy - before) < AT_REST) {
            break;
        }
    }
    Selection selection = {NEW_ARRAY(SelectedModel, models),
                           1 / (1 + exp(energy - null_energy(log_evidence, people, models)))};
    for (size_t k = 0; k < models; k++) {
        double exceedance = exceedance_of(counts, models, k);
        selection.models[k] = (SelectedModel){counts[k] / (double)(people + models), exceedance,
                                              exceedance * (1 - selection.omnibus_risk) +
                                                  selection.omnibus_risk / (double)models};
    }
    free(counts);
    return selection;
}

void selection_free(Selection *selection) {
    free(selection->models);
    selection->models = NULL;
}
