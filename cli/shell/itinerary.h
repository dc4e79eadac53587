/* The trials that the debugger takes a model through: its own, or a subject's. */
#ifndef SUBTOWER_CLI_SHELL_ITINERARY_H
#define SUBTOWER_CLI_SHELL_ITINERARY_H

#include "base/arena.h"
#include "cli/model_choice.h"

typedef struct {
    int number;
    Move move;
    double time_ms;        /* NAN if unknown */
    const char *utterance; /* may be empty */
} ObservedMove;

typedef struct {
    int number;
    const Task *task;
    State start, goal;
    const ObservedMove *moves; /* the subject's */
    size_t move_count;
} Stage;

/* A zeroed itinerary is empty. It is to be freed even after a failure. */
typedef struct {
    const char *subject; /* null if the model plays freely */
    Stage *stages;
    size_t stage_count;
    struct Store *store;
    Arena arena;
} Itinerary;

/* The choice must outlive the itinerary. */
bool itinerary_of_model(Itinerary *itinerary, const ModelChoice *choice, Error *error);

/* `subject` may be null if the store holds only one. */
bool itinerary_of_subject(Itinerary *itinerary, const char *database, const char *subject,
                          Error *error);
void itinerary_free(Itinerary *itinerary);

/* Where a move is, by indices from 0. */
typedef struct {
    size_t stage, move;
} Waypoint;

/* Finds a move by its numbers, where NOT_GIVEN means the first. */
bool itinerary_find(const Itinerary *itinerary, int trial, int move, Waypoint *waypoint,
                    Error *error);

#endif
