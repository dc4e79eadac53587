/* The test of change.h, for times. Set against a model that always had the ability, and against one
 * that never did, does the best onset explain more of the log times than it does once those are
 * slid along the protocol? Practice and the first moves of trials are taken out beforehand. */
#ifndef SUBTOWER_ONSET_TIMING_H
#define SUBTOWER_ONSET_TIMING_H

#include "analysis/onset/likelihood.h"
#include "protocols/protocol.h"

typedef struct TimingTest TimingTest;

/* `unchanged` is the evidence of one of those two models. Returns null if there are too few times.
 */
TimingTest *timing_test_new(const Protocol *protocol, const Evidence *unchanged, size_t count);
void timing_test_free(TimingTest *test);

/* These accept null, whose p is 1. */
void timing_test_add_onset(TimingTest *test, const Evidence *moves);
double timing_test_p(const TimingTest *test);

#endif
