/* Packs what a model made of one move, and why. replays.js has the types. */
#ifndef SUBTOWER_REPORT_VIEWER_PREDICTION_H
#define SUBTOWER_REPORT_VIEWER_PREDICTION_H

#include "analysis/replay/record.h"
#include "report/web/pack.h"

/* Adds a Prediction as JSON. `state` is the board before the move. */
void prediction_add(Pack *pack, const Task *task, const State *state, const ReplayMove *move,
                    Text *out);

/* Text that is no move, such as an empty prediction, is packed as "no move". */
size_t pack_written_move(Pack *pack, const Task *task, const State *state, const char *notation);

#endif
