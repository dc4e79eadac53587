/* Puts a set of files into a directory, all or nothing.
 *
 * A hidden list in the directory records what the previous export wrote. Only files on that list
 * that are still as written are ever replaced or removed. Any other file in the way is kept under
 * a numbered name, "report.tex.~1~". */
#ifndef SUBTOWER_DOCUMENT_FOLDER_H
#define SUBTOWER_DOCUMENT_FOLDER_H

#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"

#include <stdio.h>

/* Writes a file that is too large to hold. The stream's errors are checked on closing. */
typedef void FileWriter(const void *context, FILE *out);

typedef struct {
    char *path;
    Text contents;
    FileWriter *write; /* in place of the contents, if not null */
    const void *context;
} FolderFile;

/* A zeroed Folder is empty and ready for use. */
typedef struct {
    ARRAY(FolderFile) files;
} Folder;

/* Takes the contents and leaves them empty. The path is relative, made of safe names. */
void folder_add(Folder *folder, Text *contents, const char *path_format, ...) PRINTF_LIKE(3, 4);
void folder_add_writer(Folder *folder, FileWriter *write, const void *context, const char *path);
void folder_free(Folder *folder);

/* Creates the directory if needed. On failure its files are as they were. `kind` names the list.
 * A line for each file kept under another name is added to `notices`, which may be null. */
bool folder_write(const Folder *folder, const char *directory, const char *kind, Text *notices,
                  Error *error);

/* Returns a name of lower-case ASCII letters, digits and hyphens, which every file system and
 * LaTeX accept. If anything had to change, a hash of `text` keeps different texts apart. */
const char *safe_file_name(Arena *arena, const char *text);

#endif
