#include "analysis/estimate/json.h"

#include "analysis/stats/json.h"

/* In the order of the bits of Doubt, and of Approach. */
static const char *const DOUBT_NAMES[] = {"at_min",     "at_max",    "open_below",
                                          "open_above", "no_effect", "one_person"};
static const char *const APPROACH_NAMES[] = {"gradient", "discrete", "tested", "unseen", "differs"};

cJSON *parameter_value_json(const Parameter *parameter, double value) {
    if (parameter->type == PARAMETER_CHOICE) {
        return cJSON_CreateString(parameter->choices[(int)value]);
    }
    return parameter->type == PARAMETER_BOOLEAN ? cJSON_CreateBool(value != 0)
                                                : cJSON_CreateNumber(value);
}

double parameter_value_from_json(const Parameter *parameter, const cJSON *item) {
    if (cJSON_IsString(item)) {
        return parameter_read_value(parameter, item->valuestring);
    }
    return cJSON_IsBool(item) ? cJSON_IsTrue(item) : cJSON_GetNumberValue(item);
}

static void add_interval_and_doubts(cJSON *item, Figure figure) {
    json_add_interval(item, "ci95", interval_of(figure.low, figure.high));
    cJSON *doubts = cJSON_AddArrayToObject(item, "doubts");
    for (size_t bit = 0; bit < COUNT_OF(DOUBT_NAMES); bit++) {
        if (figure.doubts >> bit & 1) {
            cJSON_AddItemToArray(doubts, cJSON_CreateString(DOUBT_NAMES[bit]));
        }
    }
}

static cJSON *name_unknown(const Plan *plan, size_t unknown) {
    cJSON *item = cJSON_CreateObject();
    int group = plan->unknowns[unknown].group;
    cJSON_AddStringToObject(item, "name", plan->unknowns[unknown].parameter->name);
    if (group != EVERY_GROUP) {
        cJSON_AddStringToObject(item, "group", plan->groups.items[group]);
    }
    return item;
}

/* The SD of log time, unless it was asked for, stands apart from the parameters. */
static cJSON *add_unknown(cJSON *object, const Plan *plan, size_t unknown, Figure figure) {
    cJSON *item = name_unknown(plan, unknown);
    cJSON_AddItemToObject(item, "value",
                          parameter_value_json(plan->unknowns[unknown].parameter, figure.value));
    add_interval_and_doubts(item, figure);
    if (plan->unknowns[unknown].nuisance) {
        cJSON_AddItemToObject(object, "log_time_sd", item);
    } else {
        cJSON_AddItemToArray(cJSON_GetObjectItem(object, "parameters"), item);
    }
    return item;
}

static void add_parameters(cJSON *object, const ModelEstimate *estimate) {
    const Plan *plan = &estimate->plan;
    const Figure *spreads = estimate_spreads(estimate);
    cJSON_AddArrayToObject(object, "parameters");
    for (size_t i = 0; i < plan->count; i++) {
        cJSON *item = add_unknown(object, plan, i, estimate->values[i]);
        cJSON_AddStringToObject(item, "scale",
                                SCALE_NAMES[parameter_scale(plan->unknowns[i].parameter)]);
        cJSON_AddStringToObject(item, "found_by",
                                APPROACH_NAMES[estimate->course.method.approaches[i]]);
        if (spreads && !isnan(spreads[i].value)) {
            cJSON *spread = cJSON_AddObjectToObject(item, "spread");
            json_add_finite(spread, "value",
                            spreads[i].doubts & DOUBT_AT_LOW ? 0 : spreads[i].value);
            add_interval_and_doubts(spread, spreads[i]);
        }
    }
}

static void add_settings(cJSON *object, const Plan *plan) {
    cJSON *held = cJSON_AddObjectToObject(object, "held");
    for (int index = 0; index < plan->parameters->count; index++) {
        const Parameter *parameter = &plan->parameters->items[index];
        if (!plan_frees(plan, index) && plan->request.predictor->model &&
            (!parameter->added || plan->request.held[index])) {
            cJSON_AddItemToObject(held, parameter->name,
                                  parameter_value_json(parameter, plan->settings.values[index]));
        }
    }
}

