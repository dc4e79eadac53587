/* The search over unknowns that have no derivative. Their likelihood may be a staircase, so each is
 * first tried across its whole range. Every trial costs a replay, and trials lie on fixed grids as
 * far as they can, so that searches of overlapping sets of people can share theirs. */
#include "analysis/optimise/climb.h"

#include "analysis/stats/distribution.h"

#include <gsl/gsl_multimin.h>

enum {
    MOST_COMBINATIONS = 64, /* of whole and named values; up to this many, all are tried */
    WHOLE_GRID = 32,
    ROUGH_GRID = 12,
    MOST_PASSES = 6,
    SIMPLEX_STEPS_EACH = 150,
};

static const double GAIN = 1e-9, WORTH_A_PASS = 0.01; /* in log likelihood */
static const double ABYSS = 1e100;

typedef struct {
    const Surface *surface;
    Point best;
    double height;
    size_t rough_count, rough[MOST_UNKNOWNS];
} Search;

static double try_point(Search *search, Point point) {
    double height = climb(search->surface, &point);
    if (height > search->height + GAIN) {
        search->best = point;
        search->height = height;
    }
    return height;
}

static void try_value(Search *search, size_t unknown, double value) {
    Point point = search->best;
    point.at[unknown] = value;
    if (value != search->best.at[unknown]) {
        try_point(search, point);
    }
}

static bool is_discrete(const Surface *surface, size_t unknown) {
    return surface->kinds[unknown] == UNKNOWN_WHOLE || surface->kinds[unknown] == UNKNOWN_NAMED;
}

static double grid_value(const Range *range, double low, double high, int step, int steps) {
    double from = range_to_working(range, low);
    return range_from_working(range, from + (range_to_working(range, high) - from) * step / steps);
}

/* Tries every value or, of many, a grid and then the gaps on each side of its best. */
static void scan_whole(Search *search, size_t unknown, double low, double high) {
    const Range *range = &search->surface->ranges[unknown];
    if (high - low < 2 * WHOLE_GRID) {
        for (int step = 0; low + step <= high; step++) {
            try_value(search, unknown, low + step);
        }
        return;
    }
    double grid[WHOLE_GRID + 1];
    for (int step = 0; step <= WHOLE_GRID; step++) {
        grid[step] = round(grid_value(range, low, high, step, WHOLE_GRID));
        if (step == 0 || grid[step] > grid[step - 1]) {
            try_value(search, unknown, grid[step]);
        }
    }
    for (int step = 0; step <= WHOLE_GRID; step++) {
        low = grid[step] < search->best.at[unknown] ? grid[step] + 1 : low;
        high = grid[step] > search->best.at[unknown] ? fmin(grid[step] - 1, high) : high;
    }
    scan_whole(search, unknown, low, high);
}

static void scan_combinations(Search *search, size_t combinations) {
    const Surface *surface = search->surface;
    for (size_t combination = 0; combination < combinations; combination++) {
        Point point = search->best;
        for (size_t i = 0, rest = combination; i < surface->count; i++) {
            if (is_discrete(surface, i)) {
                size_t values = (size_t)(surface->ranges[i].high - surface->ranges[i].low) + 1;
                point.at[i] = surface->ranges[i].low + (double)(rest % values);
                rest /= values;
            }
        }
        try_point(search, point);
    }
}

/* Returns whether the best of all combinations is now certain. */
static bool scan_discrete(Search *search) {
    const Surface *surface = search->surface;
    double combinations = 1;
    size_t count = 0;
    for (size_t i = 0; i < surface->count; i++) {
        if (is_discrete(surface, i)) {
            combinations *= surface->ranges[i].high - surface->ranges[i].low + 1;
            count++;
        }
    }
    if (count > 1 && combinations <= MOST_COMBINATIONS) {
        scan_combinations(search, (size_t)combinations);
        return true;
    }
    for (size_t i = 0; i < surface->count; i++) {
        if (is_discrete(surface, i)) {
            scan_whole(search, i, surface->ranges[i].low, surface->ranges[i].high);
        }
    }
    return count <= 1;
}

