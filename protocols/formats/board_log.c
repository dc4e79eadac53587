/* Any log of boards: its columns, its notation and its trials. */
#include "protocols/formats/board_log.h"

#include "protocols/formats/board_columns.h"
#include "protocols/formats/format.h"
#include "protocols/formats/trial_numbers.h"
#include "protocols/words.h"

#include <string.h>

static const RoleSet BOARD_ROLES =
    ROLE_BIT(ROLE_SUBJECT) | ROLE_BIT(ROLE_TRIAL) | ROLE_BIT(ROLE_MOVE) | ROLE_BIT(ROLE_START) |
    ROLE_BIT(ROLE_GOAL) | ROLE_BIT(ROLE_TIME) | ROLE_BIT(ROLE_DISKS) | ROLE_BIT(ROLE_CONDITION) |
    ROLE_BIT(ROLE_UTTERANCE) | ROLE_BIT(ROLE_TASK) | ROLE_BIT(ROLE_SIMULATED) |
    ROLE_BIT(ROLE_CODE) | ROLE_BIT(ROLE_EVENT) | ROLE_BIT(ROLE_BOARD) | ROLE_BIT(ROLE_PEG);

/* The three boards that a row may have. */
static const Role POSITIONS[] = {ROLE_BOARD, ROLE_START, ROLE_GOAL};
enum { POSITION_COUNT = COUNT_OF(POSITIONS) };

typedef struct {
    Series series[POSITION_COUNT];
    int before;
} Layout;

/* ---- Columns ---- */

/* Whether a column changes on most rows within a problem, as jsPsych's trial_index and the
 * Experiment Factory's trial_id do, whose "trials" are clicks. */
static bool counts_rows(const DataTable *table, int column, int board, int goal) {
    size_t pairs = 0;
    size_t changes = 0;
    const DataTableRow *previous = NULL;
    for (const DataTableRow *row = table->rows.items; row < table->rows.items + table->rows.count;
         row++) {
        if (board != NO_COLUMN && data_table_is_missing(table, row->cells[board])) {
            continue;
        }
        if (previous && strcmp(data_table_cell(row, goal), data_table_cell(previous, goal)) == 0) {
            pairs++;
            changes += strcmp(row->cells[column], previous->cells[column]) != 0;
        }
        previous = row;
    }
    return 3 * changes > 2 * pairs;
}

static void set_aside_false_trials(BoardLog *log) {
    const DataTable *table = log->columns.table;
    const char *mapped = log->reading->settings->mapped[ROLE_BOARD];
    int board =
        mapped ? data_table_find_column(table, mapped) : role_find(ROLE_BOARD, table, NULL).column;
    int goal = role_find(ROLE_GOAL, table, NULL).column;
    for (int i = 0; i < (int)table->column_count; i++) {
        if (words_include("trialid trialindex trialidx trialname trialcode",
                          words_key(table->names[i]).text)) {
            log->columns.taken[i] = log->tool->logs_clicks || counts_rows(table, i, board, goal);
        }
    }
}

static bool find_series(BoardLog *log, Layout *layout) {
    const DataTable *table = log->columns.table;
    const char *const *mapped = log->reading->settings->mapped;
    for (size_t p = 0; p < POSITION_COUNT; p++) {
        Role role = POSITIONS[p];
        if (mapping_is_compound(table, mapped[role])) {
            if (!series_from_mapping(log->reading, table, mapped[role], &layout->series[p])) {
                return false;
            }
        } else if (!mapped[role] && log->columns.roles[role] == NO_COLUMN) {
            layout->series[p] = series_find(table, role);
        }
        const IndexList *columns = &layout->series[p].columns;
        if (columns->count > 0) {
            reading_explain(log->reading, "%s: columns '%s' to '%s'", role_label(role),
                            table->names[columns->items[0]], table->names[ARRAY_LAST(*columns)]);
        }
    }
    return true;
}

