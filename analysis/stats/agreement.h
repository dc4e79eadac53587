/* How often two yes-or-no series agree, beside how often they would by chance.
 *
 * The series come in strata, such as subjects, and chance is worked out within each: two people
 * who differ in both rates would otherwise agree above chance with no relation in either. Within a
 * stratum both series come in runs, so the test does not shuffle. It turns one series against the
 * other by a random distance, which keeps the runs of both. */
#ifndef SUBTOWER_STATS_AGREEMENT_H
#define SUBTOWER_STATS_AGREEMENT_H

#include "analysis/stats/quantity.h"
#include "base/array.h"

typedef struct {
    bool first, second;
} FlagPair;

typedef ARRAY(FlagPair) FlagSeries;

typedef struct {
    size_t count, first, second, both;
    Quantity observed, chance; /* shares of the pairs */
    Quantity kappa;            /* Cohen's (1960), with that chance */
    Quantity p;                /* two-sided */
} Agreement;

Agreement agreement_of(const FlagSeries *strata, size_t count, uint64_t seed);

#endif
