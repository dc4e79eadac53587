/* `subtower report` on small made-up studies. .ci/checks/report.sh has what needs other tools. */
#include "tests/support/test.h"

#include <stdio.h>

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
    Outcome outcome = test_shell("subtower report --db s.db --out out --resamples 100 %s", options);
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
