/* What a fit leaves unexplained: runs of residuals, a spread that follows the curve, and a sudden
 * change. Residuals lie at right angles to all that the parameters could have explained, the
 * tangent space, and each test allows for that. */
#include "analysis/curves/fitting/series.h"

#include "analysis/stats/correlation.h"

#include <gsl/gsl_cblas.h>

enum {
    FEWEST_EXAMINED = 10, /* levels */
    MOST_BASIS = MOST_DIRECTIONS + 2,
    MOST_CHANGES_TESTED = 60,
    RUN_PARAMETERS = 2, /* what the search for a change takes from runs, counted in parameters */
    SIMULATIONS = 999,
    ENOUGH_EXCEEDING = 25, /* simulation stops there (Besag & Clifford, 1991) */
};

/* Autocorrelation is allowed for once it is this many standard errors above chance. A stricter
 * test would miss most of it in a short series. */
static const double SERIAL_Z = 1.3, MOST_SERIAL = 0.9;

/* Every vector has a number for each level, in standard deviations of that level. */
typedef struct {
    const Levels *levels;
    int n;
    double *values, *scales, *residuals;
    double *basis[MOST_BASIS]; /* orthonormal */
    size_t rank;
    Arena arena;
} Tangent;

static double *new_vector(Tangent *tangent) {
    return ARENA_ARRAY(&tangent->arena, double, (size_t)tangent->n);
}

/* Leaves what is at right angles to the space, at unit length. False if next to nothing is. */
static bool normalise_outside(const Tangent *tangent, double *vector) {
    double before = sqrt(cblas_ddot(tangent->n, vector, 1, vector, 1));
    for (size_t k = 0; k < tangent->rank; k++) {
        cblas_daxpy(tangent->n, -cblas_ddot(tangent->n, vector, 1, tangent->basis[k], 1),
                    tangent->basis[k], 1, vector, 1);
    }
    double length = sqrt(cblas_ddot(tangent->n, vector, 1, vector, 1));
    bool remains = length > 1e-6 * before;
    cblas_dscal(tangent->n, remains ? 1 / length : 0, vector, 1);
    return remains;
}

static void widen(Tangent *tangent, double *vector) {
    if (normalise_outside(tangent, vector)) {
        tangent->basis[tangent->rank++] = vector;
    }
}

/* A proportion's curve may touch 0 or 1, where one level would outweigh all others. */
static Tangent residuals_of(const PointSeries *series, CurveForm form) {
    const Levels *levels = &series->levels;
    const Curve *curve = &series->solutions[form].curve;
    Tangent tangent = {.levels = levels, .n = (int)levels->count};
    tangent.values = new_vector(&tangent);
    tangent.scales = new_vector(&tangent);
    tangent.residuals = new_vector(&tangent);
    for (size_t i = 0; i < levels->count; i++) {
        double value = tangent.values[i] =
            noise_confine(levels->noise, curve_value(curve, levels->x[i]) / levels->unit);
        double moderate = levels->noise == NOISE_BINOMIAL ? fmax(0.02, fmin(0.98, value)) : value;
        tangent.scales[i] = sqrt(levels->weight[i] * noise_information(levels->noise, moderate));
        tangent.residuals[i] =
            (levels->y[i] - noise_scale(levels->noise, value)) *
            (levels->noise == NOISE_LOGNORMAL ? sqrt(levels->weight[i]) : tangent.scales[i]);
    }
    return tangent;
}

static Tangent tangent_of(const PointSeries *series, CurveForm form) {
    const Levels *levels = &series->levels;
    Tangent tangent = residuals_of(series, form);
    Linearisation linear = precision_linearise(series, &series->solutions[form].curve);
    for (size_t k = 0; k < linear.count; k++) {
        double *column = new_vector(&tangent);
        for (size_t i = 0; i < levels->count; i++) {
            column[i] = tangent.scales[i] * linear.slopes[i][k];
        }
        widen(&tangent, column);
    }
    free(linear.slopes);
    free(linear.information);
    return tangent;
}

/* ---- Runs and spread ---- */

/* Each fitted parameter takes about 1 / n from the correlation of neighbours, and more if there is
 * some. Returns 0 unless it stands out by so many standard errors. */
