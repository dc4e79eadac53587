/* The mechanisms' settings by name, such as "smem base-decay". The commands that set them, their
 * listings, `save agent` and a manifest's parameters all read this one table. Every value travels
 * as a number: 0 or 1 for a flag, and the index of a choice. */
#ifndef SUBTOWER_AGENT_OPTIONS_H
#define SUBTOWER_AGENT_OPTIONS_H

#include "engine/agent/agent.h"

typedef enum {
    OPTION_FLAG,
    OPTION_CHOICE,
    OPTION_COUNT,
    OPTION_REAL,
    OPTION_AGES,    /* a count that joins those set before */
    OPTION_IGNORED, /* one of Soar's that changes no result; any value will do */
    OPTION_LACKING, /* one of Soar's that Subtower has only with its first choice */
} OptionKind;

typedef struct Option {
    const char *name; /* the command, a space and the setting; null ends the table */
    OptionKind kind;
    size_t offset; /* in Settings */
    double least, most;
    const char *const *choices; /* ends in null */
    const char *summary;
} Option;

extern const Option OPTIONS[];

/* Returns null with an error that suggests the nearest name. */
const Option *option_find(const char *name, Error *error);

/* These fail with what the option needs. */
bool option_read(const Option *option, const char *text, double *value, Error *error);
bool option_allows(const Option *option, double value, Error *error);

/* The value must be allowed. It takes effect at once, even during a run. */
void agent_set_option(Agent *agent, const Option *option, double value);

/* Adds the value as option_read takes it; several, with spaces, for OPTION_AGES. */
void option_write(const Option *option, const Settings *settings, Text *out);

#endif
