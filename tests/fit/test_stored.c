#include "analysis/fit/store.h"
#include "analysis/fit/study.h"
#include "analysis/replay/replay.h"
#include "tests/fit/fixtures.h"

static Fits load_fits(void) {
    Store *store = store_open("study.db", STORE_READ, NULL);
    Fits fits = {0};
    REQUIRE(store && fits_load(store, &fits, NULL));
    store_close(store);
    return fits;
}

static void run(const char *arguments) {
    ASSERT_INT(test_shell("subtower fit --db study.db %s", arguments).status, 0);
}

static void print_trial(const ReplayTrial *trial, Text *out) {
    text_addf(out, "%d %s %s %s %s %s %d %d %d\n", trial->number, trial->task, trial->condition,
              trial->start, trial->goal, trial->final_state, trial->solved,
              (int)trial->optimal_moves, trial->free_run.end);
    for (const ReplayMove *m = trial->moves; m < trial->moves + trial->move_count; m++) {
        text_addf(out, "%d %s %s %g %s %d %d %d %s %g %.17g %d %d %d %d %s %s %d %d %.17g %.17g\n",
                  m->number, m->state, m->observed, fabs(m->time_ms), m->utterance, m->legal_moves,
                  (int)m->distance_before, (int)m->distance_after, m->predicted, m->cycles,
                  m->predicted_ms, m->impasses, m->depth, m->chunks_learned, m->chunks_fired,
                  m->goal_stack, m->new_chunks, m->special, m->matched, m->credit, m->probability);
        text_addf(out, "%g %g %s %s\n", m->cost_ms, m->pace, m->probabilities, m->emitted);
    }
    for (size_t i = 0; i < trial->free_run.move_count; i++) {
        const FreeMove *move = &trial->free_run.moves[i];
        text_addf(out, "%s %s %g %d\n", move->move, move->state, move->cycles, move->special);
    }
}

TEST(a_stored_replay_comes_back_whole) {
    set_up_study();
    run("--model ruiz-newell --seed 18446744073709551615");
    Fits fits = load_fits();
    REQUIRE(fits.count == 1 && fits.items[0].subject_count == 2);
    CU_ASSERT(fits.items[0].seed == UINT64_MAX && fits.items[0].simulated && !fits.items[0].stale);

    Store *store = store_open("study.db", STORE_READ, NULL);
    Protocol protocol = {0};
    Predictor predictor;
    REQUIRE(store && store_load_subject(store, "p1", &protocol, NULL));
    REQUIRE(predictor_open(&predictor, "ruiz-newell", NULL));
    Replay *fresh =
        replay_protocol(&predictor, &protocol, &(ReplayOptions){UINT64_MAX, true, true}, NULL);
    const Replay *stored = fits.items[0].subjects[0].replay;
    REQUIRE(fresh && stored->trial_count == 2);
    Text expected = {0}, actual = {0};
    for (size_t i = 0; i < 2; i++) {
        print_trial(&fresh->trials[i], &expected);
        print_trial(&stored->trials[i], &actual);
    }
    ASSERT_STRING(actual.bytes, expected.bytes);
    text_free(&expected);
    text_free(&actual);
    replay_free(fresh);
    predictor_close(&predictor);
    protocol_free(&protocol);
    store_close(store);
    fits_free(&fits);
}

TEST(a_fit_replaces_only_the_one_with_the_same_settings) {
    set_up_study();
    run("--model random,coin.json");
    run("--model coin.json --set effort=5 --cycles 1989");
    run("--model coin.json --seed 3");
    Fits fits = load_fits();
    REQUIRE(fits.count == 3);
    ASSERT_STRING(fits.items[0].command, "subtower fit --db study.db --model coin.json --seed 3");
    ASSERT_STRING(fits.items[1].label, "coin (effort=5, 1989 cycles)");
    ASSERT_STRING(fits.items[1].command, "subtower fit --db study.db --model coin.json "
                                         "--set effort=5 --cycles 1989 --seed 1989");
    ASSERT_STRING(fits.items[1].parameters[1].value, "5");
    CU_ASSERT(fits.items[2].baseline);
    fits_free(&fits);
}

TEST(refitting_one_subject_keeps_the_others_unless_they_would_not_compare) {
    set_up_study();
    run("--model coin.json");
    run("--model coin.json --subject p2");
    Fits fits = load_fits();
    ASSERT_INT(fits.items[0].subject_count, 2);
    fits_free(&fits);

    Outcome outcome = test_shell("echo '# edited' >> coin.soar && "
                                 "subtower fit --db study.db --model coin.json --subject p2");
    ASSERT_CONTAINS(outcome.err, "its other subjects were dropped");
    fits = load_fits();
    ASSERT_INT(fits.items[0].subject_count, 1);
    ASSERT_CONTAINS(fits.items[0].command, "--seed 1989 --subject p2");
    fits_free(&fits);
}

TEST(a_fit_goes_stale_when_its_protocol_changes) {
    set_up_study();
    run("--model random");
    test_write_file("more.csv", "subject,trial,move,start,goal,disk,from,to,time_ms,simulated\n"
                                "p2,2,1,AAA,CCC,1,A,C,900,true\n");
    ASSERT_INT(test_shell("subtower import more.csv --db study.db").status, 0);
    Fits fits = load_fits();
    CU_ASSERT(fits.items[0].stale);
    CU_ASSERT(!fits.items[0].subjects[0].stale && fits.items[0].subjects[1].stale);
    fits_free(&fits);
}

