/* The files of our own browser task (report/experiment/record.js): a row for each sitting, whose
 * `problems` cell lists each problem with its events. A download has one row, an export from JATOS
 * many, and jsPsych's data has such rows among those of other plugins. */
#include "protocols/formats/format.h"
#include "protocols/formats/json_table.h"
#include "protocols/reading/role_table.h"
#include "protocols/words.h"

#include <math.h>
#include <string.h>

#define VERSION_COLUMN "subtower_experiment"
#define FIELD_AWAY "away_ms"

/* One problem as one row has it. JATOS keeps what was sent before a reload as a result of its own,
 * so a problem may come again, with more events. */
typedef struct {
    const DataTableRow *row;
    const char *subject;
    const cJSON *problem;
    int event_count;
} Attempt;

typedef struct {
    Reading *reading;
    const DataTable *table;
    ARRAY(cJSON *) parsed;
    ARRAY(Attempt) attempts;
    StringMap attempt_index;  /* by subject and trial */
    StringMap sitting_number; /* by name and session */
    StringMap sitting_count;  /* by name */
    size_t practice, unfinished, interrupted;
} Log;

/* Follows one problem's events. */
typedef struct {
    double last_ms;
    bool is_away;
    double away_ms; /* since the last move */
} Clock;

static bool recognises(const Content *content, const ImportSettings *settings) {
    (void)settings;
    return data_table_find_column(content->table, VERSION_COLUMN) != NO_COLUMN;
}

static const char *cell(const Log *log, const DataTableRow *row, const char *name) {
    return data_table_cell(row, data_table_find_column(log->table, name));
}

/* A copy, since records outlast the JSON. */
static const char *text_of(const Log *log, const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
    return text ? arena_string(&log->reading->arena, text) : "";
}

