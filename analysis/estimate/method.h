/* The tape is only a short cut: the real replay defines the likelihood. This holds the two
 * together, and takes off the tape any unknown about which they disagree. */
#ifndef SUBTOWER_ESTIMATE_METHOD_H
#define SUBTOWER_ESTIMATE_METHOD_H

#include "analysis/estimate/sample.h"

/* Records everybody who is to be estimated on, and probes the recordings before they are used. */
bool method_choose(Archive *archive, Method *method, Error *error);

/* How one person fares in a real replay. */
typedef struct {
    size_t person;
    size_t moves, timed_moves;
    double credit, log_r, later_log_r; /* as in Recording */
    Results results;
    double evidence; /* the log likelihood sought; marginal, if values come from a population */
    double moves_evidence; /* likewise, of the moves alone */
    double penalty;        /* for a person who was fitted: their part of half the BIC's charge */
} PersonScore;

/* Replays each of the sample's people at their own point, or all at the first unless
 * `point_for_each`. If that contradicts the tape, changes the method and sets `*changed`. */
bool method_check(Sample *sample, Method *method, const Point *points, bool point_for_each,
                  PersonScore *scores, bool *changed, Error *error);

/* Fails with the reason why the likelihood does not exist at the point. */
bool method_explain_failure(Sample *sample, const Point *point, Error *error);

#endif
