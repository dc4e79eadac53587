/* Writes an estimated model as a model of its own. */
#ifndef SUBTOWER_ESTIMATES_SAVE_H
#define SUBTOWER_ESTIMATES_SAVE_H

#include "analysis/estimate/study.h"

/* The folder gets the model's files, and a manifest that has the estimates as its defaults and
 * records the training data. Several models, and the groups of a column, each get a folder within
 * it. Adds a line about each to `notices`. */
bool estimates_save(const StudyEstimates *results, const EstimateStudy *study,
                    const char *directory, Text *notices, Error *error);

#endif
