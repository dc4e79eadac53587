/* Ordinary files that invite a wrong reading get the right one, or a refusal whose advice works. */
#include "tests/protocols/importing.h"

#define ONE_DISK .start = "A", .goal = "C"

TEST(a_problems_name_is_not_its_place) {
    const char *const TWO = "A>C 1AB / A>C 1AC";
    ASSERT_MOVES("problem,from,to\n12,A,B\n7,A,C\n", TWO, ONE_DISK);
    ASSERT_MOVES("trial,from,to\nTOL_12,A,B\nTOL_7,A,C\n", TWO, ONE_DISK);
    ASSERT_MOVES("trial,from,to\nT7,A,C\nT2,A,B\n", TWO, ONE_DISK);
    ASSERT_MOVES("trial,problem,from,to\n2,7,A,C\n1,12,A,B\n", TWO, ONE_DISK);
    ASSERT_MOVES("item,from,to\nx,A,B\ny,A,C\nx,A,C\n", "A>C 1AB / A>C 1AC / A>C 1AC", ONE_DISK);
}

TEST(a_slip_among_trial_numbers_is_no_name) {
    ASSERT_REFUSES("trial,from,to\nNaN,A,B\n1,B,C\n", "in.csv:2: the trial is 'NaN'", ONE_DISK);
    ASSERT_REFUSES("problem,from,to\n1,A,B\nNA,B,C\n", "in.csv:3: the trial is 'NA'", ONE_DISK);
}

TEST(sessions_are_not_one_trial) {
    ASSERT_MOVES("session,trial,from,to\n2,1,A,C\n1,1,A,B\n", "A>C 1AB / A>C 1AC", ONE_DISK);
    ASSERT_MOVES("Block,trial,move,from,to\npre,1,1,A,B\npost,1,1,A,C\n", "A>C 1AB / A>C 1AC",
                 ONE_DISK);
    ASSERT_MOVES("day,block,trial,from,to\n1,1,1,A,B\n1,1,2,A,C\n1,2,1,A,C\n2,1,1,A,B\n",
                 "A>C 1AB / A>C 1AC / A>C 1AC / A>C 1AB", ONE_DISK);
    ASSERT_MOVES("day,block,trial,from,to\n1,1,1,A,B\n1,2,1,A,C\n2,1,1,A,B\n",
                 "A>C 1AB / A>C 1AC / A>C 1AB", ONE_DISK);
    const char *unmarked = "trial,from,to\n1,A,B\n2,A,C\n1,A,C\n";
    ASSERT_REFUSES(unmarked, "--map 'trial=trial+'", ONE_DISK);
    ASSERT_MOVES(unmarked, "A>C 1AB / A>C 1AC / A>C 1AC", ONE_DISK, MAP("trial=trial+"));
}

TEST(undo_and_restart_put_the_board_back) {
    ASSERT_MOVES(
        "move,action,rt_ms\n1,1AB,500\n2,2AC,600\n1,undo,700\n0,undo,100\n1,redo,200\n2,1BC,300\n",
        "AA>CC 1AB:500 2AC:600 2CA:700 1BA:100 1AB:200 1BC:300", .disks = 2);
    ASSERT_MOVES("event,from,to\nmove,A,B\nundo,A,B\nmove,A,C\n", "A>C 1AB 1BA 1AC", ONE_DISK);
    ASSERT_MOVES(
        "trial,move,from,to,reset,elapsed_s\n1,1,A,B,0,2\n1,,,,1,3\n1,1,A,C,0,1\n2,1,A,C,0,.5\n",
        "A>C 1AB:2000 / A>C 1AC:1000 / A>C 1AC:500", ONE_DISK);
    ASSERT_MOVES("event,from,to\nmove,A,B\nundo,,\nmove,A,B\n", "A>C 1AB / A>C 1AB", ONE_DISK,
                 .task = "cyclic");
    ASSERT_MOVES("disks: 2\n1 A B\n[undo]\n1 A C\nrestart\n1 A B\n",
                 "AA>CC 1AB 1BA 1AC / AA>CC 1AB", );
    const char *stray = "from,to,remark\nA,B,\n,,Undo\nA,C,\n";
    ASSERT_REFUSES(stray, "--map 'event=remark'", ONE_DISK);
    ASSERT_MOVES(stray, "A>C 1AB 1BA 1AC", ONE_DISK, MAP("event=remark"));
}

TEST(a_time_out_is_no_put_back) {
    ASSERT_CONTAINS(IMPORT("event,from,to,rt_ms\nmove,A,B,500\ntimeout,B,B,9000\n", ONE_DISK).tidy,
                    "in,1,,A,C,,,,9000,timeout\n");
}

