/* jsPsych's plugin-tower-of-london (jspsych-contrib): a record for each problem, among those of
 * other plugins. Boards list each peg's colours from the bottom up, pegs count from 0, and a move's
 * time counts from the start of the problem. */
#include "protocols/formats/format.h"

#include "protocols/boards/piles.h"
#include "protocols/formats/json_table.h"
#include "protocols/reading/role_table.h"
#include "protocols/table/number.h"
#include "protocols/words.h"

#include <string.h>

#define NEEDED_COLUMNS "start_state goal_state moves"

enum { PEG_COUNT = 3 };

static const RoleSet PLUGIN_ROLES = ROLE_BIT(ROLE_SUBJECT) | ROLE_BIT(ROLE_START) |
                                    ROLE_BIT(ROLE_GOAL) | ROLE_BIT(ROLE_ACTION) |
                                    ROLE_BIT(ROLE_CONDITION) | ROLE_BIT(ROLE_SIMULATED);

static const Tool PLUGIN = {
    .columns = {[ROLE_START] = "start_state", [ROLE_GOAL] = "goal_state", [ROLE_ACTION] = "moves"},
    .own_columns = "trial_type trial_index time_elapsed internal_node_id "
                   "plugin_version rt solved num_moves optimal final_state "
                   "peg_capacities stimulus response success timeout"};

typedef struct {
    const DataTableRow *row;
    Record record;
    int index; /* its trial_index, or negative */
} Problem;

typedef struct {
    RoleTable columns;
    Reading *reading;
    size_t late_moves;
} Plugin;

static bool recognises(const Content *content, const ImportSettings *settings) {
    (void)settings;
    return table_has_columns(content->table, NEEDED_COLUMNS) &&
           !table_has_columns(content->table, "from to");
}

static const char *cell_named(const Plugin *plugin, const Problem *problem, const char *name) {
    return data_table_cell(problem->row, data_table_find_column(plugin->columns.table, name));
}

/* A member's value as text, whether it was saved as a number or as a string. */
static const char *member_text(const cJSON *move, const char *name, Arena *arena) {
    const cJSON *value = cJSON_GetObjectItem(move, name);
    return value ? json_cell_text(value, arena) : "";
}

static const char *peg_of(const Plugin *plugin, const cJSON *move, const char *name) {
    static const char *const PEGS[PEG_COUNT] = {"A", "B", "C"};
    const char *text = member_text(move, name, &plugin->reading->arena);
    int peg = NO_PLACE;
    return !plugin->reading->pegs_are_letters                              ? text
           : number_parse_whole(text, &peg) && peg >= 0 && peg < PEG_COUNT ? PEGS[peg]
                                                                           : NULL;
}

static bool read_move(Plugin *plugin, const cJSON *move, Record record) {
    Reading *reading = plugin->reading;
    record.disk = member_text(move, "ball", &reading->arena);
    record.from = peg_of(plugin, move, "from");
    record.to = peg_of(plugin, move, "to");
    if (!record.from || !record.to) {
        return reading_problem(reading, record.line,
                               "the move %s needs pegs from 0 to 2; --pegs lists other names",
                               words_excerpt(json_cell_text(move, &reading->arena)).text);
    }
    Error error;
    if (!time_parse(&plugin->columns.times, member_text(move, "time", &reading->arena),
                    &record.time_ms, &error)) {
        reading_fail(reading, record.line, &error);
    }
    ARRAY_PUSH(reading->records, record);
    return true;
}

/* The plugin does not log its capacities, but a laboratory may have added them to the data. */
static const char *logged_task(const Plugin *plugin, const Problem *problem) {
    cJSON *list = json_parse_cell(cell_named(plugin, problem, "peg_capacities"));
    int capacities[PEG_COUNT];
    bool valid = cJSON_IsArray(list) && cJSON_GetArraySize(list) == PEG_COUNT;
    for (int peg = 0; valid && peg < PEG_COUNT; peg++) {
        capacities[peg] = cJSON_GetArrayItem(list, peg)->valueint;
    }
    cJSON_Delete(list);
    return valid ? london_task(capacities, PEG_COUNT, &plugin->reading->arena) : NULL;
}

/* The board goes on taking clicks for a moment after the time limit, and adds them to the list
 * that has been counted already. Returns how many moves were in time, or -1 with a problem. */
static int count_moves(Plugin *plugin, const Problem *problem, const cJSON *moves) {
    int listed = cJSON_GetArraySize(moves);
    int counted = listed;
    number_parse_whole(cell_named(plugin, problem, "num_moves"), &counted);
    const cJSON *next = cJSON_GetArrayItem(moves, counted);
    double end_ms = strtod(cell_named(plugin, problem, "rt"), NULL);
    if (counted == listed ||
        (next && cJSON_GetNumberValue(cJSON_GetObjectItem(next, "time")) >= end_ms - 1 &&
         end_ms > 0)) {
        plugin->late_moves += (size_t)(listed - counted);
        return counted;
    }
    reading_problem(plugin->reading, problem->row->line, "num_moves is %d, but %d moves are listed",
                    counted, listed);
    return -1;
}

