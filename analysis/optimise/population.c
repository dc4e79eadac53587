/* Expectation propagation (Minka, 2001) in place of plain EM, which crawls when a spread is small.
 *
 * Each person's likelihood is replaced by the normal one that gives their posterior the right mean
 * and covariance. With those the marginal likelihood has a closed form, and is maximised outright.
 * Then the people are fitted afresh, and so on. The exact marginal's gradient depends on a
 * posterior only through those two moments, so where this comes to rest is the exact peak. The
 * moments come first from Laplace's approximation, and then from importance sampling.
 *
 * A person's values are worked with as scores: distances from the means, in spreads. */
#include "analysis/optimise/population.h"

#include "analysis/optimise/climb.h"
#include "analysis/optimise/matrix.h"
#include "analysis/replay/jobs.h"
#include "analysis/stats/distribution.h"

#include <string.h>

enum {
    LAPLACE_ROUNDS = 4,
    MOST_ROUNDS = 30,
    SETTLING_ROUNDS = 8, /* after so many, steps are halved, lest they swing */
    DRAWS = 400,
    ROUGH_DRAWS_EACH = 24, /* each draw is then a replay */
};

static const double AT_REST = 0.004, ROUGH_AT_REST = 0.03; /* a change, on the scales */
static const double FIRST_SPREAD = 0.7, MOST_SPREAD = 10, MOST_SCORE = 12, NUDGE = 1e-4;

/* ---- A member's posterior, in scores ---- */

typedef struct {
    Point mean;
    double *covariance;
    double log_determinant; /* of the covariance */
} Posterior;

static Point values_at(const Population *population, const Point *scores) {
    Point point = population->common;
    for (size_t i = 0; i < population->count; i++) {
        double spread = population->hyper.at[population->count + i];
        point.at[population->varying[i].unknown] = parameter_from_scale(
            population->varying[i].parameter, population->hyper.at[i] + spread * scores->at[i]);
    }
    return point;
}

Point population_centre(const Population *population) {
    return values_at(population, &(Point){0});
}

/* `pull` gets the slope of the approximate likelihood at the means, by the means. */
static Posterior posterior_under(const Member *member, const Point *hyper, size_t n, Point *pull) {
    const double *spreads = &hyper->at[n];
    Posterior posterior = {.covariance = NEW_ARRAY(double, n *n)};
    Point scaled;
    matrix_times(member->precision, hyper->at, n, pull->at);
    for (size_t i = 0; i < n; i++) {
        pull->at[i] = member->shift[i] - pull->at[i];
        scaled.at[i] = pull->at[i] * spreads[i];
        for (size_t j = 0; j < n; j++) {
            posterior.covariance[i * n + j] =
                (i == j) + spreads[i] * member->precision[i * n + j] * spreads[j];
        }
    }
    posterior.log_determinant =
        matrix_change_eigenvalues(posterior.covariance, n, eigenvalue_inverse);
    matrix_times(posterior.covariance, scaled.at, n, posterior.mean.at);
    return posterior;
}

/* A posterior is taken to be no wider than the population. */
static double at_least_one(double eigenvalue) {
    return fmax(eigenvalue, 1);
}

static void match_posterior(const Population *population, Member *member, const Point *mean,
                            double *precision) {
    size_t n = population->count;
    const double *spreads = &population->hyper.at[n];
    Point scaled;
    matrix_change_eigenvalues(precision, n, at_least_one);
    matrix_times(precision, mean->at, n, scaled.at);
    for (size_t cell = 0; cell < n * n; cell++) {
        member->precision[cell] =
            (precision[cell] - (cell / n == cell % n)) / (spreads[cell / n] * spreads[cell % n]);
    }
    matrix_times(member->precision, population->hyper.at, n, member->shift);
    for (size_t i = 0; i < n; i++) {
        member->shift[i] += scaled.at[i] / spreads[i];
    }
}

typedef struct {
    const Population *population;
    const Member *member;
} Pairing;

