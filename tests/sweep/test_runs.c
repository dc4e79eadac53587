#include "analysis/sweep/sweep.h"
#include "protocols/store/sql.h"
#include "tests/fit/fixtures.h"

#include <string.h>

/* 3 points, 2 subjects and 2 seeds. */
static const char SPEC[] = "{\"models\": [\"coin.json\", \"no-repeat\"], \"seeds\": 2,"
                           " \"parameters\": {\"effort\": [0, 2000]}}";

static const char UNTIL_PRECISE[] =
    "{\"models\": [\"random\", \"optimal\"],"
    " \"seeds\": {\"standard_error\": 0.06, \"of\": \"free_correspondence\", \"min\": 4}}";

static void set_up(const char *spec) {
    set_up_study();
    test_write_file("spec.json", spec);
}

static Outcome sweep(const char *arguments) {
    return test_shell("subtower sweep spec.json --db study.db %s", arguments);
}

/* The rows of a query, a line each. */
static const char *rows(const char *path, const char *sql, int columns) {
    Store *store = store_open(path, STORE_READ, NULL);
    REQUIRE(store);
    Text out = {0};
    Query query = sql_query(store, sql, SQL_NO_ARGS);
    while (query_next(&query)) {
        for (int i = 0; i < columns; i++) {
            text_addf(&out, "%s%c", query_text(&query, i), i + 1 < columns ? '|' : '\n');
        }
    }
    CU_ASSERT(query_finish(&query, NULL));
    test_write_file("rows", text_string(&out));
    text_free(&out);
    store_close(store);
    return test_read_file("rows");
}

static void assert_same_results(const char *path, const char *reference) {
    static const struct {
        const char *sql;
        int columns;
    } TABLES[] = {{"SELECT * FROM sweep_run", 14},
                  {"SELECT * FROM sweep_trial", 9},
                  {"SELECT * FROM sweep_shard", 3},
                  {"SELECT * FROM sweep_value", 5},
                  {"SELECT * FROM sweep_points", 16}};
    for (size_t i = 0; i < COUNT_OF(TABLES); i++) {
        ASSERT_STRING(rows(path, TABLES[i].sql, TABLES[i].columns),
                      rows(reference, TABLES[i].sql, TABLES[i].columns));
    }
}

TEST(a_sweep_crosses_points_subjects_and_seeds) {
    set_up(SPEC);
    Outcome outcome = sweep("--out a.db --jobs 1");
    ASSERT_INT(outcome.status, 0);
    ASSERT_CONTAINS(outcome.out, "3 points, 2 subjects, 12 runs (SIMULATED DATA)");
    ASSERT_STRING(rows("a.db", "SELECT count(DISTINCT seed) FROM sweep_run", 1), "6\n");
    /* no-repeat expects 13 of the 19 moves. For p2, 3000 ms misses by 4000, 100, 800 and 1500. */
    ASSERT_STRING(
        rows("a.db", "SELECT round(19 * correspondence, 9) FROM sweep_points WHERE baseline", 1),
        "13.0\n");
    ASSERT_STRING(
        rows("a.db", "SELECT round(rmsd_ms, 3) FROM sweep_cells WHERE point = 2 AND subject = 'p2'",
             1),
        "2173.707\n");
    ASSERT_STRING(sweep("--out b.db --jobs 4").out, outcome.out);
    assert_same_results("b.db", "a.db");
}

TEST(a_run_depends_on_its_identity_alone_and_fit_makes_it_again) {
    static const char RUN[] =
        "SELECT seed, free_moves FROM sweep_run JOIN sweep_point USING (point)"
        " WHERE settings = 'effort=2000' AND subject = 'p2' AND replicate = %d";
    set_up(SPEC);
    sweep("--out a.db");
    test_write_file("spec.json",
                    "{\"models\": \"coin.json\", \"seeds\": [2], \"subjects\": [\"p2\"],"
                    " \"parameters\": {\"effort\": [7, 8, 2000]}}");
    sweep("--out b.db");
    char second[sizeof RUN], first[sizeof RUN];
    snprintf(second, sizeof second, RUN, 2);
    snprintf(first, sizeof first, RUN, 1);
    const char *run = rows("a.db", second, 2);
    ASSERT_STRING(rows("b.db", first, 2), run);

    test_shell("subtower fit --db study.db --model coin.json --set effort=2000 --seed %.*s",
               (int)strcspn(run, "|"), run);
    ASSERT_STRING(
        rows("study.db", "SELECT expected, free_moves FROM trial_fits WHERE subject = 'p2'", 2),
        rows("b.db", "SELECT matched, free_moves FROM sweep_trial WHERE point = 3", 2));
}

static bool stop_after_three(void *context, uint64_t done, uint64_t total) {
    (void)context, (void)total;
    return done < 3;
}

