#include "analysis/estimate/plan.h"

#include "analysis/optimise/population.h"
#include "analysis/replay/tracing.h"
#include "protocols/design/design.h"
#include "protocols/words.h"

#include <string.h>

const char *const ESTIMATE_OF_NAMES[] = {"", "moves", "times", "both", NULL};
const char *const ESTIMATE_LEVEL_NAMES[] = {"group", "subject", "hierarchical", NULL};

static size_t everybody(const Plan *plan) {
    return plan->request.person_count + plan->request.test_count;
}

/* ---- People ---- */

static int find_group(const Plan *plan, const char *value) {
    for (size_t i = 0; i < plan->groups.count; i++) {
        if (strcmp(plan->groups.items[i], value) == 0) {
            return (int)i;
        }
    }
    return EVERY_GROUP;
}

static bool read_value(const Plan *plan, const Protocol *protocol, const Trial *trial, Text *value,
                       Error *error) {
    text_truncate(value, 0);
    trial_add_value(trial, protocol->subject, plan->request.by, value);
    return value->length > 0 || trial->moves.count == 0 ||
           error_set(error, ERROR_INPUT, "trial %d of subject %s has no value in a column '%s'",
                     trial->number, words_excerpt(protocol->subject).text,
                     words_excerpt(plan->request.by).text);
}

static bool list_groups(Plan *plan, Error *error) {
    Text value = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < plan->request.person_count; i++) {
        const Protocol *protocol = &plan->request.people[i];
        for (size_t t = 0; ok && t < protocol->trials.count; t++) {
            ok = read_value(plan, protocol, &protocol->trials.items[t], &value, error);
            if (ok && value.length && find_group(plan, value.bytes) == EVERY_GROUP) {
                ARRAY_PUSH(plan->groups, arena_string(&plan->arena, value.bytes));
                ok = plan->groups.count <= MOST_UNKNOWNS ||
                     error_set(error, ERROR_LIMIT, "the column '%s' has more than %d values",
                               words_excerpt(plan->request.by).text, MOST_UNKNOWNS);
            }
        }
    }
    text_free(&value);
    if (plan->groups.count > 1) {
        qsort(plan->groups.items, plan->groups.count, sizeof *plan->groups.items, string_compare);
    }
    return ok;
}

/* A trial without moves or a value stays in the group of the one before. */
static bool place_trials(Plan *plan, Person *person, Error *error) {
    const Protocol *protocol = person->protocol;
    Text value = {0};
    bool ok = true;
    int group = EVERY_GROUP;
    for (size_t t = 0; ok && t < protocol->trials.count; t++) {
        ok = !plan->request.by ||
             read_value(plan, protocol, &protocol->trials.items[t], &value, error);
        if (ok && value.length) {
            int found = find_group(plan, value.bytes);
            plan->groups_within |= group != EVERY_GROUP && found != group;
            group = found;
            ok = found != EVERY_GROUP ||
                 error_set(error, ERROR_INPUT,
                           "subject %s has the %s '%s', which nobody in the "
                           "training data has",
                           words_excerpt(protocol->subject).text,
                           words_excerpt(plan->request.by).text, words_excerpt(value.bytes).text);
        }
        person->groups[t] = group;
    }
    text_free(&value);
    return ok;
}

static int last_group(const Person *person) {
    size_t trials = person->protocol->trials.count;
    return trials ? person->groups[trials - 1] : EVERY_GROUP;
}

/* People are dealt out in turn, group by group, so that every fold has its share of each. */
static void deal_folds(Plan *plan) {
    int dealt = 0;
    for (int group = EVERY_GROUP; group < (int)plan->groups.count; group++) {
        for (size_t i = 0; i < plan->request.person_count; i++) {
            if (last_group(&plan->people[i]) == group) {
                plan->people[i].fold = dealt++ % plan->request.folds;
            }
        }
    }
}

