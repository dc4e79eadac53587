/* Results split by a column of the protocols, and tested. Each subject gets one score at each level
 * of the column, so the subject is the unit of every test and interval. */
#ifndef SUBTOWER_MEASURES_SPLITS_H
#define SUBTOWER_MEASURES_SPLITS_H

#include "analysis/measures/factors.h"
#include "analysis/stats/groups.h"

typedef enum {
    /* The subjects' own. */
    RESULT_SOLVED,
    RESULT_OPTIMAL,
    RESULT_EXCESS,
    RESULT_FIRST_TIME, /* of a trial's first move, but not the session's */
    RESULT_LATER_TIME,
    /* A model's. */
    RESULT_TRACED,
    RESULT_BITS,   /* with errors */
    RESULT_TIME_R, /* TIME_PREDICTED_PARTIAL */
    SPLIT_RESULT_COUNT
} SplitResult;

/* In JSON and CSV. */
extern const char *const RESULT_KEYS[SPLIT_RESULT_COUNT];

/* Times are scored as mean logarithms. Their means are given in seconds, and so are geometric, and
 * their differences as ratios. */
bool result_is_time(SplitResult result);

/* With more levels than this there are no contrasts, and the test is by permutation. */
enum { MOST_PAIRED_LEVELS = 6 };

typedef struct {
    size_t first, second; /* levels */
    Contrast contrast;
    Quantity p_holm; /* over the test's contrasts; if it is the only one, the test's own */
} LevelContrast;

typedef struct {
    size_t subjects;
    Quantity mean;
} LevelMean;

/* Whether one result differs between the levels. */
typedef struct {
    SplitResult result;
    const ModelMeasures *model; /* null for the subjects' own results */
    size_t stratum;             /* a level of `within`, or 0 */
    bool is_interaction;        /* whether it differs alike in all strata; it has only a test */

    const double *scores; /* level after level, for each of the roster's subjects; NAN for none */
    LevelMean *means;
    Anova anova;
    LevelContrast *contrasts;
    size_t contrast_count;

    Quantity p;      /* the only contrast's, or else the anova's */
    Quantity p_holm; /* over the split's tests of the subjects, or of this model */
} SplitTest;

typedef struct {
    const char *name;
    const FactorLevel *levels;
    size_t level_count;
    bool is_size; /* its levels count the task's objects */
} SplitColumn;

struct Split {
    SplitColumn by, within; /* `within` has no name, and one level, if there is none */
    SplitTest *tests;       /* the subjects' and then each model's, result by result */
    size_t test_count;
    const char *confound; /* another stored column whose value follows from `by`; may be null */
};

typedef struct {
    const Factors *factors;
    const StudyFactor *by, *within; /* `within` may be null */
    uint64_t seed;
} Crossing;

/* `like` is null, or the same split before exclusions, whose tests this one matches one for one. */
Split split_cohort(const Cohort *cohort, const Crossing *crossing, const Split *like, Arena *arena);

typedef struct {
    const char *const *by; /* if none: each stored column that has a few levels over whole trials */
    size_t by_count;
    const char *within; /* may be null; without `by`, the first split is then within each size */
} SplitRequest;

/* Fills in the splits of every cohort. Fails if a column is not there or varies in no cohort. */
bool measures_split(Measures *measures, Store *store, const SplitRequest *request, Error *error);

#endif
