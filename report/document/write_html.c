/* One page that needs no other file and no network: the style is inline, and figures are SVG in
 * data addresses. */
#include "report/document/blocks.h"

#include <string.h>

enum { SCROLLING_ROWS = 30 };

typedef struct {
    const Document *document;
    const Part *part;
    const Folder *folder;
    Text out;
} Page;

static void add_anchor(Text *out, const Block *block) {
    text_addf(out, "%s-%s", block->table ? "table" : "figure", block->file_name);
}

static void add_reference(Page *page, const char *name) {
    const Block *target = document_find(page->document, name);
    bool linked = target && target->kind != BLOCK_DATA_TABLE;
    if (linked) {
        const Part *part = &page->document->parts[target->in_supplement];
        text_addf(&page->out, "<a href=\"%s%s#", part == page->part ? "" : part->stem,
                  part == page->part ? "" : ".html");
        add_anchor(&page->out, target);
        text_add(&page->out, "\">");
    }
    block_add_label(target, "&nbsp;", &page->out);
    text_add(&page->out, linked ? "</a>" : "");
}

static void add_prose(Page *page, const char *prose) {
    static const char *const tags[STYLE_REFERENCE + 1] = {
        [STYLE_ITALIC] = "i",        [STYLE_BOLD] = "b",   [STYLE_CODE] = "code",
        [STYLE_SUPERSCRIPT] = "sup", [STYLE_NAME] = "bdi",
    };
    for (Span span = {.rest = prose}; span_next(&span);) {
        if (span.style == STYLE_REFERENCE) {
            add_reference(page, text_string(&span.text));
        } else if (tags[span.style]) {
            text_addf(&page->out, "<%s>", tags[span.style]);
            xml_add_escaped(&page->out, text_string(&span.text));
            text_addf(&page->out, "</%s>", tags[span.style]);
        } else {
            xml_add_escaped(&page->out, text_string(&span.text));
        }
    }
}

static void add_element(Page *page, const char *opening, const char *prose, const char *closing) {
    text_add(&page->out, opening);
    add_prose(page, prose);
    text_add(&page->out, closing);
}

static void add_plain(Page *page, const char *prose) {
    Text plain = {0};
    prose_add_plain(&plain, prose);
    xml_add_escaped(&page->out, text_string(&plain));
    text_free(&plain);
}

static void open_captioned(Page *page, const Block *block) {
    text_add(&page->out, "<figure id=\"");
    add_anchor(&page->out, block);
    text_add(&page->out, "\">\n<figcaption><b>");
    block_add_label(block, " ", &page->out);
    add_element(page, ".</b> ", block->text, "");
    if (block->stamp) {
        add_element(page, " <span class=\"stamp\">", block->stamp, "</span>");
    }
    text_add(&page->out, "</figcaption>\n");
}

static void close_captioned(Page *page, const Block *block) {
    if (block->note) {
        add_element(page, "<p class=\"note\"><i>Note.</i> ", block->note, "</p>\n");
    }
    text_add(&page->out, "</figure>\n");
}

static void add_table_head(Page *page, const PrintedTable *table) {
    text_add(&page->out, "<thead>");
    if (table->has_groups) {
        text_add(&page->out, "<tr>");
        for (size_t i = 0; i < table->column_count; i++) {
            const PrintedColumn *column = &table->columns[i];
            if (column->group_span) {
                text_addf(&page->out, "<th class=\"group\" colspan=\"%zu\">", column->group_span);
                add_element(page, "<div>", column->group, "</div></th>");
            } else if (!column->group) {
                text_add(&page->out, "<td></td>");
            }
        }
        text_add(&page->out, "</tr>\n");
    }
    text_add(&page->out, "<tr>");
    for (size_t i = 0; i < table->column_count; i++) {
        add_element(page, table->columns[i].is_text ? "<th class=\"text\">" : "<th>",
                    table->columns[i].heading, "</th>");
    }
    text_add(&page->out, "</tr></thead>\n");
}

static void add_table(Page *page, const Block *block) {
    Arena arena = {0};
    PrintedTable table = table_print(block->table, &arena);
    open_captioned(page, block);
    text_addf(&page->out, "<div class=\"rows%s\" tabindex=\"0\"><table>\n",
              table.row_count > SCROLLING_ROWS ? " long" : "");
    add_table_head(page, &table);
    text_add(&page->out, "<tbody>\n");
    for (size_t row = 0; row < table.row_count; row++) {
        text_add(&page->out, table.starts_run[row] ? "<tr class=\"run\">" : "<tr>");
        for (size_t i = 0; i < table.column_count; i++) {
            const PrintedColumn *column = &table.columns[i];
            add_element(page,
                        !column->is_text     ? "<td>"
                        : column->width > 24 ? "<td class=\"text wraps\">"
                                             : "<td class=\"text\">",
                        table.cells[row * table.column_count + i], "</td>");
        }
        text_add(&page->out, "</tr>\n");
    }
    text_add(&page->out, "</tbody></table></div>\n");
    close_captioned(page, block);
    arena_free(&arena);
}