static double log_posterior(void *context, const Point *scores, Wanted wanted) {
    const Pairing *pairing = context;
    const Population *population = pairing->population;
    size_t n = population->count;
    Point values = values_at(population, scores);
    Point gradient = {0};
    double height = surface_height(&pairing->member->surface, &values,
                                   (Wanted){.gradient = wanted.gradient ? gradient.at : NULL});
    for (size_t i = 0; wanted.gradient && i < n; i++) {
        Varying varying = population->varying[i];
        wanted.gradient[i] = gradient.at[varying.unknown] * population->hyper.at[n + i] *
                                 parameter_stretch(varying.parameter, values.at[varying.unknown]) -
                             scores->at[i];
    }
    return height - vector_dot(scores->at, scores->at, n) / 2;
}

static void approximate_by_laplace(const Population *population, Member *member) {
    size_t n = population->count;
    Pairing pairing = {population, member};
    Surface surface = {.count = n, .people = 1, .evaluate = log_posterior, .context = &pairing};
    Point pull;
    Posterior before = posterior_under(member, &population->hyper, n, &pull);
    Point mode = before.mean;
    for (size_t i = 0; i < n; i++) {
        surface.ranges[i] = (Range){-MOST_SCORE, MOST_SCORE, 0, 1};
        mode.at[i] = fmin(fmax(mode.at[i], -MOST_SCORE), MOST_SCORE);
    }
    climb(&surface, &mode);
    Point here = {0};
    log_posterior(&pairing, &mode, (Wanted){.gradient = here.at});
    double *precision = before.covariance;
    for (size_t i = 0; i < n; i++) {
        Point near = mode;
        near.at[i] += NUDGE;
        log_posterior(&pairing, &near, (Wanted){.gradient = &precision[i * n]});
        for (size_t j = 0; j < n; j++) {
            precision[i * n + j] = (here.at[j] - precision[i * n + j]) / NUDGE;
        }
    }
    match_posterior(population, member, &mode, precision);
    free(precision);
}

/* Rows of normal numbers whose means are exactly 0 and whose covariance is exactly the identity.
 * A posterior that is normal then gets its moments without any noise. */
static double *standard_draws(uint64_t seed, size_t draws, size_t n) {
    Random random = random_from_seed(seed);
    double *rows = NEW_ARRAY(double, draws *n);
    double *whitening = NEW_ARRAY(double, n *n);
    for (size_t cell = 0; cell < draws * n; cell++) {
        rows[cell] = cell / n % 2 ? -rows[cell - n] : random_normal(&random);
    }
    for (size_t cell = 0; cell < draws * n; cell++) {
        for (size_t j = 0; j < n; j++) {
            whitening[cell % n * n + j] += rows[cell] * rows[cell / n * n + j] / (double)draws;
        }
    }
    matrix_change_eigenvalues(whitening, n, eigenvalue_inverse_root);
    for (size_t draw = 0; draw < draws; draw++) {
        Point row;
        matrix_times(whitening, &rows[draw * n], n, row.at);
        memcpy(&rows[draw * n], row.at, n * sizeof *rows);
    }
    free(whitening);
    return rows;
}

/* Turns logarithms into weights that sum to 1, and returns the logarithm of their mean. While a few
 * draws would carry all the weight, the weights are flattened, and the next round goes on. */
static double weigh_draws(double *weights, size_t draws) {
    double highest = -INFINITY;
    for (size_t i = 0; i < draws; i++) {
        highest = fmax(highest, weights[i]);
    }
    double sum = 0;
    for (size_t i = 0; i < draws; i++) {
        weights[i] = isfinite(highest) ? exp(fmax(weights[i] - highest, -700)) : 1;
        sum += weights[i];
    }
    double log_mean = highest + log(sum / (double)draws);
    while (sum * sum < vector_dot(weights, weights, draws) * (double)draws / 5) {
        sum = 0;
        for (size_t i = 0; i < draws; i++) {
            sum += weights[i] = pow(weights[i], 0.8);
        }
    }
    for (size_t i = 0; i < draws; i++) {
        weights[i] /= sum;
    }
    return log_mean;
}

