#include "analysis/stats/agreement.h"

#include "base/random.h"

enum { TURNS = 9999 };

/* For each distance, the pairs in which both say yes once the second series is turned by it. */
static size_t *overlaps_of(const FlagSeries *series) {
    size_t *overlaps = NEW_ARRAY(size_t, series->count + 1);
    for (size_t i = 0; i < series->count; i++) {
        for (size_t j = 0; series->items[i].first && j < series->count; j++) {
            overlaps[j >= i ? j - i : j + series->count - i] += series->items[j].second;
        }
    }
    return overlaps;
}

/* With the totals fixed, agreement rises with the overlap, so the overlap can stand for it. */
static double turning_p(const FlagSeries *strata, size_t count, double excess, double expected,
                        uint64_t seed) {
    Random random = random_from_seed(seed);
    size_t *totals = NEW_ARRAY(size_t, TURNS);
    for (size_t s = 0; s < count; s++) {
        size_t *overlaps = overlaps_of(&strata[s]);
        for (size_t turn = 0; strata[s].count > 0 && turn < TURNS; turn++) {
            totals[turn] += overlaps[random_below(&random, strata[s].count)];
        }
        free(overlaps);
    }
    size_t as_far = 1;
    for (size_t turn = 0; turn < TURNS; turn++) {
        as_far += fabs((double)totals[turn] - expected) >= fabs(excess) - 1e-9;
    }
    free(totals);
    return (double)as_far / (TURNS + 1);
}

Agreement agreement_of(const FlagSeries *strata, size_t count, uint64_t seed) {
    Agreement result = {0};
    double expected_both = 0;
    bool varies = false;
    for (const FlagSeries *series = strata; series < strata + count; series++) {
        size_t first = 0;
        size_t second = 0;
        for (size_t i = 0; i < series->count; i++) {
            first += series->items[i].first;
            second += series->items[i].second;
            result.both += series->items[i].first && series->items[i].second;
        }
        result.count += series->count;
        result.first += first;
        result.second += second;
        expected_both += series->count ? (double)first * (double)second / (double)series->count : 0;
        varies |= first > 0 && first < series->count && second > 0 && second < series->count;
    }
    double total = (double)result.count;
    double apart = (double)(result.first + result.second);
    result.observed = total ? quantity_of(1 - (apart - 2 * (double)result.both) / total)
                            : quantity_undefined("there are no pairs");
    result.chance = total ? quantity_of(1 - (apart - 2 * expected_both) / total) : result.observed;
    result.kappa = result.p = quantity_undefined("in no stratum do both vary");
    if (varies) {
        result.kappa =
            quantity_of((result.observed.value - result.chance.value) / (1 - result.chance.value));
        result.p = quantity_of(
            turning_p(strata, count, (double)result.both - expected_both, expected_both, seed));
    }
    return result;
}
