#include "analysis/estimate/likelihood.h"

#include "analysis/estimate/method.h"
#include "analysis/estimate/scout.h"

#include <string.h>

static bool hold(EstimateRequest *request, const char *assignment, Arena *arena, Error *error) {
    Predictor *predictor = request->predictor;
    const char *name = arena_substring(arena, assignment, strcspn(assignment, "="));
    Response response = response_named(name);
    if ((predictor->model && response < RESPONSE_COUNT &&
         !predictor_add_response(predictor, response, error)) ||
        !parameters_assign(&predictor->settings, predictor_parameters(predictor), assignment,
                           error)) {
        return false;
    }
    request->held[parameter_find(predictor_parameters(predictor), name)] = true;
    return true;
}

bool likelihood_open(Likelihood *likelihood, EstimateRequest request,
                     const char *const *assignments, size_t assignment_count, Error *error) {
    *likelihood = (Likelihood){0};
    archive_init(&likelihood->archive, &likelihood->plan);
    bool ok = true;
    for (size_t i = 0; ok && i < assignment_count; i++) {
        ok = hold(&request, assignments[i], &likelihood->arena, error);
    }
    for (size_t i = 0; ok && i < request.free_count; i++) {
        ok = predictor_can_estimate(request.predictor, request.free[i]) ||
             parameter_require(predictor_parameters(request.predictor), request.free[i], error) !=
                 NO_PARAMETER;
    }
    size_t *people = ARENA_ARRAY(&likelihood->arena, size_t, request.person_count);
    for (size_t i = 0; i < request.person_count; i++) {
        people[i] = i;
    }
    /* A caller's points seldom come again, so recordings beyond the first are not worth keeping. */
    likelihood->sample =
        (Sample){&likelihood->archive, &likelihood->method,        people,
                 request.person_count, .threads = request.threads, .keeps_nothing = true};
    return ok && scout_request(&request, &likelihood->arena, error) &&
           plan_make(&request, &likelihood->plan, error) &&
           method_choose(&likelihood->archive, &likelihood->method, error);
}

void likelihood_close(Likelihood *likelihood) {
    sample_unload(&likelihood->sample);
    archive_free(&likelihood->archive);
    plan_free(&likelihood->plan);
    arena_free(&likelihood->arena);
}

static bool check_formulas(Likelihood *likelihood, const Point *point, Error *error) {
    PersonScore *scores = NEW_ARRAY(PersonScore, likelihood->sample.count);
    bool ok = true;
    for (bool changed = true; ok && changed;) {
        changed = false;
        ok = method_check(&likelihood->sample, &likelihood->method, point, false, scores, &changed,
                          error);
        if (changed) {
            sample_unload(&likelihood->sample);
        }
    }
    free(scores);
    return ok;
}

bool likelihood_evaluate(Likelihood *likelihood, const double *values, bool replays, double *height,
                         double *gradient, Error *error) {
    const Plan *plan = &likelihood->plan;
    Sample *sample = &likelihood->sample;
    Point point = {0};
    double slopes[MOST_UNKNOWNS] = {0};
    bool is_allowed = true;
    for (size_t i = 0; i < plan->count; i++) {
        point.at[i] = values[i];
        is_allowed &= parameter_allows(plan->unknowns[i].parameter, values[i]);
    }
    if (is_allowed && replays && !check_formulas(likelihood, &point, error)) {
        return false;
    }
    Surface surface = sample_surface(sample);
    sample->failed = false;
    *height = is_allowed
                  ? surface_height(&surface, &point, (Wanted){.gradient = gradient ? slopes : NULL})
                  : -INFINITY;
    for (size_t i = 0; gradient && i < plan->count; i++) {
        gradient[i] = isfinite(*height) && surface.kinds[i] == UNKNOWN_SMOOTH ? slopes[i] : NAN;
    }
    if (sample->failed) {
        *error = sample->failure;
    }
    return !sample->failed;
}