TEST(practice_is_left_out_unless_it_is_asked_for) {
    static const char *const FILES[] = {
        "phase,trial,from,to\npractice,1,A,B\ntest,1,A,C\n",
        "subject,is_practice,trial,move,from,to\np,TRUE,1,1,A,B\n,FALSE,1,1,A,C\n",
        "trial,from,to\nPractice 1,A,B\n1,A,C\n",
        "trial,block,step,state\n1,practice,0,A||\n1,practice,1,|A|\n1,main,0,A||\n1,main,1,||A\n",
        "trial: practice\n1 A B\ntrial 1\n1 A C\n",
        "@phase: practice\ntrial 1\n1 A B\n@phase: test\ntrial 1\n1 A C\n",
    };
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        ASSERT_NOTES(FILES[i], "--keep-practice", ONE_DISK, .task = "classic");
        ASSERT_MOVES(FILES[i], "A>C 1AC", ONE_DISK, .task = "classic");
        ASSERT_MOVES(FILES[i], "A>C 1AB / A>C 1AC", ONE_DISK, .task = "classic",
                     .keep_practice = true);
        char *exported =
            alloc_string(IMPORT(FILES[i], ONE_DISK, .task = "classic", .keep_practice = true).tidy);
        ASSERT_MOVES(exported, "A>C 1AB / A>C 1AC", );
        free(exported);
    }
    const char *condition = "condition,trial,from,to\npractice,1,A,B\nrest,2,A,C\n";
    ASSERT_NOTES(condition, "--map 'practice=condition' leaves them out", ONE_DISK);
    ASSERT_MOVES(condition, "A>C 1AC", ONE_DISK, MAP("practice=condition"));
}

#define TIMED(name, a, b, c) "from;to;" name "\nA;B;" a "\nB;A;" b "\nA;C;" c "\n"

TEST(a_clock_may_be_written_in_any_usual_way) {
    static const char *const FILES[] = {
        TIMED("time", "23:59:58", "00:00:01", "00:00:05"),
        TIMED("time", "11:59:58 PM", "12:00:01 AM", "12:00:05 am"),
        TIMED("time", "11:59:58 AM", "12:00:01 PM", "12:00:05 PM"),
        TIMED("time", "12/31/2023 11:59:58 PM", "1/1/2024 12:00:01 AM", "1/1/2024 12:00:05 AM"),
        TIMED("time", "04.03.2024 10:00:00", "04.03.2024 10:00:03", "04.03.2024 10:00:07"),
        TIMED("time", "2024-03-31T01:59:58+01:00", "2024-03-31T03:00:01+02:00",
              "2024-03-31T01:00:05Z"),
        TIMED("time", "Mon Mar 04 2024 10:00:00 GMT+0100 (CET)",
              "Mon Mar 04 2024 10:00:03 GMT+0100 (CET)", "Mon Mar 04 2024 10:00:07 GMT+0100 (CET)"),
        TIMED("time_ms", "1709546400000", "1709546403000", "1709546407000"),
    };
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        ASSERT_MOVES(FILES[i], "A>C 1AB 1BA:3000 1AC:4000", ONE_DISK);
    }
    ASSERT_MOVES(TIMED("time", "10:00:30", "10:00:03", "10:00:07"), "A>C 1AB 1BA 1AC:4000",
                 ONE_DISK);
}

TEST(a_stopwatch_is_not_taken_for_intervals) {
    const char *watch = TIMED("time", "0:05", "0:08", "0:12");
    ASSERT_REFUSES(watch, "--times cumulative", ONE_DISK);
    ASSERT_MOVES(watch, "A>C 1AB:5000 1BA:3000 1AC:4000", ONE_DISK, .times = "cumulative");
    ASSERT_MOVES(watch, "A>C 1AB:5000 1BA:8000 1AC:12000", ONE_DISK, .times = "interval");
    ASSERT_NOTES(TIMED("time_s", "5", "8", "12"), "--times cumulative", ONE_DISK);
    ASSERT_REFUSES("from,to,rt_s\nA,B,1\nB,A,2\nA,B,4\nB,A,5\nA,B,7\nB,A,8\nA,B,9\n", "keep rising",
                   ONE_DISK);
}

static const char *subjects_after(const char *setup, const char *arguments) {
    Outcome outcome = test_shell("rm -rf s.db d; put() { mkdir -p $(dirname d/$1); printf "
                                 "'trial,from,to\\n1,A,%%s\\n' $2 > d/$1; }; %s;"
                                 "subtower import %s --disks 1 --db s.db > /dev/null && subtower "
                                 "export --db s.db | tail -n +2 | cut -d, -f1,2,8 | xargs",
                                 setup, arguments);
    return outcome.status == 0 ? outcome.out : outcome.err;
}