static void match_draws(const Population *population, Member *member, const double *rows,
                        const double *weights, size_t draws) {
    size_t n = population->count;
    Point mean = {0};
    double *matrix = NEW_ARRAY(double, n *n);
    for (size_t cell = 0; cell < draws * n; cell++) {
        mean.at[cell % n] += weights[cell / n] * rows[cell];
    }
    for (size_t cell = 0; cell < draws * n; cell++) {
        for (size_t j = 0; j < n; j++) {
            matrix[cell % n * n + j] += weights[cell / n] * (rows[cell] - mean.at[cell % n]) *
                                        (rows[cell / n * n + j] - mean.at[j]);
        }
    }
    matrix_change_eigenvalues(matrix, n, eigenvalue_inverse);
    match_posterior(population, member, &mean, matrix);
    free(matrix);
}

static void approximate_by_sampling(const Population *population, Member *member) {
    size_t n = population->count;
    size_t draws = population->by_gradients ? DRAWS + 20 * n : ROUGH_DRAWS_EACH * (n + 1);
    Pairing pairing = {population, member};
    Point pull;
    Posterior proposal = posterior_under(member, &population->hyper, n, &pull);
    matrix_change_eigenvalues(proposal.covariance, n, eigenvalue_root);
    double *rows = standard_draws(member->seed, draws, n);
    double *weights = NEW_ARRAY(double, draws);
    for (size_t draw = 0; draw < draws; draw++) {
        double *row = &rows[draw * n];
        double log_density = -(vector_dot(row, row, n) + proposal.log_determinant) / 2;
        Point scores;
        matrix_times(proposal.covariance, row, n, scores.at);
        for (size_t i = 0; i < n; i++) {
            row[i] = scores.at[i] += proposal.mean.at[i];
        }
        weights[draw] = log_posterior(&pairing, &scores, (Wanted){0}) - log_density;
    }
    member->log_evidence = weigh_draws(weights, draws);
    match_draws(population, member, rows, weights, draws);
    free(weights);
    free(rows);
    free(proposal.covariance);
}

typedef struct {
    Cohort *cohort;
    void (*approximate)(const Population *population, Member *member);
} Round;

static bool approximate_member(const void *context, size_t index, void *job, Error *error) {
    const Round *round = context;
    Member *member = &round->cohort->members[index];
    size_t n = round->cohort->population->count;
    (void)job;
    (void)error;
    if (!member->shift) {
        member->shift = NEW_ARRAY(double, (n + 1) * n);
        member->precision = member->shift + n;
    }
    round->approximate(round->cohort->population, member);
    return true;
}

static void approximate_all(Cohort *cohort, void (*approximate)(const Population *, Member *)) {
    Round round = {cohort, approximate};
    jobs_run(&(Jobs){.count = cohort->count,
                     .threads = cohort->threads,
                     .context = &round,
                     .work = approximate_member},
             &(Error){0});
}

void member_free(Member *member) {
    free(member->shift);
    member->shift = member->precision = NULL;
}

/* ---- The population ---- */

/* Up to a constant. `gradient` may be null. */
static double log_marginal(const Member *member, const Point *hyper, size_t n, double *gradient) {
    const double *spreads = &hyper->at[n];
    Point pull;
    Point offsets;
    Posterior posterior = posterior_under(member, hyper, n, &pull);
    for (size_t i = 0; i < n; i++) {
        offsets.at[i] = spreads[i] * posterior.mean.at[i];
    }
    for (size_t i = 0; gradient && i < n; i++) {
        gradient[i] = pull.at[i] - vector_dot(&member->precision[i * n], offsets.at, n);
        gradient[n + i] = posterior.mean.at[i] * gradient[i];
        for (size_t j = 0; j < n; j++) {
            gradient[n + i] -=
                posterior.covariance[i * n + j] * spreads[j] * member->precision[j * n + i];
        }
    }
    free(posterior.covariance);
    return (vector_dot(member->shift, hyper->at, n) + vector_dot(pull.at, hyper->at, n) +
            vector_dot(pull.at, offsets.at, n) + posterior.log_determinant) /
           2;
}

