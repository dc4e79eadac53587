/* The centres and the residual variance follow in closed form from the traits' relative covariance,
 * so GSL searches only for that, through its Cholesky factor (Pinheiro & Bates, 2000, chapter 2). A
 * variance of 0 is then an ordinary point. */
#include "analysis/curves/fitting/population.h"

#include <gsl/gsl_multimin.h>

enum { MOST_ITERATIONS = 200 };

/* ---- Three by three ---- */

Traits traits_times(const TraitMatrix *matrix, Traits traits) {
    Traits product = {0};
    for (size_t i = 0; i < TRAIT_COUNT; i++) {
        for (size_t k = 0; k < TRAIT_COUNT; k++) {
            product.of[i] += matrix->of[i][k] * traits.of[k];
        }
    }
    return product;
}

double traits_dot(Traits first, Traits second) {
    return first.of[0] * second.of[0] + first.of[1] * second.of[1] + first.of[2] * second.of[2];
}

static Traits plus(Traits first, double factor, Traits second) {
    for (size_t i = 0; i < TRAIT_COUNT; i++) {
        first.of[i] += factor * second.of[i];
    }
    return first;
}

static TraitMatrix product(TraitMatrix first, TraitMatrix second) {
    TraitMatrix result;
    for (size_t i = 0; i < TRAIT_COUNT; i++) {
        for (size_t j = 0; j < TRAIT_COUNT; j++) {
            result.of[i][j] = first.of[i][0] * second.of[0][j] + first.of[i][1] * second.of[1][j] +
                              first.of[i][2] * second.of[2][j];
        }
    }
    return result;
}

/* Returns the determinant. */
static double invert(TraitMatrix *matrix) {
    TraitMatrix m = *matrix;
    double determinant = 0;
    for (size_t i = 0; i < TRAIT_COUNT; i++) {
        for (size_t j = 0; j < TRAIT_COUNT; j++) {
            size_t i1 = (i + 1) % 3, i2 = (i + 2) % 3, j1 = (j + 1) % 3, j2 = (j + 2) % 3;
            matrix->of[j][i] = m.of[i1][j1] * m.of[i2][j2] - m.of[i1][j2] * m.of[i2][j1];
        }
        determinant += m.of[i][0] * matrix->of[0][i];
    }
    for (size_t i = 0; i < TRAIT_COUNT; i++) {
        for (size_t j = 0; j < TRAIT_COUNT; j++) {
            matrix->of[i][j] /= determinant;
        }
    }
    return determinant;
}

/* ---- The likelihood ---- */

typedef struct {
    Population *population;
    double scale; /* of the root, to make it relative: 1 over the residual SD at the start */
    bool regular;
} Likelihood;

/* With information A and covariance P, the precision is (I + AP)^-1 A. Returns the squares that are
 * left about the member's present traits. */
static double integrate_out(const Population *population, Member *member) {
    TraitMatrix shrinkage = product(member->information, population->covariance);
    for (size_t i = 0; i < TRAIT_COUNT; i++) {
        shrinkage.of[i][i] += 1;
    }
    member->log_determinant = log(invert(&shrinkage));
    member->precision = product(shrinkage, member->information);
    member->score = traits_times(&shrinkage, member->pull);
    return member->squares -
           traits_dot(member->pull, traits_times(&population->covariance, member->score));
}

/* Generalised least squares, in each condition apart. */
static bool find_centres(Population *population) {
    for (size_t c = 0; c < population->condition_count; c++) {
        population->centres[c] = (Traits){0};
        population->centre_covariances[c] = (TraitMatrix){
            .of[TRAIT_ASYMPTOTE][TRAIT_ASYMPTOTE] = population->trait_count < TRAIT_COUNT};
    }
    for (const Member *member = population->members;
         member < population->members + population->member_count; member++) {
        Traits *sum = &population->centres[member->condition];
        *sum =
            plus(plus(*sum, 1, member->score), 1, traits_times(&member->precision, member->traits));
        for (size_t i = 0; i < TRAIT_COUNT; i++) {
            for (size_t j = 0; j < TRAIT_COUNT; j++) {
                population->centre_covariances[member->condition].of[i][j] +=
                    member->precision.of[i][j];
            }
        }
    }
    bool regular = true;
    for (size_t c = 0; c < population->condition_count; c++) {
        regular &= invert(&population->centre_covariances[c]) > 0;
        population->centres[c] =
            traits_times(&population->centre_covariances[c], population->centres[c]);
    }
    return regular;
}

