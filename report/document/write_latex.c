/* An article in one file, and each table again as a fragment to \input into a manuscript. */
#include "report/document/blocks.h"
#include "report/document/drawing/drawing.h"
#include "report/document/text/latex_text.h"

#include <string.h>

/* A table of more lines than this runs over pages instead of floating. */
enum { FLOATING_LINES = 36, WRAPPING_LETTERS = 40, HEADING_LETTERS = 12 };

typedef struct {
    const Document *document;
    Lettering lettering;
    Text out;
} Latex;

static void add_prose(Latex *latex, const char *prose) {
    static const char *const commands[STYLE_REFERENCE + 1] = {
        [STYLE_ITALIC] = "\\textit{",
        [STYLE_BOLD] = "\\textbf{",
        [STYLE_CODE] = "\\texttt{",
        [STYLE_SUPERSCRIPT] = "\\textsuperscript{",
    };
    for (Span span = {.rest = prose}; span_next(&span);) {
        const char *text = text_string(&span.text);
        if (span.style == STYLE_REFERENCE) {
            block_add_label(document_find(latex->document, text), "~", &latex->out);
            continue;
        }
        text_add(&latex->out, commands[span.style] ? commands[span.style] : "");
        latex_add_text(&latex->out, &latex->lettering, text);
        text_add(&latex->out, commands[span.style] ? "}" : "");
    }
}

static void add_wrapped(Latex *latex, const char *opening, const char *prose, const char *closing) {
    text_add(&latex->out, opening);
    add_prose(latex, prose);
    text_add(&latex->out, closing);
}

/* The empty short caption keeps users' text out of LaTeX's auxiliary files. */
static void add_caption(Latex *latex, const Block *block) {
    add_wrapped(latex, "\\caption[]{", block->text, "");
    if (block->stamp) {
        add_wrapped(latex, ". \\textbf{", block->stamp, "}");
    }
    text_addf(&latex->out, "}\\label{%s:%s}", block->table ? "tab" : "fig", block->file_name);
}

static void add_note(Latex *latex, const Block *block) {
    if (block->note) {
        add_wrapped(
            latex, "\\par\\smallskip\\noindent\\parbox{\\linewidth}{\\footnotesize\\textit{Note.} ",
            block->note, "}\n");
    }
}

static bool wraps(const PrintedColumn *column) {
    return column->is_text && column->width > WRAPPING_LETTERS;
}

/* Shares what the other columns leave, in letters, among the columns that wrap. */
static void add_column_types(Latex *latex, const PrintedTable *table) {
    enum { LINE_LETTERS = 104, PADDING = 2 };
    double spare = LINE_LETTERS, wanted = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        const PrintedColumn *column = &table->columns[i];
        spare -= PADDING + (wraps(column) ? 0 : (double)(column->width < 7 ? 7 : column->width));
        wanted += wraps(column) ? (double)column->width : 0;
    }
    text_add(&latex->out, "{@{}");
    for (size_t i = 0; i < table->column_count; i++) {
        const PrintedColumn *column = &table->columns[i];
        if (wraps(column)) {
            double letters = (double)column->width * (spare < wanted ? spare / wanted : 1);
            text_addf(&latex->out, "p{%.2f\\linewidth}",
                      (letters < 22 ? 22 : letters) / LINE_LETTERS);
        } else {
            text_add(&latex->out, column->is_text ? "l" : "r");
        }
    }
    text_add(&latex->out, "@{}}\n");
}

/* A heading much wider than its column is broken at the space nearest its middle. */
static void add_heading(Latex *latex, const PrintedColumn *column) {
    const char *heading = column->heading;
    size_t width = prose_width(heading);
    const char *middle = heading + strlen(heading) / 2;
    const char *best = NULL;
    for (const char *at = strchr(heading, ' '); at; at = strchr(at + 1, ' ')) {
        best = !best || labs(at - middle) < labs(best - middle) ? at : best;
    }
    if (!best || width <= column->width + 2 || width < HEADING_LETTERS) {
        add_prose(latex, heading);
        return;
    }
    char *first = alloc_substring(heading, (size_t)(best - heading));
    text_addf(&latex->out, "\\begin{tabular}[b]{@{}%c@{}}", column->is_text ? 'l' : 'r');
    add_wrapped(latex, "", first, "\\\\\n");
    add_wrapped(latex, "", best + 1, "\\end{tabular}");
    free(first);
}

