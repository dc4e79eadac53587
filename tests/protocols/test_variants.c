/* Files as people save or type them give the same protocol as a clean one, or a clear refusal. */
#include "tests/protocols/importing.h"

#include <string.h>

#define SHORT "subject,trial,start,goal,from,to"
#define WITH_TIMES(name, first, second, third)                                                     \
    "subject;trial;start;goal;from;to;" name "\n007;1;AA;CC;A;B;" first                            \
    "\n007;1;AA;CC;A;C;" second "\n007;1;AA;CC;B;C;" third "\n"
#define WITH_PEGS(start, goal, a, b, c)                                                            \
    SHORT ",time_ms\n007,1," start "," goal "," a "," b ",5210\n007,1," start "," goal "," a "," c \
          ",830\n007,1," start "," goal "," b "," c ",1200\n"

TEST(a_clean_file_is_read_without_a_word) {
    Imported imported = IMPORT(CLEAN, );
    ASSERT_STRING(imported.tidy, CLEAN);
    ASSERT_STRING(imported.findings, "");
}

TEST(line_ends_marks_and_separators_make_no_difference) {
    static const char *const SPELLINGS[][2] = {{",", "\r\n"}, {",", "\r"},    {";", "\n"},
                                               {"\t", "\n"},  {" , ", " \n"}, {",", ",,\n\n"},
                                               {"   ", "\n"}, {"|", "\n"}};
    static const char *const OPENINGS[] = {"", "\xEF\xBB\xBF",
                                           "Study 3, pilot\n\n# 2024; room 4\n"};
    for (size_t i = 0; i < COUNT_OF(SPELLINGS) * COUNT_OF(OPENINGS); i++) {
        const char *const *spelling = SPELLINGS[i % COUNT_OF(SPELLINGS)];
        Text text = {0};
        text_add(&text, OPENINGS[i / COUNT_OF(SPELLINGS)]);
        for (const char *at = CLEAN; *at; at++) {
            text_add(&text, *at == ','    ? spelling[0]
                            : *at == '\n' ? spelling[1]
                                          : (char[]){*at, 0});
        }
        ASSERT_READS(text.bytes, CLEAN, );
        text_free(&text);
    }
    ASSERT_READS("sep=;\n" WITH_TIMES("time_ms", "5210", "830", "1200"), CLEAN, );
}

TEST(utf_16_is_read_with_or_without_its_mark) {
    for (size_t variant = 0; variant < 4; variant++) {
        size_t big_endian = variant % 2;
        char wide[2 * sizeof CLEAN] = {0};
        memcpy(wide, big_endian ? "\xFE\xFF" : "\xFF\xFE", 3);
        for (size_t i = 0; i < strlen(CLEAN); i++) {
            wide[2 + 2 * i + big_endian] = CLEAN[i];
        }
        size_t skipped = variant < 2 ? 0 : 2;
        ASSERT_STRING(import_bytes(wide + skipped, sizeof wide - skipped, (ImportOptions){0}).tidy,
                      CLEAN);
    }
}

TEST(a_name_is_the_same_in_every_encoding) {
    ASSERT_READS(
        SHORT "\nZo\xEB,1,AA,CC,A,B\nZoe\u0308,1,AA,CC,A,C\nZo\u00EB,1,AA,CC,B,C\n",
        HEADER
        "\nZo\u00EB,1,1,AA,CC,1,A,B,\nZo\u00EB,1,2,AA,CC,2,A,C,\nZo\u00EB,1,3,AA,CC,1,B,C,\n", );
    const char *cyrillic = SHORT "\n\xC8\xE2\xE0\xED,1,A,C,A,C\n";
    ASSERT_REFUSES(cyrillic, "in.csv:2: the text is neither UTF-8 nor Windows-1252", );
    ASSERT_CONTAINS(IMPORT(cyrillic, .table.encoding = "CP1251").tidy,
                    "\u0418\u0432\u0430\u043D,1");
}

TEST(columns_may_have_other_names_and_any_order) {
    ASSERT_READS(
        "RT (ms),To Peg,From Peg,Disc,Goal State,START,Move #,Trial No.,Participant ID\n"
        "1200,c,b,1,cc,aa,3,1,007\n5210,b,a,1,cc,aa,1,1,007\n830,c,a,2.0,cc,aa,2.0,1.0,007\n",
        CLEAN, );
    ASSERT_READS("Code,Aufgabe,Zug,Dauer (s)\n007,T1,1AB,5.21\n007,T1,2 A->C,.83\n007,T1,BC,1.2\n",
                 CLEAN, .disks = 2, MAP("subject=Code,trial=Aufgabe,action=Zug,time=Dauer (s)"));
}

