/* A study's trials, gathered from its protocols or its fits, before they become observations. */
#ifndef SUBTOWER_CURVES_ATTEMPTS_H
#define SUBTOWER_CURVES_ATTEMPTS_H

#include "analysis/curves/sources.h"

/* The grouping by number of disks, which needs no column. */
#define BY_SIZE "size"

/* One trial or one move, by a subject or by a model in that subject's place. */
typedef struct {
    CurveKey key; /* without its measure and noise */
    const char *subject;
    double x; /* over moves, that of the trial's first */
    int size;
    const bool *excluded;                  /* for each move; may be null */
    double values[PRACTICE_MEASURE_COUNT]; /* NAN where it has none */
} Attempt;

typedef struct {
    bool over_moves;
    const Exclusion *exclusions;
    size_t exclusion_count;

    ARRAY(Attempt) list;
    Ratio excluded; /* of the subjects' moves */
    Ratio opening;  /* the time of their sessions' first moves, over that of their first trials */
    Arena arena;
} Attempts;

void attempts_free(Attempts *attempts);

/* "4 disks" */
const char *attempts_name_size(Attempts *attempts, const Task *task, int size);

/* Takes note of a subject. Returns a flag for each of their moves, set if it is excluded, and adds
 * to `caught`, unless it is null, the moves that each exclusion catches. */
const bool *attempts_meet_subject(Attempts *attempts, const Replay *replay, size_t *caught);

/* A subject has cycles only if the protocol had a column of them, as `run --moves` writes. */
void attempts_add_subject(Attempts *attempts, Attempt attempt, const ReplayTrial *trial,
                          bool has_cycles);

/* Times and cycles are those of the traced moves; the other measures are the free run's. */
void attempts_add_model(Attempts *attempts, Attempt attempt, const Fit *fit,
                        const ReplayTrial *trial);

/* Whether two problems of one task and one group differ in size. */
bool attempts_sizes_differ(const Attempts *attempts);

/* Counts the attempts of one model, or with "" the subjects' own, and those that have a value. */
Ratio attempts_count_values(const Attempts *attempts, const char *model, PracticeMeasure measure);

/* Adds the values of one measure, with its cautions, and returns their number. Without a `noise`,
 * times are log-normal and solutions binomial. */
size_t attempts_observe(Observations *observations, const Attempts *attempts, const Fits *fits,
                        PracticeMeasure measure, const CurveNoise *noise);

#endif
