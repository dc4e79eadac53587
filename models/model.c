#include "models/model_internal.h"

#include "base/suggest.h"
#include "engine/agent/io.h"
#include "engine/agent/productions.h"
#include "engine/commands/load.h"

#include <string.h>

/* A `source` command reads from where its own file came from. */
typedef struct {
    Sources *sources;
    bool bundled;
} Origin;

static bool read_sourced_file(void *context, const char *path, Text *out, Error *error) {
    const Origin *origin = context;
    ModelSource source;
    if (!sources_read(origin->sources, (SourcePath){path, origin->bundled}, &source, error)) {
        return false;
    }
    text_add_bytes(out, source.text, source.length);
    return true;
}

static bool load_rule_file(Model *model, const Mention *file, Text *warnings, Error *error) {
    SourcePath path = source_beside(&model->arena, file->manifest, file->text);
    ModelSource source;
    Error cause;
    if (!sources_read(&model->sources, path, &source, &cause)) {
        return error_at(error, ERROR_INPUT, file->manifest.path, file->line, 0, "%s%s%s",
                        cause.file, cause.file[0] ? ": " : "", cause.message);
    }
    Origin origin = {&model->sources, path.bundled};
    return load_rules(model->agent, path.path, source.text, source.length,
                      &(SourceReader){read_sourced_file, &origin}, warnings, error);
}

static bool rules_mention(const Model *model, const char *name) {
    return agent_find_symbol(model->agent, (Value){.kind = VALUE_STRING, .string = name});
}

static void check_clock(Model *model, Text *warnings) {
    const TimedOperators *kinds = &model->manifest.timed_operators;
    model->reads_clock = kinds->count > 0 && rules_mention(model, "clock");
    for (int i = 0; i < kinds->count; i++) {
        if (!rules_mention(model, kinds->items[i].name)) {
            text_addf(warnings, "%s: warning: %s has a duration, but no rule has that name in it\n",
                      model->sources.root.path, kinds->items[i].name);
        }
    }
}

static bool load_rule_files(Model *model, Error *error) {
    const MentionList *files = &model->manifest.rule_files;
    Text warnings = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < files->count; i++) {
        ok = load_rule_file(model, &files->items[i], &warnings, error);
    }
    check_clock(model, &warnings);
    model->manifest.info.warnings = arena_take_text(&model->arena, &warnings);
    return ok;
}

static bool refuse_special_case(const Agent *agent, const Mention *name, Error *error) {
    Suggestion suggestion = {.typed = name->text};
    for (RuleId rule = agent_next_rule(agent, 0); rule; rule = agent_next_rule(agent, rule)) {
        suggestion_offer(&suggestion, agent_rule(agent, rule).name);
    }
    return error_at(error, ERROR_INPUT, name->manifest.path, name->line, 0,
                    "the model has no rule named '%.200s'%s%s%s", name->text,
                    suggestion.best ? " (did you mean " : "",
                    suggestion.best ? suggestion.best : "", suggestion.best ? "?)" : "");
}

static bool check_special_cases(const Model *model, Error *error) {
    const MentionList *names = &model->manifest.special_cases;
    for (size_t i = 0; i < names->count; i++) {
        if (!agent_find_rule(model->agent, names->items[i].text)) {
            return refuse_special_case(model->agent, &names->items[i], error);
        }
    }
    return true;
}

static Model *blank_model(void) {
    Model *model = NEW(Model);
    model->sources.arena = &model->arena;
    model->agent = agent_new();
    return model;
}

/* Reads the model from its root, or closes it. */
static Model *build(Model *model, Error *error) {
    if (!manifest_read(&model->sources, &model->manifest, error) ||
        !load_rule_files(model, error) || !check_special_cases(model, error)) {
        model_close(model);
        return NULL;
    }
    model->manifest.info.sources = model->sources.read.items;
    model->manifest.info.source_count = (int)model->sources.read.count;
    return model;
}

Model *model_open(const char *reference, Error *error) {
    return model_open_with(reference, NULL, 0, error);
}

Model *model_open_with(const char *reference, const ModelFunction *functions, size_t count,
                       Error *error) {
    Model *model = blank_model();
    for (size_t i = 0; i < count; i++) {
        agent_define_function(model->agent, functions[i].name, functions[i].call,
                              functions[i].context);
    }
    if (!source_of_model(&model->arena, reference, &model->sources.root, error)) {
        model_close(model);
        return NULL;
    }
    return build(model, error);
}

Model *model_open_sources(const ModelSource *sources, size_t count, Error *error) {
    Model *model = blank_model();
    model->sources.root.path = arena_string(&model->arena, sources[0].name);
    model->sources.kept = sources;
    model->sources.kept_count = count;
    return build(model, error);
}

void model_close(Model *model) {
    if (model) {
        agent_free(model->agent);
        manifest_free(&model->manifest);
        ARRAY_FREE(model->sources.read);
        arena_free(&model->arena);
        free(model);
    }
}

const ModelInfo *model_info(const Model *model) {
    return &model->manifest.info;
}

int model_add_response(Model *model, Response response) {
    ModelInfo *info = &model->manifest.info;
    Amount *amount = &info->responses[response];
    int index = amount->is_parameter
                    ? amount->parameter
                    : parameter_find(&info->parameters, RESPONSE_TERMS[response].parameter.name);
    if (index != NO_PARAMETER && response >= RESPONSE_LOG_TIME_SD) {
        *amount = (Amount){.is_parameter = true, .parameter = index};
    }
    if (index != NO_PARAMETER || info->parameters.count == MAX_PARAMETERS) {
        return index;
    }
    index = info->parameters.count++;
    Parameter *parameter = &info->parameters.items[index];
    *parameter = RESPONSE_TERMS[response].parameter;
    parameter->added = true;
    if (response != RESPONSE_LOG_TIME_SD || amount->constant > 0) {
        parameter->initial = fmin(fmax(amount->constant, parameter->minimum), parameter->maximum);
    }
    *amount = (Amount){.is_parameter = true, .parameter = index};
    return index;
}

bool model_plays(const Model *model, const Task *task, Error *error) {
    const MentionList *plays = &model->manifest.plays;
    const TaskInfo *info = task_info(task);
    Text list = {0};
    bool found = plays->count == 0;
    for (size_t i = 0; i < plays->count; i++) {
        const char *name = plays->items[i].text;
        found = found || strcmp(name, info->name) == 0 || strcmp(name, info->spec) == 0;
        text_addf(&list, "%s%s", i ? ", " : "", name);
    }
    if (!found) {
        error_set(error, ERROR_INPUT, "the model %s does not play %s; it plays %s",
                  model->manifest.info.name, info->name, text_string(&list));
    }
    text_free(&list);
    return found;
}
