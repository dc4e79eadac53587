#include "protocols/reading/role_table.h"

#include "protocols/table/number.h"
#include "protocols/tidy_columns.h"
#include "protocols/words.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Copies the next name of a list, and returns whether there was one. */
static bool next_name(const char **names, char *name, size_t size) {
    size_t length = strcspn(*names, " ");
    snprintf(name, size, "%.*s", (int)length, *names);
    *names += length + ((*names)[length] == ' ');
    return length > 0;
}

bool table_has_columns(const DataTable *table, const char *names) {
    for (char name[64]; next_name(&names, name, sizeof name);) {
        if (data_table_find_column(table, name) == NO_COLUMN) {
            return false;
        }
    }
    return true;
}

static bool is_among(const char *names, const char *column) {
    Key key = words_key(column);
    for (char name[64]; names && next_name(&names, name, sizeof name);) {
        if (strcmp(words_key(name).text, key.text) == 0) {
            return true;
        }
    }
    return false;
}

bool mapping_is_compound(const DataTable *table, const char *mapped) {
    for (size_t i = 0; mapped && i < table->column_count; i++) {
        if (strcmp(table->names[i], mapped) == 0) {
            return false;
        }
    }
    return mapped && strchr(mapped, '+');
}

bool mapping_find_columns(Reading *reading, const DataTable *table, const char *mapped,
                          IndexList *columns) {
    char *rest = NULL;
    for (char *name = strtok_r(arena_string(&reading->arena, mapped), "+", &rest); name;
         name = strtok_r(NULL, "+", &rest)) {
        int column = NO_COLUMN;
        Error error;
        if (!data_table_require_column(table, words_trim(name), &column, &error)) {
            return reading_fail(reading, 0, &error);
        }
        ARRAY_PUSH(*columns, (uint32_t)column);
    }
    return columns->count > 0 ||
           reading_problem(reading, 0, "--map: '%s' names no column", words_excerpt(mapped).text);
}

/* ---- Roles ---- */

RoleTable role_table_new(Reading *reading, const DataTable *table, const Tool *tool) {
    RoleTable made = {reading, table, tool,
                      .taken = ARENA_ARRAY(&reading->arena, bool, table->column_count)};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        made.roles[role] = NO_COLUMN;
    }
    return made;
}

void role_table_free(RoleTable *table) {
    ARRAY_FREE(table->event_columns);
    ARRAY_FREE(table->event_flags);
}

/* BIDS fixes these names, and has every time in seconds. */
static bool is_bids(const DataTable *table) {
    int onset = data_table_find_column(table, "onset");
    int duration = data_table_find_column(table, "duration");
    return onset != NO_COLUMN && duration != NO_COLUMN &&
           ((onset == 0 && duration == 1) || strstr(table->file, "events."));
}

/* Null if the column is to be found by its name. Beside utterances, `code` is theirs and not the
 * subject's. */
static const char *customary_column(const RoleTable *table, Role role) {
    const char *name = table->tool->columns[role];
    if (!name && role == ROLE_TIME && is_bids(table->table)) {
        return table_has_columns(table->table, "response_time") ? "response_time" : "onset";
    }
    if (!name && role == ROLE_CODE) {
        bool has_speech = is_given(table->reading->settings->mapped[ROLE_UTTERANCE]) ||
                          table_has_columns(table->table, FIELD_UTTERANCE);
        return has_speech ? FIELD_CODE : "";
    }
    return name && (!*name || data_table_find_column(table->table, name) != NO_COLUMN) ? name
                                                                                       : NULL;
}

static void find_event_columns(RoleTable *table) {
    static const char NAMES[] =
        "event event_type event_name action action_type type kind button "
        "command move_type trial_type trial_id response key " FIELD_LOG_EVENT;
    bool is_said = table->reading->settings->mapped[ROLE_EVENT];
    for (uint32_t i = 0; i < table->table->column_count; i++) {
        const char *name = table->table->names[i];
        RowEvent flag = row_event_named(name);
        if (is_said && table->roles[ROLE_EVENT] != (int)i) {
            continue;
        }
        if (row_event_changes_board(flag) || flag == ROW_TIME_OUT) {
            ARRAY_PUSH(table->event_flags, i);
        } else if (is_said || is_among(NAMES, name) || table->roles[ROLE_ACTION] == (int)i ||
                   table->roles[ROLE_MOVE] == (int)i) {
            ARRAY_PUSH(table->event_columns, i);
        }
    }
}

