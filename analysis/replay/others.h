/* What the subjects of a study did, from which the cross-validated baselines predict each one's
 * moves and times. A subject's own part is taken out first. All the sums are whole numbers, so that
 * this leaves no trace of the subject, not even in the rounding. People and simulated subjects are
 * kept apart. */
#ifndef SUBTOWER_ANALYSIS_OTHERS_H
#define SUBTOWER_ANALYSIS_OTHERS_H

#include "models/baseline.h"
#include "protocols/store/store.h"

typedef struct Others Others;

/* Reads every subject of the store. Threads may share the result. */
Others *others_gather(Store *store, BaselineLearning learning, Error *error);
void others_free(Others *others);

/* Of the hashes of all those subjects. */
const char *others_sha256(const Others *others);

/* The baseline as it is without one subject, whose protocol must be as it was gathered. */
Baseline *others_leave_out(const Others *others, const Baseline *baseline,
                           const Protocol *protocol);
void others_free_baseline(Baseline *baseline);

#endif
