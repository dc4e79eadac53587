/* One subject's parameters by maximum likelihood (docs/estimation.md). The estimates use the
 * whole protocol, so they are in-sample: nothing here is a prediction. */
#ifndef SUBTOWER_ONSET_SUBJECT_H
#define SUBTOWER_ONSET_SUBJECT_H

#include "analysis/fit/fit.h"
#include "analysis/replay/predictor.h"
#include "protocols/protocol.h"

/* An integer parameter of this name is estimated, with its profile. */
#define ONSET_PARAMETER "noticing-onset"

enum {
    MOST_ONSETS = 600,           /* past this, a grid is searched, and refined round its best */
    MOST_ESTIMATED_MOVES = 5000, /* in a protocol whose onset is estimated */
};

/* Estimates the onset, if the model has one, and those parameters of likelihood.h that the
 * protocol can identify. The model's other parameters stay as the predictor has them. Where there
 * is nothing to estimate, `estimate->why` says so; it fails only if the model's rules do. */
bool estimate_subject(const Predictor *predictor, const Protocol *protocol, uint64_t seed,
                      Arena *arena, Estimate *estimate, Error *error);

#endif
