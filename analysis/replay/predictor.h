/* A Predictor is whatever protocols are replayed through: a rule model with its settings, or a
 * baseline. A copy shares the model, and may be given other settings. */
#ifndef SUBTOWER_ANALYSIS_PREDICTOR_H
#define SUBTOWER_ANALYSIS_PREDICTOR_H

#include "models/baseline.h"
#include "models/player.h"

typedef struct {
    const Model *model;       /* null for a baseline */
    const Baseline *baseline; /* null for a rule model */
    ParameterValues settings;
    CycleCount cycles;
} Predictor;

/* `reference` is a baseline's name or anything that model_open takes. The settings are the
 * defaults. Close the predictor once, after the last use of any copy. */
bool predictor_open(Predictor *predictor, const char *reference, Error *error);
void predictor_close(Predictor *predictor);

const char *predictor_name(const Predictor *predictor);

/* A baseline's list is empty. */
const ParameterList *predictor_parameters(const Predictor *predictor);

/* Baselines play every task. `error` may be null. */
bool predictor_plays(const Predictor *predictor, const Task *task, Error *error);

/* Adds the SHA-256 of the manifests and rule files; nothing for a baseline. */
void predictor_print_rules_hash(const Predictor *predictor, Text *out);

/* Reads the name of a way to count cycles: "soar9" or "1989". */
bool cycle_count_parse(const char *name, CycleCount *count, Error *error);

#endif
