/* Finds where a trial of a log of boards starts, which many logs leave out. In order of trust:
 * a column, a row that shows it, the first click, the user's flag, the usual start. Whichever is
 * taken must lead to the first board. */
#include "protocols/formats/board_log.h"
#include "protocols/words.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* ---- The column of clicks ---- */

/* The last number in a name such as "tol_peg_2"; negative if it has none. */
static int number_of_click(const char *click) {
    size_t length = strlen(click);
    bool has_one =
        length > 0 && isdigit((unsigned char)click[length - 1]) &&
        (length == 1 || !(isdigit((unsigned char)click[length - 2]) || click[length - 2] == '.'));
    return has_one ? click[length - 1] - '0' : -1;
}

void board_log_learn_clicks(BoardLog *log, const BoardTrial *trial) {
    Piles boards[2];
    bool was_read = false;
    for (size_t i = 0; log->click_column != NO_COLUMN && i < trial->count; i++) {
        const char *click = trial->rows[i]->row->cells[log->click_column];
        bool is_read = notation_read(&log->notation, trial->rows[i]->board, &boards[i % 2]);
        PileChange change;
        if (is_read && was_read && piles_compare(&boards[(i + 1) % 2], &boards[i % 2], &change) &&
            !change.lifted != !change.set_down) {
            size_t peg = (size_t)(change.lifted ? change.from : change.to);
            size_t known = peg;
            string_map_get(&log->clicked_pegs, click, &known);
            string_map_put(&log->clicked_pegs, click, peg);
            log->click_base = number_of_click(click) - (int)peg;
            log->click_column =
                known == peg ? log->click_column : NO_COLUMN; /* it says something else */
        }
        was_read = is_read;
    }
}

static int clicked_peg(const BoardLog *log, const BoardRow *row) {
    const char *click = data_table_cell(row->row, log->click_column);
    size_t peg = 0;
    if (*click && string_map_get(&log->clicked_pegs, click, &peg)) {
        return (int)peg;
    }
    int base = strncmp(click, "tol_peg_", 8) == 0 ? 1 : log->click_base;
    int number = number_of_click(click);
    if (number < 0 && log->clicked_pegs.count > 0) {
        const Task *classic = task_cache_open(&log->reading->settings->tasks, "classic", NULL);
        int by_word = peg_naming_find(&(PegNaming){log->reading, SCHEME_WORDS, 0}, classic, click);
        return by_word != NO_PLACE
                   ? by_word
                   : peg_naming_find(&(PegNaming){log->reading, SCHEME_OWN, 0}, classic, click);
    }
    return (base == 0 || base == 1) && number >= base ? number - base : NO_PLACE;
}

/* ---- Starts that are given ---- */

/* Our notation numbers the objects by their rank. */
static int object_of_number(ObjectSet objects, int number) {
    int object = 1;
    while (object <= TASK_MAX_OBJECTS &&
           !(objects >> object & 1 && object_number(objects, object) == number)) {
        object++;
    }
    return object;
}

static bool read_own_notation(const BoardLog *log, const BoardTrial *trial, const char *text,
                              Piles *piles) {
    ImportSettings *settings = log->reading->settings;
    int roomy[MOST_PILES];
    for (int peg = 0; peg < MOST_PILES; peg++) {
        roomy[peg] = TASK_MAX_OBJECTS;
    }
    const char *spec = log->notation.is_hanoi
                           ? notation_task(&log->notation, &log->reading->arena)
                           : london_task(roomy, log->notation.peg_count, &log->reading->arena);
    const Task *task =
        settings->task ? settings->task : task_cache_open(&settings->tasks, spec, NULL);
    State state;
    if (!task || !task_parse_state(task, text, &state, NULL)) {
        return false;
    }
    View view;
    task_view(task, &state, &view);
    *piles = (Piles){.count = log->notation.peg_count};
    bool valid = true;
    for (int height = 0; height < view.object_count; height++) {
        for (int i = 0; i < view.object_count; i++) {
            valid &=
                view.objects[i].height != height ||
                piles_push(piles, view.objects[i].place, object_of_number(trial->objects, i + 1));
        }
    }
    return valid;
}

