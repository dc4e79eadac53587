#include "analysis/estimate/part.h"

#include "analysis/optimise/population.h"

/* Of the last simplex, on the working scales. Sampling leaves no finer detail to be found. */
static const double TOLERANCE = 1e-3, SAMPLED_TOLERANCE = 0.03;

enum { ENOUGH_STARTS_IN_A_FOLD = 2 };

typedef ARRAY(size_t) People;

typedef struct {
    Archive *archive;
    const Plan *plan;
    Part *part;
    int threads;
    bool whole; /* it is no fold, so its own people are scored, and it has intervals */
    People training, others;
    Sample sample; /* of the training people */
    Point peak;
    bool method_changed;
} Fitting;

size_t plan_part_count(const Plan *plan) {
    const EstimateRequest *request = &plan->request;
    return request->level == LEVEL_SUBJECT ? request->person_count : 1 + (size_t)request->folds;
}

static People others_of(const Plan *plan, int fold) {
    People others = {0};
    for (size_t i = 0; i < plan->request.person_count + plan->request.test_count; i++) {
        if (fold == NO_FOLD ? i >= plan->request.person_count : plan->people[i].fold == fold) {
            ARRAY_PUSH(others, i);
        }
    }
    return others;
}

static void choose_people(Fitting *fitting, size_t index) {
    const Plan *plan = fitting->plan;
    if (plan->request.level == LEVEL_SUBJECT) {
        ARRAY_PUSH(fitting->training, index);
        return;
    }
    int fold = index == 0 ? NO_FOLD : (int)index - 1;
    fitting->others = others_of(plan, fold);
    for (size_t i = 0; i < plan->request.person_count; i++) {
        if (fold == NO_FOLD || plan->people[i].fold != fold) {
            ARRAY_PUSH(fitting->training, i);
        }
    }
}

static Sample sample_of(const Fitting *fitting, const size_t *people, size_t count) {
    return (Sample){fitting->archive, &fitting->part->course.method, people, count,
                    .threads = fitting->threads};
}

/* A point at which the rules fail counts as a bad one, and the search goes on. */
static bool was_interrupted(const Fitting *fitting, Error *error) {
    return !archive_goes_on(fitting->archive, 0) &&
           !error_set(error, ERROR_INTERRUPTED, "interrupted");
}

/* ---- One set of values ---- */

static bool find_peak(Fitting *fitting, Error *error) {
    PartCourse *course = &fitting->part->course;
    Surface surface = sample_surface(&fitting->sample);
    double tolerance = course->method.sampled ? SAMPLED_TOLERANCE : TOLERANCE;
    fitting->peak = fitting->plan->start;
    int most = fitting->plan->request.starts;
    int enough = fitting->whole || most != USUAL_STARTS ? most : ENOUGH_STARTS_IN_A_FOLD;
    double height = climb_from_several(&surface, most, enough, &fitting->peak, &course->starts);
    for (size_t i = 0; i < surface.count; i++) {
        if (unknown_is_searched(surface.kinds[i])) {
            climb_and_search(&surface, tolerance, &fitting->peak);
            height = climb_from_several(&surface, most, enough, &fitting->peak, &course->starts);
            break;
        }
    }
    return !was_interrupted(fitting, error) &&
           (isfinite(height) ||
            method_explain_failure(&fitting->sample, &fitting->plan->start, error));
}

static bool score(Fitting *fitting, const People *people, const Point *points, bool point_for_each,
                  PersonScore *scores, Error *error) {
    Sample sample = sample_of(fitting, people->items, people->count);
    return fitting->method_changed ||
           method_check(&sample, &fitting->part->course.method, points, point_for_each, scores,
                        &fitting->method_changed, error);
}

static bool score_others(Fitting *fitting, Error *error) {
    Part *part = fitting->part;
    ARRAY_RESERVE(part->held_out, fitting->others.count);
    part->held_out.count = fitting->others.count;
    return score(fitting, &fitting->others, &fitting->peak, false, part->held_out.items, error);
}

static bool score_all(Fitting *fitting, const Point *points, bool point_for_each, Error *error) {
    Part *part = fitting->part;
    ARRAY_RESERVE(part->fitted, fitting->training.count);
    part->fitted.count = fitting->whole ? fitting->training.count : 0;
    return (!fitting->whole || score(fitting, &fitting->training, points, point_for_each,
                                     part->fitted.items, error)) &&
           score_others(fitting, error);
}

static bool wants_intervals(const Fitting *fitting) {
    return fitting->whole && !fitting->method_changed && !fitting->plan->request.without_intervals;
}

static void note_values(Fitting *fitting) {
    for (size_t i = 0; i < fitting->plan->count; i++) {
        ARRAY_PUSH(fitting->part->values, (Figure){fitting->peak.at[i], NAN, NAN, 0});
    }
}

