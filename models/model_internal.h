/* The inside of a Model, for the player. */
#ifndef SUBTOWER_MODELS_MODEL_INTERNAL_H
#define SUBTOWER_MODELS_MODEL_INTERNAL_H

#include "engine/agent/agent.h"
#include "models/manifest.h"

struct Model {
    Arena arena;
    Sources sources;
    Manifest manifest;
    Agent *agent;     /* holds the rules and never runs; each player clones it */
    bool reads_clock; /* showing it costs a change to working memory on most cycles */
};

#endif