static bool find_boards(BoardLog *log, Layout *layout) {
    const DataTable *table = log->columns.table;
    int *board = &log->columns.roles[ROLE_BOARD];
    if (!find_series(log, layout)) {
        return false;
    }
    if (*board == NO_COLUMN && layout->series[0].columns.count == 0) {
        *board = column_of_piles(table, log->columns.taken);
        if (*board == NO_COLUMN) {
            return reading_problem(
                log->reading, table->header_line,
                "no column of boards was found; name it with --map board=COLUMN");
        }
        reading_note(log->reading,
                     "the column '%s' was taken for the board after each row; --map board=COLUMN "
                     "names another",
                     words_excerpt(table->names[*board]).text);
    }
    layout->before =
        log->reading->settings->mapped[ROLE_START] ? NO_COLUMN : column_of_earlier_boards(table);
    return true;
}

static int find_click_column(const BoardLog *log) {
    static const char *const NAMES[] = {"mouse_click", "clicked_peg", "peg_clicked", "click",
                                        "key_press",   "key",         "button",      "response"};
    int column = log->columns.roles[ROLE_PEG];
    for (size_t i = 0;
         column == NO_COLUMN && !log->reading->settings->mapped[ROLE_PEG] && i < COUNT_OF(NAMES);
         i++) {
        column = data_table_find_column(log->columns.table, NAMES[i]);
    }
    return column;
}

static void keep_further_columns(BoardLog *log, const Layout *layout) {
    RoleTable *columns = &log->columns;
    bool *used = ARENA_ARRAY(&log->reading->arena, bool, columns->table->column_count);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (columns->roles[role] != NO_COLUMN) {
            used[columns->roles[role]] = role <= ROLE_TIME || role == ROLE_BOARD;
        }
    }
    for (size_t p = 0; p < POSITION_COUNT; p++) {
        for (size_t i = 0; i < layout->series[p].columns.count; i++) {
            used[layout->series[p].columns.items[i]] = true;
        }
    }
    role_table_keep_columns(columns, used);
}

/* ---- Rows ---- */

static const char *position_in(BoardLog *log, const Layout *layout, size_t position,
                               const DataTableRow *row) {
    const Series *series = &layout->series[position];
    return series->columns.count
               ? series_text(series, log->columns.table, row, &log->reading->arena)
               : role_table_value(&log->columns, row, POSITIONS[position]);
}

/* A log's `task` is mostly the laboratory's word for a phase or a kind of click. */
static const char *task_in(BoardLog *log, const DataTableRow *row) {
    const char *task = role_table_value(&log->columns, row, ROLE_TASK);
    bool is_spec = strchr(task, '=') || *task == '{';
    return is_spec || log->reading->settings->mapped[ROLE_TASK] ? task : NULL;
}

/* Makes the table of the rows that have a board, which are all that need a subject and a trial. */
static DataTable select_rows(BoardLog *log, const Layout *layout) {
    const DataTable *table = log->columns.table;
    DataTable boards = *table;
    memset(&boards.rows, 0, sizeof boards.rows);
    log->rows = ARENA_ARRAY(&log->reading->arena, BoardRow, table->rows.count);
    size_t others = 0;
    for (size_t r = 0; r < table->rows.count; r++) {
        const DataTableRow *row = &table->rows.items[r];
        const char *board = row->fault ? "" : position_in(log, layout, 0, row);
        log->rows[r] =
            (BoardRow){row, board, data_table_cell(row, layout->before), .others = others};
        others = *board ? 0 : others + 1;
        if (*board) {
            ARRAY_PUSH(boards.rows, *row);
        }
    }
    return boards;
}

/* Leaves a record for each board in the reading, for the numbering of trials. */
static void read_board_rows(BoardLog *log, const Layout *layout, size_t row_count) {
    RoleTable *columns = &log->columns;
    for (size_t r = 0, index = 0; r < row_count; r++) {
        const DataTableRow *row = log->rows[r].row;
        if (*log->rows[r].board) {
            Record record = role_table_record(columns, index++);
            record.start = position_in(log, layout, 1, row);
            record.goal = position_in(log, layout, 2, row);
            record.task = task_in(log, row);
            record.time_ms = role_table_time_ms(columns, row);
            record.event = role_table_event(columns, row, false);
            ARRAY_PUSH(log->reading->records, record);
        }
    }
    role_table_finish_times(columns);
}

