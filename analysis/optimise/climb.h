/* Maximising a surface, with GSL's minimisers. Each function moves `point`, never downhill, and
 * returns the height there: -INFINITY if it found nowhere to stand. */
#ifndef SUBTOWER_OPTIMISE_CLIMB_H
#define SUBTOWER_OPTIMISE_CLIMB_H

#include "analysis/optimise/surface.h"
#include "base/random.h"

/* To the nearest peak over the smooth unknowns, by their gradient. */
double climb(const Surface *surface, Point *point);

/* Moves each smooth unknown by up to `reach` on its working scale, within its bounds. */
void point_scatter(const Surface *surface, double reach, Random *random, Point *point);

typedef struct {
    int tried, agreeing; /* the latter reached the highest peak */
} Starts;

/* Climbs from `point` and then from places around it, and keeps the highest peak. It makes `most`
 * starts, or only `enough` if those all agree. */
double climb_from_several(const Surface *surface, int most, int enough, Point *point,
                          Starts *starts);

/* Over all the unknowns that are not held. Those without a derivative are searched, by trying
 * values and then by Nelder and Mead's simplex, with a climb of the smooth ones at each trial.
 * `tolerance` is the size of the last simplex, on the working scales. */
double climb_and_search(const Surface *surface, double tolerance, Point *point);

#endif
