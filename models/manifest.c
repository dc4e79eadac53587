/* A manifest is read over the one it extends: lists of rules grow, parameters and abilities are
 * replaced by name, and any other key replaces the whole value. */
#include "models/manifest.h"

#include "base/json_file.h"
#include "engine/agent/options.h"

#include <math.h>
#include <string.h>

enum {
    MAX_EXTENSIONS = 8,
    MAX_LIST_LENGTH = 1000,
    MAX_TRIALS = 100000,
    MAX_CYCLE_CAP = 100000000,
    DEFAULT_CYCLE_CAP = 1000,
};

static const char *const KEYS[] = {
    "manifest", "name",         "title",     "description", "citation",      "individual",
    "extends",  "rules",        "plays",     "parameters",  "learning",      "cycle_cap",
    "timing",   "task",         "trials",    "abilities",   "special_cases", "error_rate",
    "training", "display_name", "judged_by", NULL};
static const char *const PARAMETER_KEYS[] = {"type",    "default",     "min",  "max",
                                             "choices", "description", "free", "scale",
                                             "spread",  "sets",        NULL};
static const char *const TIMING_KEYS[] = {"base_ms", "ms_per_cycle", "cost_scale", "log_time_sd",
                                          "pace_sd", "operators",    NULL};
static const char *const TRAINING_KEYS[] = {"data_sha256", "subjects", "simulated", "command",
                                            NULL};
static const char *const TRIAL_KEYS[] = {"start", "goal", "size", "repeat", NULL};
static const char *const ABILITY_KEYS[] = {"name", "when", "from", "until", NULL};
static const char *const MILESTONE_KEYS[] = {"trial", "move", "after_moves", "state", NULL};

/* In the order of ParameterType and of Chunking. */
static const char *const TYPE_NAMES[] = {"number", "integer", "boolean", "choice", NULL};
static const char *const CHUNKING_NAMES[] = {"off", "bottom-up", "all-goals", NULL};

typedef struct {
    JsonFile json;
    SourcePath path;
    Sources *sources;
    Manifest *manifest;
    Task *task; /* the manifest's own, against which its states are checked */
} Reader;

static const char *read_text(Reader *reader, const cJSON *object, const char *key,
                             const char *fallback) {
    return arena_string(reader->sources->arena,
                        json_file_string(&reader->json, json_file_member(object, key), fallback));
}

bool model_name_is_valid(const char *name) {
    size_t length =
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");
    return length > 0 && length <= MAX_NAME_BYTES && !name[length];
}

static const char *checked_name(Reader *reader, const cJSON *item, const char *name) {
    if (!model_name_is_valid(name)) {
        json_file_fail(&reader->json, item,
                       "\"%.70s\" cannot be a name: use 1 to %d letters, digits, - and _", name,
                       MAX_NAME_BYTES);
    }
    return arena_string(reader->sources->arena, name);
}

static const char *read_name(Reader *reader, const cJSON *object) {
    const cJSON *item = json_file_required(&reader->json, object, "name");
    return checked_name(reader, item, json_file_string(&reader->json, item, ""));
}

static const cJSON *read_list(Reader *reader, const cJSON *object, const char *key) {
    const cJSON *list = json_file_member(object, key);
    if (cJSON_GetArraySize(list) > MAX_LIST_LENGTH) {
        json_file_fail(&reader->json, list, "\"%s\" may list at most %d", key, MAX_LIST_LENGTH);
        return NULL;
    }
    return json_file_elements(&reader->json, list);
}

static void read_mentions(Reader *reader, const char *key, MentionList *mentions) {
    for (const cJSON *item = read_list(reader, reader->json.root, key); item; item = item->next) {
        const char *text = json_file_string(&reader->json, item, "");
        ARRAY_PUSH(*mentions, (Mention){arena_string(reader->sources->arena, text), reader->path,
                                        json_file_line(&reader->json, item)});
    }
}

/* ---- Parameters ---- */

static void read_choices(Reader *reader, const cJSON *object, Parameter *parameter) {
    const cJSON *list = json_file_member(object, "choices");
    if (!list) {
        return;
    }
    parameter->choices =
        ARENA_ARRAY(reader->sources->arena, const char *, (size_t)cJSON_GetArraySize(list) + 1);
    parameter->choice_count = 0;
    for (const cJSON *item = read_list(reader, object, "choices"); item; item = item->next) {
        parameter->choices[parameter->choice_count++] =
            checked_name(reader, item, json_file_string(&reader->json, item, ""));
    }
}

