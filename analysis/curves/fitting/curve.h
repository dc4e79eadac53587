/* Fits forms of learning curve to one series or to a group, and compares them. docs/curves.md gives
 * the method. */
#ifndef SUBTOWER_CURVES_FITTING_CURVE_H
#define SUBTOWER_CURVES_FITTING_CURVE_H

#include "analysis/curves/fitting/form.h"
#include "analysis/curves/fitting/noise.h"
#include "analysis/stats/bootstrap.h"
#include "base/arena.h"

enum { CURVE_GRID_POINTS = 61, CURVE_RESAMPLES = 1000 };

/* With fewer points, or subjects, to find no trend is not to find that there is none. */
enum { CURVE_FEWEST_POINTS = 6, CURVE_FEWEST_SUBJECTS = 5 };

#define CURVE_SIGNIFICANT 0.05

typedef struct {
    double x, y;
    double trials;  /* of which a proportion y were right; 0 if unknown, or not binomial */
    size_t subject; /* counts from 0 */
} SubjectPoint;

/* For qsort: by x, then subject, then y. */
int subject_point_order(const void *first, const void *second);

typedef struct {
    bool zero_asymptote; /* a = 0; otherwise a >= 0 */
    CurveNoise noise;
    unsigned further_forms; /* bit f asks for the form f, beside the usual ones */
    Bootstrap bootstrap;    /* without resamples there are no intervals of any kind */
    bool held_out;
    bool in_group; /* the series is one subject's, and is given no points to draw */
} CurveOptions;

typedef struct {
    Quantity estimate; /* an interval that is open on one side is undefined, but has both ends */
    Quantity standard_error;
} CurveParameter;

typedef struct {
    double x, y;
    Interval band; /* pointwise */
} CurvePoint;

typedef struct {
    CurveForm form;
    bool fitted;     /* a search was made, and `curve` and `rss` are the best that it found */
    bool converged;  /* it came to rest; the flags and parameters need this */
    const char *why; /* null if it converged */
    bool at_bound;   /* a free asymptote came to rest at zero */
    bool straight;   /* the rate came to rest at its least, so the curve is all but a line */
    bool turns;      /* APEX has a peak or trough within the data, and so is never `best` */
    int direction;   /* 1 if it ends higher than it starts, else -1 */
    Curve curve;
    CurveParameter *parameters;                     /* the form's; null unless converged */
    double rss;                                     /* the deviance */
    double r_squared, bic, aicc_weight, bic_weight; /* each NAN if there is none */
    double aicc;
    double held_out;    /* the root of the mean deviance of points left out in turn */
    CurvePoint *points; /* CURVE_GRID_POINTS across the range of x, or null */
} CurveFit;

typedef enum {
    VERDICT_NONE,      /* there are too few points, subjects or fits to say */
    VERDICT_NO_CHANGE, /* there is no trend */
    VERDICT_UNDECIDED, /* the data cannot tell the forms apart */
    VERDICT_DECIDED,
} CurveVerdict;

typedef enum { TREND_LINEAR, TREND_LOG, TREND_RECIPROCAL, TREND_COUNT } TrendKind;

/* A test of whether y changes with x. Its p allows for the choice of the strongest trend. */
typedef struct {
    Quantity p;
    TrendKind strongest;
    double t[TREND_COUNT], df;
    int direction;
} TrendTest;

/* The best form against the one that comes closest. */
typedef struct {
    CurveVerdict verdict;
    int best, rival; /* CurveForms; -1 if there is none */
    double lead;     /* in AICc; for a group, the subjects' mean */
    double needed;   /* for one series: the lead that decides */
    Quantity p;      /* for a group: of the subjects' leads, by a t test on `df` */
    double t, df;
} Contest;

/* How the forms fare under one noise. */
typedef struct {
    double
        misfit; /* -2 log likelihood of the best fit, comparable between noises; NAN if untried */
    float scores[FORM_COUNT]; /* AICc less the lowest; NAN where there is none */
} Standings;

typedef struct {
    size_t n; /* of points; for a group, of means */
    CurveNoise noise;
    CurveFit *fits; /* the usual forms in their order, then the further ones */
    size_t fit_count;
    bool constant;      /* the values do not differ at all */
    bool overdispersed; /* counts scatter more than binomial ones, which is allowed for */
    TrendTest trend;
    Quantity change_point_p; /* where such a form was asked for */
    size_t change_points;    /* for a group: the subjects whose own test finds one */
    Contest contest;         /* its best form is the one to draw */

    Standings standings[NOISE_COUNT];
    double spread_z;    /* how surely the residuals' spread follows the curve's value */
    double serial;      /* the residuals' autocorrelation, if it had to be allowed for; else 0 */
    bool noise_doubted; /* the residuals contradict the noise */
    CurveNoise likelier_noise; /* `noise` itself if no other does better */
    bool withheld;             /* a form would have been decided on, but for that doubt */
} CurveSet;

/* Null if the form was not asked for, or is -1. */
const CurveFit *curve_fit_of(const CurveSet *set, int form);

/* Undefined where the fit has no such parameter. */
CurveParameter curve_parameter(const CurveFit *fit, size_t index);

/* Whether the test for a trend, or for a change point, finds one. */
bool curve_changes(const CurveSet *set);

/* Fits finite points that are in order of x, which may repeat, and that the noise allows. */
CurveSet curves_fit(const SubjectPoint *points, size_t count, const CurveOptions *options,
                    Arena *arena);

/* Subjects' points in order of x. A subject has at most one at each. */
typedef struct {
    const SubjectPoint *points;
    size_t count, subject_count;
} Group;

/* Gives the group's mean at each distinct x, on the noise's scale and then back, as it would be if
 * every subject had a value there: each subject's own level is taken out first. */
void curves_group_means(const Group *group, CurveNoise noise, double *means);

/* Fits those means. Errors, intervals and the trend take the subject as the unit. */
CurveSet curves_fit_group(const Group *group, const CurveOptions *options, Arena *arena);

/* Gives the group its verdict, from its subjects' own fits. */
void curves_judge_group(CurveSet *group, const CurveSet *const *subjects, size_t count);

#endif
