#include "analysis/stats/json.h"

#include <inttypes.h>
#include <stdio.h>

static void add_why(cJSON *object, const char *why) {
    if (why) {
        cJSON_AddStringToObject(object, "why", why);
    }
}

void json_add_count(cJSON *object, const char *key, size_t count) {
    cJSON_AddNumberToObject(object, key, (double)count);
}

void json_add_strings(cJSON *object, const char *key, const char *const *strings, size_t count) {
    cJSON *array = cJSON_AddArrayToObject(object, key);
    for (size_t i = 0; i < count; i++) {
        cJSON_AddItemToArray(array, cJSON_CreateString(strings[i]));
    }
}

void json_add_bootstrap(cJSON *object, Bootstrap bootstrap) {
    char seed[sizeof "18446744073709551615"];
    snprintf(seed, sizeof seed, "%" PRIu64, bootstrap.seed);
    cJSON *item = cJSON_AddObjectToObject(object, "bootstrap");
    cJSON_AddStringToObject(item, "seed", seed);
    cJSON_AddNumberToObject(item, "resamples", bootstrap.resamples);
}

void json_add_optional(cJSON *object, const char *key, bool defined, double value) {
    cJSON_AddItemToObject(object, key, defined ? cJSON_CreateNumber(value) : cJSON_CreateNull());
}

void json_add_finite(cJSON *object, const char *key, double value) {
    json_add_optional(object, key, isfinite(value), value);
}

void json_add_interval(cJSON *object, const char *key, Interval interval) {
    const double ends[] = {interval.low, interval.high};
    cJSON_AddItemToObject(object, key,
                          interval.defined ? cJSON_CreateDoubleArray(ends, 2) : cJSON_CreateNull());
}

void json_add_quantity(cJSON *object, const char *key, Quantity quantity) {
    cJSON *item = cJSON_AddObjectToObject(object, key);
    json_add_optional(item, "value", quantity.defined, quantity.value);
    if (quantity.ci95.defined || quantity.ci95.why) {
        json_add_interval(item, "ci95", quantity.ci95);
    }
    add_why(item, quantity.defined ? quantity.ci95.why : quantity.why);
}

void json_fill_correlation(cJSON *object, Correlation correlation) {
    json_add_count(object, "n", correlation.n);
    json_add_optional(object, "df", correlation.defined, (double)correlation.df);
    json_add_optional(object, "r", correlation.defined, correlation.r);
    json_add_optional(object, "p", correlation.defined, correlation.p);
    json_add_interval(object, "ci95", correlation.ci95);
    add_why(object, correlation.defined ? correlation.ci95.why : correlation.why);
}

void json_add_pooled(cJSON *object, const char *key, const Pooled *pooled) {
    cJSON *item = cJSON_AddObjectToObject(object, key);
    json_add_count(item, "count", pooled->count);
    json_add_quantity(item, "r", pooled->r);
    json_add_quantity(item, "p", pooled->p);
    json_add_quantity(item, "median", pooled->median);
}

void json_add_regression(cJSON *object, const char *key, const Regression *regression) {
    cJSON *item = cJSON_AddObjectToObject(object, key);
    json_add_count(item, "n", regression->n);
    json_add_quantity(item, "slope", regression->slope);
    json_add_quantity(item, "intercept", regression->intercept);
    json_add_quantity(item, "r_squared", regression->r_squared);
    json_add_quantity(item, "rmsd", regression->rmsd);
}

cJSON *json_append_object(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}
