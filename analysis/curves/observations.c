/* Gathers values for learning curves from any source, and sorts them into subjects and groups. */
#include "analysis/curves/learning.h"

#include "analysis/stats/summary.h"
#include "base/string_map.h"

#include <ctype.h>
#include <string.h>

/* With fewer subjects, a bootstrap has too little to draw from. */
enum { FEW_SUBJECTS = 10 };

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
                                  arena_string(arena, key->group), key->noise}};
        curve.measure_rank = rank_of(&observations->ranks, key->measure);
        curve.model_rank = *key->model ? 1 + rank_of(&observations->ranks, key->model) : 0;
        ARRAY_PUSH(observations->curves, curve);
    }
    return &observations->curves.items[index];
}

void observations_add(Observations *observations, const CurveKey *key, const char *subject,
                      SubjectPoint point) {
    Gathered *curve = find_curve(observations, key);
    size_t index = rank_of(&curve->subject_index, subject);
    if (index == curve->subjects.count) {
        ARRAY_PUSH(curve->subjects, arena_string(&observations->learning->arena, subject));
    }
    point.subject = index;
    ARRAY_PUSH(curve->points, point);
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
                                            .points = ARENA_ARRAY(arena, SubjectPoint, n)};
    }
    for (size_t i = 0; i < gathered->points.count; i++) {
        const SubjectPoint *point = &gathered->points.items[i];
        SubjectCurve *subject = &curve->subjects[point->subject];
        subject->points[subject->curves.n++] = *point;
    }
}

/* Leaves each subject one point at each x, so that everybody weighs the same in a group's mean. */
static void average_repeats(Gathered *gathered) {
    SubjectPoint *points = gathered->points.items;
    CurveNoise noise = gathered->key.noise;
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < gathered->points.count; first = end) {
        double mean = 0, weight = 0;
        for (; end < gathered->points.count && points[end].x == points[first].x &&
               points[end].subject == points[first].subject;
             end++) {
            weight += fmax(1, points[end].trials);
            mean +=
                (noise_scale(noise, points[end].y) - mean) * (fmax(1, points[end].trials) / weight);
        }
        points[kept] = points[first];
        points[kept++].y = end > first + 1 ? noise_unscale(noise, mean) : points[first].y;
    }
    gathered->points.count = kept;
}

static void find_means(const Group *group, LearningCurve *curve, Arena *arena) {
    const SubjectPoint *points = group->points;
    double *values = NEW_ARRAY(double, group->count), *centres = NEW_ARRAY(double, group->count);
    curves_group_means(group, curve->key.noise, centres);
    ARRAY(MeanPoint) means = {0};
    for (size_t i = 0, count = 0; i < group->count; i++) {
        values[count++] = points[i].y;
        if (i + 1 == group->count || points[i + 1].x != points[i].x) {
            MeanPoint mean = {points[i].x, count, summary_mean(values, count),
                              centres[means.count]};
            ARRAY_PUSH(means, mean);
            count = 0;
        }
    }
    curve->means = arena_copy(arena, means.items, means.count * sizeof *means.items);
    curve->mean_count = means.count;
    ARRAY_FREE(means);
    free(centres);
    free(values);
}

static Group arrange_curve(Gathered *gathered, LearningCurve *curve, Arena *arena) {
    curve->key = gathered->key;
    qsort(gathered->points.items, gathered->points.count, sizeof(SubjectPoint),
          subject_point_order);
    split_into_subjects(gathered, curve, arena);
    if (curve->subject_count > 1) {
        average_repeats(gathered);
    }
    Group group = {gathered->points.items, gathered->points.count, curve->subject_count};
    find_means(&group, curve, arena);
    return group;
}

/* ---- Fitting ---- */

/* A series ends early if it lacks the last tenth of its group's range of x. */
static void count_drop_outs(const LearningCurve *curve, CurveCaution *caution) {
    double first = curve->means[0].x, last = curve->means[curve->mean_count - 1].x, count = 0;
    for (const SubjectCurve *own = curve->subjects; own < curve->subjects + curve->subject_count;
         own++) {
        count += own->points[own->curves.n - 1].x < last - (last - first) / 10;
    }
    caution->count += count;
    caution->total += (double)curve->subject_count;
}

static void add_cautions(Observations *observations) {
    Learning *learning = observations->learning;
    CurveCaution drop_outs = {.kind = CAUTION_DROP_OUTS};
    bool few = false, not_positive = false;
    for (const LearningCurve *curve = learning->curves;
         curve < learning->curves + learning->curve_count; curve++) {
        few |= curve->subject_count > 1 && curve->subject_count < FEW_SUBJECTS &&
               curve->group.contest.best >= 0;
        not_positive |= curve->means[0].x <= 0;
        if (!*curve->key.model &&
            strcmp(curve->key.measure, learning->curves[0].key.measure) == 0) {
            count_drop_outs(curve, &drop_outs);
        }
    }
    if (not_positive) {
        observations_caution(observations, (CurveCaution){.kind = CAUTION_X_NOT_POSITIVE});
    }
    if (few && learning->options.bootstrap.resamples) {
        observations_caution(observations,
                             (CurveCaution){CAUTION_FEW_UNITS, .count = FEW_SUBJECTS});
    }
    if (drop_outs.count > 0) {
        observations_caution(observations, drop_outs);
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
    Group *groups = NEW_ARRAY(Group, learning->curve_count);
    for (size_t c = 0; c < learning->curve_count; c++) {
        groups[c] =
            arrange_curve(&observations->curves.items[c], &learning->curves[c], &learning->arena);
    }
    if (bootstrap_check(options->curve.bootstrap, error) &&
        learning_fit(learning, groups, options, error)) {
        add_cautions(observations);
        observations->learning = NULL;
    } else {
        learning = NULL;
    }
    free(groups);
    observations_free(observations);
    return learning;
}