/* Percent-encoding only what it must is shorter than Base64. */
static void add_data_address(Text *out, const char *svg) {
    text_add(out, "data:image/svg+xml,");
    for (; *svg; svg++) {
        if (*svg < ' ' || *svg > '~' || strchr("\"#%&<>?", *svg)) {
            text_addf(out, "%%%02X", (unsigned char)*svg);
        } else {
            text_add_char(out, *svg);
        }
    }
}

static void add_figure(Page *page, const Block *block) {
    open_captioned(page, block);
    text_addf(&page->out, "<img class=\"mm%d\" alt=\"", (int)figure_width(block->figure));
    add_plain(page, block->text);
    text_add(&page->out, "\" src=\"");
    char *path = string_format("figures/%s.svg", block->file_name);
    for (size_t i = 0; i < page->folder->files.count; i++) {
        const FolderFile *file = &page->folder->files.items[i];
        if (strcmp(file->path, path) == 0) {
            add_data_address(&page->out, text_string(&file->contents));
        }
    }
    free(path);
    text_add(&page->out, "\">\n");
    close_captioned(page, block);
}

static int heading_level(const Block *block) {
    return block->kind == BLOCK_HEADING ? block->number : block->kind == BLOCK_INTERACTIVE;
}

static void add_heading(Page *page, const Block *block) {
    int rank = heading_level(block) + 1;
    text_addf(&page->out, "<h%d id=\"section-%td\">", rank, block - page->part->blocks.items);
    add_prose(page, block->text);
    text_addf(&page->out, "</h%d>\n", rank);
}

static void add_block(Page *page, const Block *block) {
    switch (block->kind) {
    case BLOCK_HEADING:
        add_heading(page, block);
        break;
    case BLOCK_PARAGRAPH:
        add_element(page, "<p>", block->text, "</p>\n");
        break;
    case BLOCK_WARNING:
        add_element(page, "<p class=\"warning\">", block->text, "</p>\n");
        break;
    case BLOCK_BULLET:
        add_element(page, block_starts_list(page->document, block) ? "<ul>\n<li>" : "<li>",
                    block->text,
                    block_ends_list(page->document, block) ? "</li>\n</ul>\n" : "</li>\n");
        break;
    case BLOCK_CITATION:
        add_element(page, "<p class=\"citation\">", block->text, "</p>\n");
        break;
    case BLOCK_COMMAND:
        add_element(page, block_starts_list(page->document, block) ? "<pre>" : "", block->text,
                    block_ends_list(page->document, block) ? "</pre>\n" : "\n");
        break;
    case BLOCK_TABLE:
        add_table(page, block);
        break;
    case BLOCK_FIGURE:
        add_figure(page, block);
        break;
    case BLOCK_INTERACTIVE:
        add_heading(page, block);
        text_add(&page->out, block->html);
        break;
    case BLOCK_DATA_TABLE:
        break;
    }
}

static void add_contents(Page *page) {
    text_add(&page->out, "<nav aria-label=\"Contents\">\n");
    for (size_t i = 0; i < page->part->blocks.count; i++) {
        const Block *block = &page->part->blocks.items[i];
        int level = heading_level(block);
        if (level == 1 || level == 2) {
            text_addf(&page->out, "<a class=\"level%d\" href=\"#section-%zu\">", level, i);
            add_element(page, "", block->text, "</a>\n");
        }
    }
    const Part *parts = page->document->parts, *other = &parts[page->part == parts];
    if (other->blocks.count) {
        text_addf(&page->out, "<a class=\"level1\" href=\"%s.html\">%s</a>\n", other->stem,
                  other == parts ? "Main text" : "Supplement");
    }
    text_add(&page->out, "</nav>\n");
}

void write_html(const Document *document, const Part *part, Folder *folder) {
    Page page = {.document = document, .part = part, .folder = folder};
    text_add(&page.out, embedded_find(document_assets, "head.html")->bytes);
    text_add(&page.out, "<title>");
    add_plain(&page, part->title);
    text_addf(&page.out, "</title>\n<style>\n%s</style>\n</head>\n<body>\n",
              embedded_find(document_assets, "page.css")->bytes);
    add_contents(&page);
    add_element(&page, "<main>\n<h1>", part->title, "</h1>\n");
    for (size_t i = 0; i < part->blocks.count; i++) {
        add_block(&page, &part->blocks.items[i]);
    }
    text_add(&page.out, "</main>\n</body>\n</html>\n");
    folder_add(folder, &page.out, "%s.html", part->stem);
}
