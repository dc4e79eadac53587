#include "analysis/measures/setting.h"

#include "analysis/estimate/stored.h"
#include "analysis/estimate/training.h"
#include "analysis/fit/store.h"
#include "protocols/design/design.h"

#include <string.h>

/* Null if it cannot be had, as when its rules call a host program's functions. A fit of format 1
 * has no files, and the bundled model of its name speaks for it. */
static Model *open_model(Store *store, const Fit *fit) {
    Predictor predictor;
    Error unused;
    if (fit->baseline) {
        return NULL;
    }
    if (fit_open_predictor(store, fit, &predictor, &unused)) {
        return (Model *)predictor.model;
    }
    return model_is_bundled(fit->name) ? model_open(fit->name, &unused) : NULL;
}

static bool mark_training(Store *store, const ModelInfo *model, Fit *fit, Error *error) {
    bool read = true;
    for (size_t s = 0; read && model->training_subject_count && s < fit->subject_count; s++) {
        SubjectFit *subject = &fit->subjects[s];
        Protocol protocol = {0};
        read =
            subject->stale || store_load_subject(store, subject->replay->subject, &protocol, error);
        subject->in_sample = read && !subject->stale && model_trained_on(model, &protocol);
        protocol_free(&protocol);
    }
    return read;
}

/* The label's settings follow the name. Two fits never go by the same. */
static void give_name(const Fits *fits, Fit *fit, const char *name) {
    name = arena_format(&fit->arena, "%s%s", name, fit->label + strlen(fit->name));
    for (size_t f = 0; f < fits->count; f++) {
        if (strcmp(fits->items[f].display_name, name) == 0) {
            return;
        }
    }
    fit->display_name = name;
}

bool fits_read_manifests(Store *store, Fits *fits, Error *error) {
    bool read = true;
    for (size_t i = 0; read && i < fits->count; i++) {
        Fit *fit = &fits->items[i];
        Model *model = open_model(store, fit);
        const ModelInfo *info = model ? model_info(model) : NULL;
        fit->judged_by = arena_string(&fit->arena, info ? info->judged_by : "");
        if (info && *info->display_name && strncmp(fit->label, fit->name, strlen(fit->name)) == 0) {
            give_name(fits, fit, info->display_name);
        }
        read = !info || mark_training(store, info, fit, error);
        model_close(model);
    }
    return read;
}

cJSON *estimates_load_current(Store *store, size_t *stale, Error *error) {
    cJSON *estimates = estimates_load(store, error);
    for (int i = cJSON_GetArraySize(estimates) - 1; i >= 0; i--) {
        if (cJSON_IsTrue(cJSON_GetObjectItem(cJSON_GetArrayItem(estimates, i), "stale"))) {
            cJSON_DeleteItemFromArray(estimates, i);
            ++*stale;
        }
    }
    return estimates;
}

static void add_terms(const SubjectMeasures *subject, const Protocol *protocol, StudyTerms *terms,
                      LimitSigns *signs) {
    for (size_t t = 0; t < subject->trial_count; t++) {
        const ReplayTrial *replayed = subject->trials[t].trial;
        const Trial *trial = protocol_find_trial(protocol, replayed->number);
        if (trial) {
            terms->move_limited += trial->move_limit > 0;
            terms->time_limited += trial->time_limit_ms > 0;
            terms->with_feedback += trial->progress_feedback;
        }
        if (!trial || !trial->move_limit) {
            limit_signs_add(signs, replayed->move_count, replayed->optimal_moves, replayed->solved);
        }
    }
}

bool cohort_read_terms(Store *store, const Cohort *cohort, StudyTerms *terms, Error *error) {
    *terms = (StudyTerms){0};
    LimitSigns signs = {0};
    bool designed = false, read = store_has_designs(store, &designed, error);
    for (size_t s = 0; read && s < cohort->roster_count; s++) {
        const SubjectFit *fit = cohort->roster[s]->fit;
        Protocol protocol = {0};
        read = !designed || fit->stale ||
               store_load_subject(store, fit->replay->subject, &protocol, error);
        add_terms(cohort->roster[s], &protocol, terms, &signs);
        protocol_free(&protocol);
    }
    terms->apparent_limit = limit_signs_multiple(&signs);
    terms->stopped = signs.unsolved;
    return read;
}
