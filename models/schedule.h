/* When a model's abilities are switched on. Every switch is keyed to a position in the protocol,
 * never to the model's own moves, so that it falls in the same place in a replay. */
#ifndef SUBTOWER_MODELS_SCHEDULE_H
#define SUBTOWER_MODELS_SCHEDULE_H

#include "models/parameters.h"

#include <stdint.h>

enum { MAX_ABILITIES = 32 };

/* A number in a manifest, or a parameter that stands for one. A zeroed Amount is 0. */
typedef struct {
    double constant;
    bool is_parameter;
    int parameter;
} Amount;

double amount_value(Amount amount, const ParameterValues *values);
Taped amount_taped(Amount amount, const ParameterValues *values);

/* A point in a protocol. It is passed once all its parts hold; a zeroed one, from the start. */
typedef struct {
    Amount trial, move; /* the move about to be made, both counted from 1 */
    Amount after_moves; /* counted over all trials */
    const char *state;  /* if not null, the board must then come to this state */
} Milestone;

typedef struct {
    const char *name;
    Amount when; /* it is never on while this is 0 */
    Milestone from, until;
    bool ends; /* whether `until` applies */
} Ability;

typedef struct {
    Ability items[MAX_ABILITIES];
    int count;
} Schedule;

/* How far a protocol has come. */
typedef struct {
    int trial, move;
    int64_t moves_made;
    uint32_t from_states_seen, until_states_seen; /* a bit for each ability */
} ProtocolPosition;

/* Notes the milestones that the board, written in its task's notation, meets at this position. */
void schedule_see_state(const Schedule *schedule, const ParameterValues *values, const char *state,
                        ProtocolPosition *position);

/* Returns a bit for each ability that is on. */
uint32_t schedule_abilities(const Schedule *schedule, const ParameterValues *values,
                            const ProtocolPosition *position);

#endif