TEST(a_column_that_is_set_aside_is_still_kept) {
    const char *text = "subject,trial,move,disk,from,to,Dauer,Group\np,1,7,9,A,C,1.5,old\n";
    ASSERT_READS(text,
                 HEADER ",move_original,disk_original,condition\nx-p,11,1,A,C,1,A,C,1500,7,9,old\n",
                 .disks = 1, .prefix = "x-", .trial_offset = 10,
                 MAP("move=,disk=,time_s=Dauer,condition=group"));
    ASSERT_REFUSES(text, "--map disk= infers them", .disks = 1, MAP("move="));
    ASSERT_REFUSES(text, "no column is named 'Code'", .disks = 1, MAP("subject=Code"));
}

TEST(two_columns_that_suit_equally_are_not_guessed_between) {
    ASSERT_REFUSES("participant,subj,trial,from,to\na,b,1,A,C\n", "--map subject=COLUMN",
                   .disks = 1);
    ASSERT_REFUSES(HEADER ",time_ms\np,1,1,A,C,1,A,C,5,6\n", "could both be the time", );
}

TEST(row_labels_totals_and_repeated_headers_are_not_data) {
    ASSERT_READS("\"\"," HEADER "\n1,007,1,1,AA,CC,1,A,B,5210\n\"\"," HEADER
                 "\n2,007,1,2,AA,CC,2,A,C,830\n"
                 "3,007,1,3,AA,CC,1,B,C,1200\n,Total,,,,,,,,7240\n",
                 CLEAN, );
    ASSERT_READS(
        HEADER
        "\n1,007,1,1,AA,CC,1,A,B,5210\n2,007,1,2,AA,CC,2,A,C,830\n3,007,1,3,AA,CC,1,B,C,1200\n",
        CLEAN, );
}

TEST(an_empty_cell_means_as_above) {
    ASSERT_READS(HEADER "\n007,1,0,AA,CC,1,A,B,5210\n,,1,,,2,A,C,830\n,,2,,,,B,C,1200\n", CLEAN, );
}

TEST(a_lone_empty_subject_is_a_slip) {
    ASSERT_REFUSES(CLEAN ",2,1,AA,CC,1,A,B,900\n",
                   "in.csv:5: this row has no value for 'subject'", );
}

TEST(pegs_may_be_numbers_or_words) {
    ASSERT_READS(WITH_PEGS("AA", "CC", "1", "2", "3"), CLEAN, );
    ASSERT_READS(WITH_PEGS("00", "22", "0", "1", "2"), CLEAN, );
    ASSERT_READS(WITH_PEGS("AA", "CC", "Left", "centre", "RIGHT"), CLEAN, );
    ASSERT_READS(WITH_PEGS("AA", "CC", "source", "auxiliary", "destination"), CLEAN, );
    ASSERT_READS(WITH_PEGS("SS", "DD", "S", "A", "D"), CLEAN, );
    ASSERT_READS(WITH_PEGS("LL", "RR", "L", "C", "R"), CLEAN, );
    ASSERT_READS(WITH_PEGS("AA", "CC", "Peg 1", "peg_2", "peg3"), CLEAN, );
    ASSERT_READS(WITH_PEGS("xx", "zz", "x", "y", "z"), CLEAN, .pegs = "x,y,z");
}

TEST(pegs_that_could_count_from_0_or_1_are_not_guessed) {
    const char *text = SHORT "\np,1,BB,CC,1,2\n";
    ASSERT_REFUSES(text, "--pegs 0,1,2 or --pegs 1,2,3", );
    ASSERT_CONTAINS(IMPORT(text, .pegs = "0,1,2").tidy, "BB,CC,1,B,C");
    ASSERT_REFUSES(WITH_PEGS("AA", "CC", "0", "1", "3"), "both 0 and the highest", );
    ASSERT_REFUSES(SHORT "\np,1,AA,CC,A,D\n", "in.csv:2: 'D' is not a peg", );
}

TEST(times_may_be_in_seconds_or_cumulative) {
    ASSERT_READS(WITH_TIMES("time_s", "5,21", "0,83", "1,2"), CLEAN, );
    ASSERT_READS(WITH_TIMES("time_s", "5,210", "0,830", "1,200"), CLEAN, );
    ASSERT_READS(WITH_TIMES("time_ms", "5.210,0", "830,0", "1\u00A0200"), CLEAN, );
    ASSERT_READS(WITH_TIMES("time_ms", "5.21E+3", "8.3e2", "1200.0"), CLEAN, );
    ASSERT_READS(WITH_TIMES("rt", "5.21 s", "830ms", "0:01.2"), CLEAN, );
    ASSERT_READS(WITH_TIMES("rt\n;;;;;;(s)", "5.21", "0.83", "1.2"), CLEAN, );
    ASSERT_READS(WITH_TIMES("time_ms_cumulative", "5210", "6040", "7240"), CLEAN, );
    ASSERT_READS(WITH_TIMES("cumulative_time_s", "5.21", "6.04", "7.24"), CLEAN, );
    ASSERT_READS(WITH_TIMES("t", "5210", "6040", "7240"), CLEAN, .time_unit = "ms",
                 .times = "cumulative");
}

