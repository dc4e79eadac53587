#include "report/estimates/save.h"

#include "analysis/estimate/json.h"
#include "analysis/estimate/training.h"
#include "base/json_file.h"
#include "report/document/folder.h"

#include <string.h>

typedef struct {
    const ModelEstimate *estimate;
    const ModelInfo *info;
    const StudyEstimates *results;
    const SubjectList *subjects;
    int group;
    const char *name;   /* of the new model */
    const char *prefix; /* of its files within the folder: empty, or ending in a slash */
    Arena *arena;
} Saving;

static cJSON *object_at(cJSON *parent, const char *key) {
    cJSON *object = cJSON_GetObjectItemCaseSensitive(parent, key);
    return object ? object : cJSON_AddObjectToObject(parent, key);
}

static void put(cJSON *object, const char *key, cJSON *value) {
    if (!cJSON_ReplaceItemInObjectCaseSensitive(object, key, value)) {
        cJSON_AddItemToObject(object, key, value);
    }
}

/* Seven digits keep a likelihood to within a millionth, and a manifest legible. */
static double rounded(Arena *arena, const Parameter *parameter, double value) {
    double shorter = strtod(arena_format(arena, "%.7g", value), NULL);
    return parameter->type == PARAMETER_NUMBER && parameter_allows(parameter, shorter) ? shorter
                                                                                       : value;
}

static void declare_response(cJSON *manifest, cJSON *entry, const Parameter *parameter) {
    Response response = response_named(parameter->name);
    cJSON_AddStringToObject(entry, "type", "number");
    cJSON_AddNumberToObject(entry, "min", parameter->minimum);
    cJSON_AddNumberToObject(entry, "max", parameter->maximum);
    cJSON_AddStringToObject(entry, "description", parameter->description);
    put(response == RESPONSE_ERROR_RATE ? manifest : object_at(manifest, "timing"),
        RESPONSE_TERMS[response].key, cJSON_CreateString(parameter->name));
}

static void put_spreads(const Saving *saving, cJSON *parameters) {
    const Plan *plan = &saving->estimate->plan;
    const Figure *spreads = estimate_spreads(saving->estimate);
    for (size_t i = 0; spreads && i < plan->count; i++) {
        const Unknown *unknown = &plan->unknowns[i];
        if (!isnan(spreads[i].value) &&
            (unknown->group == EVERY_GROUP || unknown->group == saving->group)) {
            double spread = spreads[i].doubts & DOUBT_AT_LOW ? 0 : spreads[i].value;
            put(object_at(parameters, unknown->parameter->name), "spread",
                cJSON_CreateRaw(arena_format(saving->arena, "%.4g", spread)));
        }
    }
}

static void put_defaults(const Saving *saving, cJSON *manifest) {
    const Plan *plan = &saving->estimate->plan;
    Point point = {0};
    for (size_t i = 0; i < plan->count; i++) {
        point.at[i] = saving->estimate->values[i].value;
    }
    ParameterValues values = plan_values(plan, &point, saving->group);
    cJSON *parameters = object_at(manifest, "parameters");
    for (int index = 0; index < plan->parameters->count; index++) {
        const Parameter *parameter = &plan->parameters->items[index];
        if (plan_frees(plan, index) || plan->request.held[index]) {
            cJSON *entry = object_at(parameters, parameter->name);
            if (parameter->added) {
                declare_response(manifest, entry, parameter);
            }
            put(entry, "default",
                parameter_value_json(parameter,
                                     rounded(saving->arena, parameter, values.values[index])));
        }
    }
    put_spreads(saving, parameters);
}

/* What an earlier calibration settled is still in the model, so its people stay on the list. */
static cJSON *describe_training(const Saving *saving) {
    const EstimateRequest *request = &saving->estimate->plan.request;
    cJSON *training = cJSON_CreateObject();
    cJSON_AddStringToObject(training, "data_sha256", subject_list_sha256(saving->subjects).hex);
    cJSON_AddStringToObject(training, "command",
                            arena_format(saving->arena, "subtower estimate --model %s%s",
                                         saving->info->name, saving->results->options.bytes));
    cJSON *subjects = cJSON_CreateStringArray(saving->info->training_subjects,
                                              saving->info->training_subject_count);
    subjects = subjects ? subjects : cJSON_CreateArray();
    bool simulated = false;
    for (size_t i = 0; i < request->person_count; i++) {
        simulated |= request->people[i].simulated;
        if (!model_trained_on(saving->info, &request->people[i])) {
            cJSON_AddItemToArray(subjects,
                                 cJSON_CreateString(protocol_fingerprint(&request->people[i]).hex));
        }
    }
    cJSON_AddBoolToObject(training, "simulated", simulated);
    cJSON_AddItemToObject(training, "subjects", subjects);
    return training;
}

