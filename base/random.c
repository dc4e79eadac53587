#include "base/random.h"

#include "base/hash.h"

#include <math.h>
#include <string.h>

Random random_from_seed(uint64_t seed) {
    return (Random){hash_mix(seed)};
}

uint64_t random_derive_seed(uint64_t seed, const char *identity) {
    return hash_mix(hash_mix(seed) ^ hash_bytes(identity, strlen(identity)));
}

uint64_t random_next(Random *random) {
    random->state += 0x9E3779B97F4A7C15U;
    return hash_mix(random->state);
}

uint64_t random_below(Random *random, uint64_t bound) {
    uint64_t value = random_next(random);
    if (bound == 0) {
        return value;
    }
    uint64_t uneven = -bound % bound;
    while (value < uneven) {
        value = random_next(random);
    }
    return value % bound;
}

double random_unit(Random *random) {
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

/* Never 0 or 1, and symmetric about a half. */
static double open_unit(Random *random) {
    return ((double)(random_next(random) >> 12) + 0.5) * 0x1p-52;
}

/* Box & Muller (1958). The second of its pair is not kept, so the state stays one number. */
double random_normal(Random *random) {
    double radius = sqrt(-2 * log(open_unit(random)));
    return radius * cos(2 * M_PI * open_unit(random));
}

double random_logistic(Random *random) {
    double unit = open_unit(random);
    return log(unit / (1 - unit));
}
