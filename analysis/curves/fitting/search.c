/* Chooses where descents start. A deviance has several hollows: a slow curve may fit the whole
 * series, and a fast one its first points. */
#include "analysis/curves/fitting/solver.h"

enum {
    RATE_STEPS = 20,
    CHANGE_RATE_STEPS = 7,
    MOST_STARTS = 3,
    MOST_VARIANTS = 6,
    MOST_CHANGES_TRIED = 40,
    COARSE_LEVELS = 150, /* a series with twice as many is first searched through about this many */
};

typedef struct {
    Solver *solver;
    const Levels *levels;
    bool may_grow;
    Solution starts[MOST_STARTS]; /* the lowest hollows, in order */
} Search;

static void offer_start(Search *search, Solution start) {
    for (size_t i = 0; i < MOST_STARTS && start.end != ENDED_NOWHERE; i++) {
        if (search->starts[i].end == ENDED_NOWHERE || start.deviance < search->starts[i].deviance) {
            Solution displaced = search->starts[i];
            search->starts[i] = start;
            start = displaced;
        }
    }
}

/* Rates are spaced evenly in asinh, which is finely near zero and by ratios far from it. */
static Curve with_rate(const Search *search, Curve curve, size_t step, size_t steps) {
    const double *x = search->levels->x;
    size_t last = search->levels->count - 1;
    Progression span = curve_progression(x[0], x[last]), first = curve_progression(x[0], x[1]),
                final = curve_progression(x[last - 1], x[last]);
    double first_gap =
        fmax(curve.of_log_x ? first.log / span.log : first.linear / span.linear, 1e-7);
    double last_gap =
        fmax(curve.of_log_x ? final.log / span.log : final.linear / span.linear, 1e-7);
    double low = search->may_grow ? -asinh(STEEPEST / last_gap) : 0.1,
           high = asinh(STEEPEST / first_gap);
    curve.c = sinh(low + (high - low) * (double)step / (double)(steps - 1)) /
              (curve.of_log_x ? span.log : span.linear);
    return curve;
}

/* Gives the curve one of several values of d, with about the same fall from first to last. */
static Curve with_variant(const Search *search, Curve curve, size_t variant) {
    static const double APEX_POWERS[MOST_VARIANTS] = {-6, -2, -0.5, 0.5, 2, 6};
    static const double SHARES[MOST_VARIANTS] = {0.5, 0.03, 0.1, 0.25, 0.75, 0.4};
    const Levels *levels = search->levels;
    double last = levels->x[levels->count - 1];
    Progression span = curve_progression(curve.origin, last);
    if (curve.form == FORM_APEX) {
        double moved =
            search->may_grow ? APEX_POWERS[variant] : SHARES[variant] * curve.c * span.linear;
        curve.c -= moved / span.linear;
        curve.d = moved / span.log;
    } else if (curve.form == FORM_PRIOR_PRACTICE) {
        curve.d = SHARES[variant] * span.linear;
        curve.c *= span.log / log1p(span.linear / (curve.origin + curve.d));
    } else if (form_is_delayed(curve.form)) {
        double middle = curve.origin + SHARES[variant] * span.linear;
        curve.d = exp(fmin(500, curve.c * (curve.of_log_x ? log(middle) : middle)));
    }
    return curve;
}

static void scan_rates(Search *search, Curve blank, size_t variant) {
    size_t steps = search->may_grow ? 2 * RATE_STEPS : RATE_STEPS;
    Solution before = {0};
    bool falling = true;
    for (size_t step = 0; step < steps; step++) {
        Curve curve = with_variant(search, with_rate(search, blank, step, steps), variant);
        Solution here = solver_try(search->solver, &curve);
        bool falls = here.end != ENDED_NOWHERE &&
                     (before.end == ENDED_NOWHERE || here.deviance < before.deviance * (1 - 1e-9));
        if (falling && !falls) {
            offer_start(search, before);
        }
        falling = falls;
        before = here;
    }
    if (falling) {
        offer_start(search, before);
    }
}

/* ---- Change points ---- */

size_t search_change_levels(const Levels *levels, size_t most, size_t *indices) {
    size_t possible = levels->count > 3 ? levels->count - 3 : 0;
    size_t count = possible < most ? possible : most;
    for (size_t i = 0; i < count; i++) {
        indices[i] = 2 + (count > 1 ? i * (possible - 1) / (count - 1) : 0);
    }
    return count;
}

/* With no `rate_steps`, the curve's own rate is tried. */
static void scan_changes(Search *search, Curve curve, size_t rate_steps) {
    size_t indices[MOST_CHANGES_TRIED];
    size_t count = search_change_levels(search->levels, MOST_CHANGES_TRIED, indices);
    for (size_t i = 0; i < count; i++) {
        curve.k = search->levels->x[indices[i]];
        Solution best = rate_steps ? (Solution){0} : solver_try(search->solver, &curve);
        for (size_t step = 0; step < rate_steps; step++) {
            Curve trial = with_rate(search, curve, step, rate_steps + 1);
            solution_improve(&best, solver_try(search->solver, &trial));
        }
        offer_start(search, best);
    }
}

