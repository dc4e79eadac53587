#include "protocols/formats/trial_numbers.h"

#include "protocols/reading/draft.h"
#include "protocols/table/number.h"
#include "protocols/words.h"

#include <stdio.h>
#include <string.h>

static const char DIGITS_AND_SIGN[] = "0123456789-";

/* The rows of a table, with what each calls its trial. */
typedef struct {
    Reading *reading;
    const DataTable *table;
    Record *records;
    size_t count;
    const char **labels;
    bool is_board_log;
} Labelled;

static bool column_names_problems(const char *name) {
    static const char *const STEMS[] = {"problem", "puzzle",    "item",     "stim",
                                        "trialid", "trialname", "trialcode"};
    Key key = words_key(name);
    for (size_t i = 0; i < COUNT_OF(STEMS); i++) {
        if (strncmp(key.text, STEMS[i], strlen(STEMS[i])) == 0) {
            return !strstr(key.text, "order");
        }
    }
    return false;
}

/* The number in "12", "12.0", "T12" or "Trial 12". `prefix_length` is that of the letters. */
static bool number_in(const char *label, int *number, size_t *prefix_length) {
    *prefix_length = strcspn(label, DIGITS_AND_SIGN);
    return number_parse_whole(label + *prefix_length, number) && *number >= 0;
}

/* A row without a label has been reported, and is put with the one above it. */
static const char **gather_labels(Reading *reading, const DataTable *table, int column) {
    const char **labels = reading_fill_down(reading, table, column);
    for (size_t r = 0; r < table->rows.count; r++) {
        if (!labels[r]) {
            labels[r] = r > 0 ? labels[r - 1] : "1";
            reading->records.items[r].unreadable = true;
        }
    }
    return labels;
}

static bool acts(const Labelled *rows, const Record *record) {
    return rows->is_board_log || record_has_move(record);
}

/* Finds, for each row, the first row of its trial. A label that comes back after another starts a
 * new trial, unless the row's move number is one that the earlier trial lacks: then the rows are
 * only out of order. Returns the first row at which one comes back, or 0. */
static size_t find_first_rows(const Labelled *rows, size_t *firsts) {
    StringMap seen = {0}; /* subject; subject and label; first row and move number */
    Text key = {0};
    size_t comeback = 0;
    for (size_t r = 0; r < rows->count; r++) {
        const Record *record = &rows->records[r];
        size_t previous = 0;
        bool follows = string_map_get(&seen, record->subject, &previous) &&
                       strcmp(rows->labels[previous], rows->labels[r]) == 0;
        text_truncate(&key, 0);
        text_addf(&key, "%s\r%s", record->subject, rows->labels[r]);
        bool is_known = string_map_get(&seen, key.bytes, &firsts[r]);
        char move[48];
        snprintf(move, sizeof move, "\r%zu %d", is_known ? firsts[r] : r, record->number);
        bool comes_back = is_known && !follows && acts(rows, record) &&
                          (record->number == NO_NUMBER || string_map_get(&seen, move, NULL));
        if (!is_known || comes_back) {
            comeback = comeback || !comes_back ? comeback : r;
            string_map_put(&seen, key.bytes, firsts[r] = r);
            snprintf(move, sizeof move, "\r%zu %d", r, record->number);
        }
        if (acts(rows, record) || !is_known) {
            string_map_put(&seen, move, 0);
            string_map_put(&seen, record->subject, r);
        }
    }
    text_free(&key);
    string_map_free(&seen);
    return comeback;
}

static size_t find_comeback(const Labelled *rows) {
    size_t *firsts = NEW_ARRAY(size_t, rows->count);
    size_t comeback = find_first_rows(rows, firsts);
    free(firsts);
    return comeback;
}

