/* A command's JSON as tables, so that no host has to take it apart. */
#ifndef SUBTOWER_LIBRARY_TABLES_H
#define SUBTOWER_LIBRARY_TABLES_H

#include "base/arena.h"
#include "base/array.h"

#include <subtower/subtower.h>

typedef ARRAY(SubtowerTable) TableList;

/* There are none if the text is no JSON. The strings go in the arena. */
TableList tables_from_json(const char *text, Arena *arena);

#endif
