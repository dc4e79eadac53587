/* A model's parameters: what its manifest declares, and the values chosen for one run.
 * Values reach the rules as data, so changing one never compiles a rule again. */
#ifndef SUBTOWER_MODELS_PARAMETERS_H
#define SUBTOWER_MODELS_PARAMETERS_H

#include "base/error.h"
#include "base/random.h"
#include "base/tape.h"

enum { MAX_PARAMETERS = 64, NO_PARAMETER = -1 };

typedef enum {
    PARAMETER_NUMBER,
    PARAMETER_INTEGER,
    PARAMETER_BOOLEAN, /* its value is 0 or 1 */
    PARAMETER_CHOICE,  /* its value is an index into `choices` */
} ParameterType;

/* On which a number is searched, compared between groups, and normal over people. */
typedef enum { SCALE_LINEAR, SCALE_LOG, SCALE_LOGIT, SCALE_USUAL } ParameterScale;

/* "linear", "log" and "logit", and then null. */
extern const char *const SCALE_NAMES[];

typedef struct {
    const char *name;
    const char *description;
    ParameterType type;
    double initial;          /* the default */
    double minimum, maximum; /* inclusive, and filled in for every type */
    const char **choices;
    int choice_count;
    bool free; /* `estimate` takes it unless told which to take */
    ParameterScale scale;
    double spread;             /* its SD over people, on that scale; 0 if the manifest gives none */
    bool added;                /* a response term that the manifest did not declare */
    const struct Option *sets; /* the engine's setting that takes its value, or null */
} Parameter;

typedef struct {
    Parameter items[MAX_PARAMETERS];
    int count;
} ParameterList;

/* A value for each parameter, in the order of the list. Copy it freely. */
typedef struct {
    double values[MAX_PARAMETERS];
    uint32_t origins[MAX_PARAMETERS]; /* on a tape, for those that are being estimated */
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

/* ---- Scales ---- */

/* SCALE_USUAL is the logit within 0 to 1, the logarithm from 0 up, and otherwise linear. */
ParameterScale parameter_scale(const Parameter *parameter);

/* The value, or if that is on a bound, one a little inside it. */
double parameter_inside(const Parameter *parameter, double value);

/* A bound that the scale cannot reach counts as very near it; what lies beyond one is put on it. */
double parameter_to_scale(const Parameter *parameter, double value);
double parameter_from_scale(const Parameter *parameter, double scaled);

/* The derivative of parameter_from_scale, where it gives this value. */
double parameter_stretch(const Parameter *parameter, double value);

/* A value from the population that has this median and spread. */
double parameter_draw(const Parameter *parameter, double median, double spread, Random *random);

/* A sizeable difference on the scale: 1, unless it is linear. */
double parameter_scale_unit(const Parameter *parameter);

#endif
