#include "report/document/blocks.h"

#include <string.h>

Document *document_new(const char *stem, const char *title) {
    Document *document = NEW(Document);
    Arena *arena = &document->arena;
    arena->spills = true;
    document->parts[PART_MAIN] =
        (Part){safe_file_name(arena, stem), .title = arena_string(arena, title)};
    document->parts[PART_SUPPLEMENT] =
        (Part){"supplement", .title = arena_format(arena, "Supplement: %s", title)};
    document->results = cJSON_CreateObject();
    return document;
}

const Block *document_next_block(const Document *document, const Block *block) {
    if (block && block != &ARRAY_LAST(document->parts[block->in_supplement].blocks)) {
        return block + 1;
    }
    for (int part = block ? block->in_supplement + 1 : 0; part < PART_COUNT; part++) {
        if (document->parts[part].blocks.count) {
            return document->parts[part].blocks.items;
        }
    }
    return NULL;
}

void document_free(Document *document) {
    if (document) {
        for (const Block *block = NULL; (block = document_next_block(document, block));) {
            table_free(block->table);
            figure_free(block->figure);
        }
        ARRAY_FREE(document->parts[PART_MAIN].blocks);
        ARRAY_FREE(document->parts[PART_SUPPLEMENT].blocks);
        ARRAY_FREE(document->long_arrays);
        cJSON_Delete(document->results);
        arena_free(&document->arena);
        free(document);
    }
}

Arena *document_arena(Document *document) {
    return &document->arena;
}

cJSON *document_results(Document *document) {
    return document->results;
}

void results_add_long_array(Document *document, cJSON *object, const char *key, size_t count,
                            ItemMaker *make, const void *context) {
    ARRAY_PUSH(document->long_arrays,
               (LongArray){cJSON_AddArrayToObject(object, key), count, make, context});
}

void results_add_text(cJSON *object, const char *key, const char *prose) {
    Text plain = {0};
    prose_add_plain(&plain, prose);
    cJSON_AddStringToObject(object, key, text_string(&plain));
    text_free(&plain);
}

void document_set_stamp(Document *document, const char *stamp) {
    document->stamp = arena_string(&document->arena, stamp);
}

void document_set_credit(Document *document, const char *credit) {
    document->credit = arena_string(&document->arena, credit);
}

void document_begin_supplement(Document *document) {
    document->supplement_depth++;
}

void document_end_supplement(Document *document) {
    document->supplement_depth--;
}

/* Gives the supplement those of the main text's headings, above `level`, that it is not under. */
static void repeat_headings(Document *document, int level) {
    for (int above = 1; above < level; above++) {
        const char *heading = document->headings[above];
        if (heading && heading != document->repeated[above]) {
            ARRAY_PUSH(document->parts[PART_SUPPLEMENT].blocks,
                       (Block){BLOCK_HEADING, heading, above, .in_supplement = true});
            document->repeated[above] = heading;
        }
    }
}

static void add_block(Document *document, Block block) {
    int level = block.kind == BLOCK_HEADING ? block.number : HEADING_LEVELS + 1;
    block.in_supplement = document->supplement_depth > 0;
    if (block.in_supplement && block.kind != BLOCK_DATA_TABLE) {
        repeat_headings(document, level);
    }
    for (int below = level; below <= HEADING_LEVELS; below++) {
        document->headings[below] = below == level && !block.in_supplement ? block.text : NULL;
    }
    ARRAY_PUSH(document->parts[block.in_supplement].blocks, block);
}

PRINTF_LIKE(3, 0)
static void add_text(Document *document, Block block, const char *format, va_list arguments) {
    Text text = {0};
    text_vaddf(&text, format, arguments);
    block.text = arena_string(&document->arena, text_string(&text));
    add_block(document, block);
    text_free(&text);
}

#define ADD_FORMATTED(document, format, ...)                                                       \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        add_text(document, (Block){__VA_ARGS__}, format, arguments);                               \
        va_end(arguments);                                                                         \
    } while (0)

void document_heading(Document *document, int level, const char *format, ...) {
    ADD_FORMATTED(document, format, .kind = BLOCK_HEADING, .number = level);
}

