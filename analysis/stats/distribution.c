#include "analysis/stats/distribution.h"

#include "base/alloc.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_sort_double.h>
#include <pthread.h>

static void turn_handler_off(void) {
    gsl_error_handler_t *hosts = gsl_set_error_handler_off();
    if (hosts) {
        gsl_set_error_handler(hosts);
    }
}

void distribution_silence_gsl(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, turn_handler_off);
}

double normal_critical(void) {
    return gsl_cdf_ugaussian_Qinv(TAIL_95);
}

double student_critical(double df) {
    distribution_silence_gsl();
    return gsl_cdf_tdist_Qinv(TAIL_95, df);
}

/* Through the beta distribution, since GSL's own t is a series that drifts in the far tail. */
double student_p(double t, double df) {
    distribution_silence_gsl();
    return t * t < 1 ? gsl_cdf_beta_Q(t * t / (df + t * t), 0.5, df / 2)
                     : gsl_cdf_beta_P(df / (df + t * t), df / 2, 0.5);
}

/* GSL has no noncentral t. It is the mean of a normal probability over the sample's spread, whose
 * logarithm has a smooth density with thin tails, so the trapezoid rule converges fast. */
static double noncentral_below(double t, double df, double noncentrality) {
    enum { MOST_STEPS = 2000 };
    double width = 1 / sqrt(2 * df), from = -8 * width - 24 / df, span = 8 * width - from;
    int steps = (int)fmin(MOST_STEPS, 3 * span * fmax(1 / width, fabs(t)));
    double sum = 0, weights = 0;
    for (int i = 0; i <= steps; i++) {
        double log_spread = from + span * i / steps, spread = exp(log_spread);
        double weight = exp(df * (log_spread + (1 - spread * spread) / 2));
        sum += weight * gsl_cdf_ugaussian_P(t * spread - noncentrality);
        weights += weight;
    }
    return sum / weights;
}

static double noncentrality_for(double t, double df, double below) {
    double low = -3 * fabs(t) - 4, high = -low;
    for (int i = 0; i < 36; i++) {
        double middle = (low + high) / 2;
        *(noncentral_below(t, df, middle) > below ? &low : &high) = middle;
    }
    return (low + high) / 2;
}

Interval student_noncentrality(double t, double df) {
    return interval_of(noncentrality_for(t, df, 1 - TAIL_95), noncentrality_for(t, df, TAIL_95));
}

double fisher_p(double f, double df1, double df2) {
    distribution_silence_gsl();
    return gsl_cdf_beta_P(df2 / (df2 + df1 * f), df2 / 2, df1 / 2);
}

double nested_models_p(double rss_ratio, size_t added_parameters, size_t df) {
    distribution_silence_gsl();
    return gsl_cdf_beta_P(rss_ratio, (double)df / 2, (double)added_parameters / 2);
}

Quantity sign_test(size_t wins, size_t losses) {
    if (wins + losses == 0) {
        return quantity_undefined("they tie for every subject");
    }
    distribution_silence_gsl();
    size_t fewer = wins < losses ? wins : losses;
    double tail = gsl_cdf_binomial_P((unsigned)fewer, 0.5, (unsigned)(wins + losses));
    return quantity_of(fmin(1, 2 * tail));
}

void holm_adjust(Quantity *p, size_t count) {
    double *values = NEW_ARRAY(double, count);
    size_t *order = NEW_ARRAY(size_t, count);
    size_t tests = 0;
    for (size_t i = 0; i < count; i++) {
        values[i] = p[i].defined ? p[i].value : INFINITY;
        tests += p[i].defined;
    }
    gsl_sort_index(order, values, 1, count);
    double adjusted = 0;
    for (size_t i = 0; i < tests; i++) {
        adjusted = fmax(adjusted, fmin(1, (double)(tests - i) * values[order[i]]));
        p[order[i]].value = adjusted;
    }
    free(order);
    free(values);
}