static void add_groups(Latex *latex, const PrintedTable *table) {
    Text rules = {0};
    for (size_t i = 0; i < table->column_count; i++) {
        const PrintedColumn *column = &table->columns[i];
        text_add(&latex->out, i > 0 && (column->group_span || !column->group) ? " & " : "");
        if (column->group_span) {
            size_t last = i + column->group_span;
            text_addf(&latex->out, "\\multicolumn{%zu}{c}", column->group_span);
            add_wrapped(latex, "{", column->group, "}");
            text_addf(&rules, "\\cmidrule(l%s){%zu-%zu}", last < table->column_count ? "r" : "",
                      i + 1, last);
        }
    }
    text_addf(&latex->out, " \\\\\n%s\n", text_string(&rules));
    text_free(&rules);
}

static void add_head(Latex *latex, const PrintedTable *table) {
    text_add(&latex->out, "\\toprule\n");
    if (table->has_groups) {
        add_groups(latex, table);
    }
    for (size_t i = 0; i < table->column_count; i++) {
        text_add(&latex->out, i ? " & " : "");
        add_heading(latex, &table->columns[i]);
    }
    text_add(&latex->out, " \\\\\n\\midrule\n");
}

static void add_rows(Latex *latex, const PrintedTable *table) {
    for (size_t row = 0; row < table->row_count; row++) {
        text_add(&latex->out, table->starts_run[row] ? "\\addlinespace\n" : "");
        for (size_t i = 0; i < table->column_count; i++) {
            const char *cell = table->cells[row * table->column_count + i];
            text_add(&latex->out, i ? " & " : "");
            if (wraps(&table->columns[i])) {
                add_wrapped(latex, "\\parbox[t]{\\hsize}{\\raggedright\\strut{}", cell, "\\strut}");
            } else {
                add_wrapped(latex, i == 0 && strchr(cell, '[') ? "{}" : "", cell, "");
            }
        }
        text_add(&latex->out, " \\\\\n");
    }
    text_add(&latex->out, "\\bottomrule\n");
}

static void add_floating_table(Latex *latex, const Block *block, const PrintedTable *table) {
    text_add(&latex->out, "\\begin{table}[!htbp]\n");
    add_caption(latex, block);
    text_add(&latex->out, "\n\\smallskip\\centering\\small\\setlength{\\tabcolsep}{4.5pt}"
                          "\n\\fittowidth{\\begin{tabular}");
    add_column_types(latex, table);
    add_head(latex, table);
    add_rows(latex, table);
    text_add(&latex->out, "\\end{tabular}}\n");
    add_note(latex, block);
    text_add(&latex->out, "\\end{table}\n");
}

/* A long table cannot be scaled, so a wide one gets smaller type. */
static void add_long_table(Latex *latex, const Block *block, const PrintedTable *table) {
    size_t letters = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        const PrintedColumn *column = &table->columns[i];
        letters += 2 + (wraps(column) ? 22 : column->width < 7 ? 7 : column->width);
    }
    text_addf(&latex->out,
              "\\begingroup\\%s\\setlength{\\tabcolsep}{3.5pt}\\setlength{\\LTcapwidth}{"
              "\\linewidth}\n\\begin{longtable}",
              letters <= 104   ? "small"
              : letters <= 118 ? "footnotesize"
              : letters <= 134 ? "scriptsize"
                               : "tiny");
    add_column_types(latex, table);
    add_caption(latex, block);
    text_add(&latex->out, " \\\\\n");
    add_head(latex, table);
    text_add(&latex->out, "\\endfirsthead\n");
    add_head(latex, table);
    text_add(&latex->out, "\\endhead\n");
    add_rows(latex, table);
    text_add(&latex->out, "\\end{longtable}\n\\endgroup\n");
    add_note(latex, block);
}

/* A cautious guess at the lines that the rows take, once their text has wrapped. */
static size_t count_lines(const PrintedTable *table) {
    size_t lines = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        size_t widest = 0;
        for (size_t i = 0; i < table->column_count; i++) {
            size_t width = wraps(&table->columns[i])
                               ? prose_width(table->cells[row * table->column_count + i])
                               : 0;
            widest = width > widest ? width : widest;
        }
        lines += 1 + widest / WRAPPING_LETTERS;
    }
    return lines;
}

