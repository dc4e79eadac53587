/* A log of boards gives the same moves however it writes them. The moves were worked out by hand.
 */
#include "tests/protocols/importing.h"

/* Three disks go AAA, CAA, CBA, BBA, BBC. */
#define HANOI "AAA>CCC 1AC:900 2AB:800 1CB:700 3AC:1600"
#define HANOI_LOG(goal, b0, b1, b2, b3, b4)                                                        \
    "trial\tstep\tgoal\tboard\trt_ms\n1\t0\t" goal "\t" b0 "\t0\n1\t1\t" goal "\t" b1              \
    "\t900\n1\t2\t" goal "\t" b2 "\t800\n1\t3\t" goal "\t" b3 "\t700\n1\t4\t" goal "\t" b4         \
    "\t1600\n"

TEST(a_tower_of_hanoi_may_be_written_in_any_usual_way) {
    static const char *const LOGS[] = {
        HANOI_LOG("CCC", "AAA", "CAA", "CBA", "BBA", "BBC"),
        HANOI_LOG("333", "111", "311", "321", "221", "223"),
        HANOI_LOG("333", "111", "113", "123", "122", "322"),
        HANOI_LOG("[2, 2, 2]", "[0, 0, 0]", "[2, 0, 0]", "[2, 1, 0]", "[1, 1, 0]", "[1, 1, 2]"),
        HANOI_LOG("RRR", "LLL", "RLL", "RML", "MML", "MMR"),
        HANOI_LOG("[[],[],[3,2,1]]", "[[3,2,1],[],[]]", "[[3,2],[],[1]]", "[[3],[2],[1]]",
                  "[[3],[2,1],[]]", "[[],[2,1],[3]]"),
        HANOI_LOG("((), (), (2, 1, 0))", "((2, 1, 0), (), ())", "((2, 1), (), (0,))",
                  "((2,), (1,), (0,))", "((2,), (1, 0), ())", "((), (1, 0), (2,))"),
        HANOI_LOG("[[],[],[1,2,3]]", "[[1,2,3],[],[]]", "[[2,3],[],[1]]", "[[3],[2],[1]]",
                  "[[3],[1,2],[]]", "[[],[1,2],[3]]"),
        HANOI_LOG("{'A':[],'B':[],'C':[90,60,30]}", "{'A':[90,60,30],'B':[],'C':[]}",
                  "{'A':[90,60],'B':[],'C':[30]}", "{'A':[90],'B':[60],'C':[30]}",
                  "{'A':[90],'B':[60,30],'C':[]}", "{'A':[],'B':[60,30],'C':[90]}"),
    };
    for (size_t i = 0; i < COUNT_OF(LOGS); i++) {
        ASSERT_MOVES(LOGS[i], HANOI, );
        ASSERT_MOVES(LOGS[i], HANOI, .task = "classic");
    }
}

TEST(what_could_be_balls_is_hanoi_if_the_user_says_so) {
    static const char *const LOGS[] = {
        HANOI_LOG("||321", "321||", "32||1", "3|2|1", "3|21|", "|21|3"),
        HANOI_LOG("||123", "123||", "12||3", "1|2|3", "1|23|", "|23|1"),
        HANOI_LOG("//3-2-1", "3-2-1//", "3-2//1", "3/2/1", "3/2-1/", "/2-1/3"),
        HANOI_LOG("000000321", "321000000", "320000100", "300200100", "300210000", "000210300"),
    };
    for (size_t i = 0; i < COUNT_OF(LOGS); i++) {
        ASSERT_MOVES(LOGS[i], HANOI, .task = "classic");
        ASSERT_MOVES(LOGS[i], HANOI, .disks = 3);
    }
    ASSERT_NOTES(LOGS[0], "london:capacities=3-3-3 fits", );
}

