/* The tree of one subject at a time is built and printed, so memory does not grow with a study.
 * Each subject has a line of its own. */
#include "analysis/fit/scoreboard.h"

#include "analysis/stats/json.h"

#include <inttypes.h>
#include <string.h>

static void fill_score(cJSON *object, const Score *score) {
    cJSON_AddNumberToObject(object, "moves", (double)score->counts.moves);
    cJSON_AddNumberToObject(object, "matched", (double)score->counts.matched);
    cJSON_AddNumberToObject(object, "expected", score->counts.expected);
    cJSON_AddNumberToObject(object, "no_move", (double)score->counts.no_move);
    cJSON_AddNumberToObject(object, "special", (double)score->counts.special);
    cJSON_AddNumberToObject(object, "no_chance", (double)score->counts.no_chance);
    json_add_finite(object, "bits_per_move", score->counts.bits / (double)score->counts.moves);
    json_add_finite(object, "bits_with_errors",
                    score->counts.bits_with_errors / (double)score->counts.moves);
    json_add_finite(object, "log_r", score->log_r);
    json_fill_correlation(object, score->time);
}

static void fill_estimated_parameter(cJSON *object, const EstimatedParameter *parameter) {
    cJSON_AddStringToObject(object, "name", parameter->name);
    json_add_finite(object, "value", parameter->value);
    json_add_interval(object, "ci95", interval_of(parameter->low, parameter->high));
    cJSON *profile = parameter->profile_count ? cJSON_AddArrayToObject(object, "profile") : NULL;
    for (size_t i = 0; i < parameter->profile_count; i++) {
        cJSON *point = json_append_object(profile);
        json_add_finite(point, "value", parameter->profile[i].value);
        json_add_finite(point, "log_likelihood", parameter->profile[i].log_likelihood);
    }
}

static void fill_estimate(cJSON *object, const Estimate *estimate) {
    cJSON_AddTrueToObject(object, "in_sample");
    if (estimate->why) {
        cJSON_AddStringToObject(object, "why", estimate->why);
        return;
    }
    cJSON_AddNumberToObject(object, "observations", (double)estimate->observations);
    json_add_finite(object, "log_likelihood", estimate->log_likelihood);
    json_add_finite(object, "aic", estimate->aic);
    json_add_finite(object, "bic", estimate->bic);
    json_add_finite(object, "p_no_change", estimate->p_no_change);
    cJSON *parameters = cJSON_AddArrayToObject(object, "parameters");
    for (size_t i = 0; i < estimate->parameter_count; i++) {
        fill_estimated_parameter(json_append_object(parameters), &estimate->parameters[i]);
    }
}

static cJSON *describe_subject(const SubjectScore *subject) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "subject", subject->subject);
    cJSON_AddBoolToObject(object, "simulated", subject->simulated);
    fill_score(object, &subject->score);
    if (subject->estimate) {
        fill_estimate(cJSON_AddObjectToObject(object, "estimate"), subject->estimate);
    }
    cJSON *trials = cJSON_AddArrayToObject(object, "trials");
    for (size_t i = 0; i < subject->trial_count; i++) {
        cJSON *trial = json_append_object(trials);
        cJSON_AddNumberToObject(trial, "trial", subject->trials[i].number);
        fill_score(trial, &subject->trials[i].score);
    }
    return object;
}

static cJSON *describe_model(const ModelScore *model) {
    const Fit *fit = &model->fit;
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "name", fit->name);
    cJSON_AddStringToObject(object, "label", fit->label);
    cJSON_AddBoolToObject(object, "baseline", fit->baseline);
    cJSON_AddBoolToObject(object, "cross_validated", fit->cross_validated);
    cJSON_AddBoolToObject(object, "simulated", fit->simulated);
    fill_score(object, &model->score);
    cJSON *parameters = cJSON_AddObjectToObject(object, "parameters");
    for (size_t i = 0; i < fit->parameter_count; i++) {
        cJSON_AddStringToObject(parameters, fit->parameters[i].name, fit->parameters[i].value);
    }
    if (!fit->baseline) {
        cJSON_AddStringToObject(object, "cycles",
                                fit->cycles_1989 ? "1989 (approximation)" : "soar9");
        cJSON_AddNumberToObject(object, "cycle_limit", fit->cycle_limit);
        cJSON_AddStringToObject(object, "rules_sha256", fit->rules_sha256);
    }
    char seed[24];
    snprintf(seed, sizeof seed, "%" PRIu64, fit->seed);
    cJSON_AddRawToObject(object, "seed", seed);
    cJSON_AddStringToObject(object, "data_sha256", fit->data_sha256);
    cJSON_AddStringToObject(object, "version", fit->version);
    return object;
}

/* Prints and deletes the object; if `left_open`, without its closing brace. */
static void write_object(cJSON *object, bool left_open, FILE *out) {
    char *text = cJSON_PrintUnformatted(object);
    fwrite(text, 1, strlen(text) - left_open, out);
    cJSON_free(text);
    cJSON_Delete(object);
}

void scoreboard_write_json(const Scoreboard *board, FILE *out) {
    fputs("{\"models\":[", out);
    for (size_t m = 0; m < board->count; m++) {
        const ModelScore *model = &board->models[m];
        fputs(m ? ",\n" : "\n", out);
        write_object(describe_model(model), true, out);
        fputs(",\"subjects\":[", out);
        for (size_t s = 0; s < model->subject_count; s++) {
            fputs(s ? ",\n  " : "\n  ", out);
            write_object(describe_subject(&model->subjects[s]), false, out);
        }
        fputs("]}", out);
    }
    fputs("\n]}\n", out);
}
