/* Learning curves as text, figures and tables, for the report and for `subtower curve`. */
#ifndef SUBTOWER_REPORT_LEARNING_SECTION_H
#define SUBTOWER_REPORT_LEARNING_SECTION_H

#include "report/curves/figures.h"

/* Adds the curves of one task and one kind of subject, under the document's current stamp and
 * heading: a paragraph and a figure, and the rest in the supplement. `suffix` ends the names of its
 * tables and figures, and may be empty. Rule models take their looks from their places in `fits`.
 */
void report_add_curves(Document *document, const Learning *learning, const char *task,
                       bool simulated, const char *suffix, const Fits *fits);

/* Adds a whole account: method, cautions, and the curves of every task, stamped if simulated. */
void report_add_learning(Document *document, const Learning *learning, LogAxes log);

/* Adds the cautions that concern the subjects, or else those that concern a model. */
void write_curve_cautions(Document *document, const Learning *learning, bool of_subjects);

/* The method in brief, and the rest of it, for which there must be a curve. */
const char *describe_curve_method(Arena *arena, const Learning *learning);
const char *describe_curve_details(Arena *arena, const Learning *learning);

#endif
