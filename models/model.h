/* A Model is a manifest with its compiled rules (docs/manifest.md). It never changes once it is
 * open, so threads may share it. Bundled models and users' models take the same route. */
#ifndef SUBTOWER_MODELS_MODEL_H
#define SUBTOWER_MODELS_MODEL_H

#include "base/arena.h"
#include "engine/decide/event.h"
#include "models/response.h"
#include "tasks/task.h"

typedef struct Model Model;

/* The manifest that stands for its folder. */
#define FOLDER_MANIFEST "model.json"

/* `reference` is a bundled model's name, or the path of a manifest or of its folder. */
Model *model_open(const char *reference, Error *error);
void model_close(Model *model);

typedef struct {
    const char *name;
    UserFunction *call;
    void *context; /* must outlive the model */
} ModelFunction;

/* As model_open, for rules that call functions of the caller's own. */
Model *model_open_with(const char *reference, const ModelFunction *functions, size_t count,
                       Error *error);

/* The bundled models' names, in alphabetical order. The caller frees each name and the array. */
typedef ARRAY(char *) ModelNames;
ModelNames model_bundled_names(void);
void model_names_free(ModelNames *names);

bool model_is_bundled(const char *name);

/* A name has 1 to MAX_NAME_BYTES letters, digits, hyphens and underscores, so that it can go into
 * a command line, a list with commas, or a rule. Parameters and abilities are named alike. */
enum { MAX_NAME_BYTES = 64 };
bool model_name_is_valid(const char *name);

/* A name of its own keeps a copy's fits apart from the original's: the folder's, if it serves. The
 * caller frees it. */
char *model_name_for_folder(const char *directory, const char *original);

/* A file that the model was built from. */
typedef struct {
    const char *name; /* relative to the manifest's folder, so the same in a copy */
    const char *text;
    size_t length;
} ModelSource;

/* Where to write each source within a folder, so that the manifest still finds the others: it goes
 * as deep as their ".." need. A file named by an absolute path goes under "absolute". No path
 * leaves the folder. One that is null repeats an earlier file. */
const char **model_source_paths(const ModelSource *sources, size_t count, Arena *arena);

/* Builds a model again from all of its `sources`, in their order. There is at least one. */
Model *model_open_sources(const ModelSource *sources, size_t count, Error *error);

/* One of the problems that the model solves when it runs freely. */
typedef struct {
    const char *start, *goal; /* in the task's notation; null for the task's usual problem */
    int size;                 /* of the usual problem; 0 for the usual size */
} ModelTrial;

/* Works out the trial's start and goal. Its errors have no place yet. */
bool model_trial_problem(const ModelTrial *trial, const Task *task, State *start, State *goal,
                         Error *error);

typedef struct {
    const char *name;
    const char *display_name; /* in reports; may be empty */
    const char *judged_by;    /* words for the measures that a report leads with; may be empty */
    const char *title;        /* one line */
    const char *description;  /* may be empty */
    const char *citation;     /* may be empty */
    bool individual;          /* it models one particular person, and its schedule is theirs */
    int cycle_cap;            /* decisions allowed for one move */
    const char *task;         /* the spec of the task of `trials` */
    const ModelTrial *trials;
    int trial_count;
    const ModelSource *sources; /* manifests, then rule files: hash them all, in order */
    int source_count;
    const char *warnings; /* about its rules, a line or more for each; usually empty */
    ParameterList parameters;
    Amount responses[RESPONSE_COUNT];

    /* Whom its defaults were estimated on, as protocol_fingerprint knows them; usually nobody. */
    const char **training_subjects;
    int training_subject_count;
} ModelInfo;

/* Gives the model a parameter that stands for a response term, unless one does already or has the
 * term's name. Its default leaves the model as it is. Returns its index, or NO_PARAMETER if there
 * is no room. This is the one change to an open model: make it before the model is shared. */
int model_add_response(Model *model, Response response);

const ModelInfo *model_info(const Model *model);

/* Whether the model is meant for the task. If not, `error`, which may be null, says so. */
bool model_plays(const Model *model, const Task *task, Error *error);

#endif
