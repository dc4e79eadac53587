/* Simulated subjects whose parameters are known. */
#ifndef SUBTOWER_TESTS_ESTIMATE_KNOWN_H
#define SUBTOWER_TESTS_ESTIMATE_KNOWN_H

#include "analysis/onset/subject.h"

enum { MOVES_PER_TRIAL = 15, MOST_TRIALS = 20 };

typedef struct {
    int onset; /* ignored if the model has none */
    double error_rate, base_ms, ms_per_cycle, log_time_sd;
} Truth;

/* Four-disk problems, each cut off after MOVES_PER_TRIAL moves. The cost scale is 1.
 * Free the protocol even after a failure. */
bool known_subject(const Predictor *predictor, const Task *task, Truth truth, int trial_count,
                   uint64_t seed, Protocol *protocol, Error *error);

/* Null if the estimate has no parameter of that name. */
const EstimatedParameter *find_estimated(const Estimate *estimate, const char *name);

#endif
