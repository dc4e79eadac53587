#include "analysis/onset/change.h"

#include "base/alloc.h"
#include "base/random.h"

#include <math.h>

/* Neighbouring moves are alike, so they are shuffled in stretches that grow with the protocol. */
enum { SHUFFLES = 1999, SHORTEST_STRETCH = 4 };

static const double ROUNDING = 1e-9;

typedef struct {
    double sum, lowest; /* the lowest sum of its first so many gains */
} Stretch;

/* How much better the best onset is than both an onset at the start and none. */
static double worth_of_change(const Stretch *stretches, size_t count) {
    double sum = 0;
    double lowest = 0;
    for (size_t i = 0; i < count; i++) {
        lowest = fmin(lowest, sum + stretches[i].lowest);
        sum += stretches[i].sum;
    }
    return fmin(sum, 0) - lowest;
}

double change_point_p(const double *gains, size_t count, uint64_t seed) {
    size_t length = (size_t)fmax(sqrt((double)count) * 0.7, SHORTEST_STRETCH);
    size_t stretch_count = (count + length - 1) / length;
    Stretch *stretches = NEW_ARRAY(Stretch, stretch_count + 1);
    for (size_t i = 0; i < count; i++) {
        Stretch *stretch = &stretches[i / length];
        stretch->sum += gains[i];
        stretch->lowest = fmin(stretch->lowest, stretch->sum);
    }
    double observed = worth_of_change(stretches, stretch_count);
    Random random = random_from_seed(seed);
    int as_high = 1;
    for (int shuffle = 0; shuffle < SHUFFLES; shuffle++) {
        for (size_t i = stretch_count; i > 1; i--) {
            size_t other = random_below(&random, i);
            Stretch kept = stretches[i - 1];
            stretches[i - 1] = stretches[other];
            stretches[other] = kept;
        }
        as_high += worth_of_change(stretches, stretch_count) >= observed - ROUNDING;
    }
    free(stretches);
    return as_high / (SHUFFLES + 1.0);
}
