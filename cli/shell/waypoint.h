/* Finds the subject and the move at which the debugger is asked to stand. */
#ifndef SUBTOWER_CLI_SHELL_WAYPOINT_H
#define SUBTOWER_CLI_SHELL_WAYPOINT_H

#include "cli/model_choice.h"
#include "models/itinerary.h"
#include "protocols/store/store.h"

/* `subject` may be null if the store holds only one. The store must outlive the itinerary. */
bool itinerary_of_subject(Itinerary *itinerary, Store *store, const char *subject, Error *error);

/* Finds a move by its numbers, where NOT_GIVEN means the first. */
bool itinerary_find(const Itinerary *itinerary, int trial, int move, Waypoint *waypoint,
                    Error *error);

#endif
