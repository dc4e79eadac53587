#include "analysis/curves/fitting/form.h"

#include <math.h>

enum { POWER = 1 << FORM_POWER, EXPONENTIAL = 1 << FORM_EXPONENTIAL };

/* After much prior practice a power curve is exponential. */
const CurveFormInfo CURVE_FORMS[FORM_COUNT] = {
    [FORM_POWER] = {"power", 3, 0},
    [FORM_EXPONENTIAL] = {"exponential", 3, 0},
    [FORM_APEX] = {"apex", 4, POWER | EXPONENTIAL},
    [FORM_PRIOR_PRACTICE] = {"prior-practice", 4, POWER | EXPONENTIAL},
    [FORM_DELAYED_POWER] = {"delayed-power", 4, POWER},
    [FORM_DELAYED_EXPONENTIAL] = {"delayed-exponential", 4, EXPONENTIAL},
    [FORM_JUMP] = {"jump", 5, POWER | EXPONENTIAL},
    [FORM_RESTART] = {"restart", 5, POWER | EXPONENTIAL},
};

Progression curve_progression(double origin, double x) {
    double linear = x - origin;
    return (Progression){linear, origin <= 0      ? 0
                                 : x < 2 * origin ? log1p(linear / origin)
                                                  : log(x) - log(origin)};
}

static double decay_at_origin(const Curve *curve) {
    return curve->c * (curve->of_log_x ? log(curve->origin) : curve->origin);
}

/* A delayed g is (1 + d) / (d + e^decay). This is the share of e^decay in that sum at the origin.
 */
static double undelayed_share(const Curve *curve) {
    return curve->d == 0 ? 1 : 1 / (1 + curve->d * exp(-decay_at_origin(curve)));
}

void curve_exponents(const Curve *curve, const double *x, const Progression *progressions,
                     size_t count, double *exponents) {
    CurveForm form = curve->form;
    double share = form_is_delayed(form) ? undelayed_share(curve) : 1;
    for (size_t i = 0; i < count; i++) {
        Progression at = progressions[i];
        if (form == FORM_RESTART && x[i] >= curve->k) {
            at = curve_progression(curve->origin, curve->origin + (x[i] - curve->k));
        } else if (form == FORM_PRIOR_PRACTICE) {
            at.log = log1p(at.linear / (curve->origin + curve->d));
        }
        double decay = curve->c * (curve->of_log_x ? at.log : at.linear);
        exponents[i] = form == FORM_APEX       ? -decay - curve->d * at.log
                       : form_is_delayed(form) ? -log1p(share * expm1(fmin(decay, 700)))
                                               : -decay;
    }
}

double curve_b_per_height(const Curve *curve) {
    double log_g = -decay_at_origin(curve);
    if (curve->form == FORM_APEX) {
        log_g -= curve->d * log(curve->origin);
    } else if (curve->form == FORM_PRIOR_PRACTICE) {
        log_g = -curve->c * log(curve->origin + curve->d);
    } else if (form_is_delayed(curve->form)) {
        log_g += log1p(curve->d) + log(undelayed_share(curve));
    }
    return curve->unit * exp(-log_g - curve->peak);
}

double curve_value(const Curve *curve, double x) {
    Progression progression = curve_progression(curve->origin, x);
    double exponent = 0;
    curve_exponents(curve, &x, &progression, 1, &exponent);
    return curve->unit * (curve->level + curve->height * expm1(exponent - curve->peak)) +
           (form_has_change_point(curve->form) && x >= curve->k ? curve->d : 0);
}

void curve_parameters(const Curve *curve, double *parameters) {
    parameters[CURVE_A] = curve->unit * (curve->level - curve->height);
    parameters[CURVE_B] = curve->height * curve_b_per_height(curve);
    parameters[CURVE_C] = curve->c;
    parameters[CURVE_D] = curve->d;
    parameters[CURVE_K] = curve->k;
}

void curve_limit_parameters(const Curve *curve, double *parameters) {
    curve_parameters(curve, parameters);
    parameters[CURVE_C] = 0;
    if (curve->form == FORM_APEX) {
        parameters[CURVE_D] = 0;
    }
    if (curve->height < 0 && !form_has_change_point(curve->form)) {
        parameters[CURVE_A] = INFINITY;
        parameters[CURVE_B] = -INFINITY;
    }
}
