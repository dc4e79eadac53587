/* Plays each draft on its board, and keeps it as a trial. After a row that cannot be read the
 * board is unknown, so later rows are still read but no longer judged. */
#include "protocols/limits.h"
#include "protocols/reading/draft.h"
#include "protocols/table/number.h"
#include "protocols/words.h"

#include <limits.h>
#include <stdio.h>

/* One wrong move often makes the next ones illegal too. */
enum { MOST_ILLEGAL_LISTED = 5 };

typedef struct {
    size_t actions, attempts, wrongly_marked, numbered_remarks;
    size_t undone, numbered_on;
    ProblemTally problems;
} Tally;

typedef struct {
    Reading *reading;
    const Draft *draft;
    Tally *tally;
    Protocol *protocol;
    Trial *trial;
    bool board_is_known, is_numbered, may_undo;
    const Record *last_move, *first_illegal;
    size_t illegal_count;
    ARRAY(State) earlier, undone; /* the boards to which an undo and a redo lead */
} Referee;

/* ---- The steps ---- */

static bool parse_move(Referee *referee, const Record *record, Move *move) {
    Reading *reading = referee->reading;
    if (!is_given(record->from) || !is_given(record->to)) {
        return reading_problem(reading, record->line, "the move has no '%s' %s",
                               is_given(record->from) ? "to" : "from",
                               task_info(referee->trial->task)->place_noun);
    }
    const Task *task = referee->trial->task;
    const State *board = &referee->trial->end;
    Error error;
    if (task_parse_columns(task, board, record->disk, record->from, record->to, move, &error)) {
        return true;
    }
    if (!task_parse_columns(task, board, NULL, record->from, record->to, move, &error)) {
        return reading_problem(reading, record->line, "%s (--pegs lists a file's own names)",
                               error.message);
    }
    /* The disk is at fault, unless it is only written as "2.0" or "Disk 2". */
    const char *digits = record->disk + strcspn(record->disk, "0123456789-");
    int number = 0;
    char name[16];
    bool has_number = number_parse_whole(digits, &number);
    snprintf(name, sizeof name, "%d", number);
    return task_parse_columns(task, board, has_number ? name : record->disk, record->from,
                              record->to, move, &error) ||
           reading_problem(reading, record->line, "%s (--map disk= infers each from its peg)",
                           error.message);
}

static bool is_put_back(const Trial *trial, const Move *move) {
    MovePart part = move->parts[0];
    Move lifted = task_move_between(trial->task, &trial->end, part.from, part.to);
    return move->part_count == 1 && part.from == part.to && part.object != NO_OBJECT &&
           move_equal(move, &lifted);
}

static bool only_disk_is_wrong(const Trial *trial, const Move *move) {
    State board = trial->end;
    Move top = task_move_between(trial->task, &board, move->parts[0].from, move->parts[0].to);
    return move->part_count == 1 && task_apply(trial->task, &board, &top, NULL);
}

static void report_illegal(Referee *referee, const Record *record, const Move *move,
                           const char *rule) {
    const Trial *trial = referee->trial;
    Text what = {0};
    Text picture = {0};
    task_print_move(trial->task, move, &what);
    text_addf(&what, " on the board ");
    task_print_state(trial->task, &trial->end, &what);
    if (referee->first_illegal) {
        text_addf(&what, " (if line %d changed nothing)", referee->first_illegal->line);
    } else {
        task_draw(trial->task, &trial->end, &picture);
        if (only_disk_is_wrong(trial, move)) {
            text_add(&picture,
                     "If the file numbers disks in another way, --map disk= infers them.\n");
        }
        text_add(&picture, "If the subject really tried this, --illegal attempt keeps it.\n");
    }
    Findings *findings = referee->reading->findings;
    Finding *finding = findings_add(
        findings, true, referee->reading->file->path, record->line, "illegal move %s: %s%s",
        text_string(&what), rule, referee->first_illegal ? "" : draft_task_advice(referee->draft));
    if (finding) {
        finding->picture = arena_string(&findings->arena, picture.bytes);
    }
    text_free(&what);
    text_free(&picture);
    referee->first_illegal = referee->first_illegal ? referee->first_illegal : record;
    referee->board_is_known = ++referee->illegal_count < MOST_ILLEGAL_LISTED;
}

