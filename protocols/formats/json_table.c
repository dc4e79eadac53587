#include "protocols/formats/json_table.h"

#include "base/string_map.h"
#include "protocols/export/json_form.h"
#include "protocols/limits.h"
#include "protocols/table/decode.h"
#include "protocols/tidy_columns.h"
#include "protocols/words.h"

#include <string.h>

static const char BLANKS[] = " \t\n";

/* A column's value in the object being visited, or in one around it. */
typedef struct {
    size_t column;
    const char *text;
} Binding;

typedef struct {
    int line;
    size_t first, count; /* of its bindings */
} SparseRow;

typedef struct {
    DataTable *table;
    ARRAY(const char *) names;
    StringMap columns;
    ARRAY(Binding) scope;
    ARRAY(Binding) bindings;
    ARRAY(SparseRow) rows;
    bool is_own_form;
    Error *error;
} Flattener;

bool json_is_likely(const char *text) {
    text += strspn(text, BLANKS);
    const char *inside = *text == '[' || *text == '{' ? text + 1 + strspn(text + 1, BLANKS) : "";
    return *inside && strchr(*text == '[' ? "{[]" : "\"}", *inside);
}

const char *json_cell_text(const cJSON *value, Arena *arena) {
    Text text = {0};
    if (cJSON_IsString(value)) {
        decode_add_composed(&text, value->valuestring, strlen(value->valuestring));
    } else if (cJSON_IsNumber(value)) {
        text_add_double(&text, value->valuedouble);
    } else if (!cJSON_IsNull(value)) {
        char *printed = cJSON_PrintUnformatted(value);
        text_add(&text, printed ? printed : "");
        cJSON_free(printed);
    }
    return words_trim(arena_take_text(arena, &text));
}

cJSON *json_parse_cell(const char *cell) {
    cJSON *value = cJSON_ParseWithOpts(cell, NULL, true);
    if (!value && !strchr(cell, '"')) {
        char *copy = alloc_string(cell);
        for (char *quote = copy; (quote = strchr(quote, '\''));) {
            *quote = '"';
        }
        value = cJSON_ParseWithOpts(copy, NULL, true);
        free(copy);
    }
    return value;
}

/* ---- Lines. cJSON keeps no positions, but objects open in the order of a walk through them. ----
 */

typedef struct {
    const char *next;
    int line;
    int zero_line; /* of the first escaped zero character, at which cJSON would cut its string */
} Scanner;

/* Returns the next character outside strings, or 0 at the end. */
static char scan(Scanner *scanner) {
    for (bool in_string = false; *scanner->next;) {
        char character = *scanner->next++;
        scanner->line += character == '\n';
        if (in_string && character == '\\' && *scanner->next) {
            bool is_first_zero = !scanner->zero_line && strncmp(scanner->next, "u0000", 5) == 0;
            scanner->zero_line = is_first_zero ? scanner->line : scanner->zero_line;
            scanner->next++;
        } else if (character == '"') {
            in_string = !in_string;
        } else if (!in_string) {
            return character;
        }
    }
    return 0;
}

/* An object has no number of its own, so its line is kept there. */
static void mark_lines(cJSON *value, Scanner *scanner) {
    if (cJSON_IsObject(value)) {
        for (char found = scan(scanner); found && found != '{'; found = scan(scanner)) {
        }
        value->valueint = scanner->line;
    }
    for (cJSON *child = value->child; child; child = child->next) {
        mark_lines(child, scanner);
    }
}

/* The digits of a whole number that a double would round, such as a long name; or 0. */
static size_t long_integer_length(const char *text, const char *at) {
    enum { EXACT_DIGITS = 15 };
    size_t length = at > text && strchr(":,[ \t\n", at[-1]) ? strspn(at, "0123456789") : 0;
    return length > EXACT_DIGITS && strchr(",]} \t\n", at[length]) ? length : 0;
}

/* Checks the limits before the parser allocates, makes null of the NaN that Python writes, and
 * makes text of long whole numbers. */
static bool prepare_text(const char *file, const char *text, Text *prepared, Error *error) {
    Scanner scanner = {text, 1, 0};
    size_t values = 0;
    const char *copied = text;
    if (strlen(text) > LIMIT_JSON_BYTES) {
        return error_at(error, ERROR_LIMIT, file, 0, 0, "JSON is limited to %d MiB; split the file",
                        LIMIT_JSON_BYTES / MEBIBYTE);
    }
    for (char found = 0; (found = scan(&scanner));) {
        values += found == ',' || found == '[' || found == '{';
        if (found == 'N' && strncmp(scanner.next, "aN", 2) == 0) {
            text_add_bytes(prepared, copied, (size_t)(scanner.next - 1 - copied));
            text_add(prepared, "null");
            copied = scanner.next += 2;
        }
        size_t digits = long_integer_length(text, scanner.next - 1);
        if (digits > 0) {
            text_add_bytes(prepared, copied, (size_t)(scanner.next - 1 - copied));
            text_addf(prepared, "\"%.*s\"", (int)digits, scanner.next - 1);
            copied = scanner.next += digits - 1;
        }
    }
    text_add(prepared, copied);
    if (scanner.zero_line) {
        return error_at(error, ERROR_INPUT, file, scanner.zero_line, 0,
                        "a text may not hold \\u0000");
    }
    return values <= LIMIT_JSON_VALUES ||
           error_at(error, ERROR_LIMIT, file, 0, 0, "JSON is limited to %d values; split the file",
                    LIMIT_JSON_VALUES);
}