static void compare_unknowns(Fitting *fitting, const Peak *peak) {
    Part *part = fitting->part;
    size_t count = fitting->plan->count;
    ARRAY_RESERVE(part->differences, count * count);
    ARRAY_RESERVE(part->trade_offs, count * count);
    part->differences.count = find_differences(fitting->plan, peak, part->differences.items);
    part->trade_offs.count = find_trade_offs(fitting->plan, peak, part->trade_offs.items);
}

static void find_intervals(Fitting *fitting) {
    const Plan *plan = fitting->plan;
    Surface surface = sample_surface(&fitting->sample);
    Uncertainty uncertainty = uncertainty_at_peak(&surface, &fitting->peak);
    Peak peak = {&uncertainty, surface.count, .people = fitting->training.items,
                 .person_count = fitting->training.count};
    for (size_t i = 0; i < plan->count; i++) {
        const Parameter *parameter = plan->unknowns[i].parameter;
        double value = fitting->peak.at[i];
        double stretch = parameter_stretch(parameter, value);
        unsigned doubts =
            surface.kinds[i] == UNKNOWN_HELD ? DOUBT_NO_EFFECT : uncertainty.doubts[i];
        fitting->part->values.items[i] =
            (Figure){value, uncertainty.low.at[i], uncertainty.high.at[i], doubts};
        peak.columns[i] = i;
        peak.scaled.at[i] = parameter_to_scale(parameter, value);
        peak.stretches.at[i] = stretch > 0 ? range_stretch(&surface.ranges[i], value) / stretch : 0;
    }
    compare_unknowns(fitting, &peak);
    uncertainty_free(&uncertainty);
}

static bool fit_one_set(Fitting *fitting, Error *error) {
    if (!find_peak(fitting, error) || !score_all(fitting, &fitting->peak, false, error)) {
        return false;
    }
    note_values(fitting);
    if (wants_intervals(fitting)) {
        find_intervals(fitting);
    }
    return true;
}

/* ---- A population ---- */

typedef struct {
    Cohort cohort;
    Sample *samples;
} Crowd;

static Crowd crowd_of(const Fitting *fitting, const People *people, Population *population) {
    Crowd crowd = {
        {population, NEW_ARRAY(Member, people->count + 1), people->count, fitting->threads},
        NEW_ARRAY(Sample, people->count + 1)};
    for (size_t i = 0; i < people->count; i++) {
        const char *subject = fitting->plan->people[people->items[i]].itinerary.subject;
        crowd.samples[i] = sample_of(fitting, &people->items[i], 1);
        crowd.samples[i].keeps_nothing = !population->by_gradients;
        crowd.cohort.members[i] =
            (Member){sample_surface(&crowd.samples[i]),
                     .seed = random_derive_seed(fitting->plan->request.seed, subject)};
    }
    return crowd;
}

static void crowd_free(Crowd *crowd) {
    for (size_t i = 0; i < crowd->cohort.count; i++) {
        member_free(&crowd->cohort.members[i]);
        sample_unload(&crowd->samples[i]);
    }
    free(crowd->cohort.members);
    free(crowd->samples);
}

/* A marginal likelihood is the product of each move's probability given the person's earlier
 * ones, so it is a fair score for somebody who was held out. */
static void note_evidence(const Fitting *fitting, const Cohort *cohort, PersonScore *scores) {
    for (size_t i = 0; i < cohort->count; i++) {
        scores[i].evidence = cohort->members[i].log_evidence;
        if (fitting->plan->request.of == OF_MOVES) {
            scores[i].moves_evidence = scores[i].evidence;
        }
    }
}

static Figure figure_of_hyper(const Population *population, const Uncertainty *uncertainty,
                              size_t i) {
    return uncertainty ? (Figure){population->hyper.at[i], uncertainty->low.at[i],
                                  uncertainty->high.at[i], uncertainty->doubts[i]}
                       : (Figure){population->hyper.at[i], NAN, NAN, 0};
}

static void note_population(Fitting *fitting, const Population *population,
                            const Uncertainty *uncertainty) {
    Part *part = fitting->part;
    for (size_t i = 0; i < fitting->plan->count; i++) {
        ARRAY_PUSH(part->spreads, (Figure){NAN, NAN, NAN, 0});
    }
    for (size_t i = 0; i < population->count; i++) {
        Varying varying = population->varying[i];
        Figure mean = figure_of_hyper(population, uncertainty, i);
        part->values.items[varying.unknown] =
            (Figure){parameter_from_scale(varying.parameter, mean.value),
                     isnan(mean.low) ? NAN : parameter_from_scale(varying.parameter, mean.low),
                     isnan(mean.low) ? NAN : parameter_from_scale(varying.parameter, mean.high),
                     mean.doubts};
        Figure spread = figure_of_hyper(population, uncertainty, population->count + i);
        spread.low = spread.doubts & (DOUBT_AT_LOW | DOUBT_OPEN_BELOW) ? 0 : spread.low;
        part->spreads.items[varying.unknown] = spread;
    }
}