bool board_log_read_flag(const BoardLog *log, const BoardTrial *trial, const char *flag,
                         Piles *piles) {
    return (read_own_notation(log, trial, flag, piles) ||
            notation_read(&log->notation, flag, piles)) &&
           piles_objects(piles) == trial->objects;
}

static bool leads_to(const BoardLog *log, const Piles *start, const BoardRow *row,
                     const Piles *first) {
    PileChange change;
    int clicked = clicked_peg(log, row);
    return piles_compare(start, first, &change) && !(log->has_clicks && change.set_down) &&
           (!change.lifted || change.set_down || clicked == NO_PLACE || clicked == change.from);
}

/* ---- Starts that the log shows ---- */

static bool has_room(const BoardLog *log, const Piles *piles, int peg, int object) {
    const Task *task = log->reading->settings->task;
    int capacity = task ? task_info(task)->places[peg].capacity : log->notation.capacities[peg];
    int height = piles->heights[peg];
    bool is_strict = log->notation.is_hanoi && (!task || task_info(task)->ordered);
    return (capacity == 0 || height < capacity) &&
           !(is_strict && height && piles->objects[peg][height - 1] < object);
}

/* The first click has lifted an object: from the peg clicked, or the only one that had room. */
static bool put_back_first(const BoardLog *log, BoardTrial *trial, const Piles *first) {
    int object = __builtin_ctzll(trial->objects & ~piles_objects(first));
    int peg = clicked_peg(log, trial->rows[0]);
    int roomy = 0;
    for (int each = 0; each < first->count && clicked_peg(log, trial->rows[0]) == NO_PLACE;
         each++) {
        roomy += has_room(log, first, each, object);
        peg = has_room(log, first, each, object) ? each : peg;
    }
    trial->start = *first;
    return roomy <= 1 && piles_push(&trial->start, peg, object) &&
           piles_objects(&trial->start) == trial->objects;
}

static bool is_marked_as_start(const BoardLog *log, const BoardTrial *trial) {
    const Record *first = &trial->rows[0]->record;
    const char *flag = log->reading->settings->options.start;
    return first->event == ROW_START || (flag && strcmp(flag, START_IN_FIRST_ROW) == 0);
}

/* These are signs, which a flag that says otherwise outweighs: a count may start at 0 after the
 * first move. */
static bool looks_like_start(const BoardLog *log, const BoardTrial *trial, const Piles *first) {
    const Record *record = &trial->rows[0]->record;
    bool takes_no_time = record->time_ms == 0 || (isnan(record->time_ms) && trial->count > 1 &&
                                                  !isnan(trial->rows[1]->record.time_ms));
    bool is_tower = false;
    for (int peg = 0; log->notation.is_hanoi && peg < first->count; peg++) {
        is_tower |=
            first->heights[peg] > 1 && first->heights[peg] == __builtin_popcountll(trial->objects);
    }
    bool has_taken_time = log->reading->timing == TIMING_INTERVAL && record->time_ms > 0;
    return takes_no_time || is_tower ||
           (record->number == 0 && (!has_taken_time || log->tool->logs_pairs));
}

static bool ask_for_start(BoardLog *log, const BoardTrial *trial, bool is_lifted) {
    if (!log->has_asked_for_start) {
        reading_problem(log->reading, trial->rows[0]->row->line,
                        "the log does not show where this trial starts; give --start STATE, or "
                        "name the column with "
                        "--map start=COLUMN, or %s",
                        is_lifted
                            ? "that of the peg clicked with --map peg=COLUMN"
                            : "give --disks N for a tower on A, or --start " START_IN_FIRST_ROW
                              " if each trial's first row shows it");
    }
    log->has_asked_for_start = true;
    return false;
}

static bool refuse_start(BoardLog *log, const BoardTrial *trial, const char *option,
                         const char *value) {
    if (!log->has_asked_for_start) {
        reading_problem(
            log->reading, trial->rows[0]->row->line,
            "this trial's first board, '%s', cannot come from the start that %s %s gives",
            words_excerpt(trial->rows[0]->board).text, option, words_excerpt(value).text);
    }
    log->has_asked_for_start = true;
    return false;
}

