/* A test describes what the models did and gives its verdict from the same counts. None knows the
 * answer beforehand, so an edit to the rules shows here as a changed finding or verdict. */
#include "report/reproduction/claims.h"

#include "report/document/text/apa.h"

#include <string.h>

enum { DISK_2 = 1, DISK_4 = 3, DESTINATION = 2 };

static const char *const SUBJECTS[] = {[RUN_RN] = "RN", [RUN_AS] = "AS", [RUN_PD] = "PD"};

/* ---- A run in words ---- */

static void add_board(const Task *task, const State *state, Text *out) {
    View view;
    task_view(task, state, &view);
    for (int peg = 0; peg < view.place_count; peg++) {
        text_add(out, peg ? "," : "");
        text_add(out, view.places[peg].count ? "" : "_");
        for (int disk = view.places[peg].top; disk != NO_OBJECT; disk = view.objects[disk].on) {
            text_add(out, view.objects[disk].name);
        }
    }
}

void observation_add_place(const Observation *observation, const ObservedMove *move, Text *out) {
    if (!move) {
        text_add(out, "never");
        return;
    }
    text_addf(out, "trial %d, move %d (", move->trial, move->number);
    add_board(observation->task, &move->played->before, out);
    text_add_char(out, ')');
}

void observation_add_moves(const Observation *observation, Text *out) {
    for (size_t i = 0; i < observation->trials.count; i++) {
        const FreeTrial *trial = &observation->trials.items[i];
        text_add(out, i ? ", " : "");
        if (trial->outcome == TRIAL_SOLVED) {
            text_addf(out, "%zu", trial->moves.count);
        } else {
            text_add(out, trial_outcome_name(trial->outcome));
        }
    }
}

void observation_add_cycles(const Observation *observation, Text *out) {
    for (size_t i = 0; i < observation->trials.count; i++) {
        text_addf(out, "%s%.0f", i ? ", " : "",
                  free_trial_totals(&observation->trials.items[i]).cycles);
    }
}

/* ---- Counting moves ---- */

typedef struct {
    const ObservedMove *first, *end;
} Stretch;

typedef bool MoveTest(const ObservedMove *move);

static Stretch whole(const Observation *run) {
    return (Stretch){run->moves.items, run->moves.items + run->moves.count};
}

static Stretch in_trial(const Observation *run, int trial) {
    Stretch stretch = whole(run);
    while (stretch.first < stretch.end && stretch.first->trial < trial) {
        stretch.first++;
    }
    while (stretch.first < stretch.end && stretch.end[-1].trial > trial) {
        stretch.end--;
    }
    return stretch;
}

static Stretch before_recursion(const Observation *run) {
    const ObservedMove *onset = observation_first_recursion(run);
    return (Stretch){run->moves.items, onset ? onset : whole(run).end};
}

static Stretch from_recursion(const Observation *run) {
    return (Stretch){before_recursion(run).end, whole(run).end};
}

static int length(Stretch stretch) {
    return (int)(stretch.end - stretch.first);
}

static int count(Stretch stretch, MoveTest *test) {
    int total = 0;
    for (const ObservedMove *move = stretch.first; move < stretch.end; move++) {
        total += test(move);
    }
    return total;
}

/* The moves from the start of the stretch that all pass. */
static Stretch opening(Stretch stretch, MoveTest *test) {
    const ObservedMove *end = stretch.first;
    while (end < stretch.end && test(end)) {
        end++;
    }
    return (Stretch){stretch.first, end};
}

static MovePart part_of(const ObservedMove *move) {
    return move->played->deliberation.move.parts[0];
}

static bool is_optimal(const ObservedMove *move) {
    return move->optimal;
}

static bool is_special(const ObservedMove *move) {
    return move->played->deliberation.special_case;
}

static bool uses_bw(const ObservedMove *move) {
    return move->bw_levels > 0;
}

static bool is_guided(const ObservedMove *move) {
    return move->trial_and_error && !uses_bw(move);
}

static bool is_direct(const ObservedMove *move) {
    return move->played->deliberation.impasses == 0;
}

static bool faces_tower(const ObservedMove *move) {
    return move->tower_faced > 0;
}

static bool reasons_between_towers(const ObservedMove *move) {
    return uses_bw(move) && !faces_tower(move);
}

