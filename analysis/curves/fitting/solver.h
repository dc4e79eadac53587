/* The best curve of one form for one series. Internal to this folder.
 *
 * For given c and d, the best a and b follow by regression within their bounds, so GSL searches
 * only for c and d (variable projection: Golub & Pereyra, 1973). It works in units in which x spans
 * 0 to 1 and |y| is at most 1, and so behaves alike on data of any scale. */
#ifndef SUBTOWER_CURVES_FITTING_SOLVER_H
#define SUBTOWER_CURVES_FITTING_SOLVER_H

#include "analysis/curves/fitting/curve.h"

/* Values that share an x are replaced by their mean, weighted by their number. */
typedef struct {
    CurveNoise noise;
    double unit;
    size_t count;
    double *x;      /* distinct and rising */
    double *y;      /* in multiples of `unit`, on the noise's scale */
    double *weight; /* may be 0 */
    double scatter; /* the deviance of the values about those means */
} Levels;

/* ---- regression.c: the linear part ---- */

typedef struct {
    double low, high;
} Bounds;

/* The model is level + height * term + offset, and its asymptote is level - height. */
typedef struct {
    const Levels *levels;
    double *term, *offset;
    Bounds asymptote_bounds, level_bounds;
    double fixed_height; /* NAN if it is free */

    double level, height, deviance;
    Loss *losses;        /* at each level */
    double *values;      /* from which the next regression starts */
    size_t free_count;   /* 2; or 1 along `direction`, on a bound; or 0 in a corner */
    double direction[2]; /* of level and height */
} LinearPart;

LinearPart linear_part_new(const Levels *levels, Arena *arena);

/* Makes the next regression start from the data, not from the last. */
void linear_part_reset(LinearPart *part);

/* Stops when the deviance falls by less than that share. */
void linear_part_solve(LinearPart *part, double tolerance);

/* Takes out of a change in the values what level and height would absorb, by least squares with
 * the squares of `slopes` as weights. */
void linear_part_project(const LinearPart *part, const double *slopes, double *change);

/* ---- solver.c: descents ---- */

typedef enum {
    ENDED_NOWHERE, /* no start led to a solution */
    ENDED_AT_REST,
    ENDED_RUNNING_OFF, /* the fit goes on improving as the rate grows without bound */
} SearchEnd;

typedef struct {
    SearchEnd end;
    Curve curve;
    double deviance;
    bool straight; /* the rate is at its least */
} Solution;

/* c and d as the search has them, each of the order of 1. */
enum { MOST_COORDINATES = 2 };

/* The most e-folds by which a search lets the term fall between neighbouring x. */
#define STEEPEST 20.0

typedef struct Solver Solver;

/* The levels are borrowed; their y and weights may change between calls. */
Solver *solver_new(CurveForm form, const Levels *levels, bool zero_asymptote);
void solver_free(Solver *solver);

/* With a = 0 the usual forms may grow. Every other rate is at least 0. */
bool form_may_grow(CurveForm form, bool zero_asymptote);

/* A curve of the form on these levels, all of whose parameters are 0. */
Curve curve_blank(CurveForm form, const Levels *levels);

void curve_to_coordinates(const Curve *curve, const Levels *levels, double *coordinates);
void curve_from_coordinates(Curve *curve, const Levels *levels, const double *coordinates);

/* Roughly the best a, b and, at a change point, d for the rest of the curve as it is. */
Solution solver_try(Solver *solver, const Curve *start);

/* The nearest minimum, to full precision or to enough for a resample. k stays as it is. */
Solution solver_descend(Solver *solver, const Curve *start, bool precise);

/* The same with one of a, b, c and d held at a value. */
Solution solver_descend_holding(Solver *solver, const Curve *start, size_t parameter, double value);

/* Takes the candidate if it is better. */
void solution_improve(Solution *best, Solution candidate);

/* ---- search.c: starts ---- */

/* Descends from the lowest points of a grid, and from the simple forms' solutions, if the form
 * contains them. */
Solution search_form(CurveForm form, const Levels *levels, bool zero_asymptote,
                     const Solution *simple);

/* Descends from one curve alone, but seeks its change point afresh. */
Solution search_near(Solver *solver, const Levels *levels, const Curve *start);

/* The levels at which a change is tried: at most `most`, evenly spread, with two levels before each
 * and one after. Returns their number. */
size_t search_change_levels(const Levels *levels, size_t most, size_t *indices);

#endif
