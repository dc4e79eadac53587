/* Statistics as JSON. Whatever is undefined is null, with a "why" beside it. */
#ifndef SUBTOWER_STATS_JSON_H
#define SUBTOWER_STATS_JSON_H

#include "analysis/stats/pooling.h"
#include "analysis/stats/regression.h"

#include <cJSON.h>

void json_add_count(cJSON *object, const char *key, size_t count);
void json_add_strings(cJSON *object, const char *key, const char *const *strings, size_t count);

/* Adds {"seed", "resamples"}. The seed is a string, since a number would not hold 64 bits. */
void json_add_bootstrap(cJSON *object, Bootstrap bootstrap);

/* Adds a number, or null if it is not `defined`. */
void json_add_optional(cJSON *object, const char *key, bool defined, double value);

/* Adds a number, or null if it is not finite. */
void json_add_finite(cJSON *object, const char *key, double value);

/* Adds [low, high], or null. */
void json_add_interval(cJSON *object, const char *key, Interval interval);

/* Adds {"value", "ci95", "why"}; "ci95" is left out where no interval is offered. */
void json_add_quantity(cJSON *object, const char *key, Quantity quantity);

/* Adds "n", "df", "r", "p", "ci95" and perhaps "why" to `object` itself. */
void json_fill_correlation(cJSON *object, Correlation correlation);

void json_add_pooled(cJSON *object, const char *key, const Pooled *pooled);
void json_add_regression(cJSON *object, const char *key, const Regression *regression);

/* Appends a new object to an array, and returns it. */
cJSON *json_append_object(cJSON *array);

#endif
