/* Finds the moves between the boards of one trial. One click lifts an object and another sets it
 * down; a click on an empty or a full peg, and a time-out, change nothing. The boards are trusted
 * and the rows' labels are not, except to say undo or restart. */
#include "protocols/formats/board_log.h"
#include "protocols/table/number.h"
#include "protocols/words.h"

#include <math.h>
#include <string.h>

typedef struct {
    BoardLog *log;
    const BoardTrial *trial;
    Record problem; /* with the start and the goal in our notation */
    Piles board;
    int held, held_from; /* the object in the hand, or 0, and its peg */
    int lifts;
    double time_ms;         /* of the rows since the last record */
    ARRAY(PileChange) made; /* for an undo whose row shows no board */
} Follower;

static void spend(Follower *follower, double time_ms) {
    bool are_intervals = follower->log->reading->timing == TIMING_INTERVAL;
    follower->time_ms = are_intervals ? time_rounded(follower->time_ms + time_ms) : time_ms;
}

/* Adds a record with the row's further values, and the time that has been spent. */
static Record *add_record(Follower *follower, const Record *row, const char *log_event) {
    Reading *reading = follower->log->reading;
    Record record = *row;
    record.subject = follower->problem.subject;
    record.trial = follower->problem.trial;
    record.attempt = follower->trial->attempt;
    record.start = follower->problem.start;
    record.goal = follower->problem.goal;
    record.task = follower->problem.task;
    record.disks = follower->problem.disks;
    record.simulated = follower->problem.simulated;
    record.number = NO_NUMBER;
    record.time_ms = follower->time_ms;
    record.event = ROW_PLAIN;
    follower->time_ms = 0;
    reading_add_field(reading, &record, FIELD_LOG_EVENT, log_event);
    ARRAY_PUSH(reading->records, record);
    return &ARRAY_LAST(reading->records);
}

static bool has_speech(const Record *record) {
    return record_field(record, FIELD_UTTERANCE);
}

/* Words on a row that makes no record of its own. */
static void keep_speech(Follower *follower, const Record *row) {
    double spent_ms = follower->time_ms;
    if (has_speech(row)) {
        add_record(follower, row, NULL)->time_ms = NAN;
    }
    follower->time_ms = spent_ms;
}

static void add_move(Follower *follower, const Record *row, int to) {
    static const char *const PEGS[MOST_PILES] = {"A", "B", "C", "D", "E", "F", "G", "H"};
    BoardLog *log = follower->log;
    ObjectSet objects = follower->trial->objects;
    bool is_put_back = to == follower->held_from;
    Record *record = add_record(follower, row, is_put_back ? step_kind_name(STEP_PUT_BACK) : NULL);
    record->disk = arena_format(&log->reading->arena, "%d", object_number(objects, follower->held));
    record->from = PEGS[follower->held_from];
    record->to = PEGS[to];
    record->event = row->event == ROW_UNDO && !is_put_back ? ROW_UNDO : ROW_PLAIN;
    notation_add_names(&log->notation, log->reading, objects, follower->held, record);
    if (record->event == ROW_UNDO) {
        follower->made.count -= follower->made.count > 0;
    } else if (!is_put_back) {
        ARRAY_PUSH(follower->made,
                   (PileChange){follower->held_from, to, follower->held, follower->held});
    }
    follower->held = 0;
}

static void restart(Follower *follower, const Record *row) {
    add_record(follower, row, "reset")->event = ROW_RESTART;
    follower->board = follower->trial->start;
    follower->held = 0;
    follower->made.count = 0;
}

static void undo(Follower *follower, const Record *row) {
    if (follower->made.count > 0 && !follower->held) {
        PileChange last = ARRAY_POP(follower->made);
        follower->board.heights[last.to]--;
        piles_push(&follower->board, last.from, last.lifted);
        add_record(follower, row, NULL)->event = ROW_UNDO;
    }
}

static Record record_of_other(BoardLog *log, const DataTableRow *row) {
    Record record = {.line = row->line, .time_ms = NAN};
    if (!row->fault) {
        TimeCells times = log->columns.times;
        time_parse(&times, role_table_value(&log->columns, row, ROLE_TIME), &record.time_ms, NULL);
        record.event = role_table_event(&log->columns, row, false);
        reading_add_fields(log->reading, &record, &log->columns.further, row);
    }
    return record;
}

/* Rows of other events between two boards take time, and may hold speech, an undo or a restart. */
static void follow_others(Follower *follower, const BoardRow *previous, const BoardRow *row) {
    for (const BoardRow *other = previous + 1; row - row->others == previous + 1 && other < row;
         other++) {
        Record record = record_of_other(follower->log, other->row);
        if (!isnan(record.time_ms) || record.event == ROW_UNDO) {
            spend(follower, record.time_ms);
        }
        if (record.event == ROW_RESTART) {
            follower->time_ms = isnan(record.time_ms) ? NAN : follower->time_ms;
            restart(follower, &record);
        } else if (record.event == ROW_UNDO) {
            undo(follower, &record);
        } else {
            keep_speech(follower, &record);
        }
    }
}