static double find_serial(const double *residuals, int count, size_t fitted, double least_z) {
    double n = count, taken = (double)fitted * 0.85;
    double squares = cblas_ddot(count, residuals, 1, residuals, 1);
    double excess = cblas_ddot(count - 1, residuals, 1, residuals + 1, 1) / squares + taken / n;
    return count >= FEWEST_EXAMINED && excess * sqrt(n + 6) > least_z
               ? fmin(MOST_SERIAL, excess * n / fmax(1, n - taken - 2))
               : 0;
}

double residuals_inflation(double serial) {
    return (1 + serial) / (1 - serial);
}

/* The correlation of the residuals' size with the curve's value, after Glejser (1969). */
static double find_spread_z(const PointSeries *series, const Tangent *tangent) {
    const Levels *levels = &series->levels;
    double *sizes = NEW_ARRAY(double, series->n), *values = NEW_ARRAY(double, series->n);
    size_t count = 0;
    for (size_t i = 0, level = 0; i < series->n; i++) {
        level += series->points[i].x != levels->x[level];
        double freedom = 1;
        for (size_t k = 0; k < tangent->rank; k++) {
            freedom -= tangent->basis[k][level] * tangent->basis[k][level] / levels->weight[level];
        }
        values[count] = noise_scale(levels->noise, tangent->values[level]);
        sizes[count] =
            fabs(noise_scale(levels->noise, series->points[i].y / levels->unit) - values[count]) /
            sqrt(fabs(freedom));
        count += freedom > 0.02;
    }
    Correlation r = correlation_pearson(values, sizes, count);
    free(sizes);
    free(values);
    return r.defined && count >= FEWEST_EXAMINED ? r.r * sqrt((double)count - 1) : 0;
}

void residuals_examine(const PointSeries *series, CurveForm form, CurveSet *set) {
    if (series->n < FEWEST_EXAMINED || series_is_exact(series, form)) {
        return;
    }
    Tangent tangent = tangent_of(series, form);
    set->serial =
        find_serial(tangent.residuals, tangent.n, series_free_count(series, form), SERIAL_Z);
    set->spread_z = series->levels.noise == NOISE_BINOMIAL ? 0 : find_spread_z(series, &tangent);
    arena_free(&tangent.arena);
}

/* ---- A change point ----
 *
 * Any misfit makes a change point look good, and its place is sought among many, so no table gives
 * its null distribution. The statistic is the largest share of the residuals that a step or a
 * fresh start at any place explains, and it is simulated under the smooth curve. */

/* Both lie outside the tangent space and at right angles, with a length of 1 or else 0. */
typedef struct {
    double *step, *restart;
} Change;

typedef struct {
    Tangent tangent;
    Change changes[MOST_CHANGES_TESTED];
    size_t change_count;
} ChangeTest;

/* The other simple form joins the space, lest the wrong smooth form pass for a change. */
static void add_rival_forms(const PointSeries *series, Tangent *tangent) {
    for (CurveForm form = 0; form < FORM_APEX; form++) {
        double *column = new_vector(tangent);
        for (int i = 0; series->solutions[form].end != ENDED_NOWHERE && i < tangent->n; i++) {
            column[i] = tangent->scales[i] *
                        (curve_value(&series->solutions[form].curve, series->levels.x[i]) /
                         series->levels.unit);
        }
        widen(tangent, column);
    }
}

/* A fresh start is stood for by a curve that fades by 8 e-folds over the length of the series. */
static void add_changes(ChangeTest *test, bool with_restarts) {
    Tangent *tangent = &test->tangent;
    size_t indices[MOST_CHANGES_TESTED], n = tangent->levels->count;
    test->change_count = search_change_levels(tangent->levels, MOST_CHANGES_TESTED, indices);
    for (size_t c = 0; c < test->change_count; c++) {
        Change change = test->changes[c] = (Change){new_vector(tangent), new_vector(tangent)};
        for (size_t i = indices[c]; i < n; i++) {
            change.step[i] = tangent->scales[i];
            change.restart[i] = with_restarts * tangent->scales[i] *
                                exp(-8.0 * (double)(i - indices[c]) / (double)n);
        }
        normalise_outside(tangent, change.step);
        cblas_daxpy(tangent->n, -cblas_ddot(tangent->n, change.restart, 1, change.step, 1),
                    change.step, 1, change.restart, 1);
        normalise_outside(tangent, change.restart);
    }
}

