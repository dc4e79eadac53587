/* A sweep's summary as tables, for a terminal, a script or a report. */
#ifndef SUBTOWER_TERMINAL_SWEEP_H
#define SUBTOWER_TERMINAL_SWEEP_H

#include "analysis/sweep/summary.h"
#include "report/document/table.h"
#include "report/document/text/apa.h"

#include <stdio.h>

typedef struct {
    const char *label; /* prose, with the unit */
    NumberStyle style;
    int digits;
} OutcomeName;

extern const OutcomeName OUTCOME_NAMES[OUTCOME_COUNT];

/* Each of these adds columns and rows to a table that has none. */

/* The least, median and greatest of each measure over each model's points. */
void sweep_tabulate_ranges(const SweepSummary *summary, Table *table);

/* Each model's `count` points that match the most moves. */
void sweep_tabulate_best(const SweepSummary *summary, size_t count, Table *table);

/* Every point, with every measure. */
void sweep_tabulate_points(const SweepSummary *summary, Table *table);

/* What `sweep` and `merge` print. */
void sweep_write_text(const SweepSummary *summary, FILE *out);
void sweep_write_json(const SweepSummary *summary, FILE *out);

#endif
