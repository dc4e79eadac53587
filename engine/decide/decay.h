/* The power law of forgetting, which semantic memory and working memory share. */
#ifndef SUBTOWER_DECIDE_DECAY_H
#define SUBTOWER_DECIDE_DECAY_H

#include <math.h>

/* What is left of one use at an age. */
static inline double decayed(double age, double decay) {
    return decay == 0.5 ? 1 / sqrt(age) : pow(age, -decay);
}

/* The same, on average, for uses spread evenly between two ages: the tail of Petrov (2006). */
static inline double mean_decayed(double youngest, double oldest, double decay) {
    if (oldest <= youngest) {
        return decayed(youngest, decay);
    }
    double integral = decay == 1
                          ? log(oldest / youngest)
                          : (pow(oldest, 1 - decay) - pow(youngest, 1 - decay)) / (1 - decay);
    return integral / (oldest - youngest);
}

#endif
