/* The hashes of trials and subjects. They are stored, so what goes into them never changes.
 * Each value is written after its length, so that no two trials give the same bytes. */
#include "protocols/store/sql.h"
#include "protocols/store/write.h"
#include "protocols/tidy_columns.h"

#include <math.h>
#include <string.h>

static void add_value(Text *out, const char *value) {
    text_addf(out, "%zu:%s", strlen(value), value);
}

/* Export adds some values to say what the hash already covers. */
static bool is_data(const Field *field, const Trial *trial, const Step *step, bool simulated) {
    if (strcmp(field->name, FIELD_TASK) == 0) {
        return strcmp(field->value, task_info(trial->task)->spec) != 0;
    }
    if (strcmp(field->name, FIELD_ILLEGAL) == 0) {
        return step->kind != STEP_ILLEGAL;
    }
    if (strcmp(field->name, FIELD_SIMULATED) == 0) {
        return !simulated;
    }
    return !field_is_from_log(field->name) && strcmp(field->name, FIELD_TASK_SPEC) != 0;
}

static void add_fields(Text *out, const Trial *trial, const Step *step, bool simulated) {
    Field *sorted = step_sorted_fields(step);
    for (size_t i = 0; i < step->field_count; i++) {
        if (is_data(&sorted[i], trial, step, simulated)) {
            add_value(out, sorted[i].name);
            add_value(out, sorted[i].value);
        }
    }
    free(sorted);
}

Sha256 trial_sha256(const Trial *trial, bool simulated) {
    Text text = {0};
    text_add(&text, simulated ? "simulated\n" : "real\n");
    add_value(&text, task_info(trial->task)->spec);
    task_print_state(trial->task, &trial->start, &text);
    text_add_char(&text, '\n');
    task_print_state(trial->task, &trial->goal, &text);
    StepWalk walk = {.trial = trial};
    double row_ms = 0;
    for (const Step *step = NULL; (step = step_walk_next_plain(&walk, &row_ms));) {
        MoveColumns move = step_columns(trial, step);
        text_addf(&text, "\n%s %d %s %s %s %.17g ", step_kind_name(step->kind), step->number,
                  move.disk, move.from, move.to, isnan(row_ms) ? -1 : row_ms + 0.0);
        add_fields(&text, trial, step, simulated);
    }
    Sha256 digest = sha256_of(text.bytes, text.length);
    text_free(&text);
    return digest;
}

bool store_subject_sha256(Store *store, int64_t subject_id, Sha256 *digest, Error *error) {
    Text text = {0};
    Query query = sql_query(store,
                            "SELECT number, sha256, move_limit, time_limit_ms, feedback FROM trial "
                            "WHERE subject_id = ? ORDER BY number",
                            SQL_ARGS(sql_int(subject_id)));
    while (query_next(&query)) {
        text_addf(&text, "%s %s\n", query_text(&query, 0), query_text(&query, 1));
        if (!query_is_null(&query, 2) || !query_is_null(&query, 3) || !query_is_null(&query, 4)) {
            text_addf(&text, "terms %.17g %.17g %s\n", fmax(0, query_real(&query, 2)),
                      fmax(0, query_real(&query, 3)), query_text(&query, 4));
        }
    }
    *digest = sha256_of(text.bytes, text.length);
    text_free(&text);
    return query_finish(&query, error);
}

Sha256 subject_list_sha256(const SubjectList *list) {
    Text hashes = {0};
    for (size_t i = 0; i < list->count; i++) {
        text_addf(&hashes, "%s\n", list->items[i].sha256.hex);
    }
    Sha256 hash = sha256_of(text_string(&hashes), hashes.length);
    text_free(&hashes);
    return hash;
}
