/* Learning curves as JSON. docs/curves.md lists the keys. */
#include "analysis/stats/json.h"

#include "report/curves/wording.h"

#include <stdio.h>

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

static void add_form(cJSON *object, const char *key, int form) {
    cJSON_AddItemToObject(
        object, key, form < 0 ? cJSON_CreateNull() : cJSON_CreateString(CURVE_FORMS[form].name));
}

/* Takes an arena of words, and frees it. */
static void add_prose(cJSON *object, const char *key, const char *prose, Arena *words) {
    add_text(object, key, prose ? curve_plain(words, prose) : NULL);
    arena_free(words);
}

/* Gives the reason for each null of a converged fit, under the null's own key. */
static void explain_nulls(cJSON *object, const CurveFit *fit) {
    cJSON *reasons = cJSON_CreateObject();
    for (size_t k = 0; k < CURVE_FORMS[fit->form].parameter_count; k++) {
        const CurveParameter *parameter = &fit->parameters[k];
        char key[sizeof "ci95.a"];
        add_text(reasons, CURVE_PARAMETER_NAMES[k], parameter->estimate.why);
        snprintf(key, sizeof key, "se.%s", CURVE_PARAMETER_NAMES[k]);
        add_text(reasons, key, parameter->standard_error.why);
        snprintf(key, sizeof key, "ci95.%s", CURVE_PARAMETER_NAMES[k]);
        add_text(reasons, key, parameter->estimate.ci95.why);
    }
    const char *few = isnan(fit->aicc) ? "AICc needs three more points than parameters" : NULL,
               *alone = "there is no other form to compare it with";
    add_text(reasons, "aicc", few);
    add_text(reasons, "aicc_weight", few ? few : isnan(fit->aicc_weight) ? alone : NULL);
    add_text(reasons, "bic_weight", isnan(fit->bic_weight) ? alone : NULL);
    if (reasons->child) {
        cJSON_AddItemToObject(object, "why_null", reasons);
    } else {
        cJSON_Delete(reasons);
    }
}

/* An interval with one end is null, and is in "open_ci95" with a null for the other end. */
static void add_precision(cJSON *object, const CurveParameter *parameters, size_t count) {
    cJSON *errors = cJSON_AddObjectToObject(object, "se"), *open = NULL;
    cJSON *intervals = cJSON_AddObjectToObject(object, "ci95");
    for (size_t k = 0; k < count; k++) {
        Interval interval = parameters[k].estimate.ci95;
        add_value(errors, CURVE_PARAMETER_NAMES[k], parameters[k].standard_error);
        json_add_interval(intervals, CURVE_PARAMETER_NAMES[k], interval);
        if (isinf(interval.low) || isinf(interval.high)) {
            open = open ? open : cJSON_AddObjectToObject(object, "open_ci95");
            cJSON *ends = cJSON_AddArrayToObject(open, CURVE_PARAMETER_NAMES[k]);
            cJSON_AddItemToArray(ends, isfinite(interval.low) ? cJSON_CreateNumber(interval.low)
                                                              : cJSON_CreateNull());
            cJSON_AddItemToArray(ends, isfinite(interval.high) ? cJSON_CreateNumber(interval.high)
                                                               : cJSON_CreateNull());
        }
    }
}

static const char *direction_name(int direction) {
    return direction > 0 ? "rising" : "falling";
}

