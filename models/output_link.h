/* The commands that rules give to the world (docs/links.md). */
#ifndef SUBTOWER_MODELS_OUTPUT_LINK_H
#define SUBTOWER_MODELS_OUTPUT_LINK_H

#include "models/input_link.h"
#include "models/move_distribution.h"

typedef struct {
    bool legal; /* it names a legal move, or has options and they all do */
    Move move;  /* unless it has options */
    Taped cost_ms, pace;
} MoveCommand;

/* Returns the oldest ^move command that has no ^status yet, or NO_SYMBOL. */
Symbol output_link_new_command(const Agent *agent);

/* Reads a command, and adds its options, normalised, to the empty `options`. An illegal move is
 * no failure, but a malformed command is. */
bool output_link_read_command(const InputLink *link, const Agent *agent, Symbol id,
                              MoveCommand *command, MoveDistribution *options, Error *error);

/* Adds the command's ^emit values as a JSON object, or nothing if it has none. */
bool output_link_read_emitted(const Agent *agent, Symbol command, Text *json, Error *error);

void output_link_answer(Agent *agent, Symbol command, const char *status);
bool output_link_gives_up(const Agent *agent);

#endif
