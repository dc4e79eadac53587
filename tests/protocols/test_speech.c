/* Each utterance is a segment with its time and its codes, before the move that it led to. */
#include "tests/protocols/importing.h"

/* In each trial the moves come at 5, 8 and 10 s. */
#define MOVES(trial, first, second, third)                                                         \
    "p01," trial ",A,B," first "\np01," trial ",A,C," second "\np01," trial ",B,C," third "\n"
#define INTERVALS "subject,trial,from,to,rt_s\n" MOVES("1", "5", "3", "2") MOVES("2", "5", "3", "2")

/* Imports m.csv and a file of speech, and gives each row's trial, move, words and codes. */
static const char *aligned(const char *name, const char *speech, const char *flags) {
    test_write_file(name, speech);
    Outcome together = test_shell("rm -f a.db b.db; subtower import m.csv %s --db a.db --disks 2 "
                                  "%s >&2 && subtower export --db a.db > a.csv",
                                  name, flags);
    if (together.status != 0) {
        return together.err;
    }
    Outcome later = test_shell(
        "subtower import m.csv --db b.db --disks 2 && subtower import %s --db b.db %s && "
        "subtower import %s --db b.db %s && subtower check --db b.db && subtower export --db b.db "
        "| cmp - a.csv && "
        "subtower import a.csv --db b.db",
        name, flags, name, flags);
    ASSERT_CONTAINS(later.out, "Added 0 trials; 2 were already stored");
    return test_shell("tail -n +2 a.csv | awk -F, '{ printf \"%%s \", $3 ? $2 \".\" $3 : $10 ($11 "
                      "~ /[A-Z]/ ? \"=\" $11 : \"\") }'")
        .out;
}

TEST(two_utterances_before_one_move_stay_two) {
    ASSERT_CONTAINS(
        IMPORT(test_read_file(SOURCE_ROOT "/tests/protocols/labs/aloud.txt"), ).tidy,
        ",utterance,code,said_ms\np01,1,,AAA,CCC,,,,,the big one has to go over there,GOAL,3000\n"
        "p01,1,,AAA,CCC,,,,,so the top two are like a little tower,NOTICE,\n"
        "p01,1,1,AAA,CCC,1,A,C,9000,,,\np01,1,2,AAA,CCC,2,A,B,3000,,,\n");
    ASSERT_CONTAINS(IMPORT("disks: 2\n@code: X\nfirst\n@code: Y\n@code: Z\nsecond\n1 A B\n", ).tidy,
                    "first,X\nin,1,,AA,CC,,,,,second,Y;Z\n");
}

TEST(a_table_of_segments_is_aligned_by_time) {
    test_write_file("m.csv", INTERVALS);
    ASSERT_STRING(aligned("s.csv",
                          "subject,trial,start_s,end_s,text,code\np01,1,4.9,6,b,Y\np01,1,1,2,a,X;"
                          "Y\np01,2,8,9,c,\np01,2,11,12,d,\n",
                          ""),
                  "a=X;Y b=Y 1.1 1.2 1.3 2.1 2.2 c 2.3 d ");
    ASSERT_CONTAINS(test_read_file("a.csv"),
                    "p01,1,,AA,CC,,,,,b,Y,4900,6000\np01,1,1,AA,CC,1,A,B,5000,");
    ASSERT_STRING(aligned("s.csv", "subject,trial,move,utterance\np01,2,2,a\n", ""),
                  "1.1 1.2 1.3 2.1 a 2.2 2.3 ");
    ASSERT_CONTAINS(aligned("s.csv", "subject,trial,onset_s,utterance\np01,3,1,a\n", ""),
                    "s.csv:2: subject 'p01' has no trial 3");
    ASSERT_CONTAINS(aligned("s.csv", "subject,trial,onset_s,utterance\np02,1,1,a\n", ""),
                    "no moves of a subject 'p02'");
}

TEST(subtitles_find_their_trial_by_name_by_cue_or_by_clock) {
    test_write_file("m.csv", INTERVALS);
    const char *srt = "1\n00:01:01,000 --> 00:01:02,500\n<i>a</i> [GOAL]\n\n2\n00:01:06,000 --> "
                      "00:01:07,000\nb\nc\n";
    ASSERT_CONTAINS(aligned("p01.srt", srt, ""), "add a column of trials");
    ASSERT_CONTAINS(aligned("p01_trial2.srt", srt, ""), "--speech-offset");
    ASSERT_STRING(aligned("p01_trial2.srt", srt, "--speech-offset 1:00"),
                  "1.1 1.2 1.3 a=GOAL 2.1 b c 2.2 2.3 ");
    ASSERT_STRING(aligned("p01.vtt",
                          "WEBVTT\n\nNOTE made up\nfor a test\n\n00:10.000 --> 00:11.000\n[Trial "
                          "1]\n\nid\n00:16.000 --> 00:17.000 align:start\n"
                          "<v Ann>a &amp; b\n@code: X\n\n00:40.000 --> 00:41.000\nTrial "
                          "2\n\n00:41.000 --> 00:42.000\nc\n",
                          ""),
                  "1.1 Ann: a & b=X 1.2 1.3 c 2.1 2.2 2.3 ");
    test_write_file("m.csv",
                    "subject,trial,from,to,time\n" MOVES("1", "10:00:05", "10:00:08", "10:00:10")
                        MOVES("2", "10:01:05", "10:01:08", "10:01:10"));
    ASSERT_STRING(aligned("p01.srt", srt, "--speech-offset=-10:00:00"),
                  "1.1 1.2 1.3 a=GOAL 2.1 b c 2.2 2.3 ");
}

TEST(speech_is_not_placed_by_times_that_are_unknown) {
    test_write_file("m.csv",
                    "subject,trial,from,to,rt_s\n" MOVES("1", "5", "", "2") MOVES("2", "", "", ""));
    ASSERT_STRING(aligned("s.csv", "subject,trial,onset_s,utterance\np01,1,1,a\np01,1,6,b\n", ""),
                  "a 1.1 1.2 1.3 b 2.1 2.2 2.3 ");
    ASSERT_CONTAINS(aligned("s.csv", "subject,trial,onset_s,utterance\np01,2,1,a\n", ""),
                    "no times to align");
}

TEST(stored_speech_is_replaced_only_on_request) {
    test_write_file("m.csv", INTERVALS);
    aligned("s.csv", "subject,trial,onset_s,utterance,code\np01,1,1,a,X\n", "");
    test_write_file("s.csv", "subject,trial,onset_s,utterance,code\np01,1,1,a,Y\n");
    ASSERT_CONTAINS(test_shell("subtower import s.csv --db a.db").err, "--replace");
    ASSERT_CONTAINS(
        test_shell(
            "subtower import s.csv --db a.db --replace && subtower show --db a.db --subject p01")
            .out,
        "at 1.0 s  \"a\"  [Y]\n    1  1AB");
}
