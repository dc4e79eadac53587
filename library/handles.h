/* The insides of the opaque types that more than one file needs. */
#ifndef SUBTOWER_LIBRARY_HANDLES_H
#define SUBTOWER_LIBRARY_HANDLES_H

#include "analysis/replay/predictor.h"
#include "analysis/score/score.h"
#include "library/visit.h"
#include "protocols/protocol.h"

struct SubtowerTask {
    Task *task;
};

typedef struct {
    State start, goal;
} Problem;

bool problem_parse(Visit *visit, const SubtowerTask *task, const char *start, const char *goal,
                   Problem *problem);

struct SubtowerModel {
    Predictor predictor;
    SubtowerFunction *functions; /* the contexts of the engine's functions */
    SubtowerParameter parameters[MAX_PARAMETERS];
};

SubtowerParameter parameter_publish(const Parameter *parameter, double value);

struct SubtowerProtocol {
    Protocol protocol;
};

/* Takes the replay over. */
SubtowerReplay *replay_publish(Replay *replay);
SubtowerScore score_publish(Score score);

#endif
