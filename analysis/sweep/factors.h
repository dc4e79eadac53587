/* Reads the "parameters" of a sweep's spec. */
#ifndef SUBTOWER_SWEEP_FACTORS_H
#define SUBTOWER_SWEEP_FACTORS_H

#include "analysis/sweep/spec.h"
#include "base/json_file.h"

/* The spec's models and design must have been read. `parameters` may be null. */
void factors_read(JsonFile *file, const cJSON *parameters, SweepSpec *spec);

#endif
