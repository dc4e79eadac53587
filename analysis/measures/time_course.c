/* Predicted beside observed times, averaged over like moves. Each subject's mean log time comes
 * first, so that the intervals are over subjects. */
#include "analysis/measures/levels.h"

#include "analysis/stats/summary.h"

/* Bands of predicted time are half an octave wide, from 1 ms up. */
enum { MOST_GROUPS = 48, BANDS_PER_OCTAVE = 2, ENOUGH_SUBJECTS = 5 };

typedef struct {
    double observed, predicted;
    size_t moves;
} LogSums;

typedef struct {
    ARRAY(double) observed, predicted;
    size_t moves;
} MoveGroup;

static void add_trial(const TrialMeasures *trial, bool by_position, LogSums *sums) {
    for (size_t m = trial->opens_session; m < trial->trial->move_count; m++) {
        const ReplayMove *move = &trial->trial->moves[m];
        double group = by_position ? (double)m : BANDS_PER_OCTAVE * log2(move->predicted_ms);
        if (move_is_kept(trial, m) && move->time_ms > 0 && move->predicted_ms > 0 && group >= 0 &&
            group < MOST_GROUPS) {
            LogSums *sum = &sums[(size_t)group];
            sum->observed += log(move->time_ms / 1000);
            sum->predicted += log(move->predicted_ms / 1000);
            sum->moves++;
        }
    }
}

static Quantity geometric_mean(const double *logs, size_t count) {
    Quantity mean = summary_mean(logs, count);
    mean.value = exp(mean.value);
    mean.ci95.low = exp(mean.ci95.low);
    mean.ci95.high = exp(mean.ci95.high);
    return mean;
}

TimeCourse time_course(const ModelMeasures *model, bool by_position, Arena *arena) {
    MoveGroup groups[MOST_GROUPS] = {0};
    for (size_t s = 0; s < model->subject_count; s++) {
        LogSums sums[MOST_GROUPS] = {0};
        for (size_t t = 0; t < model->subjects[s].trial_count; t++) {
            add_trial(&model->subjects[s].trials[t], by_position, sums);
        }
        for (size_t g = 0; g < MOST_GROUPS; g++) {
            if (sums[g].moves) {
                ARRAY_PUSH(groups[g].observed, sums[g].observed / (double)sums[g].moves);
                ARRAY_PUSH(groups[g].predicted, sums[g].predicted / (double)sums[g].moves);
                groups[g].moves += sums[g].moves;
            }
        }
    }
    TimeCourse course = {ARENA_ARRAY(arena, TimePoint, MOST_GROUPS), 0};
    for (size_t g = 0; g < MOST_GROUPS; g++) {
        size_t subjects = groups[g].observed.count;
        if (subjects >= ENOUGH_SUBJECTS || (subjects && subjects == model->subject_count)) {
            course.points[course.count++] =
                (TimePoint){by_position ? (int)g + 1 : 0, subjects, groups[g].moves,
                            geometric_mean(groups[g].observed.items, subjects),
                            geometric_mean(groups[g].predicted.items, subjects).value};
        }
        ARRAY_FREE(groups[g].observed);
        ARRAY_FREE(groups[g].predicted);
    }
    return course;
}