static void assert_resumes(const char *spec) {
    set_up(spec);
    ASSERT_INT(sweep("--out whole.db").status, 0);
    SweepPlan plan;
    Store *results = store_open("pieces.db", STORE_CREATE, NULL);
    REQUIRE(results && sweep_plan_make("spec.json", "study.db", 1989, &plan, NULL));
    SweepOptions options = {{1, 1}, 1, &(Progress){stop_after_three, NULL}};
    SweepCounts counts;
    size_t made = 0, calls = 0;
    for (bool finished = false; !finished; made += counts.made, calls++) {
        Error error;
        options.threads = calls % 2 ? 3 : 1;
        finished = sweep_run(&plan, results, &options, &counts, &error);
        REQUIRE(finished || error.kind == ERROR_INTERRUPTED);
        ASSERT_INT(counts.found, made);
    }
    CU_ASSERT(calls > 1);
    store_close(results);
    sweep_plan_free(&plan);
    ASSERT_INT(made, strtol(rows("whole.db", "SELECT count(*) FROM sweep_run", 1), NULL, 10));
    assert_same_results("pieces.db", "whole.db");
    ASSERT_CONTAINS(sweep("--out pieces.db").err, "Runs made: 0.");
}

TEST(an_interrupted_sweep_loses_and_repeats_no_run) {
    assert_resumes(SPEC);
}

TEST(interruptions_do_not_move_the_stopping_point) {
    assert_resumes(UNTIL_PRECISE);
}

TEST(seeds_are_added_until_the_target_standard_error) {
    set_up(UNTIL_PRECISE);
    ASSERT_INT(sweep("--out a.db").status, 0);
    ASSERT_STRING(rows("a.db", "SELECT runs FROM sweep_cells WHERE point = 2", 1), "4\n4\n");
    ASSERT_STRING(rows("a.db", "SELECT max(runs) > 4 FROM sweep_cells WHERE point = 1", 1), "1\n");
    ASSERT_STRING(
        rows("a.db",
             "SELECT DISTINCT (avg(x * x) - avg(x) * avg(x)) / (count(*) - 1) <= 0.06 * 0.06"
             " FROM (SELECT *, free_correspondence AS x FROM sweep_run) GROUP BY point, subject",
             1),
        "1\n");
    test_write_file("spec.json",
                    "{\"models\": [\"coin.json\"], \"seeds\":"
                    " {\"standard_error\": 1e-6, \"of\": \"free_correspondence\", \"max\": 9}}");
    ASSERT_CONTAINS(sweep("--out b.db").err, "the seeds ran out");
}

TEST(a_failing_run_is_recorded_and_stops_no_other) {
    set_up("{\"models\": [\"coin.json\"], \"parameters\": {\"mood\": [\"broken\", \"willing\"]}}");
    Outcome outcome = sweep("--out a.db");
    ASSERT_INT(outcome.status, 1);
    ASSERT_CONTAINS(outcome.err, "2 of 4 runs failed");
    ASSERT_CONTAINS(outcome.out, "Left out for want of a subject: 1 point");
    ASSERT_STRING(rows("a.db", "SELECT point, error IS NULL FROM sweep_run", 2),
                  "1|0\n1|0\n2|1\n2|1\n");
}

TEST(results_of_anything_else_are_not_resumed) {
    set_up(SPEC);
    sweep("--out a.db --shard 1/2");
    ASSERT_CONTAINS(sweep("--out a.db --shard 2/2").err, "another part of the sweep");
    ASSERT_CONTAINS(sweep("--out a.db --shard 1/2 --seed 5").err, "another spec or seed");
    test_shell("echo '# edited' >> coin.soar");
    ASSERT_CONTAINS(sweep("--out a.db --shard 1/2").err, "other rules");
    ASSERT_CONTAINS(sweep("--out study.csv").err, "not a Subtower database");
    ASSERT_INT(sweep("--out b.db --shard 0/2").status, 2);
    ASSERT_INT(sweep("--out b.db --shard 3/2").status, 2);
}

TEST(merged_shards_equal_one_process_and_missing_ones_are_named) {
    set_up(UNTIL_PRECISE);
    const char *expected = sweep("--out whole.db").out;
    test_shell("for i in 1 2 3 4 5 6; do subtower sweep spec.json --db study.db --out $i.db "
               "--shard $i/6; done");
    Outcome outcome = test_shell("subtower merge 6.db 2.db --out merged.db");
    ASSERT_INT(outcome.status, 1);
    ASSERT_CONTAINS(outcome.err, "shards 1, 3-5 of 6 are missing");
    for (int repeat = 0; repeat < 2; repeat++) {
        outcome = test_shell("subtower merge 5.db 4.db 3.db 2.db 1.db merged.db --out merged.db");
        ASSERT_INT(outcome.status, 0);
        ASSERT_STRING(outcome.out, expected);
        assert_same_results("merged.db", "whole.db");
    }
}

