/* Critical values and tests. */
#ifndef SUBTOWER_STATS_DISTRIBUTION_H
#define SUBTOWER_STATS_DISTRIBUTION_H

#include "analysis/stats/quantity.h"

/* Turns off, for the whole process, the handler with which GSL aborts. One that a host program
 * has set stays. Safe on any thread. */
void distribution_silence_gsl(void);

/* The half-width of a 95% interval, in standard errors. */
double normal_critical(void);
double student_critical(double df);

/* The two-sided p. */
double student_p(double t, double df);

/* The 95% interval of the noncentrality of Student's t, given the t that was observed. */
Interval student_noncentrality(double t, double df);

/* The upper tail of F. */
double fisher_p(double f, double df1, double df2);

/* The F test of a larger linear model against a smaller, from the ratio of their rss. */
double nested_models_p(double rss_ratio, size_t added_parameters, size_t df);

/* The exact two-sided sign test; ties are left out by the caller. */
Quantity sign_test(size_t wins, size_t losses);

/* Adjusts the defined p values in place by Holm's (1979) step-down method. */
void holm_adjust(Quantity *p, size_t count);

#endif
