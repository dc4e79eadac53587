#include "tests/support/test.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <subtower/subtower.h>

static SubtowerStore *fitted_store(void) {
    ASSERT_INT(test_shell("subtower simulate ruiz-newell --subjects 2 --disks 3 --trials 3 "
                          "--prefix s --slip-rate 0.1 | subtower import - --db s.db && "
                          "subtower fit --db s.db --model ruiz-newell,random --moves moves.csv")
                   .status,
               0);
    SubtowerStore *store = subtower_store_open("s.db", NULL);
    REQUIRE(store);
    return store;
}

static void assert_same_predictions(const SubtowerReplay *first, const SubtowerReplay *second) {
    size_t moves = subtower_replay_score(first)->moves;
    REQUIRE(moves > 0 && subtower_replay_score(second)->moves == moves);
    for (size_t i = 0; i < moves; i++) {
        const SubtowerPrediction *one = subtower_replay_prediction(first, i);
        const SubtowerPrediction *other = subtower_replay_prediction(second, i);
        ASSERT_STRING(one->predicted, other->predicted);
        ASSERT_NEAR(one->predicted_ms, other->predicted_ms, 0);
    }
    CU_ASSERT_PTR_NULL(subtower_replay_prediction(first, moves));
}

TEST(a_replay_gives_what_the_fit_command_stored) {
    SubtowerStore *store = fitted_store();
    SubtowerFits *fits = subtower_fits_load(store, NULL);
    SubtowerModel *model = subtower_model_open("ruiz-newell", NULL, 0, NULL);
    const SubtowerFit *fit = subtower_fits_get(fits, 0);
    REQUIRE(fit && fit->replay_count == 2);
    for (size_t i = 0; i < fit->replay_count; i++) {
        const char *subject = subtower_store_subject(store, i);
        ASSERT_STRING(subtower_replay_subject(fit->replays[i]), subject);
        SubtowerProtocol *protocol = subtower_protocol_load(store, subject, NULL);
        SubtowerReplay *replay = subtower_replay_new(model, protocol, SUBTOWER_DEFAULT_SEED, NULL);
        subtower_protocol_free(protocol);
        REQUIRE(replay);
        assert_same_predictions(replay, fit->replays[i]);
        subtower_replay_free(replay);
    }
    CU_ASSERT_PTR_NULL(subtower_store_subject(store, 2));
    subtower_model_free(model);
    subtower_fits_free(fits);
    subtower_store_free(store);
}

TEST(a_fits_score_is_that_of_its_rows) {
    SubtowerStore *store = fitted_store();
    SubtowerFits *fits = subtower_fits_load(store, NULL);
    subtower_store_free(store);
    const SubtowerFit *fit = subtower_fits_get(fits, 0);
    ASSERT_STRING(fit->label, "ruiz-newell");
    CU_ASSERT(fit->simulated && !fit->stale && !fit->baseline && !fit->score->why);

    char score[64];
    snprintf(score, sizeof score, "%zu %zu %.6f", fit->score->moves, fit->score->n, fit->score->r);
    ASSERT_STRING(score,
                  test_shell("LC_ALL=C awk -F, '$1 == \"ruiz-newell\" { moves++; if ($7) {"
                             " n++; x += $8; y += $10; xx += $8^2; yy += $10^2;"
                             " xy += $8 * $10 } } END { printf \"%%d %%d %%.6f\", moves, n,"
                             " (n*xy - x*y) / sqrt((n*xx - x^2) * (n*yy - y^2)) }' moves.csv")
                      .out);

    const SubtowerFit *baseline = subtower_fits_get(fits, 1);
    CU_ASSERT(baseline->baseline && isnan(baseline->score->r) && baseline->score->why);
    CU_ASSERT_PTR_NULL(subtower_fits_get(fits, 2));
    subtower_fits_free(fits);
}

TEST(a_wrong_file_or_subject_is_named) {
    SubtowerError error;
    test_write_file("notes.db", "This is no database, whatever its name may say.\n");
    CU_ASSERT_PTR_NULL(subtower_store_open("notes.db", &error));
    ASSERT_CONTAINS(error.message, "notes.db: ");
    SubtowerStore *store = fitted_store();
    CU_ASSERT_PTR_NULL(subtower_protocol_load(store, "nobody", &error));
    ASSERT_CONTAINS(error.message, "no subject 'nobody'");
    subtower_store_free(store);
}

TEST(every_column_of_a_prediction_can_be_read_by_name) {
    SubtowerModel *model = subtower_model_open("random", NULL, 0, NULL);
    SubtowerTask *task = subtower_task_open("classic", NULL);
    SubtowerProtocol *protocol = subtower_protocol_new("p");
    REQUIRE(subtower_protocol_add_trial(protocol, task, "A", "C", NULL) &&
            subtower_protocol_add_move(protocol, "1AC", 900, NULL));
    SubtowerReplay *replay = subtower_replay_new(model, protocol, 1, NULL);
    REQUIRE(replay);
    ASSERT_STRING(subtower_column_name(0), "subject");
    CU_ASSERT_PTR_NULL(subtower_column_name(1000));
    ASSERT_NEAR(subtower_replay_number(replay, 0, "probability"), 0.5, 0);
    ASSERT_STRING(subtower_replay_text(replay, 0, "probabilities"), "{\"1AB\":0.5,\"1AC\":0.5}");
    CU_ASSERT(isnan(subtower_replay_number(replay, 0, "depth")) &&
              isnan(subtower_replay_number(replay, 0, "unknown")) &&
              isnan(subtower_replay_number(replay, 1, "probability")));
    subtower_replay_free(replay);
    subtower_protocol_free(protocol);
    subtower_task_free(task);
    subtower_model_free(model);
}
