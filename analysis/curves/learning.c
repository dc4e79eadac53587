/* Each subject's series, each group's and each mixed model is a job with its own arena and a seed
 * drawn from its name, so that a result depends neither on the threads nor on what else is fitted.
 */
#include "analysis/curves/learning.h"

#include "analysis/replay/jobs.h"
#include "analysis/stats/summary.h"
#include "base/string_map.h"

#include <string.h>

typedef struct {
    LearningCurve *curve;
    const Group *group;    /* or else */
    SubjectCurve *subject; /* or else */
    Hierarchy *hierarchy;
    CurveForm form; /* of the hierarchy */
    Arena *arena;
} Assignment;

typedef struct {
    ARRAY(Assignment) assignments;
    const LearningOptions *options;
} Fitting;

/* ---- Hierarchies ---- */

static bool differ_only_in_group(const CurveKey *first, const CurveKey *second) {
    return first->simulated == second->simulated && strcmp(first->task, second->task) == 0 &&
           strcmp(first->measure, second->measure) == 0 && strcmp(first->model, second->model) == 0;
}

/* Models' curves get none: their subjects are no sample of a population. */
static void gather_hierarchies(Learning *learning) {
    learning->hierarchies = ARENA_ARRAY(&learning->arena, Hierarchy, learning->curve_count);
    const LearningCurve **conditions =
        ARENA_ARRAY(&learning->arena, const LearningCurve *, learning->curve_count);
    Hierarchy *open = NULL;
    for (const LearningCurve *curve = learning->curves;
         curve < learning->curves + learning->curve_count; curve++) {
        if (*curve->key.model) {
            continue;
        }
        if (!open || !differ_only_in_group(&open->conditions[0]->key, &curve->key)) {
            open = &learning->hierarchies[learning->hierarchy_count++];
            open->conditions = conditions;
        }
        *conditions++ = curve;
        open->condition_count++;
    }
}

/* Counts are taken to scatter more than binomial ones if they do so in a fifth of the subjects. */
static MixedSample sample_of(const Hierarchy *hierarchy, Arena *arena) {
    ARRAY(MixedUnit) units = {0};
    StringMap people = {0};
    size_t overdispersed = 0;
    for (size_t c = 0; c < hierarchy->condition_count; c++) {
        const LearningCurve *curve = hierarchy->conditions[c];
        for (const SubjectCurve *own = curve->subjects;
             own < curve->subjects + curve->subject_count; own++) {
            size_t person = people.count;
            string_map_get(&people, own->subject, &person);
            string_map_put(&people, own->subject, person);
            ARRAY_PUSH(units, (MixedUnit){own->points, own->curves.n, person, c});
            overdispersed += own->curves.overdispersed;
        }
    }
    MixedSample sample = {arena_copy(arena, units.items, units.count * sizeof *units.items),
                          units.count, people.count, hierarchy->condition_count,
                          5 * overdispersed > units.count};
    string_map_free(&people);
    ARRAY_FREE(units);
    return sample;
}

static void judge_hierarchy(Hierarchy *hierarchy) {
    Arena scratch = {0};
    MixedSample sample = sample_of(hierarchy, &scratch);
    hierarchy->person_count = sample.person_count;
    for (size_t i = 0; i < sample.unit_count; i++) {
        hierarchy->point_count += sample.units[i].count;
    }
    arena_free(&scratch);
    Contest *contest = &hierarchy->contest;
    *contest = mixed_contest(hierarchy->fits, hierarchy->person_count);
    bool changes = false, flat = true;
    for (size_t c = 0; c < hierarchy->condition_count; c++) {
        const CurveSet *set = &hierarchy->conditions[c]->group;
        changes |= curve_changes(set);
        flat &= set->contest.verdict == VERDICT_NO_CHANGE;
        hierarchy->doubts = set->noise_doubted ? set : hierarchy->doubts;
    }
    if (flat || (contest->verdict == VERDICT_DECIDED && (hierarchy->doubts || !changes))) {
        contest->verdict = flat ? VERDICT_NO_CHANGE : VERDICT_UNDECIDED;
    }
}

/* ---- Fitting ---- */

static bool fit_assignment(const void *context, size_t index, void *job, Error *error) {
    (void)job, (void)error;
    const Fitting *fitting = context;
    const Assignment *assignment = &fitting->assignments.items[index];
    LearningCurve *curve = assignment->curve;
    SubjectCurve *subject = assignment->subject;
    CurveOptions options = fitting->options->curve;
    options.noise = (curve ? curve : assignment->hierarchy->conditions[0])->key.noise;
    if (!curve) {
        MixedSample sample = sample_of(assignment->hierarchy, assignment->arena);
        assignment->hierarchy->fits[assignment->form] =
            mixed_fit(&sample, assignment->form, &options, assignment->arena);
    } else if (!subject) {
        curve->group = curves_fit_group(assignment->group, &options, assignment->arena);
    } else {
        options.bootstrap.seed = random_derive_seed(options.bootstrap.seed, subject->subject);
        options.in_group = curve->subject_count > 1;
        options.held_out = options.held_out && !(options.in_group && *curve->key.model);
        if (options.in_group && !fitting->options->subject_intervals) {
            options.bootstrap.resamples = 0;
        }
        subject->curves =
            curves_fit(subject->points, subject->curves.n, &options, assignment->arena);
    }
    return true;
}

static bool note_progress(void *context, size_t index, void *job, Error *error) {
    (void)job;
    const Fitting *fitting = context;
    return progress_report(fitting->options->progress, index + 1, fitting->assignments.count) ||
           error_set(error, ERROR_INTERRUPTED, "interrupted");
}

