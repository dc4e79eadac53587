/* An agent's clock. A manifest may give a kind of operator, known by its ^name, a duration; each
 * selection of one then advances the clock. It keeps counts, and works times out from them, so that
 * a move's time is a sum of count x duration that `estimate` can differentiate. */
#ifndef SUBTOWER_MODELS_CLOCK_H
#define SUBTOWER_MODELS_CLOCK_H

#include "base/text.h"
#include "models/schedule.h"

enum { MAX_TIMED_OPERATORS = 64 };

typedef struct {
    const char *name;
    Amount duration_ms;
} TimedOperator;

typedef struct {
    TimedOperator items[MAX_TIMED_OPERATORS];
    int count;
} TimedOperators;

/* Returns the kind's index, or `count` if it has no duration. */
int timed_operator_find(const TimedOperators *kinds, const char *name);

/* A zeroed clock stands at 0. */
typedef struct {
    int selections[MAX_TIMED_OPERATORS]; /* of each kind, during this move */
    Taped session_ms, trial_ms;          /* when this move began */
} Clock;

/* The time that this move's operators have taken. */
Taped clock_operators_ms(const Clock *clock, const TimedOperators *kinds,
                         const ParameterValues *values, Tape *tape);

/* Ends a move that took so long in all. */
void clock_end_move(Clock *clock, Taped move_ms, Tape *tape);
void clock_begin_trial(Clock *clock);

/* What one kind of operator took during one move. */
typedef struct {
    const char *name;
    int selections;
    double ms;
} TimeSpent;

/* Fills in one for each kind. */
void clock_itemise(const Clock *clock, const TimedOperators *kinds, const ParameterValues *values,
                   TimeSpent *spent);

/* Adds NAME-count and NAME-ms for each to a JSON object, which may be an empty text. */
void time_spent_add_to_json(const TimeSpent *spent, int count, Text *json);

#endif
