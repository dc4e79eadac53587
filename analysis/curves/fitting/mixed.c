/* Lindstrom & Bates's (1990) algorithm, by maximum likelihood: make each subject's curve linear
 * about its present traits, fit the linear mixed model that results, move the traits to what that
 * model predicts, and repeat. A round passes over the points once. */
#include "analysis/curves/fitting/population.h"

#include "analysis/curves/fitting/series.h"
#include "analysis/stats/distribution.h"
#include "analysis/stats/summary.h"
#include "base/array.h"

enum { MOST_ROUNDS = 200, MOST_PAIRED_CONDITIONS = 6 };

/* The rounds end when no trait moves by this much. */
static const double AT_REST = 1e-4;

/* On a scale of logarithms or log odds. */
static const double NEXT_TO_BOUND = 5.5, FAR = 27;

typedef struct {
    Levels levels;
    double *progress; /* x, or log x, scaled to run from 0 to 1 over the whole sample */
    double deviance;
    double damping; /* of its moves, which is raised while they swing to and fro */
    Traits last_move;
} Unit;

typedef struct {
    const MixedSample *sample;
    CurveNoise noise;
    Curve pooled; /* through all points; it gives the origin, the unit and the first traits */
    double span;  /* of x or log x */
    double held_asymptote; /* where it is no trait */
    Unit *units;
    Population population;
    Arena scratch;
} Mixture;

/* ---- Traits and curves ---- */

static double to_trait(CurveNoise noise, double value) {
    return noise == NOISE_NORMAL ? value
                                 : log(noise == NOISE_LOGNORMAL ? value : value / (1 - value));
}

static double from_trait(CurveNoise noise, double trait) {
    return noise == NOISE_NORMAL      ? trait
           : noise == NOISE_LOGNORMAL ? exp(trait)
                                      : 1 / (1 + exp(-trait));
}

static double slope_by_trait(CurveNoise noise, double value) {
    return noise == NOISE_NORMAL ? 1 : value * (noise == NOISE_LOGNORMAL ? 1 : 1 - value);
}

static bool has_asymptote(const Mixture *mixture) {
    return mixture->population.trait_count == TRAIT_COUNT;
}

static Curve curve_of(const Mixture *mixture, Traits traits) {
    Curve curve = mixture->pooled;
    curve.c = exp(traits.of[TRAIT_RATE]) / mixture->span;
    curve.level = from_trait(mixture->noise, traits.of[TRAIT_START]);
    curve.height = curve.level - (has_asymptote(mixture)
                                      ? from_trait(mixture->noise, traits.of[TRAIT_ASYMPTOTE])
                                      : mixture->held_asymptote);
    curve.peak = 0;
    return curve;
}

/* ---- Rounds ---- */

static void linearise(const Mixture *mixture, Unit *unit, Member *member) {
    CurveNoise noise = mixture->noise;
    const Levels *levels = &unit->levels;
    Curve curve = curve_of(mixture, member->traits);
    double rate = curve.c * mixture->span, asymptote = curve.level - curve.height;
    double by_start = slope_by_trait(noise, curve.level),
           by_asymptote = has_asymptote(mixture) ? slope_by_trait(noise, asymptote) : 0;
    *member = (Member){member->condition, member->traits, .squares = levels->scatter,
                       .count = member->count};
    unit->deviance = levels->scatter;
    for (size_t i = 0; i < levels->count; i++) {
        double g = exp(-rate * unit->progress[i]),
               value = noise_confine(noise, asymptote + curve.height * g);
        double slopes[] = {by_start * g, -curve.height * rate * unit->progress[i] * g,
                           by_asymptote * (1 - g)};
        double information = noise_information(noise, value), weight = levels->weight[i];
        Loss loss = noise_loss(noise, levels->y[i], value);
        unit->deviance += weight * loss.deviance;
        member->squares += weight * loss.gradient * loss.gradient / information;
        for (size_t k = 0; k < TRAIT_COUNT; k++) {
            member->pull.of[k] -= weight * loss.gradient * slopes[k];
            for (size_t m = 0; m < TRAIT_COUNT; m++) {
                member->information.of[k][m] += weight * information * slopes[k] * slopes[m];
            }
        }
    }
}

