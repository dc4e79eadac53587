/* Estimates as JSON, which is also how they are stored (docs/estimation.md has the keys). */
#ifndef SUBTOWER_ESTIMATE_JSON_H
#define SUBTOWER_ESTIMATE_JSON_H

#include "analysis/estimate/comparison.h"

#include <cJSON.h>

cJSON *model_estimate_json(const ModelEstimate *estimate, const char *name);
cJSON *model_comparison_json(const ModelComparison *comparison, const char *const *names,
                             size_t count);

/* A value as a manifest gives it: a number, true or false, or a choice's name; and back again. */
cJSON *parameter_value_json(const Parameter *parameter, double value);
double parameter_value_from_json(const Parameter *parameter, const cJSON *item);

#endif
