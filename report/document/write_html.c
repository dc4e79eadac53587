/* One page that needs no other file and no network: the style and script are inline, and figures
 * and the files of tables are in data addresses. */
#include "report/document/blocks.h"
#include "report/web/assets.h"

#include <math.h>
#include <string.h>

enum { SCROLLING_ROWS = 30, MOST_LABEL_COLUMNS = 3, WIDEST_UNWRAPPED = 24 };

typedef struct {
    const Document *document;
    const Part *part;
    const Folder *folder;
    const Part *viewer; /* the part that has the replay viewer; null if none has */
    Text out;
} Page;

static void add_anchor(Text *out, const Block *block) {
    text_addf(out, "%s-%s", block->table ? "table" : "figure", block->file_name);
}

/* Leaves the link open at the "#". */
static void open_link(Page *page, const Part *part) {
    text_addf(&page->out, "<a href=\"%s%s#", part == page->part ? "" : part->stem,
              part == page->part ? "" : ".html");
}

static void add_reference(Page *page, const char *name) {
    const Block *target = document_find(page->document, name);
    if (target && target->kind == BLOCK_DATA_TABLE) {
        text_addf(&page->out, "<a href=\"tables/%s.csv\">", target->file_name);
    } else if (target) {
        open_link(page, &page->document->parts[target->in_supplement]);
        add_anchor(&page->out, target);
        text_add(&page->out, "\">");
    }
    block_add_label(target, "&nbsp;", &page->out);
    text_add(&page->out, target ? "</a>" : "");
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

/* Percent-encodes what is not plain ASCII, and the `reserved`. Encoding no more than that is
 * shorter than Base64. */
static void add_encoded(Text *out, const char *text, const char *reserved) {
    for (; *text; text++) {
        if (*text < ' ' || *text > '~' || strchr(reserved, *text)) {
            text_addf(out, "%%%02X", (unsigned char)*text);
        } else {
            text_add_char(out, *text);
        }
    }
}

/* The address holds the whole of one of the folder's files. */
static void add_data_address(Page *page, const Block *block, const char *extension,
                             const char *type) {
    char *path =
        string_format("%s/%s.%s", block->table ? "tables" : "figures", block->file_name, extension);
    text_addf(&page->out, "data:%s,", type);
    for (size_t i = 0; i < page->folder->files.count; i++) {
        const FolderFile *file = &page->folder->files.items[i];
        if (strcmp(file->path, path) == 0) {
            add_encoded(&page->out, text_string(&file->contents), "\"#%&<>?");
        }
    }
    free(path);
}

/* ---- Tables ---- */

/* A table on its way into the page. */
typedef struct {
    const Table *table;
    PrintedTable printed;
    size_t *sources;    /* for each printed column, its place in the table */
    size_t label_count; /* the leading columns that say what a row is about */
    size_t linked;      /* the printed column that leads to the viewer; SIZE_MAX if none does */
} Layout;

static const Cell *keyed_cell(const Table *table, size_t row, const char *key) {
    for (size_t i = 0; i < table->columns.count; i++) {
        if (strcmp(table->columns.items[i].key, key) == 0) {
            return &table->cells.items[row * table->columns.count + i];
        }
    }
    return NULL;
}

static Layout lay_out(const Page *page, const Table *table, Arena *arena) {
    Layout layout = {table, table_print(table, arena), .linked = SIZE_MAX};
    layout.sources = ARENA_ARRAY(arena, size_t, layout.printed.column_count);
    bool has_subjects = page->viewer && layout.printed.row_count && keyed_cell(table, 0, "subject");
    for (size_t source = 0, i = 0; source < table->columns.count; source++) {
        const Column *column = &table->columns.items[source];
        if (!column->heading) {
            continue;
        }
        if (has_subjects &&
            (strcmp(column->key, "subject") == 0 || strcmp(column->key, "trial") == 0)) {
            layout.linked = i;
        }
        bool follows_run = i > 0 && table->columns.items[layout.sources[i - 1]].runs;
        layout.label_count +=
            i == layout.label_count && i < MOST_LABEL_COLUMNS && (i == 0 || follows_run);
        layout.sources[i++] = source;
    }
    return layout;
}

static void open_cell(Page *page, const Layout *layout, const char *tag, size_t column) {
    const PrintedColumn *printed = &layout->printed.columns[column];
    const char *alignment = !printed->is_text                   ? ""
                            : printed->width > WIDEST_UNWRAPPED ? "text wraps"
                                                                : "text";
    bool is_label = column < layout->label_count;
    text_addf(&page->out, "<%s", tag);
    if (*alignment || is_label) {
        text_addf(&page->out, " class=\"%s%s\"", alignment, is_label ? " label" : "");
    }
}

static void add_table_head(Page *page, const Layout *layout) {
    const PrintedTable *table = &layout->printed;
    text_add(&page->out, "<thead>");
    if (table->has_groups) {
        text_add(&page->out, "<tr>");
        for (size_t i = 0; i < table->column_count; i++) {
            const PrintedColumn *column = &table->columns[i];
            if (column->group_span) {
                text_addf(&page->out, "<th class=\"group\" colspan=\"%zu\">", column->group_span);
                add_element(page, "<div>", column->group, "</div></th>");
            } else if (!column->group) {
                open_cell(page, layout, "td", i);
                text_add(&page->out, "></td>");
            }
        }
        text_add(&page->out, "</tr>\n");
    }
    text_add(&page->out, "<tr>");
    for (size_t i = 0; i < table->column_count; i++) {
        open_cell(page, layout, "th", i);
        add_element(page, ">", table->columns[i].heading, "</th>");
    }
    text_add(&page->out, "</tr></thead>\n");
}

/* The viewer's address takes a row's subject, trial and model under their columns' keys. */
static void open_replay_link(Page *page, const Table *table, size_t row) {
    static const char *const KEYS[] = {"subject", "trial", "model"};
    open_link(page, page->viewer);
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        const Cell *cell = keyed_cell(table, row, KEYS[i]);
        if (!cell) {
            continue;
        }
        Text value = {0};
        if (cell->text) {
            prose_add_plain(&value, cell->text);
        } else {
            text_add_double(&value, cell->value);
        }
        text_addf(&page->out, "%s%s=", i ? "&amp;" : "", KEYS[i]);
        add_encoded(&page->out, text_string(&value), " \"#%&+<=>");
        text_free(&value);
    }
    text_add(&page->out, "\">");
}