/* Runs the assignments, and leaves none. */
static bool run_assignments(Learning *learning, Fitting *fitting, Error *error) {
    for (size_t i = 0; i < fitting->assignments.count; i++) {
        fitting->assignments.items[i].arena = &learning->fit_arenas[learning->fit_arena_count++];
    }
    bool done = jobs_run(&(Jobs){.count = fitting->assignments.count,
                                 .threads = fitting->options->threads,
                                 .context = fitting,
                                 .work = fit_assignment,
                                 .collect = note_progress},
                         error);
    ARRAY_FREE(fitting->assignments);
    return done;
}

/* ---- Summing up ---- */

static Medians find_medians(const LearningCurve *curve, size_t index, int direction) {
    Medians medians = {0};
    double *values = NEW_ARRAY(double, curve->subject_count);
    for (size_t k = 0; k < CURVE_MOST_PARAMETERS; k++) {
        size_t n = 0;
        for (size_t s = 0; s < curve->subject_count; s++) {
            const CurveFit *fit = &curve->subjects[s].curves.fits[index];
            double parameters[CURVE_MOST_PARAMETERS];
            (fit->straight ? curve_limit_parameters : curve_parameters)(&fit->curve, parameters);
            values[n] = parameters[k];
            n += curve_parameter(fit, k).estimate.defined && fit->direction == direction;
        }
        medians.count = k == CURVE_C ? n : medians.count;
        Quantity median = summary_median(values, n);
        medians.of[k] = median.defined ? median.value : NAN;
    }
    free(values);
    return medians;
}

static bool all_forms_were_held_out(const CurveSet *set) {
    bool all = true;
    for (size_t i = 0; i < set->fit_count; i++) {
        all &= isfinite(set->fits[i].held_out);
    }
    return all;
}

static FormSummary summarise_form(const LearningCurve *curve, size_t index) {
    FormSummary summary = {.falling = find_medians(curve, index, -1),
                           .rising = find_medians(curve, index, 1)};
    double held_out = 0;
    for (size_t s = 0; s < curve->subject_count; s++) {
        const CurveSet *set = &curve->subjects[s].curves;
        bool wins = set->contest.best == (int)set->fits[index].form &&
                    set->contest.verdict >= VERDICT_UNDECIDED;
        summary.converged += set->fits[index].converged;
        summary.best += wins;
        summary.decided += wins && set->contest.verdict == VERDICT_DECIDED;
        if (all_forms_were_held_out(set)) {
            summary.held_out += set->fits[index].held_out;
            held_out++;
        }
    }
    summary.held_out = held_out > 0 ? summary.held_out / held_out : NAN;
    return summary;
}

const Medians *learning_medians(const LearningCurve *curve, size_t fit) {
    const FormSummary *form = &curve->forms[fit];
    if (curve_changes(&curve->group)) {
        return curve->group.trend.direction > 0 ? &form->rising : &form->falling;
    }
    return !form->rising.count ? &form->falling : !form->falling.count ? &form->rising : NULL;
}

static void summarise(LearningCurve *curve, Arena *arena) {
    const CurveSet **sets = NEW_ARRAY(const CurveSet *, curve->subject_count);
    for (size_t s = 0; s < curve->subject_count; s++) {
        const CurveSet *set = sets[s] = &curve->subjects[s].curves;
        double t = set->trend.t[set->trend.strongest];
        curve->verdicts[set->contest.verdict]++;
        curve->rising += t > 0;
        curve->falling += t < 0;
    }
    if (curve->subject_count == 1) {
        curve->group = curve->subjects[0].curves;
    } else {
        curves_judge_group(&curve->group, sets, curve->subject_count);
    }
    free(sets);
    curve->forms = ARENA_ARRAY(arena, FormSummary, curve->group.fit_count);
    for (size_t i = 0; i < curve->group.fit_count; i++) {
        curve->forms[i] = summarise_form(curve, i);
    }
}

bool learning_fit(Learning *learning, const Group *groups, const LearningOptions *options,
                  Error *error) {
    Fitting fitting = {.options = options};
    for (size_t c = 0; c < learning->curve_count; c++) {
        LearningCurve *curve = &learning->curves[c];
        if (curve->subject_count > 1) {
            ARRAY_PUSH(fitting.assignments, (Assignment){curve, .group = &groups[c]});
        }
        for (size_t s = 0; s < curve->subject_count; s++) {
            ARRAY_PUSH(fitting.assignments, (Assignment){curve, .subject = &curve->subjects[s]});
        }
    }
    learning->fit_arenas =
        ARENA_ARRAY(&learning->arena, Arena,
                    fitting.assignments.count + SIMPLE_FORM_COUNT * learning->curve_count);
    if (!run_assignments(learning, &fitting, error)) {
        return false;
    }
    for (size_t c = 0; c < learning->curve_count; c++) {
        summarise(&learning->curves[c], &learning->arena);
    }
    if (options->hierarchical) {
        gather_hierarchies(learning);
    }
    for (size_t i = 0; i < SIMPLE_FORM_COUNT * learning->hierarchy_count; i++) {
        ARRAY_PUSH(fitting.assignments,
                   (Assignment){.hierarchy = &learning->hierarchies[i / SIMPLE_FORM_COUNT],
                                .form = i % SIMPLE_FORM_COUNT});
    }
    bool done = fitting.assignments.count == 0 || run_assignments(learning, &fitting, error);
    for (size_t h = 0; done && h < learning->hierarchy_count; h++) {
        judge_hierarchy(&learning->hierarchies[h]);
    }
    return done;
}

void learning_free(Learning *learning) {
    if (!learning) {
        return;
    }
    for (size_t i = 0; i < learning->fit_arena_count; i++) {
        arena_free(&learning->fit_arenas[i]);
    }
    arena_free(&learning->arena);
    free(learning);
}
