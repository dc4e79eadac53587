/* Statistics as the plain numbers that tables and figures take: NAN where there is none. */
#ifndef SUBTOWER_REPORT_NUMBERS_H
#define SUBTOWER_REPORT_NUMBERS_H

#include "analysis/stats/correlation.h"
#include "report/document/table.h"

static inline double value_of(Quantity quantity) {
    return quantity.defined ? quantity.value : NAN;
}

static inline double low_of(Quantity quantity) {
    return quantity.defined && quantity.ci95.defined ? quantity.ci95.low : NAN;
}

static inline double high_of(Quantity quantity) {
    return quantity.defined && quantity.ci95.defined ? quantity.ci95.high : NAN;
}

static inline Quantity r_of(Correlation correlation) {
    return (Quantity){correlation.defined, correlation.why, correlation.r, correlation.ci95};
}

static inline double p_of(Correlation correlation) {
    return correlation.defined ? correlation.p : NAN;
}

static inline void table_quantity(Table *table, Quantity quantity) {
    table_estimate(table, value_of(quantity), low_of(quantity), high_of(quantity));
}

#endif
