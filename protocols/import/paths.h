/* What a file's path says of whose data it holds, and of when it was recorded. */
#ifndef SUBTOWER_PROTOCOLS_IMPORT_PATHS_H
#define SUBTOWER_PROTOCOLS_IMPORT_PATHS_H

#include "base/arena.h"

#include <stdbool.h>

typedef struct {
    const char *name;
    bool is_folder;
} PathSubject;

/* The subject of a file that names none: BIDS's sub-LABEL, or the file's name, or if that is one
 * such as log.csv, its folder's. The first `root_length` bytes are the folder that the user named,
 * if any; `choice` is the value of --subject-from, or null. */
PathSubject path_subject(const char *path, size_t root_length, const char *choice, Arena *arena);

/* Whether two paths' folders differ in a name that could be a person's, and not only as "day1"
 * does from "day2". */
bool path_folders_differ(const char *first, const char *second, Arena *arena);

/* Orders a person's files by the numbers of their sessions and runs, as in ses-2/run-1.tsv or
 * day2.csv. 0 if the path has none. */
double path_session_rank(const char *path);

#endif
