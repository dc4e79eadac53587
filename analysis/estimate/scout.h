/* Settles what a request leaves open, by recording a few people and seeing what depends on what. */
#ifndef SUBTOWER_ESTIMATE_SCOUT_H
#define SUBTOWER_ESTIMATE_SCOUT_H

#include "analysis/estimate/request.h"

/* Afterwards `free` is not null and `of` is not OF_WHATEVER. A new list goes in the arena. */
bool scout_request(EstimateRequest *request, Arena *arena, Error *error);

#endif