static void read_range(Reader *reader, const cJSON *object, Parameter *parameter) {
    JsonFile *json = &reader->json;
    if (parameter->type == PARAMETER_BOOLEAN || parameter->type == PARAMETER_CHOICE) {
        read_choices(reader, object, parameter);
        parameter->minimum = 0;
        parameter->maximum = parameter->type == PARAMETER_BOOLEAN ? 1 : parameter->choice_count - 1;
        if (parameter->maximum < 0) {
            json_file_fail(json, object, "%s needs a list of \"choices\"", parameter->name);
        }
        return;
    }
    parameter->minimum =
        json_file_number(json, json_file_member(object, "min"), parameter->minimum);
    parameter->maximum =
        json_file_number(json, json_file_member(object, "max"), parameter->maximum);
    if (!(parameter->minimum <= parameter->maximum) || parameter->minimum < -1e15 ||
        parameter->maximum > 1e15) {
        json_file_fail(json, object, "%s needs a \"min\" and a \"max\", in order and within 1e15",
                       parameter->name);
    }
}

static void read_default(Reader *reader, const cJSON *object, Parameter *parameter) {
    JsonFile *json = &reader->json;
    const cJSON *item = json_file_member(object, "default");
    if (item && parameter->type == PARAMETER_BOOLEAN) {
        parameter->initial = json_file_boolean(json, item, false);
    } else if (item && parameter->type == PARAMETER_CHOICE) {
        parameter->initial = parameter_read_value(parameter, json_file_string(json, item, ""));
    } else {
        parameter->initial = json_file_number(json, item, parameter->initial);
    }
    if (!json->failed && !parameter_allows(parameter, parameter->initial)) {
        Text range = {0};
        parameter_print_range(parameter, &range);
        json_file_fail(json, item ? item : object, "the \"default\" of %s must be %s",
                       parameter->name, text_string(&range));
        text_free(&range);
    }
}

static void read_scale(Reader *reader, const cJSON *object, Parameter *parameter) {
    const cJSON *item = json_file_member(object, "scale");
    parameter->scale = json_file_word(&reader->json, item, SCALE_NAMES, (int)parameter->scale);
    const cJSON *spread = json_file_member(object, "spread");
    parameter->spread = json_file_number(&reader->json, spread, parameter->spread);
    if ((item || spread) && parameter->type != PARAMETER_NUMBER) {
        json_file_fail(&reader->json, item ? item : spread,
                       "%s is no number, so it has no scale or spread", parameter->name);
    } else if (parameter->spread < 0) {
        json_file_fail(&reader->json, spread, "the \"spread\" of %s must be 0 or more",
                       parameter->name);
    } else if (parameter->scale == SCALE_LOG && parameter->minimum < 0) {
        json_file_fail(&reader->json, item ? item : object,
                       "%s can be negative, so its scale cannot be log", parameter->name);
    }
}

/* Whether the setting can take every value of the parameter. */
static bool can_set(const Parameter *parameter, const Option *option, Error *error) {
    static const ParameterType types[] = {[OPTION_FLAG] = PARAMETER_BOOLEAN,
                                          [OPTION_CHOICE] = PARAMETER_CHOICE,
                                          [OPTION_COUNT] = PARAMETER_INTEGER,
                                          [OPTION_REAL] = PARAMETER_NUMBER};
    if (option->kind > OPTION_REAL) {
        return error_set(error, ERROR_INPUT, "only a rule file can give that");
    }
    if (parameter->type != types[option->kind]) {
        return error_set(error, ERROR_INPUT, "its \"type\" must be %s",
                         TYPE_NAMES[types[option->kind]]);
    }
    double value = 0;
    for (int i = 0; i < parameter->choice_count; i++) {
        if (!option_read(option, parameter->choices[i], &value, error)) {
            return false;
        }
    }
    return parameter->type == PARAMETER_CHOICE ||
           (option_allows(option, parameter->minimum, error) &&
            option_allows(option, parameter->maximum, error));
}

