/* An Itinerary is the trials that a session goes through: a model's own, or a subject's. */
#ifndef SUBTOWER_MODELS_ITINERARY_H
#define SUBTOWER_MODELS_ITINERARY_H

#include "base/arena.h"
#include "models/model.h"

typedef struct {
    int number;
    Move move;
    double time_ms;        /* NAN if unknown */
    const char *utterance; /* said before it; may be empty */
} RecordedMove;

/* One trial. */
typedef struct {
    int number;
    const Task *task;
    State start, goal;
    size_t move_limit;    /* the limits do not cut a subject's recorded moves short */
    double time_limit_ms; /* 0 if there is none */
    bool progress_feedback;
    const RecordedMove *moves; /* the subject's */
    size_t move_count;
} Stage;

/* A zeroed itinerary is empty. It borrows its tasks. */
typedef struct {
    const char *subject; /* null if the trials are nobody's */
    Stage *stages;
    size_t stage_count;
    Arena arena;
} Itinerary;

/* Where a move is, by indices from 0. */
typedef struct {
    size_t stage, move;
} Waypoint;

/* A `move_limit` of 0 stands for the usual one. Free the itinerary even after a failure. */
bool itinerary_of_problems(Itinerary *itinerary, const Task *task, const ModelTrial *trials,
                           int trial_count, int move_limit, Error *error);
void itinerary_free(Itinerary *itinerary);

/* Eight times the optimum, but no fewer than 1,000 moves and no more than a million. */
size_t stage_usual_limit(const Stage *stage);

#endif