/* Projects the residuals in place, and returns the share of them that the best change explains. A
 * fresh start, which has two parts, is handicapped. */
static double strongest_change(const ChangeTest *test, double *residuals) {
    double highest = 0;
    normalise_outside(&test->tangent, residuals);
    for (const Change *change = test->changes; change < test->changes + test->change_count;
         change++) {
        double step = cblas_ddot(test->tangent.n, residuals, 1, change->step, 1);
        double restart = cblas_ddot(test->tangent.n, residuals, 1, change->restart, 1);
        highest = fmax(highest, fmax(step * step, 0.85 * (step * step + restart * restart)));
    }
    return highest;
}

/* Few counted trials are drawn as such; otherwise the residuals are, which keeps their skew. */
static void draw_noise(const PointSeries *series, const Tangent *tangent, const double *residuals,
                       double serial, Random *random, double *noise) {
    for (int i = 0; i < tangent->n; i++) {
        double trials = series->levels.weight[i], right = 0;
        if (series->counted && trials <= 50 && serial < 0.25) {
            for (int t = 0; t < (int)trials; t++) {
                right += random_unit(random) < tangent->values[i];
            }
            noise[i] = (right / trials - tangent->values[i]) * tangent->scales[i];
        } else {
            double fresh = residuals[bootstrap_pick(random, (size_t)tangent->n)];
            noise[i] = i ? serial * noise[i - 1] + sqrt(1 - serial * serial) * fresh : fresh;
        }
    }
}

/* The noise is judged from the best fit with a change point, lest a real change pass for runs of
 * residuals. That fit has also taken up the longest run of the noise itself, which is put back. */
static double simulate_p(const PointSeries *series, ChangeTest *test, CurveForm smooth) {
    Tangent *tangent = &test->tangent;
    CurveForm closest = smooth;
    for (CurveForm form = FORM_JUMP; form <= FORM_RESTART; form++) {
        const Solution *solution = &series->solutions[form];
        closest = solution->end != ENDED_NOWHERE &&
                          solution->deviance < series->solutions[closest].deviance
                      ? form
                      : closest;
    }
    Tangent left = residuals_of(series, closest);
    double *noise =
        arena_copy(&left.arena, tangent->residuals, (size_t)tangent->n * sizeof(double));
    double observed = strongest_change(test, noise);
    bool exact = series_is_exact(series, closest);
    double serial = exact ? 0
                          : find_serial(left.residuals, left.n,
                                        series_free_count(series, closest) + RUN_PARAMETERS, 0);
    Random random = random_from_seed(series->options->bootstrap.seed);
    int exceeding = 0, drawn = 0;
    for (; drawn < SIMULATIONS && exceeding < ENOUGH_EXCEEDING; drawn++) {
        draw_noise(series, tangent, exact ? tangent->residuals : left.residuals, serial, &random,
                   noise);
        exceeding += strongest_change(test, noise) >= observed;
    }
    arena_free(&left.arena);
    return drawn < SIMULATIONS ? (double)exceeding / drawn : (exceeding + 1.0) / (drawn + 1);
}

Quantity residuals_test_change_point(const PointSeries *series, CurveForm smooth) {
    if (series->levels.count < FEWEST_EXAMINED || series->solutions[smooth].end == ENDED_NOWHERE) {
        return quantity_undefined(series->constant ? "the values do not change with x"
                                                   : "the test needs ten distinct x");
    }
    if (series_is_exact(series, smooth)) {
        return quantity_of(1);
    }
    ChangeTest test = {.tangent = tangent_of(series, smooth)};
    add_rival_forms(series, &test.tangent);
    add_changes(&test, series->options->further_forms >> FORM_RESTART & 1);
    Quantity p = quantity_of(test.change_count ? simulate_p(series, &test, smooth) : 1);
    arena_free(&test.tangent.arena);
    return p;
}
