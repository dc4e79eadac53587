/* Every value that gets into a ParameterValues through this file is of its parameter's type and
 * within its range. */
#include "models/parameters.h"

#include "base/alloc.h"
#include "base/suggest.h"

#include <math.h>
#include <string.h>
#include <strings.h>

ParameterValues parameters_default(const ParameterList *parameters) {
    ParameterValues values = {0};
    for (int i = 0; i < parameters->count; i++) {
        values.values[i] = parameters->items[i].initial;
    }
    return values;
}

int parameter_find(const ParameterList *parameters, const char *name) {
    for (int i = 0; i < parameters->count; i++) {
        if (strcmp(parameters->items[i].name, name) == 0) {
            return i;
        }
    }
    return NO_PARAMETER;
}

void parameter_print_value(const Parameter *parameter, double value, Text *out) {
    switch (parameter->type) {
    case PARAMETER_NUMBER:
        text_add_double(out, value);
        break;
    case PARAMETER_INTEGER:
        text_addf(out, "%.0f", value);
        break;
    case PARAMETER_BOOLEAN:
        text_add(out, value != 0 ? "true" : "false");
        break;
    case PARAMETER_CHOICE:
        text_add(out, parameter->choices[(int)value]);
        break;
    }
}

void parameter_print_range(const Parameter *parameter, Text *out) {
    if (parameter->type == PARAMETER_BOOLEAN) {
        text_add(out, "true or false");
    } else if (parameter->type == PARAMETER_CHOICE) {
        for (int i = 0; i < parameter->choice_count; i++) {
            text_add(out, i == 0 ? "" : i + 1 < parameter->choice_count ? ", " : " or ");
            text_add(out, parameter->choices[i]);
        }
    } else {
        text_add(out, parameter->type == PARAMETER_INTEGER ? "a whole number from " : "");
        parameter_print_value(parameter, parameter->minimum, out);
        text_add(out, " to ");
        parameter_print_value(parameter, parameter->maximum, out);
    }
}

int parameter_require(const ParameterList *parameters, const char *name, Error *error) {
    int index = parameter_find(parameters, name);
    if (index != NO_PARAMETER) {
        return index;
    }
    Suggestion suggestion = {.typed = name};
    Text valid = {0};
    for (int i = 0; i < parameters->count; i++) {
        suggestion_offer(&suggestion, parameters->items[i].name);
        text_addf(&valid, "\n  %s: ", parameters->items[i].name);
        parameter_print_range(&parameters->items[i], &valid);
    }
    error_set(error, ERROR_USAGE, "there is no parameter '%.60s'%s%s%s%s%s", name,
              suggestion.best ? " (did you mean " : "", suggestion.best ? suggestion.best : "",
              suggestion.best ? "?)" : "",
              parameters->count ? ". The parameters are:" : "; the model has none",
              text_string(&valid));
    text_free(&valid);
    return NO_PARAMETER;
}

bool parameter_allows(const Parameter *parameter, double value) {
    return value >= parameter->minimum && value <= parameter->maximum &&
           (parameter->type == PARAMETER_NUMBER || value == floor(value));
}

static bool refuse_value(const Parameter *parameter, const char *value, Error *error) {
    Text range = {0};
    parameter_print_range(parameter, &range);
    error_set(error, ERROR_USAGE, "%s cannot be '%.60s'; it takes %s", parameter->name, value,
              text_string(&range));
    text_free(&range);
    return false;
}