static cJSON *add_person(cJSON *list, const Plan *plan, const PersonScore *score) {
    cJSON *item = json_append_object(list);
    cJSON_AddStringToObject(item, "subject", plan->people[score->person].itinerary.subject);
    json_add_count(item, "moves", score->moves);
    json_add_finite(item, "log_likelihood", score->evidence);
    json_add_finite(item, "bits_per_move", -score->moves_evidence / log(2) / (double)score->moves);
    json_add_finite(item, "correspondence", score->credit / (double)score->moves);
    return item;
}

static void add_scores(cJSON *object, const Scores *scores) {
    json_add_count(object, "people", scores->people.count);
    json_add_count(object, "moves", scores->moves);
    json_add_count(object, "timed_moves", scores->timed_moves);
    json_add_finite(object, "log_likelihood", scores->log_likelihood);
    json_add_finite(object, "log_likelihood_se", scores->standard_error);
    json_add_finite(object, "bits_per_move", scores->bits_per_move);
    json_add_finite(object, "bits_per_move_se",
                    scores->standard_error / log(2) / (double)scores->moves);
    json_add_finite(object, "correspondence", scores->correspondence);
    json_add_finite(object, "log_r", scores->log_r);
    json_add_finite(object, "log_r_later_moves", scores->later_log_r);
}

static cJSON *add_unseen(cJSON *object, const char *key, const Plan *plan, const Scores *scores) {
    cJSON *unseen = cJSON_AddObjectToObject(object, key);
    add_scores(unseen, scores);
    cJSON *people = cJSON_AddArrayToObject(unseen, "subjects");
    for (size_t i = 0; i < scores->people.count; i++) {
        cJSON *person = add_person(people, plan, &scores->people.items[i]);
        int fold = plan->people[scores->people.items[i].person].fold;
        if (fold != NO_FOLD) {
            cJSON_AddNumberToObject(person, "fold", fold + 1);
        }
    }
    return unseen;
}

static void add_folds(cJSON *held_out, const ModelEstimate *estimate) {
    const Plan *plan = &estimate->plan;
    cJSON *folds = cJSON_AddArrayToObject(held_out, "folds");
    for (int fold = 0; fold < plan->request.folds; fold++) {
        cJSON *item = json_append_object(folds);
        cJSON_AddNumberToObject(item, "fold", fold + 1);
        cJSON_AddArrayToObject(item, "parameters");
        for (size_t i = 0; i < plan->count; i++) {
            cJSON *value = add_unknown(item, plan, i, estimate_fold_values(estimate, fold)[i]);
            cJSON_DeleteItemFromObject(value, "ci95");
            cJSON_DeleteItemFromObject(value, "doubts");
        }
    }
}

static void add_subjects(cJSON *object, const ModelEstimate *estimate) {
    const Plan *plan = &estimate->plan;
    cJSON *subjects = cJSON_AddArrayToObject(object, "subjects");
    for (size_t person = 0; person < plan->request.person_count; person++) {
        cJSON *item = add_person(subjects, plan, &estimate->fitted.people.items[person]);
        cJSON_AddArrayToObject(item, "parameters");
        for (size_t i = 0; i < plan->count; i++) {
            if (unknown_bears_on(plan, i, person)) {
                add_unknown(item, plan, i, estimate_own_values(estimate, person)[i]);
            }
        }
    }
}

static void add_differences(cJSON *object, const Plan *plan, const Part *part) {
    cJSON *list = cJSON_AddArrayToObject(object, "differences");
    cJSON_AddBoolToObject(object, "within_subjects", plan->groups_within);
    for (size_t i = 0; i < part->differences.count; i++) {
        const Difference *difference = &part->differences.items[i];
        cJSON *item = name_unknown(plan, difference->second);
        cJSON_AddItemToArray(list, item);
        cJSON_AddStringToObject(item, "against",
                                plan->groups.items[plan->unknowns[difference->first].group]);
        cJSON_AddStringToObject(
            item, "scale",
            SCALE_NAMES[parameter_scale(plan->unknowns[difference->first].parameter)]);
        json_add_finite(item, "difference", difference->value);
        json_add_interval(item, "ci95", interval_of(difference->low, difference->high));
        json_add_finite(item, "t", difference->t);
        json_add_finite(item, "df", difference->df);
        json_add_finite(item, "p", difference->p);
        json_add_finite(item, "p_holm", difference->adjusted_p);
    }
}