TEST(a_time_whose_meaning_is_open_names_the_flag) {
    ASSERT_REFUSES(WITH_TIMES("rt", "5210", "830", "1200"),
                   "'rt' have no unit; say which with --time-unit", );
    ASSERT_REFUSES(WITH_TIMES("Times", "5210", "830", "1200"), "--time-unit", );
    ASSERT_REFUSES(WITH_TIMES("time_ms", "5.210", "830", "1.200"), "--decimal comma", );
    ASSERT_READS(WITH_TIMES("time_ms", "5.210", "830", "1.200"), CLEAN, .table.decimal = "comma");
    ASSERT_REFUSES(WITH_TIMES("timestamp_ms", "5210", "6040", "7240"), "--times clock", );
    ASSERT_REFUSES(WITH_TIMES("elapsed_ms", "5210", "830", "1200"),
                   "in.csv:3: the time is earlier", );
    ASSERT_NOTES(WITH_TIMES("time_ms", "5.21", "0.83", "1.2"), "most moves take under 30 ms", );
    ASSERT_NOTES("from,to,time_ms\nA,B,100\nB,A,200\nA,B,300\nB,A,400\nA,B,500\nB,A,600\nA,B,700\n",
                 "--times cumulative", .disks = 1);
}

TEST(a_clock_gives_no_first_time_and_a_gap_loses_two) {
    ASSERT_READS(WITH_TIMES("timestamp", "2024-02-29 23:59:59.5", "2024-03-01T00:00:00.33Z",
                            "2024-03-01 00:00:01.53"),
                 HEADER
                 "\n007,1,1,AA,CC,1,A,B,\n007,1,2,AA,CC,2,A,C,830\n007,1,3,AA,CC,1,B,C,1200\n",
                 .times = "clock");
    ASSERT_READS(WITH_TIMES("elapsed_ms", "5210", "NA", "7240"),
                 HEADER
                 "\n007,1,1,AA,CC,1,A,B,5210\n007,1,2,AA,CC,2,A,C,\n007,1,3,AA,CC,1,B,C,\n", );
}

TEST(missing_times_stay_missing_and_odd_ones_are_refused) {
    const char *untimed =
        HEADER "\n007,1,1,AA,CC,1,A,B,\n007,1,2,AA,CC,2,A,C,\n007,1,3,AA,CC,1,B,C,\n";
    ASSERT_READS(WITH_TIMES("time_ms", "NA", "#N/A", "."), untimed, );
    ASSERT_READS(WITH_TIMES("time_ms", "-999", "nan", "9999"), untimed, .table.missing = "x,9999");
    ASSERT_NOTES(WITH_TIMES("time_ms", "500", "-20", "700"),
                 "1 negative time was read as missing", );
    ASSERT_REFUSES(WITH_TIMES("time_ms", "-500", "-20", "700"), "most times are negative", );
    ASSERT_REFUSES(WITH_TIMES("time_ms", "inf", "about 3", "1e999"),
                   "in.csv:4: the time '1e999'", );
}

TEST(an_unquoted_decimal_comma_does_not_shift_cells) {
    ASSERT_REFUSES(SHORT ",time_s\np,1,AA,CC,A,B,5,21\np,1,AA,CC,A,C,0,83\n",
                   "in.csv:2: this row has 8 cells", );
}

TEST(a_row_that_may_be_cut_short_is_pointed_out) {
    ASSERT_NOTES(CLEAN "007,1,4,AA,CC,1,C,A", "line 5 has fewer cells than the header", );
}

TEST(stray_quotation_marks_swallow_no_rows) {
    ASSERT_CONTAINS(
        IMPORT(SHORT ",utterance\np,1,AA,CC,A,B,\"Hm\" she said\np,1,AA,CC,A,C,the 5\" one\n", )
            .tidy,
        "\"\"\"Hm\"\" she said\"\np,1,2,AA,CC,2,A,C,,\"the 5\"\" one\"\n");
    ASSERT_REFUSES(SHORT ",utterance\np,1,AA,CC,A,B,\"so\np,1,AA,CC,A,C,\n",
                   "in.csv:2: a quotation mark", );
    ASSERT_REFUSES(SHORT ",utterance\np,1,AA,CC,A,B,\"so\np,1,AA,CC,A,C,the 5\"\n",
                   "in.csv:2: a quotation mark", );
}

