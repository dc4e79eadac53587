/* The tidy protocol, a row for each move, under whatever names and in whatever units a
 * laboratory keeps it. Columns that have no role are kept as they are. */
#include "protocols/formats/board_columns.h"
#include "protocols/formats/format.h"
#include "protocols/formats/trial_numbers.h"
#include "protocols/formats/written_move.h"
#include "protocols/tidy_columns.h"
#include "protocols/words.h"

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

static const RoleSet TIDY_ROLES = ROLE_BIT(ROLE_PRACTICE) - 1;

typedef struct {
    RoleTable columns;
    Reading *reading;
    const DataTable *table;
    int frames[FRAME_COUNT];
    int earlier_boards;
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
        if (!data_table_is_missing(table, cell) && row_event_named(cell) == ROW_PLAIN) {
            return written_move_parse(cell, &move) && !*move.rest;
        }
    }
    return false;
}

bool format_finds_moves(const DataTable *table, const ImportSettings *settings) {
    return (has_role(table, settings, ROLE_FROM) && has_role(table, settings, ROLE_TO)) ||
           is_given(settings->mapped[ROLE_ACTION]) ||
           holds_moves(table, role_find(ROLE_ACTION, table, NULL).column) ||
           holds_moves(table, role_find(ROLE_MOVE, table, NULL).column);
}

/* A spoken "from A to C" is not a header, so with spaces most names must be known. */
static bool recognises(const Content *content, const ImportSettings *settings) {
    const DataTable *table = content->table;
    size_t roles = 0;
    for (Role role = 0; role <= ROLE_ACTION; role++) {
        roles += has_role(table, settings, role);
    }
    for (size_t i = 0; table->separator == ' ' && i < table->column_count; i++) {
        if (strlen(table->names[i]) == 1 && strchr("123456789ABC", *table->names[i])) {
            return false;
        }
    }
    if (table->separator == ' ' && (2 * roles <= table->column_count && roles < 5)) {
        return false;
    }
    return format_finds_moves(table, settings) ||
           (roles >= 5 &&
            (has_role(table, settings, ROLE_FROM) || has_role(table, settings, ROLE_TO) ||
             has_role(table, settings, ROLE_DISK)));
}

/* ---- Columns ---- */

static bool has_peg_columns(const Tidy *tidy) {
    return tidy->columns.roles[ROLE_FROM] != NO_COLUMN && tidy->columns.roles[ROLE_TO] != NO_COLUMN;
}