static void add_json(Folder *folder, cJSON *json, const char *path) {
    char *printed = cJSON_Print(json);
    Text text = {0};
    text_addf(&text, "%s\n", printed);
    folder_add(folder, &text, "%s", path);
    cJSON_free(printed);
    cJSON_Delete(json);
}

static bool takes_top_place(const char *const *paths, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (paths[i] && strcmp(paths[i], FOLDER_MANIFEST) == 0) {
            return true;
        }
    }
    return false;
}

/* If the manifest cannot be at the top of the folder, one there extends it. */
static void add_model(const Saving *saving, Folder *folder) {
    const ModelInfo *info = saving->info;
    size_t count = (size_t)info->source_count;
    const char **paths = model_source_paths(info->sources, count, saving->arena);
    bool nested = strchr(paths[0], '/') || takes_top_place(paths, count);
    const char *within = nested ? "files/" : "";
    const char *own =
        nested ? arena_format(saving->arena, "%s%s", within, paths[0]) : FOLDER_MANIFEST;
    cJSON *manifest = cJSON_Parse(strchr(info->sources[0].text, '{'));
    put(manifest, "name", cJSON_CreateString(saving->name));
    cJSON_DeleteItemFromObjectCaseSensitive(manifest, "display_name");
    const char *calibration = strstr(info->citation, CITATION_OF_CALIBRATION);
    if (calibration) {
        put(manifest, "citation",
            cJSON_CreateString(arena_substring(saving->arena, info->citation,
                                               (size_t)(calibration - info->citation))));
    }
    put_defaults(saving, manifest);
    put(manifest, "training", describe_training(saving));
    add_json(folder, manifest, arena_format(saving->arena, "%s%s", saving->prefix, own));
    if (nested) {
        cJSON *top = cJSON_CreateObject();
        cJSON_AddNumberToObject(top, "manifest", 1);
        cJSON_AddStringToObject(top, "name", saving->name);
        cJSON_AddStringToObject(top, "extends", own);
        add_json(folder, top, arena_format(saving->arena, "%s" FOLDER_MANIFEST, saving->prefix));
    }
    for (size_t i = 1; i < count; i++) {
        Text text = {0};
        if (paths[i]) {
            text_add_bytes(&text, info->sources[i].text, info->sources[i].length);
            folder_add(folder, &text, "%s%s%s", saving->prefix, within, paths[i]);
        }
    }
}

/* A model within the folder is named for its place there. */
static void place_model(Saving *saving, const char *entrant, bool several, const char *directory) {
    Text place = {0};
    if (several) {
        text_addf(&place, "%s/", safe_file_name(saving->arena, entrant));
    }
    if (saving->group != EVERY_GROUP) {
        text_addf(
            &place, "%s/",
            safe_file_name(saving->arena, saving->estimate->plan.groups.items[saving->group]));
    }
    saving->prefix = arena_take_text(saving->arena, &place);
    char *stem = model_name_for_folder(directory, saving->info->name);
    char *name = *saving->prefix ? arena_format(saving->arena, "%.20s-%.*s", stem,
                                                (int)strlen(saving->prefix) - 1, saving->prefix)
                                 : arena_string(saving->arena, stem);
    for (char *slash = name; (slash = strchr(slash, '/'));) {
        *slash = '-';
    }
    saving->name = arena_format(saving->arena, "%.*s", MAX_NAME_BYTES, name);
    free(stem);
}

bool estimates_save(const StudyEstimates *results, const EstimateStudy *study,
                    const char *directory, Text *notices, Error *error) {
    Arena arena = {0};
    Folder folder = {0};
    Text saved = {0};
    for (size_t i = 0; i < results->estimates.count; i++) {
        const ModelEstimate *estimate = &results->estimates.items[i];
        const Model *model = estimate->plan.request.predictor->model;
        int groups = (int)estimate->plan.groups.count;
        for (int group = groups ? 0 : EVERY_GROUP; model && group < groups; group++) {
            Saving saving = {estimate, model_info(model), results, &study->people->subjects,
                             group,    .arena = &arena};
            place_model(&saving, study->lineup->entrants.items[i].name,
                        results->estimates.count > 1, directory);
            add_model(&saving, &folder);
            text_addf(&saved, "Saved the model %s in %s%s%s\n", saving.name, directory,
                      *saving.prefix ? "/" : "", saving.prefix);
        }
    }
    bool ok = (folder.files.count > 0 ||
               error_set(error, ERROR_USAGE, "a baseline cannot be saved as a model")) &&
              folder_write(&folder, directory, "estimate", notices, error);
    text_add(notices, ok ? text_string(&saved) : "");
    text_free(&saved);
    folder_free(&folder);
    arena_free(&arena);
    return ok;
}