/* ---- Flattening ---- */

static bool refuse(const Flattener *flattener, int line, const char *cause) {
    return error_at(flattener->error, ERROR_INPUT, flattener->table->file, line, 0, "%s", cause);
}

static bool find_column(Flattener *flattener, const char *name, int line, size_t *column) {
    if (string_map_get(&flattener->columns, name, column)) {
        return true;
    }
    *column = flattener->names.count;
    string_map_put(&flattener->columns, name, *column);
    ARRAY_PUSH(flattener->names, words_trim(arena_string(&flattener->table->arena, name)));
    return *column < LIMIT_COLUMNS ||
           error_at(flattener->error, ERROR_LIMIT, flattener->table->file, line, 0,
                    "there are more different keys than the limit of %d", LIMIT_COLUMNS);
}

static bool bind_value(Flattener *flattener, const char *name, const cJSON *value, int line) {
    Binding binding = {.text = json_cell_text(value, &flattener->table->arena)};
    if (strlen(binding.text) > LIMIT_CELL_BYTES) {
        return error_at(flattener->error, ERROR_LIMIT, flattener->table->file, line, 0,
                        "a value is longer than the limit of %d MiB", LIMIT_CELL_BYTES / MEBIBYTE);
    }
    bool found = find_column(flattener, name, line, &binding.column);
    ARRAY_PUSH(flattener->scope, binding);
    return found;
}

static bool add_row(Flattener *flattener, int line) {
    ARRAY_PUSH(flattener->rows,
               (SparseRow){line, flattener->bindings.count, flattener->scope.count});
    for (size_t i = 0; i < flattener->scope.count; i++) {
        ARRAY_PUSH(flattener->bindings, flattener->scope.items[i]);
    }
    return (flattener->rows.count <= LIMIT_ROWS && flattener->bindings.count <= LIMIT_CELLS &&
            flattener->rows.count * flattener->names.count <= LIMIT_CELLS) ||
           error_at(flattener->error, ERROR_LIMIT, flattener->table->file, line, 0,
                    "the data passes the limit of %d rows or %d cells; split the file", LIMIT_ROWS,
                    LIMIT_CELLS);
}

static bool holds_boards(const cJSON *list) {
    return list->string && words_include("states boards positions", list->string);
}

/* The member that holds an object's rows, or null. A jsPsych record's moves stay in their cell.
 * The Experiment Factory's server wraps the whole list in a string. */
static const cJSON *find_rows(const cJSON *object) {
    if (cJSON_IsArray(cJSON_GetObjectItem(object, "start_state")) &&
        cJSON_GetObjectItem(object, "moves")) {
        return NULL;
    }
    for (const cJSON *member = object->child; member; member = member->next) {
        bool is_list = cJSON_IsArray(member) && (!member->child || cJSON_IsObject(member->child));
        bool is_wrapped = cJSON_IsString(member) && *member->valuestring == '[' &&
                          member->valuestring[1 + strspn(member->valuestring + 1, BLANKS)] == '{';
        if (words_include("subjects participants trials data rows records results", member->string)
                ? is_list || is_wrapped
                : words_include("moves steps", member->string) && cJSON_IsArray(member)) {
            return member;
        }
    }
    for (const cJSON *member = object->child; member && !cJSON_GetObjectItem(object, "from");
         member = member->next) {
        if (cJSON_IsArray(member) && member->child &&
            (words_include("clicks events", member->string)
                 ? cJSON_IsObject(member->child)
                 : holds_boards(member) && !cJSON_IsNumber(member->child))) {
            return member;
        }
    }
    return NULL;
}

/* In our own form these members describe a trial or a subject, and are not further columns. */
static bool bind_member(Flattener *flattener, const cJSON *member, bool is_outer, int line) {
    static const char *const FRAMES[][2] = {{"task", FRAME_TASK},
                                            {"simulated", FRAME_SIMULATED},
                                            {"dataset", FRAME_DATASET_NAME},
                                            {"source", FRAME_DATASET_SOURCE},
                                            {"citation", FRAME_DATASET_CITATION},
                                            {"design", FRAME_DESIGN}};
    bool describes = flattener->is_own_form && is_outer;
    size_t column = 0;
    if (describes && strcmp(member->string, "columns") == 0) {
        for (const cJSON *name = member->child; name; name = name->next) {
            if (cJSON_IsString(name) && !find_column(flattener, name->valuestring, line, &column)) {
                return false;
            }
        }
        return true;
    }
    const char *name = member->string;
    for (size_t i = 0; describes && i < COUNT_OF(FRAMES); i++) {
        name = strcmp(member->string, FRAMES[i][0]) == 0 ? FRAMES[i][1] : name;
    }
    return strcmp(name, JSON_FORM_KEY) == 0 || bind_value(flattener, name, member, line);
}

