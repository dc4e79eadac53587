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

double student_critical(size_t df) {
    distribution_silence_gsl();
    return gsl_cdf_tdist_Qinv(TAIL_95, (double)df);
}

double normal_p(double z) {
    return 2 * gsl_cdf_ugaussian_Q(fabs(z));
}

/* Through the beta distribution, since GSL's own t is a series that drifts in the far tail. */
double student_p(double t, size_t df) {
    distribution_silence_gsl();
    double nu = (double)df;
    return t * t < 1 ? gsl_cdf_beta_Q(t * t / (nu + t * t), 0.5, nu / 2)
                     : gsl_cdf_beta_P(nu / (nu + t * t), nu / 2, 0.5);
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
