/* The world as the rules see it (docs/links.md). Only what a move changes is replaced, so that
 * whatever the rules have derived from the rest stays. Its symbols hold in a cloned agent too. */
#ifndef SUBTOWER_MODELS_INPUT_LINK_H
#define SUBTOWER_MODELS_INPUT_LINK_H

#include "engine/agent/agent.h"
#include "models/clock.h"
#include "tasks/task.h"

/* An attribute that has one value at a time, or none. */
typedef struct {
    WmeId wme;
    Symbol value;
} ShownValue;

typedef struct {
    Symbol id;
    ShownValue at, height, on, clear, came_from;
    ShownValue size; /* a pile's changes */
} ShownObject;

typedef struct {
    Symbol id;
    ShownValue count, top;
} ShownPlace;

typedef struct {
    Symbol id;
    Move move;
} ShownMove;

/* A zeroed InputLink shows nothing. */
typedef struct {
    const Task *task;
    ShownValue parameters, problem, turn;
    ShownValue clock, move_ms, trial_ms, session_ms;
    ShownValue parameter_values[MAX_PARAMETERS], abilities[MAX_ABILITIES];
    int object_count, place_count;
    ShownObject objects[TASK_MAX_OBJECTS];
    ShownPlace places[TASK_MAX_PLACES];
    ARRAY(ShownMove) legal;
} InputLink;

typedef struct {
    Move move;
    bool own;
    double time_ms;     /* NAN if unknown */
    Taped predicted_ms; /* NAN if the model was not asked */
    int cycles;
    const char *progress; /* the feedback on it; null if there is none */
} LastMove;

void input_link_show_parameters(InputLink *link, Agent *agent, const ParameterList *parameters,
                                const ParameterValues *values);

/* `on` has a bit for each of the schedule's abilities. */
void input_link_show_abilities(InputLink *link, Agent *agent, const Schedule *schedule,
                               uint32_t on);

/* `move_ms` is how long this move has taken so far. */
void input_link_show_clock(InputLink *link, Agent *agent, const Clock *clock, Taped move_ms);

/* Shows what holds throughout a trial. Its first turn must follow. */
void input_link_show_problem(InputLink *link, Agent *agent, const Task *task, int trial,
                             const State *start, const State *goal);

/* Shows the board before move `number`. `last` is null on a trial's first move. */
void input_link_show_turn(InputLink *link, Agent *agent, const State *state, bool solved,
                          int number, const LastMove *last);

typedef enum { NAMES_NO_MOVE, NAMES_ILLEGAL_MOVE, NAMES_LEGAL_MOVE } Naming;

/* Reads the move that a command, option or operator names by ^legal, or by ^object and ^to. */
Naming input_link_named_move(const InputLink *link, const Agent *agent, Symbol id, Move *move);

#endif