bool role_table_claim(RoleTable *table, RoleSet roles) {
    enum { BY_USER, BY_CUSTOM, BY_NAME };
    Reading *reading = table->reading;
    const char *const *mapped = reading->settings->mapped;
    bool found = reading_check_roles(reading, roles | ROLE_BIT(ROLE_PRACTICE));
    for (int way = BY_USER; way <= BY_NAME; way++) {
        for (Role role = 0; role < ROLE_COUNT; role++) {
            const char *custom = mapped[role] ? NULL : customary_column(table, role);
            bool may_be_compound =
                role == ROLE_TRIAL ||
                ((roles & ROLE_BIT(ROLE_BOARD)) &&
                 (role == ROLE_BOARD || role == ROLE_START || role == ROLE_GOAL));
            if (!(roles & ROLE_BIT(role)) ||
                way != (mapped[role] ? BY_USER
                        : custom     ? BY_CUSTOM
                                     : BY_NAME) ||
                (may_be_compound && mapping_is_compound(table->table, mapped[role]))) {
                continue;
            }
            int column = !custom
                             ? reading_find_role(reading, table->table, role, table->taken, &found)
                         : *custom ? data_table_find_column(table->table, custom)
                                   : NO_COLUMN;
            if (column != NO_COLUMN && !(custom && table->taken[column])) {
                table->roles[role] = column;
                table->taken[column] = true;
            }
        }
    }
    find_event_columns(table);
    return found;
}

/* ---- Further columns ---- */

static bool is_all_capitals(const DataTable *table) {
    for (size_t i = 0; i < table->column_count; i++) {
        if (strpbrk(table->names[i], "abcdefghijklmnopqrstuvwxyz")) {
            return false;
        }
    }
    return true;
}

/* A further column keeps its name, unless it has a role or the whole header is in capitals. */
static const char *further_name(const RoleTable *table, int column, bool lower_case) {
    for (Role role = ROLE_CONDITION; role <= ROLE_CODE; role++) {
        if (table->roles[role] == column) {
            return role_name(role);
        }
    }
    Arena *arena = &table->reading->arena;
    char *name = arena_string(arena, table->table->names[column]);
    for (char *at = name; lower_case && *at; at++) {
        *at = (char)tolower((unsigned char)*at);
    }
    for (Role role = ROLE_CONDITION; role <= ROLE_CODE; role++) {
        if (strcmp(name, role_name(role)) == 0 &&
            (role != ROLE_CODE || table->roles[role] != NO_COLUMN)) {
            return arena_format(arena, "%s_original", name);
        }
    }
    return *name ? name : arena_format(arena, "column_%d", column + 1);
}

typedef struct {
    bool has_values, marks_practice;
} ColumnSurvey;

static ColumnSurvey survey_column(const DataTable *table, int column) {
    ColumnSurvey survey = {0};
    for (size_t r = 0; r < table->rows.count; r++) {
        const char *cell = table->rows.items[r].cells[column];
        survey.has_values |= *cell && strcmp(cell, "NA") != 0;
        survey.marks_practice |= field_marks_practice(table->names[column], cell);
    }
    return survey;
}

/* Null if the column is not worth keeping. A laboratory's `task` is only a label in a tool's log,
 * so it must not come back as the task. */
static const char *name_in_log(const RoleTable *table, int column, bool lower_case) {
    const char *name = table->table->names[column];
    ColumnSurvey survey = survey_column(table->table, column);
    bool is_own = !*name || is_among(table->tool->own_columns, name) ||
                  is_among("task task_spec illegal simulated", name);
    if (!survey.has_values || is_among(table->tool->unkept_columns, name)) {
        return NULL;
    }
    return is_own && !survey.marks_practice && table->roles[ROLE_CONDITION] != column
               ? arena_format(&table->reading->arena, LOG_PREFIX "%s", *name ? name : "row")
               : further_name(table, column, lower_case);
}

