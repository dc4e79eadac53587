/* `subtower report` on small made-up studies. .ci/checks/report.sh has what needs other tools. */
#include "tests/support/test.h"

#include <stdio.h>
#include <string.h>

/* Three disks solved optimally, and then with a slip on the first move. */
static const char *const trials[] = {"1AC 2AB 1CB 3AC 1BA 2BC 1AC",
                                     "1AB 1BC 2AB 1CB 3AC 1BA 2BC 1AC"};

static void write_study(const char *path, int subjects, bool timed) {
    FILE *file = fopen(path, "w");
    REQUIRE(file);
    fputs("subject,trial,move,start,goal,disk,from,to,time_ms\n", file);
    for (int subject = 1; subject <= subjects; subject++) {
        for (int trial = 0; trial < 2; trial++) {
            for (int move = 0; move < 7 + trial; move++) {
                const char *text = trials[trial] + 4 * move;
                fprintf(file, "p%d,%d,%d,AAA,CCC,%c,%c,%c,", subject, trial + 1, move + 1, text[0],
                        text[1], text[2]);
                if (timed) {
                    fprintf(file, "%d", 900 + 4000 / (move + 1) + 130 * (move * subject % 5));
                }
                fputc('\n', file);
            }
        }
    }
    fclose(file);
}

static void fit_study(int subjects, bool timed, const char *import_options, const char *models) {
    write_study("study.csv", subjects, timed);
    Outcome outcome =
        test_shell("subtower import study.csv --db s.db %s && subtower fit --db s.db --model %s",
                   import_options, models);
    REQUIRE(outcome.status == 0);
}

static const char *report(const char *options) {
    Outcome outcome = test_shell("subtower report --db s.db --out out %s %s",
                                 strstr(options, "--resamples") ? "" : "--resamples 100", options);
    ASSERT_CONTAINS(outcome.err, "Wrote out/report.html");
    REQUIRE(outcome.status == 0);
    const char *markdown = test_read_file("out/report.md");
    ASSERT_STRING(test_shell("grep -wi -e nan -e inf -e null -e '\?\?' out/*.md").out, "");
    return markdown;
}

TEST(a_study_gets_every_file_and_the_same_bytes_again) {
    fit_study(3, true, "--simulated --citation 'Nobody (2001)'", "ruiz-newell,optimal");
    const char *markdown = report("--jobs 2");
    ASSERT_CONTAINS(markdown, "3 simulated subjects: 6 trials and 45 moves, all of them timed");
    ASSERT_CONTAINS(markdown, "solved 6 of 6 problems, 3 of them in the fewest possible moves");
    ASSERT_CONTAINS(markdown, "No subject, trial or move was excluded.");
    ASSERT_STRING(test_shell("cd out/figures && LC_ALL=C ls *.png | xargs").out,
                  "all-learning-curves.png checks-by-trial.png correspondence-by-model.png "
                  "cycles-beyond-first-move.png goal-depth.png learning-curves.png "
                  "learning-each.png learning-fits.png predicted-against-observed.png problems.png "
                  "state-graph.png time-against-cycles.png times-and-cycles.png\n");
    ASSERT_STRING(
        test_shell(
            "grep -L 'Simulated data' out/report.* out/supplement.* out/tables/* out/figures/*.svg")
            .out,
        "");
    ASSERT_CONTAINS(test_read_file("out/tables/correspondence.tex"), "Data: Nobody (2001).");
    ASSERT_STRING(test_shell("subtower report --db s.db --out again --resamples 100 --jobs 1 && "
                             "diff -r out again && echo same")
                      .out,
                  "same\n");
}

TEST(exclusions_are_counted_and_shown_both_ways) {
    fit_study(1, true, "", "optimal");
    const char *markdown = report("--exclude move=p1:2:1");
    ASSERT_CONTAINS(markdown, "move 1 of trial 2 of subject p1 (1 move)");
    /* R's prop.test(14, 15, correct = FALSE) */
    ASSERT_CONTAINS(markdown, "| optimal | 93.3 (100.0) [70.2, 98.8] |");
    ASSERT_CONTAINS(markdown, "*Without the excluded move.*");
}