/* A doubled row must be caught before it can pass for an illegal attempt. */
static bool check_number(Referee *referee, const Record *record, StepKind kind) {
    const Record *last = referee->last_move;
    if (kind == STEP_PUT_BACK || (kind == STEP_ILLEGAL && record->marked_illegal)) {
        return true;
    }
    if (kind == STEP_MOVE && referee->is_numbered && record->number == NO_NUMBER) {
        return reading_problem(referee->reading, record->line,
                               "this move has no number, though others in its trial have");
    }
    return !last || record->number == NO_NUMBER || record->number != last->number ||
           reading_problem(
               referee->reading, record->line,
               "this row has the same subject, trial and move as line %d; if trials are "
               "numbered within sessions or blocks, give --map trial=COLUMN+COLUMN, and if each "
               "move 1 begins one, --map trial=",
               last->line);
}

/* Sets the step's kind. Fails if the step is not to be kept. */
static bool judge(Referee *referee, const Record *record, Step *step) {
    const Trial *trial = referee->trial;
    State after = trial->end;
    Error rule;
    if (task_apply(trial->task, &after, &step->move, &rule)) {
        step->kind = STEP_MOVE;
    } else {
        step->kind = is_put_back(trial, &step->move) ? STEP_PUT_BACK : STEP_ILLEGAL;
    }
    if (!check_number(referee, record, step->kind)) {
        return referee->board_is_known = false;
    }
    if (step->kind == STEP_ILLEGAL && !record->marked_illegal &&
        !referee->reading->settings->keep_illegal) {
        report_illegal(referee, record, &step->move, rule.message);
        return false;
    }
    referee->tally->actions++;
    referee->tally->attempts += step->kind == STEP_ILLEGAL;
    referee->tally->wrongly_marked += step->kind == STEP_MOVE && record->marked_illegal;
    return true;
}

static void add_step(Referee *referee, const Record *record, Step *step) {
    step->number = record->number == NO_NUMBER ? 0 : record->number;
    step->row_ms = record->time_ms;
    referee->tally->numbered_remarks +=
        step->kind == STEP_REMARK && step->number > 0 && record->event == ROW_PLAIN;
    if (step->kind == STEP_MOVE) {
        referee->last_move = record;
        step->number = referee->is_numbered ? step->number : (int)referee->trial->moves.count + 1;
    }
    for (size_t i = 0; i < record->field_count; i++) {
        step_add_field(referee->protocol, step, record->fields[i].name, record->fields[i].value);
    }
    trial_add_step(referee->trial, step, NULL);
}

static void play_record(Referee *referee, const Record *record) {
    Step step = {.kind = record->event == ROW_PUT_BACK ? STEP_PUT_BACK : STEP_REMARK};
    if (record->unreadable ||
        (record_has_move(record) && !parse_move(referee, record, &step.move))) {
        referee->board_is_known = false;
    }
    if (!referee->board_is_known || (record_has_move(record) && !judge(referee, record, &step))) {
        return;
    }
    if (step.kind == STEP_MOVE && referee->may_undo) {
        ARRAY_PUSH(referee->earlier, referee->trial->end);
        referee->undone.count = 0;
    }
    add_step(referee, record, &step);
}

/* ---- The trials ---- */

static const char *find_design(Reading *reading, const Draft *draft) {
    for (size_t i = 0; i < draft->count; i++) {
        if (is_given(draft->records[i]->design)) {
            return arena_string(&reading->file->arena, draft->records[i]->design);
        }
    }
    return NULL;
}