static bool sees_tower(const ObservedMove *move) {
    return move->towers_labelled > 0;
}

static bool sees_nested_tower(const ObservedMove *move) {
    return move->nested_labelled > 0;
}

static bool spares_disk_4(const ObservedMove *move) {
    return part_of(move).object != DISK_4;
}

static double cycles_in(const Observation *run, int trial) {
    return free_trial_totals(&run->trials.items[trial - 1]).cycles;
}

static int last_trial(const Observation *run) {
    return (int)run->trials.count;
}

static const cJSON *published(const Reproduction *reproduction, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(reproduction->published, key);
}

static double figure(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

static Verdict verdict_of(bool holds) {
    return holds ? REPRODUCED : NOT_REPRODUCED;
}

static const char *separator(PaperRun run) {
    return run == RUN_RN ? "" : "; ";
}

/* ---- The seven regularities ---- */

static Verdict test_trial_and_error(const Reproduction *reproduction, Text *out) {
    bool holds = true;
    text_add(out, "Opening moves that repeat no disk, return none and need no BW: ");
    for (PaperRun run = RUN_RN; run <= RUN_PD; run++) {
        Stretch first = in_trial(&reproduction->runs[run], 1);
        int guided = length(opening(first, is_guided));
        text_addf(out, "%s%s %d", separator(run), SUBJECTS[run], guided);
        holds = holds && guided > length(opening(first, spares_disk_4));
    }
    text_add(out, ".");
    return verdict_of(holds);
}

static Verdict test_who_recurses(const Reproduction *reproduction, Text *out) {
    const Observation *runs = reproduction->runs;
    bool pd_solves = true;
    for (size_t i = 0; i < runs[RUN_PD].trials.count; i++) {
        pd_solves = pd_solves && runs[RUN_PD].trials.items[i].outcome == TRIAL_SOLVED;
    }
    bool holds = pd_solves;
    for (PaperRun run = RUN_RN; run <= RUN_PD; run++) {
        bool recurses = observation_first_recursion(&runs[run]);
        text_addf(out, "%s%s %s (moves by trial: ", separator(run), SUBJECTS[run],
                  recurses ? "recurses" : "never recurses");
        observation_add_moves(&runs[run], out);
        text_add(out, ")");
        holds = holds && recurses == (run != RUN_PD);
    }
    text_add(out, ".");
    return verdict_of(holds);
}

/* Disk 1 comes off just before, and goes back on just after. */
static bool moves_two_disks_at_once(Stretch trial, const ObservedMove *move) {
    return move > trial.first && move + 1 < trial.end && part_of(move - 1).object == 0 &&
           part_of(move + 1).object == 0 && part_of(move + 1).to == part_of(move).to;
}

static Verdict test_small_towers(const Reproduction *reproduction, Text *out) {
    int transfers = 0;
    int shortest = 0;
    for (PaperRun run = RUN_RN; run <= RUN_PD; run++) {
        Stretch all = whole(&reproduction->runs[run]);
        for (const ObservedMove *move = all.first; move < all.end; move++) {
            if (part_of(move).object == DISK_2) {
                transfers++;
                shortest += moves_two_disks_at_once(all, move);
            }
        }
    }
    text_addf(out, "The three models move the two-disk tower in three moves %d times out of %d.",
              shortest, transfers);
    return verdict_of(transfers > 0 && shortest == transfers);
}

static Verdict test_early_subgoals(const Reproduction *reproduction, Text *out) {
    bool holds = true;
    text_add(out, "Moves that set a subgoal in BW before recursion: ");
    for (PaperRun run = RUN_RN; run <= RUN_AS; run++) {
        int subgoals = count(before_recursion(&reproduction->runs[run]), uses_bw);
        double printed =
            figure(published(reproduction, "subgoals_before_recursion"), SUBJECTS[run]);
        text_addf(out, "%s%s %d (published %.0f)", separator(run), SUBJECTS[run], subgoals,
                  printed);
        holds = holds && subgoals == printed;
    }
    text_add(out, ". The paper says that its own models set no such occasional goals either.");
    return verdict_of(holds);
}

/* The first move of disk 4 in the first trial, and what follows it there. */
static Stretch from_disk_4(const Observation *run) {
    Stretch first = in_trial(run, 1);
    return (Stretch){opening(first, spares_disk_4).end, first.end};
}

static Verdict test_disk_4_error(const Reproduction *reproduction, Text *out) {
    bool holds = true;
    text_add(out, "Disk 4 first goes to: ");
    for (PaperRun run = RUN_RN; run <= RUN_PD; run++) {
        Stretch rest = from_disk_4(&reproduction->runs[run]);
        text_addf(out, "%s%s ", separator(run), SUBJECTS[run]);
        if (length(rest) == 0) {
            text_add(out, "nowhere");
        } else {
            text_addf(out, "peg %c on move %d", 'A' + part_of(rest.first).to, rest.first->number);
        }
        holds = holds && length(rest) > 0 && part_of(rest.first).to == DESTINATION;
    }
    text_add(out, ".");
    return verdict_of(holds);
}

static bool changes_course(const ObservedMove *move) {
    return !is_guided(move) && !is_special(move);
}

static Verdict test_disk_4_repair(const Reproduction *reproduction, Text *out) {
    bool holds = true;
    text_add(out, "Departures from trial and error, by ordinary rules, until disk 4 moves again: ");
    for (PaperRun run = RUN_RN; run <= RUN_PD; run++) {
        Stretch rest = from_disk_4(&reproduction->runs[run]);
        rest.first += length(rest) > 0;
        int departures = count(opening(rest, spares_disk_4), changes_course);
        text_addf(out, "%s%s %d", separator(run), SUBJECTS[run], departures);
        holds = holds && departures > 0;
    }
    text_add(out, ". As in the paper, only special-case rules mimic the subjects' repairs.");
    return verdict_of(holds);
}

static Verdict test_towers_come_first(const Reproduction *reproduction, Text *out) {
    bool holds = true;
    text_add(out, "Moves before recursion that are made with a tower labelled: ");
    for (PaperRun run = RUN_RN; run <= RUN_PD; run++) {
        Stretch before = before_recursion(&reproduction->runs[run]);
        int seen = count(before, sees_tower);
        text_addf(out, "%s%s %d of %d", separator(run), SUBJECTS[run], seen, length(before));
        holds = holds && (seen > 0) == (run != RUN_PD);
    }
    text_add(out, ".");
    return verdict_of(holds);
}

static Verdict test_suddenness(const Reproduction *reproduction, Text *out) {
    bool holds = true;
    for (PaperRun run = RUN_RN; run <= RUN_AS; run++) {
        Stretch after = from_recursion(&reproduction->runs[run]);
        bool acquired = length(after) > 0 && after.first > reproduction->runs[run].moves.items;
        int from = acquired ? after.first[-1].bw_levels : 0;
        int optimal = count(after, is_optimal);
        text_addf(out,
                  "%s%s goes from %d to %d levels of BW in one move, and %d of the %d moves from "
                  "there on are optimal",
                  separator(run), SUBJECTS[run], from, acquired ? after.first->bw_levels : 0,
                  optimal, length(after));
        holds = holds && acquired && from == 0 && optimal == length(after);
    }
    text_add(out, ".");
    return verdict_of(holds);
}

static Verdict test_reasoning_at_towers(const Reproduction *reproduction, Text *out) {
    bool holds = true;
    for (PaperRun run = RUN_RN; run <= RUN_AS; run++) {
        Stretch after = from_recursion(&reproduction->runs[run]);
        int towers = count(after, faces_tower);
        int between = count(after, reasons_between_towers);
        int at_towers = count(after, uses_bw) - between;
        text_addf(out, "%s%s uses BW on %d of %d moves that face a subtower and %d of %d others",
                  separator(run), SUBJECTS[run], at_towers, towers, between,
                  length(after) - towers);
        holds = holds && at_towers > 0 && between == 0;
    }
    text_add(out, ".");
    return verdict_of(holds);
}

/* ---- Where recursion starts ---- */

static const ObservedMove *tell_onset(const Observation *run, Text *out) {
    const ObservedMove *onset = observation_first_recursion(run);
    text_add(out, "First recursion: ");
    observation_add_place(run, onset, out);
    text_add(out, ".");
    return onset;
}

static Verdict test_rn_onset(const Reproduction *reproduction, Text *out) {
    const ObservedMove *onset = tell_onset(&reproduction->runs[RUN_RN], out);
    State board;
    return verdict_of(onset && onset->trial == 1 &&
                      task_parse_state(reproduction->task, "BBBBC", &board, NULL) &&
                      state_equal(&onset->played->before, &board));
}

static Verdict test_as_onset(const Reproduction *reproduction, Text *out) {
    const ObservedMove *onset = tell_onset(&reproduction->runs[RUN_AS], out);
    return verdict_of(onset && onset->number == 1 && onset->played->before.object_count == 3);
}

static Verdict test_lone_subtowers(const Reproduction *reproduction, Text *out) {
    const Observation *rn = &reproduction->runs[RUN_RN];
    Stretch last = in_trial(rn, last_trial(rn));
    int states = length(last) + 1;
    int with_tower = lone_subtower(rn->task, &ARRAY_LAST(rn->trials).end) > 0;
    for (const ObservedMove *move = last.first; move < last.end; move++) {
        with_tower += lone_subtower(rn->task, &move->played->before) > 0;
    }
    text_addf(out, "%d of the %d states of RN's last trial, counting towers of two to five disks.",
              with_tower, states);
    const cJSON *printed = published(reproduction, "states_with_a_lone_subtower");
    return verdict_of(with_tower == figure(printed, "count") && states == figure(printed, "of"));
}

static Verdict test_special_cases(const Reproduction *reproduction, Text *out) {
    bool holds = true;
    text_add(out, "Times that one acts: ");
    for (PaperRun run = RUN_RN; run <= RUN_AS; run++) {
        const Observation *observed = &reproduction->runs[run];
        int uses = count(whole(observed), is_special);
        for (size_t i = 0; i < observed->trials.count; i++) {
            uses += observed->trials.items[i].unfinished.special_case;
        }
        text_addf(out, "%s%s %d", separator(run), SUBJECTS[run], uses);
        holds =
            holds && uses == figure(published(reproduction, "special_case_rules"), SUBJECTS[run]);
    }
    text_add(out, ".");
    return verdict_of(holds);
}

/* ---- Learning ---- */

static Verdict test_nested_towers(const Reproduction *reproduction, Text *out) {
    bool holds = true;
    text_add(out, "A tower is first labelled on top of another disk at: ");
    for (PaperRun run = RUN_RN; run <= RUN_AS; run++) {
        Stretch all = whole(&reproduction->runs[run]);
        while (all.first < all.end && !sees_nested_tower(all.first)) {
            all.first++;
        }
        text_addf(out, "%s%s ", separator(run), SUBJECTS[run]);
        observation_add_place(&reproduction->runs[run], length(all) ? all.first : NULL, out);
        holds = holds && length(all) > 0;
    }
    text_add(out, ". No written rule labels one there.");
    return verdict_of(holds);
}

static Verdict test_abbreviation(const Reproduction *reproduction, Text *out) {
    const Observation *rn = &reproduction->runs[RUN_RN];
    const Observation *pd = &reproduction->runs[RUN_PD];
    text_add(out, "Cycles by trial: PD, with trial and error, ");
    observation_add_cycles(pd, out);
    text_add(out, "; RN, recursive from trial 2, ");
    observation_add_cycles(rn, out);
    text_add(out, ".");
    return verdict_of(cycles_in(pd, last_trial(pd)) < cycles_in(pd, 1) &&
                      cycles_in(rn, last_trial(rn)) < cycles_in(rn, 2));
}

static Verdict test_direct_moves(const Reproduction *reproduction, Text *out) {
    const Observation *rn = &reproduction->runs[RUN_RN];
    Stretch trial = {0};
    text_add(out, "RN's moves without any impasse, by trial: ");
    for (int number = 1; number <= last_trial(rn); number++) {
        trial = in_trial(rn, number);
        text_addf(out, "%s%d of %d", number > 1 ? ", " : "", count(trial, is_direct),
                  length(trial));
    }
    text_add(out, ".");
    return verdict_of(length(trial) > 0 && count(trial, is_direct) == length(trial));
}

static Verdict test_late_trials(const Reproduction *reproduction, Text *out) {
    const Observation *rn = &reproduction->runs[RUN_RN];
    Stretch fourth = in_trial(rn, 4);
    bool reasoned = length(fourth) > 0 && uses_bw(fourth.first);
    text_addf(out,
              "Trial 4's first move is %s, and %d others there meet an impasse. The SD of cycles "
              "by trial is ",
              reasoned ? "reasoned out in BW" : "not reasoned out",
              length(fourth) - count(fourth, is_direct) - reasoned);
    bool least = true;
    for (int trial = 1; trial <= last_trial(rn); trial++) {
        double sd = observation_cycle_sd(rn, trial);
        text_addf(out, "%s%.2f", trial > 1 ? ", " : "", sd);
        least = least && (trial == 5 || observation_cycle_sd(rn, 5) < sd);
    }
    text_add(out, ".");
    return verdict_of(reasoned && least);
}

/* ---- Ablations ---- */

/* Returns whether the ablated model acquires recursion. */
static bool tell_ablation(const Observation *run, Text *out) {
    bool recurses = tell_onset(run, out);
    text_addf(out, " Moves with a tower labelled: %d; with a nested one: %d. Moves by trial: ",
              count(whole(run), sees_tower), count(whole(run), sees_nested_tower));
    observation_add_moves(run, out);
    text_add(out, ".");
    return recurses;
}

static Verdict test_no_chunking(const Reproduction *reproduction, Text *out) {
    const Observation *run = &reproduction->runs[RUN_NO_CHUNKING];
    bool recurses = tell_ablation(run, out);
    text_add(out, " Cycles by trial: ");
    observation_add_cycles(run, out);
    text_add(out, ".");
    return verdict_of(!recurses && count(whole(run), sees_nested_tower) == 0 &&
                      cycles_in(run, last_trial(run)) >= cycles_in(run, 2));
}

static Verdict test_no_noticing(const Reproduction *reproduction, Text *out) {
    return verdict_of(!tell_ablation(&reproduction->runs[RUN_NO_NOTICING], out));
}

static Verdict test_no_nesting(const Reproduction *reproduction, Text *out) {
    const Observation *run = &reproduction->runs[RUN_NO_NESTING];
    return verdict_of(!tell_ablation(run, out) && count(whole(run), sees_tower) > 0);
}

/* ---- The fit to the subjects, which is only quoted ---- */

static Verdict quote_correspondence(const Reproduction *reproduction, Text *out) {
    const cJSON *list = published(reproduction, "correspondence_percent");
    for (const cJSON *row = list->child; row; row = row->next) {
        text_addf(out, "%s%.0f%% for %s's trial %.0f", row == list->child ? "As published: " : ", ",
                  figure(row, "value"),
                  cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(row, "subject")),
                  figure(row, "trial"));
    }
    text_add(out, ". The subjects' moves were not found in public.");
    return NOT_CHECKABLE;
}