static void read_setting(Reader *reader, const cJSON *object, Parameter *parameter) {
    const cJSON *item = json_file_member(object, "sets");
    const char *name = json_file_string(&reader->json, item, NULL);
    Error error;
    if (name && !(parameter->sets = option_find(name, &error))) {
        json_file_fail(&reader->json, item, "%s", error.message);
    } else if (parameter->sets && !reader->json.failed &&
               !can_set(parameter, parameter->sets, &error)) {
        json_file_fail(&reader->json, item ? item : object, "%s cannot set %s: %s", parameter->name,
                       parameter->sets->name, error.message);
    }
}

/* An inherited parameter keeps its type and choices, on which inherited keys may rely. */
static void read_parameter(Reader *reader, const cJSON *object) {
    JsonFile *json = &reader->json;
    ParameterList *list = &reader->manifest->info.parameters;
    if (!json_file_object(json, object, PARAMETER_KEYS)) {
        return;
    }
    const cJSON *type = json_file_member(object, "type");
    int index = parameter_find(list, object->string);
    if (index != NO_PARAMETER && (type || json_file_member(object, "choices"))) {
        json_file_fail(json, object, "%s is inherited, so its type and choices cannot be given",
                       object->string);
        return;
    }
    if (index == NO_PARAMETER) {
        Error error;
        if (!type && list->count > 0 && parameter_require(list, object->string, &error) < 0) {
            json_file_fail(json, object, "a new parameter needs a \"type\", and %s", error.message);
        }
        if (list->count == MAX_PARAMETERS) {
            json_file_fail(json, object, "a model may have at most %d parameters", MAX_PARAMETERS);
            return;
        }
        index = list->count++;
        type = json_file_required(json, object, "type");
        list->items[index] = (Parameter){.name = checked_name(reader, object, object->string),
                                         .description = "",
                                         .type = json_file_word(json, type, TYPE_NAMES, 0),
                                         .initial = NAN,
                                         .minimum = NAN,
                                         .maximum = NAN,
                                         .scale = SCALE_USUAL};
    }
    Parameter *parameter = &list->items[index];
    parameter->description = read_text(reader, object, "description", parameter->description);
    read_range(reader, object, parameter);
    read_default(reader, object, parameter);
    read_scale(reader, object, parameter);
    read_setting(reader, object, parameter);
    parameter->free = json_file_boolean(json, json_file_member(object, "free"), parameter->free);
}

static void read_parameters(Reader *reader) {
    const cJSON *object = json_file_member(reader->json.root, "parameters");
    if (json_file_object(&reader->json, object, NULL)) {
        for (const cJSON *item = object->child; item; item = item->next) {
            read_parameter(reader, item);
        }
    }
}

static Amount read_amount(Reader *reader, const cJSON *object, const char *key, Amount fallback) {
    const cJSON *item = json_file_member(object, key);
    if (!item) {
        return fallback;
    }
    if (cJSON_IsString(item)) {
        Error error;
        int index =
            parameter_require(&reader->manifest->info.parameters, item->valuestring, &error);
        if (index == NO_PARAMETER) {
            json_file_fail(&reader->json, item, "%s", error.message);
        }
        return (Amount){.is_parameter = true, .parameter = index};
    }
    double value = cJSON_IsBool(item) ? cJSON_IsTrue(item) : cJSON_GetNumberValue(item);
    if (!isfinite(value) || value < 0) {
        json_file_fail(&reader->json, item, "\"%s\" must be 0 or more, or name a parameter", key);
    }
    return (Amount){.constant = value};
}

static Chunking chunking_named(const char *name) {
    Chunking chunking = 0;
    while (CHUNKING_NAMES[chunking] && strcmp(CHUNKING_NAMES[chunking], name) != 0) {
        chunking++;
    }
    return chunking;
}

static void read_learning(Reader *reader) {
    Manifest *manifest = reader->manifest;
    const cJSON *item = json_file_member(reader->json.root, "learning");
    const char *word = json_file_string(&reader->json, item, NULL);
    if (!word) {
        return;
    }
    manifest->chunking_parameter = parameter_find(&manifest->info.parameters, word);
    if (manifest->chunking_parameter == NO_PARAMETER) {
        manifest->chunking = json_file_word(&reader->json, item, CHUNKING_NAMES, CHUNKING_OFF);
        return;
    }
    const Parameter *parameter = &manifest->info.parameters.items[manifest->chunking_parameter];
    bool valid = parameter->type == PARAMETER_CHOICE;
    for (int i = 0; i < parameter->choice_count; i++) {
        valid = valid && chunking_named(parameter->choices[i]) != CHUNKING_AS_LOADED;
    }
    if (!valid) {
        json_file_fail(&reader->json, item,
                       "%s must be a choice among off, bottom-up and all-goals", parameter->name);
    }
}

