/* Subjects' names in a bundle: which may identify people, and where old ones are left. */
#ifndef SUBTOWER_REPORT_BUNDLE_NAMES_H
#define SUBTOWER_REPORT_BUNDLE_NAMES_H

#include "base/string_map.h"
#include "report/document/folder.h"

#define BUNDLE_PROTOCOLS "protocols.csv"

/* A zeroed Renaming changes no name. */
typedef struct {
    StringMap numbers; /* from old names */
    size_t longest;
} Renaming;

/* Whether the text holds Prolific's 24 hexadecimal digits, a Mechanical Turk worker's A and 11 or
 * more capitals and digits, or an address. */
bool looks_like_identifier(const char *text);

/* Whether a name can hardly mean anything else, as "p01" cannot and "12", "S1" and "may" can. */
bool name_is_distinctive(const char *name);

/* Gives the subject the next number. */
void renaming_add(Renaming *renaming, const char *name);
const char *renaming_apply(const Renaming *renaming, const char *name, Arena *arena);

/* Renames the subject in a word of `subtower report`: an exclusion, or the value of --example. */
const char *renaming_apply_to_option(const Renaming *renaming, const char *previous,
                                     const char *word, Arena *arena);

/* Fails if a file holds a distinctive old name, and warns of other words that are old names. */
bool renaming_check(const Renaming *renaming, const Folder *folder, Text *notices, Error *error);

#endif
