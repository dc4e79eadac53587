/* Gives an import's trials their designs, and says where the data and a design disagree. */
#ifndef SUBTOWER_PROTOCOLS_IMPORT_DESIGNS_H
#define SUBTOWER_PROTOCOLS_IMPORT_DESIGNS_H

#include "protocols/design/design.h"
#include "protocols/reading/findings.h"

typedef struct {
    const Task *task;
    State start, goal;
    size_t moves;
    bool solved;
} UnlimitedTrial;

/* What the trials so far have shown. It starts zeroed but for `given`. */
typedef struct {
    const StudyDesign *given; /* by the user, for every trial; may be null */
    StringMap seen;           /* each column that `given` asks about, and each value in it */
    size_t trials, past_move_limit, past_time_limit, unlisted;
    ARRAY(UnlimitedTrial) unlimited;
} DesignAudit;

/* Sets the trial's terms from the design, which may be null, and takes note of it. */
bool design_audit_apply(DesignAudit *audit, const StudyDesign *design, const char *subject,
                        Trial *trial, Error *error);

/* Adds the findings, those that concern no design under the name `data`, and frees the audit. */
void design_audit_finish(DesignAudit *audit, const char *data, Findings *findings);

#endif