/* In the article, a long table first lets the waiting floats go, to keep them in order. */
static void add_table(Latex *latex, const Block *block, bool in_article) {
    Arena arena = {0};
    PrintedTable table = table_print(block->table, &arena);
    if (count_lines(&table) > FLOATING_LINES) {
        text_add(&latex->out, in_article ? "\\placefloats\n" : "");
        add_long_table(latex, block, &table);
    } else {
        add_floating_table(latex, block, &table);
    }
    arena_free(&arena);
}

static void add_figure(Latex *latex, const Block *block) {
    text_add(&latex->out, "\\begin{figure}[!htbp]\n");
    add_caption(latex, block);
    text_addf(&latex->out,
              "\n\\smallskip\\centering\\fittopage{\\includegraphics{figures/%s.pdf}}\n",
              block->file_name);
    add_note(latex, block);
    text_add(&latex->out, "\\end{figure}\n");
}

static void add_block(Latex *latex, const Block *block) {
    static const char *const headings[] = {"", "\\placefloats\n\\section*{", "\\subsection*{",
                                           "\\subsubsection*{"};
    switch (block->kind) {
    case BLOCK_HEADING:
        add_wrapped(latex, headings[block->number], block->text, "}\n");
        break;
    case BLOCK_PARAGRAPH:
        add_wrapped(latex, "", block->text, "\n");
        break;
    case BLOCK_WARNING:
        add_wrapped(latex, "\\warning{", block->text, "}\n");
        break;
    case BLOCK_BULLET:
        text_add(&latex->out,
                 block_starts_list(latex->document, block) ? "\\begin{itemize}\n" : "");
        add_wrapped(latex, "\\item{}", block->text,
                    block_ends_list(latex->document, block) ? "\n\\end{itemize}\n" : "");
        break;
    case BLOCK_CITATION:
        add_wrapped(latex, "\\reference{", block->text, "}\n");
        break;
    case BLOCK_COMMAND:
        add_wrapped(latex, "\\commandline{", block->text, "}\n");
        break;
    case BLOCK_TABLE:
        add_table(latex, block, true);
        break;
    case BLOCK_FIGURE:
        add_figure(latex, block);
        break;
    case BLOCK_DATA_TABLE:
    case BLOCK_INTERACTIVE:
        return;
    }
    text_add(&latex->out, "\n");
}

static void add_asset(Latex *latex, const char *name) {
    text_add(&latex->out, embedded_find(document_assets, name)->bytes);
}

static void add_article(Latex *latex, const Part *part, Folder *folder) {
    add_asset(latex, "preamble.tex");
    add_asset(latex, "macros.tex");
    if (part != latex->document->parts) {
        text_add(&latex->out, "\\renewcommand{\\thetable}{S\\arabic{table}}\n"
                              "\\renewcommand{\\thefigure}{S\\arabic{figure}}\n");
    }
    add_wrapped(latex, "\n\\begin{document}\n\\doctitle{", part->title, "}\n\n");
    for (size_t i = 0; i < part->blocks.count; i++) {
        add_block(latex, &part->blocks.items[i]);
    }
    text_add(&latex->out, "\\end{document}\n");
    folder_add(folder, &latex->out, "%s.tex", part->stem);
}

bool write_latex(const Document *document, Folder *folder, Error *error) {
    Latex latex = {.document = document};
    for (const Part *part = document->parts; part < document->parts + PART_COUNT; part++) {
        if (part->blocks.count) {
            add_article(&latex, part, folder);
        }
    }
    for (const Block *block = NULL; (block = document_next_block(document, block));) {
        if (block->table) {
            add_asset(&latex, "macros.tex");
            add_table(&latex, block, false);
            folder_add(folder, &latex.out, "tables/%s.tex", block->file_name);
        }
    }

    bool ok = true;
    if (latex.lettering.pages.count) {
        ok = lettering_render(latex.lettering.pages.items, latex.lettering.pages.count, &latex.out,
                              error);
        folder_add(folder, &latex.out, "lettering.pdf");
    }
    lettering_free(&latex.lettering);
    return ok;
}
