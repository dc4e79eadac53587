/* Renders a whole document in memory, and only then touches the disk. */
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

/* Only the outer levels are indented, which halves the size and puts a table's row on a line. */
static void add_json(Text *out, const cJSON *value, int depth) {
    enum { INDENTED_LEVELS = 4 };
    if (depth == INDENTED_LEVELS || !value->child) {
        json_print_compact(value, out);
        return;
    }
    bool is_object = cJSON_IsObject(value);
    text_add(out, is_object ? "{" : "[");
    for (const cJSON *item = value->child; item; item = item->next) {
        text_addf(out, "\n%*s", 2 * depth + 2, "");
        if (is_object) {
            json_print_compact(&(cJSON){.type = cJSON_String, .valuestring = item->string}, out);
            text_add(out, ": ");
        }
        add_json(out, item, depth + 1);
        text_add(out, item->next ? "," : "");
    }
    text_addf(out, "\n%*s%s", 2 * depth, "", is_object ? "}" : "]");
}

static void add_results(const Document *document, Folder *folder) {
    cJSON *root = cJSON_CreateObject();
    for (cJSON *item = document->results->child; item; item = item->next) {
        cJSON_AddItemReferenceToObject(root, item->string, item);
    }
    cJSON *tables = cJSON_AddObjectToObject(root, "tables");
    cJSON *figures = cJSON_AddObjectToObject(root, "figures");
    for (const Block *block = NULL; (block = document_next_block(document, block));) {
        if (block->table) {
            cJSON_AddItemToObject(describe(tables, block, document), "rows",
                                  table_rows_as_json(block->table));
        } else if (block->figure) {
            describe(figures, block, document);
        }
    }
    Text json = {0};
    add_json(&json, root, 0);
    text_add(&json, "\n");
    folder_add(folder, &json, "results.json");
    cJSON_Delete(root);
}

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
    add_results(document, folder);
    if (!write_word_styles(folder, error) || !write_latex(document, folder, error)) {
        return false;
    }
    for (const Part *part = document->parts; part < document->parts + PART_COUNT; part++) {
        if (part->blocks.count) {
            write_markdown(document, part, folder);
            write_html(document, part, folder);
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
