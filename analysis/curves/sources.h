/* The places that `subtower curve` takes its values from. Each returns null after a failure. */
#ifndef SUBTOWER_CURVES_SOURCES_H
#define SUBTOWER_CURVES_SOURCES_H

#include "analysis/curves/learning.h"
#include "models/free_run.h"
#include "protocols/store/store.h"
#include "protocols/table/table.h"

/* Names of columns. All but the first two may be null. */
typedef struct {
    const char *x, *y; /* x may name several, the outermost first: "block+trial" */
    const char *by, *subject;
    const char *out_of; /* the trials behind each y: a column, or a number */
} CurveColumns;

/* Rows that lack x or y are left out, with a caution. With `renumber`, x counts each subject's
 * values of it from 1 in each group. */
Observations *observe_table(const DataTable *table, const CurveColumns *columns, CurveNoise noise,
                            bool renumber, Error *error);

/* For observe_table: fills in x for each row, NAN where it is missing. `series` gives each row a
 * number for its subject and group. `labelled` is set to a column whose labels had to be put in the
 * order of the file, or else to NO_COLUMN. */
bool table_read_x(const DataTable *table, const char *names, const size_t *series, bool renumber,
                  double *x, int *labelled, Error *error);

/* What can be followed from trial to trial, for a subject or for a model. */
typedef enum {
    PRACTICE_TIME_PER_MOVE,
    PRACTICE_EXCESS,
    PRACTICE_CYCLES_PER_MOVE,
    PRACTICE_TIME,
    PRACTICE_MOVES,
    PRACTICE_CYCLES,
    PRACTICE_SOLVED,
    PRACTICE_MEASURE_COUNT
} PracticeMeasure;

/* Their names, as --measure takes them. */
extern const char *const PRACTICE_MEASURES[PRACTICE_MEASURE_COUNT];

/* The error lists the measures. */
bool practice_find_measure(const char *name, PracticeMeasure *measure, Error *error);

typedef struct {
    const PracticeMeasure *measure; /* null for time per move or, without times, for excess */
    const CurveNoise *noise;        /* null for the one that suits the measure */
    bool over_moves;                /* x counts a subject's moves, not trials */
    const char *by;                 /* a further column, or "size"; may be null */
    const char *subject;            /* null for all */
    bool renumber;                  /* x counts from 1 in each group */
    const char *const *models;      /* names or labels of stored fits; none means every one */
    size_t model_count;
    const char *const *exclusions; /* as the user typed them */
    size_t exclusion_count;
} StudySelection;

/* The stored protocols and, beside them, the stored fits of rule models. */
Observations *observe_store(Store *store, const StudySelection *selection, Error *error);

/* Adds a model's free run through the trials of its own manifest. Of the selection it takes the
 * measure, which must be given, the noise and `over_moves`. */
bool observe_model(Observations *observations, const Model *model, const char *label,
                   const PlayerOptions *options, const StudySelection *selection, Error *error);

#endif
