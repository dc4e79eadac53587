/* Agreement is Cohen's, and its test holds its level on series like those of think-aloud studies.
 */
#include "analysis/stats/agreement.h"
#include "base/random.h"
#include "tests/support/test.h"

static void add_pairs(FlagSeries *series, int count, bool first, bool second) {
    for (int i = 0; i < count; i++) {
        ARRAY_PUSH(*series, (FlagPair){first, second});
    }
}

/* By hand: 35 of 50 agree, and chance is .5 * .6 + .5 * .4. */
TEST(one_stratum_gives_cohens_kappa) {
    FlagSeries series = {0};
    add_pairs(&series, 20, true, true);
    add_pairs(&series, 5, true, false);
    add_pairs(&series, 10, false, true);
    add_pairs(&series, 15, false, false);
    Agreement agreement = agreement_of(&series, 1, 1);
    ASSERT_NEAR(agreement.observed.value, 0.7, 1e-12);
    ASSERT_NEAR(agreement.chance.value, 0.5, 1e-12);
    ASSERT_NEAR(agreement.kappa.value, 0.4, 1e-12);
    ARRAY_FREE(series);
}

TEST(a_difference_between_people_is_no_agreement) {
    FlagSeries people[2] = {0};
    add_pairs(&people[0], 30, true, true);
    add_pairs(&people[1], 30, false, false);
    Agreement agreement = agreement_of(people, 2, 1);
    ASSERT_NEAR(agreement.chance.value, 1, 1e-12);
    CU_ASSERT_FALSE(agreement.kappa.defined);
    ARRAY_FREE(people[0]);
    ARRAY_FREE(people[1]);
}

/* Each person has one skewed rate for both series, which come in runs of about five; some stop
 * early. With the chance `link`, the first series copies the second. */
static double share_reliable(size_t people, double link, int studies) {
    Random random = random_from_seed(18);
    FlagSeries *strata = NEW_ARRAY(FlagSeries, people);
    int reliable = 0;
    for (int study = 0; study < studies; study++) {
        for (FlagSeries *series = strata; series < strata + people; series++) {
            double rate = 0.1 + 0.6 * pow(random_unit(&random), 2);
            FlagPair own = {random_unit(&random) < rate, random_unit(&random) < rate};
            series->count = 0;
            for (uint64_t left = 20 + random_below(&random, 100); left > 0; left--) {
                own.first = random_unit(&random) < 0.6 ? own.first : random_unit(&random) < rate;
                own.second = random_unit(&random) < 0.6 ? own.second : random_unit(&random) < rate;
                add_pairs(series, 1, random_unit(&random) < link ? own.second : own.first,
                          own.second);
            }
        }
        Quantity p = agreement_of(strata, people, (uint64_t)study).p;
        reliable += p.defined && p.value < 0.05;
    }
    for (size_t i = 0; i < people; i++) {
        ARRAY_FREE(strata[i]);
    }
    free(strata);
    return (double)reliable / studies;
}

TEST(the_test_holds_its_level_and_finds_a_link) {
    CU_ASSERT_TRUE(share_reliable(1, 0, 1000) < 0.065);
    ASSERT_NEAR(share_reliable(8, 0, 600), 0.05, 0.025);
    CU_ASSERT_TRUE(share_reliable(8, 0.3, 50) > 0.9);
}
