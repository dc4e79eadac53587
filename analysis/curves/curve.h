/* Fits the three forms of Heathcote, Brown & Mewhort (2000) to one series by least squares, and
 * compares them. docs/curves.md gives the method. */
#ifndef SUBTOWER_CURVES_CURVE_H
#define SUBTOWER_CURVES_CURVE_H

#include "analysis/stats/bootstrap.h"
#include "base/arena.h"

typedef enum { FORM_POWER, FORM_EXPONENTIAL, FORM_APEX, FORM_COUNT } CurveForm;
enum { CURVE_A, CURVE_B, CURVE_C, CURVE_D, CURVE_MOST_PARAMETERS };
enum { CURVE_GRID_POINTS = 61, CURVE_RESAMPLES = 1000 };

typedef struct {
    const char *name;       /* "power", "exponential", "apex" */
    size_t parameter_count; /* with a */
} CurveFormInfo;

extern const CurveFormInfo CURVE_FORMS[FORM_COUNT];

typedef struct {
    Quantity estimate; /* with its bootstrap interval */
    Quantity standard_error;
} CurveParameter;

typedef struct {
    double x, y;
    Interval band; /* pointwise, by the bootstrap */
} CurvePoint;

typedef struct {
    CurveForm form;
    bool fitted;           /* a search was made, and `rss` is the lowest that it found */
    bool converged;        /* it came to rest; all that follows, apart from `rss`, needs this */
    const char *why;       /* null if it converged */
    bool at_bound;         /* a free asymptote came to rest at zero */
    bool line_fits_better; /* the regression that the form nears as a grows without bound */
    bool turns;            /* APEX has a peak or trough within the data, and so is never `best` */
    CurveParameter parameters[CURVE_MOST_PARAMETERS];
    double rss;
    Quantity r_squared, aicc, bic;
    Quantity aicc_weight, bic_weight; /* among the forms that have the criterion */
    CurvePoint
        *points; /* CURVE_GRID_POINTS across the range of x, to draw; null unless converged */
} CurveFit;

typedef enum {
    VERDICT_NONE,      /* fewer than two forms can be compared */
    VERDICT_NO_CHANGE, /* a flat line does as well as any curve */
    VERDICT_UNDECIDED, /* the data cannot tell the forms apart */
    VERDICT_DECIDED,
} CurveVerdict;

typedef struct {
    size_t n;
    CurveFit fits[FORM_COUNT];
    int best; /* the CurveForm to draw: the lowest AICc, or else rss; -1 if there is none */
    CurveVerdict verdict;
    int rival;     /* the closest other simple form; -1 if there is none */
    bool constant; /* the values do not differ at all */
} CurveSet;

typedef struct {
    bool zero_asymptote; /* a = 0; otherwise a >= 0 */
    Bootstrap bootstrap;
} CurveOptions;

/* The x of an APEX curve's peak or trough. */
double curve_turning_point(const CurveFit *fit);

/* Fits n finite points, in any order; x may repeat. The bootstrap resamples residuals. */
CurveSet curves_fit(const double *x, const double *y, size_t n, const CurveOptions *options,
                    Arena *arena);

typedef struct {
    double x, y;
    size_t subject; /* counts from 0 */
} SubjectPoint;

/* For qsort: by x, then subject, then y. */
int subject_point_order(const void *first, const void *second);

/* Fits the mean over subjects at each x. The points are in order of x, and a subject has at most
 * one at each. The bootstrap resamples subjects. */
CurveSet curves_fit_means(const SubjectPoint *points, size_t count, size_t subject_count,
                          const CurveOptions *options, Arena *arena);

#endif
