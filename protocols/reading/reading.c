#include "protocols/reading/reading.h"

#include "protocols/limits.h"
#include "protocols/table/number.h"
#include "protocols/words.h"

#include <math.h>
#include <string.h>

RowEvent row_event_named(const char *word) {
    static const char *const KEYS[] = {
        [ROW_START] = "start trialstart starttrial problemstart begin init initial",
        [ROW_UNDO] = "undo undomove undone takeback",
        [ROW_REDO] = "redo redomove",
        [ROW_RESTART] = "restart reset restarted startover resetboard restarttrial resettrial",
        [ROW_TIME_OUT] = "timeout timedout timeup timesup timelimit",
        [ROW_PUT_BACK] = "putback",
        [ROW_ILLEGAL] = "illegal invalid illegalmove invalidmove rejected",
    };
    Key key = words_key(word);
    for (RowEvent event = ROW_START; *key.text && event <= ROW_ILLEGAL; event++) {
        if (words_include(KEYS[event], key.text)) {
            return event;
        }
    }
    return ROW_PLAIN;
}

void reading_free(Reading *reading) {
    ARRAY_FREE(reading->records);
    string_map_free(&reading->column_names);
    arena_free(&reading->arena);
}

bool reading_problem(Reading *reading, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    findings_vadd(reading->findings, true, reading->file->path, line, format, arguments);
    va_end(arguments);
    return false;
}

bool reading_fail(Reading *reading, int line, const Error *error) {
    return reading_problem(reading, error->line ? error->line : line, "%s", error->message);
}

void reading_note(Reading *reading, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    findings_vadd(reading->findings, false, reading->file->path, 0, format, arguments);
    va_end(arguments);
}

void reading_explain(Reading *reading, const char *format, ...) {
    Text line = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&line, format, arguments);
    va_end(arguments);
    ARRAY_PUSH(reading->file->explanation, arena_take_text(&reading->file->arena, &line));
}

const char *reading_default_subject(Reading *reading) {
    if (reading->settings->options.subject) {
        return reading->settings->options.subject;
    }
    if (!reading->file->subject_of_path) {
        reading->file->subject_of_path = arena_string(&reading->file->arena, reading->stem);
        reading_note(reading,
                     "no subject is named, so the name of the %s was taken; --subject, "
                     "--subject-from or --map subject=COLUMN gives another",
                     reading->stem_is_folder ? "folder" : "file or sheet");
    }
    return reading->stem;
}

static bool is_standard_name(const char *name) {
    for (Role role = 0; role <= ROLE_TIME; role++) {
        if (strcmp(name, role_name(role)) == 0) {
            return true;
        }
    }
    return false;
}

const char *reading_add_column(Reading *reading, const char *name) {
    Arena *arena = &reading->file->arena;
    if (strlen(name) > LIMIT_NAME_BYTES) {
        reading_problem(reading, 0, "the name of column '%s' is longer than the limit of %d bytes",
                        words_excerpt(name).text, LIMIT_NAME_BYTES);
    }
    const char *stem = arena_format(arena, "%s%s", name, is_standard_name(name) ? "_original" : "");
    const char *unique = stem;
    for (int copy = 2; string_map_get(&reading->column_names, unique, NULL); copy++) {
        unique = arena_format(arena, "%s_%d", stem, copy);
    }
    string_map_put(&reading->column_names, unique, 0);
    ARRAY_PUSH(reading->file->columns, unique);
    return unique;
}

void reading_need_column(Reading *reading, const char *name) {
    if (!string_map_get(&reading->column_names, name, NULL)) {
        reading_add_column(reading, name);
    }
}

FurtherColumns further_columns_new(Reading *reading, const DataTable *table) {
    return (FurtherColumns){0, ARENA_ARRAY(&reading->arena, int, table->column_count),
                            ARENA_ARRAY(&reading->arena, const char *, table->column_count)};
}

void further_columns_add(FurtherColumns *further, Reading *reading, int column, const char *name) {
    further->columns[further->count] = column;
    further->names[further->count++] = reading_add_column(reading, name);
}

static Field *make_room(Reading *reading, Record *record, size_t more) {
    Field *fields = ARENA_ARRAY(&reading->arena, Field, record->field_count + more);
    for (size_t i = 0; i < record->field_count; i++) {
        fields[i] = record->fields[i];
    }
    record->fields = fields;
    return fields;
}

void reading_add_fields(Reading *reading, Record *record, const FurtherColumns *further,
                        const DataTableRow *row) {
    size_t filled = 0;
    for (size_t i = 0; i < further->count; i++) {
        filled += *row->cells[further->columns[i]] != '\0';
    }
    Field *fields = filled ? make_room(reading, record, filled) : NULL;
    for (size_t i = 0; fields && i < further->count; i++) {
        const char *value = row->cells[further->columns[i]];
        if (*value) {
            fields[record->field_count++] = (Field){further->names[i], value};
        }
    }
}

void reading_add_field(Reading *reading, Record *record, const char *name, const char *value) {
    if (!is_given(value)) {
        return;
    }
    reading_need_column(reading, name);
    Field *fields = make_room(reading, record, 1);
    for (size_t i = 0; i < record->field_count; i++) {
        if (strcmp(fields[i].name, name) == 0) {
            fields[i].value = value;
            return;
        }
    }
    fields[record->field_count++] = (Field){name, value};
}

