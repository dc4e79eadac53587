/* Each subject's series and each group's is a job with its own arena and a seed drawn from its
 * name, so that a result depends neither on the threads nor on what else is fitted. */
#include "analysis/curves/observations.h"

#include "analysis/replay/jobs.h"
#include "analysis/stats/summary.h"
#include "base/string_map.h"

#include <ctype.h>
#include <string.h>

/* With fewer residual degrees of freedom or subjects, percentile intervals are clearly too narrow.
 */
enum { FEW_POINTS = 15 };

typedef struct {
    CurveKey key;
    size_t measure_rank, model_rank;
    StringMap subject_index;
    ARRAY(const char *) subjects;
    ARRAY(SubjectPoint) points;
} Gathered;

struct Observations {
    Learning *learning; /* its arena holds the strings */
    ARRAY(Gathered) curves;
    StringMap curve_index, ranks;
    ARRAY(CurveCaution) cautions;
    Text name;
};

/* ---- Gathering ---- */

Observations *observations_new(const char *x_label, const char *by) {
    Observations *observations = NEW(Observations);
    Learning *learning = observations->learning = NEW(Learning);
    learning->x_label = arena_string(&learning->arena, x_label);
    learning->by = arena_string(&learning->arena, by);
    return observations;
}

void observations_free(Observations *observations) {
    if (!observations) {
        return;
    }
    for (size_t i = 0; i < observations->curves.count; i++) {
        Gathered *curve = &observations->curves.items[i];
        string_map_free(&curve->subject_index);
        ARRAY_FREE(curve->subjects);
        ARRAY_FREE(curve->points);
    }
    learning_free(observations->learning);
    ARRAY_FREE(observations->curves);
    ARRAY_FREE(observations->cautions);
    string_map_free(&observations->curve_index);
    string_map_free(&observations->ranks);
    text_free(&observations->name);
    free(observations);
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

/* The position of a name in the order of first appearance. */
static size_t rank_of(StringMap *ranks, const char *name) {
    size_t rank = ranks->count;
    if (!string_map_get(ranks, name, &rank)) {
        string_map_put(ranks, name, rank);
    }
    return rank;
}

static Gathered *find_curve(Observations *observations, const CurveKey *key) {
    text_truncate(&observations->name, 0);
    text_addf(&observations->name, "%d\xFF%s\xFF%s\xFF%s\xFF%s", key->simulated, key->task,
              key->measure, key->model, key->group);
    size_t index = rank_of(&observations->curve_index, text_string(&observations->name));
    if (index == observations->curves.count) {
        Arena *arena = &observations->learning->arena;
        Gathered curve = {.key = {arena_string(arena, key->measure), arena_string(arena, key->task),
                                  key->simulated, arena_string(arena, key->model),
                                  arena_string(arena, key->group)}};
        curve.measure_rank = rank_of(&observations->ranks, key->measure);
        curve.model_rank = *key->model ? 1 + rank_of(&observations->ranks, key->model) : 0;
        ARRAY_PUSH(observations->curves, curve);
    }
    return &observations->curves.items[index];
}

void observations_add(Observations *observations, const CurveKey *key, const char *subject,
                      double x, double y) {
    Gathered *curve = find_curve(observations, key);
    size_t index = rank_of(&curve->subject_index, subject);
    if (index == curve->subjects.count) {
        ARRAY_PUSH(curve->subjects, arena_string(&observations->learning->arena, subject));
    }
    ARRAY_PUSH(curve->points, (SubjectPoint){x, y, index});
}

void observations_caution(Observations *observations, CurveCaution caution) {
    Arena *arena = &observations->learning->arena;
    caution.about = arena_string(arena, caution.about);
    caution.name = arena_string(arena, caution.name);
    caution.detail = arena_string(arena, caution.detail);
    ARRAY_PUSH(observations->cautions, caution);
}

/* ---- Arranging ---- */

/* Puts "4 disks" before "10 disks". */
static int compare_groups(const char *first, const char *second) {
    double one = isdigit((unsigned char)*first) ? strtod(first, NULL) : INFINITY;
    double other = isdigit((unsigned char)*second) ? strtod(second, NULL) : INFINITY;
    return one != other ? (one > other) - (one < other) : strcmp(first, second);
}

static int by_key(const void *first, const void *second) {
    const Gathered *a = first, *b = second;
    const int orders[] = {
        a->key.simulated - b->key.simulated,
        strcmp(a->key.task, b->key.task),
        (a->measure_rank > b->measure_rank) - (a->measure_rank < b->measure_rank),
        compare_groups(a->key.group, b->key.group),
        (a->model_rank > b->model_rank) - (a->model_rank < b->model_rank),
    };
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        if (orders[i]) {
            return orders[i];
        }
    }
    return 0;
}