void role_table_keep_columns(RoleTable *table, const bool *used) {
    Reading *reading = table->reading;
    const DataTable *source = table->table;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (table->roles[role] != NO_COLUMN) {
            reading_explain(reading, "%s: column '%s'", role_label(role),
                            source->names[table->roles[role]]);
        }
    }
    table->further = further_columns_new(reading, source);
    bool lower_case = is_all_capitals(source);
    for (int i = 0; i < (int)source->column_count; i++) {
        const char *name = NULL;
        if (table->tool->own_columns &&
            (!used[i] || is_among(table->tool->own_columns, source->names[i]))) {
            name = name_in_log(table, i, lower_case);
        } else if (!used[i]) {
            name = further_name(table, i, lower_case);
        }
        if (name && strcmp(source->names[i], FRAME_PRACTICE) != 0) {
            further_columns_add(&table->further, reading, i, name);
        }
    }
}

/* ---- Times ---- */

static TimeName name_of_times(const RoleTable *table, int column) {
    const DataTable *source = table->table;
    const char *custom = table->tool->columns[ROLE_TIME];
    if (custom && data_table_find_column(source, custom) == column && table->tool->unit_ms > 0) {
        return (TimeName){table->tool->unit_ms, table->tool->timing, false};
    }
    TimeName name;
    if (!time_name_parse(source->names[column], &name)) {
        name = (TimeName){time_name_unit_ms(source->names[column]), TIMING_INTERVAL, true};
    }
    if (name.unit_ms == 0) {
        name.unit_ms = is_bids(source) ? 1000 : time_unit_ms(words_key(source->units[column]).text);
    }
    return name;
}

/* The unit is the user's, or else the tool's, or in the column's name, or in the row of units. */
void role_table_prepare_times(RoleTable *table) {
    Reading *reading = table->reading;
    const ImportSettings *settings = reading->settings;
    const DataTable *source = table->table;
    int column = table->roles[ROLE_TIME];
    if (column == NO_COLUMN) {
        if (!settings->mapped[ROLE_TIME] && table->further.count > 0) {
            reading_note(reading, "no column of times was found; if there is one, name it with "
                                  "--map time=COLUMN");
        }
        return;
    }
    TimeName name = name_of_times(table, column);
    if (settings->unit_ms > 0 && name.unit_ms > 0 && settings->unit_ms != name.unit_ms) {
        reading_note(reading, "--time-unit overrides the unit that the column '%s' names",
                     words_excerpt(source->names[column]).text);
    }
    double unit_ms = settings->unit_ms > 0 ? settings->unit_ms : name.unit_ms;
    table->times = (TimeCells){.unit_ms = unit_ms, .missing = source->missing};
    reading->timing = settings->timing != TIMING_UNSAID ? settings->timing : name.timing;
    reading->timing_is_certain =
        settings->timing != TIMING_UNSAID ||
        (!settings->mapped[ROLE_TIME] && table->tool->timing != TIMING_UNSAID) ||
        (name.timing == TIMING_CLOCK && is_bids(source));
    reading->timing_is_vague = name.is_vague;
    reading->timing_is_standard = strcmp(source->names[column], role_name(ROLE_TIME)) == 0;
    if (unit_ms > 0) {
        reading_explain(reading, "time unit: %g ms", unit_ms);
    }
    Error error;
    Magnitude magnitude = unit_ms > 1 ? MAGNITUDE_SMALL : MAGNITUDE_LARGE;
    if (!number_find_decimal(source, column, magnitude, &table->times.decimal, &error)) {
        reading_fail(reading, 0, &error);
    }
}

void role_table_finish_times(RoleTable *table) {
    if (table->times.lacked_unit) {
        reading_problem(
            table->reading, table->table->header_line,
            "the times in column '%s' have no unit; say which with --time-unit ms or --time-unit s",
            words_excerpt(table->table->names[table->roles[ROLE_TIME]]).text);
    } else {
        reading_report_times(table->reading, &table->times);
    }
}

/* ---- Rows ---- */

const char *role_table_value(const RoleTable *table, const DataTableRow *row, Role role) {
    const char *cell = data_table_cell(row, table->roles[role]);
    return data_table_is_missing(table->table, cell) ? "" : cell;
}

double role_table_time_ms(RoleTable *table, const DataTableRow *row) {
    double time_ms = NAN;
    Error error;
    const char *cell = role_table_value(table, row, ROLE_TIME);
    if (!time_parse(&table->times, cell, &time_ms, &error)) {
        reading_fail(table->reading, row->line, &error);
    }
    return time_ms;
}

