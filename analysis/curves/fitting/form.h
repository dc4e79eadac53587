/* The forms of learning curve. Each is a + b * g(x), and docs/curves.md gives every g. */
#ifndef SUBTOWER_CURVES_FITTING_FORM_H
#define SUBTOWER_CURVES_FITTING_FORM_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    FORM_POWER,
    FORM_EXPONENTIAL,
    FORM_APEX,           /* Heathcote, Brown & Mewhort (2000) */
    FORM_PRIOR_PRACTICE, /* Newell & Rosenbloom (1981) */
    FORM_DELAYED_POWER,  /* Evans, Brown, Mewhort & Heathcote (2018) */
    FORM_DELAYED_EXPONENTIAL,
    FORM_JUMP,
    FORM_RESTART,
    FORM_COUNT
} CurveForm;

/* The first two are simple, and the first three are always fitted. */
enum { SIMPLE_FORM_COUNT = 2, USUAL_FORM_COUNT = 3 };

enum { CURVE_A, CURVE_B, CURVE_C, CURVE_D, CURVE_K, CURVE_MOST_PARAMETERS };

typedef struct {
    const char *name;
    size_t parameter_count; /* with a */
    unsigned contains;      /* bit f is set if the form f is a special case of it */
} CurveFormInfo;

extern const CurveFormInfo CURVE_FORMS[FORM_COUNT];

static inline bool form_is_delayed(CurveForm form) {
    return form == FORM_DELAYED_POWER || form == FORM_DELAYED_EXPONENTIAL;
}

static inline bool form_has_change_point(CurveForm form) {
    return form == FORM_JUMP || form == FORM_RESTART;
}

/* One curve. It is held relative to the first x and to the largest y, so that it keeps its
 * precision where a or b is vast: y / unit = level + height * term(x), plus d / unit from a change
 * point on. The term is g(x) over its highest value in the data, less 1. */
typedef struct {
    CurveForm form;
    bool of_log_x; /* c is a power of x, not a rate in x */
    double c, d, k;
    double origin, unit;
    double level, height;
    double peak; /* the highest exponent in the data; 0 unless a rate is negative */
} Curve;

/* How far x is from the origin, as a difference and as a log ratio. */
typedef struct {
    double linear, log;
} Progression;

Progression curve_progression(double origin, double x);

/* log(g(x) / g(origin)) at each of the x, whose progressions from the origin are given. */
void curve_exponents(const Curve *curve, const double *x, const Progression *progressions,
                     size_t count, double *exponents);

/* b is the height times this. */
double curve_b_per_height(const Curve *curve);

double curve_value(const Curve *curve, double x);

/* Fills in all CURVE_MOST_PARAMETERS. */
void curve_parameters(const Curve *curve, double *parameters);

/* The same in the limit that a curve at its least rate stands for: c is 0, and a and b are infinite
 * if that rate is all that holds them. */
void curve_limit_parameters(const Curve *curve, double *parameters);

#endif
