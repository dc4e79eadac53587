/* Pandoc's Markdown. A character is escaped only where it could mean something, so that the
 * sentences can also be copied straight from the file. */
#include "report/document/blocks.h"

#include <ctype.h>
#include <string.h>

/* Whether `at` starts an interval such as "[.33, .79]" that nothing after it makes a link. */
static bool is_interval(const char *at) {
    const char *end = at + 1 + strspn(at + 1, "0123456789.,%<> −—");
    return *end == ']' && (!end[1] || !strchr("([{:", end[1]));
}

static bool needs_escape(const char *text, const char *at) {
    char before = (char)(at > text ? at[-1] : '\0');
    switch (*at) {
    case '[':
        return !is_interval(at);
    case '<':
    case '&':
        return at[1] != ' ';
    case '_':
        return !isalnum((unsigned char)before) || !isalnum((unsigned char)at[1]);
    case '-':
        return before == '-';
    case '.':
        return before == '.';
    default:
        return strchr("\\`*{}|$#~^@\"'", *at) != NULL;
    }
}

/* Pandoc curls an apostrophe, which is wanted except in a name. */
static void add_escaped(Text *out, const char *text, bool is_name) {
    for (const char *at = text; *at; at++) {
        bool after_bracket = at == text && out->length && out->bytes[out->length - 1] == ']';
        bool curls = *at == '\'' && !is_name && at > text && isalpha((unsigned char)at[-1]);
        if ((needs_escape(text, at) && !curls) || (after_bracket && strchr("([:", *at))) {
            text_add_char(out, '\\');
        }
        text_add_char(out, *at);
    }
}

/* Code is fenced by more backticks than it holds. */
static void add_fence(Text *out, const char *code) {
    size_t length = 1;
    for (const char *at = code; *at; at++) {
        size_t run = strspn(at, "`") + 1;
        length = run > length ? run : length;
    }
    while (length--) {
        text_add_char(out, '`');
    }
}

static void add_code(Text *out, const char *code) {
    const char *padding = strchr(code, '`') ? " " : "";
    add_fence(out, code);
    text_addf(out, "%s%s%s", padding, code, padding);
    add_fence(out, code);
}

static void add_prose(Text *out, const Document *document, const char *prose) {
    static const char *const marks[STYLE_REFERENCE + 1] = {
        [STYLE_ITALIC] = "*", [STYLE_BOLD] = "**", [STYLE_SUPERSCRIPT] = "^"};
    for (Span span = {.rest = prose}; span_next(&span);) {
        const char *text = text_string(&span.text);
        if (span.style == STYLE_REFERENCE) {
            block_add_label(document_find(document, text), " ", out);
        } else if (span.style == STYLE_CODE) {
            add_code(out, text);
        } else {
            text_add(out, marks[span.style] ? marks[span.style] : "");
            add_escaped(out, text, span.style == STYLE_NAME);
            text_add(out, marks[span.style] ? marks[span.style] : "");
        }
    }
}

