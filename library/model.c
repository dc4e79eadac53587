/* Models, and the bridge from the engine's rule functions to the host's. */
#include "library/handles.h"

static SubtowerValue publish_value(Value value) {
    if (value.kind == VALUE_INTEGER) {
        return (SubtowerValue){SUBTOWER_INTEGER, NULL, value.integer, (double)value.integer};
    }
    if (value.kind == VALUE_FLOAT) {
        return (SubtowerValue){SUBTOWER_FLOAT, .number = value.real};
    }
    if (value.kind == VALUE_IDENTIFIER) {
        return (SubtowerValue){SUBTOWER_IDENTIFIER, .string = NULL};
    }
    return (SubtowerValue){SUBTOWER_STRING, .string = value.string};
}

static Value accept_value(SubtowerValue value) {
    if (value.kind == SUBTOWER_INTEGER) {
        return (Value){VALUE_INTEGER, .integer = value.integer};
    }
    return value.kind == SUBTOWER_FLOAT ? (Value){VALUE_FLOAT, .real = value.number}
                                        : (Value){VALUE_STRING, .string = value.string};
}

static bool call_host(void *context, const Value *arguments, size_t count, Value *result,
                      Error *error) {
    const SubtowerFunction *function = context;
    SubtowerValue *values = NEW_ARRAY(SubtowerValue, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = publish_value(arguments[i]);
    }
    SubtowerValue answer = {SUBTOWER_STRING, .string = ""};
    const char *complaint = function->call(function->context, values, count, &answer);
    *result = accept_value(answer);
    free(values);
    return !complaint || error_set(error, ERROR_INPUT, "%s", complaint);
}

static bool open_with_functions(SubtowerModel *model, const char *reference,
                                const SubtowerFunction *functions, size_t count, Visit *visit) {
    ModelFunction *bridges = NEW_ARRAY(ModelFunction, count);
    model->functions = NEW_ARRAY(SubtowerFunction, count);
    bool complete = true;
    for (size_t i = 0; i < count; i++) {
        model->functions[i] = functions[i];
        bridges[i] = (ModelFunction){functions[i].name, call_host, &model->functions[i]};
        complete = complete && functions[i].name && functions[i].call;
    }
    Predictor *predictor = &model->predictor;
    if (complete) {
        predictor->model = model_open_with(reference, bridges, count, &visit->error);
    } else {
        error_set(&visit->error, ERROR_USAGE, "a function needs a name and a call");
    }
    free(bridges);
    if (predictor->model) {
        predictor->settings = parameters_default(predictor_parameters(predictor));
    }
    return predictor->model != NULL;
}

SubtowerParameter parameter_publish(const Parameter *parameter, double value) {
    static const char *const TYPES[] = {[PARAMETER_NUMBER] = "number",
                                        [PARAMETER_INTEGER] = "integer",
                                        [PARAMETER_BOOLEAN] = "boolean",
                                        [PARAMETER_CHOICE] = "choice"};
    return (SubtowerParameter){
        parameter->name,    parameter->description, TYPES[parameter->type], value,
        parameter->minimum, parameter->maximum,     parameter->choices,     parameter->choice_count,
        parameter->free};
}

static void publish_parameters(SubtowerModel *model) {
    const ParameterList *list = predictor_parameters(&model->predictor);
    for (int i = 0; i < list->count; i++) {
        model->parameters[i] =
            parameter_publish(&list->items[i], model->predictor.settings.values[i]);
    }
}

const SubtowerParameter *subtower_model_parameter(const SubtowerModel *model, size_t index) {
    return index < MAX_PARAMETERS && model->parameters[index].name ? &model->parameters[index]
                                                                   : NULL;
}

SubtowerModel *subtower_model_open(const char *reference, const SubtowerFunction *functions,
                                   size_t function_count, SubtowerError *error) {
    Visit visit;
    visit_begin(&visit);
    SubtowerModel *model = NEW(SubtowerModel);
    bool opened = visit_require(&visit, reference, "the model's name") &&
                  (functions && function_count
                       ? open_with_functions(model, reference, functions, function_count, &visit)
                       : predictor_open(&model->predictor, reference, &visit.error));
    if (!visit_end(&visit, opened, error)) {
        subtower_model_free(model);
        return NULL;
    }
    publish_parameters(model);
    return model;
}

void subtower_model_free(SubtowerModel *model) {
    if (model) {
        predictor_close(&model->predictor);
        free(model->functions);
        free(model);
    }
}

bool subtower_model_set(SubtowerModel *model, const char *name, const char *value,
                        SubtowerError *error) {
    Visit visit;
    visit_begin(&visit);
    bool set =
        visit_require(&visit, model, "the model") &&
        visit_require(&visit, name, "the parameter's name") &&
        visit_require(&visit, value, "the value") &&
        parameters_set_text(&model->predictor.settings, predictor_parameters(&model->predictor),
                            name, value, &visit.error);
    if (set) {
        publish_parameters(model);
    }
    return visit_end(&visit, set, error);
}
