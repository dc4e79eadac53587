/* Learning curves as JSON. docs/curves.md lists the keys. */
#include "analysis/stats/json.h"

#include "report/curves/wording.h"

#include <stdio.h>

static const char *const PARAMETER_NAMES[CURVE_MOST_PARAMETERS] = {"a", "b", "c", "d"};

static const char *const VERDICT_NAMES[] = {
    [VERDICT_NONE] = "none",
    [VERDICT_NO_CHANGE] = "no_change",
    [VERDICT_UNDECIDED] = "undecided",
    [VERDICT_DECIDED] = "decided",
};

static void add_text(cJSON *object, const char *key, const char *text) {
    if (text && *text) {
        cJSON_AddStringToObject(object, key, text);
    }
}

static void add_value(cJSON *object, const char *key, Quantity quantity) {
    json_add_optional(object, key, quantity.defined, quantity.value);
}

/* Gives the reason for each null of a converged fit, under the null's own key. */
static void explain_nulls(cJSON *object, const CurveFit *fit) {
    cJSON *reasons = cJSON_CreateObject();
    for (size_t k = 0; k < CURVE_FORMS[fit->form].parameter_count; k++) {
        const CurveParameter *parameter = &fit->parameters[k];
        char key[sizeof "ci95.a"];
        add_text(reasons, PARAMETER_NAMES[k], parameter->estimate.why);
        snprintf(key, sizeof key, "se.%s", PARAMETER_NAMES[k]);
        add_text(reasons, key, parameter->standard_error.why);
        snprintf(key, sizeof key, "ci95.%s", PARAMETER_NAMES[k]);
        add_text(reasons, key, parameter->estimate.ci95.why);
    }
    add_text(reasons, "aicc", fit->aicc.why);
    add_text(reasons, "aicc_weight", fit->aicc_weight.why);
    add_text(reasons, "bic_weight", fit->bic_weight.why);
    if (reasons->child) {
        cJSON_AddItemToObject(object, "why_null", reasons);
    } else {
        cJSON_Delete(reasons);
    }
}

static void fill_fit(cJSON *object, const CurveFit *fit) {
    size_t count = CURVE_FORMS[fit->form].parameter_count;
    cJSON_AddStringToObject(object, "form", CURVE_FORMS[fit->form].name);
    for (size_t k = 0; k < count; k++) {
        add_value(object, PARAMETER_NAMES[k], fit->parameters[k].estimate);
    }
    json_add_optional(object, "rss", fit->fitted, fit->rss);
    add_value(object, "aicc", fit->aicc);
    cJSON_AddBoolToObject(object, "converged", fit->converged);
    if (!fit->converged) {
        add_text(object, "why", fit->why);
        return;
    }
    add_value(object, "bic", fit->bic);
    add_value(object, "aicc_weight", fit->aicc_weight);
    add_value(object, "bic_weight", fit->bic_weight);
    add_value(object, "r_squared", fit->r_squared);
    cJSON_AddBoolToObject(object, "at_bound", fit->at_bound);
    cJSON_AddBoolToObject(object, "turns", fit->turns);
    cJSON *errors = cJSON_AddObjectToObject(object, "se");
    cJSON *intervals = cJSON_AddObjectToObject(object, "ci95");
    for (size_t k = 0; k < count; k++) {
        add_value(errors, PARAMETER_NAMES[k], fit->parameters[k].standard_error);
        json_add_interval(intervals, PARAMETER_NAMES[k], fit->parameters[k].estimate.ci95);
    }
    Arena words = {0};
    add_text(object, "note", curve_note(&words, fit));
    arena_free(&words);
    explain_nulls(object, fit);
}

static void add_band(cJSON *object, const CurveFit *fit) {
    cJSON *points = cJSON_AddArrayToObject(object, "points");
    for (size_t i = 0; i < CURVE_GRID_POINTS; i++) {
        cJSON *point = json_append_object(points);
        cJSON_AddNumberToObject(point, "x", fit->points[i].x);
        cJSON_AddNumberToObject(point, "y", fit->points[i].y);
        json_add_interval(point, "ci95", fit->points[i].band);
    }
}

static void fill_set(cJSON *object, const CurveSet *set, bool with_bands) {
    json_add_count(object, "n", set->n);
    cJSON_AddItemToObject(object, "best",
                          set->best < 0 ? cJSON_CreateNull()
                                        : cJSON_CreateString(CURVE_FORMS[set->best].name));
    add_text(object, "verdict", VERDICT_NAMES[set->verdict]);
    Arena words = {0};
    add_text(object, "conclusion", curve_conclusion(&words, set));
    arena_free(&words);
    cJSON *fits = cJSON_AddArrayToObject(object, "fits");
    for (size_t f = 0; f < FORM_COUNT; f++) {
        cJSON *fit = json_append_object(fits);
        fill_fit(fit, &set->fits[f]);
        if (with_bands && set->fits[f].converged) {
            add_band(fit, &set->fits[f]);
        }
    }
}

