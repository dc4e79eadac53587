/* The response terms stand between what a model's rules do and what a person is seen to do.
 *
 *     P(move)   = (1 - error rate) * the rules' probability + error rate / legal moves
 *     time      = pace * (base + ms per cycle * cycles + cost scale * cost)
 *     log time ~ Normal(log of that + the person's own offset, log-time SD^2)
 *
 * The offsets have the pace SD. A manifest gives each term a number or a parameter. */
#ifndef SUBTOWER_MODELS_RESPONSE_H
#define SUBTOWER_MODELS_RESPONSE_H

#include "models/schedule.h"

typedef enum {
    RESPONSE_ERROR_RATE,
    RESPONSE_BASE_MS,
    RESPONSE_MS_PER_CYCLE,
    RESPONSE_COST_SCALE,
    RESPONSE_LOG_TIME_SD, /* 0 if the manifest does not say */
    RESPONSE_PACE_SD,
    RESPONSE_COUNT
} Response;

typedef struct {
    const char *key;     /* in a manifest; all but the first are under "timing" */
    double usual;        /* where the manifest is silent */
    Parameter parameter; /* as which it is estimated; `initial` is where a search begins */
} ResponseTerm;

extern const ResponseTerm RESPONSE_TERMS[RESPONSE_COUNT];

/* By its parameter's name; RESPONSE_COUNT if there is none. */
Response response_named(const char *name);

Taped response_probability(Tape *tape, Taped by_the_rules, Taped error_rate, int legal_moves);

/* `terms` has a value for each Response. */
Taped response_time_ms(Tape *tape, const Taped *terms, double cycles, Taped cost_ms, Taped pace);

#endif
