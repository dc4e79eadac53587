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
    size_t assumed_problems, solved_assumed;
    bool lacks_problem;
} Tally;

typedef struct {
    Reading *reading;
    const Draft *draft;
    Tally *tally;
    Protocol *protocol;
    Trial *trial;
    bool board_is_known, is_numbered;
    const Record *last_move, *first_illegal;
    size_t illegal_count;
} Referee;

/* ---- The problem ---- */

static const char *task_advice(const Draft *draft) {
    bool is_london = strcmp(task_info(draft->task)->name, "london") == 0;
    if (!draft->task_is_assumed || !is_london) {
        return "";
    }
    return " (for other pegs give --task london:capacities=3-3-3 or the like, and for the Tower of "
           "Hanoi --task classic)";
}

/* With a number of disks, a single peg stands for a tower on it. */
static bool parse_position(const Draft *draft, const char *text, int disks, const State *start,
                           State *state, Error *error) {
    char tower[TASK_MAX_OBJECTS + 1] = {0};
    if (disks > 1 && disks <= TASK_MAX_OBJECTS && strlen(text) == 1) {
        text = memset(tower, *text, (size_t)disks);
    }
    return start ? task_parse_goal(draft->task, text, start, state, error)
                 : task_parse_state(draft->task, text, state, error);
}

typedef enum { POSITION_ABSENT, POSITION_FOUND, POSITION_WRONG } PositionSearch;

/* Finds the goal if `start` is given, and else the start. Every row that has one must agree. */
static PositionSearch find_position(Reading *reading, const Draft *draft, int disks,
                                    const State *start, State *state) {
    const ImportOptions *options = &reading->settings->options;
    const char *first_text = NULL;
    int first_line = 0;
    Error error;
    for (size_t i = 0; i < draft->count; i++) {
        const Record *record = draft->records[i];
        const char *text = start ? record->goal : record->start;
        State other;
        if (!is_given(text) || (first_text && strcmp(text, first_text) == 0)) {
            continue;
        }
        if (!parse_position(draft, text, disks, start, first_text ? &other : state, &error)) {
            reading_problem(reading, record->line, "%s%s", error.message, task_advice(draft));
            return POSITION_WRONG;
        }
        if (first_text && !state_equal(&other, state)) {
            reading_problem(reading, record->line,
                            "the %s is '%s' here but '%s' on line %d, in the same trial",
                            start ? "goal" : "start", words_excerpt(text).text,
                            words_excerpt(first_text).text, first_line);
            return POSITION_WRONG;
        }
        first_line = first_text ? first_line : record->line;
        first_text = first_text ? first_text : text;
    }
    const char *flag = start ? options->goal : options->start;
    if (!first_text && flag && !parse_position(draft, flag, disks, start, state, &error)) {
        reading_problem(reading, 0, "--%s: %s", start ? "goal" : "start", error.message);
        return POSITION_WRONG;
    }
    return first_text || flag ? POSITION_FOUND : POSITION_ABSENT;
}

static bool report_no_problem(Reading *reading, const Draft *draft, Tally *tally,
                              const char *what) {
    if (!tally->lacks_problem) {
        reading_problem(
            reading, draft->records[0]->line,
            "this trial has no %s; give --disks N for a tower that goes from A to C, or "
            "--start and --goal, or name the column with --map %s=COLUMN",
            what, what);
    }
    tally->lacks_problem = true;
    return false;
}

static bool find_problem(Reading *reading, const Draft *draft, Tally *tally, State *start,
                         State *goal, bool *goal_is_assumed) {
    int line = draft->records[0]->line;
    int disks = 0;
    for (size_t i = 0; i < draft->count && disks == 0; i++) {
        disks = draft->records[i]->disks;
    }
    disks = disks ? disks : reading->settings->options.disks;
    State usual_start;
    State usual_goal;
    Error error;
    bool has_usual =
        disks && task_default_problem(draft->task, disks, &usual_start, &usual_goal, &error);

    PositionSearch search = find_position(reading, draft, disks, NULL, start);
    if (search == POSITION_ABSENT && !has_usual) {
        return disks ? reading_fail(reading, line, &error)
                     : report_no_problem(reading, draft, tally, "start");
    }
    *start = search == POSITION_ABSENT ? usual_start : *start;
    search = search == POSITION_WRONG ? search : find_position(reading, draft, disks, start, goal);
    *goal_is_assumed = search == POSITION_ABSENT;
    if (*goal_is_assumed && !(has_usual && usual_goal.object_count == start->object_count)) {
        return report_no_problem(reading, draft, tally, "goal");
    }
    *goal = *goal_is_assumed ? usual_goal : *goal;
    return search != POSITION_WRONG;
}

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
    Finding *finding = findings_add(findings, true, referee->reading->file->path, record->line,
                                    "illegal move %s: %s%s", text_string(&what), rule,
                                    referee->first_illegal ? "" : task_advice(referee->draft));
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
               "numbered within sessions or blocks, give --map trial=COLUMN+COLUMN",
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