Chunking manifest_chunking(const Manifest *manifest, const ParameterValues *values) {
    int index = manifest->chunking_parameter;
    if (index == NO_PARAMETER) {
        return manifest->chunking;
    }
    return chunking_named(
        manifest->info.parameters.items[index].choices[(int)values->values[index]]);
}

static void read_responses(Reader *reader) {
    ModelInfo *info = &reader->manifest->info;
    const cJSON *timing = json_file_member(reader->json.root, "timing");
    json_file_object(&reader->json, timing, TIMING_KEYS);
    for (Response response = 0; response < RESPONSE_COUNT; response++) {
        const cJSON *object = response == RESPONSE_ERROR_RATE ? reader->json.root : timing;
        info->responses[response] =
            read_amount(reader, object, RESPONSE_TERMS[response].key, info->responses[response]);
    }
    Amount rate = info->responses[RESPONSE_ERROR_RATE];
    if (!reader->json.failed &&
        (rate.is_parameter ? info->parameters.items[rate.parameter].minimum < 0 ||
                                 info->parameters.items[rate.parameter].maximum > 1
                           : rate.constant > 1)) {
        const cJSON *item = json_file_member(reader->json.root, "error_rate");
        json_file_fail(&reader->json, item ? item : reader->json.root,
                       "\"error_rate\" must stay within 0 to 1");
    }
}

/* The usual time for a cycle stands in for a theory of time, so it gives way to durations. */
static void read_durations(Reader *reader) {
    Manifest *manifest = reader->manifest;
    TimedOperators *kinds = &manifest->timed_operators;
    const cJSON *timing = json_file_member(reader->json.root, "timing");
    const cJSON *object = json_file_member(timing, "operators");
    const cJSON *item = json_file_object(&reader->json, object, NULL) ? object->child : NULL;
    for (; item; item = item->next) {
        int index = timed_operator_find(kinds, item->string);
        if (index == MAX_TIMED_OPERATORS) {
            json_file_fail(&reader->json, item, "at most %d kinds of operator may have a duration",
                           MAX_TIMED_OPERATORS);
            return;
        }
        Amount duration = read_amount(reader, object, item->string, (Amount){0});
        if (!reader->json.failed && duration.is_parameter &&
            manifest->info.parameters.items[duration.parameter].minimum < 0) {
            json_file_fail(&reader->json, item,
                           "%s is a duration, so its \"min\" must be 0 or more", item->valuestring);
        }
        kinds->items[index] = (TimedOperator){checked_name(reader, item, item->string), duration};
        kinds->count += index == kinds->count;
    }
    manifest->times_cycles = manifest->times_cycles || json_file_member(timing, "ms_per_cycle");
    if (kinds->count > 0 && !manifest->times_cycles) {
        manifest->info.responses[RESPONSE_MS_PER_CYCLE] = (Amount){0};
    }
}

static void read_training(Reader *reader) {
    ModelInfo *info = &reader->manifest->info;
    const cJSON *training = json_file_member(reader->json.root, "training");
    if (!json_file_object(&reader->json, training, TRAINING_KEYS)) {
        return;
    }
    const cJSON *list = json_file_member(training, "subjects");
    info->training_subjects =
        ARENA_ARRAY(reader->sources->arena, const char *, (size_t)cJSON_GetArraySize(list));
    info->training_subject_count = 0;
    for (const cJSON *item = json_file_elements(&reader->json, list); item; item = item->next) {
        info->training_subjects[info->training_subject_count++] =
            arena_string(reader->sources->arena, json_file_string(&reader->json, item, ""));
    }
}

/* ---- The schedule ---- */

static ModelTrial read_trial(Reader *reader, const cJSON *object) {
    ModelTrial trial = {.start = read_text(reader, object, "start", NULL),
                        .goal = read_text(reader, object, "goal", NULL),
                        .size = json_file_integer(&reader->json, json_file_member(object, "size"),
                                                  1, TASK_MAX_OBJECTS, 0)};
    State start;
    State goal;
    Error error;
    if (!model_trial_problem(&trial, reader->task, &start, &goal, &error)) {
        json_file_fail(&reader->json, object, "%s", error.message);
    }
    return trial;
}