/* Numbers each subject's trials in the order in which they begin. */
static void number_in_order(const Labelled *rows) {
    size_t *firsts = NEW_ARRAY(size_t, rows->count);
    find_first_rows(rows, firsts);
    StringMap counts = {0};
    for (size_t r = 0; r < rows->count; r++) {
        Record *record = &rows->records[r];
        size_t number = 0;
        if (firsts[r] == r) {
            number = string_map_get(&counts, record->subject, &number) ? number + 1 : 1;
            string_map_put(&counts, record->subject, number);
        }
        record->trial = firsts[r] == r ? (int)number : rows->records[firsts[r]].trial;
    }
    string_map_free(&counts);
    free(firsts);
}

static void keep_labels(const Labelled *rows, int column) {
    const char *name = reading_add_column(rows->reading, rows->table->names[column]);
    for (size_t r = 0; r < rows->count; r++) {
        reading_add_field(rows->reading, &rows->records[r], name, rows->labels[r]);
    }
}

static void number_names(const Labelled *rows, int column) {
    number_in_order(rows);
    keep_labels(rows, column);
    reading_note(
        rows->reading,
        "the column '%s' names problems, so each subject's trials were numbered in the "
        "order of the file; if another column gives their order, name it with --map trial=COLUMN",
        words_excerpt(rows->table->names[column]).text);
}

/* The first row whose number is below that of its subject's previous one, or 0. */
static size_t find_fall(const Labelled *rows) {
    StringMap latest = {0};
    size_t fall = 0;
    for (size_t r = 0; !fall && r < rows->count; r++) {
        const Record *record = &rows->records[r];
        size_t previous = 0;
        if (acts(rows, record)) {
            fall = string_map_get(&latest, record->subject, &previous) &&
                           (size_t)record->trial < previous
                       ? r
                       : 0;
            string_map_put(&latest, record->subject, (size_t)record->trial);
        }
    }
    string_map_free(&latest);
    return fall;
}

/* ---- Sessions ---- */

/* Whether the column's value changes among the rows of one trial number. With move numbers, it
 * does so only if one of those repeats too. */
static bool splits_trials(const Labelled *rows, int column) {
    StringMap firsts = {0};
    Text key = {0};
    bool splits = false;
    for (size_t r = 0; !splits && r < rows->count; r++) {
        const Record *record = &rows->records[r];
        const char *cell = rows->table->rows.items[r].cells[column];
        text_truncate(&key, 0);
        text_addf(&key, "%s\r%d %d", record->subject, record->trial, record->number);
        size_t first = 0;
        if (*cell && acts(rows, record) && string_map_get(&firsts, key.bytes, &first)) {
            splits = strcmp(cell, rows->table->rows.items[first].cells[column]) != 0;
        } else if (*cell && acts(rows, record)) {
            string_map_put(&firsts, key.bytes, r);
        }
    }
    text_free(&key);
    string_map_free(&firsts);
    return splits;
}

static int find_splitting_column(const Labelled *rows, const char *stems) {
    for (int i = 0; i < (int)rows->table->column_count; i++) {
        if (!field_is_from_log(rows->table->names[i]) &&
            role_name_is_listed(stems, rows->table->names[i]) && splits_trials(rows, i)) {
            return i;
        }
    }
    return NO_COLUMN;
}

/* Whether trial numbers also start again within a session, as they do in its blocks. */
static bool levels_remain(const Labelled *rows, int session) {
    Labelled within = *rows;
    within.labels = ARENA_ARRAY(&rows->reading->arena, const char *, rows->count);
    const char *cell = "";
    for (size_t r = 0; r < rows->count; r++) {
        cell = *rows->table->rows.items[r].cells[session]
                   ? rows->table->rows.items[r].cells[session]
                   : cell;
        within.labels[r] = arena_format(&rows->reading->arena, "%s\r%s", cell, rows->labels[r]);
    }
    return find_comeback(&within) > 0;
}

typedef struct {
    Record *record;
    int session, trial;
} Sitting;

static int compare_sittings(const void *left, const void *right) {
    const Sitting *first = left;
    const Sitting *second = right;
    int order = strcmp(first->record->subject, second->record->subject);
    order = order ? order : (first->session > second->session) - (first->session < second->session);
    return order ? order : (first->trial > second->trial) - (first->trial < second->trial);
}