/* One alone is also tried on a finer grid around its best, for the sake of narrow stairs. */
static void scan_rough(Search *search, size_t unknown) {
    const Range *range = &search->surface->ranges[unknown];
    double low = range->low;
    double high = range->high;
    for (int level = 0; level < (search->rough_count == 1 ? 2 : 1); level++) {
        for (int step = 0; step <= ROUGH_GRID; step++) {
            try_value(search, unknown, grid_value(range, low, high, step, ROUGH_GRID));
        }
        double gap = (range_to_working(range, high) - range_to_working(range, low)) / ROUGH_GRID;
        double best = range_to_working(range, search->best.at[unknown]);
        low = range_from_working(range, best - gap);
        high = range_from_working(range, best + gap);
    }
}

/* Past a bound the value stays on it, and a slope leads back. */
static double simplex_depth(const gsl_vector *working, void *context) {
    Search *search = context;
    Point point = search->best;
    double outside = 0;
    for (size_t i = 0; i < search->rough_count; i++) {
        const Range *range = &search->surface->ranges[search->rough[i]];
        point.at[search->rough[i]] = range_from_working(range, gsl_vector_get(working, i));
        outside +=
            fabs(gsl_vector_get(working, i) - range_to_working(range, point.at[search->rough[i]]));
    }
    return fmin(outside - try_point(search, point), ABYSS);
}

static void run_simplex(Search *search, double tolerance) {
    size_t n = search->rough_count;
    Point start;
    Point sizes;
    for (size_t i = 0; i < n; i++) {
        const Range *range = &search->surface->ranges[search->rough[i]];
        double high = range_to_working(range, range->high);
        double size = fmin((high - range_to_working(range, range->low)) / ROUGH_GRID, 0.5);
        start.at[i] = range_to_working(range, search->best.at[search->rough[i]]);
        sizes.at[i] = (start.at[i] + size > high ? -size : size) / (n == 1 ? ROUGH_GRID / 2.0 : 1);
    }
    distribution_silence_gsl();
    gsl_vector_view start_view = gsl_vector_view_array(start.at, n);
    gsl_vector_view size_view = gsl_vector_view_array(sizes.at, n);
    gsl_multimin_function depth = {simplex_depth, n, search};
    gsl_multimin_fminimizer *simplex =
        gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex2, n);
    int status =
        gsl_multimin_fminimizer_set(simplex, &depth, &start_view.vector, &size_view.vector);
    for (size_t step = 0; status == GSL_SUCCESS && step < SIMPLEX_STEPS_EACH * n &&
                          gsl_multimin_fminimizer_size(simplex) > tolerance;
         step++) {
        status = gsl_multimin_fminimizer_iterate(simplex);
    }
    gsl_multimin_fminimizer_free(simplex);
}

double climb_and_search(const Surface *surface, double tolerance, Point *point) {
    Search search = {.surface = surface, .best = *point, .height = -INFINITY};
    size_t searched = 0;
    for (size_t i = 0; i < surface->count; i++) {
        searched += unknown_is_searched(surface->kinds[i]);
        if (surface->kinds[i] == UNKNOWN_ROUGH) {
            search.rough[search.rough_count++] = i;
        }
    }
    try_point(&search, *point);
    for (int pass = 0; searched && pass < MOST_PASSES; pass++) {
        double before = search.height;
        bool certain = scan_discrete(&search) && search.rough_count == 0;
        for (size_t i = 0; pass == 0 && i < search.rough_count; i++) {
            scan_rough(&search, search.rough[i]);
        }
        if (search.rough_count && isfinite(search.height)) {
            run_simplex(&search, tolerance);
        }
        if (certain || searched == 1 || !(search.height > before + WORTH_A_PASS)) {
            break;
        }
    }
    *point = search.best;
    return search.height;
}