static void replay_record(Referee *referee, const Record *record) {
    Step step = {.kind = record->put_back ? STEP_PUT_BACK : STEP_REMARK,
                 .number = record->number == NO_NUMBER ? 0 : record->number,
                 .row_ms = record->time_ms};
    if (record->unreadable ||
        (record_has_move(record) && !parse_move(referee, record, &step.move))) {
        referee->board_is_known = false;
    }
    if (!referee->board_is_known || (record_has_move(record) && !judge(referee, record, &step))) {
        return;
    }
    referee->tally->numbered_remarks += step.kind == STEP_REMARK && step.number > 0;
    if (step.kind == STEP_MOVE) {
        referee->last_move = record;
        step.number = referee->is_numbered ? step.number : (int)referee->trial->moves.count + 1;
    }
    for (size_t i = 0; i < record->field_count; i++) {
        step_add_field(referee->protocol, &step, record->fields[i].name, record->fields[i].value);
    }
    trial_add_step(referee->trial, &step, NULL);
}

static const char *find_design(Reading *reading, const Draft *draft) {
    for (size_t i = 0; i < draft->count; i++) {
        if (is_given(draft->records[i]->design)) {
            return arena_string(&reading->file->arena, draft->records[i]->design);
        }
    }
    return NULL;
}

static void replay_draft(Reading *reading, const Draft *draft, Protocol *protocol, Tally *tally) {
    State start;
    State goal;
    bool goal_is_assumed = false;
    const Record *first = draft->records[0];
    if (!draft->task || !find_problem(reading, draft, tally, &start, &goal, &goal_is_assumed)) {
        return;
    }
    int offset = reading->settings->options.trial_offset;
    if (first->trial > INT_MAX - offset) {
        reading_problem(reading, first->line, "--trial-offset makes this trial's number too large");
        return;
    }
    Trial *trial = protocol_add_trial(protocol, first->trial + offset, draft->task, &start, &goal);
    ARRAY_PUSH(reading->file->sources,
               (TrialSource){first->line, first->origin, find_design(reading, draft)});
    Referee referee = {reading, draft, tally, protocol, trial, .board_is_known = !draft->is_broken};
    for (size_t i = 0; i < draft->count; i++) {
        referee.is_numbered |= draft->records[i]->number != NO_NUMBER;
    }
    for (size_t i = 0; i < draft->count; i++) {
        replay_record(&referee, draft->records[i]);
    }
    tally->assumed_problems += goal_is_assumed;
    tally->solved_assumed += goal_is_assumed && trial_is_solved(trial);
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

static void start_subject(Reading *reading, const Draft *draft, StringMap *keys) {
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
    Key key = words_key(name);
    size_t twin = 0;
    if (*key.text && string_map_get(keys, key.text, &twin)) {
        reading_note(reading, "'%s' and '%s' were kept as two subjects",
                     words_excerpt(file->protocols.items[twin].subject).text,
                     words_excerpt(name).text);
    }
    string_map_put(keys, key.text, file->protocols.count);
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
    if (tally->assumed_problems > 0 && tally->solved_assumed == 0) {
        reading_note(reading, "no trial reaches the usual goal; if it was another, give --goal");
    }
}

void drafts_replay(Reading *reading, const Drafts *drafts) {
    Tally tally = {0};
    StringMap subject_keys = {0};
    size_t earlier_problems = reading->findings->problem_count;
    for (size_t d = 0; d < drafts->count; d++) {
        const Draft *draft = &drafts->items[d];
        if (d == 0 || !drafts_share_subject(draft, draft - 1)) {
            start_subject(reading, draft, &subject_keys);
        }
        Protocol *protocol = &ARRAY_LAST(reading->file->protocols);
        if (!reading->settings->options.simulated && protocol->simulated != says_simulated(draft)) {
            reading_problem(reading, draft->records[0]->line,
                            "subject '%s' has both real and simulated trials",
                            words_excerpt(protocol->subject).text);
        }
        replay_draft(reading, draft, protocol, &tally);
    }
    string_map_free(&subject_keys);
    if (reading->findings->problem_count == earlier_problems) {
        add_warnings(reading, &tally);
    }
}
