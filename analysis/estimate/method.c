/* The tape can be wrong in three ways. A rule may test a number, so that at another value other
 * rules fire; the tape keeps such tests as guards, and shows where to look. A number may act where
 * no tape follows it, as the setting of a mechanism does. And the model's own move, which depends
 * on the numbers, may leave a trace in what it does next. A few cheap probes find most cases before
 * any time is spent, and every estimate is checked at its end. */
#include "analysis/estimate/method.h"

#include "analysis/optimise/climb.h"
#include "analysis/replay/jobs.h"
#include "protocols/words.h"

#include <string.h>

enum { PROBED_PEOPLE = 3, PROBED_VALUES = 8, JOINT_PROBES = 2 };

static const double ROUNDING = 1e-8; /* as a share of a log likelihood */
static const double PROBE_REACH = 2; /* on the working scale */

static bool is_suspect(const Plan *plan, const Method *method, size_t unknown) {
    return method->approaches[unknown] == APPROACH_TAPED && !plan->unknowns[unknown].outside_rules;
}

static bool has_suspects(const Plan *plan, const Method *method) {
    bool found = false;
    for (size_t i = 0; i < plan->count; i++) {
        found = found || is_suspect(plan, method, i);
    }
    return found;
}

static bool same_likelihood(double first, double second) {
    return (!isfinite(first) && !isfinite(second)) ||
           fabs(first - second) <= ROUNDING * (1 + fabs(first));
}

static Recording *replay_really(const Plan *plan, const Method *method, size_t person,
                                const Point *point, Error *error) {
    RecordingOptions options = {.sampled = method->sampled, .seed = plan->request.seed};
    return recording_make(plan, person, point, &options, error);
}

static double sought(const Recording *recording, const Point *point) {
    return recording_results(recording, point).at[RESULT_SOUGHT];
}

/* Where the rules fail, there is nothing to compare. */
static bool contradicts(const Plan *plan, const Method *method, const Sitter *sitter,
                        const Point *point) {
    Recording *real = replay_really(plan, method, sitter->person, point, &(Error){0});
    bool differs = real && !same_likelihood(sought(real, point), sought(sitter->recording, point));
    recording_free(real);
    return differs;
}

static Point where_recorded(const Plan *plan, const Method *method, Point point) {
    for (size_t i = 0; i < plan->count; i++) {
        point.at[i] =
            method->approaches[i] == APPROACH_TAPED ? plan->recorded_at.at[i] : point.at[i];
    }
    return point;
}

/* How many of the comparisons would come out otherwise. */
static size_t broken_guards(const Recording *recording, const Point *recorded, const Point *point) {
    const Formulas *guards = &recording->guards;
    FormulaValues then = {0};
    FormulaValues now = {0};
    formulas_evaluate(guards, recorded->at, &then);
    formulas_evaluate(guards, point->at, &now);
    size_t broken = 0;
    for (size_t i = 0; i < guards->results.count; i++) {
        broken += formulas_result(guards, &then, i) != formulas_result(guards, &now, i);
    }
    ARRAY_FREE(then);
    ARRAY_FREE(now);
    return broken;
}

static Approach reason_for(const Recording *recording, size_t unknown, const Point *recorded,
                           const Point *point) {
    if (recording->in_guards[unknown] && broken_guards(recording, recorded, point)) {
        return APPROACH_TESTED;
    }
    return recording->in_moves[unknown] || recording->in_times[unknown] ? APPROACH_DIFFERS
                                                                        : APPROACH_UNSEEN;
}

/* The tape is wrong at the point. Moves one unknown at a time to find which are to blame; if that
 * finds none, all are. */
static void lay_blame(const Plan *plan, Method *method, const Sitter *sitter, const Point *point) {
    const Method before = *method;
    Point recorded = where_recorded(plan, method, *point);
    bool found = false;
    for (size_t i = 0; i < plan->count; i++) {
        Point moved = recorded;
        moved.at[i] = point->at[i];
        if (is_suspect(plan, &before, i) && contradicts(plan, &before, sitter, &moved)) {
            method->approaches[i] = reason_for(sitter->recording, i, &recorded, &moved);
            found = true;
        }
    }
    for (size_t i = 0; !found && i < plan->count; i++) {
        if (is_suspect(plan, &before, i)) {
            method->approaches[i] = reason_for(sitter->recording, i, &recorded, point);
        }
    }
}

/* ---- Probes ---- */

/* Puts in `chosen` up to PROBED_PEOPLE places with the highest marks above 0, and counts them. */
static size_t choose_highest(double *marks, size_t count, size_t *chosen) {
    size_t found = 0;
    while (found < PROBED_PEOPLE) {
        size_t best = 0;
        for (size_t i = 1; i < count; i++) {
            best = marks[i] > marks[best] ? i : best;
        }
        if (!(marks[best] > 0)) {
            break;
        }
        marks[best] = 0;
        chosen[found++] = best;
    }
    return found;
}