TEST(a_board_may_be_spread_over_columns) {
    ASSERT_MOVES("peg_a,peg_b,peg_c,rt_ms\n3 2,,1,900\n3,2,1,800\n3,2 1,,700\n,2 1,3,1600\n", HANOI,
                 .disks = 3);
    ASSERT_MOVES(
        "Disk 1,Disk 2,Disk "
        "3,goal_disk1,goal_disk2,goal_disk3,rt_ms\n1,1,1,3,3,3,\n3,1,1,3,3,3,900\n3,2,1,3,3,3,800\n"
        "2,2,1,3,3,3,700\n2,2,3,3,3,3,1600\n",
        HANOI, );
    ASSERT_MOVES("s,m,l,rt_ms\nC,A,A,900\nC,B,A,800\nB,B,A,700\nB,B,C,1600\n", HANOI, .disks = 3,
                 MAP("board=s+m+l"));
    ASSERT_MOVES("left,mid,right,rt_ms\n32,,1,900\n3,2,1,800\n3,21,,700\n,21,3,1600\n", HANOI,
                 .disks = 3, MAP("board=left+mid+right"));
    ASSERT_MOVES("{\"goal\": \"CCC\", \"states\": [[[3,2,1],[],[]], [[3,2],[],[1]]]}",
                 "AAA>CCC 1AC", .goal = "CCC", MAP("goal="));
}

TEST(clicks_are_joined_into_moves_and_put_backs_take_time) {
    const char *log =
        "event,state,rt_ms\nlift,-AA,500\ndrop,AAA,100\nhint,,200\nlift,-AA,50\ndrop,CAA,50\n"
        "lift,C-A,300\nlift,C-A,100\ndrop,CBA,400\nlift,-BA,900\n";
    ASSERT_MOVES(log, "AAA>CCC 1AC:900 2AB:800", .disks = 3);
    ASSERT_MOVES("state,cumulative_s\n-AA,.5\nCAA,.9\nC-A,1.2\nCBA,1.7\n",
                 "AAA>CCC 1AC:900 2AB:800", .disks = 3);
    ASSERT_MOVES("event,state,timestamp\ntrial_start,,2024-03-04T23:59:59.5Z\nmove,CAA,2024-03-"
                 "05T00:00:00.4Z\n",
                 "AAA>CCC 1AC:900", .disks = 3);
}

#define CLICKS "current_position;target;rt"
#define GOAL ";[[3,2,0],[0,0],[1]];"

TEST(the_start_is_never_assumed_against_the_evidence) {
    const char *unclear =
        CLICKS "\n[[3,0,0],[2,0],[0]]" GOAL "900\n[[3,0,0],[2,0],[1]]" GOAL "100\n";
    ASSERT_REFUSES(unclear, "give --start STATE", );
    ASSERT_MOVES(unclear, "3|21|>32||1 1BC:1000", .start = "3|21|");
    ASSERT_MOVES(unclear, "31|2|>32||1 1AC:1000", .start = "[[3,1,0],[2,0],[0]]");
    ASSERT_REFUSES(unclear, "cannot come from the start that --start 12|3| gives",
                   .start = "12|3|");
    const char *second_peg = CLICKS ";mouse_click\n[[1,0,0],[3,0],[0]]" GOAL
                                    "900;tol_peg_2\n[[1,0,0],[3,0],[2]]" GOAL "100;tol_peg_3\n";
    ASSERT_MOVES(second_peg, "1|32|>32||1 2BC:1000", );
    ASSERT_REFUSES(second_peg, "cannot come from the start", .start = "12|3|");

    const char *moves = "goal,state,rt_ms\nCCC,CAA,900\nCCC,CBA,800\n";
    ASSERT_REFUSES(moves, "--start first-row", );
    ASSERT_MOVES(moves, "CAA>CCC 2AB:800", .start = "first-row");
    ASSERT_MOVES(moves, "BAA>CCC 1BC:900 2AB:800", .start = "BAA");
    ASSERT_REFUSES("state,rt_ms\nCBA,900\nBBA,800\n", "--disks 3 gives", .disks = 3);
    ASSERT_MOVES("state_before,state_after,goal\nBAA,CAA,CCC\nCAA,CBA,CCC\n", "BAA>CCC 1BC 2AB", );
}

TEST(an_order_that_no_move_shows_is_asked_for) {
    const char *log = "goal,state,step\n333,123,0\n";
    ASSERT_REFUSES(log, "--boards smallest-first or --boards largest-first", );
    ASSERT_MOVES(log, "CBA>CCC", .boards = "largest-first");
    ASSERT_REFUSES("step;goal;state\n0;1,0,0,0,2,0,0,3,0;1,0,0,0,2,0,0,3,0\n", "slots",
                   .boards = "top-down");
}

