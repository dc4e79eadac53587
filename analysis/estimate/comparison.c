#include "analysis/estimate/comparison.h"

#include "analysis/stats/distribution.h"

static const Scores *scores_on(const ModelEstimate *estimate, ComparisonBasis basis) {
    return basis == BASIS_TEST       ? &estimate->tested
           : basis == BASIS_HELD_OUT ? &estimate->held_out
                                     : &estimate->fitted;
}

/* Each person counts once, however many moves they made. */
static PairedGain pair_up(const ModelEstimate *estimates, size_t first, size_t second,
                          ComparisonBasis basis) {
    const Scores *one = scores_on(&estimates[first], basis);
    const Scores *other = scores_on(&estimates[second], basis);
    double *gains = NEW_ARRAY(double, one->people.count);
    size_t count = 0;
    double sum = 0;
    for (size_t i = 0; i < one->people.count; i++) {
        const PersonScore *score = &one->people.items[i];
        if (score->moves > 0) {
            sum += gains[count++] =
                (score->evidence - other->people.items[i].evidence) / log(2) / (double)score->moves;
        }
    }
    PairedGain pair = {sum < 0 ? second : first, sum < 0 ? first : second, .people_better = 0};
    for (size_t i = 0; i < count; i++) {
        gains[i] *= sum < 0 ? -1 : 1;
        pair.people_better += gains[i] > 0;
        pair.people_worse += gains[i] < 0;
    }
    if (isfinite(sum)) {
        pair.gain = groups_test_mean(gains, count);
    }
    free(gains);
    return pair;
}

static void pair_all(ModelComparison *comparison, const ModelEstimate *estimates, size_t count) {
    ARRAY(Quantity) p = {0};
    for (size_t first = 0; first < count; first++) {
        for (size_t second = first + 1; second < count; second++) {
            ARRAY_PUSH(comparison->gains, pair_up(estimates, first, second, comparison->basis));
            ARRAY_PUSH(p, ARRAY_LAST(comparison->gains).gain.p);
        }
    }
    holm_adjust(p.items, p.count);
    for (size_t i = 0; i < p.count; i++) {
        comparison->gains.items[i].gain.p = p.items[i];
    }
    ARRAY_FREE(p);
}

ModelComparison compare_estimates(const ModelEstimate *estimates, size_t count) {
    ModelComparison comparison = {estimates->tested.people.count     ? BASIS_TEST
                                  : estimates->held_out.people.count ? BASIS_HELD_OUT
                                                                     : BASIS_BIC,
                                  .best = 0};
    size_t people = scores_on(estimates, comparison.basis)->people.count;
    double *evidence = NEW_ARRAY(double, people *count);
    double highest = -INFINITY;
    for (size_t model = 0; model < count; model++) {
        double sum = 0;
        for (size_t i = 0; i < people; i++) {
            const PersonScore *score =
                &scores_on(&estimates[model], comparison.basis)->people.items[i];
            sum += evidence[i * count + model] = score->evidence - score->penalty;
        }
        comparison.best = sum > highest ? model : comparison.best;
        highest = fmax(highest, sum);
    }
    comparison.selection = selection_by_random_effects(evidence, people, count);
    free(evidence);
    if (comparison.basis != BASIS_BIC && count > 1) {
        pair_all(&comparison, estimates, count);
    }
    return comparison;
}

void model_comparison_free(ModelComparison *comparison) {
    ARRAY_FREE(comparison->gains);
    selection_free(&comparison->selection);
}
