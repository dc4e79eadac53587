/* The tidy protocol, a row for each move, under whatever names and in whatever units a
 * laboratory keeps it. Columns that have no role are kept as they are. */
#include "protocols/formats/format.h"
#include "protocols/formats/trial_numbers.h"
#include "protocols/formats/written_move.h"
#include "protocols/table/number.h"
#include "protocols/tidy_columns.h"
#include "protocols/words.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* Columns that say how to read a row, and are not kept. Export writes them. */
enum {
    DATASET_NAME,
    DATASET_SOURCE,
    DATASET_CITATION,
    DESIGN,
    TRIAL_TASK,
    SUBJECT_SIMULATED,
    FRAME_COUNT
};
static const char *const FRAME_NAMES[FRAME_COUNT] = {
    FRAME_DATASET_NAME, FRAME_DATASET_SOURCE, FRAME_DATASET_CITATION,
    FRAME_DESIGN,       FRAME_TASK,           FRAME_SIMULATED};

typedef struct {
    Reading *reading;
    const DataTable *table;
    int roles[ROLE_COUNT];
    int frames[FRAME_COUNT];
    FurtherColumns further;
    TimeCells times;
    const char *missing_mark; /* the one that this file uses, if it shows one */
    StringMap origins;
} Tidy;

static bool has_role(const DataTable *table, const ImportSettings *settings, Role role) {
    const char *mapped = settings->mapped[role];
    return mapped ? *mapped : role_find(role, table, NULL).column != NO_COLUMN;
}

/* Whether a column holds whole moves, going by its first value. */
static bool holds_moves(const DataTable *table, int column) {
    for (size_t r = 0; column != NO_COLUMN && r < table->rows.count; r++) {
        const char *cell = table->rows.items[r].cells[column];
        WrittenMove move;
        if (!data_table_is_missing(table, cell)) {
            return written_move_parse(cell, &move) && !*move.rest;
        }
    }
    return false;
}

/* A spoken "from A to C" is not a header, so with spaces most names must be known. */
static bool recognises(const Content *content, const ImportSettings *settings) {
    const DataTable *table = content->table;
    size_t roles = 0;
    for (Role role = 0; role <= ROLE_ACTION; role++) {
        roles += has_role(table, settings, role);
    }
    if (table->separator == ' ' && (2 * roles <= table->column_count && roles < 5)) {
        return false;
    }
    bool from = has_role(table, settings, ROLE_FROM);
    bool to = has_role(table, settings, ROLE_TO);
    return (from && to) || is_given(settings->mapped[ROLE_ACTION]) ||
           (roles >= 5 && (from || to || has_role(table, settings, ROLE_DISK))) ||
           holds_moves(table, role_find(ROLE_ACTION, table, NULL).column) ||
           holds_moves(table, role_find(ROLE_MOVE, table, NULL).column);
}

/* ---- Columns ---- */

/* The user's choices go first, so that no synonym takes their columns. */
static bool claim_roles(Tidy *tidy, bool *taken) {
    const char *const *mapped = tidy->reading->settings->mapped;
    bool found = true;
    for (int by_name = 0; by_name <= 1; by_name++) {
        for (Role role = 0; role < ROLE_COUNT; role++) {
            if (by_name == (mapped[role] != NULL)) {
                continue;
            }
            bool is_compound =
                role == ROLE_TRIAL && trial_numbers_are_compound(tidy->table, mapped[role]);
            int column = is_compound
                             ? NO_COLUMN
                             : reading_find_role(tidy->reading, tidy->table, role, taken, &found);
            tidy->roles[role] = column;
            if (column != NO_COLUMN) {
                taken[column] = true;
            }
        }
    }
    return found;
}

static bool has_peg_columns(const Tidy *tidy) {
    return tidy->roles[ROLE_FROM] != NO_COLUMN && tidy->roles[ROLE_TO] != NO_COLUMN;
}