static int compare_rows(const void *left, const void *right) {
    const BoardRow *first = *(BoardRow *const *)left;
    const BoardRow *second = *(BoardRow *const *)right;
    int order = strcmp(first->record.subject, second->record.subject);
    order = order ? order
                  : (first->record.trial > second->record.trial) -
                        (first->record.trial < second->record.trial);
    return order ? order : (first > second) - (first < second);
}

/* Takes the records back from the reading, and sorts their rows by subject and trial. Problems
 * that are counted from 0 become trials from 1. */
static BoardRow **gather_rows(BoardLog *log, size_t row_count) {
    Reading *reading = log->reading;
    size_t count = reading->records.count;
    BoardRow **rows = ARENA_ARRAY(&reading->arena, BoardRow *, count);
    bool from_zero = log->tool->usual_start && reading->numbers_are_names;
    for (size_t r = 0, index = 0; r < row_count; r++) {
        if (*log->rows[r].board) {
            log->rows[r].record = reading->records.items[index];
            from_zero |= reading->numbers_are_names && log->rows[r].record.trial == 0;
            rows[index++] = &log->rows[r];
        }
    }
    for (size_t i = 0; from_zero && i < count; i++) {
        rows[i]->record.trial += rows[i]->record.trial < INT32_MAX;
    }
    reading->records.count = 0;
    qsort(rows, count, sizeof *rows, compare_rows);
    return rows;
}

/* ---- Trials ---- */

typedef ARRAY(BoardTrial) BoardTrials;

static int compare_steps(const void *left, const void *right) {
    const BoardRow *first = *(BoardRow *const *)left;
    const BoardRow *second = *(BoardRow *const *)right;
    return (first->record.number > second->record.number) -
           (first->record.number < second->record.number);
}

/* Step numbers give the order only if each comes once. */
static void order_by_steps(BoardRow **rows, size_t count) {
    BoardRow **sorted = alloc_copy(rows, count * sizeof *rows);
    qsort(sorted, count, sizeof *sorted, compare_steps);
    bool are_distinct = sorted[0]->record.number != NO_NUMBER;
    for (size_t i = 1; i < count; i++) {
        are_distinct &= sorted[i]->record.number != sorted[i - 1]->record.number;
    }
    if (are_distinct) {
        memcpy(rows, sorted, count * sizeof *rows);
    }
    free(sorted);
}

/* A word such as "initial" on every row is about the trial, and marks no start. */
static void drop_repeated_starts(BoardRow **rows, size_t count) {
    bool is_on_all = count > 1;
    for (size_t i = 0; i < count; i++) {
        is_on_all &= rows[i]->record.event == ROW_START;
    }
    for (size_t i = 0; is_on_all && i < count; i++) {
        rows[i]->record.event = ROW_PLAIN;
    }
}

static bool begins_attempt(const BoardLog *log, const BoardRow *first, const BoardRow *previous,
                           const BoardRow *row) {
    int step = row->record.number;
    if (row_event_changes_board(row->record.event)) {
        return false;
    }
    bool counts_anew = step != NO_NUMBER && step <= first->record.number &&
                       (step < previous->record.number || log->tool->logs_pairs);
    return counts_anew || row->record.event == ROW_START;
}

static BoardTrials split_trials(const BoardLog *log, BoardRow **rows, size_t count) {
    BoardTrials trials = {0};
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && rows[end]->record.trial == rows[first]->record.trial &&
               strcmp(rows[end]->record.subject, rows[first]->record.subject) == 0) {
            end++;
        }
        order_by_steps(rows + first, end - first);
        drop_repeated_starts(rows + first, end - first);
        int attempt = 0;
        for (size_t i = first; i < end; i++) {
            if (i == first ||
                begins_attempt(log, ARRAY_LAST(trials).rows[0], rows[i - 1], rows[i])) {
                ARRAY_PUSH(trials, (BoardTrial){rows + i, .attempt = attempt++});
            }
            ARRAY_LAST(trials).count++;
        }
    }
    return trials;
}