static bool gather_people(Plan *plan, Error *error) {
    const EstimateRequest *request = &plan->request;
    if (request->folds != 0 &&
        (request->folds < 2 || (size_t)request->folds > request->person_count)) {
        return error_set(error, ERROR_USAGE,
                         "there must be at least 2 folds, and no more than the %zu subject%s",
                         request->person_count, plural_ending(request->person_count));
    }
    if (request->level == LEVEL_HIERARCHICAL && request->person_count < 3) {
        return error_set(error, ERROR_USAGE, "a population needs at least 3 subjects");
    }
    bool ok = !request->by || list_groups(plan, error);
    plan->people = ARENA_ARRAY(&plan->arena, Person, everybody(plan));
    for (size_t i = 0; ok && i < everybody(plan); i++) {
        const Protocol *protocol = i < request->person_count
                                       ? &request->people[i]
                                       : &request->test_people[i - request->person_count];
        plan->people[i] = (Person){protocol, itinerary_of_protocol(protocol),
                                   ARENA_ARRAY(&plan->arena, int, protocol->trials.count), NO_FOLD};
        ok = place_trials(plan, &plan->people[i], error);
    }
    if (ok && request->folds) {
        deal_folds(plan);
    }
    return ok;
}

/* ---- Unknowns ---- */

bool predictor_can_estimate(const Predictor *predictor, const char *name) {
    Response response = response_named(name);
    return predictor->model
               ? response < RESPONSE_COUNT ||
                     parameter_find(predictor_parameters(predictor), name) != NO_PARAMETER
               : response == RESPONSE_ERROR_RATE;
}

/* A baseline has no parameters, but may be given an error rate. */
static void take_parameters(Plan *plan) {
    const Predictor *predictor = plan->request.predictor;
    plan->settings = predictor->settings;
    if (predictor->model) {
        plan->parameters = predictor_parameters(predictor);
        memcpy(plan->responses, model_info(predictor->model)->responses, sizeof plan->responses);
        return;
    }
    ParameterList *list = ARENA_NEW(&plan->arena, ParameterList);
    list->items[list->count++] = RESPONSE_TERMS[RESPONSE_ERROR_RATE].parameter;
    plan->parameters = list;
    plan->settings.values[0] = 0;
    plan->responses[RESPONSE_ERROR_RATE] = (Amount){.is_parameter = true};
}

static bool stands_for(const Plan *plan, int index, Response response) {
    return plan->responses[response].is_parameter && plan->responses[response].parameter == index;
}

static int index_of_name(const Plan *plan, const char *name) {
    int index = parameter_find(plan->parameters, name);
    Response response = response_named(name);
    bool alias = index == NO_PARAMETER && response < RESPONSE_COUNT &&
                 plan->responses[response].is_parameter;
    return alias ? plan->responses[response].parameter : index;
}

/* A response term that starts at nothing would start on its bound. */
static double start_of(const Plan *plan, int index) {
    const Parameter *parameter = &plan->parameters->items[index];
    double value = plan->settings.values[index];
    Response response = response_named(parameter->name);
    if (response < RESPONSE_COUNT && stands_for(plan, index, response) && value == 0) {
        value = fmin(RESPONSE_TERMS[response].parameter.initial, parameter->maximum);
    }
    return parameter->type == PARAMETER_NUMBER ? parameter_inside(parameter, value) : value;
}

static bool add_unknowns(Plan *plan, int index, bool nuisance, Error *error) {
    const Parameter *parameter = &plan->parameters->items[index];
    if (plan_frees(plan, index)) {
        return true;
    }
    if (parameter->minimum == parameter->maximum) {
        return error_set(error, ERROR_USAGE, "%s can take only one value", parameter->name);
    }
    size_t groups = nuisance ? 0 : plan->groups.count;
    size_t most = plan->request.level == LEVEL_HIERARCHICAL ? MOST_VARYING : MOST_UNKNOWNS;
    for (int group = groups ? 0 : EVERY_GROUP; group < (int)groups; group++) {
        if (plan->count == most) {
            return error_set(error, ERROR_LIMIT, "at most %zu values can be estimated at once",
                             most);
        }
        bool outside = parameter->added && (stands_for(plan, index, RESPONSE_ERROR_RATE) ||
                                            stands_for(plan, index, RESPONSE_LOG_TIME_SD) ||
                                            stands_for(plan, index, RESPONSE_PACE_SD));
        plan->start.at[plan->count] = start_of(plan, index);
        plan->unknowns[plan->count++] = (Unknown){parameter, index, group, nuisance,
                                                  outside || !plan->request.predictor->model};
    }
    return true;
}

