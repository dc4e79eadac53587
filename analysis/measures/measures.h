/* Everything that a results section says about moves and times, computed from stored fits.
 * docs/measures.md defines each measure.
 *
 * Trials fall into cohorts, by task and by whether the subject is simulated. Nothing is ever pooled
 * across cohorts. The results point into the fits, which must outlive them. */
#ifndef SUBTOWER_MEASURES_MEASURES_H
#define SUBTOWER_MEASURES_MEASURES_H

#include "analysis/fit/fit.h"
#include "analysis/measures/exclusion.h"
#include "analysis/score/moves.h"
#include "analysis/score/times.h"
#include "analysis/stats/groups.h"

typedef struct {
    const ReplayTrial *trial;
    const bool *excluded; /* for each move; null if none of the subject's is */
    MoveMeasures moves;
    bool opens_session; /* it holds the subject's first move */
    const TrialCorrelation
        *correlations; /* by TimeCorrelation; null without predicted times, as `times` is below */
    Quantity excess;   /* the person's moves over the optimum; see trial_excess */
    Quantity model_excess; /* the free run's, if it reached the goal */
} TrialMeasures;

/* A study has too many trials for these to be kept. */
TimeMeasures trial_times(const TrialMeasures *trial);

typedef struct {
    const SubjectFit *fit; /* the name is fit->replay->subject */
    MoveMeasures moves;
    const TimeMeasures *times; /* over all of the subject's moves together */
    const Pooled *within;      /* by TimeCorrelation: the trials' own correlations, pooled */
    TrialMeasures *trials;     /* those that belong to the cohort */
    size_t trial_count;
} SubjectMeasures;

typedef struct {
    /* All the moves together, as in a scatter plot. The correlations' p and intervals take moves as
     * independent, so for a claim about people quote the pooled ones below. The regression's
     * intervals are by resampling subjects. */
    TimeMeasures together;
    Pooled subjects[TIME_CORRELATION_COUNT]; /* each subject's r over all their moves, pooled */
    Pooled within[TIME_CORRELATION_COUNT];   /* each subject's `within`, pooled; if `per_trial` */
    Quantity trial_median[TIME_CORRELATION_COUNT]; /* over single trials; if `per_trial` */
    Quantity median_ms_per_cycle;                  /* over the subjects' own slopes */
    Quantity gain; /* mean over subjects of the log-time variance that cycles add (delta r^2) */
    PooledDifference lead_over_first_move; /* TIME_PEARSON_LOG minus TIME_FIRST_MOVE_LOG */
} GroupTimes;

/* A whole cohort, or one condition of it. With several subjects, intervals are by resampling them.
 * With one, the figures are that subject's, and the intervals are over moves. */
typedef struct {
    const char *condition; /* null for the whole cohort; empty for trials that have none */
    size_t subject_count, trial_count;
    MoveMeasures moves;
    const GroupTimes *times;
    Quantity model_excess; /* mean over the free runs that reached the goal */
    size_t optimal_runs;   /* free runs that reached it in the fewest moves */
} GroupMeasures;

/* Geometric means over subjects, of the moves at one place in a trial or of one predicted time. */
typedef struct {
    int position; /* from 1; 0 for a band of predicted time */
    size_t subjects, moves;
    Quantity observed_s;
    double predicted_s;
} TimePoint;

typedef struct {
    TimePoint *points;
    size_t count;
} TimeCourse;

typedef struct {
    const Fit *fit;
    GroupMeasures study;
    GroupMeasures *conditions; /* one for each of the cohort's conditions, in its order */
    SubjectMeasures *subjects;
    size_t subject_count;
    size_t in_sample;                      /* subjects on whom the model was trained */
    GroupMeasures unseen;                  /* the others, if there are both kinds */
    TimeCourse by_position, by_prediction; /* for the first model */

    /* Traced correspondence on the moves where the cohort's rule models do not all agree.
     * `contested_moves` is 0 unless there are two rule models or more. */
    size_t contested_moves;
    double contested_matched;
    Quantity contested;
} ModelMeasures;

/* A rule model against a later model or baseline, on the moves that both replayed. */
typedef struct {
    size_t first, second; /* indices into the cohort's models */
    size_t subject_count, moves;
    Quantity difference; /* first's traced correspondence minus second's */

    /* The moves for which they predict differently; a baseline's prediction is its drawn one. */
    size_t disagreements, first_matched, second_matched;
    Quantity first_share, second_share; /* of the disagreements */

    size_t first_wins, second_wins; /* subjects whom one predicts better than the other does */
    Quantity p;                     /* the exact two-sided sign test on those */
    Quantity p_holm;                /* adjusted for all of the cohort's comparisons */

    MeanTest bits; /* each subject's bits a move with errors, first's minus second's */
    Quantity bits_p_holm;

    /* First's pooled TIME_PREDICTED_PARTIAL minus second's. */
    PooledDifference time_difference;
    Quantity time_p_holm;
} Comparison;

/* How well people solved, whatever the model. */
typedef struct {
    int trial; /* its number; unset in the row for all trials */
    size_t trials, solved, optimal;
    Quantity mean_moves, mean_optimum;
    Quantity excess;        /* mean moves over the optimum, with its interval */
    Quantity solved_excess; /* the same over the solved trials alone */
} Performance;

typedef struct Split Split;

typedef struct {
    const char *task;  /* the spec */
    const char *title; /* "Tower of Hanoi", with the spec if two tasks would share a title */
    bool simulated;
    size_t subject_count, trial_count, move_count, timed_count;
    size_t excluded_count;   /* moves left out of the counts above */
    const char **conditions; /* sorted; none unless there are at least two */
    size_t condition_count;

    ModelMeasures *models; /* the fits that reach this cohort, in their order */
    size_t model_count;
    Comparison *comparisons;
    size_t comparison_count;
    Performance performance;
    Performance *by_trial; /* in order of trial number */
    size_t by_trial_count;

    Split *splits; /* see splits.h */
    size_t split_count;

    const SubjectMeasures **roster; /* each subject that any fit holds, excluded or not */
    size_t roster_count;
    double slowest_share; /* of the variance of time, in the slowest hundredth of the moves */
} Cohort;

typedef struct {
    Bootstrap bootstrap;
    const char *const *exclusions; /* as the user typed them; see EXCLUSION_HELP */
    size_t exclusion_count;
} MeasureOptions;

typedef struct {
    Bootstrap bootstrap;
    Cohort *cohorts; /* with nothing excluded; people first, then simulated subjects */
    size_t cohort_count;

    /* The same again without the excluded moves, or null if the user asked for no exclusion.
     * Cohorts, models, conditions, comparisons, subjects and trials match index for index. */
    Cohort *after_exclusion;
    Exclusion *exclusions;
    size_t exclusion_count;
    Arena arena;
} Measures;

/* Sorts fits from the fewest bits a move, with errors, to the most. Bits on other subjects do not
 * compare, so a fit that covers more moves comes first. */
void fits_rank(Fit *fits, size_t count);

/* Fails if an exclusion is malformed or names something that is not there. */
Measures *measures_compute(const Fits *fits, const MeasureOptions *options, Error *error);
void measures_free(Measures *measures);

#endif