/* Without columns of pegs, a column called "move" may hold the moves and not their numbers. */
static bool find_moves(Tidy *tidy) {
    int *roles = tidy->roles;
    if (has_peg_columns(tidy) || roles[ROLE_ACTION] != NO_COLUMN) {
        return true;
    }
    if (holds_moves(tidy->table, roles[ROLE_MOVE])) {
        roles[ROLE_ACTION] = roles[ROLE_MOVE];
        roles[ROLE_MOVE] = NO_COLUMN;
        return true;
    }
    Text cause = {0};
    format_explain_unreplayable(tidy->table, &cause);
    reading_problem(tidy->reading, tidy->table->header_line, "%s", text_string(&cause));
    text_free(&cause);
    return false;
}

static bool is_all_capitals(const DataTable *table) {
    for (size_t i = 0; i < table->column_count; i++) {
        if (strpbrk(table->names[i], "abcdefghijklmnopqrstuvwxyz")) {
            return false;
        }
    }
    return true;
}

/* A further column keeps its name, unless it has a role or the whole header is in capitals. */
static const char *further_name(const Tidy *tidy, int column, bool lower_case) {
    for (Role role = ROLE_CONDITION; role < ROLE_COUNT; role++) {
        if (tidy->roles[role] == column) {
            return role_name(role);
        }
    }
    Arena *arena = &tidy->reading->arena;
    char *name = arena_string(arena, tidy->table->names[column]);
    for (char *at = name; lower_case && *at; at++) {
        *at = (char)tolower((unsigned char)*at);
    }
    for (Role role = ROLE_CONDITION; role < ROLE_COUNT; role++) {
        if (strcmp(name, role_name(role)) == 0) {
            return arena_format(arena, "%s_original", name);
        }
    }
    return *name ? name : arena_format(arena, "column_%d", column + 1);
}

static void keep_further_columns(Tidy *tidy, bool *taken) {
    const DataTable *table = tidy->table;
    Reading *reading = tidy->reading;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        int column = tidy->roles[role];
        if (column != NO_COLUMN) {
            taken[column] = role < ROLE_ACTION || (role == ROLE_ACTION && !has_peg_columns(tidy));
            reading_explain(reading, "%s: column '%s'", role_label(role), table->names[column]);
        }
    }
    for (size_t f = 0; f < FRAME_COUNT; f++) {
        tidy->frames[f] = NO_COLUMN;
        for (size_t i = 0; i < table->column_count; i++) {
            if (strcmp(table->names[i], FRAME_NAMES[f]) == 0) {
                tidy->frames[f] = (int)i;
                taken[i] = true;
            }
        }
    }
    FurtherColumns *further = &tidy->further;
    *further = further_columns_new(reading, table);
    bool lower_case = is_all_capitals(table);
    for (int i = 0; i < (int)table->column_count; i++) {
        if (!taken[i]) {
            further_columns_add(further, reading, i, further_name(tidy, i, lower_case));
        }
    }
}

/* The unit is the user's, or else in the column's name, or else in the row of units. */
static void prepare_times(Tidy *tidy) {
    Reading *reading = tidy->reading;
    const ImportSettings *settings = reading->settings;
    const DataTable *table = tidy->table;
    int column = tidy->roles[ROLE_TIME];
    if (column == NO_COLUMN) {
        if (!settings->mapped[ROLE_TIME] && tidy->further.count > 0) {
            reading_note(reading, "no column of times was found; if there is one, name it with "
                                  "--map time=COLUMN");
        }
        return;
    }
    TimeName name;
    if (!time_name_parse(table->names[column], &name)) {
        name = (TimeName){time_name_unit_ms(table->names[column]), TIMING_INTERVAL};
    }
    double unit_ms =
        name.unit_ms > 0 ? name.unit_ms : time_unit_ms(words_key(table->units[column]).text);
    if (settings->unit_ms > 0 && unit_ms > 0 && settings->unit_ms != unit_ms) {
        reading_note(reading, "--time-unit overrides the unit that the column '%s' names",
                     words_excerpt(table->names[column]).text);
    }
    unit_ms = settings->unit_ms > 0 ? settings->unit_ms : unit_ms;
    tidy->times = (TimeCells){.unit_ms = unit_ms, .missing = table->missing};
    reading->timing_is_certain = settings->timing != TIMING_UNSAID;
    reading->timing = reading->timing_is_certain ? settings->timing : name.timing;
    if (unit_ms > 0) {
        reading_explain(reading, "time unit: %g ms", unit_ms);
    }
    Error error;
    Magnitude magnitude = unit_ms > 1 ? MAGNITUDE_SMALL : MAGNITUDE_LARGE;
    if (!number_find_decimal(table, column, magnitude, &tidy->times.decimal, &error)) {
        reading_fail(reading, 0, &error);
    }
}

