#include "analysis/measures/splits.h"

#include "analysis/measures/levels.h"
#include "analysis/stats/distribution.h"
#include "base/string_map.h"

#include <string.h>

const char *const RESULT_KEYS[SPLIT_RESULT_COUNT] = {
    [RESULT_SOLVED] = "solved",           [RESULT_OPTIMAL] = "optimal",
    [RESULT_EXCESS] = "excess",           [RESULT_FIRST_TIME] = "first_move_s",
    [RESULT_LATER_TIME] = "later_move_s", [RESULT_TRACED] = "traced",
    [RESULT_BITS] = "bits_with_errors",   [RESULT_TIME_R] = "predicted_partial_r",
};

bool result_is_time(SplitResult result) {
    return result == RESULT_FIRST_TIME || result == RESULT_LATER_TIME;
}

/* A cell is a level of `by` in a level of `within`. */
typedef struct {
    const Cohort *cohort;
    const Factors *factors;
    const StudyFactor *by, *within;
    size_t levels, strata, subjects;
    StringMap place_in_roster;
    uint64_t seed;
    Arena *arena;
} Splitter;

/* ---- Each subject's scores ---- */

typedef struct {
    Ratio means[SPLIT_RESULT_COUNT];
    TimedMoves timed;
} CellSums;

static void add_value(CellSums *cell, SplitResult result, double value) {
    if (!isnan(value) && (!result_is_time(result) || isfinite(value))) {
        cell->means[result].numerator += value;
        cell->means[result].denominator++;
    }
}

static CellSums *cell_at(const Splitter *splitter, CellSums *cells, const int *by,
                         const int *within, size_t slot) {
    int stratum = within ? within[slot] : 0;
    return by[slot] == NO_LEVEL || stratum == NO_LEVEL
               ? NULL
               : &cells[(size_t)stratum * splitter->levels + (size_t)by[slot]];
}

static void add_move(CellSums *cell, const TrialMeasures *trial, size_t index) {
    const ReplayMove *move = &trial->trial->moves[index];
    if (index > 0 || !trial->opens_session) {
        add_value(cell, index ? RESULT_LATER_TIME : RESULT_FIRST_TIME, log(move->time_ms / 1000));
    }
    add_value(cell, RESULT_TRACED, move->credit);
    add_value(cell, RESULT_BITS, -log2(move->probability_with_errors));
    if (!isnan(move->time_ms) && !isnan(move->predicted_ms)) {
        ARRAY_PUSH(cell->timed, timed_move(trial->trial, index, trial->opens_session));
    }
}

static void add_trial(const Splitter *splitter, const SubjectFit *subject,
                      const TrialMeasures *trial, CellSums *cells) {
    const int *by = factor_codes(splitter->factors, splitter->by, subject, trial->trial);
    const int *within =
        splitter->within ? factor_codes(splitter->factors, splitter->within, subject, trial->trial)
                         : NULL;
    if (!by || !trial_is_kept(trial)) {
        return;
    }
    /* A column that marks moves would leave only the trials in which it happens not to vary. */
    bool by_move = splitter->by->by_move || (splitter->within && splitter->within->by_move);
    CellSums *cell = by_move ? NULL : cell_at(splitter, cells, by, within, 0);
    if (cell) {
        bool solved = trial->trial->solved;
        double excess = trial->excess.defined ? trial->excess.value : NAN;
        add_value(cell, RESULT_SOLVED, solved);
        add_value(cell, RESULT_OPTIMAL, solved && isnan(excess) ? excess : solved && excess == 0);
        add_value(cell, RESULT_EXCESS, excess);
    }
    for (size_t m = 0; m < trial->trial->move_count; m++) {
        cell = cell_at(splitter, cells, by, within, 1 + m);
        if (cell && move_is_kept(trial, m)) {
            add_move(cell, trial, m);
        }
    }
}

/* `scores` has, for each result and in it each cell, a score for each subject of the roster. */
static void score_subject(const Splitter *splitter, const SubjectMeasures *subject,
                          double *scores) {
    size_t count = splitter->strata * splitter->levels, place = 0;
    CellSums *cells = NEW_ARRAY(CellSums, count);
    string_map_get(&splitter->place_in_roster, subject->fit->replay->subject, &place);
    for (size_t t = 0; t < subject->trial_count; t++) {
        add_trial(splitter, subject->fit, &subject->trials[t], cells);
    }
    for (size_t c = 0; c < count; c++) {
        Correlation times =
            times_correlate(cells[c].timed.items, cells[c].timed.count, TIME_PREDICTED_PARTIAL);
        add_value(&cells[c], RESULT_TIME_R, times.defined ? times.r : NAN);
        for (SplitResult result = 0; result < SPLIT_RESULT_COUNT; result++) {
            Ratio mean = cells[c].means[result];
            scores[(result * count + c) * splitter->subjects + place] =
                mean.numerator / mean.denominator;
        }
        ARRAY_FREE(cells[c].timed);
    }
    free(cells);
}

