/* How values scatter about a curve. A fit minimises the deviance (McCullagh & Nelder, 1989), which
 * is the sum of squares of y for normal noise, and of log y for log-normal noise. */
#ifndef SUBTOWER_CURVES_FITTING_NOISE_H
#define SUBTOWER_CURVES_FITTING_NOISE_H

#include <math.h>

typedef enum { NOISE_NORMAL, NOISE_LOGNORMAL, NOISE_BINOMIAL, NOISE_COUNT } CurveNoise;

static inline const char *noise_name(CurveNoise noise) {
    return noise == NOISE_NORMAL ? "normal" : noise == NOISE_LOGNORMAL ? "lognormal" : "binomial";
}

/* To and from the scale on which values are averaged. */
static inline double noise_scale(CurveNoise noise, double y) {
    return noise == NOISE_LOGNORMAL ? log(y) : y;
}

static inline double noise_unscale(CurveNoise noise, double scaled) {
    return noise == NOISE_LOGNORMAL ? exp(scaled) : scaled;
}

/* Keeps a curve's value where every observation has some probability. */
static inline double noise_confine(CurveNoise noise, double value) {
    const double least_chance = 1e-7, least_value = 1e-100;
    return noise == NOISE_NORMAL      ? value
           : noise == NOISE_LOGNORMAL ? (value > least_value ? value : least_value)
           : value > 1 - least_chance ? 1 - least_chance
           : value > least_chance     ? value
                                      : least_chance;
}

/* Fisher's information about the curve's value, in one observation of unit dispersion. */
static inline double noise_information(CurveNoise noise, double value) {
    value = noise_confine(noise, value);
    return noise == NOISE_NORMAL ? 1 : 1 / (value * (noise == NOISE_LOGNORMAL ? value : 1 - value));
}

/* An observation's deviance, and the derivatives of half of it by the curve's value. */
typedef struct {
    double deviance, gradient, curvature;
} Loss;

/* `scaled` is the observation on the noise's scale. The curvature is kept above 0. */
static inline Loss noise_loss(CurveNoise noise, double scaled, double value) {
    value = noise_confine(noise, value);
    if (noise == NOISE_BINOMIAL) {
        double right = scaled / value, wrong = (1 - scaled) / (1 - value);
        double half =
            (right > 0 ? scaled * log(right) : 0) + (wrong > 0 ? (1 - scaled) * log(wrong) : 0);
        return (Loss){half > 0 ? 2 * half : 0, wrong - right, right / value + wrong / (1 - value)};
    }
    if (noise == NOISE_LOGNORMAL) {
        double miss = log(value) - scaled;
        return (Loss){miss * miss, miss / value, (miss < 0.5 ? 1 - miss : 0.5) / (value * value)};
    }
    return (Loss){(value - scaled) * (value - scaled), value - scaled, 1};
}

/* The observation less the curve, in standard deviations of unit dispersion (Pearson's residual).
 */
static inline double noise_residual(CurveNoise noise, double scaled, double value) {
    value = noise_confine(noise, value);
    return (scaled - noise_scale(noise, value)) /
           (noise == NOISE_BINOMIAL ? sqrt(value * (1 - value)) : 1);
}

#endif
