/* Each list of objects is a table, and each of its rows says which model, subject and trial it lies
 * within. An inner object's members become columns such as held_out_bits_per_move, and a pair
 * such as ci95 becomes ci95_low and ci95_high. */
#include "library/tables.h"

#include "base/string_map.h"
#include "protocols/csv_writer.h"
#include "protocols/json_text.h"

#include <string.h>

typedef struct {
    const char *column;
    const cJSON *value;
} Entry;

typedef ARRAY(Entry) Row;

typedef struct {
    const char *name;
    ARRAY(Row) rows;
} Sheet;

typedef struct {
    ARRAY(Sheet) sheets;
    Row within;
    Arena *arena;
} Gatherer;

static const char *joined(Gatherer *gatherer, const char *outer, const char *inner) {
    return arena_format(gatherer->arena, "%s%s%s", outer, *outer ? "_" : "", inner);
}

static void gather_list(Gatherer *gatherer, const cJSON *list, const char *name);

static void gather_members(Gatherer *gatherer, const cJSON *object, const char *table,
                           const char *prefix, Row *row) {
    for (const cJSON *member = object->child; member; member = member->next) {
        const char *column = joined(gatherer, prefix, member->string);
        bool is_interval = strncmp(member->string, "ci95", 4) == 0 || strcmp(prefix, "ci95") == 0;
        if (cJSON_IsObject(member)) {
            gather_members(gatherer, member, table, column, row);
        } else if (cJSON_IsArray(member) && cJSON_IsObject(member->child)) {
            gather_list(gatherer, member, joined(gatherer, table, column));
        } else if (is_interval) {
            ARRAY_PUSH(*row,
                       (Entry){joined(gatherer, column, "low"), cJSON_GetArrayItem(member, 0)});
            ARRAY_PUSH(*row,
                       (Entry){joined(gatherer, column, "high"), cJSON_GetArrayItem(member, 1)});
        } else {
            ARRAY_PUSH(*row, (Entry){column, member});
        }
    }
}

static void enter(Gatherer *gatherer, const cJSON *item, bool is_model) {
    const cJSON *label =
        cJSON_GetObjectItem(item, cJSON_HasObjectItem(item, "label") ? "label" : "name");
    const Entry keys[] = {{"model", is_model ? label : NULL},
                          {"subject", cJSON_GetObjectItem(item, "subject")},
                          {"trial", cJSON_GetObjectItem(item, "trial")}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].value) {
            ARRAY_PUSH(gatherer->within, keys[i]);
        }
    }
}

/* The lists inside "models" keep their own names: "parameters", "subjects", "subjects_trials". */
static void gather_list(Gatherer *gatherer, const cJSON *list, const char *name) {
    size_t index = 0;
    while (index < gatherer->sheets.count &&
           strcmp(gatherer->sheets.items[index].name, name) != 0) {
        index++;
    }
    if (index == gatherer->sheets.count) {
        ARRAY_PUSH(gatherer->sheets, (Sheet){.name = name});
    }
    bool is_model = strcmp(name, "models") == 0;
    size_t depth = gatherer->within.count;
    for (const cJSON *item = list->child; cJSON_IsObject(item); item = item->next) {
        enter(gatherer, item, is_model);
        Row row = gatherer->within;
        ARRAY_UNSHARE(row);
        gather_members(gatherer, item, is_model ? "" : name, "", &row);
        ARRAY_PUSH(gatherer->sheets.items[index].rows, row);
        gatherer->within.count = depth;
    }
}

static void add_cell(CsvWriter *csv, const cJSON *value) {
    Text text = {0};
    if (cJSON_IsNumber(value)) {
        text_add_double(&text, value->valuedouble);
    } else if (cJSON_IsBool(value)) {
        text_add(&text, cJSON_IsTrue(value) ? "TRUE" : "FALSE");
    } else if (cJSON_IsArray(value) && value->child) {
        json_print_compact(value, &text);
    }
    csv_add_text(csv, cJSON_IsString(value) ? value->valuestring : text_string(&text));
    text_free(&text);
}

/* Frees the sheet's rows. */
static const char *write_sheet(Sheet *sheet, Arena *arena) {
    StringMap places = {0};
    Text text = {0};
    CsvWriter csv = {.out = &text};
    for (const Row *row = sheet->rows.items; row < sheet->rows.items + sheet->rows.count; row++) {
        for (size_t i = 0; i < row->count; i++) {
            if (!string_map_get(&places, row->items[i].column, NULL)) {
                string_map_put(&places, row->items[i].column, places.count);
                csv_add_text(&csv, row->items[i].column);
            }
        }
    }
    csv_end_row(&csv);
    Entry *cells = NEW_ARRAY(Entry, places.count + 1);
    for (Row *row = sheet->rows.items; row < sheet->rows.items + sheet->rows.count; row++) {
        for (size_t i = 0, place = 0; i < row->count; i++) {
            string_map_get(&places, row->items[i].column, &place);
            cells[place] = row->items[i];
        }
        for (size_t i = 0; i < places.count; i++) {
            add_cell(&csv, cells[i].value);
            cells[i].value = NULL;
        }
        csv_end_row(&csv);
        ARRAY_FREE(*row);
    }
    free(cells);
    string_map_free(&places);
    ARRAY_FREE(sheet->rows);
    return arena_take_text(arena, &text);
}

TableList tables_from_json(const char *text, Arena *arena) {
    cJSON *root = *text == '{' ? cJSON_Parse(text) : NULL;
    Gatherer gatherer = {.arena = arena};
    Row outermost = {0};
    if (root) {
        gather_members(&gatherer, root, "", "", &outermost);
    }
    TableList tables = {0};
    for (size_t i = 0; i < gatherer.sheets.count; i++) {
        Sheet *sheet = &gatherer.sheets.items[i];
        ARRAY_PUSH(tables, (SubtowerTable){sheet->name, write_sheet(sheet, arena)});
    }
    ARRAY_FREE(outermost);
    ARRAY_FREE(gatherer.sheets);
    ARRAY_FREE(gatherer.within);
    cJSON_Delete(root);
    return tables;
}