/* Many models draw lots that decide nothing, such as the order in which they look at options. */
static bool chance_matters(const Sample *sample, const Point *point) {
    const Plan *plan = sample->archive->plan;
    double *marks = NEW_ARRAY(double, sample->count);
    for (size_t s = 0; s < sample->count; s++) {
        marks[s] = (double)sample->sitters[s].recording->moves_by_hidden_chance;
    }
    size_t chosen[PROBED_PEOPLE];
    size_t count = plan->request.of == OF_TIMES ? 0 : choose_highest(marks, sample->count, chosen);
    bool matters = false;
    for (size_t i = 0; !matters && i < 2 * count; i++) {
        const Sitter *sitter = &sample->sitters[chosen[i % count]];
        RecordingOptions options = {.seed = plan->request.seed + 1 + i};
        Recording *other = recording_make(plan, sitter->person, point, &options, &(Error){0});
        matters = other && !same_likelihood(sitter->recording->probabilities, other->probabilities);
        recording_free(other);
    }
    free(marks);
    return matters;
}

static Point probe_value(const Plan *plan, Point point, size_t unknown, size_t step) {
    Range range = range_of_parameter(plan->unknowns[unknown].parameter);
    double low = range_to_working(&range, range.low);
    double width = range_to_working(&range, range.high) - low;
    point.at[unknown] =
        range_from_working(&range, low + width * ((double)step + 0.37) / PROBED_VALUES);
    return point;
}

/* Replays where the unknown breaks most guards. A broken guard often changes nothing that counts.
 * An unknown that the tape never saw is tried on the longest protocols instead. */
static Approach probe_unknown(const Sample *sample, size_t unknown, const Point *recorded) {
    const Plan *plan = sample->archive->plan;
    bool guarded = false;
    bool seen = false;
    for (size_t s = 0; s < sample->count; s++) {
        const Recording *recording = sample->sitters[s].recording;
        guarded |= recording->in_guards[unknown];
        seen |= recording->in_moves[unknown] || recording->in_times[unknown];
    }
    double *marks = NEW_ARRAY(double, sample->count *PROBED_VALUES);
    for (size_t i = 0; (guarded || !seen) && i < sample->count * PROBED_VALUES; i++) {
        const Sitter *sitter = &sample->sitters[i / PROBED_VALUES];
        Point point = probe_value(plan, *recorded, unknown, i % PROBED_VALUES);
        bool far = i % PROBED_VALUES == 1 || i % PROBED_VALUES == PROBED_VALUES - 2;
        marks[i] = guarded ? (double)broken_guards(sitter->recording, recorded, &point)
                           : (double)(far * sitter->recording->moves *
                                      unknown_bears_on(plan, unknown, sitter->person));
    }
    size_t chosen[PROBED_PEOPLE];
    size_t count = choose_highest(marks, sample->count * PROBED_VALUES, chosen);
    free(marks);
    for (size_t i = 0; i < count; i++) {
        const Sitter *sitter = &sample->sitters[chosen[i] / PROBED_VALUES];
        Point point = probe_value(plan, *recorded, unknown, chosen[i] % PROBED_VALUES);
        if (contradicts(plan, sample->method, sitter, &point)) {
            return reason_for(sitter->recording, unknown, recorded, &point);
        }
    }
    return APPROACH_TAPED;
}

/* Returns whether the method has changed. */
static bool probe(Sample *sample, Method *method) {
    const Plan *plan = sample->archive->plan;
    const Method before = *method;
    Point recorded = where_recorded(plan, method, plan->start);
    if (!method->sampled && chance_matters(sample, &recorded)) {
        return method->sampled = true;
    }
    for (size_t i = 0; i < plan->count; i++) {
        if (is_suspect(plan, method, i)) {
            method->approaches[i] = probe_unknown(sample, i, &recorded);
        }
    }
    Random random = random_from_seed(DEFAULT_SEED);
    Surface surface = sample_surface(sample);
    for (int i = 0; i < JOINT_PROBES * PROBED_PEOPLE && has_suspects(plan, method) &&
                    memcmp(&before, method, sizeof before) == 0;
         i++) {
        const Sitter *sitter = &sample->sitters[random_below(&random, sample->count)];
        Point point = recorded;
        point_scatter(&surface, PROBE_REACH, &random, &point);
        if (contradicts(plan, method, sitter, &point)) {
            lay_blame(plan, method, sitter, &point);
        }
    }
    return memcmp(&before, method, sizeof before) != 0;
}