void reading_add_time_field(Reading *reading, Record *record, const char *name, double time_ms) {
    if (!isnan(time_ms)) {
        Text text = {0};
        text_add_double(&text, time_ms);
        reading_add_field(reading, record, name, arena_take_text(&reading->arena, &text));
    }
}

const char *record_field(const Record *record, const char *name) {
    return step_field(&(Step){.fields = record->fields, .field_count = record->field_count}, name);
}

int reading_find_role(Reading *reading, const DataTable *table, Role role, const bool *taken,
                      bool *found) {
    const char *mapped = reading->settings->mapped[role];
    int column = NO_COLUMN;
    if (mapped) {
        Error error;
        if (*mapped && !data_table_require_column(table, mapped, &column, &error)) {
            *found = reading_fail(reading, 0, &error);
        }
        return column;
    }
    Claim claim = role_find(role, table, taken);
    const char *name = role_label(role);
    if (claim.rival != NO_COLUMN) {
        *found = reading_problem(reading, table->header_line,
                                 "the columns '%s' and '%s' could both be the %s; rename one, or "
                                 "choose with --map %s=COLUMN",
                                 words_excerpt(table->names[claim.column]).text,
                                 words_excerpt(table->names[claim.rival]).text, name, name);
    } else if (claim.is_doubtful && role != ROLE_FROM && role != ROLE_TO) {
        reading_note(reading, "the column '%s' was taken for the %s; --map %s=COLUMN names another",
                     words_excerpt(table->names[claim.column]).text, name, name);
    }
    return claim.column;
}

/* A file that means "as above" leaves more cells empty than it repeats. */
static size_t count_dittos(const DataTable *table, int column) {
    size_t empty = 0;
    size_t repeated = 0;
    for (size_t r = 1; r < table->rows.count; r++) {
        const char *cell = table->rows.items[r].cells[column];
        empty += !*cell;
        repeated += *cell && strcmp(cell, table->rows.items[r - 1].cells[column]) == 0;
    }
    return empty > repeated ? empty : 0;
}

const char **reading_fill_down(Reading *reading, const DataTable *table, int column) {
    const char **values = ARENA_ARRAY(&reading->arena, const char *, table->rows.count);
    Excerpt name = words_excerpt(table->names[column]);
    size_t dittos = count_dittos(table, column);
    for (size_t r = 0; r < table->rows.count; r++) {
        const DataTableRow *row = &table->rows.items[r];
        if (*row->cells[column]) {
            values[r] = row->cells[column];
        } else if (dittos > 0 && r > 0) {
            values[r] = values[r - 1];
        } else {
            reading_problem(reading, row->line, "this row has no value for '%s'", name.text);
        }
    }
    if (dittos > 0) {
        reading_note(reading, "rows without a value for '%s' took that of the row above",
                     name.text);
    }
    return values;
}

void reading_report_times(Reading *reading, const TimeCells *times) {
    if (times->lacked_unit) {
        reading_problem(reading, 0,
                        "the times have no unit; say which with --time-unit ms or --time-unit s");
    }
    if (times->missing_codes > 0) {
        reading_note(reading, "%zu time%s of -1, -99 or the like %s read as missing",
                     times->missing_codes, plural_ending(times->missing_codes),
                     times->missing_codes == 1 ? "was" : "were");
    }
    if (times->negative > 1 && times->negative > times->read) {
        reading_problem(reading, 0,
                        "most times are negative; name another column with --map "
                        "time=COLUMN, or do without them with --map time=");
    } else if (times->negative > 0) {
        reading_note(reading, "%zu negative time%s read as missing", times->negative,
                     times->negative == 1 ? " was" : "s were");
    }
    reading->times_have_colons = times->read > 0 && times->with_colon == times->read;
    if (!reading->timing_is_certain && times_are_of_clock(times)) {
        reading_note(reading, "the times were read off a running clock, so a trial's first is "
                              "unknown unless a row marks its start; --times says otherwise");
        reading->timing = TIMING_CLOCK;
        reading->timing_is_certain = true;
    }
}

bool reading_check_roles(Reading *reading, RoleSet roles) {
    bool honoured = true;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (is_given(reading->settings->mapped[role]) && !(roles & ROLE_BIT(role))) {
            honoured = reading_problem(
                reading, 0,
                "this was read in the format '%s', which has no use for --map %s=; leave "
                "that out, or name another --format",
                reading->file->format, role_label(role));
        }
    }
    return honoured;
}

void reading_weigh_flag(Reading *reading, FlagUse *use, bool agrees, int line) {
    if (!agrees && !use->overruled_in) {
        use->overruled_in = arena_string(&reading->settings->arena, reading->file->path);
        use->line = line;
    }
}

bool reading_whole(Reading *reading, int line, const char *what, const char *cell, int *value) {
    enum { LARGEST = 999999999 };
    return (number_parse_whole(cell, value) && *value >= 0 && *value <= LARGEST) ||
           reading_problem(reading, line, "the %s is '%s', not a whole number from 0 to %d", what,
                           words_excerpt(cell).text, LARGEST);
}