TEST(undo_and_restart_change_the_board) {
    ASSERT_MOVES("event,state,rt_ms\nmove,CAA,900\nundo,,500\nmove,BAA,700\nundo,AAA,300\n",
                 "AAA>CCC 1AC:900 1CA:500 1AB:700 1BA:300", .disks = 3);
    ASSERT_MOVES("event,state,rt_ms\nmove,CAA,900\nrestart,AAA,500\nmove,BAA,700\nreset,,300\nmove,"
                 "CAA,200\n",
                 "AAA>CCC 1AC:900 / AAA>CCC 1AB:700 / AAA>CCC 1AC:200", .disks = 3);
    ASSERT_NOTES("state\nCAA\nCBA\nAAA\nBAA\n", "read as a restart", .disks = 3);
}

TEST(a_lost_row_is_noticed) {
    ASSERT_REFUSES("state\nCAA\nBBA\n", "in.csv:3: no single move leads from the board CAA to BBA",
                   .disks = 3);
    const char *skipped = "step,state\n1,CAA\n4,CBA\n";
    ASSERT_REFUSES(skipped, "--map move=", .disks = 3);
    ASSERT_MOVES(skipped, "AAA>CCC 1AC 2AB", .disks = 3, MAP("move="));
}

TEST(balls_keep_their_names) {
    const char *log =
        "step;goal;state\n0;yellow|red|blue;yellow red|blue|\n1;yellow|red|blue;yellow "
        "red||blue\n2;yellow|red|blue;yellow|red|blue\n";
    ASSERT_CONTAINS(IMPORT(log, ).tidy, "in,1,1,31|2|,3|1|2,2,B,C,,blue,1=red 2=blue 3=yellow\n");
    ASSERT_CONTAINS(IMPORT("start,goal,ball,from,to\nRG|B|,R|G|B,B,B,C\n", ).tidy,
                    "12|3|,1|2|3,3,B,C,,B,1=R 2=G 3=B\n");
}

TEST(other_puzzles_are_read_in_their_own_notation) {
    ASSERT_MOVES("step,state,goal\n0,123|4_5|786,123|456|78_\n1,123|45_|786,123|456|78_\n",
                 "123|4_5|786>123|456|78_ 5c2b2", .task = "sliding");
}

TEST(every_reader_honours_the_flags_or_refuses_them) {
    const char *pebl =
        "sub,trial,current,end,step,clicktime,other\np,1,11,33,0,0,0\np,1,12,33,1,700,3\n";
    ASSERT_MOVES(pebl, "AA>CC 1AB:3000", MAP("time_s=other"));
    ASSERT_REFUSES(pebl, "--map goal=", .goal = "BB");
    ASSERT_MOVES(pebl, "AA>BB 1AB:700", .goal = "BB", MAP("goal="));
    ASSERT_MOVES(pebl, "AA>CC 1AB:700", .start = "AA", .goal = "CC");
    ASSERT_REFUSES(pebl, "every trial has a start of its own", .start = "BB");
    ASSERT_REFUSES(pebl, "has no use for --map disk=", MAP("disk=other"));
    ASSERT_REFUSES(CLEAN, "--map start=", .start = "BA");
    ASSERT_REFUSES("disks: 2\n1 A B\n", "has no use for --map time=", MAP("time=rt"));
    const char *jspsych = test_read_file(SAMPLES "jspsych.json");
    ASSERT_REFUSES(jspsych, "--map goal=", .goal = "321||");
    ASSERT_CONTAINS(IMPORT(jspsych, .goal = "321||", MAP("goal=")).moves, "123||>321|| 3AC:1900");
    ASSERT_REFUSES(jspsych, "has no use for --map time=", MAP("time=rt"));
}

TEST(the_new_log_of_the_manual_gives_what_it_quotes) {
    const char *page = SOURCE_ROOT "/docs/importing.md";
    Outcome outcome = test_shell(
        "block() { awk -v fence=$1 '/^```/ { on = substr($0, 4) == fence; next } on' '%s'; };"
        "block sh | sh -e > printed && block text | grep -cxFf printed && block text | wc -l",
        page);
    ASSERT_STRING(outcome.out, "6\n6\n");
}
