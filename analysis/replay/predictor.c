#include "analysis/replay/predictor.h"

#include "base/suggest.h"
#include "protocols/sha256.h"

#include <string.h>

/* model_open lists the rule models; a name that is none of them may have meant a baseline. */
static bool mention_baselines(const char *reference, Error *error) {
    if (!error || error->kind != ERROR_USAGE) {
        return false;
    }
    Suggestion suggestion = {.typed = reference};
    Text names = {0};
    for (const Baseline *baseline = BASELINES; baseline->name; baseline++) {
        suggestion_offer(&suggestion, baseline->name);
        text_addf(&names, "%s%s", names.length ? ", " : "", baseline->name);
    }
    if (suggestion.best) {
        error_set(error, ERROR_USAGE, "no model named '%s'; did you mean the baseline '%s'?",
                  reference, suggestion.best);
    } else {
        error_set(error, ERROR_USAGE, "%s\nThe baselines are: %s", error->message, names.bytes);
    }
    text_free(&names);
    return false;
}

bool predictor_open(Predictor *predictor, const char *reference, Error *error) {
    *predictor = (Predictor){.baseline = baseline_find(reference)};
    if (predictor->baseline) {
        return true;
    }
    predictor->model = model_open(reference, error);
    if (!predictor->model) {
        return mention_baselines(reference, error);
    }
    predictor->settings = parameters_default(predictor_parameters(predictor));
    return true;
}

void predictor_close(Predictor *predictor) {
    model_close((Model *)predictor->model);
    others_free((Others *)predictor->others);
    *predictor = (Predictor){0};
}

const char *predictor_name(const Predictor *predictor) {
    return predictor->model ? model_info(predictor->model)->name : predictor->baseline->name;
}

const ParameterList *predictor_parameters(const Predictor *predictor) {
    static const ParameterList NONE = {0};
    return predictor->model ? &model_info(predictor->model)->parameters : &NONE;
}

bool predictor_add_response(Predictor *predictor, Response response, Error *error) {
    const ParameterList *parameters = predictor_parameters(predictor);
    int before = parameters->count;
    int index = model_add_response((Model *)predictor->model, response);
    if (index == before) {
        predictor->settings.values[index] = parameters->items[index].initial;
    }
    return index != NO_PARAMETER ||
           error_set(error, ERROR_LIMIT, "%s has no room for %s beside its %d parameters",
                     predictor_name(predictor), RESPONSE_TERMS[response].parameter.name, before);
}

bool predictor_plays(const Predictor *predictor, const Task *task, Error *error) {
    return !predictor->model || model_plays(predictor->model, task, error);
}

bool predictor_learns(const Predictor *predictor) {
    return predictor->baseline && predictor->baseline->learns != LEARNS_NOTHING;
}

bool predictor_learn(Predictor *predictor, Store *store, Error *error) {
    return !predictor_learns(predictor) || predictor->others ||
           (predictor->others = others_gather(store, predictor->baseline->learns, error));
}

void predictor_print_rules_hash(const Predictor *predictor, Text *out) {
    if (!predictor->model) {
        text_add(out, predictor->others ? others_sha256(predictor->others) : "");
        return;
    }
    const ModelInfo *info = model_info(predictor->model);
    Text hashes = {0};
    for (int i = 0; i < info->source_count; i++) {
        Sha256 hash = sha256_of(info->sources[i].text, info->sources[i].length);
        text_addf(&hashes, "%s\n", hash.hex);
    }
    Sha256 hash = sha256_of(text_string(&hashes), hashes.length);
    text_add(out, hash.hex);
    text_free(&hashes);
}

bool cycle_count_parse(const char *name, CycleCount *count, Error *error) {
    *count = strcmp(name, "1989") == 0 ? CYCLES_1989 : CYCLES_SOAR9;
    return *count == CYCLES_1989 || strcmp(name, "soar9") == 0 ||
           error_set(error, ERROR_USAGE, "cycles are counted as soar9 or 1989, not '%s'", name);
}