static void fill_fit(cJSON *object, const CurveFit *fit) {
    size_t count = CURVE_FORMS[fit->form].parameter_count;
    add_form(object, "form", (int)fit->form);
    for (size_t k = 0; k < count; k++) {
        add_value(object, CURVE_PARAMETER_NAMES[k], curve_parameter(fit, k).estimate);
    }
    json_add_optional(object, "rss", fit->fitted, fit->rss);
    json_add_finite(object, "aicc", fit->aicc);
    json_add_finite(object, "held_out_error", fit->held_out);
    cJSON_AddBoolToObject(object, "converged", fit->converged);
    if (!fit->converged) {
        add_text(object, "why", fit->why);
        return;
    }
    json_add_finite(object, "bic", fit->bic);
    json_add_finite(object, "aicc_weight", fit->aicc_weight);
    json_add_finite(object, "bic_weight", fit->bic_weight);
    json_add_finite(object, "r_squared", fit->r_squared);
    cJSON_AddBoolToObject(object, "at_bound", fit->at_bound);
    cJSON_AddBoolToObject(object, "turns", fit->turns);
    add_text(object, "direction", direction_name(fit->direction));
    if (form_has_change_point(fit->form)) {
        add_form(object, "base", fit->curve.of_log_x ? FORM_POWER : FORM_EXPONENTIAL);
    }
    add_precision(object, fit->parameters, count);
    Arena words = {0};
    add_prose(object, "note", curve_note(&words, fit), &words);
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

static void add_trend(cJSON *object, const TrendTest *trend) {
    static const char *const KEYS[TREND_COUNT] = {"t_linear", "t_log", "t_reciprocal"};
    cJSON *test = cJSON_AddObjectToObject(object, "trend");
    add_value(test, "p", trend->p);
    add_text(test, "why", trend->p.why);
    if (trend->p.defined) {
        add_text(test, "direction", direction_name(trend->direction));
        json_add_finite(test, "t", trend->t[trend->strongest]);
        json_add_finite(test, "df", trend->df);
        for (size_t k = 0; k < TREND_COUNT; k++) {
            json_add_finite(test, KEYS[k], trend->t[k]);
        }
    }
}

static void fill_contest(cJSON *object, const Contest *contest) {
    add_form(object, "best", contest->best);
    add_text(object, "verdict", VERDICT_NAMES[contest->verdict]);
    if (contest->rival >= 0) {
        cJSON *comparison = cJSON_AddObjectToObject(object, "comparison");
        add_form(comparison, "rival", contest->rival);
        json_add_finite(comparison, "lead", contest->lead);
        json_add_finite(comparison, "needed", contest->needed);
        if (contest->p.defined) {
            json_add_finite(comparison, "t", contest->t);
            json_add_finite(comparison, "df", contest->df);
            add_value(comparison, "p", contest->p);
        }
    }
}

/* `curve` is null for one of its subjects. */
static void fill_set(cJSON *object, const CurveSet *set, const LearningCurve *curve) {
    json_add_count(object, "n", set->n);
    fill_contest(object, &set->contest);
    Arena words = {0};
    add_prose(object, "conclusion",
              curve ? learning_conclusion(&words, curve) : curve_conclusion(&words, set, NULL),
              &words);
    add_trend(object, &set->trend);
    if (set->change_point_p.defined || set->change_point_p.why) {
        add_value(object, "change_point_p", set->change_point_p);
    }
    cJSON_AddBoolToObject(object, "noise_doubted", set->noise_doubted);
    add_text(object, "likelier_noise",
             set->likelier_noise == set->noise ? NULL : noise_name(set->likelier_noise));
    cJSON *fits = cJSON_AddArrayToObject(object, "fits");
    for (size_t f = 0; f < set->fit_count; f++) {
        cJSON *fit = json_append_object(fits);
        fill_fit(fit, &set->fits[f]);
        if (curve && set->fits[f].points) {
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
    add_text(object, "noise", noise_name(key->noise));
}

static void add_medians(cJSON *object, const char *key, const Medians *medians, CurveForm form) {
    cJSON *values = cJSON_AddObjectToObject(object, key);
    for (size_t k = 0; k < CURVE_FORMS[form].parameter_count; k++) {
        json_add_finite(values, CURVE_PARAMETER_NAMES[k], medians ? medians->of[k] : NAN);
    }
    json_add_count(values, "subjects", medians ? medians->count : 0);
}

static void add_summary(cJSON *object, const LearningCurve *curve) {
    cJSON *summary = cJSON_AddObjectToObject(object, "over_subjects");
    cJSON *verdicts = cJSON_AddObjectToObject(summary, "verdicts");
    for (size_t v = 0; v < COUNT_OF(VERDICT_NAMES); v++) {
        json_add_count(verdicts, VERDICT_NAMES[v], curve->verdicts[v]);
    }
    json_add_count(summary, "rising", curve->rising);
    json_add_count(summary, "falling", curve->falling);
    cJSON *forms = cJSON_AddArrayToObject(summary, "forms");
    for (size_t f = 0; f < curve->group.fit_count; f++) {
        cJSON *form = json_append_object(forms);
        CurveForm kind = curve->group.fits[f].form;
        add_form(form, "form", (int)kind);
        json_add_count(form, "converged", curve->forms[f].converged);
        json_add_count(form, "best", curve->forms[f].best);
        json_add_count(form, "decided", curve->forms[f].decided);
        json_add_finite(form, "held_out_error", curve->forms[f].held_out);
        add_medians(form, "medians", learning_medians(curve, f), kind);
        add_medians(form, "medians_falling", &curve->forms[f].falling, kind);
        add_medians(form, "medians_rising", &curve->forms[f].rising, kind);
    }
}

static void fill_curve(cJSON *object, const LearningCurve *curve) {
    fill_key(object, &curve->key);
    fill_set(object, &curve->group, curve);
    cJSON *means = cJSON_AddArrayToObject(object, "means");
    for (size_t i = 0; i < curve->mean_count; i++) {
        cJSON *mean = json_append_object(means);
        cJSON_AddNumberToObject(mean, "x", curve->means[i].x);
        json_add_count(mean, "count", curve->means[i].count);
        add_value(mean, "y", curve->means[i].mean);
        json_add_interval(mean, "ci95", curve->means[i].mean.ci95);
        json_add_finite(mean, "centre", curve->means[i].centre);
    }
    if (curve->subject_count == 1 && !*curve->subjects[0].subject) {
        return;
    }
    add_summary(object, curve);
    cJSON *subjects = cJSON_AddArrayToObject(object, "subjects");
    for (size_t s = 0; s < curve->subject_count; s++) {
        cJSON *subject = json_append_object(subjects);
        cJSON_AddStringToObject(subject, "subject", curve->subjects[s].subject);
        fill_set(subject, &curve->subjects[s].curves, NULL);
    }
}

/* ---- Mixed models ---- */

static void fill_centre(cJSON *object, const Hierarchy *hierarchy, const MixedFit *fit,
                        size_t condition) {
    for (size_t k = 0; k <= CURVE_C; k++) {
        add_value(object, CURVE_PARAMETER_NAMES[k],
                  fit->why ? (Quantity){0} : fit->centres[condition].parameters[k].estimate);
    }
    if (!fit->why) {
        add_precision(object, fit->centres[condition].parameters, CURVE_C + 1);
    }
    fill_key(object, &hierarchy->conditions[condition]->key);
}

static void add_effects(cJSON *object, const Hierarchy *hierarchy, const MixedFit *fit) {
    cJSON *effects = cJSON_AddArrayToObject(object, "effects");
    for (size_t i = 0; i < fit->effect_count; i++) {
        const MixedEffect *effect = &fit->effects[i];
        Quantity size = effect_size(hierarchy, effect);
        cJSON *item = json_append_object(effects);
        add_text(item, "parameter", TRAIT_NAMES[effect->trait]);
        add_text(item, "group", hierarchy->conditions[effect->condition]->key.group);
        add_text(item, "reference", hierarchy->conditions[effect->reference]->key.group);
        add_text(item, "kind", effect_is_ratio(hierarchy, effect) ? "ratio" : "difference");
        add_value(item, "estimate", size);
        json_add_interval(item, "ci95", size.ci95);
        json_add_finite(item, "t", effect->t);
        json_add_finite(item, "df", fit->df);
        add_value(item, "p", effect->p);
        add_value(item, "adjusted_p", effect->adjusted_p);
    }
}

static void add_members(cJSON *object, const Hierarchy *hierarchy, const MixedFit *fit) {
    cJSON *conditions = cJSON_AddArrayToObject(object, "conditions"),
          *subjects = cJSON_AddArrayToObject(object, "subjects");
    const Curve *own = fit->curves;
    for (size_t c = 0; c < hierarchy->condition_count; c++) {
        const LearningCurve *curve = hierarchy->conditions[c];
        fill_centre(json_append_object(conditions), hierarchy, fit, c);
        for (size_t s = 0; s < curve->subject_count; s++, own++) {
            double values[CURVE_MOST_PARAMETERS];
            curve_parameters(own, values);
            cJSON *subject = json_append_object(subjects);
            add_text(subject, "subject", curve->subjects[s].subject);
            add_text(subject, "group", curve->key.group);
            for (size_t k = 0; k <= CURVE_C; k++) {
                json_add_finite(subject, CURVE_PARAMETER_NAMES[k], values[k]);
            }
        }
    }
}

static void fill_mixed_outcome(cJSON *object, const MixedFit *fit) {
    add_form(object, "form", (int)fit->form);
    cJSON_AddBoolToObject(object, "converged", !fit->why);
    add_text(object, "why", fit->why);
    json_add_optional(object, "rss", !fit->why, fit->rss);
    json_add_optional(object, "log_likelihood", !fit->why, fit->log_likelihood);
    json_add_optional(object, "aicc", !fit->why && isfinite(fit->aicc), fit->aicc);
    cJSON_AddBoolToObject(object, "at_bound", fit->at_bound);
}

static void fill_mixed(cJSON *object, const Hierarchy *hierarchy, const MixedFit *fit) {
    fill_mixed_outcome(object, fit);
    if (fit->why) {
        return;
    }
    json_add_finite(object, "start_x", fit->centres[0].curve.origin);
    json_add_finite(object, "residual_sd", fit->residual_sd);
    cJSON *sd = cJSON_AddObjectToObject(object, "sd"),
          *correlations = cJSON_AddObjectToObject(object, "correlations");
    for (size_t k = 0; k < TRAIT_COUNT; k++) {
        char key[sizeof "asymptote.asymptote"];
        snprintf(key, sizeof key, "%s.%s", TRAIT_NAMES[k], TRAIT_NAMES[(k + 1) % TRAIT_COUNT]);
        json_add_finite(sd, TRAIT_NAMES[k], fit->sd[k]);
        json_add_finite(correlations, key, fit->correlations[k][(k + 1) % TRAIT_COUNT]);
    }
    add_effects(object, hierarchy, fit);
    add_members(object, hierarchy, fit);
}

/* The populations' curves are then the headline. */
static void add_hierarchies(cJSON *object, const Learning *learning) {
    cJSON *headline = cJSON_AddArrayToObject(object, "fits"),
          *list = cJSON_AddArrayToObject(object, "hierarchical");
    for (const Hierarchy *hierarchy = learning->hierarchies;
         hierarchy < learning->hierarchies + learning->hierarchy_count; hierarchy++) {
        cJSON *item = json_append_object(list);
        CurveKey key = hierarchy->conditions[0]->key;
        key.group = "";
        fill_key(item, &key);
        json_add_count(item, "subjects", hierarchy->person_count);
        json_add_count(item, "n", hierarchy->point_count);
        fill_contest(item, &hierarchy->contest);
        Arena words = {0};
        add_prose(item, "conclusion", hierarchy_conclusion(&words, hierarchy), &words);
        cJSON *fits = cJSON_AddArrayToObject(item, "fits");
        for (size_t f = 0; f < SIMPLE_FORM_COUNT; f++) {
            fill_mixed(json_append_object(fits), hierarchy, &hierarchy->fits[f]);
        }
        for (size_t i = 0; i < SIMPLE_FORM_COUNT * hierarchy->condition_count; i++) {
            cJSON *fit = json_append_object(headline);
            fill_mixed_outcome(fit, &hierarchy->fits[i % SIMPLE_FORM_COUNT]);
            fill_centre(fit, hierarchy, &hierarchy->fits[i % SIMPLE_FORM_COUNT],
                        i / SIMPLE_FORM_COUNT);
            json_add_count(fit, "n", hierarchy->point_count);
        }
    }
}

/* ---- The whole ---- */

/* The group fits in one flat list: the subjects' own or, if there are none, the models'. */
static void add_headline(cJSON *object, const Learning *learning) {
    bool any_own = false;
    for (size_t c = 0; c < learning->curve_count; c++) {
        any_own |= !*learning->curves[c].key.model;
    }
    cJSON *fits = cJSON_AddArrayToObject(object, "fits");
    for (size_t c = 0; c < learning->curve_count; c++) {
        const LearningCurve *curve = &learning->curves[c];
        for (size_t f = 0; f < curve->group.fit_count && !(any_own && *curve->key.model); f++) {
            cJSON *fit = json_append_object(fits);
            fill_fit(fit, &curve->group.fits[f]);
            json_add_count(fit, "n", curve->group.n);
            fill_key(fit, &curve->key);
        }
    }
}

cJSON *learning_json(const Learning *learning) {
    cJSON *object = cJSON_CreateObject();
    (learning->hierarchy_count ? add_hierarchies : add_headline)(object, learning);
    add_text(object, "level", learning->hierarchy_count ? "hierarchical" : "subject");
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
