#include "analysis/sweep/design.h"

#include "base/random.h"
#include "base/string_map.h"

#include <gsl/gsl_qrng.h>
#include <math.h>

enum { SOBOL_MOST_DIMENSIONS = 40 };

/* The making of one model's points. */
typedef struct {
    const SweepSpec *spec;
    size_t entrant;
    const Factor *factors[MAX_PARAMETERS];
    size_t factor_count;
    Predictor predictor; /* with the settings of the next point */
    StringMap *identities;
    Design *design;
} Maker;

static const Parameter *parameter_of(const Maker *maker, const Factor *factor) {
    return &predictor_parameters(&maker->predictor)->items[factor->parameter];
}

static void add_assignment(Text *out, const Parameter *parameter, double value) {
    text_addf(out, "%s%s=", out->length ? " " : "", parameter->name);
    parameter_print_value(parameter, value, out);
}

static void add_point(Maker *maker) {
    Text settings = {0}, changes = {0};
    for (size_t i = 0; i < maker->factor_count; i++) {
        const Parameter *parameter = parameter_of(maker, maker->factors[i]);
        double value = maker->predictor.settings.values[maker->factors[i]->parameter];
        add_assignment(&settings, parameter, value);
        if (value != parameter->initial) {
            add_assignment(&changes, parameter, value);
        }
    }
    Arena *arena = &maker->design->arena;
    DesignPoint point = {.entrant = maker->entrant,
                         .predictor = maker->predictor,
                         .settings = arena_take_text(arena, &settings),
                         .changes = arena_take_text(arena, &changes)};
    point.identity = arena_format(
        arena, "%s %s", maker->spec->lineup.entrants.items[maker->entrant].name, point.changes);
    if (!string_map_get(maker->identities, point.identity, NULL)) {
        string_map_put(maker->identities, point.identity, 0);
        ARRAY_PUSH(maker->design->points, point);
    }
}

static double count_points(const Maker *maker) {
    double count = maker->spec->design == DESIGN_GRID ? 1 : (double)maker->spec->samples;
    for (size_t i = 0; maker->spec->design == DESIGN_GRID && i < maker->factor_count; i++) {
        count *= (double)maker->factors[i]->value_count;
    }
    return count;
}

/* The last factor varies fastest. */
static void add_grid(Maker *maker) {
    size_t count = (size_t)count_points(maker);
    for (size_t point = 0; point < count; point++) {
        size_t rest = point;
        for (size_t i = maker->factor_count; i-- > 0;) {
            const Factor *factor = maker->factors[i];
            maker->predictor.settings.values[factor->parameter] =
                factor->values[rest % factor->value_count];
            rest /= factor->value_count;
        }
        add_point(maker);
    }
}

/* Maps a share in [0, 1) to a value. Whole values get equal parts of the interval, ends too. */
static void set_share(Maker *maker, const Factor *factor, double share) {
    double *value = &maker->predictor.settings.values[factor->parameter];
    if (factor->value_count) {
        *value = factor->values[(size_t)(share * (double)factor->value_count)];
    } else if (parameter_of(maker, factor)->type == PARAMETER_NUMBER) {
        *value = factor_interpolate(factor, share);
    } else {
        Factor widened = *factor;
        widened.maximum++;
        *value = fmin(floor(factor_interpolate(&widened, share)), factor->maximum);
    }
}

/* Each parameter has a stream of its own, so models that share it are given the same values. */
static void add_random(Maker *maker, uint64_t seed) {
    Random streams[MAX_PARAMETERS];
    for (size_t i = 0; i < maker->factor_count; i++) {
        const char *name = parameter_of(maker, maker->factors[i])->name;
        streams[i] = random_from_seed(random_derive_seed(seed, name));
    }
    for (size_t sample = 0; sample < maker->spec->samples; sample++) {
        for (size_t i = 0; i < maker->factor_count; i++) {
            set_share(maker, maker->factors[i], random_unit(&streams[i]));
        }
        add_point(maker);
    }
}

/* GSL leaves out the sequence's first point, the origin, without which 2^k points are not
 * balanced. A factor with one value takes no dimension. */
static bool add_sobol(Maker *maker, Error *error) {
    unsigned dimensions = 0;
    for (size_t i = 0; i < maker->factor_count; i++) {
        dimensions += maker->factors[i]->value_count != 1;
    }
    if (dimensions > SOBOL_MOST_DIMENSIONS) {
        return error_at(error, ERROR_LIMIT, maker->spec->path, 0, 0,
                        "a Sobol design varies %d parameters at most", SOBOL_MOST_DIMENSIONS);
    }
    gsl_qrng *sequence = gsl_qrng_alloc(gsl_qrng_sobol, dimensions ? dimensions : 1);
    double shares[SOBOL_MOST_DIMENSIONS] = {0};
    for (size_t sample = 0; sample < maker->spec->samples; sample++) {
        for (size_t i = 0, dimension = 0; i < maker->factor_count; i++) {
            const Factor *factor = maker->factors[i];
            set_share(maker, factor, factor->value_count == 1 ? 0 : shares[dimension++]);
        }
        add_point(maker);
        gsl_qrng_get(sequence, shares);
    }
    gsl_qrng_free(sequence);
    return true;
}

static bool add_points(Maker *maker, uint64_t seed, Error *error) {
    const SweepSpec *spec = maker->spec;
    for (size_t i = 0; i < spec->factors.count; i++) {
        if (spec->factors.items[i].entrant == maker->entrant) {
            maker->factors[maker->factor_count++] = &spec->factors.items[i];
        }
    }
    double total = (double)maker->design->points.count + count_points(maker);
    if (total > SWEEP_MOST_POINTS) {
        return error_at(error, ERROR_LIMIT, spec->path, 0, 0,
                        "this makes at least %.0f points, and the limit is %d; take fewer, or "
                        "sample them with \"design\": \"sobol\"",
                        total, SWEEP_MOST_POINTS);
    }
    if (spec->design == DESIGN_GRID) {
        add_grid(maker);
    } else if (spec->design == DESIGN_RANDOM) {
        add_random(maker, seed);
    }
    return spec->design != DESIGN_SOBOL || add_sobol(maker, error);
}

bool design_make(const SweepSpec *spec, uint64_t seed, Design *design, Error *error) {
    *design = (Design){0};
    StringMap identities = {0};
    bool made = true;
    for (size_t i = 0; made && i < spec->lineup.entrants.count; i++) {
        Maker maker = {.spec = spec,
                       .entrant = i,
                       .predictor = spec->lineup.entrants.items[i].predictor,
                       .identities = &identities,
                       .design = design};
        made = add_points(&maker, seed, error);
    }
    string_map_free(&identities);
    return made;
}

void design_free(Design *design) {
    ARRAY_FREE(design->points);
    arena_free(&design->arena);
}
