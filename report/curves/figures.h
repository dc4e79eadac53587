/* Figures of learning curves. */
#ifndef SUBTOWER_REPORT_CURVES_FIGURES_H
#define SUBTOWER_REPORT_CURVES_FIGURES_H

#include "report/curves/wording.h"
#include "report/document/document.h"

typedef struct {
    bool x, y;
} LogAxes;

typedef struct {
    const LearningCurve *curve;
    const char *source; /* "Subjects", or a model's display name */
    int look;
    bool leads; /* it is the first of those that share a panel */
} ShownCurve;

/* The curves of one task and one kind of subject, in the learning's order. */
typedef struct {
    Document *document;
    Arena *arena;
    const Learning *learning;
    LogAxes log;
    const char *suffix; /* of the names of tables and figures */
    ARRAY(ShownCurve) curves;
} CurveSection;

/* The name with the section's suffix. */
const char *curve_section_name(const CurveSection *section, const char *name);

/* The means and the best form, in a panel for each measure and group, with a few models' beside the
 * subjects'. */
void draw_learning_overview(const CurveSection *section, const char *name, size_t most_panels,
                            size_t most_models);

/* "learning-fits": every form through each panel's first curve, beside its residuals. */
void draw_learning_forms(const CurveSection *section, size_t most_rows);

/* "learning-each": a small panel for each subject of those curves, up to `most`. */
void draw_learning_subjects(const CurveSection *section, size_t most);

#endif