/* Sessions go by their numbers, or if they have names, as they first appear. */
static void number_within_sessions(const Labelled *rows, int column) {
    Sitting *sittings = NEW_ARRAY(Sitting, rows->count);
    StringMap named = {0};
    const char *session = "";
    for (size_t r = 0; r < rows->count; r++) {
        const char *cell = rows->table->rows.items[r].cells[column];
        session = *cell ? cell : session;
        sittings[r] = (Sitting){&rows->records[r], 0, rows->records[r].trial};
        size_t prefix = 0;
        if (!number_in(session, &sittings[r].session, &prefix)) {
            char *key = string_format("%s\r%s", rows->records[r].subject, session);
            size_t first = r;
            string_map_get(&named, key, &first);
            string_map_put(&named, key, first);
            sittings[r].session = (int)first - (int)rows->count;
            free(key);
        }
    }
    qsort(sittings, rows->count, sizeof *sittings, compare_sittings);
    for (size_t r = 0; r < rows->count; r++) {
        const Sitting *before =
            r > 0 && strcmp(sittings[r - 1].record->subject, sittings[r].record->subject) == 0
                ? &sittings[r - 1]
                : NULL;
        sittings[r].record->trial =
            before ? before->record->trial + (compare_sittings(before, &sittings[r]) != 0) : 1;
    }
    string_map_free(&named);
    free(sittings);
}

static bool refuse_comeback(const Labelled *rows, int column, const Record *record) {
    return reading_problem(
        rows->reading, record->line,
        "trial %d of subject '%s' comes again after others; if this is a new trial, "
        "give --map 'trial=%s+', and if not, sort the rows",
        record->trial, words_excerpt(record->subject).text,
        words_excerpt(rows->table->names[column]).text);
}

/* The labels are places in a session, but there may be several sessions. */
static bool number_places(const Labelled *rows, int column) {
    Reading *reading = rows->reading;
    size_t comeback = find_fall(rows) ? find_comeback(rows) : 0;
    int session = find_splitting_column(rows, "session sess ses day visit wave block run");
    int divider = find_splitting_column(rows, "phase stage expstage part section condition");
    bool is_one_level = session != NO_COLUMN && !levels_remain(rows, session);
    if (is_one_level) {
        number_within_sessions(rows, session);
    } else if (comeback && (rows->is_board_log || session != NO_COLUMN || divider != NO_COLUMN)) {
        number_in_order(rows);
    } else if (comeback) {
        return refuse_comeback(rows, column, &rows->records[comeback]);
    } else if (divider != NO_COLUMN && !rows->is_board_log) {
        Excerpt name = words_excerpt(rows->table->names[divider]);
        reading_note(
            reading,
            "'%s' changes within a trial; if a new trial begins there, give --map 'trial=%s+%s'",
            name.text, name.text, words_excerpt(rows->table->names[column]).text);
    }
    if (is_one_level || comeback) {
        reading->numbers_are_names = false;
        if (!rows->is_board_log) {
            keep_labels(rows, column);
        }
        reading_note(reading,
                     "trial numbers start again, so each subject's trials were numbered through");
    }
    return true;
}

/* ---- Choosing ---- */

static void refuse_slips(const Labelled *rows, int column) {
    for (size_t r = 0; r < rows->count; r++) {
        Record *record = &rows->records[r];
        if (!number_parse_whole(rows->labels[r], &record->trial) || record->trial < 0) {
            reading_problem(rows->reading, record->line,
                            "the trial is '%s', not a whole number as in other rows; to number "
                            "trials in the order of the file, give --map 'trial=%s+'",
                            words_excerpt(rows->labels[r]).text,
                            words_excerpt(rows->table->names[column]).text);
            record->trial = r > 0 ? record[-1].trial : 1;
            record->unreadable = true;
        }
    }
}

/* Labels count as numbers if all have the same letters before theirs. Numbers that name problems
 * serve as places only where they rise through the file. Among plain numbers, a few that are not
 * are slips. */