/* Returns how far the member is from where the linear model would have it. */
static double move_member(const Population *population, Unit *unit, Member *member) {
    Traits move = traits_times(&population->covariance, member->score);
    for (size_t k = 0; k < population->trait_count; k++) {
        move.of[k] += population->centres[member->condition].of[k] - member->traits.of[k];
    }
    double distance = sqrt(traits_dot(move, move));
    unit->damping =
        traits_dot(move, unit->last_move) < 0 ? 2 * unit->damping : fmax(1, unit->damping / 1.3);
    unit->last_move = move;
    for (size_t k = 0; k < population->trait_count; k++) {
        member->traits.of[k] += move.of[k] / fmax(unit->damping, 2 * distance);
    }
    return distance;
}

static bool has_run_off(const Mixture *mixture) {
    const Population *population = &mixture->population;
    bool far = false;
    for (size_t m = 0; m < population->member_count; m++) {
        const double *traits = population->members[m].traits.of;
        far |= !(fabs(traits[TRAIT_RATE]) < FAR && fabs(traits[TRAIT_ASYMPTOTE]) < 20 * FAR);
    }
    return far;
}

static void start_members(Mixture *mixture) {
    Population *population = &mixture->population;
    const Curve *pooled = &mixture->pooled;
    double start = pooled->level, asymptote = start - pooled->height;
    if (mixture->noise != NOISE_NORMAL) {
        double highest = mixture->noise == NOISE_BINOMIAL ? 0.95 : 3;
        start = fmin(highest, fmax(start, mixture->noise == NOISE_BINOMIAL ? 0.05 : 1e-6));
        asymptote = fmin(highest, fmax(asymptote, start / 10));
    }
    Traits traits = {{to_trait(mixture->noise, start),
                      log(fmin(fmax(pooled->c * mixture->span, 0.5), 100)),
                      has_asymptote(mixture) ? to_trait(mixture->noise, fmin(asymptote, 3)) : 0}};
    double squares = 0, count = 0;
    for (size_t m = 0; m < population->member_count; m++) {
        const MixedUnit *unit = &mixture->sample->units[m];
        population->members[m] = (Member){unit->condition, traits, .count = (double)unit->count};
        mixture->units[m].damping = 1;
        linearise(mixture, &mixture->units[m], &population->members[m]);
        squares += population->members[m].squares;
        count += (double)unit->count;
    }
    population->variance = population->unit_variance ? 1 : squares / count;
    population->root = (TraitMatrix){{{0.2}, {0, 0.3}, {0, 0, 0.2}}};
}

/* The bound, 0 or 1, that the members' asymptotes have on average passed or all but reached; else
 * NAN. */
static double bound_reached(const Mixture *mixture) {
    const Population *population = &mixture->population;
    double asymptote = 0, start = 0, count = (double)population->member_count;
    for (size_t m = 0; m < population->member_count; m++) {
        asymptote += population->members[m].traits.of[TRAIT_ASYMPTOTE] / count;
        start += population->members[m].traits.of[TRAIT_START] / count;
    }
    double lowest = mixture->noise == NOISE_NORMAL ? 0 : fmin(start, 0) - NEXT_TO_BOUND;
    return !has_asymptote(mixture)                                         ? NAN
           : asymptote < lowest                                            ? 0
           : mixture->noise == NOISE_BINOMIAL && asymptote > NEXT_TO_BOUND ? 1
                                                                           : NAN;
}

static bool run_rounds(Mixture *mixture) {
    Population *population = &mixture->population;
    start_members(mixture);
    for (int round = 0; round < MOST_ROUNDS && !has_run_off(mixture) && population_fit(population);
         round++) {
        double farthest = 0;
        for (size_t m = 0; m < population->member_count; m++) {
            farthest = fmax(farthest,
                            move_member(population, &mixture->units[m], &population->members[m]));
        }
        if (farthest < AT_REST * (round < MOST_ROUNDS / 4 ? 1 : 100)) {
            return true;
        }
        if (round >= MOST_ROUNDS / 10 && !isnan(bound_reached(mixture))) {
            return false;
        }
        for (size_t m = 0; m < population->member_count; m++) {
            linearise(mixture, &mixture->units[m], &population->members[m]);
        }
    }
    return false;
}

/* ---- Preparing ---- */

/* Where it can be, the start is a + b itself: the value at x = 0, or at x = 1 for a power. It
 * cannot if x begins far from there, or if a curve that rises or is a proportion might leave its
 * range. */
static void move_origin(Mixture *mixture, const Levels *levels) {
    Curve *pooled = &mixture->pooled;
    double origin = pooled->of_log_x, first = levels->x[0];
    bool is_safe =
        mixture->noise == NOISE_NORMAL || (mixture->noise == NOISE_LOGNORMAL && pooled->height > 0);
    if (is_safe && first >= origin && first - origin <= levels->x[1] - first) {
        double growth = pooled->of_log_x ? pow(first, pooled->c) : exp(pooled->c * first);
        pooled->level += pooled->height * (fmin(growth, 3) - 1);
        pooled->height *= fmin(growth, 3);
        pooled->origin = origin;
    }
}