static Verdict quote_correlations(const Reproduction *reproduction, Text *out) {
    const cJSON *list = published(reproduction, "rn_correlation_of_time_with_cycles");
    Arena arena = {0};
    for (const cJSON *row = list->child; row; row = row->next) {
        text_addf(out, "%s%s", row == list->child ? "As published, by trial: r = " : ", ",
                  apa_number(&arena, figure(row, "r"), NUMBER_BOUNDED, 2));
        if (cJSON_HasObjectItem(row, "r_without_first_move")) {
            text_addf(out, " (%s)",
                      apa_number(&arena, figure(row, "r_without_first_move"), NUMBER_BOUNDED, 2));
        }
    }
    arena_free(&arena);
    text_add(
        out,
        ". The figure in brackets leaves out the first move. RN's times were not found in public.");
    return NOT_CHECKABLE;
}

/* ---- The list ---- */

typedef struct {
    const char *section; /* null continues the one before */
    const char *id, *claim;
    Verdict (*test)(const Reproduction *reproduction, Text *out);
} Claim;

static const Claim CLAIMS[] = {
    {"The seven regularities", "regularity-1a",
     "All three subjects begin with guided trial and error.", test_trial_and_error},
    {NULL, "regularity-1b",
     "RN and AS acquire the recursive strategy. PD solves the puzzle without it.",
     test_who_recurses},
    {NULL, "regularity-2", "Subtowers of one and two disks give nobody any trouble.",
     test_small_towers},
    {NULL, "regularity-3", "RN and AS set a few subgoals before they have the recursive strategy.",
     test_early_subgoals},
    {NULL, "regularity-4a", "All three err by putting disk 4 on the Destination, peg C.",
     test_disk_4_error},
    {NULL, "regularity-4b", "All three see that error and try to mend it.", test_disk_4_repair},
    {NULL, "regularity-5", "RN and AS attend to subtowers before they recurse. PD does not.",
     test_towers_come_first},
    {NULL, "regularity-6", "Recursion appears suddenly, within one move.", test_suddenness},
    {NULL, "regularity-7", "Recursive reasoning happens at subtowers, and little between them.",
     test_reasoning_at_towers},
    {"The change of strategy", "onset-rn", "RN acquires recursion in his first trial, at _,1234,5.",
     test_rn_onset},
    {NULL, "onset-as", "AS acquires recursion on starting her three-disk problem.", test_as_onset},
    {NULL, "lone-subtowers",
     "12 of the 32 states of a perfect five-disk solution have a subtower alone on a peg.",
     test_lone_subtowers},
    {NULL, "special-cases", "RN's model needs one special-case rule, and AS's two.",
     test_special_cases},
    {"The effects of learning", "learning-1",
     "Learning gives the chunks that see nested subtowers.", test_nested_towers},
    {NULL, "learning-2", "Learning shortens the processing of both strategies.", test_abbreviation},
    {NULL, "learning-3", "In the end chunks propose moves directly in TOH.", test_direct_moves},
    {NULL, "late-trials",
     "RN's model still reasons out the first move of trial 4, and varies little in trial 5.",
     test_late_trials},
    {"Ablations of RN's model", "no-chunking",
     "The change is due to chunks: without them there is no nesting, recursion or speed-up.",
     test_no_chunking},
    {NULL, "no-noticing", "Noticing is the crucial variable: without it there is no recursion.",
     test_no_noticing},
    {NULL, "no-nesting", "Seeing towers is not enough for recursion; they must be seen as nested.",
     test_no_nesting},
    {"The fit to the subjects", "correspondence",
     "The models make most of the subjects' moves, and in most trials all.", quote_correspondence},
    {NULL, "correlation", "RN's move times correlate with his model's decision cycles.",
     quote_correlations},
};

