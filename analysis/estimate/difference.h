/* How the unknowns at a peak stand to one another: differences between groups, and trade-offs. */
#ifndef SUBTOWER_ESTIMATE_DIFFERENCE_H
#define SUBTOWER_ESTIMATE_DIFFERENCE_H

#include "analysis/estimate/plan.h"
#include "analysis/optimise/intervals.h"

typedef struct {
    const Uncertainty *uncertainty;
    size_t width;                  /* the number of its unknowns */
    size_t columns[MOST_UNKNOWNS]; /* where each of the plan's is among them */
    Point scaled;                  /* the plan's unknowns, on their parameters' scales */
    Point stretches;      /* of those scales over the working ones; 0 if it has no column */
    const size_t *people; /* those of the rows of the influences */
    size_t person_count;
} Peak;

/* One parameter in a second group, less the same in a first, on the parameter's scale. All but the
 * unknowns are NaN if either is discrete, on a bound, or rests on fewer than two people. */
typedef struct {
    size_t first, second; /* unknowns */
    double value, low, high, t, df, p;
    double adjusted_p; /* by Holm's method, over all the differences of the estimate */
} Difference;

typedef struct {
    size_t first, second;
    double correlation;
} TradeOff;

/* Estimates that correlate more than this cannot well be told apart. */
#define TRADE_OFF_CORRELATION 0.9

/* Each fills a list that has room for every pair of unknowns, and returns its length. */
size_t find_differences(const Plan *plan, const Peak *peak, Difference *differences);
size_t find_trade_offs(const Plan *plan, const Peak *peak, TradeOff *trade_offs);

#endif
