/* An estimate's tables and warnings, made from its JSON (analysis/estimate/json.h), so that a fresh
 * one and a stored one are told alike. The caller frees each table. */
#ifndef SUBTOWER_ESTIMATES_WORDING_H
#define SUBTOWER_ESTIMATES_WORDING_H

#include "report/document/table.h"

/* Gives an estimate "warnings": a sentence for each thing that a user must hear of. */
void estimate_add_warnings(cJSON *estimate);

/* Such as "the moves of 40 people (13,336 moves), one set of values for the group". */
void estimate_add_summary(const cJSON *estimate, Text *out);

Table *estimate_parameter_table(const cJSON *estimate);
Table *estimate_difference_table(const cJSON *estimate);
Table *estimate_subject_table(const cJSON *estimate);

/* A row for each estimate of the array and each set of people that it was scored on. */
Table *estimates_score_table(const cJSON *estimates);
Table *comparison_selection_table(const cJSON *comparison);
Table *comparison_pair_table(const cJSON *comparison);

/* All of that, for the output of `subtower estimate`. */
void estimates_write_text(const cJSON *results, FILE *out);

/* ---- Reading the JSON: what is missing is "" or NaN ---- */

const char *member_text(const cJSON *object, const char *key);
double member_number(const cJSON *object, const char *key);

/* "pull", or "pull (feedback)" for one group's. */
const char *unknown_label(Arena *arena, const cJSON *unknown);

#endif