static void add_cell(BoardCells *cells, const char *text, const BoardRow *row, bool follows) {
    if (is_given(text)) {
        ARRAY_PUSH(*cells, (BoardCell){text, row->row->line, follows});
    }
}

/* Piles serve for towers of one colour on which one object moves at a time. */
static bool reads_its_own_boards(const Task *task, const char *board) {
    const TaskInfo *info = task_info(task);
    State state;
    if (!task_parse_state(task, board, &state, NULL)) {
        return false;
    }
    View view;
    task_view(task, &state, &view);
    return info->parallel || strcmp(info->place_noun, "peg") != 0 ||
           (info->lettered && view.objects[0].colour);
}

static bool find_notation(BoardLog *log, const Layout *layout, const BoardTrials *trials) {
    const Task *task = log->reading->settings->task;
    if (task && reads_its_own_boards(task, trials->items[0].rows[0]->board)) {
        log->own_notation = task;
        log->reading->has_weighed_flags = false;
        return true;
    }
    BoardCells cells = {0};
    for (const BoardTrial *trial = trials->items; trial < trials->items + trials->count; trial++) {
        const BoardRow *first = trial->rows[0];
        const char *start = is_given(first->record.start) ? first->record.start : first->before;
        add_cell(&cells, start, first, false);
        for (size_t i = 0; i < trial->count; i++) {
            add_cell(&cells, trial->rows[i]->board, trial->rows[i], i > 0 || is_given(start));
        }
        add_cell(&cells, first->record.goal, first, false);
    }
    BoardHints hints = log->tool->boards;
    hints.lists_disks =
        layout->series[0].columns.count > 0 && layout->series[0].kind == SERIES_OF_DISKS;
    bool found = notation_work_out(&log->notation, log->reading, &cells, hints);
    ARRAY_FREE(cells);
    return found;
}

bool board_log_read_piles(BoardLog *log, const char *text, int line, Piles *piles) {
    return notation_read(&log->notation, text, piles) ||
           reading_problem(log->reading, line,
                           "'%s' is not a board like the others in this file; --dry-run shows how "
                           "they were read",
                           words_excerpt(text).text);
}

/* Finds a trial's objects. A board that lacks one shows that the rows are clicks. */
static void survey_trial(BoardLog *log, BoardTrial *trial, PegEvidence *evidence) {
    ObjectSet common = ~(ObjectSet)0;
    const Record *first = &trial->rows[0]->record;
    for (size_t i = 0; i < trial->count + 2; i++) {
        const char *text = i < trial->count    ? trial->rows[i]->board
                           : i == trial->count ? first->start
                                               : first->goal;
        Piles piles;
        if (is_given(text) && notation_read(&log->notation, text, &piles)) {
            trial->objects |= piles_objects(&piles);
            common &= piles_objects(&piles);
            peg_evidence_add(evidence, &piles);
        }
    }
    log->has_clicks |= !log->tool->logs_pairs && (trial->objects & ~common) != 0;
    board_log_learn_clicks(log, trial);
}

static void read_trials(BoardLog *log, BoardTrials *trials) {
    Reading *reading = log->reading;
    PegEvidence evidence = {0};
    for (size_t t = 0; !log->own_notation && t < trials->count; t++) {
        survey_trial(log, &trials->items[t], &evidence);
    }
    reading_explain(reading, "rows: the board after each %s", log->has_clicks ? "click" : "move");
    for (size_t t = 0; t < trials->count; t++) {
        board_trial_read(log, &trials->items[t]);
        if (trials->items[t].start.count > 0) {
            peg_evidence_add(&evidence, &trials->items[t].start);
        }
    }
    if (log->unmarked_restarts > 0) {
        reading_note(
            reading,
            "the board goes back to the start at once, which was read as a restart (%zu time%s)",
            log->unmarked_restarts, plural_ending(log->unmarked_restarts));
    }
    if (!reading->settings->task && evidence.peg_count > 0) {
        reading->assumed_task = notation_task(&log->notation, &reading->arena);
        if (!reading->assumed_task) {
            reading->assumed_task = peg_evidence_task(&evidence, &reading->arena);
            reading->file->pegs =
                task_in(log, trials->items[0].rows[0]->row) ? (PegEvidence){0} : evidence;
        }
    }
}