static void read_trials(Reader *reader) {
    JsonFile *json = &reader->json;
    ARRAY(ModelTrial) trials = {0};
    for (const cJSON *item = read_list(reader, json->root, "trials");
         json_file_object(json, item, TRIAL_KEYS); item = item->next) {
        ModelTrial trial = read_trial(reader, item);
        int repeat = json_file_integer(json, json_file_member(item, "repeat"), 1, MAX_TRIALS, 1);
        if (trials.count + (size_t)repeat > MAX_TRIALS) {
            json_file_fail(json, item, "a model may have at most %d trials", MAX_TRIALS);
            break;
        }
        while (repeat-- > 0) {
            ARRAY_PUSH(trials, trial);
        }
    }
    if (trials.count > 0) {
        reader->manifest->info.trials =
            arena_copy(reader->sources->arena, trials.items, trials.count * sizeof *trials.items);
        reader->manifest->info.trial_count = (int)trials.count;
    }
    ARRAY_FREE(trials);
}

/* Returns the state as its task prints it, which is how the schedule will see it. */
static const char *read_state(Reader *reader, const cJSON *item) {
    const char *text = json_file_string(&reader->json, item, NULL);
    State state;
    Error error;
    if (!text) {
        return NULL;
    }
    if (!task_parse_state(reader->task, text, &state, &error)) {
        json_file_fail(&reader->json, item, "%s", error.message);
        return NULL;
    }
    Text printed = {0};
    task_print_state(reader->task, &state, &printed);
    return arena_take_text(reader->sources->arena, &printed);
}

static Milestone read_milestone(Reader *reader, const cJSON *object) {
    Amount zero = {0};
    if (!json_file_object(&reader->json, object, MILESTONE_KEYS)) {
        return (Milestone){0};
    }
    return (Milestone){.trial = read_amount(reader, object, "trial", zero),
                       .move = read_amount(reader, object, "move", zero),
                       .after_moves = read_amount(reader, object, "after_moves", zero),
                       .state = read_state(reader, json_file_member(object, "state"))};
}

static void read_abilities(Reader *reader) {
    Schedule *schedule = &reader->manifest->schedule;
    for (const cJSON *item = read_list(reader, reader->json.root, "abilities");
         json_file_object(&reader->json, item, ABILITY_KEYS); item = item->next) {
        const char *name = read_name(reader, item);
        int index = 0;
        while (index < schedule->count && strcmp(schedule->items[index].name, name) != 0) {
            index++;
        }
        if (index == MAX_ABILITIES) {
            json_file_fail(&reader->json, item, "a model may have at most %d abilities",
                           MAX_ABILITIES);
            return;
        }
        schedule->count += index == schedule->count;
        const cJSON *until = json_file_member(item, "until");
        schedule->items[index] =
            (Ability){.name = name,
                      .when = read_amount(reader, item, "when", (Amount){.constant = 1}),
                      .from = read_milestone(reader, json_file_member(item, "from")),
                      .until = read_milestone(reader, until),
                      .ends = until};
    }
}

static void read_schedule(Reader *reader) {
    ModelInfo *info = &reader->manifest->info;
    Error error;
    info->task = read_text(reader, reader->json.root, "task", info->task);
    reader->task = task_open(info->task, &error);
    if (!reader->task) {
        json_file_fail(&reader->json, json_file_member(reader->json.root, "task"), "%s",
                       error.message);
        return;
    }
    read_trials(reader);
    read_abilities(reader);
    task_close(reader->task);
}

/* A report finds the measures by their names, so they are kept as words. */
static void read_judged_by(Reader *reader) {
    static const char *const MEASURES[] = {"bits", "moves", "times", "cycles", NULL};
    ModelInfo *info = &reader->manifest->info;
    const cJSON *item = read_list(reader, reader->json.root, "judged_by");
    for (info->judged_by = item || !info->judged_by ? "" : info->judged_by; item;
         item = item->next) {
        info->judged_by = arena_format(reader->sources->arena, "%s %s", info->judged_by,
                                       MEASURES[json_file_word(&reader->json, item, MEASURES, 0)]);
    }
}

/* ---- The whole ---- */

