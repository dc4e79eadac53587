/* Learning curves of a study: each subject's first, then the group's, for people and for models.
 * Tasks are never pooled, nor are people and simulated subjects. */
#ifndef SUBTOWER_CURVES_LEARNING_H
#define SUBTOWER_CURVES_LEARNING_H

#include "analysis/curves/fitting/mixed.h"
#include "analysis/fit/fit.h"
#include "analysis/measures/exclusion.h"
#include "base/progress.h"

/* What a curve is of. Observations with equal keys make one curve. */
typedef struct {
    const char *measure; /* one of PRACTICE_MEASURES, or a column's name */
    const char *task;    /* the spec; empty for a plain table */
    bool simulated;      /* the subjects are */
    const char *model;   /* a fit's label; empty for the subjects' own curve */
    const char *group;   /* the value of the `by` column; empty without one */
    CurveNoise noise;    /* the same for all curves of a measure */
} CurveKey;

typedef struct {
    const char *subject;
    SubjectPoint *points; /* curves.n of them, in order of x */
    CurveSet curves;
} SubjectCurve;

typedef struct {
    double x;
    size_t count;  /* of subjects; with one subject, of values */
    Quantity mean; /* the plain one, with Student's t interval */
    double centre; /* what the curve is fitted to: see curves_group_means */
} MeanPoint;

/* The medians of the subjects' fits that go one way. */
typedef struct {
    size_t count;
    double of[CURVE_MOST_PARAMETERS]; /* NAN where there is none */
} Medians;

/* One form over the subjects' own fits. */
typedef struct {
    size_t converged; /* subjects for whom it has parameters */
    size_t best;      /* subjects whose values change and for whom it has the lowest AICc */
    size_t decided;   /* subjects for whom it clearly has */
    Medians falling, rising;
    double held_out; /* the subjects' mean, over those for whom every form has one */
} FormSummary;

typedef struct {
    CurveKey key;
    SubjectCurve *subjects;
    size_t subject_count;
    FormSummary *forms;                   /* one for each of the group's fits */
    size_t verdicts[VERDICT_DECIDED + 1]; /* subjects, by CurveVerdict */
    size_t rising, falling;               /* subjects, by the sign of their strongest trend */
    MeanPoint *means;
    size_t mean_count;
    CurveSet group; /* fitted to the means; with one subject, that subject's */
} LearningCurve;

/* The mixed model over the curves that differ only in their group, which are its conditions. Its
 * units are their subjects, curve after curve. */
typedef struct {
    const LearningCurve **conditions;
    size_t condition_count, person_count, point_count;
    MixedFit fits[SIMPLE_FORM_COUNT];
    Contest contest;
    const CurveSet *doubts; /* a condition's, if the residuals of any contradict the noise */
} Hierarchy;

typedef enum {
    CAUTION_ROWS_LEFT_OUT,   /* `count` of `total` rows lack x or `about`, from line `place` */
    CAUTION_TWIN_NAMES,      /* `name`, and `detail` at line `place`, in the column `about` */
    CAUTION_HIDDEN_SUBJECTS, /* the column `about` seems to hold subjects, who were pooled */
    CAUTION_X_BY_APPEARANCE, /* the labels in the column `about` were put in the file's order */
    CAUTION_X_NOT_POSITIVE,
    CAUTION_TRIALS_LACKING,    /* the model `name` lacks `about` in `count` of `total` trials */
    CAUTION_GOALS_NOT_REACHED, /* the same, because its free runs failed */
    CAUTION_NOT_POSITIVE,      /* `count` values of `about` have no logarithm, and were left out */
    CAUTION_EXCLUDED,          /* `count` of `total` moves */
    CAUTION_SLOW_OPENING,      /* sessions' first moves took `count` of the first trials' `total` */
    CAUTION_TRIAL_LEFT_OUT,    /* trial `place` of the model `name` ended as `detail` */
    CAUTION_SIZES_DIFFER,      /* among the problems of the model `name`, or else of the subjects */
    CAUTION_STALE_SUBJECTS,    /* `count` of them, in the fit `name` */
    CAUTION_FEW_UNITS,         /* some intervals rest on fewer than `count` subjects */
    CAUTION_DROP_OUTS,         /* `count` of the `total` series of subjects end early */
} CurveCautionKind;

/* Something that a reader of the curves must know. */
typedef struct {
    CurveCautionKind kind;
    const char *about, *name, *detail;
    double count, total;
    int place;
} CurveCaution;

typedef struct {
    CurveOptions curve;     /* its noise is ignored: each curve's key has one */
    bool subject_intervals; /* for each subject's curves too, which is the slow part */
    bool hierarchical;
    int threads; /* 0 for every core */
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
    Hierarchy *hierarchies; /* if they were asked for */
    size_t hierarchy_count;
    CurveCaution *cautions;
    size_t caution_count;
    Arena arena; /* with `fit_arenas`, it holds everything, strings included */
    Arena *fit_arenas;
    size_t fit_arena_count;
} Learning;

/* The curves for a report, over trial number and without the excluded moves: time per move (the
 * subjects', and each rule model's predicted_ms), moves over the optimum (the subjects', and each
 * rule model's free run) and cycles per move. If problems differ in their number of disks, each
 * size gets its own curves. */
Learning *learning_from_fits(const Fits *fits, const Exclusion *exclusions, size_t exclusion_count,
                             const LearningOptions *options, Error *error);
void learning_free(Learning *learning);

/* The medians that describe the group: of the fits that go the way of its trend. Null if it has no
 * trend and its subjects' fits go both ways. */
const Medians *learning_medians(const LearningCurve *curve, size_t fit);

/* ---- Gathering values from any source ---- */

typedef struct Observations Observations;

/* Every string given to these functions is copied. */
Observations *observations_new(const char *x_label, const char *by);
void observations_free(Observations *observations);

/* Curves are sorted by cohort and group; measures and models keep the order of their first value,
 * but the subjects' own curve comes before any model's. The point's `subject` is ignored. */
void observations_add(Observations *observations, const CurveKey *key, const char *subject,
                      SubjectPoint point);
void observations_caution(Observations *observations, CurveCaution caution);

/* Fits each subject and then each group, and frees the observations. */
Learning *observations_fit(Observations *observations, const LearningOptions *options,
                           Error *error);

/* For observations_fit: fits the curves, which have their subjects and means. `groups` has each
 * one's points. */
bool learning_fit(Learning *learning, const Group *groups, const LearningOptions *options,
                  Error *error);

#endif