static bool widen_model(const EstimateRequest *request, Error *error) {
    Predictor *predictor = request->predictor;
    if (!predictor->model) {
        return request->of == OF_MOVES ||
               error_set(error, ERROR_USAGE, "the baseline %s can be judged only --of moves",
                         predictor_name(predictor));
    }
    bool ok =
        request->of == OF_MOVES || predictor_add_response(predictor, RESPONSE_LOG_TIME_SD, error);
    for (size_t i = 0; ok && i < request->free_count; i++) {
        Response response = response_named(request->free[i]);
        ok = response == RESPONSE_COUNT || predictor_add_response(predictor, response, error);
    }
    return ok;
}

static bool list_unknowns(Plan *plan, Error *error) {
    const EstimateRequest *request = &plan->request;
    bool ok = true;
    for (size_t i = 0; ok && i < request->free_count; i++) {
        int index = index_of_name(plan, request->free[i]);
        ok = index == NO_PARAMETER || add_unknowns(plan, index, false, error);
    }
    if (ok && request->of != OF_MOVES) {
        int index = plan->responses[RESPONSE_LOG_TIME_SD].parameter;
        const Parameter *sd = &plan->parameters->items[index];
        bool given = !sd->added || request->held[index] ||
                     sd->initial != RESPONSE_TERMS[RESPONSE_LOG_TIME_SD].parameter.initial;
        ok = given || add_unknowns(plan, index, true, error);
    }
    return ok;
}

static void choose_where_to_record(Plan *plan) {
    Random random = random_from_seed(DEFAULT_SEED);
    for (size_t i = 0; i < plan->count; i++) {
        Range range = range_of_parameter(plan->unknowns[i].parameter);
        double working = range_to_working(&range, plan->start.at[i]);
        double room = range_to_working(&range, range.high) - working;
        plan->recorded_at.at[i] =
            range_from_working(&range, working + fmin(room, 1) * 1e-3 * (1 + random_unit(&random)));
    }
}

bool plan_make(const EstimateRequest *request, Plan *plan, Error *error) {
    *plan = (Plan){.request = *request};
    plan->request.starts = request->starts ? request->starts : USUAL_STARTS;
    plan->request.of = request->of ? request->of : request->predictor->model ? OF_BOTH : OF_MOVES;
    if (!gather_people(plan, error) || !widen_model(&plan->request, error)) {
        return false;
    }
    take_parameters(plan);
    if (!list_unknowns(plan, error)) {
        return false;
    }
    choose_where_to_record(plan);
    return true;
}

void plan_free(Plan *plan) {
    for (size_t i = 0; plan->people && i < everybody(plan); i++) {
        itinerary_free(&plan->people[i].itinerary);
    }
    ARRAY_FREE(plan->groups);
    arena_free(&plan->arena);
    plan->people = NULL;
}

bool plan_frees(const Plan *plan, int parameter) {
    for (size_t i = 0; i < plan->count; i++) {
        if (plan->unknowns[i].index == parameter) {
            return true;
        }
    }
    return false;
}

bool unknown_bears_on(const Plan *plan, size_t unknown, size_t person) {
    int group = plan->unknowns[unknown].group;
    const Person *who = &plan->people[person];
    for (size_t t = 0; group != EVERY_GROUP && t < who->protocol->trials.count; t++) {
        if (who->groups[t] == group) {
            return true;
        }
    }
    return group == EVERY_GROUP;
}

ParameterValues plan_values(const Plan *plan, const Point *point, int group) {
    ParameterValues values = plan->settings;
    for (size_t i = 0; i < plan->count; i++) {
        if (plan->unknowns[i].group == EVERY_GROUP || plan->unknowns[i].group == group) {
            values.values[plan->unknowns[i].index] = point->at[i];
        }
    }
    return values;
}