/* "NA" in a further column may be a value. It is missing if it also stands for missing times. */
static void find_missing_mark(Tidy *tidy) {
    const DataTable *table = tidy->table;
    for (size_t r = 0; r < table->rows.count && !tidy->missing_mark; r++) {
        const char *cell = data_table_cell(&table->rows.items[r], tidy->roles[ROLE_TIME]);
        tidy->missing_mark = *cell && words_mean_missing(cell, NULL) ? cell : NULL;
    }
}

/* ---- Rows ---- */

static const char *value_of(const Tidy *tidy, const DataTableRow *row, Role role) {
    const char *cell = data_table_cell(row, tidy->roles[role]);
    return data_table_is_missing(tidy->table, cell) ? "" : cell;
}

static bool read_boolean(Tidy *tidy, const DataTableRow *row, int column) {
    bool value = false;
    const char *cell = data_table_cell(row, column);
    if (!words_to_boolean(cell, &value)) {
        reading_problem(tidy->reading, row->line,
                        "'%s' in column '%s' is neither true nor false; if the column means "
                        "something else, give --map simulated=",
                        words_excerpt(cell).text, words_excerpt(tidy->table->names[column]).text);
    }
    return value;
}

/* Beside columns of pegs, an action is only needed where they are empty, and may be any word. */
static void read_action(Tidy *tidy, const DataTableRow *row, Record *record) {
    record->disk = value_of(tidy, row, ROLE_DISK);
    record->from = value_of(tidy, row, ROLE_FROM);
    record->to = value_of(tidy, row, ROLE_TO);
    const char *action = value_of(tidy, row, ROLE_ACTION);
    if (!*action || (*record->from && *record->to)) {
        return;
    }
    WrittenMove move;
    if (written_move_parse(action, &move) && !*move.rest) {
        written_move_fill(&move, record, &tidy->reading->arena);
    } else if (!has_peg_columns(tidy)) {
        record->unreadable =
            !reading_problem(tidy->reading, row->line, "'%s' is not a move such as 1AC or 1 A C",
                             words_excerpt(action).text);
    }
}

static size_t origin_of(Tidy *tidy, const DataTableRow *row) {
    ImportedFile *file = tidy->reading->file;
    Origin origin = {data_table_cell(row, tidy->frames[DATASET_NAME]),
                     data_table_cell(row, tidy->frames[DATASET_SOURCE]),
                     data_table_cell(row, tidy->frames[DATASET_CITATION])};
    if (!*origin.name && !*origin.source && !*origin.citation) {
        return 0;
    }
    char *key = string_format("%s\r%s\r%s", origin.name, origin.source, origin.citation);
    size_t index = file->origins.count;
    if (!string_map_get(&tidy->origins, key, &index)) {
        index = file->origins.count;
        string_map_put(&tidy->origins, key, index);
        ARRAY_PUSH(file->origins, (Origin){arena_string(&file->arena, origin.name),
                                           arena_string(&file->arena, origin.source),
                                           arena_string(&file->arena, origin.citation)});
    }
    free(key);
    return index;
}

static void read_problem(Tidy *tidy, const DataTableRow *row, Record *record) {
    record->start = value_of(tidy, row, ROLE_START);
    record->goal = value_of(tidy, row, ROLE_GOAL);
    if (!number_parse_whole(value_of(tidy, row, ROLE_DISKS), &record->disks) || record->disks < 0) {
        record->disks = 0;
    }
    record->task = data_table_cell(row, tidy->frames[TRIAL_TASK]);
    record->task = *record->task ? record->task : value_of(tidy, row, ROLE_TASK_SPEC);
    record->task_is_label = !*record->task;
    record->task = *record->task ? record->task : value_of(tidy, row, ROLE_TASK);
}