/* Returns why there is no curve through all the points, or null. */
static const char *fit_pooled(Mixture *mixture, CurveForm form, const CurveOptions *options,
                              Arena *arena) {
    ARRAY(SubjectPoint) points = {0};
    for (const MixedUnit *unit = mixture->sample->units;
         unit < mixture->sample->units + mixture->sample->unit_count; unit++) {
        for (size_t i = 0; i < unit->count; i++) {
            ARRAY_PUSH(points, unit->points[i]);
        }
    }
    if (!points.items) {
        return "there are no points";
    }
    qsort(points.items, points.count, sizeof *points.items, subject_point_order);
    PointSeries series = series_start(points.items, points.count, options);
    const char *why = series_why_not_fitted(&series, form, arena);
    if (!why) {
        const Levels *levels = &series.levels;
        mixture->pooled = curve_blank(form, levels);
        Solution pooled = search_form(form, levels, options->zero_asymptote, series.solutions);
        Progression span = curve_progression(levels->x[0], levels->x[levels->count - 1]);
        mixture->span = mixture->pooled.of_log_x ? span.log : span.linear;
        mixture->pooled = pooled.end == ENDED_NOWHERE ? mixture->pooled : pooled.curve;
        move_origin(mixture, levels);
        mixture->population.unit_variance = series.counted && !mixture->sample->overdispersed;
    }
    arena_free(&series.scratch);
    ARRAY_FREE(points);
    return why;
}

static void prepare_units(Mixture *mixture) {
    const MixedSample *sample = mixture->sample;
    Arena *scratch = &mixture->scratch;
    Population *population = &mixture->population;
    population->member_count = sample->unit_count;
    population->condition_count = sample->condition_count;
    population->members = ARENA_ARRAY(scratch, Member, sample->unit_count);
    population->centres = ARENA_ARRAY(scratch, Traits, sample->condition_count);
    population->centre_covariances = ARENA_ARRAY(scratch, TraitMatrix, sample->condition_count);
    mixture->units = ARENA_ARRAY(scratch, Unit, sample->unit_count);
    for (size_t m = 0; m < sample->unit_count; m++) {
        Unit *unit = &mixture->units[m];
        unit->levels = levels_gather(sample->units[m].points, sample->units[m].count,
                                     mixture->noise, mixture->pooled.unit, scratch);
        unit->progress = ARENA_ARRAY(scratch, double, unit->levels.count);
        for (size_t i = 0; i < unit->levels.count; i++) {
            Progression at = curve_progression(mixture->pooled.origin, unit->levels.x[i]);
            unit->progress[i] = (mixture->pooled.of_log_x ? at.log : at.linear) / mixture->span;
        }
    }
}

/* ---- Results ---- */

/* The standard error of weights . (one centre less another, or less nothing if `reference` is the
 * same). Where people serve in several conditions the model's own would be wrong, and that from
 * each person's summed pulls is used. Both are corrected for the centres' degrees of freedom. */
static double error_of(const Mixture *mixture, Traits weights, size_t condition, size_t reference) {
    const Population *population = &mixture->population;
    const MixedSample *sample = mixture->sample;
    Traits own = traits_times(&population->centre_covariances[condition], weights);
    Traits other = reference == condition
                       ? (Traits){0}
                       : traits_times(&population->centre_covariances[reference], weights);
    double people = (double)sample->person_count, variance = 0;
    if (sample->unit_count == sample->person_count) {
        variance = population->variance * (traits_dot(weights, own) + traits_dot(weights, other));
        return sqrt(variance * people / (people - (double)sample->condition_count));
    }
    double *pulls = NEW_ARRAY(double, sample->person_count);
    for (size_t m = 0; m < sample->unit_count; m++) {
        const Member *member = &population->members[m];
        pulls[sample->units[m].person] +=
            member->condition == condition   ? traits_dot(own, member->score)
            : member->condition == reference ? -traits_dot(other, member->score)
                                             : 0;
    }
    for (size_t p = 0; p < sample->person_count; p++) {
        variance += pulls[p] * pulls[p];
    }
    free(pulls);
    return sqrt(variance * people / (people - 1));
}