/* A label that print leaves blank is still there, for when the row above is out of sight. */
static void add_cell(Page *page, const Layout *layout, size_t row, size_t column) {
    const Table *table = layout->table;
    const Cell *cell = &table->cells.items[row * table->columns.count + layout->sources[column]];
    const char *prose = layout->printed.cells[row * layout->printed.column_count + column];
    bool repeats = !*prose && cell->text && table->columns.items[layout->sources[column]].runs;
    open_cell(page, layout, "td", column);
    if (!cell->text && isfinite(cell->value)) {
        text_addf(&page->out, " data-value=\"%.6g\"", cell->value);
    }
    text_add(&page->out, repeats ? "><span class=\"repeat\">" : ">");
    if (column == layout->linked) {
        open_replay_link(page, table, row);
    }
    add_prose(page, !repeats ? prose : cell->shown ? cell->shown : cell->text);
    text_addf(&page->out, "%s%s</td>", column == layout->linked ? "</a>" : "",
              repeats ? "</span>" : "");
}

static void add_download(Page *page, const Block *block, const char *extension, const char *label) {
    text_addf(&page->out, "<a download=\"%s.%s\" href=\"", block->file_name, extension);
    add_data_address(page, block, extension, "application/octet-stream");
    text_addf(&page->out, "\">%s</a>", label);
}

static void add_table(Page *page, const Block *block) {
    Arena arena = {0};
    Layout layout = lay_out(page, block->table, &arena);
    const PrintedTable *table = &layout.printed;
    open_captioned(page, block);
    text_addf(&page->out, "<div class=\"rows%s\" tabindex=\"0\"><table>\n",
              table->row_count > SCROLLING_ROWS ? " long" : "");
    add_table_head(page, &layout);
    text_add(&page->out, "<tbody>\n");
    for (size_t row = 0; row < table->row_count; row++) {
        text_add(&page->out, table->starts_run[row] ? "<tr class=\"run\">" : "<tr>");
        for (size_t i = 0; i < table->column_count; i++) {
            add_cell(page, &layout, row, i);
        }
        text_add(&page->out, "</tr>\n");
    }
    text_add(&page->out, "</tbody></table></div>\n<div class=\"tools\">");
    add_download(page, block, "csv", "CSV");
    add_download(page, block, "tex", "LaTeX");
    text_add(&page->out, "</div>\n");
    close_captioned(page, block);
    arena_free(&arena);
}

/* ---- The rest ---- */

static void add_figure(Page *page, const Block *block) {
    open_captioned(page, block);
    text_addf(&page->out, "<div class=\"picture\"><img data-mm=\"%d\" alt=\"",
              (int)figure_width(block->figure));
    add_plain(page, block->text);
    text_add(&page->out, "\" src=\"");
    add_data_address(page, block, "svg", "image/svg+xml");
    text_add(&page->out, "\"></div>\n<div class=\"tools\"></div>\n");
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
        text_add(&page->out, "<section class=\"interactive\">\n");
        add_heading(page, block);
        text_add(&page->out, block->html);
        text_add(&page->out, "</section>\n");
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

static const Part *find_viewer(const Document *document) {
    for (const Part *part = document->parts; part < document->parts + PART_COUNT; part++) {
        for (size_t i = 0; i < part->blocks.count; i++) {
            if (part->blocks.items[i].kind == BLOCK_INTERACTIVE) {
                return part;
            }
        }
    }
    return NULL;
}

void write_html(const Document *document, const Part *part, Folder *folder) {
    Page page = {document, part, folder, .viewer = find_viewer(document)};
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
    text_add(&page.out, "</main>\n<script>\n");
    web_add_script(&page.out, "web/page.js", NULL);
    text_add(&page.out, "</script>\n</body>\n</html>\n");
    folder_add(folder, &page.out, "%s.html", part->stem);
}