static void read_keys(Reader *reader) {
    JsonFile *json = &reader->json;
    const cJSON *root = json->root;
    Manifest *manifest = reader->manifest;
    ModelInfo *info = &manifest->info;
    info->name = read_name(reader, root);
    info->title = read_text(reader, root, "title", "");
    info->title = *info->title ? info->title : info->name;
    info->display_name = read_text(reader, root, "display_name", "");
    info->description = read_text(reader, root, "description", "");
    info->citation = read_text(reader, root, "citation", info->citation);
    info->individual =
        json_file_boolean(json, json_file_member(root, "individual"), info->individual);
    info->cycle_cap = json_file_integer(json, json_file_member(root, "cycle_cap"), 1, MAX_CYCLE_CAP,
                                        info->cycle_cap);
    if (json_file_member(root, "plays")) {
        manifest->plays.count = 0;
    }
    read_mentions(reader, "plays", &manifest->plays);
    read_mentions(reader, "rules", &manifest->rule_files);
    read_mentions(reader, "special_cases", &manifest->special_cases);
    read_parameters(reader);
    read_learning(reader);
    read_responses(reader);
    read_durations(reader);
    read_training(reader);
    read_judged_by(reader);
    read_schedule(reader);
    if (manifest->rule_files.count == 0) {
        json_file_fail(json, root, "\"rules\" must list at least one rule file");
    }
}

static bool check_version(JsonFile *json) {
    if (!json_file_object(json, json->root, NULL)) {
        return false;
    }
    const cJSON *version = json_file_member(json->root, "manifest");
    if (cJSON_GetNumberValue(version) > MANIFEST_VERSION) {
        return json_file_fail(json, version, "this manifest needs a newer version of Subtower");
    }
    return cJSON_GetNumberValue(version) == MANIFEST_VERSION ||
           json_file_fail(json, version ? version : json->root,
                          "a model's manifest has \"manifest\": %d, a number", MANIFEST_VERSION);
}

static bool read_file(Sources *sources, SourcePath path, int depth, Manifest *manifest,
                      Error *error);

static bool read_parent(Reader *reader, int depth) {
    JsonFile *json = &reader->json;
    const cJSON *item = json_file_member(json->root, "extends");
    const char *name = json_file_string(json, item, NULL);
    if (!name) {
        return !json->failed;
    }
    if (depth == MAX_EXTENSIONS) {
        return json_file_fail(json, item, "manifests extend one another in a circle, or %d deep",
                              MAX_EXTENSIONS);
    }
    Error error;
    SourcePath parent = source_beside(reader->sources->arena, reader->path, name);
    if (!strchr(name, '.') &&
        !source_of_bundled_model(reader->sources->arena, name, &parent, &error)) {
        return json_file_fail(json, item, "%s", error.message);
    }
    return read_file(reader->sources, parent, depth + 1, reader->manifest, json->error) ||
           error_locate(json->error, json->path, json_file_line(json, item), 0);
}

static bool read_file(Sources *sources, SourcePath path, int depth, Manifest *manifest,
                      Error *error) {
    ModelSource source;
    if (!sources_read(sources, path, &source, error)) {
        return false;
    }
    Reader reader = {
        .json = {.path = path.path, .text = source.text, .length = source.length, .error = error},
        .path = path,
        .sources = sources,
        .manifest = manifest};
    JsonFile *json = &reader.json;
    bool ok = json_file_parse(json) && check_version(json) &&
              json_file_object(json, json->root, KEYS) && read_parent(&reader, depth);
    if (ok) {
        read_keys(&reader);
    }
    cJSON_Delete(json->root);
    return ok && !json->failed;
}

bool manifest_read(Sources *sources, Manifest *manifest, Error *error) {
    static const ModelTrial usual_problem = {0};
    *manifest = (Manifest){.info = {.citation = "",
                                    .cycle_cap = DEFAULT_CYCLE_CAP,
                                    .task = "classic",
                                    .trials = &usual_problem,
                                    .trial_count = 1},
                           .chunking = CHUNKING_AS_LOADED,
                           .chunking_parameter = NO_PARAMETER};
    for (Response response = 0; response < RESPONSE_COUNT; response++) {
        manifest->info.responses[response].constant = RESPONSE_TERMS[response].usual;
    }
    return read_file(sources, sources->root, 0, manifest, error);
}

void manifest_free(Manifest *manifest) {
    ARRAY_FREE(manifest->rule_files);
    ARRAY_FREE(manifest->special_cases);
    ARRAY_FREE(manifest->plays);
}