static double sum_marginals(void *context, const Point *hyper, Wanted wanted) {
    const Cohort *cohort = context;
    size_t n = cohort->population->count;
    double sum = 0;
    for (size_t person = 0; person < cohort->count; person++) {
        Point gradient = {0};
        double term = log_marginal(&cohort->members[person], hyper, n,
                                   wanted.gradient || wanted.term_gradients ? gradient.at : NULL);
        wanted_add_term(wanted, person, term, gradient.at, 2 * n);
        sum += term;
    }
    return sum;
}

Surface cohort_surface(Cohort *cohort) {
    size_t n = cohort->population->count;
    Surface surface = {
        .count = 2 * n, .people = cohort->count, .evaluate = sum_marginals, .context = cohort};
    for (size_t i = 0; i < n; i++) {
        const Parameter *parameter = cohort->population->varying[i].parameter;
        double low = parameter_to_scale(parameter, parameter->minimum);
        double high = parameter_to_scale(parameter, parameter->maximum);
        double unit = parameter_scale_unit(parameter);
        /* So wide a unit makes the working scale as good as straight. */
        surface.ranges[i] =
            (Range){low, high, parameter_to_scale(parameter, parameter->initial), 30 * unit};
        surface.ranges[n + i] = (Range){LEAST_SPREAD * unit, MOST_SPREAD * unit, 0, unit};
    }
    return surface;
}

/* The members' approximations hold only near where they were made, so a step is kept short.
 * Returns the largest change. */
static double step_population(Cohort *cohort, double share) {
    Population *population = cohort->population;
    size_t n = population->count;
    Surface surface = cohort_surface(cohort);
    Point next = population->hyper;
    for (size_t i = 0; i < 2 * n; i++) {
        double unit = parameter_scale_unit(population->varying[i < n ? i : i - n].parameter);
        double reach = i < n ? unit : next.at[i] / 2 + unit / 5;
        surface.ranges[i].low = fmax(surface.ranges[i].low, next.at[i] - reach);
        surface.ranges[i].high = fmin(surface.ranges[i].high, next.at[i] + reach);
    }
    climb(&surface, &next);
    double largest = 0;
    for (size_t i = 0; i < 2 * n; i++) {
        double change = next.at[i] - population->hyper.at[i];
        double unit = parameter_scale_unit(population->varying[i < n ? i : i - n].parameter);
        largest = fmax(largest, fabs(change) / fmax(unit, next.at[i < n ? n + i : i]));
        population->hyper.at[i] = share == 1 ? next.at[i] : next.at[i] - (1 - share) * change;
    }
    return largest;
}

void cohort_judge(Cohort *cohort) {
    bool by_gradients = cohort->population->by_gradients;
    for (int round = 0; round < (by_gradients ? 3 : 4); round++) {
        approximate_all(cohort, by_gradients && round == 0 ? approximate_by_laplace
                                                           : approximate_by_sampling);
    }
}

bool cohort_fit(Cohort *cohort) {
    bool by_gradients = cohort->population->by_gradients;
    for (int round = 0; round < LAPLACE_ROUNDS; round++) {
        approximate_all(cohort, by_gradients ? approximate_by_laplace : approximate_by_sampling);
        step_population(cohort, by_gradients || round > 1);
    }
    bool at_rest = false;
    for (int round = 0; !at_rest && round < (by_gradients ? MOST_ROUNDS : MOST_ROUNDS / 3);
         round++) {
        approximate_all(cohort, approximate_by_sampling);
        at_rest = step_population(cohort, round < SETTLING_ROUNDS ? 1 : 0.5) <
                  (by_gradients ? AT_REST : ROUGH_AT_REST);
    }
    approximate_all(cohort, approximate_by_sampling);
    Surface surface = cohort_surface(cohort);
    Point peak = cohort->population->hyper;
    climb(&surface, &peak);
    cohort->population->hyper = at_rest ? peak : cohort->population->hyper;
    return at_rest;
}

