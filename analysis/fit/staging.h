/* Puts fits into the store, each whole or not at all. Replays go to temporary tables as they
 * finish, and a model's are published in one short transaction: so a long fit needs little memory,
 * locks nobody out, and loses only the model in hand if it is killed. */
#ifndef SUBTOWER_ANALYSIS_STAGING_H
#define SUBTOWER_ANALYSIS_STAGING_H

#include "analysis/fit/scoreboard.h"
#include "models/model.h"
#include "protocols/store/store.h"

bool staging_begin(Store *store, Error *error);
bool staging_add(Store *store, const SubjectFit *subject, const SubjectScore *scores, Error *error);

/* The staged subjects replace the stored fit with the model's label. With `keep_others`, its other
 * subjects stay, provided that they were fitted with the same rules, seed and version. `info` is
 * null for a baseline. */
bool staging_publish(Store *store, ModelScore *model, const ModelInfo *info, bool keep_others,
                     Error *error);

/* Whether a command that was stopped has already stored this very fit of these subjects. */
bool staging_can_resume(Store *store, const Fit *fit, const SubjectList *subjects, bool keep_others,
                        bool *resumable, Error *error);

/* Says that the command has finished, so the next one makes the fit afresh. */
bool staging_finish(Store *store, const Fit *fit, Error *error);

#endif