/* Tries the levels between those that the scan tried, in ever shorter strides. */
static void refine_change(const Search *search, Solution *best) {
    const Levels *levels = search->levels;
    size_t at = 2;
    while (at + 2 < levels->count && levels->x[at] < best->curve.k) {
        at++;
    }
    for (size_t stride = 1 + levels->count / MOST_CHANGES_TRIED; stride > 0;) {
        size_t from = at;
        const size_t neighbours[] = {from >= 2 + stride ? from - stride : from,
                                     from + stride + 2 <= levels->count ? from + stride : from};
        for (size_t i = 0; i < COUNT_OF(neighbours); i++) {
            Curve curve = best->curve;
            curve.k = levels->x[neighbours[i]];
            Solution moved = neighbours[i] == from ? (Solution){0}
                                                   : solver_descend(search->solver, &curve, false);
            if (moved.end != ENDED_NOWHERE && moved.deviance < best->deviance * (1 - 1e-5)) {
                *best = moved;
                at = neighbours[i];
            }
        }
        stride = at == from ? stride / 2 : stride;
    }
}

/* ---- Searching ---- */

static Solution descend_from_starts(const Search *search, size_t count) {
    Solution best = {0};
    for (size_t i = 0; i < count && search->starts[i].end != ENDED_NOWHERE; i++) {
        solution_improve(&best, solver_descend(search->solver, &search->starts[i].curve, false));
    }
    if (best.end != ENDED_NOWHERE && form_has_change_point(best.curve.form)) {
        refine_change(search, &best);
    }
    return best;
}

Solution search_near(Solver *solver, const Levels *levels, const Curve *start) {
    if (!form_has_change_point(start->form)) {
        return solver_descend(solver, start, false);
    }
    Search search = {.solver = solver, .levels = levels};
    scan_changes(&search, *start, 0);
    return descend_from_starts(&search, 1);
}

/* The same curve as a special case of a wider form. */
static Curve widen(Curve simple, CurveForm form, const Levels *levels) {
    Curve wide = curve_blank(form, levels);
    wide.c = simple.c;
    if (form == FORM_APEX && simple.of_log_x) {
        wide.d = simple.c;
        wide.c = 0;
    } else if (form == FORM_PRIOR_PRACTICE && !simple.of_log_x) {
        wide.d = 5 * (levels->x[levels->count - 1] - levels->x[0]);
        wide.c = simple.c * (wide.d + levels->x[0]);
    }
    return wide;
}

static Solution search_grid(Search *search, CurveForm form, const Solution *simple) {
    Curve blank = curve_blank(form, search->levels);
    if (form_has_change_point(form)) {
        Solution best = {0};
        for (int of_log_x = 0; of_log_x <= (blank.origin > 0); of_log_x++) {
            Search one = *search;
            blank.of_log_x = of_log_x;
            scan_changes(&one, blank, CHANGE_RATE_STEPS);
            solution_improve(&best, descend_from_starts(&one, MOST_STARTS));
        }
        return best;
    }
    bool lies_between = form < FORM_APEX || (form == FORM_APEX && !search->may_grow);
    for (size_t variant = 0; variant < (lies_between ? 1 : MOST_VARIANTS); variant++) {
        scan_rates(search, blank, variant);
    }
    Solution best = descend_from_starts(search, MOST_STARTS);
    for (CurveForm other = 0; other < FORM_APEX; other++) {
        if (CURVE_FORMS[form].contains >> other & 1 && simple[other].end != ENDED_NOWHERE) {
            Curve start = widen(simple[other].curve, form, search->levels);
            solution_improve(&best, solver_descend(search->solver, &start, false));
        }
    }
    return best;
}

/* Merges neighbouring levels, but not the first ones, where a curve bends most. */
static Levels coarsen(const Levels *fine, Arena *arena) {
    Levels coarse = {fine->noise,
                     fine->unit,
                     .x = ARENA_ARRAY(arena, double, fine->count),
                     .y = ARENA_ARRAY(arena, double, fine->count),
                     .weight = ARENA_ARRAY(arena, double, fine->count),
                     .scatter = fine->scatter};
    for (size_t i = 0, end = 0; i < fine->count; i++) {
        if (i == end) {
            size_t widest = fine->count / COARSE_LEVELS;
            end += 1 + (i / 8 < widest ? i / 8 : widest);
            coarse.count++;
        }
        size_t at = coarse.count - 1;
        coarse.weight[at] += fine->weight[i];
        coarse.x[at] += (fine->x[i] - coarse.x[at]) * (fine->weight[i] / coarse.weight[at]);
        coarse.y[at] += (fine->y[i] - coarse.y[at]) * (fine->weight[i] / coarse.weight[at]);
    }
    return coarse;
}

Solution search_form(CurveForm form, const Levels *levels, bool zero_asymptote,
                     const Solution *simple) {
    Search search = {.solver = solver_new(form, levels, zero_asymptote),
                     .levels = levels,
                     .may_grow = form_may_grow(form, zero_asymptote)};
    Solution best;
    if (levels->count > 2 * (size_t)COARSE_LEVELS) {
        Arena arena = {0};
        Levels coarse = coarsen(levels, &arena);
        Search rough = {.solver = solver_new(form, &coarse, zero_asymptote),
                        .levels = &coarse,
                        .may_grow = search.may_grow};
        search.starts[0] = search_grid(&rough, form, simple);
        solver_free(rough.solver);
        arena_free(&arena);
        for (size_t i = 2; form_has_change_point(form) && i + 1 < levels->count; i++) {
            if (levels->x[i] >= search.starts[0].curve.k || i + 2 == levels->count) {
                search.starts[0].curve.k = levels->x[i];
                break;
            }
        }
        best = form_has_change_point(form) ? descend_from_starts(&search, 1) : search.starts[0];
    } else {
        best = search_grid(&search, form, simple);
    }
    if (best.end != ENDED_NOWHERE) {
        best = solver_descend(search.solver, &best.curve, true);
    }
    solver_free(search.solver);
    return best;
}
