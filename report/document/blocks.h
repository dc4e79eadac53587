/* The inside of a Document, and the writers that read it. */
#ifndef SUBTOWER_DOCUMENT_BLOCKS_H
#define SUBTOWER_DOCUMENT_BLOCKS_H

#include "base/embedded.h"
#include "report/document/document.h"
#include "report/document/folder.h"

typedef enum {
    BLOCK_HEADING,
    BLOCK_PARAGRAPH,
    BLOCK_WARNING,
    BLOCK_BULLET,
    BLOCK_CITATION,
    BLOCK_COMMAND,
    BLOCK_TABLE,
    BLOCK_DATA_TABLE,
    BLOCK_FIGURE,
    BLOCK_INTERACTIVE,
} BlockKind;

typedef struct {
    BlockKind kind;
    const char *text; /* or the title of a table, figure or interactive section */
    int number;       /* a heading's level; a printed table's or a figure's number */
    const char *name, *file_name, *note, *stamp;
    Table *table;
    Figure *figure;
    const char *html;
} Block;

struct Document {
    Arena arena;
    const char *stem, *title, *stamp, *credit;
    ARRAY(Block) blocks;
    cJSON *results;
};

/* The files under assets/. */
extern const EmbeddedFile document_assets[];

/* Returns the table or figure that SEE(name) refers to, or null. */
const Block *document_find(const Document *document, const char *name);

/* Adds "Table 2", "Figure 1" or, for a data table, its file. A null block gives "??". */
void block_add_label(const Block *block, const char *space, Text *out);

/* Whether the block is the first, or the last, of a run of its kind. */
bool block_starts_list(const Document *document, const Block *block);
bool block_ends_list(const Document *document, const Block *block);

/* Each writer adds its files to the folder. The HTML writer finds the figures there. */
void write_html(const Document *document, Folder *folder);
void write_markdown(const Document *document, Folder *folder);
bool write_word_styles(Folder *folder, Error *error);
bool write_latex(const Document *document, Folder *folder, Error *error);

#endif
