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
    bool in_supplement;
} Block;

/* The main text or the supplement, each of which is a file in every format. */
typedef struct {
    const char *stem, *title;
    ARRAY(Block) blocks;
} Part;

typedef struct {
    const cJSON *place; /* an empty array in the results */
    size_t count;
    ItemMaker *make;
    const void *context;
} LongArray;

enum { PART_MAIN, PART_SUPPLEMENT, PART_COUNT, HEADING_LEVELS = 3 };

struct Document {
    Arena arena;
    const char *stamp, *credit;
    Part parts[PART_COUNT];
    int supplement_depth;
    /* By level, the main text's current headings, and those that the supplement last repeated. */
    const char *headings[HEADING_LEVELS + 1], *repeated[HEADING_LEVELS + 1];
    cJSON *results;
    ARRAY(LongArray) long_arrays;
};

/* Walks through the blocks of both parts. Null starts and ends the walk. */
const Block *document_next_block(const Document *document, const Block *block);

/* The files under assets/. */
extern const EmbeddedFile document_assets[];

/* Returns the table or figure that SEE(name) refers to, or null. */
const Block *document_find(const Document *document, const char *name);

/* Adds "Table 2", "Figure S1" or, for a data table, its file. A null block gives "??". */
void block_add_label(const Block *block, const char *space, Text *out);

/* Whether the block is the first, or the last, of a run of its kind. */
bool block_starts_list(const Document *document, const Block *block);
bool block_ends_list(const Document *document, const Block *block);

/* Each writer adds its files to the folder. The HTML writer finds the figures and tables there. */
void write_html(const Document *document, const Part *part, Folder *folder);
void write_markdown(const Document *document, const Part *part, Folder *folder);
bool write_word_styles(Folder *folder, Error *error);
bool write_latex(const Document *document, Folder *folder, Error *error);

#endif