/* NAN if it is no number. */
static double number_of(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

static bool is_practice(const cJSON *problem) {
    return cJSON_IsTrue(cJSON_GetObjectItem(problem, "practice"));
}

/* ---- Finding the attempts ---- */

/* Someone who starts afresh, in another browser, is not the novice that they were. */
static const char *name_sitting(Log *log, const DataTableRow *row) {
    Arena *arena = &log->reading->arena;
    const char *name = cell(log, row, "subject");
    name = *name ? name : reading_default_subject(log->reading);
    const char *key = arena_format(arena, "%s\n%s", name, cell(log, row, "session"));
    size_t number = 0;
    if (!string_map_get(&log->sitting_number, key, &number)) {
        string_map_get(&log->sitting_count, name, &number);
        string_map_put(&log->sitting_count, name, ++number);
        string_map_put(&log->sitting_number, key, number);
        if (number > 1) {
            Excerpt shown = words_excerpt(name);
            reading_note(log->reading,
                         "'%s' began again on line %d, and that sitting is '%s (%zu)'", shown.text,
                         row->line, shown.text, number);
        }
    }
    return number > 1 ? arena_format(arena, "%s (%zu)", name, number) : name;
}

static void keep_attempt(Log *log, Attempt attempt) {
    double trial = number_of(attempt.problem, "trial");
    const cJSON *events = cJSON_GetObjectItem(attempt.problem, "events");
    if (!(trial >= 1 && trial <= INT32_MAX && trial == floor(trial)) || !cJSON_IsArray(events)) {
        reading_problem(log->reading, attempt.row->line,
                        "a problem lacks its \"trial\" or its \"events\"");
        return;
    }
    attempt.event_count = cJSON_GetArraySize(events);
    char *key = string_format("%d %.0f %s", is_practice(attempt.problem), trial, attempt.subject);
    size_t index = log->attempts.count;
    if (!string_map_get(&log->attempt_index, key, &index)) {
        string_map_put(&log->attempt_index, key, index);
        ARRAY_PUSH(log->attempts, attempt);
    } else if (attempt.event_count > log->attempts.items[index].event_count) {
        log->attempts.items[index] = attempt;
    }
    free(key);
}

static void gather_row(Log *log, const DataTableRow *row) {
    const char *version = cell(log, row, VERSION_COLUMN);
    if (row->fault || data_table_is_missing(log->table, version)) {
        return;
    }
    if (strtod(version, NULL) != 1) {
        reading_problem(log->reading, row->line,
                        "this file is of format %s, which needs a newer Subtower",
                        words_excerpt(version).text);
        return;
    }
    cJSON *problems = json_parse_cell(cell(log, row, "problems"));
    ARRAY_PUSH(log->parsed, problems);
    if (!cJSON_IsArray(problems)) {
        reading_problem(log->reading, row->line, "\"problems\" is not a JSON list");
        return;
    }
    const char *subject = problems->child ? name_sitting(log, row) : NULL;
    for (const cJSON *problem = problems->child; problem; problem = problem->next) {
        keep_attempt(log, (Attempt){row, subject, .problem = problem});
    }
}

/* ---- Turning events into records ---- */

/* What every row of the attempt says. */
static Record describe_attempt(Log *log, const Attempt *attempt) {
    Record record = {.line = attempt->row->line,
                     .trial = (int)number_of(attempt->problem, "trial"),
                     .number = NO_NUMBER,
                     .subject = attempt->subject,
                     .task = text_of(log, attempt->problem, "task"),
                     .start = text_of(log, attempt->problem, "start"),
                     .goal = text_of(log, attempt->problem, "goal"),
                     .design = cell(log, attempt->row, "design"),
                     .time_ms = NAN};
    words_to_boolean(cell(log, attempt->row, "simulated"), &record.simulated);
    const cJSON *columns = cJSON_GetObjectItem(attempt->problem, "columns");
    for (const cJSON *it = cJSON_IsObject(columns) ? columns->child : NULL; it; it = it->next) {
        reading_add_field(log->reading, &record, arena_string(&log->reading->arena, it->string),
                          text_of(log, columns, it->string));
    }
    if (is_practice(attempt->problem)) { /* it comes before the first trial */
        record.attempt = record.trial - INT32_MAX - 1;
        record.trial = 1;
        reading_add_field(log->reading, &record, role_name(ROLE_PRACTICE), "true");
    }
    if (!cJSON_HasObjectItem(columns, "list")) {
        reading_add_field(log->reading, &record, "list", cell(log, attempt->row, "list"));
    }
    return record;
}

static void follow_focus(Clock *clock, const char *event, double ms) {
    if (clock->is_away) {
        clock->away_ms += ms - clock->last_ms;
    }
    /* Whoever acts has come back, whether or not the browser said so. */
    clock->is_away = words_include("blur reload", event);
    clock->last_ms = ms;
}

static bool add_event(Log *log, const Attempt *attempt, Record record, const cJSON *entry,
                      Clock *clock) {
    Reading *reading = log->reading;
    const char *event = text_of(log, entry, "event");
    double ms = number_of(entry, "ms");
    if (!*event || !isfinite(ms) || ms < clock->last_ms) {
        return reading_problem(
            reading, record.line,
            "in trial %d an event has no name, no time, or a time before that of "
            "the one before it",
            record.trial);
    }
    record.time_ms = time_rounded(ms - clock->last_ms);
    follow_focus(clock, event, ms);
    record.marked_illegal = strcmp(event, "illegal") == 0;
    if (words_include("drop put-back illegal", event)) {
        record.from = text_of(log, entry, "from");
        record.to = text_of(log, entry, "to");
    } else {
        reading_add_field(log->reading, &record, LOG_PREFIX "place", text_of(log, entry, "from"));
    }
    if (strcmp(event, "end") == 0) {
        event = text_of(log, attempt->problem, "outcome");
    }
    if (strcmp(event, "drop") == 0 && clock->away_ms > 0) {
        reading_add_field(log->reading, &record, FIELD_AWAY,
                          arena_format(&reading->arena, "%.1f", clock->away_ms));
        clock->away_ms = 0;
        log->interrupted++;
    }
    reading_add_field(log->reading, &record, FIELD_LOG_EVENT,
                      words_include("drop illegal", event) ? "" : event);
    reading_add_field(log->reading, &record, LOG_PREFIX "input", text_of(log, entry, "input"));
    ARRAY_PUSH(reading->records, record);
    return true;
}

static bool has_move(const Attempt *attempt) {
    const cJSON *entry = NULL;
    cJSON_ArrayForEach(entry, cJSON_GetObjectItem(attempt->problem, "events")) {
        const char *event = cJSON_GetStringValue(cJSON_GetObjectItem(entry, "event"));
        if (event && strcmp(event, "drop") == 0) {
            return true;
        }
    }
    return false;
}

/* The first record holds what is known of the sitting. In a trial without moves it is no mere
 * bookkeeping, since a plain export must keep that trial. */
static void add_attempt(Log *log, const Attempt *attempt) {
    Record common = describe_attempt(log, attempt), onset = common;
    onset.time_ms = 0;
    reading_add_field(log->reading, &onset, FIELD_LOG_EVENT, has_move(attempt) ? "shown" : "");
    reading_add_field(log->reading, &onset, LOG_PREFIX "began",
                      text_of(log, attempt->problem, "began"));
    reading_add_field(log->reading, &onset, LOG_PREFIX "consented",
                      cell(log, attempt->row, "consented"));
    reading_add_field(log->reading, &onset, LOG_PREFIX "parameters",
                      cell(log, attempt->row, "parameters"));
    ARRAY_PUSH(log->reading->records, onset);
    Clock clock = {0};
    const cJSON *entry = cJSON_GetObjectItem(attempt->problem, "events")->child;
    while (entry && add_event(log, attempt, common, entry, &clock)) {
        entry = entry->next;
    }
    log->unfinished += !*text_of(log, attempt->problem, "outcome");
}

static void add_notes(const Log *log) {
    if (log->practice && log->reading->settings->options.keep_practice) {
        reading_note(log->reading,
                     "the practice takes the first numbers, so a limit or feedback that the design "
                     "gives by \"trial\" falls on other problems than it did");
    } else if (log->practice) {
        reading_note(log->reading, PRACTICE_NOTE);
    }
    if (log->unfinished) {
        reading_note(log->reading, "%zu trial%s had not ended when the data were saved",
                     log->unfinished, plural_ending(log->unfinished));
    }
    if (log->interrupted) {
        reading_note(log->reading,
                     "the page lost the focus or was reloaded during %zu move%s; time_ms includes "
                     "the time away, and the column " FIELD_AWAY " gives it",
                     log->interrupted, plural_ending(log->interrupted));
    }
}

static void read_experiment(Reading *reading, const Content *content) {
    Log log = {reading, .table = content->table};
    reading->timing = TIMING_INTERVAL;
    reading->timing_is_certain = reading->pegs_are_letters = true;
    bool is_usable = reading_check_roles(reading, 0);
    for (size_t i = 0; is_usable && i < log.table->rows.count; i++) {
        gather_row(&log, &log.table->rows.items[i]);
    }
    for (size_t i = 0; i < log.attempts.count; i++) {
        bool practises = is_practice(log.attempts.items[i].problem);
        log.practice += practises;
        if (!practises || reading->settings->options.keep_practice) {
            add_attempt(&log, &log.attempts.items[i]);
        }
    }
    add_notes(&log);
    for (size_t i = 0; i < log.parsed.count; i++) {
        cJSON_Delete(log.parsed.items[i]);
    }
    ARRAY_FREE(log.parsed);
    ARRAY_FREE(log.attempts);
    string_map_free(&log.attempt_index);
    string_map_free(&log.sitting_number);
    string_map_free(&log.sitting_count);
}

const Format EXPERIMENT_FORMAT = {
    .name = "experiment",
    .aliases = "subtower",
    .title = "Subtower's browser task",
    .columns = VERSION_COLUMN " subject session problems",
    .reads_tables = true,
    .recognises = recognises,
    .read = read_experiment,
};
