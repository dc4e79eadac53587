#include "analysis/recover/truth.h"

#include "analysis/estimate/scout.h"
#include "analysis/simulate/simulate.h"
#include "analysis/stats/summary.h"
#include "base/json_file.h"

#include <string.h>

/* So many people of each model show the estimator what depends on what. */
enum { PILOTS_EACH = 2 };

bool truth_simulate(const Truth *truth, const ParameterValues *values, const Protocol *template,
                    const char *name, Protocol *protocol, Error *error) {
    Simulation simulation = {*truth->request.predictor, .time_noise = USUAL_TIME_NOISE,
                             .seed = truth->request.seed};
    simulation.predictor.settings = *values;
    return simulate_person(&simulation, template, name, protocol, error);
}

ParameterValues truth_draw(const Truth *truth, Random *random) {
    ParameterValues values = truth->request.predictor->settings;
    for (size_t i = 0; i < truth->parameters.count; i++) {
        const TrueParameter *own = &truth->parameters.items[i];
        double value =
            isnan(own->spread) ? (double)random_below(random, (uint64_t)own->parameter->maximum + 1)
            : own->spread > 0  ? parameter_draw(own->parameter, own->median, own->spread, random)
                               : own->median;
        values.values[own->index] = own->parameter->type == PARAMETER_NUMBER ? value : round(value);
    }
    return values;
}

/* ---- What a stored estimate says ---- */

static const char *text_member(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(json_file_member(object, key));
}

/* With several groups, the first. */
static const cJSON *find_item(const cJSON *owner, const char *name) {
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, json_file_member(owner, "parameters")) {
        if (text_member(item, "name") && strcmp(text_member(item, "name"), name) == 0) {
            break;
        }
    }
    return item;
}

/* Single subjects' estimates often lie on a bound, so their spread is taken from the median
 * absolute deviation. NaN if the estimate has none. */
static double estimated_spread(const cJSON *estimate, const TrueParameter *own) {
    const double mad_to_sd = 1.4826;
    const Parameter *parameter = own->parameter;
    const cJSON *spread = json_file_member(find_item(estimate, parameter->name), "spread");
    if (spread) {
        return cJSON_GetNumberValue(json_file_member(spread, "value"));
    }
    ARRAY(double) deviations = {0};
    const cJSON *subject = NULL;
    cJSON_ArrayForEach(subject, json_file_member(estimate, "subjects")) {
        double value =
            cJSON_GetNumberValue(json_file_member(find_item(subject, parameter->name), "value"));
        if (!isnan(value)) {
            ARRAY_PUSH(deviations, fabs(parameter_to_scale(parameter, value) -
                                        parameter_to_scale(parameter, own->median)));
        }
    }
    double sd = deviations.count > 2
                    ? mad_to_sd * summary_median(deviations.items, deviations.count).value
                    : NAN;
    ARRAY_FREE(deviations);
    return sd;
}

static const cJSON *stored_estimate(const RecoveryRequest *request, const Predictor *predictor) {
    return request->estimates ? estimates_find(request->estimates, predictor) : NULL;
}

static bool adopt(const cJSON *estimate, Predictor *predictor, Error *error) {
    if (!estimate_adopt(estimate, predictor, error)) {
        return false;
    }
    const cJSON *item = NULL;
    const char *group = NULL;
    cJSON_ArrayForEach(item, json_file_member(estimate, "parameters")) {
        group = group ? group : text_member(item, "group");
    }
    predictor->settings = estimate_values(estimate, predictor, NULL, group, NULL);
    return true;
}

/* Unless told otherwise, what was estimated before is what is to be recovered. */
static void free_as_before(const cJSON *estimate, EstimateRequest *request, Arena *arena) {
    const ParameterList *parameters = predictor_parameters(request->predictor);
    const char **names = ARENA_ARRAY(arena, const char *, MAX_PARAMETERS);
    for (int i = 0; i < parameters->count; i++) {
        if (find_item(estimate, parameters->items[i].name) && !request->held[i]) {
            names[request->free_count++] = parameters->items[i].name;
        }
    }
    request->free = names;
}

/* ---- Settling ---- */

/* An integer must have room to take several values. */
static double unit_of_spread(const Parameter *parameter, double median) {
    Parameter centred = *parameter;
    centred.initial = median;
    double unit = parameter_scale_unit(&centred);
    return parameter->type == PARAMETER_INTEGER && parameter_scale(parameter) == SCALE_LINEAR
               ? fmax(unit, 2)
               : unit;
}

