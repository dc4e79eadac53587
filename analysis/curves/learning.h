/* Learning curves of a study: each subject's first, then the group's, for people and for models.
 * Tasks are never pooled, nor are people and simulated subjects. */
#ifndef SUBTOWER_CURVES_LEARNING_H
#define SUBTOWER_CURVES_LEARNING_H

#include "analysis/curves/curve.h"
#include "analysis/fit/fit.h"
#include "base/progress.h"

/* What a curve is of. Observations with equal keys make one curve. */
typedef struct {
    const char *measure; /* "time-per-move", "excess", "cycles-per-move", or a column's name */
    const char *task;    /* the spec; empty for a plain table */
    bool simulated;      /* the subjects are */
    const char *model;   /* a fit's label; empty for the subjects' own curve */
    const char *group;   /* the value of the `by` column; empty without one */
} CurveKey;

typedef struct {
    const char *subject;
    double *x, *y; /* curves.n of each, in order of x */
    CurveSet curves;
} SubjectCurve;

typedef struct {
    double x;
    size_t count;  /* of subjects; with one subject, of values */
    Quantity mean; /* with Student's t interval */
} MeanPoint;

/* One form over the subjects' own fits. */
typedef struct {
    size_t converged; /* subjects for whom it has parameters */
    size_t best;      /* subjects whose values change and for whom it has the lowest AICc */
    size_t decided;   /* subjects for whom it clearly has */
    Quantity medians[CURVE_MOST_PARAMETERS]; /* over those who converged */
} FormSummary;

typedef struct {
    CurveKey key;
    SubjectCurve *subjects;
    size_t subject_count;
    FormSummary forms[FORM_COUNT];
    size_t verdicts[VERDICT_DECIDED + 1]; /* subjects, by CurveVerdict */
    MeanPoint *means;
    size_t mean_count;
    CurveSet group; /* fitted to the means; with one subject, that subject's */
} LearningCurve;

typedef enum {
    CAUTION_ROWS_LEFT_OUT,     /* `count` of `total` rows lack x or `about`, from line `place` */
    CAUTION_TWIN_NAMES,        /* `name`, and `detail` at line `place`, in the column `about` */
    CAUTION_TRIALS_LACKING,    /* the model `name` lacks `about` in `count` of `total` trials */
    CAUTION_GOALS_NOT_REACHED, /* the same, because its free runs failed */
    CAUTION_SLOW_OPENING,      /* sessions' first moves took `count` of the first trials' `total` */
    CAUTION_TRIAL_LEFT_OUT,    /* trial `place` of the model `name` ended as `detail` */
    CAUTION_SIZES_DIFFER,      /* among the problems of the model `name`, or else of the subjects */
    CAUTION_STALE_SUBJECTS,    /* `count` of them, in the fit `name` */
    CAUTION_FEW_UNITS,         /* fewer than `count` subjects or points were resampled */
    CAUTION_UNEVEN_MEANS,
} CurveCautionKind;

/* Something that a reader of the curves must know. */
typedef struct {
    CurveCautionKind kind;
    const char *about, *name, *detail;
    double count, total;
    int place;
} CurveCaution;

typedef struct {
    CurveOptions curve;
    bool subject_intervals; /* bootstrap each subject's curves too, which is the slow part */
    int threads;            /* 0 for every core */
    const Progress *progress;
} LearningOptions;

typedef struct {
    CurveOptions options;
    const char *x_label; /* "Trial" */
    const char *by;      /* what the groups are values of; empty if there are none */

    /* Curves that differ only in key.model are adjacent, the subjects' own first, and belong in one
     * figure. */
    LearningCurve *curves;
    size_t curve_count;
    CurveCaution *cautions;
    size_t caution_count;
    Arena arena; /* with `fit_arenas`, it holds everything, strings included */
    Arena *fit_arenas;
    size_t fit_arena_count;
} Learning;

/* The curves for a report, over trial number: time per move (the subjects', and each rule model's
 * predicted_ms), moves over the optimum (the subjects', and each rule model's free run) and cycles
 * per move. If problems differ in their number of disks, each size gets its own curves. */
Learning *learning_from_fits(const Fits *fits, const LearningOptions *options, Error *error);
void learning_free(Learning *learning);

#endif
