#include "analysis/estimate/scout.h"

#include "analysis/estimate/recording.h"

#include <string.h>

enum { SCOUTED_PEOPLE = 2 };

typedef struct {
    bool only_times[MAX_PARAMETERS], only_moves[MAX_PARAMETERS]; /* by place in the list of names */
    bool needs_errors, has_times;
} Findings;

/* Returns whether the manifest chose them. */
static bool list_usual(EstimateRequest *request, Arena *arena) {
    const ParameterList *parameters = predictor_parameters(request->predictor);
    const char **names = ARENA_ARRAY(arena, const char *, MAX_PARAMETERS + RESPONSE_COUNT);
    bool marked = false;
    for (int i = 0; i < parameters->count; i++) {
        marked |= parameters->items[i].free;
    }
    request->free = names;
    for (int i = 0; i < parameters->count; i++) {
        const Parameter *parameter = &parameters->items[i];
        bool is_number = parameter->type == PARAMETER_NUMBER && !parameter->added &&
                         parameter->minimum < parameter->maximum;
        if ((marked ? parameter->free : is_number) && !request->held[i]) {
            names[request->free_count++] = parameter->name;
        }
    }
    return marked;
}

static void classify(const Plan *plan, const Recording *sum, Findings *findings) {
    for (size_t name = 0; name < plan->request.free_count && name < MAX_PARAMETERS; name++) {
        Response response = response_named(plan->request.free[name]);
        int index = parameter_find(plan->parameters, plan->request.free[name]);
        bool moves = false;
        bool times =
            index != NO_PARAMETER && response != RESPONSE_ERROR_RATE && response < RESPONSE_COUNT;
        for (size_t i = 0; i < plan->count; i++) {
            if (plan->unknowns[i].index == index) {
                moves |= sum->in_moves[i] || sum->in_guards[i];
                times |= sum->in_times[i];
            }
        }
        findings->only_times[name] = times && !moves;
        findings->only_moves[name] = moves && !times;
    }
}

static bool look(const EstimateRequest *request, size_t people, Findings *findings, Error *error) {
    EstimateRequest trial = {request->predictor,
                             request->people,
                             people,
                             .free = request->free,
                             .free_count = request->free_count,
                             .seed = request->seed};
    Plan plan;
    bool ok = plan_make(&trial, &plan, error);
    RecordingOptions options = {.seed = request->seed};
    Point point = plan.start;
    for (size_t i = 0; i < plan.count; i++) {
        options.taped[i] = plan.unknowns[i].parameter->type == PARAMETER_NUMBER;
    }
    Recording sum = {0};
    for (size_t person = 0; ok && person < people; person++) {
        Recording *recording = recording_make(&plan, person, &point, &options, error);
        ok = recording;
        for (size_t i = 0; ok && i < plan.count; i++) {
            sum.in_moves[i] |= recording->in_moves[i];
            sum.in_times[i] |= recording->in_times[i];
            sum.in_guards[i] |= recording->in_guards[i];
        }
        findings->needs_errors |= ok && recording->impossible_stage;
        recording_free(recording);
    }
    if (ok) {
        classify(&plan, &sum, findings);
    }
    plan_free(&plan);
    return ok;
}

static bool has_times(const EstimateRequest *request) {
    for (size_t i = 0; i < request->person_count; i++) {
        const Protocol *protocol = &request->people[i];
        for (const Trial *trial = protocol->trials.items;
             trial && trial <= &ARRAY_LAST(protocol->trials); trial++) {
            for (size_t m = 0; m < trial->moves.count; m++) {
                if (trial->moves.items[m].time_ms > 0) {
                    return true;
                }
            }
        }
    }
    return false;
}

static EstimateOf fitting_target(const EstimateRequest *request, const Findings *findings) {
    size_t of_times = 0;
    for (size_t i = 0; i < request->free_count && i < MAX_PARAMETERS; i++) {
        of_times += findings->only_times[i];
    }
    return of_times == 0 || !findings->has_times ? OF_MOVES
           : of_times == request->free_count     ? OF_TIMES
                                                 : OF_BOTH;
}

static void offer(EstimateRequest *request, const char **names, Response response) {
    const Predictor *predictor = request->predictor;
    const char *name = RESPONSE_TERMS[response].parameter.name;
    int index = parameter_find(predictor_parameters(predictor), name);
    bool lacks =
        index == NO_PARAMETER
            ? !predictor->model || !model_info(predictor->model)->responses[response].is_parameter
            : predictor_parameters(predictor)->items[index].added && !request->held[index];
    if (lacks) {
        names[request->free_count++] = name;
    }
}

/* Drops what cannot matter, and adds the response terms without which the fit would be senseless.
 */
static void tailor_usual(EstimateRequest *request, bool marked, const Findings *findings) {
    const char **names = (const char **)request->free;
    size_t kept = 0;
    for (size_t i = 0; i < request->free_count; i++) {
        if (!(request->of == OF_MOVES && findings->only_times[i]) &&
            !(request->of == OF_TIMES && findings->only_moves[i])) {
            names[kept++] = names[i];
        }
    }
    request->free_count = kept;
    if (!marked && request->of != OF_TIMES && findings->needs_errors) {
        offer(request, names, RESPONSE_ERROR_RATE);
    }
    if (!marked && request->of != OF_MOVES) {
        offer(request, names, RESPONSE_BASE_MS);
        offer(request, names, RESPONSE_MS_PER_CYCLE);
    }
}

bool scout_request(EstimateRequest *request, Arena *arena, Error *error) {
    Findings findings = {.has_times = has_times(request)};
    if (request->of > OF_MOVES && !findings.has_times) {
        return error_set(error, ERROR_INPUT,
                         "no move has a time, so only --of moves can be fitted");
    }
    bool usual = !request->free;
    if (!usual && request->of != OF_WHATEVER) {
        return true;
    }
    bool marked = usual && list_usual(request, arena);
    bool few = (!usual || marked) && request->person_count > SCOUTED_PEOPLE;
    if (!look(request, few ? SCOUTED_PEOPLE : request->person_count, &findings, error)) {
        return false;
    }
    request->of = request->of ? request->of : fitting_target(request, &findings);
    if (usual) {
        tailor_usual(request, marked, &findings);
    }
    return true;
}
