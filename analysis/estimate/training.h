/* Whom a model's defaults were estimated on, so that a score can be known to be in-sample. */
#ifndef SUBTOWER_ESTIMATE_TRAINING_H
#define SUBTOWER_ESTIMATE_TRAINING_H

#include "models/model.h"
#include "protocols/protocol.h"

/* From here on a citation is of the data behind the defaults, so a copy leaves that out. */
#define CITATION_OF_CALIBRATION " Calibrated on "

typedef struct {
    char hex[17];
} Fingerprint;

/* A hash of the person's problems, moves and times. It outlasts a new name, further columns and a
 * design, and tells nothing of what they did. */
Fingerprint protocol_fingerprint(const Protocol *protocol);

bool model_trained_on(const ModelInfo *model, const Protocol *protocol);

#endif