static void read_rows(BoardLog *log, const Layout *layout) {
    const DataTable *whole = log->columns.table;
    DataTable boards = select_rows(log, layout);
    log->columns.table = &boards;
    keep_further_columns(log, layout);
    role_table_prepare_times(&log->columns);
    read_board_rows(log, layout, whole->rows.count);
    size_t count = boards.rows.count;
    if (count > 0 && trial_numbers_assign(&log->columns, true)) {
        BoardTrials trials = split_trials(log, gather_rows(log, whole->rows.count), count);
        if (find_notation(log, layout, &trials)) {
            read_trials(log, &trials);
        }
        ARRAY_FREE(trials);
    } else {
        log->reading->records.count = 0;
    }
    log->columns.table = whole;
    ARRAY_FREE(boards.rows);
}

void board_log_read(Reading *reading, const DataTable *table, const BoardTool *tool) {
    BoardLog log = {role_table_new(reading, table, &tool->table), reading, tool,
                    .has_clicks = tool->logs_clicks, .click_base = -1};
    Layout layout = {0};
    reading->pegs_are_letters = reading->has_weighed_flags = true;
    set_aside_false_trials(&log);
    if (role_table_claim(&log.columns, BOARD_ROLES) && find_boards(&log, &layout)) {
        log.click_column = find_click_column(&log);
        log.counter_column =
            tool->lift_counter ? data_table_find_column(table, tool->lift_counter) : NO_COLUMN;
        read_rows(&log, &layout);
    }
    for (size_t p = 0; p < POSITION_COUNT; p++) {
        ARRAY_FREE(layout.series[p].columns);
    }
    string_map_free(&log.clicked_pegs);
    role_table_free(&log.columns);
}

/* ---- The format ---- */

/* A column called `state` may as well be in a table of addresses, so its values must be boards. */
static bool shows_boards(const DataTable *table, int column, const Task *task) {
    size_t boards = 0;
    for (size_t r = 0; column != NO_COLUMN && r < table->rows.count && boards < 20; r++) {
        const char *cell = table->rows.items[r].cells[column];
        Outline outline;
        State state;
        if (data_table_is_missing(table, cell)) {
            continue;
        }
        bool is_read = outline_read(cell, false, &outline);
        bool is_short = is_read && strlen(cell) > 1 &&
                        (!cell[strspn(cell, "01234.-_")] || !cell[strspn(cell, "ABCDabcd-_")] ||
                         !cell[strspn(cell, "LMCR-_")]);
        bool is_list = is_read && outline.count > 1 &&
                       (strchr(cell, ',') || strlen(outline.words[0].text) == 1);
        if (!is_short && !is_list && !(is_read && outline.piles >= 3) &&
            !(task && task_parse_state(task, cell, &state, NULL))) {
            break;
        }
        boards++;
    }
    return boards > 0;
}

static bool recognises(const Content *content, const ImportSettings *settings) {
    const DataTable *table = content->table;
    const char *mapped = settings->mapped[ROLE_BOARD];
    if (mapped || format_finds_moves(table, settings) ||
        table_has_columns(table, "trial_type start_state moves")) {
        return is_given(mapped);
    }
    Series series = series_find(table, ROLE_BOARD);
    bool has_series = series.columns.count > 0;
    ARRAY_FREE(series.columns);
    return has_series ||
           shows_boards(table, role_find(ROLE_BOARD, table, NULL).column, settings->task) ||
           (table->separator != ' ' && column_of_piles(table, NULL) != NO_COLUMN);
}

static void read_boards(Reading *reading, const Content *content) {
    static const BoardTool NO_TOOL = {.table = {.own_columns = ""}};
    board_log_read(reading, content->table, &NO_TOOL);
}

const Format BOARDS_FORMAT = {
    .name = "boards",
    .aliases = "bids",
    .title = "a log of boards",
    .columns = "current_position goal_state start_state",
    .reads_tables = true,
    .recognises = recognises,
    .read = read_boards,
};
