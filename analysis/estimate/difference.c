#include "analysis/estimate/difference.h"

#include "analysis/stats/distribution.h"

#include <gsl/gsl_cdf.h>

static double covariance_of(const Peak *peak, size_t first, size_t second) {
    if (peak->stretches.at[first] == 0 || peak->stretches.at[second] == 0) {
        return 0;
    }
    return peak->uncertainty
        ->covariance[peak->columns[first] * peak->width + peak->columns[second]];
}

static double influence_on(const Peak *peak, size_t row, size_t unknown) {
    return peak->uncertainty->influence[row * peak->width + peak->columns[unknown]] *
           peak->stretches.at[unknown];
}

typedef struct {
    double people, sum, squares;
} Stratum;

static double jackknife_variance(Stratum stratum) {
    return (stratum.squares - stratum.sum * stratum.sum / stratum.people) *
           (1 - 1 / stratum.people);
}

/* Between people, each group has its own variance, as in Welch's test. Within them, the people who
 * are in either group are one stratum, as in a paired test. */
static void test_difference(const Plan *plan, const Peak *peak, Difference *difference) {
    Stratum strata[2] = {0};
    double bearing[2] = {0};
    for (size_t row = 0; row < peak->person_count; row++) {
        bool in_first = unknown_bears_on(plan, difference->first, peak->people[row]);
        bool in_second = unknown_bears_on(plan, difference->second, peak->people[row]);
        double shift = influence_on(peak, row, difference->second) -
                       influence_on(peak, row, difference->first);
        Stratum *stratum = &strata[in_second && !plan->groups_within];
        if (in_first || in_second) {
            *stratum = (Stratum){stratum->people + 1, stratum->sum + shift,
                                 stratum->squares + shift * shift};
        }
        bearing[0] += in_first;
        bearing[1] += in_second;
    }
    if (fmin(bearing[0], bearing[1]) < 2) {
        return;
    }
    double variance = 0;
    double looseness = 0;
    for (int i = 0; i < (plan->groups_within ? 1 : 2); i++) {
        double own = jackknife_variance(strata[i]);
        variance += own;
        looseness +=
            own * own /
            (fmin(strata[i].people, plan->groups_within ? fmin(bearing[0], bearing[1]) : INFINITY) -
             1);
    }
    if (!(variance > 0)) {
        return;
    }
    distribution_silence_gsl();
    difference->value = peak->scaled.at[difference->second] - peak->scaled.at[difference->first];
    difference->df = variance * variance / looseness;
    difference->t = difference->value / sqrt(variance);
    difference->p = 2 * gsl_cdf_tdist_Q(fabs(difference->t), difference->df);
    double half = gsl_cdf_tdist_Qinv(TAIL_95, difference->df) * sqrt(variance);
    difference->low = difference->value - half;
    difference->high = difference->value + half;
}

static void adjust(Difference *differences, size_t count) {
    Quantity *p = NEW_ARRAY(Quantity, count + 1);
    for (size_t i = 0; i < count; i++) {
        p[i] = quantity_of(differences[i].p);
    }
    holm_adjust(p, count);
    for (size_t i = 0; i < count; i++) {
        differences[i].adjusted_p = p[i].defined ? p[i].value : NAN;
    }
    free(p);
}

size_t find_differences(const Plan *plan, const Peak *peak, Difference *differences) {
    size_t count = 0;
    for (size_t first = 0; plan->request.level != LEVEL_SUBJECT && first < plan->count; first++) {
        for (size_t second = first + 1;
             second < plan->count && plan->unknowns[second].index == plan->unknowns[first].index;
             second++) {
            differences[count] = (Difference){first, second, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
            if (covariance_of(peak, first, first) > 0 && covariance_of(peak, second, second) > 0) {
                test_difference(plan, peak, &differences[count]);
            }
            count++;
        }
    }
    adjust(differences, count);
    return count;
}

size_t find_trade_offs(const Plan *plan, const Peak *peak, TradeOff *trade_offs) {
    size_t count = 0;
    for (size_t first = 0; first < plan->count; first++) {
        for (size_t second = first + 1; second < plan->count; second++) {
            double correlation =
                covariance_of(peak, first, second) /
                sqrt(covariance_of(peak, first, first) * covariance_of(peak, second, second));
            if (fabs(correlation) > TRADE_OFF_CORRELATION) {
                trade_offs[count++] = (TradeOff){first, second, correlation};
            }
        }
    }
    return count;
}
