/* Seeded random numbers (SplitMix64: Steele, Lea & Flood, 2014), the same on every platform. */
#ifndef SUBTOWER_BASE_RANDOM_H
#define SUBTOWER_BASE_RANDOM_H

#include <stdint.h>

enum { DEFAULT_SEED = 1989 };

typedef struct {
    uint64_t state;
} Random;

Random random_from_seed(uint64_t seed);

/* Derives a seed from a run's identity, so that results do not depend on the order of runs. */
uint64_t random_derive_seed(uint64_t seed, const char *identity);

uint64_t random_next(Random *random);

/* Uniform on 0 .. bound - 1, without bias. A bound of 0 stands for 2^64. */
uint64_t random_below(Random *random, uint64_t bound);

/* Uniform on [0, 1). */
double random_unit(Random *random);

/* With mean 0 and standard deviation 1. */
double random_normal(Random *random);

/* With mean 0 and scale 1, so the standard deviation is pi / sqrt(3). */
double random_logistic(Random *random);

#endif