/* Finds the start that the user's flags give, if they give any. */
static bool take_flag(BoardLog *log, BoardTrial *trial, const Piles *first,
                      bool *is_given_by_user) {
    ImportSettings *settings = log->reading->settings;
    const char *flag = settings->options.start;
    int disks =
        trial->rows[0]->record.disks ? trial->rows[0]->record.disks : settings->options.disks;
    char tower[TASK_MAX_OBJECTS + 1] = {0};
    if (disks > 0 && disks <= TASK_MAX_OBJECTS && log->notation.is_hanoi &&
        (!flag || strlen(flag) == 1)) {
        memset(tower, flag ? *flag : 'A', (size_t)disks);
    }
    *is_given_by_user = flag || *tower;
    if (!*is_given_by_user) {
        return false;
    }
    bool fits = board_log_read_flag(log, trial, *tower ? tower : flag, &trial->start) &&
                leads_to(log, &trial->start, trial->rows[0], first);
    settings->start_use.is_used |= fits;
    *is_given_by_user = fits || flag || settings->options.disks;
    return fits || (*is_given_by_user && (flag || !looks_like_start(log, trial, first)) &&
                    refuse_start(log, trial, flag ? "--start" : "--disks",
                                 flag ? flag : arena_format(&log->reading->arena, "%d", disks)));
}

static bool infer_start(BoardLog *log, BoardTrial *trial, const Piles *first) {
    bool is_lifted = piles_objects(first) != trial->objects;
    bool is_given_by_user = false;
    if (take_flag(log, trial, first, &is_given_by_user)) {
        return true;
    }
    if (is_given_by_user && log->has_asked_for_start) {
        return false;
    }
    trial->start = *first;
    if (is_lifted ? put_back_first(log, trial, first)
                  : log->has_clicks || looks_like_start(log, trial, first)) {
        return true;
    }
    const char *usual = log->tool->usual_start;
    if (usual && board_log_read_flag(log, trial, usual, &trial->start) &&
        leads_to(log, &trial->start, trial->rows[0], first)) {
        if (!log->has_noted_usual_start) {
            reading_note(log->reading,
                         "the start is not logged; the tool's usual one, %s, fits the first click "
                         "and was taken. --start gives another",
                         usual);
        }
        log->has_noted_usual_start = true;
        return true;
    }
    return ask_for_start(log, trial, is_lifted);
}

static const char *logged_start(const BoardTrial *trial) {
    for (size_t i = 0; i < trial->count; i++) {
        if (is_given(trial->rows[i]->record.start)) {
            return trial->rows[i]->record.start;
        }
    }
    return trial->rows[0]->before;
}

bool board_trial_find_start(BoardLog *log, BoardTrial *trial) {
    ImportSettings *settings = log->reading->settings;
    const BoardRow *row = trial->rows[0];
    const char *logged = logged_start(trial);
    const char *flag = settings->options.start;
    Piles first;
    if (!board_log_read_piles(log, row->board, row->row->line, &first)) {
        return false;
    }
    bool is_shown =
        is_marked_as_start(log, trial) || (log->tool->logs_pairs && row->record.number == 0);
    if (*logged || is_shown) {
        if (!board_log_read_piles(log, *logged ? logged : row->board, row->row->line,
                                  &trial->start)) {
            return false;
        }
        Piles given;
        if (flag && strcmp(flag, START_IN_FIRST_ROW) != 0) {
            reading_weigh_flag(log->reading, &settings->start_use,
                               board_log_read_flag(log, trial, flag, &given) &&
                                   piles_equal(&given, &trial->start),
                               row->row->line);
        }
    } else if (!infer_start(log, trial, &first)) {
        return false;
    }
    trial->first_row_is_start = piles_equal(&first, &trial->start) &&
                                (is_shown || !log->has_clicks || row->record.time_ms == 0);
    return true;
}