TEST(shards_of_another_spec_or_other_data_are_refused) {
    set_up(SPEC);
    sweep("--out 1.db --shard 1/2");
    test_shell("sed s/5210/5211/ study.csv | subtower import - --db other.db && "
               "subtower sweep spec.json --db other.db --out data.db --shard 2/2");
    test_write_file("spec.json", "{\"models\": [\"random\"]}");
    sweep("--out spec.db --shard 2/2");
    ASSERT_CONTAINS(test_shell("subtower merge 1.db data.db --out m.db").err,
                    "data.db: this was made with other data");
    ASSERT_CONTAINS(test_shell("subtower merge 1.db spec.db --out m.db").err, "another spec");
    ASSERT_CONTAINS(test_shell("subtower merge 1.db study.db --out m.db").err, "holds no sweep");
    ASSERT_INT(test_shell("test -e m.db").status, 1);
    ASSERT_CONTAINS(test_shell("subtower merge 1.db --out spec.db").err, "another spec");
}

/* This sbatch runs each job at once, and notes its options. */
static const char MOCK_SBATCH[] = "#!/bin/sh\n"
                                  "echo \"$@\" >> submitted; cat > job; tasks=once\n"
                                  "case \"$*\" in *--array=1-3*) tasks='1 2 3';; esac\n"
                                  "for i in $tasks; do SLURM_ARRAY_TASK_ID=$i sh job >&2; done\n"
                                  "echo '42;cluster'\n";

TEST(the_slurm_script_submits_an_array_and_a_merge_that_waits_for_it) {
    set_up(SPEC);
    sweep("--out whole.db");
    test_write_file("sbatch", MOCK_SBATCH);
    ASSERT_INT(sweep("--out \"it's \\$a.db\" --slurm 3 > submit.sh").status, 0);
    ASSERT_INT(test_shell("chmod +x sbatch && PATH=\"$PWD:$PATH\" sh submit.sh --array=1-3%%2 -a "
                          "1-3 --array 1-3 -a1-3 --time=5")
                   .status,
               0);
    ASSERT_CONTAINS(test_read_file("it's $a.db.shards/submitted"),
                    "merge.log --time=5 --dependency=afterany:42\n");
    ASSERT_CONTAINS(sweep("--out many.db --slurm 1001").err, "MaxArraySize");
    assert_same_results("it's $a.db", "whole.db");
}

TEST(the_report_has_the_range_of_predictions_and_a_heat_map) {
    set_up(
        "{\"models\": [\"coin.json\"], \"parameters\": {\"effort\": [0, 2000], \"idle\": [1, 2]}}");
    sweep("--out a.db");
    ASSERT_INT(test_shell("subtower report --db a.db --out report").status, 0);
    ASSERT_CONTAINS(test_read_file("report/figures/sweep-range.svg"), "Simulated data");
    ASSERT_CONTAINS(test_read_file("report/figures/sweep-heat-map-coin.svg"), "effort");
    ASSERT_CONTAINS(test_read_file("report/tables/sweep-points.csv"), "effort=2000 idle=2");
}

TEST(a_sweep_goes_stale_and_loses_a_removed_subject_as_a_fit_does) {
    const char *report = "subtower report --db study.db --out r --resamples 100 %s";
    set_up(SPEC);
    test_shell("subtower fit --db study.db --model coin.json");
    sweep("--out apart.db");
    sweep("--out study.db");
    test_shell("subtower remove --db study.db --subject p1 --trial 2;"
               "subtower fit --db study.db --model coin.json");
    ASSERT_CONTAINS(test_shell("subtower check --db study.db").out,
                    "sweep is stale for 1 subject;");
    ASSERT_CONTAINS(test_shell(report, "").err, "the sweep is stale");
    Outcome again = sweep("--out study.db --json");
    ASSERT_CONTAINS(again.err, "Runs made: 8. Found in study.db already: 4.");
    ASSERT_STRING(again.out, sweep("--out fresh.db --json").out);

    test_shell("subtower remove --db study.db --subject p1");
    ASSERT_STRING(rows("study.db",
                       "SELECT subject FROM sweep_run UNION SELECT subject FROM sweep_trial"
                       " UNION SELECT subject FROM sweep_subject",
                       1),
                  "p2\n");
    ASSERT_CONTAINS(sweep("--out study.db").err, "Runs made: 0.");
    ASSERT_CONTAINS(test_shell("subtower check --db study.db --sweep apart.db").out, "is stale");
    ASSERT_CONTAINS(test_shell(report, "--sweep apart.db").err, "the sweep is stale");
    ASSERT_INT(test_shell(report, "--sweep apart.db --allow-stale").status, 0);
    ASSERT_INT(test_shell("subtower remove --db study.db --sweep").status, 0);
    ASSERT_STRING(rows("study.db", "SELECT count(*) FROM sweep_points", 1), "0\n");
}
