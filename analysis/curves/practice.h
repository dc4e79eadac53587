/* What can be followed from trial to trial, for a subject or for a model. */
#ifndef SUBTOWER_CURVES_PRACTICE_H
#define SUBTOWER_CURVES_PRACTICE_H

#include "analysis/replay/record.h"
#include "models/free_run.h"
#include "protocols/protocol.h"

typedef enum {
    PRACTICE_TIME_PER_MOVE,
    PRACTICE_EXCESS,
    PRACTICE_CYCLES_PER_MOVE,
    PRACTICE_TIME,
    PRACTICE_MOVES,
    PRACTICE_CYCLES,
    PRACTICE_MEASURE_COUNT
} PracticeMeasure;

/* Their names, as --measure takes them. */
extern const char *const PRACTICE_MEASURES[PRACTICE_MEASURE_COUNT];

/* The error lists the measures. */
bool practice_find_measure(const char *name, PracticeMeasure *measure, Error *error);

/* One trial's value on every measure; NaN where it has none. */
typedef struct {
    double values[PRACTICE_MEASURE_COUNT];
    double opening_ms, known_ms; /* of the first move, and of all timed moves; 0 if unknown */
} Practice;

/* A subject has cycles only if the protocol has a column of them, as `run --moves` writes. */
Practice practice_of_trial(const Trial *trial);
Practice practice_of_replayed_subject(const ReplayTrial *trial);

/* Times and cycles are those of the traced moves; moves and excess are the free run's. */
Practice practice_of_replayed_model(const ReplayTrial *trial);
Practice practice_of_free_trial(const Task *task, const FreeTrial *trial);

#endif
