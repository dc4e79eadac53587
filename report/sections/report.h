/* The results section of a study, written from the fits in its database. */
#ifndef SUBTOWER_REPORT_REPORT_H
#define SUBTOWER_REPORT_REPORT_H

#include "analysis/measures/splits.h"
#include "analysis/simulate/simulate.h"
#include "base/error.h"
#include "base/progress.h"

#include <stdint.h>

/* Only `directory` and one of `database` and `sweep` are needed; zero gives the default. */
typedef struct {
    const char *database;
    const char *sweep; /* the results of a sweep, to report after the fits or alone */
    const char *directory;
    const char *title;
    const char *credit; /* for the data, beside every table and figure */

    const char *const
        *models; /* names or labels of the fits to report; none means all, best first */
    size_t model_count;
    const char *const *names; /* LABEL=TEXT, for display */
    size_t name_count;
    const char *const *codes; /* CODE=SIGN, for think-aloud protocols; see analysis/aloud/signs.h */
    size_t code_count;
    SplitRequest split;
    const char *const *exclusions; /* see EXCLUSION_HELP */
    size_t exclusion_count;
    const char *example; /* the subject in the move-by-move figures; by default a median one */
    bool allow_stale;    /* report, with a warning, fits whose data have since changed */

    const int *replications;  /* of each subject, for the checks by simulation */
    const WhoseValues *whose; /* of a stored estimate, for the same */

    const uint64_t *seed;
    const int *resamples;
    int jobs;
    const Progress *progress;
} ReportRequest;

/* Writes the report, all or nothing. Lines that the user should see are added to `notices`. */
bool report_export(const ReportRequest *request, Text *notices, Error *error);

#endif
