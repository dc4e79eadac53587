#include "analysis/estimate/study.h"

#include "analysis/estimate/json.h"
#include "analysis/estimate/scout.h"
#include "analysis/fit/shell_word.h"
#include "analysis/fit/study.h"

#include <inttypes.h>
#include <string.h>

bool people_load(Store *store, const char *const *names, size_t count, LoadedPeople *people,
                 Error *error) {
    bool ok = study_choose_subjects(store, names, count, &people->subjects, error);
    for (size_t i = 0; ok && i < people->subjects.count; i++) {
        ARRAY_PUSH(people->protocols, (Protocol){0});
        ok = store_load_subject(store, people->subjects.items[i].name,
                                &ARRAY_LAST(people->protocols), error);
    }
    return ok;
}

void people_free(LoadedPeople *people) {
    for (size_t i = 0; i < people->protocols.count; i++) {
        protocol_free(&people->protocols.items[i]);
    }
    ARRAY_FREE(people->protocols);
    subject_list_free(&people->subjects);
}

/* ---- What is asked ---- */

static const char *assigned_name(const char *assignment, Arena *arena) {
    return arena_substring(arena, assignment, strcspn(assignment, "="));
}

static bool assign(const EstimateStudy *study, const char *assignment, Error *error) {
    Lineup *lineup = study->lineup;
    Response response = response_named(assigned_name(assignment, &lineup->arena));
    bool ok = true;
    for (size_t i = 0; ok && response < RESPONSE_COUNT && i < lineup->entrants.count; i++) {
        Predictor *predictor = &lineup->entrants.items[i].predictor;
        ok = !predictor->model || predictor_add_response(predictor, response, error);
    }
    return ok && lineup_assign(lineup, assignment, error);
}

static bool require_free(const Lineup *lineup, const char *name, Error *error) {
    for (size_t i = 0; i < lineup->entrants.count; i++) {
        if (predictor_can_estimate(&lineup->entrants.items[i].predictor, name)) {
            return true;
        }
    }
    lineup_require_parameter(lineup, name, error);
    Text terms = {0};
    for (Response response = 0; response < RESPONSE_COUNT; response++) {
        text_addf(&terms, "%s%s", response ? ", " : "", RESPONSE_TERMS[response].parameter.name);
    }
    error_set(error, ERROR_USAGE, "%s\nAny rule model can also be given: %s", error->message,
              terms.bytes);
    text_free(&terms);
    return false;
}

bool study_apply_settings(const EstimateStudy *study, Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < study->assignment_count; i++) {
        ok = assign(study, study->assignments[i], error);
    }
    for (size_t i = 0; ok && i < study->request.free_count; i++) {
        ok = require_free(study->lineup, study->request.free[i], error);
    }
    return ok;
}

EstimateRequest study_request_for(const EstimateStudy *study, size_t model) {
    EstimateRequest request = study->request;
    request.predictor = &study->lineup->entrants.items[model].predictor;
    if (study->people) {
        request.people = study->people->protocols.items;
        request.person_count = study->people->protocols.count;
        request.test_people = study->test_people->protocols.items;
        request.test_count = study->test_people->protocols.count;
    }
    for (size_t i = 0; i < study->assignment_count; i++) {
        int index = parameter_find(predictor_parameters(request.predictor),
                                   assigned_name(study->assignments[i], &study->lineup->arena));
        if (index != NO_PARAMETER) {
            request.held[index] = true;
        }
    }
    return request;
}

/* Models can be compared only on the same observations. Unless all would choose alike, or were told
 * what is free, those are the moves. */
EstimateOf estimate_common_target(const EstimateRequest *request, EstimateOf so_far,
                                  EstimateOf next) {
    return so_far == OF_WHATEVER || so_far == next ? next : request->free ? OF_BOTH : OF_MOVES;
}

static bool agree_on_target(const EstimateStudy *study, EstimateOf *of, Error *error) {
    size_t count = study->lineup->entrants.count;
    *of = study->request.of;
    for (size_t i = 0; !study->request.of && count > 1 && i < count; i++) {
        EstimateRequest request = study_request_for(study, i);
        if (!scout_request(&request, &study->lineup->arena, error)) {
            return false;
        }
        *of = estimate_common_target(&study->request, *of, request.of);
    }
    return true;
}