static void set_root(const Likelihood *likelihood, const gsl_vector *position) {
    Population *population = likelihood->population;
    TraitMatrix root = {0}, transposed = {0};
    for (size_t i = 0, at = 0; i < population->trait_count; i++) {
        for (size_t j = 0; j <= i; j++) {
            root.of[i][j] = transposed.of[j][i] =
                likelihood->scale * gsl_vector_get(position, at++);
        }
    }
    population->root = root;
    population->covariance = product(root, transposed);
}

static void find_gradient(const Likelihood *likelihood, gsl_vector *gradient) {
    const Population *population = likelihood->population;
    TraitMatrix by_covariance = {0};
    for (const Member *member = population->members;
         member < population->members + population->member_count; member++) {
        for (size_t i = 0; i < TRAIT_COUNT; i++) {
            for (size_t j = 0; j < TRAIT_COUNT; j++) {
                by_covariance.of[i][j] += member->precision.of[i][j] - member->score.of[i] *
                                                                           member->score.of[j] /
                                                                           population->variance;
            }
        }
    }
    TraitMatrix by_root = product(by_covariance, population->root);
    for (size_t i = 0, at = 0; i < population->trait_count; i++) {
        for (size_t j = 0; j <= i; j++) {
            gsl_vector_set(gradient, at++,
                           likelihood->regular ? 2 * likelihood->scale * by_root.of[i][j] : 0);
        }
    }
}

/* -2 log likelihood, less a constant. */
static double misfit_at(const gsl_vector *position, void *context) {
    Likelihood *likelihood = context;
    Population *population = likelihood->population;
    set_root(likelihood, position);
    double squares = 0, count = 0, log_determinant = 0;
    for (size_t m = 0; m < population->member_count; m++) {
        squares += integrate_out(population, &population->members[m]);
    }
    likelihood->regular = find_centres(population);
    for (Member *member = population->members;
         member < population->members + population->member_count; member++) {
        Traits shift = plus(population->centres[member->condition], -1, member->traits);
        Traits before = member->score;
        member->score = plus(before, -1, traits_times(&member->precision, shift));
        squares -= traits_dot(shift, plus(before, 1, member->score));
        count += member->count;
        log_determinant += member->log_determinant;
    }
    population->variance = population->unit_variance ? 1 : squares / count;
    double misfit =
        log_determinant + (population->unit_variance ? squares : count * log(population->variance));
    likelihood->regular &= isfinite(misfit);
    return likelihood->regular ? misfit : 1e100;
}

static void misfit_and_gradient_at(const gsl_vector *position, void *context, double *misfit,
                                   gsl_vector *gradient) {
    *misfit = misfit_at(position, context);
    find_gradient(context, gradient);
}

static void gradient_at(const gsl_vector *position, void *context, gsl_vector *gradient) {
    double misfit = 0;
    misfit_and_gradient_at(position, context, &misfit, gradient);
}

/* A zero on the root's diagonal has no gradient, so the search starts a little way off it. */
bool population_fit(Population *population) {
    Likelihood likelihood = {.population = population, .scale = 1 / sqrt(population->variance)};
    size_t size = population->trait_count * (population->trait_count + 1) / 2;
    gsl_vector *start = gsl_vector_alloc(size);
    for (size_t i = 0, at = 0; i < population->trait_count; i++) {
        for (size_t j = 0; j <= i; j++) {
            double entry = population->root.of[i][j];
            gsl_vector_set(start, at++, i == j ? copysign(fmax(fabs(entry), 1e-3), entry) : entry);
        }
    }
    gsl_multimin_function_fdf function = {misfit_at, gradient_at, misfit_and_gradient_at, size,
                                          &likelihood};
    gsl_multimin_fdfminimizer *search =
        gsl_multimin_fdfminimizer_alloc(gsl_multimin_fdfminimizer_vector_bfgs2, size);
    gsl_multimin_fdfminimizer_set(search, &function, start, 0.01, 0.1);
    for (int i = 0;
         i < MOST_ITERATIONS && gsl_multimin_test_gradient(search->gradient, 1e-4) == GSL_CONTINUE;
         i++) {
        if (gsl_multimin_fdfminimizer_iterate(search) != GSL_SUCCESS) {
            break;
        }
    }
    misfit_at(search->x, &likelihood);
    for (size_t i = 0; i < TRAIT_COUNT; i++) {
        for (size_t j = 0; j <= i; j++) {
            population->root.of[i][j] *= sqrt(population->variance);
        }
    }
    gsl_multimin_fdfminimizer_free(search);
    gsl_vector_free(start);
    return likelihood.regular;
}
