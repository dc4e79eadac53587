/* A model's parameters: what its manifest declares, and the values chosen for one run.
 * Values reach the rules as data, so changing one never compiles a rule again. */
#ifndef SUBTOWER_MODELS_PARAMETERS_H
#define SUBTOWER_MODELS_PARAMETERS_H

#include "base/error.h"

enum { MAX_PARAMETERS = 64, NO_PARAMETER = -1 };

typedef enum {
    PARAMETER_NUMBER,
    PARAMETER_INTEGER,
    PARAMETER_BOOLEAN, /* its value is 0 or 1 */
    PARAMETER_CHOICE,  /* its value is an index into `choices` */
} ParameterType;

typedef struct {
    const char *name;
    const char *description;
    ParameterType type;
    double initial;          /* the default */
    double minimum, maximum; /* inclusive, and filled in for every type */
    const char **choices;
    int choice_count;
} Parameter;

typedef struct {
    Parameter items[MAX_PARAMETERS];
    int count;
} ParameterList;

/* A value for each parameter, in the order of the list. Copy it freely. */
typedef struct {
    double values[MAX_PARAMETERS];
} ParameterValues;

ParameterValues parameters_default(const ParameterList *parameters);

/* Returns the index of the parameter, or NO_PARAMETER. */
int parameter_find(const ParameterList *parameters, const char *name);

/* The same, but a name that is not found fills `error` with the valid names and ranges. */
int parameter_require(const ParameterList *parameters, const char *name, Error *error);

/* Whether the value is of the parameter's type and within its range. */
bool parameter_allows(const Parameter *parameter, double value);

/* Reads a value without judging its range; NAN if the text is not one. */
double parameter_read_value(const Parameter *parameter, const char *text);

/* These refuse an unknown name or a value out of range as ERROR_USAGE, and list what is valid.
 * An assignment is "NAME=VALUE", as given to --set. */
bool parameters_assign(ParameterValues *values, const ParameterList *parameters,
                       const char *assignment, Error *error);
bool parameters_set_text(ParameterValues *values, const ParameterList *parameters, const char *name,
                         const char *value, Error *error);
bool parameters_set(ParameterValues *values, const ParameterList *parameters, const char *name,
                    double value, Error *error);

/* Adds a value as parameters_set_text reads it: "0.5", "true", "bottom-up". */
void parameter_print_value(const Parameter *parameter, double value, Text *out);

/* Adds "0 to 1", "true or false" or "off, bottom-up or all-goals". */
void parameter_print_range(const Parameter *parameter, Text *out);

#endif