TEST(excluding_everything_is_still_a_report) {
    fit_study(1, true, "", "ruiz-newell,optimal");
    ASSERT_CONTAINS(report("--exclude subject=p1"), "together, 15 of 15 moves");
}

TEST(missing_times_are_said_to_be_missing) {
    fit_study(1, false, "", "ruiz-newell");
    ASSERT_CONTAINS(report(""), "No move has a recorded time");
    ASSERT_INT(test_shell("test -e out/figures/time-against-cycles.pdf").status, 1);
}

TEST(no_resamples_leave_the_intervals_that_need_none) {
    fit_study(3, true, "", "ruiz-newell");
    const char *markdown = report("--resamples 0");
    ASSERT_CONTAINS(markdown, "those that need resampling were not made");
    ASSERT_STRING(test_shell("grep -c 'intervals from 0 boot' out/report.md").out, "0\n");
}

/* Three of three has a sign test's p of .25, however clear the difference. */
TEST(the_best_model_leads_and_its_verdict_follows_the_test) {
    fit_study(3, true, "", "move-pattern,genop,perceptual,random");
    const char *markdown = report("--name 'perceptual=Simon & co.'");
    ASSERT_CONTAINS(markdown, "\n\nThe Simon & co. model was traced");
    ASSERT_CONTAINS(markdown,
                    "neither reliably better nor worse, being ahead for 3 and behind for 0 of 3");
    ASSERT_CONTAINS(test_read_file("out/tables/correspondence.csv"), "Rules,perceptual,");
    ASSERT_CONTAINS(report("--model genop,perceptual"), "\n\nThe genop model was traced");
}

TEST(a_model_says_what_it_is_called_judged_by_and_trained_on) {
    fit_study(2, true, "", "optimal");
    test_write_file("mine.json",
                    "{\"manifest\": 1, \"name\": \"mine\", \"extends\": \"perceptual\", "
                    "\"display_name\": \"My own\", \"judged_by\": [\"times\"]}");
    REQUIRE(test_shell("subtower fit --db s.db --model mine.json && rm mine.json").status == 0);
    const char *markdown = report("");
    ASSERT_CONTAINS(markdown, "The My own model was traced through the 30 moves of 2 subjects on "
                              "the Tower of Hanoi. Its predicted times");
    ASSERT_STRING(test_shell("grep -c 'scores are.*in-sample' out/report.md").out, "0\n");

    write_study("more.csv", 3, true);
    REQUIRE(
        test_shell("subtower estimate --db s.db --model perceptual --free error-rate --save trained"
                   " && subtower import more.csv --db s.db --replace && subtower fit --db s.db "
                   "--model trained,optimal"
                   " && subtower remove --db s.db --fit mine")
            .status == 0);
    ASSERT_CONTAINS(
        report(""),
        "partly in-sample:** its parameters were estimated on 2 of these subjects. On the other 1");
    ASSERT_CONTAINS(test_read_file("out/report.md"),
                    "perceptual were estimated from the moves of 2 people");
}

/* Each subject solves `solved` of four problems. The rest stop after 11 moves, which is 1.5 times
 * the optimum, rounded up. `late` marks the last two trials, and `site` goes with the condition. */
static void write_experiment(const int *solved, int subjects) {
    FILE *file = fopen("study.csv", "w");
    REQUIRE(file);
    fputs("subject,trial,move,start,goal,disk,from,to,time_ms,condition,late,site\n", file);
    for (int row = 0; row < subjects * 4 * 11; row++) {
        int subject = row / 44, trial = row / 11 % 4, move = row % 11;
        bool solves = trial < solved[subject], helped = subject >= subjects / 2;
        if (!solves || move < 7) {
            const char *text = solves ? trials[0] + 4 * (size_t)move : move % 2 ? "1BA" : "1AB";
            fprintf(file, "p%d,%d,%d,AAA,CCC,%c,%c,%c,%d,%s,%s,%d\n", subject, trial + 1, move + 1,
                    text[0], text[1], text[2], 900 + 37 * (row % 23), helped ? "help" : "alone",
                    trial > 1 ? "yes" : "no", helped);
        }
    }
    fclose(file);
}

