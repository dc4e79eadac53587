/* Replays one protocol once for each candidate onset of an ability.
 *
 * Until an onset comes, its replay is that of a model whose onset is as late as can be. So one
 * trunk replays the protocol that way, and each candidate is a clone of it made at the onset. */
#ifndef SUBTOWER_ANALYSIS_ONSET_H
#define SUBTOWER_ANALYSIS_ONSET_H

#include "analysis/onset/likelihood.h"
#include "analysis/replay/tracing.h"

typedef struct {
    const Predictor *predictor; /* a rule model */
    const Protocol *protocol;
    uint64_t seed;
    int parameter; /* the onset's index; with NO_PARAMETER every candidate is the model as it is */
    bool from_start; /* replay each candidate in full, without cloning */

    /* Gets the evidence of all the protocol's moves, which lasts for the call. */
    void (*visit)(void *context, size_t onset, const Evidence *moves, size_t count);
    void *context;

    uint64_t moves_replayed; /* the work done so far */
} OnsetScan;

/* Visits `first`, every `stride`th onset after it, and `last`. Onsets count the moves made before
 * the ability comes; they must be within the parameter's range and the protocol's length. */
bool onset_scan(OnsetScan *scan, size_t first, size_t last, size_t stride, Error *error);

#endif
