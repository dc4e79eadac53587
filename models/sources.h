/* The files that a model is built from, bundled or on disk. Each one read is remembered, so that
 * the model can be hashed and copied. */
#ifndef SUBTOWER_MODELS_SOURCES_H
#define SUBTOWER_MODELS_SOURCES_H

#include "base/arena.h"
#include "models/model.h"

typedef struct {
    const char *path;
    bool bundled; /* the path is within models/bundled, as embedded in the program */
} SourcePath;

typedef struct {
    Arena *arena;    /* borrowed; it holds all names and texts */
    SourcePath root; /* the manifest, to whose folder the names are relative */
    ARRAY(ModelSource) read;

    /* If not null, these are given out in turn, and no file is touched. */
    const ModelSource *kept;
    size_t kept_count;
} Sources;

/* Finds the manifest of a bundled model, or lists the names in `error`. */
bool source_of_bundled_model(Arena *arena, const char *name, SourcePath *path, Error *error);

/* Finds the manifest that a reference, as for model_open, stands for. */
bool source_of_model(Arena *arena, const char *reference, SourcePath *path, Error *error);

/* The file that `relative` names, when it is written in the file `from`. */
SourcePath source_beside(Arena *arena, SourcePath from, const char *relative);

bool sources_read(Sources *sources, SourcePath path, ModelSource *source, Error *error);

#endif