/* The caller frees the scores. */
static double *score_subjects(const Splitter *splitter, const ModelMeasures *model) {
    size_t count = SPLIT_RESULT_COUNT * splitter->strata * splitter->levels * splitter->subjects;
    double *scores = NEW_ARRAY(double, count);
    for (size_t i = 0; i < count; i++) {
        scores[i] = NAN;
    }
    for (size_t s = 0; s < (model ? model->subject_count : splitter->subjects); s++) {
        score_subject(splitter, model ? &model->subjects[s] : splitter->cohort->roster[s], scores);
    }
    return scores;
}

/* ---- One test ---- */

static double on_own_scale(SplitResult result, double value, bool is_mean) {
    double least = result == RESULT_TIME_R ? -1 : 0;
    double most = result == RESULT_EXCESS || result == RESULT_BITS ? INFINITY : 1;
    return result_is_time(result) ? exp(value) : is_mean ? fmax(least, fmin(most, value)) : value;
}

static void rescale(SplitResult result, Quantity *quantity, bool is_mean) {
    quantity->value = on_own_scale(result, quantity->value, is_mean);
    quantity->ci95.low = on_own_scale(result, quantity->ci95.low, is_mean);
    quantity->ci95.high = on_own_scale(result, quantity->ci95.high, is_mean);
}

static LevelMean level_mean(SplitResult result, const double *scores, size_t subjects) {
    double *present = NEW_ARRAY(double, subjects);
    LevelMean level = {0};
    for (size_t s = 0; s < subjects; s++) {
        present[level.subjects] = scores[s];
        level.subjects += !isnan(scores[s]);
    }
    level.mean = groups_test_mean(present, level.subjects).mean;
    rescale(result, &level.mean, true);
    free(present);
    return level;
}

/* A later level is set against an earlier one. */
static void contrast_levels(const Splitter *splitter, SplitTest *test) {
    size_t levels = splitter->levels, subjects = splitter->subjects, count = 0;
    test->contrasts = ARENA_ARRAY(splitter->arena, LevelContrast, levels * (levels - 1) / 2);
    Quantity p[MOST_PAIRED_LEVELS * MOST_PAIRED_LEVELS];
    for (size_t first = 0; first < levels; first++) {
        for (size_t second = 0; second < first; second++) {
            if (test->means[first].subjects > 1 && test->means[second].subjects > 1) {
                Contrast contrast = groups_contrast(test->scores + first * subjects,
                                                    test->scores + second * subjects, subjects);
                rescale(test->result, &contrast.difference.mean, false);
                p[count] = contrast.difference.p;
                test->contrasts[count++] = (LevelContrast){first, second, .contrast = contrast};
            }
        }
    }
    holm_adjust(p, count);
    for (size_t i = 0; i < count; i++) {
        test->contrasts[i].p_holm = p[i];
    }
    test->contrast_count = count;
}

static Anova test_rows(const Splitter *splitter, const double *rows, size_t count) {
    Anova anova =
        count <= MOST_PAIRED_LEVELS ? groups_anova(rows, count, splitter->subjects) : (Anova){0};
    return anova.p.defined || count < 2
               ? anova
               : groups_permute(rows, count, splitter->subjects, splitter->seed);
}

/* Levels that fewer than two subjects have are left out. With two, the contrast is the test. */
static void test_levels(const Splitter *splitter, SplitTest *test) {
    size_t subjects = splitter->subjects, held = 0;
    double *rows = NEW_ARRAY(double, splitter->levels *subjects);
    test->means = ARENA_ARRAY(splitter->arena, LevelMean, splitter->levels);
    for (size_t l = 0; l < splitter->levels; l++) {
        test->means[l] = level_mean(test->result, test->scores + l * subjects, subjects);
        if (test->means[l].subjects > 1) {
            memcpy(rows + subjects * held++, test->scores + l * subjects, subjects * sizeof *rows);
        }
    }
    if (splitter->levels <= MOST_PAIRED_LEVELS) {
        contrast_levels(splitter, test);
    }
    if (test->contrast_count == 1 && test->contrasts->p_holm.defined) {
        test->anova.within = test->contrasts->contrast.paired;
        test->p = test->contrasts->p_holm;
    } else {
        test->anova = test_rows(splitter, rows, held);
        test->p = test->anova.p;
    }
    free(rows);
}

/* Where one of the two columns has two levels, and subjects have both, the interaction is the
 * other's effect on the difference between them. `scores` has a row for each cell. */