/* Running times count from the row that shows the problem, whether or not it has a board. */
static void mark_origin(Follower *follower, const BoardRow *first) {
    Record origin = first->record;
    if (!follower->trial->first_row_is_start) {
        origin = first->others ? record_of_other(follower->log, first[-1].row) : (Record){0};
        if (origin.event != ROW_START) {
            return;
        }
    }
    keep_speech(follower, &origin);
    if (follower->log->reading->timing != TIMING_INTERVAL && !isnan(origin.time_ms)) {
        follower->time_ms = origin.time_ms;
        add_record(follower, &(Record){.line = origin.line}, "start")->event = ROW_START;
    }
}

/* Step numbers show a lost or doubled row even where the boards that are left are in order. */
static bool check_step(const Follower *follower, const BoardRow *previous, const BoardRow *row) {
    Reading *reading = follower->log->reading;
    int step = row->record.number;
    int before = previous ? previous->record.number : NO_NUMBER;
    bool is_skipped = before != NO_NUMBER && step > before + 1 + (int)row->others;
    bool is_doubled = before != NO_NUMBER && step == before && follower->log->tool->logs_pairs;
    bool lacks_first = !previous && step > 0 && follower->log->tool->logs_pairs;
    return !(is_skipped || is_doubled || lacks_first) ||
           reading_problem(reading, row->row->line,
                           "step %d does not follow step %d of its trial; a row is missing or "
                           "doubled. If only the numbers are wrong, ignore them with --map move=",
                           step, step - 1);
}

/* The log may count the lifts, which shows a lost row or two sessions under one name. */
static bool check_lifts(const Follower *follower, const BoardRow *row) {
    const BoardLog *log = follower->log;
    int logged = 0;
    return !number_parse_whole(data_table_cell(row->row, log->counter_column), &logged) ||
           logged == follower->lifts ||
           reading_problem(log->reading, row->row->line,
                           "%s is %d, but the boards show %d; rows are missing, or two "
                           "sessions have one subject's name",
                           log->tool->lift_counter, logged, follower->lifts);
}

/* In a trial's last row, a pair of clicks that changes nothing was cut short by the time limit. */
static void follow_no_change(Follower *follower, const BoardRow *row, bool is_last) {
    const BoardLog *log = follower->log;
    RowEvent event = row->record.event;
    if (log->has_clicks) {
        keep_speech(follower, &row->record);
    } else if (event == ROW_PUT_BACK || (log->tool->logs_pairs && !is_last && event == ROW_PLAIN)) {
        add_record(follower, &row->record, step_kind_name(STEP_PUT_BACK))->event = ROW_PUT_BACK;
    } else {
        keep_speech(follower, &row->record);
        bool is_time_out = event == ROW_TIME_OUT || (log->tool->logs_pairs && is_last);
        Record bare = has_speech(&row->record) ? (Record){.line = row->row->line} : row->record;
        add_record(follower, &bare, is_time_out ? "time-out" : "no change");
    }
}

static bool refuse_jump(const Follower *follower, const BoardRow *previous, const BoardRow *row) {
    Reading *reading = follower->log->reading;
    const char *before = previous ? previous->board : follower->problem.start;
    return reading_problem(
        reading, row->row->line, "no single %s leads from the board %s to %s%s",
        follower->log->has_clicks ? "click" : "move", words_excerpt(before).text,
        words_excerpt(row->board).text,
        previous
            ? "; a row is missing, or a new trial begins here and --map trial=COLUMN must say so"
            : "; the first is this trial's start, and --map start= sets its column aside");
}

static bool follow_row(Follower *follower, const BoardRow *previous, const BoardRow *row,
                       bool is_last) {
    Piles after;
    if (!board_log_read_piles(follower->log, row->board, row->row->line, &after)) {
        return false;
    }
    spend(follower, row->record.time_ms);
    PileChange change;
    bool is_step =
        piles_compare(&follower->board, &after, &change) &&
        (change.lifted ? !follower->held : !change.set_down || change.set_down == follower->held);
    bool is_unchanged = is_step && !change.lifted && !change.set_down;
    bool is_start = piles_equal(&after, &follower->trial->start);
    if (row->record.event == ROW_RESTART ? is_start || is_unchanged : !is_step && is_start) {
        follower->log->unmarked_restarts += row->record.event != ROW_RESTART;
        restart(follower, &row->record);
        return true;
    }
    if (!is_step) {
        return refuse_jump(follower, previous, row);
    }
    follower->board = after;
    if (change.lifted) {
        follower->held = change.lifted;
        follower->held_from = change.from;
        follower->lifts++;
    }
    if (change.set_down) {
        add_move(follower, &row->record, change.to);
    } else if (change.lifted) {
        keep_speech(follower, &row->record);
    } else {
        follow_no_change(follower, row, is_last);
    }
    return check_lifts(follower, row);
}