/* A trial that finds its number taken, as after a restart, gets the next one. */
static bool begin_trial(Referee *referee, int line, State start, State goal) {
    Reading *reading = referee->reading;
    const Record *first = referee->draft->records[0];
    Protocol *protocol = referee->protocol;
    int64_t logged = (int64_t)first->trial + reading->settings->options.trial_offset;
    int64_t next =
        protocol->trials.count ? (int64_t)ARRAY_LAST(protocol->trials).number + 1 : logged;
    int64_t number = next > logged ? next : logged;
    if (number > INT_MAX) {
        return reading_problem(reading, line, "--trial-offset makes this trial's number too large");
    }
    referee->tally->numbered_on += number != logged;
    referee->trial = protocol_add_trial(protocol, (int)number, referee->draft->task, &start, &goal);
    ARRAY_PUSH(reading->file->sources,
               (TrialSource){line, first->origin, find_design(reading, referee->draft)});
    return true;
}

static bool goes_on_after(const Draft *draft, size_t index) {
    for (size_t i = index + 1; i < draft->count; i++) {
        if (record_has_move(draft->records[i])) {
            return true;
        }
    }
    return false;
}

/* Tools log an undo with the pegs of the move that it takes back, with its own, or with none. */
static bool check_undone_pegs(Referee *referee, const Record *record, const Move *move) {
    const Task *task = referee->trial->task;
    int from = is_given(record->from) ? task_find_place(task, record->from) : NO_PLACE;
    int to = is_given(record->to) ? task_find_place(task, record->to) : NO_PLACE;
    MovePart part = move->parts[0];
    return from == NO_PLACE || to == NO_PLACE || (from == part.from && to == part.to) ||
           (from == part.to && to == part.from) ||
           reading_problem(
               referee->reading, record->line,
               "this row's pegs are not those of the move that it takes back or makes again; "
               "to read it as a plain move, give --map event=");
}

/* A trial is a line of legal moves. So an undo is kept as the move back. A restart, or an undo
 * that no move could do, ends the trial, and what follows is a trial of its own. */
static void play_event(Referee *referee, size_t index, const State *start) {
    const Record *record = referee->draft->records[index];
    Trial *trial = referee->trial;
    State board = trial->end;
    if (record->event == ROW_RESTART) {
        board = *start;
        referee->earlier.count = referee->undone.count = 0;
    } else if (record->event == ROW_UNDO && referee->earlier.count > 0) {
        ARRAY_PUSH(referee->undone, board);
        board = ARRAY_POP(referee->earlier);
    } else if (record->event == ROW_REDO && referee->undone.count > 0) {
        ARRAY_PUSH(referee->earlier, board);
        board = ARRAY_POP(referee->undone);
    } else {
        play_record(referee, record);
        return;
    }
    Step step = {.kind = STEP_REMARK};
    Move move;
    if (record->event != ROW_RESTART && task_infer_move(trial->task, &trial->end, &board, &move)) {
        step = (Step){.kind = STEP_MOVE, .move = move};
        referee->board_is_known = check_undone_pegs(referee, record, &move);
        referee->tally->undone += !record_has_move(record);
    }
    add_step(referee, record, &step);
    bool is_untouched = trial->moves.count == 0 && state_equal(&board, &trial->end);
    if (step.kind == STEP_REMARK && !is_untouched && goes_on_after(referee->draft, index)) {
        referee->board_is_known = begin_trial(referee, record->line, board, trial->goal);
    }
}

