/* Ruiz & Newell's (1989) claims, each judged against runs of the models that are made now. */
#ifndef SUBTOWER_REPRODUCE_REPRODUCE_H
#define SUBTOWER_REPRODUCE_REPRODUCE_H

#include "analysis/reproduce/observation.h"

#include <cJSON.h>

typedef enum {
    REPRODUCED,
    NOT_REPRODUCED,
    NOT_CHECKABLE,
    BY_CONSTRUCTION, /* it holds, but because of an input or a choice: it is no evidence */
    VERDICT_COUNT
} Verdict;

const char *verdict_name(Verdict verdict);

typedef struct {
    const char *id, *section;
    const char *claim;   /* in our words */
    const char *finding; /* what the models do */
    Verdict verdict;
} Judgement;

typedef enum {
    RUN_RN,
    RUN_AS,
    RUN_PD,
    RUN_NO_CHUNKING, /* the ablations are of rn */
    RUN_NO_NOTICING,
    RUN_NO_NESTING,
    PAPER_RUN_COUNT
} PaperRun;

/* A run with another answer to a question that the paper leaves open. */
typedef struct {
    const char *assignment;
    Observation observation;
} Alternative;

typedef struct {
    CycleCount cycles;
    Task *task;
    cJSON *published; /* data/ruiz-newell-1989.json */
    Observation runs[PAPER_RUN_COUNT];
    ARRAY(Alternative) alternatives;
    ARRAY(Judgement) judgements;
    Arena arena;
} Reproduction;

/* Runs the models and judges the claims. Free the reproduction even after a failure. */
bool reproduce(CycleCount cycles, Reproduction *reproduction, Error *error);
void reproduction_free(Reproduction *reproduction);

#endif
