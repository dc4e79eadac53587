/* A sign is what a model does, while it chooses a move, where a person would say something of a
 * certain code. The user says which sign goes with which code. */
#ifndef SUBTOWER_ANALYSIS_ALOUD_SIGNS_H
#define SUBTOWER_ANALYSIS_ALOUD_SIGNS_H

#include "analysis/replay/columns.h"

typedef struct {
    const char *code;
    const char *text; /* of the sign, as the user wrote it */
    enum { SIGN_GOAL, SIGN_EMITTED, SIGN_COLUMN } kind;
    const char *name; /* the goal's pattern, or the value's name */
    char relation;    /* '=', '<' or '>'; 0 for any value but 0, false and none */
    const char *value;
} Sign;

/* Reads CODE=goal:PATTERN, CODE=emit:NAME or CODE=COLUMN, the last two perhaps with a comparison.
 */
bool sign_parse(const char *text, Sign *sign, Arena *arena, Error *error);

bool sign_is_shown(const Sign *sign, MoveRow row);

#endif
