/* What a reader must be told before trusting a cohort's figures. */
#include "report/sections/sections.h"

/* With fewer subjects than this, percentile intervals cover well under 95%. */
enum { FEW_SUBJECTS = 15 };

static void caution_about_intervals(const Cohort *cohort, Sentences *cautions, Arena *arena) {
    size_t fewest = cohort->subject_count;
    for (size_t c = 0; c < cohort->condition_count; c++) {
        size_t count = cohort->models[0].conditions[c].subject_count;
        fewest = count && count < fewest ? count : fewest;
    }
    if (cohort->subject_count == 1) {
        ARRAY_PUSH(*cautions, "There is one subject, so intervals and tests take moves as "
                              "independent and say nothing about other people.");
    } else if (!cohort->models[0].study.moves.traced.ci95.defined) {
        return;
    } else if (cohort->subject_count && cohort->subject_count < FEW_SUBJECTS) {
        ARRAY_PUSH(*cautions, arena_format(arena,
                                           "Bootstrap intervals from as few as %zu subjects are "
                                           "narrower than they should be.",
                                           cohort->subject_count));
    } else if (fewest && fewest < FEW_SUBJECTS) {
        ARRAY_PUSH(*cautions,
                   arena_format(arena,
                                "The smallest condition has %zu subject%s; bootstrap intervals "
                                "from so few are narrower than they should be.",
                                fewest, plural_ending(fewest)));
    }
}

static void caution_about_pauses(const Cohort *cohort, Sentences *cautions, Arena *arena) {
    double share = cohort->slowest_share;
    if (share > 0.5) {
        ARRAY_PUSH(*cautions,
                   arena_format(arena,
                                "The slowest 1%% of the moves hold %.0f%% of the variance of time, "
                                "so the correlations and the regression on raw time rest "
                                "mostly on them; those on log time and on ranks are steadier.",
                                floor(100 * share)));
    }
}

Sentences cohort_cautions(const Cohort *cohort, Arena *arena) {
    Sentences cautions = {0};
    caution_about_intervals(cohort, &cautions, arena);
    size_t zero_times = 0;
    for (size_t m = 0; m < cohort->model_count; m++) {
        const ModelMeasures *model = &cohort->models[m];
        if (model->subject_count < cohort->roster_count) {
            ARRAY_PUSH(cautions,
                       arena_format(arena,
                                    "%s was fitted to %zu of the %zu subjects; only the paired "
                                    "comparisons set it against other models on the same moves.",
                                    model->fit->display_name, model->subject_count,
                                    cohort->roster_count));
        }
        if (model->study.times && model->study.times->together.zero_times > zero_times) {
            zero_times = model->study.times->together.zero_times;
        }
    }
    if (zero_times) {
        ARRAY_PUSH(cautions, arena_format(arena,
                                          "A time of 0 ms has no logarithm, so the measures of log "
                                          "time lack %zu move%s.",
                                          zero_times, plural_ending(zero_times)));
    }
    caution_about_pauses(cohort, &cautions, arena);
    return cautions;
}