TEST(a_lost_or_doubled_row_is_noticed_even_if_the_rest_is_legal) {
    ASSERT_REFUSES(HEADER "\np,1,1,AA,CC,1,A,B,\np,1,4,AA,CC,2,A,C,\n",
                   "in.csv:3: move 2 of trial 1", );
    ASSERT_REFUSES(HEADER "\np,1,3,AA,CC,1,A,B,\n",
                   "move 1 of trial 1 of subject 'p' is missing", );
    ASSERT_REFUSES(CLEAN "007,1,1,AA,CC,1,A,B,5210\n",
                   "in.csv:5: this row has the same subject, trial and move as line 2",
                   .illegal = "attempt");
    ASSERT_REFUSES(CLEAN "007,1,4,AA,BB,1,C,A,1\n",
                   "in.csv:5: the goal is 'BB' here but 'CC' on line 2", );
}

TEST(trials_may_be_named_or_counted_within_sessions) {
    ASSERT_READS("subject,trial,move,from,to\np,easy,1,A,B\np,hard,2,A,C\n",
                 HEADER ",trial_original\np,1,1,A,C,1,A,B,,easy\np,2,1,A,C,1,A,C,,hard\n",
                 .disks = 1);
    ASSERT_READS("subject,day,trial,move,from,to\np,1,1,1,A,B\np,2,1,1,A,C\n",
                 HEADER ",day,trial_original\np,1,1,A,C,1,A,B,,1,1\np,2,1,A,C,1,A,C,,2,1\n",
                 .disks = 1, MAP("trial=day+trial"));
    ASSERT_READS("move,from,to\n1,A,B\n1,A,C\n", HEADER "\nin,1,1,A,C,1,A,B,\nin,2,1,A,C,1,A,C,\n",
                 .disks = 1);
}

TEST(the_problem_may_come_from_flags_or_a_count) {
    ASSERT_REFUSES("subject,trial,from,to\np,1,A,C\n", "give --disks N", );
    ASSERT_CONTAINS(
        IMPORT("subject,trial,from,to\np,1,B,C\n", .start = "BA", .goal = "B", .disks = 2).tidy,
        "p,1,1,BA,BB,1,B,C");
    ASSERT_CONTAINS(IMPORT("subject,trial,n_disks,from,to\np,1,3,A,C\n", ).tidy,
                    "p,1,1,AAA,CCC,1,A,C,,3");
}

TEST(an_illegal_move_shows_the_board_and_the_rule) {
    const char *text = HEADER
        "\np,1,1,AA,CC,1,A,B,100\np,1,2,AA,CC,2,A,B,200\np,1,3,AA,CC,2,A,C,x\nq,1,1,AA,CC,1,B,C,\n";
    const char *findings = IMPORT(text, ).findings;
    ASSERT_CONTAINS(findings,
                    "in.csv:3: illegal move 2AB on the board BA: disk 2 may not go on disk 1");
    ASSERT_CONTAINS(findings, "--illegal attempt keeps it.\nin.csv:4: the time 'x'");
    ASSERT_CONTAINS(findings, "in.csv:5: illegal move 1BC on the board AA: peg B is empty");
}

TEST(an_illegal_attempt_is_kept_and_marked) {
    const char *marked = HEADER ",illegal\np,1,1,AA,CC,,B,C,70,true\np,1,2,AA,CC,1,A,B,100,\n";
    ASSERT_READS(HEADER "\np,1,1,AA,CC,,B,C,70\np,1,2,AA,CC,1,A,B,100\n", marked,
                 .illegal = "attempt");
    ASSERT_READS(marked, marked, );
}

TEST(a_task_is_written_out_only_where_the_states_do_not_imply_it) {
    ASSERT_READS(HEADER "\np,1,1,A,B,1,A,B,\n",
                 HEADER ",task\np,1,1,A,B,1,A,B,,cyclic:case=one-step\n",
                 .task = "cyclic:case=one-step");
    const char *labelled = HEADER ",task,task_spec\np,1,1,A,D,1,A,D,,training,reves\n";
    ASSERT_READS(HEADER ",task\np,1,1,A,D,1,A,D,,training\n", labelled, .task = "reves");
    ASSERT_READS(labelled, labelled, );
    ASSERT_REFUSES(HEADER "\np,1,1,||123,3||12,3,C,A,\n", "--task london:capacities=3-3-3", );
}

TEST(messages_cannot_drive_a_terminal) {
    ASSERT_REFUSES(SHORT "\np,1,AA,CC,A,\x1B[2J\n", "'\\x1b[2J' is not a peg", );
}
