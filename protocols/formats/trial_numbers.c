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

/* From the widest to the narrowest. */
enum { LEVEL_SESSION, LEVEL_PRACTICE, LEVEL_BLOCK, LEVEL_TRIAL, LEVEL_COUNT };

typedef struct {
    Record *record;
    int levels[LEVEL_COUNT];
} Sitting;

/* A column's values in order: by their numbers, or if they are names, as they first appear. */
static int *rank_cells(const Labelled *rows, int column) {
    int *ranks = NEW_ARRAY(int, rows->count);
    StringMap named = {0};
    const char *value = "";
    for (size_t r = 0; r < rows->count; r++) {
        const char *cell = rows->table->rows.items[r].cells[column];
        value = *cell ? cell : value;
        size_t prefix = 0;
        if (!number_in(value, &ranks[r], &prefix)) {
            char *key = string_format("%s\r%s", rows->records[r].subject, value);
            size_t first = r;
            string_map_get(&named, key, &first);
            string_map_put(&named, key, first);
            ranks[r] = (int)first - (int)rows->count;
            free(key);
        }
    }
    string_map_free(&named);
    return ranks;
}

/* Whether the ranks change among the rows of what has so far been one trial. With move numbers,
 * they do so only if one of those repeats too. */
static bool split_trials(const Labelled *rows, const Sitting *sittings, const int *ranks) {
    StringMap firsts = {0};
    Text key = {0};
    bool split = false;
    for (size_t r = 0; !split && r < rows->count; r++) {
        const Record *record = &rows->records[r];
        const int *levels = sittings[r].levels;
        text_truncate(&key, 0);
        text_addf(&key, "%s\r%d %d %d %d", record->subject, levels[LEVEL_SESSION],
                  levels[LEVEL_PRACTICE], record->trial, record->number);
        size_t first = r;
        if (acts(rows, record) && !string_map_get(&firsts, key.bytes, &first)) {
            string_map_put(&firsts, key.bytes, r);
        }
        split = ranks[first] != ranks[r];
    }
    text_free(&key);
    string_map_free(&firsts);
    return split;
}

/* Frees the ranks, and returns whether they were needed. */
static bool take_level(const Labelled *rows, Sitting *sittings, int level, int *ranks) {
    bool is_needed = split_trials(rows, sittings, ranks);
    for (size_t r = 0; is_needed && level >= 0 && r < rows->count; r++) {
        sittings[r].levels[level] = ranks[r];
    }
    free(ranks);
    return is_needed;
}

/* Finds a column of such a name that tells trials apart, and unless `level` is negative, takes it.
 */
static int find_level(const Labelled *rows, Sitting *sittings, int level, const char *names) {
    for (int i = 0; i < (int)rows->table->column_count; i++) {
        const char *name = rows->table->names[i];
        if (!field_is_from_log(name) && role_name_is_listed(names, name) &&
            take_level(rows, sittings, level, rank_cells(rows, i))) {
            return i;
        }
    }
    return NO_COLUMN;
}

static bool take_practice(const Labelled *rows, Sitting *sittings) {
    if (!rows->reading->settings->options.keep_practice) {
        return false;
    }
    int *ranks = NEW_ARRAY(int, rows->count);
    for (size_t r = 0; r < rows->count; r++) {
        for (size_t i = 0; i < rows->table->column_count; i++) {
            ranks[r] =
                field_marks_practice(rows->table->names[i], rows->table->rows.items[r].cells[i])
                    ? -1
                    : ranks[r];
        }
    }
    return take_level(rows, sittings, LEVEL_PRACTICE, ranks);
}

static int compare_sittings(const void *left, const void *right) {
    const Sitting *first = left;
    const Sitting *second = right;
    int order = strcmp(first->record->subject, second->record->subject);
    for (int i = 0; order == 0 && i < LEVEL_COUNT; i++) {
        order = (first->levels[i] > second->levels[i]) - (first->levels[i] < second->levels[i]);
    }
    return order;
}

/* Where trial numbers start again in each session or block, numbers the trials through, and
 * returns true. `*divider` is a column that might do the same, or might only change in mid-trial.
 */
static bool number_through_levels(Labelled *rows, int *divider) {
    Sitting *sittings = NEW_ARRAY(Sitting, rows->count);
    for (size_t r = 0; r < rows->count; r++) {
        sittings[r] = (Sitting){&rows->records[r], {[LEVEL_TRIAL] = rows->records[r].trial}};
    }
    bool has_levels =
        find_level(rows, sittings, LEVEL_SESSION, "session sess ses day visit wave") != NO_COLUMN;
    has_levels |= take_practice(rows, sittings);
    has_levels |= find_level(rows, sittings, LEVEL_BLOCK, "block run") != NO_COLUMN;
    *divider = has_levels
                   ? NO_COLUMN
                   : find_level(rows, sittings, -1, "phase stage expstage part section condition");
    if (has_levels) {
        qsort(sittings, rows->count, sizeof *sittings, compare_sittings);
        rows->labels = ARENA_ARRAY(&rows->reading->arena, const char *, rows->count);
    }
    for (Sitting *sitting = sittings; has_levels && sitting < sittings + rows->count; sitting++) {
        Record *record = sitting->record;
        bool goes_on =
            sitting > sittings && strcmp(sitting[-1].record->subject, record->subject) == 0;
        record->trial =
            goes_on ? sitting[-1].record->trial + (compare_sittings(sitting - 1, sitting) != 0) : 1;
        rows->labels[record - rows->records] =
            arena_format(&rows->reading->arena, "%d", record->trial);
    }
    free(sittings);
    return has_levels;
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
static bool number_places(const Labelled *labelled, int column) {
    Reading *reading = labelled->reading;
    Labelled rows = *labelled;
    int divider = NO_COLUMN;
    bool has_levels = number_through_levels(&rows, &divider);
    size_t comeback = find_fall(&rows) ? find_comeback(&rows) : 0;
    if (comeback && !rows.is_board_log && !has_levels && divider == NO_COLUMN) {
        return refuse_comeback(&rows, column, &rows.records[comeback]);
    }
    if (comeback) {
        number_in_order(&rows);
    } else if (divider != NO_COLUMN && !rows.is_board_log) {
        Excerpt name = words_excerpt(rows.table->names[divider]);
        reading_note(
            reading,
            "'%s' changes within a trial; if a new trial begins there, give --map 'trial=%s+%s'",
            name.text, name.text, words_excerpt(rows.table->names[column]).text);
    }
    if (has_levels || comeback) {
        reading->numbers_are_names = false;
        if (!rows.is_board_log) {
            keep_labels(labelled, column);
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
    size_t practice = 0;
    bool lacks_one = false;
    for (size_t r = 0; r < rows->count; r++) {
        size_t prefix = 0;
        bool has_number = number_in(labels[r], &rows->records[r].trial, &prefix);
        practice += field_marks_practice(NULL, labels[r]);
        lacks_one |= words_mean_missing(labels[r], NULL);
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
    bool are_mixed_names =
        column_names_problems(rows->table->names[column]) || plain + practice == rows->count;
    if (plain == 0 || are_numbers || (are_mixed_names && !lacks_one)) {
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
        bool counts_anew =
            first && record->number != NO_NUMBER && record->number == first->number &&
            !row_event_changes_board(record->event) && !row_event_changes_board(record[-1].event) &&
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