/* a and c have their intervals on their traits' scales, and b by the delta method. */
static MixedCentre describe_centre(const Mixture *mixture, size_t condition, double critical) {
    static const size_t TRAIT_OF[] = {[CURVE_A] = TRAIT_ASYMPTOTE, [CURVE_C] = TRAIT_RATE};
    const double step = 1e-6;
    Traits centre = mixture->population.centres[condition];
    MixedCentre result = {.curve = curve_of(mixture, centre)};
    double values[CURVE_MOST_PARAMETERS], moved[TRAIT_COUNT][CURVE_MOST_PARAMETERS];
    curve_parameters(&result.curve, values);
    for (size_t k = 0; k < TRAIT_COUNT; k++) {
        Traits traits = centre;
        traits.of[k] += step;
        Curve curve = curve_of(mixture, traits);
        curve_parameters(&curve, moved[k]);
    }
    for (size_t p = 0; p <= CURVE_C; p++) {
        Traits gradient = {{(moved[0][p] - values[p]) / step, (moved[1][p] - values[p]) / step,
                            (moved[2][p] - values[p]) / step}};
        double error = error_of(mixture, gradient, condition, condition),
               ends[2][CURVE_MOST_PARAMETERS];
        for (int side = 0; side <= 1; side++) {
            Traits traits = centre;
            double margin = (side ? critical : -critical) * error;
            traits.of[TRAIT_OF[p]] += margin / gradient.of[TRAIT_OF[p]];
            Curve curve = curve_of(mixture, traits);
            curve_parameters(&curve, ends[side]);
            ends[side][CURVE_B] = values[CURVE_B] + margin;
        }
        bool fixed = p == CURVE_A && !has_asymptote(mixture);
        result.parameters[p] = (CurveParameter){
            quantity_of(values[p]), fixed ? quantity_undefined("a is fixed") : quantity_of(error)};
        result.parameters[p].estimate.ci95 =
            fixed ? (Interval){0} : interval_of(ends[0][p], ends[1][p]);
    }
    return result;
}

static double scale_of_trait(const Mixture *mixture, size_t trait) {
    return mixture->noise == NOISE_NORMAL && trait != TRAIT_RATE ? mixture->pooled.unit : 1;
}

static MixedEffect find_effect(const Mixture *mixture, size_t trait, size_t condition,
                               size_t reference, size_t df) {
    const Traits *centres = mixture->population.centres;
    Traits weights = {0};
    weights.of[trait] = scale_of_trait(mixture, trait);
    double difference =
        traits_dot(weights, centres[condition]) - traits_dot(weights, centres[reference]);
    double error = error_of(mixture, weights, condition, reference),
           margin = student_critical(df) * error;
    MixedEffect effect = {trait,
                          condition,
                          reference,
                          quantity_of(difference),
                          error,
                          difference / error,
                          .p = quantity_of(student_p(difference / error, df))};
    effect.difference.ci95 = interval_of(difference - margin, difference + margin);
    return effect;
}

/* Every pair of a few conditions; of many, each against the first. */
static void add_effects(const Mixture *mixture, MixedFit *fit, Arena *arena) {
    size_t conditions = mixture->sample->condition_count,
           most = conditions * MOST_PAIRED_CONDITIONS;
    fit->effects = ARENA_ARRAY(arena, MixedEffect, TRAIT_COUNT * most);
    Quantity *p = NEW_ARRAY(Quantity, most);
    for (size_t trait = 0; trait < mixture->population.trait_count; trait++) {
        MixedEffect *effects = fit->effects + fit->effect_count;
        size_t count = 0;
        for (size_t reference = 0;
             reference < (conditions > MOST_PAIRED_CONDITIONS ? 1 : conditions); reference++) {
            for (size_t condition = reference + 1; condition < conditions; condition++, count++) {
                effects[count] = find_effect(mixture, trait, condition, reference, (size_t)fit->df);
                p[count] = effects[count].p;
            }
        }
        holm_adjust(p, count);
        for (size_t i = 0; i < count; i++) {
            effects[i].adjusted_p = p[i];
        }
        fit->effect_count += count;
    }
    free(p);
}

