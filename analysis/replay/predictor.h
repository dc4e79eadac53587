/* A Predictor is whatever protocols are replayed through: a rule model with its settings, or a
 * baseline. A copy shares the model, and may be given other settings. */
#ifndef SUBTOWER_ANALYSIS_PREDICTOR_H
#define SUBTOWER_ANALYSIS_PREDICTOR_H

#include "analysis/replay/others.h"
#include "models/player.h"

typedef struct {
    const Model *model;       /* null for a baseline */
    const Baseline *baseline; /* null for a rule model */
    const Others *others;     /* for a baseline that learns from them; see predictor_learn */
    ParameterValues settings;
    CycleCount cycles;
    Tape *tape; /* null, or where arithmetic on the settings that have origins is recorded */
} Predictor;

/* `reference` is a baseline's name or anything that model_open takes. The settings are the
 * defaults. Close the predictor once, after the last use of any copy. */
bool predictor_open(Predictor *predictor, const char *reference, Error *error);
void predictor_close(Predictor *predictor);

const char *predictor_name(const Predictor *predictor);

/* A baseline's list is empty. */
const ParameterList *predictor_parameters(const Predictor *predictor);

/* Gives a rule model a parameter for a response term, as model_add_response does, and the settings
 * its default. Copies made before lack that setting. */
bool predictor_add_response(Predictor *predictor, Response response, Error *error);

/* Baselines play every task. `error` may be null. */
bool predictor_plays(const Predictor *predictor, const Task *task, Error *error);

/* Whether it is a cross-validated baseline, which predicts each subject from the others. */
bool predictor_learns(const Predictor *predictor);

/* Shows such a baseline the study, before it is copied or replayed. Does nothing to the rest. */
bool predictor_learn(Predictor *predictor, Store *store, Error *error);

/* Adds the SHA-256 of the manifests and rule files, or of the subjects that a baseline has learned
 * from, or nothing. */
void predictor_print_rules_hash(const Predictor *predictor, Text *out);

/* Reads the name of a way to count cycles: "soar9" or "1989". */
bool cycle_count_parse(const char *name, CycleCount *count, Error *error);

#endif
