/* A document is a sequence of headings, paragraphs, tables and figures that knows no file format.
 * All its text is prose (prose.h). Tables and figures are numbered in order, and SEE("name")
 * refers to one from anywhere. */
#ifndef SUBTOWER_DOCUMENT_DOCUMENT_H
#define SUBTOWER_DOCUMENT_DOCUMENT_H

#include "report/document/drawing/figure.h"
#include "report/document/table.h"
#include "report/document/text/prose.h"

#include <cjson/cJSON.h>

typedef struct Document Document;

typedef struct {
    const char *name;  /* for SEE and the files; made safe and unique for the latter */
    const char *title; /* a short phrase without a full stop */
    const char *note;  /* sentences that explain it; may be null */
} Caption;

/* `stem` names the files: STEM.html, STEM.tex and STEM.md. */
Document *document_new(const char *stem, const char *title);
void document_free(Document *document);

/* Memory that lasts as long as the document, for apa.h and arena_format. */
Arena *document_arena(Document *document);

/* Tables and figures added from now on carry the stamp, such as "Simulated data", in every
 * format, and their notes end with the credit. Either may be null. */
void document_set_stamp(Document *document, const char *stamp);
void document_set_credit(Document *document, const char *credit);

/* What is added between these calls, which nest, goes to supplement.html, .tex and .md, where it
 * is numbered S1, S2, ... and stands under the headings that the main text is at. */
void document_begin_supplement(Document *document);
void document_end_supplement(Document *document);

/* `level` is 1, 2 or 3. */
void document_heading(Document *document, int level, const char *format, ...) PRINTF_LIKE(3, 4);
void document_paragraph(Document *document, const char *format, ...) PRINTF_LIKE(2, 3);
void document_warning(Document *document, const char *format, ...) PRINTF_LIKE(2, 3);
void document_bullet(Document *document, const char *format, ...) PRINTF_LIKE(2, 3);
void document_citation(Document *document, const char *format, ...) PRINTF_LIKE(2, 3);

/* A command line, set apart. */
void document_command(Document *document, const char *line);

/* These return a table or figure for the caller to fill. The document owns it. */
Table *document_table(Document *document, Caption caption, const Column *columns);
Figure *document_figure(Document *document, Caption caption, FigureWidth width, int columns);

/* Takes a table that was made elsewhere. One that is not `printed` is a data table. */
Table *document_take_table(Document *document, Caption caption, Table *table, bool printed);

/* A table too long to print, which is written only under tables/. */
Table *document_data_table(Document *document, Caption caption, const Column *columns);

/* A section that only the HTML page has. `html` is trusted markup. */
void document_interactive(Document *document, const char *heading, const char *html);

/* The object that is written as results.json, with the tables added under "tables". */
cJSON *document_results(Document *document);

/* Adds to an object of the results an array whose items are made one at a time, as it is written.
 * `context` must last until the export. */
typedef cJSON *ItemMaker(const void *context, size_t index);
void results_add_long_array(Document *document, cJSON *object, const char *key, size_t count,
                            ItemMaker *make, const void *context);

/* Adds prose, or a user's text, to a JSON object as a plain string that is valid UTF-8. */
void results_add_text(cJSON *object, const char *key, const char *prose);

/* Writes the three formats, results.json, tables/ and figures/ into `directory`, all or nothing
 * (folder.h). Lines that the user should see are added to `notices`, which may be null. */
bool document_export(const Document *document, const char *directory, Text *notices, Error *error);

#endif