static bool find_goal(Follower *follower) {
    BoardLog *log = follower->log;
    const BoardTrial *trial = follower->trial;
    ImportSettings *settings = log->reading->settings;
    const char *flag = settings->options.goal;
    Piles goal;
    Piles given;
    const char *text = NULL;
    for (size_t i = 0; i < trial->count; i++) {
        const Record *record = &trial->rows[i]->record;
        if (is_given(record->goal) && text && strcmp(text, record->goal) != 0) {
            return reading_problem(log->reading, record->line,
                                   "the goal changes within a trial; if a new one begins here, "
                                   "name the column that says so with --map trial=COLUMN");
        }
        text = is_given(record->goal) ? record->goal : text;
    }
    bool flag_is_read = flag && board_log_read_flag(log, trial, flag, &given);
    if (text && !board_log_read_piles(log, text, trial->rows[0]->row->line, &goal)) {
        return false;
    }
    if (text && flag) {
        reading_weigh_flag(log->reading, &settings->goal_use,
                           flag_is_read && piles_equal(&given, &goal), trial->rows[0]->row->line);
    }
    settings->goal_use.is_used |= !text && flag;
    follower->problem.goal =
        text || flag_is_read
            ? piles_print(text ? &goal : &given, trial->objects, &log->reading->arena)
            : NULL;
    return true;
}

static void follow_piles(Follower *follower, BoardTrial *trial) {
    BoardLog *log = follower->log;
    if (!check_step(follower, NULL, trial->rows[0]) || !board_trial_find_start(log, trial) ||
        !find_goal(follower)) {
        return;
    }
    follower->board = trial->start;
    follower->problem.start = piles_print(&trial->start, trial->objects, &log->reading->arena);
    mark_origin(follower, trial->rows[0]);
    size_t earlier_records = log->reading->records.count;
    for (size_t i = trial->first_row_is_start; i < trial->count; i++) {
        const BoardRow *previous = i > 0 ? trial->rows[i - 1] : NULL;
        if (previous) {
            follow_others(follower, previous, trial->rows[i]);
        }
        if (!check_step(follower, previous, trial->rows[i]) ||
            !follow_row(follower, previous, trial->rows[i], i + 1 == trial->count)) {
            return;
        }
    }
    if (log->reading->records.count == earlier_records) {
        add_record(follower, &trial->rows[0]->record, "no move")->time_ms = NAN;
    }
}

/* ---- Puzzles that are not piles, in their own notation ---- */

static bool read_state(const Follower *follower, const char *text, int line, State *state) {
    Error error;
    return task_parse_state(follower->log->own_notation, text, state, &error) ||
           reading_fail(follower->log->reading, line, &error);
}

static void follow_states(Follower *follower, const BoardTrial *trial) {
    Reading *reading = follower->log->reading;
    const Task *task = follower->log->own_notation;
    const char *flag = reading->settings->options.start;
    const Record *first = &trial->rows[0]->record;
    bool is_shown = first->number == 0 || first->event == ROW_START ||
                    (flag && strcmp(flag, START_IN_FIRST_ROW) == 0);
    const char *start = is_given(first->start) ? first->start
                        : is_shown             ? trial->rows[0]->board
                                               : flag;
    State board;
    if (!start) {
        reading_problem(reading, first->line,
                        "the log does not show where this trial starts; give --start STATE, or "
                        "--start " START_IN_FIRST_ROW);
    }
    follower->problem.start = start;
    for (size_t i = 0; start && i < trial->count; i++) {
        const BoardRow *row = trial->rows[i];
        State after;
        Move move;
        if ((i == 0 && !read_state(follower, start, first->line, &board)) ||
            !read_state(follower, row->board, row->row->line, &after)) {
            return;
        }
        bool is_unchanged = state_equal(&board, &after);
        if (!is_unchanged && !task_infer_move(task, &board, &after, &move)) {
            refuse_jump(follower, i > 0 ? trial->rows[i - 1] : NULL, row);
            return;
        }
        spend(follower, i == 0 && is_unchanged && reading->timing == TIMING_INTERVAL
                            ? 0
                            : row->record.time_ms);
        Record *record = add_record(follower, &row->record,
                                    !is_unchanged ? NULL
                                    : i == 0      ? "start"
                                                  : "no change");
        if (!is_unchanged) {
            MoveColumns columns = task_move_columns(task, &move);
            record->disk = arena_string(&reading->arena, columns.disk);
            record->from = arena_string(&reading->arena, columns.from);
            record->to = arena_string(&reading->arena, columns.to);
        }
        board = after;
    }
}

void board_trial_read(BoardLog *log, BoardTrial *trial) {
    Follower follower = {log, trial, .problem = trial->rows[0]->record};
    if (log->own_notation) {
        follow_states(&follower, trial);
    } else {
        follow_piles(&follower, trial);
    }
    ARRAY_FREE(follower.made);
}