/* R: t.test(c(3, 4, 4, 3) / 4, c(0, 1, 1, 2) / 4); and, paired, the last two trials against the
 * first. */
TEST(results_are_split_and_tested_by_any_column) {
    write_experiment((int[]){0, 1, 1, 2, 3, 4, 4, 3}, 8);
    REQUIRE(
        test_shell("subtower import study.csv --db s.db && subtower fit --db s.db --model optimal")
            .status == 0);
    const char *markdown = report("");
    ASSERT_CONTAINS(markdown, "| 25.0 [0.0, 57.5] | 87.5 [64.5, 100.0] |");
    ASSERT_CONTAINS(markdown, "| *t*(5.4) = 5.00 | .003 |");
    ASSERT_CONTAINS(markdown, "Each level of condition occurs with only one value of site");
    ASSERT_CONTAINS(markdown, "All 14 unsolved trials on the Tower of Hanoi end at 1.5 times");
    ASSERT_CONTAINS(test_read_file("out/supplement.md"), "### By late");
    ASSERT_CONTAINS(report("--by LATE"), "| *t*(7) = −3.00 | .020 |");
    ASSERT_CONTAINS(report("--by condition --within late --exclude subject=p0"), "| 50.0 (66.7) [");

    test_write_file("d.json", "{\"design\": 1, \"move_limit\": {\"times_optimum\": 1.5}}");
    REQUIRE(
        test_shell(
            "subtower import --design d.json --db s.db && subtower fit --db s.db --model optimal")
            .status == 0);
    ASSERT_CONTAINS(report(""), "had a limit on moves in 32 trials");
    ASSERT_STRING(test_shell("grep -c Undeclared out/report.md").out, "0\n");
}

TEST(a_stale_fit_is_refused_or_stamped) {
    fit_study(1, true, "", "optimal");
    write_study("changed.csv", 2, false);
    REQUIRE(test_shell("subtower import changed.csv --db s.db --replace").status == 0);
    Outcome refusal = test_shell("subtower report --db s.db --out out");
    ASSERT_INT(refusal.status, 1);
    ASSERT_CONTAINS(refusal.err, "subtower fit --db s.db --model optimal");
    ASSERT_CONTAINS(report("--allow-stale"), "The database holds 2 subjects");
    ASSERT_STRING(test_shell("grep -L 'Out of date' out/tables/* out/figures/*.svg").out, "");
}

TEST(a_full_disk_leaves_the_previous_report) {
    fit_study(1, true, "", "optimal");
    report("");
    Outcome outcome = test_shell("cp -r out before && (trap '' XFSZ; ulimit -f 8; subtower report "
                                 "--db s.db --out out --title New)");
    ASSERT_INT(outcome.status, 1);
    ASSERT_CONTAINS(outcome.err, "File too large");
    ASSERT_INT(test_shell("diff -r before out").status, 0);
}

TEST(wrong_calls_say_what_is_wrong_and_write_nothing) {
    static const struct {
        const char *options, *message;
        int status;
    } cases[] = {
        {"--db none.db", "none.db", 1},
        {"--db unfitted.db", "no fit to report", 1},
        {"", "--db is required", 2},
        {"--db s.db --model nope", "it has 'optimal'", 2},
        {"--db s.db --example nobody", "no subject 'nobody'", 2},
        {"--db s.db --exclude slow", "time>60s", 2},
        {"--db s.db --sweep s.db", "no sweep", 1},
        {"--db s.db --by phase", "no column 'phase' to split by; there are: trial", 2},
        {"--db s.db --by size", "'size' does not vary", 2},
        {"--db s.db --name nope=X", "M=TEXT", 2},
        {"--db s.db --resamples 3", "from 100", 2},
    };
    fit_study(1, true, "", "optimal");
    REQUIRE(test_shell("subtower import study.csv --db unfitted.db").status == 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Outcome outcome = test_shell("subtower report --out out %s", cases[i].options);
        ASSERT_INT(outcome.status, cases[i].status);
        ASSERT_CONTAINS(outcome.err, cases[i].message);
    }
    ASSERT_INT(test_shell("test -e out || test -e none.db").status, 1);
}
