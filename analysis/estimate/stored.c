#include "analysis/estimate/stored.h"

#include "analysis/estimate/json.h"
#include "base/file.h"
#include "base/json_file.h"
#include "protocols/store/sql.h"

#include <string.h>

/* ---- Finished estimates ---- */

static bool insert_estimate(Store *store, const EstimateSource *source, const char *json,
                            Error *error) {
    Text rules = {0};
    predictor_print_rules_hash(source->predictor, &rules);
    bool ok =
        sql_run(store, "DELETE FROM estimate WHERE model = ? AND options = ?",
                SQL_ARGS(sql_text(source->model), sql_text(source->options)), error) &&
        sql_run(store,
                "INSERT INTO estimate (model, options, rules_sha256, version, json) "
                "VALUES (?, ?, ?, ?, ?)",
                SQL_ARGS(sql_text(source->model), sql_text(source->options),
                         sql_text(text_string(&rules)), sql_text(SUBTOWER_VERSION), sql_text(json)),
                error);
    text_free(&rules);
    int64_t id = sql_last_id(store);
    for (size_t i = 0; ok && i < source->subjects->count; i++) {
        const SubjectSummary *subject = &source->subjects->items[i];
        ok = sql_run(store, "INSERT INTO estimate_subject VALUES (?, ?, ?)",
                     SQL_ARGS(sql_int(id), sql_text(subject->name), sql_text(subject->sha256.hex)),
                     error);
    }
    return ok;
}

bool estimate_store(Store *store, const EstimateSource *source, const cJSON *estimate,
                    Error *error) {
    char *json = cJSON_PrintUnformatted(estimate);
    bool stored = store_begin(store, error) &&
                  store_end(store, insert_estimate(store, source, json, error), error);
    cJSON_free(json);
    return stored;
}

bool estimates_remove(Store *store, const char *model, size_t *removed, Error *error) {
    Query gone = sql_query(store, "DELETE FROM estimate WHERE ?1 IN ('all', model) RETURNING id",
                           SQL_ARGS(sql_text(model)));
    while (query_next(&gone)) {
        ++*removed;
    }
    return query_finish(&gone, error);
}

cJSON *estimates_load(Store *store, Error *error) {
    cJSON *estimates = cJSON_CreateArray();
    Query query = sql_query(store,
                            "SELECT json, options, rules_sha256, EXISTS (SELECT 1 FROM "
                            "estimate_subject e LEFT JOIN subject ON name = e.subject WHERE "
                            "estimate_id = estimate.id AND e.sha256 IS NOT subject.sha256) "
                            "FROM estimate ORDER BY id DESC",
                            SQL_NO_ARGS);
    bool readable = true;
    while (query_next(&query)) {
        cJSON *estimate = cJSON_Parse(query_text(&query, 0));
        readable = readable && cJSON_IsObject(estimate);
        cJSON_AddItemToArray(estimates, estimate);
        cJSON_AddStringToObject(estimate, "options", query_text(&query, 1));
        cJSON_AddStringToObject(estimate, "rules_sha256", query_text(&query, 2));
        cJSON_AddBoolToObject(estimate, "stale", query_int(&query, 3) != 0);
    }
    if (!query_finish(&query, error) ||
        !(readable ||
          error_at(error, ERROR_INPUT, store_path(store), 0, 0, "a stored estimate is damaged"))) {
        cJSON_Delete(estimates);
        return NULL;
    }
    return estimates;
}

static bool member_is(const cJSON *object, const char *key, const char *wanted) {
    const char *text = cJSON_GetStringValue(json_file_member(object, key));
    return text && wanted && strcmp(text, wanted) == 0;
}

const cJSON *estimates_find(const cJSON *estimates, const Predictor *predictor) {
    Text rules = {0};
    predictor_print_rules_hash(predictor, &rules);
    const cJSON *estimate = predictor->model ? estimates->child : NULL;
    while (estimate && (cJSON_IsTrue(json_file_member(estimate, "stale")) ||
                        !member_is(estimate, "rules_sha256", text_string(&rules)))) {
        estimate = estimate->next;
    }
    text_free(&rules);
    return estimate;
}