static bool flatten(Flattener *flattener, const cJSON *value, int line);

static bool flatten_text(Flattener *flattener, const char *text, int line);

static bool flatten_cell(Flattener *flattener, const char *name, const cJSON *value, int line) {
    bool added = bind_value(flattener, name, value, line) && add_row(flattener, line);
    flattener->scope.count -= added;
    return added;
}

static bool flatten_object(Flattener *flattener, const cJSON *object) {
    int line = object->valueint;
    const cJSON *version = cJSON_GetObjectItemCaseSensitive(object, JSON_FORM_KEY);
    if (version && !(cJSON_GetNumberValue(version) == JSON_FORM_VERSION)) {
        return refuse(flattener, line,
                      "this is a later version of the JSON form; use a newer Subtower");
    }
    flattener->is_own_form |= version != NULL;
    const cJSON *rows = find_rows(object);
    size_t outer = flattener->scope.count;
    bool valid =
        !version || bind_value(flattener, FRAME_PRACTICE, &(cJSON){.type = cJSON_True}, line);
    for (const cJSON *member = object->child; valid && member; member = member->next) {
        valid = member == rows || bind_member(flattener, member, rows != NULL, line);
    }
    if (rows && cJSON_IsString(rows)) {
        valid = valid && flatten_text(flattener, rows->valuestring, line);
    } else if (!rows || (!rows->child && words_include("moves steps", rows->string))) {
        valid = valid && add_row(flattener, line);
    } else {
        valid = valid && flatten(flattener, rows, line);
    }
    flattener->scope.count = outer;
    return valid;
}

static bool flatten(Flattener *flattener, const cJSON *value, int line) {
    if (cJSON_IsObject(value)) {
        return flatten_object(flattener, value);
    }
    if (cJSON_IsString(value)) { /* a move written as "1AC" */
        return flatten_cell(flattener, "action", value, line);
    }
    if (!cJSON_IsArray(value)) {
        return refuse(flattener, line, "a list of records holds a value that is not a record");
    }
    for (const cJSON *item = value->child; item; item = item->next) {
        if (!(holds_boards(value) && !cJSON_IsObject(item)
                  ? flatten_cell(flattener, "board", item, line)
                  : flatten(flattener, item, line))) {
            return false;
        }
    }
    return true;
}

static bool flatten_documents(Flattener *flattener, const char *text, size_t length,
                              int first_line) {
    Scanner scanner = {text, first_line, 0};
    for (const char *next = text + strspn(text, BLANKS); *next; next += strspn(next, ", \t\n")) {
        const char *end = next;
        cJSON *document =
            cJSON_ParseWithLengthOpts(next, length - (size_t)(next - text), &end, false);
        if (!document) {
            while (scanner.next < end) {
                scanner.line += *scanner.next++ == '\n';
            }
            return error_at(flattener->error, ERROR_INPUT, flattener->table->file, scanner.line, 0,
                            "the JSON is malformed, cut short or nested too deeply at '%s'",
                            words_excerpt(end).text);
        }
        int line = scanner.line;
        mark_lines(document, &scanner);
        bool flattened = flatten(flattener, document, line);
        cJSON_Delete(document);
        if (!flattened) {
            return false;
        }
        next = end;
    }
    return true;
}

static bool flatten_text(Flattener *flattener, const char *text, int line) {
    Text prepared = {0};
    bool flattened = prepare_text(flattener->table->file, text, &prepared, flattener->error) &&
                     flatten_documents(flattener, prepared.bytes, prepared.length, line);
    text_free(&prepared);
    return flattened;
}

/* Inner values come later among a row's bindings, and so win. */
static void fill_table(const Flattener *flattener) {
    DataTable *table = flattener->table;
    size_t count = table->column_count = flattener->names.count;
    table->names = ARENA_ARRAY(&table->arena, const char *, count);
    table->units = ARENA_ARRAY(&table->arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        table->names[i] = flattener->names.items[i];
        table->units[i] = "";
    }
    for (size_t r = 0; count > 0 && r < flattener->rows.count; r++) {
        const SparseRow *row = &flattener->rows.items[r];
        const char **cells = arena_copy(&table->arena, table->units, count * sizeof *cells);
        for (size_t i = row->first; i < row->first + row->count; i++) {
            cells[flattener->bindings.items[i].column] = flattener->bindings.items[i].text;
        }
        ARRAY_PUSH(table->rows, (DataTableRow){.line = row->line, .cells = cells});
    }
}

bool json_table_parse(const char *file, const char *text, const DataTableOptions *options,
                      DataTable *table, Error *error) {
    Flattener flattener = {.table = table, .error = error};
    bool parsed =
        data_table_start(file, options, table, error) && flatten_text(&flattener, text, 1);
    if (parsed) {
        fill_table(&flattener);
    }
    ARRAY_FREE(flattener.names);
    ARRAY_FREE(flattener.scope);
    ARRAY_FREE(flattener.bindings);
    ARRAY_FREE(flattener.rows);
    string_map_free(&flattener.columns);
    return parsed;
}