/* What makes a claim hold, where that is something that was put in and not something found. */
static const char *const CONSTRUCTIONS[][2] = {
    {"regularity-1a", "The rules are written to begin so."},
    {"regularity-1b", "The schedules say who can notice and move towers; how recursion follows "
                      "from that is tested under learning-1 and the ablations."},
    {"regularity-5", "The schedules say who can notice, and from when."},
    {"regularity-6", "RN's towers are made movable at one move, and the first-move heuristic was "
                     "chosen so that recursive trials are optimal."},
    {"onset-rn", "As in the paper, towers are made movable at that board."},
    {"onset-as", "She was given both abilities from the one-disk problem on because that gives "
                 "this, and no smaller problem can recurse."},
    {"lone-subtowers", "This is a fact about the puzzle, which any optimal solver shows."},
    {"special-cases", "These rules were written into the models."},
    {"late-trials",
     "Bottom-up chunking, which the paper does not name, was chosen because it gives this."},
    {"no-noticing", "The rules recurse only on labelled towers, and only noticing labels them."},
};

/* A claim that was put in can still fail, and then it is not reproduced. */
static Verdict judge(const Claim *claim, const Reproduction *reproduction, Text *finding) {
    Verdict verdict = claim->test(reproduction, finding);
    for (size_t i = 0; verdict == REPRODUCED && i < COUNT_OF(CONSTRUCTIONS); i++) {
        if (strcmp(CONSTRUCTIONS[i][0], claim->id) == 0) {
            text_addf(finding, " %s", CONSTRUCTIONS[i][1]);
            verdict = BY_CONSTRUCTION;
        }
    }
    return verdict;
}

void claims_judge(Reproduction *reproduction) {
    const char *section = NULL;
    for (size_t i = 0; i < COUNT_OF(CLAIMS); i++) {
        const Claim *claim = &CLAIMS[i];
        Text finding = {0};
        section = claim->section ? claim->section : section;
        Verdict verdict = judge(claim, reproduction, &finding);
        ARRAY_PUSH(reproduction->judgements,
                   (Judgement){claim->id, section, claim->claim,
                               arena_take_text(&reproduction->arena, &finding), verdict});
    }
}