Population population_about(const Surface *surface, const Parameter *const *parameters,
                            const Point *centre) {
    Population population = {.common = *centre, .by_gradients = true};
    for (size_t i = 0; i < surface->count; i++) {
        if (surface->kinds[i] == UNKNOWN_SMOOTH || surface->kinds[i] == UNKNOWN_ROUGH) {
            population.varying[population.count++] = (Varying){i, parameters[i]};
            population.by_gradients &= surface->kinds[i] == UNKNOWN_SMOOTH;
        }
    }
    for (size_t i = 0; i < population.count; i++) {
        Varying varying = population.varying[i];
        double unit = parameter_scale_unit(varying.parameter);
        double usual = parameter_to_scale(
            varying.parameter, parameter_inside(varying.parameter, varying.parameter->initial));
        double mean = parameter_to_scale(varying.parameter, centre->at[varying.unknown]);
        bool on_bound = centre->at[varying.unknown] <= varying.parameter->minimum ||
                        centre->at[varying.unknown] >= varying.parameter->maximum;
        population.hyper.at[i] =
            on_bound ? fmin(fmax(mean, usual - 3 * unit), usual + 3 * unit) : mean;
        population.hyper.at[population.count + i] = FIRST_SPREAD * unit;
    }
    return population;
}

/* ---- A member's own values ---- */

/* Doubt about the spreads enters as a mixture of three: the ends of their intervals, and the peak.
 * Doubt about a mean enters as far as the member is shrunk towards it. */
static void add_to_variances(const Population *population, const Member *member,
                             const Uncertainty *uncertainty, const Point *spreads_from,
                             const Point *estimates, double weight, Point *variances) {
    size_t n = population->count;
    Point hyper = population->hyper;
    for (size_t i = n; i < 2 * n; i++) {
        hyper.at[i] = isnan(spreads_from->at[i]) ? hyper.at[i] : spreads_from->at[i];
    }
    Point pull;
    Posterior posterior = posterior_under(member, &hyper, n, &pull);
    for (size_t i = 0; i < n; i++) {
        double kept = posterior.covariance[i * n + i];
        double width = uncertainty->high.at[i] - uncertainty->low.at[i];
        double mean_error = isnan(width) ? 0 : kept * width / (2 * normal_critical());
        double offset = hyper.at[i] + hyper.at[n + i] * posterior.mean.at[i] - estimates->at[i];
        variances->at[i] += weight * (kept * hyper.at[n + i] * hyper.at[n + i] +
                                      mean_error * mean_error + offset * offset);
    }
    free(posterior.covariance);
}

Point member_values(const Population *population, const Member *member,
                    const Uncertainty *uncertainty, Point *low, Point *high) {
    size_t n = population->count;
    Point pull;
    Posterior posterior = posterior_under(member, &population->hyper, n, &pull);
    free(posterior.covariance);
    if (uncertainty) {
        Point estimates;
        Point variances = {0};
        for (size_t i = 0; i < n; i++) {
            estimates.at[i] =
                population->hyper.at[i] + population->hyper.at[n + i] * posterior.mean.at[i];
        }
        const Point *spreads[] = {&uncertainty->low, &population->hyper, &uncertainty->high};
        for (int k = 0; k < 3; k++) {
            add_to_variances(population, member, uncertainty, spreads[k], &estimates,
                             k == 1 ? 0.75 : 0.125, &variances);
        }
        for (size_t i = 0; i < n; i++) {
            Varying varying = population->varying[i];
            double half = normal_critical() * sqrt(variances.at[i]);
            low->at[varying.unknown] =
                parameter_from_scale(varying.parameter, estimates.at[i] - half);
            high->at[varying.unknown] =
                parameter_from_scale(varying.parameter, estimates.at[i] + half);
        }
    }
    return values_at(population, &posterior.mean);
}
