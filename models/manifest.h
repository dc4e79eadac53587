/* A manifest, read and checked, with those that it extends merged in (docs/manifest.md). */
#ifndef SUBTOWER_MODELS_MANIFEST_H
#define SUBTOWER_MODELS_MANIFEST_H

#include "models/clock.h"
#include "models/sources.h"

enum { MANIFEST_VERSION = 1 };

typedef enum { CHUNKING_OFF, CHUNKING_BOTTOM_UP, CHUNKING_ALL_GOALS, CHUNKING_AS_LOADED } Chunking;

/* A string of a manifest that can be judged only later, and where it stands. */
typedef struct {
    const char *text;
    SourcePath manifest;
    int line;
} Mention;

typedef ARRAY(Mention) MentionList;

typedef struct {
    ModelInfo info; /* but for its sources */
    MentionList rule_files, special_cases, plays;
    Schedule schedule;
    TimedOperators timed_operators;
    bool times_cycles; /* "ms_per_cycle" was given */
    Chunking chunking;
    int chunking_parameter; /* if not NO_PARAMETER, it decides */
} Manifest;

/* Reads `sources->root`. Strings go to the sources' arena. Free it even after a failure. */
bool manifest_read(Sources *sources, Manifest *manifest, Error *error);
void manifest_free(Manifest *manifest);

Chunking manifest_chunking(const Manifest *manifest, const ParameterValues *values);

#endif