static void drop_missing_fields(const Tidy *tidy, Record *record) {
    Field *fields = (Field *)record->fields;
    size_t kept = 0;
    for (size_t i = 0; i < record->field_count; i++) {
        const char *value = fields[i].value;
        if (!(tidy->missing_mark && strcmp(value, tidy->missing_mark) == 0) &&
            !(strcmp(value, "NA") == 0 && strcmp(fields[i].name, FIELD_UTTERANCE) == 0)) {
            fields[kept++] = fields[i];
        }
    }
    record->field_count = kept;
}

static Record read_row(Tidy *tidy, const DataTableRow *row, const char *subject) {
    Reading *reading = tidy->reading;
    Record record = {.line = row->line, .subject = subject, .number = NO_NUMBER, .time_ms = NAN};
    if (row->fault) {
        record.unreadable = true;
        return record;
    }
    const char *number = value_of(tidy, row, ROLE_MOVE);
    if (*number && !reading_whole(reading, row->line, "move", number, &record.number)) {
        record.number = NO_NUMBER;
        record.unreadable = true;
    }
    read_problem(tidy, row, &record);
    read_action(tidy, row, &record);
    Error error;
    if (!time_parse(&tidy->times, value_of(tidy, row, ROLE_TIME), &record.time_ms, &error)) {
        reading_fail(reading, row->line, &error);
    }
    record.simulated = read_boolean(tidy, row, tidy->roles[ROLE_SIMULATED]) ||
                       read_boolean(tidy, row, tidy->frames[SUBJECT_SIMULATED]);
    words_to_boolean(value_of(tidy, row, ROLE_ILLEGAL), &record.marked_illegal);
    const char *design = data_table_cell(row, tidy->frames[DESIGN]);
    record.design =
        words_mean_missing(design, NULL) && strcmp(design, NO_DESIGN) != 0 ? NULL : design;
    record.origin = origin_of(tidy, row);
    reading_add_fields(reading, &record, &tidy->further, row);
    drop_missing_fields(tidy, &record);
    for (size_t i = 0; i < record.field_count; i++) {
        record.put_back |= strcmp(record.fields[i].name, FIELD_LOG_EVENT) == 0 &&
                           strcmp(record.fields[i].value, step_kind_name(STEP_PUT_BACK)) == 0;
    }
    return record;
}

/* A subject may have the initials NA, so only an empty cell is missing. Such a row most likely
 * belongs with the one above it, which is where it causes the fewest further problems. */
static bool read_rows(Tidy *tidy) {
    Reading *reading = tidy->reading;
    const DataTable *table = tidy->table;
    int column = tidy->roles[ROLE_SUBJECT];
    const char **subjects = column == NO_COLUMN ? NULL : reading_fill_down(reading, table, column);
    const char *subject = subjects ? "" : reading_default_subject(reading);
    for (size_t r = 0; r < table->rows.count; r++) {
        subject = subjects && subjects[r] ? subjects[r] : subject;
        ARRAY_PUSH(reading->records, read_row(tidy, &table->rows.items[r], subject));
        ARRAY_LAST(reading->records).unreadable |= subjects && !subjects[r];
    }
    if (tidy->times.lacked_unit) {
        reading_problem(
            reading, table->header_line,
            "the times in column '%s' have no unit; say which with --time-unit ms or --time-unit s",
            words_excerpt(table->names[tidy->roles[ROLE_TIME]]).text);
    } else {
        reading_report_times(reading, &tidy->times);
    }
    return trial_numbers_assign(reading, table, tidy->roles[ROLE_TRIAL]);
}

static void read_tidy(Reading *reading, const Content *content) {
    Tidy tidy = {.reading = reading, .table = content->table};
    bool *taken = ARENA_ARRAY(&reading->arena, bool, content->table->column_count);
    if (claim_roles(&tidy, taken) && find_moves(&tidy)) {
        keep_further_columns(&tidy, taken);
        prepare_times(&tidy);
        find_missing_mark(&tidy);
        if (!read_rows(&tidy)) {
            reading->records.count = 0;
        }
    }
    string_map_free(&tidy.origins);
}

const Format TIDY_FORMAT = {
    .name = "tidy",
    .aliases = "",
    .title = "a tidy protocol",
    .columns = "",
    .reads_tables = true,
    .recognises = recognises,
    .read = read_tidy,
};