static void add_trade_offs(cJSON *object, const Plan *plan, const Part *part) {
    cJSON *list = cJSON_AddArrayToObject(object, "trade_offs");
    for (size_t i = 0; plan->request.level != LEVEL_SUBJECT && i < part->trade_offs.count; i++) {
        cJSON *item = json_append_object(list);
        cJSON_AddItemToObject(item, "first", name_unknown(plan, part->trade_offs.items[i].first));
        cJSON_AddItemToObject(item, "second", name_unknown(plan, part->trade_offs.items[i].second));
        json_add_finite(item, "correlation", part->trade_offs.items[i].correlation);
    }
}

static void add_course(cJSON *object, const ModelEstimate *estimate) {
    const EstimateRequest *request = &estimate->plan.request;
    bool simulated = false;
    for (size_t i = 0; i < request->person_count + request->test_count; i++) {
        simulated |= estimate->plan.people[i].protocol->simulated;
    }
    cJSON_AddStringToObject(object, "level", ESTIMATE_LEVEL_NAMES[request->level]);
    cJSON_AddStringToObject(object, "of", ESTIMATE_OF_NAMES[request->of]);
    if (request->by) {
        cJSON_AddStringToObject(object, "by", request->by);
    }
    cJSON_AddBoolToObject(object, "simulated", simulated);
    cJSON_AddBoolToObject(object, "sampled", estimate->course.method.sampled);
    cJSON_AddBoolToObject(object, "converged", !estimate->course.restless);
    cJSON_AddNumberToObject(object, "starts", estimate->course.starts.tried);
    cJSON_AddNumberToObject(object, "starts_agreeing", estimate->course.starts.agreeing);
}

cJSON *model_estimate_json(const ModelEstimate *estimate, const char *name) {
    const Plan *plan = &estimate->plan;
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "name", name);
    add_course(object, estimate);
    add_parameters(object, estimate);
    add_settings(object, plan);
    add_scores(object, &estimate->fitted);
    json_add_count(object, "free_values", estimate->free_values);
    json_add_finite(object, "aic", estimate->aic);
    json_add_finite(object, "bic", estimate->bic);
    add_trade_offs(object, plan, &estimate->parts.items[0]);
    if (plan->request.by) {
        add_differences(object, plan, &estimate->parts.items[0]);
    }
    if (plan->request.folds) {
        add_folds(add_unseen(object, "held_out", plan, &estimate->held_out), estimate);
    }
    if (plan->request.test_count) {
        add_unseen(object, "test", plan, &estimate->tested);
    }
    if (plan->request.level != LEVEL_GROUP) {
        add_subjects(object, estimate);
    }
    return object;
}

cJSON *model_comparison_json(const ModelComparison *comparison, const char *const *names,
                             size_t count) {
    static const char *const BASES[] = {"test", "held_out", "bic"};
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "basis", BASES[comparison->basis]);
    cJSON_AddStringToObject(object, "best", names[comparison->best]);
    json_add_finite(object, "omnibus_risk", comparison->selection.omnibus_risk);
    cJSON *models = cJSON_AddArrayToObject(object, "models");
    for (size_t i = 0; i < count; i++) {
        cJSON *item = json_append_object(models);
        cJSON_AddStringToObject(item, "name", names[i]);
        json_add_finite(item, "frequency", comparison->selection.models[i].frequency);
        json_add_finite(item, "exceedance", comparison->selection.models[i].exceedance);
        json_add_finite(item, "protected_exceedance",
                        comparison->selection.models[i].protected_exceedance);
    }
    cJSON *pairs = cJSON_AddArrayToObject(object, "pairs");
    for (size_t i = 0; i < comparison->gains.count; i++) {
        const PairedGain *pair = &comparison->gains.items[i];
        bool tested = pair->gain.p.defined;
        cJSON *item = json_append_object(pairs);
        cJSON_AddStringToObject(item, "better", names[pair->better]);
        cJSON_AddStringToObject(item, "worse", names[pair->worse]);
        json_add_optional(item, "bits_per_move", pair->gain.mean.defined, pair->gain.mean.value);
        json_add_interval(item, "ci95", pair->gain.mean.ci95);
        json_add_optional(item, "t", tested, pair->gain.t);
        json_add_optional(item, "df", tested, pair->gain.df);
        json_add_optional(item, "p_holm", tested, pair->gain.p.value);
        json_add_count(item, "people_better", pair->people_better);
        json_add_count(item, "people_worse", pair->people_worse);
    }
    return object;
}