static void fill_key(cJSON *object, const CurveKey *key) {
    add_text(object, "measure", key->measure);
    add_text(object, "task", key->task);
    if (*key->task || key->simulated) {
        cJSON_AddBoolToObject(object, "simulated", key->simulated);
    }
    add_text(object, "model", key->model);
    add_text(object, "group", key->group);
}

static void add_summary(cJSON *object, const LearningCurve *curve) {
    cJSON *summary = cJSON_AddObjectToObject(object, "over_subjects");
    cJSON *verdicts = cJSON_AddObjectToObject(summary, "verdicts");
    for (size_t v = 0; v < COUNT_OF(VERDICT_NAMES); v++) {
        json_add_count(verdicts, VERDICT_NAMES[v], curve->verdicts[v]);
    }
    cJSON *forms = cJSON_AddArrayToObject(summary, "forms");
    for (size_t f = 0; f < FORM_COUNT; f++) {
        cJSON *form = json_append_object(forms);
        add_text(form, "form", CURVE_FORMS[f].name);
        json_add_count(form, "converged", curve->forms[f].converged);
        json_add_count(form, "best", curve->forms[f].best);
        json_add_count(form, "decided", curve->forms[f].decided);
        cJSON *medians = cJSON_AddObjectToObject(form, "medians");
        for (size_t k = 0; k < CURVE_FORMS[f].parameter_count; k++) {
            add_value(medians, PARAMETER_NAMES[k], curve->forms[f].medians[k]);
        }
    }
}

static void fill_curve(cJSON *object, const LearningCurve *curve) {
    fill_key(object, &curve->key);
    fill_set(object, &curve->group, true);
    cJSON *means = cJSON_AddArrayToObject(object, "means");
    for (size_t i = 0; i < curve->mean_count; i++) {
        cJSON *mean = json_append_object(means);
        cJSON_AddNumberToObject(mean, "x", curve->means[i].x);
        json_add_count(mean, "count", curve->means[i].count);
        add_value(mean, "y", curve->means[i].mean);
        json_add_interval(mean, "ci95", curve->means[i].mean.ci95);
    }
    if (curve->subject_count == 1 && !*curve->subjects[0].subject) {
        return;
    }
    add_summary(object, curve);
    cJSON *subjects = cJSON_AddArrayToObject(object, "subjects");
    for (size_t s = 0; s < curve->subject_count; s++) {
        cJSON *subject = json_append_object(subjects);
        cJSON_AddStringToObject(subject, "subject", curve->subjects[s].subject);
        fill_set(subject, &curve->subjects[s].curves, false);
    }
}

/* The group fits in one flat list: the subjects' own or, if there are none, the models'. */
static void add_headline(cJSON *object, const Learning *learning) {
    bool any_own = false;
    for (size_t c = 0; c < learning->curve_count; c++) {
        any_own |= !*learning->curves[c].key.model;
    }
    cJSON *fits = cJSON_AddArrayToObject(object, "fits");
    for (size_t c = 0; c < learning->curve_count; c++) {
        const LearningCurve *curve = &learning->curves[c];
        for (size_t f = 0; f < FORM_COUNT && !(any_own && *curve->key.model); f++) {
            cJSON *fit = json_append_object(fits);
            fill_fit(fit, &curve->group.fits[f]);
            json_add_count(fit, "n", curve->group.n);
            fill_key(fit, &curve->key);
        }
    }
}

cJSON *learning_json(const Learning *learning) {
    cJSON *object = cJSON_CreateObject();
    add_headline(object, learning);
    add_text(object, "x", learning->x_label);
    add_text(object, "by", learning->by);
    add_text(object, "asymptote", learning->options.zero_asymptote ? "zero" : "free");
    json_add_bootstrap(object, learning->options.bootstrap);
    Arena words = {0};
    json_add_strings(object, "cautions", curve_cautions(&words, learning), learning->caution_count);
    arena_free(&words);
    cJSON *curves = cJSON_AddArrayToObject(object, "curves");
    for (size_t c = 0; c < learning->curve_count; c++) {
        fill_curve(json_append_object(curves), &learning->curves[c]);
    }
    return object;
}