TEST(a_path_may_name_the_person_and_the_session) {
    ASSERT_STRING(subjects_after("put ann/moves.csv B; put bob/moves.csv C", "d"),
                  "ann,1,B bob,1,C\n");
    ASSERT_STRING(subjects_after("put p1/log.csv B; put p2/log.csv C", "d/*/log.csv"),
                  "p1,1,B p2,1,C\n");
    ASSERT_STRING(subjects_after("put p1/session10.csv C; put p1/session2.csv B", "d"),
                  "p1,1,B p1,2,C\n");
    ASSERT_STRING(subjects_after("put day1/ann.csv B; put day2/ann.csv C", "d"),
                  "ann,1,B ann,2,C\n");
    ASSERT_STRING(
        subjects_after(
            "put sub-7/beh/sub-7_run-1_events.tsv B; put sub-7/beh/sub-7_run-2_events.tsv C", "d"),
        "7,1,B 7,2,C\n");
    ASSERT_STRING(subjects_after("put site1/ann.csv B; put site1/bob.csv C", "d"),
                  "ann,1,B bob,1,C\n");
    const char *namesakes = "put ann/exp3.csv B; put bob/exp3.csv B";
    ASSERT_CONTAINS(subjects_after(namesakes, "d"), "--subject-from folder");
    ASSERT_STRING(subjects_after(namesakes, "d --subject-from folder"), "ann,1,B bob,1,B\n");
    ASSERT_STRING(subjects_after(namesakes, "d --subject-from file"), "exp3,1,B\n");
}

TEST(names_that_may_be_one_persons_are_pointed_out) {
    ASSERT_NOTES("subject,from,to\nP01,A,B\np1,A,C\n", "'P01' and 'p1' were kept as two", ONE_DISK);
    test_write_file("a.csv", CLEAN);
    test_write_file("b.csv", HEADER "\n7.0,2,1,A,C,1,A,C,\n");
    ASSERT_CONTAINS(
        test_shell("subtower import a.csv --db s.db && subtower import b.csv --db s.db").err,
        "'007' and '7.0'");
}

TEST(a_study_that_comes_in_parts_is_told_of_its_other_pegs) {
    const char *study = SOURCE_ROOT "/tests/protocols/labs/pebl-study";
    ASSERT_CONTAINS(
        test_shell("subtower import '%s/1' --db s.db && subtower import '%s/3' --db s.db", study,
                   study)
            .err,
        "stored trials have the task london:capacities=5-5-5");
}

TEST(what_is_near_a_heading_or_a_move_is_never_speech) {
    static const char *const NEAR[] = {
        "Trial 2 (2 disks)", "Trail 2",      "Trial two",       "Problem 3 - hard",
        "Next trial",        "T2",           "Participant p02", "Round 2",
        "3 disks",           "Practice",     "TRIAL #2",        "Move disk 2 from A to C",
        "2 from A to C",     "moves 2 to C", "then 2 A C",      "(2AC)",
        "A C again",         "- 2 A C",      "left to right",   "[0:05] Trial 2 begins"};
    for (size_t i = 0; i < COUNT_OF(NEAR); i++) {
        char *text = string_format("disks: 2\n1 A B\n%s\n", NEAR[i]);
        ASSERT_REFUSES(text, "in.csv:3:", );
        free(text);
        text = string_format("disks: 2\n1 A B\n\"%s\"\n", NEAR[i]);
        ASSERT_MOVES(text, "AA>CC 1AB", );
        free(text);
    }
    ASSERT_MOVES(
        "disks: 2\n## Trial 1\nMove 1: 1 A B\n--- Trial 2 ---\n# trial 3 was lost\n1 A C\n",
        "AA>CC 1AB / AA>CC 1AC", );
    ASSERT_MOVES("disks: 2\n1 A B\nTrial and error, I guess\nProblem is the big one\nA bit hard\nI "
                 "want the 2 on C first\nright\n2 A C\n",
                 "AA>CC 1AB 2AC", );
}

TEST(a_surveys_row_of_labels_is_not_data) {
    ASSERT_MOVES("trial,from,to,rt_ms\nWhich trial?,Taken from,Put on,How long\n1,A,C,500\n",
                 "A>C 1AC:500", ONE_DISK);
}

TEST(rules_may_be_saved_as_utf_16) {
    Outcome outcome = test_shell("subtower exec '" SOURCE_ROOT "/tests/protocols/labs/utf16.soar'");
    ASSERT_INT(outcome.status, 0);
    ASSERT_CONTAINS(outcome.out, "Hello there world");
}

TEST(a_word_about_the_whole_trial_is_no_event) {
    ASSERT_MOVES("type,from,to\nreset,A,B\nreset,B,C\n", "A>C 1AB 1BC", ONE_DISK);
    ASSERT_MOVES("trial,type,state\n1,initial,BA\n1,initial,BC\n", "AA>CC 1AB 2AC", .disks = 2);
}

TEST(a_table_of_moves_may_show_its_start_as_the_board_before_each) {
    ASSERT_MOVES("state_before,from,to\nBA,B,C\nCA,A,B\n", "BA>CC 1BC 2AB", .disks = 2);
}

TEST(the_date_of_a_session_is_not_the_time_of_its_moves) {
    const char *row = "2024-03-04 10:00:00\n";
    char *text =
        string_format("from,to,datetime\nA,B,%sB,A,%sA,B,%sB,A,%sA,C,%s", row, row, row, row, row);
    ASSERT_REFUSES(text, "--map time=", ONE_DISK);
    ASSERT_MOVES(text, "A>C 1AB 1BA 1AB 1BA 1AC", ONE_DISK, MAP("time="));
    free(text);
}
