/* Loads rule files into an agent that a program, not a person, is going to run. */
#ifndef SUBTOWER_COMMANDS_LOAD_H
#define SUBTOWER_COMMANDS_LOAD_H

#include "base/error.h"

typedef struct Agent Agent;

/* Where `source` gets its files. */
typedef struct {
    /* Appends the file's bytes to `out`. The path has been joined to the folder of the file that
     * names it, and has no "." or inner ".." steps. */
    bool (*read)(void *context, const char *path, Text *out, Error *error);
    void *context;
} SourceReader;

/* Carries out the commands in `text`, the contents of the file `path`: rules, settings, and
 * `source`, which reads through `reader`, or from disk if that is null. Commands that would run
 * the agent or write a file are errors, and those that print are ignored.
 *
 * Warnings are added to `warnings`, unless it is null. On failure `error` has the place of the
 * first mistake; its message shows that line and then, as far as they fit, the other mistakes. */
bool load_rules(Agent *agent, const char *path, const char *text, size_t length,
                const SourceReader *reader, Text *warnings, Error *error);

#endif
