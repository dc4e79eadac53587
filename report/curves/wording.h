/* Learning curves in words and as JSON, alike on a terminal and in a document. */
#ifndef SUBTOWER_REPORT_CURVES_WORDING_H
#define SUBTOWER_REPORT_CURVES_WORDING_H

#include "analysis/curves/learning.h"

#include <cJSON.h>

typedef struct {
    const char *label;   /* in a table: "Exponential" */
    const char *noun;    /* in a sentence: "exponential" */
    const char *formula; /* "a + b*exp(-c*x)" */
} FormWords;

extern const FormWords FORM_WORDS[FORM_COUNT];

/* For the y axis, with its unit: "Time per move (ms)", or the name of a file's column. */
const char *curve_label(const CurveKey *key);

/* These give whole sentences. The note is on what is odd about a converged fit, or is null. */
const char *curve_note(Arena *arena, const CurveFit *fit);
const char *curve_conclusion(Arena *arena, const CurveSet *set);

/* One for each of the learning's cautions. */
const char **curve_cautions(Arena *arena, const Learning *learning);

/* The caller owns the result. docs/curves.md lists the keys. */
cJSON *learning_json(const Learning *learning);

#endif
