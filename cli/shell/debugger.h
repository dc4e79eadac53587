/* Soar's commands, with those of a debugger added: over plain rules, or over a model's tour. */
#ifndef SUBTOWER_CLI_SHELL_DEBUGGER_H
#define SUBTOWER_CLI_SHELL_DEBUGGER_H

#include "cli/shell/waypoint.h"
#include "engine/commands/interpreter.h"

typedef struct Debugger Debugger;

Debugger *debugger_new(uint64_t seed);

/* Stops the model before the waypoint's move, and shows the board. The choice and the itinerary
 * must outlive the debugger. */
Debugger *debugger_with_model(const ModelChoice *choice, const Itinerary *itinerary,
                              Waypoint waypoint, Error *error);
void debugger_free(Debugger *debugger);

Interpreter *debugger_interpreter(Debugger *debugger);

#endif