static void take_value(const Predictor *predictor, const char *name, const cJSON *value,
                       double spread, Random *random, ParameterValues *values) {
    const ParameterList *parameters = predictor_parameters(predictor);
    int index = name ? parameter_find(parameters, name) : NO_PARAMETER;
    if (index == NO_PARAMETER) {
        return;
    }
    const Parameter *parameter = &parameters->items[index];
    double number = parameter_value_from_json(parameter, value);
    if (parameter_allows(parameter, number)) {
        values->values[index] =
            random && spread > 0 ? parameter_draw(parameter, number, spread, random) : number;
    }
}

static const char *name_of(const cJSON *item) {
    return cJSON_GetStringValue(json_file_member(item, "name"));
}

static void take_item(const Predictor *predictor, const cJSON *item, const char *group,
                      Random *random, ParameterValues *values) {
    if (!json_file_member(item, "group") || member_is(item, "group", group)) {
        double spread =
            cJSON_GetNumberValue(json_file_member(json_file_member(item, "spread"), "value"));
        take_value(predictor, name_of(item), json_file_member(item, "value"), spread, random,
                   values);
    }
}

static void take_items(const Predictor *predictor, const cJSON *owner, const char *group,
                       Random *random, ParameterValues *values) {
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, json_file_member(owner, "parameters")) {
        take_item(predictor, item, group, random, values);
    }
    take_item(predictor, json_file_member(owner, "log_time_sd"), group, random, values);
}

ParameterValues estimate_values(const cJSON *estimate, const Predictor *predictor,
                                const char *subject, const char *group, Random *random) {
    ParameterValues values = predictor->settings;
    take_items(predictor, estimate, group, random, &values);
    const cJSON *own = NULL;
    cJSON_ArrayForEach(own, json_file_member(estimate, "subjects")) {
        if (member_is(own, "subject", subject)) {
            take_items(predictor, own, group, NULL, &values);
        }
    }
    return values;
}

static bool adopt_term(Predictor *predictor, const char *name, Error *error) {
    Response response = name ? response_named(name) : RESPONSE_COUNT;
    return response == RESPONSE_COUNT || predictor_add_response(predictor, response, error);
}

bool estimate_adopt(const cJSON *estimate, Predictor *predictor, Error *error) {
    bool ok = adopt_term(predictor, name_of(json_file_member(estimate, "log_time_sd")), error);
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, json_file_member(estimate, "parameters")) {
        ok = ok && adopt_term(predictor, name_of(item), error);
    }
    cJSON_ArrayForEach(item, json_file_member(estimate, "held")) {
        ok = ok && adopt_term(predictor, item->string, error);
        take_value(predictor, item->string, item, 0, NULL, &predictor->settings);
    }
    predictor->settings = estimate_values(estimate, predictor, NULL, NULL, NULL);
    return ok;
}

/* ---- Parts ---- */

static void add_subjects(Text *text, const SubjectList *subjects) {
    for (size_t i = 0; i < subjects->count; i++) {
        text_addf(text, "%s %s\n", subjects->items[i].sha256.hex, subjects->items[i].name);
    }
    text_add_char(text, '\n');
}

PartStore part_store_for(Store *store, const EstimateSource *source) {
    const double one = 1;
    Text text = {0};
    text_addf(&text, "%s %zu %zu %zu %d\n%s\n%s\n", SUBTOWER_VERSION, sizeof(PartCourse),
              sizeof(PersonScore), sizeof(Difference), *(const unsigned char *)&one,
              predictor_name(source->predictor), source->options);
    predictor_print_rules_hash(source->predictor, &text);
    add_subjects(&text, source->subjects);
    add_subjects(&text, source->test_subjects);
    PartStore parts = {store, sha256_of(text.bytes, text.length)};
    text_free(&text);
    return parts;
}

