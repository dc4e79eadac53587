/* The steps by which measures.c climbs from trials to a cohort. Internal to this folder. */
#ifndef SUBTOWER_MEASURES_LEVELS_H
#define SUBTOWER_MEASURES_LEVELS_H

#include "analysis/measures/measures.h"

typedef struct {
    Arena *arena;
    Bootstrap bootstrap;
} Workshop;

static inline bool move_is_kept(const TrialMeasures *trial, size_t index) {
    return !trial->excluded || !trial->excluded[index];
}

/* A trial stays unless it has moves and loses them all. */
static inline bool trial_is_kept(const TrialMeasures *trial) {
    return trial->moves.counts.moves || !trial->trial->move_count;
}

/* Appends the trial's timed moves, apart from excluded ones. */
void trial_gather_times(const TrialMeasures *trial, TimedMoves *moves);

/* Fills in the rest of a trial whose `trial`, `excluded` and `opens_session` are set. */
void trial_measure(TrialMeasures *measures, const Task *task, bool with_times, Arena *arena);

/* Fills in the rest of a subject whose `fit` and `trials` are set. */
void subject_measure(SubjectMeasures *subject, bool with_times, Arena *arena);

/* Pools the model's subjects, over the trials of one condition or, if that is null, over all. */
GroupMeasures group_measure(const ModelMeasures *model, const char *condition,
                            const Workshop *workshop);

/* Fills in the model's `in_sample` and `unseen`. */
void model_measure_unseen(ModelMeasures *model, const Workshop *workshop);

TimeCourse time_course(const ModelMeasures *model, bool by_position, Arena *arena);

/* Fills in the cohort's comparisons and each model's contested moves. */
void cohort_compare_models(Cohort *cohort, const Workshop *workshop);

/* Fills in the cohort's counts and performance from its subjects, each given once. */
void cohort_describe(Cohort *cohort, const SubjectMeasures *const *subjects, size_t count,
                     const Workshop *workshop);

/* The share of the variance of time that lies in the slowest hundredth of the moves. */
double model_share_of_slowest(const ModelMeasures *model);

#endif
