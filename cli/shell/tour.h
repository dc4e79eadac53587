/* A session at a pace that the debugger sets, and told in words. With the same seed, a subject's
 * tour gives the predictions of `fit`, and a free one the moves of `run`. */
#ifndef SUBTOWER_CLI_SHELL_TOUR_H
#define SUBTOWER_CLI_SHELL_TOUR_H

#include "cli/shell/account.h"
#include "cli/shell/waypoint.h"
#include "models/session.h"

/* Fill in the first four fields and call tour_restart. */
typedef struct {
    const ModelChoice *choice;
    const Itinerary *itinerary;
    const atomic_bool *interrupt;
    struct {
        void (*tell)(void *context, const char *line); /* of moves and trials; may be null */
        void *context;
    } narrator;

    Session session;
    Account account;
    uint64_t deliberations;
    Text explanation; /* of the last deliberation that ended */
} Tour;

/* Goes to the beginning with a new player, which has a new agent. */
bool tour_restart(Tour *tour, Error *error);
void tour_free(Tour *tour);

/* Such as "trial 2, move 5". */
void tour_add_position(const Tour *tour, Text *out);

/* As agent_run, but ends with the trial; the next call begins the next trial.
 * RUN_UNTIL_OUTPUT runs until a deliberation ends, whatever the count. */
RunOutcome tour_run(Tour *tour, RunUnit unit, uint64_t count, Error *error);

/* Runs on, past any breakpoint, until the waypoint's move is next. It must not lie behind. */
bool tour_forward(Tour *tour, Waypoint waypoint, Error *error);

#endif