/* A part that is not as it was written is simply done again. */
static bool fetch_part(void *context, size_t index, Part *part, bool *found, Error *error) {
    PartStore *parts = context;
    Query query = sql_query(parts->store,
                            "SELECT text, sha256 FROM estimate_part WHERE job = ? AND number = ?",
                            SQL_ARGS(sql_text(parts->job.hex), sql_int((int64_t)index)));
    if (query_next(&query)) {
        const char *text = query_text(&query, 0);
        *found = strcmp(sha256_of(text, strlen(text)).hex, query_text(&query, 1)) == 0 &&
                 part_read(text, part);
    }
    return query_finish(&query, error);
}

static const char INSERT_PART[] = "INSERT OR REPLACE INTO estimate_part VALUES (?, ?, ?, ?, ?)";

static bool keep_part(void *context, size_t index, size_t count, const Part *part, Error *error) {
    PartStore *parts = context;
    Text text = {0};
    part_write(part, &text);
    Sha256 digest = sha256_of(text.bytes, text.length);
    bool kept =
        sql_run(parts->store, INSERT_PART,
                SQL_ARGS(sql_text(parts->job.hex), sql_int((int64_t)index), sql_int((int64_t)count),
                         sql_text(text.bytes), sql_text(digest.hex)),
                error);
    text_free(&text);
    return kept;
}

PartKeeper part_store_keeper(PartStore *parts, size_t shard, size_t shards) {
    return (PartKeeper){fetch_part, keep_part, parts, shard, shards};
}

bool part_store_clear(PartStore *parts, Error *error) {
    return sql_run(parts->store, "DELETE FROM estimate_part WHERE job = ?",
                   SQL_ARGS(sql_text(parts->job.hex)), error);
}

bool holds_estimate_parts(const char *path) {
    Error error;
    Store *store = store_open(path, STORE_READ, &error);
    int64_t count = 0;
    bool holds =
        store &&
        sql_get_int(store, "SELECT count(*) FROM estimate_part", SQL_NO_ARGS, &count, &error) &&
        count > 0;
    store_close(store);
    return holds;
}

static bool copy_parts(Store *to, const char *path, Error *error) {
    Store *from = store_open(path, STORE_READ, error);
    if (!from) {
        return false;
    }
    Query query =
        sql_query(from, "SELECT job, number, count, text, sha256 FROM estimate_part", SQL_NO_ARGS);
    bool ok = true;
    while (ok && query_next(&query)) {
        ok = sql_run(to, INSERT_PART,
                     SQL_ARGS(sql_text(query_text(&query, 0)), sql_int(query_int(&query, 1)),
                              sql_int(query_int(&query, 2)), sql_text(query_text(&query, 3)),
                              sql_text(query_text(&query, 4))),
                     error);
    }
    ok = query_finish(&query, ok ? error : NULL) && ok;
    store_close(from);
    return ok;
}

bool estimate_parts_merge(const char *const *shards, size_t count, const char *out, size_t *present,
                          size_t *needed, Error *error) {
    Store *store = store_open(out, STORE_CREATE, error);
    bool ok = store && store_begin(store, error);
    if (ok) {
        for (size_t i = 0; ok && i < count; i++) {
            ok = file_is_same(shards[i], out) || copy_parts(store, shards[i], error);
        }
        ok = store_end(store, ok, error);
    }
    int64_t counts[2] = {0};
    ok =
        ok &&
        sql_get_int(store, "SELECT count(*) FROM estimate_part", SQL_NO_ARGS, &counts[0], error) &&
        sql_get_int(store, "SELECT sum(count) FROM (SELECT DISTINCT job, count FROM estimate_part)",
                    SQL_NO_ARGS, &counts[1], error);
    *present = (size_t)counts[0];
    *needed = (size_t)counts[1];
    store_close(store);
    return ok;
}
