/* Estimation gives back what simulated subjects were made with. */
#include "analysis/onset/scan.h"
#include "tests/estimate/known.h"
#include "tests/support/test.h"

#include <math.h>

static const Truth TRUTH = {
    .onset = 45, .error_rate = 0.15, .base_ms = 900, .ms_per_cycle = 120, .log_time_sd = 0.15};

typedef struct {
    Predictor predictor;
    Task *task;
    Protocol protocol;
    Arena arena;
} Subject;

static Subject subject_of(const char *model, Truth truth, int trial_count) {
    Subject subject = {.task = task_open("classic", NULL)};
    REQUIRE(predictor_open(&subject.predictor, model, NULL));
    REQUIRE(known_subject(&subject.predictor, subject.task, truth, trial_count, 1,
                          &subject.protocol, NULL));
    return subject;
}

static void subject_free(Subject *subject) {
    arena_free(&subject->arena);
    protocol_free(&subject->protocol);
    task_close(subject->task);
    predictor_close(&subject->predictor);
}

static Estimate estimate_with(Subject *subject, const char *model) {
    Predictor predictor;
    Estimate estimate;
    REQUIRE(predictor_open(&predictor, model, NULL));
    REQUIRE(estimate_subject(&predictor, &subject->protocol, 2, &subject->arena, &estimate, NULL));
    predictor_close(&predictor);
    return estimate;
}

static void assert_recovers(const Estimate *estimate, const char *name, double truth,
                            double widest) {
    const EstimatedParameter *parameter = find_estimated(estimate, name);
    REQUIRE(parameter != NULL);
    double width = parameter->high - parameter->low;
    ASSERT_NEAR(truth, parameter->low + width / 2, width / 2);
    ASSERT_NEAR(width, 0, widest);
}

TEST(the_parameters_of_ruiz_newell_are_recovered) {
    Subject subject = subject_of("ruiz-newell", TRUTH, 8);
    Estimate estimate = estimate_with(&subject, "ruiz-newell");
    assert_recovers(&estimate, "noticing-onset", TRUTH.onset, 12);
    assert_recovers(&estimate, "ms-per-cycle", TRUTH.ms_per_cycle, 40);
    assert_recovers(&estimate, "base-ms", TRUTH.base_ms, 300);
    assert_recovers(&estimate, "error-rate", TRUTH.error_rate, 0.3);
    assert_recovers(&estimate, "log-time-sd", TRUTH.log_time_sd, 0.07);
    ASSERT_INT(estimate.parameter_count, 5);
    ASSERT_INT(estimate.parameters[0].profile_count, protocol_move_count(&subject.protocol) + 1);
    ASSERT_NEAR(estimate.aic, 10 - 2 * estimate.log_likelihood, 1e-9);
    ASSERT_NEAR(estimate.bic,
                5 * log((double)protocol_move_count(&subject.protocol)) -
                    2 * estimate.log_likelihood,
                1e-9);
    subject_free(&subject);
}

TEST(the_parameters_of_adaptive_are_recovered) {
    Subject subject = subject_of("adaptive", TRUTH, 8);
    Estimate estimate = estimate_with(&subject, "adaptive");
    assert_recovers(&estimate, "noticing-onset", TRUTH.onset, 50);
    assert_recovers(&estimate, "ms-per-cycle", TRUTH.ms_per_cycle, 100);
    assert_recovers(&estimate, "cost-scale", 1, 0.5);
    assert_recovers(&estimate, "error-rate", TRUTH.error_rate, 0.5);
    subject_free(&subject);
}

TEST(a_subject_who_never_notices_gets_the_length_of_the_protocol) {
    Truth truth = TRUTH;
    truth.onset = 1000;
    Subject subject = subject_of("ruiz-newell", truth, 2);
    Estimate estimate = estimate_with(&subject, "ruiz-newell");
    assert_recovers(&estimate, "noticing-onset", 30, 12);
    subject_free(&subject);
}

TEST(an_onset_that_changes_nothing_is_not_counted_as_a_parameter) {
    Subject subject = subject_of("ruiz-newell", TRUTH, 2);
    Estimate estimate = estimate_with(&subject, "pd");
    CU_ASSERT_PTR_NULL(find_estimated(&estimate, "noticing-onset"));
    ASSERT_NEAR(estimate.aic, 2 * 4 - 2 * estimate.log_likelihood, 1e-9);
    subject_free(&subject);
}

TEST(the_generating_model_has_the_lowest_aic_and_bic) {
    static const char *const MODELS[] = {"adaptive", "ruiz-newell", "perceptual", "goal-recursion"};
    Truth truth = TRUTH;
    truth.onset = 12;
    for (size_t maker = 0; maker < COUNT_OF(MODELS); maker++) {
        Subject subject = subject_of(MODELS[maker], truth, 2);
        Estimate own = estimate_with(&subject, MODELS[maker]);
        for (size_t rival = 0; rival < COUNT_OF(MODELS); rival++) {
            if (rival != maker) {
                Estimate other = estimate_with(&subject, MODELS[rival]);
                CU_ASSERT(own.aic < other.aic && own.bic < other.bic);
            }
        }
        subject_free(&subject);
    }
}

static void note_likelihood(void *profile, size_t onset, const Evidence *moves, size_t count) {
    Likelihood *likelihood = likelihood_maximise(moves, count);
    ((double *)profile)[onset] = likelihood_log(likelihood);
    likelihood_free(likelihood);
}

