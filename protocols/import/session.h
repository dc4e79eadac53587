/* What the files that implement import.h share. */
#ifndef SUBTOWER_PROTOCOLS_IMPORT_SESSION_H
#define SUBTOWER_PROTOCOLS_IMPORT_SESSION_H

#include "protocols/design/design.h"
#include "protocols/formats/format.h"
#include "protocols/import/import.h"

struct Import {
    ImportSettings settings;
    const Format *format; /* null unless the user named one */
    NameList expected;    /* the names that any format's header may hold, ending in null */
    ARRAY(ImportedFile) files;
    Findings findings;
    size_t folder_length; /* of the path of the folder that is being read, else 0 */
    bool is_settled;
    size_t plan_notes;   /* the last findings, which the next preview or storing replaces */
    StudyDesign *design; /* the user's, for every trial; may be null */
    ARRAY(StudyDesign *) parsed_designs; /* from files and from the store */
    StringMap design_texts;
};

/* A file that was only found in a folder is passed over if it holds no moves. */
void import_read(Import *import, const char *path, const char *bytes, size_t length,
                 bool found_in_folder);

/* Settles what can only be judged once all the files have been read. */
void import_settle(Import *import);

/* Notes where the files are at odds with the store, which may be null, though no trial clashes. */
bool import_note_mismatches(Import *import, Store *store, Error *error);

/* Gives the segments of files of speech to the trials that were read with them. */
void speech_place_in_files(Import *import);

/* Gives the others to the stored trials, and unless the store is null or `write` is false, stores
 * them. */
bool speech_place_in_store(Import *import, Store *store, bool write, ImportOutcome *outcome,
                           Error *error);

/* Parses each text once. Null, with a problem, if it is no design. */
const StudyDesign *import_parse_design(Import *import, const char *file, int line,
                                       const char *text);
void import_count_design(ImportOutcome *outcome, const Trial *trial);

#endif
