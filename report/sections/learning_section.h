/* Learning curves as text, figures and tables, for the report and for `subtower curve`. */
#ifndef SUBTOWER_REPORT_LEARNING_SECTION_H
#define SUBTOWER_REPORT_LEARNING_SECTION_H

#include "report/curves/wording.h"
#include "report/document/document.h"

/* Adds the curves of one task and one kind of subject, under the document's current stamp and
 * heading. `suffix` ends the names of its tables and figures, and may be empty. Rule models take
 * their looks from their places in `fits`, which may be null. */
void report_add_curves(Document *document, const Learning *learning, const char *task,
                       bool simulated, const char *suffix, const Fits *fits);

/* Adds a whole account: method, cautions, and the curves of every task, stamped if simulated. */
void report_add_learning(Document *document, const Learning *learning);

void write_curve_cautions(Document *document, const Learning *learning);

/* The sentences of a methods paragraph. */
const char *describe_curve_method(Arena *arena, const Learning *learning);

#endif
