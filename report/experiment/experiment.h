/* Writes a design out as a folder that runs it in a browser. docs/experiments.md is its manual. */
#ifndef SUBTOWER_REPORT_EXPERIMENT_EXPERIMENT_H
#define SUBTOWER_REPORT_EXPERIMENT_EXPERIMENT_H

#include "base/error.h"
#include "base/text.h"

#include <stdint.h>

typedef struct {
    const char *design; /* a file, or else the name of a bundled design */
    const char *directory;
    size_t lists; /* 0 for as many as the design needs */
    uint64_t seed;
} ExperimentRequest;

/* All or nothing, as folder_write. Lines that the user should see are added to `notices`. */
bool experiment_export(const ExperimentRequest *request, Text *notices, Error *error);

#endif