/* Laplace's approximation. For continuous noise it is the linear model's own likelihood. */
static void add_likelihood(const Mixture *mixture, MixedFit *fit, Arena *arena) {
    const Population *population = &mixture->population;
    double unit = scale_of_trait(mixture, TRAIT_START), variance = population->variance;
    double per_point = population->unit_variance ? 0 : log(2 * M_PI * variance) + 2 * log(unit);
    double n = 0;
    fit->misfits = ARENA_ARRAY(arena, double, mixture->sample->person_count);
    fit->curves = ARENA_ARRAY(arena, Curve, population->member_count);
    for (size_t m = 0; m < population->member_count; m++) {
        const Member *member = &population->members[m];
        double penalty =
            traits_dot(member->score, traits_times(&population->covariance, member->score));
        double misfit = (mixture->units[m].deviance + penalty) / variance +
                        member->log_determinant + member->count * per_point;
        fit->misfits[mixture->sample->units[m].person] += misfit;
        fit->log_likelihood -= misfit / 2;
        n += member->count;
        fit->rss += mixture->units[m].deviance * unit * unit;
        fit->curves[m] = curve_of(mixture, member->traits);
    }
    double traits = (double)population->trait_count;
    double k = traits * (double)population->condition_count + traits * (traits + 1) / 2 +
               !population->unit_variance;
    fit->aicc = n > k + 1 ? -2 * fit->log_likelihood + 2 * k * n / (n - k - 1) : NAN;
    fit->residual_sd = population->unit_variance ? NAN : sqrt(variance) * unit;
}

static void describe_fit(const Mixture *mixture, MixedFit *fit, Arena *arena) {
    const MixedSample *sample = mixture->sample;
    const TraitMatrix *covariance = &mixture->population.covariance;
    fit->df = (double)(sample->person_count -
                       (sample->unit_count == sample->person_count ? sample->condition_count : 1));
    for (size_t k = 0; k < TRAIT_COUNT; k++) {
        fit->sd[k] = k < mixture->population.trait_count
                         ? scale_of_trait(mixture, k) *
                               sqrt(covariance->of[k][k] * mixture->population.variance)
                         : NAN;
        for (size_t m = 0; m < TRAIT_COUNT; m++) {
            fit->correlations[k][m] =
                covariance->of[k][m] / sqrt(covariance->of[k][k] * covariance->of[m][m]);
        }
    }
    fit->centres = ARENA_ARRAY(arena, MixedCentre, sample->condition_count);
    for (size_t c = 0; c < sample->condition_count; c++) {
        fit->centres[c] = describe_centre(mixture, c, student_critical((size_t)fit->df));
    }
    add_effects(mixture, fit, arena);
    add_likelihood(mixture, fit, arena);
}

MixedFit mixed_fit(const MixedSample *sample, CurveForm form, const CurveOptions *options,
                   Arena *arena) {
    Mixture mixture = {.sample = sample, .noise = options->noise};
    MixedFit fit = {.form = form};
    fit.why = sample->person_count < CURVE_FEWEST_SUBJECTS ||
                      sample->unit_count < sample->condition_count + TRAIT_COUNT
                  ? "too few subjects: it needs five, and three more than there are conditions"
                  : fit_pooled(&mixture, form, options, arena);
    if (!fit.why) {
        prepare_units(&mixture);
        mixture.population.trait_count = TRAIT_COUNT - options->zero_asymptote;
        bool converged = run_rounds(&mixture);
        if (!isnan(bound_reached(&mixture))) {
            mixture.held_asymptote = bound_reached(&mixture);
            mixture.population.trait_count--;
            fit.at_bound = true;
            converged = run_rounds(&mixture);
        }
        fit.why = converged ? NULL : "no convergence: the data may not fix a rate and an asymptote";
    }
    if (!fit.why) {
        describe_fit(&mixture, &fit, arena);
    }
    arena_free(&mixture.scratch);
    return fit;
}

Contest mixed_contest(const MixedFit *fits, size_t person_count) {
    const MixedFit *power = &fits[FORM_POWER], *exponential = &fits[FORM_EXPONENTIAL];
    if (power->why || exponential->why) {
        return (Contest){VERDICT_NONE,
                         !power->why         ? FORM_POWER
                         : !exponential->why ? FORM_EXPONENTIAL
                                             : -1,
                         .rival = -1};
    }
    int best = exponential->log_likelihood > power->log_likelihood ? FORM_EXPONENTIAL : FORM_POWER;
    Contest contest = {.best = best, .rival = 1 - best, .df = (double)person_count - 1};
    double *leads = NEW_ARRAY(double, person_count);
    for (size_t p = 0; p < person_count; p++) {
        leads[p] = fits[contest.rival].misfits[p] - fits[best].misfits[p];
    }
    contest.lead = summary_mean(leads, person_count).value;
    contest.t = contest.lead /
                fmax(1e-9, summary_sd(leads, person_count).value / sqrt((double)person_count));
    contest.p = quantity_of(student_p(contest.t, person_count - 1));
    contest.verdict = contest.p.value < CURVE_SIGNIFICANT ? VERDICT_DECIDED : VERDICT_UNDECIDED;
    free(leads);
    return contest;
}
