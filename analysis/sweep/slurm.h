/* The script that hands a sweep to Slurm: a job array of shards, and a merge that waits for it. */
#ifndef SUBTOWER_SWEEP_SLURM_H
#define SUBTOWER_SWEEP_SLURM_H

#include "base/text.h"

#include <stdint.h>

/* Slurm's MaxArraySize is 1,001 unless a site has raised it, and indices count from 0. */
enum { SLURM_USUAL_MOST_SHARDS = 1000 };

typedef struct {
    const char *program; /* as the nodes are to call it */
    const char *folder;  /* absolute; the other paths may be relative to it */
    const char *spec, *database, *out;
    uint64_t seed;
    int shards, cores_per_shard;
} SlurmJob;

void slurm_add_script(const SlurmJob *job, Text *out);

#endif