TEST(a_failed_fit_stores_the_finished_models_and_leaves_earlier_output_alone) {
    set_up_study();
    test_write_file("moves.csv", "earlier");
    Outcome outcome = test_shell(
        "subtower fit --db study.db --model random,coin.json --set mood=broken --moves moves.csv");
    ASSERT_INT(outcome.status, 1);
    ASSERT_CONTAINS(outcome.err, "subject p1, trial 1");
    ASSERT_STRING(test_read_file("moves.csv"), "earlier");
    Fits fits = load_fits();
    CU_ASSERT(fits.count == 1 && fits.items[0].baseline);
    fits_free(&fits);
}

TEST(a_stopped_fit_goes_on_from_the_models_that_it_stored) {
    const char *fit =
        "subtower fit --db study.db --model adaptive,coin.json --json --moves m.csv %s";
    set_up_study();
    const char *afresh = test_shell(fit, "--no-store").out, *moves = test_read_file("m.csv");
    ASSERT_CONTAINS(test_shell("subtower list --db study.db").out, "Fits: none");
    ASSERT_INT(test_shell(fit, "--set mood=broken").status, 1);
    Outcome resumed = test_shell(fit, "");
    ASSERT_CONTAINS(resumed.err, "adaptive was stored by a fit that stopped");
    ASSERT_STRING(resumed.out, afresh);
    ASSERT_STRING(test_read_file("m.csv"), moves);
    ASSERT_STRING(test_shell(fit, "").err, "");
    ASSERT_INT(test_shell(fit, "--set mood=broken").status, 1);
    ASSERT_STRING(test_shell(fit, "--seed 2").err, "");
}

TEST(the_store_keeps_a_models_files_and_gives_them_back) {
    set_up_study();
    test_shell("mkdir m; sed 's,coin.soar,../coin.soar,' coin.json > m/a.json; cp coin.soar kept");
    run("--model m/a.json --set effort=5");
    Outcome outcome =
        test_shell("rm -r m coin.soar; subtower model copy 'coin (effort=5)' out --db study.db"
                   " && cmp kept out/coin.soar && subtower model show out/model/a.json");
    ASSERT_INT(outcome.status, 0);
    Fits fits = load_fits();
    Store *store = store_open("study.db", STORE_READ, NULL);
    Predictor predictor;
    REQUIRE(store && fits.count == 1 && fit_open_predictor(store, fits.items, &predictor, NULL));
    Text hash = {0};
    predictor_print_rules_hash(&predictor, &hash);
    ASSERT_STRING(hash.bytes, fits.items[0].rules_sha256);
    ASSERT_NEAR(predictor.settings.values[1], 5, 0);
    text_free(&hash);
    predictor_close(&predictor);
    store_close(store);
    fits_free(&fits);
}

TEST(fits_are_removed_by_label_by_model_or_all) {
    const char *remove = "subtower remove --db study.db %s";
    set_up_study();
    run("--model coin.json,random,look-up,optimal");
    run("--model coin.json --set effort=1");
    run("--model coin.json --set effort=2");
    ASSERT_CONTAINS(test_shell(remove, "--fit all --dry-run").out, "would remove 6 fits");
    ASSERT_CONTAINS(test_shell(remove, "--fit coin --fit none").err, "no fit of 'none'");
    ASSERT_INT(test_shell(remove, "--fit coin --subject p1").status, 2);
    ASSERT_STRING(test_shell(remove, "--fit coin").out, "Removed 1 fit.\n");
    ASSERT_STRING(test_shell(remove, "--model coin").out, "Removed 2 fits.\n");
    ASSERT_CONTAINS(test_shell(remove, "--subject p2").out,
                    "1 cross-validated baseline had learned");
    ASSERT_STRING(test_shell(remove, "--fit all").out, "Removed 2 fits.\n");
    ASSERT_CONTAINS(test_shell("subtower check --db study.db").out, "ok: 1 subject, 2 trials");
}

static bool count_moves(const Predictor *predictor, const Protocol *protocol, uint64_t seed,
                        Arena *arena, Estimate *estimate, Error *error) {
    (void)predictor, (void)seed, (void)error;
    const ProfilePoint profile[] = {{0, -9}, {1, -7.5}};
    EstimatedParameter parameter = {"moves", (double)protocol_move_count(protocol),      NAN,
                                    99,      arena_copy(arena, profile, sizeof profile), 2};
    *estimate = (Estimate){protocol->trials.count < 2 ? "one trial" : NULL,
                           arena_copy(arena, &parameter, sizeof parameter),
                           1,
                           15,
                           -7.5,
                           17,
                           18,
                           0.02};
    return true;
}

TEST(estimates_are_stored_with_their_subjects) {
    set_up_study();
    Store *store = store_open("study.db", STORE_WRITE, NULL);
    Lineup lineup = {0};
    SubjectList subjects = {0};
    Scoreboard board = {0};
    REQUIRE(store && lineup_add(&lineup, "random", NULL));
    REQUIRE(study_choose_subjects(store, NULL, 0, &subjects, NULL));
    REQUIRE(study_fit(store, &(StudyRequest){&lineup, &subjects, .estimator = count_moves}, &board,
                      NULL));
    scoreboard_free(&board);
    subject_list_free(&subjects);
    lineup_free(&lineup);
    store_close(store);

    Fits fits = load_fits();
    const Estimate *estimate = fits.items[0].subjects[0].estimate;
    REQUIRE(estimate && estimate->parameter_count == 1 &&
            estimate->parameters[0].profile_count == 2);
    ASSERT_NEAR(estimate->parameters[0].value, 15, 0);
    CU_ASSERT(isnan(estimate->parameters[0].low));
    ASSERT_NEAR(estimate->parameters[0].profile[1].log_likelihood, -7.5, 0);
    ASSERT_NEAR(estimate->bic, 18, 0);
    ASSERT_STRING(fits.items[0].subjects[1].estimate->why, "one trial");
    ASSERT_CONTAINS(fits.items[0].command, "--estimate");
    fits_free(&fits);
}
