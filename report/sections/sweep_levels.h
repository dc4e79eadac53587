/* A model's points grouped by the value of a parameter, to show what that parameter does. */
#ifndef SUBTOWER_SWEEP_LEVELS_H
#define SUBTOWER_SWEEP_LEVELS_H

#include "analysis/sweep/summary.h"

typedef struct {
    const char *parameter;
    const char **labels; /* in rising order: "0.5", "off", or for a bin "10–25" */
    size_t count;
    size_t *of_point; /* the level of each of the model's points */
} Levels;

/* Each value is a level or, if there are more than `most`, they are put in a few bins of about as
 * many values each. */
Levels levels_find(const SweptModel *model, size_t parameter, size_t most, Arena *arena);

/* The mean of a measure at each pair of levels, row by row; NaN where there is no value.
 * `columns` may be null, for one mean a row. */
double *levels_means(const SweptModel *model, OutcomeKind kind, const Levels *rows,
                     const Levels *columns, Arena *arena);

#endif