static Anova test_interaction(const Splitter *splitter, const double *scores, bool across_strata) {
    size_t subjects = splitter->subjects,
           rows = across_strata ? splitter->levels : splitter->strata;
    size_t stride = (across_strata ? 1 : 2) * subjects, gap = (across_strata ? rows : 1) * subjects;
    if ((across_strata ? splitter->strata : splitter->levels) != 2) {
        return (Anova){0};
    }
    double *differences = NEW_ARRAY(double, rows *subjects);
    for (size_t i = 0; i < rows * subjects; i++) {
        const double *score = scores + i / subjects * stride + i % subjects;
        differences[i] = score[gap] - score[0];
    }
    Anova anova = test_rows(splitter, differences, rows);
    free(differences);
    return anova;
}

/* ---- One split ---- */

typedef ARRAY(SplitTest) SplitTests;

static bool has_any(const double *scores, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!isnan(scores[i])) {
            return true;
        }
    }
    return false;
}

static void test_result(const Splitter *splitter, SplitTest test, const double *scores,
                        SplitTests *tests) {
    size_t size = splitter->levels * splitter->subjects;
    for (test.stratum = 0; test.stratum < splitter->strata; test.stratum++) {
        test.scores =
            arena_copy(splitter->arena, scores + test.stratum * size, size * sizeof *scores);
        ARRAY_PUSH(*tests, test);
        test_levels(splitter, &ARRAY_LAST(*tests));
    }
    if (splitter->within) {
        Anova anova = test_interaction(splitter, scores, true);
        anova = anova.p.defined ? anova : test_interaction(splitter, scores, false);
        ARRAY_PUSH(*tests, (SplitTest){test.result, test.model, .is_interaction = true,
                                       .anova = anova, .p = anova.p});
    }
}

static void adjust_family(SplitTest *tests, size_t count) {
    Quantity *p = NEW_ARRAY(Quantity, count);
    for (size_t i = 0; i < count; i++) {
        p[i] = tests[i].p;
    }
    holm_adjust(p, count);
    for (size_t i = 0; i < count; i++) {
        tests[i].p_holm = p[i];
        if (tests[i].contrast_count == 1 && tests[i].contrasts->p_holm.defined) {
            tests[i].contrasts[0].p_holm = p[i];
        }
    }
    free(p);
}

static void test_family(const Splitter *splitter, const ModelMeasures *model, const Split *like,
                        SplitTests *tests) {
    size_t first = tests->count, size = splitter->strata * splitter->levels * splitter->subjects;
    double *scores = score_subjects(splitter, model);
    for (SplitResult result = model ? RESULT_TRACED : 0;
         result < (model ? SPLIT_RESULT_COUNT : RESULT_TRACED); result++) {
        const SplitTest *next =
            like && tests->count < like->test_count ? &like->tests[tests->count] : NULL;
        if (like ? next && next->result == result && (!model || next->model->fit == model->fit)
                 : has_any(scores + result * size, size)) {
            test_result(splitter, (SplitTest){.result = result, .model = model},
                        scores + result * size, tests);
        }
    }
    if (tests->count > first) {
        adjust_family(tests->items + first, tests->count - first);
    }
    free(scores);
}

static SplitColumn keep_column(const Splitter *splitter, const StudyFactor *factor) {
    if (!factor) {
        return (SplitColumn){.level_count = 1};
    }
    FactorLevel *levels = ARENA_ARRAY(splitter->arena, FactorLevel, factor->level_count);
    for (size_t l = 0; l < factor->level_count; l++) {
        levels[l] = (FactorLevel){arena_string(splitter->arena, factor->levels[l].value),
                                  arena_string(splitter->arena, factor->levels[l].up_to)};
    }
    return (SplitColumn){arena_string(splitter->arena, factor->name), levels, factor->level_count,
                         !factor_is_stored(splitter->factors, factor) &&
                             strcmp(factor->name, FACTOR_SIZE) == 0};
}

Split split_cohort(const Cohort *cohort, const Crossing *crossing, const Split *like,
                   Arena *arena) {
    Splitter splitter = {cohort,           crossing->factors,      crossing->by,
                         crossing->within, .seed = crossing->seed, .arena = arena};
    splitter.levels = splitter.by->level_count;
    splitter.strata = splitter.within ? splitter.within->level_count : 1;
    splitter.subjects = cohort->roster_count;
    for (size_t s = 0; s < cohort->roster_count; s++) {
        string_map_put(&splitter.place_in_roster, cohort->roster[s]->fit->replay->subject, s);
    }
    SplitTests tests = {0};
    test_family(&splitter, NULL, like, &tests);
    for (size_t m = 0; m < cohort->model_count && !cohort->models[m].fit->baseline; m++) {
        test_family(&splitter, &cohort->models[m], like, &tests);
        arena_rest(&cohort->models[m].fit->arena);
    }
    Split split = {keep_column(&splitter, splitter.by), keep_column(&splitter, splitter.within),
                   arena_copy(splitter.arena, tests.items, tests.count * sizeof *tests.items),
                   tests.count,
                   arena_string(arena, factors_find_confound(crossing->factors, crossing->by,
                                                             crossing->within))};
    ARRAY_FREE(tests);
    string_map_free(&splitter.place_in_roster);
    return split;
}