/* At the start of a line, "1." or "-" or ">" would begin a list or a quotation. */
static void add_line(Text *out, const Document *document, const char *prefix, const char *prose) {
    Text line = {0};
    add_prose(&line, document, prose);
    const char *text = text_string(&line);
    text += strspn(text, " ");
    size_t word = strspn(text, "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    bool is_marker =
        text[word] && (word ? strchr(".):", text[word]) &&
                                  (word < 5 || text[word] == ':' || isdigit((unsigned char)*text))
                            : strchr("-+>:=%(", *text) != NULL);
    text_addf(out, "%s%.*s%s%s\n", prefix, (int)word, text, is_marker ? "\\" : "", text + word);
    text_free(&line);
}

static void add_caption(Text *out, const Document *document, const Block *block) {
    text_add(out, "**");
    block_add_label(block, " ", out);
    text_add(out, ".** ");
    add_prose(out, document, block->text);
    if (block->stamp) {
        text_add(out, ". **");
        add_prose(out, document, block->stamp);
        text_add(out, "**");
    }
}

static void add_note(Text *out, const Document *document, const Block *block) {
    if (block->note) {
        text_add(out, "\n*Note.* ");
        add_prose(out, document, block->note);
        text_add(out, "\n");
    }
}

/* The widest word that a line cannot break, in letters, or `widest` if that is more. */
static size_t widest_word(const char *prose, size_t widest) {
    while (prose && *prose) {
        size_t length = strcspn(prose, " -");
        length += prose[length] != '\0';
        char *word = alloc_substring(prose, length);
        size_t width = prose_width(word) - (word[length - 1] == ' ');
        widest = width > widest ? width : widest;
        prose += length;
        free(word);
    }
    return widest;
}

/* Pandoc shares the page's width among the columns as the dashes of this rule do. A column gets
 * room for its widest word, and a part of what its widest cell would need beyond that. */
static void add_rule(Text *out, const PrintedTable *table) {
    enum { MOST_DASHES = 36 };
    for (size_t i = 0; i < table->column_count; i++) {
        const PrintedColumn *column = &table->columns[i];
        size_t width =
            widest_word(column->heading, widest_word(column->group, 2) + !!column->group);
        for (size_t row = 0; row < table->row_count; row++) {
            width = widest_word(table->cells[row * table->column_count + i], width);
        }
        width +=
            column->width > width ? (column->width - width) * (column->is_text ? 2 : 3) / 4 : 0;
        width = width < MOST_DASHES ? width : MOST_DASHES;
        text_add(out, column->is_text ? "|:" : "|");
        for (size_t j = 0; j < width + 1; j++) {
            text_add_char(out, '-');
        }
        text_add(out, column->is_text ? "" : ":");
    }
    text_add(out, "|\n");
}

static void add_table(Text *out, const Document *document, const Block *block) {
    Arena arena = {0};
    PrintedTable table = table_print(block->table, &arena);
    text_add(out, "Table: ");
    add_caption(out, document, block);
    text_add(out, "\n\n");
    for (size_t i = 0; i < table.column_count; i++) {
        text_add(out, "| ");
        if (table.columns[i].group) {
            add_prose(out, document, table.columns[i].group);
            text_add(out, ": ");
        }
        add_prose(out, document, table.columns[i].heading);
        text_add(out, " ");
    }
    text_add(out, "|\n");
    add_rule(out, &table);
    for (size_t i = 0; i < table.row_count * table.column_count; i++) {
        text_add(out, "| ");
        add_prose(out, document, table.cells[i]);
        text_add(out, (i + 1) % table.column_count ? " " : " |\n");
    }
    add_note(out, document, block);
    arena_free(&arena);
}

static void add_figure(Text *out, const Document *document, const Block *block) {
    text_add(out, "![");
    add_caption(out, document, block);
    text_addf(out, "](figures/%s.png)\n", block->file_name);
    add_note(out, document, block);
}

/* No command consists of backticks alone, so none can close the fence. */
static void add_command(Text *out, const Document *document, const Block *block) {
    text_add(out, block_starts_list(document, block) ? "```\n" : "");
    prose_add_plain(out, block->text);
    text_add(out, block_ends_list(document, block) ? "\n```\n" : "");
}

static void add_block(Text *out, const Document *document, const Block *block) {
    static const char *const headings[] = {"# ", "## ", "### ", "#### "};
    switch (block->kind) {
    case BLOCK_HEADING:
        add_line(out, document, headings[block->number], block->text);
        break;
    case BLOCK_PARAGRAPH:
    case BLOCK_CITATION:
        add_line(out, document, "", block->text);
        break;
    case BLOCK_WARNING:
        add_line(out, document, "> ", block->text);
        break;
    case BLOCK_BULLET:
        add_line(out, document, "- ", block->text);
        if (!block_ends_list(document, block)) {
            return;
        }
        break;
    case BLOCK_COMMAND:
        add_command(out, document, block);
        break;
    case BLOCK_TABLE:
        add_table(out, document, block);
        break;
    case BLOCK_FIGURE:
        add_figure(out, document, block);
        break;
    case BLOCK_DATA_TABLE:
    case BLOCK_INTERACTIVE:
        return;
    }
    text_add(out, "\n");
}

void write_markdown(const Document *document, const Part *part, Folder *folder) {
    Text out = {0};
    add_line(&out, document, "# ", part->title);
    text_add(&out, "\n");
    for (size_t i = 0; i < part->blocks.count; i++) {
        add_block(&out, document, &part->blocks.items[i]);
    }
    folder_add(folder, &out, "%s.md", part->stem);
}
