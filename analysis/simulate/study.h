/* Lets a model take each subject's place in a study, some number of times. */
#ifndef SUBTOWER_SIMULATE_STUDY_H
#define SUBTOWER_SIMULATE_STUDY_H

#include "analysis/simulate/simulate.h"

#include <stdio.h>

typedef struct {
    const Simulation *simulation;
    const Protocol *people;
    size_t person_count, replications;
    const char *prefix; /* subject "p1" becomes PREFIX + "p1-1", "p1-2" and so on */
    int threads;
    const Progress *progress; /* counts simulated subjects; may be null */
} SimulatedStudy;

/* Writes one tidy CSV, a subject at a time, with the further columns source_subject and
 * replication, and the design. It does not depend on the number of threads. */
bool simulated_study_write(const SimulatedStudy *study, FILE *out, Error *error);

#endif