bool method_choose(Archive *archive, Method *method, Error *error) {
    const Plan *plan = archive->plan;
    *method = (Method){0};
    bool searches = false;
    for (size_t i = 0; i < plan->count; i++) {
        bool discrete = plan->unknowns[i].parameter->type != PARAMETER_NUMBER;
        bool is_setting = plan->unknowns[i].parameter->sets != NULL;
        method->approaches[i] = discrete     ? APPROACH_DISCRETE
                                : is_setting ? APPROACH_UNSEEN
                                             : APPROACH_TAPED;
    }
    size_t *people = NEW_ARRAY(size_t, plan->request.person_count);
    for (size_t i = 0; i < plan->request.person_count; i++) {
        people[i] = i;
    }
    Sample sample = {archive, method, people, plan->request.person_count,
                     .threads = plan->request.threads};
    while (sample_load(&sample, &plan->start) && probe(&sample, method)) {
        sample_unload(&sample);
    }
    for (size_t i = 0; i < plan->count; i++) {
        searches |= method->approaches[i] != APPROACH_TAPED;
    }
    Surface surface = sample_surface(&sample);
    Point recorded = where_recorded(plan, method, plan->start);
    bool ok =
        !sample.failed && (searches || isfinite(surface_height(&surface, &recorded, (Wanted){0})));
    ok = ok || method_explain_failure(&sample, &recorded, error);
    sample_unload(&sample);
    free(people);
    return ok;
}

/* ---- Checking an estimate ---- */

typedef struct {
    const Sample *sample;
    const Point *points;
    bool point_for_each;
    PersonScore *scores;
} Check;

static bool score_person(const void *context, size_t index, void *job, Error *error) {
    const Check *check = context;
    const Sample *sample = check->sample;
    const Point *point = &check->points[check->point_for_each ? index : 0];
    (void)job;
    if (!archive_goes_on(sample->archive, 0)) {
        return error_set(error, ERROR_INTERRUPTED, "interrupted");
    }
    Recording *real =
        replay_really(sample->archive->plan, sample->method, sample->people[index], point, error);
    if (!real) {
        return false;
    }
    Results results = recording_results(real, point);
    check->scores[index] = (PersonScore){sample->people[index],
                                         real->moves,
                                         real->timed_moves,
                                         real->credit,
                                         real->log_r,
                                         real->later_log_r,
                                         results,
                                         results.at[RESULT_SOUGHT],
                                         results.at[RESULT_MOVES],
                                         0};
    recording_free(real);
    return true;
}

bool method_check(Sample *sample, Method *method, const Point *points, bool point_for_each,
                  PersonScore *scores, bool *changed, Error *error) {
    const Plan *plan = sample->archive->plan;
    Check check = {sample, points, point_for_each, scores};
    Jobs jobs = {.count = sample->count,
                 .threads = sample->threads,
                 .context = &check,
                 .work = score_person};
    bool ok = jobs_run(&jobs, error);
    for (size_t s = 0; ok && !*changed && s < sample->count && has_suspects(plan, method); s++) {
        const Point *point = &points[point_for_each ? s : 0];
        Sample one = {sample->archive,      method, &sample->people[s], 1, .threads = 1,
                      .keeps_nothing = true};
        if (sample_load(&one, point) &&
            !same_likelihood(scores[s].evidence, sought(one.sitters[0].recording, point))) {
            lay_blame(plan, method, &one.sitters[0], point);
            *changed = true;
        }
        sample_unload(&one);
    }
    return ok;
}

/* ---- Failure ---- */

static bool refuse_impossible_move(const Plan *plan, const Sitter *sitter, Error *error) {
    const Stage *stage = sitter->recording->impossible_stage;
    const RecordedMove *move = sitter->recording->impossible_move;
    int own = parameter_find(plan->parameters, RESPONSE_TERMS[RESPONSE_ERROR_RATE].parameter.name);
    Text notation = {0};
    task_print_move(stage->task, &move->move, &notation);
    error_set(error, ERROR_INPUT,
              "%s gives no chance%s to move %d (%s) in trial %d of subject %s, so there is no "
              "likelihood. %s",
              predictor_name(plan->request.predictor),
              sitter->recording->moves_by_hidden_chance ? " that sampling could find" : "",
              move->number, text_string(&notation), stage->number,
              words_excerpt(plan->people[sitter->person].itinerary.subject).text,
              own != NO_PARAMETER && !plan->responses[RESPONSE_ERROR_RATE].is_parameter
                  ? "To let its error-rate stand for random moves, put \"error_rate\": "
                    "\"error-rate\" in the manifest"
                  : "Add error-rate to --free, or give it a value with --set error-rate=0.05");
    text_free(&notation);
    return false;
}

bool method_explain_failure(Sample *sample, const Point *point, Error *error) {
    const Plan *plan = sample->archive->plan;
    bool interrupted = sample->failed && sample->failure.kind == ERROR_INTERRUPTED;
    if (interrupted || !sample_load(sample, point)) {
        *error = sample->failure;
        return false;
    }
    for (size_t s = 0; s < sample->count; s++) {
        const Recording *recording = sample->sitters[s].recording;
        if (plan->request.of != OF_TIMES && recording->impossible_stage) {
            return refuse_impossible_move(plan, &sample->sitters[s], error);
        }
        if (plan->request.of != OF_MOVES && recording->without_time) {
            return error_set(error, ERROR_INPUT,
                             "%s predicts that some moves take no time, so the times have no "
                             "likelihood. Add base-ms to --free",
                             predictor_name(plan->request.predictor));
        }
    }
    return error_set(error, ERROR_INPUT, "%s has no finite likelihood at the values tried",
                     predictor_name(plan->request.predictor));
}