static bool number_by_column(const Labelled *rows, int column) {
    const char **labels = rows->labels;
    size_t first_prefix = strcspn(labels[0], DIGITS_AND_SIGN);
    size_t plain = 0;
    size_t like_first = 0;
    for (size_t r = 0; r < rows->count; r++) {
        size_t prefix = 0;
        bool has_number = number_in(labels[r], &rows->records[r].trial, &prefix);
        plain += has_number && prefix == 0;
        like_first +=
            has_number && prefix == first_prefix && strncmp(labels[r], labels[0], prefix) == 0;
    }
    Key prefix = words_key(arena_substring(&rows->reading->arena, labels[0], first_prefix));
    bool are_names = column_names_problems(rows->table->names[column]) ||
                     (*prefix.text && !words_include("t tr trial", prefix.text));
    bool are_numbers = like_first == rows->count;
    if (are_numbers && !(are_names && find_fall(rows))) {
        rows->reading->numbers_are_names = are_names;
        return number_places(rows, column);
    }
    if (plain == 0 || are_names || rows->reading->settings->options.keep_practice) {
        number_names(rows, column);
    } else {
        refuse_slips(rows, column);
    }
    return true;
}

static bool number_by_columns(Labelled *rows, const char *mapped) {
    Reading *reading = rows->reading;
    IndexList columns = {0};
    bool found = mapping_find_columns(reading, rows->table, mapped, &columns);
    for (size_t i = 0; found && i < columns.count; i++) {
        const char **labels = gather_labels(reading, rows->table, (int)columns.items[i]);
        for (size_t r = 0; rows->labels && r < rows->count; r++) {
            labels[r] = arena_format(&reading->arena, "%s\r%s", rows->labels[r], labels[r]);
        }
        rows->labels = labels;
    }
    ARRAY_FREE(columns);
    if (found && rows->labels) {
        number_in_order(rows);
        reading_explain(reading, "trial: columns %s, numbered in the order of the file", mapped);
    }
    return found;
}

static bool differ(const char *first, const char *second) {
    return is_given(first) && is_given(second) && strcmp(first, second) != 0;
}

/* A subject's next trial begins where its first move number comes again or the problem changes.
 * Several clicks of a log may share a move number. */
static void number_by_restarts(const Labelled *rows) {
    StringMap firsts = {0};
    for (size_t r = 0; r < rows->count; r++) {
        Record *record = &rows->records[r];
        size_t index = 0;
        const Record *first =
            string_map_get(&firsts, record->subject, &index) ? &rows->records[index] : NULL;
        bool counts_anew = first && record->number != NO_NUMBER &&
                           record->number == first->number &&
                           !(rows->is_board_log && record[-1].number == record->number);
        bool restarts = !first || counts_anew || record->event == ROW_START ||
                        differ(record->start, first->start) || differ(record->goal, first->goal);
        record->trial = (first ? first->trial : 0) + restarts;
        if (restarts) {
            string_map_put(&firsts, record->subject, r);
        }
    }
    string_map_free(&firsts);
    reading_note(rows->reading,
                 "no column of trials was found, so one ends only where the move numbers "
                 "start again or the problem changes; --map trial=COLUMN names one");
}

bool trial_numbers_assign(RoleTable *table, bool is_board_log) {
    Reading *reading = table->reading;
    Labelled rows = {reading, table->table, reading->records.items, reading->records.count,
                     .is_board_log = is_board_log};
    const char *mapped = reading->settings->mapped[ROLE_TRIAL];
    int column = table->roles[ROLE_TRIAL];
    if (rows.count == 0) {
        return true;
    }
    if (mapping_is_compound(rows.table, mapped)) {
        return number_by_columns(&rows, mapped);
    }
    if (column == NO_COLUMN) {
        number_by_restarts(&rows);
        return true;
    }
    rows.labels = gather_labels(reading, rows.table, column);
    return number_by_column(&rows, column);
}