void document_paragraph(Document *document, const char *format, ...) {
    ADD_FORMATTED(document, format, .kind = BLOCK_PARAGRAPH);
}

void document_warning(Document *document, const char *format, ...) {
    ADD_FORMATTED(document, format, .kind = BLOCK_WARNING);
}

void document_bullet(Document *document, const char *format, ...) {
    ADD_FORMATTED(document, format, .kind = BLOCK_BULLET);
}

void document_citation(Document *document, const char *format, ...) {
    ADD_FORMATTED(document, format, .kind = BLOCK_CITATION);
}

void document_command(Document *document, const char *line) {
    add_block(document,
              (Block){.kind = BLOCK_COMMAND, .text = arena_string(&document->arena, line)});
}

void document_interactive(Document *document, const char *heading, const char *html) {
    add_block(document, (Block){.kind = BLOCK_INTERACTIVE,
                                .text = arena_string(&document->arena, heading),
                                .html = arena_string(&document->arena, html)});
}

static bool file_name_is_taken(const Document *document, const Block *block) {
    for (const Block *other = NULL; (other = document_next_block(document, other));) {
        if (other->file_name && (other->kind == BLOCK_FIGURE) == (block->kind == BLOCK_FIGURE) &&
            strcmp(other->file_name, block->file_name) == 0) {
            return true;
        }
    }
    return false;
}

static void add_captioned(Document *document, Caption caption, Block block) {
    Arena *arena = &document->arena;
    block.name = arena_string(arena, caption.name);
    block.text = arena_string(arena, caption.title);
    block.stamp = document->stamp;
    block.note = caption.note && document->credit
                     ? arena_format(arena, "%s %s", caption.note, document->credit)
                     : arena_string(arena, caption.note ? caption.note : document->credit);
    const char *safe = safe_file_name(arena, caption.name);
    block.file_name = safe;
    for (int copy = 2; file_name_is_taken(document, &block); copy++) {
        block.file_name = arena_format(arena, "%s-%d", safe, copy);
    }
    block.number = 1;
    for (const Block *other = NULL; (other = document_next_block(document, other));) {
        block.number +=
            other->kind == block.kind && other->in_supplement == (document->supplement_depth > 0);
    }
    add_block(document, block);
}

Table *document_take_table(Document *document, Caption caption, Table *table, bool printed) {
    add_captioned(document, caption,
                  (Block){.kind = printed ? BLOCK_TABLE : BLOCK_DATA_TABLE, .table = table});
    return table;
}

Table *document_table(Document *document, Caption caption, const Column *columns) {
    return document_take_table(document, caption, table_new(columns), true);
}

Table *document_data_table(Document *document, Caption caption, const Column *columns) {
    return document_take_table(document, caption, table_new(columns), false);
}

Figure *document_figure(Document *document, Caption caption, FigureWidth width, int columns) {
    Figure *figure = figure_new(width, columns);
    figure_set_stamp(figure, document->stamp);
    add_captioned(document, caption, (Block){.kind = BLOCK_FIGURE, .figure = figure});
    return figure;
}

const Block *document_find(const Document *document, const char *name) {
    for (const Block *block = NULL; (block = document_next_block(document, block));) {
        if (block->name && strcmp(block->name, name) == 0) {
            return block;
        }
    }
    return NULL;
}

void block_add_label(const Block *block, const char *space, Text *out) {
    if (!block) {
        text_add(out, "??");
    } else if (block->kind == BLOCK_DATA_TABLE) {
        text_addf(out, "tables/%s.csv", block->file_name);
    } else {
        text_addf(out, "%s%s%s%d", block->table ? "Table" : "Figure", space,
                  block->in_supplement ? "S" : "", block->number);
    }
}

bool block_starts_list(const Document *document, const Block *block) {
    return block == document->parts[block->in_supplement].blocks.items ||
           block[-1].kind != block->kind;
}

bool block_ends_list(const Document *document, const Block *block) {
    return block == &ARRAY_LAST(document->parts[block->in_supplement].blocks) ||
           block[1].kind != block->kind;
}
