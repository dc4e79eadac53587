/* A log likelihood that the host's own optimiser or sampler drives. */
#include "analysis/estimate/likelihood.h"

#include "analysis/estimate/study.h"
#include "analysis/fit/study.h"
#include "library/handles.h"

#include <string.h>

struct SubtowerLikelihood {
    Store *store;
    Lineup lineup;
    LoadedPeople people;
    Likelihood likelihood;
    bool is_open;
    SubtowerParameter parameters[MOST_UNKNOWNS];
};

static size_t length_of(const char *const *list) {
    size_t count = 0;
    while (list && list[count]) {
        count++;
    }
    return count;
}

static bool parse_target(const char *name, EstimateOf *of, Error *error) {
    for (*of = OF_WHATEVER; ESTIMATE_OF_NAMES[*of]; ++*of) {
        if (strcmp(name ? name : "", ESTIMATE_OF_NAMES[*of]) == 0) {
            return true;
        }
    }
    return error_set(error, ERROR_USAGE, "a likelihood is of moves, times or both, not '%s'", name);
}

static bool open_likelihood(SubtowerLikelihood *made, const SubtowerLikelihoodOptions *options,
                            Error *error) {
    EstimateRequest request = {
        .free_count = length_of(options->free), .seed = options->seed, .threads = options->threads};
    const char **free_names =
        ARENA_ARRAY(&made->lineup.arena, const char *, request.free_count + 1);
    for (size_t i = 0; i < request.free_count; i++) {
        free_names[i] = arena_string(&made->lineup.arena, options->free[i]);
    }
    if (!parse_target(options->of, &request.of, error) ||
        !lineup_add(&made->lineup, options->model, error) ||
        !(made->store = store_open(options->database, STORE_READ, error)) ||
        !people_load(made->store, options->subjects, length_of(options->subjects), &made->people,
                     error) ||
        !study_keep_players(made->store, &made->people.subjects, &made->lineup, NULL, error)) {
        return false;
    }
    if (made->lineup.entrants.count != 1) {
        return error_set(error, ERROR_USAGE, "a likelihood is of one model");
    }
    request.free = options->free ? free_names : NULL;
    request.predictor = &made->lineup.entrants.items[0].predictor;
    request.people = made->people.protocols.items;
    request.person_count = made->people.protocols.count;
    made->is_open = true;
    return likelihood_open(&made->likelihood, request, options->settings,
                           length_of(options->settings), error);
}

SubtowerLikelihood *subtower_likelihood_new(const SubtowerLikelihoodOptions *options,
                                            SubtowerError *error) {
    Visit visit;
    visit_begin(&visit);
    SubtowerLikelihood *made = NEW(SubtowerLikelihood);
    bool opened = visit_require(&visit, options, "the options") &&
                  visit_require(&visit, options->database, "the database") &&
                  visit_require(&visit, options->model, "the model's name") &&
                  open_likelihood(made, options, &visit.error);
    const Plan *plan = &made->likelihood.plan;
    for (size_t i = 0; opened && i < plan->count; i++) {
        made->parameters[i] = parameter_publish(plan->unknowns[i].parameter, plan->start.at[i]);
        made->parameters[i].free = true;
    }
    if (!visit_end(&visit, opened, error)) {
        subtower_likelihood_free(made);
        return NULL;
    }
    return made;
}

void subtower_likelihood_free(SubtowerLikelihood *likelihood) {
    if (!likelihood) {
        return;
    }
    if (likelihood->is_open) {
        likelihood_close(&likelihood->likelihood);
    }
    people_free(&likelihood->people);
    lineup_free(&likelihood->lineup);
    store_close(likelihood->store);
    free(likelihood);
}

const SubtowerParameter *subtower_likelihood_parameter(const SubtowerLikelihood *likelihood,
                                                       size_t index) {
    return index < likelihood->likelihood.plan.count ? &likelihood->parameters[index] : NULL;
}

bool subtower_likelihood_evaluate(SubtowerLikelihood *likelihood, const double *values,
                                  size_t count, bool replay, double *log_likelihood,
                                  double *gradient, SubtowerError *error) {
    Visit visit;
    visit_begin(&visit);
    bool done = visit_require(&visit, likelihood, "the likelihood") &&
                visit_require(&visit, log_likelihood, "the result") &&
                (count == 0 || visit_require(&visit, values, "the list of values")) &&
                (count == likelihood->likelihood.plan.count ||
                 error_set(&visit.error, ERROR_USAGE, "the likelihood takes %zu values, not %zu",
                           likelihood->likelihood.plan.count, count)) &&
                likelihood_evaluate(&likelihood->likelihood, values, replay, log_likelihood,
                                    gradient, &visit.error);
    return visit_end(&visit, done, error);
}