static void add_list(Text *options, const char *option, const char *const *items, size_t count) {
    Text list = {0};
    for (size_t i = 0; i < count; i++) {
        text_addf(&list, "%s%s", i ? "," : "", items[i]);
    }
    shell_add_option(options, option, text_string(&list));
    text_free(&list);
}

static void describe_options(const EstimateStudy *study, EstimateOf of, Text *options) {
    const EstimateRequest *request = &study->request;
    if (request->free) {
        add_list(options, "--free", request->free, request->free_count);
    }
    for (size_t i = 0; i < study->assignment_count; i++) {
        shell_add_option(options, "--set", study->assignments[i]);
    }
    if (of) {
        shell_add_option(options, "--of", ESTIMATE_OF_NAMES[of]);
    }
    shell_add_option(options, "--level", ESTIMATE_LEVEL_NAMES[request->level]);
    if (request->by) {
        shell_add_option(options, "--by", request->by);
    }
    if (request->folds) {
        text_addf(options, " --folds %d", request->folds);
    }
    if (request->starts) {
        text_addf(options, " --starts %d", request->starts);
    }
    if (study->lineup->entrants.items[0].predictor.cycles == CYCLES_1989) {
        text_add(options, " --cycles 1989");
    }
    text_addf(options, " --seed %" PRIu64, request->seed);
}

/* ---- The work ---- */

static EstimateSource source_for(const EstimateStudy *study, const StudyEstimates *results,
                                 size_t model) {
    const Entrant *entrant = &study->lineup->entrants.items[model];
    return (EstimateSource){entrant->name, results->options.bytes + 1, &entrant->predictor,
                            &study->people->subjects, &study->test_people->subjects};
}

/* Each model's parts start with the next shard, so that a few folds still fill many shards. */
static bool estimate_entrant(const EstimateStudy *study, size_t model, EstimateOf of,
                             StudyEstimates *results, Error *error) {
    EstimateRequest request = study_request_for(study, model);
    request.of = of;
    EstimateSource source = source_for(study, results, model);
    PartStore parts = part_store_for(study->parts, &source);
    size_t shards = (size_t)study->shard.count;
    size_t before = model ? model * results->estimates.items[0].parts.count : 0;
    PartKeeper keeper = part_store_keeper(
        &parts, ((size_t)study->shard.number - 1 + shards - before % shards) % shards, shards);
    ModelEstimate *estimate = &results->estimates.items[results->estimates.count++];
    bool ok = estimate_model(&request, study->parts ? &keeper : NULL, estimate, error);
    results->whole = results->whole && estimate->whole;
    return ok;
}

static bool present(const EstimateStudy *study, StudyEstimates *results, Error *error) {
    size_t count = results->estimates.count;
    const char **names = ARENA_ARRAY(&study->lineup->arena, const char *, count);
    results->json = cJSON_CreateObject();
    cJSON *models = cJSON_AddArrayToObject(results->json, "models");
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        EstimateSource source = source_for(study, results, i);
        PartStore parts = part_store_for(study->parts, &source);
        cJSON *json = model_estimate_json(&results->estimates.items[i], names[i] = source.model);
        cJSON_AddItemToArray(models, json);
        ok = !study->store || (estimate_store(study->store, &source, json, error) &&
                               (study->parts != study->store || part_store_clear(&parts, error)));
    }
    if (ok && count > 1) {
        ModelComparison comparison = compare_estimates(results->estimates.items, count);
        cJSON_AddItemToObject(results->json, "comparison",
                              model_comparison_json(&comparison, names, count));
        model_comparison_free(&comparison);
    }
    return ok;
}

bool study_estimate(const EstimateStudy *study, StudyEstimates *results, Error *error) {
    *results = (StudyEstimates){.whole = true};
    bool ok = study_apply_settings(study, error);
    EstimateOf of = OF_WHATEVER;
    if (!ok || !agree_on_target(study, &of, error)) {
        return false;
    }
    describe_options(study, of, &results->options);
    ARRAY_RESERVE(results->estimates, study->lineup->entrants.count);
    for (size_t i = 0; ok && i < study->lineup->entrants.count; i++) {
        ok = estimate_entrant(study, i, of, results, error);
    }
    return ok && (!results->whole || present(study, results, error));
}

void study_estimates_free(StudyEstimates *results) {
    for (size_t i = 0; i < results->estimates.count; i++) {
        model_estimate_free(&results->estimates.items[i]);
    }
    ARRAY_FREE(results->estimates);
    cJSON_Delete(results->json);
    text_free(&results->options);
}
