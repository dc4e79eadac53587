/* Why a model preferred one move to another: for each option, the rules and chunks that led to it
 * and not to every other, the nearest first. It only watches, and changes nothing in the agent. */
#ifndef SUBTOWER_MODELS_REASONS_H
#define SUBTOWER_MODELS_REASONS_H

#include "models/input_link.h"

/* A rule's firing, with those that made the elements it matched. */
typedef struct {
    RuleId rule;
    uint32_t name; /* in `names` */
    uint32_t first_premise, premise_count;
    bool is_chunk;
} NotedFiring;

/* Covers one turn. It starts zeroed. */
typedef struct {
    ARRAY(NotedFiring) firings;
    IndexList premises, results; /* these three index `firings` */
    IndexList by_instantiation;  /* may be out of date */
    Text names;                  /* each ends in a zero byte */
    Move selected;               /* the move of the operator that `json` explains, if any */
    Text json;                   /* an object, from each move to a list of names; may be empty */
} Reasons;

void reasons_clear(Reasons *reasons);
void reasons_unshare(Reasons *reasons);
void reasons_free(Reasons *reasons);

#define REASONS_EVENTS                                                                             \
    (EVENT_BIT(EVENT_FIRING) | EVENT_BIT(EVENT_CHUNK) | EVENT_BIT(EVENT_JUSTIFICATION) |           \
     EVENT_BIT(EVENT_OPERATOR_SELECTED))

/* It needs all of those events, and ignores others. */
void reasons_hear(Reasons *reasons, const Agent *agent, const InputLink *link, const Event *event);

/* Takes the ^move command that has been accepted, and the move that came of it. */
void reasons_conclude(Reasons *reasons, const Agent *agent, const InputLink *link, Symbol command,
                      const Move *move);

#endif