double parameter_read_value(const Parameter *parameter, const char *text) {
    static const char *const truths[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    if (parameter->type == PARAMETER_BOOLEAN) {
        for (size_t i = 0; i < COUNT_OF(truths); i++) {
            if (strcasecmp(text, truths[i]) == 0) {
                return (double)(i % 2);
            }
        }
        return NAN;
    }
    if (parameter->type == PARAMETER_CHOICE) {
        for (int i = 0; i < parameter->choice_count; i++) {
            if (strcmp(text, parameter->choices[i]) == 0) {
                return i;
            }
        }
        return NAN;
    }
    char *end = NULL;
    double value = strtod(text, &end);
    return end == text || *end ? NAN : value;
}

bool parameters_set(ParameterValues *values, const ParameterList *parameters, const char *name,
                    double value, Error *error) {
    int index = parameter_require(parameters, name, error);
    if (index == NO_PARAMETER) {
        return false;
    }
    if (!parameter_allows(&parameters->items[index], value)) {
        char *text = string_format("%.15g", value);
        refuse_value(&parameters->items[index], text, error);
        free(text);
        return false;
    }
    values->values[index] = value;
    return true;
}

bool parameters_set_text(ParameterValues *values, const ParameterList *parameters, const char *name,
                         const char *value, Error *error) {
    int index = parameter_require(parameters, name, error);
    if (index == NO_PARAMETER) {
        return false;
    }
    double number = parameter_read_value(&parameters->items[index], value);
    if (!parameter_allows(&parameters->items[index], number)) {
        return refuse_value(&parameters->items[index], value, error);
    }
    values->values[index] = number;
    return true;
}

bool parameters_assign(ParameterValues *values, const ParameterList *parameters,
                       const char *assignment, Error *error) {
    const char *equals = strchr(assignment, '=');
    if (!equals) {
        return error_set(error, ERROR_USAGE, "'%.60s' is not of the form NAME=VALUE", assignment);
    }
    char *name = alloc_substring(assignment, (size_t)(equals - assignment));
    bool ok = parameters_set_text(values, parameters, name, equals + 1, error);
    free(name);
    return ok;
}

/* ---- Scales ---- */

const char *const SCALE_NAMES[] = {"linear", "log", "logit", NULL};

ParameterScale parameter_scale(const Parameter *parameter) {
    if (parameter->scale != SCALE_USUAL) {
        return parameter->scale;
    }
    if (parameter->type != PARAMETER_NUMBER || parameter->minimum < 0) {
        return SCALE_LINEAR;
    }
    return parameter->maximum <= 1 ? SCALE_LOGIT : SCALE_LOG;
}

double parameter_inside(const Parameter *parameter, double value) {
    double step = fmin((parameter->maximum - parameter->minimum) / 10, fmax(fabs(value) / 10, 1));
    return value + step * ((value <= parameter->minimum) - (value >= parameter->maximum));
}

double parameter_to_scale(const Parameter *parameter, double value) {
    const double very_near = 1e-5;
    double share = (value - parameter->minimum) / (parameter->maximum - parameter->minimum);
    switch (parameter_scale(parameter)) {
    case SCALE_LOG:
        return log(value > 0 ? value : very_near * parameter_inside(parameter, parameter->initial));
    case SCALE_LOGIT:
        share = fmin(fmax(share, very_near), 1 - very_near);
        return log(share / (1 - share));
    default:
        return value;
    }
}

double parameter_from_scale(const Parameter *parameter, double scaled) {
    ParameterScale scale = parameter_scale(parameter);
    double width = parameter->maximum - parameter->minimum;
    double value = scale == SCALE_LOG     ? exp(scaled)
                   : scale == SCALE_LOGIT ? parameter->minimum + width / (1 + exp(-scaled))
                                          : scaled;
    return fmin(fmax(value, parameter->minimum), parameter->maximum);
}

double parameter_stretch(const Parameter *parameter, double value) {
    double above = value - parameter->minimum;
    double below = parameter->maximum - value;
    ParameterScale scale = parameter_scale(parameter);
    if (above <= 0 || below <= 0) {
        return 0;
    }
    return scale == SCALE_LOG ? value : scale == SCALE_LOGIT ? above * below / (above + below) : 1;
}

double parameter_draw(const Parameter *parameter, double median, double spread, Random *random) {
    return parameter_from_scale(parameter, parameter_to_scale(parameter, median) +
                                               spread * random_normal(random));
}

double parameter_scale_unit(const Parameter *parameter) {
    double quarter = (parameter->maximum - parameter->minimum) / 4;
    return parameter_scale(parameter) == SCALE_LINEAR
               ? fmin(fmax(fabs(parameter->initial), 1), quarter)
               : 1;
}