enum { SHORT = 2 * MOVES_PER_TRIAL };

/* Compares an estimate's profile with replays from the start. */
static void assert_profile_is_exact(const char *model) {
    Truth truth = TRUTH;
    truth.onset = 12;
    Subject subject = subject_of(model, truth, 2);
    double expected[SHORT + 1];
    OnsetScan scan = {.predictor = &subject.predictor,
                      .protocol = &subject.protocol,
                      .seed = 2,
                      .parameter =
                          parameter_find(predictor_parameters(&subject.predictor), ONSET_PARAMETER),
                      .from_start = true,
                      .visit = note_likelihood,
                      .context = expected};
    REQUIRE(onset_scan(&scan, 0, SHORT, 1, NULL));
    Estimate estimate = estimate_with(&subject, model);
    REQUIRE(estimate.parameters[0].profile_count == SHORT + 1);
    for (size_t onset = 0; onset <= SHORT; onset++) {
        ASSERT_NEAR(estimate.parameters[0].profile[onset].log_likelihood, expected[onset], 0);
    }
    CU_ASSERT(expected[0] != expected[SHORT]);
    subject_free(&subject);
}

TEST(cloning_gives_the_profile_that_full_replays_give) {
    assert_profile_is_exact("ruiz-newell");
    assert_profile_is_exact("adaptive");
}

TEST(a_model_that_reads_its_onset_early_is_replayed_in_full) {
    test_write_file("early.soar",
                    "sp {propose (state <s> ^io.input-link.turn.legal <move>)"
                    " --> (<s> ^operator <o> + =) (<o> ^legal <move>)}\n"
                    "sp {apply :i-support (state <s> ^operator.legal <move> ^io <io>)"
                    " (<io> ^output-link <out> ^input-link <in>)"
                    " (<in> ^parameters.noticing-onset <onset> ^turn.number <number>)"
                    " --> (<out> ^move <command>)"
                    " (<command> ^legal <move> ^cost-ms (* 300 (abs (- <onset> <number>))))}\n");
    test_write_file("early.json",
                    "{\"manifest\": 1, \"name\": \"early\", \"title\": \"Reads its onset\","
                    " \"rules\": [\"early.soar\"], \"parameters\": {\"noticing-onset\":"
                    " {\"type\": \"integer\", \"default\": 0, \"min\": 0, \"max\": 99,"
                    " \"description\": \"read by a rule\"}}}");
    assert_profile_is_exact("early.json");
}

/* A guesser that is cheap to replay, and slower by a second once it has its ability. */
static Subject slowing_subject(int onset, size_t move_count) {
    test_write_file("slow.soar",
                    "sp {propose (state <s> ^io.input-link.turn.legal <move>)"
                    " --> (<s> ^operator <o> + =) (<o> ^legal <move>)}\n"
                    "sp {apply :i-support (state <s> ^operator.legal <move> ^io.output-link <out>)"
                    " --> (<out> ^move.legal <move>)}\n"
                    "sp {slow (state <s> ^io <io>)"
                    " (<io> ^input-link.ability slow ^output-link.move <command>)"
                    " --> (<command> ^cost-ms 1000)}\n");
    test_write_file("slow.json",
                    "{\"manifest\": 1, \"name\": \"slow\", \"title\": \"Slows down\","
                    " \"rules\": [\"slow.soar\"], \"parameters\": {\"noticing-onset\":"
                    " {\"type\": \"integer\", \"default\": 0, \"min\": 0, \"max\": 9999,"
                    " \"description\": \"when\"}}, \"abilities\": [{\"name\": \"slow\","
                    " \"from\": {\"after_moves\": \"noticing-onset\"}}]}");
    Subject subject = subject_of("slow.json", TRUTH, 0);
    State start;
    State goal;
    REQUIRE(task_default_problem(subject.task, 2, &start, &goal, NULL));
    Trial *trial = protocol_add_trial(&subject.protocol, 1, subject.task, &start, &goal);
    for (int i = 0; i < (int)move_count; i++) {
        Move move = move_single(0, i % 2, 1 - i % 2);
        REQUIRE(trial_add_move(trial, &move, (i < onset ? 1000 : 2000) + i % 7, NULL) != NULL);
    }
    return subject;
}

TEST(a_long_protocol_is_searched_on_a_grid_and_then_move_by_move) {
    Subject subject = slowing_subject(301, MOST_ONSETS + 1);
    Estimate estimate = estimate_with(&subject, "slow.json");
    assert_recovers(&estimate, "noticing-onset", 301, 0);
    ASSERT_INT(estimate.parameters[0].profile_count, MOST_ONSETS / 2 + 4);
    subject_free(&subject);
}

TEST(a_protocol_over_the_limit_says_so) {
    Subject subject = slowing_subject(0, MOST_ESTIMATED_MOVES + 1);
    ASSERT_CONTAINS(estimate_with(&subject, "slow.json").why, "limit of 5000");
    subject_free(&subject);
}

TEST(a_baseline_and_an_empty_protocol_say_why_they_have_no_estimates) {
    Subject subject = subject_of("adaptive", TRUTH, 0);
    ASSERT_CONTAINS(estimate_with(&subject, "adaptive").why, "no moves");
    ASSERT_CONTAINS(estimate_with(&subject, "random").why, "baseline");
    subject_free(&subject);
}