static TrueParameter true_parameter(const RecoveryRequest *request, const Truth *truth,
                                    const Unknown *unknown) {
    const Parameter *parameter = unknown->parameter;
    const cJSON *estimate = stored_estimate(request, truth->request.predictor);
    bool was_estimated = find_item(estimate, parameter->name) != NULL;
    double value = truth->request.predictor->settings.values[unknown->index];
    TrueParameter own = {parameter, unknown->index, value, NAN,
                         .median_is_estimated =
                             was_estimated && !truth->request.held[unknown->index]};
    if (parameter->type == PARAMETER_BOOLEAN || parameter->type == PARAMETER_CHOICE) {
        return own;
    }
    if (parameter_inside(parameter, value) != value) {
        own.median = parameter->added
                         ? RESPONSE_TERMS[response_named(parameter->name)].parameter.initial
                         : parameter_inside(parameter, value);
        own.median_is_estimated = false;
    }
    own.spread = was_estimated && isnan(request->spread) ? estimated_spread(estimate, &own) : NAN;
    own.spread_is_estimated = own.spread > 0; /* without any, there is nothing to recover */
    if (!own.spread_is_estimated) {
        own.spread = (isnan(request->spread) ? USUAL_SPREAD : request->spread) *
                     unit_of_spread(parameter, own.median);
    }
    return own;
}

typedef ARRAY(Protocol) Pilots;

static bool simulate_pilots(const RecoveryRequest *request, const Truth *truths, size_t count,
                            Pilots *pilots, Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < count * PILOTS_EACH; i++) {
        const Truth *truth = &truths[i % count];
        char *name = string_format("pilot-%zu", i + 1);
        ARRAY_PUSH(*pilots, (Protocol){0});
        ok = truth_simulate(truth, &truth->request.predictor->settings,
                            &request->templates[i / count % request->template_count], name,
                            &ARRAY_LAST(*pilots), error);
        free(name);
    }
    return ok;
}

/* Planning once gives the model whatever response terms it needs. */
static bool list_parameters(const RecoveryRequest *request, Truth *truth, const Pilots *pilots,
                            Error *error) {
    EstimateRequest *settled = &truth->request;
    settled->people = pilots->items;
    settled->person_count = pilots->count;
    Plan plan = {0};
    bool ok = scout_request(settled, &request->study.lineup->arena, error) &&
              plan_make(settled, &plan, error);
    for (size_t i = 0; ok && i < plan.count; i++) {
        if (!plan.unknowns[i].nuisance) {
            ARRAY_PUSH(truth->parameters, true_parameter(request, truth, &plan.unknowns[i]));
        }
    }
    plan_free(&plan);
    settled->people = NULL;
    settled->person_count = 0;
    return ok;
}

/* Models can be compared only on the same observations. */
static bool agree_on_target(const RecoveryRequest *request, Truth *truths, size_t count,
                            const Pilots *pilots, Error *error) {
    EstimateOf of = request->study.request.of;
    for (size_t i = 0; !request->study.request.of && i < count; i++) {
        EstimateRequest scouted = truths[i].request;
        scouted.people = pilots->items;
        scouted.person_count = pilots->count;
        if (!scout_request(&scouted, &request->study.lineup->arena, error)) {
            return false;
        }
        of = estimate_common_target(&request->study.request, of, scouted.of);
    }
    for (size_t i = 0; i < count; i++) {
        truths[i].request.of = of;
    }
    return true;
}

static bool prepare_models(const RecoveryRequest *request, Error *error) {
    Lineup *lineup = request->study.lineup;
    bool ok = true;
    for (size_t i = 0; ok && i < lineup->entrants.count; i++) {
        Entrant *entrant = &lineup->entrants.items[i];
        const cJSON *estimate = stored_estimate(request, &entrant->predictor);
        ok = (entrant->predictor.model ||
              error_set(error, ERROR_USAGE,
                        "%s is a baseline, which has nothing to recover; name rule models",
                        entrant->name)) &&
             (!estimate || adopt(estimate, &entrant->predictor, error));
    }
    return ok && study_apply_settings(&request->study, error);
}

bool truths_settle(const RecoveryRequest *request, Truth **truths, Error *error) {
    Lineup *lineup = request->study.lineup;
    size_t count = lineup->entrants.count;
    *truths = NEW_ARRAY(Truth, count);
    bool ok = prepare_models(request, error);
    for (size_t i = 0; ok && i < count; i++) {
        Truth *truth = &(*truths)[i];
        *truth = (Truth){lineup->entrants.items[i].name,
                         .request = study_request_for(&request->study, i)};
        const cJSON *estimate = stored_estimate(request, truth->request.predictor);
        if (estimate && !truth->request.free) {
            free_as_before(estimate, &truth->request, &lineup->arena);
        }
    }
    Pilots pilots = {0};
    ok = ok && simulate_pilots(request, *truths, count, &pilots, error) &&
         agree_on_target(request, *truths, count, &pilots, error);
    for (size_t i = 0; ok && i < count; i++) {
        ok = list_parameters(request, &(*truths)[i], &pilots, error);
    }
    for (size_t i = 0; i < pilots.count; i++) {
        protocol_free(&pilots.items[i]);
    }
    ARRAY_FREE(pilots);
    return ok;
}

void truths_free(Truth *truths, size_t count) {
    for (size_t i = 0; truths && i < count; i++) {
        ARRAY_FREE(truths[i].parameters);
    }
    free(truths);
}
