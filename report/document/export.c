/* Renders a whole document in memory, and only then touches the disk. Only results.json, which
 * grows with trials times models, is made as it is written. */
#include "protocols/json_text.h"
#include "report/document/blocks.h"

static bool add_figure(const Block *block, Folder *folder, Error *error) {
    for (FigureFormat format = 0; format < FIGURE_FORMAT_COUNT; format++) {
        Text bytes = {0};
        bool ok = figure_render(block->figure, format, &bytes, error);
        folder_add(folder, &bytes, "figures/%s.%s", block->file_name, figure_extension(format));
        if (!ok) {
            return false;
        }
    }
    return true;
}

static void add_json_prose(cJSON *object, const char *key, const char *prose,
                           const Document *document) {
    Text plain = {0};
    for (Span span = {.rest = prose}; span_next(&span);) {
        if (span.style == STYLE_REFERENCE) {
            block_add_label(document_find(document, text_string(&span.text)), " ", &plain);
        } else {
            text_add(&plain, span.style == STYLE_SUPERSCRIPT ? "^" : "");
            text_add(&plain, text_string(&span.text));
        }
    }
    cJSON_AddItemToObject(object, key,
                          prose ? cJSON_CreateString(text_string(&plain)) : cJSON_CreateNull());
    text_free(&plain);
}

static cJSON *describe(cJSON *list, const Block *block, const Document *document) {
    cJSON *entry = cJSON_AddObjectToObject(list, block->file_name);
    add_json_prose(entry, "title", block->text, document);
    add_json_prose(entry, "note", block->note, document);
    add_json_prose(entry, "stamp", block->stamp, document);
    return entry;
}

/* ---- results.json ---- */

/* Only the outer levels are indented, which halves the size and puts a table's row on a line. */
enum { INDENTED_LEVELS = 4 };

typedef struct {
    ARRAY(LongArray) long_arrays;
    FILE *out;
} JsonWriter;

static void write_compact(const cJSON *value, FILE *out) {
    Text text = {0};
    json_print_compact(value, &text);
    fputs(text_string(&text), out);
    text_free(&text);
}

static void start_item(const JsonWriter *writer, bool is_first, int depth, int indent) {
    fputs(is_first ? "" : ",", writer->out);
    if (depth < INDENTED_LEVELS) {
        fprintf(writer->out, "\n%*s", 2 * indent, "");
    }
}

/* Returns the number of items: 0 if the value stands for no long array. */
static size_t write_long_items(const JsonWriter *writer, const cJSON *value, int depth) {
    for (size_t a = 0; cJSON_IsArray(value) && !value->child && a < writer->long_arrays.count;
         a++) {
        const LongArray *array = &writer->long_arrays.items[a];
        for (size_t i = 0; array->place == value && i < array->count; i++) {
            cJSON *item = array->make(array->context, i);
            start_item(writer, i == 0, depth, depth + 1);
            write_compact(item, writer->out);
            cJSON_Delete(item);
        }
        if (array->place == value) {
            return array->count;
        }
    }
    return 0;
}

static void write_json(const JsonWriter *writer, const cJSON *value, int depth) {
    bool is_object = cJSON_IsObject(value);
    if (!is_object && !cJSON_IsArray(value)) {
        write_compact(value, writer->out);
        return;
    }
    fputc(is_object ? '{' : '[', writer->out);
    for (const cJSON *item = value->child; item; item = item->next) {
        start_item(writer, item == value->child, depth, depth + 1);
        if (is_object) {
            write_compact(&(cJSON){.type = cJSON_String, .valuestring = item->string}, writer->out);
            fputs(depth < INDENTED_LEVELS ? ": " : ":", writer->out);
        }
        write_json(writer, item, depth + 1);
    }
    if (value->child || write_long_items(writer, value, depth)) {
        start_item(writer, true, depth, depth);
    }
    fputc(is_object ? '}' : ']', writer->out);
}

static cJSON *make_row(const void *rows, size_t index) {
    return table_row_as_json(rows, index);
}

static void write_results(const void *context, FILE *out) {
    const Document *document = context;
    JsonWriter writer = {.out = out};
    for (size_t i = 0; i < document->long_arrays.count; i++) {
        ARRAY_PUSH(writer.long_arrays, document->long_arrays.items[i]);
    }
    Arena arena = {0};
    cJSON *root = cJSON_CreateObject();
    for (cJSON *item = document->results->child; item; item = item->next) {
        cJSON_AddItemReferenceToObject(root, item->string, item);
    }
    cJSON *tables = cJSON_AddObjectToObject(root, "tables");
    cJSON *figures = cJSON_AddObjectToObject(root, "figures");
    for (const Block *block = NULL; (block = document_next_block(document, block));) {
        if (block->table) {
            cJSON *rows = cJSON_AddArrayToObject(describe(tables, block, document), "rows");
            ARRAY_PUSH(writer.long_arrays,
                       (LongArray){rows, table_row_count(block->table), make_row,
                                   table_fields(block->table, &arena)});
        } else if (block->figure) {
            describe(figures, block, document);
        }
    }
    write_json(&writer, root, 0);
    fputc('\n', out);
    cJSON_Delete(root);
    arena_free(&arena);
    ARRAY_FREE(writer.long_arrays);
}

/* ---- The whole ---- */

static bool render(const Document *document, Folder *folder, Error *error) {
    for (const Block *block = NULL; (block = document_next_block(document, block));) {
        if (block->figure && !add_figure(block, folder, error)) {
            return false;
        }
        if (block->table) {
            Text csv = {0};
            table_add_csv(block->table, block->stamp, &csv);
            folder_add(folder, &csv, "tables/%s.csv", block->file_name);
        }
    }
    folder_add_writer(folder, write_results, document, "results.json");
    if (!write_word_styles(folder, error) || !write_latex(document, folder, error)) {
        return false;
    }
    for (const Part *part = document->parts; part < document->parts + PART_COUNT; part++) {
        if (part->blocks.count) {
            write_markdown(document, part, folder);
            write_html(document, part, folder);
            arena_rest(&document->arena);
        }
    }
    return true;
}

bool document_export(const Document *document, const char *directory, Text *notices, Error *error) {
    Folder folder = {0};
    bool ok = render(document, &folder, error) &&
              folder_write(&folder, directory, document->parts[PART_MAIN].stem, notices, error);
    folder_free(&folder);
    return ok;
}