static void split_into_subjects(const Gathered *gathered, LearningCurve *curve, Arena *arena) {
    curve->subject_count = gathered->subjects.count;
    curve->subjects = ARENA_ARRAY(arena, SubjectCurve, curve->subject_count);
    for (size_t i = 0; i < gathered->points.count; i++) {
        curve->subjects[gathered->points.items[i].subject].curves.n++;
    }
    for (size_t s = 0; s < curve->subject_count; s++) {
        size_t n = curve->subjects[s].curves.n;
        curve->subjects[s] = (SubjectCurve){.subject = gathered->subjects.items[s],
                                            .x = ARENA_ARRAY(arena, double, n),
                                            .y = ARENA_ARRAY(arena, double, n)};
    }
    for (size_t i = 0; i < gathered->points.count; i++) {
        const SubjectPoint *point = &gathered->points.items[i];
        SubjectCurve *subject = &curve->subjects[point->subject];
        subject->x[subject->curves.n] = point->x;
        subject->y[subject->curves.n++] = point->y;
    }
}

/* Leaves each subject one point at each x, so that everybody weighs the same in a group's mean. */
static void average_repeats(Gathered *gathered) {
    SubjectPoint *points = gathered->points.items;
    size_t kept = 0, repeats = 0;
    for (size_t i = 0; i < gathered->points.count; i++) {
        SubjectPoint *last = &points[kept ? kept - 1 : 0];
        if (kept && last->x == points[i].x && last->subject == points[i].subject) {
            last->y += (points[i].y - last->y) / (double)++repeats;
        } else {
            points[kept++] = points[i];
            repeats = 1;
        }
    }
    gathered->points.count = kept;
}

static void find_means(const Gathered *gathered, LearningCurve *curve, Arena *arena) {
    const SubjectPoint *points = gathered->points.items;
    double *values = NEW_ARRAY(double, gathered->points.count);
    ARRAY(MeanPoint) means = {0};
    for (size_t i = 0, count = 0; i < gathered->points.count; i++) {
        values[count++] = points[i].y;
        if (i + 1 == gathered->points.count || points[i + 1].x != points[i].x) {
            ARRAY_PUSH(means, (MeanPoint){points[i].x, count, summary_mean(values, count)});
            count = 0;
        }
    }
    curve->means = arena_copy(arena, means.items, means.count * sizeof *means.items);
    curve->mean_count = means.count;
    ARRAY_FREE(means);
    free(values);
}

static void arrange_curve(Gathered *gathered, LearningCurve *curve, Arena *arena) {
    curve->key = gathered->key;
    qsort(gathered->points.items, gathered->points.count, sizeof(SubjectPoint),
          subject_point_order);
    split_into_subjects(gathered, curve, arena);
    if (curve->subject_count > 1) {
        average_repeats(gathered);
    }
    find_means(gathered, curve, arena);
}

/* ---- Fitting ---- */

typedef struct {
    LearningCurve *curve;
    const Gathered *gathered;
    SubjectCurve *subject; /* null for the group */
    Arena *arena;
} Assignment;

typedef struct {
    ARRAY(Assignment) assignments;
    const LearningOptions *options;
} Fitting;

static bool fit_assignment(const void *context, size_t index, void *job, Error *error) {
    (void)job, (void)error;
    const Fitting *fitting = context;
    const Assignment *assignment = &fitting->assignments.items[index];
    LearningCurve *curve = assignment->curve;
    SubjectCurve *subject = assignment->subject;
    CurveOptions options = fitting->options->curve;
    if (!subject) {
        curve->group =
            curves_fit_means(assignment->gathered->points.items, assignment->gathered->points.count,
                             curve->subject_count, &options, assignment->arena);
        return true;
    }
    options.bootstrap.seed = random_derive_seed(options.bootstrap.seed, subject->subject);
    if (curve->subject_count > 1 && !fitting->options->subject_intervals) {
        options.bootstrap.resamples = 0;
    }
    subject->curves =
        curves_fit(subject->x, subject->y, subject->curves.n, &options, assignment->arena);
    return true;
}

static bool note_progress(void *context, size_t index, void *job, Error *error) {
    (void)job;
    const Fitting *fitting = context;
    return progress_report(fitting->options->progress, index + 1, fitting->assignments.count) ||
           error_set(error, ERROR_INTERRUPTED, "interrupted");
}