static void read_problem(Plugin *plugin, const Problem *problem) {
    Reading *reading = plugin->reading;
    Record model = problem->record;
    model.start = role_table_value(&plugin->columns, problem->row, ROLE_START);
    model.goal = role_table_value(&plugin->columns, problem->row, ROLE_GOAL);
    model.task = logged_task(plugin, problem);
    const char *text = role_table_value(&plugin->columns, problem->row, ROLE_ACTION);
    cJSON *moves = json_parse_cell(text);
    int count = cJSON_IsArray(moves) ? count_moves(plugin, problem, moves) : -1;
    if (!cJSON_IsArray(moves)) {
        reading_problem(reading, model.line, "the moves are not a JSON list: '%s'",
                        words_excerpt(text).text);
    } else if (count == 0) {
        reading_add_field(reading, &model, FIELD_LOG_EVENT, "no move");
        ARRAY_PUSH(reading->records, model);
    }
    for (const cJSON *move = count > 0 ? moves->child : NULL;
         move && count-- > 0 && read_move(plugin, move, model);) {
        move = move->next;
    }
    cJSON_Delete(moves);
}

static int compare_problems(const void *left, const void *right) {
    const Problem *first = left;
    const Problem *second = right;
    int order = strcmp(first->record.subject, second->record.subject);
    order = order ? order : (first->index > second->index) - (first->index < second->index);
    return order ? order : (first->row > second->row) - (first->row < second->row);
}

static void read_problems(Plugin *plugin) {
    const DataTable *table = plugin->columns.table;
    Problem *problems = ARENA_ARRAY(&plugin->reading->arena, Problem, table->rows.count);
    for (size_t r = 0; r < table->rows.count; r++) {
        problems[r] = (Problem){&table->rows.items[r], role_table_record(&plugin->columns, r), -1};
        number_parse_whole(cell_named(plugin, &problems[r], "trial_index"), &problems[r].index);
    }
    qsort(problems, table->rows.count, sizeof *problems, compare_problems);
    for (Problem *problem = problems; problem < problems + table->rows.count; problem++) {
        bool goes_on =
            problem > problems && strcmp(problem->record.subject, problem[-1].record.subject) == 0;
        problem->record.trial = goes_on ? problem[-1].record.trial + 1 : 1;
        if (goes_on && problem->index >= 0 && problem->index == problem[-1].index) {
            reading_problem(plugin->reading, problem->row->line,
                            "trial_index repeats that on line %d, so the file holds several "
                            "sessions; name the column that tells them apart with --map "
                            "subject=COLUMN",
                            problem[-1].row->line);
        }
        read_problem(plugin, problem);
    }
}

/* The records of other plugins have no moves. */
static void read_own_records(Plugin *plugin) {
    RoleTable *columns = &plugin->columns;
    const DataTable *whole = columns->table;
    DataTable own = *whole;
    memset(&own.rows, 0, sizeof own.rows);
    for (const DataTableRow *row = whole->rows.items; row < whole->rows.items + whole->rows.count;
         row++) {
        if (!row->fault && (*role_table_value(columns, row, ROLE_START) ||
                            *role_table_value(columns, row, ROLE_ACTION))) {
            ARRAY_PUSH(own.rows, *row);
        }
    }
    bool *used = ARENA_ARRAY(&plugin->reading->arena, bool, whole->column_count);
    for (Role role = 0; role <= ROLE_ACTION; role++) {
        if (columns->roles[role] != NO_COLUMN) {
            used[columns->roles[role]] = true;
        }
    }
    columns->table = &own;
    role_table_keep_columns(columns, used);
    read_problems(plugin);
    columns->table = whole;
    ARRAY_FREE(own.rows);
}

static void read_jspsych(Reading *reading, const Content *content) {
    const ImportSettings *settings = reading->settings;
    Plugin plugin = {role_table_new(reading, content->table, &PLUGIN), reading, 0};
    plugin.columns.times = (TimeCells){settings->unit_ms > 0 ? settings->unit_ms : 1,
                                       .missing = content->table->missing};
    reading->timing = settings->timing != TIMING_UNSAID ? settings->timing : TIMING_CUMULATIVE;
    reading->timing_is_certain = reading->names_balls = true;
    reading->pegs_are_letters = settings->pegs.count == 0;
    reading->assumed_task = "london:capacities=3-3-3";
    if (role_table_claim(&plugin.columns, PLUGIN_ROLES)) {
        if (!settings->task && !table_has_columns(content->table, "peg_capacities")) {
            reading_note(reading, "the plugin does not log how many balls each peg holds, so its "
                                  "default of 3, 3 and 3 was assumed; for the classic test give "
                                  "--task london");
        }
        read_own_records(&plugin);
        reading_report_times(reading, &plugin.columns.times);
    }
    if (plugin.late_moves > 0) {
        reading_note(reading, "moves that came after a trial had ended were left out (%zu)",
                     plugin.late_moves);
    }
    role_table_free(&plugin.columns);
}

const Format JSPSYCH_FORMAT = {
    .name = "jspsych",
    .aliases = "jspsych-london",
    .title = "jsPsych's Tower of London",
    .columns = NEEDED_COLUMNS " trial_type trial_index",
    .reads_tables = true,
    .recognises = recognises,
    .read = read_jspsych,
};
