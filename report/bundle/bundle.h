/* A folder from which a reader can make a store's report again: protocols, designs, the rules as
 * they were fitted, settings, seeds, credit, and a script. */
#ifndef SUBTOWER_REPORT_BUNDLE_BUNDLE_H
#define SUBTOWER_REPORT_BUNDLE_BUNDLE_H

#include "base/error.h"

/* With --record it keeps the tables that later runs must match: those of the store that it is
 * given, or else those that it makes from the bundle. */
#define BUNDLE_SCRIPT "reproduce.sh"

#define BUNDLE_RENAMED                                                                             \
    "Subjects were renamed, and chance choices follow their names. The bundle's tables come from " \
    "the renamed data, and may differ from an earlier report's."

typedef struct {
    const char *database, *directory;
    bool rename;                /* the subjects; files' names and sources are then left out too */
    const char *const *dropped; /* further columns */
    size_t dropped_count;
    const char *const *report_words; /* the options of `subtower report` */
    size_t report_word_count;
} BundleRequest;

/* Writes all but the expected tables. Lines that the user should see are added to `notices`. */
bool bundle_write(const BundleRequest *request, Text *notices, Error *error);

#endif