static void play_draft(Reading *reading, const Draft *draft, Protocol *protocol, Tally *tally) {
    State start;
    State goal;
    bool goal_is_assumed = false;
    Referee referee = {reading, draft, tally, protocol, .board_is_known = !draft->is_broken};
    if (!draft->task ||
        !draft_find_problem(reading, draft, &tally->problems, &start, &goal, &goal_is_assumed) ||
        !begin_trial(&referee, draft->records[0]->line, start, goal)) {
        return;
    }
    for (size_t i = 0; i < draft->count; i++) {
        referee.is_numbered |= draft->records[i]->number != NO_NUMBER;
        referee.may_undo |= draft->records[i]->event == ROW_UNDO;
    }
    for (size_t i = 0; i < draft->count; i++) {
        const Record *record = draft->records[i];
        if (row_event_changes_board(record->event) && referee.board_is_known &&
            !record->unreadable) {
            play_event(&referee, i, &start);
        } else {
            play_record(&referee, record);
        }
    }
    tally->problems.assumed += goal_is_assumed;
    tally->problems.solved_assumed += goal_is_assumed && trial_is_solved(referee.trial);
    ARRAY_FREE(referee.earlier);
    ARRAY_FREE(referee.undone);
}

/* ---- The subjects ---- */

static bool says_simulated(const Draft *draft) {
    for (size_t i = 0; i < draft->count; i++) {
        if (draft->records[i]->simulated) {
            return true;
        }
    }
    return false;
}

static void start_subject(Reading *reading, const Draft *draft) {
    const ImportOptions *options = &reading->settings->options;
    const Record *first = draft->records[0];
    ImportedFile *file = reading->file;
    const char *name = arena_format(&reading->arena, "%s%s", options->prefix ? options->prefix : "",
                                    first->subject);
    if (strlen(name) > LIMIT_NAME_BYTES) {
        reading_problem(reading, first->line,
                        "the subject's name is longer than the limit of %d bytes",
                        LIMIT_NAME_BYTES);
    }
    ARRAY_PUSH(file->protocols, protocol_start(name, options->simulated || says_simulated(draft)));
}

static void add_warnings(Reading *reading, const Tally *tally) {
    if (3 * tally->attempts > tally->actions) {
        reading_note(reading,
                     "%zu of %zu moves are illegal attempts; check the task, the pegs and "
                     "the numbering of disks",
                     tally->attempts, tally->actions);
    }
    if (tally->wrongly_marked > 0) {
        reading_note(reading, "%zu move%s marked illegal but allowed by the rules, and carried out",
                     tally->wrongly_marked, tally->wrongly_marked == 1 ? " was" : "s were");
    }
    if (tally->numbered_remarks > 0) {
        reading_note(reading,
                     "%zu row%s with a move number but no move changed nothing on the board",
                     tally->numbered_remarks, plural_ending(tally->numbered_remarks));
    }
    if (tally->undone > 0) {
        reading_note(reading, "an undo or a redo is kept as the move that it makes on the board");
    }
    if (tally->numbered_on > 0) {
        reading_note(reading,
                     "a restart, a repeat or a problem of practice is a trial of its own, so %zu "
                     "trial%s numbered on",
                     tally->numbered_on, tally->numbered_on == 1 ? " was" : "s were");
    }
    if (tally->problems.assumed > 0 && tally->problems.solved_assumed == 0) {
        reading_note(reading, "no trial reaches the usual goal; if it was another, give --goal");
    }
}

void drafts_play_out(Reading *reading, const Drafts *drafts) {
    Tally tally = {0};
    size_t earlier_problems = reading->findings->problem_count;
    for (size_t d = 0; d < drafts->count; d++) {
        const Draft *draft = &drafts->items[d];
        if (d == 0 || !drafts_share_subject(draft, draft - 1)) {
            start_subject(reading, draft);
        }
        Protocol *protocol = &ARRAY_LAST(reading->file->protocols);
        if (!reading->settings->options.simulated && protocol->simulated != says_simulated(draft)) {
            reading_problem(reading, draft->records[0]->line,
                            "subject '%s' has both real and simulated trials",
                            words_excerpt(protocol->subject).text);
        }
        play_draft(reading, draft, protocol, &tally);
    }
    if (reading->findings->problem_count == earlier_problems) {
        add_warnings(reading, &tally);
    }
}
