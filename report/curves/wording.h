/* Learning curves in words, tables and JSON, alike on a terminal and in a document. */
#ifndef SUBTOWER_REPORT_CURVES_WORDING_H
#define SUBTOWER_REPORT_CURVES_WORDING_H

#include "analysis/curves/learning.h"
#include "report/document/table.h"

typedef struct {
    const char *label;   /* in a table: "Exponential" */
    const char *brief;   /* over a narrow column: "Exp." */
    const char *noun;    /* in a sentence: "exponential" */
    const char *formula; /* "a + b*exp(-c*x)" */
} FormWords;

extern const FormWords FORM_WORDS[FORM_COUNT];

/* The same but for a change point, whose formula depends on the curve that it interrupts. */
const char *curve_formula(const CurveFit *fit);

/* "a", "b", "c", "d" and "k". */
extern const char *const CURVE_PARAMETER_NAMES[CURVE_MOST_PARAMETERS];

/* "start", "rate" and "asymptote". */
extern const char *const TRAIT_NAMES[TRAIT_COUNT];

/* For the y axis, with its unit: "Time per move (ms)", or the name of a file's column. */
const char *curve_label(const CurveKey *key);

/* "log-normal" */
const char *curve_noise_word(CurveNoise noise);

/* These give whole sentences of prose. The note is on what is odd about a converged fit, or is
 * null. `group` is the curve if the set is that of several subjects, else null. */
const char *curve_note(Arena *arena, const CurveFit *fit);
const char *curve_conclusion(Arena *arena, const CurveSet *set, const LearningCurve *group);
const char *hierarchy_conclusion(Arena *arena, const Hierarchy *hierarchy);

/* The curve's own conclusion. */
const char *learning_conclusion(Arena *arena, const LearningCurve *curve);

/* Its heart: the trend and any decided form or, of a `model` that is named, the trend alone. */
const char *learning_gist(Arena *arena, const LearningCurve *curve, const char *model);

/* A t beyond this comes from values without error, and is not printed. */
#define CURVE_LARGEST_T 1e6

/* One for each of the learning's cautions. */
const char **curve_cautions(Arena *arena, const Learning *learning);

/* Prose without its emphasis. */
const char *curve_plain(Arena *arena, const char *prose);

/* ---- hierarchy.c ---- */

/* `fill` adds the columns and rows to an empty table. */
typedef struct {
    const char *name, *title, *note;
    void (*fill)(Table *table, const Hierarchy *hierarchy, const char *by);
    bool needs_conditions;
} HierarchyTable;

enum { HIERARCHY_TABLE_COUNT = 3 };
extern const HierarchyTable HIERARCHY_TABLES[HIERARCHY_TABLE_COUNT];

/* An effect as it is reported: a difference, or on a log scale a ratio. */
bool effect_is_ratio(const Hierarchy *hierarchy, const MixedEffect *effect);
Quantity effect_size(const Hierarchy *hierarchy, const MixedEffect *effect);

/* ---- json.c ---- */

/* The caller owns the result. docs/curves.md lists the keys. */
cJSON *learning_json(const Learning *learning);

#endif