static bool fit_all(Observations *observations, const LearningOptions *options, Error *error) {
    Learning *learning = observations->learning;
    Fitting fitting = {.options = options};
    for (size_t c = 0; c < learning->curve_count; c++) {
        LearningCurve *curve = &learning->curves[c];
        for (size_t s = 0; s < curve->subject_count; s++) {
            ARRAY_PUSH(fitting.assignments, (Assignment){curve, .subject = &curve->subjects[s]});
        }
        if (curve->subject_count > 1) {
            ARRAY_PUSH(fitting.assignments,
                       (Assignment){curve, .gathered = &observations->curves.items[c]});
        }
    }
    learning->fit_arena_count = fitting.assignments.count;
    learning->fit_arenas = ARENA_ARRAY(&learning->arena, Arena, learning->fit_arena_count);
    for (size_t i = 0; i < fitting.assignments.count; i++) {
        fitting.assignments.items[i].arena = &learning->fit_arenas[i];
    }
    bool done = jobs_run(&(Jobs){.count = fitting.assignments.count,
                                 .threads = options->threads,
                                 .context = &fitting,
                                 .work = fit_assignment,
                                 .collect = note_progress},
                         error);
    ARRAY_FREE(fitting.assignments);
    return done;
}

/* ---- Summing up ---- */

static FormSummary summarise_form(const LearningCurve *curve, CurveForm form) {
    FormSummary summary = {0};
    for (size_t s = 0; s < curve->subject_count; s++) {
        const CurveSet *set = &curve->subjects[s].curves;
        bool wins = set->best == (int)form && set->verdict >= VERDICT_UNDECIDED;
        summary.converged += set->fits[form].converged;
        summary.best += wins;
        summary.decided += wins && set->verdict == VERDICT_DECIDED;
    }
    double *values = NEW_ARRAY(double, curve->subject_count);
    for (size_t k = 0; k < CURVE_MOST_PARAMETERS; k++) {
        size_t n = 0;
        for (size_t s = 0; s < curve->subject_count; s++) {
            Quantity estimate = curve->subjects[s].curves.fits[form].parameters[k].estimate;
            values[n] = estimate.value;
            n += estimate.defined;
        }
        summary.medians[k] = summary_median(values, n);
    }
    free(values);
    return summary;
}

static void summarise(LearningCurve *curve) {
    for (CurveForm form = 0; form < FORM_COUNT; form++) {
        curve->forms[form] = summarise_form(curve, form);
    }
    for (size_t s = 0; s < curve->subject_count; s++) {
        curve->verdicts[curve->subjects[s].curves.verdict]++;
    }
    if (curve->subject_count == 1) {
        curve->group = curve->subjects[0].curves;
    }
}

static void add_cautions(Observations *observations) {
    Learning *learning = observations->learning;
    bool few = false, uneven = false;
    for (size_t c = 0; c < learning->curve_count; c++) {
        const LearningCurve *curve = &learning->curves[c];
        size_t units = curve->subject_count > 1 ? curve->subject_count : curve->group.n;
        few |= units < FEW_POINTS && curve->group.best >= 0;
        for (size_t i = 0; curve->subject_count > 1 && i < curve->mean_count; i++) {
            uneven |= curve->means[i].count * 2 < curve->subject_count;
        }
    }
    if (few && learning->options.bootstrap.resamples) {
        observations_caution(observations, (CurveCaution){CAUTION_FEW_UNITS, .count = FEW_POINTS});
    }
    if (uneven) {
        observations_caution(observations, (CurveCaution){.kind = CAUTION_UNEVEN_MEANS});
    }
    learning->caution_count = observations->cautions.count;
    learning->cautions = arena_copy(&learning->arena, observations->cautions.items,
                                    learning->caution_count * sizeof(CurveCaution));
}

Learning *observations_fit(Observations *observations, const LearningOptions *options,
                           Error *error) {
    Learning *learning = observations->learning;
    learning->options = options->curve;
    learning->curve_count = observations->curves.count;
    learning->curves = ARENA_ARRAY(&learning->arena, LearningCurve, learning->curve_count);
    if (learning->curve_count) {
        qsort(observations->curves.items, learning->curve_count, sizeof(Gathered), by_key);
    }
    for (size_t c = 0; c < learning->curve_count; c++) {
        arrange_curve(&observations->curves.items[c], &learning->curves[c], &learning->arena);
    }
    if (bootstrap_check(options->curve.bootstrap, error) && fit_all(observations, options, error)) {
        for (size_t c = 0; c < learning->curve_count; c++) {
            summarise(&learning->curves[c]);
        }
        add_cautions(observations);
        observations->learning = NULL;
    } else {
        learning = NULL;
    }
    observations_free(observations);
    return learning;
}