static void note_members(Fitting *fitting, const Cohort *cohort, const Uncertainty *uncertainty) {
    const Plan *plan = fitting->plan;
    for (size_t m = 0; fitting->whole && m < cohort->count; m++) {
        Point low;
        Point high;
        for (size_t i = 0; i < plan->count; i++) {
            low.at[i] = high.at[i] = NAN;
        }
        Point values =
            member_values(cohort->population, &cohort->members[m], uncertainty, &low, &high);
        for (size_t i = 0; i < plan->count; i++) {
            bool bears = unknown_bears_on(plan, i, fitting->training.items[m]);
            ARRAY_PUSH(fitting->part->own,
                       (Figure){values.at[i], low.at[i], high.at[i], bears ? 0 : DOUBT_NO_EFFECT});
        }
    }
}

static void describe_population(Fitting *fitting, Cohort *cohort) {
    const Population *population = cohort->population;
    note_values(fitting);
    if (!wants_intervals(fitting)) {
        note_population(fitting, population, NULL);
        note_members(fitting, cohort, NULL);
        return;
    }
    Surface surface = cohort_surface(cohort);
    Uncertainty uncertainty = uncertainty_at_peak(&surface, &population->hyper);
    note_population(fitting, population, &uncertainty);
    note_members(fitting, cohort, &uncertainty);
    Peak peak = {&uncertainty, surface.count, .people = fitting->training.items,
                 .person_count = fitting->training.count};
    for (size_t i = 0; i < population->count; i++) {
        size_t unknown = population->varying[i].unknown;
        peak.columns[unknown] = i;
        peak.scaled.at[unknown] = population->hyper.at[i];
        peak.stretches.at[unknown] = range_stretch(&surface.ranges[i], population->hyper.at[i]);
    }
    compare_unknowns(fitting, &peak);
    uncertainty_free(&uncertainty);
}

static bool score_population(Fitting *fitting, const Cohort *cohort, Error *error) {
    Point *points = NEW_ARRAY(Point, cohort->count);
    for (size_t i = 0; i < cohort->count; i++) {
        points[i] = member_values(cohort->population, &cohort->members[i], NULL, NULL, NULL);
    }
    bool ok = score_all(fitting, points, true, error);
    free(points);
    if (!ok || fitting->method_changed) {
        return ok;
    }
    for (size_t i = 0; i < fitting->part->fitted.count; i++) {
        fitting->part->fitted.items[i].evidence = cohort->members[i].log_evidence;
    }
    Crowd others = crowd_of(fitting, &fitting->others, cohort->population);
    cohort_judge(&others.cohort);
    note_evidence(fitting, &others.cohort, fitting->part->held_out.items);
    crowd_free(&others);
    return true;
}

/* Integers, booleans and choices are common to all, at their best values for the group. */
static bool fit_population(Fitting *fitting, Error *error) {
    if (!find_peak(fitting, error)) {
        return false;
    }
    const Parameter *parameters[MOST_UNKNOWNS];
    for (size_t i = 0; i < fitting->plan->count; i++) {
        parameters[i] = fitting->plan->unknowns[i].parameter;
    }
    Surface surface = sample_surface(&fitting->sample);
    Population population = population_about(&surface, parameters, &fitting->peak);
    Crowd crowd = crowd_of(fitting, &fitting->training, &population);
    fitting->part->course.restless = !cohort_fit(&crowd.cohort);
    fitting->peak = population_centre(&population);
    bool ok = score_population(fitting, &crowd.cohort, error);
    if (ok) {
        describe_population(fitting, &crowd.cohort);
    }
    crowd_free(&crowd);
    return ok;
}

/* ---- Parts ---- */

bool part_run(Archive *archive, const Method *method, size_t index, int threads, Part *part,
              Error *error) {
    const Plan *plan = archive->plan;
    Fitting fitting = {archive, plan, part, threads,
                       .whole = index == 0 || plan->request.level == LEVEL_SUBJECT};
    choose_people(&fitting, index);
    Method next = *method;
    bool ok = true;
    do {
        part_free(part);
        part->course.method = next;
        fitting.method_changed = false;
        fitting.sample = sample_of(&fitting, fitting.training.items, fitting.training.count);
        ok = plan->request.level == LEVEL_HIERARCHICAL ? fit_population(&fitting, error)
                                                       : fit_one_set(&fitting, error);
        sample_unload(&fitting.sample);
        next = part->course.method;
    } while (ok && fitting.method_changed);
    ARRAY_FREE(fitting.training);
    ARRAY_FREE(fitting.others);
    return ok && !was_interrupted(&fitting, error);
}

bool part_score_others(Archive *archive, const Method *method, int fold, const Point *point,
                       Part *part, Error *error) {
    Fitting fitting = {archive,
                       archive->plan,
                       part,
                       archive->plan->request.threads,
                       .others = others_of(archive->plan, fold),
                       .peak = *point};
    part->course.method = *method;
    for (size_t i = 0; i < archive->plan->count; i++) {
        part->course.method.approaches[i] = APPROACH_DIFFERS;
    }
    note_values(&fitting);
    bool ok = score_others(&fitting, error);
    part->course.method = *method;
    ARRAY_FREE(fitting.others);
    return ok;
}