/* Without columns of pegs, a column called "move" may hold the moves and not their numbers. */
static bool find_moves(Tidy *tidy) {
    int *roles = tidy->columns.roles;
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

static void keep_further_columns(Tidy *tidy) {
    const DataTable *table = tidy->table;
    bool *used = ARENA_ARRAY(&tidy->reading->arena, bool, table->column_count);
    for (Role role = 0; role <= ROLE_ACTION; role++) {
        if (tidy->columns.roles[role] != NO_COLUMN) {
            used[tidy->columns.roles[role]] = role < ROLE_ACTION || !has_peg_columns(tidy);
        }
    }
    for (size_t f = 0; f < FRAME_COUNT; f++) {
        tidy->frames[f] = NO_COLUMN;
        for (size_t i = 0; i < table->column_count; i++) {
            if (strcmp(table->names[i], FRAME_NAMES[f]) == 0) {
                tidy->frames[f] = (int)i;
                used[i] = true;
            }
        }
    }
    tidy->earlier_boards =
        tidy->reading->settings->mapped[ROLE_START] ? NO_COLUMN : column_of_earlier_boards(table);
    role_table_keep_columns(&tidy->columns, used);
}

/* "NA" in a further column may be a value. It is missing if it also stands for missing times. */
static void find_missing_mark(Tidy *tidy) {
    const DataTable *table = tidy->table;
    for (size_t r = 0; r < table->rows.count && !tidy->missing_mark; r++) {
        const char *cell = data_table_cell(&table->rows.items[r], tidy->columns.roles[ROLE_TIME]);
        tidy->missing_mark = *cell && words_mean_missing(cell, NULL) ? cell : NULL;
    }
}

/* ---- Rows ---- */

/* Beside columns of pegs, an action is only needed where they are empty, and may be any word. */
static void read_action(Tidy *tidy, const DataTableRow *row, Record *record) {
    record->disk = role_table_value(&tidy->columns, row, ROLE_DISK);
    record->from = role_table_value(&tidy->columns, row, ROLE_FROM);
    record->to = role_table_value(&tidy->columns, row, ROLE_TO);
    const char *action = role_table_value(&tidy->columns, row, ROLE_ACTION);
    bool has_pegs = *record->from && *record->to;
    WrittenMove move;
    if (*action && !has_pegs && written_move_parse(action, &move) && !*move.rest) {
        written_move_fill(&move, record, &tidy->reading->arena);
    } else if (*action && !has_peg_columns(tidy) && row_event_named(action) == ROW_PLAIN) {
        record->unreadable =
            !reading_problem(tidy->reading, row->line, "'%s' is not a move such as 1AC or 1 A C",
                             words_excerpt(action).text);
    }
}

/* A disk that was in the hand when time ran out was not put back. */
static void read_event(Tidy *tidy, const DataTableRow *row, Record *record) {
    bool goes_somewhere = *record->from && *record->to && strcmp(record->from, record->to) != 0;
    record->event = role_table_event(&tidy->columns, row, goes_somewhere);
    words_to_boolean(role_table_value(&tidy->columns, row, ROLE_ILLEGAL), &record->marked_illegal);
    record->marked_illegal |= record->event == ROW_ILLEGAL;
    if (goes_somewhere && (record->event == ROW_RESTART || record->event == ROW_START)) {
        record->event = ROW_PLAIN; /* the word is about the whole trial */
    } else if (!goes_somewhere && (record->event == ROW_RESTART || record->event == ROW_TIME_OUT)) {
        record->disk = record->from = record->to = "";
    }
    if (row_event_changes_board(record->event) && tidy->columns.roles[ROLE_ACTION] != NO_COLUMN &&
        !has_peg_columns(tidy)) {
        reading_add_field(tidy->reading, record, role_name(ROLE_EVENT),
                          role_table_value(&tidy->columns, row, ROLE_ACTION));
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
    record->start = role_table_value(&tidy->columns, row, ROLE_START);
    record->goal = role_table_value(&tidy->columns, row, ROLE_GOAL);
    record->before = data_table_cell(row, tidy->earlier_boards);
    record->task = data_table_cell(row, tidy->frames[TRIAL_TASK]);
    record->task =
        *record->task ? record->task : role_table_value(&tidy->columns, row, ROLE_TASK_SPEC);
    record->task_is_label = !*record->task;
    record->task = *record->task ? record->task : role_table_value(&tidy->columns, row, ROLE_TASK);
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

static Record read_row(Tidy *tidy, size_t index) {
    const DataTableRow *row = &tidy->table->rows.items[index];
    Record record = role_table_record(&tidy->columns, index);
    if (row->fault) {
        return record;
    }
    drop_missing_fields(tidy, &record);
    read_problem(tidy, row, &record);
    read_action(tidy, row, &record);
    read_event(tidy, row, &record);
    record.time_ms = role_table_time_ms(&tidy->columns, row);
    bool simulated = false;
    words_to_boolean(data_table_cell(row, tidy->frames[SUBJECT_SIMULATED]), &simulated);
    record.simulated |= simulated;
    const char *design = data_table_cell(row, tidy->frames[DESIGN]);
    record.design =
        words_mean_missing(design, NULL) && strcmp(design, NO_DESIGN) != 0 ? NULL : design;
    record.origin = origin_of(tidy, row);
    return record;
}

static void read_tidy(Reading *reading, const Content *content) {
    static const Tool NO_TOOL = {0};
    Tidy tidy = {role_table_new(reading, content->table, &NO_TOOL), reading, content->table,
                 .missing_mark = NULL};
    if (role_table_claim(&tidy.columns, TIDY_ROLES) && find_moves(&tidy)) {
        keep_further_columns(&tidy);
        role_table_prepare_times(&tidy.columns);
        find_missing_mark(&tidy);
        for (size_t r = 0; r < tidy.table->rows.count; r++) {
            Record record = read_row(&tidy, r);
            ARRAY_PUSH(reading->records, record);
        }
        role_table_finish_times(&tidy.columns);
        if (!trial_numbers_assign(&tidy.columns, false)) {
            reading->records.count = 0;
        }
    }
    role_table_free(&tidy.columns);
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