static RowEvent event_in(const char *cell) {
    return !*cell || isdigit((unsigned char)*cell) ? ROW_PLAIN : row_event_named(cell);
}

/* An undo that went unseen would leave every later move on a wrong board. */
static void look_for_stray_event(RoleTable *table, const DataTableRow *row) {
    for (size_t i = 0; i < table->further.count; i++) {
        int column = table->further.columns[i];
        bool is_free = !table->taken[column] && !field_is_from_log(table->further.names[i]);
        if (is_free && row_event_changes_board(event_in(row->cells[column]))) {
            Excerpt name = words_excerpt(table->table->names[column]);
            reading_problem(table->reading, row->line,
                            "'%s' in column '%s' may have changed the board; if so give --map "
                            "'event=%s', and if not --map event=",
                            words_excerpt(row->cells[column]).text, name.text, name.text);
        }
    }
}

RowEvent role_table_event(RoleTable *table, const DataTableRow *row, bool acts) {
    RowEvent event = ROW_PLAIN;
    for (size_t i = 0; event == ROW_PLAIN && i < table->event_columns.count; i++) {
        event = event_in(row->cells[table->event_columns.items[i]]);
    }
    for (size_t i = 0; event == ROW_PLAIN && !acts && i < table->event_flags.count; i++) {
        uint32_t column = table->event_flags.items[i];
        bool is_set = false;
        words_to_boolean(row->cells[column], &is_set);
        event = is_set ? row_event_named(table->table->names[column]) : ROW_PLAIN;
    }
    if (event == ROW_PLAIN && !acts && !table->reading->settings->mapped[ROLE_EVENT]) {
        look_for_stray_event(table, row);
    }
    return event;
}

/* A subject may have the initials NA, so only an empty cell is missing. Such a row most likely
 * belongs with the one above it, which is where it causes the fewest further problems. */
static void find_subjects(RoleTable *table) {
    Reading *reading = table->reading;
    size_t count = table->table->rows.count;
    int column = table->roles[ROLE_SUBJECT];
    table->subjects = column == NO_COLUMN ? ARENA_ARRAY(&reading->arena, const char *, count)
                                          : reading_fill_down(reading, table->table, column);
    for (size_t r = 0; column == NO_COLUMN && r < count; r++) {
        table->subjects[r] = reading_default_subject(reading);
    }
    if (column != NO_COLUMN && reading->settings->options.subject) {
        reading_note(reading,
                     "the column '%s' names the subjects, so --subject was not used; "
                     "add --map subject= to use it",
                     words_excerpt(table->table->names[column]).text);
    }
}

static const char *subject_near(const RoleTable *table, size_t row) {
    for (size_t back = 0; back <= row && back < 100; back++) {
        if (table->subjects[row - back]) {
            return table->subjects[row - back];
        }
    }
    return "";
}

static bool says_simulated(RoleTable *table, const DataTableRow *row) {
    bool value = false;
    int column = table->roles[ROLE_SIMULATED];
    if (!words_to_boolean(data_table_cell(row, column), &value)) {
        reading_problem(table->reading, row->line,
                        "'%s' in column '%s' is neither true nor false; if the column means "
                        "something else, give --map simulated=",
                        words_excerpt(row->cells[column]).text,
                        words_excerpt(table->table->names[column]).text);
    }
    return value;
}

Record role_table_record(RoleTable *table, size_t row) {
    if (!table->subjects) {
        find_subjects(table);
    }
    const DataTableRow *source = &table->table->rows.items[row];
    Record record = {.line = source->line,
                     .subject = subject_near(table, row),
                     .number = NO_NUMBER,
                     .time_ms = NAN,
                     .unreadable = source->fault || !table->subjects[row]};
    if (source->fault) {
        return record;
    }
    const char *number = role_table_value(table, source, ROLE_MOVE);
    if (*number && event_in(number) == ROW_PLAIN &&
        !reading_whole(table->reading, record.line, "move", number, &record.number)) {
        record.number = NO_NUMBER;
        record.unreadable = true;
    }
    if (!number_parse_whole(role_table_value(table, source, ROLE_DISKS), &record.disks) ||
        record.disks < 0) {
        record.disks = 0;
    }
    record.simulated = says_simulated(table, source);
    reading_add_fields(table->reading, &record, &table->further, source);
    return record;
}
